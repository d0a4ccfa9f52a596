package dev.tidemark.history;

import static java.util.Objects.requireNonNull;

import dev.tidemark.counts.Rules;
import dev.tidemark.monitor.internal.state.SchemaFact;
import dev.tidemark.monitor.internal.state.StoredCounts;
import dev.tidemark.monitor.internal.state.StoredPending;
import dev.tidemark.profile.Profile;
import dev.tidemark.profile.Profiles;
import dev.tidemark.schema.Change;
import dev.tidemark.schema.ChangeKind;
import dev.tidemark.schema.SchemaPath;
import dev.tidemark.schema.Witness;
import dev.tidemark.settings.Settings;
import dev.tidemark.status.PendingChange;
import dev.tidemark.store.SchemaStore;
import dev.tidemark.store.SchemaVersion;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.function.Predicate;

/** What a store holds about a topic besides its versions: counts, pending changes and the records behind changes. */
public final class TopicHistory {
    private static final int MOST_SEARCHED = 100;

    /** An incident is dated by its producer's clock, and a version by the monitor's. */
    private static final Duration CLOCK_SKEW = Duration.ofMinutes(1);

    private final SchemaStore store;
    private final SchemaVersion current;

    /** Reads the history that ends at a topic's current version. */
    public TopicHistory(SchemaStore store, SchemaVersion current) {
        this.store = store;
        this.current = current;
    }

    /** Returns a version's schema with its counts: all so far for the current version, else those that made it. */
    public Profile profile(SchemaVersion version, Settings settings) {
        return Profiles.of(
                version.schema(),
                StoredCounts.shownWith(store, version, version.number() == current.number()),
                Rules.of(settings));
    }

    /** Throws {@link dev.tidemark.store.StoreDamagedException} if the topic's counts are damaged, which keeps a monitor from going on. */
    public void checkCounts() {
        StoredCounts.total(store, current.topic());
    }

    public List<PendingChange> pending() {
        return StoredPending.of(store, current).changes();
    }

    public Blame blame(SchemaPath under) {
        return new Blame(
                current,
                Arrivals.of(store, current.topic(), under),
                pending().stream()
                        .filter(held -> Arrivals.isWithin(held.change().path(), under))
                        .toList());
    }

    /** Returns the arrivals at exactly one path, which is much quicker than {@link #blame} in a wide schema. */
    public List<Arrival> arrivalsAt(SchemaPath path) {
        return Arrivals.at(store, current.topic(), path);
    }

    /** Returns the changes from one version to another, each with the record that most recently caused it. */
    public List<Change> changes(SchemaVersion from, SchemaVersion to) {
        Map<SchemaFact, Witness> witnesses = new HashMap<>();
        for (SchemaVersion between :
                store.versions(current.topic()).subList(Math.min(from.number(), to.number()), to.number())) {
            between.changes().stream()
                    .filter(change -> change.witness() != null)
                    .forEach(change -> witnesses.put(shownBy(change), change.witness()));
        }
        return from.schema().diff(to.schema()).changes().stream()
                .map(change -> change.withWitness(
                        change.kind() == ChangeKind.REVERTED ? null : witnesses.get(shownBy(change))))
                .toList();
    }

    /** A field that came as a number and later became a string was added as a string by the record with the string. */
    private static SchemaFact shownBy(Change change) {
        return change.kind() == ChangeKind.FIELD_ADDED
                ? SchemaFact.of(change.path(), requireNonNull(change.to()))
                : SchemaFact.of(change);
    }

    /** Returns those of the last hundred versions that changed a path, oldest first. */
    public List<SchemaVersion> versionsAt(SchemaPath path) {
        return versionsWith(change -> change.path().equals(path));
    }

    private List<SchemaVersion> versionsWith(Predicate<Change> change) {
        return store
                .versions(current.topic())
                .subList(Math.max(0, current.number() - MOST_SEARCHED), current.number())
                .stream()
                .filter(version -> version.changes().stream().anyMatch(change))
                .toList();
    }

    /** Returns the versions that an incident has caused, and the reverts at its paths since it began, oldest first. */
    public List<SchemaVersion> versionsOf(Incident incident) {
        Instant from = incident.since().minus(CLOCK_SKEW);
        List<SchemaVersion> candidates = versionsWith(incident::accountsFor);
        int first = candidates.stream()
                .filter(version -> version.changes().stream().anyMatch(incident::beganWith))
                .mapToInt(SchemaVersion::number)
                .findFirst()
                .orElse(0);
        return candidates.stream()
                .filter(version -> version.number() >= first && !version.time().isBefore(from))
                .dropWhile(version -> mayPrecede(version, incident))
                .toList();
    }

    /** A version from a backlog is dated long after the incident, so only its witnesses can show which came first. */
    private static boolean mayPrecede(SchemaVersion version, Incident incident) {
        return version.time().isAfter(incident.raised().time().plus(CLOCK_SKEW))
                && version.changes().stream().filter(incident::accountsFor).allMatch(incident::mayHaveEarlierCause);
    }

    /** Returns the version from before an incident changed the schema, if it has done so since the last revert. */
    public OptionalInt versionBefore(Incident incident) {
        return versionsOf(incident).stream()
                .flatMap(version -> store.version(current.topic(), version.number() - 1).stream())
                .filter(before -> before.epoch() == current.epoch())
                .mapToInt(SchemaVersion::number)
                .findFirst();
    }
}
