package dev.tidemark.serde;

import dev.tidemark.registry.client.MessageFrame;
import dev.tidemark.registry.client.SchemaId;
import java.util.Arrays;

/** The end of a message's bytes, from {@code start}, and the schema that it was written with. */
@SuppressWarnings("ArrayRecordComponent")
record Payload(SchemaId schemaId, byte[] bytes, int start) {
    static Payload of(MessageFrame frame, byte[] message) {
        return new Payload(frame.schemaId(), message, frame.payloadStart());
    }

    int length() {
        return bytes.length - start;
    }

    byte[] copy() {
        return Arrays.copyOfRange(bytes, start, bytes.length);
    }
}
