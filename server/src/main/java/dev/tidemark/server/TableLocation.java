package dev.tidemark.server;

import dev.tidemark.fs.Locations;
import dev.tidemark.json.JsonObject;
import dev.tidemark.lake.KnownTable;
import dev.tidemark.lake.TableDocument;
import dev.tidemark.store.SchemaStore;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Where a crawl found a topic's data.
 *
 * @param location its folders, with a wildcard for each level of partitions
 * @param state {@code deprecated} or {@code deleted}, if its data is gone
 */
record TableLocation(String location, @Nullable String state, List<String> partitionKeys) {
    static Map<String, TableLocation> byTopic(SchemaStore store) {
        return TableDocument.read(store).stream()
                .collect(Collectors.toMap(KnownTable::name, TableLocation::of, (first, second) -> second));
    }

    private static TableLocation of(KnownTable table) {
        String state = switch (table.state()) {
            case NAMED, LIVE -> null;
            case DEPRECATED -> "deprecated";
            case DELETED -> "deleted";
        };
        return new TableLocation(
                Locations.child(table.root(), table.layout().toString()),
                state,
                table.layout().keys());
    }

    JsonObject addTo(JsonObject json) {
        return json.text("location", location).text("state", state);
    }
}
