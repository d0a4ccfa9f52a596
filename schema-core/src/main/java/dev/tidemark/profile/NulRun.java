package dev.tidemark.profile;

import dev.tidemark.bytes.InputWindow;
import dev.tidemark.counts.Source;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * Skips NUL bytes between records, in bounded memory, with one warning for each run. A crash leaves them where blocks
 * were never written, and a truncation leaves them before a writer that keeps its offset.
 */
public final class NulRun {
    private static final long NONE = -1;

    private final Consumer<Supplier<String>> warnings;
    private final Source source;
    private final InputWindow window;
    private final long reportedTo;
    private long start = NONE;

    /** Runs that start before {@code reportedTo} get no warning, since an earlier read has reported them. */
    public NulRun(Consumer<Supplier<String>> warnings, Source source, InputWindow window, long reportedTo) {
        this.warnings = warnings;
        this.source = source;
        this.window = window;
        this.reportedTo = reportedTo;
    }

    /**
     * Returns the offset to resume from. It stays before a run at the end of the input, since that may be preallocated
     * space which the writer will fill.
     */
    public long resumeOffset() {
        return start == NONE ? window.offset() : start;
    }

    /** Consumes the NULs that are in the window, and ends the run if something else follows them there. */
    public void skip(long line) {
        start = resumeOffset();
        byte[] bytes = window.bytes;
        int at = window.position;
        while (at < window.limit && bytes[at] == 0) {
            at++;
        }
        window.position = at;
        if (at < window.limit) {
            report(line);
            start = NONE;
        }
    }

    /** Warns of the run that has been skipped so far, if there is one. */
    public void report(long line) {
        if (resumeOffset() < window.offset() && start >= reportedTo) {
            warn(line, window.offset() - start);
        }
    }

    public boolean isOpen() {
        return start != NONE;
    }

    public void warn(long line, long length) {
        warnings.accept(() -> source.place(0, line) + ": skipped " + length + " NUL byte" + (length == 1 ? "" : "s")
                + ", such as a crash or a truncation leaves in a log");
    }
}
