package dev.tidemark.land.iceberg;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidemark.note.Note;
import dev.tidemark.note.TopicNotes;
import dev.tidemark.schema.SchemaPath;
import dev.tidemark.settings.SettingException;
import dev.tidemark.testkit.GlueServer;
import dev.tidemark.testkit.SeaweedFs;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import org.apache.iceberg.aws.AwsClientFactories;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.services.glue.GlueClient;
import software.amazon.awssdk.services.glue.model.Column;
import software.amazon.awssdk.services.glue.model.Table;

class GlueCatalogTest extends ExactlyOnceContract {
    private static final AtomicInteger TABLES = new AtomicInteger();
    private static GlueServer glue;
    private static SeaweedFs files;

    @BeforeAll
    static void startServers() {
        glue = GlueServer.shared();
        files = SeaweedFs.start();
        glue.setSystemProperties();
        files.setSystemProperties();
    }

    @AfterAll
    static void stopServer() {
        if (files != null) {
            files.close();
        }
    }

    @Override
    Lake open() throws IOException {
        return new Lake(
                        folder,
                        Map.of(
                                "iceberg.type",
                                "glue",
                                "iceberg.glue.endpoint",
                                glue.endpoint(),
                                "iceberg.warehouse",
                                "s3://" + SeaweedFs.BUCKET + "/warehouse",
                                "iceberg.s3.endpoint",
                                files.endpoint(),
                                "iceberg.s3.path-style-access",
                                "true"))
                .set("land.table", "landed.t" + TABLES.incrementAndGet());
    }

    /** The emulator checks none of Glue's limits, so this looks at what it was sent. */
    @Test
    void noRecordOrNoteBreaksALimitOfGlue() throws IOException {
        String wide = Lake.lines(0, 700, i -> "\"" + "k".repeat(200) + i + "\":1").stream()
                .collect(Collectors.joining(","));
        lake.set("maps", "off").land("{\"n\":1,\"a\\nb\":2,\"" + "x".repeat(256) + "\":3,\"wide\":{" + wide + "}}");
        TopicNotes notes = TopicNotes.of(lake.store, "events");
        notes.put(SchemaPath.parse("$.n"), new Note("y".repeat(300), List.of(), List.of()));
        notes.put(SchemaPath.root(), new Note("z".repeat(3000), List.of(), List.of()));
        lake.run();

        GlueClient client = AwsClientFactories.from(lake.settings.family(IcebergSettings.CATALOG))
                .glue();
        try (client) {
            Table table = client.getTable(get -> get.databaseName("landed").name(name().substring("landed.".length())))
                    .table();
            List<Column> columns = table.storageDescriptor().columns();
            assertThat(columns).extracting(Column::name).containsExactly("n", "wide", "_rescued", "_source", "_time");
            assertThat(columns.get(0).comment()).hasSize(255);
            assertThat(columns.get(1).type()).hasSizeBetween(100_000, 131_072);
            assertThat(table.description()).hasSize(2048);
        }
        lake.assertHoldsInput();
    }

    @Test
    void aNameThatIcebergRefusesInGlueIsAWrongSetting() {
        assertThatThrownBy(() -> lake.set("land.table", "landed.Web-Clicks").run())
                .isInstanceOf(SettingException.class)
                .hasMessageContaining("a to z, digits and _");
    }

    @Test
    void aRefusalOfAwsIsNotWaitedOut() {
        lake.set("iceberg.s3.access-key-id", "nobody").set("iceberg.s3.secret-access-key", "made-up");

        assertThatThrownBy(() -> lake.land(good(0, 1))).isInstanceOf(IcebergException.class);
        assertThat(lake.warnings).isEmpty();
    }
}
