package dev.tidemark.server;

import static dev.tidemark.server.internal.Parameter.LIMIT;
import static dev.tidemark.server.internal.Parameter.OFFSET;

import dev.tidemark.alert.Alert;
import dev.tidemark.history.Incident;
import dev.tidemark.json.JsonObject;
import dev.tidemark.json.Timestamps;
import dev.tidemark.schema.Severity;
import dev.tidemark.server.internal.Answer;
import dev.tidemark.server.internal.Call;
import dev.tidemark.server.internal.HttpError;
import dev.tidemark.server.internal.Parameter;
import dev.tidemark.server.internal.Route;
import dev.tidemark.server.internal.RouteGroup;
import dev.tidemark.text.JsonText;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.PriorityQueue;

/** Topics, crawled tables and subjects in one list, the search across them, and what is wrong in any of them now. */
record CatalogRoutes(CatalogIndex catalog) implements RouteGroup {
    private static final List<String> TYPES = List.of(CatalogEntry.TOPIC, CatalogEntry.TABLE, CatalogEntry.SUBJECT);
    private static final Parameter NAMED = Parameter.text("q", "Only the names that hold this, in any case.");
    private static final Parameter TYPE = Parameter.text("type", "Only one of " + String.join(", ", TYPES) + ".");
    private static final Parameter SORT = Parameter.text(
            "sort", "By name (the default), changed (latest first), or alerts (worst first, then changed).");
    private static final Parameter QUERY = Parameter.text(
            "q",
            "Required: words that must all match. Each is part of a name or a note, the end of a path such as customer.id, a #tag or an @owner.");

    private static final int RECENT_CHANGES = 10;

    @Override
    public List<Route> routes() {
        return List.of(
                Route.of(
                                "GET /api/v1/catalog",
                                "List the topics, crawled tables and subjects, with their latest change and open alerts.")
                        .filtered()
                        .query(NAMED, TYPE, SORT, OFFSET, LIMIT)
                        .answers("Catalog", this::list),
                Route.of("GET /api/v1/search", "Find names and notes in the latest version of everything, best first.")
                        .filtered()
                        .query(QUERY, OFFSET, LIMIT)
                        .answers("Hits", this::search),
                Route.of("GET /api/v1/incidents", "List the incidents that are open or muted, worst first.")
                        .filtered()
                        .query(OFFSET, LIMIT)
                        .answers("CurrentIncidents", call -> Answer.json(present(call, catalog.topics(call)))),
                Route.of("GET /ui/data/home", "For the page alone.").filtered().answers("Any", this::home));
    }

    /** Returns the incidents that are open or muted, worst first. */
    private static List<Incident> incidents(List<CatalogEntry> entries, Instant now) {
        return entries.stream()
                .filter(entry -> !entry.incidents().isEmpty())
                .flatMap(entry -> entry.incidents().stream())
                .filter(incident ->
                        incident.cleared() == null || incident.mute(now).isPresent())
                .sorted(Incident.worstFirst(now))
                .toList();
    }

    private static JsonObject present(Call call, CatalogCache.Snapshot topics) {
        Instant now = Instant.now();
        List<Incident> incidents = incidents(topics.entries(), now);
        List<Incident> unmuted = incidents.stream()
                .filter(incident -> incident.mute(now).isEmpty())
                .toList();
        return new JsonObject()
                .text("asOf", Timestamps.format(topics.time()))
                .number("total", incidents.size())
                .number(
                        "breaking",
                        unmuted.stream()
                                .filter(incident -> incident.raised().severity() == Severity.BREAKING)
                                .count())
                .number("muted", incidents.size() - unmuted.size())
                .array("incidents", call.page(incidents), incident -> incident.toJson(now));
    }

    private Answer home(Call call) {
        CatalogCache.Snapshot topics = catalog.topics(call);
        // Sorting thousands for the latest few would be most of this request's time.
        PriorityQueue<CatalogEntry> latest = new PriorityQueue<>(Comparator.comparing(CatalogEntry::changed));
        int versioned = 0;
        int unreadable = 0;
        for (CatalogEntry entry : topics.entries()) {
            unreadable += entry.problems().isEmpty() ? 0 : 1;
            if (entry.outline() != null) {
                versioned++;
                if (latest.size() == RECENT_CHANGES
                        && entry.changed().isAfter(latest.element().changed())) {
                    latest.remove();
                }
                if (latest.size() < RECENT_CHANGES) {
                    latest.add(entry);
                }
            }
        }
        return Answer.json(present(call, topics)
                .number("topics", versioned)
                .array("changed", latest.stream().sorted(order("changed")).toList(), CatalogEntry::toJson)
                .number("unreadable", unreadable));
    }

    private Answer list(Call call) {
        Optional<String> type = call.text(TYPE);
        if (type.isPresent() && !TYPES.contains(type.get())) {
            throw new HttpError(
                    400, "type is one of " + String.join(", ", TYPES) + ", not " + JsonText.quote(type.get()));
        }
        Comparator<CatalogEntry> order = order(call.text(SORT).orElse("name"));
        String part = call.text(NAMED).orElse("").strip().toLowerCase(Locale.ROOT);
        List<CatalogEntry> named = catalog.all(call).stream()
                .filter(entry -> entry.name().toLowerCase(Locale.ROOT).contains(part))
                .toList();
        JsonObject types = new JsonObject();
        TYPES.forEach(each -> types.number(
                each, named.stream().filter(entry -> entry.type().equals(each)).count()));
        List<CatalogEntry> listed = named.stream()
                .filter(entry -> type.map(entry.type()::equals).orElse(true))
                .sorted(order)
                .toList();
        return Answer.json(new JsonObject()
                .number("total", listed.size())
                .put("types", types)
                .array("entries", call.page(listed), CatalogEntry::toJson));
    }

    private static Comparator<CatalogEntry> order(String name) {
        return switch (name) {
            case "name" -> Comparator.comparing(CatalogEntry::name);
            case "changed" -> Comparator.comparing(CatalogEntry::changed).reversed();
            case "alerts" ->
                Comparator.comparing((CatalogEntry entry) -> !entry.problems().isEmpty())
                        .thenComparing(entry -> entry.alerts().stream()
                                .map(Alert::severity)
                                .max(Comparator.naturalOrder())
                                .orElse(Severity.INFO))
                        .thenComparing(entry -> entry.alerts().size())
                        .reversed()
                        .thenComparing(order("changed"));
            default -> throw new HttpError(400, "sort is one of name, changed, alerts, not " + JsonText.quote(name));
        };
    }

    private Answer search(Call call) {
        String query = call.text(QUERY)
                .filter(text -> !text.isBlank())
                .orElseThrow(() -> new HttpError(400, "Give something to find, as in ?q=customer.id"));
        List<Search.Hit> hits = new Search(query).in(catalog.all(call));
        return Answer.json(
                new JsonObject().number("total", hits.size()).array("hits", call.page(hits), Search.Hit::toJson));
    }
}
