package dev.tidemark.serde;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectReader;
import dev.tidemark.registry.client.RemoteSchema;
import java.io.EOFException;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** The state and read logic of a {@link JsonSchemaDeserializer}, created when it is configured. */
final class JsonReading {
    /** Null if no registry is configured, in which case messages are upcast by a chain file to plain JSON. */
    private final @Nullable SchemaCache<ParsedJsonSchema> registered;

    private final WireFormat wire;
    private final ObjectReader binder;
    private final boolean validate;
    private final boolean useLatest;
    private final @Nullable ParsedJsonSchema fixed;

    JsonReading(SerdeConfig config, @Nullable Class<?> type, ObjectMapper mapper, boolean hasRegistry) {
        registered = hasRegistry
                ? new SchemaCache<>(config, RemoteSchema.JSON, ParsedJsonSchema::of, System::nanoTime)
                : null;
        wire = new WireFormat(config);
        Class<?> bound = type != null ? type : config.type("json.SIDE.type").orElse(JsonNode.class);
        // Jackson would read 1.5 into an int as 1.
        ObjectReader exact = mapper.readerFor(bound).without(DeserializationFeature.ACCEPT_FLOAT_AS_INT);
        binder = config.flag("json.fail.unknown.properties", false)
                ? exact.with(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
                : exact.without(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES);
        validate = config.flag("json.fail.invalid.schema", false);
        fixed = config.parsed("json.SIDE.reader.schema", ParsedJsonSchema::of).orElse(null);
        useLatest = fixed == null && registered != null && registered.usesLatest();
    }

    WireFormat wire() {
        return wire;
    }

    @Nullable
    Object read(String topic, Payload payload) throws IOException {
        SchemaCache<ParsedJsonSchema> schemas = requireNonNull(registered);
        // Fetching the schema refuses an id that is unknown, or of another type.
        FetchedSchema writer = schemas.writerOf(topic, payload.schemaId());
        ParsedJsonSchema reader = useLatest
                ? schemas.parsed(schemas.latestReader(
                        schemas.subject(topic, schemas.parsed(writer).title()), writer))
                : fixed;
        if (payload.length() == 0) {
            throw new EOFException();
        }
        if (reader == null && !validate) {
            return binder.readValue(payload.bytes(), payload.start(), payload.length());
        }
        JsonNode value =
                JsonMappers.USUAL.readValue(payload.bytes(), payload.start(), payload.length(), JsonNode.class);
        if (validate) {
            schemas.parsed(writer).validate(value, "its schema");
        }
        return bind(value, reader);
    }

    /** Reads a message that has no schema id. */
    @Nullable
    Object readPlain(byte[] json) throws IOException {
        return fixed == null ? binder.readValue(json) : bind(JsonMappers.USUAL.readValue(json, JsonNode.class), fixed);
    }

    private @Nullable Object bind(JsonNode value, @Nullable ParsedJsonSchema reader) throws IOException {
        if (reader != null) {
            reader.project(value);
            reader.validate(value, "the reader's schema");
        }
        return binder.readValue(value);
    }
}
