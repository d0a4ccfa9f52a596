package dev.tidemark.serde;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tidemark.language.Incompatibility;
import dev.tidemark.language.ParsedSchema.Strictness;
import dev.tidemark.registry.client.RemoteSchema;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.apache.kafka.common.errors.SerializationException;
import org.apache.kafka.common.header.Headers;
import org.jspecify.annotations.Nullable;

/** The state and write logic of a {@link JsonSchemaSerializer}, created when it is configured. */
final class JsonWriting {
    private final ObjectMapper mapper;
    private final SchemaCache<ParsedJsonSchema> schemas;
    private final PinnedSchema pinning;
    private final WireFormat wire;
    private final boolean validate;
    private final String schemaKey;
    private final @Nullable ParsedJsonSchema configured;
    private final Map<JsonNode, ParsedJsonSchema> enveloped = new ConcurrentHashMap<>();
    private final Set<Fit> proved = ConcurrentHashMap.newKeySet();

    private record Fit(ParsedJsonSchema own, FetchedSchema pinned) {}

    JsonWriting(SerdeConfig config, ObjectMapper mapper) {
        this.mapper = mapper;
        schemas = new SchemaCache<>(config, RemoteSchema.JSON, ParsedJsonSchema::of, System::nanoTime);
        pinning = new PinnedSchema(config, schemas);
        wire = new WireFormat(config);
        validate = config.flag("json.fail.invalid.schema", false);
        schemaKey = config.key("json.SIDE.schema");
        configured = config.parsed(schemaKey, ParsedJsonSchema::of).orElse(null);
    }

    byte[] write(String topic, @Nullable Headers headers, Object value) throws IOException {
        ParsedJsonSchema own = configured;
        Object payload = value;
        if (own == null && value instanceof ObjectNode node && isEnvelope(node)) {
            own = enveloped(node.get("schema"));
            payload = node.get("payload");
        }
        byte[] json = mapper.writeValueAsBytes(payload);
        FetchedSchema pinned = pinning.find(topic, own == null ? null : own.title());
        FetchedSchema registered;
        if (pinned != null) {
            checkFit(own, pinned);
            validate(json, () -> schemas.parsed(pinned));
            registered = pinned;
        } else if (own != null) {
            ParsedJsonSchema schema = own;
            validate(json, () -> schema);
            registered = schemas.own(schemas.subject(topic, own.title()), own.text(), List.of());
        } else {
            throw new SerializationException("A JSON value needs a schema: set " + schemaKey
                    + ", use.latest.version or use.schema.id, or send an ObjectNode of \"schema\" and \"payload\"");
        }
        return wire.write(topic, headers, wire.frame(topic, registered, List.of()), json, json.length);
    }

    private static boolean isEnvelope(ObjectNode node) {
        return node.size() == 2 && node.path("schema").isObject() && node.has("payload");
    }

    private ParsedJsonSchema enveloped(JsonNode schema) {
        ParsedJsonSchema known = enveloped.get(schema);
        // The key is a copy, as the caller may change its tree.
        return known != null
                ? known
                : enveloped.computeIfAbsent(schema.deepCopy(), copy -> ParsedJsonSchema.of(copy.toString()));
    }

    /** Checks the bytes, as they are what consumers will see. */
    private void validate(byte[] json, Supplier<ParsedJsonSchema> schema) throws IOException {
        if (validate) {
            schema.get().validate(JsonMappers.USUAL.readTree(json), "its schema");
        }
    }

    private void checkFit(@Nullable ParsedJsonSchema own, FetchedSchema pinned) {
        if (own != null && pinning.isStrict() && !proved.contains(new Fit(own, pinned))) {
            List<Incompatibility> findings =
                    schemas.parsed(pinned).document().cannotRead(own.document(), Strictness.TOLERANT, null);
            if (!findings.isEmpty()) {
                throw new SerializationException(
                        "Schema " + pinned.id() + " cannot read what the value's own schema allows: " + findings);
            }
            proved.add(new Fit(own, pinned));
        }
    }
}
