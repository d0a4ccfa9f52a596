package dev.tidemark.registry;

import dev.tidemark.json.JsonDocument;
import dev.tidemark.json.JsonObject;
import dev.tidemark.json.JsonValue;
import dev.tidemark.store.Document;
import dev.tidemark.store.Documents;
import dev.tidemark.store.SchemaStore;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * The document that says where the log starts, and which parts hold the state before that. A part has a {@linkplain
 * LogLines line} for each schema with its versions, in the order in which they were first written, and other state
 * comes last. Each attempt to write a snapshot has its own id, so no part's name is ever used twice.
 *
 * @param nextSegment the first segment that it does not cover
 * @param firstSegments for each part, the segment in which its first line was first written
 * @param bytes {@link RegistryState#bytes} of the state that it holds
 */
record Snapshot(String id, long nextSegment, List<Long> firstSegments, long bytes, long revision) {
    static final String NAME = "registry/snapshot";
    static final String PARTS = "registry/snapshots/";
    static final Snapshot NONE = new Snapshot("", 1, List.of(), 0, Document.ABSENT);

    private static final int FORMAT = 1;

    static Snapshot read(SchemaStore store) {
        return store.read(NAME)
                .map(document -> JsonDocument.parse(NAME, document.content(), json -> {
                    Documents.requireFormat(NAME, json.get("format").number(), FORMAT);
                    return new Snapshot(
                            json.get("id").text(),
                            json.get("nextSegment").number(),
                            EntryJson.list(json.get("parts"), JsonValue::number),
                            json.get("bytes").number(),
                            document.revision());
                }))
                .orElse(NONE);
    }

    static byte[] line(LogPosition at, List<Entry> entries) {
        return LogLines.line(new JsonObject().put("at", EntryJson.writePosition(at)), entries);
    }

    /** Returns a part's content without the schemas that were first written at some positions. */
    static byte[] erase(String name, byte[] content, Map<LogPosition, Optional<Entry.SchemaErased>> erasures) {
        List<byte[]> lines = LogLines.split(name, content, 0);
        lines.replaceAll(line -> {
            LogPosition at = JsonDocument.parse(name, line, Snapshot::position);
            return erasures.containsKey(at)
                    ? LogLines.erase(name, line, erasures.getOrDefault(at, Optional.empty()))
                    : line;
        });
        return LogLines.join(lines);
    }

    /** Writes this document, unless it has changed since its revision. */
    boolean publish(SchemaStore store) {
        JsonObject json = new JsonObject()
                .number("format", FORMAT)
                .text("id", id)
                .number("nextSegment", nextSegment)
                .put("parts", firstSegments)
                .number("bytes", bytes);
        return Documents.tryWrite(store, NAME, JsonDocument.bytes(json), revision);
    }

    List<String> parts() {
        return IntStream.range(0, firstSegments.size()).mapToObj(this::part).toList();
    }

    /** Returns the parts that may have a line which was first written in a segment. */
    List<String> partsFrom(long segment) {
        return IntStream.range(0, firstSegments.size())
                .filter(i -> firstSegments.get(i) <= segment
                        && (i + 1 == firstSegments.size() || firstSegments.get(i + 1) >= segment))
                .mapToObj(this::part)
                .toList();
    }

    /** Returns the state that it holds, or empty if a newer snapshot has replaced it meanwhile. */
    Optional<RegistryState> load(SchemaStore store) {
        RegistryState state = new RegistryState(new RegistryHistory(store, nextSegment));
        for (String name : parts()) {
            List<byte[]> lines = store.read(name)
                    .map(part -> LogLines.split(name, part.content(), 0))
                    .orElse(List.of());
            if (lines.isEmpty()) {
                if (read(store).id.equals(id)) {
                    throw LogLines.fault(name, "it is missing or empty; restore it from a backup");
                }
                return Optional.empty();
            }
            for (byte[] line : lines) {
                LogLines.parse(name, line, (json, entries) -> {
                    LogPosition at = position(json);
                    entries.forEach(entry -> entry.applyTo(state, at));
                    return at;
                });
            }
        }
        return Optional.of(state);
    }

    private static LogPosition position(JsonValue line) {
        return EntryJson.readPosition(line.get("at"));
    }

    private String part(int index) {
        return PARTS + id + "/" + (index + 1);
    }
}
