package dev.tidemark.publish.basic;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidemark.alert.Alert;
import dev.tidemark.json.JsonObject;
import dev.tidemark.json.Timestamps;
import dev.tidemark.schema.Severity;
import dev.tidemark.text.JsonText;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** An alert as a body for PagerDuty's Events API v2. Every text is cut, which keeps it far below the API's 512 KB. */
final class PagerDutyEvent {
    /** The API allows 1,024 characters. That many bytes are within the limit however it counts them. */
    private static final int SUMMARY_BYTES = 1_024;

    private static final int LABEL_BYTES = 255;
    private static final int DETAIL_BYTES = 8_000;
    private static final String ELLIPSIS = "...";

    private PagerDutyEvent() {}

    static String of(Alert alert, String routingKey) {
        JsonObject event = new JsonObject()
                .text("routing_key", routingKey)
                .text("event_action", alert.isCleared() ? "resolve" : "trigger")
                .text("dedup_key", dedupKey(alert));
        if (alert.isCleared()) {
            return event.toString();
        }
        event.put("payload", payload(alert)).text("client", "Tidemark");
        if (alert.link() != null) {
            JsonObject link = new JsonObject().text("href", alert.link()).text("text", "Open in Tidemark");
            event.text("client_url", alert.link()).put("links", List.of(link));
        }
        return event.toString();
    }

    /**
     * Returns the key that an incident's start and end share. Two installations, or a store that was emptied, give out
     * the same incident numbers, so the key also depends on when the incident began and on the server's address.
     * Changing how it is made would leave open whatever was triggered before the upgrade.
     */
    private static String dedupKey(Alert alert) {
        String incident = JsonText.quote(alert.topic()) + " " + alert.incident() + " "
                + alert.kind().name() + " " + alert.since() + " " + alert.link();
        return "tidemark-" + UUID.nameUUIDFromBytes(incident.getBytes(UTF_8));
    }

    private static JsonObject payload(Alert alert) {
        String topic = JsonText.printable(alert.topic());
        String source = cut(topic, LABEL_BYTES);
        String producer = alert.producer() == null ? null : JsonText.printable(alert.producer());
        JsonObject details = new JsonObject()
                .text("topic", detail(topic))
                .number("incident", alert.incident())
                .text("message", detail(alert.message()))
                .text("path", detail(alert.path()))
                .text("to", detail(alert.to()))
                .text("producer", detail(producer))
                .text("since", alert.since() == null ? null : Timestamps.format(alert.since()))
                .text("owners", alert.owners().isEmpty() ? null : detail(String.join(", ", alert.owners())))
                .text("witness", detail(alert.witness()));
        return new JsonObject()
                .text("summary", cut(source + ": " + alert.message(), SUMMARY_BYTES))
                .text("source", source)
                .text("severity", severity(alert.severity()))
                .text("timestamp", Timestamps.format(alert.time()))
                .text("class", alert.kind().name())
                .text(
                        "component",
                        alert.path() == null ? null : cut(alert.path().toString(), LABEL_BYTES))
                .text("group", producer == null ? null : cut(producer, LABEL_BYTES))
                .put("custom_details", details);
    }

    private static String severity(Severity severity) {
        return switch (severity) {
            case BREAKING -> "critical";
            case WARNING -> "warning";
            case INFO -> "info";
        };
    }

    private static @Nullable String detail(@Nullable Object value) {
        return value == null ? null : cut(value.toString(), DETAIL_BYTES);
    }

    private static String cut(String text, int mostBytes) {
        if (text.getBytes(UTF_8).length <= mostBytes) {
            return text;
        }
        // The encoder stops before the first character that does not fit whole.
        CharBuffer rest = CharBuffer.wrap(text);
        UTF_8.newEncoder().encode(rest, ByteBuffer.allocate(mostBytes - ELLIPSIS.length()), true);
        return text.substring(0, rest.position()) + ELLIPSIS;
    }
}
