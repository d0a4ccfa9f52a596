package dev.tidemark.schema;

import static java.util.Objects.requireNonNull;

import java.util.Comparator;
import org.jspecify.annotations.Nullable;

/**
 * One difference between two schemas.
 *
 * @param from the path's earlier type, where the change concerns its type
 * @param to the new type, or for {@code CONFLICT} and {@code KIND_ADDED} the kind that arrived
 * @param detail the earlier and the later type in words, where they differ in their {@link TypeDetail}
 * @param witness the first record that showed the change, if it came from records
 */
public record Change(
        ChangeKind kind,
        SchemaPath path,
        @Nullable Kind from,
        @Nullable Kind to,
        @Nullable Witness witness,
        @Nullable String detail) {
    public static final Comparator<Change> WORST_FIRST =
            Comparator.comparing(Change::severity).reversed();

    public Change {
        requireNonNull(kind, "kind");
        requireNonNull(path, "path");
    }

    public Change(ChangeKind kind, SchemaPath path, @Nullable Kind from, @Nullable Kind to, @Nullable Witness witness) {
        this(kind, path, from, to, witness, null);
    }

    public Change withWitness(@Nullable Witness first) {
        return new Change(kind, path, from, to, first, detail);
    }

    public Severity severity() {
        return switch (kind) {
            case FIELD_ADDED, TYPE_RESOLVED, KIND_ADDED -> Severity.INFO;
            case BECAME_OPTIONAL, BECAME_NULLABLE, REVERTED, DETAIL_CHANGED -> Severity.WARNING;
            case CONFLICT, BECAME_MAP -> Severity.BREAKING;
            case TYPE_CHANGED ->
                from != null && to != null && from.isNumber() && to.isNumber() ? Severity.WARNING : Severity.BREAKING;
        };
    }

    /** Returns one line for people, safe to print: {@code breaking TYPE_CHANGED $.id: integer -> string (a.json, line 7)}. */
    @Override
    public String toString() {
        StringBuilder text = new StringBuilder(String.format("%-8s %s %s", severity(), kind, path));
        if (detail != null) {
            text.append(": ").append(detail);
        } else if (kind == ChangeKind.REVERTED && from != null && (to == null || to == from)) {
            text.append(to == null ? ": removed" : ": still " + to + ", with fewer kinds");
        } else if (to != null && from == null) {
            text.append(": ").append(to);
        } else if (to != null && (kind == ChangeKind.CONFLICT || kind == ChangeKind.KIND_ADDED)) {
            text.append(": ").append(to).append(" beside ").append(from);
        } else if (to != null) {
            text.append(": ").append(from).append(" -> ").append(to);
        }
        return witness == null ? text.toString() : text + " (" + witness + ")";
    }
}
