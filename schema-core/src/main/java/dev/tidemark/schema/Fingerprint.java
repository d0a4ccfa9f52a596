package dev.tidemark.schema;

import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/**
 * 128 bits that stand for all of a schema but the order of its fields, so that a merge passes over equal parts without
 * entering them. The bits come from two keys that differ from run to run, so no input can be made to collide, and a
 * collision by chance is less likely than a fault of the hardware. They are never stored.
 */
final class Fingerprint {
    private static final long HIGH_KEY = ThreadLocalRandom.current().nextLong();
    private static final long LOW_KEY = ThreadLocalRandom.current().nextLong();
    private static final int CHARS_IN_A_WORD = Long.SIZE / Character.SIZE;

    long high = HIGH_KEY;
    long low = LOW_KEY;

    /** Takes a schema whose parts have their fingerprints already, and fills in those of its fields. */
    Fingerprint(Schema schema) {
        long highSum = 0;
        long lowSum = 0;
        for (int i = 0; i < schema.fields.size(); i++) {
            Field field = schema.fields.get(i);
            add(field.name());
            schema.fieldPrints.put(i, high, low, field);
            add(field.required() ? 1 : 0);
            add(field.schema());
            highSum += high;
            lowSum += low;
            high = HIGH_KEY;
            low = LOW_KEY;
        }
        add(highSum, lowSum);
        add((long) schema.kindBits << Integer.SIZE | (schema.pin == null ? 0 : KindSet.bit(schema.pin)));
        add(schema.detail.code() | (schema.detail.declared() ? 1 << 15 : 0));
        add(schema.detail.fileFormat());
        add(schema.mapValue);
        add(schema.element);
    }

    private void add(String name) {
        add(name.length());
        for (int from = 0; from < name.length(); from += CHARS_IN_A_WORD) {
            long word = 0;
            for (int i = from; i < Math.min(from + CHARS_IN_A_WORD, name.length()); i++) {
                word = word << Character.SIZE | name.charAt(i);
            }
            add(word);
        }
    }

    private void add(@Nullable Schema part) {
        add(part == null ? 0 : part.highPrint, part == null ? 0 : part.lowPrint);
    }

    private void add(long word) {
        add(word, word);
    }

    private void add(long highWord, long lowWord) {
        high = mix(high ^ highWord) + HIGH_KEY;
        low = mix(low + lowWord) ^ LOW_KEY;
    }

    /** A one-to-one mapping in which every bit of the result depends on every bit of the word. */
    private static long mix(long word) {
        long mixed = (word ^ word >>> 30) * 0xBF58476D1CE4E5B9L;
        mixed = (mixed ^ mixed >>> 27) * 0x94D049BB133111EBL;
        return mixed ^ mixed >>> 31;
    }
}
