package dev.tidemark.profile;

import org.jspecify.annotations.Nullable;

/**
 * Why a query engine would not get the records that Tidemark has read. Engines take every file in a table's folder,
 * choose a codec by its ending, and parse each line of UTF-8 as one row.
 *
 * <p>A file is reported with the first constant that applies, so the problems that do not affect Spark come last. The
 * names of the constants are stored.
 */
public enum Misreading {
    OTHER_FORMAT("is of another format than its table, and engines read all of a folder as one. Move it away"),
    OTHER_LAYOUT("has another separator, header or schema than its table, which engines cannot read with the rest."
            + " Write it as the others, or move it away"),
    EXCLUDED("is excluded, but engines read every file of a folder. Move it away, or start its name with _"),
    UNCHECKED("could not be read, so what engines would make of it is unknown"),
    EXTRACTED("is read through --records or an extractor, which engines lack, so its lines do not fit the columns."
            + " Crawl without that for a table of whole lines"),
    PACKED_TWICE("is compressed more than once, and engines unpack a file once. Compress it once"),
    UNKNOWN_CODEC("is compressed in a format that engines lack. Use gzip, bzip2, zstd or one of Hadoop's codecs"),
    WRONG_ENDING("has an ending that does not fit its compression, and engines go by the ending. Rename it: the endings"
            + " are .gz, .bz2, .zst, .deflate, .lz4 and .snappy, and none of them for plain text"),
    NOT_UTF8("is not in UTF-8, the only charset that engines read. Convert it"),
    BROKEN("has a rejected record or is damaged, which gives a row of nulls or fails the query. Mend it"),
    SPREAD_RECORD("has a record that spans lines, and engines parse each line alone. Write one record a line"),
    LOOSE_QUOTES("has quotes that engines parse differently. Quote whole values, and double the quotes in them"),
    EXTRA_ROW("has a second header, which engines read as a record. Remove it"),
    JOINED_RECORDS("has several records on one line, and engines read only the first. Write one record a line"),
    STRAY_BYTES("has other bytes before a record, which engines do not skip. Write only a record on each line"),
    PARTITIONS_BELOW("lies in a folder of data files, and engines read it as a partition of them. Move it away"),
    ARRAY("holds its records in an array, on which Hive fails. Write one record a line"),
    BLANK_LINE("has a blank line, on which Hive fails. Remove it"),
    FOLDER_BELOW("lies in a folder of data files, so Hive fails or reads its files too. Move it away");

    private final String explanation;

    Misreading(String explanation) {
        this.explanation = explanation;
    }

    /** Returns the cause and the next step, to follow the name of a file or folder. */
    public String explanation() {
        return explanation;
    }

    public boolean affectsSpark() {
        return compareTo(ARRAY) < 0;
    }

    /** Returns the cause to report for a file that has both, which is the one declared first. */
    public static @Nullable Misreading first(@Nullable Misreading one, @Nullable Misreading other) {
        return one == null || (other != null && other.compareTo(one) < 0) ? other : one;
    }
}
