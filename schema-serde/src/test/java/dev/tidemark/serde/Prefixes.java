package dev.tidemark.serde;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;

/** The usual five-byte prefix, spelled out apart from the code under test. */
final class Prefixes {
    static final int SIZE = 5;

    private Prefixes() {}

    static byte[] around(int id, byte[] payload, int length) {
        return ByteBuffer.allocate(SIZE + length)
                .put((byte) 0)
                .putInt(id)
                .put(payload, 0, length)
                .array();
    }

    static int id(byte[] message) {
        assertThat(message[0]).isZero();
        return ByteBuffer.wrap(message).getInt(1);
    }
}
