package dev.tidemark.registry;

import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A snapshot of everything that the compatibility check of a new version depends on. The check can be slow, so it runs
 * outside the log's lock; the version is committed only if a fresh snapshot still equals this one.
 *
 * @param contract the metadata and rules that the new version gets
 * @param earlier the versions to compare with, newest first, all of the new version's compatibility group
 * @param reservedBefore the fields that the latest version reserves, or null unless {@code validateFields} is on
 * @param chain the subject's latest upcaster chain, if it has one
 */
record CompatibilityBasis(
        String subject,
        Policy policy,
        DataContract contract,
        List<StoredVersion> earlier,
        @Nullable Set<String> reservedBefore,
        @Nullable ChainBasis chain) {
    static CompatibilityBasis of(RegistryState state, String name, DataContract contract) {
        return of(state, name, contract, Optional.empty());
    }

    /** @param only the one version to compare with, in place of those that the level asks for */
    static CompatibilityBasis of(
            RegistryState state, String name, DataContract contract, Optional<StoredVersion> only) {
        SubjectConfig config = state.config(name);
        Policy policy = Policy.of(config);
        Subject subject = state.subjects().get(name);
        String group = Objects.toString(config.compatibilityGroup(), "");
        Collection<StoredVersion> versions = only.isPresent() || subject == null
                ? only.stream().toList()
                : subject.in(Scope.LIVE).descendingMap().values();
        List<StoredVersion> earlier = versions.stream()
                .filter(version -> group.isEmpty()
                        || Objects.equals(version.schema().contract().property(group), contract.property(group)))
                .limit(policy.level().isTransitive() ? Long.MAX_VALUE : 1)
                .toList();
        Set<String> reserved = Objects.equals(config.validateFields(), true)
                ? state.latest(name)
                        .map(latest -> ReservedFields.of(latest.schema().contract()))
                        .orElse(Set.of())
                : null;
        return new CompatibilityBasis(name, policy, contract, earlier, reserved, ChainBasis.ofLatest(subject));
    }
}
