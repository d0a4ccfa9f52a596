package dev.tidemark.registry.client;

import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A schema as a registry holds it.
 *
 * @param type {@link #AVRO}, {@link #JSON}, {@link #PROTOBUF}, or another that the registry knows
 * @param metadata the JSON of its {@code metadata}, or null if that is missing or empty
 * @param ruleSet the JSON of its {@code ruleSet}, or null if that is missing or empty
 * @param guid null if the registry has no GUIDs. It is never sent.
 * @param context what starts the subjects of the context that it was found in, such as {@code :.sales:}, or "" for the
 *     client's own context. A reference to an unqualified subject stays in that context. It is never sent.
 */
public record RemoteSchema(
        String type,
        String text,
        List<RemoteSchema.Reference> references,
        @Nullable String metadata,
        @Nullable String ruleSet,
        @Nullable UUID guid,
        String context) {
    public static final String AVRO = "AVRO";
    public static final String JSON = "JSON";
    public static final String PROTOBUF = "PROTOBUF";

    /** Another registered schema, which the text calls by this name. */
    public record Reference(String name, String subject, int version) {}

    public RemoteSchema {
        references = List.copyOf(references);
    }

    public RemoteSchema(String type, String text, List<RemoteSchema.Reference> references) {
        this(type, text, references, null, null, null, "");
    }

    public static RemoteSchema avro(String text) {
        return new RemoteSchema(AVRO, text, List.of());
    }

    public static RemoteSchema json(String text) {
        return new RemoteSchema(JSON, text, List.of());
    }

    public RemoteSchema withMetadata(String json) {
        return new RemoteSchema(type, text, references, json, ruleSet, null, context);
    }

    public RemoteSchema withRuleSet(String json) {
        return new RemoteSchema(type, text, references, metadata, json, null, context);
    }
}
