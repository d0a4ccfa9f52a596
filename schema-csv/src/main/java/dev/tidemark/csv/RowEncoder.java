package dev.tidemark.csv;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidemark.counts.Hints;
import dev.tidemark.schema.Kind;
import dev.tidemark.text.JsonText;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Writes a row as a JSON object, so that everything that reads records reads it too. A cell is a number only if nothing
 * is lost by that: {@code 00501} and {@code +4930123} are text. Quotes say nothing of a type, since some writers quote
 * every cell.
 */
final class RowEncoder {
    private static final int LONGEST_LOCAL_NUMBER = 64;
    private static final int LONGEST_ESCAPE = 6;
    private static final byte[] NULL = ascii("null");
    private static final List<byte[]> BOOLEANS = List.of(ascii("true"), ascii("false"));
    private static final List<byte[]> NOT_FINITE = List.of(ascii("NaN"), ascii("Infinity"), ascii("-Infinity"));

    /** The same, as Python and R spell them. */
    private static final Map<String, String> OTHER_NOT_FINITE =
            Map.of("nan", "NaN", "inf", "Infinity", "Inf", "Infinity", "-inf", "-Infinity", "-Inf", "-Infinity");

    byte[] json = new byte[1024];
    int length;

    /** Whether some row had a value that an engine would not parse as the type that it has here. */
    boolean sawDressedValue;

    /** The last of the words for null that a value has been. */
    byte @Nullable [] nullText;

    /** The first column that had a number with a comma of unknown meaning, or -1. */
    int ambiguousColumn = -1;

    /** The most that the current row can take. */
    private int mostBytes;

    private final byte[][] keys;
    private final boolean[] hintedText;
    private final byte[][] nulls;
    private final int usedColumns;
    private final int keyBytes;
    private final LocalNumbers numbers;

    /** By a cell's first byte, whether it can be anything but text. */
    private final boolean[] mayBeTyped = new boolean[256];

    RowEncoder(CsvLayout layout, CsvSettings settings, Hints hints) {
        List<String> columns = layout.columns();
        keys = new byte[columns.size()][];
        hintedText = new boolean[keys.length];
        for (int i = 0; i < keys.length; i++) {
            keys[i] = ((i == 0 ? "{" : ",") + JsonText.quote(columns.get(i)) + ":").getBytes(UTF_8);
            hintedText[i] = hints.field(columns.get(i)).type() == Kind.STRING;
        }
        keyBytes = Arrays.stream(keys).mapToInt(key -> key.length).sum();
        usedColumns = layout.usedColumns();
        nulls = settings.nulls().stream()
                .filter(text -> !text.isEmpty())
                .map(text -> text.getBytes(UTF_8))
                .toArray(byte[][]::new);
        numbers = new LocalNumbers(settings.decimalMark(), layout.separator());
        "0123456789-.,tTfFnNiI".chars().forEach(first -> mayBeTyped[first] = true);
        Arrays.stream(nulls).forEach(text -> mayBeTyped[text[0] & 0xFF] = true);
    }

    private static byte[] ascii(String text) {
        return text.getBytes(ISO_8859_1);
    }

    /** Encodes a row that has cells up to some column, and no more than the file has columns. */
    void encode(Row row, int usedSize) {
        int columns = Math.max(usedColumns, usedSize);
        makeRoom(keyBytes + row.end(usedSize - 1) + columns * NULL.length + 1);
        length = 0;
        for (int column = 0; column < columns; column++) {
            put(keys[column]);
            if (column < usedSize) {
                value(row.bytes, row.start(column), row.end(column), column);
            } else {
                put(NULL);
            }
        }
        json[length++] = '}';
    }

    private void value(byte[] bytes, int start, int end, int column) {
        int from = start;
        int to = end;
        while (from < to && Row.isBlank(bytes[from])) {
            from++;
        }
        while (from < to && Row.isBlank(bytes[to - 1])) {
            to--;
        }
        // The parser leaves the quotes on a value that follows a space.
        boolean quoted = from > start && to - from > 1 && bytes[from] == '"' && bytes[to - 1] == '"';
        if (quoted) {
            sawDressedValue = true;
            from++;
            to--;
        }
        if (from == to) {
            put(NULL);
        } else if (mayBeTyped[bytes[from] & 0xFF] && typed(bytes, from, to, column)) {
            sawDressedValue |= to - from != end - start;
        } else {
            text(bytes, quoted ? from : start, quoted ? to : end);
        }
    }

