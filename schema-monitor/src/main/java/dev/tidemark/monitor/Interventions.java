package dev.tidemark.monitor;

import dev.tidemark.alert.Alert;
import dev.tidemark.counts.Rules;
import dev.tidemark.json.Timestamps;
import dev.tidemark.monitor.internal.detect.AlertOptions;
import dev.tidemark.monitor.internal.detect.Detectors;
import dev.tidemark.monitor.internal.state.AlertLog;
import dev.tidemark.monitor.internal.state.ReplayFence;
import dev.tidemark.monitor.internal.state.StoredCounts;
import dev.tidemark.monitor.internal.state.VersionCounts;
import dev.tidemark.schema.Change;
import dev.tidemark.schema.ChangeKind;
import dev.tidemark.schema.SchemaPath;
import dev.tidemark.settings.Settings;
import dev.tidemark.status.Mute;
import dev.tidemark.store.Authorship;
import dev.tidemark.store.Document;
import dev.tidemark.store.SchemaStore;
import dev.tidemark.store.SchemaVersion;
import dev.tidemark.store.StoreConflictException;
import dev.tidemark.text.JsonText;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.Predicate;

/**
 * Manual operations on a topic: reverting its schema, and dismissing or muting an incident. Each needs only the store, and is
 * safe while monitors run. They notice it at their next checkpoint, and tell their publishers.
 */
public final class Interventions {
    private static final Duration LONGEST_MUTE = Duration.ofDays(366);

    private final SchemaStore store;
    private final Clock clock;

    public Interventions(SchemaStore store, Clock clock) {
        this.store = store;
        this.clock = clock;
    }

    /**
     * Appends a version with the schema of an earlier one, and forgets what was learned since. Records that had been read by
     * now cannot bring a reverted change back, even if they are read again. Later records can.
     *
     * @return the new version, or nothing if the current schema already equals that of {@code toVersion}
     * @throws IllegalArgumentException if the topic has no such version
     */
    public Optional<SchemaVersion> revert(String topic, int toVersion) {
        return revert(topic, toVersion, Authorship.localUser());
    }

    /** Does what {@link #revert(String, int)} does, and records this author in place of the process's account. */
    public Optional<SchemaVersion> revert(String topic, int toVersion, String author) {
        return revert(topic, toVersion, author, OptionalInt.empty());
    }

    /**
     * Does what {@link #revert(String, int, String)} does, for somebody who has seen what that would undo.
     *
     * @param fromVersion the latest version that they have seen, or empty for whichever is current
     * @throws StoreConflictException if there is a later one, and nothing was changed
     */
    public Optional<SchemaVersion> revert(String topic, int toVersion, String author, OptionalInt fromVersion) {
        SchemaVersion target = store.version(topic, toVersion)
                .orElseThrow(() -> new IllegalArgumentException(
                        "Topic " + JsonText.quote(topic) + " has no version " + toVersion));
        while (true) {
            SchemaVersion current = store.current(topic).orElseThrow();
            if (current.schema().equals(target.schema())) {
                return Optional.empty();
            }
            if (fromVersion.orElse(current.number()) != current.number()) {
                throw new StoreConflictException("Topic " + JsonText.quote(topic) + " is at version " + current.number()
                        + ", not " + fromVersion.getAsInt() + "; nothing was reverted");
            }
            SchemaVersion next = NextVersion.after(
                            current, clock.instant(), current.epoch() + 1, target.schema(), changes(current, target))
                    .withAuthor(author);
            // Store the replay fence first, so that a monitor that sees the revert also finds the fence.
            StoredCounts counted = StoredCounts.total(store, topic);
            ReplayFence.update(
                    store, topic, fence -> fence.withRead(counted.read()).undoing(current.number(), next.time()));
            try {
                store.append(next);
            } catch (StoreConflictException e) {
                continue;
            }
            restoreCounts(target, next);
            return Optional.of(next);
        }
    }

