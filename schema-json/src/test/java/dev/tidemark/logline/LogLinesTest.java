package dev.tidemark.logline;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.bytes.InputWindow;
import dev.tidemark.counts.Source;
import dev.tidemark.profile.Bookmark;
import dev.tidemark.profile.ReadOptions;
import dev.tidemark.profile.ReadSummary;
import dev.tidemark.profile.RecordRouter;
import dev.tidemark.profile.RecordStream;
import dev.tidemark.schema.Field;
import dev.tidemark.settings.Settings;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Logs with text before their JSON, and with runs of NULs. Texts use single quotes for double ones. */
class LogLinesTest {
    private static final Settings PREFIXED = Settings.defaults().with("extractor.type", "LOG_LINE");

    private static byte[] bytes(CharSequence text) {
        return text.toString().replace('\'', '"').getBytes(UTF_8);
    }

    private static Bookmark read(RecordRouter router, byte[] log, Bookmark from, int length) throws IOException {
        int start = (int) from.offset();
        RecordStream stream = new RecordStream(
                router, "t", Source.file(0, "f", "f"), new ByteArrayInputStream(log, start, length - start), from);
        if (length < log.length) {
            stream.expectGrowth();
        }
        stream.readToEnd();
        return stream.bookmark();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {'id':1}                                                 | 1 | 0
            [INFO] [main] {'id':1}                                   | 1 | 0
            <14>1 2026-01-05T10:00:00Z host app - [a b='c'] {'id':1} | 1 | 0
            10:00 INFO {main} {} sent {'id':1} in 3 ms               | 1 | 0
            10:00 INFO {'trace':'x'} order: {'id':1}                 | 1 | 0
            10:00 INFO batch [{'id':1},{'id':2}]                     | 2 | 0
            10:00 INFO {'id':1}{'id':2}                              | 2 | 0
            `    {'part':1}`                                         | 0 | 1
            {'log':'INFO {\\'id\\':1}\\n','stream':'stdout'}         | 1 | 0
            10:00 INFO started                                       | 0 | 1
            10:00 INFO {'x':{'id':1},'y':                            | 0 | 1
            'cut','x':{'id':1}}                                      | 0 | 1
            """)
    void theRecordIsTheLastJsonOfALineAndNeverAPartOfOne(String line, int records, int rejected) throws IOException {
        RecordRouter router = new RecordRouter(ReadOptions.of(PREFIXED));
        byte[] log = bytes(line + "\r\n10:01 INFO {'id':9}\n");

        read(router, log, Bookmark.START, log.length);

        ReadSummary summary = router.takeTally().summary();
        assertThat(summary.records()).isEqualTo(records + 1);
        assertThat(summary.rejectedRecords()).isEqualTo(rejected);
        assertThat(router.drain().get("t").schema().fields()).map(Field::name).containsExactly("id");
    }

    static IntStream seeds() {
        return IntStream.range(0, 60);
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void splitLinesOfTwoStreamsCountOnceHoweverTheLogGrows(int seed) throws IOException {
        Random random = new Random(seed);
        int records = 30;
        boolean docker = seed % 2 == 0;
        List<Deque<String>> streams = List.of(new ArrayDeque<>(), new ArrayDeque<>());
        for (int i = 0; i < records; i++) {
            int stream = random.nextInt(2);
            String rest = "{'n" + i + "':{'text':'a } b'}}";
            while (!rest.isEmpty()) {
                int part = Math.min(rest.length(), 1 + random.nextInt(40));
                String name = stream == 0 ? "stdout" : "stderr";
                String text = rest.substring(0, part);
                boolean last = part == rest.length();
                streams.get(stream)
                        .add(
                                docker
                                        ? "{'log':'" + text.replace("'", "\\'") + (last ? "\\n" : "") + "','stream':'"
                                                + name + "'}\n"
                                        : "2026-01-05T10:00:00.1Z " + name + (last ? " F " : " P ") + text + "\n");
                rest = rest.substring(part);
            }
        }
        StringBuilder log = new StringBuilder();
        while (!streams.stream().allMatch(Deque::isEmpty)) {
            Deque<String> stream = streams.get(random.nextInt(2));
            log.append(stream.isEmpty() ? "" : stream.pop());
        }

        assertEachCountsOnce(PREFIXED, bytes(log), records, random);
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void runsOfNulsCostNoRecordHoweverTheLogGrows(int seed) throws IOException {
        Random random = new Random(seed);
        boolean prefixed = random.nextBoolean();
        int records = 20;
        StringBuilder log = new StringBuilder();
        for (int i = 0; i < records; i++) {
            if (random.nextInt(3) == 0) {
                log.append("\0".repeat(2 + random.nextInt(random.nextInt(10) == 0 ? 3 * InputWindow.USUAL_SIZE : 50)));
            }
            log.append(prefixed ? "10:00 " : "").append("{'n" + i + "':1}\n");
        }

        assertEachCountsOnce(prefixed ? PREFIXED : Settings.defaults(), bytes(log), records, random);
    }

    private static void assertEachCountsOnce(Settings settings, byte[] log, int records, Random random)
            throws IOException {
        RecordRouter router = new RecordRouter(ReadOptions.of(settings));
        Bookmark place = Bookmark.START;
        for (int length = 0; length < log.length; ) {
            length = Math.min(log.length, length + 1 + random.nextInt(log.length / 10));
            place = read(router, log, place, length);
        }

        ReadSummary summary = router.takeTally().summary();
        assertThat(summary.firstRejections()).isEmpty();
        assertThat(summary.gaps()).isEmpty();
        assertThat(summary.records()).isEqualTo(records);
        assertThat(router.drain().get("t").schema().fields()).hasSize(records);
    }
}
