package dev.tidemark.server;

import dev.tidemark.schema.Change;
import dev.tidemark.schema.Kind;
import dev.tidemark.schema.Schema;
import dev.tidemark.schema.SchemaPath;
import dev.tidemark.server.internal.Caller;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What the catalog keeps of one version: enough to list and to search it.
 *
 * @param time when the version was created; null for a subject
 * @param gravest the first of the version's most severe changes
 * @param places the schema's paths; empty if the schema cannot be read
 * @param referenced the other subjects that the paths and changes may come from
 */
record VersionSummary(
        int version,
        @Nullable Instant time,
        int changes,
        @Nullable Change gravest,
        List<Place> places,
        List<String> referenced) {
    /** A path, with its last name in lower case. */
    record Place(SchemaPath path, String name, Kind kind) {
        static Place of(SchemaPath path, Kind kind) {
            return new Place(path, path.name().toLowerCase(Locale.ROOT), kind);
        }
    }

    static VersionSummary of(
            int version,
            @Nullable Instant time,
            List<Change> changes,
            Optional<Schema> schema,
            List<String> referenced) {
        List<Place> places = new ArrayList<>();
        schema.ifPresent(root -> root.walk((path, at, field) -> places.add(Place.of(path, at.type()))));
        Change gravest = changes.stream().min(Change.WORST_FIRST).orElse(null);
        return new VersionSummary(version, time, changes.size(), gravest, places, referenced);
    }

    /** Returns this without its paths and changes, if they may come from a subject that the caller cannot read. */
    VersionSummary shownTo(Caller caller) {
        return referenced.stream().allMatch(caller::mayRead)
                ? this
                : new VersionSummary(version, time, 0, null, List.of(), List.of());
    }
}
