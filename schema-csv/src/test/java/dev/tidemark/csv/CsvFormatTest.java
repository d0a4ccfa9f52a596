package dev.tidemark.csv;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.tidemark.files.FileSource;
import dev.tidemark.monitor.RecordSource;
import dev.tidemark.monitor.SchemaMonitor;
import dev.tidemark.profile.Envelope;
import dev.tidemark.profile.Profile;
import dev.tidemark.profile.ReadSummary;
import dev.tidemark.profile.RecordTap;
import dev.tidemark.profile.Rejection;
import dev.tidemark.schema.Kind;
import dev.tidemark.schema.Schema;
import dev.tidemark.schema.Witness;
import dev.tidemark.settings.Settings;
import dev.tidemark.store.SchemaStore;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class CsvFormatTest {
    private static final String CLEAN = """
            id,zip,town,price,paid,note
            1,00501,Malmö,2.5,true,
            2,10001,Köln,3,false,late
            5000000000,10002,Oslo,-0.75,true,
            """;
    private static final String SCHEMA = "id:long zip:string town:string price:double paid:boolean note:string?";

    @TempDir
    Path folder;

    private record Read(String schema, ReadSummary summary) {
        String messages() {
            return Stream.of(summary.warnings(), summary.gaps(), summary.firstRejections())
                    .flatMap(List::stream)
                    .map(Object::toString)
                    .collect(Collectors.joining("\n"));
        }
    }

    private static Settings settings(String... assignments) {
        Settings settings = Settings.defaults().with("files.topic", "t");
        for (String assignment : assignments) {
            settings = settings.with(assignment.split("=", 2)[0], assignment.split("=", 2)[1]);
        }
        return settings;
    }

    private static String spell(Schema schema) {
        return schema.fields().stream()
                .map(field -> field.name() + ":" + field.schema().type()
                        + (field.schema().has(Kind.NULL) || !field.required() ? "?" : ""))
                .collect(Collectors.joining(" "));
    }

    private static Read read(Path path, String... assignments) {
        FileSource source = FileSource.of(List.of(path), settings(assignments));
        Profile profile = source.infer().get("t");
        return new Read(profile == null ? "" : spell(profile.schema()), source.summary());
    }

    private Read read(String text, String... assignments) throws IOException {
        return read(Files.writeString(folder.resolve("a.csv"), text), assignments);
    }

    private static Arguments saved(String way, String text) {
        return arguments(way, "a.csv", text.getBytes(UTF_8));
    }

    private static byte[] gzip(String text) throws IOException {
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        try (OutputStream out = new GZIPOutputStream(packed)) {
            out.write(text.getBytes(UTF_8));
        }
        return packed.toByteArray();
    }

    static Stream<Arguments> waysToSave() throws IOException {
        String semicolons = CLEAN.replace(',', ';');
        String header = CLEAN.lines().findFirst().orElseThrow() + "\n";
        return Stream.of(
                saved("clean", CLEAN),
                saved("semicolons", semicolons),
                saved("decimal commas", semicolons.replace('.', ',')),
                saved("tabs", CLEAN.replace(',', '\t')),
                saved("bars", CLEAN.replace(',', '|')),
                saved("every cell quoted", CLEAN.replace(",", "\",\"").replaceAll("(?m)^.+$", "\"$0\"")),
                saved("a separator and a quote in a value", CLEAN.replace("late", "\"a, \"\"b\"\"\"")),
                saved("a line break in a value", CLEAN.replace("late", "\"a\n1,2\r\nb\"")),
                saved("backslashes before quotes", CLEAN.replace("late", "\"a \\\"b\\\", c\"")),
                saved("a value that starts with a quote", CLEAN.replace("late", "\"very\" late")),
                saved(
                        "spaces after the separator",
                        CLEAN.replace("late", "\"a, b\"")
                                .replace("town", "\"town\"")
                                .replace(",", ", ")),
                saved("a byte-order mark", "\uFEFF" + CLEAN),
                saved("a mark before a quote", "\uFEFF\"id\"" + CLEAN.substring(2)),
                saved("CRLF", CLEAN.replace("\n", "\r\n")),
                saved("CR", CLEAN.replace('\n', '\r')),
                saved("no last line break", CLEAN.strip()),
                saved("empty lines", "\n" + CLEAN.replace("\n", "\n\n")),
                saved("rows of empty cells", ",,,,,\n" + CLEAN.replace("\n", "\n,,,,,\n")),
                saved("empty columns at the end", CLEAN.replace("\n", ",,\n")),
                saved("empty cells left off", CLEAN.replace(",\n", "\n")),
                saved("Excel's sep= line", "sep=;\r\n" + semicolons),
                saved("a title", "Orders of January\n" + CLEAN),
                saved("a padded title", "Orders,,,,,\nExported,2026-01-05,,,,\n,,,,,\n" + CLEAN),
                saved("a title with the other separator", "Orders, all of them, 2026\n\n" + semicolons),
                saved("comments", "# a, b\n# c\n" + CLEAN),
                saved("two files joined", CLEAN.replace("2,10001", "\uFEFF" + header + "2,10001")),
                saved("capital booleans and NULL", CLEAN.replace("true,", "TRUE,NULL")),
                arguments("TSV", "a.tsv", CLEAN.replace(',', '\t').getBytes(UTF_8)),
                arguments("UTF-16", "a.csv", CLEAN.getBytes(UTF_16)),
                arguments("Excel's Unicode text", "A.CSV", ("\uFEFF" + CLEAN.replace(',', '\t')).getBytes(UTF_16LE)),
                arguments("rotated", "a.csv.1", CLEAN.getBytes(UTF_8)),
                arguments("gzip", "a.csv.gz", gzip(CLEAN)));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("waysToSave")
    void aFileSavedAgainGivesTheSameSchemaAndNoMessage(String way, String name, byte[] content) throws IOException {
        Read read = read(Files.write(folder.resolve(name), content));

        assertThat(read.schema()).as(way).isEqualTo(SCHEMA);
        assertThat(read.summary().records()).isEqualTo(3);
        assertThat(read.messages()).isEmpty();
    }

    @Test
    void aFileWithoutAHeaderGivesTheSameTypesAndTakesItsNamesFromTheSetting() throws IOException {
        String rows = CLEAN.substring(CLEAN.indexOf('\n') + 1);

        Read unnamed = read(rows);
        assertThat(unnamed.schema())
                .isEqualTo("col0:long col1:string col2:string col3:double col4:boolean col5:string?");
        assertThat(unnamed.summary().records()).isEqualTo(3);
        assertThat(unnamed.messages()).contains("line 1 looks like a record", "csv.columns", "csv.header=true");

        for (String text : List.of(rows, CLEAN)) {
            Read named = read(text, "csv.columns=id,zip,town,price,paid,note");
            assertThat(named.schema()).isEqualTo(SCHEMA);
            assertThat(named.messages()).isEmpty();
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            00501                | string
            0                    | integer
            -7                   | integer
            +4930123             | string
            12345678901234567890 | decimal
            .5                   | double
            1e5                  | double
            1e                   | string
            1.                   | string
            1.2.3                | string
            -                    | string
            2026-01-05           | string
            "1,234.50"           | double
            NaN                  | double
            False                | boolean
            falsey               | string
            NA                   | string
            \\N                  | null?
            """)
    void aCellIsTypedOnlyIfNothingIsLost(String cell, String type) throws IOException {
        assertThat(read("n,v\n1," + cell + "\n").schema()).isEqualTo("n:integer v:" + type);
    }

    @Test
    void whatIsAmbiguousIsNamedWithTheSettingThatSettlesIt() throws IOException {
        String words = "ann,Oslo\nbo,Rome\n";
        assertThat(read(words).messages()).contains("a.csv: line 1 is taken for the header", "csv.header");
        assertThat(read(words, "csv.header=false").summary().records()).isEqualTo(2);

        String amounts = "id,amount\n1,\"1,500\"\n";
        assertThat(read(amounts).messages()).contains("\"amount\" is text", "csv.decimal");
        assertThat(read(amounts, "csv.decimal=point").schema()).isEqualTo("id:integer amount:integer");
        assertThat(read(amounts, "csv.decimal=comma").schema()).isEqualTo("id:integer amount:double");
        assertThat(read("id;amount\n1;1.500\n", "csv.decimal=comma").schema()).isEqualTo("id:integer amount:integer");

        String both = "a,b;c\nd,e;f\n";
        assertThat(read(both).messages()).contains("both ',' and ';' fit", "csv.separator");
        assertThat(read(both, "csv.separator=;").schema()).isEqualTo("a,b:string c:string");

        assertThat(read("a,b\n1,2,3\n4,5,6\n").messages()).contains("has 2 names", "csv.skip.lines");
        assertThat(read("x,y\na,b\n1,2\n", "csv.skip.lines=1").schema()).isEqualTo("a:integer b:integer");
    }

    @Test
    void anotherCharsetIsNamed() throws IOException {
        Path file = folder.resolve("a.csv");
        assertThat(read(Files.writeString(file, CLEAN, ISO_8859_1)).messages()).contains("--encoding");
        assertThat(read(file, "encoding=windows-1252").schema()).isEqualTo(SCHEMA);
        assertThat(read(Files.writeString(file, CLEAN, UTF_16LE)).messages()).contains("--encoding UTF-16LE");
    }

    @Test
    void headersThatAreUnusualStillNameEachColumnOnce() throws IOException {
        assertThat(read(",a,a,a_2\n0,1,2,3\n").schema()).isEqualTo("col0:integer a:integer a_3:integer a_2:integer");
        assertThat(read("a,A,\"b\tc\"\n0,1,2\n").schema()).isEqualTo("a:integer A_2:integer b c:integer");
        assertThat(read(",a\n0,1\n1,2\n").schema()).isEqualTo("col0:integer a:integer");
        assertThat(read("land,2024,2025\nse,10,11\n").schema()).isEqualTo("land:string 2024:integer 2025:integer");
        assertThat(read("id\n1\n2\n").schema()).isEqualTo("id:integer");
    }

    @Test
    void theSchemaOfEvenOneRowNamesItsFormat() throws IOException {
        Path file = Files.writeString(folder.resolve("t.csv"), "id\n1\n");

        Schema schema = FileSource.of(List.of(file), Settings.defaults())
                .infer()
                .get("t")
                .schema();

        assertThat(schema.detail().fileFormat()).isEqualTo("csv");
    }

    @Test
    void infinitiesAreNumbersAsPythonAndRSpellThem() throws IOException {
        assertThat(read("a,b,c,name\ninf,-Inf,nan,Nan\n1,1,1,info\n").schema())
                .isEqualTo("a:double b:double c:double name:string");
    }

    @Test
    void aBrokenRowCostsNoOther() throws IOException {
        Read read = read("id,name,n\n1,a,1\n2,b,2,extra\n3,\"c,3,x\n4,d,4\nTotal\n5,e,5\n6,\"f");

        assertThat(read.schema()).isEqualTo("id:integer name:string n:integer");
        assertThat(read.summary().records()).isEqualTo(3);
        assertThat(read.summary().rejectedRecords()).isEqualTo(4);
        assertThat(read.summary().firstRejections())
                .extracting(rejection -> rejection.place().line().orElseThrow())
                .containsExactly(3L, 4L, 6L, 8L);
    }

    @Test
    void threadsReadEveryRowAsOneThreadDoes() throws IOException {
        for (String note : List.of("plain", "\"two\nlines\"")) {
            String text = "Title\nid,note\n" + ("1," + note + "\n").repeat(300_000) + "1.5,x\n";

            Read read = read(text, "threads=4");

            assertThat(read.schema()).isEqualTo("id:double note:string");
            assertThat(read.summary().records()).isEqualTo(300_001);
            assertThat(read.summary().bytes()).isEqualTo(text.length());
            assertThat(read.messages()).isEmpty();
        }
    }

    @Test
    void randomCellsComeBackAsTheyWereWritten() throws IOException {
        Random random = new Random(1);
        List<String> pieces = List.of(",", ";", "\"", "\n", "\\", "\t", " ", "é", "1", "a");
        StringBuilder csv = new StringBuilder("n,text\n");
        StringBuilder json = new StringBuilder();
        for (int n = 0; n < 5000; n++) {
            String cell = random.ints(random.nextInt(12), 0, pieces.size())
                    .mapToObj(pieces::get)
                    .collect(Collectors.joining("", "x", ""));
            csv.append(n).append(",\"").append(cell.replace("\"", "\"\"")).append(n % 2 == 0 ? "\"\n" : "\"\r\n");
            String escaped = cell.replace("\\", "\\\\")
                    .replace("\"", "\\\"")
                    .replace("\n", "\\u000a")
                    .replace("\t", "\\u0009");
            json.append("{\"n\":")
                    .append(n)
                    .append(",\"text\":\"")
                    .append(escaped)
                    .append("\"}");
        }
        ByteArrayOutputStream records = new ByteArrayOutputStream();

        FileSource.of(List.of(Files.writeString(folder.resolve("a.csv"), csv)), settings())
                .readInto(new RecordTap() {
                    @Override
                    public void record(byte[] bytes, int from, int to, Witness place) {
                        records.write(bytes, from, to - from);
                    }

                    @Override
                    public void skipped(byte[] bytes, int from, int to) {}

                    @Override
                    public void rejected(Rejection rejection) {}

                    @Override
                    public boolean message(ByteBuffer value, Envelope envelope, Witness place) {
                        return true;
                    }
                });

        assertThat(records.toString(UTF_8)).isEqualTo(json.toString());
    }

    private static long watchOnce(Path path, SchemaStore store) {
        FileSource source = FileSource.of(List.of(path), settings());
        try (SchemaMonitor monitor = SchemaMonitor.builder(store).build()) {
            source.watch(monitor, RecordSource.Until.END);
        }
        assertThat(source.summary().rejectedRecords()).isZero();
        return source.summary().records();
    }

    private static SchemaStore store() {
        return SchemaStore.open(Settings.of(Map.of("store.type", "HASH")));
    }

    @Test
    void aWatchGoesOnWithTheHeaderOfAFileThatHasGrown() throws IOException {
        SchemaStore store = store();
        Path plain = Files.writeString(folder.resolve("a.csv"), "Title\nid;n\n1;2\n2;3");
        Path packed = Files.write(folder.resolve("b.csv.gz"), gzip("n,id\n7,8\n"));
        assertThat(watchOnce(folder, store)).isEqualTo(3);

        Files.writeString(plain, "4\n3;4,5\n", APPEND);
        Files.write(packed, gzip("9,5000000000\n"), APPEND);

        assertThat(watchOnce(folder, store)).isEqualTo(2);
        assertThat(spell(store.current("t").orElseThrow().schema())).isEqualTo("id:long n:double");
    }

    @Test
    void aWatchThatFollowsWaitsForTheEndOfARow() throws Exception {
        Path file = Files.writeString(folder.resolve("a.csv"), "id,no", CREATE);
        SchemaStore store = store();
        FileSource source = FileSource.of(List.of(folder), settings("files.poll.sec=0.01"));
        try (SchemaMonitor monitor = SchemaMonitor.builder(store).build()) {
            Thread watch = new Thread(() -> source.watch(monitor, RecordSource.Until.STOPPED));
            watch.start();
            long rows = 0;
            for (String more : List.of("te\n1,a\n2,\"b\n", "3,c\"\n4", ",d\n")) {
                Files.writeString(file, more, APPEND);
                for (rows++; source.summary().records() < rows && watch.isAlive(); ) {
                    Thread.sleep(5);
                }
            }
            source.stop();
            watch.join();
        }

        assertThat(source.summary().records()).isEqualTo(3);
        assertThat(source.summary().rejectedRecords()).isZero();
        assertThat(spell(store.current("t").orElseThrow().schema())).isEqualTo("id:integer note:string");
    }

    @Test
    void aFolderWithJsonIsReadForThatAlone() throws IOException {
        Files.writeString(folder.resolve("lookup.csv"), "code,n\na,1\n");
        Files.writeString(folder.resolve("README.md"), "Looks like\n{\"a\":1}\n");
        assertThat(read(folder).schema()).isEqualTo("code:string n:integer");

        Path events = Files.writeString(folder.resolve("events-1-2026"), "{\"a\":1}\n");
        assertThat(read(folder).schema()).isEqualTo("a:integer");
        assertThat(read(folder).messages()).contains("for its JSON alone, without lookup.csv; files.format");
        assertThat(read(folder, "files.format=csv").schema()).isEqualTo("code:string n:integer");

        Files.delete(folder.resolve("README.md"));
        SchemaStore store = store();
        assertThat(watchOnce(folder, store)).isEqualTo(1);
        Files.delete(events);
        assertThat(watchOnce(folder, store)).isZero();
    }

    @Test
    void jsonUnderTheNameOfCsvIsStillJson() throws IOException {
        assertThat(read("{\"a\":1,\"b\":2}\n").schema()).isEqualTo("a:integer b:integer");
    }
}
