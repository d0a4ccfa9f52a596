package dev.tidemark.avro;

import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Avro's dates and times as RFC 3339 text. A type always has the same digits, so that its values have one form. */
final class AvroTimes {
    private static final Unit MILLIS = Unit.of(3);
    private static final Unit MICROS = Unit.of(6);
    private static final Unit NANOS = Unit.of(9);

    private record Unit(long nanos, DateTimeFormatter time, DateTimeFormatter dateTime) {
        static Unit of(int digits) {
            String time = "HH:mm:ss." + "S".repeat(digits);
            return new Unit(
                    (long) Math.pow(10, 9 - digits),
                    DateTimeFormatter.ofPattern(time, Locale.ROOT),
                    DateTimeFormatter.ofPattern("uuuu-MM-dd'T'" + time, Locale.ROOT)
                            .withZone(ZoneOffset.UTC));
        }

        String sinceMidnight(long value) {
            if (value < 0 || value > Long.MAX_VALUE / nanos) {
                throw new DateTimeException("not a time of day");
            }
            return time.format(LocalTime.ofNanoOfDay(value * nanos));
        }

        String sinceEpoch(long value) {
            long perSecond = 1_000_000_000 / nanos;
            return dateTime.format(
                    Instant.ofEpochSecond(Math.floorDiv(value, perSecond), Math.floorMod(value, perSecond) * nanos));
        }
    }

    private AvroTimes() {}

    /**
     * Returns null if the logical type is not one of time.
     *
     * @throws DateTimeException if the value is out of range
     */
    static @Nullable String text(String logicalType, long value) {
        return switch (logicalType) {
            case "date" -> LocalDate.ofEpochDay(value).toString();
            case "time-millis" -> MILLIS.sinceMidnight(value);
            case "time-micros" -> MICROS.sinceMidnight(value);
            case "timestamp-millis" -> MILLIS.sinceEpoch(value) + "Z";
            case "timestamp-micros" -> MICROS.sinceEpoch(value) + "Z";
            case "timestamp-nanos" -> NANOS.sinceEpoch(value) + "Z";
            case "local-timestamp-millis" -> MILLIS.sinceEpoch(value);
            case "local-timestamp-micros" -> MICROS.sinceEpoch(value);
            case "local-timestamp-nanos" -> NANOS.sinceEpoch(value);
            default -> null;
        };
    }
}
