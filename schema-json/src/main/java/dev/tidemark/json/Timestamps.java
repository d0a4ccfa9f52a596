package dev.tidemark.json;

import dev.tidemark.text.JsonText;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.DateTimeParseException;
import java.util.Locale;
import java.util.function.Function;

/** Times as every event and command spells them: in UTC, and always with three decimals, so that they sort as text. */
public final class Timestamps {
    private static final DateTimeFormatter FORMAT =
            new DateTimeFormatterBuilder().appendInstant(3).toFormatter(Locale.ROOT);

    private Timestamps() {}

    public static String format(Instant time) {
        return FORMAT.format(time);
    }

    /** Reads the time that a user gave for a flag or a parameter, or throws what {@code refusal} makes of the reason. */
    public static Instant parse(String name, String text, Function<String, RuntimeException> refusal) {
        try {
            return OffsetDateTime.parse(text).toInstant();
        } catch (DateTimeParseException e) {
            throw refusal.apply(
                    name + " takes a date, a time and a zone, as in 2026-01-05T10:00:00Z, not " + JsonText.quote(text));
        }
    }
}
