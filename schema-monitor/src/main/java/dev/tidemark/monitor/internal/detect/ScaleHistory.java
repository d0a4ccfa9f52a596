package dev.tidemark.monitor.internal.detect;

import dev.tidemark.monitor.internal.pack.PackedValues;
import java.util.Arrays;
import java.util.stream.DoubleStream;

/**
 * The scale of a producer's numbers at a path, as a histogram of their logarithms with four bins to a power of ten. A
 * quantile sketch would be more exact, but it keeps some of the values themselves. Zeros have no scale, and are counted apart.
 *
 * <p>A number is <em>far</em> if it is several times the median and beyond nearly all earlier ones, or as far below. A
 * change of unit makes most numbers far, or some of them further than any has been.
 */
final class ScaleHistory {
    private static final int BINS_A_DECADE = 4;
    private static final int FURTHEST_BIN = 20 * BINS_A_DECADE;
    private static final int LEARNED_FROM = 32;
    private static final int HALVED_AT = 50_000;
    private static final double STORED_UNITS = 1000;

    private static final double TAIL = 0.004;

    // In powers of ten.
    private static final double FROM_MEDIAN = 0.85;
    private static final double FROM_TAIL = 0.25;

    /** Days, months, hours and minutes start again at 1, which is no change of unit. */
    private static final double CALENDAR = 2;

    final RateJump far = new RateJump();
    final RateJump zeros = new RateJump();
    private int firstBin;
    private long[] bins = {};
    private long total;
    private double median;
    private double low;
    private double high;

    // The far numbers that are held out of the histogram: how many, and the sum of their logarithms.
    private long held;
    private double heldSum;

    /** Takes the logarithm of a number's size, and returns whether it is far. None is while {@code learning}. */
    boolean add(double log, boolean learning) {
        if (!far.isSuspect() && held > 0) {
            count(heldSum / (double) held, held);
            held = 0;
            heldSum = 0;
        }
        boolean isFar = total >= LEARNED_FROM && !learning && (log >= high || log <= low);
        if (isFar) {
            held++;
            // To the middle of its bin, or the sum of one would give the number away.
            heldSum += (Math.floor(log * BINS_A_DECADE) + 0.5) / BINS_A_DECADE;
        } else if (!far.isHigh()) {
            count(log, 1);
        }
        return isFar;
    }

    /** Forgets the far numbers of an incident. */
    void dropHeld() {
        held = 0;
        heldSum = 0;
    }

    private void count(double log, long count) {
        int bin = (int) Math.max(-FURTHEST_BIN, Math.min(FURTHEST_BIN, Math.floor(log * BINS_A_DECADE)));
        firstBin = total == 0 ? bin : firstBin;
        if (bin < firstBin || bin >= firstBin + bins.length) {
            long[] wider = new long[Math.max(bin + 1, firstBin + bins.length) - Math.min(bin, firstBin)];
            System.arraycopy(bins, 0, wider, Math.max(0, firstBin - bin), bins.length);
            firstBin = Math.min(bin, firstBin);
            bins = wider;
        }
        bins[bin - firstBin] += count;
        total += count;
        if (total >= HALVED_AT) {
            Arrays.setAll(bins, i -> bins[i] / 2);
            total = Arrays.stream(bins).sum();
        }
        if (total == LEARNED_FROM || (total % 8 == 0 && !far.isSuspect())) {
            setBounds();
        }
    }

    private void setBounds() {
        median = rounded(quantile(0.5));
        high = rounded(Math.max(median + FROM_MEDIAN, quantile(1 - TAIL) + FROM_TAIL));
        low = rounded(Math.min(median - FROM_MEDIAN, quantile(TAIL) - FROM_TAIL));
        if (firstBin >= 0 && quantile(1 - TAIL) <= CALENDAR) {
            low = Math.min(low, -1 / STORED_UNITS);
            high = Math.max(high, CALENDAR);
        }
    }

    private static double rounded(double log) {
        return (double) Math.round(log * STORED_UNITS) / STORED_UNITS;
    }

    /** Returns 0 for a path whose numbers have all been zero, where nothing is judged far. */
    private double quantile(double share) {
        if (bins.length == 0) {
            return 0;
        }
        double left = share * (double) total;
        int i = 0;
        for (; i < bins.length - 1 && left > (double) bins[i]; i++) {
            left -= (double) bins[i];
        }
        return (firstBin + i + left / (double) Math.max(1, bins[i])) / BINS_A_DECADE;
    }

    /** Returns the rise in the share of far numbers that is worth an alert. */
    double leastRise() {
        double mean = heldSum / (double) held;
        boolean unheardOf = mean >= Math.max(high, quantile(1)) + 2 * FROM_TAIL
                || mean <= Math.min(low, quantile(0)) - 2 * FROM_TAIL;
        return unheardOf ? 0.04 : 0.2;
    }

    /** Returns {@code about 100 times larger}. */
    String describe() {
        double shift = heldSum / (double) Math.max(1, held) - median;
        double nearest = Math.abs(shift - Math.rint(shift)) < 0.15 ? Math.rint(shift) : shift;
        return "about " + Phrases.about(Math.pow(10, Math.min(15, Math.abs(nearest)))) + " times "
                + (shift > 0 ? "larger" : "smaller");
    }

    /** Widens the usual range to take in another producer's, as if both had sent as many numbers. */
    void include(ScaleHistory other) {
        double weight = (double) total / (double) Math.max(1, other.total);
        long[] theirs = other.bins.clone();
        for (int i = 0, first = other.firstBin; i < theirs.length; i++) {
            count((first + i + 0.5) / BINS_A_DECADE, (long) Math.ceil((double) theirs[i] * Math.min(1, weight)));
        }
        setBounds();
    }

    boolean hasIncident() {
        return far.isHigh() || zeros.isHigh();
    }

    void write(PackedValues out) {
        out.put(firstBin, bins.length).put(bins).put(held);
        DoubleStream.of(median, low, high, heldSum).forEach(log -> out.put(Math.round(log * STORED_UNITS)));
        far.write(out);
        zeros.write(out);
    }

    void read(PackedValues in) {
        firstBin = in.nextInt();
        bins = new long[in.nextLength()];
        Arrays.setAll(bins, unused -> in.next());
        total = Arrays.stream(bins).sum();
        held = in.next();
        median = (double) in.next() / STORED_UNITS;
        low = (double) in.next() / STORED_UNITS;
        high = (double) in.next() / STORED_UNITS;
        heldSum = (double) in.next() / STORED_UNITS;
        far.read(in);
        zeros.read(in);
    }
}
