package dev.tidemark.store.zk;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidemark.json.JsonDocument;
import dev.tidemark.json.VersionEvent;
import dev.tidemark.storage.StoreRules;
import dev.tidemark.store.SchemaVersion;
import dev.tidemark.store.StoreConflictException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.apache.zookeeper.Op;

/**
 * Each topic's versions: a head node that counts them, and a child for each.
 *
 * <p>Until Tidemark first appends to a topic, the topic's history is whatever Schema Inferer wrote. That first append
 * copies the old versions into Tidemark's format, one transaction each, so the copy can be resumed, or shared by
 * several instances. From then on, nodes in Schema Inferer's format ("bare" nodes) are written but never read.
 */
final class Histories {
    /** Kept small, because the same transaction also holds two copies of the schema in Schema Inferer's format. */
    static final int MOST_INLINE = 32 << 10;

    private static final long CACHE_BYTES = 16 << 20;

    /**
     * A topic's head node. {@code adopted} is true once Tidemark has appended a version of its own. {@code id} changes
     * if the topic is deleted and recreated.
     */
    private record Head(int count, long timeMillis, boolean adopted, long id, int nodeVersion) {
        static final Head NONE = new Head(0, Long.MIN_VALUE, false, 0, 0);
    }

    private final Connection zk;
    private final Layout layout;
    private final Chunks chunks;
    private final SchemaInfererHistory original;
    private final VersionCache cache = new VersionCache(CACHE_BYTES);

    Histories(Connection zk, Layout layout, Chunks chunks, SchemaInfererHistory original) {
        this.zk = zk;
        this.layout = layout;
        this.chunks = chunks;
        this.original = original;
    }

    List<String> topics(boolean ownPartExists) {
        Set<String> topics = new TreeSet<>();
        if (ownPartExists) {
            for (String child : zk.children(layout.topics).orElseThrow(() -> Node.missing(layout.topics))) {
                topics.add(NodeNames.decode(child)
                        .orElseGet(() -> zk.get(layout.topics + "/" + child)
                                .header(keys -> keys.get("name").text())));
            }
        }
        for (String child : zk.children(layout.root()).orElse(List.of())) {
            if (!topics.contains(child) && original.has(child)) {
                topics.add(child);
            }
        }
        return List.copyOf(topics);
    }

    Optional<SchemaVersion> current(String topic) {
        Head head = head(topic);
        if (!head.adopted()) {
            Optional<SchemaVersion> bare = original.version(topic, original.count(topic));
            // What was just read may be the bare copy of another instance's first append.
            head = head(topic);
            if (!head.adopted() && bare.isPresent() && bare.get().number() > head.count()) {
                return bare;
            }
        }
        return head.count() == 0 ? Optional.empty() : Optional.of(load(topic, head.count(), head));
    }

    Optional<SchemaVersion> version(String topic, int number) {
        Head head = head(topic);
        if (!head.adopted() && number > head.count()) {
            Optional<SchemaVersion> bare = original.version(topic, number);
            head = head(topic);
            if (!head.adopted()) {
                return bare;
            }
        }
        return number > head.count() ? Optional.empty() : Optional.of(load(topic, number, head));
    }

    void append(SchemaVersion version) {
        copyOriginal(version);
        put(version, Optional.of(new SchemaInfererCopy(zk, layout, version)));
    }

    private void copyOriginal(SchemaVersion next) {
        String topic = next.topic();
        Head head = head(topic);
        if (head.adopted()) {
            return;
        }
        int count = Math.max(head.count(), original.count(topic));
        StoreRules.requireNext(next, count);
        for (; !head.adopted() && head.count() < count; head = head(topic)) {
            SchemaVersion old =
                    original.version(topic, head.count() + 1).orElseThrow(() -> StoreRules.notTheNext(next, count));
            // Keep times increasing, even if an instance with another time zone began the copy.
            Instant time = Instant.ofEpochMilli(Math.max(old.time().toEpochMilli(), head.timeMillis() + 1));
            try {
                put(new SchemaVersion(topic, old.number(), time, 0, old.schema(), old.changes()), Optional.empty());
            } catch (StoreConflictException expected) {
                // Another instance copied this version first.
            }
        }
    }

    /** Adds a version. It has a bare copy to go with it, unless it was itself copied from a bare node. */
    private void put(SchemaVersion version, Optional<SchemaInfererCopy> bare) {
        String topic = version.topic();
        String path = layout.version(topic, version.number());
        byte[] headData = headData(topic, version.number(), version.time().toEpochMilli(), bare.isPresent());
        Chunks.Upload upload = chunks.upload(VersionEvent.write(version).getBytes(UTF_8), MOST_INLINE);
        upload.commit(path, inDoubt -> {
            Head head = head(topic);
            if (inDoubt
                    && zk.find(path)
                            .filter(node -> Chunks.revision(node) == upload.revision)
                            .isPresent()) {
                return List.of();
            }
            StoreRules.requireNext(version, head.count());
            StoreRules.requireLater(version, head.timeMillis());
            List<Op> transaction = new ArrayList<>();
            transaction.add(
                    head.count() == 0
                            ? zk.create(layout.head(topic), headData)
                            : Op.setData(layout.head(topic), headData, head.nodeVersion()));
            transaction.add(
                    zk.create(path, upload.nodeData(JsonDocument.create().number("version", version.number()))));
            bare.ifPresent(copy -> transaction.addAll(copy.operations()));
            return transaction;
        });
        bare.ifPresent(SchemaInfererCopy::warnIfCut);
    }

    static byte[] headData(String topic, int count, long timeMillis, boolean adopted) {
        return Node.data(NodeNames.header(topic)
                .number("version", count)
                .number("timeMillis", timeMillis)
                .text("writer", adopted ? "tidemark" : "original"));
    }

    int count(String topic) {
        return head(topic).count();
    }

    private Head head(String topic) {
        return (topic.isEmpty() ? Optional.<Node>empty() : zk.find(layout.head(topic)))
                .map(node -> node.header(keys -> new Head(
                        (int) keys.get("version").number(),
                        keys.get("timeMillis").number(),
                        keys.get("writer").text().equals("tidemark"),
                        node.stat().getCzxid(),
                        node.stat().getVersion())))
                .orElse(Head.NONE);
    }

    private SchemaVersion load(String topic, int number, Head head) {
        return cache.get(head.id(), topic, number).orElseGet(() -> {
            Node node = zk.get(layout.version(topic, number));
            byte[] event = chunks.read(node).orElseThrow(() -> Node.missing(node.path()));
            SchemaVersion version = node.parse(() -> {
                SchemaVersion read = VersionEvent.read(new String(event, UTF_8));
                if (read.number() != number || !read.topic().equals(topic)) {
                    throw new IllegalArgumentException(StoreRules.describe(read) + " does not belong there");
                }
                return read;
            });
            cache.put(head.id(), version);
            return version;
        });
    }
}
