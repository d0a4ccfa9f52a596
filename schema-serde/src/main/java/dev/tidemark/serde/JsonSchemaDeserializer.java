package dev.tidemark.serde;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.util.Map;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.serialization.Deserializer;
import org.jspecify.annotations.Nullable;

/**
 * Reads JSON messages that carry the id of their schema, as Jackson trees or into a class. With a reader's schema,
 * unknown properties are dropped and missing ones get their defaults. Safe for any number of threads once it is
 * configured.
 */
public final class JsonSchemaDeserializer<T> implements Deserializer<T> {
    private final @Nullable Class<T> type;
    private final ObjectMapper mapper;
    private volatile @Nullable JsonReading reading;
    private volatile @Nullable MessageUpcaster upcaster;

    /** Reads into the class that the settings name, and otherwise into a {@link JsonNode}. */
    public JsonSchemaDeserializer() {
        type = null;
        mapper = JsonMappers.USUAL;
    }

    public JsonSchemaDeserializer(Class<T> type) {
        this(type, JsonMappers.USUAL);
    }

    public JsonSchemaDeserializer(Class<T> type, ObjectMapper mapper) {
        this.type = type;
        this.mapper = mapper;
    }

    @Override
    public void configure(Map<String, ?> configs, boolean isKey) {
        SerdeConfig config = new SerdeConfig(configs, isKey);
        MessageUpcaster chain = MessageUpcaster.ifWanted(config);
        upcaster = chain;
        reading = new JsonReading(config, type, mapper, chain == null || chain.hasRegistry());
    }

    @Override
    public @Nullable T deserialize(String topic, byte @Nullable [] message) {
        return deserialize(topic, null, message);
    }

    @Override
    @SuppressWarnings("unchecked") // The settings decide the type.
    public @Nullable T deserialize(String topic, @Nullable Headers headers, byte @Nullable [] message) {
        JsonReading configured = SerdeExceptions.configured(reading);
        if (message == null) {
            return null;
        }
        MessageUpcaster chain = upcaster;
        if (chain != null && (!chain.hasRegistry() || configured.wire().find(topic, headers, message) == null)) {
            byte[] json = chain.plainForReading(topic, headers, message);
            try {
                return (T) configured.readPlain(json);
            } catch (IOException | RuntimeException | StackOverflowError e) {
                throw SerdeExceptions.reading(topic, e);
            }
        }
        Payload payload = Payload.of(configured.wire().read(topic, headers, message), message);
        Payload current = chain == null ? payload : chain.forReading(topic, headers, payload);
        try {
            return (T) configured.read(topic, current);
        } catch (IOException | RuntimeException | StackOverflowError e) {
            throw SerdeExceptions.reading(topic, current.schemaId(), e);
        }
    }
}
