package dev.tidemark.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

class CompilerCommandsTest {
    /** Java passes over a command for a method that has been renamed, and the scan is then slow to warm up. */
    @Test
    void eachNamesAMethodThatExists() throws IOException, ClassNotFoundException {
        List<String> commands = Files.readAllLines(Path.of("src/main/launcher/compiler-commands")).stream()
                .filter(line -> line.matches("\\w+ dev\\.tidemark[\\w.]+::.*"))
                .toList();

        assertThat(commands).isNotEmpty();
        for (String command : commands) {
            String[] words = command.split(" |::", -1);
            assertThat(Class.forName(words[1]).getDeclaredMethods())
                    .as(command)
                    .extracting(Method::getName)
                    .anyMatch(name -> name.matches(words[2].replace("*", ".*")));
        }
    }
}
