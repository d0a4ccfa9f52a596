package dev.tidemark.land.iceberg;

import static java.util.Objects.requireNonNull;

import dev.tidemark.land.internal.parquet.RowFile;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.ToIntBiFunction;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.MetricsConfig;
import org.apache.iceberg.PartitionKey;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.util.Tasks;

/**
 * Writes one table's data files: one at a time for each partition, up to the table's target size, within a bound on
 * memory. Not thread-safe.
 */
final class PartitionedFiles<W extends RowFile> {
    private static final int MOST_OPEN = 16;

    /** What all open files together may buffer. */
    private static final long MOST_BUFFERED =
            Math.min(128 << 20, Runtime.getRuntime().maxMemory() / 8);

    /** Sizes are checked after this many bytes of records, since that visits every column. */
    private static final int CHECK_BYTES = 1 << 20;

    /** About what a column's own objects take in each open file, however few rows that has. */
    private static final int BYTES_A_COLUMN = 1536;

    private record Open<W>(String location, W writer) {}

    private final TableOperations table;
    private final PartitionSpec spec;
    private final MetricsConfig metrics;
    private final long emptyFileHeap;
    private final long targetBytes;
    private final long rowGroupBytes;
    private final BiFunction<OutputFile, Long, W> writers;
    private final Consumer<W> onClose;

    /** The one that was used least recently comes first. */
    private final Map<PartitionKey, Open<W>> open = new LinkedHashMap<>(MOST_OPEN, 0.75f, true);

    private final List<DataFile> closed = new ArrayList<>();
    private long unchecked;

    /**
     * Prepares to write.
     *
     * @param usualBytes the size of a file, unless the table states one
     * @param writers opens a file with row groups of a size
     */
    PartitionedFiles(
            TableOperations table,
            TableMetadata metadata,
            Schema schema,
            long usualBytes,
            BiFunction<OutputFile, Long, W> writers,
            Consumer<W> onClose) {
        this.table = table;
        this.spec = metadata.spec();
        this.metrics = MetricsConfig.from(metadata.properties(), schema, metadata.sortOrder());
        this.emptyFileHeap = Math.min(
                MOST_BUFFERED / 4, (long) BYTES_A_COLUMN * schema.idToName().size());
        this.targetBytes = metadata.propertyAsLong(TableProperties.WRITE_TARGET_FILE_SIZE_BYTES, usualBytes);
        this.rowGroupBytes = Math.min(
                MOST_BUFFERED,
                metadata.propertyAsLong(
                        TableProperties.PARQUET_ROW_GROUP_SIZE_BYTES,
                        TableProperties.PARQUET_ROW_GROUP_SIZE_BYTES_DEFAULT));
        this.writers = writers;
        this.onClose = onClose;
    }

    /** Hands each record of one partition to that partition's writer. */
    <R> void write(PartitionKey partition, List<R> records, ToIntBiFunction<W, R> writeAndMeasure) {
        W writer = null;
        for (R record : records) {
            writer = writer == null ? writerOf(partition) : writer;
            unchecked += writeAndMeasure.applyAsInt(writer, record);
            if (unchecked >= Math.min(CHECK_BYTES, targetBytes / 4)) {
                unchecked = 0;
                if (writer.length() >= targetBytes) {
                    close(partition);
                }
                boundMemory();
                writer = null;
            }
        }
    }

    private W writerOf(PartitionKey partition) {
        if (!open.containsKey(partition)) {
            if (open.size() == MOST_OPEN) {
                close(open.keySet().iterator().next());
            }
            boundMemory();
        }
        return open.computeIfAbsent(partition, this::create).writer();
    }

    private Open<W> create(PartitionKey partition) {
        String name = FileFormat.PARQUET.addExtension(UUID.randomUUID().toString());
        String location = spec.isUnpartitioned()
                ? table.locationProvider().newDataLocation(name)
                : table.locationProvider().newDataLocation(spec, partition, name);
        return new Open<>(location, writers.apply(table.io().newOutputFile(location), rowGroupBytes));
    }

    /** Ending a row group frees its pages. A wide table's footer and column buffers go only with the file. */
    private void boundMemory() {
        while (open.values().stream().mapToLong(this::heapOf).sum() > MOST_BUFFERED) {
            Map.Entry<PartitionKey, Open<W>> largest =
                    Collections.max(open.entrySet(), Comparator.comparingLong(file -> heapOf(file.getValue())));
            long before = heapOf(largest.getValue());
            largest.getValue().writer().flush();
            if (heapOf(largest.getValue()) > before / 2) {
                close(largest.getKey());
            }
        }
    }

    private long heapOf(Open<W> file) {
        return emptyFileHeap + file.writer().bufferedBytes();
    }

    private void close(PartitionKey partition) {
        Open<W> file = requireNonNull(open.get(partition));
        W writer = file.writer();
        if (writer.rows() == 0) {
            writer.abort();
        } else {
            writer.close();
            closed.add(DataFiles.builder(spec)
                    .withPath(file.location())
                    .withFormat(FileFormat.PARQUET)
                    .withPartition(spec.isUnpartitioned() ? null : partition)
                    .withFileSizeInBytes(writer.length())
                    .withMetrics(writer.metrics(metrics))
                    .withSplitOffsets(writer.splitOffsets())
                    .build());
            onClose.accept(writer);
        }
        open.remove(partition);
    }

    int count() {
        return open.size() + closed.size();
    }

    /** Closes the open files, and returns all. More may be written afterwards. */
    List<DataFile> finish() {
        List.copyOf(open.keySet()).forEach(this::close);
        return List.copyOf(closed);
    }

    /** Deletes the files, which no commit may name. One that cannot be deleted is an orphan, which does no harm. */
    void delete() {
        Tasks.foreach(open.values()).suppressFailureWhenFinished().run(file -> {
            file.writer().abort();
            table.io().deleteFile(file.location());
        });
        Tasks.foreach(closed)
                .suppressFailureWhenFinished()
                .run(file -> table.io().deleteFile(file.location()));
        open.clear();
        closed.clear();
    }
}
