package dev.tidemark.serde;

import java.io.IOException;
import java.io.OutputStream;
import java.util.Arrays;
import org.apache.avro.io.BinaryEncoder;
import org.apache.avro.io.DatumWriter;
import org.apache.avro.io.EncoderFactory;
import org.jspecify.annotations.Nullable;

/** A reusable buffer for encoding Avro messages. Not thread-safe. */
final class AvroBuffer extends OutputStream {
    private static final int MOST_BYTES_KEPT = 1 << 20;

    private final BinaryEncoder encoder = EncoderFactory.get().binaryEncoder(this, null);
    private byte[] bytes = new byte[512];
    private int length;

    /** Replaces the content with a value. After a failure the buffer holds partial output, and must be discarded. */
    void encode(DatumWriter<Object> writer, @Nullable Object value) throws IOException {
        length = 0;
        writer.write(value, encoder);
        encoder.flush();
    }

    /** Returns the array whose first {@link #length} bytes are the content. */
    byte[] bytes() {
        return bytes;
    }

    int length() {
        return length;
    }

    boolean isWorthKeeping() {
        return bytes.length <= MOST_BYTES_KEPT;
    }

    @Override
    public void write(int oneByte) {
        write(new byte[] {(byte) oneByte}, 0, 1);
    }

    @Override
    public void write(byte[] more, int offset, int count) {
        if (count > bytes.length - length) {
            bytes = Arrays.copyOf(bytes, Math.max(Math.addExact(length, count), 2 * bytes.length));
        }
        System.arraycopy(more, offset, bytes, length, count);
        length += count;
    }
}
