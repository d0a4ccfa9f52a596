package dev.tidemark.table;

import static dev.tidemark.column.TypeText.declaration;
import static dev.tidemark.column.TypeText.literal;

import dev.tidemark.column.Column;
import dev.tidemark.column.TypeText;
import dev.tidemark.schema.SchemaPath;
import dev.tidemark.table.LakeTable.Partition;
import dev.tidemark.table.TableStep.AddPartitions;
import dev.tidemark.table.TableStep.ChangeColumns;
import dev.tidemark.table.TableStep.ChangeComments;
import dev.tidemark.table.TableStep.CreateTable;
import dev.tidemark.table.TableStep.DropPartitions;
import dev.tidemark.table.TableStep.SetProperties;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Writes one plan in the DDL that Hive began, and that Athena and Spark share. A subclass adds where its engine differs. */
public abstract class TableDdl {
    private static final int PARTITIONS_A_STATEMENT = 200;

    /** The table's quoted name. */
    protected final String table;

    protected final List<String> statements = new ArrayList<>();
    protected final List<String> warnings = new ArrayList<>();
    protected final List<String> refusals = new ArrayList<>();

    protected TableDdl(String table) {
        this.table = table;
    }

    /** Returns the statement that creates the table, with comments by their place. */
    protected abstract String createTable(
            CreateTable step, Map<String, String> properties, Map<SchemaPath, String> comments);

    protected abstract void changeColumns(ChangeColumns change);

    /** Writes a plan. Call it once. */
    public final TableSql write(TablePlan plan) {
        boolean creates = plan.steps().stream().anyMatch(CreateTable.class::isInstance);
        for (TableStep step : plan.steps()) {
            if (step instanceof CreateTable create) {
                create(create, plan);
            } else if (step instanceof SetProperties set) {
                set.properties().forEach(this::setProperty);
            } else if (step instanceof ChangeColumns change) {
                changeColumns(change);
            } else if (step instanceof ChangeComments change) {
                if (!creates) {
                    changeComments(change.table(), change.plan());
                }
            } else if (step instanceof AddPartitions add) {
                addPartitions(add.keys(), add.partitions());
            } else if (step instanceof DropPartitions drop) {
                drop.partitions().forEach(gone -> alter("DROP IF EXISTS " + partition(drop.keys(), gone.values())));
            } else {
                warnings.add("Some partitions are not yet like their table. No statement mends that, but applying the"
                        + " plan does");
            }
        }
        return new TableSql(List.copyOf(statements), List.copyOf(warnings), List.copyOf(refusals));
    }

    /** Declares the comments of the later steps at once. */
    private void create(CreateTable create, TablePlan plan) {
        if (create.withDatabase()) {
            statements.add("CREATE DATABASE IF NOT EXISTS "
                    + TypeText.quote(plan.name().database()));
        }
        Map<String, String> properties = new LinkedHashMap<>(create.table().properties());
        Map<SchemaPath, String> comments = Map.of();
        for (TableStep step : plan.steps()) {
            if (step instanceof ChangeComments change) {
                comments = change.plan().changes();
                change.plan().marks().ifPresent(marks -> properties.put(CommentPlan.MARKS_PROPERTY, marks));
            }
        }
        statements.add(createTable(create, properties, comments));
    }

    private void changeComments(TableState state, CommentPlan plan) {
        Predicate<Column> changes =
                column -> plan.changes().containsKey(SchemaPath.root().field(column.name()));
        state.columns().stream().filter(changes).forEach(column -> change(changeColumn(column, plan.changes())));
        state.keys().stream()
                .map(PartitionKey::column)
                .filter(changes)
                .forEach(key -> commentOnPartitionKey(key, plan.changes()));
        plan.ofProperties().forEach(this::setProperty);
    }

