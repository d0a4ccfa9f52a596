package dev.tidemark.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What {@code diff} says beyond the union, and what {@code infer} shows beside the tree. */
class DriftCommandsTest {
    @TempDir
    Path folder;

    private Path file(String name, String text) throws IOException {
        return Files.writeString(folder.resolve(name), text.replace('\'', '"'));
    }

    @ParameterizedTest
    @ValueSource(strings = {"data", "json", "json-schema", "version"})
    void aRenameIsFoundWhateverFormEachSideHas(String form) throws IOException {
        Path store = folder.resolve("store");
        Object[] sides = {file("old.ndjson", "{'user_id':1,'n':true}\n"), file("new.ndjson", "{'userId':1,'n':true}\n")
        };
        for (int i = 0; i < sides.length; i++) {
            if (form.equals("version")) {
                Run.of("watch", "--once", "--store", store, "--topic", "t" + i, sides[i])
                        .result();
                sides[i] = i == 0 ? "t0@1" : "t1@latest";
            } else if (!form.equals("data")) {
                sides[i] = file(
                        i + ".json", Run.of("infer", "--format", form, sides[i]).result());
            }
        }

        for (Object newer : new Object[] {sides[1], folder.resolve("new.ndjson")}) {
            Run run = Run.of("diff", "--store", store, "--format", "json", sides[0], newer);

            assertThat(run.exit()).as(run.err()).isEqualTo(1);
            assertThat(new ObjectMapper().readTree(run.out()).get("changes"))
                    .map(change -> change.get("kind").asText() + " "
                            + change.get("path").asText() + " "
                            + change.path("to").asText())
                    .containsExactly(
                            "BECAME_OPTIONAL $.user_id ",
                            "FIELD_ADDED $.userId integer",
                            "FIELD_ABSENT $.user_id ",
                            "LIKELY_RENAME $.user_id $.userId");
        }
        assertThat(Run.of("diff", "--store", store, sides[0], folder.resolve("old.ndjson"))
                        .result())
                .isEmpty();
    }

    @Test
    void anAbsenceIsAsSevereAsItIsSurprising() throws IOException {
        Path old = file("old.ndjson", "{'a':1,'often':1}\n{'a':1}\n".repeat(500) + "{'a':1,'rare':1}\n");
        Path newer = file("new.ndjson", "{'a':1}\n".repeat(50));

        assertThat(Run.of("diff", "--fail-on", "breaking", old, newer).result())
                .isEqualTo("warning  FIELD_ABSENT $.often\ninfo     FIELD_ABSENT $.rare\n");
        assertThat(Run.of("diff", "--fail-on", "warning", old, newer).exit()).isEqualTo(1);
        assertThat(Run.of("diff", "--fail-on", "breaking", newer, file("none.ndjson", "{}"))
                        .out())
                .contains("breaking FIELD_ABSENT $.a");
    }

    @Test
    void aPrefixSaysWhetherAFileIsDataOrASchema() throws IOException {
        Path schema = file("s.json", "{'type':'object','properties':{'a':{'type':'integer'}}}");
        Path bare = file("b.json", "{'required':['a'],'properties':{'a':{'type':'integer'}}}");
        Path data = file("d.ndjson", "{'a':1}");

        assertThat(Run.of("diff", schema, data).result()).isEmpty();
        assertThat(Run.of("diff", "schema:" + bare, data).result()).isEmpty();
        assertThat(Run.of("diff", "data:" + schema, data).out()).contains("FIELD_ABSENT $.properties");
    }

    @Test
    void aSchemaAfterACommentIsRefusedAndNotTakenForARecord() throws IOException {
        Path data = file("titled.ndjson", "# exported today\n{'id':1}\n");
        for (String comment :
                new String[] {"// Orders\n// of the shop\n", "/* Orders\n */ ", "\uFEFF" + "# Orders\r\n".repeat(5_000)
                }) {
            Path schema = file("commented.json", comment + "{'type':'object','properties':{'id':{'type':'integer'}}}");

            Run run = Run.of("diff", schema, data);
            assertThat(run.exit()).as(run.err()).isEqualTo(3);
            assertThat(run.err()).contains("error: " + schema, "line 1");
        }
        assertThat(Run.of("diff", data, data).result()).isEmpty();
    }

    @Test
    void sharesAndFormatsStandBesideTheTree() throws IOException {
        Path data = file(
                "d.ndjson", "{'id':1,'on':'2026-01-05','tags':['1','2']}\n".repeat(1999) + "{'id':'x','on':null}\n");

        assertThat(Run.of("infer", "--stats", "--detect", "formats", data).result())
                .isEqualTo("""
                root                       2,000 records
                 |-- id: string            present 100%; integer >99.9%, string <0.1%
                 |-- on: string            present 100%; string >99.9%, null <0.1%; format date
                 |-- tags: array [         present >99.9%
                 |    |-- element: string  3,998 values; format number
                 |-- ]
                """);
        assertThat(Run.of("infer", "--format", "json-schema", "--detect", "formats", data)
                        .result())
                .contains("\"format\": \"date\"");
        assertThat(Run.of("infer", "--format", "json-schema", data).result()).doesNotContain("format");
    }

    @Test
    void watchKeepsFormatsWithTheCounts() throws IOException {
        Path store = folder.resolve("store");
        Path data = file("d.ndjson", "{'a':'1','b':'1'}\n");
        Run.of("watch", "--once", "--detect", "formats", "--store", store, data).result();
        file("d.ndjson", "{'a':'1','b':'1'}\n{'a':'2','b':'x'}\n");
        Run.of("watch", "--once", "--detect", "formats", "--store", store, data).result();

        assertThat(Run.of("show", "d", "--store", store, "--format", "paths").result())
                .endsWith("$.a\tstring\trequired\tstring=2\tnumber\n$.b\tstring\trequired\tstring=2\n");
    }
}
