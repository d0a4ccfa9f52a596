package dev.tidemark.status;

import dev.tidemark.json.JsonObject;
import dev.tidemark.json.JsonValue;
import dev.tidemark.json.Timestamps;
import dev.tidemark.store.Authorship;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * Somebody's word that an incident is known. Until a time, its cause raises no new alert.
 *
 * @param until no later than the time of {@code by} if this ends an earlier mute
 */
public record Mute(int incident, Instant until, Authorship by) {
    /** Returns the mute that holds for an incident at a time, given a topic's mutes in the order they were made. */
    public static Optional<Mute> inForce(List<Mute> mutes, int incident, Instant now) {
        return mutes.stream()
                .filter(mute -> mute.incident == incident)
                .reduce((earlier, later) -> later)
                .filter(mute -> mute.until.isAfter(now));
    }

    public JsonObject toJson() {
        return new JsonObject()
                .number("incident", incident)
                .text("until", Timestamps.format(until))
                .text("author", by.author())
                .text("time", Timestamps.format(by.time()));
    }

    public static Mute fromJson(JsonValue json) {
        return new Mute(
                (int) json.get("incident").number(),
                Instant.parse(json.get("until").text()),
                new Authorship(
                        json.get("author").text(),
                        Instant.parse(json.get("time").text())));
    }
}
