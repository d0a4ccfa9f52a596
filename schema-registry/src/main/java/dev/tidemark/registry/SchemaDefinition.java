package dev.tidemark.registry;

import java.util.List;

/** A schema as it is registered: its text, and the registered versions that the text refers to. */
public record SchemaDefinition(SchemaType type, String text, List<Reference> references) {
    /**
     * A registered version that a schema uses.
     *
     * @param name what the text calls it: an Avro type's full name, or the target of a JSON Schema's {@code $ref}
     * @param version a number, or {@link SchemaRegistry#LATEST}, which becomes a number on registration
     */
    public record Reference(String name, String subject, int version) {}

    public SchemaDefinition {
        references = List.copyOf(references);
    }

    public static SchemaDefinition avro(String text, Reference... references) {
        return new SchemaDefinition(SchemaType.AVRO, text, List.of(references));
    }

    public static SchemaDefinition json(String text, Reference... references) {
        return new SchemaDefinition(SchemaType.JSON, text, List.of(references));
    }
}
