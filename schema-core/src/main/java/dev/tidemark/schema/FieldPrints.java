package dev.tidemark.schema;

/**
 * The fingerprints of a struct's fields in one array, with a hash table over it. A merge so finds the fields that two
 * structs share, and passes over the equal ones, without following a pointer or comparing a name.
 */
final class FieldPrints {
    static final FieldPrints NONE = new FieldPrints(0);
    /** The print of the name, whose lowest bit says whether the field is required, and then that of the schema. */
    static final int WORDS = 4;

    final long[] words;
    final Schema[] schemas;
    /** Holds the index of a field's last word, or 0. */
    private final int[] slots;

    FieldPrints(int fields) {
        words = new long[WORDS * fields];
        schemas = new Schema[fields];
        slots = new int[Math.max(1, 4 * Integer.highestOneBit(fields))];
    }

    void put(int number, long nameHigh, long nameLow, Field field) {
        int at = WORDS * number;
        words[at] = nameHigh;
        words[at + 1] = nameLow << 1 | (field.required() ? 1 : 0);
        words[at + 2] = field.schema().highPrint;
        words[at + 3] = field.schema().lowPrint;
        schemas[number] = field.schema();
        int slot = (int) nameHigh;
        while (slots[slot & (slots.length - 1)] != 0) {
            slot++;
        }
        slots[slot & (slots.length - 1)] = at + WORDS - 1;
    }

    /** Returns the index of the field whose first word this is, or a negative number. */
    int find(long nameHigh) {
        for (int slot = (int) nameHigh; ; slot++) {
            int at = slots[slot & (slots.length - 1)] - (WORDS - 1);
            if (at < 0 || words[at] == nameHigh) {
                return at;
            }
        }
    }
}
