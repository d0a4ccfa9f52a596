package dev.tidemark.json;

import dev.tidemark.alert.Alert;
import dev.tidemark.alert.AlertKind;
import dev.tidemark.schema.SchemaPath;
import dev.tidemark.text.JsonText;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** An alert as JSON. It is stored as the event that announces it. */
public final class AlertJson {
    private AlertJson() {}

    public static JsonObject write(Alert alert) {
        JsonObject json = JsonDocument.create()
                .text("type", "alert")
                .text("topic", alert.topic())
                .number("sequence", alert.sequence())
                .text("time", Timestamps.format(alert.time()))
                .text("state", alert.isCleared() ? "cleared" : "raised")
                .number("incident", alert.incident())
                .text("kind", alert.kind().name())
                .text("severity", alert.severity().toString())
                .text("path", Objects.toString(alert.path(), null))
                .text("to", Objects.toString(alert.to(), null))
                .text("message", alert.message())
                .text("producer", alert.producer())
                .text("since", alert.since() == null ? null : Timestamps.format(alert.since()))
                .put("owners", alert.owners().isEmpty() ? null : alert.owners())
                .text("link", alert.link())
                .text("author", alert.author());
        return WitnessJson.addTo(json, alert.witness());
    }

    public static Alert read(JsonValue json) {
        String type = json.get("type").text();
        if (!type.equals("alert")) {
            throw new IllegalArgumentException("expected an event of type \"alert\", not " + JsonText.quote(type));
        }
        return new Alert(
                json.get("topic").text(),
                (int) json.get("sequence").number(),
                (int) json.get("incident").number(),
                Instant.parse(json.get("time").text()),
                kind(json.get("kind").text()),
                path(json, "path"),
                path(json, "to"),
                json.get("message").text(),
                WitnessJson.in(json),
                json.find("producer").map(JsonValue::text).orElse(null),
                json.find("since").map(time -> Instant.parse(time.text())).orElse(null),
                json.find("owners").map(JsonValue::texts).orElse(List.of()),
                json.find("link").map(JsonValue::text).orElse(null),
                json.find("author").map(JsonValue::text).orElse(null));
    }

    private static AlertKind kind(String name) {
        try {
            return AlertKind.valueOf(name);
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException(
                    "unknown kind of alert " + JsonText.quote(name) + ", perhaps from a newer release", e);
        }
    }

    private static @Nullable SchemaPath path(JsonValue json, String name) {
        return json.find(name).map(path -> SchemaPath.parse(path.text())).orElse(null);
    }
}
