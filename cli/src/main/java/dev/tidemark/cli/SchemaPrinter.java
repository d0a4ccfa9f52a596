package dev.tidemark.cli;

import dev.tidemark.avro.AvroExport;
import dev.tidemark.export.Export;
import dev.tidemark.export.SparkExport;
import dev.tidemark.export.Warning;
import dev.tidemark.json.JsonObject;
import dev.tidemark.json.SchemaJson;
import dev.tidemark.jsonschema.JsonSchemaExport;
import dev.tidemark.note.Note;
import dev.tidemark.profile.Profile;
import dev.tidemark.profile.ReadOptions;
import dev.tidemark.protobuf.ProtobufExport;
import dev.tidemark.publish.hive.HiveExport;
import dev.tidemark.schema.Schema;
import dev.tidemark.schema.SchemaPath;
import dev.tidemark.settings.Settings;
import dev.tidemark.table.StorageFormat;
import dev.tidemark.text.JsonText;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;

/** Prints a schema, and holds the flags that choose the output format. */
final class SchemaPrinter {
    SchemaFormat format = SchemaFormat.TREE;
    private boolean stats;
    private final TableFlags tableFlags = new TableFlags();
    private final Set<String> tables = new HashSet<>();

    void declare(Syntax syntax) {
        syntax.format(format, value -> format = value);
        syntax.toggle("--stats", "Show presence and type shares beside the tree.", value -> stats = value);
        DetectFlag.declare(syntax);
        tableFlags.declare(syntax);
        syntax.settings(this::addTo);
    }

    private void addTo(Flags flags) {
        if (tableFlags.describesTable() && format != SchemaFormat.HIVE) {
            throw new WrongCallException("--table, --location and --partitioned-by go with --format hive");
        }
        if (stats && format != SchemaFormat.TREE) {
            throw new WrongCallException("--stats goes with --format tree; --format paths has the counts");
        }
        tableFlags.addTo(flags, SqlEngine.HIVE);
    }

    /**
     * Prints a topic's schema.
     *
     * @param profile supplies the topic's counts, and is called only if the output needs them
     * @param storage supplies how its files are stored, likewise
     * @param oneOfSeveral whether the output must say which topic it is
     */
    void print(
            Terminal terminal,
            Settings settings,
            String topic,
            Schema schema,
            Map<SchemaPath, Note> notes,
            Supplier<Profile> profile,
            Supplier<StorageFormat> storage,
            boolean oneOfSeveral) {
        Export export = export(settings, topic, schema, notes, profile, storage);
        String name = JsonText.printable(topic);
        terminal.print(oneOfSeveral ? labelled(topic, export.text()) : export.text());
        export.text()
                .lines()
                .filter(line -> format == SchemaFormat.HIVE && line.startsWith("CREATE ") && !tables.add(line))
                .forEach(line -> terminal.warn(
                        name + ": its table has the same name as an earlier topic's; rename one before you run these"));
        List<Warning> warnings = export.warnings().isEmpty()
                ? List.of()
                : export.withCounts(profile.get()).warnings();
        terminal.warnOfEach(warnings.stream()
                .map(warning -> (oneOfSeveral ? name + ": " : "") + warning)
                .toList());
    }

    private Export export(
            Settings settings,
            String topic,
            Schema schema,
            Map<SchemaPath, Note> notes,
            Supplier<Profile> profile,
            Supplier<StorageFormat> storage) {
        boolean formats = settings.get(ReadOptions.DETECT);
        return switch (format) {
            case TREE ->
                new Export(
                        stats || formats ? AnnotatedSchemaTree.of(profile.get(), stats, formats) : schema.toTree(),
                        List.of());
            case PATHS -> new Export(profile.get().toPaths(), List.of());
            case JSON -> new Export(SchemaJson.write(schema), List.of());
            case JSON_SCHEMA ->
                formats
                        ? JsonSchemaExport.export(schema, notes, profile.get()::format)
                        : JsonSchemaExport.export(schema, notes);
            case AVRO -> AvroExport.export(schema, notes, settings);
            case PROTOBUF -> ProtobufExport.export(schema, notes, settings);
            case HIVE -> HiveExport.export(schema, topic, notes, storage.get(), settings);
            case SPARK -> SparkExport.export(schema, notes, settings);
        };
    }

    /** Names the topic in a way that leaves the output valid in its language. */
    private String labelled(String topic, String text) {
        return switch (format) {
            case JSON, JSON_SCHEMA, AVRO ->
                new JsonObject()
                        .text("topic", topic)
                        .put("schema", new JsonObject.Encoded(text.strip()))
                        .toString();
            case HIVE -> text;
            case PROTOBUF -> "// " + JsonText.printable(topic) + "\n" + text;
            case TREE, PATHS, SPARK -> "# " + JsonText.printable(topic) + "\n" + text;
        };
    }
}
