package dev.tidemark.publish.hive;

import dev.tidemark.column.SchemaComments;
import dev.tidemark.column.TypeText;
import dev.tidemark.export.Export;
import dev.tidemark.export.Warning;
import dev.tidemark.note.Note;
import dev.tidemark.schema.Schema;
import dev.tidemark.schema.SchemaPath;
import dev.tidemark.settings.Setting;
import dev.tidemark.settings.SettingException;
import dev.tidemark.settings.Settings;
import dev.tidemark.table.ColumnPlan;
import dev.tidemark.table.CommentPlan;
import dev.tidemark.table.PartitionKey;
import dev.tidemark.table.StorageFormat;
import dev.tidemark.table.TableColumns;
import dev.tidemark.table.TableName;
import dev.tidemark.table.TablePolicy;
import dev.tidemark.table.TableSql;
import dev.tidemark.table.TableState;
import dev.tidemark.table.TableStep.CreateTable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Writes the {@code CREATE EXTERNAL TABLE} of the table that the publisher would create. It needs no Hive or Thrift. */
public final class HiveExport {
    private HiveExport() {}

    /** Returns the settings that {@code export} reads. They are the publisher's too. */
    public static List<Setting<?>> settings() {
        return HiveSettings.OF_TABLES;
    }

    public static Export export(Schema schema, String topic, Settings settings) {
        return export(schema, topic, Map.of(), settings);
    }

    /** Exports a topic's schema with its notes as the comments of the table and its columns. */
    public static Export export(Schema schema, String topic, Map<SchemaPath, Note> notes, Settings settings) {
        return export(schema, topic, notes, StorageFormat.of(schema), settings);
    }

    /**
     * Exports the table over files of a format that the schema does not tell in full, as a crawl found it.
     *
     * @throws SettingException if no table can be declared over such files
     */
    public static Export export(
            Schema schema, String topic, Map<SchemaPath, Note> notes, StorageFormat format, Settings settings) {
        TableOptions options = new TableOptions(settings);
        TablePolicy policy = options.policy;
        ColumnPlan plan = TableColumns.ofNewTable(schema, format, policy.keys(), options.dialect, policy.conflicts());
        if (plan.columns().isEmpty() && !format.equals(StorageFormat.JSON)) {
            throw new SettingException("No field of the " + format.name() + " files can be a column in Hive");
        }
        TableState table =
                TableState.planned(plan.columns(), policy.keys(), policy.locationOf(topic), Map.of(), options.dialect);
        List<Warning> warnings = new ArrayList<>(plan.warnings());
        warnings.addAll(plan.refusals());
        if (table.wholeRecords()) {
            warnings.add(TableState.AS_TEXT);
        }
        if (format.equals(new StorageFormat.Plain("avro"))) {
            warnings.add(new Warning(
                    SchemaPath.root(),
                    "Hive reads no Avro field with a capital in its name unless the table has"
                            + " the files' schema in avro.schema.literal; 'tidemark infer' on the files gives that"));
        }
        CommentPlan comments = CommentPlan.of(SchemaComments.within(schema, notes), table);
        warnings.addAll(comments.warnings());
        TableName name = policy.names(topic).get(0);
        List<String> statements = new ArrayList<>(options.prelude);
        StorageFormat stored =
                format.without(policy.keys().stream().map(PartitionKey::name).toList());
        statements.add(new HiveSql(
                        options.namesDatabase ? name.quoted() : TypeText.quote(name.table()), options.serde, options)
                .createTable(new CreateTable(table, stored, false), Map.of(), comments.changes()));
        String script = TableSql.script(statements);
        String shown = settings.redact(script);
        if (!shown.equals(script)) {
            warnings.add(new Warning(SchemaPath.root(), TableSql.MASKED));
        }
        return new Export(shown, warnings);
    }
}
