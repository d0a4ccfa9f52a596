package example;

import dev.tidemark.kafka.KafkaSource;
import dev.tidemark.monitor.RecordSource;
import dev.tidemark.monitor.SchemaMonitor;
import dev.tidemark.settings.Settings;
import dev.tidemark.store.SchemaStore;
import java.time.Duration;
import java.util.Map;

/** Reads a topic to its end, and keeps its history in .tidemark. A second run reads only what is new. */
public final class Main {
    private Main() {}

    public static void main(String[] args) throws Exception {
        Settings settings = Settings.of(Map.of(
                "kafka.bootstrap.servers", args[0],
                "topics", args[1],
                "publisher.type", "CONSOLE",
                "publisher.console.prefix", "[schemas]"));
        RecordSource source = KafkaSource.of(settings);
        try (SchemaStore store = SchemaStore.open(settings);
                SchemaMonitor monitor =
                        SchemaMonitor.builder(store).settings(settings).build()) {
            source.watch(monitor, RecordSource.Until.END);
            monitor.awaitDelivery(Duration.ofSeconds(30));
        }
    }
}
