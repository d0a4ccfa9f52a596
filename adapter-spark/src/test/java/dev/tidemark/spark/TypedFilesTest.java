package dev.tidemark.spark;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.export.SparkExport;
import dev.tidemark.files.FileSource;
import dev.tidemark.profile.Profiler;
import dev.tidemark.schema.Kind;
import dev.tidemark.schema.Schema;
import dev.tidemark.schema.TimeSpelling;
import dev.tidemark.settings.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** These run with Spark's own release of Parquet, as the bundle does. */
class TypedFilesTest {
    private final SparkSession spark = Cluster.session();

    @TempDir
    Path folder;

    @Test
    void parquetThatSparkWroteHasTheSchemaThatSparkReports() {
        for (String legacy : List.of("false", "true")) {
            String path = folder.resolve(legacy).toString();
            spark.conf().set("spark.sql.parquet.writeLegacyFormat", legacy);
            try {
                spark.range(0, 1000, 1, 2)
                        .selectExpr(
                                "id",
                                "tinyint(1) t",
                                "smallint(1) s",
                                "if(id % 4 = 0, null, int(id)) i",
                                "float(1) f",
                                "double(1) d",
                                "true b",
                                "'a' text",
                                "binary('a') bytes",
                                "cast(1 as decimal(9,2)) small",
                                "cast(1 as decimal(38,10)) large",
                                "date'2026-01-05' day",
                                "timestamp'2026-01-05 10:00:00' at",
                                "timestamp_ntz'2026-01-05 10:00:00' local",
                                "array(array(id), null) lists",
                                "array(named_struct('camelCase', id)) structs",
                                "map(id, array(date'2026-01-05')) byId",
                                "named_struct('a b', map('k', 1.5)) nested")
                        .write()
                        .parquet(path);
            } finally {
                spark.conf().unset("spark.sql.parquet.writeLegacyFormat");
            }

            SparkInference inference = SparkInference.ofPaths(
                    spark, List.of(path), Settings.defaults().with(SparkSettings.PARTITIONS.key(), "5"));

            assertThat(SparkSchemas.toStructType(inference.schema()))
                    .isEqualTo(spark.read().parquet(path).schema());
            assertThat(inference.summary().records()).isEqualTo(1000);
            assertThat(FileSource.of(List.of(Path.of(path)), Settings.defaults())
                            .infer()
                            .get(legacy)
                            .toPaths())
                    .isEqualTo(inference.profile().toPaths())
                    .contains("$.i\tinteger\trequired\tnull=250,integer=750");
        }
    }

    @Test
    void tasksCountAnAvroFileOnceAndNameABrokenOne() throws IOException {
        org.apache.avro.Schema avro = new org.apache.avro.Schema.Parser().parse("""
                {"type":"record","name":"r","fields":[{"name":"day","type":{"type":"int","logicalType":"date"}}]}""");
        try (DataFileWriter<Object> writer = new DataFileWriter<>(new GenericDatumWriter<>(avro))) {
            writer.setSyncInterval(1000).create(avro, folder.resolve("000000_0").toFile());
            GenericData.Record record = new GenericData.Record(avro);
            for (int i = 0; i < 20_000; i++) {
                record.put("day", i);
                writer.append(record);
            }
        }
        Files.writeString(folder.resolve("000001_0"), "Obj\u0001");

        SparkInference inference = SparkInference.ofPaths(
                spark, List.of(folder.toString()), Settings.defaults().with(SparkSettings.PARTITIONS.key(), "4"));

        assertThat(inference.profile().toPaths()).contains("$.day\tdate\trequired\tdate=20000");
        assertThat(inference.summary().gaps())
                .singleElement()
                .asString()
                .endsWith("000001_0 cannot be read: it is cut short");
    }

    @Test
    void tasksShareACsvFileAndSparkReadsItByTheExport() throws IOException {
        Path file = Files.writeString(
                folder.resolve("towns.csv"), "zip;n;N\n" + "00501;1;true\n".repeat(200_000) + "10001;1.5;false\n");

        SparkInference inference = SparkInference.ofPaths(
                spark, List.of(file.toString()), Settings.defaults().with(SparkSettings.PARTITIONS.key(), "4"));

        assertThat(inference.summary().records()).isEqualTo(200_001);
        assertThat(spark.read()
                        .schema(SparkExport.export(inference.schema(), Settings.defaults())
                                .text())
                        .options(Map.of("header", "true", "sep", ";"))
                        .csv(file.toString())
                        .first())
                .hasToString("[00501,1.0,true]");
    }

    @Test
    void sparkParsesEverySpellingThatAnExportCallsADateOrATimestamp() {
        List<String> strings = new ArrayList<>(
                Stream.of(TimeSpelling.values()).map(String::valueOf).toList());
        strings.addAll(List.of(
                "2026-01-05 10:00:00.123456789 UTC",
                "2026-01-05T10:00:00.1+0100",
                "2026-01-05 10:00:00Z",
                "2026-01-05T10:00:00-07"));
        Settings settings = Settings.defaults();
        List<String> members = new ArrayList<>();
        for (Kind type : List.of(Kind.DATE, Kind.TIMESTAMP, Kind.TIMESTAMP_NTZ)) {
            for (String text : strings) {
                String key = "c" + members.size();
                settings = settings.with("hint.$." + key, type.toString());
                members.add("\"" + key + "\":\"" + text + "\"");
            }
        }
        String record = "{" + String.join(",", members) + "}";
        Schema schema = new Profiler(settings).add(record).schema();
        String ddl = SparkExport.export(schema, Settings.defaults()).text();

        Row row = spark.read()
                .schema(ddl)
                .option("mode", "FAILFAST")
                .json(spark.createDataset(List.of(record), Encoders.STRING()))
                .selectExpr("cast(struct(*) as string)")
                .first();

        assertThat(ddl.split("DATE|TIMESTAMP", -1)).hasSize(1 + 1 + 10 + 3);
        assertThat(row.getString(0).split(", ", -1))
                .hasSameSizeAs(members)
                .allMatch(value -> value.contains("2026-01-0") || value.contains("other text"));
    }
}
