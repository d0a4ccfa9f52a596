package dev.tidemark.server;

import dev.tidemark.server.internal.Answer;
import dev.tidemark.server.internal.Call;
import dev.tidemark.server.internal.HttpError;
import dev.tidemark.server.internal.Parameter;
import dev.tidemark.server.internal.Route;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;

/** What the page's own routes share. A name is in the query, where a browser leaves even {@code ..} alone. */
final class PageRoutes {
    static final Parameter NAME = Parameter.text("name", "The topic or the subject.");
    /** How many of a version's changes the timeline lists. */
    static final int MOST_CHANGES = 12;

    private PageRoutes() {}

    static Route route(String path, Function<Call, Object> json) {
        return Route.of("GET /ui/data/" + path, "For the page alone.")
                .answers("Any", call -> Answer.json(json.apply(call)));
    }

    static String required(Call call, Parameter parameter) {
        return call.text(parameter).orElseThrow(() -> new HttpError(400, "Give a " + parameter.name()));
    }

    /** Returns the asked part of the numbers from {@code size - 1} down to 0. */
    static List<Integer> newestFirst(Call call, int size) {
        return call.page(IntStream.range(0, size).mapToObj(i -> size - 1 - i).toList());
    }
}
