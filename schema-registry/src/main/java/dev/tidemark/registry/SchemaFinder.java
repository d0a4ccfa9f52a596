package dev.tidemark.registry;

import dev.tidemark.registry.RegistryException.Reason;
import dev.tidemark.store.StoreUnavailableException;
import dev.tidemark.text.JsonText;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Finds schemas by id and GUID, as if the registry had only the subjects that a caller may see. What an id stands for
 * never changes, so a schema that this instance knows is answered from memory, without the store or the log's lock.
 */
record SchemaFinder(Session session, Predicate<String> visible) {
    /** @param subject as {@link SchemaRegistry#schema(int, String, Predicate)} takes it */
    RegisteredSchema byId(int id, String subject) {
        String context = Contexts.of(subject);
        boolean searches = context.equals(Contexts.DEFAULT)
                && !Contexts.unqualified(subject).isEmpty();
        RegisteredSchema known = ifVisible(session.known().get(new ContextId(context, id)));
        if (known != null && (!searches || known.isIn(subject))) {
            return known;
        }
        try {
            return session.read(state -> search(state, id, subject));
        } catch (StoreUnavailableException e) {
            // With no other context, there is nothing else that the id could mean.
            if (known == null || session.known().hasContexts()) {
                throw e;
            }
            return known;
        }
    }

    /** Returns the schemas that have a GUID, first that of the given context, and then the default context's. */
    List<RegisteredSchema> byGuid(String guid, String context, boolean all) {
        String key = guid.toLowerCase(Locale.ROOT);
        List<RegisteredSchema> found = all ? List.of() : visible(session.known().withGuid(key), context);
        if (found.isEmpty()) {
            found = session.read(state -> visible(state.schemas().withGuid(key), context));
        }
        if (found.isEmpty()) {
            throw notFound(JsonText.quote(guid));
        }
        return found;
    }

    IdentifiedSchema view(RegisteredSchema schema, String preferred) {
        String subject = schema.isIn(preferred) && visible.test(preferred) ? preferred : schema.subject(visible);
        if (subject == null) {
            throw notFound(schema.key.toString());
        }
        return new IdentifiedSchema(schema.key, schema.guid(), subject, schema.source());
    }

    /** An unqualified subject that lacks the id in the default context is tried in the others, as Confluent does. */
    private RegisteredSchema search(RegistryState state, int id, String given) {
        String subject = state.followAlias(state.qualify(Contexts.DEFAULT, given));
        ContextId key = new ContextId(Contexts.of(subject), id);
        RegisteredSchema own = ifVisible(state.schemas().get(key));
        if (!subject.isEmpty() && !Contexts.isQualified(subject) && (own == null || !own.isIn(subject))) {
            for (String context : state.schemas().highestIds().keySet()) {
                String qualified = Contexts.qualify(context, subject);
                RegisteredSchema other = state.schemas().get(new ContextId(context, id));
                if (other != null && other.isIn(qualified) && visible.test(qualified)) {
                    return other;
                }
            }
        }
        if (own == null) {
            throw notFound(key.toString());
        }
        return own;
    }

    private List<RegisteredSchema> visible(List<RegisteredSchema> schemas, String context) {
        return schemas.stream()
                .filter(schema -> ifVisible(schema) != null)
                .sorted(Comparator.comparing((RegisteredSchema schema) ->
                                !schema.key.context().equals(context))
                        .thenComparing(schema -> schema.key.context())
                        .thenComparingInt(RegisteredSchema::id))
                .toList();
    }

    private @Nullable RegisteredSchema ifVisible(@Nullable RegisteredSchema schema) {
        return schema == null || schema.isErased() || schema.subject(visible) == null ? null : schema;
    }

    private static RegistryException notFound(String what) {
        return new RegistryException(Reason.SCHEMA_NOT_FOUND, "Schema " + what + " not found");
    }
}
