package dev.tidemark.publish.basic;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidemark.alert.Alert;
import dev.tidemark.json.AlertEvent;
import dev.tidemark.json.VersionEvent;
import dev.tidemark.publish.PublishException;
import dev.tidemark.publish.Publisher;
import dev.tidemark.settings.Settings;
import dev.tidemark.store.SchemaVersion;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ChangelogFormatTest {
    /** A version, an incident's two alerts, and a line that a crash cut short. */
    private static final Path FIXTURE = Path.of("src/test/resources/format-1/changes.ndjson");

    @Test
    void formatOneOpensAndGoesOn(@TempDir Path folder) throws IOException, PublishException {
        List<String> lines = Files.readAllLines(FIXTURE);
        SchemaVersion version = VersionEvent.read(lines.get(0));
        List<Alert> alerts = lines.subList(1, 3).stream().map(AlertEvent::read).toList();
        assertThat(alerts).extracting(Alert::isCleared).containsExactly(false, true);
        assertThat(alerts).map(AlertEvent::write).isEqualTo(lines.subList(1, 3));

        Path file = Files.copy(FIXTURE, folder.resolve("changes.ndjson"));
        Settings settings = Settings.defaults().with("publisher.file.path", file.toString());
        try (Publisher publisher = new FilePublisherFactory().create(settings)) {
            publisher.publish(version);
        }

        assertThat(Files.readAllLines(file))
                .containsExactly(lines.get(0), lines.get(1), lines.get(2), VersionEvent.write(version));
    }

    @Test
    void aNewerEventIsRefusedByName() throws IOException {
        List<String> lines = Files.readAllLines(FIXTURE).stream()
                .map(line -> line.replaceFirst("\"format\":1", "\"format\":2"))
                .toList();

        assertThatThrownBy(() -> VersionEvent.read(lines.get(0))).hasMessageContaining("has format 2");
        assertThatThrownBy(() -> AlertEvent.read(lines.get(1))).hasMessageContaining("has format 2");
    }
}
