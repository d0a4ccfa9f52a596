package dev.tidemark.registry;

import dev.tidemark.json.JsonCursor;
import dev.tidemark.json.JsonObject;
import dev.tidemark.text.JsonText;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * What a schema's owners say about it. Sorted, since a GUID is a hash of it.
 *
 * @param tags by the path of a field, such as {@code **.ssn}; a rule applies to the fields that have its tags
 * @param sensitive the names of the properties that clients should not show
 */
public record Metadata(Map<String, Set<String>> tags, Map<String, String> properties, Set<String> sensitive) {
    /** Given with a schema, it keeps the previous version's metadata from being inherited. */
    public static final Metadata EMPTY = new Metadata(Map.of(), Map.of(), Set.of());

    public Metadata {
        Map<String, Set<String>> sortedTags = new TreeMap<>();
        tags.forEach((path, names) -> sortedTags.put(path, Collections.unmodifiableSet(new TreeSet<>(names))));
        tags = Collections.unmodifiableMap(sortedTags);
        properties = Collections.unmodifiableMap(new TreeMap<>(properties));
        sensitive = Collections.unmodifiableSet(new TreeSet<>(sensitive));
    }

    public static Metadata of(Map<String, String> properties) {
        return new Metadata(Map.of(), properties, Set.of());
    }

    /** Reads the protocol's form, or throws {@link IllegalArgumentException}. */
    public static Metadata read(JsonCursor json) {
        Map<String, Set<String>> tags = new HashMap<>();
        Map<String, String> properties = new HashMap<>();
        Set<String> sensitive = new HashSet<>();
        json.forEachMember(key -> {
            switch (key) {
                case "tags" -> json.forEachMember(path -> tags.put(path, Set.copyOf(json.list(JsonCursor::text))));
                case "properties" -> json.forEachMember(name -> properties.put(name, scalar(json)));
                case "sensitive" -> sensitive.addAll(json.list(JsonCursor::text));
                default -> {
                    if (json.skipFilled()) {
                        throw json.error("metadata has tags, properties and sensitive, and no " + JsonText.quote(key));
                    }
                }
            }
        });
        return new Metadata(tags, properties, sensitive);
    }

    /** Reads a value as text. Confluent's registry takes a number or a boolean for one too. */
    static String scalar(JsonCursor json) {
        if (json.isWholeNumber()) {
            return Long.toString(json.longValue());
        }
        return json.isFlag() ? Boolean.toString(json.flag()) : json.text();
    }

    /** Returns the protocol's form. */
    public JsonObject toJson() {
        return new JsonObject()
                .put("tags", tags.isEmpty() ? null : tags)
                .put("properties", properties.isEmpty() ? null : properties)
                .put("sensitive", sensitive.isEmpty() ? null : sensitive);
    }

    /** Returns this, with the paths and properties that it lacks taken from another. */
    Metadata over(Metadata other) {
        Map<String, Set<String>> allTags = new HashMap<>(other.tags);
        allTags.putAll(tags);
        Map<String, String> allProperties = new HashMap<>(other.properties);
        allProperties.putAll(properties);
        Set<String> allSensitive = new HashSet<>(other.sensitive);
        allSensitive.addAll(sensitive);
        return new Metadata(allTags, allProperties, allSensitive);
    }

    /** Sets a property, or removes it if the value is null. */
    Metadata with(String property, @Nullable String value) {
        if (Objects.equals(properties.get(property), value)) {
            return this;
        }
        Map<String, String> changed = new HashMap<>(properties);
        changed.compute(property, (unused, old) -> value);
        return new Metadata(tags, changed, sensitive);
    }
}
