package dev.tidemark.registry;

import java.util.Comparator;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Finds the version of a subject that a candidate stands for, by Confluent's rules. It must have the metadata and rules
 * that were sent, or else those that the candidate would inherit. So a producer that knows nothing of a subject's rules
 * finds the version that has them, and adds none.
 */
final class VersionMatcher {
    private final RegistryState state;
    private final String subject;
    private final Candidate candidate;
    private final SubjectConfig config;
    private final Optional<StoredVersion> latest;
    private final DataContract previous;

    VersionMatcher(RegistryState state, String subject, Candidate candidate) {
        this.state = state;
        this.subject = subject;
        this.candidate = candidate;
        config = state.config(subject);
        latest = state.latest(subject);
        previous = latest.map(version -> version.schema().contract()).orElse(DataContract.NONE);
    }

    /** Returns the metadata and rules that the candidate would get as a new version. */
    DataContract inherited() {
        return DataContract.inherited(candidate.source(), previous, config);
    }

    Optional<StoredVersion> lookUp(Scope scope) {
        return find(true, scope, version -> true);
    }

    /**
     * Returns the live version that makes a registration needless.
     *
     * @param number the number that it must have, or {@link SchemaRegistry#LATEST}, or {@link SchemaRegistry#ANY_VERSION}
     */
    Optional<StoredVersion> registered(int number) {
        boolean latestOnly = number == SchemaRegistry.LATEST || previous.isClearedBy(candidate.source());
        Predicate<StoredVersion> wanted =
                version -> number > 0 ? version.number() == number : !latestOnly || latest.equals(Optional.of(version));
        // A version from before the config's rules must not let a producer escape them.
        return find(!DataContract.isImposedBy(config), Scope.LIVE, wanted);
    }

    private Optional<StoredVersion> find(boolean alsoAsSent, Scope scope, Predicate<StoredVersion> wanted) {
        DataContract inherited = inherited();
        return alsoAsSent && !inherited.equals(DataContract.of(candidate.source()))
                ? asSent(scope, wanted).or(() -> with(inherited, scope, wanted))
                : with(inherited, scope, wanted);
    }

    Optional<StoredVersion> asSent(Scope scope, Predicate<StoredVersion> wanted) {
        return with(DataContract.of(candidate.source()), scope, wanted);
    }

    /** Returns if possible a live version, one that is spelled alike, and the newest. */
    private Optional<StoredVersion> with(DataContract contract, Scope scope, Predicate<StoredVersion> wanted) {
        DataContract unnumbered = contract.unnumbered();
        Optional<String> number = DataContract.of(candidate.source()).number();
        Predicate<StoredVersion> fits = version -> {
            DataContract stored = version.schema().contract();
            return scope.covers(version.deleted())
                    && wanted.test(version)
                    && stored.unnumbered().equals(unnumbered)
                    && (number.isEmpty()
                            || number.equals(
                                    stored.number().or(() -> Optional.of(Integer.toString(version.number())))));
        };
        Comparator<StoredVersion> best = Comparator.comparing((StoredVersion version) -> !version.deleted())
                .thenComparing(version -> version.schema().digest.equals(candidate.digest()))
                .thenComparingInt(StoredVersion::number);
        return state.schemas().like(candidate).stream()
                .flatMap(schema -> schema
                        .uses
                        .subMap(new VersionKey(subject, 0), true, new VersionKey(subject, Integer.MAX_VALUE), true)
                        .values()
                        .stream())
                .filter(fits)
                .max(best)
                .or(() -> Stream.ofNullable(state.subjects().get(subject))
                        .flatMap(found -> found.versions(scope).stream())
                        .filter(version -> candidate.inlines(version.schema()) && fits.test(version))
                        .max(best));
    }
}
