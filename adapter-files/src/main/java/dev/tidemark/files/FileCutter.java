package dev.tidemark.files;

import static java.util.Objects.requireNonNull;

import dev.tidemark.format.FileFormat;
import dev.tidemark.profile.Bookmark;
import java.io.IOException;
import java.util.Iterator;
import org.jspecify.annotations.Nullable;

/**
 * Cuts a large file into pieces for several threads. The cuts are guesses, so the {@link OrderedReader} keeps a piece
 * only if the one before it ends exactly there.
 */
final class FileCutter implements Iterator<FileRange> {
    private static final long LEAST_PIECE = 512 << 10;

    /** Each cut costs a round trip on the one thread that makes them, and each piece a few more. */
    private static final long LEAST_REMOTE_PIECE = 32 << 20;
    /**
     * Pieces can be large because each first collects its own witnesses (example records for each field), which for a
     * wide schema costs as much as scanning several megabytes.
     */
    private static final long LARGEST_PIECE = 128 << 20;

    private static final int PIECES_PER_THREAD = 4;

    private final InputFile file;
    private final long pieceSize;
    private final FileFormat.@Nullable Cuts finder;
    private @Nullable FileRange rest;

    FileCutter(FileRange whole, ReadJob job, int threads) {
        this.file = whole.file();
        this.rest = whole;
        long size = file.size() - whole.from().offset();
        long least = file.address().isRemote() ? LEAST_REMOTE_PIECE : LEAST_PIECE;
        this.pieceSize = Math.max(least, Math.min(LARGEST_PIECE, size / ((long) threads * PIECES_PER_THREAD)));
        this.finder = size < 2 * pieceSize ? null : finderFor(whole, job);
    }

    boolean cuts() {
        return finder != null;
    }

    private FileFormat.@Nullable Cuts finderFor(FileRange whole, ReadJob job) {
        try {
            FileFormat format = DataFileNames.format(
                    file.name(), file::bytesAt, job.options().given());
            return format.signatures().isEmpty()
                            && Decoding.isPlain(file.bytesAt(0, Decoding.SIGNATURE_BYTES), file.name(), job.charset())
                    ? format.cuts(file::bytesAt, whole.from(), job.options())
                    : null;
        } catch (IOException e) {
            // Reading the file whole will meet the same fault, and report it.
            return null;
        }
    }

    @Override
    public boolean hasNext() {
        return rest != null;
    }

    @Override
    public FileRange next() {
        FileRange piece = requireNonNull(rest);
        Bookmark cut = findCut(piece.from().offset() + pieceSize);
        rest = cut == null ? null : piece.restFrom(cut, true);
        return cut == null ? piece : piece.upTo(cut.offset());
    }

    private @Nullable Bookmark findCut(long from) {
        try {
            return finder == null ? null : finder.first(from, file.size() - LEAST_PIECE / 2);
        } catch (IOException e) {
            return null;
        }
    }
}
