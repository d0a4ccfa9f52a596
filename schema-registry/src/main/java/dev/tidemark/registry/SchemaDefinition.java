package dev.tidemark.registry;

import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * A schema as it is registered: its text, and the registered versions that the text refers to.
 *
 * @param type the {@link dev.tidemark.language.SchemaLanguage#schemaType} of its language, which is put in capitals
 * @param metadata null for none, in which case a new version inherits the previous one's
 * @param ruleSet null for none, and inherited likewise
 */
public record SchemaDefinition(
        String type,
        String text,
        List<Reference> references,
        @Nullable Metadata metadata,
        @Nullable RuleSet ruleSet) {
    /** The type that the protocol assumes where none is given. */
    public static final String AVRO = "AVRO";

    public static final String JSON = "JSON";

    /**
     * A registered version that a schema uses.
     *
     * @param name what the text calls it: an Avro type's full name, or the target of a JSON Schema's {@code $ref}
     * @param subject in the context of the schema that refers to it, unless it is {@linkplain Contexts qualified}
     * @param version a number, or {@link SchemaRegistry#LATEST}, which becomes a number on registration
     */
    public record Reference(String name, String subject, int version) {}

    public SchemaDefinition {
        type = type.toUpperCase(Locale.ROOT);
        references = List.copyOf(references);
    }

    public SchemaDefinition(String type, String text, List<Reference> references) {
        this(type, text, references, null, null);
    }

    public static SchemaDefinition avro(String text, Reference... references) {
        return new SchemaDefinition(AVRO, text, List.of(references));
    }

    public static SchemaDefinition json(String text, Reference... references) {
        return new SchemaDefinition(JSON, text, List.of(references));
    }

    public SchemaDefinition withText(String newText) {
        return new SchemaDefinition(type, newText, references, metadata, ruleSet);
    }

    public SchemaDefinition withReferences(List<Reference> newReferences) {
        return new SchemaDefinition(type, text, newReferences, metadata, ruleSet);
    }

    public SchemaDefinition withMetadata(@Nullable Metadata newMetadata) {
        return new SchemaDefinition(type, text, references, newMetadata, ruleSet);
    }

    public SchemaDefinition withRuleSet(@Nullable RuleSet newRuleSet) {
        return new SchemaDefinition(type, text, references, metadata, newRuleSet);
    }
}
