package dev.tidemark.land.iceberg;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidemark.table.ColumnUse;
import java.io.IOException;
import java.io.InputStream;
import java.util.Map;
import java.util.Set;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.junit.jupiter.api.Test;

/**
 * Opens the metadata that format 1 left after three runs: a topic of two partitions, a folder of twenty files, and more of
 * the topic, with a rejected message and a key of a new kind.
 */
class StoredFormatTest {
    private static final String TOPIC = "kafka/pHeS6MsFS_KVRYfOU6kIGg/";

    private static String fixture() throws IOException {
        try (InputStream text = StoredFormatTest.class.getResourceAsStream("/format-1/table.metadata.json")) {
            return new String(text.readAllBytes(), UTF_8);
        }
    }

    private static TableMetadata withoutPositions(TableMetadata table) {
        return TableMetadata.buildFrom(table)
                .removeProperties(Set.of("tidemark.positions"))
                .build();
    }

    @Test
    void thePropertiesAndTheSnapshotsTellTheSamePositions() throws IOException {
        TableMetadata table = TableMetadataParser.fromJson(fixture());

        Map<String, String> positions = Ledger.of(table).positions();

        assertThat(positions).hasSize(42).containsEntry(TOPIC + 0, "18@0").containsEntry(TOPIC + 1, "17@0");
        assertThat(Ledger.of(withoutPositions(table)).positions()).isEqualTo(positions);
    }

    @Test
    void aRollbackGivesTheEarlierPositions() throws IOException {
        TableMetadata table = TableMetadataParser.fromJson(fixture());
        long first = table.snapshots().get(0).snapshotId();

        assertThat(Ledger.of(TableMetadata.buildFrom(table)
                                .setBranchSnapshot(first, "main")
                                .build())
                        .positions())
                .isEqualTo(Map.of(TOPIC + 0, "5@0", TOPIC + 1, "5@0"));
    }

    @Test
    void theLastCommitAndTheColumnsKeysAreKnown() throws IOException {
        TableMetadata table = TableMetadataParser.fromJson(fixture());
        Ledger ledger = Ledger.of(table);

        assertThat(ledger.writers().values()).containsExactly(1L, 1L, 1L);
        assertThat(ledger.rejects().locations()).singleElement().asString().contains("/orders_rejected/data/");
        assertThat(TableLayout.of(table).uses())
                .containsEntry(
                        table.schema().findField("price_double").fieldId(),
                        new ColumnUse("price", 1, ColumnUse.SETTLED, 0));
    }

    @Test
    void aSnapshotOfANewerFormatIsRefused() throws IOException {
        TableMetadata newer = TableMetadata.buildFrom(withoutPositions(TableMetadataParser.fromJson(
                        fixture().replace("\"tidemark.format\":\"1\"", "\"tidemark.format\":\"2\""))))
                .removeProperties(Set.of("tidemark.format"))
                .build();

        assertThatThrownBy(() -> Ledger.of(newer)).hasMessageContainingAll("newer release", "format 2");
    }
}
