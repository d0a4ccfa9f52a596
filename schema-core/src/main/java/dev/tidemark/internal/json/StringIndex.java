package dev.tidemark.internal.json;

import org.jspecify.annotations.Nullable;

/**
 * Finds where strings end before they are walked, so that the walk reads none of their bytes.
 *
 * <p>The index has a bit, a <em>stop</em>, for each byte that a string cannot pass: an unescaped quote, a control
 * character, a wrong escape or wrong UTF-8. A string whose first stop is a quote is valid. Any other is read again by the
 * scalar code, which finds the fault. Not thread-safe.
 */
public final class StringIndex {
    /** A constant, so that on an older Java the compiler leaves the index out of the scanner. */
    public static final boolean POSSIBLE = VectorSupport.FAST_JDK || VectorSupport.indexer() != null;

    /** The Vector API's warm-up takes about as long as scanning ten times this much text. */
    private static final long WARM_UP_AFTER = 32 << 20;

    /** Short ASCII strings gain so little that it takes this many times the bytes to pay for the warm-up. */
    private static final int PLAIN_DISCOUNT = 256;

    private static final int BYTES_A_SAMPLE = 1 << 16;
    private static final int SAMPLE = 256;

    private long[] stops = {};
    private long unsampled;
    private long gain;

    /** Returns the stops of some bytes, valid until the next call, or null if the scalar code is faster here. */
    public long @Nullable [] of(byte[] bytes, int from, int to) {
        VectorSupport.Indexer indexer = VectorSupport.indexer();
        if (indexer == null) {
            if (gain < WARM_UP_AFTER && (unsampled += to - from) >= BYTES_A_SAMPLE) {
                gain += isText(bytes, Math.max(from, to - SAMPLE), to) ? unsampled : unsampled / PLAIN_DISCOUNT;
                unsampled = 0;
                if (gain >= WARM_UP_AFTER) {
                    VectorSupport.warmUp();
                }
            }
            return null;
        }
        int words = bytes.length / Long.SIZE + 1;
        stops = stops.length == words ? stops : new long[words];
        indexer.mark(bytes, from, to, stops);
        return stops;
    }

    /** Returns whether some bytes are prose, or have many outside ASCII. */
    private static boolean isText(byte[] bytes, int from, int to) {
        int score = 0;
        for (int at = from; at < to; at++) {
            byte c = bytes[at];
            score += c < 0 || (c == ' ' && bytes[at + 1] >= 'a') ? 1 : 0;
        }
        return 10 * score > to - from;
    }

    /** Does what {@link Lexer#skipString} does. */
    public static int skipString(byte[] bytes, long[] stops, int from) {
        int word = from >>> 6;
        long marks = stops[word] & (-1L << from);
        while (marks == 0) {
            marks = stops[++word];
        }
        int at = word << 6 | Long.numberOfTrailingZeros(marks);
        return bytes[at] == '"' ? at + 1 : StringAutomaton.skipRest(bytes, from);
    }
}
