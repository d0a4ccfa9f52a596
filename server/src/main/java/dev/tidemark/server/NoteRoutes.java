package dev.tidemark.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidemark.json.JsonCursor;
import dev.tidemark.json.JsonObject;
import dev.tidemark.json.Timestamps;
import dev.tidemark.note.Note;
import dev.tidemark.note.NoteEdit;
import dev.tidemark.note.TopicNotes;
import dev.tidemark.schema.Schema;
import dev.tidemark.schema.SchemaPath;
import dev.tidemark.server.internal.Answer;
import dev.tidemark.server.internal.Call;
import dev.tidemark.server.internal.HttpError;
import dev.tidemark.server.internal.Parameter;
import dev.tidemark.server.internal.Route;
import dev.tidemark.server.internal.RouteGroup;
import dev.tidemark.store.Authorship;
import dev.tidemark.store.SchemaStore;
import dev.tidemark.text.Failures;
import dev.tidemark.text.JsonText;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Consumer;

/** The descriptions, owners and tags of a topic and its paths. */
record NoteRoutes(SchemaStore store, Consumer<String> onEdit) implements RouteGroup {
    private static final Parameter PATH =
            Parameter.text("path", "Required: the path, as in $.customer.id, or $ for the topic itself.");
    private static final Parameter DELETED =
            Parameter.flag("deleted", "Include the removed notes, with who removed them.");

    private static final String CONDITIONS =
            " With If-Match: its etag, or If-None-Match: *, a note that has changed meanwhile gets 412.";

    @Override
    public List<Route> routes() {
        return List.of(
                Route.of("GET /api/v1/topics/{topic}/notes", "List the notes on a topic and its paths.")
                        .query(DELETED)
                        .answers("Notes", this::list),
                Route.of("PUT /api/v1/topics/{topic}/notes", "Set the note of a path." + CONDITIONS)
                        .query(PATH)
                        .takes("NoteText")
                        .answers("Note", call -> edit(call, call.body(NoteRoutes::read))),
                Route.of("DELETE /api/v1/topics/{topic}/notes", "Remove the note of a path." + CONDITIONS)
                        .query(PATH)
                        .answers("Note", call -> edit(call, Note.NONE)));
    }

    private Answer list(Call call) {
        Schema current = current(call);
        boolean deleted = call.flag(DELETED);
        return Answer.json(notes(call).edits().entrySet().stream()
                .filter(entry -> deleted || !entry.getValue().note().isEmpty())
                .map(entry -> json(entry.getKey(), entry.getValue(), current))
                .toList());
    }

    private Answer edit(Call call, Note note) {
        Schema current = current(call);
        SchemaPath path = path(call);
        try {
            if (!write(call, path, note)) {
                throw new HttpError(412, "The note of " + path + " has changed since it was read; nothing was saved");
            }
        } catch (NoSuchElementException e) {
            throw new HttpError(40403, Failures.describe(e));
        } catch (IllegalArgumentException e) {
            throw new HttpError(413, Failures.describe(e));
        }
        onEdit.accept(call.path("topic"));
        // The stored edit is another's if they wrote the same note first, or have changed it already.
        NoteEdit edit = Optional.ofNullable(notes(call).edits().get(path))
                .filter(stored -> stored.note().equals(note))
                .orElse(new NoteEdit(note, null));
        return new Answer(json(path, edit, current).toString(), null, Map.of("ETag", etag(path, note)));
    }

    private boolean write(Call call, SchemaPath path, Note note) {
        TopicNotes notes = notes(call);
        Optional<String> oneOf = call.header("If-Match");
        Optional<String> noneOf = call.header("If-None-Match");
        if (oneOf.isEmpty() && noneOf.isEmpty()) {
            notes.put(path, note);
            return true;
        }
        Note stored = notes.read().getOrDefault(path, Note.NONE);
        boolean holds = oneOf.map(tags -> matches(tags, path, stored)).orElse(true)
                && !noneOf.map(tags -> matches(tags, path, stored)).orElse(false);
        // A retry after a lost response finds its own note already stored, and must succeed.
        return (holds || stored.equals(note)) && notes.replace(path, stored, note);
    }

    private static boolean matches(String tags, SchemaPath path, Note stored) {
        return tags.equals("*")
                ? !stored.isEmpty()
                : Arrays.stream(tags.split(",")).map(String::strip).anyMatch(etag(path, stored)::equals);
    }

    /** Returns the ETag, which depends only on this path and its note, so edits of other paths leave it valid. */
    private static String etag(SchemaPath path, Note note) {
        return "\"" + UUID.nameUUIDFromBytes(json(path, note).toString().getBytes(UTF_8)) + "\"";
    }

    private static JsonObject json(SchemaPath path, Note note) {
        return new JsonObject()
                .text("path", path.toString())
                .text("description", note.description())
                .put("owners", note.owners())
                .put("tags", note.tags());
    }

    private static JsonObject json(SchemaPath path, NoteEdit edit, Schema current) {
        JsonObject json = json(path, edit.note())
                .put("inSchema", current.at(path).isPresent())
                .text("etag", etag(path, edit.note()));
        Authorship by = edit.by();
        return by == null ? json : json.text("author", by.author()).text("time", Timestamps.format(by.time()));
    }

    private TopicNotes notes(Call call) {
        return TopicNotes.of(store, call.path("topic")).as(call.caller().name());
    }

    private Schema current(Call call) {
        return store.current(call.path("topic"))
                .orElseThrow(() -> new HttpError(40401, "Topic " + JsonText.quote(call.path("topic")) + " not found"))
                .schema();
    }

    private static SchemaPath path(Call call) {
        String text = call.text(PATH)
                .orElseThrow(
                        () -> new HttpError(400, "Give a path, as in ?path=$.id, or ?path=$ for the topic itself"));
        return PageRoutes.path(text);
    }

    private static Note read(JsonCursor cursor) {
        StringBuilder description = new StringBuilder();
        List<String> owners = new ArrayList<>();
        List<String> tags = new ArrayList<>();
        cursor.forEachMember(key -> {
            switch (key) {
                case "description" -> description.replace(0, description.length(), cursor.text());
                case "owners" -> readTexts(cursor, owners);
                case "tags" -> readTexts(cursor, tags);
                // A note can be sent back as it was served.
                case "path", "inSchema", "etag", "author", "time" -> cursor.skip();
                // Ignoring a misspelt member would silently erase that part of the note.
                default -> throw cursor.error("a note has description, owners and tags, not " + JsonText.quote(key));
            }
        });
        return new Note(description.toString(), owners, tags);
    }

    private static void readTexts(JsonCursor cursor, List<String> texts) {
        cursor.expectArray();
        while (cursor.nextItem()) {
            texts.add(cursor.text());
        }
    }
}
