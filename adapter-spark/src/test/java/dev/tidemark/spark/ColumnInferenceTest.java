package dev.tidemark.spark;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidemark.profile.Profiler;
import dev.tidemark.profile.RejectReason;
import dev.tidemark.profile.Rejection;
import dev.tidemark.schema.Kind;
import dev.tidemark.schema.Schema;
import dev.tidemark.schema.SchemaPath;
import dev.tidemark.schema.Witness;
import dev.tidemark.settings.Settings;
import java.util.List;
import java.util.Map;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.function.MapFunction;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.StructType;
import org.junit.jupiter.api.Test;

class ColumnInferenceTest {
    private final SparkSession spark = Cluster.session();

    @Test
    void aTaskThatIsTriedAgainCountsOnceAndWitnessesNumberTheRows() {
        Dataset<String> rows = spark.range(0, 2000, 1, 10)
                .map(
                        (MapFunction<Long, String>) id -> {
                            if (id % 600 == 150 && TaskContext.get().attemptNumber() == 0) {
                                throw new IllegalStateException("a first attempt fails halfway");
                            }
                            return id == 1700
                                    ? "{oops"
                                    : id == 1800 ? null : id == 1900 ? "{\"late\":true}" : "{\"id\":" + id + "}";
                        },
                        Encoders.STRING());

        SparkInference inference = SparkInference.ofColumn(rows, "value", Settings.defaults());

        assertThat(inference.profile().count(SchemaPath.parse("$.id"), Kind.INTEGER))
                .isEqualTo(1997);
        assertThat(inference.profile().witness(SchemaPath.parse("$.late"), Kind.BOOLEAN))
                .contains(Witness.atLine("input", 1901));
        assertThat(inference.summary().tombstones()).isEqualTo(1);
        assertThat(inference.summary().firstRejections())
                .extracting(Rejection::place)
                .containsExactly(Witness.atLine("input", 1701));
    }

    @Test
    void binaryValuesByTopicKeepTheirKafkaPlaces() {
        Dataset<Row> rows = spark.createDataFrame(
                List.of(
                        RowFactory.create("a", 1, 7L, "{\"x\":1}".getBytes(UTF_8)),
                        RowFactory.create("b", 0, 3L, "\0\0\0\0\1[{\"y\":1},{\"y\":2.5}]".getBytes(UTF_8)),
                        RowFactory.create("a", 0, 9L, "{\"x\":2}".getBytes(UTF_8)),
                        RowFactory.create("a", 0, 10L, new byte[] {'{', '"', (byte) 0xFF, '"', ':', '1', '}'}),
                        RowFactory.create(null, 0, 0L, "{}".getBytes(UTF_8))),
                StructType.fromDDL("topic STRING, partition INT, offset BIGINT, value BINARY"));

        SparkInference inference = SparkInference.ofColumnByTopic(rows, "value", "topic", Settings.defaults());

        assertThat(inference.profiles()).containsOnlyKeys("a", "b", "input");
        assertThat(inference.profiles().get("a").witness(SchemaPath.parse("$.x"), Kind.INTEGER))
                .contains(Witness.atOffset("a", 0, 9));
        assertThat(inference.profiles().get("b").records()).isEqualTo(2);
        assertThat(inference.summary().rejected()).isEqualTo(Map.of(RejectReason.NOT_UTF8, 1L));
    }

    @Test
    void aWitnessCarriesTheChosenKeyHeadersAndField() {
        List<Row> headers =
                List.of(RowFactory.create("app", "till".getBytes(UTF_8)), RowFactory.create("auth", new byte[] {1}));
        Dataset<Row> rows = spark.createDataFrame(
                List.of(
                        RowFactory.create("a", 0, 7L, "{\"x\":1}", null, null),
                        RowFactory.create("a", 0, 8L, "{\"x\":\"1\",\"by\":\"v2\"}", "k".getBytes(UTF_8), headers)),
                StructType.fromDDL("topic STRING, partition INT, offset BIGINT, value STRING, key BINARY,"
                        + " headers ARRAY<STRUCT<key: STRING, value: BINARY>>"));
        Settings chosen = Settings.of(Map.of("witness.key", "true", "witness.headers", "app", "witness.field", "$.by"));

        assertThat(SparkInference.ofColumn(rows, "value", chosen)
                        .profile()
                        .witness(SchemaPath.parse("$.x"), Kind.STRING))
                .contains(
                        Witness.atOffset("a", 0, 8).withSender(Map.of("key", "k", "header.app", "till", "$.by", "v2")));
    }

