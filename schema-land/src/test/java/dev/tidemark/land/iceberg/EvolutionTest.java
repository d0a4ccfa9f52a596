package dev.tidemark.land.iceberg;

import static dev.tidemark.land.iceberg.Lake.lines;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidemark.lake.LandedTable;
import dev.tidemark.land.testing.DriftingRecords;
import dev.tidemark.land.testing.SparseRecords;
import dev.tidemark.note.Note;
import dev.tidemark.note.TopicNotes;
import dev.tidemark.schema.SchemaPath;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableUtil;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class EvolutionTest {
    @TempDir
    Path folder;

    private Lake lake;

    @BeforeEach
    void open() throws IOException {
        lake = new Lake(folder);
    }

    @AfterEach
    void close() throws IOException {
        lake.close();
    }

    static IntStream seeds() {
        return IntStream.range(0, Integer.getInteger("tidemark.land.seeds", 8));
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void everyDriftingRecordIsRebuiltFromTheTable(int seed) throws IOException {
        DriftingRecords records = new DriftingRecords(seed);
        Random random = new Random(seed);
        for (int run = 0; run < 8; run++) {
            lake.land(Stream.generate(records::next)
                    .limit(1 + random.nextInt(1 << random.nextInt(10)))
                    .toList());
        }
        lake.assertHoldsInput();
        assertThat(lake.counted()).isEqualTo(lake.values("_time").size());
    }

    @Test
    void theStoreLearnsWhatEachRunHasLanded() throws IOException {
        lake.set("time.field", "$.at").land(Collections.nCopies(200, "{\"at\":\"2026-01-05T09:00:00Z\",\"n\":1}"));
        lake.land(
                "{\"at\":\"2026-01-05T10:00:00Z\",\"n\":\"one\"}",
                "{\"at\":\"2026-01-05T09:30:00Z\",\"n\":1}",
                "{broken}");

        assertThat(LandedTable.of(lake.store, "events")).singleElement().satisfies(table -> {
            assertThat(List.of(table.name(), table.rows(), table.rejected())).isEqualTo(List.of("db.t", 202L, 1L));
            assertThat(table.rescued()).isEqualTo(Map.of(SchemaPath.parse("$.n"), 1L));
            assertThat(table.lag())
                    .contains(Duration.between(Instant.parse("2026-01-05T10:00:00Z"), table.committed()));
        });
        assertThat(LandedTable.of(lake.store, "other")).isEmpty();
    }

    @Test
    void aColumnComesInTheCommitOfItsRows() throws IOException {
        lake.land("{\"id\":1,\"user\":{\"name\":\"a\"},\"none\":null,\"empty\":{}}");
        lake.land("{\"id\":2,\"user\":{\"Age\":3},\"tags\":[{\"k\":true}]}");

        assertThat(lake.columns())
                .isEqualTo("id long, user struct<name string, Age long>, tags list<struct<k boolean>>");
        Table table = lake.table();
        assertThat(table.snapshots()).hasSize(2);
        assertThat(table.currentSnapshot().schemaId()).isEqualTo(table.schema().schemaId());
        assertThat(((HasTableOperations) table).operations().current().previousFiles())
                .hasSize(2);
        assertThat(lake.values("_rescued")).containsExactly("{\"$.empty\":{}}", null);
    }

    @Test
    void firstTypesFollowMostValues() throws IOException {
        lake.land(lines(
                0,
                500,
                i -> "{\"n\":%s,\"price\":%s,\"count\":%s,\"id\":%s,\"o\":%s}"
                        .formatted(
                                i == 0 ? "\"n/a\"" : i,
                                i % 20 == 19 ? "9.5" : i,
                                i == 7 ? "0.5" : i,
                                i % 10 == 0 ? "0.5" : 9007199254740993L + i,
                                i < 400 ? "{}" : "\"x\"")));

        assertThat(lake.columns()).isEqualTo("n long, price double, count long, id long, o string");
        lake.assertHoldsInput();
    }

    @Test
    void aStrayRecordThatComesAloneDoesNotKeepTheName() throws IOException {
        lake.land("{\"n\":\"n/a\"}");
        lake.land("{\"n\":1}", "{\"n\":2}");

        assertThat(lake.columns()).isEqualTo("n_string string, n long");
        assertThat(lake.values("n")).containsExactly(null, 1L, 2L);
        assertThat(lake.values("n_string")).containsExactly("n/a", null, null);
        lake.assertHoldsInput();
    }

    @Test
    void aKindThatBecomesUsualGetsAColumnHoweverSlowlyItComes() throws IOException {
        lake.land(lines(0, 20, i -> "{\"v\":" + i + "}"));
        lake.land(lines(0, 20, i -> "{\"v\":" + (i < 5 ? "\"few\"" : i) + "}"));
        assertThat(lake.columns()).isEqualTo("v long");
        for (int run = 0; run < 4; run++) {
            lake.land(lines(0, 3, i -> "{\"v\":\"s\"}"));
        }
        lake.land("{\"v\":\"last\",\"v_string\":1}", "{\"v\":7}");

        assertThat(lake.columns()).isEqualTo("v long, v_string string, v_string_2 long");
        assertThat(lake.values("v_string")).endsWith("s", "last", null);
        assertThat(lake.values("_rescued")).endsWith(null, null, null);
        assertThat(lake.warnings).anyMatch(warning -> warning.contains("v_string"));
        lake.assertHoldsInput();
    }

    @Test
    void fractionsAndOtherElementsGetColumnsToo() throws IOException {
        lake.land(lines(0, 20, i -> "{\"price\":1,\"tags\":[1]}"));
        lake.land(lines(0, 40, i -> "{\"price\":" + (i % 3 == 0 ? "1.5" : "2") + ",\"tags\":[\"a\"]}"));
        lake.land(lines(0, 20, i -> "{\"tags\":[2]}"));

        assertThat(lake.columns())
                .isEqualTo("price long, tags list<long>, price_double double, tags_string_list list<string>");
        assertThat(lake.values("_rescued")).containsOnlyNulls();
        lake.assertHoldsInput();
    }

    @Test
    void aSpellingThatBecomesUsualGetsAColumn() throws IOException {
        lake.land(lines(0, 20, i -> i == 0 ? "{\"ID\":0,\"userid\":0}" : "{\"userid\":1}"));
        lake.land(lines(0, 20, i -> i < 5 ? "{\"userId\":2}" : "{\"userid\":1}"));
        assertThat(lake.columns()).isEqualTo("ID long, userid long");

        for (int run = 0; run < 3; run++) {
            lake.land(lines(0, 4, i -> "{\"id\":3,\"userId\":2}"));
        }

        assertThat(lake.columns()).isEqualTo("ID long, userid long, id_2 long, userId_2 long");
        assertThat(lake.values("id_2")).filteredOn(Objects::nonNull).hasSize(12);
        assertThat(lake.values("_rescued")).last().isNull();
        assertThat(lake.warnings).anyMatch(warning -> warning.contains("userId_2"));
        lake.assertHoldsInput();
    }

    @Test
    void valuesThatTheirColumnIsTooNarrowForGetOneBehindIt() throws IOException {
        lake.catalog.createTable(
                TableIdentifier.of("db", "t"),
                new Schema(
                        NestedField.optional(1, "at", Types.TimestampType.withZone()),
                        NestedField.optional(2, "price", Types.DecimalType.of(9, 2)),
                        NestedField.optional(3, "n", Types.DoubleType.get())));
        String held = "{\"at\":\"2024-05-06T07:08:09Z\",\"price\":1.25,\"n\":1715000000123}";
        String refused = "{\"at\":\"6 May\",\"price\":1.125,\"n\":9007199254740993}";
        lake.land(lines(0, 200, i -> i % 5 == 0 ? refused : held));
        assertThat(lake.columns()).isEqualTo("at timestamptz, price decimal(9, 2), n double");

        lake.land(lines(0, 20, i -> refused));
        lake.land(held, refused);

        assertThat(lake.columns()).endsWith("n double, at_string string, price_double double, n_long long");
        assertThat(lake.values("_rescued").subList(200, 222)).containsOnlyNulls();
        assertThat(lake.values("at")).endsWith(null, OffsetDateTime.parse("2024-05-06T07:08:09Z"), null);
        assertThat(lake.values("n_long")).endsWith(null, 9007199254740993L);
        lake.assertHoldsInput();
    }

    @Test
    void aKeyThatIsNamedLikeAPartitionGetsAnotherName() throws IOException {
        lake.land("{\"_time_day\":1}");

        assertThat(lake.columns()).isEqualTo("_time_day_2 long");
        lake.assertHoldsInput();
    }

    @Test
    void theTimeOfAWideTableHasBounds() throws IOException {
        lake.set("maps", "off")
                .land(lines(0, 150, i -> "\"k" + i + "\":1").stream().collect(Collectors.joining(",", "{", "}")));

        Table table = lake.table();
        assertThat(table.schema().columns()).hasSize(153);
        try (CloseableIterable<FileScanTask> files =
                table.newScan().includeColumnStats().planFiles()) {
            assertThat(files.iterator().next().file().lowerBounds())
                    .containsKey(table.schema().findField("_time").fieldId());
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"1", "3"})
    void everyFormatVersionTakesRowsAndColumns(String version) throws IOException {
        lake.set("land.property.format-version", version).land("{\"a\":1}");
        lake.land("{\"a\":2,\"b\":[true]}");

        assertThat(TableUtil.formatVersion(lake.table())).asString().isEqualTo(version);
        lake.assertHoldsInput();
    }

    @Test
    void anEncryptedTableGetsNoPlainFiles() {
        lake.catalog.createTable(
                TableIdentifier.of("db", "t"),
                new Schema(NestedField.optional(1, "a", Types.LongType.get())),
                PartitionSpec.unpartitioned(),
                Map.of("format-version", "3", "encryption.key-id", "key"));

        assertThatThrownBy(() -> lake.land("{\"a\":1}")).hasMessageContainingAll("db.t", "encrypted");
    }

    @Test
    void aNoteGoesToEveryColumnOfItsKey() throws IOException {
        lake.land(lines(0, 20, i -> "{\"price\":1,\"_source\":\"web\"}"));
        TopicNotes notes = TopicNotes.of(lake.store, "events");
        notes.put(SchemaPath.parse("$.price"), new Note("In euros", List.of(), List.of()));
        notes.put(SchemaPath.parse("$._source"), new Note("The shop", List.of(), List.of()));

        lake.land(lines(0, 20, i -> "{\"price\":1.5}"));

        Schema schema = lake.table().schema();
        assertThat(Stream.of("price", "price_double", "_source_2")
                        .map(name -> schema.findField(name).doc()))
                .containsExactly("In euros", "In euros", "The shop");
        assertThat(schema.findField("_source").doc()).contains("offset");
    }

    @Test
    void idsAsKeysMakeFewColumns() throws IOException {
        Random random = new Random(1);
        for (int run = 0; run < 12; run++) {
            lake.land(lines(
                    0,
                    4,
                    i -> "{\"id\":1,\"%s\":1,\"byUser\":{\"%s\":1},\"slow\":{%s}}"
                            .formatted(
                                    new UUID(random.nextLong(), random.nextLong()),
                                    new UUID(random.nextLong(), random.nextLong()),
                                    Stream.generate(() -> "\"u" + random.nextInt(1 << 30) + "\":1")
                                            .limit(4)
                                            .collect(Collectors.joining(",")))));
        }

        assertThat(lake.table().schema().columns())
                .extracting(NestedField::name)
                .containsExactly("id", "byUser", "slow", "slow_map", "_rescued", "_source", "_time");
        assertThat(lake.table().schema().findType("byUser").isMapType()).isTrue();
        assertThat(lake.table().schema().idToName()).hasSizeLessThan(140);
        lake.assertHoldsInput();
    }

    @Test
    void recordsWithTooManyKeysOfTheirOwnKeepTheirFields() throws IOException {
        lake.set("limit.object.keys", "300").land(lines(0, 2000, i -> "{\"id\":%d,\"user%d\":true}".formatted(i, i)));
        for (int run = 1; run < 6; run++) {
            lake.land(
                    lines(2000 * run, 2000 * run + 400, i -> "{\"id\":%d,\"late\":1,\"user%d\":true}".formatted(i, i)));
        }

        assertThat(lake.values("id")).doesNotContainNull();
        assertThat(lake.columns()).contains("late long");
        assertThat(lake.table().schema().columns()).hasSizeLessThan(210);
        lake.assertHoldsInput();
    }

    @Test
    void theNumberOfColumnsHasALimit() throws IOException {
        lake.set("land.table.columns", "2").land("{\"a\":1,\"b\":2,\"c\":3}");

        assertThat(lake.columns()).isEqualTo("a long, b long");
        assertThat(lake.warnings).anyMatch(warning -> warning.contains("as many columns"));
        lake.assertHoldsInput();
    }

    @Test
    void namesThatIcebergOrEnginesWouldConfuseStayApart() throws IOException {
        lake.land("{\"a.b\":1,\"a\":{\"b\":2},\"Id\":3,\"_source\":{\"x\":4},\"_file\":5}", "{\"id\":6,\"Id\":7}");

        assertThat(lake.columns())
                .isEqualTo("a.b long, a struct<b_2 long>, Id long, _source_2 struct<x long>, _file_2 long");
        assertThat(lake.values("_rescued")).containsExactly(null, "{\"$.id\":6}");
        lake.assertHoldsInput();
    }

    @Test
    void hintsPinTypes() throws IOException {
        lake.set("hint.$.at", "timestamp")
                .set("hint.$.day", "date")
                .set("hint.$.n", "double")
                .set("hint.$.id", "string");
        lake.land("{\"at\":\"2024-05-06T07:08:09.123Z\",\"day\":\"2024-05-06\",\"n\":1,\"id\":12,\"m\":1}");
        lake.set("hint.$.m", "double").land(lines(0, 30, i -> "{\"at\":\"soon\",\"m\":2}"));

        assertThat(lake.columns()).isEqualTo("at timestamptz, day date, n double, id string, m_long long, m double");
        assertThat(lake.values("at").get(0)).isEqualTo(OffsetDateTime.parse("2024-05-06T07:08:09.123Z"));
        assertThat(lake.values("id").get(0)).isEqualTo("12");
        lake.assertHoldsInput();
    }

    @Test
    void notesBecomeDocs() throws IOException {
        lake.land("{\"id\":1,\"items\":[{\"sku\":\"a\"}]}");
        TopicNotes notes = TopicNotes.of(lake.store, "events");
        notes.put(SchemaPath.parse("$.items[*].sku"), new Note("What was sold", List.of(), List.of()));
        notes.put(SchemaPath.root(), new Note("Orders", List.of(), List.of()));
        lake.run();
        assertThat(lake.table().schema().findField("items.sku").doc()).isEqualTo("What was sold");
        assertThat(lake.table().properties()).containsEntry("comment", "Orders");

        lake.table().updateSchema().updateColumnDoc("id", "By hand").commit();
        notes.put(SchemaPath.parse("$.items[*].sku"), Note.NONE);
        lake.land("{\"id\":2,\"more\":true}");
        assertThat(lake.table().schema().findField("items.sku").doc()).isNull();
        assertThat(lake.table().schema().findField("id").doc()).isEqualTo("By hand");
    }

    @Test
    void aTableIsAdoptedWithItsTypesAndPartitions() throws IOException {
        Schema schema = new Schema(
                NestedField.required(1, "id", Types.IntegerType.get()),
                NestedField.optional(2, "region", Types.StringType.get()),
                NestedField.optional(3, "at", Types.TimestampType.withZone()),
                NestedField.optional(4, "price", Types.DecimalType.of(9, 2)),
                NestedField.optional(5, "views", Types.IntegerType.get()));
        lake.catalog.createTable(
                TableIdentifier.of("db", "t"),
                schema,
                PartitionSpec.builderFor(schema)
                        .identity("region")
                        .day("at")
                        .bucket("id", 4)
                        .truncate("price", 100)
                        .build());
        List<String> good = List.of(
                "{\"id\":1,\"region\":\"e/u\",\"at\":\"2024-05-06T23:00:00Z\",\"price\":1.25,\"views\":5000000000,\"new\":true}",
                "{\"id\":2,\"region\":7,\"at\":\"2024-05-06T23:00:00-02:00\",\"price\":1.255}");
        lake.land(good.get(0), good.get(1), "{\"region\":\"us\"}");

        assertThat(lake.columns())
                .isEqualTo("id int, region string, at timestamptz, price decimal(9, 2), views long, new boolean");
        lake.assertHolds(good);
        assertThat(lake.rejectedTexts()).containsExactly("{\"region\":\"us\"}");
        try (CloseableIterable<FileScanTask> files = lake.table().newScan().planFiles()) {
            assertThat(files)
                    .extracting(task -> task.spec().partitionToPath(task.partition()))
                    .containsExactlyInAnyOrder(
                            "region=e%2Fu/at_day=2024-05-06/id_bucket=0/price_trunc=1.00",
                            "region=null/at_day=2024-05-07/id_bucket=0/price_trunc=null");
        }
    }

    @Test
    void aTableWithAnotherTimeColumnIsLeftAlone() throws IOException {
        lake.catalog.createTable(
                TableIdentifier.of("db", "t"), new Schema(NestedField.optional(1, "_time", Types.StringType.get())));

        assertThatThrownBy(() -> lake.land("{\"a\":1}"))
                .isInstanceOf(IcebergException.class)
                .hasMessageContainingAll("db.t", "_time", "rename");
        assertThat(lake.table().snapshots()).isEmpty();
    }

    @Test
    void rowsArePartitionedByTheDayOfTheirOwnTime() throws IOException {
        List<String> times = List.of(
                "\"2024-05-06T07:08:09.123456789+02:00\"",
                "1715000000",
                "1715000000.5",
                "1715000000123",
                "\"1715000000123456\"",
                "1715000000123456789");
        lake.set("time.field", "$.t")
                .land(Stream.concat(
                                times.stream(),
                                lines(0, 40, i -> String.valueOf(1_600_000_000 + 86_400 * (i % 20))).stream())
                        .map(time -> "{\"t\":" + time + "}")
                        .toList());

        assertThat(lake.values("_time").stream().map(Object::toString))
                .startsWith(
                        "2024-05-06T05:08:09.123456Z",
                        "2024-05-06T12:53:20Z",
                        "2024-05-06T12:53:20.500Z",
                        "2024-05-06T12:53:20.123Z",
                        "2024-05-06T12:53:20.123456Z",
                        "2024-05-06T12:53:20.123456Z");
        assertThat(lake.table().currentSnapshot().summary())
                .containsEntry("changed-partition-count", "21")
                .containsEntry("added-data-files", "21");
        lake.assertHoldsInput();
    }

    @Test
    void filesRollAtTheTargetSize() throws IOException {
        Random random = new Random(1);
        lake.set("land.property.write.target-file-size-bytes", "400000")
                .land(lines(0, 60_000, i -> "{\"id\":\"" + new UUID(random.nextLong(), random.nextLong()) + "\"}"));

        try (CloseableIterable<FileScanTask> files = lake.table().newScan().planFiles()) {
            assertThat(files).hasSizeBetween(3, 9).allMatch(task -> task.file().fileSizeInBytes() < 600_000);
        }
        assertThat(lake.values("id")).hasSize(60_000);
    }

    @Test
    void aSparseKeyWithinAListWaitsForItsColumnUntilItIsCommoner() throws IOException {
        lake.set("maps", "off").land(SparseRecords.of(300));
        assertThat(lake.columns()).contains("n long", "rare0 long").doesNotContain("rare40 ");

        lake.land("{\"items\":[{\"rare299\":1}]}");
        assertThat(lake.columns()).contains("rare299 long");
        lake.assertHoldsInput();
    }

    @Test
    void inS3TablesEveryNameIsInLowerCase() throws IOException {
        lake.set("iceberg.rest.signing-name", "s3tables");
        lake.land(Lake.lines(0, 5, i -> "{\"userId\":1,\"Geo\":{\"Lat\":1.5}}"));
        lake.land(Lake.lines(0, 20, i -> "{\"userId\":\"u\",\"Geo\":{\"Lat\":2.5,\"Lon\":0.5}}"));

        assertThat(lake.columns())
                .contains("userid long", "userid_string string", "lat double", "lon double")
                .isLowerCase();
        assertThat(lake.values("_rescued")).containsOnlyNulls();
        assertThat(lake.warnings).noneMatch(warning -> warning.contains("is taken"));
        lake.assertHoldsInput();
    }

    @Test
    void aColumnOfAnotherTypeCannotServeForWhatIsRescued() throws IOException {
        lake.land("{\"a\":1}");
        lake.table().updateSchema().renameColumn("_rescued", "old").commit();
        lake.table().updateSchema().addColumn("_rescued", Types.LongType.get()).commit();

        assertThatThrownBy(() -> lake.land("{\"a\":2}")).hasMessageContaining("is in the way of the optional string");
    }
}
