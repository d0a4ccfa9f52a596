package dev.tidemark.benchmarks;

import dev.tidemark.files.FileSource;
import dev.tidemark.profile.Profile;
import dev.tidemark.settings.Settings;
import dev.tidemark.testkit.Python;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Inferring the schema of a CSV file, against DuckDB sniffing every row of it, each on one thread. */
final class CsvTable {
    private static final int BYTES = 50_000_000;
    private static final int ROUNDS = 3;

    /** The first column holds a fraction only in the last row, so it shows whether every row was read. */
    private static final String SNIFF = """
            import duckdb, sys, time
            best = float("inf")
            for _ in range(int(sys.argv[2])):
                duck = duckdb.connect(config={"threads": 1, "autoinstall_known_extensions": False})
                start = time.perf_counter()
                columns, = duck.execute("select Columns from sniff_csv(?, sample_size=-1)", [sys.argv[1]]).fetchone()
                best = min(best, time.perf_counter() - start)
                assert columns[0]["type"] == "DOUBLE"
            print(best)
            """;

    private static final List<String> WORDS = List.of("north", "Malmö", "pending", "blue", "express", "returned");

    private enum Cell {
        WHOLE,
        PRICE,
        WORD,
        SENTENCE,
        TIME,
        FLAG,
        SPARSE;

        String draw(Random random) {
            return switch (this) {
                case WHOLE -> Integer.toString(random.nextInt(1_000_000));
                case PRICE -> Double.toString(random.nextInt(100_000) / 100.0);
                case WORD -> WORDS.get(random.nextInt(WORDS.size()));
                case SENTENCE ->
                    IntStream.range(0, 3 + random.nextInt(12))
                            .mapToObj(i -> WORD.draw(random))
                            .collect(Collectors.joining(random.nextInt(4) == 0 ? ", " : " ", "\"", "\""));
                case TIME ->
                    "2026-01-" + (10 + random.nextInt(20)) + " " + (10 + random.nextInt(14)) + ":"
                            + (10 + random.nextInt(50)) + ":00";
                case FLAG -> Boolean.toString(random.nextBoolean());
                case SPARSE -> random.nextBoolean() ? "" : WHOLE.draw(random);
            };
        }
    }

    /** A file whose columns, after the first, take turns among some kinds of cell. */
    private record Shape(String name, int columns, List<Cell> cells) {}

    private CsvTable() {}

    static void run() throws Exception {
        if (Python.program().isEmpty()) {
            System.out.println("\nCSV is not measured: TIDEMARK_PYTHON names no Python with DuckDB.");
            return;
        }
        Table table =
                new Table("50 MB of CSV", "DuckDB's `sniff_csv`, MB/s", "`infer`, MB/s", "ratio", "ratio as commands");
        Path file = Checkout.file("rows.csv");
        try {
            for (Shape shape : List.of(
                    new Shape(
                            "mixed, 12 columns",
                            12,
                            List.of(Cell.WORD, Cell.PRICE, Cell.TIME, Cell.FLAG, Cell.SPARSE, Cell.SENTENCE)),
                    new Shape("numbers, 20 columns", 20, List.of(Cell.PRICE, Cell.WHOLE)),
                    new Shape("quoted text, 6 columns", 6, List.of(Cell.SENTENCE, Cell.WORD)),
                    new Shape("half empty, 200 columns", 200, List.of(Cell.SPARSE)))) {
                long rows = write(shape, file);
                double duck = Double.parseDouble(
                        Python.run(SNIFF, file.toString(), "" + ROUNDS).strip());
                double own = Race.best(ROUNDS, () -> infer(file, rows))[0];
                double[] commands = Race.best(
                        ROUNDS,
                        () -> Python.run(SNIFF, file.toString(), "1"),
                        () -> Checkout.run(List.of(Checkout.TIDEMARK, "infer", file.toString(), "--threads", "1")));
                double megabytes = Files.size(file) / 1e6;
                table.row(shape.name(), megabytes / duck, megabytes / own, duck / own, commands[0] / commands[1]);
            }
        } finally {
            Files.deleteIfExists(file);
        }
    }

    private static long write(Shape shape, Path file) throws IOException {
        Random random = new Random(1);
        long rows = 0;
        try (Writer out = Files.newBufferedWriter(file)) {
            out.write(IntStream.range(0, shape.columns())
                    .mapToObj(column -> "column_" + column)
                    .collect(Collectors.joining(",", "", "\n")));
            for (long written = 0; written < BYTES; rows++) {
                String rest = IntStream.range(1, shape.columns())
                        .mapToObj(column ->
                                shape.cells().get(column % shape.cells().size()).draw(random))
                        .collect(Collectors.joining(",", ",", "\n"));
                written += Long.toString(rows).length() + rest.length();
                out.write(rows + (written < BYTES ? "" : ".5") + rest);
            }
        }
        return rows;
    }

    private static Profile infer(Path file, long rows) throws IOException {
        Profile profile = FileSource.of(List.of(file), Settings.defaults().with("threads", "1"))
                .infer()
                .get("rows");
        if (profile == null || profile.records() != rows) {
            throw new IOException("Not every row was read");
        }
        return profile;
    }
}
