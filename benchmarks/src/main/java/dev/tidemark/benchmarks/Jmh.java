package dev.tidemark.benchmarks;

import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;

/** Runs one benchmark method in a JVM of its own. */
final class Jmh {
    private static final int ITERATIONS = 10;

    private Jmh() {}

    /** Returns one operation's time in microseconds, in the best iteration. */
    static double micros(Class<?> benchmarks, String method, String input, int iterationMillis) throws RunnerException {
        // An iteration before the JIT is done is never the best, so none is set aside for warming up.
        RunResult result = new Runner(new OptionsBuilder()
                        .include(benchmarks.getName() + "\\." + method + "$")
                        .param("input", input)
                        .mode(Mode.AverageTime)
                        .timeUnit(TimeUnit.MICROSECONDS)
                        .forks(1)
                        .jvmArgs(
                                "-XX:+UseSerialGC",
                                "--add-exports=java.base/jdk.internal.module=ALL-UNNAMED",
                                "-Xmx2g",
                                "-Dslf4j.internal.verbosity=ERROR")
                        .warmupIterations(0)
                        .measurementIterations(ITERATIONS)
                        .measurementTime(TimeValue.milliseconds(iterationMillis))
                        .shouldFailOnError(true)
                        .verbosity(VerboseMode.SILENT)
                        .build())
                .runSingle();
        return result.getPrimaryResult().getStatistics().getMin();
    }
}
