package dev.tidemark.profile;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.tidemark.schema.Kind;
import dev.tidemark.schema.SchemaPath;
import dev.tidemark.schema.Witness;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class ScannerPropertiesTest {
    @Property(tries = 500, seed = "1")
    void agreesWithJacksonOnRandomAndDamagedMessages(@ForAll long seed) {
        RandomJson json = new RandomJson(seed);
        JacksonOracle oracle = new JacksonOracle();
        Profiler profiler = new Profiler();
        long accepted = 0;
        for (String record : json.records(12)) {
            // The whole record comes between damaged ones, so that they meet both an unknown shape and a known one.
            for (int round = 0; round < 20; round++) {
                byte[] message = round == 2 ? record.getBytes(UTF_8) : json.damage(record);
                accepted += oracle.add(message) ? 1 : 0;
                assertThat(profiler.add(message).summary().records())
                        .as(new String(message, ISO_8859_1))
                        .isEqualTo(accepted);
            }
        }
        assertThat(profiler.profile().toPaths()).isEqualTo(oracle.toPaths());
    }

    @Test
    void anEscapeTakesOnlyAsciiDigits() {
        Map.of("\\u00fc", true, "\\u00f\u0263", false, "\\\\u00f\u0263", true, "\\\\\\u00f\u0263", false)
                .forEach((text, valid) -> {
                    for (String record : List.of("{\"" + text + "\":1}", "{\"a\":\"" + text + "\"}")) {
                        assertThat(new JacksonOracle().add(record.getBytes(UTF_8)))
                                .as(record)
                                .isEqualTo(valid);
                        assertThat(new Profiler().add(record).summary().records())
                                .as(record)
                                .isEqualTo(valid ? 1 : 0);
                    }
                });
    }

    @Property(tries = 200, seed = "6")
    void agreesWithJacksonOnceLayoutsAreLearned(@ForAll long seed) throws IOException {
        RandomJson json = new RandomJson(seed);
        List<String> records = json.records(6);
        Profiler profiler = new Profiler();
        // A drain puts the layouts to sleep, and the next batch must find its own optional fields.
        for (int batch = 0; batch < 3; batch++) {
            JacksonOracle oracle = new JacksonOracle();
            int stock = 1 + json.below(records.size());
            for (int i = 0; i < 300; i++) {
                String record = records.get(json.below(stock));
                byte[] message = i > 60 && json.below(4) == 0 ? json.damage(record) : record.getBytes(UTF_8);
                oracle.add(message);
                profiler.add(message);
            }
            assertThat(profiler.drain().toPaths()).isEqualTo(oracle.toPaths());
        }

        String repeated = (String.join("\n", records) + "\n").repeat(100);
        Profile profile =
                new Profiler().add(Streams.of(repeated + "{\"last\":1}"), "f").profile();
        long lastLine = repeated.chars().filter(c -> c == '\n').count() + 1;
        assertThat(profile.witness(SchemaPath.parse("$.last"), Kind.INTEGER)).contains(Witness.atLine("f", lastLine));
    }

    @Property(tries = 60, seed = "2")
    void agreesWithJacksonOnAStreamSplitAtEveryBoundary(@ForAll long seed) throws IOException {
        RandomJson json = new RandomJson(seed);
        List<String> records = json.records(4);
        JacksonOracle oracle = new JacksonOracle();
        records.forEach(record -> oracle.add(record.getBytes(UTF_8)));
        String text = switch (json.below(4)) {
            case 0 -> String.join("\n", records);
            case 1 -> String.join("", records);
            case 2 -> "\uFEFF" + String.join("\r\n\r\n", records) + "\r\n";
            default -> "[" + String.join(",", records) + "]";
        };
        byte[] bytes = text.getBytes(UTF_8);
        for (int boundary = 0; boundary <= bytes.length; boundary++) {
            Profiler profiler = new Profiler().add(Streams.split(bytes, boundary, boundary == 0 ? 1 : bytes.length));
            assertThat(profiler.profile().toPaths())
                    .as("split at %d: %s", boundary, text)
                    .isEqualTo(oracle.toPaths());
            assertThat(profiler.summary())
                    .isEqualTo(new ReadSummary(
                            records.size(), bytes.length, 0, 0, Map.of(), List.of(), List.of(), List.of()));
        }
    }

    @Property(tries = 100, seed = "3")
    void aDamagedStreamReadsTheSameWhereverItIsSplit(@ForAll long seed) throws IOException {
        RandomJson json = new RandomJson(seed);
        ByteArrayOutputStream text = new ByteArrayOutputStream();
        String separator = List.of("\n", "", ",\n").get(json.below(3));
        text.writeBytes((separator.startsWith(",") ? "[" : "").getBytes(UTF_8));
        for (String record : json.records(4)) {
            text.writeBytes(json.below(2) == 0 ? json.damage(record) : record.getBytes(UTF_8));
            text.writeBytes(separator.getBytes(UTF_8));
        }
        byte[] bytes = text.toByteArray();
        if (bytes[1] == 0) {
            return; // That is how UTF-16 starts.
        }
        Profiler whole = new Profiler().add(new ByteArrayInputStream(bytes));
        for (int boundary = 0; boundary < bytes.length; boundary++) {
            Profiler split = new Profiler().add(Streams.split(bytes, boundary, boundary == 0 ? 1 : bytes.length));
            assertThat(split.summary())
                    .as("split at %d: %s", boundary, text.toString(ISO_8859_1))
                    .isEqualTo(whole.summary());
            assertThat(split.profile().toPaths()).isEqualTo(whole.profile().toPaths());
        }
    }

    @Property(tries = 500, seed = "4")
    void aDamagedLineCostsNoOtherLine(@ForAll long seed) throws IOException {
        RandomJson json = new RandomJson(seed);
        JacksonOracle oracle = new JacksonOracle();
        ByteArrayOutputStream text = new ByteArrayOutputStream();
        for (String record : json.records(8)) {
            byte[] line = record.replaceAll("[\r\n]", "").getBytes(UTF_8);
            // Cut short, a line is never valid, whatever follows it.
            line = json.below(3) == 0 ? Arrays.copyOf(line, 1 + json.below(line.length - 1)) : line;
            oracle.add(line);
            text.writeBytes(line);
            text.write('\n');
        }
        Profiler profiler = new Profiler().add(new ByteArrayInputStream(text.toByteArray()));
        assertThat(profiler.profile().toPaths()).as(text.toString(UTF_8)).isEqualTo(oracle.toPaths());
        assertThat(profiler.summary().gaps()).as(text.toString(UTF_8)).isEmpty();
    }

    @Property(tries = 100, seed = "7")
    void passesTheFuzzersChecks(@ForAll long seed) throws IOException {
        ScannerFuzzer.fuzzerTestOneInput(ScannerFuzzer.seed(seed));
    }

    @Test
    void aRecordOfKnownShapeAllocatesNothing() {
        // The Vector API allocates until the JIT has compiled it.
        assumeTrue(!Boolean.getBoolean("tidemark.index.always"));
        com.sun.management.ThreadMXBean threads = (com.sun.management.ThreadMXBean) ManagementFactory.getThreadMXBean();
        byte[][] records = new RandomJson(5)
                .records(200).stream().map(record -> record.getBytes(UTF_8)).toArray(byte[][]::new);
        Profiler profiler = new Profiler();
        long least = Long.MAX_VALUE;
        for (int round = 0; round < 200; round++) {
            long before = threads.getCurrentThreadAllocatedBytes();
            for (byte[] record : records) {
                profiler.add(record);
            }
            least = Math.min(least, threads.getCurrentThreadAllocatedBytes() - before);
        }
        assertThat(least).isZero();
        assertThat(profiler.profile().records()).isEqualTo(200L * records.length);
    }
}
