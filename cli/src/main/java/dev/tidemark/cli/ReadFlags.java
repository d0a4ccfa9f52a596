package dev.tidemark.cli;

import dev.tidemark.counts.Rules;
import dev.tidemark.profile.ReadOptions;
import dev.tidemark.profile.ReadSummary;
import dev.tidemark.text.JsonText;
import java.util.ArrayList;
import java.util.List;

/** The flags of every command that reads data. */
final class ReadFlags {
    private final List<String> hints = new ArrayList<>();
    boolean strict;

    void declare(Syntax syntax) {
        syntax.setting(
                "--maps", "auto|off", Rules.MAPS.key(), "Whether objects keyed by data become maps (default: auto).");
        syntax.repeatedFlag("--hint", "PATH=TYPE", "Pin a path's type, as in '$.id=long'. Repeatable.", hints);
        syntax.setting(
                "--records", "PATH", ReadOptions.RECORDS.key(), "Read the records at this path, as in '$.payload'.");
        syntax.setting(
                "--split-by",
                "PATH",
                ReadOptions.SPLIT_BY.key(),
                "Make a topic for each value of this field, as in '$.type'.");
        syntax.setting("--sample", "RATIO", ReadOptions.SAMPLE_RATIO.key(), "Read only this share of the records.");
        syntax.setting(
                "--encoding", "CHARSET", ReadOptions.ENCODING.key(), "The charset of the input (default: UTF-8).");
        syntax.setting("--threads", "N", "threads", "Threads that scan (default: one a core).");
        syntax.toggle("--strict", "Exit with 1 if a record was rejected.", value -> strict = value);
        syntax.settings(this::addTo);
    }

    private void addTo(Flags flags) {
        for (String hint : hints) {
            int equals = hint.lastIndexOf('=');
            if (equals < 1) {
                throw new WrongCallException("--hint takes PATH=TYPE, as in '$.id=long', not " + JsonText.quote(hint));
            }
            flags.set("hint." + hint.substring(0, equals), "--hint", hint.substring(equals + 1));
        }
    }

    /** Returns FAILED if some input could not be read, FINDING if {@code --strict} met a rejected record, else DONE. */
    int exitCode(ReadSummary summary) {
        if (!summary.gaps().isEmpty()) {
            return ExitCode.FAILED;
        }
        return strict && summary.rejectedRecords() > 0 ? ExitCode.FINDING : ExitCode.DONE;
    }
}
