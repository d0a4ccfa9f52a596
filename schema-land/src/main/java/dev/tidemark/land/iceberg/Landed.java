package dev.tidemark.land.iceberg;

import dev.tidemark.schema.SchemaPath;
import java.time.Instant;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What one commit has added.
 *
 * @param rejected how many records went to the table of rejected records
 * @param rescued how many values went to {@code _rescued}, by path, for the first thousand paths of each file
 * @param newest the latest {@code _time} of its rows, if it has any
 */
public record Landed(
        long rows,
        long rejected,
        int files,
        long bytes,
        Map<SchemaPath, Long> rescued,
        @Nullable Instant newest) {}
