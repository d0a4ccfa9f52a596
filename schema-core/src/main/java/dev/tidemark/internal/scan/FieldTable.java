package dev.tidemark.internal.scan;

import dev.tidemark.internal.json.Lexer;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/** An object's fields, found by name or, without decoding, by the raw bytes of a key that was seen before. */
final class FieldTable {
    /** Differs from run to run, so that no input can be made to collide. */
    private static final long SEED = ThreadLocalRandom.current().nextLong();

    private static final long MIXER = 0x9E3779B97F4A7C15L;
    /** JSON escapes let one name be written in many ways, so the table keeps only this many per field on average. */
    private static final int SPELLINGS_PER_FIELD = 3;

    final Map<String, Shape> byName = new LinkedHashMap<>();
    private byte[][] spellings = new byte[4][];
    private @Nullable Shape[] shapes = new Shape[4];
    private int size;

    /** Fields that were found lately, in pairs of slots that a key's first sixteen bytes choose. */
    private Shape[] recent = {Shape.NOTHING, Shape.NOTHING};

    /** Finds a field by its quoted key and colon, with no loop over their bytes, if it has been remembered. */
    @Nullable
    Shape recent(byte[] bytes, int key) {
        int slot = recentSlot(bytes, key);
        return recent[slot].isAt(bytes, key)
                ? recent[slot]
                : recent[slot ^ 1].isAt(bytes, key) ? recent[slot ^ 1] : null;
    }

    void remember(byte[] bytes, int key, Shape field) {
        if (recent.length < 2 * shapes.length) {
            recent = new Shape[2 * shapes.length];
            Arrays.fill(recent, Shape.NOTHING);
        }
        int slot = recentSlot(bytes, key);
        recent[recent[slot].equals(Shape.NOTHING) ? slot : slot ^ 1] = field;
    }

    private int recentSlot(byte[] bytes, int key) {
        long head = Lexer.word(bytes, key + 1);
        long neck = Lexer.word(bytes, key + 1 + Long.BYTES);
        long headEnd = Lexer.specials(head);
        long neckEnd = Lexer.specials(neck);
        // Each word is kept up to the closing quote, and the second is dropped if the first has that.
        long unended = (~headEnd & (headEnd - 1)) >> 63;
        long start =
                (head & (headEnd ^ (headEnd - 1))) + Long.rotateLeft(neck & (neckEnd ^ (neckEnd - 1)) & unended, 5);
        return (int) ((start * MIXER) >>> Long.numberOfLeadingZeros(recent.length - 1L));
    }

    /** Finds a field by the bytes between its key's quotes. */
    @Nullable
    Shape find(byte[] bytes, int from, int to) {
        return shapes[slot(bytes, from, to)];
    }

    void addSpelling(byte[] bytes, int from, int to, Shape field) {
        if (size >= SPELLINGS_PER_FIELD * byName.size()) {
            return;
        }
        if (++size * 2 > shapes.length) {
            grow();
        }
        // The padding lets the hash read whole words.
        put(Arrays.copyOfRange(bytes, from, to + Long.BYTES), field);
    }

    private void put(byte[] spelling, @Nullable Shape field) {
        int slot = slot(spelling, 0, spelling.length - Long.BYTES);
        spellings[slot] = spelling;
        shapes[slot] = field;
    }

    private void grow() {
        byte[][] oldSpellings = spellings;
        @Nullable Shape[] oldShapes = shapes;
        spellings = new byte[oldShapes.length * 2][];
        shapes = new Shape[oldShapes.length * 2];
        for (int i = 0; i < oldShapes.length; i++) {
            if (oldShapes[i] != null) {
                put(oldSpellings[i], oldShapes[i]);
            }
        }
    }

    /** Returns the slot that holds the spelling, or the free one where it belongs. */
    private int slot(byte[] bytes, int from, int to) {
        int mask = shapes.length - 1;
        int slot = hash(bytes, from, to) & mask;
        while (shapes[slot] != null && !isSpelling(spellings[slot], bytes, from, to)) {
            slot = (slot + 1) & mask;
        }
        return slot;
    }

    private static boolean isSpelling(byte[] spelling, byte[] bytes, int from, int to) {
        int length = to - from;
        if (spelling.length - Long.BYTES != length) {
            return false;
        }
        int at = 0;
        for (; at + Long.BYTES <= length; at += Long.BYTES) {
            if (Lexer.word(spelling, at) != Lexer.word(bytes, from + at)) {
                return false;
            }
        }
        return firstBytes(Lexer.word(spelling, at) ^ Lexer.word(bytes, from + at), length - at) == 0;
    }

    private static int hash(byte[] bytes, int from, int to) {
        long hash = SEED;
        int at = from;
        for (; at + Long.BYTES <= to; at += Long.BYTES) {
            hash = mix(hash ^ Lexer.word(bytes, at));
        }
        return (int) mix(hash ^ firstBytes(Lexer.word(bytes, at), to - at));
    }

    private static long mix(long value) {
        return (value * MIXER) ^ Math.multiplyHigh(value, MIXER);
    }

    /** Keeps the first {@code count} bytes of a word and zeroes the rest. The count must be below eight. */
    private static long firstBytes(long word, int count) {
        return word & ((1L << (count * Byte.SIZE)) - 1);
    }
}
