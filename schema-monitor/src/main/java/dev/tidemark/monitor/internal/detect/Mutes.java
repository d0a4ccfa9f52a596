package dev.tidemark.monitor.internal.detect;

import dev.tidemark.alert.AlertKind;
import dev.tidemark.json.JsonObject;
import dev.tidemark.json.JsonValue;
import dev.tidemark.status.Mute;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A topic's mutes, each with the findings that it covers. */
final class Mutes {
    /** Older ones are kept only while they are in force. */
    private static final int MOST_REMEMBERED = 50;

    private record Entry(Mute mute, String kind, Set<String> keys) {}

    private final List<Entry> entries = new ArrayList<>();

    /** Returns whether an incident has been muted, now or before. */
    boolean knows(int incident) {
        return entries.stream().anyMatch(entry -> entry.mute().incident() == incident);
    }

    /**
     * Adds a mute, which takes the place of the incident's last, and covers what that did too.
     *
     * @param kind that of the incident, or null if it has cleared since it was last muted
     */
    void add(Mute mute, @Nullable AlertKind kind, Set<String> keys) {
        Set<String> covered = new TreeSet<>(keys);
        String name = String.valueOf(kind);
        for (Entry earlier : entries) {
            if (earlier.mute().incident() == mute.incident()) {
                covered.addAll(earlier.keys());
                name = earlier.kind();
            }
        }
        entries.add(new Entry(mute, name, covered));
        List<Entry> kept = inForce(mute.by().time());
        entries.subList(0, Math.max(0, entries.size() - MOST_REMEMBERED)).retainAll(kept);
    }

    /** Returns whether every one of some findings is muted. */
    boolean cover(AlertKind kind, Set<String> keys, Instant now) {
        return !entries.isEmpty()
                && inForce(now).stream()
                        .filter(entry -> entry.kind().equals(kind.name()))
                        .flatMap(entry -> entry.keys().stream())
                        .collect(Collectors.toSet())
                        .containsAll(keys);
    }

    private List<Entry> inForce(Instant now) {
        List<Mute> all = entries.stream().map(Entry::mute).toList();
        return entries.stream()
                .filter(entry -> Mute.inForce(all, entry.mute().incident(), now).equals(Optional.of(entry.mute())))
                .toList();
    }

    void write(JsonObject document) {
        document.array(
                "mutes",
                entries,
                entry -> entry.mute().toJson().text("kind", entry.kind()).put("keys", entry.keys()));
    }

    void read(JsonValue document) {
        document.find("mutes")
                .ifPresent(all -> all.forEachElement(json -> entries.add(new Entry(
                        Mute.fromJson(json),
                        json.get("kind").text(),
                        new TreeSet<>(json.get("keys").texts())))));
    }
}
