package dev.tidemark.server;

import static dev.tidemark.server.PageRoutes.NAME;
import static dev.tidemark.server.PageRoutes.route;

import dev.tidemark.history.AlertHistory;
import dev.tidemark.history.Incident;
import dev.tidemark.history.TopicActivity;
import dev.tidemark.history.TopicHistory;
import dev.tidemark.json.JsonObject;
import dev.tidemark.json.Timestamps;
import dev.tidemark.json.VersionEvent;
import dev.tidemark.lake.LandedTable;
import dev.tidemark.schema.SchemaPath;
import dev.tidemark.server.internal.Answer;
import dev.tidemark.server.internal.Call;
import dev.tidemark.server.internal.Parameter;
import dev.tidemark.server.internal.Route;
import dev.tidemark.server.internal.RouteGroup;
import dev.tidemark.server.internal.StoreErrorCollector;
import dev.tidemark.settings.Settings;
import dev.tidemark.status.PathPeriod;
import dev.tidemark.status.ProducerSummary;
import dev.tidemark.status.RateSummary;
import dev.tidemark.store.SchemaStore;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** What a topic is like now: its rate, its producers, its fields over time, and the tables that it lands in. */
record ActivityRoutes(SchemaStore store, Settings settings) implements RouteGroup {
    private static final Parameter PATH = Parameter.text("path", "Required: the path, as in $.customer.id.");
    private static final Parameter NUMBER = Parameter.text("incident", "The incident's number.");

    /** How many of a topic's incidents are searched for those about a field, or like another. */
    private static final int MOST_SEARCHED = 50;

    @Override
    public List<Route> routes() {
        return List.of(
                Route.of(
                                "GET /api/v1/topics/{topic}/activity",
                                "Get a topic's rate, its producers, its stopped fields and its tables.")
                        .answers("Activity", call -> Answer.json(activity(call, call.path("topic")))),
                Route.of("GET /api/v1/topics/{topic}/field", "Get what a path has held, over time and by producer.")
                        .query(PATH)
                        .answers("FieldActivity", call -> Answer.json(field(call, call.path("topic")))),
                route("topic/activity", call -> activity(call, call.required(NAME))),
                route("topic/field", call -> field(call, call.required(NAME))),
                route("topic/incidents", this::incidents),
                route("topic/incident", this::incident));
    }

    private JsonObject activity(Call call, String topic) {
        IncidentRoutes.history(store, topic);
        StoreErrorCollector problems = new StoreErrorCollector(settings);
        Optional<TopicActivity> activity = problems.read(() -> TopicActivity.read(store, topic));
        JsonObject stopped = new JsonObject();
        activity.map(TopicActivity::stoppedFields)
                .orElse(Map.of())
                .forEach((path, time) -> stopped.text(path.toString(), Timestamps.format(time)));
        List<ProducerSummary> producers = activity.map(TopicActivity::producers).orElse(List.of());
        // A table's rescued paths may be those of any topic that lands in it.
        List<LandedTable> tables = problems.read(() -> LandedTable.of(store, topic)).orElse(List.of()).stream()
                .filter(table -> table.topics().stream().allMatch(call.caller()::mayRead))
                .toList();
        return new JsonObject()
                .put(
                        "rate",
                        activity.flatMap(known -> problems.read(() -> known.rate(Instant.now())))
                                .flatMap(rate -> rate)
                                .map(RateSummary::toJson)
                                .orElse(null))
                .array("producers", producers, producer -> producer.toJson().remove("paths"))
                .put("stopped", stopped)
                .array("tables", tables, LandedTable::toJson)
                .put("problems", call.caller().problems(problems.sentences()));
    }

    private JsonObject field(Call call, String topic) {
        TopicHistory history = new TopicHistory(store, new TopicVersions(store, topic).numbered("latest"));
        SchemaPath path = PageRoutes.path(call.required(PATH));
        TopicActivity activity = TopicActivity.read(store, topic);
        Instant now = Instant.now();
        return new JsonObject()
                .array("periods", activity.trend(path), PathPeriod::toJson)
                .array(
                        "producers",
                        activity.producers(),
                        producer -> producer.toJson()
                                .remove("paths")
                                .put(
                                        "holds",
                                        producer.paths().stream()
                                                .filter(at -> at.path().equals(path))
                                                .findFirst()
                                                .map(ProducerSummary.PathSummary::toJson)
                                                .orElse(null)))
                .array("versions", history.versionsAt(path), version -> VersionEvent.withoutSchema(version, 0))
                .array(
                        "incidents",
                        AlertHistory.read(store, topic).before(Integer.MAX_VALUE, MOST_SEARCHED).stream()
                                .filter(incident ->
                                        path.equals(incident.raised().path())
                                                || path.equals(incident.raised().to()))
                                .toList(),
                        incident -> incident.toJson(now));
    }

    private List<JsonObject> incidents(Call call) {
        return IncidentRoutes.list(call, store, call.required(NAME));
    }

    private JsonObject incident(Call call) {
        String topic = call.required(NAME);
        Incident incident = IncidentRoutes.find(store, topic, call.required(NUMBER));
        Instant now = Instant.now();
        JsonObject json = incident.toJson(now)
                .array(
                        "earlier",
                        AlertHistory.read(store, topic).before(incident.number(), MOST_SEARCHED).stream()
                                .filter(incident::isLike)
                                .toList(),
                        earlier -> earlier.toJson(now));
        store.current(topic).map(current -> new TopicHistory(store, current)).ifPresent(history -> {
            json.array(
                    "versions",
                    history.versionsOf(incident),
                    version -> VersionEvent.withoutSchema(version, PageRoutes.MOST_CHANGES));
            history.versionBefore(incident).ifPresent(version -> json.number("versionBefore", version));
        });
        return json;
    }
}
