package dev.tidemark.serde;

import com.google.protobuf.Message;
import dev.tidemark.registry.client.MessageFrame;
import java.io.IOException;
import java.util.Map;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.serialization.Deserializer;
import org.jspecify.annotations.Nullable;

/**
 * Reads Protobuf messages that carry the id of their schema, into a generated class or as dynamic messages. It needs
 * {@code schema-protobuf} on the class path. Safe for any number of threads once it is configured.
 */
public final class ProtobufDeserializer<T extends Message> implements Deserializer<T> {
    private final @Nullable Class<T> type;
    private volatile @Nullable ProtobufReading reading;

    /** Reads as the settings say, and otherwise into a {@code DynamicMessage} of the writer's type. */
    public ProtobufDeserializer() {
        type = null;
    }

    /** Reads into this generated class. It must still be configured. */
    public ProtobufDeserializer(Class<T> type) {
        this.type = type;
    }

    @Override
    public void configure(Map<String, ?> configs, boolean isKey) {
        SerdeConfig.requireProtobuf();
        reading = new ProtobufReading(new SerdeConfig(configs, isKey), type);
    }

    @Override
    public @Nullable T deserialize(String topic, byte @Nullable [] message) {
        return deserialize(topic, null, message);
    }

    @Override
    @SuppressWarnings("unchecked") // The settings decide the type.
    public @Nullable T deserialize(String topic, @Nullable Headers headers, byte @Nullable [] message) {
        ProtobufReading configured = SerdeExceptions.configured(reading);
        if (message == null) {
            return null;
        }
        MessageFrame frame = configured.wire().read(topic, headers, message);
        try {
            return (T) configured.read(topic, frame, message);
        } catch (IOException | RuntimeException | StackOverflowError e) {
            throw SerdeExceptions.reading(topic, frame.schemaId(), e);
        }
    }
}
