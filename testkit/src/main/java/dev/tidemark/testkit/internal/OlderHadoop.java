package dev.tidemark.testkit.internal;

import org.junit.jupiter.api.Assumptions;

/** Hadoop before 3.4.3 calls {@code Subject.getSubject}, which Java 23 and later refuse. */
public final class OlderHadoop {
    private static final int LAST_JAVA = 22;

    private OlderHadoop() {}

    /** Skips the test, saying why, if a server that is built on such a Hadoop cannot run on this Java. */
    public static void assumeItRuns(String server) {
        int java = Runtime.version().feature();
        if (java > LAST_JAVA) {
            String reason = "Skipped: " + server + " cannot run on Java " + java
                    + ", which refuses its Hadoop's call of Subject.getSubject. Run this test on Java 17.";
            // Maven counts skipped tests, but does not show their reasons.
            System.err.println(reason);
            Assumptions.abort(reason);
        }
    }
}
