package dev.tidemark.land.internal.shred;

import java.math.BigInteger;
import java.util.Arrays;

/** Decimals of more than 18 digits, which Parquet stores in two's complement with the highest byte first. */
final class DecimalColumn extends BytesColumn {
    private final JsonNumber number = new JsonNumber();
    private final BigInteger limit;
    private final int scale;
    private final byte[] value;

    DecimalColumn(Place place, boolean required, int precision, int scale, int length) {
        super(place, required);
        this.limit = BigInteger.TEN.pow(precision);
        this.scale = scale;
        this.value = new byte[length];
    }

    @Override
    int read(byte[] json, int at, int slot) {
        if (!JsonNumber.startsAt(json, at)) {
            return MISFIT;
        }
        int end = number.parse(json, at);
        long size = number.scaled(scale);
        if (size > 0) {
            long rest = number.signBit != 0 ? -size : size;
            for (int i = value.length - 1; i >= 0; i--, rest >>= 8) {
                value[i] = (byte) rest;
            }
        } else {
            BigInteger whole = JsonNumber.exactScaled(json, at, end, scale);
            if (whole == null || whole.abs().compareTo(limit) >= 0) {
                return MISFIT;
            }
            byte[] low = whole.toByteArray();
            Arrays.fill(value, (byte) (whole.signum() >> 1));
            System.arraycopy(low, 0, value, value.length - low.length, low.length);
        }
        put(slot, value, 0, value.length);
        return end;
    }
}
