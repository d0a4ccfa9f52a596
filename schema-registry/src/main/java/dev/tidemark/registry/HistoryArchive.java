package dev.tidemark.registry;

import dev.tidemark.json.JsonDocument;
import dev.tidemark.json.JsonObject;
import dev.tidemark.json.JsonValue;
import dev.tidemark.registry.RegistryChange.Action;
import dev.tidemark.store.Document;
import dev.tidemark.store.Documents;
import dev.tidemark.store.SchemaStore;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * The history of a run of segments, with no schema's text. Its document is named after the segment that follows the
 * run, and names the run's first, so the archives form a chain back from a snapshot. Whoever writes one has replayed
 * the same log, so an archive that a failed compaction has left is as good as any.
 *
 * @param retired the fingerprint of each id that was deleted permanently
 */
record HistoryArchive(long firstSegment, List<RegistryChange> changes, Map<ContextId, String> retired) {
    private static final String PREFIX = "registry/history/";
    private static final int FORMAT = 1;

    static HistoryArchive from(long firstSegment) {
        return new HistoryArchive(firstSegment, new ArrayList<>(), new LinkedHashMap<>());
    }

    static HistoryArchive before(SchemaStore store, long nextSegment) {
        String name = PREFIX + nextSegment;
        Document document =
                store.read(name).orElseThrow(() -> LogLines.fault(name, "it is missing; restore it from a backup"));
        return JsonDocument.parse(name, document.content(), json -> {
            Documents.requireFormat(name, json.get("format").number(), FORMAT);
            HistoryArchive archive = from(json.get("firstSegment").number());
            if (archive.firstSegment >= nextSegment) {
                throw new IllegalArgumentException("it ends before it starts");
            }
            json.get("changes").forEachElement(change -> archive.changes.add(readChange(change)));
            json.get("retired")
                    .forEachElement(id -> archive.retired.put(
                            EntryJson.readId(id, "id"), id.get("fingerprint").text()));
            return archive;
        });
    }

    /** Stores it, unless an archive already ends there. */
    void write(SchemaStore store, long nextSegment) {
        JsonObject json = new JsonObject()
                .number("format", FORMAT)
                .number("firstSegment", firstSegment)
                .array("changes", changes, HistoryArchive::writeChange)
                .array(
                        "retired",
                        retired.entrySet(),
                        id -> EntryJson.withId(new JsonObject(), "id", id.getKey())
                                .text("fingerprint", id.getValue()));
        Documents.tryWrite(store, PREFIX + nextSegment, JsonDocument.bytes(json), Document.ABSENT);
    }

    private static JsonObject writeChange(RegistryChange change) {
        JsonObject json = new JsonObject()
                .text("action", change.action().name())
                .text("subject", change.subject())
                .put("versions", change.versions())
                .text("value", change.value());
        return EntryJson.withAuthor(json, change.by());
    }

    private static RegistryChange readChange(JsonValue json) {
        return new RegistryChange(
                Action.valueOf(json.get("action").text()),
                json.find("subject").map(JsonValue::text).orElse(null),
                EntryJson.list(json.get("versions"), EntryJson::integer),
                json.find("value").map(JsonValue::text).orElse(null),
                EntryJson.readAuthor(json));
    }
}
