package dev.tidemark.server;

import static java.util.Objects.requireNonNull;

import dev.tidemark.concurrent.Threads;
import dev.tidemark.history.AlertHistory;
import dev.tidemark.history.Incident;
import dev.tidemark.note.Note;
import dev.tidemark.note.TopicNotes;
import dev.tidemark.schema.SchemaPath;
import dev.tidemark.server.internal.StoreErrorCollector;
import dev.tidemark.settings.Settings;
import dev.tidemark.store.SchemaStore;
import dev.tidemark.store.SchemaVersion;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Reads the catalog's topics and crawled tables. A version never changes, so each is read and summarized once. */
final class TopicEntries {
    /** Few enough to leave most of a store's connections to requests. */
    private static final int THREADS = 3;

    private final SchemaStore store;
    private final Settings settings;
    private final Map<String, VersionSummary> topics = new ConcurrentHashMap<>();

    TopicEntries(SchemaStore store, Settings settings) {
        this.store = store;
        this.settings = settings;
    }

    List<CatalogEntry> read() {
        forgetIfStoreIsAnother();
        StoreErrorCollector ofAll = new StoreErrorCollector(settings);
        Map<String, TableLocation> tables = tables(ofAll);
        Set<String> noted = new HashSet<>(TopicNotes.topics(store));
        Set<String> judged = new HashSet<>(AlertHistory.topics(store));
        List<String> names = store.topics();
        List<CatalogEntry> entries = new ArrayList<>(readEach(
                names,
                topic -> entry(topic, tables.get(topic), judged.contains(topic), noted.contains(topic), ofAll.copy())));
        names.forEach(judged::remove);
        judged.stream()
                .map(this::splitStream)
                .filter(entry ->
                        !entry.incidents().isEmpty() || !entry.problems().isEmpty())
                .forEach(entries::add);
        return entries;
    }

    /** Reads a large catalog on several threads, since each topic takes a few trips to the store. */
    private static List<CatalogEntry> readEach(List<String> names, Function<String, CatalogEntry> reader) {
        if (names.size() <= CatalogCache.MOST_ENTRIES_READ_ANEW) {
            return names.stream().map(reader).toList();
        }
        ExecutorService threads = Executors.newFixedThreadPool(THREADS, Threads.daemons("tidemark-catalog"));
        try {
            List<CompletableFuture<CatalogEntry>> reads = names.stream()
                    .map(name -> CompletableFuture.supplyAsync(() -> reader.apply(name), threads))
                    .toList();
            return reads.stream().map(CompletableFuture::join).toList();
        } catch (CompletionException e) {
            throw Threads.unchecked(requireNonNull(e.getCause()));
        } finally {
            threads.shutdownNow();
        }
    }

    CatalogEntry read(String topic) {
        StoreErrorCollector problems = new StoreErrorCollector(settings);
        return store.current(topic).isEmpty()
                ? splitStream(topic)
                : entry(topic, tables(problems).get(topic), true, true, problems);
    }

    private Map<String, TableLocation> tables(StoreErrorCollector problems) {
        return problems.read(() -> TableLocation.byTopic(store)).orElse(Map.of());
    }

    private CatalogEntry entry(
            String topic, @Nullable TableLocation table, boolean judged, boolean noted, StoreErrorCollector problems) {
        VersionSummary outline = problems.read(() -> outline(topic)).orElse(null);
        List<Incident> incidents = judged ? incidents(topic, problems) : List.of();
        Map<SchemaPath, Note> notes =
                noted ? problems.read(TopicNotes.of(store, topic)::read).orElse(Map.of()) : Map.of();
        String type = table == null ? CatalogEntry.TOPIC : CatalogEntry.TABLE;
        return new CatalogEntry(type, topic, outline, incidents, notes, table, problems.sentences());
    }

    private CatalogEntry splitStream(String stream) {
        StoreErrorCollector problems = new StoreErrorCollector(settings);
        List<Incident> incidents = incidents(stream, problems);
        return new CatalogEntry(CatalogEntry.TOPIC, stream, null, incidents, Map.of(), null, problems.sentences());
    }

    private List<Incident> incidents(String topic, StoreErrorCollector problems) {
        return problems.read(() -> AlertHistory.read(store, topic).current(Instant.now()))
                .orElse(List.of());
    }

    /**
     * Clears the cached outlines if the store was replaced, as when its folder is deleted and refilled under a running
     * server. Checking one cached version is enough, so the smallest is read.
     */
    private void forgetIfStoreIsAnother() {
        topics.entrySet().stream()
                .min(Comparator.comparingInt(known -> known.getValue().places().size()))
                .filter(known -> !isStored(known.getKey(), known.getValue()))
                .ifPresent(unused -> topics.clear());
    }

    private boolean isStored(String topic, VersionSummary known) {
        return new StoreErrorCollector(settings)
                .read(() -> store.version(topic, known.version()))
                .flatMap(stored -> stored)
                .filter(stored -> stored.time().equals(known.time()))
                .isPresent();
    }

    private VersionSummary outline(String topic) {
        VersionSummary known = topics.get(topic);
        // Probing for the next version is the only way to check for a newer one without reading a schema.
        if (known == null || store.version(topic, known.version() + 1).isPresent()) {
            SchemaVersion current = store.current(topic).orElseThrow();
            known = VersionSummary.of(
                    current.number(), current.time(), current.changes(), Optional.of(current.schema()), List.of());
            topics.put(topic, known);
        }
        return known;
    }
}
