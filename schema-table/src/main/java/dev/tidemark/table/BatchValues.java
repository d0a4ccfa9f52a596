package dev.tidemark.table;

import dev.tidemark.column.ColumnType.Scalar;
import dev.tidemark.schema.SchemaPath;

/** Answers what counts cannot: whether a batch's strings are timestamps, or its numbers fit a {@code decimal(9,2)}. */
public interface BatchValues {
    /** Returns whether a column of a type would hold at least half of the values at a path. */
    boolean mostlyFit(SchemaPath path, Scalar type);
}