    /**
     * Returns the changes that a revert reports. Going back to a version that an earlier revert undid can add fields or
     * types, and those changes keep their usual kinds instead of {@code REVERTED}.
     */
    private static List<Change> changes(SchemaVersion current, SchemaVersion target) {
        List<Change> all = current.schema().diff(target.schema()).changes();
        Set<SchemaPath> reverted = new HashSet<>();
        all.stream()
                .filter(change -> change.kind() == ChangeKind.REVERTED)
                .forEach(change -> reverted.add(change.path()));
        List<Change> changes = new ArrayList<>(all);
        changes.removeIf(change -> change.kind() != ChangeKind.REVERTED && reverted.contains(change.path()));
        if (reverted.isEmpty()) {
            changes.add(0, new Change(ChangeKind.REVERTED, SchemaPath.root(), null, null, null));
        }
        return changes;
    }

    /**
     * Resets the topic's counts to those of the target version. If this is interrupted, counting restarts from zero,
     * because counts from before a revert (an earlier epoch) are never used.
     */
    private void restoreCounts(SchemaVersion target, SchemaVersion next) {
        StoredCounts total = StoredCounts.total(store, next.topic());
        StoredCounts restored = new StoredCounts(
                next.number(),
                next.epoch(),
                total.includes(),
                StoredCounts.shownWith(store, target, false),
                total.read(),
                total.revision());
        new VersionCounts(next.number(), next.epoch(), restored.counts()).write(store, next.topic());
        if (total.epoch() < next.epoch()) {
            restored.tryWriteTotal(store, next.topic());
        }
    }

    /**
     * Clears an incident whose cause is permanent, such as an intended rename. That cause raises no further alert
     * unless it ends and then recurs.
     *
     * @return the alert that clears it, or nothing if the topic has no such open incident
     */
    public Optional<Alert> dismiss(String topic, int incident) {
        return dismiss(topic, incident, Authorship.localUser());
    }

    /** Does what {@link #dismiss(String, int)} does, and records who did it. */
    public Optional<Alert> dismiss(String topic, int incident, String author) {
        return changeAlerts(topic, detectors -> detectors.dismiss(incident, author))
                .flatMap(alerts -> alerts.stream()
                        .filter(alert -> alert.incident() == incident)
                        .findFirst());
    }

    /**
     * Mutes an incident until a time, in place of any earlier mute. It stays open, and clears as usual. If its cause
     * comes back before then, the new alert waits until that time, and is raised only if the cause is still there.
     *
     * @return false if the topic has no such incident that is open or has been muted
     * @throws IllegalArgumentException if the time has passed, or is over a year away
     */
    public boolean mute(String topic, int incident, Instant until, String author) {
        Instant now = clock.instant();
        if (!until.isAfter(now) || until.isAfter(now.plus(LONGEST_MUTE))) {
            throw new IllegalArgumentException("A mute ends within a year from now, which is " + Timestamps.format(now)
                    + ", and not at " + until + ". To be rid of an incident for good, dismiss it");
        }
        return add(topic, new Mute(incident, until, new Authorship(author, now)));
    }

    /** Ends an incident's mute, and raises what it has held back. Returns false if the incident is not muted. */
    public boolean unmute(String topic, int incident, String author) {
        Instant now = clock.instant();
        return Mute.inForce(AlertLog.of(store, topic).mutes(), incident, now).isPresent()
                && add(topic, new Mute(incident, now, new Authorship(author, now)));
    }

    private boolean add(String topic, Mute mute) {
        return changeAlerts(topic, detectors -> detectors.mute(mute)).isPresent();
    }

    /** Stores a change and returns its alerts, or returns nothing if the change says that it has made none. */
    private Optional<List<Alert>> changeAlerts(String topic, Predicate<Detectors> change) {
        while (true) {
            Optional<Document> stored = store.read(AlertLog.name(topic));
            AlertState state =
                    AlertState.of(topic, stored, AlertOptions.of(Settings.defaults()), Rules.of(Settings.defaults()));
            state.detectors().setTime(clock.instant());
            if (!change.test(state.detectors())) {
                return Optional.empty();
            }
            List<Alert> news = state.detectors().takeAlerts();
            if (state.tryWrite(store, news)) {
                return Optional.of(news);
            }
        }
    }
}
