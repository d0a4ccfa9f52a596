package dev.tidemark.status;

import dev.tidemark.json.JsonObject;
import dev.tidemark.json.Timestamps;
import java.time.Instant;
import java.util.Map;

/**
 * What a path held in a span of the records' time, among the records that the alerts have judged.
 *
 * @param chances how many objects could have had the field; for any other path, its number of values
 * @param kinds how many values were null, boolean, number, string, array or object, if any were
 */
public record PathPeriod(Instant from, Instant to, long chances, Map<String, Long> kinds) {
    public JsonObject toJson() {
        return new JsonObject()
                .text("from", Timestamps.format(from))
                .text("to", Timestamps.format(to))
                .number("chances", chances)
                .put("kinds", kinds);
    }
}
