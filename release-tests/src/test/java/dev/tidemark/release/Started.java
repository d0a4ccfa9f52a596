package dev.tidemark.release;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.testkit.internal.ChildJvm;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/** A running program. Closing kills it. */
final class Started implements AutoCloseable {
    /** Enough for Maven to download its plug-ins on a busy machine. */
    private static final Duration PATIENCE = Duration.ofMinutes(15);

    private final String command;
    private final Process process;
    private final Path logs;

    interface Condition {
        boolean holds() throws IOException;
    }

    Started(String command, Process process, Path logs) {
        this.command = command;
        this.process = process;
        this.logs = logs;
    }

    static void await(String what, Condition condition) throws IOException {
        long start = System.nanoTime();
        while (!condition.holds()) {
            assertThat(Duration.ofNanos(System.nanoTime() - start)).as(what).isLessThan(PATIENCE);
            LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(20));
        }
    }

    void awaitPort(int port) throws IOException {
        awaitWhileAlive("listened", () -> ChildJvm.listens(port).test(""));
    }

    void awaitOutput(String text) throws IOException {
        awaitWhileAlive("printed " + text, () -> (read("out") + read("err")).contains(text));
    }

    private void awaitWhileAlive(String done, Condition condition) throws IOException {
        await(command, () -> {
            if (!process.isAlive()) {
                throw new AssertionError("It ended before it " + done + ": " + finish());
            }
            return condition.holds();
        });
    }

    Outcome finish() throws IOException {
        await(command, () -> !process.isAlive());
        return new Outcome(command, process.exitValue(), read("out"), read("err"));
    }

    /** Sends SIGTERM, and waits. */
    Outcome stop() throws IOException {
        process.toHandle().destroy();
        return finish();
    }

    private String read(String log) throws IOException {
        return new String(Files.readAllBytes(logs.resolve(log)), UTF_8);
    }

    @Override
    public void close() {
        if (process.isAlive()) {
            process.descendants().forEach(ProcessHandle::destroyForcibly);
            process.destroyForcibly().onExit().join();
        }
    }
}
