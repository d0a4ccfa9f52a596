package dev.tidemark.files;

import dev.tidemark.fs.Locations;
import dev.tidemark.json.JsonObject;
import dev.tidemark.json.JsonValue;
import dev.tidemark.profile.Bookmark;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/**
 * The text of one file, and how far it has been read. Rotation moves that text from file to file, and for a while two
 * files hold it. They share this one read position, so each record is read once, from whichever of them has it.
 */
final class TrackedLog {
    /** Its key in the store. */
    final String id;
    /** The path under which it was written. */
    final String origin;

    final List<TrackedFile> files = new ArrayList<>(1);
    Bookmark bookmark = Bookmark.START;
    TextFingerprint fingerprint = TextFingerprint.EMPTY;
    /** When its origin was first watched, by the clock of the file system. What was rotated before is left out. */
    final long sinceMillis;

    long readMillis = System.currentTimeMillis();
    /** Whether it was rotated before its origin was watched, and is tracked only so that it stays unread. */
    boolean skipped;
    /** Whether it has been seen to be appended to. */
    boolean grows;

    TrackedLog(String id, String origin, long sinceMillis) {
        this.id = id;
        this.origin = Locations.identity(origin);
        this.sinceMillis = sinceMillis;
    }

    boolean isPresent() {
        return files.stream().anyMatch(TrackedFile::isPresent);
    }

    /** Extends the fingerprint if the head of a file that holds all of the known content is longer. */
    void saw(TextFingerprint head) {
        if (head.length() > fingerprint.length()) {
            fingerprint = head;
        }
    }

    /** Returns all but the bookmark. */
    JsonObject toJson() {
        List<JsonObject> holders = files.stream()
                .map(file -> new JsonObject()
                        .text("path", file.key)
                        .text("identity", file.identity)
                        .number("size", file.size)
                        .number("modified", file.modifiedMillis)
                        .text("state", file.state.name().toLowerCase(Locale.ROOT)))
                .toList();
        return new JsonObject()
                .text("origin", origin)
                .number("length", fingerprint.length())
                .number("fingerprint", fingerprint.checksum())
                .text("lineSums", fingerprint.lineSums())
                .number("since", sinceMillis)
                .number("read", readMillis)
                .text("kind", skipped ? "skipped" : grows ? "growing" : "file")
                .put("files", holders);
    }

    static JsonObject toJson(Bookmark bookmark) {
        return new JsonObject()
                .number("offset", bookmark.offset())
                .number("lines", bookmark.lines())
                .number("indent", bookmark.indent())
                .text("layout", bookmark.layout().name())
                .number("ahead", bookmark.ahead());
    }

    static TrackedLog fromJson(String id, JsonValue json) {
        TrackedLog log =
                new TrackedLog(id, json.get("origin").text(), json.get("since").number());
        log.readFingerprint(
                json, json.get("length").number(), json.get("lineSums").text());
        log.skipped = json.get("kind").text().equals("skipped");
        log.grows = json.get("kind").text().equals("growing");
        json.get("files").forEachElement(file -> log.readFile(file.get("path").text(), file));
        return log;
    }

    /** Reads a position saved in format 1, which belongs to one path. */
    static TrackedLog fromFormat1(String path, JsonValue json) {
        TrackedLog log = new TrackedLog(
                path, RotatedName.originOf(path), json.get("modified").number());
        log.readFingerprint(json, json.get("size").number(), "");
        log.readFile(path, json);
        return log;
    }

    static Bookmark readBookmark(JsonValue json) {
        return new Bookmark(
                json.get("offset").number(),
                json.get("lines").number(),
                (int) json.get("indent").number(),
                Bookmark.Layout.valueOf(json.get("layout").text()),
                json.find("ahead").map(JsonValue::number).orElse(0L));
    }

    private void readFingerprint(JsonValue json, long length, String lineSums) {
        fingerprint = new TextFingerprint(length, json.get("fingerprint").number(), lineSums);
        readMillis = json.get("read").number();
    }

    private void readFile(String path, JsonValue json) {
        files.add(new TrackedFile(
                this,
                Locations.identity(path),
                json.get("identity").text(),
                json.get("size").number(),
                json.get("modified").number(),
                TrackedFile.State.valueOf(json.get("state").text().toUpperCase(Locale.ROOT))));
    }
}
