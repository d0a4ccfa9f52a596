package dev.tidemark.land.internal.shred;

import java.math.BigInteger;

/** Ints, longs, and decimals of up to 18 digits, which Parquet stores as whole numbers. */
final class WholeColumn extends NumberColumn {
    private final JsonNumber number = new JsonNumber();
    private final long least;
    private final long greatest;
    private final int scale;

    WholeColumn(Place place, boolean required, long least, long greatest, int scale) {
        super(place, required);
        this.least = least;
        this.greatest = greatest;
        this.scale = scale;
    }

    @Override
    int read(byte[] json, int at, int slot) {
        if (!JsonNumber.startsAt(json, at)) {
            return MISFIT;
        }
        int end = number.parse(json, at);
        long size = number.scaled(scale);
        // No whole number keeps the sign of -0.
        if (size < 0 || (size | number.signBit) == Long.MIN_VALUE) {
            return readExactly(json, at, end, slot);
        }
        long minus = number.signBit >> 63;
        return putIfInRange(slot, (size ^ minus) - minus, end);
    }

    private int readExactly(byte[] json, int at, int end, int slot) {
        BigInteger value = JsonNumber.exactScaled(json, at, end, scale);
        return value == null || value.bitLength() >= Long.SIZE ? MISFIT : putIfInRange(slot, value.longValue(), end);
    }

    private int putIfInRange(int slot, long value, int end) {
        if (value < least || value > greatest) {
            return MISFIT;
        }
        put(slot, value);
        return end;
    }
}
