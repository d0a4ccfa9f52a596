package dev.tidemark.kafka.registry;

import dev.tidemark.registry.client.MessageFrame;
import dev.tidemark.registry.client.SchemaId;
import java.nio.ByteBuffer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.header.Header;
import org.jspecify.annotations.Nullable;

/** Finds where a polled message names its schema. */
final class Frames {
    private Frames() {}

    /**
     * Returns null for a tombstone, and for a message that names no schema.
     *
     * @throws IllegalArgumentException if its header is corrupt
     */
    static @Nullable MessageFrame of(ConsumerRecord<ByteBuffer, ByteBuffer> message) {
        ByteBuffer value = message.value();
        if (value == null) {
            return null;
        }
        Header header = message.headers().lastHeader(MessageFrame.VALUE_HEADER);
        return MessageFrame.read(
                value.array(),
                value.arrayOffset() + value.position(),
                value.arrayOffset() + value.limit(),
                header == null ? null : header.value());
    }

    /** Returns the schema that a message names, or null if it names none that could be asked for. */
    static @Nullable SchemaId schemaIdOf(ConsumerRecord<ByteBuffer, ByteBuffer> message) {
        try {
            MessageFrame frame = of(message);
            return frame == null || (frame.schemaId() instanceof SchemaId.Numeric id && id.number() < 0)
                    ? null
                    : frame.schemaId();
        } catch (IllegalArgumentException e) {
            return null;
        }
    }
}
