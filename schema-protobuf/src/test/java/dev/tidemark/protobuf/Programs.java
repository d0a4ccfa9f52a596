package dev.tidemark.protobuf;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** Runs {@code protoc} or {@code buf}. A test is skipped unless {@code tidemark.protoc} or {@code tidemark.buf} names it. */
final class Programs {
    private Programs() {}

    static String path(String program) {
        String path = System.getProperty("tidemark." + program, "");
        assumeFalse(path.isBlank(), "The system property tidemark." + program + " names no program");
        return path;
    }

    /** Returns what it printed. */
    static String run(String program, Path folder, int exitCode, List<String> arguments)
            throws IOException, InterruptedException {
        List<String> command = new ArrayList<>(List.of(path(program)));
        command.addAll(arguments);
        Path output = folder.resolve("output.txt");
        ProcessBuilder builder = new ProcessBuilder(command)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(output.toFile());
        builder.environment().put("BUF_CACHE_DIR", folder.resolve("cache").toString());
        Process process = builder.start();
        try {
            assertThat(process.waitFor(10, TimeUnit.MINUTES)).isTrue();
        } finally {
            process.destroyForcibly();
        }
        String printed = Files.readString(output);
        assertThat(process.exitValue())
                .as("%s", printed.substring(0, Math.min(printed.length(), 2000)))
                .isEqualTo(exitCode);
        return printed;
    }
}
