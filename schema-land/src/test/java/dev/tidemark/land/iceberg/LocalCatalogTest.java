package dev.tidemark.land.iceberg;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidemark.files.FileSource;
import dev.tidemark.monitor.RecordSource;
import dev.tidemark.monitor.SchemaMonitor;
import dev.tidemark.settings.Settings;
import dev.tidemark.store.SchemaStore;
import dev.tidemark.testkit.internal.TestFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.CommitStateUnknownException;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The default catalog, and the failures that do not depend on the catalog. */
class LocalCatalogTest extends ExactlyOnceContract {
    /** Ends a run at once, as a kill would. */
    private static final class Killed extends Error {
        private static final long serialVersionUID = 1L;
    }

    @Override
    Lake open() throws IOException {
        return new Lake(folder);
    }

    private void dieAt(String table, boolean afterCommit) {
        assertThatThrownBy(() -> lake.run(Interference.once(lake.settings, table, commit -> {
                    if (afterCommit) {
                        commit.run();
                    }
                    throw new Killed();
                })))
                .isInstanceOf(Killed.class);
    }

    @ParameterizedTest
    @CsvSource({"db.t,false", "db.t,true", "db.t_rejected,false", "db.t_rejected,true"})
    void aKillAroundEitherCommitRepeatsAndLosesNothing(String table, boolean afterCommit) throws IOException {
        lake.land(batch(0, 2));
        lake.append("a.json", batch(2, 5));
        dieAt(table, afterCommit);
        lake.land(batch(5, 9));

        assertOnce(9, "broken 2", "broken 5", "broken 9");
    }

    @Test
    void aCommitThatArrivesLateIsNotRepeated() throws IOException {
        List<Runnable> late = new ArrayList<>();
        lake.append("a.json", batch(0, 5)).run(Interference.of(lake.settings, name(), commit -> {
            late.add(commit);
            if (late.size() == 1) {
                throw new CommitStateUnknownException(new IOException("no answer"));
            }
            late.get(0).run();
            commit.run();
        }));

        assertOnce(5, "broken 5");
        assertThat(late).hasSize(2);
    }

    @Test
    void aCommitThatIsWronglyCalledRefusedKeepsItsFiles() throws IOException {
        lake.append("a.json", batch(0, 5)).run(Interference.once(lake.settings, name(), commit -> {
            commit.run();
            throw new CommitFailedException("the request was sent twice");
        }));

        assertOnce(5, "broken 5");
    }

    @Test
    void anOvertakenInstanceLeavesNoFiles() throws IOException {
        lake.append("a.json", good(0, 5)).run(Interference.once(lake.settings, name(), commit -> {
            lake.run();
            commit.run();
        }));

        try (Stream<Path> files = Files.walk(folder)) {
            assertThat(files.map(file -> file.toString().replaceFirst(".*\\.", ""))
                            .filter(Set.of("parquet", "avro")::contains))
                    .containsExactlyInAnyOrder("parquet", "avro", "avro");
        }
    }

    @Test
    void rowsThatAreRolledBackLandAgain() throws IOException {
        lake.land(good(0, 3));
        long first = lake.table().currentSnapshot().snapshotId();
        lake.land(good(3, 6));
        lake.append("b.json", good(6, 8)).run();
        lake.table().manageSnapshots().rollbackTo(first).commit();
        lake.run();

        lake.assertHolds(good(0, 8));
        assertThat(lake.counted()).isEqualTo(8);
    }

    @Test
    void snapshotsTellThePositionsIfThePropertiesAreGone() throws IOException {
        lake.land(good(0, 3));
        lake.table()
                .updateProperties()
                .remove("tidemark.positions")
                .remove("tidemark.commit")
                .commit();
        lake.land(good(3, 6));

        lake.assertHolds(good(0, 6));
    }

    @Test
    void whatAWatchHasCountedIsLandedAndNotCountedAgain() throws IOException {
        lake.append("a.json", batch(0, 4));
        watch();
        lake.land(batch(4, 6));
        watch();
        assertOnce(6, "broken 4", "broken 6");

        lake.set("land.table", "db.second").run();
        assertOnce(6, "broken 4", "broken 6");
    }

    private void watch() {
        try (SchemaMonitor monitor = SchemaMonitor.builder(lake.store).build()) {
            FileSource.of(List.of(lake.input), Settings.defaults()).watch(monitor, RecordSource.Until.END);
        }
    }

