package dev.tidemark.registry;

import dev.tidemark.json.JsonObject;
import dev.tidemark.json.Timestamps;
import dev.tidemark.store.Authorship;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * One write in the registry's history.
 *
 * @param subject null for the registry's own config or mode
 * @param versions those that were registered or deleted
 * @param value the config or mode that was set; null if it was removed, and for every other action
 * @param by null if the write was stored without an author
 */
public record RegistryChange(
        Action action,
        @Nullable String subject,
        List<Integer> versions,
        @Nullable String value,
        @Nullable Authorship by) {
    public enum Action {
        REGISTER,
        SOFT_DELETE,
        PERMANENT_DELETE,
        CONFIG,
        MODE,
        CHAIN;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT).replace('_', '-');
        }
    }

    public RegistryChange {
        versions = List.copyOf(versions);
    }

    public JsonObject toJson() {
        JsonObject json = new JsonObject()
                .text("action", action.toString())
                .text("subject", subject)
                .put("versions", versions.isEmpty() ? null : versions)
                .text("value", value);
        return by == null ? json : json.text("author", by.author()).text("time", Timestamps.format(by.time()));
    }
}
