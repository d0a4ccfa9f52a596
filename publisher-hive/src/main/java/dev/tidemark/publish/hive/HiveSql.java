package dev.tidemark.publish.hive;

import static dev.tidemark.column.TypeText.literal;

import dev.tidemark.column.ColumnType.Scalar;
import dev.tidemark.schema.SchemaPath;
import dev.tidemark.settings.SettingException;
import dev.tidemark.table.SerDe;
import dev.tidemark.table.StorageFormat;
import dev.tidemark.table.TableDdl;
import dev.tidemark.table.TablePlan;
import dev.tidemark.table.TableSql;
import dev.tidemark.table.TableStep.ChangeColumns;
import dev.tidemark.table.TableStep.CreateTable;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;

/** Writes steps as Hive's statements. It needs no metastore. */
final class HiveSql extends TableDdl {
    /**
     * The metastore's type check, which allows only changes that binary formats can read. In Hive 2 it refuses even a
     * new field in a struct.
     */
    static final String TYPE_CHECK = "hive.metastore.disallow.incompatible.col.type.changes";

    private static final String STORED_SCHEMAS = "hive.serdes.using.metastore.for.schema";

    /** Each partition carries a copy of the columns, so a batch of a wide table is large. */
    static final int PARTITIONS_A_CALL = 200;

    private final String trust;
    private final TableOptions options;

    /** @param serde that of the table, if it exists */
    HiveSql(String quotedName, String serde, TableOptions options) {
        super(quotedName);
        this.options = options;
        trust = trustStoredColumns(serde);
    }

    static TableSql of(TablePlan plan, String serde, TableOptions options) {
        HiveSql sql = new HiveSql(plan.name().quoted(), serde, options);
        if (!plan.steps().isEmpty()) {
            sql.statements.addAll(options.prelude);
        }
        return sql.write(plan);
    }

    /**
     * Must come before any change to a table. Without it HiveServer2 asks the SerDe for the columns: it then refuses the
     * change or, with the type check off, overwrites the types of the other columns.
     */
    static String trustStoredColumns(String serde) {
        return "SET " + STORED_SCHEMAS + "=${hiveconf:" + STORED_SCHEMAS + "}," + serde;
    }

    /** Widening a number passes the type check. Other changes of type fail it, but are safe because the files are JSON. */
    static boolean failsTypeCheck(ChangeColumns change) {
        return change.retyped().stream()
                .map(place -> change.table().columns().get(place).type())
                .anyMatch(type -> !(type instanceof Scalar) || type.equals(Scalar.BOOLEAN));
    }

    @Override
    protected String createTable(CreateTable step, Map<String, String> properties, Map<SchemaPath, String> comments) {
        String format = step.format().name();
        if (!(step.format() instanceof StorageFormat.Plain)) {
            SerDe serde = SerDe.of(step.format(), options.json(options.serde)).orElseThrow();
            Map<String, String> all = new LinkedHashMap<>(serde.tableProperties());
            all.putAll(properties);
            return createExternalTable(step.table(), rowFormat(serde, serde.parameters()), all, comments);
        }
        String rowFormat = switch (format) {
            case "json" ->
                "ROW FORMAT SERDE " + literal(options.serdeOf(step.table())) + "\nSTORED AS " + options.storage;
            case "parquet", "avro" -> "STORED AS " + format.toUpperCase(Locale.ROOT);
            case "csv" ->
                throw new SettingException("A table over CSV needs the files' layout, which a watch does not"
                        + " keep; crawl their folder, or run 'tidemark infer --format hive' on it");
            default -> throw new SettingException("Hive has no SerDe for " + format + " files");
        };
        return createExternalTable(step.table(), rowFormat, properties, comments);
    }

    @Override
    protected void changeColumns(ChangeColumns change) {
        String cascade = change.table().keys().isEmpty() ? "" : " CASCADE";
        if (!change.added().isEmpty()) {
            change("ADD COLUMNS " + declarations(change.added(), Map.of()) + cascade);
        }
        if (failsTypeCheck(change)) {
            trustOnce();
            statements.add("SET metaconf:" + TYPE_CHECK + "=false");
        }
        change.retyped().forEach(place -> change(changeColumn(change.after().get(place), Map.of()) + cascade));
        if (failsTypeCheck(change)) {
            statements.add("SET metaconf:" + TYPE_CHECK + "=true");
        }
    }

    @Override
    protected void change(String clause) {
        trustOnce();
        super.change(clause);
    }

    private void trustOnce() {
        if (!statements.contains(trust)) {
            statements.add(trust);
        }
    }
}
