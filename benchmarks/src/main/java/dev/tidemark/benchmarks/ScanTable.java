package dev.tidemark.benchmarks;

import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import org.openjdk.jmh.runner.RunnerException;

/** The scan on one thread, against Jackson, Spark and simdjson. */
final class ScanTable {
    private static final int ITERATION_MILLIS = 200;
    private static final int ROUNDS = 2;

    /** Speeds in MB/s. */
    private record Speeds(double tidemark, double jackson, double spark, double simdjson) {}

    private ScanTable() {}

    static void run(List<String> inputs) throws Exception {
        Table table = new Table(
                "input",
                "Tidemark",
                "Jackson inferrer",
                "Spark",
                "simdjson",
                "ratio to simdjson",
                "ratio to Jackson",
                "the same, first pass");
        List<Speeds> files = new ArrayList<>();
        for (String input : inputs) {
            byte[] records = Inputs.load(input);
            Speeds speeds = measure(input, records);
            if (!Inputs.isGenerated(input)) {
                files.add(speeds);
            }
            double firstPass = Inputs.isGenerated(input)
                    ? Double.NaN
                    : micros("jacksonFresh", input) / micros("tidemarkFresh", input);
            table.row(
                    Inputs.label(input),
                    speeds.tidemark,
                    speeds.jackson,
                    speeds.spark,
                    speeds.simdjson,
                    speeds.tidemark / speeds.simdjson,
                    speeds.tidemark / speeds.jackson,
                    firstPass);
        }
        if (!files.isEmpty()) {
            printMeans(files);
        }
    }

    private static Speeds measure(String input, byte[] records) throws Exception {
        double tidemark = 0;
        double jackson = 0;
        double simdjson = 0;
        for (int round = 0; round < ROUNDS; round++) {
            tidemark = Math.max(tidemark, records.length / micros("tidemark", input));
            jackson = Math.max(jackson, records.length / micros("jackson", input));
            simdjson = Math.max(simdjson, Simdjson.megabytesASecond(records));
        }
        double spark = SparkInferrer.finishes(input) ? records.length / micros("spark", input) : Double.NaN;
        return new Speeds(tidemark, jackson, spark, simdjson);
    }

    private static double micros(String method, String input) throws RunnerException {
        return Jmh.micros(ScanBenchmark.class, method, input, ITERATION_MILLIS);
    }

    private static double geometricMean(List<Speeds> files, ToDoubleFunction<Speeds> program) {
        return Math.exp(
                files.stream().mapToDouble(program).map(Math::log).average().orElseThrow());
    }

    /** Prints the means over the files, and draws them as a chart. */
    private static void printMeans(List<Speeds> files) throws IOException {
        double ours = geometricMean(files, Speeds::tidemark);
        Map<String, Double> bars = new LinkedHashMap<>();
        bars.put("Tidemark", ours);
        bars.put("simdjson (C++), parsing only", geometricMean(files, Speeds::simdjson));
        bars.put("an inferrer on Jackson", geometricMean(files, Speeds::jackson));
        bars.put("Spark's JsonInferSchema", geometricMean(files, Speeds::spark));
        Table table = new Table("mean of the files", "MB/s", "Tidemark's ratio");
        bars.forEach((program, speed) -> table.row(program, speed, ours / speed));
        Files.writeString(Checkout.file("speed.svg"), BarChart.svg("MB/s on one thread, reading every record", bars));
    }
}
