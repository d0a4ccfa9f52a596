package dev.tidemark.cli;

import static java.util.Objects.requireNonNull;

import dev.tidemark.monitor.ReadLog;
import dev.tidemark.monitor.RecordSource;
import dev.tidemark.monitor.RunLoop;
import dev.tidemark.monitor.SchemaMonitor;
import dev.tidemark.server.TidemarkServer;
import dev.tidemark.settings.Settings;
import dev.tidemark.store.SchemaStore;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import org.apache.commons.io.file.PathUtils;
import org.jspecify.annotations.Nullable;

final class DemoCommand extends BaseCommand {
    private @Nullable String port;

    @Override
    void declare(Syntax syntax) {
        syntax.describe(
                "Play a made-up shop's topics, with a few incidents, and serve the page. It needs no broker, and keeps nothing.",
                "  tidemark demo",
                "  tidemark demo --port 8082");
        syntax.flag(
                "--port", "N", String.class, "The port (default: 8081); 0 takes any free one.", value -> port = value);
    }

    /** Made-up incidents must never reach the store or the publishers that the environment names. */
    @Override
    boolean takesSettings() {
        return false;
    }

    @Override
    void addFlags(Flags flags) {
        flags.set("server.port", "--port", port);
        flags.assign("time.field=$.at");
        flags.assign("producer.field=$.app");
    }

    @Override
    int run(Settings given) throws IOException {
        ReadLog log = new ReadLog();
        requireNonNull(root).signals().onStop(log::stop);
        Path folder = Files.createTempDirectory("tidemark-demo-");
        try {
            Flags flags = new Flags(given);
            flags.store("--store", folder.toString());
            play(flags.settings(), folder, log);
        } finally {
            PathUtils.deleteDirectory(folder);
        }
        return ExitCode.DONE;
    }

    private void play(Settings settings, Path folder, ReadLog log) {
        Instant start = Instant.now().truncatedTo(ChronoUnit.MILLIS);
        DemoClock clock = new DemoClock(start.minus(DemoShop.PAST));
        FormatFlag text = new FormatFlag();
        try (SchemaStore store = SchemaStore.open(settings);
                SchemaMonitor monitor = SchemaMonitor.builder(store)
                        .settings(settings)
                        .clock(clock)
                        .onAlert(alert -> terminal().print(VersionFormat.of(alert, text)))
                        .build();
                TidemarkServer server = Servers.start(store, monitor, settings, terminal())) {
            terminal().note("Playing the last " + DemoShop.PAST.toDays() + " days of a made-up shop.");
            Runnable onLive = () -> terminal()
                    .note("The shop is live now, and one more release is about to go wrong. Open " + server.uri()
                            + ", or try\n  tidemark producers orders --store " + folder
                            + "\nCtrl-C stops, and removes that store.");
            new RunLoop(monitor, log)
                    .run(new DemoSource(start, clock, monitor, settings, onLive), RecordSource.Until.STOPPED);
        }
    }
}
