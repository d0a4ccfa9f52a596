package dev.tidemark.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.testkit.internal.ChildJvm;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The command in a JVM of its own, for what needs a real process: signals, heap limits, the environment, logs. */
final class Launched implements AutoCloseable {
    private final Process process;
    private final Path out;
    private final Path err;

    Launched(Path folder, String heap, Map<String, String> environment, Object... args) throws IOException {
        List<String> command =
                ChildJvm.quickJava("-Xmx" + heap, "-cp", System.getProperty("java.class.path"), Main.class.getName());
        Stream.of(args).map(Object::toString).forEach(command::add);
        out = Files.createTempFile(folder, ".out", "");
        err = Files.createTempFile(folder, ".err", "");
        ProcessBuilder builder = new ProcessBuilder(command)
                .directory(folder.toFile())
                .redirectOutput(out.toFile())
                .redirectError(err.toFile());
        builder.environment().putAll(environment);
        process = builder.start();
    }

    static Launched in(Path folder, Object... args) throws IOException {
        return new Launched(folder, "256m", Map.of(), args);
    }

    OutputStream input() {
        return process.getOutputStream();
    }

    boolean isAlive() {
        return process.isAlive();
    }

    String output() throws IOException {
        return new String(Files.readAllBytes(out), UTF_8);
    }

    String errors() throws IOException {
        return new String(Files.readAllBytes(err), UTF_8);
    }

    void awaitOutput(String text) throws IOException, InterruptedException {
        await(output -> output.contains(text));
    }

    /** Waits until standard error has a text once more than it has now. */
    void awaitAnotherNote(String text) throws IOException, InterruptedException {
        int from = errors().length();
        while (errors().indexOf(text, from) < 0) {
            assertThat(isAlive()).as(errors()).isTrue();
            Thread.sleep(20);
        }
    }

    /** Sends a signal such as STOP or CONT. */
    void signal(String name) throws IOException, InterruptedException {
        assertThat(new ProcessBuilder("sh", "-c", "kill -" + name + " " + process.pid())
                        .start()
                        .waitFor())
                .isZero();
    }

    void awaitMoreOutput() throws IOException, InterruptedException {
        int printed = output().length();
        await(output -> output.length() > printed);
    }

    private void await(Predicate<String> printed) throws IOException, InterruptedException {
        while (!printed.test(output())) {
            assertThat(isAlive()).as(errors()).isTrue();
            Thread.sleep(20);
        }
    }

    Run finish() throws IOException, InterruptedException {
        return new Run(process.waitFor(), output(), errors());
    }

    /** Sends SIGTERM, and waits. */
    Run terminate() throws IOException, InterruptedException {
        process.toHandle().destroy();
        return finish();
    }

    /** Sends SIGKILL, and waits. */
    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
    }
}
