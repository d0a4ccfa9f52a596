package dev.tidemark.server;

import static dev.tidemark.server.RegistryParameters.DELETED;
import static dev.tidemark.server.RegistryParameters.FORMAT;
import static dev.tidemark.server.RegistryParameters.PREFIX;
import static dev.tidemark.server.RegistryParameters.REFERENCE_FORMAT;
import static dev.tidemark.server.RegistryParameters.scope;
import static dev.tidemark.server.internal.Parameter.LIMIT;
import static dev.tidemark.server.internal.Parameter.OFFSET;

import dev.tidemark.json.JsonObject;
import dev.tidemark.language.SchemaLanguage;
import dev.tidemark.language.SchemaLanguages;
import dev.tidemark.registry.Contexts;
import dev.tidemark.registry.IdentifiedSchema;
import dev.tidemark.registry.RegistryException;
import dev.tidemark.registry.RegistryException.Reason;
import dev.tidemark.registry.RuleSet;
import dev.tidemark.registry.SchemaDefinition;
import dev.tidemark.registry.SchemaRegistry;
import dev.tidemark.registry.Scope;
import dev.tidemark.registry.SubjectVersion;
import dev.tidemark.server.internal.Answer;
import dev.tidemark.server.internal.Call;
import dev.tidemark.server.internal.Parameter;
import dev.tidemark.server.internal.Route;
import dev.tidemark.server.internal.RouteGroup;
import dev.tidemark.text.JsonText;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The routes under {@code /schemas}, and the list of contexts. */
record SchemaRoutes(SchemaRegistry registry) implements RouteGroup {
    private static final Parameter LATEST_ONLY = Parameter.flag("latestOnly", "Only each subject's latest version.");
    private static final Parameter ALIASES = Parameter.flag("aliases", "Give each subject's aliases as well.");
    private static final Parameter RULE_TYPE = Parameter.text("ruleType", "Only those with a rule of this type.");
    private static final Parameter SUBJECT = Parameter.text("subject", "Picks the context whose id it is.");
    private static final Parameter MAX_ID = Parameter.flag("fetchMaxId", "Give the context's highest id as well.");

    @Override
    public List<Route> routes() {
        return List.of(
                Route.of("GET /schemas/ids/{id}", "Get the schema that has an id.")
                        .filtered()
                        .query(SUBJECT, FORMAT, REFERENCE_FORMAT, MAX_ID)
                        .answers("Schema", this::byId),
                Route.of("GET /schemas/ids/{id}/schema", "Get the schema that has an id, bare.")
                        .filtered()
                        .query(SUBJECT, FORMAT)
                        .answers("Any", call -> RegistryJson.bare(served(call, withId(call), subject(call)))),
                Route.of("GET /schemas/ids/{id}/subjects", "List the subjects that have a schema.")
                        .filtered()
                        .query(SUBJECT, DELETED, OFFSET, LIMIT)
                        .answers("Names", this::subjectsWith),
                Route.of("GET /schemas/ids/{id}/versions", "List the versions that have a schema.")
                        .filtered()
                        .query(SUBJECT, DELETED, OFFSET, LIMIT)
                        .answers("Uses", call -> Answer.array(call.page(uses(call)), RegistryJson::subjectAndNumber)),
                Route.of("GET /schemas/guids/{guid}", "Get the schema that has a GUID, in any context.")
                        .filtered()
                        .query(FORMAT, REFERENCE_FORMAT)
                        .answers("Schema", this::byGuid),
                Route.of("GET /schemas/guids/{guid}/ids", "List the ids that a GUID has in each context.")
                        .filtered()
                        .answers("ContextIds", this::idsOfGuid),
                Route.of("GET /schemas/types", "List the schema languages.")
                        .forAnyCaller()
                        .answers("Names", call -> Answer.array(SchemaLanguages.all(), SchemaLanguage::schemaType)),
                Route.of("GET /schemas", "List the versions of all subjects, with their schemas.")
                        .filtered()
                        .query(PREFIX, DELETED, LATEST_ONLY, RULE_TYPE, ALIASES, OFFSET, LIMIT)
                        .answers("Versions", this::listVersions),
                Route.of("GET /contexts", "List the contexts that have a subject, a config or a mode.")
                        .filtered()
                        .query(OFFSET, LIMIT)
                        .answers("Names", this::listContexts));
    }

