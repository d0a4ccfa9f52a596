package dev.tidemark.land.internal.shred;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.tidemark.bytes.JsonBytes;
import dev.tidemark.land.internal.page.Bytes;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The valid JSON number that was read last, as digits and a power of ten. */
final class JsonNumber {
    private static final long[] TENS = new long[19];

    /** The greatest number that takes so many more digits and stays below 2 to the 64th. */
    private static final long[] ROOM = new long[Long.BYTES + 1];

    /** Parsing a longer number would take quadratic time, and no column holds one unless it is nearly all zeros. */
    private static final int LONGEST = 1100;

    static {
        TENS[0] = 1;
        for (int i = 1; i < TENS.length; i++) {
            TENS[i] = 10 * TENS[i - 1];
        }
        Arrays.setAll(ROOM, count -> count == 0 ? Long.MAX_VALUE : TENS[19 - count] - 1);
    }

    /** The highest bit, if the number is negative. */
    long signBit;

    /** The digits without the point. It is negative if they or the exponent overflow, or for NaN and the infinities. */
    long digits;

    int exponent;

    static boolean startsAt(byte[] json, int at) {
        int first = json[at];
        return (first >= '-' && first <= '9') || first == 'N' || first == 'I';
    }

    /** Reads a number, and returns the index after it. */
    int parse(byte[] json, int from) {
        // Signs come at random, so no branch may depend on one. Only a minus is below the digits.
        int sign = (json[from] - '0') >>> 31;
        signBit = (long) sign << 63;
        digits = 0;
        exponent = 0;
        int at = addDigits(json, from + sign);
        if (json[at] == '.') {
            int point = at + 1;
            at = addFraction(json, point);
            exponent = point - at;
        }
        // A number is followed by a letter only if it goes on.
        return (char) ((json[at] | 0x20) - 'a') < 26 ? readRest(json, from, at) : at;
    }

    private int addDigits(byte[] json, int from) {
        int at = from;
        int count;
        do {
            count = addWord(Bytes.word(json, at));
            at += count;
        } while (count == Long.BYTES);
        return at;
    }

    /** Fractions often have about eight digits, so the second word is taken in either way, or a blank one in its place. */
    private int addFraction(byte[] json, int from) {
        int first = addWord(Bytes.word(json, from));
        int second = addWord(Bytes.word(json, from + first) & -(long) (first >>> 3));
        return second == Long.BYTES ? addDigits(json, from + 2 * Long.BYTES) : from + first + second;
    }

    /** Adds the digits that a word starts with, and returns how many there are. */
    private int addWord(long word) {
        int count = JsonBytes.countDigits(word);
        digits = digits < 0 || digits > ROOM[count] ? -1 : digits * TENS[count] + JsonBytes.digitsValue(word, count);
        return count;
    }

    private int readRest(byte[] json, int from, int letter) {
        int end = JsonBytes.end(json, from);
        if ((json[letter] | 0x20) != 'e' || end - letter > 6) {
            digits = -1;
            return end;
        }
        int power = 0;
        for (int at = json[letter + 1] < '0' ? letter + 2 : letter + 1; at < end; at++) {
            power = 10 * power + json[at] - '0';
        }
        exponent += json[letter + 1] == '-' ? -power : power;
        return end;
    }

    void dropTrailingZeros() {
        while (digits > 0 && digits % 10 == 0) {
            digits /= 10;
            exponent++;
        }
    }

    /** Returns the number times ten to a power, without its sign, or -1 unless that is plainly a long. */
    long scaled(int scale) {
        int shift = exponent + scale;
        if (shift == 0 || digits <= 0) {
            return digits < 0 ? -1 : digits;
        }
        if (Math.abs(shift) >= TENS.length) {
            return -1;
        }
        if (shift < 0) {
            return digits % TENS[-shift] == 0 ? digits / TENS[-shift] : -1;
        }
        return digits <= Long.MAX_VALUE / TENS[shift] ? digits * TENS[shift] : -1;
    }

    /** Returns the exact value of a number, or null if it is not finite or far beyond any column. */
    static @Nullable BigDecimal exact(byte[] json, int from, int to) {
        try {
            BigDecimal value = to - from > LONGEST ? null : new BigDecimal(new String(json, from, to - from, US_ASCII));
            return value == null || Math.abs((long) value.scale()) > 2 * LONGEST ? null : value;
        } catch (NumberFormatException notFiniteOrVast) {
            return null;
        }
    }

    /** Returns a number times ten to a power, or null unless that is whole. No whole number keeps the sign of -0. */
    static @Nullable BigInteger exactScaled(byte[] json, int from, int to, int scale) {
        BigDecimal value = exact(json, from, to);
        if (value == null || (value.signum() == 0 && json[from] == '-')) {
            return null;
        }
        BigDecimal moved = value.scaleByPowerOfTen(scale).stripTrailingZeros();
        return moved.scale() <= 0 ? moved.toBigInteger() : null;
    }
}
