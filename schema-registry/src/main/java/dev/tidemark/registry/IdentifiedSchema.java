package dev.tidemark.registry;

/**
 * A schema that was found by its id or GUID.
 *
 * @param subject one that has it, and that the caller may see
 */
public record IdentifiedSchema(ContextId id, String guid, String subject, SchemaDefinition schema) {}
