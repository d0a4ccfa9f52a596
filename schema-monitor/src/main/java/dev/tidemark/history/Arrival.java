package dev.tidemark.history;

import dev.tidemark.json.JsonObject;
import dev.tidemark.json.Timestamps;
import dev.tidemark.json.WitnessJson;
import dev.tidemark.monitor.internal.state.SchemaFact;
import dev.tidemark.schema.Schema;
import dev.tidemark.schema.SchemaPath;
import dev.tidemark.schema.Witness;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * The version in which a path gained a kind or became optional.
 *
 * @param aspect the kind's name, or {@code optional}; for a pending change also {@code field} or {@code became map}
 * @param revertedIn the version that reverted the change, or 0 if the schema still has it
 */
public record Arrival(
        SchemaPath path,
        String aspect,
        int version,
        Instant time,
        @Nullable Witness witness,
        int revertedIn) {
    /** Returns whether a single record, given by its schema, shows what arrived. */
    public boolean isShownBy(Schema record) {
        return new SchemaFact(path, aspect).isShownBy(record);
    }

    public JsonObject toJson() {
        JsonObject json = new JsonObject()
                .text("path", path.toString())
                .text("is", aspect)
                .number("version", version)
                .text("time", Timestamps.format(time))
                .put("revertedIn", revertedIn == 0 ? null : revertedIn);
        return WitnessJson.addTo(json, witness);
    }
}
