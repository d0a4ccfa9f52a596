package dev.tidemark.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.tidemark.testkit.Python;
import dev.tidemark.testkit.internal.ChildJvm;
import dev.tidemark.testkit.internal.Corpus;
import dev.tidemark.testkit.internal.MavenClassPath;
import dev.tidemark.testkit.internal.TestFiles;
import java.io.BufferedOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LandTableTest {
    private static final Path SHOP = Run.ROOT.resolve("examples/shop");

    @TempDir
    static Path ofCorpus;

    @TempDir
    Path folder;

    private Path warehouse() {
        return folder.resolve("warehouse");
    }

    private Run land(Object... more) {
        return Run.of(Stream.concat(
                        Stream.of("land", "--once", "--warehouse", warehouse(), "--store", folder.resolve(".store")),
                        Stream.of(more))
                .toArray());
    }

    private static String resource(String name) throws IOException {
        try (InputStream text = LandTableTest.class.getResourceAsStream(name)) {
            return new String(text.readAllBytes(), UTF_8);
        }
    }

    private static String nameOf(Corpus corpus) {
        return corpus.name().toLowerCase(Locale.ROOT);
    }

    /** Moves the test to the folder in which the corpus is landed, once for all readers. */
    private void landCorpus() {
        Python.require();
        folder = ofCorpus;
        if (!Files.exists(warehouse())) {
            for (Corpus corpus : Corpus.values()) {
                land(corpus.file(), "--table", "db." + nameOf(corpus)).result();
            }
        }
    }

    private void assertCorpusIsRebuilt(String rows) throws IOException {
        String[] arguments = Stream.concat(
                        Stream.of(warehouse().toString(), rows),
                        Stream.of(Corpus.values()).map(corpus -> nameOf(corpus) + "=" + corpus.file()))
                .toArray(String[]::new);
        String counts = Python.run(resource("rebuild_table.py"), arguments);
        // Of the flat logs, only times whose last digit a double does not keep are in _rescued too.
        assertThat(counts).hasLineCount(Corpus.values().length).startsWith("zeek_dns 20000 879\n");
    }

    @Test
    void pyicebergReadsEveryValueOfTheCorpus() throws IOException {
        landCorpus();
        assertCorpusIsRebuilt("-");
    }

    @Test
    void sparkReadsEveryValueOfTheCorpus() throws Exception {
        assumeTrue(Boolean.getBoolean("tidemark.land.spark"), "takes a minute: give -Dtidemark.land.spark=true");
        landCorpus();
        List<String> command = ChildJvm.quickJava(
                "-Xmx2g",
                "--add-opens=java.base/sun.nio.ch=ALL-UNNAMED",
                "--add-opens=java.base/java.nio=ALL-UNNAMED",
                "--add-opens=java.base/java.lang.invoke=ALL-UNNAMED",
                "--add-opens=java.base/java.util=ALL-UNNAMED",
                Files.writeString(folder.resolve("DumpTables.java"), resource("DumpTables.java.txt"))
                        .toString(),
                warehouse().toString(),
                folder.resolve("rows").toString());
        Stream.of(Corpus.values()).map(LandTableTest::nameOf).forEach(command::add);
        Path log = folder.resolve("spark.log");
        ProcessBuilder spark = new ProcessBuilder(command)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile());
        spark.environment().put("SPARK_LOCAL_IP", "127.0.0.1");
        spark.environment()
                .put(
                        "CLASSPATH",
                        MavenClassPath.resolve(LandTableTest.class, "spark-iceberg-pom.xml").stream()
                                .map(Path::toString)
                                .collect(Collectors.joining(File.pathSeparator)));

        assertThat(spark.start().waitFor()).as(() -> TestFiles.tail(log)).isZero();
        assertCorpusIsRebuilt(folder.resolve("rows").toString());
    }

    @Test
    void itKeepsHistoryAndDoesNotReadItsOwnWarehouse() throws IOException {
        Files.copy(SHOP.resolve("1-launch.ndjson"), folder.resolve("1.ndjson"));
        Run first = land(folder, "--topic=shop", "--table=shop.orders");
        Files.writeString(folder.resolve("2.ndjson"), "{\"order\":9,\"gift\":true}\n{oops\n");
        Run second = land(folder, "--topic=shop", "--table=shop.orders", "--strict");

        assertThat(first.result()).startsWith("shop version 1");
        assertThat(second.exit()).isEqualTo(ExitCode.FINDING);
        assertThat(second.out()).contains("FIELD_ADDED $.gift");
        assertThat(second.err()).contains("Added 1 row to shop.orders, and 1 record to shop.orders_rejected");
        try (Stream<Path> files = Files.list(warehouse().resolve("shop/orders/data"))) {
            assertThat(files).hasSize(2).allMatch(Files::isRegularFile);
        }
    }

    @Test
    @Timeout(120)
    void aPipeThatIsLargerThanTheHeapLands() throws Exception {
        Random random = new Random(1);
        try (Launched land = new Launched(folder, "128m", Map.of(), "land", "-", "--table=db.t")) {
            try (OutputStream input = new BufferedOutputStream(land.input())) {
                for (int i = 0; i < 150_000; i++) {
                    input.write(("{\"id\":" + i + ",\"text\":\""
                                    + Long.toHexString(random.nextLong()).repeat(64) + "\"}\n")
                            .getBytes(UTF_8));
                }
            }
            Run run = land.finish();
            assertThat(run.exit()).as(run.err()).isZero();
            assertThat(run.err()).contains("Added 150,000 rows to db.t").doesNotContain("warning");
        }
    }

    @Test
    @Timeout(120)
    void aWideTableWithManyOpenDaysFitsASmallHeapAndAnOutsizedRecordIsRejected() throws Exception {
        Random random = new Random(1);
        try (Writer out = Files.newBufferedWriter(folder.resolve("wide.json"))) {
            for (int i = 0; i < 160; i++) {
                out.write("{\"t\":" + (1_600_000_000 + 86_400 * (i % 16)));
                for (int column = 0; column < 2000; column++) {
                    out.write(",\"c" + column + "\":\"" + random.nextInt(1000) + "\"");
                }
                out.write("}\n");
            }
            out.write("{\"many\":[" + "1,".repeat(1_500_000) + "1]}\n");
        }

        try (Launched land = new Launched(
                folder,
                "128m",
                Map.of(),
                "land",
                "--once",
                "wide.json",
                "--table=db.t",
                "--maps=off",
                "--set=time.field=$.t",
                "--set=land.partition=day")) {
            Run run = land.finish();

            assertThat(run.exit()).as(run.err()).isZero();
            assertThat(run.err()).contains("Added 160 rows to db.t, and 1 record to db.t_rejected");
        }
    }

    @Test
    @Timeout(120)
    void aSignalCommitsWhatHasBeenRead() throws Exception {
        try (Launched land = Launched.in(folder, "land", SHOP.resolve("1-launch.ndjson"), "--table=db.t")) {
            land.awaitOutput("version 1");
            Run run = land.terminate();
            assertThat(run.exit()).as(run.err()).isZero();
            assertThat(run.err()).containsPattern("Added [1-9]\\d* rows");
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            --table=orders                                          | shop.orders
            --table=db.a/../b                                       | letters, digits
            --table=db.t --to=out                                   | is for landing in a table
            --table=db.t --rejects=out                              | NAME_rejected
            --table=db.t --sample=0.5                               | every record
            --table=db.t --set=iceberg.type=hive                    | jdbc, rest, glue
            --table=db.t --set=land.property.write.target-file-size-bytes=1GB | whole number
            --table=db.t --set=iceberg.type=rest                    | iceberg.uri
            """)
    void aWrongCallNamesWhatIsRight(String flags, String advice) {
        Run run =
                land(Stream.concat(Stream.of(SHOP), Stream.of(flags.split(" "))).toArray());

        assertThat(run.exit()).isEqualTo(ExitCode.WRONG_CALL);
        assertThat(run.err()).contains(advice);
        assertThat(warehouse()).doesNotExist();
    }

    @Test
    void aWarehouseThatCannotBeMadeIsNamed() throws IOException {
        Files.writeString(warehouse(), "a file");
        Run run = land(SHOP, "--table=db.t");

        assertThat(run.exit()).isEqualTo(ExitCode.FAILED);
        assertThat(run.err())
                .contains("Cannot land in db.t", warehouse().toString())
                .doesNotContain("Unexpected");
    }

    @Test
    void aWarehouseThatWasCopiedOrMovedIsRefused() throws Exception {
        land(SHOP, "--table=db.t").result();
        Path copy = folder.resolve("copy");
        try (Stream<Path> files = Files.walk(warehouse())) {
            for (Path file : files.toList()) {
                Files.copy(file, copy.resolve(warehouse().relativize(file)));
            }
        }
        Object[] call = {
            "land", "--once", SHOP, "--table=db.t", "--warehouse", copy, "--store", folder.resolve(".store")
        };

        assertThat(Run.of(call).err()).contains("this warehouse is a copy");
        TestFiles.deleteTree(warehouse());
        assertThat(Run.of(call).err()).contains("move it back");
    }
}
