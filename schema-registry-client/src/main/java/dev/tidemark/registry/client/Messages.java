package dev.tidemark.registry.client;

import dev.tidemark.json.JsonCursor;
import dev.tidemark.json.JsonObject;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Reads and writes the registry protocol's JSON. Unknown members are ignored, as each registry adds its own. */
final class Messages {
    private static final int MOST_DEPTH = 32;

    private Messages() {}

    record Refusal(int code, String message) {}

    /** An object's members, as maps, lists, strings, longs and booleans. Nulls and fractions are left out. */
    private record Members(JsonCursor json, Map<?, ?> values) {
        static Members read(JsonCursor json) {
            json.expectObject();
            return new Members(json, object(json, 0));
        }

        @Nullable
        String findText(String key) {
            return values.get(key) instanceof String text ? text : null;
        }

        String text(String key) {
            return json.needed(findText(key), key);
        }

        int number(String key) {
            return json.needed(values.get(key) instanceof Long n && n == n.intValue() ? n.intValue() : null, key);
        }

        /** Returns a member's JSON, unless it holds nothing. */
        @Nullable
        String filled(String key) {
            Object value = values.get(key);
            return value == null || isEmpty(value) ? null : JsonObject.write(value);
        }

        RemoteSchema schema(String askedSubject) {
            List<RemoteSchema.Reference> references = new ArrayList<>();
            if (values.get("references") instanceof List<?> items) {
                for (Object item : items) {
                    Members reference = new Members(json, item instanceof Map<?, ?> map ? map : Map.of());
                    references.add(new RemoteSchema.Reference(
                            reference.text("name"), reference.text("subject"), reference.number("version")));
                }
            }
            String type = findText("schemaType");
            String guid = findText("guid");
            String subject = findText("subject");
            return new RemoteSchema(
                    type == null ? RemoteSchema.AVRO : type,
                    text("schema"),
                    references,
                    filled("metadata"),
                    filled("ruleSet"),
                    guid == null || guid.isEmpty() ? null : UUID.fromString(guid),
                    contextOf(subject == null ? askedSubject : subject));
        }
    }

    /** Returns the {@code :.context:} that starts a qualified subject, or else "". */
    static String contextOf(String subject) {
        return subject.startsWith(":.") ? subject.substring(0, subject.indexOf(':', 1) + 1) : "";
    }

    static JsonObject of(RemoteSchema schema) {
        List<JsonObject> references = schema.references().stream()
                .map(reference -> new JsonObject()
                        .text("name", reference.name())
                        .text("subject", reference.subject())
                        .number("version", reference.version()))
                .toList();
        return new JsonObject()
                .text("schema", schema.text())
                .text("schemaType", schema.type().equals(RemoteSchema.AVRO) ? null : schema.type())
                .put("references", references.isEmpty() ? null : references)
                .put("metadata", encoded(schema.metadata()))
                .put("ruleSet", encoded(schema.ruleSet()));
    }

    /** Reads a schema. Its context is that of the subject which was asked for, unless the answer names a subject. */
    static RemoteSchema schema(JsonCursor json, String askedSubject) {
        return Members.read(json).schema(askedSubject);
    }

    static RemoteVersion version(JsonCursor json) {
        Members members = Members.read(json);
        return new RemoteVersion(
                members.text("subject"), members.number("version"), members.number("id"), members.schema(""));
    }

    /** Reads a pair of a subject and a version number. */
    static Map.Entry<String, Integer> use(JsonCursor json) {
        Members members = Members.read(json);
        return Map.entry(members.text("subject"), members.number("version"));
    }

    static int id(JsonCursor json) {
        return Members.read(json).number("id");
    }

    /** Reads an object's strings and whole numbers, as text. */
    static Map<String, String> texts(JsonCursor json) {
        Map<String, String> texts = new LinkedHashMap<>();
        Members.read(json).values().forEach((key, value) -> {
            if (value instanceof String || value instanceof Long) {
                texts.put(key.toString(), value.toString());
            }
        });
        return texts;
    }

    /** Reads an error response. A body that is not JSON, such as a proxy's error page, gives code 0 and no message. */
    static Refusal refusal(String body) {
        try {
            Members members = Members.read(JsonCursor.on(body));
            String message = members.findText("message");
            return new Refusal(
                    members.values().get("error_code") instanceof Long code ? code.intValue() : 0,
                    message == null ? "" : message);
        } catch (IllegalArgumentException notJson) {
            return new Refusal(0, "");
        }
    }

    private static JsonObject.@Nullable Encoded encoded(@Nullable String json) {
        return json == null ? null : new JsonObject.Encoded(json);
    }

    private static boolean isEmpty(Object value) {
        return value instanceof Map<?, ?> map
                ? map.values().stream().allMatch(member -> !(member instanceof String) && isEmpty(member))
                : value.equals("") || value.equals(List.of());
    }

    private static Map<String, Object> object(JsonCursor json, int depth) {
        Map<String, Object> members = new LinkedHashMap<>();
        for (String key = json.nextKey(); key != null; key = json.nextKey()) {
            Object value = value(json, depth + 1);
            if (value != null) {
                members.put(key, value);
            }
        }
        return members;
    }

    private static @Nullable Object value(JsonCursor json, int depth) {
        if (depth > MOST_DEPTH) {
            throw json.error("it nests deeper than " + MOST_DEPTH + " levels");
        } else if (json.isObject()) {
            return object(json, depth);
        } else if (json.isArray()) {
            List<Object> items = new ArrayList<>();
            while (json.nextItem()) {
                Object item = value(json, depth + 1);
                if (item != null) {
                    items.add(item);
                }
            }
            return items;
        } else if (json.isText()) {
            return json.text();
        } else if (json.isWholeNumber()) {
            return json.longValue();
        }
        return json.isFlag() ? json.flag() : null;
    }
}
