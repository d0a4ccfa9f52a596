package dev.tidemark.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** {@code infer} and {@code diff}, and what every command does with a wrong call. */
class ReadCommandsTest {
    private static final Path MERGE = Run.CASES.resolve("merge-example");
    private static final Path OLD = MERGE.resolve("input/1-cached.ndjson");
    private static final Path NEW = MERGE.resolve("input/2-new.ndjson");

    @TempDir
    Path folder;

    private Path file(String name, String text) throws IOException {
        return Files.writeString(folder.resolve(name), text.replace('\'', '"'));
    }

    @Test
    void inferPrintsTheSchemaAndSumsUpApart() throws IOException {
        Run run = Run.of("infer", MERGE.resolve("input"));
        assertThat(run.result()).isEqualTo(Files.readString(MERGE.resolve("expected.tree")));
        assertThat(run.err())
                .matches(
                        "warning: .*page.id has mixed kinds.*\n2 records, 0 rejected; 318 bytes in .* s \\(.* MB/s\\)\n");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            json        | "format":1
            json-schema | https://json-schema.org/draft/2020-12/schema
            avro        | "record"
            hive        | `id`:STRING
            spark       | `timestamp` STRING
            """)
    void eachFormatIsPrinted(String format, String part) {
        assertThat(Run.of("infer", "--format", format, MERGE.resolve("input")).result())
                .contains(part);
    }

    @Test
    void theTableFlagsShapeTheDdlAndWarningsCountTheRows() throws IOException {
        Path data = file("a.json", "{'p':{'c':1},'day':'x'}\n{'p':'text','day':'y'}");
        Run run = Run.of(
                "infer",
                data,
                "--format",
                "hive",
                "--table",
                "lake.clicks",
                "--location",
                "/data/clicks",
                "--partitioned-by",
                "day",
                "--conflicts",
                "precedence");
        assertThat(run.result())
                .contains("CREATE EXTERNAL TABLE", "`lake`.`clicks`", "STRUCT<`c`:BIGINT>", "/data/clicks'")
                .containsOnlyOnce("`day`");
        assertThat(run.err()).containsPattern("warning: \\$\\.p: .*1 value in 2 records");
    }

    @Test
    void rejectedRecordsAreReportedAndFailOnlyAStrictRun() {
        Path broken = Run.CASES.resolve("broken-lines/input");
        Run run = Run.of("infer", broken);
        assertThat(run.exit()).isZero();
        assertThat(run.err())
                .contains("events.ndjson, line 2: malformed", "3 records, 4 rejected (3 malformed, 1 not an object)");
        assertThat(Run.of("infer", "--strict", broken).exit()).isEqualTo(1);
    }

    @Test
    void inputThatFailsExitsWithThree() throws IOException {
        assertThat(Run.of("infer", file("empty.json", "\n")))
                .matches(run -> run.exit() == 3 && run.err().contains("No record"));
        assertThat(Run.of("infer", folder.resolve("missing")))
                .matches(run -> run.exit() == 3 && run.err().contains("missing"));
        Run swallowed = Run.of("infer", file("joined.json", "{'a':1}{'a':'cut{'a':2}{'a':3}"));
        assertThat(swallowed)
                .matches(run -> run.exit() == 3
                        && run.err().contains("joined.json, line 1: the")
                        && run.out().contains("a: integer"));
    }

    @Test
    void aSplitPrintsEachTopic() throws IOException {
        Path data = file("e.json", "{'in':{'t':'b','x':1}}\n{'in':{'t':'a\\u001b'}}");
        assertThat(Run.of("infer", data, "--records", "$.in", "--split-by", "$.t", "--hint", "$.x=long")
                        .result())
                .isEqualTo("# \"e.a\\u001b\"\nroot\n |-- t: string\n# e.b\nroot\n |-- t: string\n |-- x: long\n");
    }

    @Test
    void aHintThatTheDataBreaksOrNeverMeetsIsReported() throws IOException {
        Path data = file("e.json", "{'id':'x'}");
        String conflict = "warning: e: CONFLICT at $.id: it is hinted long, but holds string";
        assertThat(Run.of("infer", data, "--hint", "$.id=long", "--hint", "$.typo=long")
                        .err())
                .contains(conflict, "$.typo matches no path");
        assertThat(Run.of("watch", "--once", "--store", "memory", data, "--hint", "$.id=long")
                        .err())
                .contains(conflict);
    }

    @Test
    void topicsThatWouldShareATableAreReported() throws IOException {
        Path data = file("e.json", "{'t':'a-b'}{'t':'a.b'}");
        assertThat(Run.of("infer", data, "--split-by", "$.t", "--format", "hive")
                        .err())
                .contains("e.a.b: its table has the same name");
    }

    @Test
    void diffExitsWithOneWhenNewDataChangesTheSchema() throws IOException {
        assertThat(Run.of("diff", "--format", "tree", OLD, NEW))
                .extracting(Run::exit, Run::out)
                .containsExactly(1, Files.readString(MERGE.resolve("expected.diff")));
        assertThat(Run.of("diff", OLD, NEW).out())
                .contains("breaking TYPE_CHANGED $.body.page.id: integer -> string (" + NEW + ", line 1)");
        assertThat(new ObjectMapper()
                        .readTree(Run.of("diff", "--format", "json", OLD, NEW).out())
                        .get("changes"))
                .hasSize(9);
        assertThat(Run.of("diff", MERGE.resolve("input"), MERGE.resolve("input"))
                        .result())
                .isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            infer                                    | Nothing to read
            infr x                                   | infer
            infer x --formt tree                     | --format
            infer x --format xml                     | json-schema
            infer x --maps maybe                     | auto or off
            infer x --hint $.a                       | PATH=TYPE
            infer x --sample 2                       | sample.ratio in --sample
            infer x --table t                        | --format hive
            infer x --set store.typ=FILE             | the nearest is store.type
            infer x --bootstrap-servers localhost:1  | not both
            infer --bootstrap-servers localhost:1    | --topic
            infer x --config nowhere.properties      | nowhere.properties
            watch x --store memory --set publisher.type=SLACK | available: DEFAULT, FILE, GLUE, HIVE, KAFKA, LOG, REGISTRY, WEBHOOK
            watch x --store x/                       | a folder of its own
            copy-store x memory                      | would be gone
            topics --store s3://bucket               | zk://HOST:PORT/ROOT
            show nothing --store memory              | no topic "nothing"
            """)
    void aWrongCallExitsWithTwoAndSaysWhatWouldDo(String args, String advice) {
        Run run = Run.of((Object[]) args.split(" "));
        assertThat(run.exit()).isEqualTo(2);
        assertThat(run.err()).contains(advice).doesNotContain("\tat ");
    }

    @Test
    void everyCommandsHelpHasExamples() {
        for (String command : TidemarkCommand.COMMANDS) {
            assertThat(Run.of(command, "--help").result()).contains("Examples:\n  tidemark " + command);
        }
    }
}
