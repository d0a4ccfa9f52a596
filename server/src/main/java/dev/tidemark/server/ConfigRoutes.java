package dev.tidemark.server;

import dev.tidemark.json.JsonObject;
import dev.tidemark.registry.Contexts;
import dev.tidemark.registry.Mode;
import dev.tidemark.registry.RegistryException;
import dev.tidemark.registry.RegistryException.Reason;
import dev.tidemark.registry.SchemaRegistry;
import dev.tidemark.registry.SubjectConfig;
import dev.tidemark.server.internal.Answer;
import dev.tidemark.server.internal.Call;
import dev.tidemark.server.internal.Parameter;
import dev.tidemark.server.internal.Route;
import dev.tidemark.server.internal.RouteGroup;
import dev.tidemark.text.JsonText;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The routes under {@code /config} and {@code /mode}. They follow no alias, since they are where one is set. */
record ConfigRoutes(SchemaRegistry registry) implements RouteGroup {
    private static final Parameter DEFAULT_TO_GLOBAL =
            Parameter.flag("defaultToGlobal", "Answer with what is in force, where the subject has none of its own.");
    private static final Parameter FORCE = Parameter.flag("force", "Set IMPORT although there are versions.");

    /** Confluent's name for what all contexts inherit, which here is the registry's own config and mode. */
    private static final String ALL_CONTEXTS = ":.__GLOBAL:";

    /**
     * What a request is about.
     *
     * @param name a subject or a context, or null for the registry
     */
    private record Owner(
            Call call, SchemaRegistry registry, @Nullable String name) {
        boolean isSubject() {
            return name != null && !Contexts.unqualified(name).isEmpty();
        }
    }

    @Override
    public List<Route> routes() {
        Function<Call, String> context = call -> grantFor(Contexts.qualify(call.context(), ""));
        Function<Call, String> subject = call -> grantFor(call.subject());
        return List.of(
                Route.of("GET /config", "Get the config in force.")
                        .forAnyCaller()
                        .answers("Config", call -> answer(readable(whole(call)), true)),
                Route.of("PUT /config", "Set parts of the config that subjects inherit.")
                        .named(context)
                        .takes("ConfigChange")
                        .answers("ConfigChange", call -> configure(whole(call))),
                Route.of("DELETE /config", "Go back to the defaults, and answer with what was set.")
                        .named(context)
                        .answers("Config", call -> resetConfig(whole(call))),
                Route.of("GET /config/{subject}", "Get the own config of a subject, or of a context such as :.sales:.")
                        .query(DEFAULT_TO_GLOBAL)
                        .answers("Config", call -> ownConfig(named(call, false))),
                Route.of("PUT /config/{subject}", "Set parts of a subject's config, or its alias.")
                        .named(subject)
                        .takes("ConfigChange")
                        .answers("ConfigChange", call -> configure(named(call, true))),
                Route.of("DELETE /config/{subject}", "Go back to what is inherited, and answer with what was set.")
                        .named(subject)
                        .answers("Config", call -> resetConfig(named(call, true))),
                Route.of("GET /mode", "Get the mode in force.")
                        .forAnyCaller()
                        .answers(
                                "Mode",
                                call -> answer(
                                        registry.mode(readable(whole(call)).name()))),
                Route.of("PUT /mode", "Set the mode that subjects inherit.")
                        .query(FORCE)
                        .takes("Mode")
                        .answers("Mode", call -> setMode(whole(call))),
                Route.of("DELETE /mode", "Go back to the default, and answer with what was set.")
                        .answers("Mode", call -> resetMode(whole(call))),
                Route.of("GET /mode/{subject}", "Get the own mode of a subject or a context.")
                        .query(DEFAULT_TO_GLOBAL)
                        .answers("Mode", call -> ownMode(named(call, false))),
                // A subject's mode overrides the registry's, so its own writers could otherwise lift a freeze.
                Route.of("PUT /mode/{subject}", "Set the mode of a subject or a context.")
                        .needsEverything()
                        .query(FORCE)
                        .takes("Mode")
                        .answers("Mode", call -> setMode(named(call, true))),
                Route.of("DELETE /mode/{subject}", "Go back to the inherited mode, and answer with what was set.")
                        .needsEverything()
                        .answers("Mode", call -> resetMode(named(call, true))));
    }

    /** Returns the name whose grant covers a config. The empty one, which is the registry's, needs everything. */
    private static String grantFor(String name) {
        return name.equals(ALL_CONTEXTS) ? "" : name;
    }

    private Owner whole(Call call) {
        return owner(call, registry.forRequest(), Contexts.qualify(call.context(), ""));
    }

