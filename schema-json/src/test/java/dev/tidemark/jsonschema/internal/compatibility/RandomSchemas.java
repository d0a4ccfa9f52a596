package dev.tidemark.jsonschema.internal.compatibility;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Schemas and values from a small alphabet, so that they often meet. */
final class RandomSchemas {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final List<String> NAMES = List.of("a", "b", "ab", "c");
    private static final List<String> PATTERNS = List.of("^a", "b$", "^c", "^.$");
    private static final List<String> TYPES =
            List.of("null", "boolean", "integer", "number", "string", "array", "object");
    private static final List<Object> SCALARS =
            List.of(true, false, -1, 0, 1, 2, 3, 4, 0.5, 1.5, "", "a", "b", "ab", "abc");

    private final Random random;
    private final boolean modern;

    /** Makes schemas of draft 2020-12 if modern, else of draft 7. */
    RandomSchemas(long seed, boolean modern) {
        random = new Random(seed * 0x9E3779B97F4A7C15L);
        this.modern = modern;
    }

    ObjectNode document() {
        ObjectNode root = JSON.createObjectNode();
        for (int i = random.nextInt(3); i >= 0; i--) {
            addKeyword(root, 2, false);
        }
        root.putObject("definitions").set("d", schema(2, false));
        return root;
    }

    /** Returns a copy in which a keyword or two, anywhere, are gone, new or different. */
    ObjectNode changed(ObjectNode document) {
        ObjectNode copy = document.deepCopy();
        for (int i = random.nextInt(2); i >= 0; i--) {
            List<ObjectNode> schemas = new ArrayList<>();
            collect(copy, schemas);
            ObjectNode schema = pick(schemas);
            List<String> keywords = schema.properties().stream()
                    .map(Map.Entry::getKey)
                    .filter(keyword -> !keyword.equals("definitions"))
                    .toList();
            if (!keywords.isEmpty() && random.nextBoolean()) {
                schema.remove(pick(keywords));
            } else {
                addKeyword(schema, 1, false);
            }
        }
        return copy;
    }

    /** The validator holds uniqueItems against the values of objects too, so it is told to look at arrays only. */
    static JsonNode forValidator(ObjectNode document) {
        ObjectNode copy = document.deepCopy();
        List<ObjectNode> schemas = new ArrayList<>();
        collect(copy, schemas);
        for (ObjectNode schema : schemas) {
            JsonNode unique = schema.remove("uniqueItems");
            if (unique != null) {
                ObjectNode guarded = schema.withArrayProperty("allOf").addObject();
                guarded.putObject("if").put("type", "array");
                guarded.putObject("then").set("uniqueItems", unique);
            }
        }
        return copy;
    }

    JsonNode value(int depth) {
        int choice = random.nextInt(depth == 0 ? 10 : 24);
        if (choice == 0) {
            return JSON.nullNode();
        } else if (choice < 10) {
            return JSON.valueToTree(pick(SCALARS));
        }
        ArrayNode array = JSON.createArrayNode();
        ObjectNode object = JSON.createObjectNode();
        for (int i = random.nextInt(4); i > 0; i--) {
            JsonNode child = value(random.nextInt(depth));
            array.add(child);
            object.set(random.nextInt(8) == 0 ? "zz" : pick(NAMES), child);
        }
        return choice < 16 ? array : object;
    }

    private static void collect(JsonNode schema, List<ObjectNode> into) {
        if (schema instanceof ArrayNode) {
            schema.forEach(each -> collect(each, into));
        } else if (schema instanceof ObjectNode object) {
            into.add(object);
            for (Map.Entry<String, JsonNode> keyword : object.properties()) {
                switch (keyword.getKey()) {
                    case "const", "enum" -> {}
                    case "properties",
                            "patternProperties",
                            "definitions",
                            "dependencies",
                            "dependentSchemas",
                            "dependentRequired" -> keyword.getValue().forEach(each -> collect(each, into));
                    default -> collect(keyword.getValue(), into);
                }
            }
        }
    }

