package dev.tidemark.schema;

/**
 * The fingerprints of a struct's fields in one array, with a hash table over it. A merge so finds the fields that two
 * structs share, and passes over the equal ones, without following a pointer or comparing a name.
 */
final class FieldPrints {
    static final FieldPrints NONE = new FieldPrints(0);

    /** For each field: a hash of its name, with 1 in the lowest bit if it is required, and the print of name and schema. */
    private final long[] words;
    /** Holds a field's number plus one, or 0. */
    private final int[] slots;

    FieldPrints(int fields) {
        words = new long[3 * fields];
        slots = new int[Math.max(1, 4 * Integer.highestOneBit(fields))];
    }

    void put(int field, long nameHash, boolean required, long high, long low) {
        words[3 * field] = nameHash << 1 | (required ? 1 : 0);
        words[3 * field + 1] = high;
        words[3 * field + 2] = low;
        int slot = (int) nameHash & (slots.length - 1);
        while (slots[slot] != 0) {
            slot = (slot + 1) & (slots.length - 1);
        }
        slots[slot] = field + 1;
    }

    /** Returns the number of the field whose name has the same hash as that of another struct's field, or -1. */
    int find(FieldPrints other, int itsField) {
        long key = other.words[3 * itsField];
        for (int slot = (int) (key >>> 1); ; slot++) {
            int field = slots[slot & (slots.length - 1)] - 1;
            if (field < 0 || (words[3 * field] ^ key) >>> 1 == 0) {
                return field;
            }
        }
    }

    /** Returns 1 or 0. */
    int required(int field) {
        return (int) words[3 * field] & 1;
    }

    /** Returns whether two fields have the same name and schema. */
    boolean isSame(int field, FieldPrints other, int itsField) {
        return words[3 * field + 1] == other.words[3 * itsField + 1]
                && words[3 * field + 2] == other.words[3 * itsField + 2];
    }
}
