package dev.tidemark.table;

import dev.tidemark.table.StorageFormat.Avro;
import dev.tidemark.table.StorageFormat.Csv;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * The classes and parameters by which Hive reads a table's files. Glue, Athena and Trino go by the same names.
 *
 * @param library the SerDe's class
 * @param parameters the SerDe's own
 * @param tableProperties those that engines look for on the table, and on each partition
 */
public record SerDe(
        String library,
        String inputFormat,
        String outputFormat,
        Map<String, String> parameters,
        Map<String, String> tableProperties) {
    /** Splits lines at a separator, and knows nothing of quotes. */
    public static final String DELIMITED = "org.apache.hadoop.hive.serde2.lazy.LazySimpleSerDe";

    private static final String QUOTED = "org.apache.hadoop.hive.serde2.OpenCSVSerde";
    private static final String HIVE_IO = "org.apache.hadoop.hive.ql.io.";
    private static final String SKIPPED_LINES = "skip.header.line.count";
    private static final String AVRO_SCHEMA = "avro.schema.literal";

    /** Every key that {@link #tableProperties} may have. A change of format removes those that it does not set. */
    public static final Set<String> TABLE_KEYS = Set.of(SKIPPED_LINES, AVRO_SCHEMA);

    /**
     * Returns how to read a format, or nothing if it is a plug-in's own.
     *
     * @param json how this catalog reads JSON
     */
    public static Optional<SerDe> of(StorageFormat format, SerDe json) {
        if (format instanceof Csv csv) {
            return Optional.of(csv(csv));
        }
        if (format instanceof Avro avro) {
            return Optional.of(new SerDe(
                    "org.apache.hadoop.hive.serde2.avro.AvroSerDe",
                    HIVE_IO + "avro.AvroContainerInputFormat",
                    HIVE_IO + "avro.AvroContainerOutputFormat",
                    Map.of("serialization.format", "1"),
                    Map.of(AVRO_SCHEMA, avro.schema())));
        }
        if (format.equals(StorageFormat.PARQUET)) {
            return Optional.of(new SerDe(
                    HIVE_IO + "parquet.serde.ParquetHiveSerDe",
                    HIVE_IO + "parquet.MapredParquetInputFormat",
                    HIVE_IO + "parquet.MapredParquetOutputFormat",
                    Map.of("serialization.format", "1"),
                    Map.of()));
        }
        return format.equals(StorageFormat.JSON) ? Optional.of(json) : Optional.empty();
    }

    /** Returns a SerDe that is given each line of a text file. */
    public static SerDe ofLines(String library, Map<String, String> parameters) {
        return ofLines(library, parameters, Map.of());
    }

    /** Returns the {@linkplain StorageFormat#name name} of the format that a stored table's SerDe reads, if that is known. */
    public static Optional<String> formatOf(String library) {
        if (library.equals(DELIMITED) || library.equals(QUOTED)) {
            return Optional.of("csv");
        }
        String name = library.toLowerCase(Locale.ROOT);
        return Optional.ofNullable(
                name.contains("json")
                        ? "json"
                        : name.contains("parquet") ? "parquet" : name.contains("avro") ? "avro" : null);
    }

    private static SerDe csv(Csv csv) {
        String separator = String.valueOf(csv.separator());
        Map<String, String> skip =
                csv.skippedLines() == 0 ? Map.of() : Map.of(SKIPPED_LINES, Integer.toString(csv.skippedLines()));
        if (csv.quoted()) {
            // It cannot do without an escape character, and its default would drop every backslash.
            String escape = csv.separator() == '\u0001' ? "\u0002" : "\u0001";
            return ofLines(QUOTED, Map.of("separatorChar", separator, "quoteChar", "\"", "escapeChar", escape), skip);
        }
        return ofLines(
                DELIMITED,
                Map.of(
                        "field.delim",
                        separator,
                        "serialization.format",
                        separator,
                        "serialization.null.format",
                        csv.nullText()),
                skip);
    }

    private static SerDe ofLines(String library, Map<String, String> parameters, Map<String, String> tableProperties) {
        return new SerDe(
                library,
                "org.apache.hadoop.mapred.TextInputFormat",
                HIVE_IO + "HiveIgnoreKeyTextOutputFormat",
                parameters,
                tableProperties);
    }
}
