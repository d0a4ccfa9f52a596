package dev.tidemark.land.iceberg;

import static org.apache.iceberg.TableProperties.GC_ENABLED;
import static org.apache.iceberg.TableProperties.MAX_SNAPSHOT_AGE_MS;
import static org.apache.iceberg.TableProperties.MAX_SNAPSHOT_AGE_MS_DEFAULT;
import static org.apache.iceberg.TableProperties.MIN_SNAPSHOTS_TO_KEEP;

import dev.tidemark.concurrent.Interval;
import dev.tidemark.concurrent.Threads;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.rest.RESTCatalog;

/**
 * Expires the old snapshots of the tables that ask for it, by their own {@code history.expire} properties.
 *
 * <p>Each commit rewrites the list of all snapshots, so at a commit a minute it would grow by a megabyte a day for ever.
 * Expiry reads a file for each snapshot that stays, which can take minutes on S3, so it runs beside the landing. Not
 * thread-safe.
 */
final class SnapshotExpiry implements AutoCloseable {
    /** Landing sets this in the tables that it creates. The history of any other is its owner's business. */
    static final String ENABLED = "tidemark.expire-snapshots";

    /** Snapshots may get a twentieth older than their limit, so that one expiry takes many. */
    private static final int SLACK = 20;

    /** Unless the table says otherwise. One that gets a commit a day can then still be rolled back by months. */
    private static final int LEAST_KEPT = 100;

    private static final Duration LEAST_PAUSE = Duration.ofHours(1);
    /** An expiry that is cut short leaves only files that no snapshot names. */
    private static final Duration WAIT_AT_CLOSE = Duration.ofSeconds(20);

    private final Catalog catalog;
    private final BiConsumer<TableIdentifier, RuntimeException> onFailure;
    private final Map<TableIdentifier, Interval> pauses = new HashMap<>();
    private final ExecutorService thread = Executors.newSingleThreadExecutor(Threads.daemons("tidemark-expiry"));

    SnapshotExpiry(Catalog catalog, BiConsumer<TableIdentifier, RuntimeException> onFailure) {
        this.catalog = catalog;
        this.onFailure = onFailure;
    }

    /** Starts an expiry if a table that has just been committed to is due for one. */
    void consider(TableIdentifier name, TableMetadata table) {
        if (isDue(table) && (!pauses.containsKey(name) || pauses.get(name).isOver())) {
            pauses.put(name, new Interval(LEAST_PAUSE));
            thread.execute(() -> expire(name, kept(table)));
        }
    }

    private static boolean isDue(TableMetadata table) {
        if (!table.propertyAsBoolean(ENABLED, false) || !table.propertyAsBoolean(GC_ENABLED, true)) {
            return false;
        }
        long age = table.propertyAsLong(MAX_SNAPSHOT_AGE_MS, MAX_SNAPSHOT_AGE_MS_DEFAULT);
        long now = System.currentTimeMillis();
        return table.snapshots().size() > kept(table)
                && table.snapshots().stream()
                        .anyMatch(snapshot -> now - snapshot.timestampMillis() - age / SLACK > age);
    }

    private static int kept(TableMetadata table) {
        return table.propertyAsInt(MIN_SNAPSHOTS_TO_KEEP, LEAST_KEPT);
    }

    private void expire(TableIdentifier name, int kept) {
        try {
            catalog.loadTable(name)
                    .expireSnapshots()
                    .retainLast(kept)
                    // Old schemas are as large as the table is wide. Not every REST server can remove them.
                    .cleanExpiredMetadata(!(catalog instanceof RESTCatalog))
                    .commit();
            // The hint would otherwise name snapshots whose files are gone.
            VersionHint.update(((HasTableOperations) catalog.loadTable(name)).operations());
        } catch (RuntimeException e) {
            onFailure.accept(name, e);
        }
    }

    @Override
    public void close() {
        thread.shutdown();
        try {
            thread.awaitTermination(WAIT_AT_CLOSE.toMillis(), TimeUnit.MILLISECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
