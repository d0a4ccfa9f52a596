package dev.tidemark.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.jsonschema.JsonSchemaImport;
import dev.tidemark.note.Note;
import dev.tidemark.note.TopicNotes;
import dev.tidemark.schema.SchemaPath;
import dev.tidemark.settings.Settings;
import dev.tidemark.store.SchemaStore;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.avro.Schema;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class NotesInExportsTest {
    private static final List<String> FORMATS = List.of("json-schema", "avro", "protobuf", "hive", "spark");
    private static final String AWKWARD = "a \"b\" \\ \n\0\u001b[2J\u009b\u2028\ud800 日本";

    @TempDir
    Path folder;

    private Run run(Object... args) {
        return Run.of(Stream.concat(Stream.of(args), Stream.of("--store", folder.resolve("store")))
                .toArray());
    }

    private void watch(String file, String record, Object... flags) throws IOException {
        Path data = Files.createDirectories(folder.resolve("t"));
        Files.writeString(data.resolve(file), record + "\n");
        run(Stream.concat(Stream.of("watch", "--once", data), Stream.of(flags)).toArray())
                .result();
    }

    private void note(String path, String description) {
        try (SchemaStore store = SchemaStore.open(
                Settings.of(Map.of("store.file.dir", folder.resolve("store").toString())))) {
            TopicNotes.of(store, "t").put(SchemaPath.parse(path), new Note(description, List.of(), List.of()));
        }
    }

    private String show(String format) {
        return run("show", "t", "--format", format).result();
    }

    @BeforeEach
    void storeAVersion() throws IOException {
        watch("1.json", "{\"id\":1,\"tags\":[\"a\"],\"by\":{\"ann\":{\"n\":1}}}");
    }

    @Test
    void eachFormatHasANoteInItsPlaceAndAsText() {
        String plain = show("json-schema");
        note("$", "The topic");
        note("$.id", AWKWARD);
        note("$.tags[*]", "A tag");
        note("$.by.ann.n", "A count");

        Schema avro = new Schema.Parser().parse(show("avro"));
        assertThat(avro.getDoc()).isEqualTo("The topic");
        assertThat(avro.getField("id").doc()).isEqualTo(AWKWARD);
        assertThat(avro.getField("tags").doc()).isEqualTo("tags[*]: A tag");
        assertThat(avro.getField("by")
                        .schema()
                        .getField("ann")
                        .schema()
                        .getField("n")
                        .doc())
                .isEqualTo("A count");
        assertThat(show("json-schema"))
                .containsIgnoringWhitespaces("schema\", \"description\": \"The topic\"")
                .containsIgnoringWhitespaces("\"items\": {\"description\": \"A tag\"");
        assertThat(JsonSchemaImport.read(show("json-schema"))).isEqualTo(JsonSchemaImport.read(plain));
        assertThat(show("hive")).contains(">> COMMENT 'by.ann.n: A count'\n)\nCOMMENT 'The topic'\n");
        assertThat(show("spark")).contains("STRUCT<`n`:BIGINT COMMENT 'A count'>");
        for (String format : FORMATS) {
            assertThat(show(format)).doesNotContain("\0", "\u001b", "\u009b", "\u2028");
        }
    }

    @Test
    void aNoteIsLeftOutOfVersionsWithoutItsPathAndComesBackWithIt() throws IOException {
        watch("2.json", "{\"id\":{\"later\":1}}");
        note("$.id.later", "Came later");
        run("revert", "t", "--to", 1).result();
        for (String format : FORMATS) {
            assertThat(show(format)).doesNotContain("Came later");
            assertThat(run("show", "t", "--version", 2, "--format", format).result())
                    .contains("Came later");
        }

        watch("3.json", "{\"id\":{\"later\":2}}");
        assertThat(show("avro")).contains("Came later");
    }

    @Test
    void aMapTakesTheNotesOfTheStructThatItWas() throws IOException {
        note("$.by.ann.n", "Her count");
        watch("2.json", "{\"by\":{\"bo\":{\"n\":1}}}", "--hint", "$.by=map");

        assertThat(show("tree")).contains("by: map");
        for (String format : FORMATS) {
            assertThat(show(format)).contains("by.ann.n: Her count");
        }
    }
}
