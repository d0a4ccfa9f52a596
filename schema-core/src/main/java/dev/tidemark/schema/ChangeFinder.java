package dev.tidemark.schema;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Lists the changes between two schemas. */
final class ChangeFinder {
    private final List<Change> changes = new ArrayList<>();

    /** Whether the files store every value as text, as CSV does, so that a number in a column of text is no conflict. */
    private final boolean untyped;

    /** What is left to compare, the next on top. The deepest schemas would overflow the stack of calls. */
    private final Deque<Runnable> later = new ArrayDeque<>();

    private ChangeFinder(TypeDetail root) {
        untyped = !root.fileFormat().isEmpty() && !root.declared();
    }

    static List<Change> between(Schema before, Schema after) {
        ChangeFinder finder = new ChangeFinder(after.detail);
        finder.compare(SchemaPath.root(), before, after);
        while (!finder.later.isEmpty()) {
            finder.later.pop().run();
        }
        return finder.changes;
    }

    @SuppressWarnings("ReferenceEquality") // A merge shares the parts that it left unchanged.
    private void compare(SchemaPath path, Schema before, Schema after) {
        if (before == after) {
            return;
        }
        if (before.kindBits != after.kindBits || before.type() != after.type()) {
            compareKinds(path, before, after);
        }
        if (before.detail.code() != after.detail.code()) {
            compareDetails(path, before, after);
        }
        if (before.has(Kind.ARRAY) && after.has(Kind.ARRAY)) {
            later.push(() -> compareContents(path.element(), before.element, after.element, after));
        }
        if (before.has(Kind.MAP) && after.has(Kind.MAP)) {
            later.push(() -> compareContents(path.mapValue(), before.mapValue, after.mapValue, after));
        }
        if (before.has(Kind.STRUCT) && after.has(Kind.STRUCT)) {
            later.push(() -> findLostFields(path, before, after));
            for (int i = after.fields.size() - 1; i >= 0; i--) {
                Field field = after.fields.get(i);
                later.push(() -> compareField(path.field(field.name()), before.fieldOrNull(field.name()), field));
            }
        }
    }

    private void compareKinds(SchemaPath path, Schema before, Schema after) {
        Kind was = before.type();
        Kind now = after.type();
        boolean becameMap = before.has(Kind.STRUCT) && after.has(Kind.MAP);
        int lost = before.kindBits & ~after.kindBits & ~(becameMap ? KindSet.bit(Kind.STRUCT) : 0);
        int added = after.kindBits & ~before.kindBits;
        if (lost != 0) {
            add(ChangeKind.REVERTED, path, was, now);
        }
        if (becameMap) {
            add(ChangeKind.BECAME_MAP, path, Kind.STRUCT, Kind.MAP);
            added &= ~KindSet.bit(Kind.MAP);
        }
        if (was != now && lost == 0 && !(was == Kind.STRUCT && becameMap && now == Kind.MAP)) {
            add(was == Kind.NULL ? ChangeKind.TYPE_RESOLVED : ChangeKind.TYPE_CHANGED, path, was, now);
            added &= now == Kind.NULL ? added : ~KindSet.bit(now);
        }
        for (Kind kind : new KindSet(added)) {
            if (kind == Kind.NULL) {
                add(ChangeKind.BECAME_NULLABLE, path, null, null);
            } else {
                boolean fits = after.fits(kind) || (untyped && now == Kind.STRING);
                add(fits ? ChangeKind.KIND_ADDED : ChangeKind.CONFLICT, path, now, kind);
            }
        }
    }

    /** Compares only the details of the kinds that both have, since any other kind is a change of its own. */
    private void compareDetails(SchemaPath path, Schema before, Schema after) {
        KindSet shared = new KindSet(before.kindBits & after.kindBits);
        TypeDetail was = before.detail.of(shared);
        TypeDetail now = after.detail.of(shared);
        if (was.code() == now.code()) {
            return;
        }
        boolean misfit = shared.contains(Kind.STRING) && before.fits(Kind.STRING) && !after.fits(Kind.STRING);
        Kind kind = !was.spellings().equals(now.spellings())
                ? Kind.STRING
                : shared.stream()
                        .filter(each -> !was.nameOf(each).equals(now.nameOf(each)))
                        .findFirst()
                        .orElse(after.type());
        changes.add(new Change(
                misfit ? ChangeKind.CONFLICT : now.holds(was) ? ChangeKind.DETAIL_CHANGED : ChangeKind.REVERTED,
                path,
                misfit ? after.type() : kind,
                kind,
                null,
                was.describe(kind) + " -> " + now.describe(kind)));
    }

    private void compareField(SchemaPath path, @Nullable Field earlier, Field field) {
        if (earlier == null) {
            add(ChangeKind.FIELD_ADDED, path, null, field.schema().type());
            return;
        }
        if (earlier.required() != field.required()) {
            add(field.required() ? ChangeKind.REVERTED : ChangeKind.BECAME_OPTIONAL, path, null, null);
        }
        compare(path, earlier.schema(), field.schema());
    }

    private void findLostFields(SchemaPath path, Schema before, Schema after) {
        if (becameOpaque(before, after)) {
            return;
        }
        for (Field field : before.fields) {
            if (after.fieldOrNull(field.name()) == null) {
                add(
                        ChangeKind.REVERTED,
                        path.field(field.name()),
                        field.schema().type(),
                        null);
            }
        }
    }

    /**
     * Returns whether a hint has just made the path a string. The type change already implies that its fields are gone.
     */
    private static boolean becameOpaque(Schema before, Schema after) {
        return after.pin == Kind.STRING && before.pin != Kind.STRING;
    }

    private void compareContents(SchemaPath path, @Nullable Schema before, @Nullable Schema after, Schema container) {
        if (before != null && after != null) {
            compare(path, before, after);
        } else if (after != null) {
            add(ChangeKind.TYPE_RESOLVED, path, null, after.type());
        } else if (before != null && container.pin != Kind.STRING) {
            add(ChangeKind.REVERTED, path, before.type(), null);
        }
    }

    private void add(ChangeKind kind, SchemaPath path, @Nullable Kind from, @Nullable Kind to) {
        changes.add(new Change(kind, path, from, to, null));
    }
}
