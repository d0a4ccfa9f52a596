package dev.tidemark.server;

import dev.tidemark.store.StoreException;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;

/**
 * Caches the entries of a large catalog. Checking for changes takes a read or two per topic, which is too slow for each
 * keystroke of a search. So a large catalog is served from its last snapshot while a new one is read in the background.
 * A small catalog is read on every request.
 */
final class CatalogCache {
    static final int MOST_ENTRIES_READ_ANEW = 100;
    static final Duration FRESH = Duration.ofSeconds(5);
    static final Duration USABLE = Duration.ofMinutes(5);

    private static final System.Logger LOG = System.getLogger(CatalogCache.class.getName());

    /** The entries as they were at a time. It includes the first so many {@code edits}. */
    record Snapshot(List<CatalogEntry> entries, Instant time, long edits) {
        static final Snapshot NONE = new Snapshot(List.of(), Instant.EPOCH, 0);
    }

    private record Edit(long number, CatalogEntry entry) {}

    private final Supplier<List<CatalogEntry>> reader;
    private final InstantSource clock;
    private final Executor background;
    private final AtomicBoolean refreshing = new AtomicBoolean();
    private final AtomicLong editCount = new AtomicLong();

    /** The latest edit of each name. */
    private final Map<String, Edit> edits = new ConcurrentHashMap<>();

    private volatile Snapshot last = Snapshot.NONE;

    CatalogCache(Supplier<List<CatalogEntry>> reader, InstantSource clock, Executor background) {
        this.reader = reader;
        this.clock = clock;
        this.background = background;
    }

    Snapshot snapshot() {
        Snapshot known = last;
        if (!serves(known, USABLE)) {
            known = read();
        } else if (!serves(known, FRESH) && refreshing.compareAndSet(false, true)) {
            background.execute(this::refresh);
        }
        long included = known.edits();
        List<CatalogEntry> entries = known.entries().stream()
                .map(entry -> {
                    Edit edit = edits.get(entry.name());
                    return edit == null || edit.number() <= included ? entry : edit.entry();
                })
                .toList();
        return new Snapshot(entries, known.time(), included);
    }

    /** Reads one entry anew, so that a client sees what it has just written, even past a refresh that is under way. */
    void reread(String name, Supplier<CatalogEntry> entry) {
        edits.compute(name, (unused, earlier) -> new Edit(editCount.incrementAndGet(), entry.get()));
    }

    private boolean serves(Snapshot snapshot, Duration age) {
        return snapshot.entries().size() > MOST_ENTRIES_READ_ANEW
                && Duration.between(snapshot.time(), clock.instant()).abs().compareTo(age) < 0;
    }

    private synchronized Snapshot read() {
        if (!serves(last, FRESH)) {
            long before = editCount.get();
            last = new Snapshot(reader.get(), clock.instant(), before);
        }
        return last;
    }

    /** Reads the entries now, unless they are fresh. A failure of the store is left for the next request to meet. */
    void refresh() {
        try {
            read();
        } catch (StoreException e) {
            last = Snapshot.NONE;
            LOG.log(System.Logger.Level.DEBUG, "Cannot refresh the catalog", e);
        } finally {
            refreshing.set(false);
        }
    }
}
