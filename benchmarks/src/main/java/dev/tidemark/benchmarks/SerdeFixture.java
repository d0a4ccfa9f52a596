package dev.tidemark.benchmarks;

import dev.tidemark.server.TidemarkServer;
import dev.tidemark.settings.Settings;
import dev.tidemark.store.SchemaStore;
import java.io.IOException;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;

/** What the benchmarks of the serializers share: a registry that is stopped before anything is timed. */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@Warmup(iterations = 6, time = 400, timeUnit = TimeUnit.MILLISECONDS)
@Measurement(iterations = 8, time = 150, timeUnit = TimeUnit.MILLISECONDS)
@Fork(value = 2, jvmArgs = "-XX:+UseSerialGC")
public abstract class SerdeFixture {
    static final int RECORDS = 1_024;

    final byte[][] messages = new byte[RECORDS][];
    int turn;

    @Setup
    public void prepare() throws IOException {
        Settings settings = Settings.of(Map.of("store.type", "HASH", "server.port", "0"));
        try (SchemaStore store = SchemaStore.open(settings);
                TidemarkServer server =
                        TidemarkServer.builder(store).settings(settings).start()) {
            writeMessages(Map.of("schema.registry.url", server.uri().toString()));
            if (!contendersAgree()) {
                throw new IllegalStateException("The contenders disagree");
            }
        }
    }

    abstract void writeMessages(Map<String, String> config);

    abstract boolean contendersAgree() throws IOException;

    final int next() {
        turn = (turn + 1) % RECORDS;
        return turn;
    }
}
