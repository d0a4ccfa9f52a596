package dev.tidemark.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.files.FileSource;
import dev.tidemark.history.TopicHistory;
import dev.tidemark.monitor.RecordSource;
import dev.tidemark.monitor.SchemaMonitor;
import dev.tidemark.settings.Settings;
import dev.tidemark.store.SchemaStore;
import dev.tidemark.store.SchemaVersion;
import dev.tidemark.testkit.Python;
import dev.tidemark.testkit.SeaweedFs;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileTime;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Parquet and Avro files that pyarrow, DuckDB and fastavro wrote. */
@Timeout(120)
class BinaryFormatsTest {
    @TempDir
    static Path written;

    @TempDir
    Path folder;

    @BeforeAll
    static void write() throws IOException {
        try (InputStream script = BinaryFormatsTest.class.getResourceAsStream("write-binary-files.py")) {
            Python.run(new String(script.readAllBytes(), UTF_8), written.toString());
        }
    }

    private static byte[] bytes(String name) throws IOException {
        return Files.readAllBytes(written.resolve(name));
    }

    private Path put(String name, byte[] content) throws IOException {
        Path file = folder.resolve("lake/orders").resolve(name);
        Files.createDirectories(file.getParent());
        return Files.write(file, content);
    }

    private Run stored(Object... args) {
        return Run.of(Stream.concat(Stream.of(args), Stream.of("--store", folder.resolve("store")))
                .toArray());
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "arrow-scalars.snappy.parquet",
                "arrow-no-rows.gz.parquet",
                "arrow-000000_0",
                "arrow-nested.parquet.gzip",
                "duckdb.parquet",
                "fastavro.avro",
                "fastavro-000000_0"
            })
    void aFileHasTheSchemaThatItsWriterReports(String name) throws IOException {
        boolean withCounts = name.startsWith("arrow");

        List<String> ours = Run.of("infer", written.resolve(name), "--format", "paths")
                .result()
                .lines()
                .skip(1)
                .map(line -> line.split("\t"))
                .map(parts -> parts[0] + " " + parts[1] + (withCounts ? " " + parts[3] : ""))
                .toList();

        assertThat(ours)
                .isNotEmpty()
                .containsExactlyElementsOf(Files.readAllLines(written.resolve(name + ".reported")));
    }

    @ParameterizedTest
    @ValueSource(strings = {"arrow-scalars.snappy.parquet", "duckdb.parquet", "fastavro.avro"})
    void anAvroExportKeepsTheLogicalTypes(String name) {
        Run run = Run.of("infer", written.resolve(name), "--format", "avro");

        assertThat(new org.apache.avro.Schema.Parser().parse(run.result()).toString())
                .contains(
                        "\"date\"",
                        "\"timestamp-micros\"",
                        "\"local-timestamp-micros\"",
                        "\"time-micros\"",
                        "\"bytes\"]")
                .containsPattern("\"decimal\",\"precision\":\\d+,\"scale\":[1-9]");
        assertThat(run.err()).doesNotContain("warning");
    }

    @Test
    void filesThatDisagreeAreMergedAndNamed() throws IOException {
        put("1.parquet", bytes("orders-a"));
        put("2.parquet", bytes("orders-wider"));
        Path orders = put("3.parquet", bytes("orders-text")).getParent();

        Run run = Run.of("infer", orders, "--format", "spark");

        assertThat(run.result()).isEqualTo("`id` INT, `price` DECIMAL(12,4), `day` STRING\n");
        assertThat(run.err())
                .contains("string in 3 values, first at 3.parquet; date in 10,003 values, first at 1.parquet")
                .contains("$.price is decimal(10,2) in 1.parquet; decimal(12,4) in 2.parquet");
        assertThat(Run.of("diff", orders.resolve("1.parquet"), orders).out().lines())
                .containsExactly(
                        "warning  DETAIL_CHANGED $.price: decimal(10,2) -> decimal(12,4) (2.parquet)",
                        "breaking TYPE_CHANGED $.day: date -> string (3.parquet)");
    }

    @Test
    void parquetIsComparedWithJson() throws IOException {
        Path old = put("old.parquet", bytes("orders-b"));
        Path json = put("new.ndjson", "{\"id\":1,\"price\":9,\"day\":\"2026-01-06\",\"gift\":true}\n".getBytes(UTF_8));

        assertThat(Run.of("diff", old, json).out())
                .contains("breaking TYPE_CHANGED $.day: date -> string", "FIELD_ADDED $.gift")
                .doesNotContain("$.id");
        assertThat(Run.of("diff", old, json, "--hint", "$.day=date", "--fail-on", "warning")
                        .result())
                .contains("FIELD_ADDED $.gift");
    }

    @Test
    void theTableOfAnExportReadsParquet() {
        assertThat(Run.of("infer", written.resolve("orders-a"), "--format", "hive")
                        .result())
                .contains("`price` DECIMAL(10,2)", "STORED AS PARQUET")
                .doesNotContain("JsonSerDe");
    }

    @Test
    void aHintDoesNotChangeHowAColumnIsStored() {
        Run run = Run.of("infer", written.resolve("orders-b"), "--format", "hive", "--hint", "$.id=string");

        assertThat(run.result()).contains("`id` INT,");
        assertThat(run.err()).contains("the hint for $.id is not used");
    }

    @Test
    void anExportDeclaresNoColumnThatSomeFileWouldFail() throws IOException {
        put("1.parquet", bytes("orders-b"));
        Path orders = put("2.parquet", bytes("orders-text")).getParent();

        Run hive = Run.of("infer", orders, "--format", "hive");

        assertThat(hive.result()).contains("`price`").doesNotContain("`day`");
        assertThat(hive.err()).contains("$.day: is left out");
        assertThat(Run.of("infer", orders, "--format", "spark").err()).contains("fails on files that declare");
    }

    @Test
    void theTableOfAnExportHasTheSchemaOfItsAvroFiles() throws IOException {
        Path orders = put("1.avro", bytes("fastavro.avro")).getParent();
        stored("crawl", orders.getParent()).result();

        assertThat(Run.of("infer", orders, "--format", "hive", "--location", "file:" + orders)
                        .result())
                .contains("AvroSerDe", "avro.schema.literal")
                .isEqualTo(stored("show", "orders", "--format", "hive", "--location", "file:" + orders)
                        .result());
    }

    @ParameterizedTest
    @ValueSource(strings = {"infer", "crawl"})
    void badFilesAreNamedAndTheRestIsRead(String command) throws IOException {
        byte[] absurd = bytes("orders-b");
        absurd[absurd.length - 5] = 0x7f;
        put("a-absurd.parquet", absurd);
        put("b-cut.parquet", Arrays.copyOf(bytes("orders-a"), 30_000));
        put("c-encrypted.parquet", bytes("encrypted.parquet"));
        put("d-text.parquet", "id,price\n1,2\n".getBytes(UTF_8));
        put("e-empty.parquet", new byte[0]);
        Path orders = put("f-good.parquet", bytes("orders-b")).getParent();

        Run run = command.equals("crawl") ? stored("crawl", orders.getParent()) : Run.of("infer", orders);

        assertThat(run.exit()).isEqualTo(3);
        assertThat(run.err())
                .contains(
                        "a-absurd.parquet cannot be read: its footer is damaged: it claims 2",
                        "b-cut.parquet cannot be read: it is cut short",
                        "c-encrypted.parquet cannot be read: its footer is encrypted",
                        "d-text.parquet cannot be read: it is not Parquet",
                        "7 records")
                .doesNotContain("e-empty");
    }

    @Test
    void aPlainFooterOverAnEncryptedColumnIsReadAndNamed() {
        Run run = Run.of("infer", written.resolve("encrypted-column.parquet"));

        assertThat(run.result()).contains("secret: string");
        assertThat(run.err()).contains("encrypted-column.parquet has encrypted columns");
    }

    @Test
    void aDamagedAvroFileCountsUpToTheDamage() throws IOException {
        byte[] whole = bytes("fastavro.avro");
        byte[] garbled = whole.clone();
        garbled[whole.length - 1] ^= 1;

        assertThat(Run.of("infer", put("a.avro", Arrays.copyOf(whole, whole.length - 1)))
                        .err())
                .containsPattern("it is cut short(?s).*4,\\d+ records");
        assertThat(Run.of("infer", put("a.avro", garbled)).err())
                .containsPattern("the file's marker(?s).*4,\\d+ records");
        assertThat(Run.of("infer", put("a.avro", Arrays.copyOf(whole, 100))).err())
                .contains("a.avro cannot be read: it is cut short");
        assertThat(Run.of("infer", put("a.avro", "Obj\u0001\u0002\u00fe\u00ff\u00ff\u00ff\u000f".getBytes(ISO_8859_1)))
                        .err())
                .contains("over the limit");
    }

    @Test
    void whatNeedsRecordsRefusesAFooter() throws IOException {
        Path contract = Files.writeString(folder.resolve("c.json"), "{\"required\":[\"nothing\"]}");

        Run run = Run.of("check", written.resolve("orders-a"), "--contract", contract);

        assertThat(run.exit()).isEqualTo(3);
        assertThat(run.err()).contains("a contract needs JSON records");
    }

    @ParameterizedTest
    @CsvSource({
        "watch,p.parquet,orders-a,10000",
        "watch,000000_0,orders-a,10000",
        "watch,p.avro,fastavro.avro,5000",
        "crawl,p.parquet,orders-a,10000",
        "crawl,000000_0,orders-a,10000",
        "crawl,p.avro,fastavro.avro,5000"
    })
    void aFileThatIsStillWrittenOrIsPutAgainCountsOnce(String command, String name, String original, long records)
            throws IOException {
        byte[] whole = bytes(original);
        Path orders = put(name, new byte[0]).getParent();
        Object[] pass = command.equals("crawl")
                ? new Object[] {"crawl", orders.getParent()}
                : new Object[] {"watch", orders, "--once"};
        for (int length : new int[] {2, whole.length / 3, whole.length - 3}) {
            put(name, Arrays.copyOf(whole, length));
            stored(pass);
        }
        put(name, whole);
        stored(pass).result();
        Files.setLastModifiedTime(orders.resolve(name), FileTime.fromMillis(0));
        stored(pass).result();
        Files.move(Files.write(folder.resolve("copy"), whole), orders.resolve(name), REPLACE_EXISTING);
        stored(pass).result();

        assertThat(total()).isEqualTo(records);

        if (original.equals("orders-a")) {
            put(name, bytes("orders-wider"));
            stored(pass);
            assertThat(total()).isEqualTo(records + 3);
            assertThat(stored("history", "orders").result())
                    .contains("DETAIL_CHANGED $.price: decimal(10,2) -> decimal(12,4)", name + ")");
        }
    }

    @Test
    void objectsOnS3GiveWhatFilesDoAndALargeAvroOneIsNotDownloaded() throws Exception {
        try (SeaweedFs server = SeaweedFs.start()) {
            server.setSystemProperties();
            String bucket = "s3://" + SeaweedFs.BUCKET + "/";
            for (String name : List.of("arrow-nested.parquet.gzip", "arrow-000000_0", "fastavro.avro")) {
                server.upload(written.resolve(name), name);
                assertThat(Run.of("infer", bucket + name, "--format", "paths").result())
                        .isEqualTo(Run.of("infer", written.resolve(name), "--format", "paths")
                                .result());
            }
            server.upload(written.resolve("large.avro"), "large.avro");
            server.upload(put("cut.avro", Arrays.copyOf(bytes("large.avro"), 2_500_000)), "cut.avro");

            assertThat(Run.of("infer", bucket + "large.avro").err())
                    .contains("only the records in its first MiB")
                    .containsPattern("1,0\\d\\d records");
            assertThat(Run.of("infer", bucket + "cut.avro").err()).contains("it is cut short");
        }
    }

    private long total() {
        try (SchemaStore store = SchemaStore.open(Settings.defaults()
                .with("store.type", "file")
                .with("store.file.dir", folder.resolve("store").toString()))) {
            SchemaVersion current = store.current("orders").orElseThrow();
            return new TopicHistory(store, current)
                    .profile(current, Settings.defaults())
                    .records();
        }
    }

    @Test
    void aWatchWaitsForAFooterAndNamesAFileThatNeverGetsOne() throws Exception {
        byte[] whole = bytes("orders-a");
        Path slow = put("slow.parquet", Arrays.copyOf(whole, 20_000));
        put("z.parquet", bytes("orders-b"));
        Settings settings = Settings.defaults().with("files.poll.sec", "0.05").with("store.type", "HASH");
        FileSource source = FileSource.of(List.of(slow.getParent()), settings);
        try (SchemaStore store = SchemaStore.open(settings);
                SchemaMonitor monitor = SchemaMonitor.builder(store).build()) {
            CompletableFuture<Void> watch =
                    CompletableFuture.runAsync(() -> source.watch(monitor, RecordSource.Until.STOPPED));
            try {
                until(() -> source.summary().records() == 7);
                Files.write(slow, Arrays.copyOfRange(whole, 20_000, whole.length), StandardOpenOption.APPEND);
                until(() -> source.summary().records() == 10_007);
                assertThat(source.summary().gaps()).isEmpty();

                Path dead = Files.write(folder.resolve("dead"), Arrays.copyOf(bytes("orders-wider"), 100));
                Files.move(
                        Files.setLastModifiedTime(dead, FileTime.fromMillis(System.currentTimeMillis() - 58_500)),
                        slow.resolveSibling("dead.parquet"));
                until(() -> !source.summary().gaps().isEmpty());
            } finally {
                source.stop();
                watch.get();
            }
        }
        assertThat(source.summary().records()).isEqualTo(10_007);
        assertThat(source.summary().gaps())
                .singleElement()
                .asString()
                .endsWith("dead.parquet cannot be read: it is cut short");
    }

    private static void until(BooleanSupplier condition) throws InterruptedException {
        while (!condition.getAsBoolean()) {
            Thread.sleep(20);
        }
    }
}
