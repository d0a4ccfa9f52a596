package dev.tidemark.internal.scan;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidemark.bytes.JsonBytes;
import dev.tidemark.bytes.JsonSyntax;
import dev.tidemark.internal.json.Lexer;
import dev.tidemark.schema.StringFormat;
import dev.tidemark.schema.TimeSpelling;
import java.time.Month;
import java.time.Year;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/** Detects a string's format from its bytes. Null means no format. Not thread-safe. */
final class FormatDetector {
    private static final int DEEPEST_JSON = 1000;
    private static final int UUID_LENGTH = 36;
    private static final long UUID_HYPHENS = 1L << 8 | 1L << 13 | 1L << 18 | 1L << 23;

    private final JsonSyntax json = new JsonSyntax(DEEPEST_JSON, Integer.MAX_VALUE);

    /** How the last string spelled a date or a timestamp. */
    TimeSpelling spelling = TimeSpelling.OTHER;

    /** Takes the index of a valid string's opening quote. */
    @Nullable
    StringFormat of(byte[] bytes, int quote) {
        StringFormat format = ofPlain(bytes, quote + 1);
        if (format != null) {
            return format;
        }
        String text = JsonBytes.text(bytes, quote);
        byte[] decoded = (text + '"').getBytes(UTF_8);
        byte[] padded = JsonBytes.padded(decoded);
        int start = Lexer.skipWhitespace(padded, 0);
        if (padded[start] != '{' && padded[start] != '[') {
            return text.indexOf('"') < 0 ? ofPlain(padded, 0) : null;
        }
        int end = json.skipValue(padded, start, 0);
        return end >= 0 && Lexer.skipWhitespace(padded, end) == decoded.length - 1 ? StringFormat.JSON : null;
    }

    /** Reads text without escapes, which a quote ends. */
    private @Nullable StringFormat ofPlain(byte[] bytes, int from) {
        spelling = TimeSpelling.OTHER;
        if (isDay(bytes, from)) {
            return bytes[from + 10] == '"' ? spelled(StringFormat.DATE, TimeSpelling.DATE) : ofTime(bytes, from + 10);
        }
        int end = (int) Lexer.skipNumber(bytes, from);
        if (end > 0 && bytes[end] == '"' && bytes[end - 1] <= '9') {
            return StringFormat.NUMBER;
        }
        for (int i = 0; i < UUID_LENGTH; i++) {
            if ((UUID_HYPHENS >>> i & 1) != 0 ? bytes[from + i] != '-' : !HexFormat.isHexDigit(bytes[from + i])) {
                return null;
            }
        }
        return bytes[from + UUID_LENGTH] == '"' ? StringFormat.UUID : null;
    }

    private static boolean isDay(byte[] bytes, int at) {
        int month = two(bytes, at + 5);
        int day = two(bytes, at + 8);
        return bytes[at + 4] == '-'
                && bytes[at + 7] == '-'
                && Math.max(two(bytes, at), two(bytes, at + 2)) < 100
                && month >= 1
                && month <= 12
                && day >= 1
                && (day <= 28
                        || day <= Month.of(month).length(Year.isLeap(100L * two(bytes, at) + two(bytes, at + 2))));
    }

    /** Validators and query engines refuse more than nine decimals, an offset past 18 hours, and most leap seconds. */
    private @Nullable StringFormat ofTime(byte[] bytes, int from) {
        byte joint = bytes[from];
        if (((joint | 0x20) != 't' && joint != ' ')
                || two(bytes, from + 1) > 23
                || bytes[from + 3] != ':'
                || two(bytes, from + 4) > 59) {
            return null;
        }
        int at = from + 6;
        boolean usual = joint != 't' && bytes[at] == ':' && two(bytes, at + 1) < 60;
        if (bytes[at] == ':' && two(bytes, at + 1) <= 60) {
            at += 3;
            int end = bytes[at] == '.' || bytes[at] == ',' ? Lexer.skipDigits(bytes, at + 1) : at;
            usual &= bytes[at] != ',' && end - at <= 10;
            at = end == at + 1 ? at : end;
        }
        boolean iso = joint == 'T';
        TimeSpelling zoned = TimeSpelling.OTHER_ZONED;
        boolean rfc3339 = false;
        if (bytes[at] == '"') {
            zoned = iso ? TimeSpelling.ISO_LOCAL : TimeSpelling.SQL;
        } else if ((bytes[at] | 0x20) == 'z') {
            usual &= bytes[at++] == 'Z';
            rfc3339 = iso;
            zoned = iso ? TimeSpelling.ISO_UTC : zoned;
        } else if (Lexer.skipLiteral(bytes, at, " UTC") > 0) {
            at += 4;
        } else {
            int sign = bytes[at] == ' ' ? at + 1 : at;
            int hours = two(bytes, sign + 1);
            int minutes = bytes[sign + 3] == ':' ? sign + 4 : sign + 3;
            if ((bytes[sign] != '+' && bytes[sign] != '-') || hours > 23) {
                return null;
            }
            usual &= sign == at && hours < 18;
            at = two(bytes, minutes) < 60 ? minutes + 2 : sign + 3;
            zoned = iso && at == sign + 6 ? TimeSpelling.ISO_OFFSET : zoned;
            rfc3339 = zoned == TimeSpelling.ISO_OFFSET && Lexer.skipLiteral(bytes, sign, "-00:00") < 0;
        }
        StringFormat format = usual && rfc3339 ? StringFormat.DATE_TIME : StringFormat.TIMESTAMP;
        return bytes[at] == '"' ? spelled(format, usual ? zoned : TimeSpelling.OTHER) : null;
    }

    private StringFormat spelled(StringFormat format, TimeSpelling found) {
        spelling = found;
        return format;
    }

    /** Returns the number in two digits, or one that is out of every range. */
    private static int two(byte[] bytes, int at) {
        int tens = bytes[at] - '0';
        int ones = bytes[at + 1] - '0';
        return (tens | ones | (9 - tens) | (9 - ones)) < 0 ? Integer.MAX_VALUE : 10 * tens + ones;
    }
}
