package dev.tidemark.status;

import dev.tidemark.activity.SchemaLabel;
import dev.tidemark.activity.SchemaUses;
import dev.tidemark.json.JsonObject;
import dev.tidemark.json.Timestamps;
import dev.tidemark.schema.SchemaPath;
import java.time.Instant;
import java.util.List;
import java.util.Map;

/**
 * What one producer sends.
 *
 * @param name empty for the records that name no producer, or one past {@code limit.producers}
 * @param lastSeen the time of its latest record, to ten seconds
 * @param hourly its mean number of records an hour in its last day, or NaN before its first whole hour
 * @param paths what its last few thousand records held, or at a path with an incident, those since it began
 * @param schemas the registered schemas that it has written with, the latest first; none if the topic has never had any
 */
public record ProducerSummary(
        String name,
        long records,
        Instant lastSeen,
        double hourly,
        List<PathSummary> paths,
        List<SchemaUses.Use> schemas) {
    /**
     * One path.
     *
     * @param presence the share of the objects around it that had it; 1 for an array's element or a map's value
     * @param kinds the share of its values that were null, boolean, number, string, array or object, if any were
     */
    public record PathSummary(SchemaPath path, double presence, Map<String, Double> kinds) {
        public JsonObject toJson() {
            return new JsonObject()
                    .text("path", path.toString())
                    .put("presence", presence)
                    .put("kinds", kinds);
        }
    }

    public JsonObject toJson() {
        return addTo(new JsonObject());
    }

    /** Adds its keys to an object, and returns that. */
    public JsonObject addTo(JsonObject json) {
        return json.text("producer", name.isEmpty() ? null : name)
                .number("records", records)
                .text("lastSeen", Timestamps.format(lastSeen))
                .put("hourly", Double.isNaN(hourly) ? null : hourly)
                .array("paths", paths, PathSummary::toJson)
                .array("schemas", schemas, ProducerSummary::toJson);
    }

    private static JsonObject toJson(SchemaUses.Use use) {
        JsonObject json = new JsonObject();
        if (!use.schema().equals(SchemaLabel.NONE)) {
            json.text("id", use.schema().id()).text("type", use.schema().type());
        }
        return json.number("records", use.records()).text("lastSeen", Timestamps.format(use.lastSeen()));
    }
}
