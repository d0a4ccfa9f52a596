package dev.tidemark.avro;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tidemark.language.JacksonMessages;
import java.util.Comparator;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** Sorts all in a printed Avro schema whose order means nothing: custom properties, keys within values, and aliases. */
final class AvroNormalForm {
    private static final ObjectMapper JSON = new ObjectMapper();

    /** The keys that Avro prints first, in an order of its own. Custom properties follow them. */
    private static final Set<String> STANDARD_KEYS = Set.of(
            "name", "type", "namespace", "doc", "fields", "symbols", "items", "values", "size", "default", "order");

    private static final Set<String> HOLD_SCHEMAS = Set.of("type", "fields", "items", "values");

    private AvroNormalForm() {}

    /** @param printed a schema as Avro prints it, where the standard keys already have one order */
    static String of(String printed) {
        try {
            return schema(JSON.readTree(printed)).toString();
        } catch (JsonProcessingException e) {
            throw new IllegalArgumentException(
                    "Cannot normalize the Avro schema: " + JacksonMessages.tidy(e.getOriginalMessage()), e);
        }
    }

    /** Sorts a schema, a field, or a list of either. */
    private static JsonNode schema(JsonNode node) {
        if (node.isArray()) {
            return JSON.createArrayNode()
                    .addAll(node.valueStream().map(AvroNormalForm::schema).toList());
        }
        if (!node.isObject()) {
            return node;
        }
        ObjectNode sorted = JSON.createObjectNode();
        Map<String, JsonNode> custom = new TreeMap<>();
        node.forEachEntry((key, member) -> {
            if (STANDARD_KEYS.contains(key)) {
                sorted.set(key, HOLD_SCHEMAS.contains(key) ? schema(member) : value(member));
            } else {
                custom.put(key, key.equals("aliases") && member.isArray() ? names(member) : value(member));
            }
        });
        return sorted.setAll(custom);
    }

    private static JsonNode value(JsonNode node) {
        if (node.isArray()) {
            return JSON.createArrayNode()
                    .addAll(node.valueStream().map(AvroNormalForm::value).toList());
        }
        Map<String, JsonNode> members = new TreeMap<>();
        node.forEachEntry((key, member) -> members.put(key, value(member)));
        return node.isObject() ? JSON.createObjectNode().setAll(members) : node;
    }

    private static ArrayNode names(JsonNode names) {
        return JSON.createArrayNode()
                .addAll(names.valueStream()
                        .sorted(Comparator.comparing(JsonNode::toString))
                        .toList());
    }
}
