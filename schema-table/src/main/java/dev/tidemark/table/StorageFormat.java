package dev.tidemark.table;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidemark.format.FileFormats;
import dev.tidemark.format.StorageKeys;
import dev.tidemark.schema.Schema;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;

/** How a table's files are stored, as far as a query engine must be told. */
public sealed interface StorageFormat {
    // With these constants, a default method here would let two threads deadlock as they load the classes.
    StorageFormat JSON = new Plain("json");
    StorageFormat PARQUET = new Plain("parquet");

    /** Returns the format of the files that declared a schema. A schema that none declared is taken to be of JSON. */
    static StorageFormat of(Schema schema) {
        return schema.detail().fileFormat().isEmpty()
                ? JSON
                : new Plain(schema.detail().fileFormat());
    }

    /** Returns a format as its reader has {@linkplain StorageKeys described} some files. */
    static StorageFormat of(String name, Map<String, String> facts) {
        String schema = facts.get(StorageKeys.AVRO_SCHEMA);
        if (schema != null) {
            return new Avro(schema);
        }
        String columns = facts.get(StorageKeys.COLUMNS);
        return columns == null
                ? new Plain(name)
                : new Csv(
                        facts.getOrDefault(StorageKeys.SEPARATOR, ",").charAt(0),
                        facts.containsKey(StorageKeys.QUOTED),
                        Integer.parseInt(facts.getOrDefault(StorageKeys.SKIPPED_LINES, "0")),
                        facts.getOrDefault(StorageKeys.NULL_TEXT, ""),
                        List.of(columns.split("\n", -1)));
    }

    /** Returns the format of a table that takes some of the files' top-level fields from its folders' names. */
    StorageFormat without(List<String> partitionKeys);

    /** Returns the format as it was when the files had an earlier schema, as far as that tells. */
    StorageFormat asOf(Schema earlier);

    /** Returns the name of the file format's plug-in, such as {@code parquet}. */
    String name();

    /** Returns a short text that changes when a table's SerDe must. It is empty if the name says all. */
    String mark();

    /** A format that an engine reads with no more than its name. */
    record Plain(String name) implements StorageFormat {
        @Override
        public StorageFormat without(List<String> partitionKeys) {
            return this;
        }

        @Override
        public StorageFormat asOf(Schema earlier) {
            return this;
        }

        @Override
        public String mark() {
            return "";
        }
    }

    /**
     * Avro. Hive would derive a schema from its columns, whose names are in lower case and so match no other field.
     *
     * @param schema one that reads every file, as JSON
     */
    record Avro(String schema) implements StorageFormat {
        @Override
        public String name() {
            return "avro";
        }

        @Override
        public StorageFormat asOf(Schema earlier) {
            return this;
        }

        @Override
        public StorageFormat without(List<String> partitionKeys) {
            return FileFormats.named(name())
                    .map(format -> of(name(), format.without(Map.of(StorageKeys.AVRO_SCHEMA, schema), partitionKeys)))
                    .orElse(this);
        }

        @Override
        public String mark() {
            return "avro " + UUID.nameUUIDFromBytes(schema.getBytes(UTF_8));
        }
    }

    /**
     * CSV or TSV, whose columns an engine finds by position.
     *
     * @param quoted whether any value is in double quotes
     * @param skippedLines how many lines of each file come before its first row
     * @param nullText what stands for null
     * @param columns their keys in the schema, from left to right
     */
    record Csv(char separator, boolean quoted, int skippedLines, String nullText, List<String> columns)
            implements StorageFormat {
        public Csv {
            columns = List.copyOf(columns);
        }

        @Override
        public String name() {
            return "csv";
        }

        @Override
        public StorageFormat without(List<String> partitionKeys) {
            return this;
        }

        /** Columns are only ever added at the end. */
        @Override
        public StorageFormat asOf(Schema earlier) {
            Set<String> keys = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
            earlier.fields().forEach(field -> keys.add(field.name()));
            int count = columns.size();
            while (count > 0 && !keys.contains(columns.get(count - 1))) {
                count--;
            }
            return count == 0 ? this : new Csv(separator, quoted, skippedLines, nullText, columns.subList(0, count));
        }

        @Override
        public String mark() {
            return "csv separator=" + (int) separator + " skip=" + skippedLines + (quoted ? " quoted" : "")
                    + (nullText.isEmpty() ? "" : " null=" + nullText);
        }
    }
}
