package dev.tidemark.land.internal.page;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.concurrent.ThreadLocalRandom;

/** A growing array of bytes, with room after its content so that it can be read and written eight bytes at a time. */
public final class Bytes {
    /** The room after the content. */
    public static final int SLACK = 16;

    private static final VarHandle LONGS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    private static final VarHandle INTS = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);

    /** Differs between runs, so that no input can be made to collide. The output does not depend on it. */
    static final long SEED = ThreadLocalRandom.current().nextLong();

    static final long GOLDEN_RATIO = 0x9E3779B97F4A7C15L;

    private static final long[] MASKS = new long[25];

    static {
        for (int count = 1; count <= 16; count++) {
            MASKS[count + Long.BYTES] = -1L >>> (Byte.SIZE * Math.max(0, Long.BYTES - count));
        }
    }

    public byte[] array = new byte[SLACK];
    public int size;

    /** Returns eight bytes, the first in the lowest bits. */
    public static long word(byte[] bytes, int at) {
        return (long) LONGS.get(bytes, at);
    }

    public static void setWord(byte[] bytes, int at, long value) {
        LONGS.set(bytes, at, value);
    }

    public static int intAt(byte[] bytes, int at) {
        return (int) INTS.get(bytes, at);
    }

    public static void setInt(byte[] bytes, int at, int value) {
        INTS.set(bytes, at, value);
    }

    /** Returns the mask of the first word of up to sixteen bytes. */
    public static long firstBytes(int count) {
        return MASKS[count + Long.BYTES];
    }

    /** Returns the mask of the second word of up to sixteen bytes. */
    public static long secondBytes(int count) {
        return MASKS[count];
    }

    /** Hashes bytes that have sixteen more after them. Up to that length, no branch depends on it. */
    public static long hash(byte[] bytes, int from, int length) {
        long hash = length;
        int at = from;
        int rest = length;
        for (; rest > 16; rest -= 16, at += 16) {
            hash = mix(hash ^ word(bytes, at), word(bytes, at + Long.BYTES));
        }
        return mix(hash ^ (word(bytes, at) & firstBytes(rest)), word(bytes, at + Long.BYTES) & secondBytes(rest));
    }

    private static long mix(long first, long second) {
        long one = first ^ SEED;
        long other = second ^ SEED * GOLDEN_RATIO;
        return (one * other ^ Math.multiplyHigh(one, other)) * GOLDEN_RATIO;
    }

    /** Compares bytes that have sixteen more after them, or after their first difference. */
    public static boolean same(byte[] one, int oneAt, byte[] other, int otherAt, int length) {
        for (int done = 0; ; done += 16) {
            long first = word(one, oneAt + done) ^ word(other, otherAt + done);
            long second = word(one, oneAt + done + Long.BYTES) ^ word(other, otherAt + done + Long.BYTES);
            if (length - done <= 16) {
                return ((first & firstBytes(length - done)) | (second & secondBytes(length - done))) == 0;
            }
            if ((first | second) != 0) {
                return false;
            }
        }
    }

    /** Makes room for more content, and returns the array. */
    public byte[] reserve(int more) {
        if (more > array.length - SLACK - size) {
            grow(more);
        }
        return array;
    }

    private void grow(int more) {
        int needed = Math.addExact(size, more + SLACK);
        // Doubling is for small arrays: one outsized value should not take twice its size.
        array = Arrays.copyOf(array, Math.max(needed, array.length + Math.min(array.length, needed / 4 + (1 << 19))));
    }

    public void add(int oneByte) {
        reserve(1)[size++] = (byte) oneByte;
    }

    public void add(byte[] bytes) {
        add(bytes, 0, bytes.length);
    }

    public void add(byte[] bytes, int from, int length) {
        System.arraycopy(bytes, from, reserve(length), size, length);
        size += length;
    }

    /** Adds the lowest bytes of a number, lowest first. */
    public void addLow(long value, int bytes) {
        setWord(reserve(bytes), size, value);
        size += bytes;
    }

    void addVarint(int value) {
        int rest = value;
        for (; (rest & ~0x7F) != 0; rest >>>= 7) {
            add(rest | 0x80);
        }
        add(rest);
    }

    /** Gives up the content and its array. */
    public void release() {
        array = new byte[SLACK];
        size = 0;
    }
}
