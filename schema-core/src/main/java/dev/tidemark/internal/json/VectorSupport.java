package dev.tidemark.internal.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Decides whether this JVM indexes strings with the Vector API. That API is a hundred times slower than scalar code
 * until the optimising compiler has taken it, and stays so where the JDK or the processor lacks an instruction. So a
 * thread runs it on a sample, and hands it to the scanners only once it has seen it run fast.
 */
final class VectorSupport {
    /** Sets the stops of padded bytes, from the start of a value up to and including the zero that ends them. */
    interface Indexer {
        void mark(byte[] bytes, int from, int to, long[] stops);
    }

    static final boolean FAST_JDK = Runtime.version().feature() >= 21;

    private static final String MODULE = "jdk.incubator.vector";
    private static final int MOST_TRIES = 2000;
    private static final AtomicBoolean STARTED = new AtomicBoolean();

    /** Tests ask for the index from the first byte on, however slow it is. */
    private static volatile @Nullable Indexer ready = Boolean.getBoolean("tidemark.index.always") ? load() : null;

    private VectorSupport() {}

    static @Nullable Indexer indexer() {
        return ready;
    }

    static void warmUp() {
        if (FAST_JDK && !STARTED.getAndSet(true)) {
            Thread thread = new Thread(VectorSupport::rehearse, "tidemark-vectors");
            thread.setDaemon(true);
            thread.start();
        }
    }

    private static void rehearse() {
        Indexer indexer = load();
        // Each branch must be taken, or the compiled code would be thrown away when the input first takes it.
        String text = "\"plain\"".repeat(40) + "\\n\\u00e9\\x".repeat(11) + " ".repeat(130) + "é語😀 ".repeat(13);
        byte[] once = (text + "語".repeat(70)).getBytes(UTF_8);
        byte[] sample = Arrays.copyOf(once, once.length + Long.SIZE + Lexer.PADDING);
        long[] stops = new long[sample.length];
        for (int i = 0, fast = 0; indexer != null && i < MOST_TRIES && ready == null; i++) {
            long start = System.nanoTime();
            for (int shift = 0; shift < Long.SIZE; shift++) {
                System.arraycopy(once, 0, sample, shift, once.length);
                sample[shift + once.length - 100] = '"';
                indexer.mark(sample, 0, once.length + shift, stops);
            }
            fast += System.nanoTime() - start < (long) Long.SIZE * once.length ? 1 : 0;
            ready = fast > 2 ? indexer : null;
            // The compiler needs the processor more than this thread does.
            LockSupport.parkNanos(2_000_000);
        }
    }

    /**
     * Java warns at each start with {@code --add-modules} of this module, and starts slower. So the launcher exports
     * {@code jdk.internal.module} instead, through which the module is added only when it is needed.
     */
    private static @Nullable Indexer load() {
        try {
            if (ModuleLayer.boot().findModule(MODULE).isEmpty()) {
                Class.forName("jdk.internal.module.Modules")
                        .getMethod("loadModule", String.class)
                        .invoke(null, MODULE);
            }
            return Class.forName(VectorSupport.class.getPackageName() + ".VectorIndexer")
                    .asSubclass(Indexer.class)
                    .getDeclaredConstructor()
                    .newInstance();
        } catch (ReflectiveOperationException | LinkageError e) {
            // The scalar code gives the same results.
            return null;
        }
    }
}
