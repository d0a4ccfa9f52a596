package dev.tidemark.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.tidemark.history.AlertHistory;
import dev.tidemark.settings.Settings;
import dev.tidemark.store.SchemaStore;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.Path;
import java.time.temporal.ChronoUnit;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DemoCommandTest {
    @TempDir
    Path folder;

    @Test
    void itRaisesItsIncidentsAndNoOthersAndLeavesNothingBehind() throws Exception {
        Map<String, String> production = Map.of(
                "TIDEMARK_STORE_FILE_DIR", folder.resolve("store").toString(),
                "TIDEMARK_PUBLISHER_TYPE", "FILE",
                "TIDEMARK_PUBLISHER_FILE_PATH", folder.resolve("published").toString());
        try (Launched demo = new Launched(folder, "256m", production, "demo", "--port", 0)) {
            demo.awaitAnotherNote("Ctrl-C");
            Matcher told =
                    Pattern.compile("Open (\\S+), or try\n.* --store (.+)\n").matcher(demo.errors());
            assertThat(told.find()).as(demo.errors()).isTrue();
            Path store = Path.of(told.group(2));

            try (InputStream topics =
                    URI.create(told.group(1) + "/api/v1/topics").toURL().openStream()) {
                assertThat(topics).asString(UTF_8).contains("orders", "payments", "shipments", "stock", "searches");
            }
            assertThat(Run.of("producers", "orders", "--store", store).result()).contains("android", "ios", "web");
            try (SchemaStore played = SchemaStore.open(Settings.defaults().with("store.file.dir", store.toString()))) {
                AlertHistory shipments = AlertHistory.read(played, "shipments");
                assertThat(shipments.open().get(0).since())
                        .as("a silence begins with the last record")
                        .isCloseTo(shipments.lastSeen().get(""), within(20, ChronoUnit.SECONDS));
            }
            Run stopped = demo.terminate();

            assertThat(stopped.result().lines().filter(line -> line.startsWith("  ")))
                    .map(line -> line.strip().replaceAll(" +", " ").replaceFirst("(\\$\\S+| no record).*", "$1"))
                    .filteredOn(line -> !line.contains("LIKELY_RENAME"))
                    .containsExactlyInAnyOrder(
                            "breaking VALUE_SHIFT producer \"terminal\": $.amount",
                            "cleared VALUE_SHIFT producer \"terminal\": $.amount",
                            "warning FIELD_ABSENT producer \"gateway\": $.risk_score",
                            "breaking TOPIC_SILENT no record",
                            "breaking CONFLICT producer \"ios\": $.customer.id");
            assertThat(store).doesNotExist();
            assertThat(folder).isDirectoryNotContaining("regex:.*/[^.][^/]*");
        }
    }
}
