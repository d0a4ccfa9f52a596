package dev.tidemark.server;

import dev.tidemark.registry.Contexts;
import dev.tidemark.registry.RegistryException;
import dev.tidemark.registry.RegistryException.Reason;
import dev.tidemark.registry.SchemaDefinition;
import dev.tidemark.registry.SchemaMessage;
import dev.tidemark.registry.SchemaRegistry;
import dev.tidemark.registry.Scope;
import dev.tidemark.registry.SubjectVersion;
import dev.tidemark.server.internal.Answer;
import dev.tidemark.server.internal.Call;
import dev.tidemark.text.JsonText;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;

/**
 * A request about one subject, after its context and any alias have been applied. The route has checked the caller's
 * grant for the name in the path, and this checks the one for the subject that the name stands for.
 *
 * @param registry for this request only, under the caller's name
 */
record SubjectCall(Call call, SchemaRegistry registry, String subject) {
    /** A schema is invalid in a context that lacks its references. */
    private static final Set<Reason> MISSES = EnumSet.of(
            Reason.SUBJECT_NOT_FOUND, Reason.VERSION_NOT_FOUND, Reason.SCHEMA_NOT_FOUND, Reason.INVALID_SCHEMA);

    static Function<Call, Answer> reading(SchemaRegistry registry, Function<SubjectCall, Answer> handler) {
        return call -> handler.apply(of(call, registry, false));
    }

    static Function<Call, Answer> writing(SchemaRegistry registry, Function<SubjectCall, Answer> handler) {
        return call -> handler.apply(of(call, registry, true));
    }

    /**
     * Like {@link #reading}, but a name that the default context lacks is sought in the others. A consumer that is told
     * of no context finds an id there, and then asks for that schema's version under the same bare name.
     */
    static Function<Call, Answer> searching(SchemaRegistry registry, Function<SubjectCall, Answer> handler) {
        return reading(registry, request -> {
            for (String namesake : request.namesakes()) {
                try {
                    return handler.apply(new SubjectCall(request.call, request.registry, namesake));
                } catch (RegistryException e) {
                    if (!MISSES.contains(e.reason())) {
                        throw e;
                    }
                }
            }
            return handler.apply(request);
        });
    }

    private List<String> namesakes() {
        return call.isInContext() || Contexts.isQualified(call.path("subject"))
                ? List.of()
                : call.readable(registry.namesakes(subject), name -> name);
    }

    private static SubjectCall of(Call call, SchemaRegistry shared, boolean writes) {
        SchemaRegistry registry = shared.forRequest().as(call.caller().name());
        String subject = registry.resolve(registry.qualify(call.context(), call.path("subject")));
        call.caller().require(writes, subject);
        return new SubjectCall(
                call, call.flag(RegistryParameters.NORMALIZE) ? registry.normalizing() : registry, subject);
    }

    /**
     * Returns the subject, for a route that compares its schemas. A verdict can quote the schemas that they refer to, so
     * the caller must be allowed to read those too.
     */
    String comparedSubject() {
        call.caller().requireReferences(() -> registry.referencedSubjects(subject));
        return subject;
    }

    int version() {
        String text = call.path("version");
        return text.equalsIgnoreCase("latest")
                ? SchemaRegistry.LATEST
                : Call.parseInteger(text)
                        .orElseThrow(() -> new RegistryException(
                                Reason.INVALID_VERSION,
                                "A version is a number from 1, or latest, not " + JsonText.quote(text)));
    }

    Scope scope() {
        return RegistryParameters.scope(call);
    }

    /** Returns the body, whose schema may have no text. */
    SchemaMessage message() {
        SchemaMessage message = call.body(SchemaMessage::read);
        call.caller().requireReferences(() -> registry.referencedSubjects(subject, message.schema()));
        return message;
    }

    /** Returns the body's schema. */
    SchemaDefinition schema() {
        return withText(message().schema());
    }

    static SchemaDefinition withText(SchemaDefinition schema) {
        if (schema.text().isBlank()) {
            throw new RegistryException(Reason.INVALID_SCHEMA, "The request has no \"schema\", or it is empty");
        }
        return schema;
    }

    /** Returns a version's schema in the form that the request asks for. */
    SchemaDefinition served(SubjectVersion version) {
        boolean elsewhere = !Contexts.of(subject).equals(Contexts.of(call.subject()));
        return RegistryParameters.served(call, registry, version.contextId(), version.schema(), elsewhere);
    }

    Answer answer(SubjectVersion version) {
        return Answer.json(RegistryJson.version(version, served(version)));
    }
}
