package dev.tidemark.release;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

class ReadmeTest {
    @TempDir
    Path folder;

    @TestFactory
    Stream<DynamicTest> everyBlockRunsInAFreshClone() throws IOException {
        Path clone = Release.cloneOf(Release.ROOT);
        List<Block> blocks = Block.allIn(Files.readString(clone.resolve("README.md")));
        assertThat(blocks).extracting(Block::language).contains("sh", "java");
        PageReader reader = new PageReader(clone);

        Stream<DynamicTest> page = blocks.stream()
                .map(block -> dynamicTest("README.md, line " + block.line(), () -> reader.follow(block)));
        // Whatever the README comes to say.
        DynamicTest mainJob = dynamicTest("./tidemark runs the main job", () -> follow(reader, """
                        ```sh
                        cd '%s'
                        ./tidemark watch --once --store memory examples/shop
                        ```
                        ```
                        ...
                          breaking TYPE_CHANGED $.customer.id: integer -> string (3-mobile-app.ndjson, line 2)
                        ...
                        ```
                        """.formatted(clone)));
        return Stream.concat(page, Stream.of(mainJob)).onClose(reader::close);
    }

    @Test
    void commandsShareTheirFolderAndVariables() throws IOException {
        follow("""
                ```properties file=a.properties
                a=1
                ```
                ```sh
                # Nothing but a comment.
                mkdir inner && cd inner   # it's new
                word='# kept'
                cat >b <<'END'
                b=2
                END
                cat ../a.properties \\
                  b
                echo "$word" at 2030-01-01T00:00:00Z and more
                ```
                ```text
                a=1
                ...
                # kept at 2026-06-02T18:00:00.120Z ...
                ```
                """);
    }

    @Test
    void aPageThatIsWrongFails() {
        assertFails("```sh\nfalse | cat\ntrue\n```", "exit=1");
        assertFails("```sh\necho one; echo two\n```\n```\none\n```", "but this was printed");
        assertFails("```sh\necho someone\n```\n```\n...\none\n```", "but this was printed");
        assertFails("```\none\n```", "must follow a block that ran");
        assertFails("```python\nprint(1)\n```", "cannot run a block of python");
        assertFails("Run:\n\n    true\n", "cannot run a block of indented");
        assertFails("```sh\necho https://example.invalid\n```", "no other host");
        assertFails("```java\nnew Profiler().noSuchMethod();\n```", "cannot find symbol");
        assertFails("```xml\n<groupId>dev.tidemark</groupId><artifactId>core</artifactId>\n```", "\"core\"");
    }

    private void assertFails(String page, String reason) {
        assertThatThrownBy(() -> follow(page)).hasMessageContaining(reason);
    }

    private void follow(String page) throws IOException {
        try (PageReader reader = new PageReader(folder)) {
            follow(reader, page);
        }
    }

    private static void follow(PageReader reader, String page) throws IOException {
        for (Block block : Block.allIn(page)) {
            reader.follow(block);
        }
    }
}
