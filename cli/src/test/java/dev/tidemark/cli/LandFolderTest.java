package dev.tidemark.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.testkit.Python;
import dev.tidemark.testkit.internal.Corpus;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Timeout(180)
class LandFolderTest {
    private static final Path SHOP = Run.ROOT.resolve("examples/shop");

    @TempDir
    Path folder;

    private List<String> namesIn(String child) throws IOException {
        if (!Files.exists(folder.resolve(child))) {
            return List.of();
        }
        try (Stream<Path> files = Files.list(folder.resolve(child))) {
            return files.map(file -> file.getFileName().toString()).sorted().toList();
        }
    }

    @Test
    void pyarrowAndDuckDbReadEveryValueOfTheCorpus() throws IOException {
        Python.require();
        List<String> pairs = new ArrayList<>();
        for (Corpus corpus : Corpus.values()) {
            Path out = folder.resolve(corpus.name());
            Run.of("land", corpus.file(), "--to", out).result();
            pairs.add(out + "=" + corpus.file());
        }
        try (InputStream script = LandFolderTest.class.getResourceAsStream("rebuild_folder.py")) {
            String counts = Python.run(new String(script.readAllBytes(), UTF_8), pairs.toArray(String[]::new));

            // Rows, and those with something in _rescued. Rescuing everything would rebuild the records too.
            assertThat(counts.lines()).containsExactly("20000 879", "21661 1323", "273 10", "6000 4083");
        }
    }

    @Test
    void aPipeLargerThanTheHeapLandsAndAnOutsizedRecordIsRejected() throws Exception {
        Random random = new Random(1);
        byte[] noise = new byte[500];
        try (Launched land = new Launched(folder, "64m", Map.of(), "land", "-", "--to=out", "--strict")) {
            try (OutputStream input = new BufferedOutputStream(land.input())) {
                for (int i = 0; i < 80_000; i++) {
                    random.nextBytes(noise);
                    input.write(("{\"text\":\"" + HexFormat.of().formatHex(noise) + "\"}\n").getBytes(UTF_8));
                }
                input.write(("{\"fits\":[" + "1,".repeat(400_000) + "1]}\n").getBytes(UTF_8));
                input.write(("{\"fits\":[" + "1,".repeat(3_000_000) + "1]}\n").getBytes(UTF_8));
            }
            Run run = land.finish();

            assertThat(run.exit()).as(run.err()).isEqualTo(ExitCode.FINDING);
            assertThat(run.err()).contains("Landed 80,001 rows", "line 80002: too large", "-Xmx", "1 record went to");
        }
    }

    @Test
    void aKilledRunLeavesNoVisibleFileAndCanBeRepeated() throws Exception {
        try (Launched land = Launched.in(folder, "land", "-", "--to=out")) {
            // Rejects are written while the pipe is still open, once they fill a row group.
            Random random = new Random(1);
            byte[] noise = new byte[100_000];
            while (namesIn("out_rejected").isEmpty()) {
                random.nextBytes(noise);
                land.input().write(("{\"id\":1}\n\"" + HexFormat.of().formatHex(noise) + "\"\n").getBytes(UTF_8));
            }
        }

        assertThat(namesIn("out")).isEmpty();
        assertThat(namesIn("out_rejected")).singleElement().asString().startsWith(".");
        Run.of("land", SHOP, "--to", folder.resolve("out")).result();
        assertThat(namesIn("out")).containsExactly("_SUCCESS", "part-00000.parquet");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            --split-by=$.type | one schema
            --rejects=OUT     | a folder of their own
            --rejects=        | names no folder
            --warehouse=w     | is for landing in a table
            """)
    void aWrongCallNamesWhatIsRight(String flag, String advice) {
        Path out = folder.resolve("out");

        Run run = Run.of("land", SHOP, "--to", out, flag.replace("OUT", out.toString()));

        assertThat(run.exit()).isEqualTo(ExitCode.WRONG_CALL);
        assertThat(run.err()).contains(advice);
        assertThat(out).doesNotExist();
    }
}
