package dev.tidemark.server;

import dev.tidemark.concurrent.Threads;
import dev.tidemark.registry.SchemaRegistry;
import dev.tidemark.server.internal.Call;
import dev.tidemark.settings.Settings;
import dev.tidemark.store.SchemaStore;
import dev.tidemark.store.StoreException;
import java.time.Duration;
import java.time.InstantSource;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/**
 * The entries that lists and searches are made from. Those of topics are read as the server starts and kept warm, since
 * the home page has to open at once for somebody who has just been paged. Subjects are read when they are asked for.
 */
final class CatalogIndex implements AutoCloseable {
    /** A slow store must not keep the registry's clients waiting for longer. */
    private static final Duration PATIENCE_AT_START = Duration.ofSeconds(10);

    /** The page whose request sets off a refresh is let load first. */
    private static final Duration HEAD_START = Duration.ofMillis(500);

    private static final Duration SHORTEST_REST = Duration.ofSeconds(30);
    private static final Duration LONGEST_REST = CatalogCache.USABLE.dividedBy(2);

    /** The pause after a reading, as a multiple of its duration, so that an idle server hardly loads the store. */
    private static final int REST_PER_WORK = 20;

    private final TopicEntries topicEntries;
    private final CatalogCache topics;
    private final CatalogCache subjects;
    private final CountDownLatch closed = new CountDownLatch(1);

    CatalogIndex(SchemaStore store, SchemaRegistry registry, Settings settings) {
        topicEntries = new TopicEntries(store, settings);
        topics = new CatalogCache(
                topicEntries::read,
                InstantSource.system(),
                CompletableFuture.delayedExecutor(
                        HEAD_START.toMillis(), TimeUnit.MILLISECONDS, CatalogIndex::inBackground));
        subjects = new CatalogCache(
                new SubjectEntries(registry, settings)::read, InstantSource.system(), CatalogIndex::inBackground);
    }

    private static void inBackground(Runnable work) {
        Threads.daemons("tidemark-catalog").newThread(work).start();
    }

    /** Starts to keep the topics warm, and waits a while for their first reading. */
    void start() {
        CountDownLatch warm = new CountDownLatch(1);
        inBackground(() -> keepWarm(warm));
        try {
            if (!warm.await(PATIENCE_AT_START.toMillis(), TimeUnit.MILLISECONDS)) {
                System.getLogger(TidemarkServer.class.getName())
                        .log(System.Logger.Level.DEBUG, "The catalog is still being read");
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private void keepWarm(CountDownLatch warm) {
        try {
            long rest;
            do {
                long start = System.nanoTime();
                topics.refresh();
                warm.countDown();
                rest = Math.min(LONGEST_REST.toNanos(), REST_PER_WORK * (System.nanoTime() - start));
            } while (!closed.await(Math.max(SHORTEST_REST.toNanos(), rest), TimeUnit.NANOSECONDS));
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } finally {
            warm.countDown();
        }
    }

    /** Returns the topics and crawled tables that a caller may read. */
    CatalogCache.Snapshot topics(Call call) {
        CatalogCache.Snapshot all = topics.snapshot();
        return new CatalogCache.Snapshot(shown(all, call), all.time(), all.edits());
    }

    /** Returns the topics, crawled tables and subjects that a caller may read, in order of name. */
    List<CatalogEntry> all(Call call) {
        return Stream.concat(topics(call).entries().stream(), shown(subjects.snapshot(), call).stream())
                .sorted(Comparator.comparing(CatalogEntry::name))
                .toList();
    }

    private static List<CatalogEntry> shown(CatalogCache.Snapshot snapshot, Call call) {
        return call.readable(snapshot.entries(), CatalogEntry::name).stream()
                .map(entry -> entry.shownTo(call.caller()))
                .toList();
    }

    /** Takes up a write to a topic at once. */
    void edited(String topic) {
        try {
            topics.reread(topic, () -> topicEntries.read(topic));
        } catch (StoreException e) {
            // The write has been made, and must not be reported as failed. The next refresh shows it.
        }
    }

    @Override
    public void close() {
        closed.countDown();
    }
}
