package dev.tidemark.server;

import dev.tidemark.internal.json.JsonObject;
import dev.tidemark.registry.SchemaDefinition;
import dev.tidemark.registry.SchemaType;
import dev.tidemark.registry.SubjectVersion;
import java.util.stream.Collectors;

/** Schemas and versions as the protocol writes them. */
final class RegistryJson {
    private RegistryJson() {}

    static JsonObject schema(SchemaDefinition schema) {
        return withSchema(new JsonObject(), schema);
    }

    static JsonObject subjectAndNumber(SubjectVersion version) {
        return new JsonObject().text("subject", version.subject()).number("version", version.version());
    }

    static JsonObject version(SubjectVersion version) {
        JsonObject json = withSchema(subjectAndNumber(version).number("id", version.id()), version.schema());
        return version.deleted() ? json.json("deleted", true) : json;
    }

    /** The oldest clients know only Avro and no references, and refuse other members. */
    private static JsonObject withSchema(JsonObject json, SchemaDefinition schema) {
        if (schema.type() != SchemaType.AVRO) {
            json.text("schemaType", schema.type().name());
        }
        if (!schema.references().isEmpty()) {
            json.json(
                    "references",
                    schema.references().stream()
                            .map(reference -> new JsonObject()
                                    .text("name", reference.name())
                                    .text("subject", reference.subject())
                                    .number("version", reference.version())
                                    .toString())
                            .collect(Collectors.joining(",", "[", "]")));
        }
        return json.text("schema", schema.text());
    }
}
