package dev.tidemark.registry;

import dev.tidemark.registry.RegistryException.Reason;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A version that comes with its id, and is not checked for compatibility. It inherits no metadata or rules.
 *
 * @param number or {@link SchemaRegistry#LATEST} for the next
 * @param guid null if it is to be computed
 */
record ImportedVersion(
        String subject, int number, int id, @Nullable String guid, Candidate candidate) {
    ImportedVersion {
        if (id < 1) {
            throw new RegistryException(Reason.INVALID_SCHEMA, "Ids count from 1, so there is none " + id);
        }
        if (number < 1 && number != SchemaRegistry.LATEST) {
            throw new RegistryException(Reason.INVALID_VERSION, "Versions count from 1, so there is none " + number);
        }
        guid = guid == null ? null : Guids.parse(guid);
    }

    /**
     * Decides what to add, if anything.
     *
     * @param completes whether a schema that has the id and the text, and neither metadata nor rules, is given this
     *     one's, as when an earlier release's import has left them behind
     */
    Decision<SubjectVersion> decide(RegistryState state, boolean completes) {
        ContextId schemaKey = new ContextId(candidate.context(), id);
        DataContract contract = DataContract.of(candidate.source());
        String fingerprint = RegisteredSchema.fingerprint(candidate.structureHash(), contract);
        RegisteredSchema stored = state.schemas().get(schemaKey);
        String meaning = stored != null ? stored.fingerprint() : state.retiredFingerprint(schemaKey);
        boolean incomplete = stored != null
                && !fingerprint.equals(meaning)
                && candidate.structureHash().equals(meaning);
        if (meaning != null && !meaning.equals(fingerprint) && !(completes && incomplete)) {
            throw Registration.notPermitted("The id " + schemaKey + " has already been given to another schema");
        }
        requireGuidFree(state);
        VersionKey key = key(state);
        Optional<StoredVersion> existing = state.find(key);
        if (existing.isEmpty()) {
            candidate.requireReferences(state, Scope.ALL);
        } else if (!existing.get().schema().equals(stored)) {
            throw Registration.notPermitted("There already is a " + key + ", with the id "
                    + existing.get().schema().id());
        }
        if (stored == null) {
            List<String> guids = List.of(guid(state, fingerprint));
            return Registration.addSchema(
                    state,
                    key,
                    new Entry.SchemaAdded(schemaKey, guids, candidate.digest(), candidate.stored(contract)));
        }
        Decision<SubjectVersion> version =
                existing.isPresent() ? Decision.of(existing.get().view()) : Registration.addVersion(state, key, stored);
        if (!incomplete && (guid == null || stored.guids().contains(guid))) {
            return version;
        }
        String given = guid(state, fingerprint);
        List<Entry> entries = new ArrayList<>(version.entries());
        entries.add(new Entry.SchemaCompleted(stored.key, given, contract));
        return new Decision<>(
                new SubjectVersion(
                        subject,
                        key.version(),
                        id,
                        given,
                        contract.on(stored.source()),
                        version.result().deleted()),
                entries);
    }

    private VersionKey key(RegistryState state) {
        return number != SchemaRegistry.LATEST
                ? new VersionKey(subject, number)
                : new VersionMatcher(state, subject, candidate)
                        .asSent(Scope.LIVE, same -> same.schema().id() == id)
                        .map(StoredVersion::key)
                        .orElseGet(() -> Registration.nextKey(state, subject));
    }

    /** The text is hashed as it is, since it comes from a registry that has printed it in its own way. */
    private String guid(RegistryState state, String fingerprint) {
        SchemaDefinition source = candidate.source();
        return guid != null
                ? guid
                : Registration.freeGuid(
                        state,
                        Guids.of(candidate
                                .parsed()
                                .readableText()
                                .map(source::withText)
                                .orElse(source)),
                        fingerprint);
    }

    /** Confluent's registry gives one GUID to the same text in two contexts, whatever its references lead to there. */
    private void requireGuidFree(RegistryState state) {
        if (guid != null
                && state.schemas().withGuid(guid).stream()
                        .anyMatch(holder -> !holder.digest.equals(candidate.digest())
                                && !holder.source().equals(candidate.source()))) {
            throw Registration.notPermitted("The GUID " + guid + " has already been given to another schema");
        }
    }
}
