package dev.tidemark.registry.client;

import java.util.UUID;

/** How a message names its schema. {@code toString} gives the bare number or GUID. */
public sealed interface SchemaId {
    static SchemaId of(int number) {
        return new Numeric(number);
    }

    static SchemaId of(UUID guid) {
        return new Guid(guid);
    }

    /** An id that is unique only within one context of one registry. */
    record Numeric(int number) implements SchemaId {
        @Override
        public String toString() {
            return Integer.toString(number);
        }
    }

    /** An id that is derived from the schema's content, and so means the same in every context. */
    record Guid(UUID guid) implements SchemaId {
        @Override
        public String toString() {
            return guid.toString();
        }
    }
}
