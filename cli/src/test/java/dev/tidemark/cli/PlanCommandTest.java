package dev.tidemark.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.note.Note;
import dev.tidemark.note.TopicNotes;
import dev.tidemark.schema.SchemaPath;
import dev.tidemark.settings.Settings;
import dev.tidemark.store.SchemaStore;
import dev.tidemark.testkit.internal.HiveServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** {@code plan} and the {@code HIVE} publisher, from the command line, against a real metastore. */
@Timeout(300)
class PlanCommandTest {
    @TempDir
    Path folder;

    @Test
    void aPlanIsPrintedAppliedAndThenEmpty() throws IOException {
        Path data = Files.createDirectories(folder.resolve("pages/day=1"));
        try (HiveServer hive = HiveServer.start()) {
            Path config = Files.write(
                    folder.resolve("hive.properties"),
                    List.of(
                            "store.file.dir=" + folder.resolve("store"),
                            "publisher.hive.url=" + hive.metastoreUri(),
                            "publisher.hive.location=file:" + folder + "/{topic}",
                            "publisher.hive.partitions=day"));
            Function<List<Object>, Run> tidemark = args -> Run.of(
                    Stream.concat(args.stream(), Stream.of("--config", config)).toArray());
            List<Object> watch = List.of("watch", "--once", data.getParent());

            Files.writeString(data.resolve("1.json"), "{\"page\":{\"id\":1}}\n");
            tidemark.apply(watch).result();
            assertThat(tidemark.apply(List.of("plan", "pages")).result())
                    .contains("CREATE EXTERNAL TABLE", "PARTITION (`day`='1')");
            tidemark.apply(List.of("plan", "pages", "--apply")).result();
            assertThat(tidemark.apply(List.of("plan", "pages")).result()).isEmpty();

            Files.writeString(data.resolve("2.json"), "{\"page\":{\"id\":1},\"ok\":true}\n");
            tidemark.apply(List.of("watch", "--once", data.getParent(), "--set", "publisher.type=HIVE"))
                    .result();
            assertThat(tidemark.apply(List.of("plan", "pages")).result()).isEmpty();

            for (Note note : List.of(new Note("Whether it loaded", List.of(), List.of()), Note.NONE)) {
                try (SchemaStore store = SchemaStore.open(Settings.of(
                        Map.of("store.file.dir", folder.resolve("store").toString())))) {
                    TopicNotes.of(store, "pages").put(SchemaPath.parse("$.ok"), note);
                }
                assertThat(tidemark.apply(List.of("plan", "pages")).result())
                        .contains("`ok` BOOLEAN COMMENT '" + note.description() + "'");
                tidemark.apply(List.of("watch", "--once", data.getParent(), "--set", "publisher.type=HIVE"))
                        .result();
                assertThat(tidemark.apply(List.of("plan", "pages")).result()).isEmpty();
            }

            Files.writeString(data.resolve("3.json"), "{\"page\":\"text\",\"more\":1}\n");
            tidemark.apply(watch).result();
            Run refused = tidemark.apply(List.of("plan", "pages", "--apply"));
            assertThat(refused.exit()).isEqualTo(1);
            assertThat(refused.out()).contains("ADD COLUMNS", "`more`");
            assertThat(refused.err()).contains("$.page");
        }
    }
}
