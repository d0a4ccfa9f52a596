package dev.tidemark.store.file;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.schema.Schema;
import dev.tidemark.store.Document;
import dev.tidemark.store.SchemaStore;
import dev.tidemark.store.SchemaVersion;
import dev.tidemark.store.StoreConflictException;
import dev.tidemark.store.StoreUnavailableException;
import dev.tidemark.testkit.internal.ChildJvm;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** The store under real processes that race, die, and run out of room. */
@Timeout(120)
@DisabledOnOs(OS.WINDOWS)
class FileStoreProcessTest {
    @TempDir
    Path folder;

    private final List<Process> started = new ArrayList<>();

    @AfterEach
    void endProcesses() throws InterruptedException {
        for (Process process : started) {
            process.destroyForcibly().waitFor();
        }
    }

    @Test
    void everyConfirmedWriteOutlivesRacingProcessesThatAreKilled() throws Exception {
        SchemaStore store = FileStore.open(folder);
        Random random = new Random(1);
        for (int round = 0; round < 3; round++) {
            List<String> names = List.of("a" + round, "b" + round);
            List<Process> writers = List.of(start("", names.get(0), 1), start("", names.get(1), 1));
            List<List<String>> confirmed = List.of(new ArrayList<>(), new ArrayList<>());
            for (int i = 0; i < 2; i++) {
                BufferedReader output = writers.get(i).inputReader(UTF_8);
                for (int wanted = 5 + random.nextInt(20); wanted > 0; wanted--) {
                    confirmed.get(i).add(output.readLine());
                }
            }
            for (int i = 0; i < 2; i++) {
                // Through the handle, which leaves the output open.
                writers.get(i).toHandle().destroyForcibly();
                writers.get(i).waitFor();
                writers.get(i).inputReader(UTF_8).lines().forEach(confirmed.get(i)::add);
            }

            for (int i = 0; i < 2; i++) {
                for (String line : confirmed.get(i)) {
                    int number = Integer.parseInt(line);
                    assertThat(store.version("t", number)).contains(Writer.version(number, names.get(i)));
                    assertThat(store.read("d" + number).orElseThrow().content())
                            .isEqualTo(names.get(i).getBytes(UTF_8));
                }
            }
            assertThat(store.versions("t")).doesNotHaveDuplicates();
            assertThat(store.list("", "", Integer.MAX_VALUE))
                    .allMatch(name -> store.read(name).isPresent());
        }
    }

    @Test
    void aWriteThatRunsOutOfRoomLeavesTheLastVersion() throws Exception {
        SchemaStore store = FileStore.open(folder);
        store.append(Writer.version(1, "a"));

        // The system stops the write part-way, as it does on a full disk.
        Process writer = start("ulimit -f 64;", "x", 1_000_000);

        assertThat(writer.inputReader(UTF_8).readLine())
                .startsWith("Cannot write " + folder.resolve("topics/t/000002.json"));
        assertThat(folder.resolve("locks")).isDirectoryNotContaining("glob:**.tmp");
        assertThat(store.versions("t")).containsExactly(Writer.version(1, "a"));
        store.append(Writer.version(2, "b"));
        assertThat(store.current("t")).contains(Writer.version(2, "b"));
    }

    private Process start(String limits, String name, int repeats) throws IOException {
        List<String> command = new ArrayList<>(List.of("sh", "-c", limits + " exec \"$@\"", "sh"));
        command.addAll(ChildJvm.quickJava(
                "-cp",
                System.getProperty("java.class.path"),
                Writer.class.getName(),
                folder.toString(),
                name,
                Integer.toString(repeats)));
        Process process = new ProcessBuilder(command)
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
        started.add(process);
        return process;
    }

    /** Appends a version and creates a document, over and over, and prints each number that it was told is stored. */
    static final class Writer {
        private Writer() {}

        static SchemaVersion version(int number, String field) {
            Schema schema = Schema.builder().field(field, Schema.empty(), true).build();
            return new SchemaVersion("t", number, Instant.ofEpochSecond(number), 0, schema, List.of());
        }

        public static void main(String[] args) {
            SchemaStore store = FileStore.open(Path.of(args[0]));
            String name = args[1].repeat(Integer.parseInt(args[2]));
            while (!System.out.checkError()) {
                int number = store.versions("t").size() + 1;
                try {
                    store.append(version(number, name));
                } catch (StoreConflictException e) {
                    continue;
                } catch (StoreUnavailableException e) {
                    System.out.println(e.getMessage());
                    return;
                }
                store.write("d" + number, name.getBytes(UTF_8), Document.ABSENT);
                System.out.println(number);
            }
        }
    }
}
