package dev.tidemark.activity;

import dev.tidemark.json.JsonObject;
import dev.tidemark.json.JsonValue;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.UnaryOperator;

/** How many records each producer of a topic has written with each registered schema, and when last. Not thread-safe. */
public final class SchemaUses {
    /** A producer that registers a schema for each message must not fill the store. */
    private static final int MOST_OF_A_PRODUCER = 50;

    /** One producer's use of one schema. */
    public record Use(SchemaLabel schema, long records, Instant lastSeen) {}

    private static final class Tally {
        long records;
        long last;
    }

    private final Map<String, Map<SchemaLabel, Tally>> byProducer = new HashMap<>();

    void add(String producer, SchemaLabel schema, long records, long time) {
        Tally tally = byProducer
                .computeIfAbsent(producer, unused -> new HashMap<>())
                .computeIfAbsent(schema, unused -> new Tally());
        tally.records += records;
        tally.last = Math.max(tally.last, time);
    }

    /** Adds other uses, each under the name that its producer is kept under. */
    public void add(SchemaUses more, UnaryOperator<String> keptName) {
        more.byProducer.forEach((producer, tallies) -> {
            String name = keptName.apply(producer);
            tallies.forEach((schema, tally) -> add(name, schema, tally.records, tally.last));
        });
    }

    /** Forgets all other producers, and the schemas that a producer with too many has used least lately. */
    public void keepOnly(Set<String> producers) {
        byProducer.keySet().retainAll(producers);
        byProducer.forEach((producer, tallies) ->
                of(producer).stream().skip(MOST_OF_A_PRODUCER).forEach(use -> tallies.remove(use.schema())));
    }

    public boolean isEmpty() {
        return byProducer.isEmpty();
    }

    /** Returns whether any record has named a schema. */
    public boolean hasSchemas() {
        return byProducer.values().stream()
                .flatMap(tallies -> tallies.keySet().stream())
                .anyMatch(schema -> !schema.equals(SchemaLabel.NONE));
    }

    /** Returns a producer's uses, the latest first. */
    public List<Use> of(String producer) {
        return byProducer.getOrDefault(producer, Map.of()).entrySet().stream()
                .map(each ->
                        new Use(each.getKey(), each.getValue().records, Instant.ofEpochMilli(each.getValue().last)))
                .sorted(Comparator.comparing(Use::lastSeen)
                        .reversed()
                        .thenComparing(use -> use.schema().id()))
                .toList();
    }

    /** Adds the key {@code schemas} to a stored object, unless there are none. */
    public void write(JsonObject document) {
        JsonObject producers = new JsonObject();
        new TreeSet<>(byProducer.keySet())
                .forEach(producer -> producers.array(
                        producer,
                        of(producer),
                        use -> new JsonObject()
                                .text("id", use.schema().id())
                                .text("type", use.schema().type())
                                .number("records", use.records())
                                .number("last", use.lastSeen().toEpochMilli())));
        document.put("schemas", isEmpty() ? null : producers);
    }

    public void read(JsonValue document) {
        document.find("schemas")
                .ifPresent(producers -> producers.forEachMember((producer, uses) -> uses.forEachElement(use -> add(
                        producer,
                        new SchemaLabel(use.get("id").text(), use.get("type").text()),
                        use.get("records").number(),
                        use.get("last").number()))));
    }
}
