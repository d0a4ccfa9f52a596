package dev.tidemark.server;

import dev.tidemark.json.JsonObject;
import dev.tidemark.registry.SchemaRegistry;
import dev.tidemark.server.internal.Answer;
import dev.tidemark.server.internal.Route;
import dev.tidemark.server.internal.RouteGroup;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** All routes of the registry's protocol: at the root, and once more under {@code /contexts/{context}}. */
record RegistryRoutes(SchemaRegistry registry) implements RouteGroup {
    @Override
    public List<Route> routes() {
        List<Route> plain = Stream.of(
                        new SchemaRoutes(registry),
                        new SubjectRoutes(registry),
                        new ConfigRoutes(registry),
                        new ChainRoutes(registry))
                .flatMap(group -> group.routes().stream())
                .toList();
        List<Route> routes = new ArrayList<>(plain);
        routes.add(Route.of(
                        "GET /",
                        "Answer with an empty object, for tools that test their connection. A browser gets the page.")
                .forAnyCaller()
                .answers("Any", call -> PageFiles.index(call).orElse(Answer.json(new JsonObject()))));
        plain.forEach(route -> routes.add(route.inContext()));
        return routes;
    }
}
