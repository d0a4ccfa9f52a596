package dev.tidemark.server;

import dev.tidemark.alert.Alert;
import dev.tidemark.history.AlertHistory;
import dev.tidemark.note.Note;
import dev.tidemark.note.TopicNotes;
import dev.tidemark.registry.SchemaRegistry;
import dev.tidemark.registry.Scope;
import dev.tidemark.registry.SubjectVersion;
import dev.tidemark.schema.SchemaPath;
import dev.tidemark.server.internal.StoreErrorCollector;
import dev.tidemark.settings.Settings;
import dev.tidemark.store.SchemaStore;
import dev.tidemark.store.SchemaVersion;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Reads the whole catalog. A version never changes, so each schema is read and summarized once. Not thread-safe. */
final class CatalogReader {
    private final SchemaStore store;
    private final SchemaRegistry registry;
    private final Settings settings;
    private final Map<String, VersionSummary> topics = new HashMap<>();
    private Map<List<SubjectVersion>, VersionSummary> subjects = Map.of();

    CatalogReader(SchemaStore store, SchemaRegistry registry, Settings settings) {
        this.store = store;
        this.registry = registry;
        this.settings = settings;
    }

    List<CatalogEntry> read() {
        List<CatalogEntry> entries = new ArrayList<>();
        addTopics(entries);
        StoreErrorCollector problems = new StoreErrorCollector(settings);
        problems.read(() -> registry.allVersions("", Scope.LIVE))
                .ifPresentOrElse(
                        versions -> addSubjects(versions, entries),
                        () -> entries.add(new CatalogEntry(
                                CatalogEntry.SUBJECT,
                                "(the registry)",
                                null,
                                List.of(),
                                Map.of(),
                                null,
                                problems.sentences())));
        entries.sort(Comparator.comparing(CatalogEntry::name));
        return entries;
    }

    private void addTopics(List<CatalogEntry> entries) {
        forgetIfStoreIsAnother();
        StoreErrorCollector ofAll = new StoreErrorCollector(settings);
        Map<String, TableLocation> tables =
                ofAll.read(() -> TableLocation.byTopic(store)).orElse(Map.of());
        Set<String> noted = new HashSet<>(TopicNotes.topics(store));
        Set<String> judged = new HashSet<>(AlertHistory.topics(store));
        for (String topic : store.topics()) {
            TableLocation table = tables.get(topic);
            StoreErrorCollector problems = ofAll.copy();
            VersionSummary outline = problems.read(() -> outline(topic)).orElse(null);
            List<Alert> open = judged.remove(topic) ? openAlerts(topic, problems) : List.of();
            Map<SchemaPath, Note> notes = noted.contains(topic)
                    ? problems.read(TopicNotes.of(store, topic)::read).orElse(Map.of())
                    : Map.of();
            String type = table == null ? CatalogEntry.TOPIC : CatalogEntry.TABLE;
            entries.add(new CatalogEntry(type, topic, outline, open, notes, table, problems.sentences()));
        }
        for (String stream : judged) {
            StoreErrorCollector problems = new StoreErrorCollector(settings);
            List<Alert> open = openAlerts(stream, problems);
            if (!open.isEmpty() || !problems.sentences().isEmpty()) {
                entries.add(
                        new CatalogEntry(CatalogEntry.TOPIC, stream, null, open, Map.of(), null, problems.sentences()));
            }
        }
    }

    private List<Alert> openAlerts(String topic, StoreErrorCollector problems) {
        return problems.read(() -> AlertHistory.read(store, topic).open()).orElse(List.of());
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

    private void addSubjects(List<SubjectVersion> all, List<CatalogEntry> entries) {
        SubjectSchemas schemas = new SubjectSchemas(registry);
        Map<List<SubjectVersion>, VersionSummary> outlines = new HashMap<>();
        all.stream().collect(Collectors.groupingBy(SubjectVersion::subject)).forEach((subject, versions) -> {
            List<SubjectVersion> lastTwo =
                    List.copyOf(versions.subList(Math.max(0, versions.size() - 2), versions.size()));
            SubjectVersion latest = lastTwo.get(lastTwo.size() - 1);
            VersionSummary outline = subjects.get(lastTwo);
            if (outline == null) {
                outline = VersionSummary.of(
                        latest.version(),
                        null,
                        schemas.changes(lastTwo.get(0), latest),
                        schemas.find(latest),
                        lastTwo.stream()
                                .flatMap(version ->
                                        registry.referencedSubjects(version.subject(), version.schema()).stream())
                                .toList());
            }
            outlines.put(lastTwo, outline);
            entries.add(new CatalogEntry(CatalogEntry.SUBJECT, subject, outline, List.of(), Map.of(), null, List.of()));
        });
        subjects = outlines;
    }
}
