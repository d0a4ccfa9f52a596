package dev.tidemark.land;

import static java.util.Objects.requireNonNull;

import dev.tidemark.concurrent.Threads;
import dev.tidemark.land.internal.page.LeafBatch;
import dev.tidemark.land.internal.parquet.ParquetFile;
import dev.tidemark.land.internal.shred.Target;
import dev.tidemark.profile.ReadOptions;
import dev.tidemark.schema.SchemaPath;
import dev.tidemark.schema.Witness;
import dev.tidemark.settings.Settings;
import java.io.OutputStream;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.concurrent.ForkJoinPool;
import org.jspecify.annotations.Nullable;

/**
 * Writes records to a folder's Parquet files, in their order.
 *
 * <p>The reading thread copies records into batches. Any thread takes a batch apart into columns. The batches then join
 * the one open row group in their order, with the columns shared out among the threads. So the files are the same for
 * any number of threads, and each thread costs the heap only a few batches.
 */
final class FolderWriter implements RecordConsumer, AutoCloseable {
    private static final long LARGEST_ROW_GROUP = 128 << 20;

    /** A batch takes about this many times its JSON, once it is in columns too. */
    private static final int HEAP_FOR_JSON = 8;

    private record UnderWay(RecordBatch batch, long heap, CompletableFuture<?> written) {}

    private final Target target;
    private final OutputFolder folder;
    private final Settings settings;
    private final long fileBytes;

    /** The heap for the row group, and as much again for the batches, and for the footer. */
    private final long share = Math.min(LARGEST_ROW_GROUP, Runtime.getRuntime().maxMemory() / 5);

    private final Executor pool;
    private final int mostUnderWay;
    private final List<RecordBatch> batches = new ArrayList<>();
    private final Deque<RecordBatch> idle = new ArrayDeque<>();
    private final Deque<UnderWay> underWay = new ArrayDeque<>();
    private long heapUnderWay;

    /** Many sparse columns below a list take far more than their JSON, so the latest batch is a guide to the next. */
    private volatile long heapOfLastBatch;

    private RecordBatch filling;
    private CompletableFuture<?> written = CompletableFuture.completedFuture(null);

    // Only the step that writes a batch touches these.
    private @Nullable ParquetFile file;
    private long rows;
    private long bytes;

    FolderWriter(Target target, OutputFolder folder, long fileBytes, Settings settings) {
        this.target = target;
        this.folder = folder;
        this.fileBytes = fileBytes;
        this.settings = settings;
        int threads = ReadOptions.threads(settings);
        this.pool = threads == 1 ? Runnable::run : new ForkJoinPool(threads);
        this.mostUnderWay = threads == 1 ? 0 : 2 * threads;
        this.filling = emptyBatch();
    }

    private RecordBatch emptyBatch() {
        if (idle.isEmpty()) {
            batches.add(new RecordBatch(target, settings));
            return batches.get(batches.size() - 1);
        }
        return idle.pop();
    }

    @Override
    public void accept(byte[] json, int from, int to, Witness place, long timeMicros) {
        accept(json, from, to, place, timeMicros, 1);
    }

    /** Takes some lines of records, with about how many there are. */
    void accept(byte[] json, int from, int to, Witness place, long timeMicros, int records) {
        filling.add(json, from, to, place, timeMicros, records);
        if (filling.isFull()) {
            handOver();
        }
    }

    private void handOver() {
        RecordBatch batch = filling;
        long heap = Math.max(HEAP_FOR_JSON * batch.bytes(), heapOfLastBatch);
        written = CompletableFuture.supplyAsync(batch::shred, pool)
                .thenAcceptBothAsync(written, (columns, unused) -> write(batch, columns), pool);
        underWay.add(new UnderWay(batch, heap, written));
        heapUnderWay += heap;
        while (underWay.size() > mostUnderWay || heapUnderWay > share) {
            awaitOldest();
        }
        filling = emptyBatch();
    }

    private void awaitOldest() {
        UnderWay oldest = underWay.remove();
        await(oldest.written);
        heapUnderWay -= oldest.heap;
        idle.push(oldest.batch);
    }

    private void write(RecordBatch batch, List<LeafBatch> columns) {
        if (file == null) {
            OutputStream out = folder.nextFile();
            file = new ParquetFile(batch.shredder.schema(), () -> out, share, pool instanceof ForkJoinPool);
        }
        file.add(columns, batch.shredder.rows());
        heapOfLastBatch = batch.shredder.clear();
        if (file.length() >= fileBytes || file.footerMemory() >= share) {
            // Only what has been written has a known size.
            file.endRowGroup();
            if (file.length() >= fileBytes * 3 / 4 || file.footerMemory() >= share) {
                endFile(file);
            }
        }
    }

    private void endFile(ParquetFile open) {
        open.close();
        rows += open.rows();
        bytes += open.length();
        file = null;
    }

    /** Writes the rest, and closes the last file. */
    void finish() {
        if (!filling.isEmpty()) {
            handOver();
        }
        while (!underWay.isEmpty()) {
            awaitOldest();
        }
        ParquetFile last = file;
        if (last != null) {
            await(CompletableFuture.runAsync(() -> endFile(last), pool));
        }
    }

    private static void await(CompletableFuture<?> step) {
        try {
            step.join();
        } catch (CompletionException e) {
            throw Threads.unchecked(requireNonNull(e.getCause()));
        }
    }

    long rows() {
        return rows;
    }

    long bytes() {
        return bytes;
    }

    long rescuedRows() {
        return batches.stream().mapToLong(batch -> batch.shredder.rescuedRows()).sum();
    }

    /** Returns how many values no column holds at each path, most first. */
    Map<SchemaPath, Long> rescued() {
        Map<SchemaPath, Long> sums = new HashMap<>();
        batches.forEach(batch ->
                batch.shredder.rescued().forEach(count -> sums.merge(count.path(), count.values(), Long::sum)));
        Map<SchemaPath, Long> sorted = new LinkedHashMap<>();
        sums.entrySet().stream()
                .sorted(Map.Entry.<SchemaPath, Long>comparingByValue()
                        .reversed()
                        .thenComparing(entry -> entry.getKey().toString()))
                .forEach(entry -> sorted.put(entry.getKey(), entry.getValue()));
        return sorted;
    }

    List<SchemaPath> doubled() {
        return batches.stream()
                .flatMap(batch -> batch.shredder.doubled().stream())
                .distinct()
                .sorted(Comparator.comparing(SchemaPath::toString))
                .toList();
    }

    /** Waits until no thread touches the folder any more. */
    @Override
    public void close() {
        written.exceptionally(reportedElsewhere -> null).join();
        if (pool instanceof ForkJoinPool threads) {
            threads.shutdown();
        }
    }
}
