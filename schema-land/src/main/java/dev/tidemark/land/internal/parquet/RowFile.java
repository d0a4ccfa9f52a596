package dev.tidemark.land.internal.parquet;

import dev.tidemark.land.internal.shred.Shredder;
import dev.tidemark.land.internal.shred.Target;
import java.io.Closeable;
import java.io.OutputStream;
import java.util.List;
import java.util.function.Supplier;
import org.apache.iceberg.Metrics;
import org.apache.iceberg.MetricsConfig;

/** A Parquet file that is written a row at a time. An I/O error is an {@code UncheckedIOException}. Not thread-safe. */
public abstract class RowFile implements Closeable {
    final Shredder shredder;

    private final ParquetFile file;
    private long batchBytes;

    RowFile(Target target, Supplier<OutputStream> opener, long rowGroupBytes) {

        this.shredder = new Shredder(target);
        this.file = new ParquetFile(shredder.schema(), opener, rowGroupBytes, false);
    }

    /** Notes the size of a row that has been added to the shredder. */
    final void added(int bytes) {
        batchBytes += bytes + Shredder.ROW_BYTES;
        if (batchBytes >= shredder.batchBytes()) {
            endBatch();
        }
    }

    private void endBatch() {
        if (shredder.rows() > 0) {
            file.add(shredder.finish(), shredder.rows());
            shredder.clear();
        }
        batchBytes = 0;
    }

    public final long rows() {
        return file.rows() + shredder.rows();
    }

    /** Returns the file's size: an estimate until it is closed, and then the exact one. */
    public final long length() {
        return file.length() + batchBytes / 8;
    }

    /** Returns about how much heap it takes. */
    public final long bufferedBytes() {
        return file.rowGroupMemory() + file.footerMemory() + Math.max(batchBytes, shredder.memory());
    }

    /** Ends the row group, which frees most of that heap. */
    public final void flush() {
        endBatch();
        file.endRowGroup();
    }

    @Override
    public final void close() {
        endBatch();
        file.close();
    }

    /** Stops writing, in place of {@link #close}. What was written has no footer, and is the caller's to delete. */
    public final void abort() {
        shredder.finish();
        shredder.clear();
        file.abort();
    }

    /** Returns the statistics of the closed file. */
    public final Metrics metrics(MetricsConfig config) {
        return file.metrics(config);
    }

    /** Returns where the row groups of the closed file start. */
    public final List<Long> splitOffsets() {
        return file.splitOffsets();
    }
}
