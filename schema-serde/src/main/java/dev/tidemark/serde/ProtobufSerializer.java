package dev.tidemark.serde;

import com.google.protobuf.Message;
import java.io.IOException;
import java.util.Map;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.serialization.Serializer;
import org.jspecify.annotations.Nullable;

/**
 * Writes generated and dynamic Protobuf messages with the id of their schema. The files that a schema imports are
 * registered as its references. It needs {@code schema-protobuf} on the class path. Safe for any number of threads once
 * it is configured.
 */
public final class ProtobufSerializer<T extends Message> implements Serializer<T> {
    private volatile @Nullable ProtobufWriting writing;

    @Override
    public void configure(Map<String, ?> configs, boolean isKey) {
        SerdeConfig.requireProtobuf();
        writing = new ProtobufWriting(new SerdeConfig(configs, isKey));
    }

    @Override
    public byte @Nullable [] serialize(String topic, @Nullable T value) {
        return serialize(topic, null, value);
    }

    @Override
    public byte @Nullable [] serialize(String topic, @Nullable Headers headers, @Nullable T value) {
        ProtobufWriting configured = SerdeExceptions.configured(writing);
        try {
            return value == null ? null : configured.write(topic, headers, value);
        } catch (IOException | RuntimeException | StackOverflowError e) {
            throw SerdeExceptions.writing(topic, e);
        }
    }
}
