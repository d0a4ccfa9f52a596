package dev.tidemark.internal.json;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/**
 * Skips and checks JSON's scalars, eight bytes at a time.
 *
 * <p>No method here takes a limit. Input must be followed by a zero byte, which no JSON may hold, and {@link #PADDING}
 * bytes of room, so every loop stops by itself. A method returns the index after what it skipped, or the complement
 * ({@code ~index}) of the index of the first byte that is wrong.
 */
public final class Lexer {
    /** The room that a buffer needs after its content. */
    public static final int PADDING = 80;

    // The classes of scalars, in order of precedence.
    private static final int NULL = 0;
    private static final int BOOLEAN = 1;
    private static final int INTEGER = 2;
    private static final int LONG = 3;
    private static final int DECIMAL = 4;
    private static final int DOUBLE = 5;
    public static final int STRING = 6;

    private static final int TRUE_BYTES = 't' | 'r' << 8 | 'u' << 16 | 'e' << 24;
    private static final int FALS_BYTES = 'f' | 'a' << 8 | 'l' << 16 | 's' << 24;
    private static final int NULL_BYTES = 'n' | 'u' << 8 | 'l' << 16 | 'l' << 24;

    private static final VarHandle WORDS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    private static final long EACH = 0x0101010101010101L;
    private static final long HIGH_BITS = 0x8080808080808080L;

    private Lexer() {}

    /** Returns eight bytes, the first in the lowest bits. */
    public static long word(byte[] bytes, int at) {
        return (long) WORDS.get(bytes, at);
    }

    public static boolean isWhitespace(int c) {
        return c == ' ' || c == '\n' || c == '\r' || c == '\t';
    }

    public static int skipWhitespace(byte[] bytes, int from) {
        int at = from;
        while (bytes[at] <= ' ' && isWhitespace(bytes[at])) {
            at++;
        }
        return at;
    }

    /** Skips spaces, but no other whitespace. */
    public static int skipSpaces(byte[] bytes, int from) {
        int at = from;
        long others;
        while ((others = word(bytes, at) ^ (' ' * EACH)) == 0) {
            at += Long.BYTES;
        }
        return at + (Long.numberOfTrailingZeros(others) >>> 3);
    }

    public static int countNewlines(byte[] bytes, int from, int to) {
        int count = 0;
        int at = from;
        for (; at + Long.BYTES <= to; at += Long.BYTES) {
            long others = word(bytes, at) ^ ('\n' * EACH);
            count += Long.bitCount(~(((others & ~HIGH_BITS) + ~HIGH_BITS) | others) & HIGH_BITS);
        }
        for (; at < to; at++) {
            count += bytes[at] == '\n' ? 1 : 0;
        }
        return count;
    }

    /** Skips a string, from just after its opening quote to just after its closing one. */
    public static int skipString(byte[] bytes, int from) {
        int at = skipPlain(bytes, from);
        return bytes[at] == '"' ? at + 1 : StringAutomaton.skipRest(bytes, at);
    }

    private static int skipPlain(byte[] bytes, int from) {
        int at = from;
        long found;
        while ((found = specials(word(bytes, at))) == 0) {
            at += Long.BYTES;
        }
        return at + (Long.numberOfTrailingZeros(found) >>> 3);
    }

    /**
     * Marks each quote, backslash, control character and byte outside ASCII. Flipping bit 1 moves the quote next to the
     * control characters, so one subtraction finds both. A borrow can only spoil bytes after the first hit.
     */
    public static long specials(long word) {
        return (((word ^ (2 * EACH)) - 0x21 * EACH) | ((word ^ ('\\' * EACH)) - EACH)) & HIGH_BITS;
    }

    /** Skips a fixed word such as {@code true}. */
    public static int skipLiteral(byte[] bytes, int from, String literal) {
        for (int i = 0; i < literal.length(); i++) {
            if (bytes[from + i] != literal.charAt(i)) {
                return ~(from + i);
            }
        }
        return from + literal.length();
    }