    private Owner named(Call call, boolean writes) {
        SchemaRegistry request = registry.forRequest();
        String name = request.qualify(call.context(), call.path("subject"));
        call.caller().require(writes, grantFor(name));
        return owner(call, request, name);
    }

    private static Owner owner(Call call, SchemaRegistry request, String name) {
        return new Owner(call, request.as(call.caller().name()), grantFor(name).isEmpty() ? null : name);
    }

    /** The registry's own settings are for any caller, and a context's for those who may read anything in it. */
    private static Owner readable(Owner owner) {
        if (owner.name() != null) {
            owner.call().caller().requireAnyStartingWith(owner.name());
        }
        return owner;
    }

    private static Answer ownConfig(Owner owner) {
        SubjectConfig own = owner.registry().ownConfig(owner.name());
        boolean inForce = owner.name() == null || owner.call().flag(DEFAULT_TO_GLOBAL);
        // Clients take a 404 to mean that they may set a level, and know nothing of jsonRule.
        if (!inForce && own.equals(new SubjectConfig(null, own.jsonRule()))) {
            throw notItsOwn(Reason.NO_SUBJECT_LEVEL, owner, "level");
        }
        return answer(owner, inForce);
    }

    private static Answer configure(Owner owner) {
        SubjectConfig config = owner.call()
                .body(json -> SubjectConfig.read(json, key -> {
                    throw new RegistryException(
                            Reason.INVALID_LEVEL, "A config cannot hold this " + JsonText.quote(key));
                }));
        if (config.equals(SubjectConfig.UNSET)) {
            throw new RegistryException(Reason.INVALID_LEVEL, "The request sets nothing; try \"compatibility\"");
        }
        if (owner.name() != null && config.alias() != null && !config.alias().isEmpty()) {
            // Otherwise one could steer a producer with wider grants into another's subject.
            owner.call().caller().require(true, owner.registry().qualify(Contexts.of(owner.name()), config.alias()));
        }
        owner.registry().configure(owner.name(), config);
        return Answer.json(config.toJson("compatibility"));
    }

    private static Answer resetConfig(Owner owner) {
        Answer before = answer(owner, false);
        if (owner.registry().resetConfig(owner.name()).equals(SubjectConfig.UNSET) && owner.isSubject()) {
            throw notItsOwn(Reason.SUBJECT_NOT_FOUND, owner, "level");
        }
        return before;
    }

    private static Answer ownMode(Owner owner) {
        return answer(
                owner.name() == null || owner.call().flag(DEFAULT_TO_GLOBAL)
                        ? owner.registry().mode(owner.name())
                        : owner.registry()
                                .ownMode(owner.name())
                                .orElseThrow(() -> notItsOwn(Reason.NO_SUBJECT_MODE, owner, "mode")));
    }

    private static Answer setMode(Owner owner) {
        Map<String, String> texts = new HashMap<>();
        owner.call().body(json -> {
            json.forEachMember(key -> texts.put(key, json.text()));
            return texts;
        });
        Mode mode = Mode.parse(texts.getOrDefault("mode", ""));
        owner.registry().setMode(owner.name(), mode, owner.call().flag(FORCE));
        return answer(mode);
    }

    private static Answer resetMode(Owner owner) {
        Optional<Mode> removed = owner.registry().resetMode(owner.name());
        if (removed.isEmpty() && owner.isSubject()) {
            throw notItsOwn(Reason.SUBJECT_NOT_FOUND, owner, "mode");
        }
        return answer(removed.orElseGet(() -> owner.registry().mode(owner.name())));
    }

    /** Clients need a level in every answer. They do not know {@code jsonRule}, so it is sent only if it was set. */
    private static Answer answer(Owner owner, boolean withInherited) {
        SubjectConfig inForce = owner.registry().config(owner.name());
        SubjectConfig always =
                new SubjectConfig(owner.registry().policy(owner.name()).level(), inForce.jsonRule());
        SubjectConfig shown = withInherited ? inForce : owner.registry().ownConfig(owner.name());
        return Answer.json(shown.over(always).toJson("compatibilityLevel"));
    }

    private static Answer answer(Mode mode) {
        return Answer.json(new JsonObject().text("mode", mode.name()));
    }

    private static RegistryException notItsOwn(Reason reason, Owner owner, String what) {
        return new RegistryException(
                reason,
                "Subject " + JsonText.quote(String.valueOf(owner.name())) + " has no " + what
                        + " of its own; GET with defaultToGlobal=true gives what is in force");
    }
}
