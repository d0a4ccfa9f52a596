package dev.tidemark.crawler;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidemark.format.FileFormat;
import dev.tidemark.json.JsonObject;
import dev.tidemark.json.JsonValue;
import dev.tidemark.lake.Layout;
import dev.tidemark.table.StorageFormat;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;

/** How a file or a table is stored within its format, as the format's reader describes that. JSON and Parquet need no facts. */
record FileStorage(Map<String, String> facts) {
    static final FileStorage NONE = new FileStorage(Map.of());

    /** Returns a short name that is the same for equal facts, and empty for none. */
    String id() {
        return facts.isEmpty()
                ? ""
                : Long.toUnsignedString(
                        UUID.nameUUIDFromBytes(toJson().toString().getBytes(UTF_8))
                                .getLeastSignificantBits(),
                        Character.MAX_RADIX);
    }

    StorageFormat forCatalog(FileFormat format, Layout table) {
        return StorageFormat.of(format.name(), facts).without(table.keys());
    }

    JsonObject toJson() {
        JsonObject json = new JsonObject();
        new TreeMap<>(facts).forEach(json::text);
        return json;
    }

    static FileStorage fromJson(JsonValue json) {
        Map<String, String> facts = new TreeMap<>();
        json.forEachMember((key, value) -> facts.put(key, value.text()));
        return new FileStorage(facts);
    }
}
