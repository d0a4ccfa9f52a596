package dev.tidemark.server;

import dev.tidemark.json.JsonObject;
import dev.tidemark.registry.Mode;
import dev.tidemark.registry.RegistryChange;
import dev.tidemark.registry.SchemaRegistry;
import dev.tidemark.server.internal.Answer;
import dev.tidemark.server.internal.Call;
import dev.tidemark.server.internal.Parameter;
import dev.tidemark.server.internal.Route;
import dev.tidemark.server.internal.RouteGroup;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/** What the protocol has no route for: who changed the registry, and which names have a config or a mode. */
record RegistryHistoryRoutes(SchemaRegistry registry) implements RouteGroup {
    private static final Parameter SUBJECT =
            Parameter.text("subject", "Only this subject, which may have been deleted.");

    @Override
    public List<Route> routes() {
        return List.of(
                Route.of("GET /api/v1/registry/history", "List the registry's writes with their authors, oldest first.")
                        .filtered()
                        .query(SUBJECT, Parameter.OFFSET, Parameter.LIMIT)
                        .answers("RegistryChanges", this::list),
                Route.of("GET /api/v1/registry/configs", "List the own configs and modes of subjects and contexts.")
                        .filtered()
                        .answers("OwnConfigs", this::configs));
    }

    private Answer configs(Call call) {
        SchemaRegistry request = registry.forRequest();
        return Answer.array(
                call.readable(request.configured(), name -> name),
                name -> new JsonObject()
                        .text("subject", name)
                        .put("config", request.ownConfig(name).toJson("compatibilityLevel"))
                        .text("mode", request.ownMode(name).map(Mode::name).orElse(null)));
    }

    private Answer list(Call call) {
        Optional<String> subject = call.text(SUBJECT);
        List<RegistryChange> wanted = registry.history().stream()
                .filter(change -> subject.isEmpty() || subject.get().equals(change.subject()))
                .toList();
        // No prefix covers the empty name, so the registry's own changes are for those who may read everything.
        List<RegistryChange> readable = call.readable(wanted, change -> Objects.toString(change.subject(), ""));
        return Answer.array(call.page(readable), RegistryChange::toJson);
    }
}
