package dev.tidemark.benchmarks;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** The peer that only parses: simdjson's DOM parser, in a small C++ program built against the conda environment. */
final class Simdjson {
    private Simdjson() {}

    static double megabytesASecond(byte[] records) throws IOException, InterruptedException {
        return Double.parseDouble(best(records)[0]);
    }

    /** Returns the command that maps and parses a file of such records, at the batch size that suits them best. */
    static String[] command(Path file, byte[] records) throws IOException, InterruptedException {
        return new String[] {program().toString(), file.toString(), best(records)[1]};
    }

    private static String[] best(byte[] records) throws IOException, InterruptedException {
        Path input = Checkout.repeat("simdjson.ndjson", records, 1);
        return Checkout.run(List.of(program().toString(), input.toString()))
                .strip()
                .split(" ", -1);
    }

    private static Path program() throws IOException, InterruptedException {
        Path program = Checkout.file("simdjson-parse");
        if (!Files.exists(program)) {
            String prefix = System.getenv().getOrDefault("CONDA_PREFIX", "/usr");
            String source = Checkout.ROOT
                    .resolve("benchmarks/src/main/cpp/simdjson-parse.cpp")
                    .toString();
            Checkout.run(List.of(
                    "c++",
                    "-O3",
                    "-std=c++17",
                    source,
                    "-o",
                    program.toString(),
                    "-I" + prefix + "/include",
                    "-L" + prefix + "/lib",
                    "-Wl,-rpath," + prefix + "/lib",
                    "-lsimdjson"));
        }
        return program;
    }
}
