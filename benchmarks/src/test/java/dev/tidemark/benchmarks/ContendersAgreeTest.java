package dev.tidemark.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.profile.Profiler;
import dev.tidemark.testkit.internal.Corpus;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** A ratio means something only if both sides give the same answer. */
class ContendersAgreeTest {
    static List<String> shapes() {
        return Inputs.GENERATED;
    }

    @ParameterizedTest
    @MethodSource("shapes")
    void onEachGeneratedShape(String shape) throws IOException {
        assertAgreement(Inputs.generate(shape, 100_000));
    }

    @ParameterizedTest
    @EnumSource(Corpus.class)
    void onEachCorpusFile(Corpus corpus) throws IOException {
        assertAgreement(corpus.bytes());
    }

    private static void assertAgreement(byte[] records) throws IOException {
        Profiler profiler = new Profiler(ScanBenchmark.MAPS_OFF).add(new ByteArrayInputStream(records));
        assertThat(profiler.summary().rejectedRecords()).isZero();
        assertThat(profiler.profile().toPaths())
                .isEqualTo(new JacksonInferrer()
                        .add(new ByteArrayInputStream(records))
                        .toPaths());
    }
}
