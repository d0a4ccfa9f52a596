package dev.tidemark.internal.state;

import dev.tidemark.internal.json.JsonObject;
import dev.tidemark.internal.json.JsonText;
import dev.tidemark.internal.json.JsonValue;
import dev.tidemark.note.Note;
import dev.tidemark.schema.SchemaPath;
import dev.tidemark.store.Document;
import dev.tidemark.store.SchemaStore;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.stream.Collectors;

/** The JSON of a note, and the document that holds a topic's notes. */
public final class NoteJson {
    private static final String PREFIX = "notes/";

    private NoteJson() {}

    public static String documentName(String topic) {
        return PREFIX + topic;
    }

    /** Returns the topics that have or once had a note, without reading any. */
    public static List<String> topics(SchemaStore store) {
        return Documents.names(store, PREFIX).stream()
                .map(name -> name.substring(PREFIX.length()))
                .toList();
    }

    public static JsonObject write(SchemaPath path, Note note) {
        return new JsonObject()
                .text("path", path.toString())
                .text("description", note.description())
                .json("owners", array(note.owners()))
                .json("tags", array(note.tags()));
    }

    public static byte[] encode(Map<SchemaPath, Note> notes) {
        StringJoiner rows = new StringJoiner(",\n", "[\n", "\n]");
        notes.forEach((path, note) -> rows.add(write(path, note).toString()));
        return Documents.bytes(Documents.create().json("notes", rows));
    }

    /** Returns the notes in their stored order, in a map that the caller may change. */
    public static Map<SchemaPath, Note> decode(String name, Document document) {
        return Documents.decode(name, document, json -> {
            Map<SchemaPath, Note> notes = new LinkedHashMap<>();
            json.get("notes")
                    .forEachElement(
                            row -> notes.put(SchemaPath.parse(row.get("path").text()), read(row)));
            return notes;
        });
    }

    private static Note read(JsonValue row) {
        return new Note(row.get("description").text(), texts(row.get("owners")), texts(row.get("tags")));
    }

    private static String array(List<String> texts) {
        return texts.stream().map(JsonText::quote).collect(Collectors.joining(",", "[", "]"));
    }

    private static List<String> texts(JsonValue array) {
        List<String> texts = new ArrayList<>();
        array.forEachElement(text -> texts.add(text.text()));
        return texts;
    }
}
