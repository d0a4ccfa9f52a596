package dev.tidemark.server;

import static dev.tidemark.server.PageRoutes.MOST_CHANGES;
import static dev.tidemark.server.PageRoutes.NAME;
import static dev.tidemark.server.PageRoutes.route;

import dev.tidemark.export.Export;
import dev.tidemark.export.Warning;
import dev.tidemark.history.AlertHistory;
import dev.tidemark.history.Arrival;
import dev.tidemark.history.TopicHistory;
import dev.tidemark.json.JsonObject;
import dev.tidemark.json.Timestamps;
import dev.tidemark.json.VersionEvent;
import dev.tidemark.monitor.DerivedTopics;
import dev.tidemark.server.internal.Call;
import dev.tidemark.server.internal.Parameter;
import dev.tidemark.server.internal.Route;
import dev.tidemark.server.internal.RouteGroup;
import dev.tidemark.server.internal.StoreErrorCollector;
import dev.tidemark.settings.Settings;
import dev.tidemark.status.PendingChange;
import dev.tidemark.store.SchemaStore;
import dev.tidemark.store.SchemaVersion;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** What the page shows of a topic or a crawled table. */
record TopicPageRoutes(SchemaStore store, TopicFormats formats, Settings settings) implements RouteGroup {
    private static final Parameter PATH = Parameter.text("path", "A path of the schema.");
    private static final Parameter FORMAT = Parameter.text("format", "An export's format.");

    @Override
    public List<Route> routes() {
        return List.of(
                route("topic/summary", this::summary),
                route("topic/paths", this::paths),
                route("topic/versions", this::timeline),
                route("topic/changes", this::changes),
                route("topic/blame", this::blame),
                route("topic/export", this::export));
    }

    private TopicVersions versions(Call call) {
        return new TopicVersions(store, call.required(NAME));
    }

    private TopicHistory history(Call call) {
        return new TopicHistory(store, versions(call).numbered("latest"));
    }

    /** A stream that is split into topics has incidents and no versions. */
    private JsonObject summary(Call call) {
        String name = call.required(NAME);
        StoreErrorCollector problems = new StoreErrorCollector(settings);
        Set<String> derived = problems.read(() -> DerivedTopics.of(store, name)).orElse(Set.of());
        Optional<AlertHistory> alerts = problems.read(() -> AlertHistory.read(store, name));
        Optional<SchemaVersion> current = store.current(name);
        if (current.isEmpty()
                && derived.isEmpty()
                && alerts.filter(known -> !known.isWatched()).isPresent()) {
            throw versions(call).notFound();
        }
        Instant now = Instant.now();
        TableLocation table = table(name, problems);
        List<String> sources =
                problems.read(() -> DerivedTopics.sourcesOf(store, name)).orElse(List.of());
        List<PendingChange> pending = current.flatMap(
                        version -> problems.read(new TopicHistory(store, version)::pending))
                .orElse(List.of());
        JsonObject json = new JsonObject()
                .text("type", table == null ? CatalogEntry.TOPIC : CatalogEntry.TABLE)
                .text("name", name)
                .put(
                        "versions",
                        IntStream.rangeClosed(
                                        1, current.map(SchemaVersion::number).orElse(0))
                                .boxed()
                                .toList())
                .text(
                        "time",
                        current.map(version -> Timestamps.format(version.time()))
                                .orElse(null))
                .array(
                        "incidents",
                        alerts.flatMap(known -> problems.read(() -> known.current(now)))
                                .orElse(List.of()),
                        incident -> incident.toJson(now))
                .array("pending", pending, PendingChange::toJson)
                .put(
                        "derived",
                        derived.stream()
                                .filter(topic ->
                                        !topic.equals(name) && call.caller().mayRead(topic))
                                .toList())
                .put("sources", sources.stream().filter(call.caller()::mayRead).toList())
                .put("mayWrite", call.caller().mayWrite(name))
                .put("problems", call.caller().problems(problems.sentences()))
                .put("formats", formats.names());
        return table == null ? json : table.addTo(json);
    }

    private @Nullable TableLocation table(String topic, StoreErrorCollector problems) {
        return problems.read(() -> TableLocation.byTopic(store))
                .orElse(Map.of())
                .get(topic);
    }

    private JsonObject paths(Call call) {
        SchemaVersion version = versions(call).chosen(call);
        // The summary reports it if the tables cannot be read.
        TableLocation table = table(version.topic(), new StoreErrorCollector(settings));
        return PathRows.of(version.schema(), formats.counts(version), table == null ? List.of() : table.partitionKeys())
                .addTo(new JsonObject().number("version", version.number()));
    }

    private List<JsonObject> timeline(Call call) {
        List<SchemaVersion> all = versions(call).all();
        return PageRoutes.newestFirst(call, all.size()).stream()
                .map(i -> VersionEvent.withoutSchema(all.get(i), MOST_CHANGES))
                .toList();
    }

    private JsonObject changes(Call call) {
        TopicVersions versions = versions(call);
        return PageRoutes.changes(
                call,
                history(call)
                        .changes(
                                versions.numbered(call.required(PageRoutes.FROM)),
                                versions.numbered(call.required(PageRoutes.TO))));
    }

    private List<JsonObject> blame(Call call) {
        return history(call).arrivalsAt(PageRoutes.path(call.required(PATH))).stream()
                .map(Arrival::toJson)
                .toList();
    }

    private JsonObject export(Call call) {
        SchemaVersion version = versions(call).chosen(call);
        Export export = formats.export(version, call.required(FORMAT));
        List<Warning> warnings = export.warnings().isEmpty()
                ? List.of()
                : export.withCounts(formats.counts(version)).warnings();
        return new JsonObject()
                .number("version", version.number())
                .text("text", export.text())
                .array("warnings", warnings, Warning::toString);
    }
}
