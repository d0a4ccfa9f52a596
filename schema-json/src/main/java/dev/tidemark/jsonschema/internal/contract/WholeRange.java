package dev.tidemark.jsonschema.internal.contract;

import dev.tidemark.bytes.JsonBytes;

/**
 * A run of whole numbers, which with the fractions between them lie within some bounds. It lets most numbers pass all of
 * those bounds by their whole part, which is read eight digits at a time.
 */
public record WholeRange(long least, long most) {
    static final WholeRange EMPTY = new WholeRange(Long.MAX_VALUE, Long.MIN_VALUE);

    /** No number that is read here is quite this far from zero. */
    static final long FAR = 1_000_000_000_000_000_000L;

    private static final int MOST_DIGITS = 18;
    private static final long[] TENS = {1, 10, 100, 1_000, 10_000, 100_000, 1_000_000, 10_000_000, 100_000_000};

    WholeRange and(WholeRange other) {
        return new WholeRange(Math.max(least, other.least), Math.min(most, other.most));
    }

    /** Returns true only if the valid value at an index is a number in the range. False proves nothing. */
    boolean surelyHolds(byte[] bytes, int from) {
        boolean negative = bytes[from] == '-';
        int first = negative ? from + 1 : from;
        int at = first;
        long near = 0;
        int digits;
        do {
            long word = JsonBytes.word(bytes, at, at + Long.BYTES);
            digits = JsonBytes.countDigits(word);
            near = near * TENS[digits] + JsonBytes.digitsValue(word, digits);
            at += digits;
        } while (digits == Long.BYTES);
        if (at == first || at - first > MOST_DIGITS) {
            return false;
        }
        long far = near;
        if (bytes[at] == '.') {
            far++;
            at++;
            do {
                digits = JsonBytes.countDigits(JsonBytes.word(bytes, at, at + Long.BYTES));
                at += digits;
            } while (digits == Long.BYTES);
        }
        return (bytes[at] | 0x20) != 'e' && (negative ? -far >= least && -near <= most : near >= least && far <= most);
    }
}
