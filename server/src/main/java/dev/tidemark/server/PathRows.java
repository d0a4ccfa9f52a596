package dev.tidemark.server;

import static java.util.Objects.requireNonNull;

import dev.tidemark.drift.OddKinds;
import dev.tidemark.json.JsonObject;
import dev.tidemark.profile.Profile;
import dev.tidemark.registry.DeclaredSchema;
import dev.tidemark.schema.Field;
import dev.tidemark.schema.Kind;
import dev.tidemark.schema.Schema;
import dev.tidemark.schema.SchemaPath;
import dev.tidemark.text.JsonText;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * Flattens a schema for the web page: one row per path, with the index of its parent's row. A row holds only the path's
 * last step, so neither the JSON's nesting nor a row's size grows with the schema's depth.
 */
record PathRows(
        Schema schema, @Nullable Profile counts, Map<SchemaPath, String> declaredTypes, List<String> partitionKeys) {
    static PathRows of(Schema schema, Profile counts, List<String> partitionKeys) {
        return new PathRows(schema, counts, Map.of(), partitionKeys);
    }

    static PathRows of(DeclaredSchema declared) {
        return new PathRows(declared.structure(), null, declared.types(), List.of());
    }

    /** Adds {@code rows} and, with a profile, {@code records}. */
    JsonObject addTo(JsonObject json) {
        Map<SchemaPath, Integer> places = new HashMap<>();
        List<JsonObject> rows = new ArrayList<>();
        Schema.Visitor add = (path, at, field) -> {
            places.put(path, places.size());
            rows.add(row(path, at, field)
                    .number("parent", path.parent().map(places::get).orElse(-1)));
        };
        schema.walk(add);
        for (String key : partitionKeys) {
            SchemaPath path = SchemaPath.root().field(key);
            if (!places.containsKey(path)) {
                add.visit(path, Schema.of(Kind.STRING), null);
                rows.get(rows.size() - 1).put("required", true).remove("presence");
            }
            rows.get(requireNonNull(places.get(path))).put("partition", true);
        }
        return (counts == null ? json : json.number("records", counts.records())).put("rows", rows);
    }

    private JsonObject row(SchemaPath path, Schema at, @Nullable Field field) {
        ToLongFunction<Kind> count = kind -> counts == null ? 0 : counts.count(path, kind);
        Set<Kind> odd = OddKinds.of(at, count);
        double presence = counts == null ? Double.NaN : counts.presence(path);
        return new JsonObject()
                .text("step", step(path))
                .text("label", label(path))
                .text("type", at.type().toString())
                .text("typeName", at.typeName().equals(at.type().toString()) ? null : at.typeName())
                .text("declared", declaredTypes.get(path))
                .array(
                        "kinds",
                        at.kinds(),
                        kind -> new JsonObject()
                                .text("kind", kind.toString())
                                .number("count", count.applyAsLong(kind))
                                .put("misfit", at.fits(kind) ? null : true)
                                .put("odd", odd.contains(kind) ? true : null))
                .put("pinned", at.isPinned() ? true : null)
                .put("required", field == null ? null : field.required())
                .put("presence", Double.isFinite(presence) ? presence : null);
    }

    private static String step(SchemaPath path) {
        return switch (path.step()) {
            case ROOT -> "$";
            case FIELD -> SchemaPath.root().field(path.name()).toString().substring(1);
            case MAP_VALUE -> ".*";
            case ELEMENT -> "[*]";
        };
    }

    private static String label(SchemaPath path) {
        String name = path.name();
        return switch (path.step()) {
            case ROOT -> "root";
            case FIELD ->
                name.isEmpty() || !name.equals(name.strip()) ? JsonText.quote(name) : JsonText.printable(name);
            case MAP_VALUE -> "value";
            case ELEMENT -> "element";
        };
    }
}
