package dev.tidemark.monitor.internal.detect;

import dev.tidemark.activity.Traffic;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Detects that far more or fewer records come than in the same hours of earlier weeks, over windows from a quarter of an
 * hour to a day. A shift is one sender's if the others carry on as usual, and else the stream's.
 */
final class VolumeShifts {
    /** Is added to both sides of a ratio, so that small counts make no large ratios. */
    private static final int DAMPING = 10;

    private static final double LEAST_SHIFT = Math.log(2);
    private static final double CALM = Math.log(1.5);
    private static final double MARGIN = 1.5;
    private static final double ERRATIC = Math.log(1.6);
    private static final double ERRATIC_SHIFT = Math.log(3);
    private static final int LEAST_RECORDS = 30;
    private static final int CALM_HOURS = 2;
    private static final int LEAST_IN_QUARTER_HOUR = 100;

    /** The records in a window that ends now. {@code around} allows for summer time. */
    private record Level(double actual, double usual, HourlyCounts.Usual around) {
        double score(boolean rise) {
            return VolumeShifts.score(actual, rise ? around.most() : around.least(), rise);
        }

        /** Returns the negative log probability of the count, if records came independently. */
        double surprise(boolean rise) {
            double expected = Math.max(1, rise ? around.most() : around.least());
            return (actual == 0 ? 0 : actual * Math.log(actual / expected)) - actual + expected;
        }
    }

    private record Shift(SenderHistory sender, int window, boolean rise, Level level) {}

    private final Senders senders;

    VolumeShifts(Senders senders) {
        this.senders = senders;
    }

    private static double score(double actual, double usual, boolean rise) {
        return Math.log((actual + DAMPING) / (usual + DAMPING)) * (rise ? 1 : -1);
    }

    /** Judges the windows that end with a bucket. If that ends an hour, the hour must have been closed. */
    void judge(long time) {
        boolean endsHour = time % SenderHistory.HOUR == 0;
        if (endsHour) {
            senders.forEach(sender -> followIncident(sender, time));
        }
        if (senders.stream.hasIncident() || (!endsHour && !isBusy(senders.stream, time))) {
            return;
        }
        Shift ofStream = find(senders.stream, time, endsHour);
        List<Shift> shifts = new ArrayList<>();
        if (ofStream != null) {
            shifts.add(ofStream);
        }
        for (SenderHistory sender : senders.named()) {
            Shift shift = sender.hasIncident() ? null : find(sender, time, endsHour);
            if (shift != null) {
                shifts.add(shift);
            }
        }
        for (Shift shift : shifts) {
            if (!senders.stream.hasIncident() && !shift.sender().hasIncident()) {
                blame(shift, time);
            }
        }
    }

    static boolean isBusy(SenderHistory sender, long time) {
        long hour = time / SenderHistory.HOUR - 1;
        return sender.hours.sum(hour, hour, true) >= 4 * LEAST_IN_QUARTER_HOUR
                || Arrays.stream(sender.recent).sum() >= LEAST_IN_QUARTER_HOUR;
    }

    /** Returns a sender's shortest window that is far from usual, and notes the scores of the others. */
    private @Nullable Shift find(SenderHistory sender, long time, boolean endsHour) {
        for (int window = isBusy(sender, time) ? 0 : 1;
                window < (endsHour ? SenderHistory.WINDOWS.size() : 1);
                window++) {
            Level level = level(sender, window, time, false);
            if (level == null) {
                continue;
            }
            boolean rise = level.actual() > level.usual();
            double score = level.score(rise);
            if (!rise && isMostlySilence(sender, level, time)) {
                continue;
            }
            DailyWorst worst = sender.shifts.get(2 * window + (rise ? 0 : 1));
            long today = time / SenderHistory.DAY;
            // The last two days are left out, since they may hold the start of this very shift.
            if (score >= LEAST_SHIFT
                    && sender.knowsWeek(time - SenderHistory.WINDOWS.get(window) * SenderHistory.HOUR)
                    && Math.max(level.actual(), level.usual()) >= LEAST_RECORDS
                    && level.surprise(rise) >= Proportion.ALARMING
                    && score >= MARGIN * worst.worst(sender.firstScoredDay(time), today - 2, 1)
                    && !(isErratic(sender, time)
                            && (SenderHistory.WINDOWS.get(window) < HourlyCounts.DAY || score < ERRATIC_SHIFT))) {
                // One day's score raises no bar, but a sender that keeps shifting comes to need more.
                worst.note(today, Math.min(score, ERRATIC_SHIFT));
                return new Shift(sender, window, rise, level);
            }
            worst.note(today, score);
        }
        return null;
    }

    /** Returns whether a sender comes in bursts at no set time, so that it has often been far from its usual. */
    private static boolean isErratic(SenderHistory sender, long time) {
        DailyWorst rises = sender.shifts.get(2 * SenderHistory.WINDOWS.indexOf(3));
        return rises.worst(sender.start / SenderHistory.DAY, time / SenderHistory.DAY - 1, 2) >= ERRATIC;
    }

    /** A gap that is still open may yet become a silence, which is the better word for it. */
    private static boolean isMostlySilence(SenderHistory sender, Level level, long time) {
        return level.score(false) > CALM
                && (level.actual() == 0
                        || 2 * Silences.expected(sender, sender.quietFrom, time)
                                > level.around().least() - level.actual());
    }

