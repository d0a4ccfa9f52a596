package dev.tidemark.benchmarks;

import java.io.IOException;
import java.util.List;
import org.openjdk.jmh.runner.RunnerException;

/** What the scan keeps of its speed with contracts and with the detection of formats. */
final class ContractTable {
    /** Longer than a batch, so that even the best iteration pays for a hand-over. */
    private static final int ITERATION_MILLIS = 270;

    private static final int ROUNDS = 3;

    private ContractTable() {}

    static void run(List<String> inputs) throws IOException, RunnerException {
        Table table = new Table("input", "bare MB/s", "% with everything", "% with enums and bounds", "% with formats");
        List<String> methods = List.of("bare", "everything", "values", "formats");
        for (String input : inputs) {
            int bytes = Inputs.load(input).length;
            double[] best = new double[methods.size()];
            for (int turn = 0; turn < ROUNDS * best.length; turn++) {
                int i = turn % best.length;
                best[i] = Math.max(best[i], bytes / micros(methods.get(i), input));
            }
            table.row(
                    Inputs.label(input),
                    best[0],
                    100 * best[1] / best[0],
                    100 * best[2] / best[0],
                    100 * best[3] / best[0]);
        }
    }

    private static double micros(String method, String input) throws RunnerException {
        return Jmh.micros(ContractBenchmark.class, method, input, ITERATION_MILLIS);
    }
}
