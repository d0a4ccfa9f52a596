package dev.tidemark.table.spark;

import dev.tidemark.column.Column;
import dev.tidemark.column.TypeText;
import dev.tidemark.schema.SchemaPath;
import dev.tidemark.table.PartitionKey;
import dev.tidemark.table.StorageFormat;
import dev.tidemark.table.StoredTypes;
import dev.tidemark.table.TableDdl;
import dev.tidemark.table.TableName;
import dev.tidemark.table.TableState;
import dev.tidemark.table.TableStep.ChangeColumns;
import dev.tidemark.table.TableStep.CreateTable;
import dev.tidemark.table.TableStep.FieldChange;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Writes the creation of a table, and changes to its columns, in Spark SQL. */
final class SparkSql extends TableDdl {
    private final CatalogOptions options;

    SparkSql(TableName name, CatalogOptions options) {
        super(dotted(
                Stream.of(List.of(options.catalog), List.of(name.database().split("\\.", -1)), List.of(name.table()))
                        .flatMap(List::stream)));
        this.options = options;
    }

    @Override
    protected String createTable(CreateTable step, Map<String, String> properties, Map<SchemaPath, String> comments) {
        TableState planned = step.table();
        List<Column> columns = Stream.concat(
                        planned.columns().stream(), planned.keys().stream().map(PartitionKey::column))
                .toList();
        if (options.isBuiltIn() && !planned.keys().isEmpty()) {
            warnings.add("The table reads no folder until you run MSCK REPAIR TABLE " + table);
        }
        String format = step.format().equals(StorageFormat.JSON)
                ? options.format
                : step.format().name();
        Map<String, String> reading = new TreeMap<>(ReaderOptions.of(step.format()));
        ReaderOptions.objection(step.format())
                .ifPresent(reason -> refusals.add("$: the table will misread, since " + reason));
        return "CREATE TABLE " + table + " " + declarations(columns, comments)
                + (format == null ? "" : "\nUSING " + TypeText.quote(format))
                + (reading.isEmpty() ? "" : "\nOPTIONS " + properties(reading))
                + (planned.keys().isEmpty()
                        ? ""
                        : "\nPARTITIONED BY " + list(planned.keys().stream().map(key -> TypeText.quote(key.name()))))
                + locationAndProperties(planned, properties);
    }

    /** Additions go first, since a catalog may refuse a type and so end the script. */
    @Override
    protected void changeColumns(ChangeColumns change) {
        if (!change.added().isEmpty()) {
            change("ADD COLUMNS " + declarations(change.added(), Map.of()));
        }
        List<FieldChange> inner = change.byField().stream()
                .filter(field -> !field.isNew() || field.path().steps().size() > 1)
                .toList();
        if (options.isBuiltIn()) {
            inner.forEach(field -> refusals.add(field.path() + ": Spark SQL cannot "
                    + (field.isNew() ? "add a nested field" : "make it " + StoredTypes.format(field.type()))
                    + " in " + options.catalog + "; the " + CatalogOptions.PUBLISHER
                    + " publisher can for JSON, or create the table anew"));
            return;
        }
        inner.stream().filter(FieldChange::isNew).forEach(field -> change("ADD COLUMN " + name(field) + type(field)));
        inner.stream().filter(field -> !field.isNew()).forEach(field -> {
            change("ALTER COLUMN " + name(field) + " TYPE" + type(field));
            warnings.add(field.path() + ": changes its type, which a table format allows only if its files still read");
        });
    }

    private static String name(FieldChange field) {
        return dotted(Stream.of(SparkTableDialect.namesOf(field.path())));
    }

    /** Returns the type after a space. */
    private static String type(FieldChange field) {
        return TypeText.declaration(new Column("", field.type()), Map.of())
                .substring(TypeText.quote("").length());
    }

    private static String dotted(Stream<String> names) {
        return names.map(TypeText::quote).collect(Collectors.joining("."));
    }
}
