package dev.tidemark.server;

import dev.tidemark.language.SchemaLanguages;
import dev.tidemark.registry.ContextId;
import dev.tidemark.registry.Contexts;
import dev.tidemark.registry.SchemaDefinition;
import dev.tidemark.registry.SchemaDefinition.Reference;
import dev.tidemark.registry.SchemaRegistry;
import dev.tidemark.registry.Scope;
import dev.tidemark.server.internal.Call;
import dev.tidemark.server.internal.Parameter;
import java.util.List;
import java.util.function.Function;

/** The parameters that the registry's routes share. */
final class RegistryParameters {
    static final Parameter DELETED = Parameter.flag("deleted", "Include what is soft-deleted.");
    static final Parameter DELETED_ONLY = Parameter.flag("deletedOnly", "Only what is soft-deleted.");
    static final Parameter PREFIX = Parameter.text(
            "subjectPrefix", "Only the subjects that start with this; after :*: it is sought in every context.");
    static final Parameter NORMALIZE = Parameter.flag("normalize", "Ignore every order that has no meaning.");
    static final Parameter FORMAT =
            Parameter.text("format", "serialized gives a Protobuf schema as a descriptor in Base64.");
    static final Parameter REFERENCE_FORMAT =
            Parameter.text("referenceFormat", "qualified gives each reference's subject with its context.");

    /** How Confluent's Python client spells it. */
    private static final Parameter PYTHON_REFERENCE_FORMAT = Parameter.text("reference_format", "");

    private RegistryParameters() {}

    static Scope scope(Call call) {
        return call.flag(DELETED) ? Scope.ALL : Scope.LIVE;
    }

    static Scope listedScope(Call call) {
        return call.flag(DELETED_ONLY) ? Scope.DELETED : scope(call);
    }

    /**
     * Lists the items whose subject has the request's prefix, and may be read.
     *
     * @param absent the prefix outside a context, if the request has none
     * @param startingWith lists the items whose qualified subject starts with some text
     */
    static <T> List<T> withPrefix(
            Call call, String absent, Function<String, List<T>> startingWith, Function<T, String> subject) {
        String given = call.text(PREFIX).orElse(call.isInContext() ? "" : absent);
        List<T> items;
        if (given.startsWith(Contexts.WILDCARD)) {
            String start = given.substring(Contexts.WILDCARD.length());
            items = startingWith.apply("").stream()
                    .filter(item -> Contexts.unqualified(subject.apply(item)).startsWith(start))
                    .toList();
        } else {
            String start = Contexts.qualify(call.context(), given);
            items = startingWith.apply(start).stream()
                    .filter(item -> Contexts.of(subject.apply(item)).equals(Contexts.of(start)))
                    .toList();
        }
        return call.readable(items, subject);
    }

    /**
     * Returns a schema in the form that the request asks for.
     *
     * @param elsewhere whether it is from another context than the caller's, who could not follow its references as they
     *     are
     */
    static SchemaDefinition served(
            Call call, SchemaRegistry registry, ContextId id, SchemaDefinition schema, boolean elsewhere) {
        SchemaDefinition served = call.text(FORMAT)
                .filter(format -> SchemaLanguages.find(schema.type()).isPresent())
                .flatMap(format -> registry.parsed(id).inFormat(format))
                .map(schema::withText)
                .orElse(schema);
        if (schema.references().isEmpty() || !(elsewhere || asksForQualified(call, id))) {
            return served;
        }
        return served.withReferences(schema.references().stream()
                .map(reference -> new Reference(
                        reference.name(), Contexts.spellOut(id.context(), reference.subject()), reference.version()))
                .toList());
    }

    private static boolean asksForQualified(Call call, ContextId id) {
        return !id.context().equals(Contexts.DEFAULT)
                && call.text(REFERENCE_FORMAT)
                        .or(() -> call.text(PYTHON_REFERENCE_FORMAT))
                        .filter("qualified"::equalsIgnoreCase)
                        .isPresent();
    }
}
