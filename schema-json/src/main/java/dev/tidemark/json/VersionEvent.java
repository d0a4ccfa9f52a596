package dev.tidemark.json;

import dev.tidemark.compatibility.Compatibility;
import dev.tidemark.schema.Change;
import dev.tidemark.schema.Schema;
import dev.tidemark.store.SchemaVersion;
import dev.tidemark.text.JsonText;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.List;

/** The event that announces a version: one line of JSON, with no line end, that is safe to print. */
public final class VersionEvent {
    private VersionEvent() {}

    /** Returns the whole event, from which {@link #read} gets the version back. */
    public static String write(SchemaVersion version) {
        return begin(version, version.changes())
                .put("schema", new StoredSchemaWriter(version.schema()))
                .toString();
    }

    /** Returns the event with {@code "schemaOmitted":true} in place of its schema. */
    public static String writeWithoutSchema(SchemaVersion version) {
        return writeWithoutSchema(version, Integer.MAX_VALUE);
    }

    /** Returns the event without its schema and with its most severe changes only; {@code changesOmitted} counts the rest. */
    public static String writeWithoutSchema(SchemaVersion version, int mostChanges) {
        return withoutSchema(version, mostChanges).toString();
    }

    /** Returns what {@link #writeWithoutSchema(SchemaVersion, int)} writes, as a part for a larger value. */
    public static JsonObject withoutSchema(SchemaVersion version, int mostChanges) {
        List<Change> changes = version.changes();
        int kept = Math.min(mostChanges, changes.size());
        List<Change> listed = kept == changes.size()
                ? changes
                : changes.stream().sorted(Change.WORST_FIRST).limit(kept).toList();
        return begin(version, listed)
                .put("changesOmitted", kept < changes.size() ? changes.size() - kept : null)
                .put("schemaOmitted", true);
    }

    private static JsonObject begin(SchemaVersion version, List<Change> changes) {
        return JsonDocument.create()
                .text("type", "version")
                .text("topic", version.topic())
                .number("version", version.number())
                .text("time", Timestamps.format(version.time()))
                .number("epoch", version.epoch())
                .text("author", version.author())
                .put("compatibility", toJson(Compatibility.of(version)))
                .array("changes", changes, ChangeJson::write);
    }

    private static JsonObject toJson(Compatibility compatibility) {
        return directions(compatibility.backward(), compatibility.forward())
                .put("avro", directions(compatibility.avroBackward(), compatibility.avroForward()))
                .text("hive", compatibility.hive().toString());
    }

    private static JsonObject directions(boolean backward, boolean forward) {
        return new JsonObject().put("backward", backward).put("forward", forward);
    }

    /**
     * Reads a whole event, in any layout and key order. Unknown keys are ignored.
     *
     * @throws IllegalArgumentException if it is damaged, of a newer format or another type, or without its schema
     */
    public static SchemaVersion read(String json) {
        String type = null;
        String topic = null;
        Integer number = null;
        Instant time = null;
        int epoch = 0;
        String author = null;
        List<Change> changes = null;
        Schema schema = null;
        boolean schemaOmitted = false;
        JsonCursor cursor = JsonCursor.onStored(json);
        for (String key = cursor.nextKey(); key != null; key = cursor.nextKey()) {
            switch (key) {
                case "type" -> type = readType(cursor);
                case "topic" -> topic = cursor.text();
                case "version" -> number = cursor.intValue();
                case "time" -> time = readTime(cursor);
                case "epoch" -> epoch = cursor.intValue();
                case "author" -> author = cursor.text();
                case "changes" -> changes = ChangeJson.read(cursor);
                case "schema" -> schema = StoredSchemaReader.read(cursor);
                case "schemaOmitted" -> schemaOmitted = cursor.flag();
                default -> cursor.skip();
            }
        }
        cursor.needed(type, "type");
        if (schemaOmitted) {
            throw new IllegalArgumentException(
                    "the event was sent without its schema; read the version from the store");
        }
        SchemaVersion version = new SchemaVersion(
                cursor.needed(topic, "topic"),
                cursor.needed(number, "version"),
                cursor.needed(time, "time"),
                epoch,
                cursor.needed(schema, "schema"),
                cursor.needed(changes, "changes"),
                author);
        cursor.finish();
        return version;
    }

    private static String readType(JsonCursor cursor) {
        String type = cursor.text();
        if (!type.equals("version")) {
            throw cursor.error("expected an event of type \"version\", not " + JsonText.quote(type) + ",");
        }
        return type;
    }

    private static Instant readTime(JsonCursor cursor) {
        try {
            return Instant.parse(cursor.text());
        } catch (DateTimeParseException e) {
            throw cursor.error("expected a time such as 2026-01-05T10:01:00.250Z");
        }
    }
}
