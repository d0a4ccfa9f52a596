package dev.tidemark.monitor;

import dev.tidemark.counts.Rules;
import dev.tidemark.json.JsonDocument;
import dev.tidemark.json.JsonObject;
import dev.tidemark.json.JsonValue;
import dev.tidemark.monitor.internal.state.Marks;
import dev.tidemark.monitor.internal.state.Marks.Mark;
import dev.tidemark.store.Document;
import dev.tidemark.store.DocumentType;
import dev.tidemark.store.Documents;
import dev.tidemark.store.SchemaStore;
import dev.tidemark.store.StoreConflictException;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.IntStream;

/**
 * Keeps a stream's last commit and its positions in one document, so that one write saves both or neither.
 *
 * <p>A folder can have more positions than are worth writing each time. When the document's grow large, they are copied
 * to a fixed number of shards, and later commits hold only those that have moved since.
 */
final class StoredCommitLog implements CommitLog {
    private static final int SHARDS = 32;
    private static final int MOST_RECENT_CHARS = 128 << 10;

    /**
     * The stream's document.
     *
     * @param sharded the sequence as of which the shards hold the positions, or 0 if there are no shards
     * @param recent the positions that have moved since then; an empty value stands for one that was removed
     */
    private record Head(Commit commit, Marks writers, long sharded, Map<String, String> recent) {}

    private record Shard(long sequence, Map<String, String> positions) {}

    private static final DocumentType<Shard> SHARD = JsonDocument.type(
            1,
            json -> new Shard(json.get("sequence").number(), positionsIn(json)),
            (shard, json) -> json.number("sequence", shard.sequence()).put("positions", shard.positions()));

    private final SchemaStore store;
    private final String stream;
    private final Rules rules;
    private final DocumentType<Head> type = JsonDocument.type(2, this::fromJson, this::toJson);
    private final String run = UUID.randomUUID().toString();
    private Head head = new Head(Commit.NONE, Marks.NONE, 0, Map.of());
    private long revision = Document.ABSENT;
    private Map<String, String> positions = Map.of();

    StoredCommitLog(SchemaStore store, String stream, Rules rules) {
        this.store = store;
        this.stream = stream;
        this.rules = rules;
    }

    static String name(String stream) {
        return "commits/" + stream;
    }

    static List<String> shardNames(String stream) {
        return IntStream.range(0, SHARDS)
                .mapToObj(shard -> "positions/" + shard + "/" + stream)
                .toList();
    }

    @Override
    public void load() {
        Optional<Document> stored = store.read(name(stream));
        while (Documents.revision(stored) != revision) {
            Head read = stored.map(document -> type.decode(name(stream), document))
                    .orElseGet(() -> new Head(Commit.NONE, Marks.NONE, 0, Map.of()));
            Map<String, String> older = new HashMap<>();
            boolean overtaken = false;
            for (String name : read.sharded() == 0 ? List.<String>of() : shardNames(stream)) {
                Shard shard = SHARD.find(store, name).orElse(new Shard(0, Map.of()));
                older.putAll(shard.positions());
                overtaken |= shard.sequence() > read.commit().sequence();
            }
            // A shard that is newer than the head would give a mix of two moments.
            Optional<Document> again = overtaken ? store.read(name(stream)) : stored;
            if (Documents.revision(again) == Documents.revision(stored)) {
                head = read;
                revision = Documents.revision(stored);
                positions = moved(older, read.recent());
            }
            stored = again;
        }
    }

    /** Returns positions after some have moved. An empty value removes one. */
    static Map<String, String> moved(Map<String, String> positions, Map<String, String> moves) {
        Map<String, String> after = new HashMap<>(positions);
        moves.forEach((key, value) -> after.compute(key, (unused, old) -> value.isEmpty() ? null : value));
        return Collections.unmodifiableMap(after);
    }

    @Override
    public Commit last() {
        return head.commit();
    }

    @Override
    public Map<String, String> positions() {
        return positions;
    }

    @Override
    public Mark mark(long sequence) {
        return Mark.ofStream(stream, sequence);
    }

    @Override
    public boolean hasTaken(long attempt) {
        return head.writers().cover(Mark.ofRun(run, attempt));
    }

    @Override
    public boolean tryAppend(long attempt, Commit next, Map<String, String> moved) {
        boolean large = head.recent().entrySet().stream()
                        .mapToLong(position -> position.getKey().length()
                                + (long) position.getValue().length())
                        .sum()
                > MOST_RECENT_CHARS;
        if (large) {
            copyToShards();
        }
        Map<String, String> recent = new TreeMap<>(large ? Map.of() : head.recent());
        recent.putAll(moved);
        long sharded = large ? head.commit().sequence() : head.sharded();
        if (sharded == 0) {
            recent.values().removeIf(String::isEmpty);
        }
        Head written = new Head(next, head.writers().with(Mark.ofRun(run, attempt)), sharded, recent);
        try {
            revision = store.write(name(stream), type.encode(written), revision);
        } catch (StoreConflictException e) {
            return false;
        }
        head = written;
        positions = moved.isEmpty() ? positions : moved(positions, moved);
        return true;
    }

    /** Copies only what is committed already, so it does no harm if the commit that follows fails. */
    private void copyToShards() {
        List<String> names = shardNames(stream);
        Map<String, Map<String, String>> moves = new TreeMap<>();
        head.recent()
                .forEach((key, value) -> moves.computeIfAbsent(
                                names.get(Math.floorMod(key.hashCode(), SHARDS)), unused -> new HashMap<>())
                        .put(key, value));
        long sequence = head.commit().sequence();
        moves.forEach((name, ofShard) -> SHARD.update(
                store,
                name,
                new Shard(0, Map.of()),
                shard ->
                        shard.sequence() >= sequence ? shard : new Shard(sequence, moved(shard.positions(), ofShard))));
    }

    private static Map<String, String> positionsIn(JsonValue json) {
        Map<String, String> positions = new TreeMap<>();
        json.get("positions").forEachMember((key, value) -> positions.put(key, value.text()));
        return positions;
    }

    private Head fromJson(JsonValue json) {
        Map<String, Commit.Sealed> sealed = new LinkedHashMap<>();
        json.get("sealed")
                .forEachMember((topic, row) -> sealed.put(
                        topic, new Commit.Sealed(row.get("sequence").number(), IntakeJson.read(row, rules))));
        Map<String, Intake> waiting = new LinkedHashMap<>();
        json.get("waiting").forEachMember((topic, row) -> waiting.put(topic, IntakeJson.read(row, rules)));
        return new Head(
                new Commit(json.get("sequence").number(), sealed, waiting),
                Marks.in(json),
                json.get("sharded").number(),
                positionsIn(json));
    }

    private void toJson(Head written, JsonObject json) {
        JsonObject sealed = new JsonObject();
        written.commit()
                .sealed()
                .forEach((topic, entry) -> sealed.put(
                        topic, IntakeJson.write(entry.intake(), rules).number("sequence", entry.sequence())));
        JsonObject waiting = new JsonObject();
        written.commit().waiting().forEach((topic, intake) -> waiting.put(topic, IntakeJson.write(intake, rules)));
        written.writers()
                .write(json.number("sequence", written.commit().sequence()).number("sharded", written.sharded()));
        json.put("positions", written.recent()).put("sealed", sealed).put("waiting", waiting);
    }
}
