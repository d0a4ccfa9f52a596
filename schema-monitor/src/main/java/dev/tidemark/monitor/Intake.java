package dev.tidemark.monitor;

import dev.tidemark.activity.Backlog;
import dev.tidemark.activity.Samples;
import dev.tidemark.activity.SchemaUses;
import dev.tidemark.activity.Traffic;
import dev.tidemark.monitor.internal.detect.ReadWindow;
import dev.tidemark.profile.Profile;
import dev.tidemark.profile.Profiles;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.BinaryOperator;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * What has been read for one topic and is not yet in its counts. Alerts compare each batch with those before it, so the
 * batches are kept apart, in order. When they would take too much memory, neighbours are merged. Not thread-safe.
 */
final class Intake {
    private static final int MOST_BATCHES = 512;
    private static final long MOST_PATHS = 250_000;

    /**
     * Some consecutive records.
     *
     * @param time when the first of them came
     * @param epoch how many reverts of the topic were known of then, or 0 if that is not known
     * @param recordTime how far they reach by their own times, in epoch milliseconds, or 0 if they have none
     * @param sampled whether alerts judge their paths by their samples, and not by these counts
     */
    record Batch(Profile profile, Instant time, int epoch, long recordTime, boolean sampled, long paths) {
        static Batch of(Profile profile, Instant time, int epoch, long recordTime, boolean sampled) {
            return new Batch(
                    profile,
                    time,
                    epoch,
                    recordTime,
                    sampled,
                    Profiles.counts(profile).paths());
        }

        private Batch plus(Batch later) {
            return of(profile.merge(later.profile), time, epoch, later.recordTime, sampled || later.sampled);
        }
    }

    private List<Batch> batches = new ArrayList<>();
    private List<ReadWindow> readings = new ArrayList<>();
    private final Traffic traffic = new Traffic();
    private final Samples samples = new Samples();
    private final SchemaUses schemas = new SchemaUses();
    private @Nullable Backlog backlog;
    private long paths;
    private long records;
    private @Nullable Instant changedAt;

    /**
     * Adds a batch.
     *
     * @param changes whether it may change the topic's schema
     */
    void add(Batch batch, boolean changes) {
        if (changes && changedAt == null) {
            changedAt = batch.time();
        }
        records += batch.profile().records();
        batches.add(batch);
        paths += batch.paths();
        // Compare with the largest batch too, or a single huge batch would force a merge on every later add.
        if (batches.size() > MOST_BATCHES || (paths > MOST_PATHS && paths > 4 * largest())) {
            batches = halve(batches, Batch::plus);
            paths = batches.stream().mapToLong(Batch::paths).sum();
        }
    }

    void add(ReadWindow reading) {
        readings.add(reading);
        readings = readings.size() > MOST_BATCHES ? halve(readings, ReadWindow::plus) : readings;
    }

    /** Returns when the records came. Like the readings, only the topic named after a stream has that. */
    Traffic traffic() {
        return traffic;
    }

    SchemaUses schemas() {
        return schemas;
    }

    /** Returns the samples, which are neither stored nor carried into a sum of intakes. */
    Samples samples() {
        return samples;
    }

    /** Returns what the stream had left to read after these records, if the source said. It is not stored. */
    Optional<Backlog> backlog() {
        return Optional.ofNullable(backlog);
    }

    void setBacklog(@Nullable Backlog left) {
        backlog = left;
    }

    /** Returns this and a later intake as a new one. */
    Intake plus(Intake later) {
        Intake both = new Intake();
        for (Intake part : List.of(this, later)) {
            part.batches.forEach(batch -> both.add(batch, false));
            part.readings.forEach(both::add);
            both.traffic.add(part.traffic);
            both.schemas.add(part.schemas, UnaryOperator.identity());
        }
        both.changedAt = changedAt == null ? later.changedAt : changedAt;
        both.backlog = later.backlog;
        return both;
    }

    private long largest() {
        return batches.stream().mapToLong(Batch::paths).max().orElse(0);
    }

    /** Returns a list half as long, in which each pair of neighbours is merged. */
    private static <T> List<T> halve(List<T> items, BinaryOperator<T> merge) {
        List<T> merged = new ArrayList<>();
        for (int i = 0; i < items.size(); i += 2) {
            merged.add(i + 1 < items.size() ? merge.apply(items.get(i), items.get(i + 1)) : items.get(i));
        }
        return merged;
    }

    List<Batch> batches() {
        return Collections.unmodifiableList(batches);
    }

    /** Returns the numbers of accepted and rejected records, which only the topic named after a stream has. */
    List<ReadWindow> readings() {
        return Collections.unmodifiableList(readings);
    }

    Size size() {
        return new Size(records, changedAt);
    }

    /**
     * What decides when an intake is stored.
     *
     * @param changedAt when the first batch came that may change the schema, or null if none does
     */
    record Size(long records, @Nullable Instant changedAt) {
        Size plus(Size later) {
            return new Size(records + later.records, changedAt == null ? later.changedAt : changedAt);
        }
    }
}
