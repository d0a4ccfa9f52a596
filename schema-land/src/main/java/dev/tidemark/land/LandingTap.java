package dev.tidemark.land;

import dev.tidemark.land.internal.parquet.RejectWriter;
import dev.tidemark.land.internal.parquet.RejectedText;
import dev.tidemark.land.internal.parquet.TemporaryFiles;
import dev.tidemark.land.internal.shred.RecordHeap;
import dev.tidemark.profile.Envelope;
import dev.tidemark.profile.RecordTap;
import dev.tidemark.profile.RejectReason;
import dev.tidemark.profile.Rejection;
import dev.tidemark.schema.Witness;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Sends a source's records on, each with its time, and writes what is rejected or kept out to a folder of its own. */
final class LandingTap implements RecordTap, AutoCloseable {
    private static final int REJECTS_ROW_GROUP_BYTES = 16 << 20;

    private static final int OUTSIZED_NAMED = 10;

    private final RecordConsumer records;
    private final OutputFolder rejectsFolder;
    private final long fileBytes;
    private final @Nullable Lines checkedLines;
    private final long startMicros;
    private final RejectedText text = new RejectedText();
    private final List<Rejection> outsized = new ArrayList<>();
    private @Nullable RejectWriter rejects;
    private long timeMicros;
    private long rejected;

    LandingTap(
            RecordConsumer records,
            OutputFolder rejectsFolder,
            long fileBytes,
            long startMicros,
            @Nullable Lines checkedLines) {
        this.checkedLines = checkedLines;
        this.records = records;
        this.rejectsFolder = rejectsFolder;
        this.fileBytes = fileBytes;
        this.startMicros = startMicros;
        this.timeMicros = startMicros;
    }

    /** Contracts are checked this way, and the scanner finds a record's end faster than the validator alone. */
    @Override
    public boolean profiles() {
        return checkedLines == null;
    }

    @Override
    public @Nullable Lines checkedLines() {
        return checkedLines;
    }

    @Override
    public boolean message(ByteBuffer value, Envelope envelope, Witness place) {
        long millis = envelope.timestamp();
        timeMicros = millis < 0 || millis > Long.MAX_VALUE / 1000 ? startMicros : millis * 1000;
        return true;
    }

    @Override
    public void record(byte[] bytes, int from, int to, Witness place) {
        String refusal = RecordHeap.refusal(bytes, from, to);
        if (refusal == null) {
            records.accept(bytes, from, to, place, timeMicros);
        } else {
            Rejection rejection = new Rejection(RejectReason.TOO_LARGE, place, refusal, to - from);
            if (outsized.size() < OUTSIZED_NAMED) {
                outsized.add(rejection);
            }
            skipped(bytes, from, to);
            rejected(rejection);
        }
    }

    @Override
    public void keptOut(byte[] bytes, int from, int to, Witness place, String detail) {
        reject(writer -> writer.write(bytes, from, to, RejectWriter.BREAKS_CONTRACT, detail, place, timeMicros));
    }

    @Override
    public void skipped(byte[] bytes, int from, int to) {
        text.add(bytes, from, to);
    }

    @Override
    public void rejected(Rejection rejection) {
        reject(writer -> writer.write(text, rejection, timeMicros));
    }

    private void reject(Consumer<RejectWriter> step) {
        if (rejects == null) {
            rejects = new RejectWriter(RejectWriter.SCHEMA, rejectsFolder::nextFile, REJECTS_ROW_GROUP_BYTES);
        }
        step.accept(rejects);
        rejected++;
        if (rejects.length() >= fileBytes) {
            finish();
        }
    }

    /** Closes the file of rejects, if one is open. */
    void finish() {
        if (rejects != null) {
            rejects.close();
            rejects = null;
        }
    }

    /** Returns the first records that the source took, and that were too large for columns. */
    List<Rejection> outsized() {
        return List.copyOf(outsized);
    }

    /** Returns how many records were rejected or kept out. */
    long rejected() {
        return rejected;
    }

    @Override
    public void close() {
        try {
            text.close();
        } catch (IOException e) {
            throw TemporaryFiles.failure(e);
        }
    }
}
