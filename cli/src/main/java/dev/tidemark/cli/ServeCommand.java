package dev.tidemark.cli;

import static java.util.Objects.requireNonNull;

import dev.tidemark.server.TidemarkServer;
import dev.tidemark.settings.Settings;
import dev.tidemark.store.SchemaStore;
import java.util.concurrent.CountDownLatch;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "serve",
        description = "Serve the catalog as a web page, a schema registry for Kafka clients, and an HTTP API.",
        footer = {
            "  tidemark serve",
            "  tidemark serve --store zk://localhost:2181/schemas --port 8082",
            "  tidemark serve --host 0.0.0.0 --config server.properties"
        })
final class ServeCommand extends BaseCommand {
    @Option(
            names = "--port",
            paramLabel = "N",
            order = 1,
            description = "The port (default: 8081); 0 takes any free one.")
    @Nullable
    String port;

    @Mixin
    ServerFlags serverFlags = new ServerFlags();

    @Mixin
    StoreFlag storeFlag = new StoreFlag();

    @Override
    void addFlags(Flags flags) {
        serverFlags.addTo(flags, port);
        storeFlag.addTo(flags);
    }

    @Override
    @SuppressWarnings("try") // The server only has to be open.
    int run(Settings settings) throws InterruptedException {
        CountDownLatch stop = new CountDownLatch(1);
        requireNonNull(root).signals().onStop(stop::countDown);
        try (SchemaStore store = SchemaStore.open(settings);
                TidemarkServer server = Servers.start(store, null, settings, terminal())) {
            stop.await();
        }
        return ExitCode.DONE;
    }
}
