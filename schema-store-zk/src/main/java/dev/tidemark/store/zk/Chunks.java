package dev.tidemark.store.zk;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidemark.json.JsonObject;
import dev.tidemark.store.StoreException;
import dev.tidemark.store.StoreUnavailableException;
import dev.tidemark.text.Failures;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.lang.System.Logger.Level;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import org.apache.zookeeper.Op;

/**
 * Stores compressed content of any size: in its own node if it is small, or else in chunk nodes that the node points
 * to.
 *
 * <p>Chunks that no node points to have an entry under {@code pending}. During an upload the entry has an ephemeral
 * child, which the transaction that commits the upload must delete. So the chunks of an entry with no child can never
 * be used again, whether their writer crashed or their content was replaced, and any instance may remove them.
 */
final class Chunks {
    private static final System.Logger LOG = System.getLogger(ZooKeeperStore.class.getName());
    private static final int CHUNK_BYTES = 512 << 10;
    /** A random revision needs no counter that outlives a delete, and lets a writer recognise its own write. */
    private static final SecureRandom REVISIONS = new SecureRandom();

    private final Connection zk;
    private final Layout layout;
    /** The revisions of failed uploads. Their ephemeral nodes last as long as the session, so a sweep deletes them. */
    private final Set<Long> abandoned = ConcurrentHashMap.newKeySet();

    private final AtomicBoolean sweepDue = new AtomicBoolean(true);

    Chunks(Connection zk, Layout layout) {
        this.zk = zk;
        this.layout = layout;
    }

    static long newRevision() {
        return REVISIONS.nextLong(1, Long.MAX_VALUE);
    }

    static long revision(Node node) {
        return node.header(keys -> keys.get("revision").number());
    }

    private static long chunkCount(Node node) {
        return node.header(keys -> keys.get("chunks").number());
    }

