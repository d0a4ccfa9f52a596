package dev.tidemark.bytes;

import dev.tidemark.internal.json.Lexer;
import dev.tidemark.schema.Kind;
import dev.tidemark.text.JsonText;
import java.util.Arrays;
import java.util.List;

/**
 * Steps through JSON in UTF-8 by index, without allocating. It serves code that must keep a record's bytes as they are,
 * or count its numbers as the scanner does.
 *
 * <p>No method takes a limit, so the input must be {@linkplain #padded padded}. Unless a method says otherwise, it must
 * also be valid, which {@link JsonSyntax} checks.
 */
public final class JsonBytes {
    /** There is no further member or element. */
    public static final int NONE = -1;

    /** The room that a buffer needs after its content. The first byte of it must be zero. */
    public static final int PADDING = Lexer.PADDING;

    /** In the order of {@link Lexer#classOf}. */
    private static final List<Kind> SCALARS =
            List.of(Kind.NULL, Kind.BOOLEAN, Kind.INTEGER, Kind.LONG, Kind.DECIMAL, Kind.DOUBLE, Kind.STRING);

    private JsonBytes() {}

    /** Returns a copy with {@link #PADDING} zeros after it. */
    public static byte[] padded(byte[] json) {
        return Arrays.copyOf(json, json.length + PADDING);
    }

    /** Returns the first index at or after {@code from} that holds no whitespace. The input need not be valid. */
    public static int skipWhitespace(byte[] bytes, int from) {
        return Lexer.skipWhitespace(bytes, from);
    }

    /** Returns up to eight bytes of any text, the first in the lowest bits, with zeros for those from {@code to} on. */
    public static long word(byte[] bytes, int from, int to) {
        return Lexer.word(bytes, from) & (-1L >>> (Byte.SIZE * Math.max(0, Long.BYTES - (to - from))));
    }

    /** Returns how many digits a {@linkplain #word word} starts with. */
    public static int countDigits(long word) {
        return Lexer.countDigits(word);
    }

    /** Returns the number that a word's first digits spell. It joins them in pairs, in fours, and then all. */
    public static long digitsValue(long word, int count) {
        // Shifted in two steps, since Java would take a shift by 64 for one by 0.
        long digits = (word & 0x0F0F0F0F0F0F0F0FL) << (32 - 4 * count) << (32 - 4 * count);
        long pairs = (digits * (10 << 8 | 1)) >>> 8 & 0x00FF00FF00FF00FFL;
        long fours = (pairs * (100 << 16 | 1)) >>> 16 & 0x0000FFFF0000FFFFL;
        return (fours * (10_000L << 32 | 1)) >>> 32;
    }

    public static boolean startsWith(byte[] bytes, int from, String ascii) {
        return Lexer.skipLiteral(bytes, from, ascii) >= 0;
    }

    /** Checks a string, number, boolean or null, and returns the index after it, or a negative number if it is broken. */
    public static int skipScalar(byte[] bytes, int from) {
        return (int) Lexer.skipScalar(bytes, from);
    }

    /** Counts the line breaks in any bytes. */
    public static int countNewlines(byte[] bytes, int from, int to) {
        return Lexer.countNewlines(bytes, from, to);
    }

    /** Returns the kind that a profile counts the value at {@code from} as. Every object is a struct. */
    public static Kind kind(byte[] bytes, int from) {
        return switch (bytes[from]) {
            case '{' -> Kind.STRUCT;
            case '[' -> Kind.ARRAY;
            case '"' -> Kind.STRING;
            default -> SCALARS.get(Lexer.classOf(Lexer.skipBare(bytes, from)));
        };
    }

    /** Returns the index after the value that starts at {@code from}. */
    public static int end(byte[] bytes, int from) {
        byte first = bytes[from];
        if (first != '{' && first != '[') {
            return (int) Lexer.skipScalar(bytes, from);
        }
        int at = from;
        int depth = 0;
        do {
            byte c = bytes[at++];
            if (c == '"') {
                at = Lexer.skipString(bytes, at);
            } else if (c == '{' || c == '[') {
                depth++;
            } else if (c == '}' || c == ']') {
                depth--;
            }
        } while (depth > 0);
        return at;
    }

    /** Returns the start of the first key of the object, or the first element of the array, at {@code from}. */
    public static int first(byte[] bytes, int from) {
        int at = Lexer.skipWhitespace(bytes, from + 1);
        return bytes[at] == '}' || bytes[at] == ']' ? NONE : at;
    }

    /** Returns the start of the key or element that follows the value at {@code value}. */
    public static int next(byte[] bytes, int value) {
        int at = Lexer.skipWhitespace(bytes, end(bytes, value));
        return bytes[at] == ',' ? Lexer.skipWhitespace(bytes, at + 1) : NONE;
    }

    /** Returns, for the index after a value, that of the next key or element, or else of the closing bracket. */
    public static int afterComma(byte[] bytes, int afterValue) {
        int at = Lexer.skipWhitespace(bytes, afterValue);
        return bytes[at] == ',' ? Lexer.skipWhitespace(bytes, at + 1) : at;
    }

    /** Returns the start of the value of the key at {@code key}. */
    public static int valueOf(byte[] bytes, int key) {
        return Lexer.skipWhitespace(bytes, Lexer.skipWhitespace(bytes, end(bytes, key)) + 1);
    }

    /** Returns the text of the string at {@code from}. */
    public static String text(byte[] bytes, int from) {
        return JsonText.decode(bytes, from + 1, end(bytes, from) - 1);
    }

    /** Returns the start of the first value of that name in the object at {@code from}. */
    public static int member(byte[] bytes, int from, String name) {
        for (int key = first(bytes, from); key != NONE; key = next(bytes, valueOf(bytes, key))) {
            if (isText(bytes, key, name)) {
                return valueOf(bytes, key);
            }
        }
        return NONE;
    }

    private static boolean isText(byte[] bytes, int from, String expected) {
        for (int i = 0; ; i++) {
            byte c = bytes[from + 1 + i];
            if (c < 0 || c == '\\') {
                return text(bytes, from).equals(expected);
            }
            if (c == '"' || i == expected.length() || c != expected.charAt(i)) {
                return c == '"' && i == expected.length();
            }
        }
    }
}
