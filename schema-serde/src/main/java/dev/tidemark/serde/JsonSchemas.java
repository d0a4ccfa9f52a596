package dev.tidemark.serde;

import dev.tidemark.registry.internal.client.RemoteSchema;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** The registry's JSON Schemas, each parsed once. */
final class JsonSchemas {
    final SchemaCache cache;

    private final Map<Integer, ParsedJsonSchema> parsed = new ConcurrentHashMap<>();

    JsonSchemas(SerdeConfig config) {
        cache = new SchemaCache(config, RemoteSchema.JSON, System::nanoTime);
    }

    ParsedJsonSchema byId(int id) {
        ParsedJsonSchema schema = parsed.get(id);
        if (schema == null) {
            Registered registered = cache.byId(id);
            schema = new ParsedJsonSchema(registered.text(), registered.references());
            parsed.put(id, schema);
        }
        return schema;
    }
}
