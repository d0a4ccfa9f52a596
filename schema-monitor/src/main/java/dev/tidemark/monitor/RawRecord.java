package dev.tidemark.monitor;

import dev.tidemark.bytes.JsonBytes;
import dev.tidemark.profile.RejectReason;
import dev.tidemark.schema.Witness;
import java.nio.channels.FileChannel;
import org.jspecify.annotations.Nullable;

/**
 * A record as it was read, for a {@link RecordSink}.
 *
 * @param bytes shared with other records, and {@linkplain JsonBytes#PADDING padded} after {@code to}
 * @param timeMillis its Kafka message's timestamp, or else when it was read
 * @param refusal why it was rejected or kept out; null for a valid JSON object
 */
@SuppressWarnings("ArrayRecordComponent") // A copy for each record would cost more than the scan.
public record RawRecord(
        byte[] bytes,
        int from,
        int to,
        Witness place,
        long timeMillis,
        @Nullable Refusal refusal) {
    /** About what this and its place take on the heap. */
    private static final int OVERHEAD = 80;

    /**
     * Why a record is not a row.
     *
     * @param reason null if it is valid, and a contract keeps it out
     * @param rest the remainder of an outsized text, in a temporary file that goes when it is closed
     */
    public record Refusal(
            @Nullable RejectReason reason,
            String detail,
            @Nullable FileChannel rest) {}

    /** Returns about how much memory it holds. */
    public int heapBytes() {
        return to - from + OVERHEAD;
    }
}
