package dev.tidemark.lake;

import dev.tidemark.json.JsonDocument;
import dev.tidemark.json.JsonObject;
import dev.tidemark.json.JsonValue;
import dev.tidemark.json.Timestamps;
import dev.tidemark.schema.SchemaPath;
import dev.tidemark.store.DocumentType;
import dev.tidemark.store.Documents;
import dev.tidemark.store.SchemaStore;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * What has landed in an Iceberg table, for those who cannot reach its catalog. It is noted after each commit, so a crash
 * between the two leaves that commit's numbers out.
 *
 * @param topics those whose records it takes
 * @param committed the time of its last commit that had records
 * @param newest the latest {@code _time} of that commit's rows, or else of an earlier one's; null before any row
 * @param rescued how many values went to {@code _rescued}, for the first thousand paths
 */
public record LandedTable(
        String name,
        Set<String> topics,
        Instant committed,
        @Nullable Instant newest,
        long rows,
        long rejected,
        Map<SchemaPath, Long> rescued) {
    private static final String PREFIX = "landed/";
    private static final int MOST_PATHS = 1000;
    private static final DocumentType<LandedTable> TYPE =
            JsonDocument.type(1, LandedTable::fromJson, LandedTable::write);

    /** Returns the tables that a topic lands in. */
    public static List<LandedTable> of(SchemaStore store, String topic) {
        return Documents.names(store, PREFIX).stream()
                .flatMap(name -> TYPE.find(store, name).stream())
                .filter(table -> table.topics.contains(topic))
                .toList();
    }

    /** Returns how old the newest row was when it was committed. */
    public Optional<Duration> lag() {
        return Optional.ofNullable(newest)
                .map(time -> time.isAfter(committed) ? Duration.ZERO : Duration.between(time, committed));
    }

    /** Adds these numbers to those that the store has of the table. */
    public void addTo(SchemaStore store) {
        TYPE.update(
                store,
                PREFIX + name,
                new LandedTable(name, Set.of(), committed, null, 0, 0, Map.of()),
                stored -> stored.plus(this));
    }

    public LandedTable plus(LandedTable later) {
        Set<String> allTopics = new TreeSet<>(topics);
        allTopics.addAll(later.topics);
        return new LandedTable(
                name,
                allTopics,
                later.committed,
                later.newest == null ? newest : later.newest,
                rows + later.rows,
                rejected + later.rejected,
                sumRescued(rescued, later.rescued));
    }

    /** Adds up two counts of rescued values, for the first thousand paths. */
    public static Map<SchemaPath, Long> sumRescued(Map<SchemaPath, Long> earlier, Map<SchemaPath, Long> later) {
        Map<SchemaPath, Long> all = new LinkedHashMap<>(earlier);
        later.forEach((path, values) -> {
            if (all.size() < MOST_PATHS || all.containsKey(path)) {
                all.merge(path, values, Long::sum);
            }
        });
        return all;
    }

    public JsonObject toJson() {
        return write(new JsonObject())
                .put("lagMillis", lag().map(Duration::toMillis).orElse(null));
    }

    private JsonObject write(JsonObject json) {
        return json.text("name", name)
                .put("topics", topics)
                .text("committed", Timestamps.format(committed))
                .text("newest", newest == null ? null : Timestamps.format(newest))
                .number("rows", rows)
                .number("rejected", rejected)
                .put("rescued", rescued);
    }

    private static LandedTable fromJson(JsonValue json) {
        Map<SchemaPath, Long> rescued = new LinkedHashMap<>();
        json.get("rescued").forEachMember((path, values) -> rescued.put(SchemaPath.parse(path), values.number()));
        return new LandedTable(
                json.get("name").text(),
                new TreeSet<>(json.get("topics").texts()),
                Instant.parse(json.get("committed").text()),
                json.find("newest").map(time -> Instant.parse(time.text())).orElse(null),
                json.get("rows").number(),
                json.get("rejected").number(),
                rescued);
    }
}
