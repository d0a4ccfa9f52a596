package dev.tidemark.registry;

import dev.tidemark.json.JsonCursor;
import dev.tidemark.registry.RegistryException.Reason;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;

/** Reads a config in the protocol's form. */
final class ConfigReader {
    /** Confluent's {@code compatibilityPolicy} is the same choice as {@code jsonRule}. */
    private static final Map<String, JsonRule> POLICIES =
            Map.of("STRICT", JsonRule.STRICT, "LENIENT", JsonRule.TOLERANT);

    private final Map<String, String> texts = new HashMap<>();
    private final Map<String, Boolean> flags = new HashMap<>();
    private final Map<String, Metadata> metadata = new HashMap<>();
    private final Map<String, RuleSet> rules = new HashMap<>();

    private ConfigReader() {}

    static SubjectConfig read(JsonCursor json, Consumer<String> unsupported) {
        ConfigReader reader = new ConfigReader();
        json.forEachMember(key -> {
            if (!reader.readMember(key, json)) {
                unsupported.accept(key);
            }
        });
        return reader.config();
    }

    /** Returns false if the member says something that is lost. */
    private boolean readMember(String key, JsonCursor json) {
        switch (key) {
            case "compatibility", "jsonRule", "alias", "compatibilityGroup" -> texts.put(key, json.text());
            case "compatibilityLevel" -> texts.putIfAbsent("compatibility", json.text());
            case "compatibilityPolicy" -> {
                JsonRule rule = POLICIES.get(json.text().toUpperCase(Locale.ROOT));
                if (rule == null) {
                    return json.text().isEmpty();
                }
                texts.putIfAbsent("jsonRule", rule.name());
            }
            case "normalize", "validateFields", "validateRules" -> flags.put(key, json.flag());
            case "defaultMetadata", "overrideMetadata" -> metadata.put(key, Metadata.read(json));
            case "defaultRuleSet", "overrideRuleSet" -> rules.put(key, RuleSet.read(json));
            // New schemas are always validated.
            case "validateNewSchemas" -> {
                return json.flag();
            }
            default -> {
                return json.isFlag() ? !json.flag() : !json.skipFilled();
            }
        }
        return true;
    }

    private SubjectConfig config() {
        String level = texts.get("compatibility");
        String jsonRule = texts.get("jsonRule");
        return new SubjectConfig(
                level == null
                        ? null
                        : Names.constant(CompatibilityLevel.class, level, Reason.INVALID_LEVEL, "compatibility level"),
                jsonRule == null ? null : Names.constant(JsonRule.class, jsonRule, Reason.INVALID_LEVEL, "jsonRule"),
                texts.get("alias"),
                flags.get("normalize"),
                flags.get("validateFields"),
                flags.get("validateRules"),
                texts.get("compatibilityGroup"),
                metadata.get("defaultMetadata"),
                metadata.get("overrideMetadata"),
                rules.get("defaultRuleSet"),
                rules.get("overrideRuleSet"));
    }
}
