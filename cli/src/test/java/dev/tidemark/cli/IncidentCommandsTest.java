package dev.tidemark.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.alert.Alert;
import dev.tidemark.alert.AlertKind;
import dev.tidemark.json.AlertEvent;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class IncidentCommandsTest {
    private static final Pattern STEP = Pattern.compile("(?m)^\\$ tidemark (.*)\n((?:(?!\\$ tidemark|```).*\n)*)");

    @TempDir
    Path folder;

    private Run run(Object... args) {
        return Run.of(Stream.concat(Stream.of(args), Stream.of("--store", folder.resolve("store")))
                .toArray());
    }

    private Path write(String name, String text) throws IOException {
        Files.createDirectories(folder.resolve("in"));
        return Files.writeString(folder.resolve("in").resolve(name), text);
    }

    private Run watch(String... more) {
        return run(Stream.concat(Stream.of("watch", "--once", folder.resolve("in")), Stream.of(more))
                .toArray());
    }

    private static String timeless(String text) {
        return text.replaceAll("\\d{4}-\\d\\d-\\d\\dT[\\d:.]+Z", "TIME");
    }

    @Test
    void theManualsIncidentRunsAsItIsPrinted() throws IOException {
        String page = Files.readString(Run.ROOT.resolve("docs/alerts.md")).replaceAll(" \\\\\n +", " ");
        int steps = 0;
        for (Matcher step = STEP.matcher(page); step.find(); steps++) {
            String[] parts = step.group(1).split(" > ", 2);
            List<Object> args = new ArrayList<>();
            for (String word : parts[0].split(" +", -1)) {
                args.add(word.replace("'", "")
                        .replace("examples/", Run.ROOT.resolve("examples") + File.separator)
                        .replace(
                                "orders.schema.json",
                                folder.resolve("orders.schema.json").toString()));
            }
            Run run = run(args.toArray());
            if (parts.length > 1) {
                Files.writeString(folder.resolve(parts[1]), run.result());
            } else {
                assertThat(timeless(run.result().replace(Run.ROOT + File.separator, "")))
                        .as(step.group(1))
                        .isEqualTo(timeless(step.group(2)));
            }
        }
        assertThat(steps).isGreaterThanOrEqualTo(6);
    }

    @Test
    void anIncidentInsideOneFileReachesTheChangelogAndStaysOpenUntilDismissed() throws IOException {
        write("a.ndjson", "{\"id\":1,\"price\":2}\n".repeat(50_000) + "{\"id\":1}\n".repeat(600));
        Path changelog = folder.resolve("changes.ndjson");
        String out = watch(
                        "--format", "json", "--set", "publisher.type=FILE", "--set", "publisher.file.path=" + changelog)
                .result();

        String event = run("alerts", "--format", "json").result();
        Alert alert = AlertEvent.read(event);
        assertThat(alert.kind()).isEqualTo(AlertKind.FIELD_ABSENT);
        assertThat(alert.witness().line()).hasValue(50_001);
        assertThat(out).endsWith(event);
        assertThat(changelog).content().contains(event).hasLineCount(2);
        assertThat(run("topics").result()).contains("FILE up to date", "incident 1 since");

        Instant soon = Instant.now().plusSeconds(600);
        assertThat(run("alerts", "in", "--mute", 1).err()).contains("--mute and --until go together");
        assertThat(run("alerts", "in", "--mute", 1, "--until", "noon").err()).contains("--until takes a date");
        assertThat(run("alerts", "in", "--mute", 1, "--until", Instant.EPOCH).err())
                .contains("within a year");
        assertThat(run("alerts", "in", "--mute", 2, "--until", soon).err()).contains("no open incident 2; it has 1");
        assertThat(run("alerts", "in", "--unmute", 1).err()).contains("no muted incident 1");
        run("alerts", "in", "--mute", 1, "--until", soon, "--author", "ann").result();
        assertThat(run("alerts").err()).contains("in incident 1 is muted by local:ann until ");
        run("alerts", "in", "--unmute", 1).result();
        assertThat(run("alerts").err()).doesNotContain("muted");

        assertThat(run("alerts", "in", "--dismiss", 2).err()).contains("no open incident 2; it has 1");
        assertThat(run("alerts", "in", "--dismiss", 1).result()).contains("incident 1 cleared");
        assertThat(run("alerts").result()).isEmpty();
        assertThat(run("alerts", "--all", "--format", "json").result()).hasLineCount(2);
        assertThat(run("topics").result()).contains("FILE 1 alert behind");
    }

    @Test
    void aSplitStreamHasAlertsOfItsOwnAndItsRecordsCanBeFetched() throws IOException {
        write("a.ndjson", "{\"t\":\"a\"}\n".repeat(1000) + "{\"t\":\"b\"}\noops\n".repeat(100));
        watch("--split-by", "$.t", "--set", "limit.split.topics=1").result();
        assertThat(run("alerts", "in").result()).contains("REJECT_JUMP", "LIMIT_REACHED", "limit.split.topics=1");
        assertThat(run("blame", "in._other", "--fetch").result()).endsWith("line 1001:\n{\"t\":\"b\"}\n");
    }

    @Test
    void fetchFindsTheRecordOnACrowdedLineInAPrettyFileAndInACompressedOne() throws IOException {
        write("1.json", "[{\"a\":\"}\\\\\"},{\"a\":\"x\",\"b\":1}]");
        write("2.json", "{\n \"a\": \"x\"\n}\n{\n \"c\": {\n  \"d\": 1\n }\n}\n");
        try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(folder.resolve("in/3.json.gz")))) {
            out.write("{}\n{\"e\":true}\n".getBytes(UTF_8));
        }
        watch().result();

        assertThat(run("blame", "in", "$.b", "--fetch").result()).endsWith("\n{\"a\":\"x\",\"b\":1}\n");
        assertThat(run("blame", "in", "$.c.d", "--fetch").result())
                .endsWith("line 4:\n{\n \"c\": {\n  \"d\": 1\n }\n}\n");
        assertThat(run("blame", "in", "$.e", "--fetch").result()).endsWith("\n{\"e\":true}\n");
        assertThat(run("blame", "in", "$.nope"))
                .matches(run -> run.exit() == 2 && run.err().contains("$.a"));

        write("1.json", "{\"other\":1}");
        assertThat(run("blame", "in", "$.b", "--fetch").err()).contains("does not show $.b");
        Files.delete(folder.resolve("in/1.json"));
        assertThat(run("blame", "in", "$.b", "--fetch"))
                .matches(run -> run.exit() == 3 && run.err().contains("no such file"));
    }

    @Test
    void aStrayRecordIsPendingEverywhere() throws IOException {
        write("1.ndjson", "{\"id\":1}\n");
        write("2.ndjson", "{\"id\":\"x\"}\n");
        String pending = "TYPE_CHANGED $.id: integer -> string (2.ndjson, line 1), pending: 1 of 3 records";
        assertThat(watch("--set", "change.min.records=3").err()).contains(pending, "1 new version");
        for (Run run : List.of(run("topics"), run("history", "in"), run("blame", "in", "$.id"))) {
            assertThat(run.result()).contains(pending);
        }
    }

    @Test
    void aFileThatIsReadAgainDoesNotUndoARevertButANewOneCan() throws IOException {
        write("1.ndjson", "{\"id\":1}\n");
        write("2.ndjson", "{\"id\":2}\n{\"id\":\"x\"}\n");
        watch().result();
        assertThat(run("revert", "in", "--to", 3).exit()).isEqualTo(2);
        run("revert", "in", "--to", 1).result();

        Path moved = Files.move(folder.resolve("in"), folder.resolve("moved"));
        Path copy = Files.createDirectory(folder.resolve("copy"));
        Files.copy(moved.resolve("2.ndjson"), copy.resolve("2.ndjson"));
        Run again = run("watch", "--once", copy, "--topic", "in");
        assertThat(again.result()).isEmpty();
        assertThat(again.err()).contains("2 records");
        assertThat(run("blame", "in", "$.id").result()).contains("line 2; reverted in version 3");

        write("2.ndjson", "{\"id\":3}\n{\"id\":\"y\"}\n");
        assertThat(watch().result()).contains("version 4", "integer -> string");
    }

    @Test
    void theDocumentsOfTheFirstFormatOpen() throws IOException {
        Path fixture = Path.of("src/test/resources/format-1/incident-store");
        try (Stream<Path> files = Files.walk(fixture)) {
            for (Path file : files.toList()) {
                Files.copy(
                        file,
                        folder.resolve("store").resolve(fixture.relativize(file).toString()));
            }
        }
        assertThat(run("alerts", "--all").result()).contains("incident 1 cleared", "incident 3 raised");
        assertThat(run("blame", "in").result())
                .contains("1.ndjson, line 1, $.by \"till\"", "reverted in", "pending: 1 of 2");

        write("9.ndjson", "{\"id\":1,\"by\":\"till\",\"price\":2,\"late\":1}\n".repeat(50));
        assertThat(watch("--set", "change.min.records=2").result())
                .contains("incident 3 cleared", "FIELD_ADDED $.late: integer (4.ndjson");
    }
}
