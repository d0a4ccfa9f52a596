package dev.tidemark.land.iceberg;

import static dev.tidemark.land.iceberg.Lake.lines;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Table;
import org.apache.iceberg.exceptions.CommitStateUnknownException;
import org.apache.iceberg.io.CloseableIterable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What must hold in every kind of catalog. */
abstract class ExactlyOnceContract {
    @TempDir
    Path folder;

    Lake lake;

    abstract Lake open() throws IOException;

    @BeforeEach
    void start() throws IOException {
        lake = open();
    }

    @AfterEach
    void close() throws IOException {
        if (lake != null) {
            lake.close();
        }
    }

    /** Returns numbered records, and one broken line after them. */
    static List<String> batch(int from, int to) {
        return Stream.concat(good(from, to).stream(), Stream.of("broken " + to)).toList();
    }

    static List<String> good(int from, int to) {
        return lines(from, to, i -> "{\"n\":" + i + "}");
    }

    String name() {
        return lake.settings.get(IcebergSettings.TABLE);
    }

    void assertOnce(int records, String... rejected) throws IOException {
        lake.assertHolds(good(0, records));
        assertThat(lake.rejectedTexts()).containsExactly(rejected);
        assertThat(lake.counted()).isEqualTo(records);
    }

    @Test
    void aRunAddsOnlyWhatIsNew() throws IOException {
        lake.land(batch(0, 5));
        lake.run();
        lake.land(batch(5, 8));

        assertOnce(8, "broken 5", "broken 8");
        assertThat(lake.table().snapshots()).hasSize(2);
        assertThat(lake.table().currentSnapshot().summary().get("tidemark.positions"))
                .contains("a.json");
    }

    @Test
    void aCommitThatGotNoAnswerIsNotRepeated() throws IOException {
        lake.append("a.json", batch(0, 5)).run(Interference.once(lake.settings, name(), commit -> {
            commit.run();
            throw new CommitStateUnknownException(new IOException("no answer"));
        }));

        assertOnce(5, "broken 5");
        assertThat(lake.commits).extracting(Landed::rows).containsExactly(5L);
    }

    @Test
    void anInstanceThatWakesAfterARivalHasGoneOnAddsNothing() throws IOException {
        lake.land(batch(0, 2));
        lake.append("a.json", batch(2, 5)).run(Interference.once(lake.settings, name(), commit -> {
            try {
                lake.land(batch(5, 7));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
            commit.run();
        }));

        assertOnce(7, "broken 2", "broken 5", "broken 7");
    }

    @Test
    void twoInstancesThatAddColumnsAtOnceDoNotShareTheirIds() throws IOException {
        try (Lake rival = new Lake(
                folder.resolve("rival"),
                Map.of("iceberg.warehouse", folder.resolve("unused").toString()))) {
            rival.settings = lake.settings;
            rival.append("b.json", List.of("{\"b\":\"text\"}"));
            lake.append("a.json", List.of("{\"a\":1}")).run(Interference.once(lake.settings, name(), commit -> {
                rival.run();
                commit.run();
            }));
        }

        assertThat(lake.columns()).isEqualTo("b string, a long");
        lake.assertHolds(List.of("{\"a\":1}", "{\"b\":\"text\"}"));
    }

    @Test
    void positionsOutliveCompactionAndExpiry() throws IOException {
        lake.land(batch(0, 5));
        Table table = lake.table();
        DataFile old;
        try (CloseableIterable<FileScanTask> files = table.newScan().planFiles()) {
            old = files.iterator().next().file();
        }
        String copy = old.location().replace(".parquet", "-compacted.parquet");
        try (InputStream in = table.io().newInputFile(old.location()).newStream();
                OutputStream out = table.io().newOutputFile(copy).create()) {
            in.transferTo(out);
        }
        lake.append("a.json", batch(5, 8)).run(Interference.once(lake.settings, name(), commit -> {
            table.newRewrite()
                    .deleteFile(old)
                    .addFile(DataFiles.builder(table.spec())
                            .copy(old)
                            .withPath(copy)
                            .build())
                    .commit();
            table.expireSnapshots().expireOlderThan(Long.MAX_VALUE).commit();
            assertThat(table.snapshots())
                    .noneMatch(snapshot -> snapshot.summary().containsKey("tidemark.positions"));
            commit.run();
        }));
        lake.run();

        assertOnce(8, "broken 5", "broken 8");
    }

    @Test
    void oldSnapshotsOfBothTablesExpire() throws IOException {
        lake.set("land.property.history.expire.max-snapshot-age-ms", "1")
                .set("land.property.history.expire.min-snapshots-to-keep", "2");
        for (int run = 0; run < 3; run++) {
            lake.land(batch(run, run + 1));
        }

        assertThat(lake.warnings).isEmpty();
        assertThat(lake.table().snapshots()).hasSize(2);
        assertThat(lake.rejects().snapshots()).hasSize(2);
        assertOnce(3, "broken 1", "broken 2", "broken 3");
    }
}
