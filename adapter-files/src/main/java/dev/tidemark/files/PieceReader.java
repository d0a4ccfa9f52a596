package dev.tidemark.files;

import dev.tidemark.concurrent.Interval;
import dev.tidemark.counts.Source;
import dev.tidemark.format.FileFormat;
import dev.tidemark.format.StorageKeys;
import dev.tidemark.profile.Bookmark;
import dev.tidemark.profile.RecordRouter;
import dev.tidemark.profile.RecordTap;
import dev.tidemark.profile.SplitTopics;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.NoSuchFileException;
import java.time.Duration;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Reads pieces of files on one thread, reusing the scanner's cached record shapes from one piece to the next. */
final class PieceReader {
    /** Often enough for progress and for live input, and seldom enough to cost nothing. */
    private static final Duration BATCH_TIME = Duration.ofMillis(250);

    /** Below this size, decompressing a file takes less time than starting a thread for it. */
    private static final long LEAST_TO_READ_AHEAD = 64 << 10;

    private static final Duration LONGEST_PAUSE_IN_WRITING = Duration.ofMinutes(1);

    private final ReadJob job;
    private final boolean hasSpareThread;
    private final RecordRouter router;
    private final FileSlicer slicer;

    PieceReader(ReadJob job, boolean hasSpareThread) {
        this.job = job;
        this.hasSpareThread = hasSpareThread;
        this.router = new RecordRouter(job.options());
        this.slicer = new FileSlicer(job, router);
    }

    void useTap(RecordTap tap) {
        router.useTap(tap);
    }

    /**
     * Reads a piece, and returns its last batch.
     *
     * @param earlier takes the batches before the last; if it is null, there is only one
     */
    Batch read(FileRange piece, SplitTopics splits, @Nullable Consumer<Batch> earlier) {
        router.useSplitTopics(splits);
        slicer.startPiece();
        return new Reading(piece, earlier).run();
    }

    private final class Reading {
        private final FileRange piece;
        private final InputFile file;
        private final Source source;
        private final @Nullable Consumer<Batch> earlier;
        private FileFormat.@Nullable Reader records;
        private @Nullable FingerprintingInput watched;

        Reading(FileRange piece, @Nullable Consumer<Batch> earlier) {
            this.piece = piece;
            this.file = piece.file();
            this.source = Source.file(file.rank(), file.name(), file.location());
            this.earlier = earlier;
            if (piece.firstLine() != null) {
                source.setFingerprint(piece.firstLine());
            }
        }

        Batch run() {
            try (RawInput raw = RawInput.open(file, job.log(), this::handOver)) {
                try {
                    FileFormat format = raw.format(job.options().given());
                    if (!format.equals(DataFileNames.format(file.name()))) {
                        router.describe(StorageKeys.FORMAT, format.name());
                    }
                    return format.signatures().isEmpty() ? readText(format, raw) : readBinary(format, raw);
                } catch (IOException e) {
                    // A compressed file that is still being written ends too early, and is read again when it grows.
                    boolean waiting = job.growing() && raw.hasEnded() && !file.pipe();
                    return waiting
                            ? batch(Batch.State.FAILED)
                            : failed(e, raw.hasFailed() ? Batch.State.INACCESSIBLE : Batch.State.FAILED);
                }
            } catch (NoSuchFileException e) {
                return job.growing() ? batch(Batch.State.INACCESSIBLE) : failed(e, Batch.State.INACCESSIBLE);
            } catch (IOException e) {
                return failed(e, Batch.State.INACCESSIBLE);
            }
        }

        private Batch readText(FileFormat format, RawInput raw) throws IOException {
            try (InputStream text = open(raw)) {
                boolean growing = job.growing() && !file.pipe();
                return batch(readRecords(
                        format,
                        new FileFormat.Input(
                                positioned(text), piece.from(), this::reopen, file::bytesAt, file.size(), growing)));
            }
        }

