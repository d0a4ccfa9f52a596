package dev.tidemark.monitor;

import dev.tidemark.json.JsonDocument;
import dev.tidemark.store.DocumentType;
import dev.tidemark.store.Documents;
import dev.tidemark.store.SchemaStore;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * The topics that a split or an extractor has made of a stream. They are listed in the store, so that a later run knows
 * them before it has read a record.
 */
public final class DerivedTopics {
    private static final String PREFIX = "derived-topics/";
    private static final DocumentType<Set<String>> TYPE = JsonDocument.type(
            1, json -> new TreeSet<>(json.get("topics").texts()), (topics, json) -> json.put("topics", topics));

    private DerivedTopics() {}

    /** Returns the streams that a topic's records may have been read from: its own name, and those split into it. */
    public static List<String> streamsOf(SchemaStore store, String topic) {
        return Stream.concat(Stream.of(topic), sourcesOf(store, topic).stream()).toList();
    }

    /** Returns the other streams that have been split into a topic. */
    public static List<String> sourcesOf(SchemaStore store, String topic) {
        return Documents.names(store, PREFIX).stream()
                .map(name -> name.substring(PREFIX.length()))
                .filter(stream -> !stream.equals(topic) && of(store, stream).contains(topic))
                .toList();
    }

    /** Returns the topics that a stream has been split into, in order of name. */
    public static Set<String> of(SchemaStore store, String stream) {
        return TYPE.find(store, PREFIX + stream).orElse(Set.of());
    }

    /** Adds topics to a stream's list, and returns the whole list. */
    static Set<String> add(SchemaStore store, String stream, Set<String> topics) {
        return TYPE.update(store, PREFIX + stream, Set.of(), stored -> {
            Set<String> all = new TreeSet<>(stored);
            all.addAll(topics);
            return all;
        });
    }
}
