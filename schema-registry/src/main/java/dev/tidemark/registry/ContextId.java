package dev.tidemark.registry;

import dev.tidemark.text.JsonText;

/** An id, with the {@linkplain Contexts context} in which it names a schema. */
public record ContextId(String context, int id) {
    @Override
    public String toString() {
        return id + (context.equals(Contexts.DEFAULT) ? "" : " of context " + JsonText.quote(context));
    }
}
