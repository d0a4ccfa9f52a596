package dev.tidemark.registry;

/**
 * One version of a subject.
 *
 * @param id the schema's id, which is the same under every subject
 * @param deleted whether it is soft-deleted
 */
public record SubjectVersion(String subject, int version, int id, SchemaDefinition schema, boolean deleted) {}
