package dev.tidemark.avro.internal.compatibility;

/**
 * One reason why a reader cannot read a writer's data.
 *
 * @param path the place in the data, as in {@code $.items[*].price}
 * @param message does not repeat the path, and is safe to print
 */
public record AvroFinding(String path, Rule rule, String message) {
    /** The rules of schema resolution. All but the last have the names that Avro's own library gives them. */
    public enum Rule {
        TYPE_MISMATCH,
        NAME_MISMATCH,
        FIXED_SIZE_MISMATCH,
        MISSING_ENUM_SYMBOLS,
        MISSING_UNION_BRANCH,
        READER_FIELD_MISSING_DEFAULT_VALUE,
        /** The bytes can be read, but would mean another value: a decimal's scale or a time's unit differs. */
        LOGICAL_TYPE_MISMATCH
    }
}
