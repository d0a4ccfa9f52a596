package dev.tidemark.registry;

import dev.tidemark.registry.Segment.Commit;
import dev.tidemark.store.Authorship;
import dev.tidemark.store.Document;
import dev.tidemark.store.Documents;
import dev.tidemark.store.SchemaStore;
import dev.tidemark.store.StoreConflictException;
import dev.tidemark.store.StoreException;
import dev.tidemark.store.StoreOutcomeUnknownException;
import dev.tidemark.text.JsonText;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The registry's log in the store, and the state that results from replaying it on top of the {@link Snapshot}.
 *
 * <p>A write is decided on the state at the log's end, and appended by a compare-and-set of the last segment. If another
 * instance came first, it is decided again on what that one wrote. So all instances agree on one order, and there is no
 * leader or lease to lose in a crash. Segments are small enough that an append costs the same however long the log is,
 * and large enough that opening it takes few reads.
 *
 * <p>A {@linkplain LogCompactor compaction} deletes full segments, so an instance that has fallen behind could take a
 * deleted one for the log's end, create it again, and give out ids twice. Hence a segment is created empty, and no
 * instance trusts one that it has seen no commit of until it has read the snapshot's document afterwards. Segments are
 * deleted only once that document covers them, so if it does not, the segment that was read is the real one.
 *
 * <p>Every read first catches up with the store, so it sees all that any instance has acknowledged. Callers that wait
 * for the lock share a catch-up that began after they arrived, and share its failure too: during an outage they do not
 * each wait out the store's timeout in turn.
 */
final class RegistryLog {
    private static final int MOST_UNKNOWN_OUTCOMES = 3;
    /** How many segments share one read of the snapshot's document. */
    private static final int BATCH = 16;

    private final SchemaStore store;
    private final ReentrantLock lock = new ReentrantLock(true);

    private volatile RegistryState state;
    /** As it was last read. */
    private Snapshot snapshot = Snapshot.NONE;
    /** The last segment, to which the next commit is appended. It is never full. */
    private Segment tail = Segment.at(1);

    private volatile long catchUpsBegun;
    private @Nullable RuntimeException lastCatchUpFailure;
    private boolean checkedForGap;
    /** Set once a commit was applied in part, after which the state cannot be trusted. */
    private @Nullable StoreException damage;

    RegistryLog(SchemaStore store) {
        this.store = store;
        state = new RegistryState(new RegistryHistory(store, 1));
    }

    /** Returns the schemas that this instance has already seen, without the store or the lock. */
    SchemaIndex known() {
        return state.schemas();
    }

    /** Returns the present moment, for {@link #read}. */
    long now() {
        return catchUpsBegun;
    }

    /**
     * Runs a query on a state that has all that was acknowledged before a moment. It holds the lock, so it must be quick
     * and must not retain mutable state.
     */
    <T> T read(long moment, Function<RegistryState, T> question) {
        lock.lock();
        try {
            if (catchUpsBegun == moment) {
                catchUp(token -> {});
            } else if (lastCatchUpFailure != null) {
                throw lastCatchUpFailure;
            }
            return question.apply(state);
        } finally {
            lock.unlock();
        }
    }

    /**
     * Runs {@code decide} as a query, commits the entries that it returns, and returns the decision that took effect. It
     * may be run more than once, and refuses the write by throwing.
     */
    <T> Decision<T> write(long moment, String author, Function<RegistryState, Decision<T>> decide) {
        return read(moment, unused -> commit(author, decide));
    }

    /** Returns the last segment's number. Only a query may ask. */
    long tailNumber() {
        return tail.number();
    }

    /** Returns the snapshot as it was last read. Only a query may ask. */
    Snapshot snapshot() {
        return snapshot;
    }

    /** Reads the snapshot's document again. Only a query may ask. */
    Snapshot refreshSnapshot() {
        snapshot = Snapshot.read(store);
        return snapshot;
    }

    /** Ends the last segment, and runs a query on the state at its end, unless another instance has written since. */
    <T> Optional<T> endSegment(String author, Function<RegistryState, Optional<T>> question) {
        return read(now(), unused -> {
            commit(author, current -> Decision.of(true, new Entry.SegmentEnded()));
            Optional<T> answer = tail.commits() == 0 ? question.apply(state) : Optional.empty();
            // A segment always follows a snapshot, so that a log whose snapshot is lost does not pass for an empty one.
            if (tail.revision() == Document.ABSENT) {
                createTail();
            }
            return answer;
        });
    }

    private <T> Decision<T> commit(String author, Function<RegistryState, Decision<T>> decide) {
        // An append whose response was lost may still take effect. The compare-and-set lets either it or the retry
        // succeed, never both, so remember every attempt to recognize the one that did.
        Map<String, Decision<T>> attempts = new HashMap<>();
        StoreOutcomeUnknownException unknown = null;
        int unknownOutcomes = 0;
        while (true) {
            Decision<T> decision = decide.apply(state);
            if (decision.entries().isEmpty()) {
                return decision;
            }
            Commit commit = Commit.of(Authorship.now(author), decision.entries());
            try {
                if (tail.revision() == Document.ABSENT) {
                    createTail();
                } else {
                    attempts.put(commit.token(), decision);
                    byte[] content = tail.contentWith(commit);
                    advance(List.of(commit), content, store.write(tail.name(), content, tail.revision()));
                    return decision;
                }
            } catch (StoreConflictException e) {
                attempts.remove(commit.token());
            } catch (StoreOutcomeUnknownException e) {
                unknown = e;
                unknownOutcomes++;
            }
            Optional<Decision<T>> arrived = catchUpLookingFor(attempts, unknown);
            if (arrived.isPresent()) {
                return arrived.get();
            }
            if (unknown != null && unknownOutcomes == MOST_UNKNOWN_OUTCOMES) {
                throw unknown;
            }
        }
    }

