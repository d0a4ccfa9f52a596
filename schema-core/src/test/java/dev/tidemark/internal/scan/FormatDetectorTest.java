package dev.tidemark.internal.scan;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.bytes.JsonBytes;
import dev.tidemark.schema.StringFormat;
import dev.tidemark.schema.TimeSpelling;
import java.time.YearMonth;
import java.util.EnumSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

/** Holds the detector against the formats' patterns. */
class FormatDetectorTest {
    private static final List<String> EXAMPLES = List.of(
            "2024-02-29",
            "1900-02-28 23:59",
            "2026-01-31T10:00:59Z",
            "2026-11-30 19:00:00.123456789 UTC",
            "2026-01-05T10:00:00.5-00:00",
            "2026-01-05t10:00:60,1z",
            "2026-01-05T10:00:00+17:30",
            "2026-01-05 10:00:00 +0100",
            "2026-01-05T10:00:00-08",
            "2026-01-05T10:00:00",
            "2026-01-05 10:00:00",
            "-10.25e+3",
            "0",
            "NaN",
            "-Infinity",
            "123e4567-e89b-12d3-a456-42661417400F");
    private static final String LETTERS = "0123456789-:+.,TtZz eEé\"";

    private static final String DAY = "(\\d{4})-(0[1-9]|1[0-2])-(\\d\\d)";
    private static final String MINUTE = "(?:[01]\\d|2[0-3]):[0-5]\\d";

    private final Matcher date = matcher(DAY);

    /** Validators refuse more than nine decimals, an offset past 18 hours or of -00:00, and most leap seconds. */
    private final Matcher dateTime =
            matcher(DAY + "T" + MINUTE + ":[0-5]\\d(?:\\.\\d{1,9})?(?:Z|(?!-00:00)[+-](?:0\\d|1[0-7]):[0-5]\\d)");

    private final Matcher timestamp = matcher(DAY + "[Tt ]" + MINUTE
            + "(?::(?:[0-5]\\d|60)(?:[.,]\\d+)?)?(?:[Zz]| UTC| ?[+-](?:[01]\\d|2[0-3])(?::?[0-5]\\d)?)?");
    private final Matcher spelled = matcher(
            DAY + "(?:([T ])" + MINUTE + ":[0-5]\\d(?:\\.\\d{1,9})?(Z| UTC|[+-](?:0\\d|1[0-7])(?::?[0-5]\\d)?)?)?");
    private final Matcher uuid = matcher("\\p{XDigit}{8}(?:-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");
    private final Matcher number = matcher("-?(?:0|[1-9]\\d*)(?:\\.\\d+)?(?:[eE][+-]?\\d+)?");

    private static Matcher matcher(String pattern) {
        return Pattern.compile(pattern).matcher("");
    }

    private @Nullable StringFormat formatOf(String text) {
        if (isOnARealDay(dateTime, text)) {
            return StringFormat.DATE_TIME;
        } else if (isOnARealDay(timestamp, text)) {
            return StringFormat.TIMESTAMP;
        } else if (isOnARealDay(date, text)) {
            return StringFormat.DATE;
        } else if (uuid.reset(text).matches()) {
            return StringFormat.UUID;
        } else if (number.reset(text).matches()) {
            return StringFormat.NUMBER;
        }
        return null;
    }

    private TimeSpelling spellingOf(String text) {
        if (!isOnARealDay(spelled, text)) {
            return TimeSpelling.OTHER;
        }
        boolean iso = "T".equals(spelled.group(4));
        String zone = spelled.group(5);
        if (zone == null) {
            return iso ? TimeSpelling.ISO_LOCAL : spelled.group(4) == null ? TimeSpelling.DATE : TimeSpelling.SQL;
        }
        return iso && zone.equals("Z")
                ? TimeSpelling.ISO_UTC
                : iso && zone.contains(":") ? TimeSpelling.ISO_OFFSET : TimeSpelling.OTHER_ZONED;
    }

    private static boolean isOnARealDay(Matcher form, String text) {
        return form.reset(text).matches()
                && YearMonth.of(Integer.parseInt(form.group(1)), Integer.parseInt(form.group(2)))
                        .isValidDay(Integer.parseInt(form.group(3)));
    }

    @Test
    void examplesWithAFewEditsAreJudgedAlike() {
        Random random = new Random(5);
        FormatDetector detector = new FormatDetector();
        Set<TimeSpelling> seen = EnumSet.noneOf(TimeSpelling.class);
        for (int round = 0; round < 100_000; round++) {
            StringBuilder edited = new StringBuilder(EXAMPLES.get(random.nextInt(EXAMPLES.size())));
            for (int edits = random.nextInt(3); edits > 0; edits--) {
                int at = random.nextInt(edited.length() + 1);
                int letter = random.nextInt(LETTERS.length());
                edited.replace(at, at + random.nextInt(2), LETTERS.substring(letter, letter + random.nextInt(2)));
            }
            String text = edited.toString();
            String json =
                    '"' + text.replace("\"", "\\\"").replace("-", round % 10 == 0 ? "\\u002d" : "-") + "\",\"00:00\"";

            assertThat(detector.of(JsonBytes.padded(json.getBytes(UTF_8)), 0))
                    .as(text)
                    .isEqualTo(formatOf(text));
            assertThat(detector.spelling).as(text).isEqualTo(spellingOf(text));
            seen.add(detector.spelling);
        }
        assertThat(seen).containsExactly(TimeSpelling.values());
    }
}
