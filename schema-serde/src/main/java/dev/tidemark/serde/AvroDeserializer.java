package dev.tidemark.serde;

import dev.tidemark.settings.SettingException;
import java.io.IOException;
import java.util.Map;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.specific.SpecificRecord;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.serialization.Deserializer;
import org.jspecify.annotations.Nullable;

/**
 * Reads Avro messages that carry the id of their schema. With a reader's schema, unknown fields are ignored, missing
 * ones get their defaults, and types are promoted. Safe for any number of threads once it is configured.
 */
public final class AvroDeserializer<T> implements Deserializer<T> {
    private final @Nullable Schema readerSchema;
    private final @Nullable Class<?> type;
    private volatile @Nullable AvroReading reading;
    private volatile @Nullable MessageUpcaster upcaster;
    private volatile @Nullable Class<?> javaRecord;

    /** Reads as the settings say, and otherwise into generic records of the writer's schema. */
    public AvroDeserializer() {
        this(null, null);
    }

    private AvroDeserializer(@Nullable Schema readerSchema, @Nullable Class<?> type) {
        this.readerSchema = readerSchema;
        this.type = type;
    }

    /** Returns a deserializer that reads into generic records of this schema. It must still be configured. */
    public static AvroDeserializer<GenericRecord> generic(Schema readerSchema) {
        if (readerSchema.getType() != Schema.Type.RECORD) {
            throw new IllegalArgumentException("The reader's schema must be a record, not " + readerSchema.getType());
        }
        return new AvroDeserializer<>(readerSchema, null);
    }

    /** Returns a deserializer that reads into this generated class. It must still be configured. */
    public static <T extends SpecificRecord> AvroDeserializer<T> specific(Class<T> type) {
        return new AvroDeserializer<>(null, type);
    }

    /** Returns a deserializer that reads into a Java record, by component name. It must still be configured. */
    public static <T extends Record> AvroDeserializer<T> javaRecord(Class<T> type) {
        return new AvroDeserializer<>(null, type);
    }

    @Override
    public void configure(Map<String, ?> configs, boolean isKey) {
        SerdeConfig config = new SerdeConfig(configs, isKey);
        Class<?> named = type == null && readerSchema == null
                ? config.type("avro.SIDE.type").orElse(null)
                : null;
        if (named != null && !named.isRecord()) {
            throw new SettingException(
                    config.key("avro.SIDE.type") + " must name a Java record; for a class that Avro generated, set "
                            + config.key("specific.avro.SIDE.type"));
        }
        boolean bound = type != null && type.isRecord();
        javaRecord = bound ? type : named;
        upcaster = MessageUpcaster.ifWanted(config);
        reading = new AvroReading(config, readerSchema, bound ? null : type);
    }

    @Override
    public @Nullable T deserialize(String topic, byte @Nullable [] message) {
        return deserialize(topic, null, message);
    }

    @Override
    @SuppressWarnings("unchecked") // The settings decide the type.
    public @Nullable T deserialize(String topic, @Nullable Headers headers, byte @Nullable [] message) {
        AvroReading configured = SerdeExceptions.configured(reading);
        if (message == null) {
            return null;
        }
        Payload payload = Payload.of(configured.wire().read(topic, headers, message), message);
        MessageUpcaster chain = upcaster;
        Payload current = chain == null ? payload : chain.forReading(topic, headers, payload);
        Class<?> bound = javaRecord;
        try {
            Object value = configured.read(topic, current);
            return (T) (bound == null ? value : RecordBinder.bind(value, bound));
        } catch (IOException | RuntimeException | StackOverflowError e) {
            throw SerdeExceptions.reading(topic, payload.schemaId(), e);
        }
    }
}
