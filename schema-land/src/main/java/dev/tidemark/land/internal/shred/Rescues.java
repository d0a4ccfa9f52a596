package dev.tidemark.land.internal.shred;

import dev.tidemark.bytes.JsonBytes;
import dev.tidemark.land.internal.page.Bytes;
import dev.tidemark.schema.Kind;
import dev.tidemark.schema.SchemaPath;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Gathers the text of one row's {@code _rescued}, and counts the rescued values of all rows. */
public final class Rescues {
    /** Keys that have no column can be data, and so have no end. */
    private static final int MOST_COUNTED_PATHS = 1000;

    /** Each value repeats its path, so the text can be many times the record. Beyond this, the record is kept whole. */
    private static final int FULL_BYTES = 4 << 20;

    private static final Kind[] KINDS = Kind.values();

    /** How many values of a kind no column held at a path. Every object is a struct. */
    public record Count(SchemaPath path, Kind kind, long values) {}

    /** The object so far, without its closing brace. */
    final Bytes text = new Bytes();

    /** Whether an enclosing object is being rescued whole, so that its parts need not be. */
    boolean covered;

    final List<SchemaPath> doubled = new ArrayList<>();

    private final Map<SchemaPath, long[]> counts = new LinkedHashMap<>();

    // The row's values, which count only once the row is kept.
    private final List<SchemaPath> paths = new ArrayList<>();
    private final Bytes kinds = new Bytes();

    Rescues() {}

    /** Returns whether the text takes no more, so that the whole record must stand in its place. */
    boolean isFull() {
        return text.size > FULL_BYTES;
    }

    boolean takesText() {
        return !covered && !isFull();
    }

    /** Returns a state to {@link #reset} to. */
    long mark() {
        return (long) kinds.size << 32 | text.size;
    }

    void reset(long mark) {
        text.size = (int) mark;
        kinds.size = (int) (mark >>> 32);
        paths.subList(kinds.size, paths.size()).clear();
    }

    /** Starts a member, whose path the caller then adds to the text. */
    void startPath() {
        text.add(text.size == 0 ? '{' : ',');
        text.add('"');
    }

    /** Ends the path, and adds the value as it was written. */
    void addValue(byte[] json, int from, int to) {
        text.add('"');
        text.add(':');
        text.add(json, from, to - from);
    }

    @SuppressWarnings("EnumOrdinal") // It only indexes KINDS, and is never stored.
    void count(SchemaPath path, byte[] json, int at) {
        paths.add(path);
        kinds.add(JsonBytes.kind(json, at).ordinal());
    }

    void keepRow() {
        for (int i = 0; i < kinds.size; i++) {
            long[] byKind = counts.get(paths.get(i));
            if (byKind == null && counts.size() < MOST_COUNTED_PATHS) {
                byKind = new long[KINDS.length];
                counts.put(paths.get(i), byKind);
            }
            if (byKind != null) {
                byKind[kinds.array[i]]++;
            }
        }
        reset(0);
    }

    List<Count> counts() {
        List<Count> all = new ArrayList<>();
        counts.forEach((path, byKind) -> {
            for (int i = 0; i < KINDS.length; i++) {
                if (byKind[i] > 0) {
                    all.add(new Count(path, KINDS[i], byKind[i]));
                }
            }
        });
        return all;
    }
}
