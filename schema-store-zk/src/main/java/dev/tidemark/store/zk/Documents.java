package dev.tidemark.store.zk;

import dev.tidemark.json.JsonDocument;
import dev.tidemark.storage.StoreRules;
import dev.tidemark.store.Document;
import dev.tidemark.store.StoreException;
import dev.tidemark.store.StoreOutcomeUnknownException;
import dev.tidemark.text.JsonText;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.zookeeper.Op;

/**
 * Stores each document in a node, under one of several parent nodes called buckets. A node's ZooKeeper version restarts
 * when the node is deleted and recreated. So each delete also rewrites the bucket, and each write checks the bucket's
 * version. Each create and delete also updates the parent of the buckets, which tells {@link DocumentNames} to refresh
 * its cache.
 */
record Documents(Connection zk, Layout layout, Chunks chunks) {
    private static final int MOST_INLINE = 256 << 10;

    Optional<Document> read(String name) {
        while (true) {
            Optional<Node> node = zk.find(layout.document(name));
            if (node.isEmpty()) {
                // Throws if the bucket is missing too, because then the document may be lost rather than absent.
                zk.get(layout.bucketOf(name));
                return Optional.empty();
            }
            Optional<byte[]> content = chunks.read(node.get());
            if (content.isPresent()) {
                return Optional.of(new Document(content.get(), Chunks.revision(node.get())));
            }
        }
    }

    long write(String name, byte[] content, long expectedRevision) {
        String path = layout.document(name);
        Chunks.Upload upload = chunks.upload(content, MOST_INLINE);
        byte[] data = upload.nodeData(NodeNames.header(name));
        AtomicInteger deletesWhenSent = new AtomicInteger();
        upload.commit(path, inDoubt -> {
            Node bucket = zk.get(layout.bucketOf(name));
            Optional<Node> old = zk.find(path);
            long revision = old.map(Chunks::revision).orElse(Document.ABSENT);
            if (revision == upload.revision) {
                return List.of();
            }
            int deletes = bucket.stat().getVersion();
            boolean mayHaveComeAndGone = deletesWhenSent.getAndSet(deletes) != deletes && inDoubt && old.isEmpty();
            if (revision != expectedRevision || mayHaveComeAndGone) {
                throw overtaken(name, inDoubt);
            }
            List<Op> transaction = new ArrayList<>(List.of(Op.check(bucket.path(), deletes)));
            if (old.isPresent()) {
                transaction.add(Op.setData(path, data, old.get().stat().getVersion()));
                transaction.addAll(chunks.release(old.get()));
            } else {
                transaction.addAll(List.of(zk.create(path, data), namesChanged()));
            }
            return transaction;
        });
        return upload.revision;
    }

    void delete(String name, long expectedRevision) {
        String path = layout.document(name);
        byte[] signature = deleteSignature();
        zk.commit(path, inDoubt -> {
            Node bucket = zk.get(layout.bucketOf(name));
            Optional<Node> old = zk.find(path).filter(node -> Chunks.revision(node) == expectedRevision);
            if (old.isEmpty()) {
                if (inDoubt && Arrays.equals(zk.get(bucket.path()).bytes(), signature)) {
                    return List.of();
                }
                throw overtaken(name, inDoubt);
            }
            List<Op> transaction = new ArrayList<>(chunks.release(old.get()));
            transaction.add(Op.setData(bucket.path(), signature, bucket.stat().getVersion()));
            transaction.add(Op.delete(path, old.get().stat().getVersion()));
            transaction.add(namesChanged());
            return transaction;
        });
    }

    /** Deletes a document's node without reading it, and leaves its chunks where they are. */
    void discard(String name) {
        String path = layout.document(name);
        List<Op> deletion =
                List.of(Op.setData(layout.bucketOf(name), deleteSignature(), -1), Op.delete(path, -1), namesChanged());
        zk.commit(path, inDoubt -> zk.stat(path).isEmpty() ? List.of() : deletion);
    }

    /** Returns what a delete writes to its bucket, by which it can tell after a lost answer that it was made. */
    private static byte[] deleteSignature() {
        return Node.data(JsonDocument.create().number("lastDelete", Chunks.newRevision()));
    }

    private Op namesChanged() {
        return Op.setData(layout.documents, new byte[0], -1);
    }

    private static StoreException overtaken(String name, boolean inDoubt) {
        return inDoubt
                ? new StoreOutcomeUnknownException(
                        "ZooKeeper's answer to a write of the document " + JsonText.quote(name)
                                + " was lost, and another writer has been there since",
                        null)
                : StoreRules.otherRevision(name);
    }
}
