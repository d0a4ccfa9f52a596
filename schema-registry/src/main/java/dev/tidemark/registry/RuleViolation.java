package dev.tidemark.registry;

/**
 * One reason to refuse a schema.
 *
 * @param path the place in the data, as in {@code $.items[*].price}
 * @param rule the name of the rule that is broken
 * @param version the version that the schema conflicts with, or {@link #NO_VERSION}
 */
public record RuleViolation(String path, String rule, int version, String message) {
    /** For a fault of the schema by itself. */
    public static final int NO_VERSION = 0;

    @Override
    public String toString() {
        return path + ": " + message + " (rule " + rule + (version == NO_VERSION ? "" : ", version " + version) + ")";
    }
}
