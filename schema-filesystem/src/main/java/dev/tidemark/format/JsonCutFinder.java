package dev.tidemark.format;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.tidemark.counts.Source;
import dev.tidemark.profile.Bookmark;
import dev.tidemark.profile.ReadOptions;
import dev.tidemark.profile.RecordRouter;
import dev.tidemark.profile.RecordStream;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * Guesses where records start in the middle of a plain file.
 *
 * <p>That cannot be known without reading all that comes before. So the finder notes what stands before an early
 * record, and guesses that the same bytes mark a start further on. The guesses are deterministic, so all readers of a
 * file agree on them. Callers must check that the piece before a cut ends exactly there.
 */
final class JsonCutFinder implements FileFormat.Cuts {
    private static final int HEAD_BYTES = 512 << 10;
    private static final int SEARCH_BYTES = 64 << 10;
    private static final int LONGEST_MARK = 128;

    private final FileFormat.Bytes file;
    private final String mark;

    /** How far into the mark the record starts. */
    private final int lead;

    private final Bookmark example;

    private JsonCutFinder(FileFormat.Bytes file, String mark, int lead, Bookmark example) {
        this.file = file;
        this.mark = mark;
        this.lead = lead;
        this.example = example;
    }

    /** Returns null if the records that follow {@code start} show no way to cut the file. */
    static @Nullable JsonCutFinder of(FileFormat.Bytes file, Bookmark start, ReadOptions options) throws IOException {
        byte[] head = file.at(start.offset(), HEAD_BYTES);
        String text = new String(head, ISO_8859_1);
        if (options.lines() != null) {
            // Prefer to cut after a closing brace, since such a line is seldom continued on the next one.
            String lineEnd = text.contains("}\n") ? "}\n" : "\n";
            return new JsonCutFinder(file, lineEnd, lineEnd.length(), new Bookmark(0, 0, 0, Bookmark.Layout.SEQUENCE));
        }
        RecordStream probe = new RecordStream(
                new RecordRouter(options.withoutExtraction()),
                "probe",
                Source.file(0, "", ""),
                new ByteArrayInputStream(head),
                start);
        try {
            // The third start is used, since the first line may be a title or hold the array's bracket.
            long stop = start.offset();
            for (int i = 0; i < 3; i++) {
                while (probe.step(stop)) {}
                stop = probe.bookmark().offset() + 1;
            }
        } catch (IOException notJson) {
            // Reading the file whole will meet the same fault, and report it.
            return null;
        }
        int record = (int) (probe.bookmark().offset() - start.offset());
        int from = text.lastIndexOf('}', record);
        if (probe.isFinished() || from < 0 || record - from > LONGEST_MARK || !text.startsWith("{", record)) {
            return null;
        }
        String between = text.substring(from, record);
        // On one line, "},{" also stands between nested objects, so the first key has to match too.
        boolean ambiguous = between.contains(",") && !between.contains("\n");
        int to = ambiguous ? Math.min(Math.max(text.indexOf(':', record), record), record + LONGEST_MARK) : record;
        return new JsonCutFinder(file, text.substring(from, to + 1), record - from, probe.bookmark());
    }

    /** Returns the record at the first mark that begins in a range, or null if none does. */
    @Override
    public @Nullable Bookmark first(long from, long to) throws IOException {
        for (long at = from; at < to; at += SEARCH_BYTES) {
            byte[] bytes = file.at(at, SEARCH_BYTES + mark.length());
            int found = new String(bytes, ISO_8859_1).indexOf(mark);
            if (found >= 0) {
                return at + found < to ? new Bookmark(at + found + lead, 0, example.indent(), example.layout()) : null;
            }
            if (bytes.length <= SEARCH_BYTES) {
                break;
            }
        }
        return null;
    }
}
