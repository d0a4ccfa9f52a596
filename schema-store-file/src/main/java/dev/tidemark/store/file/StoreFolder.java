package dev.tidemark.store.file;

import dev.tidemark.json.JsonCursor;
import dev.tidemark.json.JsonObject;
import dev.tidemark.store.StoreException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The root folder of a file store. It detects and creates the store, and runs each write under its lock. */
final class StoreFolder {
    /** In format 1, all writers took {@code store.lock}. Its writers must stay out once the other locks are in use. */
    private static final int FORMAT = 2;

    /** Every process must map a name to the same lock, so this number is part of the format. */
    private static final int LOCKS = 64;

    final Path topics;
    final Path documents;
    final Path damaged;
    final NameIndex topicIndex;
    final NameIndex documentIndex;

    private final Path root;
    private final Path marker;
    private final Path locks;
    /** The marker as it was last read. If it then vanishes, as on a lost mount, the store must not pass for empty. */
    private volatile @Nullable Marker seen;

    private volatile boolean writable;

    @SuppressWarnings("ArrayRecordComponent") // It is never compared.
    private record Marker(byte[] bytes, int format) {}

    private StoreFolder(Path root) {
        this.root = root;
        marker = root.resolve("store.json");
        topics = root.resolve("topics");
        documents = root.resolve("documents");
        damaged = root.resolve("damaged");
        locks = root.resolve("locks");
        topicIndex = new NameIndex(root.resolve("index").resolve("topics"), new WriteLock(locks, "topics"));
        documentIndex = new NameIndex(root.resolve("index").resolve("documents"), new WriteLock(locks, "documents"));
    }

    static StoreFolder open(Path folder) {
        Path root = folder.toAbsolutePath();
        Path nearest = root;
        while (!Files.exists(nearest, LinkOption.NOFOLLOW_LINKS) && nearest.getParent() != null) {
            nearest = nearest.getParent();
        }
        if (!Files.isDirectory(nearest)) {
            throw new StoreException("Cannot open the store " + FileFaults.show(root) + ": " + FileFaults.show(nearest)
                    + " is not a folder");
        }
        StoreFolder opened = new StoreFolder(root);
        opened.holdsStore();
        return opened;
    }

    /** Returns whether a store has been created here, and checks its format. */
    boolean holdsStore() {
        return format() > 0;
    }

    /** Returns the store's format, or 0 if there is no store yet. */
    private int format() {
        Marker last = seen;
        // These folders are created after the marker file. Check them first, or a store that is being created could
        // look damaged.
        boolean expected = last != null || Files.exists(topics) || Files.exists(documents);
        byte[] bytes = SealedJson.bytes(marker).orElse(null);
        if (bytes == null && expected) {
            throw new StoreException(
                    "The store is damaged, or its folder is not a store's: " + FileFaults.show(marker) + " is missing");
        }
        if (bytes == null) {
            return 0;
        }
        if (last == null || !Arrays.equals(last.bytes(), bytes)) {
            last = new Marker(
                    bytes, SealedJson.parse(marker, bytes, bytes.length, json -> JsonCursor.formatOf(json, FORMAT)));
            seen = last;
        }
        return last.format();
    }

    /** Keeps the bytes of a file, if there is one, before a repair replaces or removes it. */
    void keepCopy(Path file, DurableFiles files) {
        SealedJson.bytes(file)
                .ifPresent(bytes -> files.prepare(
                        damaged.resolve(root.relativize(file) + "." + SealedJson.checksum(bytes, bytes.length)),
                        bytes));
    }

    /** Runs a write to a topic's folder or a document's file while no other write to it runs. */
    void write(Path target, Consumer<DurableFiles> write) {
        createOrUpgrade();
        lock(Math.floorMod(String.valueOf(target.getFileName()).hashCode(), LOCKS))
                .hold(write);
    }

    /** Runs a write while no other write runs at all. */
    void writeAlone(Consumer<DurableFiles> write) {
        createOrUpgrade();
        holdFrom(0, write);
    }

    /** Removes what crashed writers of topics and documents have left. Call it within {@link #writeAlone}. */
    void removeTemporaryFiles() {
        DurableFiles.removeAll(locks, file -> String.valueOf(file.getFileName()).matches("\\d+\\.tmp"));
    }

    private void holdFrom(int number, Consumer<DurableFiles> write) {
        lock(number).hold(number == LOCKS - 1 ? write : files -> holdFrom(number + 1, write));
    }

    private WriteLock lock(int number) {
        return new WriteLock(locks, Integer.toString(number));
    }

    private void createOrUpgrade() {
        if (format() == FORMAT && writable) {
            return;
        }
        new WriteLock(root, "store").hold(files -> {
            int format = format();
            if (format == 0) {
                topicIndex.create(files);
                documentIndex.create(files);
            }
            if (format < FORMAT) {
                files.prepare(
                        marker,
                        SealedJson.seal(
                                new JsonObject().number("format", FORMAT).text("store", "tidemark")));
            }
            // Writers under different locks share these folders, and none may use one before it is durable.
            DurableFiles.createFolders(root, topics, documents);
        });
        writable = true;
    }
}
