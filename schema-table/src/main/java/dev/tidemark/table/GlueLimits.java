package dev.tidemark.table;

/** The most that Glue takes in a table. It holds Iceberg tables to the same, since it keeps a copy of their columns. */
public final class GlueLimits {
    public static final int COLUMN_NAME_BYTES = 255;
    public static final int COLUMN_TYPE_BYTES = 131_072;
    public static final int COLUMN_COMMENT_CHARS = 255;
    public static final int DESCRIPTION_CHARS = 2_048;

    private GlueLimits() {}
}
