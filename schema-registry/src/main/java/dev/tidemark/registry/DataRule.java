package dev.tidemark.registry;

import dev.tidemark.json.JsonCursor;
import dev.tidemark.json.JsonObject;
import dev.tidemark.registry.RegistryException.Reason;
import dev.tidemark.text.JsonText;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.regex.Pattern;

/**
 * One rule of a {@link RuleSet}, such as to encrypt the fields with a tag. Only clients apply it.
 *
 * @param texts every member whose value is a string, known or not: {@code name}, {@code type}, {@code expr} and so on
 */
record DataRule(
        SortedMap<String, String> texts, SortedSet<String> tags, SortedMap<String, String> params, boolean disabled) {
    private static final Pattern NAME = Pattern.compile("[\\p{L}_][\\p{L}\\p{Nd}_-]{0,63}");
    private static final List<String> KINDS = List.of("TRANSFORM", "CONDITION");

    static DataRule read(JsonCursor json) {
        SortedMap<String, String> texts = new TreeMap<>(Map.of("kind", "TRANSFORM", "mode", "WRITEREAD"));
        SortedSet<String> tags = new TreeSet<>();
        SortedMap<String, String> params = new TreeMap<>();
        AtomicBoolean disabled = new AtomicBoolean();
        json.forEachMember(key -> {
            switch (key) {
                case "tags" -> tags.addAll(json.list(JsonCursor::text));
                case "params" -> json.forEachMember(name -> params.put(name, Metadata.scalar(json)));
                case "disabled" -> disabled.set(json.flag());
                default -> texts.put(key, json.text());
            }
        });
        texts.values().removeIf(String::isEmpty);
        return new DataRule(texts, tags, params, disabled.get());
    }

    String text(String key) {
        return texts.getOrDefault(key, "");
    }

    JsonObject toJson() {
        JsonObject json = new JsonObject();
        texts.forEach(json::text);
        return json.put("tags", tags.isEmpty() ? null : tags)
                .put("params", params.isEmpty() ? null : params)
                .put("disabled", disabled);
    }

    /** Refuses a rule that clients would fail on, or would never run. */
    void requireValid(String list, List<String> modes) {
        if (!NAME.matcher(text("name")).matches()) {
            throw invalid("needs a name of 1 to 64 letters, digits, _ and -, which starts with a letter or _");
        }
        if (text("type").isEmpty()) {
            throw invalid("has no type");
        }
        if (!KINDS.contains(text("kind"))) {
            throw invalid("needs one of the kinds " + String.join(", ", KINDS));
        }
        if (!modes.contains(text("mode"))) {
            throw invalid("is among the " + list + ", and so needs one of the modes " + String.join(", ", modes));
        }
    }

    RegistryException invalid(String cause) {
        return new RegistryException(Reason.INVALID_RULE_SET, "The rule " + JsonText.quote(text("name")) + " " + cause);
    }
}
