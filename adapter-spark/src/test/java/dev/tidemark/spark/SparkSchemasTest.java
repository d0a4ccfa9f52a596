package dev.tidemark.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidemark.profile.Profiler;
import dev.tidemark.schema.Field;
import dev.tidemark.schema.Kind;
import dev.tidemark.schema.Schema;
import dev.tidemark.settings.Settings;
import dev.tidemark.testkit.internal.Corpus;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class SparkSchemasTest {
    private final SparkSession spark = Cluster.session();

    /** Returns, for each way in which our types differ from Spark's, at how many paths. Spark also sorts the fields. */
    private static Map<String, Integer> differences(DataType ours, DataType theirs, Map<String, Integer> found) {
        if (ours instanceof StructType left && theirs instanceof StructType right) {
            Set<String> names = new TreeSet<>(List.of(left.fieldNames()));
            names.addAll(List.of(right.fieldNames()));
            names.forEach(name -> differences(typeOf(left, name), typeOf(right, name), found));
        } else if (ours instanceof ArrayType left && theirs instanceof ArrayType right) {
            differences(left.elementType(), right.elementType(), found);
        } else if (!ours.equals(theirs)) {
            found.merge(label(ours) + " for " + label(theirs), 1, Integer::sum);
        }
        return found;
    }

    private static DataType typeOf(StructType struct, String name) {
        return struct.getFieldIndex(name).isDefined() ? struct.apply(name).dataType() : DataTypes.NullType;
    }

    private static String label(DataType type) {
        return type.equals(DataTypes.NullType) ? "nothing" : type.typeName();
    }

    @ParameterizedTest
    @EnumSource(Corpus.class)
    void sparkReadsTheCorpusInFailFastMode(Corpus corpus) {
        String path = corpus.file().toString();
        SparkInference inference = SparkInference.ofPaths(spark, List.of(path), Settings.defaults());
        StructType ours = SparkSchemas.toStructType(inference.schema());

        // Counting the dataset itself would parse no column.
        long rows = spark.read()
                .schema(ours)
                .option("mode", "FAILFAST")
                .json(path)
                .queryExecution()
                .toRdd()
                .count();

        assertThat(rows).isPositive().isEqualTo(inference.summary().records());
        Map<String, Integer> expected = switch (corpus) {
            case ZEEK_DNS, ZEEK_MIXED, MDN_COMPAT -> Map.of();
            // Objects that are always empty.
            case WEBHOOKS -> Map.of("string for nothing", 9);
        };
        assertThat(differences(ours, spark.read().json(path).schema(), new TreeMap<>()))
                .isEqualTo(expected);
    }

    @Test
    void eachDifferenceFromSparksOwnInference() {
        List<String> records = List.of("""
                {"same":[1,"x"],"huge":9223372036854775808,"empty":{},"byId":{"0b9f6f0e-8c1c-4a53-9d6b-0f6f4f4f0a01":1}}""", """
                {"byId":{"7c0d3a52-1b7e-4f0c-8a55-3d2e9b6c1f02":2}}""", "broken");
        Dataset<String> rows = spark.createDataset(records, Encoders.STRING());

        StructType ours = SparkSchemas.toStructType(
                SparkInference.ofColumn(rows, "value", Settings.defaults()).schema());

        assertThat(differences(ours, spark.read().json(rows).schema(), new TreeMap<>()))
                .containsOnlyKeys(
                        "decimal(38,0) for decimal(19,0)",
                        "string for nothing",
                        "map for struct",
                        "nothing for string");
    }

    @Test
    void onlyOurSchemaReadsKeysThatDifferInCaseAndKeepsTheirOrder(@TempDir Path folder) throws IOException {
        String file = Files.writeString(folder.resolve("a.json"), "{\"z\":1,\"id\":2,\"ID\":3}")
                .toString();
        StructType ours = SparkSchemas.toStructType(SparkInference.ofPaths(spark, List.of(file), Settings.defaults())
                .schema());

        assertThat(spark.read().schema(ours).json(file).toJSON().first()).isEqualTo("{\"z\":1,\"id\":2}");
        assertThatThrownBy(() -> spark.read().json(file)).hasMessageContaining("COLUMN_ALREADY_EXISTS");
    }

    @Test
    void fromJsonReadsAnyKey() {
        String record = "{\"a.b\":{\"`\":[1]},\"line\\nbreak\":true}";
        StructType type = SparkSchemas.toStructType(new Profiler().add(record).schema());

        Row row = spark.range(1)
                .select(functions.to_json(functions.from_json(functions.lit(record), type)))
                .first();

        assertThat(row.getString(0)).isEqualTo(record);
    }

    @Test
    void aStructTypeBecomesASchemaAndBack() {
        StructType struct =
                StructType.fromDDL("id BIGINT, tags ARRAY<STRING>, m MAP<STRING,STRUCT<x:DOUBLE>>, d DECIMAL(38,0)");
        assertThat(SparkSchemas.toStructType(SparkSchemas.fromStructType(struct)))
                .isEqualTo(struct);

        assertThat(SparkSchemas.fromStructType(
                                StructType.fromDDL("id INT NOT NULL, at TIMESTAMP, price DECIMAL(9,2) NOT NULL"))
                        .fields())
                .containsExactly(
                        new Field("id", Schema.of(Kind.INTEGER), true),
                        new Field("at", Schema.of(Kind.NULL, Kind.STRING), false),
                        new Field("price", Schema.of(Kind.DOUBLE), true));
    }
}
