package dev.tidemark.benchmarks;

import dev.tidemark.server.TidemarkServer;
import dev.tidemark.settings.Settings;
import dev.tidemark.store.SchemaStore;
import java.io.IOException;
import java.util.Map;

/** A registry that runs only during a benchmark's set-up, so that no request can be timed. */
final class MemoryRegistry {
    interface SetUp {
        void run(String url) throws IOException;
    }

    private MemoryRegistry() {}

    static void runDuring(SetUp setUp) throws IOException {
        Settings settings = Settings.of(Map.of("store.type", "HASH", "server.port", "0"));
        try (SchemaStore store = SchemaStore.open(settings);
                TidemarkServer server =
                        TidemarkServer.builder(store).settings(settings).start()) {
            setUp.run(server.uri().toString());
        }
    }
}
