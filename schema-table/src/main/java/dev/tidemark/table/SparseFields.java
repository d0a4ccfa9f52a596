package dev.tidemark.table;

import dev.tidemark.counts.PathStats;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * Tells the fields whose column would take far more room than their values.
 *
 * <p>Parquet notes every element of a list or a map in each column below it, also in those where the element has no
 * value. A few rare fields cost little, but a thousand of them make a file several times as large as its JSON.
 */
public final class SparseFields {
    private static final int ELEMENTS_FOR_A_VALUE = 1000;

    /** Sparse fields get columns until all columns together note this many elements for each value in them. */
    private static final int ENTRIES_A_VALUE = 16;

    /** So few take some hundred kilobytes. */
    private static final long FREE_ENTRIES = 1 << 20;

    private final long mostEntries;

    /** Takes the counts of a top-level key. */
    public SparseFields(PathStats column) {
        mostEntries = Math.max(FREE_ENTRIES, ENTRIES_A_VALUE * valuesIn(column));
    }

    private static long valuesIn(PathStats counts) {
        return counts.values()
                + Stream.concat(counts.fields().values().stream(), Stream.of(counts.element(), counts.mapValue()))
                        .filter(Objects::nonNull)
                        .mapToLong(SparseFields::valuesIn)
                        .sum();
    }

    /**
     * Returns whether a field below that key should go without a column.
     *
     * @param present how many objects have it
     * @param elements how many elements the lists and maps on the way to it have in all
     * @param width how many columns below the key come before it
     */
    public boolean excludes(long present, long elements, int width) {
        return present * ELEMENTS_FOR_A_VALUE < elements && width * elements > mostEntries;
    }
}
