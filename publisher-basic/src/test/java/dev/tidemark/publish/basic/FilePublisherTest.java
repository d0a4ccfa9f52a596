package dev.tidemark.publish.basic;

import static dev.tidemark.publish.basic.Samples.version;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.tidemark.json.VersionEvent;
import dev.tidemark.publish.PublishException;
import dev.tidemark.publish.Publisher;
import dev.tidemark.settings.Settings;
import dev.tidemark.store.SchemaVersion;
import dev.tidemark.testkit.PublisherContract;
import dev.tidemark.testkit.internal.ChildJvm;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.FutureTask;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FilePublisherTest extends PublisherContract {
    @RegisterExtension
    final CapturedLog log = new CapturedLog();

    private Path file;
    private Path aside;

    @BeforeEach
    void choosePaths(@TempDir Path folder) {
        file = folder.resolve("changes.ndjson");
        aside = folder.resolve("changes.ndjson.1");
    }

    @Override
    protected Set<Capability> capabilities() {
        return EnumSet.allOf(Capability.class);
    }

    @Override
    protected Publisher open() {
        return Samples.publisher("FILE", Settings.defaults().with("publisher.file.path", file.toString()));
    }

    @Override
    protected List<SchemaVersion> received() throws IOException {
        return Files.readAllLines(file).stream().map(VersionEvent::read).toList();
    }

    @Override
    protected void takeReceiverDown() throws IOException {
        Files.move(file, aside);
        Files.createDirectory(file);
    }

    @Override
    protected void bringReceiverUp() throws IOException {
        Files.delete(file);
        Files.move(aside, file);
    }

    @Test
    void createsItsFoldersOnFirstUse() throws Exception {
        file = aside.resolve("a/b/changes.ndjson");
        Publisher publisher = open();
        assertThat(aside).doesNotExist();
        publisher.publish(version(1));
        assertThat(Files.readString(file)).isEqualTo(line(1));
    }

    @Test
    void namesAFileThatIsInTheWayOfItsFolder() throws Exception {
        Files.createFile(aside);
        file = aside.resolve("a/changes.ndjson");
        assertThat(failure(open())).hasMessageEndingWith(aside + " is not a folder");
    }

    @Test
    void trimsALineTornAtAnyByteWhenItOpens() throws Exception {
        byte[] event = VersionEvent.write(version("}}\"\\}é", 2, 1, List.of())).getBytes(UTF_8);
        for (String before : List.of("", line(1))) {
            for (int kept = 1; kept < event.length; kept++) {
                Files.writeString(file, before);
                Files.write(file, Arrays.copyOf(event, kept), StandardOpenOption.APPEND);
                open().close();
                assertThat(Files.readString(file)).as("torn at byte %d", kept).isEqualTo(before);
            }
        }
        assertThat(log.text()).contains("Trimmed a torn last line of 7 bytes from " + file);
    }

    @Test
    void trimsALongLineThatAnotherWriterToreSinceItOpened() throws Exception {
        Publisher publisher = open();
        String torn = VersionEvent.write(version("pages", 2, 2_000, List.of())).substring(0, 50_000);
        Files.writeString(file, line(1) + torn);
        publisher.publish(version(2));
        assertThat(Files.readString(file)).isEqualTo(line(1) + line(2));
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 5, 70})
    void trimsTheZerosThatAPowerCutLeaves(int written) throws Exception {
        Files.writeString(file, line(1) + line(2).substring(0, written) + "\0".repeat(100));
        open().close();
        assertThat(Files.readString(file)).isEqualTo(line(1));
    }

    @Test
    void keepsAWholeEventThatLacksItsNewline() throws Exception {
        Files.writeString(file, line(1) + line(2).strip());
        open().publish(version(3));
        assertThat(Files.readString(file)).isEqualTo(line(1) + line(2) + line(3));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "notes",
                "one\ntwo",
                "one\n",
                "{}",
                "{\"id\":1}\n{\"id\":2",
                "{\"format\":1,\"type\":\"jpeg\",\"width\":",
                "{\n  \"format\": 1\n}",
                "\0\0\0binary"
            })
    void leavesAFileThatIsNotAChangelogAsItIs(String content) throws Exception {
        Files.writeString(file, content);
        assertThat(failure(open())).hasMessageContainingAll(file.toString(), "not a changelog");
        assertThat(Files.readString(file)).isEqualTo(content);
    }

    @ParameterizedTest
    @ValueSource(strings = {"{\n", "{\"format\":1,\"ty\n{\"fo\n"})
    void goesOnAfterFirstLinesThatWereTornAndEnded(String torn) throws Exception {
        Files.writeString(file, torn + line(1));
        open().publish(version(2));
        assertThat(Files.readString(file)).isEqualTo(torn + line(1) + line(2));
    }

    @Test
    void leavesALastLineThatItDidNotWrite() throws Exception {
        Files.writeString(file, line(1) + "checked up to here");
        assertThat(failure(open())).hasMessageContaining("last line");
        assertThat(Files.readString(file)).isEqualTo(line(1) + "checked up to here");
    }

    @Test
    void goesOnAfterEachKindOfRotation() throws Exception {
        Publisher publisher = open();
        publisher.publish(version(1));
        Files.move(file, aside);
        publisher.publish(version(2));
        assertThat(Files.readString(aside)).isEqualTo(line(1));
        assertThat(Files.readString(file)).isEqualTo(line(2));

        Files.writeString(file, "");
        publisher.publish(version(3));
        assertThat(Files.readString(file)).isEqualTo(line(3));
    }

    @Test
    void processesAndThreadsShareOneFile() throws Exception {
        int count = 40;
        List<Process> others = List.of(appender(List.of(), "a", count), appender(List.of(), "b", count));
        FutureTask<Void> thread = new FutureTask<>(() -> {
            Appender.append(file, "c", count);
            return null;
        });
        for (Process other : others) {
            other.getOutputStream().close();
        }
        new Thread(thread).start();
        Appender.append(file, "d", count);
        thread.get();
        for (Process other : others) {
            assertThat(finish(other)).isEmpty();
        }

        List<SchemaVersion> received = received();
        for (String topic : List.of("a", "b", "c", "d")) {
            assertThat(received.stream()
                            .filter(version -> version.topic().equals(topic))
                            .map(SchemaVersion::number))
                    .containsExactlyElementsOf(
                            IntStream.rangeClosed(1, count).boxed().toList());
        }
    }

    @Test
    void neverTrimsALineThatAnotherProcessIsWriting() throws Exception {
        String underWay = line(1).substring(0, 60);
        Files.writeString(file, underWay);
        Process writer = appender(List.of(), "locks", 0);
        Publisher publisher = FilePublisher.open(file, Duration.ofMillis(50));
        try {
            assertThat(failure(publisher)).hasMessageEndingWith("another process holds its lock");
            assertThat(Files.readString(file)).isEqualTo(underWay);
        } finally {
            finish(writer);
        }
        publisher.publish(version(1));
        assertThat(Files.readString(file)).isEqualTo(line(1));
    }

    @Test
    @EnabledOnOs({OS.LINUX, OS.MAC})
    void aWriteThatRunsOutOfRoomLeavesNoTrace() throws Exception {
        Files.writeString(file, line(1));
        Process limited = appender(List.of("sh", "-c", "ulimit -f 8 && exec \"$@\"", "sh"), "large", 1);
        assertThat(finish(limited)).contains("PublishException: Cannot append to " + file);
        assertThat(Files.readString(file)).isEqualTo(line(1));
    }

    /** Starts an {@link Appender}, which then waits for its input to end. */
    private Process appender(List<String> launcher, String topic, int count) throws IOException {
        List<String> command = new ArrayList<>(launcher);
        command.addAll(ChildJvm.quickJava(
                "-cp",
                System.getProperty("java.class.path"),
                Appender.class.getName(),
                file.toString(),
                topic,
                Integer.toString(count)));
        Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
        assertThat(process.inputReader(UTF_8).lines().anyMatch("ready"::equals)).isTrue();
        return process;
    }

    /** Lets an appender run to its end, and returns what it printed. */
    private static String finish(Process appender) throws Exception {
        appender.getOutputStream().close();
        String output = String.join("\n", appender.inputReader(UTF_8).lines().toList());
        appender.waitFor();
        return output;
    }

    private static PublishException failure(Publisher publisher) {
        PublishException failure = assertThrows(PublishException.class, () -> publisher.publish(version(9)));
        assertThat(failure.isRefusal()).isFalse();
        return failure;
    }

    private static String line(int number) {
        return VersionEvent.write(version(number)) + "\n";
    }
}
