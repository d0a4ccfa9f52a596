package dev.tidemark.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidemark.json.JsonDocument;
import dev.tidemark.profile.Bookmark;
import dev.tidemark.store.SchemaStore;
import java.time.Duration;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * The logs of a watched stream, kept among the stream's positions. A log's bookmark is a position, so of two instances
 * that read the same part of a log, only one counts it. What else is known of a log is a note, which any may overwrite.
 */
final class FilePositions {
    private static final String BOOKMARK = "read/";
    private static final String LOG = "log/";
    /** Says that the logs of {@code FileDocuments} are among the positions now. */
    private static final String MIGRATED = "files-migrated";
    /** A file that is gone is remembered for this long, in case its disk comes back. */
    private static final Duration REMEMBERED = Duration.ofDays(30);

    private final Map<String, TrackedLog> logs = new HashMap<>();
    /** The bookmarks that the feed has been given, or has given. It has none for a log that has not been read. */
    private final Map<String, Bookmark> bookmarks = new HashMap<>();

    private final Set<TrackedLog> changed = new LinkedHashSet<>();
    private final Map<String, String> notes = new HashMap<>();

    /** What has changed in the logs, as a feed takes it. */
    record Changes(Map<String, String> positions, Map<String, String> notes) {
        Map<String, String> removals() {
            Map<String, String> removals = new HashMap<>(notes);
            removals.values().removeIf(note -> !note.isEmpty());
            return removals;
        }
    }

    FilePositions(String stream, Map<String, String> positions) {
        positions.forEach((key, json) -> {
            if (key.startsWith(LOG)) {
                String id = key.substring(LOG.length());
                String name = "commits/" + stream;
                TrackedLog log = JsonDocument.parse(name, json.getBytes(UTF_8), row -> TrackedLog.fromJson(id, row));
                bookmarkIn(positions, stream, id).ifPresent(bookmark -> {
                    log.bookmark = bookmark;
                    bookmarks.put(id, bookmark);
                });
                logs.put(id, log);
            }
        });
    }

    /** Takes a store's positions, or else those that it holds in an earlier format. */
    FilePositions(SchemaStore store, String stream, Map<String, String> positions) {
        this(stream, positions);
        if (logs.isEmpty() && !positions.containsKey(MIGRATED)) {
            for (TrackedLog log : FileDocuments.read(store, stream)) {
                logs.put(log.id, log);
                changed.add(log);
                notes.put(MIGRATED, "true");
            }
        }
    }

    static Optional<Bookmark> bookmarkIn(Map<String, String> positions, String stream, String id) {
        return Optional.ofNullable(positions.get(BOOKMARK + id))
                .map(json -> JsonDocument.parse("commits/" + stream, json.getBytes(UTF_8), TrackedLog::readBookmark));
    }

    static Map<String, String> asPosition(String id, Bookmark bookmark) {
        return Map.of(BOOKMARK + id, TrackedLog.toJson(bookmark).toString());
    }

    Collection<TrackedLog> logs() {
        return logs.values();
    }

    /** Starts a log that no file holds yet. */
    TrackedLog create(String origin, TextFingerprint head, long sinceMillis) {
        // Two instances that find one file give it one id, though it has grown or was compressed in between.
        String id = origin + "@" + head.firstLine();
        while (logs.containsKey(id)) {
            id += "+";
        }
        TrackedLog log = new TrackedLog(id, origin, sinceMillis);
        logs.put(id, log);
        changed(log);
        return log;
    }

    void changed(TrackedLog log) {
        log.readMillis = System.currentTimeMillis();
        changed.add(log);
    }

    void remove(TrackedLog log) {
        if (logs.remove(log.id, log)) {
            notes.put(LOG + log.id, "");
            if (bookmarks.remove(log.id) != null) {
                notes.put(BOOKMARK + log.id, "");
            }
        }
    }

    void forgetLongGone() {
        long oldest = System.currentTimeMillis() - REMEMBERED.toMillis();
        logs.values().stream()
                .filter(log -> log.readMillis < oldest && !log.isPresent())
                .toList()
                .forEach(this::remove);
    }

    /** Returns all that has changed in the logs since the last call. */
    Changes takeChanges() {
        Map<String, String> positions = new HashMap<>();
        for (TrackedLog log : changed) {
            if (log.equals(logs.get(log.id))) {
                notes.put(LOG + log.id, log.toJson().toString());
                if (!log.bookmark.equals(bookmarks.getOrDefault(log.id, Bookmark.START))) {
                    bookmarks.put(log.id, log.bookmark);
                    positions.putAll(asPosition(log.id, log.bookmark));
                }
            }
        }
        Changes changes = new Changes(positions, Map.copyOf(notes));
        changed.clear();
        notes.clear();
        return changes;
    }

    /** Returns the paths that may now hold the content once read under a relative name, most recently read first. */
    List<String> locate(String relativeName) {
        return logs.values().stream()
                .filter(log -> endsWith(log.origin, relativeName)
                        || log.files.stream().anyMatch(file -> endsWith(file.key, relativeName)))
                .sorted(Comparator.comparingLong(log -> -log.readMillis))
                .flatMap(log -> log.files.stream())
                .map(file -> file.key)
                .distinct()
                .toList();
    }

    private static boolean endsWith(String key, String relativeName) {
        return ("/" + key.replace('\\', '/')).endsWith("/" + relativeName);
    }
}
