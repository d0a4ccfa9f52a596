package dev.tidemark.registry;

import dev.tidemark.registry.RegistryException.Reason;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Decides on changes to the config and the mode of a subject or a context, or of the registry if that is null. */
final class ConfigUpdates {
    private ConfigUpdates() {}

    /** Replaces the config, and answers with the one before. An empty alias is none. */
    static Decision<SubjectConfig> replace(RegistryState state, @Nullable String subject, SubjectConfig given) {
        Names.check(subject);
        SubjectConfig config = "".equals(given.alias()) ? given.withoutAlias() : given;
        if (config.alias() != null) {
            checkAlias(state, subject, config.alias());
        }
        SubjectConfig old = state.ownConfig(subject);
        if (config.equals(old)) {
            return Decision.of(old);
        }
        state.requireWritable(subject);
        return Decision.of(old, new Entry.ConfigSet(subject, config));
    }

    /** Sets or removes the mode, and answers with the one before. */
    static Decision<Optional<Mode>> setMode(
            RegistryState state, @Nullable String subject, @Nullable Mode mode, boolean force) {
        Names.check(subject);
        Optional<Mode> old = state.ownMode(subject);
        if (old.equals(Optional.ofNullable(mode))) {
            return Decision.of(old);
        }
        if (mode == Mode.IMPORT && !force && state.mode(subject) != Mode.IMPORT && hasLiveVersions(state, subject)) {
            throw new RegistryException(
                    Reason.NOT_PERMITTED,
                    Names.describe(subject) + " already has versions; set force=true to import into it all the same");
        }
        return Decision.of(old, new Entry.ModeSet(subject, mode));
    }

    private static void checkAlias(RegistryState state, @Nullable String subject, String alias) {
        if (subject == null || Names.isContext(subject)) {
            throw new RegistryException(
                    Reason.INVALID_SUBJECT, Names.describe(subject) + " cannot be an alias; a subject can");
        }
        String target = state.qualify(Contexts.of(subject), alias);
        Names.check(target);
        if (!state.subjects().containsKey(target)) {
            Names.checkNew(target);
        }
    }

    private static boolean hasLiveVersions(RegistryState state, @Nullable String subject) {
        if (subject != null && !Names.isContext(subject)) {
            return state.latest(subject).isPresent();
        }
        return state.startingWith(subject == null ? "" : subject)
                .anyMatch(found -> !found.getValue().isDeleted());
    }
}
