package dev.tidemark.land.internal.page;

import java.util.Arrays;
import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.internal.column.columnindex.BinaryTruncator;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;

/** A page's strings or other byte arrays. Each is kept after its length, which is how Parquet writes those that vary. */
final class BinaryValues extends PageValues {
    /** Bounds stay in memory until the file is closed, and every reader loads them, so long ones are cut. */
    private static final int LONGEST_BOUND = 256;

    private final PrimitiveType type;
    private final boolean fixedLength;
    private final boolean signed;
    private final Bytes plain = new Bytes();
    private Bytes dictionary = new Bytes();
    private int[] starts = {};
    private int entries;

    /** Open addressing: half of an entry's hash, then its place in the dictionary plus one; or 0. */
    private long[] table = new long[1];

    private long plainBytes;

    // Where the page's least and greatest values start, while they are being found.
    private int least;
    private int greatest;

    BinaryValues(PrimitiveType type) {
        this.type = type;
        this.fixedLength = type.getPrimitiveTypeName() == PrimitiveTypeName.FIXED_LEN_BYTE_ARRAY;
        this.signed = type.getLogicalTypeAnnotation() instanceof LogicalTypeAnnotation.DecimalLogicalTypeAnnotation;
        this.usesDictionary = !fixedLength;
    }

    @Override
    void add(LeafBatch batch) {
        plainBytes += batch.bytes.size;
        if (!usesDictionary) {
            plain.add(batch.bytes.array, 0, batch.bytes.size);
        } else if (isOneValue(batch.bytes)) {
            ids.addRun(idOf(batch.bytes.array, 0), batch.values);
        } else {
            addIds(batch.bytes.array, batch.values);
        }
    }

    /** Returns whether the values are all alike, which they are if they look the same when shifted by one. */
    private static boolean isOneValue(Bytes values) {
        int first = Integer.BYTES + Bytes.intAt(values.array, 0);
        return Arrays.equals(values.array, 0, values.size - first, values.array, first, values.size);
    }

    /** Each loop is short and has few branches, so that the cache misses of many values overlap. */
    private void addIds(byte[] values, int count) {
        int[] out = ids.reserve(count);
        int first = ids.size;
        hashAll(values, out, first, count);
        guessAll(out, first, count);
        int at = 0;
        for (int i = first; i < first + count; i++) {
            int size = Integer.BYTES + Bytes.intAt(values, at);
            if (out[i] < 0 || !Bytes.same(values, at, dictionary.array, starts[out[i]], size)) {
                out[i] = idOf(values, at);
            }
            at += size;
        }
        ids.size += count;
    }

    private static void hashAll(byte[] values, int[] out, int first, int count) {
        int at = 0;
        for (int i = first; i < first + count; i++) {
            out[i] = hash(values, at);
            at += Integer.BYTES + Bytes.intAt(values, at);
        }
    }

    private static int hash(byte[] values, int at) {
        return (int) (Bytes.hash(values, at + Integer.BYTES, Bytes.intAt(values, at)) >>> 32);
    }

    /** Replaces each hash with the id of an entry that has it in one of its first two slots, or with -1. */
    private void guessAll(int[] out, int first, int count) {
        int mask = table.length - 1;
        for (int i = first; i < first + count; i++) {
            int hash = out[i];
            out[i] = Math.max(idIfHas(table[hash & mask], hash), idIfHas(table[(hash + 1) & mask], hash)) - 1;
        }
    }

    private static int idIfHas(long entry, int hash) {
        return (int) (entry & ((entry >>> 32 ^ Integer.toUnsignedLong(hash)) - 1) >> 63);
    }

    private int idOf(byte[] values, int at) {
        if (entries == starts.length) {
            grow();
        }
        int length = Bytes.intAt(values, at);
        int hash = hash(values, at);
        int mask = table.length - 1;
        int slot = hash & mask;
        for (long entry; (entry = table[slot]) != 0; slot = (slot + 1) & mask) {
            int id = (int) entry - 1;
            // The lengths come first, so the comparison ends within the shorter value.
            if ((int) (entry >>> 32) == hash
                    && Bytes.same(values, at, dictionary.array, starts[id], Integer.BYTES + length)) {
                return id;
            }
        }
        starts[entries] = dictionary.size;
        dictionary.add(values, at, Integer.BYTES + length);
        table[slot] = (long) hash << 32 | ++entries;
        return entries - 1;
    }

    private void grow() {
        starts = Arrays.copyOf(starts, Math.max(4, 2 * entries));
        long[] old = table;
        table = new long[4 * starts.length];
        int mask = table.length - 1;
        for (long entry : old) {
            if (entry != 0) {
                int slot = (int) (entry >>> 32) & mask;
                while (table[slot] != 0) {
                    slot = (slot + 1) & mask;
                }
                table[slot] = entry;
            }
        }
    }

