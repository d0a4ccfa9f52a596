package dev.tidemark.cli;

import dev.tidemark.store.SchemaStore;
import dev.tidemark.store.SchemaVersion;
import dev.tidemark.text.JsonText;
import dev.tidemark.text.Suggestions;
import java.util.List;
import java.util.Optional;

/** The flag of every command that uses a store. */
final class StoreFlag {
    private StoreFlag() {}

    static void declare(Syntax syntax) {
        syntax.setting(
                "--store",
                "S",
                "A folder (default: .tidemark), postgresql://USER@HOST:PORT/DB, zk://HOST:PORT/ROOT or memory.",
                (flags, address) -> flags.store("--store", address));
    }

    /** Returns a topic's current version, or throws an error that lists the existing topics. */
    static SchemaVersion current(SchemaStore store, String topic) {
        return (topic.isEmpty() ? Optional.<SchemaVersion>empty() : store.current(topic)).orElseThrow(() -> {
            List<String> topics = store.topics();
            return new WrongCallException("The store has no topic " + JsonText.quote(topic)
                    + (topics.isEmpty()
                            ? ", nor any other; is --store right?"
                            : "; it has " + Suggestions.some(topic, topics)));
        });
    }

    /** Returns version {@code wanted} of the same topic, or throws an error that gives the valid range. */
    static SchemaVersion numbered(SchemaStore store, SchemaVersion current, int wanted) {
        if (wanted < 1 || wanted > current.number()) {
            String existing = current.number() == 1 ? "only version 1" : "versions 1 to " + current.number();
            throw new WrongCallException(
                    "Topic " + JsonText.quote(current.topic()) + " has no version " + wanted + "; it has " + existing);
        }
        return store.versions(current.topic()).get(wanted - 1);
    }
}
