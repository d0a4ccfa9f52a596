package dev.tidemark.land.internal.page;

import java.util.Arrays;

/** The places in a dictionary of one page's values. */
final class DictionaryIds {
    private static final int LEAST_RUN = 24;

    int[] ids = {};
    int size;

    /** Makes room for more, and for the padding of the last group of eight. Returns the array. */
    int[] reserve(int more) {
        if (size + more + 8 > ids.length) {
            ids = Arrays.copyOf(ids, Math.max(size + more + 8, 2 * ids.length));
        }
        return ids;
    }

    void addRun(int id, int count) {
        Arrays.fill(reserve(count), size, size + count, id);
        size += count;
    }

    static int width(int dictionarySize) {
        return Math.max(1, Integer.SIZE - Integer.numberOfLeadingZeros(dictionarySize - 1));
    }

    /** Moves the ids into a page, in Parquet's mix of runs and bit-packed groups of eight. */
    void drainTo(Bytes page, int dictionarySize) {
        int width = width(dictionarySize);
        page.add(width);
        int written = 0;
        int at = 0;
        while (at < size) {
            int end = endOfRun(at);
            if (end - at >= LEAST_RUN) {
                pack(page, written, at, width);
                page.addVarint((end - at) << 1);
                page.addLow(ids[at], (width + 7) / 8);
                written = end;
                at = end;
            } else {
                at += 8;
            }
        }
        Arrays.fill(reserve(0), size, at, 0);
        pack(page, written, at, width);
        size = 0;
    }

    private int endOfRun(int start) {
        int[] all = ids;
        int end = start + 1;
        if (start + LEAST_RUN <= size && all[start + LEAST_RUN - 1] == all[start]) {
            while (end < size && all[end] == all[start]) {
                end++;
            }
        }
        return end;
    }

    private void pack(Bytes page, int from, int to, int width) {
        if (from == to) {
            return;
        }
        page.addVarint(((to - from) / 8) << 1 | 1);
        byte[] out = page.reserve((to - from) / 8 * width);
        int end = page.size;
        long bits = 0;
        int used = 0;
        for (int i = from; i < to; i++) {
            bits |= (long) ids[i] << used;
            used += width;
            Bytes.setWord(out, end, bits);
            end += used >>> 3;
            bits >>>= used & ~7;
            used &= 7;
        }
        page.size = end;
    }
}
