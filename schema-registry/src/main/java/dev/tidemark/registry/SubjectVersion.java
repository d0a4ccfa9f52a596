package dev.tidemark.registry;

/**
 * One version of a subject.
 *
 * @param id the schema's id, which is the same under every subject of a context
 * @param guid names the schema in every context
 * @param deleted whether it is soft-deleted
 */
public record SubjectVersion(
        String subject, int version, int id, String guid, SchemaDefinition schema, boolean deleted) {
    public ContextId contextId() {
        return new ContextId(Contexts.of(subject), id);
    }
}
