package dev.tidemark.land.internal.shred;

/**
 * The Parquet levels of a batch, down to some struct, list or map. A slot is a place for a value: each struct that is
 * present has one, and a list or map has one for each element.
 *
 * @param entries how many levels there are
 * @param positions the entry of each slot
 * @param slotDefinition the definition level of a slot without a value
 * @param lists how many lists and maps lead here
 */
@SuppressWarnings("ArrayRecordComponent") // The columns below change the definitions in place, and restore them.
record Levels(byte[] repetition, byte[] definition, int entries, int[] positions, int slotDefinition, int lists) {
    static Levels ofRows(int rows) {
        int[] positions = new int[rows];
        for (int i = 0; i < rows; i++) {
            positions[i] = i;
        }
        return new Levels(new byte[rows], new byte[rows], rows, positions, 0, 0);
    }

    /** Sets the definition level of some slots. */
    void define(int[] chosen, int count, int level) {
        for (int i = 0; i < count; i++) {
            definition[positions[chosen[i]]] = (byte) level;
        }
    }
}
