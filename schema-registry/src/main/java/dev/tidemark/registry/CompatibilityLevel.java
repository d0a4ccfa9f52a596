package dev.tidemark.registry;

/** What a new version must be compatible with. A plain level looks at the latest version, a transitive one at all. */
public enum CompatibilityLevel {
    /** It need only be valid. */
    NONE,
    /** It must read data written with the old. */
    BACKWARD,
    BACKWARD_TRANSITIVE,
    /** The old must read data written with it. */
    FORWARD,
    FORWARD_TRANSITIVE,
    /** Both. */
    FULL,
    FULL_TRANSITIVE;

    boolean isBackward() {
        return this != NONE && this != FORWARD && this != FORWARD_TRANSITIVE;
    }

    boolean isForward() {
        return this != NONE && this != BACKWARD && this != BACKWARD_TRANSITIVE;
    }

    boolean isTransitive() {
        return this == BACKWARD_TRANSITIVE || this == FORWARD_TRANSITIVE || this == FULL_TRANSITIVE;
    }
}
