package dev.tidemark.server;

import dev.tidemark.json.ChangeJson;
import dev.tidemark.json.JsonObject;
import dev.tidemark.schema.Change;
import dev.tidemark.schema.SchemaPath;
import dev.tidemark.server.internal.Answer;
import dev.tidemark.server.internal.Call;
import dev.tidemark.server.internal.HttpError;
import dev.tidemark.server.internal.Parameter;
import dev.tidemark.server.internal.Route;
import dev.tidemark.text.Failures;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * Helpers for the routes that serve the web page's data. A topic or subject name is passed in the query, since a
 * browser would resolve a name such as {@code ..} in the path.
 */
final class PageRoutes {
    static final Parameter NAME = Parameter.text("name", "The topic or the subject.");
    static final Parameter FROM = Parameter.text("from", "The earlier version.");
    static final Parameter TO = Parameter.text("to", "The later version.");
    /** How many of a version's changes the timeline lists. */
    static final int MOST_CHANGES = 12;

    private PageRoutes() {}

    /** Returns a route about the topic or subject in {@link #NAME}. */
    static Route route(String path, Function<Call, Object> json) {
        return Route.of("GET /ui/data/" + path, "For the page alone.")
                .named(NAME)
                .answers("Any", call -> Answer.json(json.apply(call)));
    }

    /** Returns the requested page of the indexes from {@code size - 1} down to 0. */
    static List<Integer> newestFirst(Call call, int size) {
        return call.page(IntStream.range(0, size).mapToObj(i -> size - 1 - i).toList());
    }

    /** Returns the requested page of some changes, worst first. */
    static JsonObject changes(Call call, List<Change> changes) {
        return new JsonObject()
                .number("total", changes.size())
                .array(
                        "changes",
                        call.page(changes.stream().sorted(Change.WORST_FIRST).toList()),
                        ChangeJson::write);
    }

    static SchemaPath path(String text) {
        try {
            return SchemaPath.parse(text);
        } catch (IllegalArgumentException e) {
            throw new HttpError(400, Failures.describe(e));
        }
    }
}
