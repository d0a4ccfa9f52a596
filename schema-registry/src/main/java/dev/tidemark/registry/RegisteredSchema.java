package dev.tidemark.registry;

import dev.tidemark.json.Hashes;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A schema that has an id. Equal only to itself. It may be read without the log's lock.
 *
 * <p>Three hashes tell schemas apart. The digest covers the normalized text and the names of the references. The
 * structure hash adds what those references lead to, and the fingerprint adds the metadata and rules.
 */
final class RegisteredSchema {
    final ContextId key;
    final String digest;
    final String identity;
    final String structureHash;
    /** The versions that the source's references name, in their order. */
    final List<StoredVersion> referenced;

    /**
     * The versions that have this schema, soft-deleted ones included. The schema is removed when the last of them is
     * deleted permanently.
     */
    final NavigableMap<VersionKey, StoredVersion> uses = new ConcurrentSkipListMap<>();

    /** Where the log has its text, and then any {@link Entry.SchemaCompleted} of it. The log's lock guards it. */
    final List<LogPosition> positions = new ArrayList<>(1);

    /** A hash of its canonical text, once a request with {@code normalize} has needed it. */
    volatile @Nullable String canonicalHash;

    private final @Nullable String erasedFingerprint;
    private volatile SchemaDefinition source;
    private volatile List<String> guids = List.of();

    RegisteredSchema(ContextId key, String digest, SchemaDefinition source, List<StoredVersion> referenced) {
        this.key = key;
        this.digest = digest;
        this.identity = Candidate.identity(key.context(), source, digest);
        this.source = source;
        this.referenced = List.copyOf(referenced);
        this.structureHash = structureHash(digest, referenced);
        this.erasedFingerprint = null;
    }

    /** Stands in for a schema whose text is gone, from its place in the log until the entry that deletes it. */
    RegisteredSchema(Entry.SchemaErased erased) {
        this.key = erased.key();
        this.digest = erased.structureHash();
        this.identity = digest;
        this.source = new SchemaDefinition("", "", List.of());
        this.referenced = List.of();
        this.structureHash = digest;
        this.erasedFingerprint = erased.fingerprint();
    }

    static String structureHash(String digest, List<StoredVersion> referenced) {
        return referenced.isEmpty()
                ? digest
                : Hashes.ofChars(referenced.stream()
                        .map(target -> target.schema().structureHash)
                        .sorted()
                        .collect(Collectors.joining("", digest, "")));
    }

    static String fingerprint(String structureHash, DataContract contract) {
        return contract.equals(DataContract.NONE)
                ? structureHash
                : Hashes.ofChars(structureHash + contract.metadata().toJson() + contract.ruleSet());
    }

    String fingerprint() {
        return erasedFingerprint != null ? erasedFingerprint : fingerprint(structureHash, contract());
    }

    int id() {
        return key.id();
    }

    SchemaDefinition source() {
        return source;
    }

    DataContract contract() {
        return DataContract.of(source);
    }

    /** Returns the GUID that is served with it. */
    String guid() {
        return guids.get(0);
    }

    /** Returns all that name it, the newest first. An import can add one. */
    List<String> guids() {
        return guids;
    }

    boolean isErased() {
        return erasedFingerprint != null;
    }

    void addGuid(String guid) {
        guids = guids.isEmpty()
                ? List.of(guid)
                : Stream.concat(Stream.of(guid), guids.stream()).distinct().toList();
    }

    void complete(DataContract contract) {
        source = contract.on(source);
    }

    /** Returns the first subject that has it and passes a test, or null. */
    @Nullable
    String subject(Predicate<String> wanted) {
        for (VersionKey use : uses.keySet()) {
            if (wanted.test(use.subject())) {
                return use.subject();
            }
        }
        return null;
    }

    boolean isIn(String subject) {
        VersionKey use = uses.ceilingKey(new VersionKey(subject, 0));
        return use != null && use.subject().equals(subject);
    }
}
