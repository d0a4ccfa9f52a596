package dev.tidemark.store.file;

import dev.tidemark.json.JsonCursor;
import dev.tidemark.json.JsonDocument;
import dev.tidemark.json.JsonValue;
import dev.tidemark.storage.StoreRules;
import dev.tidemark.store.SchemaVersion;
import dev.tidemark.store.StoreDamagedException;
import dev.tidemark.text.JsonText;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/** A topic's folder: a file for each version, and {@code head.json}, which says how many are committed. */
final class TopicFolder {
    private record Head(int count, long timeMillis) {
        static final Head NONE = new Head(0, Long.MIN_VALUE);
    }

    private final StoreFolder store;
    private final String topic;
    private final Path folder;
    private final Path headFile;
    private final VersionFiles versions;

    TopicFolder(StoreFolder store, String topic) {
        this.store = store;
        this.topic = topic;
        folder = store.topics.resolve(FileNames.of(topic));
        headFile = folder.resolve("head.json");
        versions = new VersionFiles(topic, folder);
    }

    /** Returns a topic's name from the first undamaged file in its folder. */
    static Optional<String> nameIn(Path folder) {
        for (Path file : DurableFiles.children(folder)) {
            try {
                return Optional.of(SealedJson.read(file, TopicFolder::topicIn));
            } catch (StoreDamagedException e) {
                // Try the next file, which may be undamaged.
            }
        }
        return Optional.empty();
    }

    private static String topicIn(String json) {
        return JsonCursor.onMember(json, "topic")
                .orElseThrow(() -> new IllegalArgumentException("it names no topic"))
                .text();
    }

    int count() {
        return head().count();
    }

    Optional<SchemaVersion> current() {
        int count = count();
        return count == 0 ? Optional.empty() : Optional.of(versions.read(count));
    }

    Optional<SchemaVersion> version(int number) {
        return number > count() || number < 1 ? Optional.empty() : Optional.of(versions.read(number));
    }

    Optional<SchemaVersion> copyOf(int number) {
        return number < count() ? versions.readCopy(number) : Optional.empty();
    }

    void append(SchemaVersion version) {
        byte[] next = bytes(new Head(version.number(), version.time().toEpochMilli()));
        store.write(folder, files -> {
            Head head = head();
            StoreRules.requireNext(version, head.count());
            StoreRules.requireLater(version, head.timeMillis());
            files.prepare(versions.file(version.number()), versions.encode(version));
            if (version.number() == 1) {
                files.prepare(headFile, next);
                store.topicIndex.add(topic, 0);
            } else {
                files.commit(headFile, next);
            }
        });
    }

    /** Overwrites a version's file, keeping a copy of the old bytes. */
    void replace(SchemaVersion version) {
        store.write(folder, files -> {
            Path file = versions.file(version.number());
            store.keepCopy(file, files);
            files.commit(file, versions.encode(version));
        });
    }

    /** Rewrites {@code head.json} to point to the highest version file. The caller must hold the topic's lock. */
    void rebuildHead(DurableFiles files) {
        int count = DurableFiles.children(folder).stream()
                .map(file -> String.valueOf(file.getFileName()))
                .filter(name -> name.matches("\\d{6,9}\\.json"))
                .mapToInt(name -> Integer.parseInt(name.substring(0, name.indexOf('.'))))
                .max()
                .orElse(0);
        store.keepCopy(headFile, files);
        // A time of 0 is safe: a monitor gives each version a later time than the last, whatever the head says.
        files.commit(headFile, bytes(new Head(count, 0)));
    }

    private Head head() {
        Head head = committed();
        // A crash leaves at most one file beyond the head. A second means that an old copy has replaced the head.
        Path beyond = versions.file(head.count() + 2);
        if (Files.exists(beyond) && committed().equals(head)) {
            throw FileFaults.unreadable(
                    head.count() == 0 ? store.topicIndex.fileOf(topic) : headFile,
                    "it is out of date, for it does not lead to " + FileFaults.show(beyond));
        }
        return head;
    }

    private Head committed() {
        return store.topicIndex.find(topic).isEmpty() ? Head.NONE : SealedJson.read(headFile, this::parseHead);
    }

    private Head parseHead(String json) {
        JsonValue head = JsonValue.parseStored(json);
        String owner = head.get("topic").text();
        if (!owner.equals(topic)) {
            throw new IllegalArgumentException("it belongs to topic " + JsonText.quote(owner));
        }
        return new Head(
                (int) head.get("version").number(), head.get("timeMillis").number());
    }

    private byte[] bytes(Head head) {
        return SealedJson.seal(JsonDocument.create()
                .text("topic", topic)
                .number("version", head.count())
                .number("timeMillis", head.timeMillis()));
    }
}
