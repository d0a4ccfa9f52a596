package dev.tidemark.release;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A user's folder and environment, in which programs run. Its Java and Maven are this build's. */
final class Shell {
    static final Path JAVA_HOME = Path.of(System.getProperty("java.home"));
    static final Path JAVA = JAVA_HOME.resolve("bin/java");

    private final Path folder;
    private final Map<String, String> environment = new HashMap<>(System.getenv());

    Shell(Path folder) {
        this.folder = folder;
        // With these three set, Java writes a line to standard error.
        List.of("JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS").forEach(environment::remove);
        List.of("JAVA_OPTS", "TIDEMARK_CLASSPATH", "HADOOP_CONF_DIR", "MAVEN_PROJECTBASEDIR")
                .forEach(environment::remove);
        with("JAVA_HOME", JAVA_HOME);
        with("PATH", JAVA.getParent() + ":" + System.getProperty("maven.home") + "/bin:" + System.getenv("PATH"));
        // Otherwise the launcher would write to the home folder, from a process that outlives the test.
        with("TIDEMARK_CACHE", "off");
    }

    /** Sets a variable. To the launchers an empty one is unset. */
    Shell with(String variable, Object value) {
        environment.put(variable, value.toString());
        return this;
    }

    Started start(Object... command) throws IOException {
        Path logs = Release.folder("logs");
        ProcessBuilder builder = new ProcessBuilder(
                        Stream.of(command).map(Object::toString).toList())
                .directory(folder.toFile())
                .redirectInput(Files.createFile(logs.resolve("in")).toFile())
                .redirectOutput(logs.resolve("out").toFile())
                .redirectError(logs.resolve("err").toFile());
        builder.environment().clear();
        builder.environment().putAll(environment);
        return new Started(String.join(" ", builder.command()), builder.start(), logs);
    }

    Outcome run(Object... command) throws IOException {
        try (Started started = start(command)) {
            return started.finish();
        }
    }

    /** Runs the archive's launcher. */
    Outcome tidemark(Object... arguments) throws IOException {
        return run(Stream.concat(Stream.of(Release.launcher()), Stream.of(arguments))
                .toArray());
    }
}
