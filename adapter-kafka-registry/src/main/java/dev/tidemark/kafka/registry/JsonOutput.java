package dev.tidemark.kafka.registry;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.StreamWriteConstraints;
import com.fasterxml.jackson.core.StreamWriteFeature;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.Arrays;

/** Collects the JSON of a payload, within limits on its depth and size. Thread-safe. */
final class JsonOutput {
    /** A few bytes can stand for any amount of JSON, as an array of a billion nulls does. Real ones grow far less. */
    private static final int MOST_GROWTH = 100;

    private static final int ALWAYS_ALLOWED_BYTES = 1 << 20;

    /** Writes one value. */
    interface Content {
        void writeTo(JsonGenerator json) throws IOException;
    }

    static final class TooLargeException extends IOException {
        TooLargeException(String message) {
            super(message);
        }
    }

    private final JsonFactory factory;
    private final int maxBytes;

    JsonOutput(int maxDepth, int maxBytes) {
        this.maxBytes = maxBytes;
        this.factory = JsonFactory.builder()
                // The scanner reads NaN as a number. As a string it would be a change of type.
                .disable(JsonWriteFeature.WRITE_NAN_AS_STRINGS)
                .disable(StreamWriteFeature.AUTO_CLOSE_CONTENT)
                .enable(StreamWriteFeature.USE_FAST_DOUBLE_WRITER)
                // The scanner does not count an array around the records.
                .streamWriteConstraints(StreamWriteConstraints.builder()
                        .maxNestingDepth(maxDepth + 1)
                        .build())
                .build();
    }

    ByteBuffer write(int payloadBytes, Content content) throws IOException {
        Buffer buffer = new Buffer(Math.min(maxBytes, ALWAYS_ALLOWED_BYTES + (long) MOST_GROWTH * payloadBytes));
        try (JsonGenerator json = factory.createGenerator(buffer)) {
            content.writeTo(json);
        }
        return ByteBuffer.wrap(buffer.bytes, 0, buffer.size);
    }

    private final class Buffer extends OutputStream {
        private final long limit;
        byte[] bytes = new byte[0];
        int size;

        Buffer(long limit) {
            this.limit = limit;
        }

        @Override
        public void write(int b) throws IOException {
            write(new byte[] {(byte) b}, 0, 1);
        }

        @Override
        public void write(byte[] more, int from, int length) throws IOException {
            long needed = (long) size + length;
            if (needed > limit) {
                throw new TooLargeException(
                        limit == maxBytes
                                ? "as JSON it is larger than limit.record.bytes"
                                : "as JSON it would be over " + MOST_GROWTH + " times its size");
            }
            if (needed > bytes.length) {
                bytes = Arrays.copyOf(bytes, (int) Math.min(limit, Math.max(needed, 2L * size)));
            }
            System.arraycopy(more, from, bytes, size, length);
            size += length;
        }
    }
}
