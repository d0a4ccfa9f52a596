package dev.tidemark.monitor.internal.detect;

import dev.tidemark.monitor.internal.pack.PackedValues;
import java.util.function.Supplier;

/**
 * Detects a jump in a rate, such as the rate of nulls at a path or of rejected records.
 *
 * <p>As in a cumulative-sum chart, windows (batches of records) are kept out of the baseline while their combined rate
 * stays above the midpoint between the usual rate and the lowest rate worth an alert. That run of windows raises an
 * alert once it reaches the higher rate and is too unlikely to be chance. The end of a jump is found by the reverse
 * test.
 */
final class RateJump {
    enum Turn {
        NONE,
        BEGINS,
        ENDS
    }

    /**
     * The thresholds for an alert.
     *
     * @param leastRise the smallest absolute rise in the rate; the odds must also triple
     */
    record Bar(double leastRise, long leastHits, long leastRecords) {
        /** Returns a bar under which the rate is learned as usual, and no alert begins. */
        Bar outOfReach() {
            return new Bar(leastRise, Long.MAX_VALUE, leastRecords);
        }
    }

    private static final int ODDS = 3;
    static final int LEAST_UNHEARD_OF = 3;

    // The bits of the first stored number.
    private static final int HIGH = 1;
    private static final int HAS_ONSET = 2;
    /**
     * The evidence, in nats, that clears an alert. It is lower than for raising an alert, because clearing wrongly
     * costs less, and only open incidents are tested.
     */
    private static final double CONVINCING = 10;

    /** After a long incident, even a slow producer must be calm for this many trials. */
    private static final int LONG_CALM = 200;

    private static final double STEADY_RATE = 0.01;

    private final Baseline usual = new Baseline();
    private final WorstSeen bursts = new WorstSeen();
    private Proportion run = Proportion.NONE;
    private long peak;
    private Proportion calm = Proportion.NONE;
    private boolean high;

    /** How many windows of the run had a hit. */
    private long hitWindows;

    /** Whether the window that was added last had a hit that could raise an alert. It is not stored. */
    private boolean lastHit;

    private Onset onset = Onset.UNKNOWN;

    /** Takes a window. If a run starts with it, {@code start} says where. */
    Turn add(Proportion window, Bar bar, Supplier<Onset> start) {
        lastHit = window.hits() > 0 && bar.leastHits() < Long.MAX_VALUE;
        if ((window.hits() == 0 && !usual.hasHits() && !isSuspect()) || usual().trials() < bar.leastRecords()) {
            bursts.fade((double) window.trials());
            usual.add(window);
            return Turn.NONE;
        }
        Proportion past = usual();
        double rate = past.rate();
        double worthTelling = Math.max(rate + bar.leastRise(), ODDS * rate / (1 + (ODDS - 1) * rate));
        double midpoint = (rate + worthTelling) / 2;
        if (high) {
            return calmDown(window, midpoint, bar);
        }
        onset = isSuspect() || window.hits() == 0 ? onset : start.get();
        hitWindows += Long.signum(window.hits());
        run = run.plus(window);
        if (run.rate() >= worthTelling
                && run.hits() >= bar.leastHits()
                && bursts.isExceededBy((double) excess())
                && run.surpriseBeside(past) / usual.dispersion() >= Proportion.ALARMING) {
            high = true;
            return Turn.BEGINS;
        }
        // A rise that has ended, or stays too small for an alert, becomes part of the baseline.
        if (run.rate() < midpoint || run.trials() > Math.max(past.trials(), 50 * bar.leastRecords())) {
            bursts.fade((double) run.trials() * bar.leastRise());
            bursts.note((double) peak);
            usual.add(run);
            endRun();
        } else {
            peak = Math.max(peak, excess());
        }
        return Turn.NONE;
    }

    private Turn calmDown(Proportion window, double midpoint, Bar bar) {
        calm = calm.plus(window);
        if (calm.rate() >= midpoint) {
            run = run.plus(calm);
            calm = Proportion.NONE;
        }
        if (calm.trials() < Math.max(bar.leastRecords(), Math.min(run.trials() / 2, LONG_CALM)) || !isConvincing()) {
            return Turn.NONE;
        }
        bursts.noteIncident((double) excess(), usual().rate() < STEADY_RATE);
        endRun();
        return Turn.ENDS;
    }

    /** A run that began on other evidence may be too short for the test, and then no hit at all will do. */
    private boolean isConvincing() {
        return (calm.hits() == 0 && run.rate() >= 0.5) || calm.surpriseBeside(run) / usual.dispersion() >= CONVINCING;
    }

    private void endRun() {
        run = Proportion.NONE;
        calm = Proportion.NONE;
        peak = 0;
        high = false;
        hitWindows = 0;
        onset = Onset.UNKNOWN;
    }

    private long excess() {
        return run.hits() - Math.round(usual().rate() * run.trials());
    }

    /** Returns whether some windows are being held apart from the baseline. */
    boolean isSuspect() {
        return run.trials() > 0;
    }

    /** Returns whether the run is no alert yet, and is unlikely to be chance all the same. */
    boolean isLikely() {
        return !high && isSuspect() && run.surpriseBeside(usual()) / usual.dispersion() >= Proportion.SUGGESTIVE;
    }

    /** Returns whether it has had a few hits, and never had one before. */
    boolean isUnheardOf() {
        return lastHit && run.hits() >= LEAST_UNHEARD_OF && usual().hits() == 0 && isLikely();
    }

    /** Begins an incident on other evidence than its own. */
    void raise() {
        high = true;
    }

    long hitWindows() {
        return hitWindows;
    }

    Onset onset() {
        return onset;
    }

    /** Returns {@code 40% of its last 300 records, up from 2%}. */
    String describe(String trials) {
        return run.percent() + " of its last " + run.trials() + " " + trials + ", up from " + usual().percent();
    }

    boolean isHigh() {
        return high;
    }

    Proportion usual() {
        return usual.total();
    }

    Proportion recent() {
        return run;
    }

    /** Returns the rate since an incident began, or without one the given rate. */
    double rateInIncidentOr(double otherwise) {
        return high && isSuspect() ? run.plus(calm).rate() : otherwise;
    }

    void write(PackedValues out) {
        out.put((high ? HIGH : 0) | (isSuspect() ? HAS_ONSET : 0), peak);
        run.write(out);
        calm.write(out);
        usual.write(out);
        bursts.write(out);
        if (isSuspect()) {
            onset.write(out.put(hitWindows));
        }
    }

    void read(PackedValues in) {
        long flags = in.next();
        high = (flags & HIGH) != 0;
        peak = in.next();
        run = Proportion.read(in);
        calm = Proportion.read(in);
        usual.read(in);
        bursts.read(in);
        if ((flags & HAS_ONSET) != 0) {
            hitWindows = in.next();
            onset = Onset.read(in);
        }
    }
}
