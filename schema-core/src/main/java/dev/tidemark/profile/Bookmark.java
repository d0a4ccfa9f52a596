package dev.tidemark.profile;

/**
 * A place between two records of a stream, with all that is needed to go on from there.
 *
 * @param offset in bytes of UTF-8, after decompression
 * @param lines how many line breaks came before
 * @param indent the indentation of the current line
 * @param ahead how many bytes after the offset have already been counted, apart from unfinished log lines, and must not
 *     be counted again
 */
public record Bookmark(long offset, long lines, int indent, Layout layout, long ahead) {
    public static final Bookmark START = new Bookmark(0, 0, 0, Layout.UNKNOWN);

    /** How the records of a stream are laid out, as far as has been seen. */
    public enum Layout {
        /** No record has come yet. */
        UNKNOWN,
        /** Objects, one after another. */
        SEQUENCE,
        IN_ARRAY,
        /** An array of records has closed, and another may follow. */
        BETWEEN_ARRAYS
    }

    public Bookmark(long offset, long lines, int indent, Layout layout) {
        this(offset, lines, indent, layout, 0);
    }

    public long countedTo() {
        return offset + ahead;
    }

    public Bookmark plusLines(long linesBefore) {
        return new Bookmark(offset, linesBefore + lines, indent, layout, ahead);
    }
}
