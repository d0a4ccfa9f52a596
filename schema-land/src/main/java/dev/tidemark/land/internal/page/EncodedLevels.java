package dev.tidemark.land.internal.page;

/**
 * Repetition or definition levels in Parquet's mix of runs and bit-packed groups of eight. No group is padded, so one
 * batch's levels can follow another's, and the last run stays open for the next to lengthen.
 */
public final class EncodedLevels {
    private static final long EACH = 0x0101010101010101L;

    /** Keeps the header of some groups to the one byte that is reserved for it. */
    private static final int MOST_GROUPS = 63;

    private final Bytes out = new Bytes();
    private int runLevel;
    private int runLength;

    public void clear() {
        out.size = 0;
        runLength = 0;
    }

    public void addRun(int level, int length) {
        if (level != runLevel) {
            endRun();
            runLevel = level;
        }
        runLength += length;
    }

    private void endRun() {
        if (runLength > 0) {
            out.addVarint(runLength << 1);
            out.add(runLevel);
            runLength = 0;
        }
    }

    /** Adds the levels of an array, eight at a time. */
    public void addAll(byte[] levels, int count, int highestLevel) {
        int width = Integer.SIZE - Integer.numberOfLeadingZeros(highestLevel);
        int whole = count & ~7;
        int at = 0;
        while (at < whole) {
            at = isRun(levels, at, whole) ? takeRun(levels, at, whole) : takeGroups(levels, at, whole, width);
        }
        for (; at < count; at++) {
            addRun(levels[at], 1);
        }
    }

    /** A run must save more than the headers that it costs. At the very end, eight levels do, since the next batch may go on. */
    private static boolean isRun(byte[] levels, int at, int end) {
        long same = levels[at] * EACH;
        int last = end - Long.BYTES;
        return ((Bytes.word(levels, at) ^ same)
                        | (Bytes.word(levels, Math.min(at + 8, last)) ^ same)
                        | (Bytes.word(levels, Math.min(at + 16, last)) ^ same))
                == 0;
    }

    private int takeRun(byte[] levels, int from, int end) {
        long same = levels[from] * EACH;
        int at = from;
        while (at < end && Bytes.word(levels, at) == same) {
            at += Long.BYTES;
        }
        addRun(levels[from], at - from);
        return at;
    }

    private int takeGroups(byte[] levels, int from, int end, int width) {
        endRun();
        byte[] bytes = out.reserve(1 + MOST_GROUPS * width);
        int groups = 0;
        int at = from;
        do {
            long bits = Bytes.word(levels, at);
            bits = (bits & 0x00FF00FF00FF00FFL) | (bits & 0xFF00FF00FF00FF00L) >>> (8 - width);
            bits = (bits & 0x0000FFFF0000FFFFL) | (bits & 0xFFFF0000FFFF0000L) >>> (16 - 2 * width);
            bits = (bits & 0x00000000FFFFFFFFL) | (bits & 0xFFFFFFFF00000000L) >>> (32 - 4 * width);
            Bytes.setWord(bytes, out.size + 1 + groups * width, bits);
            at += Long.BYTES;
        } while (++groups < MOST_GROUPS && at < end && !isRun(levels, at, end));
        bytes[out.size] = (byte) (groups << 1 | 1);
        out.size += 1 + groups * width;
        return at;
    }

    void addAll(EncodedLevels later) {
        if (later.out.size > 0) {
            endRun();
            out.add(later.out.array, 0, later.out.size);
        }
        addRun(later.runLevel, later.runLength);
    }

    /** Moves the levels into a page, after their length. */
    void drainTo(Bytes page) {
        endRun();
        page.addLow(out.size, Integer.BYTES);
        page.add(out.array, 0, out.size);
        out.size = 0;
    }

    void release() {
        out.release();
    }

    int memory() {
        return out.array.length;
    }
}
