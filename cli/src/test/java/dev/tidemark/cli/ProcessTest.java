package dev.tidemark.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What only a real process shows: bounded heaps, standard input and signals. */
@Timeout(180)
class ProcessTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(strings = {"}}\n{\"ids\":{", ","})
    void aMillionDistinctKeysFitASmallHeapInManyRecordsOrInOne(String separator) throws Exception {
        String text = IntStream.range(0, 1_000_000)
                .mapToObj(i -> "\"u" + i + "\":{\"n\":1}")
                .collect(Collectors.joining(separator, "{\"ids\":{", "}}\n"));
        Path file = Files.writeString(folder.resolve("ids.json"), text);
        try (Launched infer =
                new Launched(folder, "128m", Map.of(), "infer", "--threads", 4, "--format", "paths", file)) {
            Run run = infer.finish();
            assertThat(run.result()).endsWith("$.ids.*.n\tinteger\trequired\tinteger=1000000\n");
            assertThat(run.err()).contains("$.ids became a map", "limit.object.keys=10000");
        }
    }

    @Test
    void inputTenTimesTheHeapStreamsThrough() throws Exception {
        byte[] megabyte =
                ("{\"text\":\"" + "x".repeat(988) + "\"},").repeat(1000).getBytes(UTF_8);
        try (Launched infer = new Launched(folder, "24m", Map.of(), "infer", "--format", "paths", "-")) {
            try (OutputStream input = infer.input()) {
                input.write('[');
                for (int i = 0; i < 240; i++) {
                    input.write(megabyte);
                }
                input.write("{}]".getBytes(UTF_8));
            }
            assertThat(infer.finish().result()).endsWith("$.text\tstring\toptional\tstring=240000\n");
        }
    }

    @Test
    void aCutRecordThatSeemsNeverToEndDoesNotRunTheHeapOut() throws Exception {
        Path file = Files.writeString(
                folder.resolve("cut.json"), "[\n{\"tags\":[\n" + "{\"id\":123456789},\n".repeat(2_000_000) + "{}\n]\n");
        try (Launched infer = new Launched(folder, "64m", Map.of(), "infer", "--threads", 1, file)) {
            assertThat(infer.finish().err()).contains("line 2: too large", "-Xmx", "2,000,001 records, 1 rejected");
        }
    }

    @Test
    void aLivePipeIsWatchedAndASignalEndsTheWatchCleanly() throws Exception {
        try (Launched watch =
                Launched.in(folder, "watch", "-", "--set", "topic.warmup.time.sec=0", "--set", "publisher.type=LOG")) {
            watch.input().write("{\"a\":1}\n{\"a\":1,\"b\"".getBytes(UTF_8));
            watch.input().flush();
            watch.awaitOutput("stdin version 1");
            watch.input().write(":2}\n".getBytes(UTF_8));
            watch.input().flush();
            watch.awaitOutput("FIELD_ADDED $.b: integer (stdin, line 2)");

            Run run = watch.terminate();
            assertThat(run.exit()).isZero();
            assertThat(run.err()).contains("2 records, 0 rejected", "\"topic\":\"stdin\",\"version\":2");
        }
    }

    @Test
    void aThousandTopicsWithTheirPublisherDownFitASmallHeap() throws Exception {
        Path data = Files.createDirectory(folder.resolve("data"));
        for (int file = 0; file < 2; file++) {
            String member = "\"f" + file + "\":1";
            Files.write(
                    data.resolve(file + ".json"),
                    IntStream.range(0, 1000)
                            .mapToObj(i -> "{\"type\":" + i + "," + member + "}")
                            .toList());
        }
        // The indexes of the jars take 13 MB of the heap.
        try (Receiver receiver = new Receiver();
                Launched watch = new Launched(
                        folder,
                        "56m",
                        Map.of(),
                        "watch",
                        "--once",
                        data,
                        "--split-by",
                        "$.type",
                        "--store",
                        "memory",
                        "--set",
                        "publisher.type=WEBHOOK",
                        "--set",
                        "publisher.webhook.url=" + receiver.url() + "/down",
                        "--set",
                        "publisher.once.timeout.sec=1")) {
            receiver.status = 503;
            Run run = watch.finish();
            assertThat(run.err())
                    .contains("2,000 new versions", "still due to WEBHOOK")
                    .doesNotContain("memory");
            assertThat(run.err().lines().count())
                    .as("one outage is not a thousand warnings")
                    .isLessThan(20);
        }
    }
}
