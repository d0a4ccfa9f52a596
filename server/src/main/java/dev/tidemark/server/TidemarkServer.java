package dev.tidemark.server;

import dev.tidemark.export.Export;
import dev.tidemark.monitor.SchemaMonitor;
import dev.tidemark.registry.SchemaRegistry;
import dev.tidemark.server.internal.Listener;
import dev.tidemark.server.internal.Route;
import dev.tidemark.server.internal.RouteGroup;
import dev.tidemark.server.internal.ServerSettings;
import dev.tidemark.server.internal.operations.Operations;
import dev.tidemark.settings.Setting;
import dev.tidemark.settings.Settings;
import dev.tidemark.store.SchemaStore;
import dev.tidemark.store.SchemaVersion;
import dev.tidemark.store.StoreDamagedException;
import dev.tidemark.text.Failures;
import java.net.URI;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Serves a store's schema registry, its inferred schemas and a web page of both over HTTP. Any number of servers can share one store.
 *
 * <pre>{@code
 * try (TidemarkServer server = TidemarkServer.builder(store).settings(settings).start()) {
 *     System.out.println(server.uri());
 * }
 * }</pre>
 */
public final class TidemarkServer implements AutoCloseable {
    private final SchemaRegistry registry;
    private final CatalogIndex catalog;
    private final Operations operations;
    private final Listener listener;

    private TidemarkServer(Builder builder) {
        registry = SchemaRegistry.on(builder.store);
        TopicFormats formats = new TopicFormats(builder.store, builder.settings, builder.formats);
        catalog = new CatalogIndex(builder.store, registry, builder.settings);
        List<RouteGroup> groups = List.of(
                new RegistryRoutes(registry),
                new RegistryHistoryRoutes(registry),
                new NoteRoutes(builder.store, catalog::edited),
                new IncidentRoutes(builder.store, catalog::edited),
                new ActivityRoutes(builder.store, builder.settings),
                new TopicRoutes(builder.store, formats),
                new CatalogRoutes(catalog),
                new PageFiles(),
                new TopicPageRoutes(builder.store, formats, builder.settings),
                new SubjectPageRoutes(registry),
                new InferPageRoutes());
        Runnable readRegistry = () -> registry.mode(null);
        operations = new Operations(builder.store, readRegistry, builder.monitor, builder.settings);
        listener = new Listener(builder.settings, groups, operations.endpoints());
        try {
            // Load the registry now, so that an unreadable store fails the start and no request waits for the load.
            readRegistry.run();
        } catch (StoreDamagedException e) {
            System.getLogger(TidemarkServer.class.getName())
                    .log(
                            System.Logger.Level.WARNING,
                            "The registry cannot be served: " + builder.settings.redact(Failures.describe(e)));
        }
        catalog.start();
        try {
            listener.start();
        } catch (RuntimeException e) {
            catalog.close();
            throw e;
        }
        operations.start();
    }

    /** Returns a builder for a server on this store. The caller remains responsible for closing the store. */
    public static Builder builder(SchemaStore store) {
        return new Builder(store);
    }

    /** Returns the settings that a server reads, besides those of the export formats. */
    public static List<Setting<?>> settings() {
        return ServerSettings.all();
    }

    /** Returns the server's base URI, with no trailing slash. */
    public URI uri() {
        return listener.uri();
    }

    public SchemaRegistry registry() {
        return registry;
    }

    List<Route> routes() {
        return listener.routes();
    }

    /** Stops listening, and gives the requests in progress a few seconds to end. */
    @Override
    public void close() {
        listener.close();
        catalog.close();
        operations.close();
    }

    /** Describes a server. Not for use from several threads. */
    public static final class Builder {
        private final SchemaStore store;
        private final Map<String, Function<SchemaVersion, Export>> formats = new LinkedHashMap<>();
        private Settings settings = Settings.defaults();
        private @Nullable SchemaMonitor monitor;

        private Builder(SchemaStore store) {
            this.store = store;
        }

        public Builder settings(Settings newSettings) {
            settings = newSettings;
            return this;
        }

        /**
         * Reports a monitor of the same store, and the source that feeds it, in {@code /health} and {@code /metrics}.
         * The caller remains responsible for closing the monitor.
         */
        public Builder monitor(SchemaMonitor watching) {
            monitor = watching;
            return this;
        }

        /** Adds a form in which inferred schemas are served, as plain text. */
        public Builder format(String name, Function<SchemaVersion, Export> export) {
            formats.put(name, export);
            return this;
        }

        /**
         * Starts the server, and returns once it listens.
         *
         * @throws dev.tidemark.settings.SettingException if a setting is wrong, or would expose the server to the
         *     network with neither credentials nor {@code server.allow.anonymous}
         * @throws dev.tidemark.store.StoreException if the store cannot be read; a damaged part fails only the routes
         *     that need it
         * @throws java.io.UncheckedIOException if the address cannot be bound
         */
        public TidemarkServer start() {
            return new TidemarkServer(this);
        }
    }
}
