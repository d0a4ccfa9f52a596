package dev.tidemark.table;

import dev.tidemark.column.Column;
import dev.tidemark.column.Conflicts;
import dev.tidemark.schema.Schema;
import java.util.List;

/** Plans a table's columns by the rules of its files' format. */
public final class TableColumns {
    private TableColumns() {}

    /** Plans the columns of a table that is yet to be created. Its partition {@code keys} are not among them. */
    public static ColumnPlan ofNewTable(
            Schema schema, StorageFormat format, List<PartitionKey> keys, TableDialect dialect, Conflicts conflicts) {
        return plan(schema, format, List.of(), keys, dialect, conflicts, false);
    }

    /** @param changesFormat whether the existing columns were chosen for files that were stored in another way */
    static ColumnPlan plan(
            Schema schema,
            StorageFormat format,
            List<Column> existing,
            List<PartitionKey> keys,
            TableDialect dialect,
            Conflicts conflicts,
            boolean changesFormat) {
        if (format instanceof StorageFormat.Csv csv) {
            return new CsvColumns(csv, schema, dialect).plan(existing, keys, changesFormat);
        }
        ColumnPlan plan = ColumnEvolution.plan(schema, existing, keys, dialect, conflicts);
        return format.equals(StorageFormat.JSON) ? plan : TypedFileColumns.restrict(plan, schema, existing, dialect);
    }
}
