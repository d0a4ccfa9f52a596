package dev.tidemark.land.internal.page;

import java.util.Arrays;
import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.jspecify.annotations.Nullable;

/** A page's booleans, whole numbers, floats or doubles. */
final class NumberValues extends PageValues {
    private final PrimitiveTypeName type;
    private final int width;
    private long[] plain = {};
    private int plainCount;
    private long[] dictionary = {};
    private int entries;

    /** Open addressing: a place in the dictionary plus one, or 0. */
    private int[] table = new int[2];

    private FloatRange floats = FloatRange.EMPTY;

    NumberValues(PrimitiveTypeName type) {
        this.type = type;
        this.width = type == PrimitiveTypeName.INT64 || type == PrimitiveTypeName.DOUBLE ? Long.BYTES : Integer.BYTES;
        this.usesDictionary = type != PrimitiveTypeName.BOOLEAN;
    }

    @Override
    void add(LeafBatch batch) {
        if (usesDictionary) {
            addIds(batch.numbers, batch.values);
        } else {
            System.arraycopy(batch.numbers, 0, reserve(batch.values), plainCount, batch.values);
            plainCount += batch.values;
        }
    }

    private long[] reserve(int more) {
        if (plainCount + more > plain.length) {
            plain = Arrays.copyOf(plain, Math.max(plainCount + more, 2 * plain.length));
        }
        return plain;
    }

    private void addIds(long[] values, int count) {
        int[] out = ids.reserve(count);
        int first = ids.size;
        // With no branch on what they load, these lookups overlap their cache misses. Most of them are right.
        for (int i = 0; i < count; i++) {
            out[first + i] = table[firstSlot(values[i])] - 1;
        }
        for (int i = 0; i < count; i++) {
            int id = out[first + i];
            if (id < 0 || dictionary[id] != values[i]) {
                out[first + i] = idOf(values[i]);
            }
        }
        ids.size += count;
    }

    /** Multiplying by the golden ratio spreads neighbouring numbers with hardly a collision. */
    private int firstSlot(long value) {
        return (int) (((value ^ Bytes.SEED) * Bytes.GOLDEN_RATIO) >>> Long.numberOfLeadingZeros(table.length - 1L));
    }

    private int idOf(long value) {
        if (entries == dictionary.length) {
            grow();
        }
        int slot = slotOf(value);
        if (table[slot] == 0) {
            dictionary[entries] = value;
            table[slot] = ++entries;
        }
        return table[slot] - 1;
    }

    private int slotOf(long value) {
        int slot = firstSlot(value);
        while (table[slot] != 0 && dictionary[table[slot] - 1] != value) {
            slot = (slot + 1) & (table.length - 1);
        }
        return slot;
    }

    private void grow() {
        dictionary = Arrays.copyOf(dictionary, Math.max(8, 2 * entries));
        table = new int[4 * dictionary.length];
        for (int i = 0; i < entries; i++) {
            table[slotOf(dictionary[i])] = i + 1;
        }
    }

    @Override
    long plainBytes() {
        return (long) width * (plainCount + ids.size);
    }

    @Override
    int dictionaryEntries() {
        return entries;
    }

    @Override
    int dictionaryBytes() {
        return width * entries;
    }

    @Override
    void lookUpIds() {
        long[] out = reserve(ids.size);
        for (int i = 0; i < ids.size; i++) {
            out[i] = dictionary[ids.ids[i]];
        }
        plainCount = ids.size;
        ids.size = 0;
    }

    private long valueAt(int index) {
        return usesDictionary ? dictionary[ids.ids[index]] : plain[index];
    }

    @Override
    void bound(Statistics<?> statistics) {
        int count = plainCount + ids.size;
        if (type == PrimitiveTypeName.FLOAT || type == PrimitiveTypeName.DOUBLE) {
            boundFloats(statistics, count);
        } else if (count > 0) {
            long least = Long.MAX_VALUE;
            long greatest = Long.MIN_VALUE;
            for (int i = 0; i < count; i++) {
                long value = valueAt(i);
                least = Math.min(least, value);
                greatest = Math.max(greatest, value);
            }
            note(statistics, least);
            note(statistics, greatest);
        }
    }

    private void note(Statistics<?> statistics, long value) {
        switch (type) {
            case BOOLEAN -> statistics.updateStats(value != 0);
            case INT32 -> statistics.updateStats((int) value);
            default -> statistics.updateStats(value);
        }
    }

    private void boundFloats(Statistics<?> statistics, int count) {
        double least = Double.POSITIVE_INFINITY;
        double greatest = Double.NEGATIVE_INFINITY;
        int nans = 0;
        for (int i = 0; i < count; i++) {
            long bits = valueAt(i);
            double value = width == Long.BYTES ? Double.longBitsToDouble(bits) : Float.intBitsToFloat((int) bits);
            if (Double.isNaN(value)) {
                nans++;
            } else if (value <= least || value >= greatest) {
                least = Math.min(least, value);
                greatest = Math.max(greatest, value);
            }
        }
        long nulls = statistics.getNumNulls();
        floats = floats.plus(new FloatRange(count + nulls, nulls, nans, least, greatest));
        if (nans < count) {
            // Parquet asks that a bound of zero cover both zeros.
            noteFloat(statistics, least == 0 ? -0.0 : least);
            noteFloat(statistics, greatest == 0 ? 0.0 : greatest);
        } else if (nans > 0) {
            noteFloat(statistics, Double.NaN);
        }
    }

    private void noteFloat(Statistics<?> statistics, double value) {
        if (width == Long.BYTES) {
            statistics.updateStats(value);
        } else {
            statistics.updateStats((float) value);
        }
    }

    @Override
    void drainPlainTo(Bytes page) {
        if (type == PrimitiveTypeName.BOOLEAN) {
            for (int i = 0; i < plainCount; i += Long.SIZE) {
                int bits = Math.min(Long.SIZE, plainCount - i);
                page.addLow(packBits(i, bits), (bits + 7) / 8);
            }
        } else {
            write(plain, plainCount, page);
        }
        plainCount = 0;
    }

    private long packBits(int from, int count) {
        long bits = 0;
        for (int i = 0; i < count; i++) {
            bits |= plain[from + i] << i;
        }
        return bits;
    }

    @Override
    void drainDictionaryTo(Bytes page) {
        write(dictionary, entries, page);
        dictionary = new long[0];
        table = new int[2];
        entries = 0;
    }

    private void write(long[] values, int count, Bytes page) {
        byte[] out = page.reserve(count * width);
        for (int i = 0; i < count; i++) {
            Bytes.setWord(out, page.size + i * width, values[i]);
        }
        page.size += count * width;
    }

    @Override
    long memory() {
        return 8L * (plain.length + dictionary.length) + 4L * (table.length + ids.ids.length);
    }

    @Override
    @Nullable
    FloatRange floats() {
        return type == PrimitiveTypeName.FLOAT || type == PrimitiveTypeName.DOUBLE ? floats : null;
    }
}
