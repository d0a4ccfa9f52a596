package dev.tidemark.land.internal.shred;

import dev.tidemark.bytes.JsonBytes;
import org.jspecify.annotations.Nullable;

/**
 * Tells beforehand whether one record would run the heap out on its way into columns. A row cannot be split over pages,
 * so all of it is in memory several times: as text, as values, as a page, and compressed.
 */
public final class RecordHeap {
    private static final int FOR_A_BYTE = 9;

    /** A value's slot, levels and place in a dictionary, in arrays that double as they grow. */
    private static final int FOR_A_VALUE = 48;

    /** The rest is for the row group and the footer. */
    private static final long ROOM = Runtime.getRuntime().maxMemory() / 2;

    private RecordHeap() {}

    /** Returns null if a valid, padded record fits, or else what to tell the user. */
    public static @Nullable String refusal(byte[] json, int from, int to) {
        return to - from < ROOM / (FOR_A_BYTE + FOR_A_VALUE) ? null : weigh(json, from, to);
    }

    private static @Nullable String weigh(byte[] json, int from, int to) {
        long needed = (long) FOR_A_BYTE * (to - from);
        for (int at = from; at < to; at = json[at] == '"' ? JsonBytes.end(json, at) : at + 1) {
            needed += json[at] == ',' || json[at] == '[' || json[at] == '{' ? FOR_A_VALUE : 0;
        }
        return needed <= ROOM
                ? null
                : "its columns would not fit the heap; land it with JAVA_OPTS=-Xmx" + (((needed * 9 / 4) >> 20) + 1)
                        + "m";
    }
}
