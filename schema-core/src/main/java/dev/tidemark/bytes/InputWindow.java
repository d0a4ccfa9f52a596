package dev.tidemark.bytes;

import dev.tidemark.internal.json.Lexer;
import java.io.IOException;
import java.io.InputStream;
import org.jspecify.annotations.Nullable;

/** The part of a stream that is in memory, with room for {@link JsonBytes#PADDING}. It grows only to hold one record. */
public final class InputWindow {
    /** Small enough to stay in the processor's cache between the read and the scan. */
    public static final int USUAL_SIZE = 128 << 10;

    public static final int END = -1;

    /** Takes bytes that it must not keep. */
    public interface Sink {
        void take(byte[] bytes, int from, int to);
    }

    private final InputStream stream;
    public byte[] bytes;
    /** The first byte that has not been consumed. */
    public int position;

    public int limit;
    public boolean ended;

    /** Counts the reads, each of which may add bytes and move the others. */
    public long fills;

    private long offsetOfFirstByte;
    private @Nullable IOException deferred;
    private @Nullable Sink shownTo;
    private int shownFrom;

    public InputWindow(InputStream stream, long offset, byte[] buffer) {
        this.stream = stream;
        this.offsetOfFirstByte = offset;
        this.bytes = buffer;
        bytes[0] = 0;
    }

    /** Returns the stream offset of {@link #position}. */
    public long offset() {
        return offsetOfFirstByte + position;
    }

    /** Passes the bytes consumed from now until the next call to a sink. Null turns this off. */
    public void showConsumed(@Nullable Sink sink) {
        if (shownTo != null) {
            shownTo.take(bytes, shownFrom, position);
        }
        shownTo = sink;
        shownFrom = position;
    }

    public int pending() {
        return limit - position;
    }

    /** Returns the byte that lies some way past the position, reading if need be, or {@link #END}. */
    public int peek(int ahead) throws IOException {
        while (ahead >= pending()) {
            if (!fill(Integer.MAX_VALUE)) {
                return END;
            }
        }
        return bytes[position + ahead] & 0xFF;
    }

    /**
     * Reads more of a record that did not fit. The record is rescanned from its start each time, so a long one is read
     * until the pending bytes have doubled, unless a live stream pauses at what could be the record's end.
     */
    public void extendRecord(int maxRecordBytes) throws IOException {
        long wanted = pending() < USUAL_SIZE ? 0 : Math.min(2L * pending(), maxRecordBytes + 1L);
        boolean more = fill(maxRecordBytes + 1);
        while (more && pending() < wanted && !(couldEndHere() && stream.available() == 0)) {
            more = fill(maxRecordBytes + 1);
        }
    }

    /** Reads on if few bytes are pending and more are at hand, so that the next record is not scanned twice. */
    public void topUp(int wanted) {
        try {
            if (pending() < wanted) {
                // With room for several records, few bytes are moved to the front for each that is read.
                int room = Math.max(USUAL_SIZE, 4 * wanted);
                while (pending() < room && !ended && deferred == null && stream.available() > 0) {
                    fill(room);
                }
            }
        } catch (IOException e) {
            // The records that are pending came before the fault, and still count.
            deferred = e;
        }
    }

    private boolean couldEndHere() {
        return bytes[limit - 1] == '\n' && (bytes[limit - 2] == '}' || bytes[limit - 2] == '\r');
    }

    /** Reads once, keeping the pending bytes, and returns whether any came. The window grows to {@code most} at most. */
    public boolean fill(int most) throws IOException {
        if (deferred != null) {
            throw deferred;
        }
        if (ended) {
            return false;
        }
        fills++;
        int capacity = bytes.length - Lexer.PADDING;
        if (position > 0 || limit == capacity) {
            showConsumed(shownTo);
            shownFrom = 0;
            int pending = pending();
            byte[] target = pending < capacity ? bytes : new byte[grown(capacity, most) + Lexer.PADDING];
            System.arraycopy(bytes, position, target, 0, pending);
            bytes = target;
            offsetOfFirstByte += position;
            position = 0;
            limit = pending;
            bytes[limit] = 0;
        }
        // A file channel copies through a native buffer as large as the request.
        int read = stream.read(bytes, limit, Math.min(bytes.length - Lexer.PADDING - limit, 8 * USUAL_SIZE));
        ended = read < 0;
        limit += Math.max(read, 0);
        bytes[limit] = 0;
        return !ended;
    }

    /**
     * Returns the next capacity: double the present one, or {@code most} once that is less than four times as large.
     * This avoids copying a nearly full-sized buffer, since both buffers are in memory during the copy.
     */
    private static int grown(int capacity, int most) {
        return most == Integer.MAX_VALUE || 4L * capacity <= most ? 2 * capacity : Math.max(capacity + 1, most);
    }
}
