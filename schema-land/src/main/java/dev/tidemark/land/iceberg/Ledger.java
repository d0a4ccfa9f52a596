package dev.tidemark.land.iceberg;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.exceptions.ValidationException;
import org.jspecify.annotations.Nullable;

/**
 * What a table knows of its own landing. It changes in the commit that adds the rows.
 *
 * <p>Each snapshot's summary has the positions that its rows moved, before and after. Snapshots expire, and those of
 * other writers have no such entry, so the table's properties carry the sum. If the table has been rolled back, the
 * moves of the abandoned snapshots are undone, and their records land again.
 *
 * @param number rises with each commit
 * @param writers the last commit of each recent run, by which it learns the outcome of one that got no answer
 * @param rejects the files that the last commit owes to the table of rejected records
 */
record Ledger(Map<String, String> positions, long number, Map<String, Long> writers, Owed rejects) {
    static final String POSITIONS = "tidemark.positions";
    static final String BEFORE = "tidemark.positions.before";
    static final String COMMIT = "tidemark.commit";

    /** Numbers all that landing keeps in a table's properties, and again all that it keeps in a snapshot's summary. */
    private static final String FORMAT = "tidemark.format";

    private static final String KNOWN_FORMAT = "1";
    private static final int MOST_WRITERS = 64;

    /** Data files, as Iceberg's JSON, for the table of this UUID. */
    record Owed(String table, List<JsonNode> files) {
        static final Owed NOTHING = new Owed("", List.of());

        Stream<String> locations() {
            return files.stream().map(file -> file.path("file-path").asText());
        }

        Owed plus(Owed later) {
            return later.table.equals(table)
                    ? new Owed(
                            table,
                            Stream.concat(files.stream(), later.files.stream()).toList())
                    : later.files.isEmpty() ? this : later;
        }
    }

    static Ledger of(TableMetadata table) {
        checkFormat(table.properties());
        JsonNode commit = StoredJson.parse(table.property(COMMIT, "{}"), COMMIT);
        Map<String, Long> writers = new LinkedHashMap<>();
        commit.path("writers")
                .properties()
                .forEach(run -> writers.put(run.getKey(), run.getValue().asLong()));
        List<JsonNode> files = new ArrayList<>();
        commit.path("rejects").path("files").forEach(files::add);
        return new Ledger(
                positions(table, commit.path("snapshot").asLong()),
                commit.path("number").asLong(),
                writers,
                new Owed(commit.path("rejects").path("table").asText(), files));
    }

    private static void checkFormat(Map<String, String> stored) {
        String format = stored.getOrDefault(FORMAT, KNOWN_FORMAT);
        if (!format.equals(KNOWN_FORMAT)) {
            throw new ValidationException(
                    "a newer release of Tidemark has landed in it, in format %s, and this one reads format %s; upgrade it",
                    format, KNOWN_FORMAT);
        }
    }

    private static Map<String, String> positions(TableMetadata table, long lastLanded) {
        List<Snapshot> history = ancestors(table, table.currentSnapshot());
        String stored = table.properties().get(POSITIONS);
        if (stored == null) {
            // Another writer has dropped the properties, so only the snapshots that are left can tell.
            Map<String, String> positions = new HashMap<>();
            for (int i = history.size() - 1; i >= 0; i--) {
                Moves.apply(inSummary(history.get(i), POSITIONS), positions);
            }
            return positions;
        }
        Map<String, String> positions = StoredJson.unpack(stored, POSITIONS);
        Set<Long> current = history.stream().map(Snapshot::snapshotId).collect(Collectors.toSet());
        List<Snapshot> landed = ancestors(table, table.snapshot(lastLanded));
        List<Snapshot> abandoned = landed.stream()
                .takeWhile(snapshot -> !current.contains(snapshot.snapshotId()))
                .toList();
        // With no snapshot in common the table was replaced, as by a copy of itself, or its history has expired.
        if (abandoned.size() < landed.size()) {
            abandoned.forEach(snapshot -> Moves.apply(inSummary(snapshot, BEFORE), positions));
        }
        return positions;
    }

    private static List<Snapshot> ancestors(TableMetadata table, @Nullable Snapshot newest) {
        List<Snapshot> found = new ArrayList<>();
        for (Snapshot snapshot = newest; snapshot != null; ) {
            found.add(snapshot);
            snapshot = snapshot.parentId() == null ? null : table.snapshot(snapshot.parentId());
        }
        return found;
    }

    private static Map<String, String> inSummary(Snapshot snapshot, String key) {
        Map<String, String> summary = Objects.requireNonNullElse(snapshot.summary(), Map.of());
        checkFormat(summary);
        return StoredJson.unpack(summary.getOrDefault(key, "{}"), key);
    }

    boolean hasTaken(String writer, long commit) {
        return writers.getOrDefault(writer, 0L) >= commit;
    }

    /** Returns what the snapshot with these moves says of them. */
    Map<String, String> summaryOf(Map<String, String> moved) {
        Map<String, String> before = new HashMap<>();
        moved.keySet().forEach(key -> before.put(key, positions.getOrDefault(key, "")));
        return Map.of(FORMAT, KNOWN_FORMAT, POSITIONS, StoredJson.pack(moved), BEFORE, StoredJson.pack(before));
    }

    Ledger next(Map<String, String> moved, String writer, long commit, Owed owed) {
        Map<String, String> after = new HashMap<>(positions);
        Moves.apply(moved, after);
        Map<String, Long> recent = new LinkedHashMap<>(writers);
        recent.remove(writer);
        recent.put(writer, commit);
        if (recent.size() > MOST_WRITERS) {
            recent.remove(recent.keySet().iterator().next());
        }
        // The clock keeps numbers rising for the table of rejected records, even if this table is made anew.
        return new Ledger(after, Math.max(number + 1, System.currentTimeMillis()), recent, owed);
    }

    Map<String, String> toProperties(long snapshotId) {
        ObjectNode commit = StoredJson.object().put("number", number).put("snapshot", snapshotId);
        writers.forEach(commit.putObject("writers")::put);
        if (!rejects.files().isEmpty()) {
            commit.putObject("rejects")
                    .put("table", rejects.table())
                    .putArray("files")
                    .addAll(rejects.files());
        }
        return Map.of(FORMAT, KNOWN_FORMAT, POSITIONS, StoredJson.pack(positions), COMMIT, commit.toString());
    }
}
