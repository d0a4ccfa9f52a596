package dev.tidemark.benchmarks;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;

/** Tightens an exported contract: bounds for every number, and an enum for each top-level field with few strings. */
final class ValueContract {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final int MOST_VALUES = 32;

    private ValueContract() {}

    static String of(String exported, byte[] records) throws IOException {
        JsonNode contract = JSON.readTree(exported);
        bound(contract);
        Map<String, Set<JsonNode>> values = new HashMap<>();
        for (byte[] record : Inputs.split(records)) {
            JSON.readTree(record)
                    .properties()
                    .forEach(field -> values.computeIfAbsent(field.getKey(), unused -> new LinkedHashSet<>())
                            .add(field.getValue()));
        }
        values.forEach((key, seen) -> {
            if (seen.size() <= MOST_VALUES
                    && seen.stream().allMatch(value -> value.isTextual() || value.isNull())
                    && contract.path("properties").path(key) instanceof ObjectNode field) {
                field.putArray("enum").addAll(seen);
            }
        });
        return contract.toString();
    }

    private static void bound(JsonNode node) {
        node.forEach(ValueContract::bound);
        JsonNode type = node.path("type");
        if (node instanceof ObjectNode schema
                && !type.isObject()
                && type.toString().matches(".*(integer|number).*")) {
            schema.put("minimum", -1e30).put("maximum", 1e30);
        }
    }
}
