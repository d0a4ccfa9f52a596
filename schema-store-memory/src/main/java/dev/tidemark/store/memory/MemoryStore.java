package dev.tidemark.store.memory;

import dev.tidemark.storage.StoreRules;
import dev.tidemark.store.Document;
import dev.tidemark.store.SchemaStore;
import dev.tidemark.store.SchemaVersion;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;

/** A store that lasts as long as the object. Closing it does nothing, so it can be handed to one user after another. */
public final class MemoryStore implements SchemaStore {
    private final NavigableMap<String, List<SchemaVersion>> histories = new TreeMap<>();
    private final NavigableMap<String, Document> documents = new TreeMap<>();
    private long lastRevision = Document.ABSENT;

    @Override
    public synchronized List<String> topics() {
        return List.copyOf(histories.keySet());
    }

    @Override
    public synchronized Optional<SchemaVersion> current(String topic) {
        return version(topic, history(topic).size());
    }

    @Override
    public synchronized Optional<SchemaVersion> version(String topic, int number) {
        List<SchemaVersion> history = history(topic);
        return number < 1 || number > history.size() ? Optional.empty() : Optional.of(history.get(number - 1));
    }

    @Override
    public synchronized void append(SchemaVersion version) {
        List<SchemaVersion> history = history(version.topic());
        StoreRules.requireNext(version, history.size());
        if (!history.isEmpty()) {
            StoreRules.requireLater(
                    version, history.get(history.size() - 1).time().toEpochMilli());
        }
        histories.computeIfAbsent(version.topic(), topic -> new ArrayList<>()).add(version);
    }

    private List<SchemaVersion> history(String topic) {
        return histories.getOrDefault(topic, List.of());
    }

    @Override
    public synchronized Optional<Document> read(String name) {
        return Optional.ofNullable(documents.get(name));
    }

    @Override
    public synchronized long write(String name, byte[] content, long expectedRevision) {
        StoreRules.requireName(name);
        if (read(name).map(Document::revision).orElse(Document.ABSENT) != expectedRevision) {
            throw StoreRules.otherRevision(name);
        }
        documents.put(name, new Document(content, ++lastRevision));
        return lastRevision;
    }

    @Override
    public synchronized void delete(String name, long expectedRevision) {
        Document document = documents.get(name);
        if (document == null || document.revision() != expectedRevision) {
            throw StoreRules.otherRevision(name);
        }
        documents.remove(name);
    }

    @Override
    public synchronized List<String> list(String prefix, String after, int limit) {
        List<String> page = new ArrayList<>();
        for (String name :
                documents.tailMap(StoreRules.startOfPage(prefix, after)).keySet()) {
            if (page.size() >= limit || !name.startsWith(prefix)) {
                break;
            }
            page.add(name);
        }
        return List.copyOf(page);
    }

    @Override
    public void close() {}
}
