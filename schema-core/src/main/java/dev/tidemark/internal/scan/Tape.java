package dev.tidemark.internal.scan;

import static java.util.Objects.requireNonNull;

import dev.tidemark.counts.Position;
import dev.tidemark.counts.Source;
import dev.tidemark.internal.json.Lexer;
import dev.tidemark.schema.StringFormat;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** What one record will add to the counters, held back until the record proves valid. */
final class Tape {
    private static final int LONGEST = 1 << 20;

    private static final byte[] NO_BYTES = {};

    private final ShapeTree tree;
    private final FormatDetector formats = new FormatDetector();
    int[] counters = new int[64];
    int length;
    /** The last steps of the objects that followed a layout to its end. */
    Step[] wholes = new Step[16];

    int wholesLength;
    /** For each watched value, its counter and then where it starts. */
    int[] watched = new int[16];

    int watchedLength;
    byte[] bytes = NO_BYTES;

    boolean overflowed;
    /** How many entries have been applied since the last harvest, which no counter can exceed. */
    long applied;

    private boolean valid;
    private @Nullable Position lastSighting;

    // The position of the record.
    private @Nullable Source source;
    private long offset;
    private long line;
    private long place;

    Tape(ShapeTree tree) {
        this.tree = tree;
    }

    /** Returns whether a record is out of order and could precede a recorded first occurrence (a "sighting"). */
    boolean isBeforeASighting(Source next, long nextOffset) {
        return source != null
                && Source.compare(next, nextOffset, source, offset) < 0
                && lastSighting != null
                && Source.compare(next, nextOffset, lastSighting.source(), lastSighting.offset()) <= 0;
    }

    /** Sets the position that the next record is counted at. */
    @SuppressWarnings("ReferenceEquality") // Skipping a store that changes nothing skips the collector's barrier too.
    void moveTo(Source next, long nextOffset, long nextLine) {
        if (next != source) {
            source = next;
            place = 0;
        } else if (nextOffset != offset) {
            place = 0;
        }
        offset = nextOffset;
        line = nextLine;
    }

    /** Returns the position of the record, before any of it has been applied. */
    Position position() {
        return positionAt(0);
    }

    Source source() {
        return requireNonNull(source);
    }

    private Position positionAt(int entry) {
        return new Position(requireNonNull(source), offset, line, place + entry);
    }

    /**
     * Starts a new record. If the tape fills up, it is applied early for a record that is known to be valid, and is
     * otherwise discarded and marked as overflowed.
     */
    void rewind(boolean knownValid) {
        valid = knownValid;
        overflowed = false;
        watchedLength = 0;
        length = 0;
        wholesLength = 0;
    }

    void note(int counter) {
        if (length == counters.length) {
            makeRoom();
        }
        counters[length++] = counter;
    }

    /** Counts a value of a kind, and keeps its place if it is to be read. */
    void note(Shape shape, int kind, byte[] record, int at) {
        note(shape.counters + kind);
        if (shape.watched != 0 && (shape.watched >>> kind & 1) != 0) {
            watch(shape, kind, record, at);
        }
    }

    /** Keeps a value's place, and does not count it. */
    void watch(Shape shape, int kind, byte[] record, int at) {
        shape.valueAt = at;
        if (watchedLength == watched.length) {
            makeRoom();
        }
        if (watchedLength == 0) {
            bytes = record;
        }
        watched[watchedLength++] = shape.counters + kind;
        watched[watchedLength++] = at;
    }

    void noteWhole(Step last) {
        if (wholesLength == wholes.length) {
            makeRoom();
        }
        wholes[wholesLength++] = last;
    }

    private void makeRoom() {
        if (length < LONGEST && wholesLength < LONGEST && watchedLength < 2 * LONGEST) {
            watched = watchedLength == watched.length ? Arrays.copyOf(watched, 2 * watchedLength) : watched;
            counters = length == counters.length ? Arrays.copyOf(counters, 2 * length) : counters;
            wholes = wholesLength == wholes.length ? Arrays.copyOf(wholes, 2 * wholesLength) : wholes;
        } else if (valid) {
            apply();
        } else {
            rewind(false);
            overflowed = true;
        }
    }

    void apply() {
        for (int i = 0; tree.readsStrings && i < watchedLength; i += 2) {
            if (watched[i] % Shape.COUNTERS == Lexer.STRING) {
                readString(tree.ownerOf(watched[i]), watched[i + 1]);
            }
        }
        if (watchedLength > 0) {
            watchedLength = 0;
            bytes = NO_BYTES;
        }
        int[] counts = tree.counts;
        for (int i = 0; i < length; i++) {
            if (counts[counters[i]]++ == 0) {
                sight(i);
            }
        }
        for (int i = 0; i < wholesLength; i++) {
            wholes[i].objects++;
        }
        place += length;
        applied += length + wholesLength;
        length = 0;
        wholesLength = 0;
    }

    private void readString(Shape shape, int at) {
        if (shape.format == null && shape.hadString && shape.spellings == null) {
            return;
        }
        StringFormat format = formats.of(bytes, at);
        shape.format = shape.hadString ? StringFormat.shared(shape.format, format) : format;
        shape.hadString = true;
        if (shape.spellings != null && !shape.spellings.containsKey(formats.spelling)) {
            shape.spellings.put(formats.spelling, position());
        }
        if (shape.format == null) {
            tree.chooseWatched(shape);
        }
    }

    private void sight(int entry) {
        lastSighting = positionAt(entry);
        tree.sight(counters[entry], lastSighting);
    }
}
