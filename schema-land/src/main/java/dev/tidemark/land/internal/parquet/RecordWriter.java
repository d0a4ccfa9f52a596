package dev.tidemark.land.internal.parquet;

import dev.tidemark.land.internal.shred.Rescues;
import dev.tidemark.land.internal.shred.Target;
import dev.tidemark.schema.Witness;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.iceberg.Schema;
import org.apache.iceberg.io.OutputFile;
import org.jspecify.annotations.Nullable;

/** Writes JSON records to a Parquet file of any Iceberg schema that has {@code _rescued}. */
public final class RecordWriter extends RowFile {
    /** Prepares a file, with the keys of {@link Target}. A row group ends when it takes the given heap. */
    public RecordWriter(Schema schema, Map<Integer, String> keys, OutputFile file, long rowGroupBytes) {
        this(new Target(schema.asStruct(), keys, Set.of()), file, rowGroupBytes);
    }

    public RecordWriter(Target target, OutputFile file, long rowGroupBytes) {
        super(target, file::create, rowGroupBytes);
        if (target.columns().field(LandedColumns.RESCUED) == null) {
            throw new IllegalArgumentException(
                    "without the column " + LandedColumns.RESCUED + ", values could be lost");
        }
    }

    /**
     * Writes a valid object, which has {@code JsonBytes.PADDING} bytes of any content after it. Returns null, or else
     * why nothing was written: a required column has no value.
     */
    public @Nullable String write(byte[] json, int from, int to, Witness place, long timeMicros) {
        String refusal = shredder.add(json, from, place, timeMicros);
        if (refusal == null) {
            added(to - from);
        }
        return refusal;
    }

    /** Returns the values that no column holds, for the first thousand paths. */
    public List<Rescues.Count> rescued() {
        return shredder.rescued();
    }
}
