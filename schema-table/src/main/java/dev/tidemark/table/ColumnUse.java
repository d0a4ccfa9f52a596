package dev.tidemark.table;

/**
 * What a table that stores typed values remembers of one column, beyond its name and type.
 *
 * @param key the JSON key that it reads. A key whose usual kind has changed has a column for each.
 * @param rank of the columns that read one key, the highest that can hold a value gets it
 * @param held how many values have borne out its type, up to {@link #SETTLED}
 * @param misfits by how many values a kind that it cannot hold has lately outnumbered those that it can
 */
public record ColumnUse(String key, int rank, long held, long misfits) {
    /** A type that rests on fewer values may have come from stray records. */
    public static final long SETTLED = 4;

    /** Returns the use of a column of which nothing is remembered. */
    public static ColumnUse usual(String name) {
        return new ColumnUse(name, 0, SETTLED, 0);
    }

    ColumnUse withRank(int higher) {
        return new ColumnUse(key, higher, held, misfits);
    }

    ColumnUse withMisfits(long count) {
        return new ColumnUse(key, rank, held, Math.max(0, count));
    }

    ColumnUse holding(long more) {
        return new ColumnUse(key, rank, Math.min(SETTLED, held + more), misfits);
    }
}