    /** Begins one write of content, which goes in chunks if it compresses to more than {@code mostInline} bytes. */
    Upload upload(byte[] content, int mostInline) {
        ByteArrayOutputStream compressed = new ByteArrayOutputStream();
        try (OutputStream out = new GZIPOutputStream(compressed)) {
            out.write(content);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return new Upload(compressed.toByteArray(), mostInline);
    }

    /** Returns a node's content, or nothing if the node was replaced while its chunks were being read. */
    Optional<byte[]> read(Node node) {
        ByteArrayOutputStream compressed = new ByteArrayOutputStream();
        compressed.writeBytes(node.body());
        long revision = revision(node);
        long count = chunkCount(node);
        for (int i = 0; i < count; i++) {
            String path = layout.chunks + "/" + revision + "/" + i;
            Optional<Node> chunk = zk.find(path);
            if (chunk.isEmpty()) {
                if (zk.stat(node.path())
                        .filter(now -> now.getMzxid() == node.stat().getMzxid())
                        .isPresent()) {
                    throw Node.missing(path);
                }
                return Optional.empty();
            }
            compressed.writeBytes(chunk.get().bytes());
        }
        return Optional.of(node.parse(() -> decompress(compressed.toByteArray())));
    }

    private static byte[] decompress(byte[] compressed) {
        try (InputStream in = new GZIPInputStream(new ByteArrayInputStream(compressed))) {
            return in.readAllBytes();
        } catch (IOException e) {
            throw new IllegalArgumentException("its content is damaged (" + Failures.describe(e) + ")", e);
        }
    }

    /** Returns the operations that mark a node's chunks as unused, for the transaction that replaces or deletes it. */
    List<Op> release(Node node) {
        if (chunkCount(node) == 0) {
            return List.of();
        }
        sweepDue.set(true);
        return List.of(zk.create(layout.pending + "/" + revision(node)));
    }

    /** Removes unused chunks. It never throws, because it runs after a write that has already succeeded. */
    void sweep() {
        if (!sweepDue.getAndSet(false)) {
            return;
        }
        try {
            for (long revision : List.copyOf(abandoned)) {
                deleteIfPresent(uploader(Long.toString(revision)));
                abandoned.remove(revision);
            }
            for (String entry : zk.children(layout.pending).orElse(List.of())) {
                if (zk.stat(uploader(entry)).isPresent()) {
                    sweepDue.set(true);
                } else {
                    remove(entry);
                }
            }
        } catch (StoreException e) {
            sweepDue.set(true);
            LOG.log(Level.DEBUG, "Unused chunks are left for a later write to remove", e);
        }
    }

    /**
     * Removes unused chunks, or throws. It also ends the uploads to some nodes, since the uploader of a killed process
     * lasts until its session expires. A live one fails as if its session had.
     */
    void purge(Predicate<String> paths) {
        for (String entry : zk.children(layout.pending).orElse(List.of())) {
            if (zk.find(layout.pending + "/" + entry)
                    .filter(node -> paths.test(new String(node.bytes(), UTF_8)))
                    .isPresent()) {
                deleteIfPresent(uploader(entry));
            }
            if (zk.stat(uploader(entry)).isEmpty()) {
                remove(entry);
            }
        }
    }

    private void remove(String entry) {
        String pending = layout.pending + "/" + entry;
        String folder = layout.chunks + "/" + entry;
        // A committed upload also loses its uploader node, but loses its pending entry in the same transaction. So
        // check the entry again: it is recreated only when the chunks are no longer used.
        zk.prepare(pending, inDoubt -> {
            if (zk.stat(pending).isEmpty()) {
                return List.of();
            }
            List<Op> deletes = new ArrayList<>(List.of(Op.delete(pending, -1)));
            zk.children(folder).ifPresent(chunks -> {
                chunks.forEach(chunk -> deletes.add(Op.delete(folder + "/" + chunk, -1)));
                deletes.add(Op.delete(folder, -1));
            });
            return deletes;
        });
    }

    private void deleteIfPresent(String path) {
        zk.prepare(path, inDoubt -> zk.stat(path).isEmpty() ? List.of() : List.of(Op.delete(path, -1)));
    }

    private String uploader(String entry) {
        return layout.pending + "/" + entry + "/uploader";
    }

    /** One write of content to a node, with the upload of its chunks if it needs any. */
    final class Upload {
        final long revision = newRevision();

        private final byte[] compressed;
        private final int count;
        private final String pending = layout.pending + "/" + revision;
        private final String uploader = uploader(Long.toString(revision));
        private boolean begun;

        private Upload(byte[] compressed, int mostInline) {
            this.compressed = compressed;
            count = compressed.length <= mostInline ? 0 : (compressed.length - 1) / CHUNK_BYTES + 1;
        }

        /** Returns the data of the node that holds the content or points to it. */
        byte[] nodeData(JsonObject header) {
            header.number("revision", revision).number("chunks", count);
            return count == 0 ? Node.data(header, compressed) : Node.data(header);
        }

        /** Commits a plan that writes {@link #nodeData}. The chunks go up once the plan has found no conflict. */
        void commit(String path, Connection.Plan plan) {
            try {
                zk.commit(path, inDoubt -> {
                    List<Op> transaction = new ArrayList<>(plan.next(inDoubt));
                    if (count > 0 && !transaction.isEmpty()) {
                        send(path);
                        transaction.addAll(List.of(Op.delete(uploader, -1), Op.delete(pending, -1)));
                    }
                    return transaction;
                });
            } catch (RuntimeException e) {
                if (begun) {
                    abandoned.add(revision);
                    sweepDue.set(true);
                }
                throw e;
            }
        }

        private void send(String target) {
            if (begun) {
                checkSession();
                return;
            }
            begun = true;
            String folder = layout.chunks + "/" + revision;
            createOnce(
                    folder,
                    () -> List.of(
                            zk.create(pending, target.getBytes(UTF_8)),
                            zk.createEphemeral(uploader),
                            zk.create(folder)));
            for (int i = 0; i < count; i++) {
                int from = i * CHUNK_BYTES;
                byte[] chunk =
                        Arrays.copyOfRange(compressed, from, from + Math.min(CHUNK_BYTES, compressed.length - from));
                String path = folder + "/" + i;
                createOnce(path, () -> {
                    checkSession();
                    return List.of(Op.check(uploader, -1), zk.create(path, chunk));
                });
            }
        }

        private void createOnce(String path, Supplier<List<Op>> transaction) {
            zk.prepare(path, inDoubt -> inDoubt && zk.stat(path).isPresent() ? List.of() : transaction.get());
        }

        private void checkSession() {
            if (zk.stat(uploader).isEmpty()) {
                throw new StoreUnavailableException(
                        "A large write was cut short by the end of the ZooKeeper session, or by a permanent delete",
                        null);
            }
        }
    }
}
