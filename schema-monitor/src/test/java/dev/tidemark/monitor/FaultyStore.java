package dev.tidemark.monitor;

import dev.tidemark.storage.StoreRules;
import dev.tidemark.store.Document;
import dev.tidemark.store.Documents;
import dev.tidemark.store.SchemaStore;
import dev.tidemark.store.SchemaVersion;
import dev.tidemark.store.StoreOutcomeUnknownException;
import dev.tidemark.store.StoreUnavailableException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** A store in memory that can be made to fail. The real stores depend on this module, so its tests cannot use them. */
final class FaultyStore implements SchemaStore {
    private final Map<String, List<SchemaVersion>> histories = new TreeMap<>();
    private final Map<String, Document> documents = new TreeMap<>();
    private long revisions;
    volatile boolean down;
    /** While set, writes happen, and then fail as unconfirmed. */
    volatile boolean losingReplies;
    /** Runs once, just before the next append. */
    volatile Runnable beforeAppend = () -> {};

    volatile Runnable afterAppend = () -> {};

    private void check() {
        if (down) {
            throw new StoreUnavailableException("The store is down", null);
        }
    }

    private void reply() {
        if (losingReplies) {
            throw new StoreOutcomeUnknownException("No reply", null);
        }
    }

    @Override
    public synchronized List<String> topics() {
        return List.copyOf(histories.keySet());
    }

    @Override
    public synchronized Optional<SchemaVersion> current(String topic) {
        return version(topic, histories.getOrDefault(topic, List.of()).size());
    }

    @Override
    public synchronized Optional<SchemaVersion> version(String topic, int number) {
        check();
        return histories.getOrDefault(topic, List.of()).stream()
                .filter(version -> version.number() == number)
                .findFirst();
    }

    @Override
    public synchronized void append(SchemaVersion version) {
        Runnable rival = beforeAppend;
        beforeAppend = () -> {};
        rival.run();
        Optional<SchemaVersion> current = current(version.topic());
        StoreRules.requireNext(version, current.map(SchemaVersion::number).orElse(0));
        current.ifPresent(last -> StoreRules.requireLater(version, last.time().toEpochMilli()));
        histories.computeIfAbsent(version.topic(), topic -> new ArrayList<>()).add(version);
        afterAppend.run();
        reply();
    }

    @Override
    public synchronized Optional<Document> read(String name) {
        check();
        return Optional.ofNullable(documents.get(name));
    }

    @Override
    public synchronized long write(String name, byte[] content, long expectedRevision) {
        StoreRules.requireName(name);
        if (Documents.revision(read(name)) != expectedRevision) {
            throw StoreRules.otherRevision(name);
        }
        documents.put(name, new Document(content, ++revisions));
        reply();
        return revisions;
    }

    @Override
    public synchronized void delete(String name, long expectedRevision) {
        if (read(name).filter(found -> found.revision() == expectedRevision).isEmpty()) {
            throw StoreRules.otherRevision(name);
        }
        documents.remove(name);
        reply();
    }

    @Override
    public synchronized List<String> list(String prefix, String after, int limit) {
        return documents.keySet().stream()
                .filter(name -> name.startsWith(prefix) && name.compareTo(after) > 0)
                .limit(limit)
                .toList();
    }

    @Override
    public void close() {}
}
