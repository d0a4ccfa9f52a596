package dev.tidemark.table.spark;

import dev.tidemark.table.StorageFormat;
import dev.tidemark.table.StorageFormat.Csv;
import java.util.Map;
import java.util.Optional;

/** The options by which Spark reads a crawled table's files. */
public final class ReaderOptions {
    private ReaderOptions() {}

    public static Map<String, String> of(StorageFormat format) {
        // Spark's own escape is a backslash, which is not how other writers put a quote into a value.
        return format instanceof Csv csv
                ? Map.of(
                        "sep",
                        String.valueOf(csv.separator()),
                        "header",
                        Boolean.toString(csv.skippedLines() > 0),
                        "nullValue",
                        csv.nullText(),
                        "escape",
                        "\"")
                : Map.of();
    }

    /** Says why no options would do. */
    public static Optional<String> objection(StorageFormat format) {
        return format instanceof Csv csv && csv.skippedLines() > 1
                ? Optional.of("its files have " + csv.skippedLines()
                        + " lines before their rows, and Spark skips only a header")
                : Optional.empty();
    }
}