    private void createTail() {
        Documents.tryWrite(store, tail.name(), LogLines.join(List.of()), Document.ABSENT);
    }

    private <T> Optional<Decision<T>> catchUpLookingFor(
            Map<String, Decision<T>> attempts, @Nullable StoreOutcomeUnknownException unknown) {
        Map<String, Decision<T>> arrived = new HashMap<>();
        RegistryState before = state;
        try {
            catchUp(token -> arrived.compute(token, (unused, none) -> attempts.get(token)));
        } catch (StoreException e) {
            throw unknown == null ? e : unknown;
        }
        // A snapshot has no tokens, so it does not tell whether an attempt is in it.
        if (unknown != null && arrived.isEmpty() && !attempts.isEmpty() && !state.equals(before)) {
            throw unknown;
        }
        return arrived.values().stream().findAny();
    }

    @SuppressWarnings("NonAtomicVolatileUpdate") // Only the lock's holder writes it.
    private void catchUp(Consumer<String> tokens) {
        catchUpsBegun++;
        try {
            if (damage != null) {
                throw damage;
            }
            readToEnd(tokens);
            if (!checkedForGap) {
                checkForGap(tokens);
            }
            lastCatchUpFailure = null;
        } catch (RuntimeException e) {
            lastCatchUpFailure = e;
            throw e;
        }
    }

    private void readToEnd(Consumer<String> tokens) {
        while (true) {
            long number = tail.number();
            Optional<Document> document = store.read(tail.name());
            if (document.isPresent() && document.get().revision() == tail.revision()) {
                return;
            }
            if (tail.commits() == 0 || !replay(document, tokens)) {
                List<Optional<Document>> batch = tail.commits() == 0 ? withFollowing(document) : List.of(document);
                if (refreshSnapshot().nextSegment() > number) {
                    snapshot.load(store).ifPresent(this::startFrom);
                    continue;
                }
                for (Optional<Document> segment : batch) {
                    number = tail.number();
                    if (!replay(segment, tokens)) {
                        throw Segment.lostEntries(tail.name());
                    }
                }
            }
            if (tail.number() == number) {
                return;
            }
        }
    }

    private List<Optional<Document>> withFollowing(Optional<Document> first) {
        List<Optional<Document>> batch = new ArrayList<>(List.of(first));
        while (batch.size() < BATCH
                && batch.get(batch.size() - 1)
                        .filter(last -> Segment.isFull(last.content()))
                        .isPresent()) {
            batch.add(store.read(Segment.name(tail.number() + batch.size())));
        }
        return batch;
    }

    /** Applies what the tail has gained, or returns false if the document lacks what was seen of it. */
    private boolean replay(Optional<Document> document, Consumer<String> tokens) {
        byte[] content = document.map(Document::content).orElse(new byte[0]);
        Optional<List<Commit>> commits = tail.commitsAddedIn(content);
        commits.ifPresent(added -> {
            advance(added, content, Documents.revision(document));
            added.forEach(commit -> tokens.accept(commit.token()));
        });
        return commits.isPresent();
    }

    private void startFrom(RegistryState loaded) {
        state = loaded;
        tail = Segment.at(snapshot.nextSegment());
        checkedForGap = false;
    }

    /** A lost segment must not pass for the log's end, or the ids after it would be given out again. */
    private void checkForGap(Consumer<String> tokens) {
        List<String> later = store.list(Segment.PREFIX, tail.name(), 1);
        boolean followsSnapshot = tail.number() > 1 && tail.number() == snapshot.nextSegment();
        if (!later.isEmpty() || (followsSnapshot && tail.revision() == Document.ABSENT)) {
            String expected = later.isEmpty() ? tail.name() : later.get(0);
            // Another instance may just have started that segment, so read again before failing.
            readToEnd(tokens);
            int order = tail.name().compareTo(expected);
            if (order < 0 || (order == 0 && tail.revision() == Document.ABSENT)) {
                throw LogLines.fault(
                        tail.name(),
                        "it is missing or cut short, or " + JsonText.quote(Snapshot.NAME)
                                + " is; restore the registry from a backup");
            }
        }
        checkedForGap = true;
    }

    private void advance(List<Commit> commits, byte[] content, long revision) {
        int line = tail.commits();
        try {
            for (Commit commit : commits) {
                LogPosition at = new LogPosition(tail.number(), ++line);
                for (Entry entry : commit.entries()) {
                    entry.applyTo(state, at);
                    state.history().add(entry, commit.by(), at);
                }
            }
        } catch (IllegalArgumentException e) {
            damage = LogLines.fault(tail.name(), "it does not fit the entries before it: " + e.getMessage());
            lastCatchUpFailure = damage;
            throw damage;
        }
        Segment grown = tail.grownTo(content, revision, commits);
        tail = grown.isFull() ? Segment.at(grown.number() + 1) : grown;
    }
}
