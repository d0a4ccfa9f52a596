package dev.tidemark.cli;

import java.io.PrintStream;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandleProxies;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** Lets SIGTERM and Ctrl-C end a command cleanly, with its own exit code. */
class Signals {
    /** Kubernetes kills a process 30 seconds after it asks it to stop. */
    private static final long GRACE_SECONDS = 25;

    private final CompletableFuture<Integer> exitCode = new CompletableFuture<>();

    /**
     * Runs {@code stop} on a signal, and waits for the command to end. A shutdown hook would be too late: Iceberg and
     * Hadoop close their threads and file systems in hooks of their own, and the last commit needs those.
     */
    void onStop(Runnable stop) {
        Runnable handle = () -> {
            stop.run();
            int code = awaitEnd(exitCode, GRACE_SECONDS, System.err);
            if (!exitCode.isDone()) {
                Runtime.getRuntime().halt(code);
            }
        };
        try {
            // The class is supported in every JDK, but naming it draws a warning that cannot be turned off.
            Class<?> signal = Class.forName("sun.misc.Signal");
            Class<?> handler = Class.forName("sun.misc.SignalHandler");
            MethodHandle run = MethodHandles.publicLookup()
                    .findVirtual(Runnable.class, "run", MethodType.methodType(void.class))
                    .bindTo(handle);
            Object proxy =
                    MethodHandleProxies.asInterfaceInstance(handler, MethodHandles.dropArguments(run, 0, signal));
            // Windows lacks the last one.
            for (String name : List.of("TERM", "INT", "HUP")) {
                signal.getMethod("handle", signal, handler)
                        .invoke(null, signal.getConstructor(String.class).newInstance(name), proxy);
            }
        } catch (ReflectiveOperationException e) {
            // Such a signal then ends the process as a crash would, and the next run does what this one could not.
        }
    }

    /** Waits for the command's exit code. After the timeout, prints an error and returns FAILED. */
    static int awaitEnd(CompletableFuture<Integer> exitCode, long seconds, PrintStream errors) {
        try {
            return exitCode.get(seconds, TimeUnit.SECONDS);
        } catch (TimeoutException | ExecutionException | InterruptedException e) {
            errors.print("error: Still at work " + seconds + " s after the signal to stop, so ending now."
                    + " What has not been saved yet is left to the next run\n");
            return ExitCode.FAILED;
        }
    }

    /**
     * Ends the process, or leaves that to the caller's return from {@code main}. Since Java 21, {@code System.exit} first
     * searches every jar for a logger, which takes as long as a short command.
     */
    void exit(int code) {
        exitCode.complete(code);
        if (code != ExitCode.DONE || isAnotherThreadKeepingJavaAlive()) {
            System.exit(code);
        }
    }

    private static boolean isAnotherThreadKeepingJavaAlive() {
        return Thread.getAllStackTraces().keySet().stream()
                .anyMatch(thread -> !thread.isDaemon() && !thread.equals(Thread.currentThread()));
    }
}
