package dev.tidemark.monitor;

import dev.tidemark.activity.Activity;
import dev.tidemark.activity.ActivityRecorder;
import dev.tidemark.counts.Rules;
import dev.tidemark.profile.Profile;
import dev.tidemark.profile.ReadTally;
import dev.tidemark.profile.RecordRouter;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A run of consecutive records of one stream. Alerts compare each run with the runs before it, so a source that reads a
 * large backlog at once cuts it into slices. Otherwise a change within the backlog would be averaged away.
 *
 * @param profiles by topic
 * @param records the records themselves, if a {@link RecordSink} wants them
 */
public record Slice(Map<String, Profile> profiles, ReadTally tally, Activity activity, List<RawRecord> records) {
    /** The usual number of slices in a backlog, few enough that slicing costs little beside the scan. */
    private static final int PER_BACKLOG = 32;

    /** Takes what a router, and its recorder if it has one, have read since the last slice. */
    public static Slice of(RecordRouter router, ReadTally tally, @Nullable ActivityRecorder recorder) {
        return new Slice(router.drain(), tally, recorder == null ? Activity.of(0) : recorder.drain(), List.of());
    }

    /** Returns this slice with what a collector, if there is one, has copied since the last slice. */
    public Slice with(@Nullable RecordCollector collector) {
        return collector == null ? this : new Slice(profiles, tally, activity, collector.take());
    }

    /** Joins what several threads have read of one run of records. */
    public static Slice join(List<Slice> parts, Rules rules) {
        if (parts.size() == 1) {
            return parts.get(0);
        }
        TopicSums sums = new TopicSums(rules);
        ReadTally tally = new ReadTally();
        Activity activity = Activity.of(0);
        List<RawRecord> records = new ArrayList<>();
        for (Slice part : parts) {
            records.addAll(part.records);
            activity.add(part.activity);
            sums.add(part.profiles);
            tally.add(part.tally);
        }
        return new Slice(sums.take(), tally, activity, records);
    }

    /**
     * Returns how long the next slice should be, in the unit of the arguments. Slices get shorter toward the end, since
     * what happened last matters most.
     */
    public static long length(long backlog, long remaining) {
        long usual = backlog / PER_BACKLOG;
        return Math.max(1, remaining <= 0 ? usual : Math.min(usual, Math.max(remaining / 2, usual / PER_BACKLOG)));
    }
}
