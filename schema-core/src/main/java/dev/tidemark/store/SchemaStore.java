package dev.tidemark.store;

import dev.tidemark.settings.Plugins;
import dev.tidemark.settings.SettingException;
import dev.tidemark.settings.Settings;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * Keeps each topic's versions, and named documents for all other state.
 *
 * <p>An implementation is safe to use from several threads, and from several processes if it outlives one. A write is
 * atomic and durable when it returns, and every later read, by any instance, sees it. Topics and document names are
 * any non-empty text, compared exactly.
 *
 * <p>A store that cannot answer throws, and never passes for an empty one. Any method may throw
 * {@link StoreUnavailableException} for a fault that may pass, {@link StoreDamagedException} for damage, and a
 * plain {@link StoreException} for a newer format. A write may also throw {@link StoreConflictException} or {@link StoreOutcomeUnknownException}.
 */
public interface SchemaStore extends AutoCloseable {
    /**
     * Opens the store that {@code store.type} names, among the {@link StoreFactory factories} on the class path.
     *
     * @throws SettingException if there is none of that name, or its settings are wrong
     */
    static SchemaStore open(Settings settings) {
        return Plugins.named(StoreFactory.class, settings.get(StoreFactory.TYPE), StoreFactory.TYPE, settings)
                .open(settings);
    }

    /** Returns the topics that have a version, in {@link String} order. */
    List<String> topics();

    /** Returns the latest version, at a cost that does not grow with the history. */
    Optional<SchemaVersion> current(String topic);

    Optional<SchemaVersion> version(String topic, int number);

    /** Returns the latest version whose time is at or before the instant. */
    default Optional<SchemaVersion> versionAt(String topic, Instant instant) {
        List<SchemaVersion> versions = versions(topic);
        SchemaVersion found = null;
        int low = 0;
        int high = versions.size() - 1;
        while (low <= high) {
            int middle = (low + high) >>> 1;
            SchemaVersion version = versions.get(middle);
            if (version.time().isAfter(instant)) {
                high = middle - 1;
            } else {
                found = version;
                low = middle + 1;
            }
        }
        return Optional.ofNullable(found);
    }

    /** Returns the versions that exist now, oldest first. Each is read when it is asked for. */
    default List<SchemaVersion> versions(String topic) {
        return new History(this, topic);
    }

    /**
     * Adds a version, if its number is one more than the current one's.
     *
     * @throws StoreConflictException if it is not
     * @throws IllegalArgumentException if it is, but its time is not after the current one's
     */
    void append(SchemaVersion version);

    Optional<Document> read(String name);

    /**
     * Writes a document of any size, if its revision is still the expected one.
     *
     * @param expectedRevision what was last read or written, or {@link Document#ABSENT} to create the document
     * @return the new revision, which this name has never had, even before a delete
     * @throws StoreConflictException if the revision is another
     */
    long write(String name, byte[] content, long expectedRevision);

    /**
     * Deletes a document, if its revision is still the expected one.
     *
     * @throws StoreConflictException if the revision is another, or the document does not exist
     */
    void delete(String name, long expectedRevision);

    /**
     * Returns a page of the document names that start with a prefix, in {@link String} order.
     *
     * @param after the last name of the previous page, or the empty string for the first page
     * @param limit the most names to return; a shorter page is the last
     */
    List<String> list(String prefix, String after, int limit);

    /**
     * Removes whatever the store still has of the replaced and deleted content of the documents whose names start with
     * a prefix: what a crash has left behind, and what a repair has set aside.
     */
    default void purge(String prefix) {}

    /** Returns what {@code tidemark repair} needs to mend this store. Without it, damage is only listed. */
    default Optional<StoreRepairs> repairs() {
        return Optional.empty();
    }

    @Override
    void close();
}
