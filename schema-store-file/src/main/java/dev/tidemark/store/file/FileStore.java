package dev.tidemark.store.file;

import dev.tidemark.storage.StoreRules;
import dev.tidemark.store.Document;
import dev.tidemark.store.SchemaStore;
import dev.tidemark.store.SchemaVersion;
import dev.tidemark.store.StoreException;
import dev.tidemark.store.StoreRepairs;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/**
 * A store in a folder of readable JSON files, which processes on one machine can share.
 *
 * <p>A writer locks only the topic or document that it writes, through one of 64 lock files, so threads and processes
 * write side by side and the disk can serve their syncs together. Each write is committed by renaming one synced file,
 * and nothing written before that rename is visible until then. Readers take no lock, and read the files on every
 * call. Every file has a checksum, and another file refers to it, so both damage and loss are noticed.
 */
public final class FileStore implements SchemaStore {
    private final StoreFolder folder;
    private final DocumentFiles documents;

    private FileStore(StoreFolder folder) {
        this.folder = folder;
        documents = new DocumentFiles(folder);
    }

    /**
     * Opens the store in a folder. A missing folder is an empty store, and is created by the first write.
     *
     * @throws StoreException if the path is not a folder, cannot be read, or holds a newer format
     */
    public static FileStore open(Path folder) {
        return new FileStore(StoreFolder.open(folder));
    }

    @Override
    public List<String> topics() {
        return folder.holdsStore() ? folder.topicIndex.list("", "", Integer.MAX_VALUE) : List.of();
    }

    @Override
    public Optional<SchemaVersion> current(String topic) {
        return folder.holdsStore() ? new TopicFolder(folder, topic).current() : Optional.empty();
    }

    @Override
    public Optional<SchemaVersion> version(String topic, int number) {
        return folder.holdsStore() ? new TopicFolder(folder, topic).version(number) : Optional.empty();
    }

    @Override
    public void append(SchemaVersion version) {
        new TopicFolder(folder, version.topic()).append(version);
    }

    @Override
    public Optional<Document> read(String name) {
        return folder.holdsStore() ? documents.read(name) : Optional.empty();
    }

    @Override
    public long write(String name, byte[] content, long expectedRevision) {
        StoreRules.requireName(name);
        return documents.write(name, content, expectedRevision);
    }

    @Override
    public void delete(String name, long expectedRevision) {
        documents.delete(name, expectedRevision);
    }

    @Override
    public List<String> list(String prefix, String after, int limit) {
        return folder.holdsStore() ? documents.list(prefix, after, limit) : List.of();
    }

    @Override
    public void purge(String prefix) {
        if (folder.holdsStore()) {
            documents.purge(prefix);
        }
    }

    @Override
    public Optional<StoreRepairs> repairs() {
        return Optional.of(new FileRepairs(folder, documents));
    }

    /** Does nothing: no file stays open between calls. */
    @Override
    public void close() {}
}
