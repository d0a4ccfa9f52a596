package dev.tidemark.benchmarks;

import com.sun.management.OperatingSystemMXBean;
import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.util.Arrays;
import java.util.concurrent.Callable;

/** Times jobs that are too long for JMH. They take turns, so that a slow spell does not fall on one alone. */
final class Race {
    private Race() {}

    /** Returns each job's least time in seconds. Other work on the machine only ever adds time, and so does warming up. */
    static double[] best(int rounds, Callable<?>... jobs) throws Exception {
        double[] seconds = new double[jobs.length];
        Arrays.fill(seconds, Double.POSITIVE_INFINITY);
        for (int round = 0; round < rounds; round++) {
            for (int i = 0; i < jobs.length; i++) {
                long start = System.nanoTime();
                jobs[i].call();
                seconds[i] = Math.min(seconds[i], (System.nanoTime() - start) / 1e9);
            }
        }
        return seconds;
    }

    /** Returns how many of the machine's cores were at work during a job, on average and in any process. */
    static double coresBusy(Runnable job) {
        OperatingSystemMXBean system = (OperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean();
        // Each call measures from the one before.
        system.getCpuLoad();
        job.run();
        return system.getCpuLoad() * system.getAvailableProcessors();
    }

    /** Returns the bytes that a job allocates, once it has loaded its classes. */
    static double allocated(Runnable job) {
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        job.run();
        long before = threads.getCurrentThreadAllocatedBytes();
        job.run();
        return (double) (threads.getCurrentThreadAllocatedBytes() - before);
    }
}
