package dev.tidemark.registry;

import dev.tidemark.language.ParsedSchema;
import dev.tidemark.language.SchemaLanguages;
import dev.tidemark.registry.RegistryException.Reason;
import dev.tidemark.registry.SchemaDefinition.Reference;
import dev.tidemark.text.Failures;
import dev.tidemark.text.JsonText;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/**
 * A schema's references, followed to the versions that they name.
 *
 * @param source the schema, with each reference to the latest version replaced by that version's number
 * @param targets in the order of the source's references
 */
record References(SchemaDefinition source, List<StoredVersion> targets) {
    private record Visit(String name, RegisteredSchema schema, boolean leaving) {}

    static References of(RegisteredSchema schema) {
        return new References(schema.source(), schema.referenced);
    }

    /**
     * Follows the references of a schema in a context.
     *
     * @throws RegistryException if one names no version in the scope, or a schema of another type
     */
    static References resolve(RegistryState state, String context, SchemaDefinition source, Scope scope) {
        List<Reference> pinned = new ArrayList<>();
        List<StoredVersion> targets = new ArrayList<>();
        for (Reference reference : source.references()) {
            StoredVersion target;
            try {
                boolean latest = reference.version() == SchemaRegistry.LATEST;
                String subject = state.qualify(context, reference.subject());
                target = state.version(subject, reference.version(), latest ? Scope.LIVE : scope);
            } catch (RegistryException e) {
                throw invalid(reference.name(), "leads nowhere. " + e.getMessage());
            }
            if (!target.schema().source().type().equals(source.type())) {
                throw invalid(reference.name(), "names " + target.key() + ", which is not of type " + source.type());
            }
            pinned.add(new Reference(reference.name(), reference.subject(), target.number()));
            targets.add(target);
        }
        return new References(source.withReferences(pinned), targets);
    }

    /**
     * Returns the subjects that the references of a schema in a context lead to, directly or not, nearest first. Some
     * may not exist.
     */
    static List<String> subjects(RegistryState state, String context, List<Reference> references) {
        Set<String> subjects = new LinkedHashSet<>();
        List<RegisteredSchema> found = new ArrayList<>();
        for (Reference reference : references) {
            String subject = state.qualify(context, reference.subject());
            subjects.add(subject);
            (reference.version() == SchemaRegistry.LATEST
                            ? state.latest(subject)
                            : state.find(new VersionKey(subject, reference.version())))
                    .ifPresent(target -> found.add(target.schema()));
        }
        subjects.addAll(subjects(found));
        return List.copyOf(subjects);
    }

    /** Returns the subjects that registered schemas refer to, directly or not, nearest first. */
    static List<String> subjects(List<RegisteredSchema> schemas) {
        Set<String> subjects = new LinkedHashSet<>();
        Set<RegisteredSchema> seen = new HashSet<>(schemas);
        Deque<RegisteredSchema> pending = new ArrayDeque<>(schemas);
        while (!pending.isEmpty()) {
            for (StoredVersion target : pending.remove().referenced) {
                subjects.add(target.key().subject());
                if (seen.add(target.schema())) {
                    pending.add(target.schema());
                }
            }
        }
        return List.copyOf(subjects);
    }

    /** Throws {@link RegistryException} if the text is not a schema, or its language is not on the class path. */
    ParsedSchema parse() {
        try {
            return SchemaLanguages.named(source.type()).parse(source.text(), texts());
        } catch (IllegalArgumentException e) {
            throw new RegistryException(Reason.INVALID_SCHEMA, Failures.describe(e));
        }
    }

    /**
     * Returns the text of every schema that is referred to, directly or not, by name, each after those that it uses. If
     * a name stands for two, the first that is met counts, as in Confluent's registry and clients.
     */
    Map<String, String> texts() {
        return texts(conflict -> {});
    }

    /** Throws if a name stands for two schemas. Only an import may bring such a schema. */
    void requireOneSchemaPerName() {
        texts(conflict -> {
            throw conflict;
        });
    }

    private Map<String, String> texts(Consumer<RegistryException> conflicts) {
        Map<String, String> texts = new LinkedHashMap<>();
        Map<String, RegisteredSchema> seen = new HashMap<>();
        Deque<Visit> visits = new ArrayDeque<>();
        push(visits);
        while (!visits.isEmpty()) {
            Visit visit = visits.pop();
            RegisteredSchema namesake = seen.putIfAbsent(visit.name(), visit.schema());
            if (visit.leaving()) {
                texts.put(visit.name(), visit.schema().source().text());
            } else if (namesake == null) {
                visits.push(new Visit(visit.name(), visit.schema(), true));
                of(visit.schema()).push(visits);
            } else if (!namesake.structureHash.equals(visit.schema().structureHash)) {
                conflicts.accept(invalid(
                        visit.name(),
                        "stands for two schemas, with the ids " + namesake.key + " and " + visit.schema().key
                                + "; make every schema that has this reference name the same version"));
            }
        }
        return Collections.unmodifiableMap(texts);
    }

    private void push(Deque<Visit> visits) {
        for (int i = targets.size() - 1; i >= 0; i--) {
            visits.push(
                    new Visit(source.references().get(i).name(), targets.get(i).schema(), false));
        }
    }

    private static RegistryException invalid(String name, String cause) {
        return new RegistryException(Reason.INVALID_SCHEMA, "The reference " + JsonText.quote(name) + " " + cause);
    }
}
