package dev.tidemark.jsonschema.internal.contract;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.tidemark.bytes.JsonBytes;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Optional;

/** A minimum or a maximum, compared exactly. Doubles decide most cases, since rounding keeps numbers in their order. */
final class NumberBound implements ValueRule.Test {
    /** No two decimals of this many digits round to the same double. */
    private static final int DISTINCT_DIGITS = 15;

    /** Longer numbers take quadratic time to parse. */
    private static final int LONGEST = 1000;

    private final BigDecimal limit;
    private final double rounded;
    private final boolean isShort;
    private final boolean isMinimum;
    private final boolean exclusive;

    NumberBound(BigDecimal limit, boolean isMinimum, boolean exclusive) {
        this.limit = limit;
        this.rounded = limit.doubleValue();
        this.isShort = limit.precision() <= DISTINCT_DIGITS && limit.scale() <= DISTINCT_DIGITS;
        this.isMinimum = isMinimum;
        this.exclusive = exclusive;
    }

    /** Returns nothing for a number that is too long, has too large an exponent, or is not finite. */
    static Optional<BigDecimal> parse(String number) {
        try {
            return number.length() > LONGEST ? Optional.empty() : Optional.of(new BigDecimal(number));
        } catch (NumberFormatException e) {
            return Optional.empty();
        }
    }

    @Override
    public WholeRange sureRange() {
        BigDecimal far = BigDecimal.valueOf(WholeRange.FAR);
        BigDecimal near = limit.max(far.negate()).min(far);
        if (near.abs().compareTo(BigDecimal.ONE) < 0) {
            // Rounding 1e-999999999 itself would take a billion digits.
            near = BigDecimal.valueOf(near.signum(), 1);
        }
        long floor = near.setScale(0, RoundingMode.FLOOR).longValue();
        long ceiling = near.setScale(0, RoundingMode.CEILING).longValue();
        return isMinimum
                ? new WholeRange(exclusive ? floor + 1 : ceiling, Long.MAX_VALUE)
                : new WholeRange(Long.MIN_VALUE, exclusive ? ceiling - 1 : floor);
    }

    @Override
    public boolean passes(byte[] bytes, int from) {
        boolean negative = bytes[from] == '-';
        long digits = 0;
        long divisor = 0;
        int count = 0;
        int at = negative ? from + 1 : from;
        for (; bytes[at] >= '.' && bytes[at] <= '9' && count <= DISTINCT_DIGITS; at++) {
            if (bytes[at] == '.') {
                divisor = 1;
            } else {
                digits = 10 * digits + bytes[at] - '0';
                divisor *= 10;
                count++;
            }
        }
        if (!isShort || count == 0 || count > DISTINCT_DIGITS || (bytes[at] | 0x20) == 'e') {
            return passes(new String(bytes, from, JsonBytes.skipScalar(bytes, from) - from, US_ASCII));
        }
        double value = (double) (negative ? -digits : digits) / (double) Math.max(1, divisor);
        return value == rounded ? !exclusive : (value > rounded) == isMinimum;
    }

    /** What cannot be compared is not held against a record. */
    private boolean passes(String number) {
        double value = Double.parseDouble(number);
        if (value != rounded) {
            return Double.isNaN(value) || (value > rounded) == isMinimum;
        }
        return parse(number)
                .map(exact -> exact.compareTo(limit))
                .map(order -> order == 0 ? !exclusive : (order > 0) == isMinimum)
                .orElse(true);
    }
}
