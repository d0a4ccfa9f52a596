package dev.tidemark.testkit.internal;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A server in a JVM of its own, which never outlives this one. Thread-safe. */
public final class ChildJvm implements AutoCloseable {
    /** How long to wait for a start or a stop. It can be generous, since a server that exits is noticed at once. */
    private static final Duration PATIENCE = Duration.ofMinutes(3);

    private static final long POLL_MILLIS = 25;

    private final String name;
    private final Path folder;
    private final Path log;
    private final List<String> command = new ArrayList<>();
    private final String classPath;
    private final Predicate<String> ready;
    private @Nullable Process process;
    private boolean closed;

    /**
     * Describes a server without starting it.
     *
     * @param folder its working folder, which holds its log and is deleted by {@link #close}
     * @param classPath its jars and folders; the testkit's own classes are added last
     * @param arguments its main class, then that class's arguments
     * @param ready tells whether it is ready, given what it has logged since it was last started
     */
    public ChildJvm(
            String name,
            Path folder,
            List<Path> classPath,
            List<String> jvmOptions,
            List<String> arguments,
            Predicate<String> ready) {
        this.name = name;
        this.folder = folder;
        this.log = folder.resolve("server.log");
        this.ready = ready;
        this.classPath = Stream.concat(classPath.stream(), Stream.of(ownClasses()))
                .map(Path::toString)
                .collect(Collectors.joining(File.pathSeparator));
        command.addAll(quickJava("-XX:+ExitOnOutOfMemoryError"));
        command.add("-Djava.io.tmpdir=" + folder);
        command.addAll(jvmOptions);
        command.add(Tether.class.getName());
        command.addAll(arguments);
    }

    /** Returns the command for this Java, set up for a short life, with more arguments. The list can be added to. */
    public static List<String> quickJava(String... arguments) {
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-XX:-UsePerfData",
                "-XX:+UnlockDiagnosticVMOptions",
                "-XX:-BytecodeVerificationRemote"));
        command.addAll(List.of(arguments));
        return command;
    }

    /** Returns the test for a server that is ready once it has logged this text. */
    public static Predicate<String> logs(String text) {
        return logged -> logged.contains(text);
    }

    /** Returns the test for a server that is ready once it listens on this loopback port. */
    public static Predicate<String> listens(int port) {
        return logged -> {
            try (Socket socket = new Socket()) {
                socket.connect(new InetSocketAddress(InetAddress.getLoopbackAddress(), port), 1_000);
                return true;
            } catch (IOException notYet) {
                return false;
            }
        };
    }

    /** Starts the server and waits until it is ready. On failure, closes this object and throws with the log's end. */
    public synchronized ChildJvm start() {
        if (closed || isRunning()) {
            throw new IllegalStateException(name + (closed ? " is closed" : " is already running"));
        }
        try {
            long logStart = log.toFile().length();
            awaitReady(launch(), logStart);
            return this;
        } catch (RuntimeException e) {
            close();
            throw e;
        }
    }

    /** Asks the server to shut down (SIGTERM), if it is running, and waits until it has. */
    public synchronized void stop() {
        if (process != null) {
            // Process.destroy() would also close the child's standard input, on which Tether halts it at once.
            process.toHandle().destroy();
            if (!exits(process, PATIENCE.toMillis())) {
                kill();
                throw failure("did not shut down in " + PATIENCE.toSeconds() + " s");
            }
        }
    }

    /** Ends the server at once (SIGKILL), as a crash would, if it is running. */
    public synchronized void kill() {
        if (process != null) {
            process.destroyForcibly().onExit().join();
        }
    }

    /** Stops the server if it is running, and starts it again. */
    public synchronized void restart() {
        stop();
        start();
    }

    public synchronized boolean isRunning() {
        return process != null && process.isAlive();
    }

    /** Returns the end of what the server has written to standard output and error. */
    public String logTail() {
        return TestFiles.tail(log);
    }

    /** Kills the server and deletes its folder. */
    @Override
    public synchronized void close() {
        if (!closed) {
            closed = true;
            kill();
            TestFiles.deleteTree(folder);
        }
    }

    private Process launch() {
        ProcessBuilder builder = new ProcessBuilder(command)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(ProcessBuilder.Redirect.appendTo(log.toFile()));
        builder.environment().put("CLASSPATH", classPath);
        try {
            process = builder.start();
            return process;
        } catch (IOException e) {
            throw new UncheckedIOException(name + " could not be started", e);
        }
    }

    private void awaitReady(Process started, long logStart) {
        long since = System.nanoTime();
        while (!ready.test(TestFiles.textFrom(log, logStart))) {
            if (exits(started, POLL_MILLIS)) {
                throw failure("exited with code " + started.exitValue() + " before it was ready");
            }
            if (System.nanoTime() - since > PATIENCE.toNanos()) {
                throw failure("was not ready in " + PATIENCE.toSeconds() + " s");
            }
        }
    }

    private boolean exits(Process running, long withinMillis) {
        try {
            return running.waitFor(withinMillis, TimeUnit.MILLISECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException("Interrupted while waiting for " + name, e);
        }
    }

    private IllegalStateException failure(String what) {
        return new IllegalStateException(name + " " + what + ". Its log ends:\n" + logTail());
    }

    private static Path ownClasses() {
        try {
            return Path.of(Tether.class
                    .getProtectionDomain()
                    .getCodeSource()
                    .getLocation()
                    .toURI());
        } catch (URISyntaxException e) {
            throw new IllegalStateException(e);
        }
    }
}
