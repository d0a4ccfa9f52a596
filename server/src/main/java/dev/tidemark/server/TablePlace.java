package dev.tidemark.server;

import dev.tidemark.internal.fs.Locations;
import dev.tidemark.internal.json.JsonObject;
import dev.tidemark.internal.json.JsonValue;
import dev.tidemark.internal.state.Documents;
import dev.tidemark.store.SchemaStore;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Where a crawl found a topic's data. It is read from the crawler's document, since the crawler itself brings Hadoop.
 *
 * @param location its folders, with a wildcard for each level of partitions
 * @param state {@code deprecated} or {@code deleted}, if its data is gone
 */
record TablePlace(String location, @Nullable String state) {
    private static final String DOCUMENT = "crawl/tables";
    private static final Set<String> GONE = Set.of("deprecated", "deleted");

    static Map<String, TablePlace> byTopic(SchemaStore store) {
        return store.read(DOCUMENT)
                .map(document -> Documents.decode(DOCUMENT, document, TablePlace::decode))
                .orElse(Map.of());
    }

    private static Map<String, TablePlace> decode(JsonValue json) {
        Map<String, TablePlace> tables = new HashMap<>();
        json.get("tables").forEachMember((topic, table) -> {
            String location = Locations.child(
                    table.get("root").text(), pattern(table.get("layout").text()));
            String state = table.get("state").text().toLowerCase(Locale.ROOT);
            tables.put(topic, new TablePlace(location, GONE.contains(state) ? state : null));
        });
        return tables;
    }

    /** The crawler stores the level {@code day=*} as {@code _day}, and {@code *} as {@code _}. */
    private static String pattern(String layout) {
        return layout.replaceAll("(?<=^|/)_([^/]+)", "$1=*").replaceAll("(?<=^|/)_(?=/|$)", "*");
    }

    JsonObject addTo(JsonObject json) {
        return json.text("location", location).text("state", state);
    }
}
