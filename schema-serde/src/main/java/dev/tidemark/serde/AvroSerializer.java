package dev.tidemark.serde;

import java.io.IOException;
import java.util.Map;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.serialization.Serializer;
import org.jspecify.annotations.Nullable;

/**
 * Writes generic and specific Avro records, and primitives, with the id of their schema. Safe for any number of threads
 * once it is configured.
 */
public final class AvroSerializer<T> implements Serializer<T> {
    private volatile @Nullable AvroWriting writing;

    @Override
    public void configure(Map<String, ?> configs, boolean isKey) {
        writing = new AvroWriting(new SerdeConfig(configs, isKey));
    }

    @Override
    public byte @Nullable [] serialize(String topic, @Nullable T value) {
        return serialize(topic, null, value);
    }

    @Override
    public byte @Nullable [] serialize(String topic, @Nullable Headers headers, @Nullable T value) {
        AvroWriting configured = SerdeExceptions.configured(writing);
        try {
            return value == null ? null : configured.write(topic, headers, value);
        } catch (IOException | RuntimeException | StackOverflowError e) {
            throw SerdeExceptions.writing(topic, e);
        }
    }
}
