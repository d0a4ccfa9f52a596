package dev.tidemark.land.testing;

import java.util.List;
import java.util.stream.IntStream;

/** Records with long lists, whose elements now and then have a key that no other has. */
public final class SparseRecords {
    private SparseRecords() {}

    /** Returns records with 100 elements each that have {@code n}, and one with {@code rare0}, {@code rare1} and so on. */
    public static List<String> of(int count) {
        return IntStream.range(0, count)
                .mapToObj(i -> "{\"items\":[" + "{\"n\":1},".repeat(100) + "{\"rare" + i + "\":" + i + "}]}")
                .toList();
    }
}
