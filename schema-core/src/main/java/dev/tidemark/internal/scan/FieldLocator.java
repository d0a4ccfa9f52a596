package dev.tidemark.internal.scan;

import dev.tidemark.bytes.JsonBytes;
import dev.tidemark.internal.read.FieldValue;
import dev.tidemark.schema.SchemaPath;
import java.util.List;

/** Tells where one field's value is in the record that was just scanned, without a second pass over the record. */
final class FieldLocator {
    private final List<SchemaPath> steps;

    /** The deepest shape that exists so far on the way to the field. */
    private Shape reached;

    FieldLocator(SchemaPath field, Shape root) {
        this.steps = field.steps();
        this.reached = root;
    }

    void created(Shape field, String name) {
        if (reached.equals(field.parent)
                && reached.depth < steps.size()
                && name.equals(steps.get(reached.depth).name())) {
            reached = field;
            field.located = field.depth == steps.size();
            field.watched |= field.located ? -1 : 0;
        }
    }

    void forget() {
        reached.valueAt = JsonBytes.NONE;
    }

    /** Returns where the field's scalar starts. Unless the record was {@code scanned} to its end, it is searched. */
    int find(byte[] bytes, int record, boolean scanned) {
        if (!scanned) {
            return FieldValue.find(bytes, record, steps);
        }
        int at = reached.located ? reached.valueAt : JsonBytes.NONE;
        if (at != JsonBytes.NONE) {
            return (bytes[at] | 0x20) == '{' ? JsonBytes.NONE : at;
        }
        for (Shape outer = reached; outer != null; outer = outer.parent) {
            // The scan does not tell such an object's keys apart.
            if (outer.map || outer.opaque) {
                return FieldValue.find(bytes, record, steps);
            }
        }
        return JsonBytes.NONE;
    }
}
