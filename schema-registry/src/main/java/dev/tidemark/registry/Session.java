package dev.tidemark.registry;

import dev.tidemark.store.SchemaStore;
import java.util.function.Function;

/**
 * One caller's use of the log.
 *
 * @param moment its reads see what was acknowledged before this {@linkplain RegistryLog#now moment}, or if that is
 *     {@link #EACH_CALL}, before each of them
 */
record Session(RegistryLog log, LogCompactor compactor, String author, long moment) {
    private static final long EACH_CALL = -1;

    static Session on(SchemaStore store, String author) {
        RegistryLog log = new RegistryLog(store);
        return new Session(log, new LogCompactor(store, log), author, EACH_CALL);
    }

    Session as(String name) {
        return new Session(log, compactor, name, moment);
    }

    /** Returns a session whose reads share one catch-up. If the store moves on after that, an append finds out. */
    Session pinned() {
        return new Session(log, compactor, author, since());
    }

    SchemaIndex known() {
        return log.known();
    }

    <T> T read(Function<RegistryState, T> question) {
        return log.read(since(), question);
    }

    <T> T write(Function<RegistryState, Decision<T>> decide) {
        long since = since();
        Decision<T> decision = log.write(since, author, decide);
        if (!decision.entries().isEmpty()) {
            compactor.tidy(since, author);
        }
        return decision.result();
    }

    /** Writes a delete. A permanent one returns only once the texts that it frees are gone from the store. */
    <T> T delete(boolean permanent, Function<RegistryState, Decision<T>> decide) {
        if (!permanent) {
            return write(decide);
        }
        long since = since();
        T result;
        try {
            result = log.write(since, author, decide).result();
        } catch (RegistryException refusal) {
            // It may be the retry of a delete that was cut short, whose caller takes "not found" for success.
            compactor.finishDeletes(since, author);
            throw refusal;
        }
        compactor.finishDeletes(since, author);
        return result;
    }

    private long since() {
        return moment == EACH_CALL ? log.now() : moment;
    }
}
