package dev.tidemark.server;

import static dev.tidemark.server.internal.Parameter.LIMIT;

import dev.tidemark.history.AlertHistory;
import dev.tidemark.history.Incident;
import dev.tidemark.json.JsonCursor;
import dev.tidemark.json.JsonObject;
import dev.tidemark.json.VersionEvent;
import dev.tidemark.monitor.Interventions;
import dev.tidemark.server.internal.Answer;
import dev.tidemark.server.internal.Call;
import dev.tidemark.server.internal.HttpError;
import dev.tidemark.server.internal.Parameter;
import dev.tidemark.server.internal.Route;
import dev.tidemark.server.internal.RouteGroup;
import dev.tidemark.store.SchemaStore;
import dev.tidemark.store.SchemaVersion;
import dev.tidemark.store.StoreConflictException;
import dev.tidemark.text.Failures;
import dev.tidemark.text.JsonText;
import java.time.Clock;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Consumer;

/** A topic's incidents, and what somebody on call can do about one: dismiss it, mute it, or revert the schema. */
record IncidentRoutes(SchemaStore store, Consumer<String> onEdit) implements RouteGroup {
    private static final String INCIDENT = "/api/v1/topics/{topic}/incidents/{incident}";
    private static final Parameter BEFORE = Parameter.integer("before", "Only those with a lower number than this.");

    private record Revert(int to, OptionalInt from) {}

    @Override
    public List<Route> routes() {
        return List.of(
                Route.of("GET /api/v1/topics/{topic}/incidents", "List a topic's incidents, open or not, latest first.")
                        .query(BEFORE, LIMIT)
                        .answers("Incidents", call -> Answer.json(list(call, store, call.path("topic")))),
                Route.of("GET " + INCIDENT, "Get an incident.").answers("Incident", this::answer),
                Route.of("POST " + INCIDENT + "/dismiss", "Clear an open incident whose cause is here to stay.")
                        .answers("Incident", this::dismiss),
                Route.of("PUT " + INCIDENT + "/mute", "Hold back new alerts about an incident's cause until a time.")
                        .takes("MuteRequest")
                        .answers("Incident", this::mute),
                Route.of("DELETE " + INCIDENT + "/mute", "End an incident's mute, if it has one.")
                        .answers("Incident", this::unmute),
                Route.of(
                                "POST /api/v1/topics/{topic}/revert",
                                "Append a version with the schema of an earlier one, unless the current one has it.")
                        .takes("RevertRequest")
                        .answers("Event", this::revert));
    }

    /** Finds the incident that a request names. */
    static Incident find(SchemaStore store, String topic, String number) {
        int parsed = Call.parseInteger(number)
                .orElseThrow(() -> new HttpError(400, "An incident is a number from 1, not " + JsonText.quote(number)));
        return history(store, topic)
                .incident(parsed)
                .orElseThrow(
                        () -> new HttpError(40404, "Topic " + JsonText.quote(topic) + " has no incident " + parsed));
    }

    /** Reads the alerts of a topic or a split stream, which must exist. */
    static AlertHistory history(SchemaStore store, String topic) {
        AlertHistory history = AlertHistory.read(store, topic);
        if (!history.isWatched()) {
            new TopicVersions(store, topic).all();
        }
        return history;
    }

    private Incident find(Call call) {
        return find(store, call.path("topic"), call.path("incident"));
    }

    private Interventions interventions() {
        return new Interventions(store, Clock.systemUTC());
    }

    /** Returns the part of a topic's incidents that a request asks for. */
    static List<JsonObject> list(Call call, SchemaStore store, String topic) {
        int limit = call.integer(LIMIT).filter(most -> most >= 0).orElse(Integer.MAX_VALUE);
        Instant now = Instant.now();
        return history(store, topic).before(call.integer(BEFORE).orElse(Integer.MAX_VALUE), limit).stream()
                .map(incident -> incident.toJson(now))
                .toList();
    }

    private Answer answer(Call call) {
        return Answer.json(find(call).toJson(Instant.now()));
    }

    private Answer edited(Call call) {
        onEdit.accept(call.path("topic"));
        return answer(call);
    }

    private Answer dismiss(Call call) {
        int number = find(call).number();
        if (interventions()
                .dismiss(call.path("topic"), number, call.caller().name())
                .isEmpty()) {
            throw notOpen(number);
        }
        return edited(call);
    }

    private Answer mute(Call call) {
        int number = find(call).number();
        Instant until = TopicVersions.instant("until", call.body(IncidentRoutes::readUntil));
        try {
            if (!interventions()
                    .mute(call.path("topic"), number, until, call.caller().name())) {
                throw notOpen(number);
            }
        } catch (IllegalArgumentException e) {
            throw new HttpError(422, Failures.describe(e));
        }
        return edited(call);
    }

    private Answer unmute(Call call) {
        interventions()
                .unmute(call.path("topic"), find(call).number(), call.caller().name());
        return edited(call);
    }

    private static HttpError notOpen(int number) {
        return new HttpError(409, "Incident " + number + " is no longer open; nothing was changed");
    }

    private Answer revert(Call call) {
        TopicVersions versions = new TopicVersions(store, call.path("topic"));
        Revert revert = call.body(IncidentRoutes::readRevert);
        int target = versions.numbered(Integer.toString(revert.to())).number();
        Optional<SchemaVersion> made;
        try {
            made = interventions()
                    .revert(versions.topic(), target, call.caller().name(), revert.from());
        } catch (StoreConflictException e) {
            throw new HttpError(409, Failures.describe(e));
        }
        onEdit.accept(versions.topic());
        return Answer.encoded(VersionEvent.writeWithoutSchema(made.orElseGet(() -> versions.numbered("latest"))));
    }

    private static String readUntil(JsonCursor cursor) {
        Map<String, String> members = new HashMap<>();
        cursor.forEachMember(key -> {
            if (!key.equals("until")) {
                throw cursor.error("a mute has only until, not " + JsonText.quote(key));
            }
            members.put(key, cursor.text());
        });
        return cursor.needed(members.get("until"), "until");
    }

    private static Revert readRevert(JsonCursor cursor) {
        Map<String, Integer> members = new HashMap<>();
        cursor.forEachMember(key -> {
            // Ignoring a misspelt "from" would revert versions that the caller has not seen.
            if (!key.equals("to") && !key.equals("from")) {
                throw cursor.error("a revert has to and from, not " + JsonText.quote(key));
            }
            members.put(key, cursor.intValue());
        });
        Integer from = members.get("from");
        return new Revert(
                cursor.needed(members.get("to"), "to"), from == null ? OptionalInt.empty() : OptionalInt.of(from));
    }
}
