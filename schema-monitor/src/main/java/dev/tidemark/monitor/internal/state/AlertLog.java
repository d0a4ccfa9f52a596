package dev.tidemark.monitor.internal.state;

import dev.tidemark.alert.Alert;
import dev.tidemark.json.AlertJson;
import dev.tidemark.json.JsonDocument;
import dev.tidemark.json.JsonValue;
import dev.tidemark.status.Mute;
import dev.tidemark.store.Document;
import dev.tidemark.store.Documents;
import dev.tidemark.store.SchemaStore;
import dev.tidemark.store.StoreDamagedException;
import dev.tidemark.text.JsonText;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;

/**
 * A topic's alerts in the store.
 *
 * <p>New alerts are written in the same document as the detectors' state, so neither a crash nor a second instance can
 * duplicate or lose an alert. Before newer alerts replace them there, each is copied to a document of its own.
 *
 * @param last the sequence number of the latest alert, or 0
 * @param open the alerts that raised the incidents that have not been cleared
 * @param lastSeen the time of the latest record of each producer, and under the empty name of the topic
 * @param latest the alerts that may have no document of their own yet
 * @param mutes the latest, and all that are in force, in the order they were made
 * @param backSince for each incident whose mute is holding back an alert, when that began
 */
public record AlertLog(
        String topic,
        int last,
        List<Alert> open,
        Map<String, Instant> lastSeen,
        List<Alert> latest,
        List<Mute> mutes,
        Map<Integer, Instant> backSince) {
    public static final int FORMAT = 3;

    private static final String PREFIX = "alerts/";

    public static String name(String topic) {
        return PREFIX + topic;
    }

    public static String name(String topic, int sequence) {
        return "alert-log/" + sequence + "/" + topic;
    }

    /**
     * Returns the topics that have alert state. This includes a stream that is split into derived topics, though it has
     * no version itself.
     */
    public static List<String> topics(SchemaStore store) {
        return Documents.names(store, PREFIX).stream()
                .map(name -> name.substring(PREFIX.length()))
                .toList();
    }

    public static AlertLog of(SchemaStore store, String topic) {
        return of(topic, store.read(name(topic)));
    }

    public static AlertLog of(String topic, Optional<Document> stored) {
        return stored.map(document -> decode(topic, document, json -> decode(topic, json)))
                .orElseGet(() -> new AlertLog(topic, 0, List.of(), Map.of(), List.of(), List.of(), Map.of()));
    }

    /** Reads any part of a topic's document. */
    public static <T> T decode(String topic, Document document, Function<JsonValue, T> reader) {
        return JsonDocument.type(FORMAT, reader, (value, json) -> {}).decode(name(topic), document);
    }

    public static AlertLog decode(String topic, JsonValue json) {
        List<Alert> open = new ArrayList<>();
        json.get("open").forEachElement(incident -> open.add(AlertJson.read(incident.get("alert"))));
        List<Alert> latest = new ArrayList<>();
        json.get("latest").forEachElement(alert -> latest.add(AlertJson.read(alert)));
        Map<String, Instant> lastSeen = new TreeMap<>();
        json.find("lastSeen")
                .ifPresent(times ->
                        times.forEachMember((name, time) -> lastSeen.put(name, Instant.ofEpochMilli(time.number()))));
        List<Mute> mutes = new ArrayList<>();
        Map<Integer, Instant> backSince = new HashMap<>();
        List<JsonValue> held = json.find("held").map(JsonValue::elements).orElse(List.of());
        for (JsonValue stored : json.find("mutes").map(JsonValue::elements).orElse(List.of())) {
            Mute mute = Mute.fromJson(stored);
            mutes.add(mute);
            held.stream()
                    .filter(incident -> !Collections.disjoint(
                            incident.get("keys").texts(), stored.get("keys").texts()))
                    .findFirst()
                    .map(incident -> AlertJson.read(incident.get("alert")).since())
                    .ifPresent(since -> backSince.put(mute.incident(), since));
        }
        return new AlertLog(topic, (int) json.get("last").number(), open, lastSeen, latest, mutes, backSince);
    }

    /** Gives an alert its own document, unless it has one. */
    public static void archive(SchemaStore store, Alert alert) {
        Documents.tryWrite(
                store,
                name(alert.topic(), alert.sequence()),
                JsonDocument.bytes(AlertJson.write(alert)),
                Document.ABSENT);
    }

    /** Returns the document that stands for an alert that was lost to damage. */
    public static byte[] lost() {
        return JsonDocument.bytes(JsonDocument.create().put("lost", true));
    }

    /** Returns an alert whose number is at most {@link #last}, unless it was lost. */
    public Optional<Alert> get(SchemaStore store, int sequence) {
        String name = name(topic, sequence);
        return latest.stream()
                .filter(alert -> alert.sequence() == sequence)
                .findFirst()
                .or(() -> JsonDocument.decode(
                        name,
                        store.read(name)
                                .orElseThrow(() -> new StoreDamagedException(
                                        "The store is damaged: alert " + sequence + " of topic " + JsonText.quote(topic)
                                                + " is missing, though there are " + last)),
                        json -> json.find("lost").isPresent() ? Optional.empty() : Optional.of(AlertJson.read(json))));
    }
}
