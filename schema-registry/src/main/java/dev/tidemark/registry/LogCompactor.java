package dev.tidemark.registry;

import dev.tidemark.store.Document;
import dev.tidemark.store.Documents;
import dev.tidemark.store.SchemaStore;
import dev.tidemark.store.StoreConflictException;
import dev.tidemark.store.StoreException;
import dev.tidemark.text.Failures;
import java.lang.System.Logger.Level;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.UnaryOperator;

/**
 * Keeps the log short, and takes the texts of permanently deleted schemas out of the store. It runs in the thread of a
 * write, on any number of instances at once, and may be killed at any step.
 *
 * <p>A compaction writes the state at the end of a segment as a new {@link Snapshot}, publishes that with one
 * compare-and-set, and deletes what it replaces. It is due once the store holds twice what the state needs, so its cost
 * is spread over as many writes as it saves reading.
 *
 * <p>An erasure rewrites only the document that has the text. It is due from the delete's commit until an {@link
 * Entry.ErasuresDone}, so the next write of any instance finishes one that was cut short.
 *
 * <p>The danger is a compaction that copied the text before the delete, and writes it after the erasure. So it first
 * creates its parts empty, then checks that none of its schemas was deleted, and only then fills them, each by a
 * compare-and-set. An erasure deletes all unpublished parts. If it does not see them, they were created after the
 * delete, and the check fails.
 */
final class LogCompactor {
    private static final System.Logger LOG = System.getLogger(SchemaRegistry.class.getName());
    private static final String DOCUMENTS = "registry/";
    private static final int PAGE = 100;
    /** The waste that is not worth a compaction, and the pause after one that has failed. */
    private static final int SPARE_SEGMENTS = 4;

    private record Copy(SnapshotContent content, HistoryArchive history) {}

    private final SchemaStore store;
    private final RegistryLog log;
    /** Keeps this instance's threads from undoing each other's work. Safety does not depend on it. */
    private final ReentrantLock working = new ReentrantLock();

    private long lastAttempt;

    LogCompactor(SchemaStore store, RegistryLog log) {
        this.store = store;
        this.log = log;
    }

    /** Does what is due after a write. That has succeeded, so a failure here is only logged. */
    void tidy(long moment, String author) {
        if (working.tryLock()) {
            try {
                compactIfDue(moment, author);
                erase(moment, author);
            } catch (StoreException e) {
                LOG.log(
                        Level.WARNING,
                        "A later write will erase deleted schemas from the store: " + Failures.describe(e));
            } finally {
                working.unlock();
            }
        }
    }

    /** Returns once the store has no text of any schema that was deleted permanently before a moment, or throws. */
    void finishDeletes(long moment, String author) {
        working.lock();
        try {
            compactIfDue(moment, author);
            erase(moment, author);
        } finally {
            working.unlock();
        }
    }

    /** Writes a snapshot, unless another instance interferes. */
    void compact(String author) {
        Snapshot old = Snapshot.read(store);
        log.endSegment(
                        author,
                        state -> state.history()
                                .since(old.nextSegment())
                                .map(history -> new Copy(new SnapshotContent(state, log.tailNumber()), history)))
                .ifPresent(copy -> {
                    write(old, copy);
                    sweep();
                });
    }

    private void compactIfDue(long moment, String author) {
        try {
            if (log.read(moment, this::startsAttempt)) {
                compact(author);
            }
        } catch (StoreException e) {
            LOG.log(Level.WARNING, "A later write will compact the registry's log: " + Failures.describe(e));
        }
    }

    private boolean startsAttempt(RegistryState state) {
        boolean due = log.tailNumber() >= lastAttempt + SPARE_SEGMENTS
                && isWasteful(log.snapshot(), state)
                && isWasteful(log.refreshSnapshot(), state);
        if (due) {
            lastAttempt = log.tailNumber();
        }
        return due;
    }

