package dev.tidemark.status;

import dev.tidemark.json.JsonObject;
import dev.tidemark.json.Timestamps;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How fast a topic's records come, by their own times. A figure that is not known yet is NaN.
 *
 * @param lastSeen the time of the latest record, to ten seconds
 * @param hourly records an hour up to the latest: in the last quarter of an hour, or the last whole hour if that had
 *     few; 0 during a silence that has an alert
 * @param usual what the same hour had in earlier weeks, or else on earlier days
 * @param hours the last whole hours, oldest first, each to within 5%
 */
public record RateSummary(Instant lastSeen, double hourly, double usual, List<Hour> hours) {
    public record Hour(Instant start, double records, double usual) {}

    public JsonObject toJson() {
        return new JsonObject()
                .text("lastSeen", Timestamps.format(lastSeen))
                .put("hourly", known(hourly))
                .put("usual", known(usual))
                .array(
                        "hours",
                        hours,
                        hour -> new JsonObject()
                                .text("from", Timestamps.format(hour.start()))
                                .text("to", Timestamps.format(hour.start().plus(Duration.ofHours(1))))
                                .put("records", known(hour.records()))
                                .put("usual", known(hour.usual())));
    }

    private static @Nullable Double known(double figure) {
        return Double.isNaN(figure) ? null : Math.round(10 * figure) / 10.0;
    }
}
