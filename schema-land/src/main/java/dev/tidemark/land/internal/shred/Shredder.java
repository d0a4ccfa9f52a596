package dev.tidemark.land.internal.shred;

import static java.util.Objects.requireNonNull;

import dev.tidemark.land.internal.page.LeafBatch;
import dev.tidemark.schema.SchemaPath;
import dev.tidemark.schema.Witness;
import java.util.List;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.parquet.schema.MessageType;
import org.jspecify.annotations.Nullable;

/**
 * Takes a batch of records apart into columns. Not thread-safe.
 *
 * <p>Nothing is lost: what no column holds exactly goes to {@code _rescued}, as an object from path to value. Setting
 * each of those paths in what the columns hold gives the record back.
 */
public final class Shredder {
    /** What a row adds to a batch apart from its JSON, so that tiny records too make batches of a bounded size. */
    public static final int ROW_BYTES = 64;

    private static final int LEAST_BATCH_BYTES = 256 << 10;
    private static final int BATCH_BYTES_A_COLUMN = 1 << 10;
    private static final int MOST_BATCH_BYTES = 4 << 20;

    /** Buffers that have grown beyond this, each in its own time, are given up. */
    private static final long MOST_KEPT_BYTES = 4L * MOST_BATCH_BYTES;

    private final Target target;
    private final Rescues rescues = new Rescues();
    private final ColumnTree tree;
    private final List<LeafBatch> batches;
    private final @Nullable StringColumn rescued;
    private final @Nullable SourceColumns source;
    private final @Nullable TimeColumn time;
    private int rows;
    private int endOfLast;
    private long rescuedRows;
    private long memory;

    /** Creates a shredder. Its target's {@code _rescued}, {@code _source} and {@code _time} must have the usual types. */
    public Shredder(Target target) {
        this.target = target;
        this.tree = new ColumnTree(target, rescues);
        this.batches = tree.leaves.stream().map(leaf -> leaf.batch).toList();
        NestedField sourceField = target.columns().field(Target.SOURCE);
        this.rescued = tree.column(target.columns().field(Target.RESCUED), StringColumn.class);
        this.source = sourceField == null ? null : new SourceColumns(tree, sourceField);
        this.time = tree.column(target.columns().field(Target.TIME), TimeColumn.class);
    }

    public MessageType schema() {
        return tree.schema;
    }

    /** Returns how much JSON makes a batch: little enough to stay in the cache, and enough to be worth a visit to each column. */
    public int batchBytes() {
        return (int) Math.min(MOST_BATCH_BYTES, LEAST_BATCH_BYTES + (long) BATCH_BYTES_A_COLUMN * batches.size());
    }

    /**
     * Adds a valid object, which has {@code JsonBytes.PADDING} bytes of any content after it. Returns null, or why it
     * cannot be a row.
     */
    public @Nullable String add(byte[] json, int from, Witness place, long timeMicros) {
        endOfLast = tree.root.read(json, from, rows);
        if (endOfLast == Column.MISFIT) {
            return tree.root.lacking + ": the column is required, and the record has no value that it holds";
        }
        if (rescues.text.size > 0) {
            putRescued(json, from);
        }
        if (source != null) {
            source.put(rows, place);
        }
        if (time != null) {
            time.put(rows, timeMicros);
        }
        rows++;
        return null;
    }

    private void putRescued(byte[] json, int from) {
        if (rescues.isFull()) {
            rescues.text.size = 0;
            tree.root.place.addText(json, from);
        }
        rescues.text.add('}');
        requireNonNull(rescued).put(rows, rescues.text.array, 0, rescues.text.size);
        rescues.keepRow();
        rescuedRows++;
    }

    /** Returns the index after the record that was added last. */
    public int endOfLast() {
        return endOfLast;
    }

    /** Gives the last row its value in a binary column. */
    public void attach(String column, byte[] bytes, int from, int to) {
        requireNonNull(tree.column(target.columns().field(column), BytesColumn.class))
                .put(rows - 1, bytes, from, to);
    }

    /** Returns how many rows the batch has. */
    public int rows() {
        return rows;
    }

    /** Ends the batch, and returns its columns in the file's order. They are valid until {@link #clear}. */
    public List<LeafBatch> finish() {
        tree.root.finish(Levels.ofRows(rows));
        return batches;
    }

    /** Starts the next batch, after {@link #finish}. Returns about how much heap this one took. */
    public long clear() {
        rows = 0;
        memory = 0;
        for (LeafColumn leaf : tree.leaves) {
            leaf.batch.bytes.size = 0;
            memory += leaf.batch.memory() + 8L * leaf.slots.length;
        }
        long taken = memory;
        if (memory > MOST_KEPT_BYTES) {
            tree.root.release();
            rescues.text.release();
            memory = 0;
        }
        return taken;
    }

    /** Returns about how much heap the last batch took. */
    public long memory() {
        return memory;
    }

    /** Returns how many rows of all batches have something in {@code _rescued}. */
    public long rescuedRows() {
        return rescuedRows;
    }

    /** Returns the values of all batches that no column holds, for the first thousand paths. */
    public List<Rescues.Count> rescued() {
        return rescues.counts();
    }

    /** Returns the paths at which a value went to its column, and to {@code _rescued} as well. */
    public List<SchemaPath> doubled() {
        return List.copyOf(rescues.doubled);
    }
}