    private Answer byId(Call call) {
        String subject = subject(call);
        IdentifiedSchema found = registry.schema(id(call), subject, call.readable());
        JsonObject json = RegistryJson.schema(found, served(call, found, subject));
        return Answer.json(
                call.flag(MAX_ID)
                        ? json.number("maxId", registry.highestId(found.id().context()))
                        : json);
    }

    private IdentifiedSchema withId(Call call) {
        return registry.schema(id(call), subject(call), call.readable());
    }

    private Answer byGuid(Call call) {
        IdentifiedSchema found = registry.schema(call.path("guid"), call.context(), call.readable());
        return Answer.json(RegistryJson.schema(found, served(call, found, Contexts.qualify(call.context(), ""))));
    }

    private Answer idsOfGuid(Call call) {
        return Answer.array(
                registry.ids(call.path("guid"), call.readable()),
                id -> new JsonObject().text("context", id.context()).number("id", id.id()));
    }

    /** @param asked a name in the context that the caller has asked in */
    private SchemaDefinition served(Call call, IdentifiedSchema found, String asked) {
        boolean elsewhere = !found.id().context().equals(Contexts.of(asked));
        return RegistryParameters.served(call, registry, found.id(), found.schema(), elsewhere);
    }

    private Answer subjectsWith(Call call) {
        return Answer.json(call.page(
                uses(call).stream().map(SubjectVersion::subject).distinct().toList()));
    }

    private List<SubjectVersion> uses(Call call) {
        return registry.versionsWith(id(call), subject(call), scope(call), call.readable());
    }

    private Answer listVersions(Call call) {
        SchemaRegistry request = registry.forRequest();
        List<SubjectVersion> versions = RegistryParameters.withPrefix(
                call, "", prefix -> request.allVersions(prefix, scope(call)), SubjectVersion::subject);
        if (call.flag(LATEST_ONLY)) {
            Map<String, SubjectVersion> latest = new LinkedHashMap<>();
            versions.forEach(version -> latest.put(version.subject(), version));
            versions = List.copyOf(latest.values());
        }
        String ruleType = call.text(RULE_TYPE).orElse("");
        if (!ruleType.isEmpty()) {
            versions = versions.stream()
                    .filter(version -> Objects.requireNonNullElse(
                                    version.schema().ruleSet(), RuleSet.EMPTY)
                            .hasType(ruleType))
                    .toList();
        }
        List<String> names = call.flag(ALIASES) ? call.readable(request.configured(), name -> name) : List.of();
        Map<String, List<String>> aliases = names.stream()
                .filter(name -> request.ownConfig(name).alias() != null)
                .collect(Collectors.groupingBy(request::resolve));
        return Answer.array(
                call.page(versions),
                version -> RegistryJson.version(version).put("aliases", aliases.get(version.subject())));
    }

    private Answer listContexts(Call call) {
        SchemaRegistry request = registry.forRequest();
        Stream<String> names = Stream.concat(request.subjects(":.", Scope.ALL).stream(), request.configured().stream());
        return Answer.json(call.page(Stream.concat(
                        Stream.of(Contexts.DEFAULT),
                        names.filter(call.readable()).map(Contexts::of))
                .distinct()
                .sorted()
                .toList()));
    }

    /** Returns the subject that picks an id's context. A context in the path leaves no choice, even the default one. */
    private static String subject(Call call) {
        String subject = Contexts.qualify(call.context(), call.text(SUBJECT).orElse(""));
        return call.isInContext() && !Contexts.isQualified(subject) ? "" : subject;
    }

    private static int id(Call call) {
        String text = call.path("id");
        return Call.parseInteger(text)
                .orElseThrow(() -> new RegistryException(
                        Reason.SCHEMA_NOT_FOUND, "Schema " + JsonText.quote(text) + " not found; an id is a number"));
    }
}
