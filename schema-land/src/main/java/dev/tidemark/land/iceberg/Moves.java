package dev.tidemark.land.iceberg;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** How the uncommitted records move a table's positions. An empty value stands for none. Not thread-safe. */
final class Moves {
    private final Map<String, String> from = new HashMap<>();
    private final Map<String, String> to = new HashMap<>();

    /** The keys that are positions. The others are notes, which may overwrite a rival's. */
    private final Set<String> guarded = new HashSet<>();

    /** Adds a batch's positions and notes, and applies them to those that its source {@code knew} before. */
    void add(Map<String, String> positions, Map<String, String> notes, Map<String, String> knew) {
        for (Map<String, String> changes : List.of(notes, positions)) {
            changes.forEach((key, value) -> {
                from.putIfAbsent(key, knew.getOrDefault(key, ""));
                to.put(key, value);
            });
            apply(changes, knew);
        }
        guarded.addAll(positions.keySet());
    }

    static void apply(Map<String, String> changes, Map<String, String> positions) {
        changes.forEach((key, value) -> positions.compute(key, (unused, old) -> value.isEmpty() ? null : value));
    }

    Map<String, String> to() {
        return to;
    }

    /** Returns whether the records start exactly where a table's end. */
    boolean follow(Map<String, String> stored) {
        return guarded.stream().allMatch(key -> stored.getOrDefault(key, "").equals(from.get(key)));
    }
}
