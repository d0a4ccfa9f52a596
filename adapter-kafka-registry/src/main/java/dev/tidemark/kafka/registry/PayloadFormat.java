package dev.tidemark.kafka.registry;

import dev.tidemark.registry.client.MessageFrame;
import java.io.IOException;
import java.nio.ByteBuffer;

/** Turns the payloads of one schema into JSON. Thread-safe. */
@FunctionalInterface
interface PayloadFormat {
    /**
     * Converts the payload that lies between the frame and {@code end}.
     *
     * @throws IOException if it is corrupt, or passes a limit
     * @throws IllegalArgumentException if its frame does not fit the schema
     */
    ByteBuffer toJson(MessageFrame frame, byte[] message, int end, JsonOutput output) throws IOException;
}
