package dev.tidemark.cli;

import dev.tidemark.json.Timestamps;
import java.time.Instant;

/** Numbers and times as the command line prints them, the same in every locale. */
final class Words {
    private Words() {}

    /** Inserts commas by hand, since loading the locale data for {@code String.format} slows every start. */
    static String number(long number) {
        return Long.toString(number).replaceAll("(?<=\\d)(?=(\\d{3})+$)", ",");
    }

    static String count(long number, String noun) {
        return number(number) + " " + noun + (number == 1 ? "" : "s");
    }

    /** Rounds a number that is not negative. {@code BigDecimal} would take a tenth of a short run to load. */
    static String decimal(double number, int places) {
        long unit = (long) Math.pow(10, places);
        long rounded = Math.round(number * unit);
        return rounded / unit
                + (places == 0 ? "" : "." + Long.toString(unit + rounded % unit).substring(1));
    }

    static String time(Instant time) {
        return Timestamps.format(time);
    }
}
