package dev.tidemark.land.internal.parquet;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidemark.bytes.JsonBytes;
import dev.tidemark.land.internal.shred.Target;
import dev.tidemark.profile.Rejection;
import dev.tidemark.schema.Witness;
import dev.tidemark.text.JsonText;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.apache.iceberg.Schema;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;

/** Writes rejected records, and those that a contract keeps out, with their bytes and the reason. */
public final class RejectWriter extends RowFile {
    /** The reason of a record that a contract keeps out. */
    public static final String BREAKS_CONTRACT = "breaks the contract";

    public static final Schema SCHEMA = schema();

    /** Prepares a file of {@link #SCHEMA}, or of a copy with other ids. */
    public RejectWriter(Schema schema, OutputFile file, long rowGroupBytes) {
        this(schema, (Supplier<OutputStream>) file::create, rowGroupBytes);
    }

    public RejectWriter(Schema schema, Supplier<OutputStream> opener, long rowGroupBytes) {
        super(new Target(schema.asStruct()), opener, rowGroupBytes);
    }

    private static Schema schema() {
        List<NestedField> fields = new ArrayList<>(List.of(
                NestedField.optional(1, "bytes", Types.BinaryType.get(), "The record as it came."),
                NestedField.optional(
                        2, "part", Types.IntegerType.get(), "From 0. An outsized record takes several rows."),
                NestedField.optional(3, "reason", Types.StringType.get()),
                NestedField.optional(4, "detail", Types.StringType.get())));
        LandedColumns.fields(new AtomicInteger(fields.size())::incrementAndGet).stream()
                .filter(field -> !field.name().equals(LandedColumns.RESCUED))
                .forEach(fields::add);
        return new Schema(fields);
    }

    public void write(byte[] bytes, int from, int to, String reason, String detail, Witness place, long timeMicros) {
        int at = from;
        int part = 0;
        do {
            int end = at + Math.min(to - at, RejectedText.PART_BYTES);
            write(bytes, at, end, part++, reason, detail, place, timeMicros);
            at = end;
        } while (at < to);
    }

    /** Writes the text that has been gathered for a rejection, and empties it. */
    public void write(RejectedText text, Rejection why, long timeMicros) {
        text.drainTo((bytes, length, part) ->
                write(bytes, 0, length, part, why.reason().toString(), why.detail(), why.place(), timeMicros));
    }

    private void write(
            byte[] bytes, int from, int to, int part, String reason, String detail, Witness place, long timeMicros) {
        // Going through UTF-8 mends half a surrogate pair, which no string column holds.
        String mended = new String(detail.getBytes(UTF_8), UTF_8);
        byte[] json = ("{\"part\":" + part + ",\"reason\":" + JsonText.quote(reason) + ",\"detail\":"
                        + JsonText.quote(mended) + "}")
                .getBytes(UTF_8);
        String refusal = shredder.add(JsonBytes.padded(json), 0, place, timeMicros);
        if (refusal != null) {
            throw new IllegalStateException("cannot write a rejected record: " + refusal);
        }
        shredder.attach("bytes", bytes, from, to);
        added(json.length + to - from);
    }
}
