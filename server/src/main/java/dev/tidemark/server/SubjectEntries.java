package dev.tidemark.server;

import dev.tidemark.registry.DeclaredSchema;
import dev.tidemark.registry.SchemaRegistry;
import dev.tidemark.registry.Scope;
import dev.tidemark.registry.SubjectVersion;
import dev.tidemark.server.internal.StoreErrorCollector;
import dev.tidemark.settings.Settings;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Reads the catalog's subjects. A version never changes, so each is read and summarized once. Not thread-safe. */
final class SubjectEntries {
    private final SchemaRegistry registry;
    private final Settings settings;
    private Map<List<SubjectVersion>, VersionSummary> subjects = Map.of();

    SubjectEntries(SchemaRegistry registry, Settings settings) {
        this.registry = registry;
        this.settings = settings;
    }

    List<CatalogEntry> read() {
        StoreErrorCollector problems = new StoreErrorCollector(settings);
        return problems.read(() -> registry.allVersions("", Scope.LIVE))
                .map(this::entries)
                .orElseGet(() -> List.of(new CatalogEntry(
                        CatalogEntry.SUBJECT,
                        "(the registry)",
                        null,
                        List.of(),
                        Map.of(),
                        null,
                        problems.sentences())));
    }

    private List<CatalogEntry> entries(List<SubjectVersion> all) {
        List<CatalogEntry> entries = new ArrayList<>();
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
                        schemas.find(latest).map(DeclaredSchema::structure),
                        lastTwo.stream()
                                .flatMap(version ->
                                        registry.referencedSubjects(version.subject(), version.schema()).stream())
                                .toList());
            }
            outlines.put(lastTwo, outline);
            entries.add(new CatalogEntry(CatalogEntry.SUBJECT, subject, outline, List.of(), Map.of(), null, List.of()));
        });
        subjects = outlines;
        return entries;
    }
}
