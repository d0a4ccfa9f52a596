package dev.tidemark.jsonschema.internal.contract;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.tidemark.bytes.JsonBytes;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A minimum or a maximum, compared exactly. Doubles decide most cases, since rounding keeps numbers in their order. */
final class NumberBound implements ValueRule.Test {
    /** No two decimals of this many digits round to the same double. */
    private static final int DISTINCT_DIGITS = 15;

    /** More digits take quadratic time to parse. */
    private static final int MOST_DIGITS = 1000;

    private static final int MOST_SCALE = 1_000_000_000;
    private static final Pattern PARTS = Pattern.compile("(-?)(\\d++)\\.?+(\\d*+)(?:[eE]([+-]?\\d++))?");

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

    /**
     * Returns nothing unless the text is a finite number. One with too many digits or too vast an exponent is replaced by
     * one that compares alike with every ordinary number.
     */
    static Optional<BigDecimal> parse(String number) {
        Matcher parts = PARTS.matcher(number);
        if (!parts.matches()) {
            return Optional.empty();
        }
        String digits = parts.group(2) + parts.group(3);
        int first = 0;
        int end = digits.length();
        while (first < end - 1 && digits.charAt(first) == '0') {
            first++;
        }
        while (end > first + 1 && digits.charAt(end - 1) == '0') {
            end--;
        }
        String kept = end - first > MOST_DIGITS
                ? digits.substring(first, first + MOST_DIGITS) + "1"
                : digits.substring(first, end);
        double exponent = parts.group(4) == null ? 0 : Double.parseDouble(parts.group(4));
        double scale = first + kept.length() - parts.group(2).length() - exponent;
        BigInteger unscaled = new BigInteger(parts.group(1) + kept);
        return Optional.of(
                unscaled.signum() == 0
                        ? BigDecimal.ZERO
                        : new BigDecimal(unscaled, (int) Math.max(-MOST_SCALE, Math.min(MOST_SCALE, scale))));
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

    /** {@code NaN} cannot be compared, and is not held against a record. */
    private boolean passes(String number) {
        double value = Double.parseDouble(number);
        if (value != rounded) {
            return Double.isNaN(value) || (value > rounded) == isMinimum;
        }
        return parse(number)
                .map(exact -> exact.compareTo(limit))
                .map(order -> order == 0 ? !exclusive : (order > 0) == isMinimum)
                .orElse((value > 0) == isMinimum);
    }
}
