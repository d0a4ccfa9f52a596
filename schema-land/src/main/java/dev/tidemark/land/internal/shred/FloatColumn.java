package dev.tidemark.land.internal.shred;

import com.fasterxml.jackson.core.io.NumberOutput;
import java.math.BigDecimal;

/**
 * Floats and doubles.
 *
 * <p>A number is held exactly if it comes back when the value is printed with the fewest digits that identify it, as
 * {@code 0.1} does. Not every program prints that way: C writes {@code 0.10000000000000001}. So a fraction of no more
 * digits than a printer uses is shown in the column too, and its text is kept as well. Any other number would be
 * rounded, and is a misfit.
 */
final class FloatColumn extends NumberColumn {
    /** The powers of ten that a double holds exactly. */
    private static final double[] TENS = {
        1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19,
        1e20, 1e21, 1e22
    };

    /** Far above the error of the quick way. A number that comes this near a boundary is judged exactly. */
    private static final double MARGIN = 1e-6;

    private final JsonNumber number = new JsonNumber();
    private final boolean wide;

    FloatColumn(Place place, boolean required, boolean wide) {
        super(place, required);
        this.wide = wide;
    }

    @Override
    int read(byte[] json, int at, int slot) {
        if (!JsonNumber.startsAt(json, at)) {
            return MISFIT;
        }
        int end = number.parse(json, at);
        long digits = number.digits;
        int power = -number.exponent;
        // Any 15 digits come back from a double, and one division of exact values rounds rightly.
        if (wide && digits >= 0 && digits < 1_000_000_000_000_000L && power >= 0 && power < TENS.length) {
            putSigned(slot, (double) digits / TENS[power]);
            return end;
        }
        return readLong(json, at, end, slot);
    }

    private void putSigned(int slot, double size) {
        put(
                slot,
                wide
                        ? Double.doubleToRawLongBits(size) ^ number.signBit
                        : Float.floatToRawIntBits((float) size) ^ (number.signBit >> 32));
    }

    /** Measures, in units of the value's last bit, how far the number and its shorter neighbours are from the value. */
    private int readLong(byte[] json, int at, int end, int slot) {
        number.dropTrailingZeros();
        long digits = number.digits;
        int power = -number.exponent;
        if (digits == 0) {
            putSigned(slot, 0);
            return end;
        }
        if (digits < 0 || digits >= 1L << 62 || power < 0 || power >= TENS.length) {
            return readExactly(json, at, end, slot);
        }
        double ten = TENS[power];
        double high = (double) digits;
        double low = (double) (digits - (long) high);
        double value = high / ten;
        value += (Math.fma(-value, ten, high) + low) / ten;
        value = wide ? value : (float) value;
        double lastDigit = 1 / (ten * (wide ? Math.ulp(value) : Math.ulp((float) value)));
        double rest = Math.fma(-value, ten, high) + low;
        double error = rest * lastDigit;
        double toShorterBelow = (double) (digits % 10) * lastDigit - error;
        double toShorter = Math.min(Math.abs(toShorterBelow), Math.abs(10 * lastDigit - toShorterBelow));
        boolean tie = Math.abs(rest) == 0.5;
        // Below a power of two the values lie twice as close.
        if (Double.doubleToRawLongBits(value) << 12 == 0
                || Math.abs(error) > 0.5 - MARGIN
                || Math.abs(toShorter - 0.5) < MARGIN
                || (!tie && Math.abs(Math.abs(rest) - 0.5) < MARGIN)) {
            return readExactly(json, at, end, slot);
        }
        boolean comesBack = toShorter > 0.5 && (tie ? digits % 2 == 0 : Math.abs(rest) < 0.5);
        return hold(
                json,
                at,
                end,
                slot,
                value,
                comesBack,
                power > 0 && digits < (wide ? 100_000_000_000_000_000L : 1_000_000_000));
    }

    private int hold(byte[] json, int at, int end, int slot, double size, boolean comesBack, boolean printed) {
        if (!comesBack && !printed) {
            return MISFIT;
        }
        putSigned(slot, size);
        return comesBack ? end : place.keepText(json, at);
    }

    private int readExactly(byte[] json, int at, int end, int slot) {
        int last = json[end - 1];
        if (last == 'N' || last == 'y') {
            putSigned(slot, last == 'N' ? Double.NaN : Double.POSITIVE_INFINITY);
            return end;
        }
        BigDecimal exact = JsonNumber.exact(json, at, end);
        if (exact == null) {
            return MISFIT;
        }
        BigDecimal size = exact.abs().stripTrailingZeros();
        double value = wide ? Double.parseDouble(size.toString()) : Float.parseFloat(size.toString());
        if (Double.isInfinite(value)) {
            return MISFIT;
        }
        // Before Java 19, the JDK's own printing is not always the shortest.
        String shortest = wide ? NumberOutput.toString(value, true) : NumberOutput.toString((float) value, true);
        boolean comesBack = new BigDecimal(shortest).compareTo(size) == 0;
        boolean printed = size.scale() > 0
                && size.precision() <= (wide ? 17 : 9)
                && value >= (wide ? Double.MIN_NORMAL : Float.MIN_NORMAL);
        return hold(json, at, end, slot, value, comesBack, printed);
    }
}
