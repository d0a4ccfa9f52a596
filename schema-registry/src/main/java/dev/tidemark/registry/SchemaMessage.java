package dev.tidemark.registry;

import dev.tidemark.json.JsonCursor;
import dev.tidemark.registry.RegistryException.Reason;
import dev.tidemark.registry.SchemaDefinition.Reference;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A schema as the protocol carries it, in a request or an answer.
 *
 * @param schema its text is empty if the message has none
 * @param id 0 or -1 if the message has none
 * @param version 0 if the message has none
 * @param aliases the names that stand for its subject, in a list that was asked for them
 */
public record SchemaMessage(
        SchemaDefinition schema,
        int id,
        int version,
        @Nullable String guid,
        @Nullable String subject,
        List<String> aliases) {
    /** Reads a message, or throws {@link IllegalArgumentException} or {@link RegistryException}. */
    public static SchemaMessage read(JsonCursor json) {
        Reader reader = new Reader(json);
        json.forEachMember(reader::read);
        return new SchemaMessage(
                new SchemaDefinition(reader.type, reader.text, reader.references, reader.metadata, reader.ruleSet),
                reader.id,
                reader.version,
                reader.guid,
                reader.subject,
                reader.aliases);
    }

    public boolean hasId() {
        return id > 0;
    }

    private static final class Reader {
        private final JsonCursor json;
        private String type = SchemaDefinition.AVRO;
        private String text = "";
        private List<Reference> references = List.of();
        private @Nullable Metadata metadata;
        private @Nullable RuleSet ruleSet;
        private @Nullable String guid;
        private @Nullable String subject;
        private List<String> aliases = List.of();
        private int id;
        private int version;

        Reader(JsonCursor json) {
            this.json = json;
        }

        void read(String key) {
            switch (key) {
                case "schema" -> {
                    if (!json.isText()) {
                        throw new RegistryException(
                                Reason.INVALID_SCHEMA, "\"schema\" must be a string that holds the schema's text");
                    }
                    text = json.text();
                }
                case "schemaType" -> type = json.text().isEmpty() ? SchemaDefinition.AVRO : json.text();
                case "id" -> id = json.intValue();
                case "version" -> version = json.intValue();
                case "guid" -> guid = json.text().isEmpty() ? null : json.text();
                case "subject" -> subject = json.text();
                case "aliases" -> aliases = json.list(JsonCursor::text);
                case "references" -> references = json.list(Reader::reference);
                case "metadata" -> metadata = Metadata.read(json);
                case "ruleSet" -> ruleSet = RuleSet.read(json);
                case "schemaTagsToAdd", "schemaTagsToRemove", "propagateSchemaTags" -> {
                    // Dropping a tag in silence could leave a field unencrypted.
                    if (json.isFlag() ? json.flag() : json.skipFilled()) {
                        throw new RegistryException(
                                Reason.INVALID_SCHEMA,
                                "\"" + key
                                        + "\" is not supported; put the tags in the schema's text, or in its metadata");
                    }
                }
                default -> json.skip();
            }
        }

        private static Reference reference(JsonCursor json) {
            Map<String, String> texts = new HashMap<>();
            Map<String, Integer> numbers = new HashMap<>();
            json.forEachMember(key -> {
                switch (key) {
                    case "name", "subject" -> texts.put(key, json.text());
                    case "version" -> numbers.put(key, json.intValue());
                    default -> json.skip();
                }
            });
            return new Reference(
                    json.needed(texts.get("name"), "name"),
                    json.needed(texts.get("subject"), "subject"),
                    json.needed(numbers.get("version"), "version"));
        }
    }
}
