package dev.tidemark.monitor;

import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.tidemark.bytes.JsonBytes;
import dev.tidemark.monitor.RawRecord.Refusal;
import dev.tidemark.profile.Envelope;
import dev.tidemark.profile.RecordRouter;
import dev.tidemark.profile.RecordTap;
import dev.tidemark.profile.Rejection;
import dev.tidemark.schema.Witness;
import dev.tidemark.text.Failures;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Copies the records that one router scans or rejects, until they are taken for a {@link RecordSink}. Not thread-safe. */
public final class RecordCollector implements RecordTap {
    /** How much a source should collect before it hands over. */
    public static final int BATCH_BYTES = 8 << 20;

    /** Below the size at which the garbage collector gives an array regions of its own. */
    private static final int CHUNK_BYTES = 256 << 10;

    private final @Nullable Envelope envelope;
    private List<RawRecord> records = new ArrayList<>();
    private ByteArrayOutputStream skipped = new ByteArrayOutputStream();
    private @Nullable FileChannel overflow;
    private byte[] chunk = new byte[0];
    private int used;
    private long heapBytes;
    private boolean keeping = true;

    private RecordCollector(@Nullable Envelope envelope) {
        this.envelope = envelope;
    }

    /** Starts to collect what a router reads. The envelope is that of its messages, if they come from Kafka. */
    public static RecordCollector on(RecordRouter router, @Nullable Envelope envelope) {
        RecordCollector collector = new RecordCollector(envelope);
        router.useTap(collector);
        return collector;
    }

    /** Says whether the next records are wanted, and forgets any text that was skipped and then not rejected. */
    public void restart(boolean wanted) {
        keeping = wanted;
        if (skipped.size() > 0) {
            skipped = new ByteArrayOutputStream();
            overflow = null;
        }
    }

    public boolean isFull() {
        return heapBytes >= BATCH_BYTES;
    }

    /** Returns the records since the last call. */
    List<RawRecord> take() {
        List<RawRecord> taken = records;
        records = new ArrayList<>();
        return taken;
    }

    /** Notes that all that was taken has been handed over. */
    public void handedOver() {
        heapBytes = 0;
    }

    @Override
    public boolean profiles() {
        return true;
    }

    @Override
    public boolean message(ByteBuffer value, Envelope ofMessage, Witness place) {
        return true;
    }

    @Override
    public void record(byte[] bytes, int from, int to, Witness place) {
        add(bytes, from, to, place, null);
    }

    @Override
    public void keptOut(byte[] bytes, int from, int to, Witness place, String detail) {
        add(bytes, from, to, place, new Refusal(null, detail, null));
    }

    @Override
    public void skipped(byte[] bytes, int from, int to) {
        int held = Math.min(to - from, BATCH_BYTES - skipped.size());
        skipped.write(bytes, from, held);
        try {
            // Rejected text can be of any size, such as a whole file that is not JSON.
            for (ByteBuffer more = ByteBuffer.wrap(bytes, from + held, to - from - held); more.hasRemaining(); ) {
                if (overflow == null) {
                    overflow =
                            FileChannel.open(Files.createTempFile("tidemark-", ".tmp"), READ, WRITE, DELETE_ON_CLOSE);
                }
                overflow.write(more);
            }
        } catch (IOException e) {
            throw new UncheckedIOException("Cannot hold rejected text in a temporary file: " + Failures.describe(e), e);
        }
    }

    @Override
    public void rejected(Rejection rejection) {
        byte[] text = skipped.toByteArray();
        add(text, 0, text.length, rejection.place(), new Refusal(rejection.reason(), rejection.detail(), overflow));
        restart(keeping);
    }

    private void add(byte[] bytes, int from, int to, Witness place, @Nullable Refusal refusal) {
        if (!keeping) {
            return;
        }
        int length = to - from;
        if (used + length + JsonBytes.PADDING > chunk.length) {
            chunk = new byte[Math.max(CHUNK_BYTES, length + JsonBytes.PADDING)];
            used = 0;
        }
        System.arraycopy(bytes, from, chunk, used, length);
        long time = envelope == null ? -1 : envelope.timestamp();
        RawRecord record =
                new RawRecord(chunk, used, used + length, place, time < 0 ? System.currentTimeMillis() : time, refusal);
        used += length;
        heapBytes += record.heapBytes();
        records.add(record);
    }
}
