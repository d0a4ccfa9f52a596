package dev.tidemark.cli;

import static java.util.Objects.requireNonNull;

import dev.tidemark.contract.Contracts;
import dev.tidemark.land.FolderLanding;
import dev.tidemark.monitor.RecordSource;
import dev.tidemark.monitor.SourceException;
import dev.tidemark.profile.Profile;
import dev.tidemark.schema.SchemaPath;
import dev.tidemark.settings.Settings;
import dev.tidemark.text.JsonText;
import java.time.Clock;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The flags and the run of {@code land --to}. */
final class LandFolder {
    private static final int RESCUED_PATHS_SHOWN = 10;

    private @Nullable String folder;

    @Nullable
    String rejects;

    void declare(Syntax syntax) {
        syntax.flag(
                "--to",
                "FOLDER",
                String.class,
                "A new or empty folder for the Parquet files, also on S3 or HDFS.",
                value -> folder = value);
        syntax.flag(
                "--rejects",
                "FOLDER",
                String.class,
                "Where --to puts rejected records (default: FOLDER_rejected).",
                value -> rejects = value);
    }

    boolean isChosen() {
        return folder != null;
    }

    int run(SourceFlags sourceFlags, ReadFlags readFlags, Settings settings, Terminal terminal, Signals signals) {
        if (requireNonNull(folder).isEmpty() || "".equals(rejects)) {
            throw new WrongCallException("An empty argument names no folder");
        }
        long started = System.nanoTime();
        RecordSource source = sourceFlags.open(settings);
        boolean twice = sourceFlags.canBeReadTwice();
        try (FolderLanding landing = new FolderLanding(folder, rejects, settings, Clock.systemUTC())) {
            signals.onStop(landing::stop);
            try (ReadReport report = ReadReport.start(source, terminal)) {
                Map<String, Profile> profiles = twice ? landing.learn(source) : landing.learnAndKeep(source);
                terminal.note(report.finish());
                reportSchemas(profiles, settings, terminal);
            }
            FolderLanding.Result result =
                    twice ? readAgain(landing, () -> sourceFlags.open(settings), terminal) : landing.writeKept();
            report(result, landing.rejectsFolder(), (System.nanoTime() - started) / 1e9, terminal);
            return readFlags.strict && result.rejected() > 0 ? ExitCode.FINDING : ExitCode.DONE;
        }
    }

    private static FolderLanding.Result readAgain(
            FolderLanding landing, Supplier<RecordSource> opener, Terminal terminal) {
        Deque<ReadReport> reports = new ArrayDeque<>();
        try {
            return landing.write(() -> {
                reports.forEach(ReadReport::close);
                RecordSource source = opener.get();
                reports.add(ReadReport.again(source, terminal));
                return source;
            });
        } finally {
            reports.forEach(ReadReport::close);
        }
    }

    private static void reportSchemas(Map<String, Profile> profiles, Settings settings, Terminal terminal) {
        profiles.forEach((topic, profile) -> {
            profile.limitsReached().forEach(notice -> terminal.warn(JsonText.printable(topic) + ": " + notice));
            SchemaNotices.reportGuesses(topic, profile, settings, terminal);
            if (profile.violations().records() > profile.violations().keptOut()) {
                terminal.warn(JsonText.printable(topic) + ": the contract is violated by "
                        + Words.count(profile.violations().records(), "record") + ", landed with the rest; "
                        + Contracts.KEEP_OUT.key() + "=true sends such records to the rejects");
            }
        });
        new HintCheck(settings, terminal).warnOfUnused(profiles.values());
    }

    static void reportRescued(Map<SchemaPath, Long> rescued, Terminal terminal) {
        rescued.entrySet().stream()
                .limit(RESCUED_PATHS_SHOWN)
                .forEach(path -> terminal.note(
                        "notice: " + path.getKey() + ": " + Words.count(path.getValue(), "value") + " in _rescued"));
        if (rescued.size() > RESCUED_PATHS_SHOWN) {
            terminal.note("notice: more paths have values in _rescued");
        }
    }

    private void report(FolderLanding.Result result, String rejectsFolder, double seconds, Terminal terminal) {
        reportRescued(result.rescued(), terminal);
        result.doubled().stream()
                .limit(RESCUED_PATHS_SHOWN)
                .forEach(path -> terminal.note("notice: " + path
                        + ": some values are in the column, and also in _rescued as they were written"));
        if (result.pathsLeftOut() > 0) {
            terminal.warn("A file has at most " + Words.number(FolderLanding.MOST_COLUMNS)
                    + " columns, and few sparse ones within lists and maps, which leaves "
                    + Words.count(result.pathsLeftOut(), "rare path")
                    + " in _rescued; where keys are data, --hint 'PATH=map' saves columns");
        }
        result.outsized().forEach(terminal::warn);
        if (result.rejected() > 0) {
            terminal.warn(Words.count(result.rejected(), "record") + " went to " + JsonText.printable(rejectsFolder));
        }
        if (result.rows() == 0) {
            throw new SourceException("No record was found to land");
        }
        String size = result.bytes() < 100_000
                ? Words.count(result.bytes(), "byte")
                : Words.decimal(result.bytes() / 1e6, 1) + " MB";
        terminal.note("Landed " + Words.count(result.rows(), "row") + " in "
                + JsonText.printable(requireNonNull(folder)) + ", " + Words.number(result.rescuedRows())
                + " with _rescued; " + Words.count(result.files(), "file") + ", " + size + " in "
                + Words.decimal(seconds, 2) + " s");
    }
}
