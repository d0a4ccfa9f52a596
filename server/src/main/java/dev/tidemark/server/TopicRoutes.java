package dev.tidemark.server;

import static dev.tidemark.server.internal.Parameter.LIMIT;
import static dev.tidemark.server.internal.Parameter.OFFSET;

import dev.tidemark.json.JsonObject;
import dev.tidemark.json.Timestamps;
import dev.tidemark.json.VersionEvent;
import dev.tidemark.server.internal.Answer;
import dev.tidemark.server.internal.Call;
import dev.tidemark.server.internal.Parameter;
import dev.tidemark.server.internal.Route;
import dev.tidemark.server.internal.RouteGroup;
import dev.tidemark.store.SchemaStore;
import dev.tidemark.store.SchemaVersion;
import java.util.List;

/** The inferred schemas, under {@code /api/v1/topics}. */
record TopicRoutes(SchemaStore store, TopicFormats formats) implements RouteGroup {
    @Override
    public List<Route> routes() {
        Parameter format = Parameter.text(
                "format",
                "One of " + String.join(", ", formats.names()) + "; by default " + TopicFormats.DEFAULT + ".");
        return List.of(
                Route.of("GET /api/v1/topics", "List the topics that have an inferred schema.")
                        .filtered()
                        .query(OFFSET, LIMIT)
                        .answers(
                                "Topics",
                                call -> Answer.array(
                                        call.page(call.readable(store.topics(), topic -> topic)), this::summary)),
                Route.of("GET /api/v1/topics/{topic}/versions", "List a topic's versions, without their schemas.")
                        .query(OFFSET, LIMIT)
                        .answers(
                                "Events",
                                call -> Answer.array(
                                        call.page(versions(call).all()),
                                        version -> VersionEvent.withoutSchema(version, Integer.MAX_VALUE))),
                Route.of("GET /api/v1/topics/{topic}/versions/{version}", "Get a version by its number, or the latest.")
                        .answers(
                                "Event",
                                call -> Answer.encoded(
                                        VersionEvent.write(versions(call).numbered(call.path("version"))))),
                Route.of(
                                "GET /api/v1/topics/{topic}/schema",
                                "Get a topic's schema: the current one, or an earlier one.")
                        .query(TopicVersions.AT, TopicVersions.VERSION, format)
                        .answers(
                                "Export",
                                call -> formats.answer(
                                        versions(call).chosen(call),
                                        call.text(format).orElse(TopicFormats.DEFAULT))));
    }

    private JsonObject summary(String topic) {
        SchemaVersion current = store.current(topic).orElseThrow();
        return new JsonObject()
                .text("topic", topic)
                .number("version", current.number())
                .text("time", Timestamps.format(current.time()));
    }

    private TopicVersions versions(Call call) {
        return new TopicVersions(store, call.path("topic"));
    }
}
