package dev.tidemark.registry;

import dev.tidemark.upcast.Chain;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One fact in the log. It states an outcome, never a request, so replaying it parses no schema and runs no rule, and
 * gives the same state under any release. {@link EntryJson} has the stored form of each kind.
 */
sealed interface Entry {
    /** Throws {@link IllegalArgumentException} if it does not fit the state, which means that the log is damaged */
    void applyTo(RegistryState state);

    record SchemaAdded(int id, String digest, SchemaDefinition source) implements Entry {
        @Override
        public void applyTo(RegistryState state) {
            state.addSchema(id, digest, source);
        }
    }

    record VersionAdded(VersionKey key, int id) implements Entry {
        @Override
        public void applyTo(RegistryState state) {
            state.addVersion(key, id);
        }
    }

    record VersionsDeleted(String subject, List<Integer> versions, boolean permanent) implements Entry {
        @Override
        public void applyTo(RegistryState state) {
            versions.forEach(version -> state.delete(new VersionKey(subject, version), permanent));
        }
    }

    /** Replaces a subject's own config, or the registry's if the subject is null. */
    record ConfigSet(@Nullable String subject, SubjectConfig config) implements Entry {
        @Override
        public void applyTo(RegistryState state) {
            state.setConfig(subject, config);
        }
    }

    /** Sets or removes a subject's own mode, or the registry's if the subject is null. */
    record ModeSet(@Nullable String subject, @Nullable Mode mode) implements Entry {
        @Override
        public void applyTo(RegistryState state) {
            state.setMode(subject, mode);
        }
    }

    /** Gives the subject that the chain names its next chain. */
    record ChainAdded(Chain chain) implements Entry {
        @Override
        public void applyTo(RegistryState state) {
            Subject subject = state.subjects().get(chain.subject());
            if (subject == null) {
                throw new IllegalArgumentException("a chain has an unknown subject");
            }
            subject.chains().add(chain);
        }
    }

    /** Keeps new schemas off the ids that another registry has given out. */
    record IdsReserved(int upTo) implements Entry {
        @Override
        public void applyTo(RegistryState state) {
            state.reserveIds(upTo);
        }
    }
}
