package dev.tidemark.benchmarks;

import dev.tidemark.testkit.Python;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.apache.commons.io.file.PathUtils;

/**
 * {@code land --to} against pyarrow, DuckDB and Polars. Each turns 1 GB of JSON into zstd Parquet, with a schema from
 * every record, as a whole process that is held to one core.
 */
final class FolderTable {
    private static final long BYTES = 1_000_000_000;

    /** Far more than a page or a dictionary holds, so that repeating it does not help the compression. */
    private static final int GENERATED_BYTES = 100_000_000;

    private static final double LONGEST_SECONDS = 180;
    private static final List<String> PEERS = List.of("pyarrow", "DuckDB", "Polars");

    /** The limit on memory stops a peer that makes a column of every id. */
    private static final String CONVERT = """
            import resource, sys
            resource.setrlimit(resource.RLIMIT_DATA, (12 << 30, 12 << 30))
            peer, source, target = sys.argv[1:]
            if peer == "pyarrow":
                import pyarrow.json, pyarrow.parquet
                table = pyarrow.json.read_json(source, pyarrow.json.ReadOptions(use_threads=False))
                pyarrow.parquet.write_table(table, target, compression="zstd")
            elif peer == "DuckDB":
                import duckdb
                duck = duckdb.connect(config={"threads": 1, "autoinstall_known_extensions": False})
                source, target = (path.replace("'", "''") for path in (source, target))
                duck.execute(f"copy (from read_json('{source}', sample_size=-1)) to '{target}' (compression zstd)")
            else:
                import polars
                polars.scan_ndjson(source, infer_schema_length=None).sink_parquet(target, compression="zstd")
            """;

    private static final String COUNT = """
            import glob, pyarrow.parquet, sys
            print(sum(pyarrow.parquet.read_metadata(file).num_rows for file in glob.glob(sys.argv[1] + "/*.parquet")))
            """;

    /** What a run took and wrote. If it did not finish, the seconds are infinite and the cell says why. */
    private record Outcome(double seconds, double megabytes, String cell) {
        static Outcome unfinished(String why) {
            return new Outcome(Double.POSITIVE_INFINITY, Double.NaN, why);
        }
    }

    private FolderTable() {}

    static void run(List<String> inputs) throws IOException, InterruptedException {
        if (Python.program().isEmpty()) {
            System.out.println(
                    "\nLanding in a folder is not measured: TIDEMARK_PYTHON names no Python with the peers.");
            return;
        }
        Table table = new Table(
                "1 GB",
                "Tidemark s",
                "pyarrow s",
                "DuckDB s",
                "Polars s",
                "ratio",
                "Tidemark MB",
                "the fastest peer's MB");
        for (String input : inputs) {
            byte[] records = Inputs.isGenerated(input) ? Inputs.generate(input, GENERATED_BYTES) : Inputs.load(input);
            long times = (BYTES - 1) / records.length + 1;
            Path file = Checkout.repeat("large.ndjson", records, times);
            try (FileChannel written = FileChannel.open(file, StandardOpenOption.WRITE)) {
                // Or the system would write it out during the first program's run.
                written.force(true);
                table.row(
                        race(input, file, times * Inputs.split(records).size()).toArray());
            } finally {
                Files.delete(file);
            }
        }
    }

    private static List<Object> race(String input, Path file, long rows) throws IOException, InterruptedException {
        Path folder = Checkout.file("landed");
        Outcome ours = measure(
                folder, rows, LONGEST_SECONDS, Checkout.TIDEMARK, "land", file.toString(), "--to", folder.toString());
        List<Object> cells = new ArrayList<>(List.of(Inputs.label(input), ours.cell));
        Outcome fastest = Outcome.unfinished("");
        for (String peer : PEERS) {
            Outcome theirs = measure(
                    folder,
                    rows,
                    Math.min(LONGEST_SECONDS, fastest.seconds),
                    Python.require().toString(),
                    "-c",
                    CONVERT,
                    peer,
                    file.toString(),
                    folder.resolve("peer.parquet").toString());
            cells.add(theirs.cell);
            fastest = theirs.seconds < fastest.seconds ? theirs : fastest;
        }
        double ratio = fastest.seconds / ours.seconds;
        cells.addAll(List.of(Double.isFinite(ratio) ? ratio : Double.NaN, ours.megabytes, fastest.megabytes));
        return cells;
    }

    private static Outcome measure(Path folder, long rows, double mostSeconds, String... command)
            throws IOException, InterruptedException {
        List<String> pinned = new ArrayList<>(List.of("taskset", "-c", "0"));
        pinned.addAll(List.of(command));
        ProcessBuilder builder =
                new ProcessBuilder(pinned).redirectErrorStream(true).redirectOutput(Redirect.DISCARD);
        builder.environment().merge("JAVA_OPTS", "-Xmx512m", (given, heap) -> given + " " + heap);
        Files.createDirectories(folder);
        try {
            long start = System.nanoTime();
            Process process = builder.start();
            if (!process.waitFor((long) (mostSeconds * 1000), TimeUnit.MILLISECONDS)) {
                process.destroyForcibly().waitFor();
                return Outcome.unfinished("over " + Table.number(mostSeconds));
            }
            double seconds = (System.nanoTime() - start) / 1e9;
            if (process.exitValue() != 0) {
                return Outcome.unfinished("fails");
            }
            if (Long.parseLong(Python.run(COUNT, folder.toString()).strip()) != rows) {
                return Outcome.unfinished("loses rows");
            }
            return new Outcome(seconds, PathUtils.sizeOfDirectory(folder) / 1e6, Table.number(seconds));
        } finally {
            PathUtils.deleteDirectory(folder);
        }
    }
}
