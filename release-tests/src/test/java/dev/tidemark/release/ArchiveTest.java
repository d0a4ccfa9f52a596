package dev.tidemark.release;

import static dev.tidemark.release.Release.installation;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ArchiveTest {
    @TempDir
    Path folder;

    @Test
    void itRunsTheMainJobAndWritesNothingIntoItself() throws IOException {
        List<Path> before = Release.tree(installation());
        Shell shell = new Shell(folder);

        assertThat(shell.tidemark("--version").result()).isEqualTo("tidemark " + Release.VERSION + "\n");
        assertThat(shell.tidemark("watch", "--once", installation().resolve("examples/shop"))
                        .result())
                .contains("shop version 3", "TYPE_CHANGED $.customer.id: integer -> string");
        for (String format : List.of("json-schema", "avro", "hive")) {
            assertThat(shell.tidemark("show", "shop", "--format", format).result())
                    .contains("coupon");
        }
        assertThat(Release.tree(installation())).isEqualTo(before);
    }

    @Test
    void bashCompletesCommandsAndFlags() throws IOException {
        assertThat(complete("tidemark wat")).isEqualTo("watch\n");
        assertThat(complete("tidemark watch --onc")).isEqualTo("--once\n");
    }

    private String complete(String typed) throws IOException {
        String script = "source \"$0\"; COMP_LINE=$1; COMP_WORDS=($1); COMP_CWORD=$((${#COMP_WORDS[@]} - 1));"
                + " _complete_tidemark; echo ${COMPREPLY[@]}";
        return new Shell(folder)
                .run("bash", "-c", script, installation().resolve("completion/tidemark"), typed)
                .result();
    }

    @Test
    void everyLibraryIsListedWithItsLicence() throws IOException {
        List<String> listed = Pattern.compile("(?m)^\\S+:(\\S+):(\\S+)\n(  .+\n)+")
                .matcher(Files.readString(installation().resolve("THIRD-PARTY.txt")))
                .results()
                .map(library -> library.group(1) + "-" + library.group(2))
                .toList();

        for (String libraries : List.of("lib/picocli", "lib/third-party", "lib/hadoop")) {
            assertThat(Release.list(installation().resolve(libraries)))
                    .isNotEmpty()
                    .allMatch(jar -> listed.stream().anyMatch(jar.getFileName().toString()::startsWith));
        }
        assertThat(installation().resolve("LICENSE")).hasSameBinaryContentAs(Release.ROOT.resolve("LICENSE"));
    }

    @Test
    void theWindowsLauncherHasItsLineEnds() throws IOException {
        assertThat(Files.readString(installation().resolve("bin/tidemark.cmd")))
                .startsWith("@echo off\r\n")
                .doesNotContainPattern("[^\r]\n");
    }
}
