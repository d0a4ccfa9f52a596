package dev.tidemark.testkit.internal;

import dev.tidemark.store.Document;
import dev.tidemark.store.SchemaStore;
import dev.tidemark.store.SchemaVersion;
import dev.tidemark.store.StoreException;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;

/**
 * A store as a process sees it that dies at a chosen step: from then on every call fails. Each write is two steps, one
 * before it takes effect and one after.
 */
public class DyingStore implements SchemaStore {
    private final SchemaStore store;
    private final AtomicInteger stepsLeft;

    public DyingStore(SchemaStore store, int steps) {
        this.store = store;
        this.stepsLeft = new AtomicInteger(steps);
    }

    public boolean isDead() {
        return stepsLeft.get() < 0;
    }

    /** Lets a test act just before each write. */
    protected void beforeWrite() {}

    private SchemaStore alive() {
        if (isDead()) {
            throw new StoreException("The process has died");
        }
        return store;
    }

    private <T> T writing(Function<SchemaStore, T> write) {
        beforeWrite();
        stepsLeft.decrementAndGet();
        T result = write.apply(alive());
        stepsLeft.decrementAndGet();
        alive();
        return result;
    }

    @Override
    public List<String> topics() {
        return alive().topics();
    }

    @Override
    public Optional<SchemaVersion> current(String topic) {
        return alive().current(topic);
    }

    @Override
    public Optional<SchemaVersion> version(String topic, int number) {
        return alive().version(topic, number);
    }

    @Override
    public void append(SchemaVersion version) {
        writing(real -> {
            real.append(version);
            return version;
        });
    }

    @Override
    public Optional<Document> read(String name) {
        return alive().read(name);
    }

    @Override
    public long write(String name, byte[] content, long expectedRevision) {
        return writing(real -> real.write(name, content, expectedRevision));
    }

    @Override
    public void delete(String name, long expectedRevision) {
        writing(real -> {
            real.delete(name, expectedRevision);
            return name;
        });
    }

    @Override
    public List<String> list(String prefix, String after, int limit) {
        return alive().list(prefix, after, limit);
    }

    @Override
    public void purge(String prefix) {
        writing(real -> {
            real.purge(prefix);
            return prefix;
        });
    }

    @Override
    public void close() {}
}
