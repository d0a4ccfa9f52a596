package dev.tidemark.schema;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.tidemark.counts.Inference;
import dev.tidemark.counts.PathStats;
import dev.tidemark.counts.Position;
import dev.tidemark.counts.Rules;
import dev.tidemark.counts.Source;
import dev.tidemark.export.Export;
import dev.tidemark.export.SparkExport;
import dev.tidemark.profile.Profile;
import dev.tidemark.profile.Profiler;
import dev.tidemark.settings.SettingException;
import dev.tidemark.settings.Settings;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LogicalTypesTest {
    private static final SchemaPath AT = SchemaPath.parse("$.at");

    private static Schema record(Kind kind, TypeDetail detail) {
        return Schema.builder()
                .field("at", Schema.builder().kind(kind).detail(detail).build(), true)
                .build();
    }

    private static Profile hinted(String type, String... values) {
        Profiler profiler = new Profiler(Settings.defaults().with("hint.$.at", type));
        Stream.of(values).forEach(value -> profiler.add("{\"x\":{\"at\":\"no\"},\"at\":" + value + "}"));
        return profiler.profile();
    }

    private static PathStats randomCounts(Random random, int file) {
        Position first = new Position(Source.file(file, "f" + file, "f" + file), 0, 0, 0);
        Kind kind = List.of(Kind.DECIMAL, Kind.DECIMAL, Kind.TIMESTAMP, Kind.LONG, Kind.STRING, Kind.DATE)
                .get(random.nextInt(6));
        PathStats field = new PathStats();
        field.add(kind, 1, first);
        if (random.nextBoolean()) {
            field.addDetail(
                    switch (kind) {
                        case DECIMAL -> TypeDetail.ofDecimal(4 + random.nextInt(3), random.nextInt(3));
                        case TIMESTAMP -> TypeDetail.ofSeconds(3 + 3 * random.nextInt(3));
                        case STRING ->
                            TypeDetail.of(List.of(TimeSpelling.values()).get(random.nextInt(3)));
                        default -> TypeDetail.DECLARED;
                    },
                    first);
        }
        PathStats root = new PathStats();
        root.add(Kind.STRUCT, 1, first);
        root.putField("at", field, 1, null);
        return root;
    }

    private static Schema schemaOf(PathStats... parts) {
        PathStats sum = new PathStats();
        Stream.of(parts).forEach(part -> sum.absorb(part, 100));
        return Inference.of(sum, Rules.of(Settings.defaults()), Schema.empty()).schema();
    }

    @Test
    void countsAndSchemasMergeAlikeInAnyOrderAndTheDiffMissesNothing() {
        Random random = new Random(19);
        for (int round = 0; round < 3_000; round++) {
            PathStats a = randomCounts(random, 0);
            PathStats b = randomCounts(random, 1);
            PathStats c = randomCounts(random, 2);
            Schema first = schemaOf(a);
            Schema all = first.merge(schemaOf(b)).merge(schemaOf(c));

            assertThat(schemaOf(c, a, b)).isEqualTo(all);
            assertThat(schemaOf(c).merge(schemaOf(b).merge(first))).isEqualTo(all);
            assertThat(all.merge(first)).isSameAs(all);
            assertThat(first.diff(all).changes().isEmpty()).isEqualTo(first.equals(all));
            assertThat(all.diff(first).changes().isEmpty()).isEqualTo(first.equals(all));
            assertThat(first.diff(all).changes()).noneMatch(change -> change.kind() == ChangeKind.REVERTED);
        }
    }

    @Test
    void aDecimalKeepsTheDigitsOnBothSidesOfItsPoint() {
        Schema narrow = record(Kind.DECIMAL, TypeDetail.ofDecimal(10, 2));
        Schema both = narrow.merge(record(Kind.DECIMAL, TypeDetail.ofDecimal(6, 4)));

        assertThat(narrow.diff(both).changes())
                .singleElement()
                .hasToString("warning  DETAIL_CHANGED $.at: decimal(10,2) -> decimal(12,4)");
        assertThat(narrow.diff(both).toTree()).isEqualTo("root\n |-- at: decimal(12,4) -- decimal(10,2)\n");
        assertThat(both.diff(narrow).changes()).extracting(Change::kind).containsExactly(ChangeKind.REVERTED);
        assertThat(spark(both.merge(record(Kind.LONG, TypeDetail.DECLARED))).text())
                .isEqualTo("`at` DECIMAL(23,4)\n");
        assertThat(spark(both.merge(record(Kind.DECIMAL, TypeDetail.NONE)))
                        .warnings()
                        .toString())
                .contains("needs 42 digits");
    }

    @Test
    void aDeclaredIntNeedsNoRoomToGrowAndIsNoChange() {
        Schema declared = record(Kind.INTEGER, TypeDetail.DECLARED);
        Schema seen = record(Kind.INTEGER, TypeDetail.NONE);

        assertThat(spark(declared).text()).isEqualTo("`at` INT\n");
        assertThat(spark(seen).text()).isEqualTo("`at` BIGINT\n");
        assertThat(declared).isEqualTo(seen).hasSameHashCodeAs(seen);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            timestamp     | "2026-01-05T10:00:00.123Z"  | TIMESTAMP     |
            timestamp     | "2026-01-05 10:00:00+01"    | TIMESTAMP     |
            timestamp     | "2026-01-05"                | TIMESTAMP     |
            timestamp_ntz | "2026-01-05 10:00:00"       | TIMESTAMP_NTZ |
            date          | "2026-01-05"                | DATE          |
            timestamp_ntz | "2026-01-05T10:00:00+01:00" | STRING        | it holds 2026-01-05T10:00:00+01:00
            date          | "2026-01-05T10:00:00Z"      | STRING        | it holds 2026-01-05T10:00:00Z
            date          | "2026-02-30"                | STRING        | it holds other text
            timestamp     | "05/01/2026"                | STRING        | it holds other text
            timestamp     | 1767607200000               | BIGINT        | it holds long values
            """)
    void aHintReachesAnExportOrSaysWhyNot(String hint, String value, String column, String reason) {
        Export export = spark(hinted(hint, "null", value).schema());

        assertThat(export.text()).endsWith("`at` " + column + "\n");
        assertThat(export.warnings())
                .hasSize(reason == null ? 0 : 1)
                .allMatch(warning -> warning.toString().endsWith(reason));
    }

    @Test
    void aNewSpellingIsAChangeAndOtherTextAConflictEachWithItsRecord() {
        Profile before = hinted("timestamp", "\"2026-01-05T10:00:00Z\"");

        assertThat(before.diff(hinted("timestamp", "\"2026-01-06T11:00:00Z\"")).changes())
                .isEmpty();
        assertThat(before.diff(hinted("timestamp", "\"2026-01-06T11:00:00Z\"", "\"2026-01-06 11:00:00\""))
                        .changes())
                .singleElement()
                .asString()
                .startsWith("warning  DETAIL_CHANGED $.at")
                .endsWith("2026-01-05 10:00:00 or 2026-01-05T10:00:00Z (input, line 2)");
        assertThat(before.diff(hinted("timestamp", "\"soon\"")).changes())
                .extracting(Change::kind, Change::path)
                .containsExactly(tuple(ChangeKind.CONFLICT, AT));
    }

    @Test
    void hintsReachIntoArraysAndMaps() {
        Settings settings = Settings.defaults()
                .with("hint.$.days[*]", "date")
                .with("hint.$.by", "map")
                .with("hint.$.by.*.at", "timestamp");
        Schema schema = new Profiler(settings)
                .add("{\"days\":[\"2026-01-05\"],\"by\":{\"a\":{\"at\":\"2026-01-05T10:00:00Z\"}}}")
                .schema();

        assertThat(spark(schema).text()).isEqualTo("`days` ARRAY<DATE>, `by` MAP<STRING,STRUCT<`at`:TIMESTAMP>>\n");
    }

    @Test
    void jsonCannotBeHintedAsBytes() {
        assertThatThrownBy(() -> hinted("binary"))
                .isInstanceOf(SettingException.class)
                .hasMessageContaining("only a file that declares");
    }

    private static Export spark(Schema schema) {
        return SparkExport.export(schema, Settings.defaults());
    }
}
