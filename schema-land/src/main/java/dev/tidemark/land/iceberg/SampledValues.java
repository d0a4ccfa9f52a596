package dev.tidemark.land.iceberg;

import dev.tidemark.bytes.JsonBytes;
import dev.tidemark.column.ColumnType.Scalar;
import dev.tidemark.land.internal.shred.StoredValue;
import dev.tidemark.monitor.RawRecord;
import dev.tidemark.schema.SchemaPath;
import dev.tidemark.table.BatchValues;
import java.util.List;
import org.apache.iceberg.types.Types.NestedField;

/** Tries a column's type on some values of a batch, which are spread over it. */
record SampledValues(List<RawRecord> records) implements BatchValues {
    private static final int ENOUGH_VALUES = 64;

    @Override
    public boolean mostlyFit(SchemaPath path, Scalar type) {
        Trial trial = new Trial(
                path.steps(), new StoredValue(NestedField.optional(1, "trial", IcebergTypes.typeOf(type)), false));
        int stride = Math.max(1, records.size() / ENOUGH_VALUES);
        // A rare key is in few of the records of the first round.
        for (int round = 0; round < stride && trial.tried < ENOUGH_VALUES; round++) {
            for (int i = round; i < records.size(); i += stride) {
                RawRecord record = records.get(i);
                if (record.refusal() == null) {
                    trial.visit(record.bytes(), record.from(), 0);
                }
            }
        }
        return 2 * trial.held >= trial.tried;
    }

    private static final class Trial {
        private final List<SchemaPath> steps;
        private final StoredValue column;
        private long tried;
        private long held;

        Trial(List<SchemaPath> steps, StoredValue column) {
            this.steps = steps;
            this.column = column;
        }

        void visit(byte[] json, int at, int depth) {
            if (at == JsonBytes.NONE || json[at] == 'n') {
                return;
            }
            if (depth == steps.size()) {
                tried++;
                held += column.of(json, at) == null ? 0 : 1;
                return;
            }
            SchemaPath step = steps.get(depth);
            boolean array = step.step() == SchemaPath.Step.ELEMENT;
            if (json[at] != (array ? '[' : '{')) {
                return;
            }
            if (step.step() == SchemaPath.Step.FIELD) {
                visit(json, JsonBytes.member(json, at, step.name()), depth + 1);
                return;
            }
            for (int next = JsonBytes.first(json, at); next != JsonBytes.NONE; ) {
                int value = array ? next : JsonBytes.valueOf(json, next);
                visit(json, value, depth + 1);
                next = JsonBytes.next(json, value);
            }
        }
    }
}