    @Override
    long plainBytes() {
        return plainBytes;
    }

    @Override
    void startPage() {
        plainBytes = 0;
    }

    @Override
    int dictionaryEntries() {
        return entries;
    }

    @Override
    int dictionaryBytes() {
        return dictionary.size;
    }

    @Override
    void lookUpIds() {
        plain.reserve(Math.toIntExact(plainBytes));
        for (int i = 0; i < ids.size; i++) {
            int start = starts[ids.ids[i]];
            plain.add(dictionary.array, start, Integer.BYTES + Bytes.intAt(dictionary.array, start));
        }
        ids.size = 0;
    }

    @Override
    void bound(Statistics<?> statistics) {
        if (plainBytes == 0) {
            return;
        }
        byte[] values = usesDictionary ? dictionary.array : plain.array;
        least = usesDictionary ? starts[ids.ids[0]] : 0;
        greatest = least;
        if (usesDictionary) {
            boundIds();
        } else {
            boundPlain();
        }
        Binary low = valueAt(values, least);
        Binary high = valueAt(values, greatest);
        if (Math.max(low.length(), high.length()) > LONGEST_BOUND) {
            BinaryTruncator truncator = BinaryTruncator.getTruncator(type);
            low = truncator.truncateMin(low, LONGEST_BOUND);
            high = truncator.truncateMax(high, LONGEST_BOUND);
        }
        statistics.updateStats(Binary.fromConstantByteArray(low.getBytes()));
        statistics.updateStats(Binary.fromConstantByteArray(high.getBytes()));
    }

    /** Most values lie between the bounds so far by their first eight bytes. */
    private void boundPlain() {
        byte[] values = plain.array;
        long low = prefix(values, least);
        long high = low;
        for (int at = 0; at < plain.size; at += Integer.BYTES + Bytes.intAt(values, at)) {
            long prefix = prefix(values, at);
            if (prefix <= low || prefix >= high) {
                widen(values, at);
                low = Math.min(low, prefix);
                high = Math.max(high, prefix);
            }
        }
    }

    /** Returns the first eight bytes as a number that sorts as they do. */
    private long prefix(byte[] values, int at) {
        long word = Bytes.word(values, at + Integer.BYTES)
                & Bytes.firstBytes(Math.min(Long.BYTES, Bytes.intAt(values, at)));
        return Long.reverseBytes(word) ^ (signed ? 0 : Long.MIN_VALUE);
    }

    private void boundIds() {
        boolean[] used = new boolean[entries];
        for (int i = 0; i < ids.size; i++) {
            used[ids.ids[i]] = true;
        }
        for (int id = 0; id < entries; id++) {
            if (used[id]) {
                widen(dictionary.array, starts[id]);
            }
        }
    }

    private static Binary valueAt(byte[] values, int at) {
        return Binary.fromReusedByteArray(values, at + Integer.BYTES, Bytes.intAt(values, at));
    }

    private void widen(byte[] values, int at) {
        if (compare(values, at, greatest) > 0) {
            greatest = at;
        } else if (compare(values, at, least) < 0) {
            least = at;
        }
    }

    private int compare(byte[] values, int first, int second) {
        int firstLength = Bytes.intAt(values, first);
        int secondLength = Bytes.intAt(values, second);
        int end = Integer.BYTES + Math.min(firstLength, secondLength);
        for (int done = Integer.BYTES; done < end; done += Long.BYTES) {
            long others = Bytes.word(values, first + done) ^ Bytes.word(values, second + done);
            int at = done + (Long.numberOfTrailingZeros(others) >>> 3);
            if (others != 0 && at < end) {
                return signed && at == Integer.BYTES
                        ? values[first + at] - values[second + at]
                        : (values[first + at] & 0xFF) - (values[second + at] & 0xFF);
            }
        }
        return firstLength - secondLength;
    }

    @Override
    void drainPlainTo(Bytes page) {
        if (fixedLength) {
            int length = type.getTypeLength();
            for (int at = Integer.BYTES; at < plain.size; at += Integer.BYTES + length) {
                page.add(plain.array, at, length);
            }
        } else {
            page.add(plain.array, 0, plain.size);
        }
        plain.size = 0;
    }

    @Override
    void drainDictionaryTo(Bytes page) {
        page.add(dictionary.array, 0, dictionary.size);
        dictionary = new Bytes();
        starts = new int[0];
        table = new long[1];
        entries = 0;
    }

    @Override
    long memory() {
        return 4L * (starts.length + ids.ids.length) + 8L * table.length + plain.array.length + dictionary.array.length;
    }
}
