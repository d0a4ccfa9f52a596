package dev.tidemark.monitor;

import dev.tidemark.activity.Activity;
import dev.tidemark.activity.Backlog;
import dev.tidemark.activity.Traffic;
import dev.tidemark.counts.OffsetRanges;
import dev.tidemark.monitor.internal.detect.ReadWindow;
import dev.tidemark.profile.Profile;
import dev.tidemark.profile.Profiles;
import dev.tidemark.profile.ReadSummary;
import dev.tidemark.store.SchemaVersion;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Where the thread that reads a stream meets the thread that stores it. No method touches the store, so reading never
 * waits for it. Thread-safe.
 */
final class Inbox {
    private final MonitorContext context;
    private final Topics topics;
    private Uncommitted open = new Uncommitted();
    /** What is being committed. It takes no more batches, since a write that was not confirmed may still take effect. */
    private @Nullable Uncommitted closed;

    private Map<String, String> stored = Map.of();
    /** The positions as the source knows them. Only these tell where its next batch starts. */
    private Map<String, String> known = new HashMap<>();

    private boolean overtaken;

    /** What the source last said that it had left to read, and whether it has added nothing since. */
    private @Nullable Backlog backlog;

    private boolean backlogHolds;

    Inbox(MonitorContext context, Topics topics) {
        this.context = context;
        this.topics = topics;
    }

    /** Adds records that a program has read by itself. */
    synchronized void add(String topic, Profile profile) {
        add(topic, profile, Activity.of(0), false);
    }

    synchronized void add(String stream, ReadSummary summary) {
        add(stream, summary, List.of(), new Traffic(), false);
    }

    private void add(String topic, Profile profile, Activity activity, boolean hasPositions) {
        if ((profile.records() > 0 || !profile.violations().isEmpty()) && !(overtaken && hasPositions)) {
            TopicMonitor monitor = topics.get(topic);
            Intake intake = open.intake(topic, hasPositions);
            Intake.Batch batch = Intake.Batch.of(
                    profile,
                    context.now(),
                    monitor.current().map(SchemaVersion::epoch).orElse(0),
                    recordTime(activity.traffic()),
                    !activity.isOneWindow());
            intake.add(batch, intake.size().changedAt() == null && monitor.mayChange(batch.profile()));
            intake.schemas().add(activity.schemasOf(topic), UnaryOperator.identity());
            intake.samples().add(activity.takeSamples(topic), topics.sampleBytes());
            context.status().addLearned(topic, profile.records());
        }
    }

    private void add(String stream, ReadSummary summary, List<String> limits, Traffic traffic, boolean hasPositions) {
        context.status().addRead(stream, summary);
        if ((summary.records() > 0 || summary.rejectedRecords() > 0 || !traffic.isEmpty())
                && !(overtaken && hasPositions)) {
            topics.get(stream);
            Intake intake = open.intake(stream, hasPositions);
            intake.add(ReadWindow.of(summary, recordTime(traffic), limits));
            intake.traffic().add(traffic);
            backlogHolds = false;
        }
    }

    private static long recordTime(Traffic traffic) {
        return traffic.isByReadTime() ? 0 : traffic.latest();
    }

    synchronized void setBacklog(Set<Integer> partitions) {
        backlog = Backlog.after(backlog, partitions, context.now().toEpochMilli());
        backlogHolds = !overtaken;
    }

    /** Returns what is left to read beyond all that has been added, if that is known. */
    synchronized Optional<Backlog> backlog() {
        return Optional.ofNullable(backlogHolds ? backlog : null);
    }

    /** Adds batches together with their positions and notes, so that no commit takes one without the other. */
    synchronized void add(
            String stream, List<ReadBatch> batches, Map<String, String> positions, Map<String, String> notes) {
        for (ReadBatch batch : batches) {
            Activity activity = batch.activity();
            activity.stamp(context.now());
            // Positions tell what has been read. Kafka's offsets would mislead, as after a topic is created again.
            batch.profiles()
                    .forEach((topic, profile) ->
                            add(topic, withoutKafkaOffsets(profile), activity, !positions.isEmpty()));
            add(stream, batch.summary(), batch.limits(), activity.traffic(), !positions.isEmpty());
        }
        if (!overtaken) {
            notes.forEach(open::overwrite);
            positions.forEach((key, end) -> open.move(key, known.getOrDefault(key, ""), end));
            known.putAll(notes);
            known.putAll(positions);
            notes.keySet().forEach(key -> known.remove(key, ""));
        }
    }

    /** Returns where the source must go on from, and takes it that the source does. */
    synchronized Map<String, String> resume() {
        Map<String, String> moves = new HashMap<>(closed == null ? Map.of() : closed.moved());
        moves.putAll(open.moved());
        Map<String, String> positions = StoredCommitLog.moved(stored, moves);
        known = new HashMap<>(positions);
        overtaken = false;
        return positions;
    }

    synchronized boolean isOvertaken() {
        return overtaken;
    }

    synchronized Map<String, String> stored() {
        return stored;
    }

    synchronized void setStored(Map<String, String> positions) {
        stored = positions;
    }

    synchronized boolean isEmpty() {
        return closed == null && open.isEmpty();
    }

    synchronized boolean isClosing() {
        return closed != null;
    }

    /** Returns how much is uncommitted for each topic. */
    synchronized Map<String, Intake.Size> sizes() {
        Map<String, Intake.Size> sizes = new LinkedHashMap<>();
        for (Uncommitted part : closed == null ? List.of(open) : List.of(closed, open)) {
            part.forEach((topic, intake) -> sizes.merge(topic, intake.size(), Intake.Size::plus));
        }
        return sizes;
    }

    /** Returns what to commit, which is the same until {@link #committed}. What a rival has read first is left out. */
    synchronized Uncommitted close() {
        if (closed == null) {
            closed = open;
            closed.forEach((topic, intake) -> intake.setBacklog(backlog().orElse(null)));
            open = new Uncommitted();
        }
        if (!closed.follows(stored)) {
            closed.dropPlaced();
            open.dropPlaced();
            overtaken = true;
            backlogHolds = false;
        }
        return closed;
    }

    synchronized void committed(Map<String, String> positions) {
        stored = positions;
        if (closed != null) {
            closed.forEach((topic, intake) ->
                    topics.get(topic).samples().add(intake.samples().take(), topics.sampleBytes()));
        }
        closed = null;
    }

    private static Profile withoutKafkaOffsets(Profile profile) {
        OffsetRanges inFiles = new OffsetRanges();
        Profiles.offsets(profile).byOrigin().forEach((origin, span) -> {
            if (origin.isFile()) {
                inFiles.add(origin, span);
            }
        });
        return Profiles.of(Profiles.counts(profile), Profiles.violations(profile), inFiles, Profiles.rules(profile));
    }
}
