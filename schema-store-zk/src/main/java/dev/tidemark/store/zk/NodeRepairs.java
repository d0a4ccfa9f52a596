package dev.tidemark.store.zk;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidemark.json.JsonDocument;
import dev.tidemark.json.VersionEvent;
import dev.tidemark.store.SchemaVersion;
import dev.tidemark.store.StoreDamagedException;
import dev.tidemark.store.StoreRepairs;
import dev.tidemark.text.Failures;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.zookeeper.Op;

/** Repairs a store in ZooKeeper. A node's bytes are copied before they are replaced, and its chunks stay where they are. */
record NodeRepairs(Connection zk, Layout layout, Chunks chunks, Histories histories, Documents documents)
        implements StoreRepairs {

    @Override
    public List<String> layoutFaults() {
        return List.copyOf(faultsOfHeads().values());
    }

    private Map<String, String> faultsOfHeads() {
        Map<String, String> faults = new LinkedHashMap<>();
        for (String topic : histories.topics(layout.refresh())) {
            try {
                histories.count(topic);
            } catch (StoreDamagedException e) {
                faults.put(topic, Failures.describe(e));
            }
        }
        return faults;
    }

    @Override
    public void rebuildLayout() {
        for (String topic : faultsOfHeads().keySet()) {
            String path = layout.head(topic);
            int count = zk.children(path).orElse(List.of()).stream()
                    .mapToInt(Integer::parseInt)
                    .max()
                    .orElse(0);
            // A time of 0 is safe: a monitor gives each version a later time than the last, whatever the head says.
            byte[] head = Histories.headData(topic, count, 0, true);
            keepCopy(path);
            zk.commit(path, inDoubt -> List.of(Op.setData(path, head, -1)));
        }
    }

    @Override
    public void setAside(String document) {
        keepCopy(layout.document(document));
        documents.discard(document);
    }

    @Override
    public void replace(SchemaVersion version) {
        String path = layout.version(version.topic(), version.number());
        keepCopy(path);
        Chunks.Upload upload = chunks.upload(VersionEvent.write(version).getBytes(UTF_8), Histories.MOST_INLINE);
        byte[] data = upload.nodeData(JsonDocument.create().number("version", version.number()));
        upload.commit(path, inDoubt -> {
            Optional<Node> old = zk.find(path);
            if (old.isPresent() && Arrays.equals(old.get().bytes(), data)) {
                return List.of();
            }
            return List.of(old.isPresent() ? Op.setData(path, data, -1) : zk.create(path, data));
        });
    }

    /** Removes the copies of the documents whose names start with a prefix, and releases their chunks. */
    void removeCopies(String prefix) {
        Pattern wanted = Pattern.compile("\\d+-\\d+-" + Pattern.quote(NodeNames.encode(prefix)) + ".*");
        for (String copy : zk.children(layout.damaged).orElse(List.of())) {
            String path = layout.damaged + "/" + copy;
            if (wanted.matcher(copy).matches()) {
                zk.prepare(path, inDoubt -> zk.find(path).map(this::removal).orElse(List.of()));
            }
        }
    }

    private List<Op> removal(Node copy) {
        Op delete = Op.delete(copy.path(), -1);
        try {
            return Stream.concat(chunks.release(copy).stream(), Stream.of(delete))
                    .toList();
        } catch (StoreDamagedException headerIsLost) {
            return List.of(delete);
        }
    }

    private void keepCopy(String path) {
        zk.find(path).ifPresent(node -> {
            String copy = layout.damaged + "/" + node.stat().getMzxid() + "-"
                    + path.substring(path.lastIndexOf('/', path.lastIndexOf('/') - 1) + 1)
                            .replace('/', '-');
            zk.createIfAbsent(layout.damaged);
            zk.createIfAbsent(copy, node.bytes());
        });
    }

    @Override
    public String location() {
        return "the ZooKeeper node " + layout.damaged;
    }
}
