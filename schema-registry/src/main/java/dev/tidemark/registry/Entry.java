package dev.tidemark.registry;

import dev.tidemark.upcast.Chain;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One fact in the log. It states an outcome, never a request, so replaying it parses no schema and runs no rule, and
 * gives the same state under any release. {@link EntryJson} has the stored form of each kind.
 */
sealed interface Entry {
    /**
     * Changes the state.
     *
     * @param at where its commit was written
     * @throws IllegalArgumentException if it does not fit the state, which means that the log is damaged
     */
    void applyTo(RegistryState state, LogPosition at);

    /** Gives a schema its id and its GUIDs, newest first. Format 1 has none, and there the GUID follows from the text. */
    record SchemaAdded(ContextId key, List<String> guids, String digest, SchemaDefinition source) implements Entry {
        @Override
        public void applyTo(RegistryState state, LogPosition at) {
            state.addSchema(this, at);
        }
    }

    /** Replaces a {@link SchemaAdded} once the schema is deleted permanently. It holds only hashes. */
    record SchemaErased(ContextId key, List<String> guids, String structureHash, String fingerprint) implements Entry {
        @Override
        public void applyTo(RegistryState state, LogPosition at) {
            state.schemas().add(new RegisteredSchema(this), guids, at);
        }
    }

    /** Gives an imported schema the GUID, metadata and rules that an earlier import did not bring. */
    record SchemaCompleted(ContextId key, String guid, DataContract contract) implements Entry {
        @Override
        public void applyTo(RegistryState state, LogPosition at) {
            state.schemas().complete(this, at);
        }
    }

    record VersionAdded(VersionKey key, ContextId schema) implements Entry {
        @Override
        public void applyTo(RegistryState state, LogPosition at) {
            state.addVersion(key, schema);
        }
    }

    record VersionsDeleted(String subject, List<Integer> versions, boolean permanent) implements Entry {
        @Override
        public void applyTo(RegistryState state, LogPosition at) {
            versions.forEach(version -> state.delete(new VersionKey(subject, version), permanent, at));
        }
    }

    /** Replaces the own config of a subject or a context, or the registry's if the subject is null. */
    record ConfigSet(@Nullable String subject, SubjectConfig config) implements Entry {
        @Override
        public void applyTo(RegistryState state, LogPosition at) {
            state.setConfig(subject, config);
        }
    }

    /** Sets or removes the own mode of a subject or a context, or the registry's if the subject is null. */
    record ModeSet(@Nullable String subject, @Nullable Mode mode) implements Entry {
        @Override
        public void applyTo(RegistryState state, LogPosition at) {
            state.setMode(subject, mode);
        }
    }

    /** Gives the subject that the chain names its next chain. */
    record ChainAdded(Chain chain) implements Entry {
        @Override
        public void applyTo(RegistryState state, LogPosition at) {
            state.existing(chain.subject()).chains().add(chain);
        }
    }

    /** Keeps new schemas off the ids that another registry has given out, or that were deleted before a snapshot. */
    record IdsReserved(ContextId upTo) implements Entry {
        @Override
        public void applyTo(RegistryState state, LogPosition at) {
            state.schemas().reserve(upTo);
        }
    }

    /** In a snapshot, keeps a subject's new versions off the numbers that were deleted permanently. */
    record VersionsReserved(VersionKey upTo) implements Entry {
        @Override
        public void applyTo(RegistryState state, LogPosition at) {
            state.existing(upTo.subject()).reserve(upTo.version());
        }
    }

    /** In a snapshot, says that the documents which it replaces may still hold the texts of deleted schemas. */
    record ErasuresDue(List<LogPosition> positions) implements Entry {
        @Override
        public void applyTo(RegistryState state, LogPosition at) {
            positions.forEach(position -> state.erasuresDue().put(position, Optional.empty()));
        }
    }

    /** Says that the texts which were written at these positions are nowhere in the store any more. */
    record ErasuresDone(List<LogPosition> positions) implements Entry {
        @Override
        public void applyTo(RegistryState state, LogPosition at) {
            positions.forEach(state.erasuresDue()::remove);
        }
    }

    /** Makes its segment full, however short that is. It is alone in its commit. */
    record SegmentEnded() implements Entry {
        @Override
        public void applyTo(RegistryState state, LogPosition at) {}
    }
}
