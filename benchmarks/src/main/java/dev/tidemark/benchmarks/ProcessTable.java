package dev.tidemark.benchmarks;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** {@code tidemark infer} against simdjson and the DuckDB command line, as whole processes on one thread. */
final class ProcessTable {
    private static final long BYTES = 2_000_000_000;
    /** DuckDB gets a part of the bytes, since it would take minutes. It starts at once, so that costs it nothing. */
    private static final int DUCKDB_SHARE = 10;

    private static final int ROUNDS = 2;

    private record Cost(double seconds, double mebibytes) {}

    private ProcessTable() {}

    static void run(List<String> inputs) throws IOException, InterruptedException {
        Table table = new Table(
                "input",
                "Tidemark MB/s",
                "simdjson MB/s",
                "ratio",
                "DuckDB MB/s",
                "ratio",
                "Tidemark MiB",
                "DuckDB MiB");
        for (String input : inputs) {
            byte[] records = Inputs.load(input);
            Path file = Checkout.repeat("large.ndjson", records, BYTES / records.length + 1);
            String[] simdjson = Simdjson.command(file, records);
            double ours = 0;
            double parsing = 0;
            double mebibytes = 0;
            for (int round = 0; round < ROUNDS; round++) {
                Cost cost = measure(Checkout.TIDEMARK, "infer", "--threads=1", file.toString());
                ours = Math.max(ours, speed(file, cost));
                mebibytes = Math.max(mebibytes, cost.mebibytes);
                parsing = Math.max(parsing, speed(file, measure(simdjson)));
            }
            file = Checkout.repeat("large.ndjson", records, BYTES / DUCKDB_SHARE / records.length + 1);
            String query = "SET threads=1; DESCRIBE SELECT * FROM read_json('"
                    + file.toString().replace("'", "''") + "', sample_size=-1)";
            Cost duckDb = measure("duckdb", "-c", query);
            double theirs = speed(file, duckDb);
            table.row(
                    Inputs.label(input),
                    ours,
                    parsing,
                    ours / parsing,
                    theirs,
                    ours / theirs,
                    mebibytes,
                    duckDb.mebibytes);
            Files.delete(file);
        }
    }

    private static double speed(Path file, Cost cost) throws IOException {
        return Files.size(file) / 1e6 / cost.seconds;
    }

    private static Cost measure(String... command) throws IOException, InterruptedException {
        Path figures = Checkout.file("time");
        List<String> timed = new ArrayList<>(List.of("time", "-o", figures.toString(), "-f", "%e %M"));
        timed.addAll(List.of(command));
        Checkout.run(timed);
        String[] words = Files.readString(figures).strip().split(" ", -1);
        return new Cost(Double.parseDouble(words[0]), Double.parseDouble(words[1]) / 1024);
    }
}
