package dev.tidemark.store.zk;

import dev.tidemark.storage.StoreRules;
import dev.tidemark.store.Document;
import dev.tidemark.store.SchemaStore;
import dev.tidemark.store.SchemaVersion;
import dev.tidemark.store.StoreRepairs;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;

/**
 * A store in ZooKeeper, which Schema Inferer's readers can read too.
 *
 * <p>Each write is one transaction, guarded by node versions; what is too large for one is uploaded first and only
 * pointed to. Each call begins with a sync, since a server may lag behind a write that another instance has finished.
 * There are no watches and no locks, so the end of a session costs no more than an upload in progress.
 */
final class ZooKeeperStore implements SchemaStore {
    private final Connection zk;
    private final Layout layout;
    private final Chunks chunks;
    private final Histories histories;
    private final Documents documents;
    private final DocumentNames documentNames;

    ZooKeeperStore(Connection zk, String root, ZoneId originalZone) {
        this.zk = zk;
        layout = new Layout(zk, root);
        chunks = new Chunks(zk, layout);
        histories = new Histories(zk, layout, chunks, new SchemaInfererHistory(zk, layout, originalZone));
        documents = new Documents(zk, layout, chunks);
        documentNames = new DocumentNames(zk, layout);
    }

    @Override
    public List<String> topics() {
        return histories.topics(layout.refresh());
    }

    @Override
    public Optional<SchemaVersion> current(String topic) {
        layout.refresh();
        return histories.current(topic);
    }

    @Override
    public Optional<SchemaVersion> version(String topic, int number) {
        layout.refresh();
        return number < 1 ? Optional.empty() : histories.version(topic, number);
    }

    @Override
    public void append(SchemaVersion version) {
        layout.create();
        histories.append(version);
        chunks.sweep();
    }

    @Override
    public Optional<Document> read(String name) {
        return layout.refresh() && !name.isEmpty() ? documents.read(name) : Optional.empty();
    }

    @Override
    public long write(String name, byte[] content, long expectedRevision) {
        StoreRules.requireName(name);
        layout.create();
        long revision = documents.write(name, content, expectedRevision);
        chunks.sweep();
        return revision;
    }

    @Override
    public void delete(String name, long expectedRevision) {
        if (!layout.refresh() || name.isEmpty()) {
            throw StoreRules.otherRevision(name);
        }
        documents.delete(name, expectedRevision);
        chunks.sweep();
    }

    @Override
    public List<String> list(String prefix, String after, int limit) {
        return layout.refresh() ? documentNames.list(prefix, after, limit) : List.of();
    }

    @Override
    public void purge(String prefix) {
        if (layout.refresh()) {
            new NodeRepairs(zk, layout, chunks, histories, documents).removeCopies(prefix);
            chunks.purge(path -> path.startsWith(layout.documents)
                    && path.startsWith(NodeNames.encode(prefix), path.lastIndexOf('/') + 1));
        }
    }

    @Override
    public Optional<StoreRepairs> repairs() {
        return Optional.of(new NodeRepairs(zk, layout, chunks, histories, documents));
    }

    @Override
    public void close() {
        zk.close();
    }
}
