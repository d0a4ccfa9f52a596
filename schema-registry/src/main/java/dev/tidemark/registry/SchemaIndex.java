package dev.tidemark.registry;

import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The schemas of all contexts, by id, by GUID and by content. The log's lock guards it, but for {@link #get}, {@link
 * #withGuid} and {@link #hasContexts}.
 */
final class SchemaIndex {
    private final Map<ContextId, RegisteredSchema> byId = new ConcurrentHashMap<>();
    /** A schema has one GUID in all contexts. The lists are immutable. */
    private final Map<String, List<RegisteredSchema>> byGuid = new ConcurrentHashMap<>();
    /** One text can have several ids: in other contexts, with other metadata, or from an import. */
    private final Map<String, List<RegisteredSchema>> byIdentity = new HashMap<>();

    private final NavigableMap<String, Integer> highestIds = new ConcurrentSkipListMap<>();

    /** Returns the schema that has an id, or null. */
    @Nullable
    RegisteredSchema get(ContextId key) {
        RegisteredSchema schema = byId.get(key);
        if (schema != null || key.context().equals(Contexts.DEFAULT)) {
            return schema;
        }
        // Format 1 had no contexts, so a subject whose name looks qualified has ids of the default one.
        schema = byId.get(new ContextId(Contexts.DEFAULT, key.id()));
        return schema != null && schema.subject(name -> Contexts.of(name).equals(key.context())) != null
                ? schema
                : null;
    }

    List<RegisteredSchema> withGuid(String guid) {
        return byGuid.getOrDefault(guid, List.of());
    }

    /** Returns the schemas of any context that have a candidate's text, first those that are also spelled like it. */
    List<RegisteredSchema> like(Candidate candidate) {
        return byIdentity.getOrDefault(candidate.identity(), List.of()).stream()
                .sorted(Comparator.comparing(schema -> !schema.digest.equals(candidate.digest())))
                .toList();
    }

    Collection<RegisteredSchema> all() {
        return byId.values();
    }

    /** Returns the highest id that each context has given out or reserved. */
    NavigableMap<String, Integer> highestIds() {
        return highestIds;
    }

    /** Tells whether any context but the default one has had a schema. */
    boolean hasContexts() {
        return highestIds.higherKey(Contexts.DEFAULT) != null;
    }

    int highestId(String context) {
        return highestIds.getOrDefault(context, 0);
    }

    void reserve(ContextId upTo) {
        highestIds.merge(upTo.context(), upTo.id(), Math::max);
    }

    /** @param guids newest first; if there are none, the schema gets the one that follows from its text */
    void add(RegisteredSchema schema, List<String> guids, LogPosition at) {
        if (byId.containsKey(schema.key)) {
            throw new IllegalArgumentException("id " + schema.key + " is given twice");
        }
        if (guids.isEmpty()) {
            String usual = Guids.of(schema.source());
            boolean taken =
                    withGuid(usual).stream().anyMatch(other -> !other.structureHash.equals(schema.structureHash));
            addGuid(schema, taken ? Guids.alternative(schema.structureHash) : usual);
        }
        for (int i = guids.size() - 1; i >= 0; i--) {
            addGuid(schema, guids.get(i));
        }
        schema.positions.add(at);
        byIdentity.merge(schema.identity, List.of(schema), SchemaIndex::joined);
        byId.put(schema.key, schema);
        reserve(schema.key);
    }

    void complete(Entry.SchemaCompleted entry, LogPosition at) {
        RegisteredSchema schema = existing(entry.key());
        schema.complete(entry.contract());
        schema.positions.add(at);
        addGuid(schema, entry.guid());
    }

    void remove(RegisteredSchema schema) {
        byId.remove(schema.key);
        byIdentity.computeIfPresent(schema.identity, (unused, same) -> without(same, schema));
        schema.guids().forEach(guid -> byGuid.computeIfPresent(guid, (unused, same) -> without(same, schema)));
    }

    RegisteredSchema existing(ContextId key) {
        RegisteredSchema schema = byId.get(key);
        if (schema == null) {
            throw new IllegalArgumentException("an entry has the unknown id " + key);
        }
        return schema;
    }

    private void addGuid(RegisteredSchema schema, String guid) {
        schema.addGuid(guid);
        byGuid.merge(guid, List.of(schema), SchemaIndex::joined);
    }

    private static List<RegisteredSchema> joined(List<RegisteredSchema> first, List<RegisteredSchema> second) {
        return Stream.concat(first.stream(), second.stream()).distinct().toList();
    }

    private static @Nullable List<RegisteredSchema> without(List<RegisteredSchema> schemas, RegisteredSchema gone) {
        List<RegisteredSchema> rest =
                schemas.stream().filter(schema -> !schema.equals(gone)).toList();
        return rest.isEmpty() ? null : rest;
    }
}