    @Test
    void soDoesThePlaceOfARejectedMessage() {
        Dataset<Row> rows = spark.createDataFrame(
                List.of(RowFactory.create("a", 0, 7L, "not JSON", "k".getBytes(UTF_8))),
                StructType.fromDDL("topic STRING, partition INT, offset BIGINT, value STRING, key BINARY"));

        assertThat(SparkInference.ofColumn(rows, "value", Settings.of(Map.of("witness.key", "true")))
                        .summary()
                        .firstRejections())
                .map(Rejection::place)
                .containsExactly(Witness.atOffset("a", 0, 7).withSender(Map.of("key", "k")));
    }

    @Test
    void theDeepestRecordCrossesTheCluster() {
        String deep = "{\"a\":".repeat(1000) + "1" + "}".repeat(1000);
        Dataset<String> rows =
                spark.createDataset(List.of(deep, deep), Encoders.STRING()).repartition(9);

        assertThat(SparkInference.ofColumn(rows, "value", Settings.defaults())
                        .profile()
                        .toPaths())
                .isEqualTo(new Profiler().add(deep).add(deep).profile().toPaths());
    }

    @Test
    void noRowsAreNoSchemaAndAWrongColumnIsNamed() {
        assertThat(SparkInference.ofColumn(spark.emptyDataset(Encoders.STRING()), "value", Settings.defaults())
                        .schema())
                .isEqualTo(Schema.empty());
        assertThatThrownBy(() -> SparkInference.ofColumn(spark.range(1), "id", Settings.defaults()))
                .hasMessageContaining("\"id\" is bigint");
    }

    @Test
    void secretsStayOnTheDriver() {
        Settings settings =
                Settings.defaults().with("kafka.sasl.jaas.config", "secret").with("maps", "off");

        assertThat(TaskSettings.of(settings).values()).isEqualTo(Map.of("maps", "off"));
    }

    @Test
    void theSqlFunctionGivesEachGroupsDdl() {
        spark.sql("""
                CREATE OR REPLACE TEMP VIEW events AS SELECT * FROM VALUES
                  ('a', '{"id":1}'), ('b', '{"tags":["x"]}'), ('b', 'junk'), ('c', NULL), ('a', '{"n":{"m":2},"id":2.5}')
                  AS events(topic, value)""");

        List<Row> rows = spark.sql(
                        "SELECT topic, tidemark_schema(value), tidemark_rejected(CAST(value AS BINARY)) FROM events GROUP BY topic")
                .collectAsList();

        assertThat(rows)
                .containsExactlyInAnyOrder(
                        RowFactory.create("a", "`id` DOUBLE, `n` STRUCT<`m`:BIGINT>", 0L),
                        RowFactory.create("b", "`tags` ARRAY<STRING>", 1L),
                        RowFactory.create("c", null, 0L));
        assertThat(spark.sql("DESCRIBE FUNCTION tidemark_schema")
                        .collectAsList()
                        .toString())
                .contains("tidemark_schema(value) - Returns");
    }

    @Test
    void theSqlFunctionTakesSettingsFromTheSession() {
        SparkSession session = spark.newSession();
        String query = "SELECT tidemark_schema('{\"id\":1}')";

        session.conf().set("spark.tidemark.hint.$.id", "integer");
        assertThat(session.sql(query).first().getString(0)).isEqualTo("`id` INT");

        session.conf().set("spark.tidemark.mpas", "off");
        assertThatThrownBy(() -> session.sql(query)).hasMessageContaining("spark.tidemark.mpas; the nearest is maps");
    }
}
