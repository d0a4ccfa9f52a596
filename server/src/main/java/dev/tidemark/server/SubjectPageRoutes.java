package dev.tidemark.server;

import static dev.tidemark.server.PageRoutes.MOST_CHANGES;
import static dev.tidemark.server.PageRoutes.NAME;
import static dev.tidemark.server.PageRoutes.route;

import dev.tidemark.json.ChangeJson;
import dev.tidemark.json.JsonObject;
import dev.tidemark.json.Timestamps;
import dev.tidemark.registry.DeclaredSchema;
import dev.tidemark.registry.RegistryChange;
import dev.tidemark.registry.SchemaRegistry;
import dev.tidemark.registry.Scope;
import dev.tidemark.registry.SubjectVersion;
import dev.tidemark.schema.Change;
import dev.tidemark.server.internal.Call;
import dev.tidemark.server.internal.HttpError;
import dev.tidemark.server.internal.Parameter;
import dev.tidemark.server.internal.Route;
import dev.tidemark.server.internal.RouteGroup;
import dev.tidemark.store.Authorship;
import dev.tidemark.text.Failures;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** What the page shows of a subject. */
record SubjectPageRoutes(SchemaRegistry registry) implements RouteGroup {
    @Override
    public List<Route> routes() {
        return List.of(
                route("subject/summary", this::summary),
                route("subject/paths", this::paths),
                route("subject/versions", this::timeline),
                route("subject/changes", this::changes),
                route("subject/source", call -> RegistryJson.version(chosen(call))));
    }

    private JsonObject summary(Call call) {
        String subject = call.required(NAME);
        List<SubjectVersion> versions = registry.versions(subject, Scope.LIVE);
        return new JsonObject()
                .text("type", CatalogEntry.SUBJECT)
                .text("name", subject)
                .array("versions", versions, SubjectVersion::version)
                .text("schemaType", chosen(call).schema().type())
                .text("level", registry.policy(subject).level().name())
                .put("chains", registry.chains().versions(subject));
    }

    private JsonObject paths(Call call) {
        SubjectVersion version = chosen(call);
        call.caller().requireReferences(() -> registry.referencedSubjects(version.subject(), version.schema()));
        try {
            DeclaredSchema schema = new SubjectSchemas(registry).read(version);
            return PathRows.of(schema).addTo(new JsonObject().number("version", version.version()));
        } catch (IllegalArgumentException e) {
            throw new HttpError(422, "This schema cannot be drawn as a tree; see its source. " + Failures.describe(e));
        }
    }

    private List<JsonObject> timeline(Call call) {
        List<SubjectVersion> versions = registry.versions(call.required(NAME), Scope.LIVE);
        // Changes are found with references inlined, so they can name the fields of other subjects.
        boolean showsChanges =
                registry.referencedSubjects(call.required(NAME)).stream().allMatch(call.readable());
        Map<Integer, Optional<Authorship>> authors = registrations(call.required(NAME));
        return PageRoutes.newestFirst(call, versions.size()).stream()
                .map(i -> {
                    SubjectVersion version = versions.get(i);
                    List<Change> changes = showsChanges
                            ? new SubjectSchemas(registry).changes(versions.get(Math.max(0, i - 1)), version)
                            : List.of();
                    int listed = Math.min(changes.size(), MOST_CHANGES);
                    JsonObject json = new JsonObject()
                            .number("version", version.version())
                            .number("id", version.id())
                            .array(
                                    "changes",
                                    changes.stream()
                                            .sorted(Change.WORST_FIRST)
                                            .limit(listed)
                                            .toList(),
                                    ChangeJson::write)
                            .put("changesHidden", showsChanges ? null : true);
                    authors.getOrDefault(version.version(), Optional.empty())
                            .ifPresent(
                                    by -> json.text("author", by.author()).text("time", Timestamps.format(by.time())));
                    return listed < changes.size() ? json.number("changesOmitted", changes.size() - listed) : json;
                })
                .toList();
    }

    private JsonObject changes(Call call) {
        SubjectVersion from = numbered(call, PageRoutes.FROM);
        SubjectVersion to = numbered(call, PageRoutes.TO);
        Stream.of(from, to)
                .forEach(version -> call.caller()
                        .requireReferences(() -> registry.referencedSubjects(version.subject(), version.schema())));
        return PageRoutes.changes(call, new SubjectSchemas(registry).changes(from, to));
    }

    /** Returns who registered each version. A number is used again after a permanent delete, so the last counts. */
    private Map<Integer, Optional<Authorship>> registrations(String subject) {
        Map<Integer, Optional<Authorship>> authors = new HashMap<>();
        for (RegistryChange change : registry.history()) {
            if (change.action() == RegistryChange.Action.REGISTER && subject.equals(change.subject())) {
                authors.put(change.versions().get(0), Optional.ofNullable(change.by()));
            }
        }
        return authors;
    }

    private SubjectVersion chosen(Call call) {
        return numbered(call, TopicVersions.VERSION);
    }

    private SubjectVersion numbered(Call call, Parameter number) {
        return registry.version(call.required(NAME), call.integer(number).orElse(SchemaRegistry.LATEST), Scope.LIVE);
    }
}