        private Batch readBinary(FileFormat format, RawInput raw) throws IOException {
            BinaryInput stored = new BinaryInput(raw);
            // Binary files often start alike, so a replay is told by both of their ends.
            if (piece.firstLine() != null) {
                source.setFingerprint(
                        Long.toHexString(stored.fingerprint(stored.size()).checksum()));
            }
            // A file with no end yet is left in peace for as long as somebody may be writing it.
            boolean growing = job.growing()
                    && !file.address().isRemote()
                    && System.currentTimeMillis() - file.modifiedMillis() < LONGEST_PAUSE_IN_WRITING.toMillis();
            try {
                return batchUpToBookmark(stored, readRecords(format, stored.from(piece.from(), growing)));
            } catch (IOException e) {
                if (raw.hasFailed()) {
                    throw e;
                }
                return growing && e instanceof EOFException
                        ? batchUpToBookmark(stored, Batch.State.UNFINISHED)
                        : noteGap(batchUpToBookmark(stored, Batch.State.FAILED), e);
            } finally {
                job.log().advance(Math.max(0, stored.size() - piece.from().offset()));
            }
        }

        private Batch batchUpToBookmark(BinaryInput stored, Batch.State state) throws IOException {
            return batch(state, piece.tracked() ? stored.fingerprint(end().offset()) : TextFingerprint.EMPTY);
        }

        private InputStream open(RawInput raw) throws IOException {
            InputStream text = raw.text(job.charset(), router::note);
            // Pipes get no read-ahead thread: a read that is about to block hands over a batch, and only the scanning
            // thread may do that.
            return !text.equals(raw) && hasSpareThread && !file.pipe() && file.size() >= LEAST_TO_READ_AHEAD
                    ? ReadAhead.of(text, file.size())
                    : text;
        }

        private InputStream positioned(InputStream text) throws IOException {
            if (!piece.tracked()) {
                text.skipNBytes(piece.from().offset());
                return text;
            }
            FingerprintingInput sampled = new FingerprintingInput(text);
            sampled.skipTo(piece.from().offset());
            watched = sampled;
            return sampled;
        }

        private Batch.State readRecords(FileFormat format, FileFormat.Input input) throws IOException {
            FileFormat.Reader stream = format.open(input, router, job.topic(), source);
            records = stream;
            Interval batchTime = new Interval(BATCH_TIME);
            long stop = slicer.endOfSlice(piece, piece.from().offset());
            while (!job.log().isStopped()) {
                if (!stream.step(stop)) {
                    long offset = stream.bookmark().offset();
                    if (stream.isFinished() || offset >= piece.stop()) {
                        break;
                    }
                    slicer.cut();
                    stop = slicer.endOfSlice(piece, offset);
                }
                if (batchTime.isOver() || slicer.isFull()) {
                    handOver();
                }
            }
            return stream.isFinished() ? Batch.State.ENDED : Batch.State.PART;
        }

        private InputStream reopen() throws IOException {
            return Decoding.toUtf8OrClose(RawInput.unobserved(file), file.name(), job.charset());
        }

        private void handOver() {
            if (earlier != null) {
                earlier.accept(batch(Batch.State.PART));
            }
        }

        private Batch failed(IOException e, Batch.State state) {
            if (e instanceof FileMovedException) {
                return batch(Batch.State.MOVED);
            }
            return noteGap(batch(state), e);
        }

        private Batch noteGap(Batch batch, IOException e) {
            batch.tally()
                    .gap(() -> SplitFile.describe(file.location(), batch.end().offset(), e));
            return batch;
        }

        private Batch batch(Batch.State state) {
            return batch(state, watched == null ? TextFingerprint.EMPTY : watched.fingerprint());
        }

        private Batch batch(Batch.State state, TextFingerprint text) {
            return Batch.of(file, source, slicer.take(), end(), text, state);
        }

        private Bookmark end() {
            return records == null ? piece.from() : records.bookmark();
        }
    }
}
