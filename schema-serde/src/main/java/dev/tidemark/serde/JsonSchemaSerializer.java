package dev.tidemark.serde;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.util.Map;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.serialization.Serializer;
import org.jspecify.annotations.Nullable;

/**
 * Writes any value that Jackson can serialize as JSON, with the id of a JSON Schema. The schema comes from the
 * settings or from the registry, and is never derived from a class. Safe for any number of threads once it is
 * configured.
 */
public final class JsonSchemaSerializer<T> implements Serializer<T> {
    private final ObjectMapper mapper;
    private volatile @Nullable JsonWriting writing;

    public JsonSchemaSerializer() {
        this(JsonMappers.USUAL);
    }

    public JsonSchemaSerializer(ObjectMapper mapper) {
        this.mapper = mapper;
    }

    @Override
    public void configure(Map<String, ?> configs, boolean isKey) {
        writing = new JsonWriting(new SerdeConfig(configs, isKey), mapper);
    }

    @Override
    public byte @Nullable [] serialize(String topic, @Nullable T value) {
        return serialize(topic, null, value);
    }

    @Override
    public byte @Nullable [] serialize(String topic, @Nullable Headers headers, @Nullable T value) {
        JsonWriting configured = SerdeExceptions.configured(writing);
        try {
            return value == null ? null : configured.write(topic, headers, value);
        } catch (IOException | RuntimeException | StackOverflowError e) {
            throw SerdeExceptions.writing(topic, e);
        }
    }
}
