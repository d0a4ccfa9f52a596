package dev.tidemark.registry;

/** Which writes a subject, or the whole registry, takes. */
public enum Mode {
    READWRITE,
    READONLY,
    /** Versions come with their ids, and are not checked for compatibility. */
    IMPORT;

    /** Returns the mode of a name in any case, or throws a {@link RegistryException} that lists them. */
    public static Mode parse(String name) {
        return Names.constant(Mode.class, name, RegistryException.Reason.INVALID_MODE, "mode");
    }
}