    private boolean isWasteful(Snapshot snapshot, RegistryState state) {
        long segments = log.tailNumber() - snapshot.nextSegment() - SPARE_SEGMENTS;
        return snapshot.bytes() + segments * Segment.FULL_BYTES > 2 * state.bytes();
    }

    private void write(Snapshot old, Copy copy) {
        SnapshotContent content = copy.content();
        Snapshot next = new Snapshot(
                UUID.randomUUID().toString(),
                content.nextSegment,
                content.parts.stream().map(SnapshotContent.Part::firstSegment).toList(),
                content.bytes,
                old.revision());
        List<String> names = next.parts();
        List<Long> revisions = new ArrayList<>();
        names.forEach(name -> revisions.add(store.write(name, LogLines.join(List.of()), Document.ABSENT)));
        if (!log.read(log.now(), content::isWithin)) {
            return;
        }
        for (int i = 0; i < names.size(); i++) {
            if (!Documents.tryWrite(store, names.get(i), content.parts.get(i).content(), revisions.get(i))) {
                return;
            }
        }
        copy.history().write(store, content.nextSegment);
        next.publish(store);
    }

    private void erase(long moment, String author) {
        NavigableMap<LogPosition, Optional<Entry.SchemaErased>> due =
                log.read(moment, state -> new TreeMap<>(state.erasuresDue()));
        if (due.isEmpty()) {
            return;
        }
        Snapshot snapshot = sweep();
        Set<String> parts = new LinkedHashSet<>();
        for (long segment :
                due.keySet().stream().map(LogPosition::segment).distinct().toList()) {
            if (segment < snapshot.nextSegment()) {
                parts.addAll(snapshot.partsFrom(segment));
            } else {
                Map<LogPosition, Optional<Entry.SchemaErased>> own =
                        due.subMap(new LogPosition(segment, 0), new LogPosition(segment + 1, 0));
                rewrite(Segment.name(segment), content -> Segment.erase(segment, content, own));
            }
        }
        parts.forEach(name -> rewrite(name, content -> Snapshot.erase(name, content, due)));
        store.purge(DOCUMENTS);
        log.write(moment, author, state -> {
            List<LogPosition> done = due.keySet().stream()
                    .filter(state.erasuresDue()::containsKey)
                    .toList();
            return done.isEmpty() ? Decision.of(false) : Decision.of(true, new Entry.ErasuresDone(done));
        });
    }

    /** Deletes the segments that the snapshot covers and the parts that are not its own, and returns it. */
    private Snapshot sweep() {
        List<String> listed = Documents.names(store, Snapshot.PARTS);
        Snapshot snapshot;
        List<String> strays;
        do {
            snapshot = Snapshot.read(store);
            strays = new ArrayList<>(listed);
            strays.removeAll(Set.copyOf(snapshot.parts()));
            // Their writer read this document before it created them, so a new revision stops it from publishing them.
        } while (!strays.isEmpty() && !snapshot.publish(store));
        strays.forEach(this::delete);
        String first = Segment.name(snapshot.nextSegment());
        List<String> covered;
        do {
            covered = store.list(Segment.PREFIX, "", PAGE).stream()
                    .filter(name -> name.compareTo(first) < 0)
                    .toList();
            covered.forEach(this::delete);
        } while (covered.size() == PAGE);
        return snapshot;
    }

    /** A document that is gone needs nothing: the snapshot that replaced it was copied after the delete. */
    private void rewrite(String name, UnaryOperator<byte[]> change) {
        for (Optional<Document> old = store.read(name); old.isPresent(); old = store.read(name)) {
            byte[] content = old.get().content();
            byte[] changed = change.apply(content);
            if (Arrays.equals(changed, content)
                    || Documents.tryWrite(store, name, changed, old.get().revision())) {
                return;
            }
        }
    }

    private void delete(String name) {
        for (Optional<Document> old = store.read(name); old.isPresent(); old = store.read(name)) {
            try {
                store.delete(name, old.get().revision());
                return;
            } catch (StoreConflictException e) {
                LOG.log(Level.TRACE, "Another instance came first", e);
            }
        }
    }
}
