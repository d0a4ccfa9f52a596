package dev.tidemark.server;

import dev.tidemark.alert.Alert;
import dev.tidemark.history.Incident;
import dev.tidemark.json.AlertJson;
import dev.tidemark.json.ChangeJson;
import dev.tidemark.json.JsonObject;
import dev.tidemark.json.Timestamps;
import dev.tidemark.note.Note;
import dev.tidemark.schema.Kind;
import dev.tidemark.schema.SchemaPath;
import dev.tidemark.server.internal.Caller;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A topic, a crawled table or a subject, as the catalog lists it.
 *
 * @param outline a summary of the latest version; null if that is unreadable, or for a stream that is split into
 *     derived topics and so has only alerts
 * @param incidents those that were open or muted when it was read, worst first
 * @param problems an error message for each part that could not be read
 */
record CatalogEntry(
        String type,
        String name,
        @Nullable VersionSummary outline,
        List<Incident> incidents,
        Map<SchemaPath, Note> notes,
        @Nullable TableLocation table,
        List<String> problems) {
    static final String TOPIC = "topic";
    static final String TABLE = "table";
    static final String SUBJECT = "subject";

    CatalogEntry shownTo(Caller caller) {
        if (problems.isEmpty() && (outline == null || outline.referenced().isEmpty())) {
            return this;
        }
        return new CatalogEntry(
                type,
                name,
                outline == null ? null : outline.shownTo(caller),
                incidents,
                notes,
                table,
                caller.problems(problems));
    }

    Instant changed() {
        return outline == null || outline.time() == null ? Instant.MIN : outline.time();
    }

    /** Returns the alerts that raised the open incidents, worst first. */
    List<Alert> alerts() {
        return incidents.stream()
                .filter(incident -> incident.cleared() == null)
                .map(Incident::raised)
                .toList();
    }

    /** Returns the paths to search: those of the latest version, and a table's partition columns. */
    List<VersionSummary.Place> places() {
        List<VersionSummary.Place> own = outline == null ? List.of() : outline.places();
        return table == null
                ? own
                : Stream.concat(
                                own.stream(),
                                table.partitionKeys().stream()
                                        .map(key -> VersionSummary.Place.of(
                                                SchemaPath.root().field(key), Kind.STRING))
                                        .filter(key -> own.stream()
                                                .noneMatch(place -> place.path().equals(key.path()))))
                        .toList();
    }

    Note note(SchemaPath path) {
        return notes.getOrDefault(path, Note.NONE);
    }

    JsonObject toJson() {
        JsonObject json = new JsonObject().text("type", type).text("name", name);
        if (outline != null) {
            json.number("version", outline.version()).number("changes", outline.changes());
            if (!outline.places().isEmpty()) {
                json.number("paths", places().size());
            }
            if (outline.time() != null) {
                json.text("time", Timestamps.format(outline.time()));
            }
            if (outline.gravest() != null) {
                json.put("change", ChangeJson.write(outline.gravest()));
            }
        }
        if (table != null) {
            table.addTo(json);
        }
        if (!problems.isEmpty()) {
            json.put("problems", problems);
        }
        return addNote(json, note(SchemaPath.root())).array("alerts", alerts(), AlertJson::write);
    }

    static JsonObject addNote(JsonObject json, Note note) {
        return json.text("description", note.description())
                .put("owners", note.owners())
                .put("tags", note.tags());
    }
}
