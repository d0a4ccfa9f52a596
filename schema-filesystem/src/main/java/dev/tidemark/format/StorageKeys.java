package dev.tidemark.format;

/** The facts by which a reader describes how a file is stored, and a crawl tells a catalog. The keys are stored. */
public final class StorageKeys {
    /** The name of the file's format, if its first bytes show another than its name does. */
    public static final String FORMAT = "format";

    /** CSV's separator, as one character. */
    public static final String SEPARATOR = "separator";

    /** How many lines come before CSV's first row. */
    public static final String SKIPPED_LINES = "skippedLines";

    /** CSV's column names from left to right, one a line. */
    public static final String COLUMNS = "columns";

    /** Is present if some value of CSV is in quotes, or is a number that an engine would read only as text. */
    public static final String QUOTED = "quoted";

    /** How CSV spells null, if some value is null and not empty. */
    public static final String NULL_TEXT = "nullText";

    /** The schema in an Avro file's header. */
    public static final String AVRO_SCHEMA = "avroSchema";

    private StorageKeys() {}
}
