package dev.tidemark.land;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidemark.files.FileSource;
import dev.tidemark.land.internal.parquet.RejectWriter;
import dev.tidemark.land.testing.DriftingRecords;
import dev.tidemark.land.testing.Rebuilder;
import dev.tidemark.land.testing.SparseRecords;
import dev.tidemark.monitor.RecordSource;
import dev.tidemark.monitor.SourceException;
import dev.tidemark.schema.SchemaPath;
import dev.tidemark.settings.SettingException;
import dev.tidemark.settings.Settings;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.parquet.ParquetSchemaUtil;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.io.LocalInputFile;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FolderLandingTest {
    private static final int SEEDS = Integer.getInteger("tidemark.land.seeds", 24);
    private static final Clock CLOCK = Clock.fixed(Instant.parse("2026-01-05T10:00:00Z"), ZoneOffset.UTC);

    @TempDir
    Path folder;

    private Settings settings = Settings.defaults();
    private Path input;
    private Path out;

    @BeforeEach
    void choosePaths() {
        input = folder.resolve("in.ndjson");
        out = folder.resolve("out");
    }

    private RecordSource source() {
        return FileSource.of(List.of(input), settings);
    }

    private FolderLanding landing() {
        return new FolderLanding(out.toString(), null, settings, CLOCK);
    }

    private FolderLanding.Result land(List<String> lines) throws IOException {
        Files.write(input, lines);
        return land(true);
    }

    private FolderLanding.Result land(boolean twice) {
        try (FolderLanding landing = landing()) {
            if (twice) {
                landing.learn(source());
                return landing.write(this::source);
            }
            landing.learnAndKeep(source());
            return landing.writeKept();
        }
    }

    private static List<String> namesIn(Path parent) throws IOException {
        if (!Files.exists(parent)) {
            return List.of();
        }
        try (Stream<Path> files = Files.list(parent)) {
            return files.map(file -> file.getFileName().toString()).sorted().toList();
        }
    }

    private Schema schema() throws IOException {
        try (ParquetFileReader file = ParquetFileReader.open(new LocalInputFile(out.resolve("part-00000.parquet")))) {
            return ParquetSchemaUtil.convert(file.getFileMetaData().getSchema());
        }
    }

    private static List<Record> rowsIn(Path parent, Schema schema) throws IOException {
        List<Record> rows = new ArrayList<>();
        for (String name : namesIn(parent)) {
            if (name.endsWith(".parquet")) {
                rows.addAll(Rebuilder.read(parent.resolve(name), schema));
            }
        }
        return rows;
    }

    private List<Record> rejects() throws IOException {
        return rowsIn(folder.resolve("out_rejected"), RejectWriter.SCHEMA);
    }

    private static String textOf(Record reject) {
        return UTF_8.decode((ByteBuffer) reject.getField("bytes")).toString();
    }

    private List<Record> assertRebuilt(List<String> records) throws IOException {
        List<Record> rows = rowsIn(out, schema());
        assertThat(rows).hasSameSizeAs(records);
        for (int i = 0; i < rows.size(); i++) {
            assertThat(Rebuilder.rebuild(rows.get(i)))
                    .as("%s, line %d", out, i + 1)
                    .isEqualTo(Rebuilder.expected(records.get(i)));
            assertThat(((Record) rows.get(i).getField("_source")).getField("line"))
                    .isEqualTo(i + 1L);
        }
        return rows;
    }

    @Test
    void driftingRecordsComeBackHoweverTheyAreRead() throws IOException {
        long rescuedRows = 0;
        long rows = 0;
        for (int seed = 0; seed < SEEDS; seed++) {
            // The longer inputs take several batches.
            List<String> records = Stream.generate(new DriftingRecords(seed)::next)
                    .limit(seed % 11 == 1 ? 4000 : 200)
                    .toList();
            Files.write(input, records);
            out = folder.resolve("seed-" + seed);
            settings = Settings.defaults().with("threads", String.valueOf(1 + seed % 3));

            FolderLanding.Result result = land(seed % 2 == 0);

            assertThat(assertRebuilt(records).stream().filter(row -> row.getField("_rescued") != null))
                    .hasSize((int) result.rescuedRows());
            rescuedRows += result.rescuedRows();
            rows += result.rows();
        }
        assertThat(rescuedRows).isBetween(1L, rows - 1);
    }

    @Test
    void theCommonestKindAndSpellingGetTheColumn() throws IOException {
        List<String> records = List.of(
                "{\"ID\":1,\"n\":\"none\",\"price\":1,\"big\":9223372036854775808,\"o\":{},\"f\":0.10000000000000001}",
                "{\"id\":2,\"n\":2,\"price\":2.5,\"big\":1}",
                "{\"id\":3,\"n\":3,\"_time\":7}");

        FolderLanding.Result result = land(records);

        assertRebuilt(records);
        assertThat(schema().columns().stream()
                        .filter(column -> !column.name().startsWith("_"))
                        .map(column -> column.name() + " " + column.type()))
                .containsExactlyInAnyOrder(
                        "id long", "n long", "price double", "big decimal(38, 0)", "o map<string, string>", "f double");
        assertThat(result.rescued())
                .isEqualTo(Map.of(
                        SchemaPath.parse("$.ID"), 1L, SchemaPath.parse("$.n"), 1L, SchemaPath.parse("$._time"), 1L));
        assertThat(result.doubled()).containsExactly(SchemaPath.parse("$.f"));
    }

    @Test
    void beyondTheMostColumnsTheRarestPathsAreLeftOut() throws IOException {
        settings = settings.with("maps", "off");
        String wide = IntStream.range(0, FolderLanding.MOST_COLUMNS / 2)
                .mapToObj(i -> "\"k" + i + "\":" + i)
                .collect(Collectors.joining(",", "{", "}"));
        String common = "{\"a\":" + wide + ",\"z\":[" + wide + "]}";
        List<String> records = List.of("{\"rare\":{\"x\":1},\"a\":{\"y\":2}}", common, common);
        Files.write(input, records);

        FolderSchema.Plan plan =
                FolderSchema.of(source().infer().values().iterator().next());

        Schema schema = new Schema(plan.target().columns().fields());
        assertThat(plan.leftOut()).isEqualTo(2);
        assertThat(schema.findField("rare")).isNull();
        assertThat(schema.findField("a.y")).isNull();
        assertThat(schema.findField("z.element.k4999")).isNotNull();
    }

    @Test
    void onlyAFewSparsePathsWithinAListGetColumns() throws IOException {
        settings = settings.with("maps", "off");
        List<String> records = SparseRecords.of(300);

        FolderLanding.Result result = land(records);

        // Each column notes 30,300 elements, and a million notes are free.
        assertThat(schema().findType("items.element").asStructType().fields()).hasSize(35);
        assertThat(schema().findField("items.element.n")).isNotNull();
        assertThat(result.pathsLeftOut()).isEqualTo(266);
        assertRebuilt(records);
    }

    @Test
    void aLongKeyIsNotRepeatedWithoutEndForItsRescuedElements() throws IOException {
        String key = "{\"" + "k".repeat(10_000) + "\":[";
        List<String> records =
                List.of(key + "1,".repeat(6000) + "1]}", key + "true,".repeat(5000) + "7]}", "{\"b\":1}");

        FolderLanding.Result result = land(records);

        assertThat(assertRebuilt(records).get(1).getField("_rescued")).isEqualTo("{\"$\":" + records.get(1) + "}");
        assertThat(result.rescued().values()).containsExactly(5000L);
    }

    @Test
    void whatStandsBetweenRecordsChangesNeitherThemNorTheirLines() throws IOException {
        String longer = "{\"s\":\"" + "x".repeat(300_000) + "\"}";
        // The second has a record that spans lines after a blank one, so its lines cannot be taken as they are.
        for (String last : List.of("{\"a\":{\"b\":1},\"c\":2}", "{\"a\":{\"b\":1}\n,\"c\":2}")) {
            out = folder.resolve("out" + last.length());
            Files.writeString(
                    input, "\uFEFF{\"n\":1}\r\n\r\n  {\"n\":2} ,\n" + longer + "\n\n\uFEFF{\"n\":3}\r" + last);

            land(true);

            List<Record> rows = rowsIn(out, schema());
            assertThat(rows.stream().map(row -> ((Record) row.getField("_source")).getField("line")))
                    .containsExactly(1L, 3L, 4L, 6L, 6L);
            assertThat(rows.stream().map(Rebuilder::rebuild))
                    .isEqualTo(Stream.of("{\"n\":1}", "{\"n\":2}", longer, "{\"n\":3}", last)
                            .map(Rebuilder::expected)
                            .toList());
        }
    }

    @Test
    void depthBeyondWhatReadersTakeIsRescued() throws IOException {
        List<String> records = List.of(
                "{\"a\":".repeat(200) + "1" + "}".repeat(200), "{\"b\":" + "[".repeat(200) + "]".repeat(200) + "}");

        assertThat(land(records).rescuedRows()).isEqualTo(2);
        assertRebuilt(records);
    }

    @Test
    void filesEndAtTheirSizeAndKeepTheOrder() throws IOException {
        settings = settings.with("land.file.mb", "1");
        Random random = new Random(1);
        List<String> records = Stream.generate(() -> random.longs(40)
                        .mapToObj(Long::toHexString)
                        .collect(Collectors.joining("", "{\"kind\":\"same\",\"text\":\"", "\"}")))
                .limit(8000)
                .toList();

        FolderLanding.Result result = land(records);

        assertRebuilt(records);
        assertThat(result.files()).isBetween(2, 4);
        assertThat(namesIn(out)).hasSize(result.files() + 1).startsWith("_SUCCESS", "part-00000.parquet");
    }

    @Test
    void rejectedAndKeptOutRecordsKeepTheirBytesAndReason() throws IOException {
        Path contract =
                Files.writeString(folder.resolve("contract.json"), "{\"type\":\"object\",\"required\":[\"id\"]}");
        settings = settings.with("contract.in", contract.toString()).with("contracts.keep.out", "true");
        String large = "{\"text\":\"" + "x".repeat(5 << 20) + "\"}";

        FolderLanding.Result result = land(List.of("{\"id\":1}", "{\"id\":oops}", "42", large, "{\"id\":2}"));

        assertThat(result.rows()).isEqualTo(2);
        assertThat(result.rejected()).isEqualTo(3);
        List<Record> rejects = rejects();
        assertThat(rejects.stream()
                        .map(row -> ((Record) row.getField("_source")).getField("line") + " " + row.getField("part")
                                + " " + row.getField("reason")))
                .containsExactly(
                        "2 0 malformed", "3 0 not an object", "4 0 breaks the contract", "4 1 breaks the contract");
        assertThat(textOf(rejects.get(0)).strip()).isEqualTo("{\"id\":oops}");
        assertThat(textOf(rejects.get(1))).isEqualTo("42");
        assertThat(textOf(rejects.get(2)) + textOf(rejects.get(3))).isEqualTo(large);
    }

    @Test
    void aJoinedLogLineThatIsTooLargeKeepsAllItsBytes() throws IOException {
        settings = settings.with("extractor.type", "LOG_LINE").with("limit.record.bytes", "1024");
        List<String> parts = IntStream.range(0, 9)
                .mapToObj(i -> String.valueOf(i).repeat(300))
                .toList();
        List<String> lines = new ArrayList<>();
        parts.forEach(part -> lines.add("2026-01-05T10:00:00Z stdout P " + part));
        lines.add("2026-01-05T10:00:00Z stdout F end");
        lines.add("2026-01-05T10:00:00Z stdout F {\"id\":1}");

        assertThat(land(lines).rows()).isEqualTo(1);
        assertThat(rejects().stream().map(FolderLandingTest::textOf).collect(Collectors.joining()))
                .isEqualTo(String.join("", parts) + "end");
    }

    @Test
    void ofTwoRunsIntoOneFolderTheLaterFailsAndChangesNothing() throws IOException {
        Files.writeString(input, "{\"late\":1}\n{oops\n");
        try (FolderLanding late = landing()) {
            late.learnAndKeep(source());
            land(List.of("{\"early\":1}"));

            assertThatThrownBy(late::writeKept)
                    .isInstanceOf(UncheckedIOException.class)
                    .hasMessageContaining("another writer");
        }

        assertRebuilt(List.of("{\"early\":1}"));
        assertThat(namesIn(out)).containsExactly("_SUCCESS", "part-00000.parquet");
        assertThat(namesIn(folder.resolve("out_rejected"))).isEmpty();
        assertThatThrownBy(this::landing).isInstanceOf(SettingException.class).hasMessageContaining("not empty");
    }

    @Test
    void inputThatIsCutShortLeavesNoFile() throws IOException {
        ByteArrayOutputStream whole = new ByteArrayOutputStream();
        try (OutputStream text = new GZIPOutputStream(whole)) {
            for (int i = 0; i < 5000; i++) {
                text.write(((i == 7 ? "{oops" : "{\"id\":" + i + "}") + "\n").getBytes(UTF_8));
            }
        }
        input = Files.write(folder.resolve("in.ndjson.gz"), Arrays.copyOf(whole.toByteArray(), whole.size() / 2));

        for (boolean twice : List.of(true, false)) {
            assertThatThrownBy(() -> land(twice))
                    .isInstanceOf(SourceException.class)
                    .hasMessageContaining("Nothing was landed");
            assertThat(namesIn(out)).isEmpty();
            assertThat(namesIn(folder.resolve("out_rejected"))).isEmpty();
        }
    }

    @Test
    void aFileThatChangesBetweenTheReadsIsCheckedAgain() throws IOException {
        Files.writeString(input, "{\"id\":1}\n");
        try (FolderLanding landing = landing()) {
            landing.learn(source());
            FolderLanding.Result result = landing.write(() -> {
                try {
                    Files.writeString(input, "{\"id\":1}\n{\"id\":\"x\",\"new\":2}\n{\"id\":\"open}\n");
                } catch (IOException e) {
                    throw new UncheckedIOException(e);
                }
                return source();
            });

            assertThat(result.rejected()).isEqualTo(1);
        }
        assertRebuilt(List.of("{\"id\":1}", "{\"id\":\"x\",\"new\":2}"));
    }
}
