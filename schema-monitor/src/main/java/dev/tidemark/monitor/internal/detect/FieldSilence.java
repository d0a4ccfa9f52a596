package dev.tidemark.monitor.internal.detect;

import dev.tidemark.monitor.internal.pack.PackedValues;

/**
 * Detects that a field has stopped appearing. A trial is a parent object that could have had the field, so a missing
 * parent does not count against it. A window (a batch of records) without the field needs no update: the length of the
 * silence is the parent's number of trials minus {@code lastSeen}.
 */
final class FieldSilence {
    private static final int HITS_TO_RETURN = 10;
    private static final double STEADY_RATE = 0.99;

    private final Baseline usual = new Baseline();
    private final WorstSeen gaps = new WorstSeen();
    /** The parent's trials at the end of the last window that had the field. */
    private long lastSeen;

    /** While the field is quiet, the parent's trials when it fell silent; else -1. */
    private long quietSince = -1;

    private Proportion comingBack = Proportion.NONE;
    private long stragglers;

    /**
     * Starts tracking a field that first appeared after its parent already had trials. The field may come and go, so
     * those earlier trials count as an absence. Its first window is left out of the usual rate, because the field began
     * at an unknown point in that window.
     */
    void arriveLate(long trialsBefore, long trials, int leastRecords) {
        gaps.note((double) Math.min(trialsBefore, 25L * leastRecords));
        lastSeen = trialsBefore + trials;
    }

    /** Takes a window that had the field, and returns whether that ends an incident. */
    boolean see(long trialsBefore, Proportion window, int leastRecords) {
        long gap = trialsBefore - lastSeen;
        lastSeen = trialsBefore + window.trials();
        if (isQuiet()) {
            return comesBack(gap, window, leastRecords);
        }
        gaps.fade((double) window.trials());
        gaps.note((double) gap);
        usual.extend(new Proportion(gap, 0));
        usual.add(window);
        return false;
    }

    /**
     * Returns whether a silent field has really returned. A few late records from an old producer must not clear the
     * alert, or the next silence would raise it again.
     */
    private boolean comesBack(long gap, Proportion window, int leastRecords) {
        stragglers += window.hits();
        comingBack = comingBack.plus(new Proportion(gap, 0)).plus(window);
        double enough = usual().rate() / 2;
        if (comingBack.rate() < enough) {
            comingBack = window.rate() < enough ? Proportion.NONE : window;
        }
        boolean asBefore = comingBack.hits() >= HITS_TO_RETURN;
        if (!asBefore && stragglers < 5L * leastRecords) {
            return false;
        }
        gaps.noteIncident((double) (lastSeen - quietSince), asBefore && usual().rate() >= STEADY_RATE);
        quietSince = -1;
        comingBack = Proportion.NONE;
        stragglers = 0;
        return true;
    }

    /** Judges the silence so far, and returns whether it starts an incident. */
    boolean fallsQuiet(long trials, int leastRecords) {
        long silence = silence(trials);
        if (isQuiet() || silence < leastRecords || !gaps.isExceededBy((double) silence)) {
            return false;
        }
        Proportion past = usual();
        if (past.trials() < leastRecords || past.hits() < leastRecords / 4 || surprise(silence) < Proportion.ALARMING) {
            return false;
        }
        quietSince = lastSeen;
        return true;
    }

    /**
     * Returns the negative log probability of a silence, by the beta-binomial distribution with Jeffreys's prior.
     * Unlike a plain binomial, this allows for the rate being an estimate, so a field that came in a few bursts needs a
     * very long silence.
     */
    private double surprise(long silence) {
        double run = usual.dispersion();
        Proportion past = usual();
        double hits = past.hits() / run + 0.5;
        double misses = (past.trials() - past.hits()) / run + 0.5;
        double more = silence / run;
        return logGamma(hits + misses + more) - logGamma(hits + misses) - logGamma(misses + more) + logGamma(misses);
    }

    /** Stirling's series, without its constant term, which cancels above. */
    private static double logGamma(double x) {
        return x < 8 ? logGamma(x + 1) - Math.log(x) : (x - 0.5) * Math.log(x) - x + 1 / (12 * x);
    }

    long silence(long trials) {
        return trials - lastSeen;
    }

    /** Returns whether a silence is no alert yet, and is unlikely to be chance all the same. */
    boolean isLikely(long trials) {
        return !isQuiet() && silence(trials) > 0 && surprise(silence(trials)) >= Proportion.SUGGESTIVE;
    }

    /** Returns whether a field that was never missing has been a few times in a row. */
    boolean isUnheardOf(long trials) {
        return silence(trials) >= RateJump.LEAST_UNHEARD_OF && usual().rate() == 1 && isLikely(trials);
    }

    /** Begins an incident on other evidence than its own. */
    void raise() {
        quietSince = lastSeen;
    }

    boolean isSteady() {
        return !isQuiet() && usual().rate() >= STEADY_RATE;
    }

    boolean isQuiet() {
        return quietSince >= 0;
    }

    /** Returns the field's presence since it fell quiet, or if it is not quiet the given one. */
    double presenceWhileQuietOr(long trials, double otherwise) {
        return isQuiet() ? (double) stragglers / (double) Math.max(1, trials - quietSince) : otherwise;
    }

    Proportion usual() {
        return usual.total();
    }

    void write(PackedValues numbers) {
        numbers.put(lastSeen, quietSince, stragglers);
        comingBack.write(numbers);
        usual.write(numbers);
        gaps.write(numbers);
    }

    void read(PackedValues numbers) {
        lastSeen = numbers.next();
        quietSince = numbers.next();
        stragglers = numbers.next();
        comingBack = Proportion.read(numbers);
        usual.read(numbers);
        gaps.read(numbers);
    }
}
