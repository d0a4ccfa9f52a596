package dev.tidemark.profile;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.schema.Kind;
import dev.tidemark.schema.SchemaPath;
import dev.tidemark.settings.Settings;
import java.io.IOException;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LimitsTest {
    /** The least that a 64-bit JVM gives. What a frame takes of it depends on how far the JIT has come. */
    private static final int DEFAULT_STACK = 1 << 20;

    private static String nested(int levels) {
        return "{\"a\":".repeat(levels) + "1" + "}".repeat(levels);
    }

    private static String keys(int from, int to, String value) {
        return IntStream.range(from, to)
                .mapToObj(i -> "\"k" + i + "\":" + value)
                .collect(Collectors.joining(",", "{", "}"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"\n", "", ","})
    void deepInputIsRejectedByNameAndItsNeighboursCount(String separator) throws IOException {
        String text = String.join(
                separator,
                "{\"id\":1}",
                nested(100_000),
                "{\"id\":2}",
                "{\"a\":" + "[".repeat(100_000) + "]".repeat(100_000) + "}",
                "{\"id\":3}");
        Profiler profiler = new Profiler().add(Streams.of(separator.equals(",") ? "[" + text + "]" : text));
        assertThat(profiler.profile().toPaths())
                .isEqualTo("$\tstruct\t-\tstruct=3\n$.id\tinteger\trequired\tinteger=3\n");
        assertThat(profiler.summary().firstRejections())
                .hasSize(2)
                .allMatch(rejection -> rejection.detail().contains("limit.depth=1000"));
        assertThat(profiler.summary().gaps()).isEmpty();
    }

    @Test
    void theDepthLimitIsExactAlsoOnAKnownShape() {
        Profiler profiler = new Profiler()
                .add(nested(1000))
                .add(nested(1001))
                .add(nested(1000).replace("1", "[]"));
        assertThat(profiler.summary().records()).isEqualTo(1);
        assertThat(profiler.summary().rejected()).isEqualTo(Map.of(RejectReason.TOO_DEEP, 2L));
    }

    @Test
    void theDeepestAllowedInputFitsADefaultStack() throws Exception {
        CompletableFuture.runAsync(
                        () -> {
                            Profile first = new Profiler().add(nested(1000)).profile();
                            Profile second = new Profiler()
                                    .add(nested(1000).replace("1", "1.5"))
                                    .profile();
                            assertThat(first.diff(second).changes()).hasSize(1);
                            assertThat(first.diff(second).toTree()).contains("double -- integer");
                            assertThat(first.merge(second).toPaths().lines()).hasSize(1001);
                            assertThat(first.merge(second).schema())
                                    .isEqualTo(second.schema().merge(first.schema()));
                        },
                        work -> new Thread(null, work, "deep", DEFAULT_STACK).start())
                .get();
    }

    @Test
    void largeRecordsAndLongKeysAreRejectedByName() throws IOException {
        String text = "{\"id\":1}\n{\"id\":\"" + "x".repeat(400_000) + "\"}\n{\"" + "k".repeat(65_537) + "\":1}\n{\""
                + "k".repeat(65_536) + "\":1}\n";
        Profiler profiler = new Profiler(Settings.of(Map.of("limit.record.bytes", "300000"))).add(Streams.of(text));
        assertThat(profiler.summary().records()).isEqualTo(2);
        assertThat(profiler.summary().firstRejections())
                .map(Rejection::detail)
                .containsExactly("larger than limit.record.bytes=300000", "a key is longer than limit.key.bytes=65536");
    }

    @Test
    void pastTheKeyLimitAnyObjectIsAMap() {
        Settings mapsOff = Settings.of(Map.of("maps", "off"));
        assertThat(new Profiler(mapsOff).add(keys(0, 10_000, "1")).schema().type())
                .isEqualTo(Kind.STRUCT);

        Profile profile = new Profiler(mapsOff)
                .add(keys(0, 6000, "{\"x\":1}"))
                .add(keys(3000, 10_001, "{\"y\":1}"))
                .profile();
        assertThat(profile.toPaths())
                .isEqualTo(
                        "$\tmap\t-\tmap=2\n$.*\tstruct\t-\tstruct=13001\n$.*.x\tinteger\toptional\tinteger=6000\n$.*.y\tinteger\toptional\tinteger=7001\n");
        assertThat(profile.limitsReached()).singleElement().asString().contains("limit.object.keys=10000");
    }

    @Test
    void atThePathLimitTheWidestObjectBecomesAMap() {
        Profiler profiler = new Profiler(Settings.of(Map.of("maps", "off", "limit.paths", "100")));
        for (int i = 0; i < 500; i++) {
            profiler.add("{\"narrow\":" + keys(0, 5, "1") + ",\"wide\":" + keys(i, i + 1, "{\"x\":1}") + "}");
        }
        Profile profile = profiler.profile();
        assertThat(profile.count(SchemaPath.parse("$.wide.*.x"), Kind.INTEGER)).isEqualTo(500);
        assertThat(profile.count(SchemaPath.parse("$.narrow.k4"), Kind.INTEGER)).isEqualTo(500);
        assertThat(profile.limitsReached())
                .containsExactly("$.wide became a map: the topic has too many paths (limit.paths=100)");
    }
}
