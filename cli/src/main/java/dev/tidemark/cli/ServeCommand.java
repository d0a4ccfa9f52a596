package dev.tidemark.cli;

import static java.util.Objects.requireNonNull;

import dev.tidemark.server.TidemarkServer;
import dev.tidemark.settings.Settings;
import dev.tidemark.store.SchemaStore;
import java.util.concurrent.CountDownLatch;
import org.jspecify.annotations.Nullable;

final class ServeCommand extends BaseCommand {
    private @Nullable String port;
    private final ServerFlags serverFlags = new ServerFlags();

    @Override
    void declare(Syntax syntax) {
        syntax.describe(
                "Serve the catalog as a web page, a schema registry for Kafka clients, and an HTTP API.",
                "  tidemark serve",
                "  tidemark serve --store zk://localhost:2181/schemas --port 8082",
                "  tidemark serve --host 0.0.0.0 --config server.properties");
        syntax.flag(
                "--port", "N", String.class, "The port (default: 8081); 0 takes any free one.", value -> port = value);
        serverFlags.declare(syntax);
        StoreFlag.declare(syntax);
    }

    @Override
    void addFlags(Flags flags) {
        serverFlags.addTo(flags, port);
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