    /** Writes a value that is not text, and returns whether it was one. */
    private boolean typed(byte[] bytes, int from, int to, int column) {
        for (byte[] word : nulls) {
            if (word.length == to - from && Arrays.equals(bytes, from, to, word, 0, word.length)) {
                put(NULL);
                nullText = word;
                return true;
            }
        }
        if (hintedText[column]) {
            return false;
        }
        if (bytes[from] <= '9') {
            if (numbers.groupsWithPoints() && localNumber(bytes, from, to, column)) {
                return true;
            }
            if (isJsonNumber(bytes, from, to)) {
                System.arraycopy(bytes, from, json, length, to - from);
                length += to - from;
                return true;
            }
            if (localNumber(bytes, from, to, column)) {
                return true;
            }
        }
        return word(BOOLEANS, true, bytes, from, to)
                || word(NOT_FINITE, false, bytes, from, to)
                || otherNotFinite(bytes, from, to);
    }

    private boolean otherNotFinite(byte[] bytes, int from, int to) {
        boolean may = to - from <= "-inf".length() && (bytes[to - 1] == 'f' || bytes[to - 1] == 'n');
        String number = may ? OTHER_NOT_FINITE.get(new String(bytes, from, to - from, ISO_8859_1)) : null;
        if (number != null) {
            put(ascii(number));
            // An engine reads these as null, which only an infinity is not.
            sawDressedValue |= bytes[to - 1] == 'f';
        }
        return number != null;
    }

    private boolean word(List<byte[]> words, boolean anyCase, byte[] bytes, int from, int to) {
        for (int i = 0; i < words.size(); i++) {
            byte[] word = words.get(i);
            int same = 0;
            while (word.length == to - from
                    && same < word.length
                    && (bytes[from + same] | (anyCase ? ' ' : 0)) == word[same]) {
                same++;
            }
            if (same == word.length) {
                put(word);
                return true;
            }
        }
        return false;
    }

    private static boolean isJsonNumber(byte[] bytes, int from, int to) {
        int start = bytes[from] == '-' ? from + 1 : from;
        int at = skipDigits(bytes, start, to);
        if (at == start || (bytes[start] == '0' && at > start + 1)) {
            return false;
        }
        if (at < to && bytes[at] == '.') {
            start = at + 1;
            at = skipDigits(bytes, start, to);
        }
        if (at > start && at < to - 1 && (bytes[at] | ' ') == 'e') {
            start = bytes[at + 1] == '-' || bytes[at + 1] == '+' ? at + 2 : at + 1;
            at = skipDigits(bytes, start, to);
        }
        return at > start && at == to;
    }

    private static int skipDigits(byte[] bytes, int from, int to) {
        int at = from;
        while (at < to && bytes[at] >= '0' && bytes[at] <= '9') {
            at++;
        }
        return at;
    }

    private boolean localNumber(byte[] bytes, int from, int to, int column) {
        // Dates and times are turned away here, before any string is made.
        int mark = skipDigits(bytes, bytes[from] == '-' ? from + 1 : from, to);
        if (mark == to || (bytes[mark] != '.' && bytes[mark] != ',') || to - from > LONGEST_LOCAL_NUMBER) {
            return false;
        }
        String text = new String(bytes, from, to - from, ISO_8859_1);
        String number = numbers.read(text);
        if (number == null) {
            ambiguousColumn = ambiguousColumn < 0 && numbers.isAmbiguous(text) ? column : ambiguousColumn;
            return false;
        }
        sawDressedValue |= text.indexOf(',') >= 0 || numbers.groupsWithPoints();
        put(ascii(number));
        return true;
    }

    private void text(byte[] bytes, int from, int to) {
        json[length++] = '"';
        int plain = from;
        while (plain < to && !needsEscape(bytes[plain])) {
            plain++;
        }
        System.arraycopy(bytes, from, json, length, plain - from);
        length += plain - from;
        if (plain < to) {
            escape(bytes, plain, to);
        }
        json[length++] = '"';
    }

    private void escape(byte[] bytes, int from, int to) {
        mostBytes += (to - from) * (LONGEST_ESCAPE - 1);
        if (mostBytes > json.length) {
            json = Arrays.copyOf(json, Math.max(mostBytes, json.length + json.length / 2));
        }
        for (int at = from; at < to; at++) {
            byte next = bytes[at];
            if (!needsEscape(next)) {
                json[length++] = next;
            } else if (next >= ' ') {
                json[length++] = '\\';
                json[length++] = next;
            } else {
                put(ascii("\\u00" + Character.forDigit(next >> 4, 16) + Character.forDigit(next & 15, 16)));
            }
        }
    }

    private static boolean needsEscape(byte next) {
        return (next >= 0 && next < ' ') || next == '"' || next == '\\';
    }

    private void put(byte[] bytes) {
        System.arraycopy(bytes, 0, json, length, bytes.length);
        length += bytes.length;
    }

    private void makeRoom(int bytes) {
        mostBytes = bytes;
        if (bytes > json.length) {
            json = new byte[2 * bytes];
        }
    }
}
