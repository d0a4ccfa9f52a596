package dev.tidemark.cli;

import dev.tidemark.alert.Alert;
import dev.tidemark.files.FileSource;
import dev.tidemark.monitor.MonitorSettings;
import dev.tidemark.monitor.RecordSource;
import dev.tidemark.monitor.SchemaMonitor;
import dev.tidemark.server.TidemarkServer;
import dev.tidemark.settings.Settings;
import dev.tidemark.store.SchemaStore;
import dev.tidemark.store.SchemaVersion;
import dev.tidemark.store.StoreDamagedException;
import dev.tidemark.text.JsonText;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** The flags and the work of a command that keeps history: it runs a monitor, and prints each version and alert. */
final class Watch {
    /** The longest wait for publishers after a stop signal. The next run delivers whatever remains. */
    private static final Duration DELIVERY_ON_STOP = Duration.ofSeconds(5);

    boolean once;
    private @Nullable String port;
    private final ServerFlags serverFlags = new ServerFlags();
    private final FormatFlag format = new FormatFlag();
    private final AtomicLong versions = new AtomicLong();
    private final AtomicLong alerts = new AtomicLong();
    private volatile boolean signalled;

    void declare(Syntax syntax) {
        syntax.toggle(
                "--once",
                "Stop at the end of the input. Without it, follow the input as it grows.",
                value -> once = value);
        syntax.flag(
                "--port",
                "N",
                String.class,
                "Also serve the page, the API, /health and /metrics on this port; 0 takes any free one.",
                value -> port = value);
        serverFlags.declare(syntax);
        format.declare(syntax);
        DetectFlag.declare(syntax);
        StoreFlag.declare(syntax);
        syntax.settings(this::addTo);
    }

    private void addTo(Flags flags) {
        if (port == null && serverFlags.areGiven()) {
            throw new WrongCallException("--host and --allow-anonymous are for the server, which takes --port");
        }
        serverFlags.addTo(flags, port);
    }

    /** Feeds a monitor by {@code reading} the source, and returns the exit code that delivery calls for. */
    @SuppressWarnings("try") // The server only has to be open.
    int run(
            TidemarkCommand root,
            RecordSource source,
            Settings settings,
            BiConsumer<SchemaMonitor, RecordSource.Until> reading)
            throws InterruptedException {
        Terminal terminal = root.terminal();
        HintCheck hints = new HintCheck(settings, terminal);
        ContractWarnings.ofKeywords(settings, terminal);
        root.signals().onStop(() -> {
            signalled = true;
            source.stop();
        });
        try (SchemaStore store = SchemaStore.open(settings);
                SchemaMonitor monitor = SchemaMonitor.builder(store)
                        .settings(settings)
                        .onVersion(version -> print(version, terminal))
                        .onFirstVersion((topic, profile) -> SchemaNotices.report(topic, profile, settings, terminal))
                        .onAlert(alert -> print(alert, terminal))
                        .onPending(change -> terminal.note(JsonText.printable(change.topic()) + ": " + change))
                        .onVersion(version -> hints.warnOfConflicts(version.topic(), version.schema()))
                        .build();
                TidemarkServer server = port == null ? null : Servers.start(store, monitor, settings, terminal);
                ReadReport report = ReadReport.start(source, terminal)) {
            if (!once) {
                ContractWarnings.ofTopics(settings, store, terminal);
                terminal.note(
                        "Watching. A new topic gets its first version " + warmUp(source, settings) + ". Ctrl-C stops.");
            }
            try {
                reading.accept(monitor, once ? RecordSource.Until.END : RecordSource.Until.STOPPED);
            } catch (StoreDamagedException e) {
                // The undamaged topics have stored versions that must still be published.
                deliver(monitor, settings, terminal);
                throw e;
            }
            if (once) {
                ContractWarnings.ofTopics(settings, store, terminal);
            }
            terminal.note(report.finish() + "; " + Words.count(versions.get(), "new version")
                    + (alerts.get() == 0 ? "" : ", " + Words.count(alerts.get(), "alert")));
            return deliver(monitor, settings, terminal);
        }
    }

    private static String warmUp(RecordSource source, Settings settings) {
        String policy = settings.get(MonitorSettings.WARM_UP) == MonitorSettings.WarmUp.TIME
                ? settings.get(MonitorSettings.WARM_UP_TIME).toSeconds() + " s of warm-up"
                : Words.count(settings.get(MonitorSettings.WARM_UP_RECORDS), "record");
        return (source instanceof FileSource ? "at the end of a file, or after " : "after ") + policy;
    }

    private void print(SchemaVersion version, Terminal terminal) {
        versions.incrementAndGet();
        terminal.print(VersionFormat.of(version, format));
    }

    private void print(Alert alert, Terminal terminal) {
        alerts.incrementAndGet();
        terminal.print(VersionFormat.of(alert, format));
    }

    private int deliver(SchemaMonitor monitor, Settings settings, Terminal terminal) throws InterruptedException {
        Duration timeout = settings.get(MonitorSettings.DELIVERY_TIMEOUT);
        List<String> behind =
                monitor.awaitDelivery(signalled ? Collections.min(List.of(timeout, DELIVERY_ON_STOP)) : timeout);
        if (behind.isEmpty()) {
            return ExitCode.DONE;
        }
        String message = "Versions or alerts are still due to " + String.join(", ", behind)
                + ". They are stored, and the next watch delivers them; 'tidemark topics' shows why";
        if (signalled) {
            terminal.warn(message);
            return ExitCode.DONE;
        }
        terminal.error(message);
        return ExitCode.FAILED;
    }
}