    /**
     * Skips a string, number, boolean or null. The low half of the result is the usual index, though for a misspelled
     * literal it names the first byte; {@link #classOf} reads the high half.
     */
    public static long skipScalar(byte[] bytes, int at) {
        return bytes[at] == '"' ? classed(STRING, skipString(bytes, at + 1)) : skipBare(bytes, at);
    }

    /** Skips a scalar that is not a string. */
    public static long skipBare(byte[] bytes, int at) {
        if (bytes[at] < 'a') {
            return skipNumber(bytes, at);
        }
        long word = word(bytes, at);
        if ((int) word == FALS_BYTES && (byte) (word >>> 32) == 'e') {
            return classed(BOOLEAN, at + 5);
        }
        return (int) word == NULL_BYTES
                ? classed(NULL, at + 4)
                : classed(BOOLEAN, (int) word == TRUE_BYTES ? at + 4 : ~at);
    }

    /** Returns 0 to 6 for null, boolean, integer, long, decimal, double and string. */
    public static int classOf(long scalar) {
        return (int) (scalar >>> 32);
    }

    /** Skips a number. The result is as {@link #skipScalar}'s. */
    public static long skipNumber(byte[] bytes, int from) {
        int digits = bytes[from] == '-' ? from + 1 : from;
        int end = skipDigits(bytes, digits);
        int length = end - digits;
        if (length == 0) {
            return classed(DOUBLE, skipLiteral(bytes, digits, bytes[from] == 'N' ? "NaN" : "Infinity"));
        }
        if (bytes[digits] == '0' && length > 1) {
            return classed(DOUBLE, ~(digits + 1));
        }
        byte next = bytes[end];
        if (next == '.' || (next | 0x20) == 'e') {
            return classed(DOUBLE, skipFractionAndExponent(bytes, end));
        }
        return classed(length < 10 ? INTEGER : classOfWhole(bytes, digits, length, digits > from), end);
    }

    private static long classed(int numberClass, int end) {
        return ((long) numberClass << 32) | (end & 0xFFFFFFFFL);
    }

    public static int skipDigits(byte[] bytes, int from) {
        int at = from;
        int digits;
        while ((digits = countDigits(word(bytes, at))) == Long.BYTES) {
            at += Long.BYTES;
        }
        return at + digits;
    }

    public static int countDigits(long word) {
        return Long.numberOfTrailingZeros((((word ^ ('0' * EACH)) + 0x76 * EACH) | word) & HIGH_BITS) >>> 3;
    }

    private static int skipFractionAndExponent(byte[] bytes, int from) {
        int at = from;
        if (bytes[at] == '.') {
            at = skipDigits(bytes, from + 1);
            if (at == from + 1) {
                return ~at;
            }
        }
        if ((bytes[at] | 0x20) != 'e') {
            return at;
        }
        int digits = bytes[at + 1] == '+' || bytes[at + 1] == '-' ? at + 2 : at + 1;
        at = skipDigits(bytes, digits);
        return at == digits ? ~at : at;
    }

    private static int classOfWhole(byte[] bytes, int digits, int length, boolean negative) {
        if (length == 10) {
            return atMost(bytes, digits, negative ? "2147483648" : "2147483647") ? INTEGER : LONG;
        }
        if (length == 19) {
            return atMost(bytes, digits, negative ? "9223372036854775808" : "9223372036854775807") ? LONG : DECIMAL;
        }
        return length < 19 ? LONG : length <= 38 ? DECIMAL : DOUBLE;
    }

    private static boolean atMost(byte[] bytes, int digits, String bound) {
        for (int i = 0; i < bound.length(); i++) {
            if (bytes[digits + i] != bound.charAt(i)) {
                return bytes[digits + i] < bound.charAt(i);
            }
        }
        return true;
    }
}
