package dev.tidemark.json;

import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.util.Locale;

/** Times as every event and command spells them: in UTC, and always with three decimals, so that they sort as text. */
public final class Timestamps {
    private static final DateTimeFormatter FORMAT =
            new DateTimeFormatterBuilder().appendInstant(3).toFormatter(Locale.ROOT);

    private Timestamps() {}

    public static String format(Instant time) {
        return FORMAT.format(time);
    }
}
