package dev.tidemark.serde;

import dev.tidemark.registry.client.SchemaId;
import org.jspecify.annotations.Nullable;

/** The registered schema that a serializer is told to write with, in place of a value's own. */
final class PinnedSchema {
    private final SchemaCache<?> schemas;
    private final @Nullable SchemaId id;
    private final boolean strict;

    PinnedSchema(SerdeConfig config, SchemaCache<?> schemas) {
        this.schemas = schemas;
        int number = config.number("use.schema.id");
        id = number < 0 ? null : SchemaId.of(number);
        strict = config.flag(id == null ? "latest.compatibility.strict" : "id.compatibility.strict", true);
    }

    /** Returns whether the pinned schema must be able to read everything that the value's own schema allows. */
    boolean isStrict() {
        return strict;
    }

    /** Returns the schema, or null if values are written with their own. */
    @Nullable
    FetchedSchema find(String topic, @Nullable String recordName) {
        if (id != null) {
            return schemas.writable(schemas.byId(topic, id));
        }
        return schemas.usesLatest() ? schemas.writable(schemas.latest(schemas.subject(topic, recordName))) : null;
    }
}
