package dev.tidemark.server;

import static dev.tidemark.server.RegistryParameters.DELETED;
import static dev.tidemark.server.RegistryParameters.DELETED_ONLY;
import static dev.tidemark.server.RegistryParameters.FORMAT;
import static dev.tidemark.server.RegistryParameters.NORMALIZE;
import static dev.tidemark.server.RegistryParameters.PREFIX;
import static dev.tidemark.server.RegistryParameters.REFERENCE_FORMAT;
import static dev.tidemark.server.RegistryParameters.listedScope;
import static dev.tidemark.server.SubjectCall.reading;
import static dev.tidemark.server.SubjectCall.searching;
import static dev.tidemark.server.SubjectCall.writing;
import static dev.tidemark.server.internal.Parameter.LIMIT;
import static dev.tidemark.server.internal.Parameter.OFFSET;

import dev.tidemark.json.JsonObject;
import dev.tidemark.registry.Contexts;
import dev.tidemark.registry.RegistryException;
import dev.tidemark.registry.RegistryException.Reason;
import dev.tidemark.registry.RuleViolation;
import dev.tidemark.registry.SchemaDefinition;
import dev.tidemark.registry.SchemaMessage;
import dev.tidemark.registry.SchemaRegistry;
import dev.tidemark.registry.SubjectVersion;
import dev.tidemark.server.internal.Answer;
import dev.tidemark.server.internal.Call;
import dev.tidemark.server.internal.HttpError;
import dev.tidemark.server.internal.Parameter;
import dev.tidemark.server.internal.Route;
import dev.tidemark.server.internal.RouteGroup;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** The routes under {@code /subjects} and {@code /compatibility}. */
record SubjectRoutes(SchemaRegistry registry) implements RouteGroup {
    private static final Parameter PERMANENT =
            Parameter.flag("permanent", "Delete for good what is already soft-deleted.");
    private static final Parameter VERBOSE = Parameter.flag("verbose", "Give the reasons as well.");
    private static final Parameter KEY = Parameter.text("key", "A property of the metadata. It can be repeated.");
    private static final Parameter VALUE = Parameter.text("value", "The value of each key, in their order.");

    @Override
    public List<Route> routes() {
        return List.of(
                Route.of("GET /subjects", "List the subjects.")
                        .filtered()
                        .query(PREFIX, DELETED, DELETED_ONLY, OFFSET, LIMIT)
                        .answers("Names", this::listSubjects),
                Route.of("POST /subjects/{subject}", "Find the subject's version that has a schema.")
                        .onlyReads()
                        .query(DELETED, NORMALIZE, FORMAT)
                        .takes("SchemaRequest")
                        .answers("Version", searching(registry, SubjectRoutes::lookUp)),
                Route.of("DELETE /subjects/{subject}", "Delete a subject, and list the versions that it had.")
                        .query(PERMANENT)
                        .answers("Numbers", writing(registry, SubjectRoutes::deleteSubject)),
                Route.of(
                                "GET /subjects/{subject}/metadata",
                                "Get the latest version whose metadata has some properties.")
                        .query(KEY, VALUE, DELETED, FORMAT)
                        .answers("Version", reading(registry, SubjectRoutes::latestWithMetadata)),
                Route.of("GET /subjects/{subject}/versions", "List a subject's versions.")
                        .query(DELETED, DELETED_ONLY, OFFSET, LIMIT)
                        .answers("Numbers", reading(registry, SubjectRoutes::listVersions)),
                Route.of("POST /subjects/{subject}/versions", "Register a schema. An incompatible one gets 409.")
                        .query(NORMALIZE, FORMAT)
                        .takes("SchemaRequest")
                        .answers("Id", writing(registry, SubjectRoutes::register)),
                Route.of("GET /subjects/{subject}/versions/{version}", "Get a version by its number, or the latest.")
                        .query(DELETED, FORMAT, REFERENCE_FORMAT)
                        .answers("Version", searching(registry, request -> request.answer(named(request)))),
                Route.of("DELETE /subjects/{subject}/versions/{version}", "Delete a version.")
                        .query(PERMANENT)
                        .answers("Number", writing(registry, SubjectRoutes::deleteVersion)),
                Route.of("GET /subjects/{subject}/versions/{version}/schema", "Get a version's schema, bare.")
                        .query(DELETED, FORMAT)
                        .answers(
                                "Any",
                                searching(registry, request -> RegistryJson.bare(request.served(named(request))))),
                Route.of(
                                "GET /subjects/{subject}/versions/{version}/referencedby",
                                "List the ids of the schemas that refer to a version.")
                        .query(OFFSET, LIMIT)
                        .answers("Numbers", reading(registry, SubjectRoutes::referencedBy)),
                compatibility("", "Test whether a schema would be accepted.")
                        .answers("Verdict", reading(registry, SubjectRoutes::checkAll)),
                compatibility("/{version}", "Test a schema against one version.")
                        .answers("Verdict", reading(registry, SubjectRoutes::checkOne)));
    }

