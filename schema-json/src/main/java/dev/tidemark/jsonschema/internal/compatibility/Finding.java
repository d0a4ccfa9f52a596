package dev.tidemark.jsonschema.internal.compatibility;

/**
 * One reason why a reader's schema cannot be trusted to read what a writer's allows.
 *
 * @param path the place in the data, as in {@code $.items[*].price}; {@code [2]} is one position of an array
 * @param message is safe to print
 */
public record Finding(String path, Finding.Rule rule, String message) {
    /** What the reader asks for and the writer does not promise. Later releases may add constants. */
    public enum Rule {
        TYPE_NARROWED,
        VALUES_NARROWED,
        RANGE_NARROWED,
        MULTIPLE_NARROWED,
        LENGTH_NARROWED,
        PROPERTY_REQUIRED,
        /** The reader constrains a property in which the writer's open object allowed anything. */
        PROPERTY_ADDED,
        PROPERTY_FORBIDDEN,
        PROPERTY_COUNT_NARROWED,
        ITEM_FORBIDDEN,
        ITEM_COUNT_NARROWED,
        UNIQUE_ITEMS_REQUIRED,
        NO_ALTERNATIVE_FITS,
        /** The schemas may be compatible, but that could not be proved. */
        CANNOT_JUDGE
    }

    @Override
    public String toString() {
        return path + ": " + message + " (" + rule + ")";
    }
}
