package dev.tidemark.server;

import dev.tidemark.json.JsonObject;
import dev.tidemark.registry.Contexts;
import dev.tidemark.registry.IdentifiedSchema;
import dev.tidemark.registry.SchemaDefinition;
import dev.tidemark.registry.SubjectVersion;
import dev.tidemark.server.internal.Answer;
import dev.tidemark.text.JsonText;

/** Writes schemas and versions in the JSON of the schema registry protocol. */
final class RegistryJson {
    private RegistryJson() {}

    /** The subject is there only to tell a client in which context the schema was found. */
    static JsonObject schema(IdentifiedSchema found, SchemaDefinition served) {
        JsonObject json =
                new JsonObject().text("subject", Contexts.isQualified(found.subject()) ? found.subject() : null);
        return withSchema(json.text("guid", found.guid()), served);
    }

    /** Answers with a schema's text alone, which need not be JSON. */
    static Answer bare(SchemaDefinition schema) {
        return Answer.encoded(schema.text());
    }

    static JsonObject subjectAndNumber(SubjectVersion version) {
        return new JsonObject().text("subject", version.subject()).number("version", version.version());
    }

    static JsonObject version(SubjectVersion version) {
        return version(version, version.schema());
    }

    static JsonObject version(SubjectVersion version, SchemaDefinition served) {
        JsonObject json =
                withSchema(subjectAndNumber(version).number("id", version.id()).text("guid", version.guid()), served);
        return version.deleted() ? json.put("deleted", true) : json;
    }

    /**
     * Omits {@code schemaType} for Avro and empty {@code references}, since the oldest clients refuse those members.
     */
    private static JsonObject withSchema(JsonObject json, SchemaDefinition schema) {
        if (!schema.type().equals(SchemaDefinition.AVRO)) {
            json.text("schemaType", schema.type());
        }
        if (!schema.references().isEmpty()) {
            json.array(
                    "references",
                    schema.references(),
                    reference -> new JsonObject()
                            .text("name", reference.name())
                            .text("subject", reference.subject())
                            .number("version", reference.version()));
        }
        json.put(
                        "metadata",
                        schema.metadata() == null ? null : schema.metadata().toJson())
                .put(
                        "ruleSet",
                        schema.ruleSet() == null ? null : schema.ruleSet().toJson());
        // A schema is full of quotes, and Jackson's writer flushes at each. That would double a lookup's encoding time.
        return json.put("schema", new JsonObject.Encoded(JsonText.quote(schema.text())));
    }
}
