package dev.tidemark.files.internal;

import static java.util.Objects.requireNonNull;

import dev.tidemark.internal.json.JsonObject;
import dev.tidemark.internal.read.Bookmark;
import dev.tidemark.internal.state.Documents;
import dev.tidemark.internal.vitals.FilePulse;
import dev.tidemark.store.Document;
import dev.tidemark.store.SchemaStore;
import java.io.File;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The place in each file of a stream, kept in the store. The files are spread over a fixed number of documents: one for
 * each would cost a durable write a file, and one for all would be rewritten whole each time.
 */
final class FilePlaces {
    private static final int DOCUMENTS = 32;
    /** A file that is gone is remembered for this long, in case its disk comes back. */
    private static final Duration REMEMBERED = Duration.ofDays(30);

    private final SchemaStore store;
    private final String topic;
    private final Map<String, FilePlace> places = new HashMap<>();
    private final Map<Integer, Set<String>> unsaved = new TreeMap<>();
    /** What this run has tried. Trying again is for when the file changes, or for the next run. */
    private final Map<String, InputFile> tried = new HashMap<>();

    FilePlaces(SchemaStore store, String topic) {
        this.store = store;
        this.topic = topic;
        for (int i = 0; i < DOCUMENTS; i++) {
            places.putAll(decode(i, store.read(documentName(i))));
        }
    }

    /** Returns where the files are that have been read, the latest first. */
    List<String> keys() {
        return places.entrySet().stream()
                .sorted(Comparator.comparingLong(place -> -place.getValue().readMillis()))
                .map(Map.Entry::getKey)
                .toList();
    }

    /** Returns what is left to read of the files that were listed. */
    List<Piece> unread(List<InputFile> files, FilePulse pulse) {
        List<InputFile> changed = files.stream().filter(this::needsReading).toList();
        tried.keySet().retainAll(files.stream().map(InputFile::key).collect(Collectors.toSet()));
        if (changed.isEmpty()) {
            return List.of();
        }
        Map<String, List<FilePlace>> byIdentity =
                places.values().stream().collect(Collectors.groupingBy(FilePlace::identity));
        byIdentity.remove("");
        Set<String> listed = files.stream().map(InputFile::identity).collect(Collectors.toSet());
        List<Piece> pieces = new ArrayList<>();
        for (InputFile file : changed) {
            pulse.move();
            FilePlace before = places.get(file.key());
            if (before != null && !listed.contains(before.identity())) {
                // Log rotation may have moved the old file out of sight, with its last records unread.
                FileListing.besideWithIdentity(file, before.identity())
                        .map(rotated -> Piece.restOf(rotated, start(rotated, List.of(before))))
                        .filter(rest -> rest.from().offset() > 0)
                        .ifPresent(pieces::add);
            }
            pieces.add(Piece.restOf(
                    file,
                    file.pipe() ? Bookmark.START : start(file, byIdentity.getOrDefault(file.identity(), List.of()))));
        }
        return pieces;
    }

    private boolean needsReading(InputFile file) {
        InputFile last = tried.put(file.key(), file);
        if (last != null
                && (file.pipe()
                        || (last.size() == file.size()
                                && last.modifiedMillis() == file.modifiedMillis()
                                && last.identity().equals(file.identity())))) {
            return false;
        }
        FilePlace place = places.get(file.key());
        return place == null || !place.complete() || !place.looksUnchanged(file);
    }

    /** A file goes on from its own place, or from that of the file that it was renamed from. A replaced one starts anew. */
    private Bookmark start(InputFile file, List<FilePlace> sameIdentity) {
        try {
            Bookmark from = Bookmark.START;
            for (FilePlace place : Stream.concat(Stream.ofNullable(places.get(file.key())), sameIdentity.stream())
                    .toList()) {
                from = place.bookmark().offset() > from.offset() && place.isStartOf(file) ? place.bookmark() : from;
            }
            put(file.key(), FilePlace.before(file, from));
            return from;
        } catch (IOException e) {
            // Reading it will meet the same fault, and report it.
            return places.containsKey(file.key()) ? places.get(file.key()).bookmark() : Bookmark.START;
        }
    }

    void advance(Batch batch) {
        FilePlace place = places.get(batch.file().key());
        if (place != null && !batch.file().pipe()) {
            // An array that is still open is reported by each run, so that a retry does not hide it.
            boolean complete = batch.state() == Batch.State.ENDED && batch.end().layout() != Bookmark.Layout.IN_ARRAY;
            put(batch.file().key(), place.at(batch.end(), complete));
        }
    }

    private void put(String key, FilePlace place) {
        places.put(key, place);
        unsaved.computeIfAbsent(Math.floorMod(key.hashCode(), DOCUMENTS), unused -> new HashSet<>())
                .add(key);
    }

    /** Writes the places that have moved, keeping those that another instance has written. */
    void save() {
        for (int index : List.copyOf(unsaved.keySet())) {
            boolean written = false;
            while (!written) {
                Optional<Document> stored = store.read(documentName(index));
                Map<String, FilePlace> merged = decode(index, stored);
                requireNonNull(unsaved.get(index)).forEach(key -> merged.put(key, places.get(key)));
                List<String> forgotten = merged.keySet().stream()
                        .filter(key -> isLongGone(key, requireNonNull(merged.get(key))))
                        .toList();
                forgotten.forEach(merged::remove);
                written = Documents.tryWrite(store, documentName(index), encode(merged), Documents.revision(stored));
                if (written) {
                    forgotten.forEach(places::remove);
                }
            }
            unsaved.remove(index);
        }
    }

    private boolean isLongGone(String key, FilePlace place) {
        return !tried.containsKey(key)
                && System.currentTimeMillis() - place.readMillis() > REMEMBERED.toMillis()
                && !new File(key).exists();
    }

    private String documentName(int index) {
        return "files/" + index + "/" + topic;
    }

    private Map<String, FilePlace> decode(int index, Optional<Document> stored) {
        return stored.map(document -> Documents.decode(documentName(index), document, json -> {
                    Map<String, FilePlace> decoded = new TreeMap<>();
                    json.get("files").forEachMember((key, place) -> decoded.put(key, FilePlace.fromJson(place)));
                    return decoded;
                }))
                .orElseGet(TreeMap::new);
    }

    private static byte[] encode(Map<String, FilePlace> files) {
        JsonObject json = new JsonObject();
        files.forEach((key, place) -> json.json(key, place.toJson()));
        return Documents.bytes(Documents.create().json("files", json));
    }
}