    @Test
    void aStoreThatIsBehindCatchesUpWithoutRepeatingRows() throws IOException {
        lake.land(batch(0, 2));
        SchemaStore behind = lake.store;
        lake.store = Lake.newStore();
        lake.land(batch(2, 5));
        assertThat(lake.counted()).isEqualTo(3);
        lake.store = behind;
        lake.land(batch(5, 6));

        assertOnce(6, "broken 2", "broken 5", "broken 6");
    }

    @Test
    void aRotatedLogAndManyFilesLandOnce() throws IOException {
        for (int i = 0; i < 40; i++) {
            lake.append("part-%02d.json".formatted(i), good(i, i + 1));
        }
        lake.append("z.json", good(40, 42)).run();
        assertThat(lake.table().properties().get("tidemark.positions")).startsWith("gzip:");
        lake.append("z.json", good(42, 44));
        Files.move(lake.input.resolve("z.json"), lake.input.resolve("z.json.1"));
        lake.append("z.json", good(44, 46)).run();

        assertThat(lake.values("n"))
                .containsExactlyInAnyOrderElementsOf(
                        LongStream.range(0, 46).boxed().toList());
    }

    @Test
    void recordsThatBreakTheContractAndOutsizedTextGoToTheRejects() throws IOException {
        Path contract = Files.writeString(
                folder.resolve("contract.json"), "{\"type\":\"object\",\"properties\":{\"n\":{\"type\":\"integer\"}}}");
        String huge = "x".repeat(9 << 20);
        lake.set("contract.*", contract.toString())
                .set("contracts.keep.out", "true")
                .land("{\"n\":0}", "{\"n\":\"one\"}", huge, "{\"n\":1}");

        lake.assertHolds(good(0, 2));
        assertThat(lake.rejectedTexts().get(0)).isEqualTo("{\"n\":\"one\"}");
        assertThat(String.join("", lake.rejectedTexts().subList(1, 4)).equals(huge))
                .isTrue();
        assertThat(Lake.rows(lake.rejects()).get(0).getField("detail").toString())
                .contains("$.n");
    }

    @Test
    void aTableOfANewerReleaseIsLeftAlone() throws IOException {
        lake.land(good(0, 1));
        lake.table().updateProperties().set("tidemark.format", "2").commit();

        assertThatThrownBy(() -> lake.land(good(1, 2))).hasMessageContaining("newer release");
    }

    @Test
    void anAdoptedTableKeepsItsSnapshots() throws IOException {
        lake.catalog.createTable(
                TableIdentifier.of("db", "t"),
                new Schema(NestedField.optional(1, "n", Types.LongType.get())),
                PartitionSpec.unpartitioned(),
                Map.of("history.expire.max-snapshot-age-ms", "1"));
        lake.land(good(0, 1));
        lake.land(good(1, 2));

        assertThat(lake.table().snapshots()).hasSize(2);
    }

    @Test
    void aSnapshotThatExpiresWhileACommitIsPreparedOnItIsNoFailure() throws IOException {
        lake.land(good(0, 2));
        TableOperations stalled = ((HasTableOperations) lake.table()).operations();
        TableMetadata base = stalled.current();
        lake.land(good(2, 4));
        lake.table().expireSnapshots().expireOlderThan(Long.MAX_VALUE).commit();

        assertThatThrownBy(() -> StagedAppend.of(stalled, base, List.of(), Map.of()))
                .isInstanceOf(CommitFailedException.class);
    }

    @ParameterizedTest
    @ValueSource(strings = {"t", "t_rejected"})
    void filesThatWereRemovedAsOrphansAreNeverCommitted(String table) throws IOException {
        lake.append("a.json", batch(0, 5));

        assertThatThrownBy(() -> lake.run(Interference.once(lake.settings, name(), commit -> {
                    TestFiles.deleteTree(folder.resolve("a warehouse/db/" + table + "/data"));
                    throw new CommitFailedException("a rival has committed");
                })))
                .hasMessageContainingAll("was deleted", "run again");
        lake.run();

        assertOnce(5, "broken 5");
    }

    @Test
    void aSlowInstanceDoesNotSetTheVersionHintBack() throws IOException {
        lake.land(good(0, 2));
        TableOperations slow = ((HasTableOperations) lake.table()).operations();
        lake.land(good(2, 4));

        VersionHint.update(slow);

        Path metadata = folder.resolve("a warehouse/db/t/metadata");
        assertThat(metadata.resolve(Files.readString(metadata.resolve("version-hint.text")) + ".metadata.json"))
                .content()
                .contains("\"total-records\":\"4\"");
    }
}
