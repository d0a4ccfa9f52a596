package dev.tidemark.internal.vitals;

import dev.tidemark.profile.ReadSummary;
import dev.tidemark.profile.RejectReason;
import dev.tidemark.schema.Severity;
import java.util.EnumMap;
import java.util.Map;

/**
 * What one monitor has been given of one topic, and made of it. Immutable, so that its numbers belong together.
 *
 * @param learned the records that it was given as profiles, under the topic's name after any split
 * @param versions how many it has stored itself
 */
public record TopicTotals(Read read, long learned, Map<Severity, Long> versions) {
    static final TopicTotals NONE = new TopicTotals(Read.NONE, 0, Map.of());

    /** What was read under the topic's name, before any split. */
    public record Read(long records, long bytes, long tombstones, Map<RejectReason, Long> rejected) {
        static final Read NONE = new Read(0, 0, 0, Map.of());
    }

    TopicTotals plus(ReadSummary batch) {
        Map<RejectReason, Long> rejected = new EnumMap<>(RejectReason.class);
        rejected.putAll(read.rejected());
        batch.rejected().forEach((reason, count) -> rejected.merge(reason, count, Long::sum));
        return new TopicTotals(
                new Read(
                        read.records() + batch.records(),
                        read.bytes() + batch.bytes(),
                        read.tombstones() + batch.tombstones(),
                        rejected),
                learned,
                versions);
    }

    TopicTotals plusLearned(long records) {
        return new TopicTotals(read, learned + records, versions);
    }

    TopicTotals plusVersion(Severity severity) {
        Map<Severity, Long> more = new EnumMap<>(Severity.class);
        more.putAll(versions);
        more.merge(severity, 1L, Long::sum);
        return new TopicTotals(read, learned, more);
    }
}
