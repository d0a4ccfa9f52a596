package dev.tidemark.registry;

import dev.tidemark.registry.RegistryException.Reason;
import dev.tidemark.text.JsonText;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The state that results from replaying the log, indexed so that no single write or lookup searches more than one
 * subject. Only log entries change it. The log's lock guards all of it but what {@link SchemaIndex} says.
 */
final class RegistryState {
    /** About how many bytes of the log an entry takes, besides any schema's text. */
    static final int ENTRY_BYTES = 200;

    private final SchemaIndex schemas = new SchemaIndex();
    private final NavigableMap<String, Subject> subjects = new TreeMap<>();
    private final Map<VersionKey, Set<RegisteredSchema>> referrers = new HashMap<>();
    /** By subject or context. The null key holds the registry's own. */
    private final Map<@Nullable String, SubjectConfig> configs = new HashMap<>();

    private final Map<@Nullable String, Mode> modes = new HashMap<>();
    private final NavigableMap<LogPosition, Optional<Entry.SchemaErased>> erasuresDue = new TreeMap<>();
    private final RegistryHistory history;

    private long schemaBytes;

    RegistryState(RegistryHistory history) {
        this.history = history;
    }

    SchemaIndex schemas() {
        return schemas;
    }

    RegistryHistory history() {
        return history;
    }

    /**
     * Returns where the store may still have the text or metadata of a schema that was deleted permanently, each with
     * the entry to put in its place, if one is needed.
     */
    NavigableMap<LogPosition, Optional<Entry.SchemaErased>> erasuresDue() {
        return erasuresDue;
    }

    /** Returns what an id stood for, if it was deleted permanently. */
    @Nullable
    String retiredFingerprint(ContextId id) {
        return id.id() > schemas.highestId(id.context()) ? null : history.retiredFingerprint(id);
    }

    /** Estimates the size of a snapshot of this state. */
    long bytes() {
        return schemaBytes + (long) ENTRY_BYTES * (configs.size() + modes.size());
    }

    /**
     * Returns the registry's spelling of a name that is given within a context. A subject of format 1 keeps whatever
     * spelling it has.
     */
    String qualify(String context, String name) {
        return Contexts.isQualified(name) && subjects.containsKey(name) ? name : Contexts.qualify(context, name);
    }

    /** Returns the subject that a name stands for. An alias of an alias is not followed. */
    String followAlias(String name) {
        String alias = ownConfig(name).alias();
        return alias == null ? name : qualify(Contexts.of(name), alias);
    }

    /** Returns the subjects of other contexts that have an unqualified name, unless the default context has it. */
    List<String> namesakes(String name) {
        return Contexts.isQualified(name) || subjects.containsKey(name)
                ? List.of()
                : schemas.highestIds().keySet().stream()
                        .map(context -> Contexts.qualify(context, name))
                        .filter(subjects::containsKey)
                        .toList();
    }

    NavigableMap<String, Subject> subjects() {
        return subjects;
    }

    /** Returns a subject, which must have a live version if that is the scope. */
    Subject subject(String name, Scope scope) {
        Subject subject = subjects.get(name);
        if (subject == null || (scope == Scope.LIVE && subject.isDeleted())) {
            throw new RegistryException(
                    Reason.SUBJECT_NOT_FOUND,
                    "Subject " + JsonText.quote(name) + " not found" + (subject == null ? "" : "; it is soft-deleted"));
        }
        return subject;
    }

    Optional<StoredVersion> find(VersionKey key) {
        return Optional.ofNullable(subjects.get(key.subject()))
                .map(subject -> subject.in(Scope.ALL).get(key.version()));
    }

    /** Returns a version by its number or as {@link SchemaRegistry#LATEST}, or throws with the range that exists. */
    StoredVersion version(String subject, int number, Scope scope) {
        if (number < 1 && number != SchemaRegistry.LATEST) {
            throw new RegistryException(Reason.INVALID_VERSION, "Versions count from 1, so there is none " + number);
        }
        NavigableMap<Integer, StoredVersion> versions = subject(subject, scope).in(scope);
        StoredVersion found =
                versions.get(number == SchemaRegistry.LATEST && !versions.isEmpty() ? versions.lastKey() : number);
        if (found == null) {
            throw new RegistryException(
                    Reason.VERSION_NOT_FOUND,
                    "Version " + number + " not found in subject " + JsonText.quote(subject)
                            + (versions.isEmpty()
                                    ? ""
                                    : "; its first is " + versions.firstKey() + " and its latest is "
                                            + versions.lastKey()));
        }
        return found;
    }

    Stream<Map.Entry<String, Subject>> startingWith(String prefix) {
        return subjects.tailMap(prefix).entrySet().stream()
                .takeWhile(subject -> subject.getKey().startsWith(prefix));
    }

    Optional<StoredVersion> latest(String subject) {
        return Optional.ofNullable(subjects.get(subject))
                .map(found -> found.in(Scope.LIVE).lastEntry())
                .map(Map.Entry::getValue);
    }

