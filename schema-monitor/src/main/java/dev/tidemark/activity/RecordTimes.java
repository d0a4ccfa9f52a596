package dev.tidemark.activity;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidemark.bytes.JsonBytes;
import java.time.DateTimeException;
import java.time.LocalDate;

/** Reads a time from a JSON scalar: RFC 3339, or seconds, milliseconds, microseconds or nanoseconds since 1970. */
public final class RecordTimes {
    public static final long NONE = Long.MIN_VALUE;

    /** In seconds, 1973 and 5138. So the number of digits tells the unit. */
    private static final long LEAST_EPOCH = 100_000_000L;

    private static final long MOST_EPOCH = 100_000_000_000L;

    // The first sixteen bytes of the last text, which mostly come again, and the minute that they spell.
    private long lastDate;
    private long lastTime;
    private long lastMinute = NONE;

    /** Returns epoch milliseconds, or {@link #NONE}. A time without an offset is UTC. The bytes must be padded. */
    long parse(byte[] bytes, int value) {
        int at = bytes[value] == '"' ? value + 1 : value;
        return at > value && bytes[at + 4] == '-' ? dateTime(bytes, at) : epoch(bytes, at);
    }

    /** Returns epoch microseconds, or {@link #NONE}. It is slower, since it reads the fraction of a second too. */
    public long parseMicros(byte[] bytes, int value) {
        long millis = parse(bytes, value);
        if (millis == NONE) {
            return NONE;
        }
        int at = bytes[value] == '"' ? value + 1 : value;
        if (bytes[at + 4] == '-') {
            boolean fraction = bytes[at + 10] != '"' && bytes[at + 16] == ':' && bytes[at + 19] == '.';
            return millis * 1000 + (fraction ? fraction(bytes, at + 20, 1_000_000) : 0);
        }
        long number = 0;
        for (; isDigit(bytes[at]); at++) {
            number = number * 10 + (bytes[at] - '0');
        }
        if (number < LEAST_EPOCH || number >= MOST_EPOCH * 1000) {
            return number < LEAST_EPOCH ? millis * 1000 : number < MOST_EPOCH * 1_000_000 ? number : number / 1000;
        }
        long unit = number < MOST_EPOCH ? 1_000_000 : 1000;
        return number * unit + (bytes[at] == '.' ? fraction(bytes, at + 1, unit) : 0);
    }

    private static long fraction(byte[] bytes, int from, long whole) {
        long sum = 0;
        int at = from;
        for (long worth = whole / 10; worth > 0 && isDigit(bytes[at]); worth /= 10) {
            sum += worth * (bytes[at++] - '0');
        }
        return sum;
    }

    private static long epoch(byte[] bytes, int from) {
        long number = 0;
        int at = from;
        for (; isDigit(bytes[at]) && at - from < 19; at++) {
            number = number * 10 + (bytes[at] - '0');
        }
        if (number < LEAST_EPOCH) {
            return at == from + 1 && bytes[at] == '.' ? withExponent(bytes, from) : NONE;
        }
        if (bytes[at] > '.' && bytes[at] != '}') {
            return NONE;
        }
        return toMillis(number);
    }

    /** Java writes a double as {@code 1.7E9}. */
    private static long withExponent(byte[] bytes, int from) {
        int end = JsonBytes.skipScalar(bytes, from);
        long number = end < 0 ? 0 : (long) Double.parseDouble(new String(bytes, from, end - from, UTF_8));
        return number < LEAST_EPOCH ? NONE : toMillis(number);
    }

    private static long toMillis(long epoch) {
        if (epoch < MOST_EPOCH) {
            return epoch * 1000;
        }
        return epoch < MOST_EPOCH * 1000 ? epoch : epoch < MOST_EPOCH * 1_000_000 ? epoch / 1000 : epoch / 1_000_000;
    }

    private long dateTime(byte[] bytes, int at) {
        long date = JsonBytes.word(bytes, at, at + Long.BYTES);
        long time = JsonBytes.word(bytes, at + Long.BYTES, at + 2 * Long.BYTES);
        if (date != lastDate || time != lastTime) {
            lastDate = date;
            lastTime = time;
            lastMinute = minute(bytes, at);
        }
        if (lastMinute == NONE || bytes[at + 10] == '"') {
            return lastMinute;
        }
        boolean hasSeconds = bytes[at + 16] == ':';
        int second = hasSeconds ? two(bytes, at + 17) : 0;
        int zone = at + (hasSeconds ? 19 : 16);
        while (isDigit(bytes[zone]) || bytes[zone] == '.' || bytes[zone] == ' ') {
            zone++;
        }
        return second < 0 ? NONE : lastMinute + (second - offsetMinutes(bytes, zone) * 60L) * 1000;
    }

    private static long minute(byte[] bytes, int at) {
        int century = two(bytes, at);
        int year = two(bytes, at + 2);
        boolean dateAlone = bytes[at + 10] == '"';
        int hour = dateAlone ? 0 : two(bytes, at + 11);
        int minute = dateAlone ? 0 : bytes[at + 13] == ':' ? two(bytes, at + 14) : -1;
        if ((century | year | hour | minute) < 0 || bytes[at + 7] != '-') {
            return NONE;
        }
        try {
            long day = LocalDate.of(century * 100 + year, two(bytes, at + 5), two(bytes, at + 8))
                    .toEpochDay();
            return ((day * 24 + hour) * 60 + minute) * 60_000;
        } catch (DateTimeException e) {
            return NONE;
        }
    }

    private static int offsetMinutes(byte[] bytes, int zone) {
        if (bytes[zone] != '+' && bytes[zone] != '-') {
            return 0;
        }
        int minutes = Math.max(0, two(bytes, zone + 1)) * 60
                + Math.max(0, two(bytes, zone + (bytes[zone + 3] == ':' ? 4 : 3)));
        return bytes[zone] == '+' ? minutes : -minutes;
    }

    /** Returns the number in two digits, or -1. */
    private static int two(byte[] bytes, int at) {
        return isDigit(bytes[at]) && isDigit(bytes[at + 1]) ? (bytes[at] - '0') * 10 + (bytes[at + 1] - '0') : -1;
    }

    private static boolean isDigit(byte c) {
        return c >= '0' && c <= '9';
    }
}
