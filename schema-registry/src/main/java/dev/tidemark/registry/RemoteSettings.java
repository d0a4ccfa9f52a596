package dev.tidemark.registry;

import dev.tidemark.json.JsonCursor;
import dev.tidemark.registry.client.RegistryClient;
import dev.tidemark.registry.client.RegistryClientException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** The configs and modes of another registry. */
final class RemoteSettings {
    /** The mode of a whole registry, which Confluent's gives as that of each subject. */
    private static final String FROZEN = "READONLY_OVERRIDE";

    private final RemoteRoutes routes;
    private final Map<String, SubjectConfig> configs = new TreeMap<>();
    private final Map<String, Mode> modes = new TreeMap<>();
    private SubjectConfig global = SubjectConfig.UNSET;

    private RemoteSettings(RemoteRoutes routes) {
        this.routes = routes;
    }

    static RemoteSettings read(RemoteRoutes routes, List<String> subjects) {
        RemoteSettings settings = new RemoteSettings(routes);
        settings.global = routes.client().get("/config", json -> {
            SubjectConfig config = settings.readConfig(json, null);
            json.needed(config.level(), "compatibilityLevel");
            return config;
        });
        // Tidemark's own route lists them all, those of empty subjects too, and mixes in nothing that is inherited.
        if (routes.ifOffered(
                        () -> routes.client().get("/api/v1/registry/configs", json -> json.list(settings::readListed)))
                .isEmpty()) {
            settings.readEach(subjects);
        }
        return settings;
    }

    SubjectConfig global() {
        return global;
    }

    SubjectConfig config(String name) {
        return configs.getOrDefault(name, SubjectConfig.UNSET);
    }

    /** Returns the subjects, aliases and contexts that have a config. */
    Set<String> configured() {
        return configs.keySet();
    }

    /** Returns the subjects' own modes. That of the registry or a context is left out: it is set for the move. */
    Map<String, Mode> modes() {
        return modes;
    }

    private String readListed(JsonCursor json) {
        Map<String, String> texts = new HashMap<>();
        List<SubjectConfig> own = new ArrayList<>();
        json.forEachMember(key -> {
            switch (key) {
                case "subject", "mode" -> texts.put(key, json.text());
                case "config" -> own.add(readConfig(json, texts.get("subject")));
                default -> json.skip();
            }
        });
        String name = json.needed(texts.get("subject"), "subject");
        own.forEach(config -> configs.put(name, config));
        Optional.ofNullable(texts.get("mode")).ifPresent(mode -> addMode(name, mode));
        return name;
    }

    private void readEach(List<String> subjects) {
        Set<String> names = new TreeSet<>(subjects);
        String everyLatest = "/schemas?aliases=true&latestOnly=true&deleted=true&subjectPrefix=%3A*%3A";
        routes.ifAllowed("the aliases", () -> routes.client().list(everyLatest, SchemaMessage::read))
                .ifPresent(latest -> latest.forEach(version -> names.addAll(version.aliases())));
        names.stream()
                .map(Contexts::of)
                .distinct()
                .map(Contexts::owner)
                .filter(Objects::nonNull)
                .forEach(context -> fetchConfig(context, true)
                        .ifPresent(config -> configs.put(context, shielded(config, config, global))));
        for (String name : names) {
            SubjectConfig above =
                    config(Contexts.qualify(Contexts.of(name), "")).over(global);
            fetchConfig(name, false)
                    .ifPresent(own -> configs.put(
                            name,
                            shielded(own, own, above).equals(own)
                                    ? own
                                    : shielded(own, fetchConfig(name, true).orElse(own), above)));
            String path = "/mode/" + RegistryClient.encodeSubject(name);
            routes.ifAllowed(
                            "the modes",
                            () -> routes.client()
                                    .get(path, json -> RemoteRoutes.member(json, "mode", JsonCursor::text)))
                    .flatMap(mode -> mode)
                    .ifPresent(mode -> addMode(name, mode));
        }
    }

    /**
     * Here every part of a config is inherited, but not in every registry. So a part that is set above, and is not in
     * force at the source, is set to nothing.
     */
    private static SubjectConfig shielded(SubjectConfig own, SubjectConfig inForce, SubjectConfig above) {
        return own.over(new SubjectConfig(
                null,
                null,
                null,
                shield(inForce.normalize(), above.normalize(), false),
                shield(inForce.validateFields(), above.validateFields(), false),
                shield(inForce.validateRules(), above.validateRules(), false),
                shield(inForce.compatibilityGroup(), above.compatibilityGroup(), ""),
                shield(inForce.defaultMetadata(), above.defaultMetadata(), Metadata.EMPTY),
                shield(inForce.overrideMetadata(), above.overrideMetadata(), Metadata.EMPTY),
                shield(inForce.defaultRuleSet(), above.defaultRuleSet(), RuleSet.EMPTY),
                shield(inForce.overrideRuleSet(), above.overrideRuleSet(), RuleSet.EMPTY)));
    }

    private static <T> @Nullable T shield(@Nullable T inForce, @Nullable T above, T nothing) {
        return inForce == null && above != null && !above.equals(nothing) ? nothing : null;
    }

    private Optional<SubjectConfig> fetchConfig(String name, boolean inForce) {
        String path = "/config/" + RegistryClient.encodeSubject(name) + (inForce ? "?defaultToGlobal=true" : "");
        try {
            return Optional.of(routes.client().get(path, json -> readConfig(json, name)));
        } catch (RegistryClientException e) {
            if (e.errorCode() / 100 == 404) {
                return Optional.empty();
            }
            throw e;
        }
    }

    private SubjectConfig readConfig(JsonCursor json, @Nullable String owner) {
        return SubjectConfig.read(json, key -> leaveBehind(key, owner));
    }

    private void addMode(String name, String mode) {
        if (Names.isContext(name) || mode.equals(FROZEN)) {
            return;
        }
        try {
            modes.put(name, Mode.parse(mode));
        } catch (RegistryException unknown) {
            leaveBehind("mode " + mode, name);
        }
    }

    private void leaveBehind(String what, @Nullable String owner) {
        String described = Names.describe(owner);
        routes.leftBehind()
                .add("the " + what + " of " + Character.toLowerCase(described.charAt(0)) + described.substring(1));
    }
}