    private void addPartitions(List<PartitionKey> keys, List<Partition> partitions) {
        // ADD PARTITION rejects the value that stands for null, but MSCK REPAIR TABLE finds its folder.
        List<String> clauses = partitions.stream()
                .filter(folder -> !folder.values().contains(PartitionKey.NULL_VALUE))
                .map(folder -> "\n  " + partition(keys, folder.values()) + " LOCATION " + location(folder.location()))
                .toList();
        Batches.of(clauses, PARTITIONS_A_STATEMENT)
                .forEach(batch -> alter("ADD IF NOT EXISTS" + String.join("", batch)));
        if (clauses.size() < partitions.size()) {
            statements.add("MSCK REPAIR TABLE " + table);
        }
    }

    /** An empty value removes the property. */
    protected void setProperty(String key, String value) {
        change(
                value.isEmpty()
                        ? "UNSET TBLPROPERTIES IF EXISTS (" + literal(key) + ")"
                        : "SET TBLPROPERTIES " + properties(Map.of(key, value)));
    }

    protected void commentOnPartitionKey(Column key, Map<SchemaPath, String> comments) {
        change("PARTITION COLUMN (" + declaration(key, comments) + ")");
    }

    /** Returns a folder as a literal. */
    protected String location(String folder) {
        return literal(folder);
    }

    /** Alters the table itself, and not only its partitions. */
    protected void change(String clause) {
        alter(clause);
    }

    private void alter(String clause) {
        statements.add("ALTER TABLE " + table + " " + clause);
    }

    /** Returns the statement, given the clauses that say how the files are read. */
    protected final String createExternalTable(
            TableState planned, String rowFormat, Map<String, String> properties, Map<SchemaPath, String> comments) {
        StringBuilder sql =
                new StringBuilder("CREATE EXTERNAL TABLE " + table + " " + declarations(planned.columns(), comments));
        String comment = comments.get(SchemaPath.root());
        if (comment != null) {
            sql.append("\nCOMMENT ").append(literal(comment));
        }
        if (!planned.keys().isEmpty()) {
            sql.append("\nPARTITIONED BY ")
                    .append(list(planned.keys().stream().map(key -> declaration(key.column(), comments))));
        }
        return sql.append('\n').append(rowFormat) + locationAndProperties(planned, properties);
    }

    protected static String rowFormat(SerDe serde, Map<String, String> parameters) {
        return "ROW FORMAT SERDE " + literal(serde.library())
                + "\nWITH SERDEPROPERTIES " + properties(new TreeMap<>(parameters))
                + "\nSTORED AS INPUTFORMAT " + literal(serde.inputFormat())
                + "\nOUTPUTFORMAT " + literal(serde.outputFormat());
    }

    protected final String locationAndProperties(TableState planned, Map<String, String> properties) {
        return (planned.location() == null ? "" : "\nLOCATION " + location(planned.location()))
                + (properties.isEmpty() ? "" : "\nTBLPROPERTIES " + properties(properties));
    }

    protected static String changeColumn(Column column, Map<SchemaPath, String> comments) {
        return "CHANGE COLUMN " + TypeText.quote(column.name()) + " " + declaration(column, comments);
    }

    protected static String declarations(List<Column> columns, Map<SchemaPath, String> comments) {
        return columns.stream()
                .map(column -> declaration(column, comments))
                .collect(Collectors.joining(",\n  ", "(\n  ", "\n)"));
    }

    protected static String properties(Map<String, String> properties) {
        return list(
                properties.entrySet().stream().map(entry -> literal(entry.getKey()) + "=" + literal(entry.getValue())));
    }

    protected static String list(Stream<String> items) {
        return items.collect(Collectors.joining(", ", "(", ")"));
    }

    private static String partition(List<PartitionKey> keys, List<String> values) {
        return "PARTITION "
                + list(IntStream.range(0, keys.size())
                        .mapToObj(i -> TypeText.quote(keys.get(i).name()) + "=" + literal(values.get(i))));
    }
}
