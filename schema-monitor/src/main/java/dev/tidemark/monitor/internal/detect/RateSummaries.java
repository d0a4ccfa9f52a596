package dev.tidemark.monitor.internal.detect;

import dev.tidemark.activity.Traffic;
import dev.tidemark.status.RateSummary;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.stream.LongStream;

/** Describes a sender's rate from what the detectors remember. */
final class RateSummaries {
    private static final int HOURS = 2 * HourlyCounts.DAY;

    /** Times are known to ten seconds, so a shorter span gives no rate. */
    private static final long SHORTEST_SPAN = 3 * Traffic.SLOT;

    private RateSummaries() {}

    /**
     * Describes a sender up to the watermark, or during a silence up to the present.
     *
     * @param watermark the time up to which the records have been counted
     * @param idle how long it is since any record arrived
     */
    static RateSummary of(SenderHistory sender, long watermark, long idle) {
        long open = watermark / SenderHistory.HOUR;
        long hour = (watermark + (sender.silentSince > 0 ? idle : 0)) / SenderHistory.HOUR;
        List<RateSummary.Hour> hours = LongStream.range(Math.max(0, hour - HOURS), hour)
                .mapToObj(each -> new RateSummary.Hour(
                        Instant.ofEpochMilli(each * SenderHistory.HOUR),
                        each < open ? sender.hours.sum(each, each, true) : each == open ? (double) sender.inHour : 0,
                        sender.hours.usual(each, each).middle()))
                .filter(each -> !Double.isNaN(each.records()))
                .toList();
        Instant lastSeen = Instant.ofEpochMilli(sender.lastSeen);
        if (sender.start == 0) {
            return new RateSummary(lastSeen, Double.NaN, Double.NaN, hours);
        }
        double usual = sender.hours.usual(hour, hour).middle();
        if (sender.silentSince > 0) {
            return new RateSummary(lastSeen, 0, usual, hours);
        }
        if (!hours.isEmpty() && !VolumeShifts.isBusy(sender, watermark)) {
            RateSummary.Hour last = hours.get(hours.size() - 1);
            return new RateSummary(lastSeen, last.records(), last.usual(), hours);
        }
        long oldestBucket = watermark / Traffic.BUCKET - (SenderHistory.RECENT_BUCKETS - 1);
        long span = watermark - Math.max(sender.start, oldestBucket * Traffic.BUCKET);
        double hourly = (double) Arrays.stream(sender.recent).sum() * SenderHistory.HOUR / (double) span;
        return new RateSummary(lastSeen, span < SHORTEST_SPAN ? Double.NaN : hourly, usual, hours);
    }
}
