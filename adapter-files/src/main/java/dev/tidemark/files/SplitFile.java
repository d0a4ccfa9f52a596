package dev.tidemark.files;

import dev.tidemark.counts.Source;
import dev.tidemark.format.FileFormat;
import dev.tidemark.profile.Bookmark;
import dev.tidemark.profile.ReadOptions;
import dev.tidemark.profile.RecordRouter;
import dev.tidemark.text.Failures;
import dev.tidemark.text.JsonText;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
import org.jspecify.annotations.Nullable;

/**
 * A file that is read in ranges by tasks that cannot talk to each other, as on Spark. Every task guesses the same cuts,
 * so each stops where the next starts. The caller must check that they did, and else read the file as one range.
 */
public final class SplitFile {
    /** The offset that stands for the end of any file. */
    public static final long END = Long.MAX_VALUE;

    /** Opens a file's stored bytes at an offset. */
    @FunctionalInterface
    public interface Opener {
        InputStream at(long offset) throws IOException;
    }

    /**
     * How a range was read.
     *
     * @param start before its first record
     * @param next where the next range must start, or null if nothing more can be read
     * @param gap why the file could not be read to the end of the range, or null
     */
    public record Outcome(
            Bookmark start,
            @Nullable Bookmark next,
            @Nullable String gap) {}

    private final Source source;
    private final long size;
    private final Opener opener;
    private final ReadOptions options;
    private final Charset charset;

    public SplitFile(Source source, long size, Opener opener, ReadOptions options, Charset charset) {
        this.source = source;
        this.size = size;
        this.opener = opener;
        this.options = options;
        this.charset = charset;
    }

    /**
     * Reads the records from the first cut at or after {@code from}, up to the first at or after {@code to}. Returns null
     * if no record starts there, as in the middle of a compressed file.
     *
     * @param betweenSteps is called often, and may throw to end the reading
     */
    public @Nullable Outcome read(long from, long to, RecordRouter router, String topic, Runnable betweenSteps) {
        Bookmark start = Bookmark.START;
        FileFormat.Reader records = null;
        try {
            FileFormat format = DataFileNames.format(source.name(), this::bytesAt, options.given());
            FileFormat.Cuts cuts = from == 0 && to == END ? null : cuts(format);
            Bookmark found = from == 0 ? start : cuts == null ? null : cuts.first(from, to);
            if (found == null) {
                return null;
            }
            start = found;
            Bookmark stop = cuts == null ? null : cuts.first(to, END);
            try (InputStream raw = opener.at(start.offset());
                    InputStream text = from == 0 && format.signatures().isEmpty()
                            ? Decoding.toUtf8(raw, source.name(), charset, router::note)
                            : raw) {
                records = format.open(
                        new FileFormat.Input(text, start, this::reopen, this::bytesAt, size, false),
                        router,
                        topic,
                        source);
                while (records.step(stop == null ? END : stop.offset())) {
                    betweenSteps.run();
                }
                return new Outcome(start, records.isFinished() ? null : records.bookmark(), null);
            }
        } catch (IOException e) {
            // Every task fails to open the file, and the first says so.
            return records == null && from > 0
                    ? null
                    : new Outcome(
                            start,
                            null,
                            describe(
                                    source.location(),
                                    records == null ? 0 : records.bookmark().offset(),
                                    e));
        }
    }

    private FileFormat.@Nullable Cuts cuts(FileFormat format) throws IOException {
        return Decoding.isPlain(bytesAt(0, Decoding.SIGNATURE_BYTES), source.name(), charset)
                ? format.cuts(this::bytesAt, Bookmark.START, options)
                : null;
    }

    /** Opens the file anew, because after one seek backward Hadoop's S3 client sends a request for every read. */
    private byte[] bytesAt(long offset, int most) throws IOException {
        try (InputStream stored = opener.at(offset)) {
            return stored.readNBytes(most);
        }
    }

    private InputStream reopen() throws IOException {
        return Decoding.toUtf8OrClose(opener.at(0), source.name(), charset);
    }

    /** Says why a file could not be read past an offset of its text. */
    static String describe(String location, long offset, IOException failure) {
        String cause = failure instanceof EOFException ? "it is cut short" : Failures.describe(failure);
        String extent = offset == 0 ? " cannot be read: " : " cannot be read past byte " + offset + " of its text: ";
        return JsonText.printable(location + extent + cause);
    }
}
