package dev.tidemark.activity;

/**
 * The registered schema that a message was written with.
 *
 * @param id its number or GUID, as the message gave it
 * @param type the registry's word for its language, such as {@code AVRO}
 */
public record SchemaLabel(String id, String type) {
    /** Stands for a message that named no schema. */
    public static final SchemaLabel NONE = new SchemaLabel("", "");
}