    private static @Nullable Level level(SenderHistory sender, int window, long time, boolean evenIfMasked) {
        int hours = SenderHistory.WINDOWS.get(window);
        long last = (time - 1) / SenderHistory.HOUR;
        long first = last - Math.max(0, hours - 1);
        double actual = sender.hours.sum(first, last, evenIfMasked);
        double share = 1;
        if (hours == 0) {
            long closed = time / SenderHistory.HOUR - 1;
            boolean masked = sender.hourIsMasked || Double.isNaN(sender.hours.sum(closed, closed, false));
            actual = masked && !evenIfMasked
                    ? Double.NaN
                    : (double) Arrays.stream(sender.recent).sum();
            share = (double) (SenderHistory.RECENT_BUCKETS * Traffic.BUCKET) / SenderHistory.HOUR;
        }
        HourlyCounts.Usual around =
                Double.isNaN(actual) ? HourlyCounts.Usual.UNKNOWN : sender.hours.usualAround(first, last);
        return around.isKnown()
                ? new Level(
                        actual,
                        sender.hours.usual(first, last).middle() * share,
                        new HourlyCounts.Usual(around.least() * share, around.most() * share))
                : null;
    }

    /** Raises a shift for the one sender that explains it, or for the stream. */
    private void blame(Shift shift, long time) {
        boolean rise = shift.rise();
        Map<SenderHistory, Level> levels = new LinkedHashMap<>();
        for (SenderHistory sender : senders.byName.values()) {
            Level level = level(sender, shift.window(), time, true);
            levels.put(sender, level != null ? level : withoutPast(sender, shift.window(), time));
        }
        SenderHistory suspect = !shift.sender().equals(senders.stream)
                ? shift.sender()
                : levels.entrySet().stream()
                        .max(Comparator.comparingDouble(each ->
                                (each.getValue().actual() - each.getValue().usual()) * (rise ? 1 : -1)))
                        .map(Map.Entry::getKey)
                        .orElse(senders.stream);
        Level own = levels.getOrDefault(suspect, shift.level());
        levels.keySet().removeIf(sender -> sender.equals(suspect) || sender.hasIncident());
        double rest = score(
                levels.values().stream().mapToDouble(Level::actual).sum(),
                levels.values().stream().mapToDouble(Level::usual).sum(),
                rise);
        double ownScore = score(own.actual(), own.usual(), rise);
        if (suspect.name.isEmpty() || rest >= Math.max(CALM, ownScore / 3)) {
            Level all = level(senders.stream, shift.window(), time, true);
            if (all != null && all.score(rise) >= LEAST_SHIFT) {
                begin(new Shift(senders.stream, shift.window(), rise, all), time);
            }
        } else if (!suspect.hasIncident() && (rise || !isMostlySilence(suspect, own, time))) {
            begin(new Shift(suspect, shift.window(), rise, own), time);
        }
    }

    /** Returns the level of a sender that is too new to have a usual one. */
    private static Level withoutPast(SenderHistory sender, int window, long time) {
        long last = (time - 1) / SenderHistory.HOUR;
        int hours = SenderHistory.WINDOWS.get(window);
        double actual = hours == 0
                ? (double) Arrays.stream(sender.recent).sum()
                : sender.hours.sum(Math.max(last - hours + 1, sender.start / SenderHistory.HOUR), last, true);
        return new Level(Double.isNaN(actual) ? 0 : actual, 0, new HourlyCounts.Usual(0, 0));
    }

    private void begin(Shift shift, long time) {
        int hours = SenderHistory.WINDOWS.get(shift.window());
        long length = hours == 0 ? SenderHistory.RECENT_BUCKETS * Traffic.BUCKET : hours * SenderHistory.HOUR;
        SenderHistory sender = shift.sender();
        sender.shiftedSince = time - length;
        sender.isRise = shift.rise();
        sender.calmHours = 0;
        senders.beginShift(
                sender,
                "about " + Phrases.about(shift.level().actual()) + " records came in " + Phrases.duration(length)
                        + ", and " + Phrases.about(shift.level().usual()) + " are usual for that hour and day",
                time);
    }

    private void followIncident(SenderHistory sender, long time) {
        if (sender.hasIncident() && !sender.equals(senders.stream)) {
            maskStreamIfMoved(sender, time);
        }
        if (sender.shiftedSince == 0 || sender.silentSince > 0) {
            return;
        }
        if (time - sender.shiftedSince >= SenderHistory.WEEK) {
            long since = sender.shiftedSince;
            (sender.equals(senders.stream) ? senders.all() : List.of(sender)).forEach(each -> {
                each.hours.restartAt(since / SenderHistory.HOUR);
                each.start = each.start == 0 ? 0 : Math.max(each.start, since);
            });
            senders.endShift(sender, "the rate has held for a week, and counts as usual now", time);
            return;
        }
        for (int window = 1; window < SenderHistory.WINDOWS.size(); window++) {
            Level level = level(sender, window, time, true);
            if (level == null
                    || Math.max(level.usual(), level.actual()) >= LEAST_RECORDS
                    || window == SenderHistory.WINDOWS.size() - 1) {
                boolean calm = level != null && score(level.actual(), level.usual(), sender.isRise) < CALM;
                sender.calmHours = calm ? sender.calmHours + 1 : 0;
                if (sender.calmHours >= CALM_HOURS) {
                    senders.endShift(sender, "records come at the usual rate again", time);
                }
                return;
            }
        }
    }

    /** Keeps a sender's incident out of what is usual for the stream, unless it is small or has come to stay. */
    private void maskStreamIfMoved(SenderHistory sender, long time) {
        Level own = level(sender, 1, time, true);
        Level all = level(senders.stream, 1, time, true);
        if (own != null
                && all != null
                && time - Math.max(sender.silentSince, sender.shiftedSince) < 3 * SenderHistory.DAY
                && 3 * Math.abs(own.actual() - own.usual()) > all.usual()) {
            senders.stream.hours.maskFrom(time / SenderHistory.HOUR - 1);
        }
    }
}