    private static Route.Builder compatibility(String ending, String summary) {
        return Route.of("POST /compatibility/subjects/{subject}/versions" + ending, summary)
                .onlyReads()
                .query(VERBOSE, NORMALIZE)
                .takes("SchemaRequest");
    }

    private Answer listSubjects(Call call) {
        return Answer.json(call.page(RegistryParameters.withPrefix(
                call, Contexts.WILDCARD, prefix -> registry.subjects(prefix, listedScope(call)), name -> name)));
    }

    private static Answer lookUp(SubjectCall request) {
        return request.answer(request.registry().lookUp(request.subject(), request.schema(), request.scope()));
    }

    private static Answer latestWithMetadata(SubjectCall request) {
        List<String> keys = request.call().texts(KEY);
        List<String> values = request.call().texts(VALUE);
        if (keys.size() != values.size()) {
            throw new HttpError(400, "Give a value for each key");
        }
        Map<String, String> properties = new HashMap<>();
        for (int i = 0; i < keys.size(); i++) {
            properties.put(keys.get(i), values.get(i));
        }
        return request.answer(request.registry().latestWith(request.subject(), properties, request.scope()));
    }

    private static Answer listVersions(SubjectCall request) {
        List<SubjectVersion> versions = request.registry().versions(request.subject(), listedScope(request.call()));
        return Answer.array(request.call().page(versions), SubjectVersion::version);
    }

    private static Answer register(SubjectCall request) {
        SchemaMessage message = request.message();
        SchemaDefinition sent = message.schema();
        SubjectVersion version;
        if (message.hasId()) {
            // Ids are shared by all subjects, and one import of the highest would leave none for the others.
            request.call().caller().requireEverything(true);
            int number = message.version() > 0 ? message.version() : SchemaRegistry.LATEST;
            version = request.registry()
                    .importVersion(request.subject(), number, message.id(), message.guid(), SubjectCall.withText(sent));
        } else {
            boolean changesContract = sent.metadata() != null || sent.ruleSet() != null;
            version = request.registry()
                    .register(
                            request.comparedSubject(),
                            changesContract ? sent : SubjectCall.withText(sent),
                            message.version());
        }
        SchemaDefinition stored = version.schema();
        boolean asksForFormat = request.call().text(FORMAT).isPresent();
        if (stored.metadata() == null && stored.ruleSet() == null && !asksForFormat) {
            return Answer.json(new JsonObject().number("id", version.id()).text("guid", version.guid()));
        }
        // A client learns here which rules it must apply. It caches this schema, and so needs the form that it sent.
        return asksForFormat || sent.text().isBlank()
                ? request.answer(version)
                : Answer.json(RegistryJson.version(
                        version, sent.withMetadata(stored.metadata()).withRuleSet(stored.ruleSet())));
    }

    private static SubjectVersion named(SubjectCall request) {
        return request.registry().version(request.subject(), request.version(), request.scope());
    }

    private static Answer deleteSubject(SubjectCall request) {
        return delete(request.call(), permanent -> request.registry().deleteSubject(request.subject(), permanent));
    }

    private static Answer deleteVersion(SubjectCall request) {
        return delete(
                request.call(),
                permanent -> request.registry().deleteVersion(request.subject(), request.version(), permanent));
    }

    private static Answer delete(Call call, Function<Boolean, Object> deletion) {
        try {
            return Answer.json(deletion.apply(call.flag(PERMANENT)));
        } catch (RegistryException e) {
            if (e.reason() != Reason.STILL_REFERENCED || call.caller().readsEverything()) {
                throw e;
            }
            // The registry's own message names the subject that refers to it.
            throw new RegistryException(
                    e.reason(),
                    "Cannot delete it: another schema refers to it. referencedby lists those that you may read");
        }
    }

    private static Answer referencedBy(SubjectCall request) {
        Call call = request.call();
        return Answer.json(
                call.page(request.registry().referencedBy(request.subject(), request.version(), call.readable())));
    }

    private static Answer checkAll(SubjectCall request) {
        return verdict(request.call(), request.registry().check(request.comparedSubject(), request.schema()));
    }

    private static Answer checkOne(SubjectCall request) {
        return verdict(
                request.call(),
                request.registry().check(request.comparedSubject(), request.version(), request.schema()));
    }

    private static Answer verdict(Call call, List<RuleViolation> violations) {
        JsonObject verdict = new JsonObject().put("is_compatible", violations.isEmpty());
        if (call.flag(VERBOSE)) {
            verdict.array("messages", violations, RuleViolation::toString);
        }
        return Answer.json(verdict);
    }
}