    Set<RegisteredSchema> referrers(VersionKey key) {
        return referrers.getOrDefault(key, Set.of());
    }

    SubjectConfig ownConfig(@Nullable String subject) {
        return configs.getOrDefault(subject, SubjectConfig.UNSET);
    }

    /** Returns the config in force: each part is the subject's own, else its context's, else the registry's. */
    SubjectConfig config(@Nullable String subject) {
        return ownConfig(subject).over(ownConfig(contextOwner(subject))).over(ownConfig(null));
    }

    Policy policy(@Nullable String subject) {
        return Policy.of(config(subject));
    }

    Optional<Mode> ownMode(@Nullable String subject) {
        return Optional.ofNullable(modes.get(subject));
    }

    Mode mode(@Nullable String subject) {
        return ownMode(subject)
                .or(() -> ownMode(contextOwner(subject)))
                .or(() -> ownMode(null))
                .orElse(Mode.READWRITE);
    }

    /** Returns the subjects and contexts that have a config or a mode of their own, in order. */
    List<String> configured() {
        return Stream.concat(configs.keySet().stream(), modes.keySet().stream())
                .filter(Objects::nonNull)
                .distinct()
                .sorted()
                .toList();
    }

    void requireWritable(@Nullable String subject) {
        if (mode(subject) == Mode.READONLY) {
            throw new RegistryException(Reason.NOT_PERMITTED, Names.describe(subject) + " is in READONLY mode");
        }
    }

    void addSchema(Entry.SchemaAdded added, LogPosition at) {
        List<StoredVersion> targets = added.source().references().stream()
                .map(reference -> existing(
                        new VersionKey(qualify(added.key().context(), reference.subject()), reference.version())))
                .toList();
        RegisteredSchema schema = new RegisteredSchema(added.key(), added.digest(), added.source(), targets);
        schemas.add(schema, added.guids(), at);
        targets.forEach(target -> referrers
                .computeIfAbsent(target.key(), unused -> new LinkedHashSet<>())
                .add(schema));
    }

    void addVersion(VersionKey key, ContextId id) {
        RegisteredSchema schema = schemas.existing(id);
        if (find(key).isPresent()) {
            throw new IllegalArgumentException(key + " is given twice");
        }
        if (Contexts.isQualified(key.subject())) {
            schemas.reserve(new ContextId(Contexts.of(key.subject()), id.id()));
        }
        schemaBytes += ENTRY_BYTES + (schema.uses.isEmpty() ? bytesOf(schema) : 0);
        put(new StoredVersion(key, schema, false));
    }

    void delete(VersionKey key, boolean permanent, LogPosition at) {
        RegisteredSchema schema = existing(key).schema();
        if (!permanent) {
            put(new StoredVersion(key, schema, true));
            return;
        }
        Subject subject = existing(key.subject());
        subject.remove(key.version());
        if (subject.in(Scope.ALL).isEmpty()) {
            subjects.remove(key.subject());
        }
        schema.uses.remove(key);
        schemaBytes -= ENTRY_BYTES;
        if (schema.uses.isEmpty()) {
            retire(schema, at);
        }
    }

    void setConfig(@Nullable String subject, SubjectConfig config) {
        configs.compute(subject, (unused, old) -> config.equals(SubjectConfig.UNSET) ? null : config);
    }

    void setMode(@Nullable String subject, @Nullable Mode mode) {
        modes.compute(subject, (unused, old) -> mode);
    }

    Subject existing(String name) {
        Subject subject = subjects.get(name);
        if (subject == null) {
            throw new IllegalArgumentException("an entry has the unknown subject " + JsonText.quote(name));
        }
        return subject;
    }

    private void put(StoredVersion version) {
        subjects.computeIfAbsent(version.key().subject(), unused -> new Subject())
                .put(version);
        version.schema().uses.put(version.key(), version);
    }

    private void retire(RegisteredSchema schema, LogPosition at) {
        schemas.remove(schema);
        schemaBytes -= bytesOf(schema);
        String fingerprint = schema.fingerprint();
        history.retire(schema.key, fingerprint, at);
        schema.positions.forEach(position -> erasuresDue.put(position, Optional.empty()));
        erasuresDue.put(
                schema.positions.get(0),
                Optional.of(new Entry.SchemaErased(schema.key, schema.guids(), schema.structureHash, fingerprint)));
        for (StoredVersion target : schema.referenced) {
            referrers.computeIfPresent(
                    target.key(), (unused, users) -> users.remove(schema) && users.isEmpty() ? null : users);
        }
    }

    private static long bytesOf(RegisteredSchema schema) {
        return (long) ENTRY_BYTES + schema.source().text().length();
    }

    private static @Nullable String contextOwner(@Nullable String subject) {
        return subject == null ? null : Contexts.owner(Contexts.of(subject));
    }

    private StoredVersion existing(VersionKey key) {
        return find(key).orElseThrow(() -> new IllegalArgumentException("there is no " + key));
    }
}