    private JsonNode schema(int depth, boolean mayRefer) {
        if (random.nextInt(10) == 0) {
            return JSON.valueToTree(random.nextBoolean());
        }
        ObjectNode schema = JSON.createObjectNode();
        if (mayRefer && random.nextInt(6) == 0) {
            schema.put("$ref", random.nextBoolean() ? "#" : "#/definitions/d");
            if (random.nextInt(3) > 0) {
                return schema;
            }
        }
        for (int i = random.nextInt(2); i >= 0; i--) {
            addKeyword(schema, depth, mayRefer);
        }
        return schema;
    }

    private void addKeyword(ObjectNode schema, int depth, boolean mayRefer) {
        Supplier<JsonNode> inside = () -> schema(depth - 1, true);
        Supplier<JsonNode> inPlace = () -> schema(depth - 1, mayRefer);
        switch (random.nextInt(depth <= 0 ? 12 : 30)) {
            case 0, 1 -> schema.put("type", pick(TYPES));
            case 2 -> schema.set("type", some(TYPES));
            case 3 -> schema.set("const", value(1));
            case 4 -> schema.set("enum", list(() -> value(1)));
            case 5 ->
                schema.put(
                        pick(List.of("minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum")),
                        random.nextInt(7) / 2.0);
            case 6 -> schema.put("multipleOf", pick(List.of(0.5, 1.0, 1.5, 2.0)));
            case 7, 8 ->
                schema.put(
                        pick(List.of("min", "max")) + pick(List.of("Length", "Items", "Properties")),
                        random.nextInt(3));
            case 9 -> schema.put("pattern", pick(PATTERNS));
            case 10 -> schema.set("required", some(NAMES));
            case 11 -> schema.put("uniqueItems", random.nextBoolean());
            case 12, 13, 14 -> schema.withObjectProperty("properties").set(pick(NAMES), inside.get());
            case 15 -> schema.withObjectProperty("patternProperties").set(pick(PATTERNS), inside.get());
            case 16 ->
                schema.set("additionalProperties", random.nextBoolean() ? inside.get() : JSON.valueToTree(false));
            case 17 -> schema.set("propertyNames", schema(0, false));
            case 18 -> schema.set("items", inside.get());
            case 19 -> {
                schema.set(modern ? "prefixItems" : "items", list(inside));
                schema.set(modern ? "items" : "additionalItems", inside.get());
            }
            case 20 -> {
                schema.set("contains", inside.get());
                if (modern && random.nextBoolean()) {
                    schema.put(pick(List.of("minContains", "maxContains")), 1 + random.nextInt(2));
                }
            }
            case 21 -> schema.set("allOf", list(inPlace));
            case 22, 23 -> schema.set("anyOf", list(inPlace));
            case 24 -> schema.set("oneOf", list(inPlace));
            case 25 -> schema.set("not", inPlace.get());
            case 26 -> {
                schema.set("if", inPlace.get());
                schema.set("then", inPlace.get());
                schema.set("else", inPlace.get());
            }
            case 27 ->
                schema.withObjectProperty(modern ? "dependentRequired" : "dependencies")
                        .set(pick(NAMES), some(NAMES));
            case 28 ->
                schema.withObjectProperty(modern ? "dependentSchemas" : "dependencies")
                        .set(pick(NAMES), inPlace.get());
            default ->
                schema.set(modern ? pick(List.of("unevaluatedProperties", "unevaluatedItems")) : "items", inside.get());
        }
    }

    private ArrayNode list(Supplier<JsonNode> items) {
        ArrayNode list = JSON.createArrayNode();
        for (int i = random.nextInt(3); i >= 0; i--) {
            list.add(items.get());
        }
        return list;
    }

    private JsonNode some(List<String> words) {
        return JSON.valueToTree(Stream.of(pick(words), pick(words)).distinct().toList());
    }

    private <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
