package dev.tidemark.serde;

import dev.tidemark.registry.client.MessageFrame;
import dev.tidemark.registry.client.SchemaId;
import dev.tidemark.text.JsonText;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.SerializationException;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.Headers;
import org.jspecify.annotations.Nullable;

/**
 * Puts a {@link MessageFrame} in front of a payload or in a header, and finds it again, as the settings choose.
 *
 * <p>The state stores of Kafka Streams are an exception. Most keep no headers, and call a serde with those of whichever
 * record is being processed. So under a store's topic name a value is always written with a prefix, and a prefix counts
 * for more than a header.
 */
final class WireFormat {
    private static final String CONFLUENT = "io.confluent.kafka.serializers.schema.id.";

    private final String headerName;
    private final String writingKey;
    private final boolean writesHeader;
    private final boolean readsHeader;

    WireFormat(SerdeConfig config) {
        headerName = config.side().equals("key") ? MessageFrame.KEY_HEADER : MessageFrame.VALUE_HEADER;
        writingKey = config.key("SIDE.schema.id.serializer");
        writesHeader = config.choice(writingKey, CONFLUENT, "SchemaIdSerializer", "prefix", "header")
                .equals("header");
        readsHeader = config.choice("SIDE.schema.id.deserializer", CONFLUENT, "SchemaIdDeserializer", "dual", "prefix")
                .equals("dual");
    }

    String headerName() {
        return headerName;
    }

    /** Returns the frame of a topic's messages. It is the same for each, so callers keep it. */
    byte[] frame(String topic, FetchedSchema schema, List<Integer> indexes) {
        if (!isInHeader(topic)) {
            return MessageFrame.write(schema.id(), indexes);
        }
        UUID guid = schema.remote().guid();
        if (guid == null) {
            throw new KafkaException(
                    "The registry gave no GUID for schema " + schema.id() + "; set " + writingKey + " to prefix");
        }
        return MessageFrame.write(SchemaId.of(guid), indexes);
    }

    /** Returns the message for the first {@code length} bytes of a payload, and makes the headers agree with it. */
    byte[] write(String topic, @Nullable Headers headers, byte[] frame, byte[] payload, int length) {
        byte[] message = allocate(topic, headers, frame, length);
        System.arraycopy(payload, 0, message, message.length - length, length);
        return message;
    }

    /** As {@link #write}, but leaves the message's last {@code length} bytes for the caller to fill with the payload. */
    byte[] allocate(String topic, @Nullable Headers headers, byte[] frame, int length) {
        byte[] old = header(headers);
        if (!isInHeader(topic)) {
            // A forwarded record may still have the header of its old schema, which readers trust over the prefix.
            if (headers != null && old != null && !isStateStore(topic)) {
                headers.remove(headerName);
            }
            return Arrays.copyOf(frame, Math.addExact(frame.length, length));
        }
        if (headers == null) {
            throw new KafkaException(writingKey + " is header, so call serialize(topic, headers, value)");
        }
        // The headers of a record that is sent again are read-only, and right already.
        if (!Arrays.equals(old, frame)) {
            headers.remove(headerName).add(headerName, frame.clone());
        }
        return new byte[length];
    }

    /**
     * Returns a message's frame, or null if it names no schema.
     *
     * @throws SerializationException if its header is broken
     */
    @Nullable
    MessageFrame find(String topic, @Nullable Headers headers, byte[] message) {
        byte[] header = readsHeader ? header(headers) : null;
        MessageFrame prefix =
                header == null || isStateStore(topic) ? MessageFrame.read(message, 0, message.length, null) : null;
        try {
            return header == null || prefix != null ? prefix : MessageFrame.read(message, 0, message.length, header);
        } catch (IllegalArgumentException e) {
            throw SerdeExceptions.reading(topic, e);
        }
    }

    MessageFrame read(String topic, @Nullable Headers headers, byte[] message) {
        MessageFrame frame = find(topic, headers, message);
        if (frame == null) {
            throw new SerializationException("A message of " + message.length + " bytes on "
                    + JsonText.printable(String.valueOf(topic)) + " does not start with byte 0 and a schema's id"
                    + (readsHeader ? ", and has no header " + headerName : "")
                    + "; it was not written by a registry's serializer");
        }
        return frame;
    }

    private byte @Nullable [] header(@Nullable Headers headers) {
        Header header = headers == null ? null : headers.lastHeader(headerName);
        return header == null ? null : header.value();
    }

    private boolean isInHeader(String topic) {
        return writesHeader && !isStateStore(topic);
    }

    private static boolean isStateStore(@Nullable String topic) {
        return topic != null && topic.endsWith("-changelog");
    }
}
