package dev.tidemark.registry;

import dev.tidemark.json.JsonCursor;
import dev.tidemark.json.JsonObject;
import java.util.Locale;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The config of a subject, a context or the registry. A part that is null is not set here, and is inherited; one that is
 * empty is set to nothing.
 *
 * @param alias the subject that this name stands for; it is not inherited
 * @param normalize whether schemas are registered and looked up as if each request asked for that
 * @param validateFields whether the fields that the property {@code confluent:reserved} lists must stay unused
 * @param validateRules only stored, since the registry does not read a rule's expression
 * @param compatibilityGroup a property of the metadata; only versions with the same value of it are compared
 */
public record SubjectConfig(
        @Nullable CompatibilityLevel level,
        @Nullable JsonRule jsonRule,
        @Nullable String alias,
        @Nullable Boolean normalize,
        @Nullable Boolean validateFields,
        @Nullable Boolean validateRules,
        @Nullable String compatibilityGroup,
        @Nullable Metadata defaultMetadata,
        @Nullable Metadata overrideMetadata,
        @Nullable RuleSet defaultRuleSet,
        @Nullable RuleSet overrideRuleSet) {
    public static final SubjectConfig UNSET = new SubjectConfig(null, null);

    public SubjectConfig(@Nullable CompatibilityLevel level, @Nullable JsonRule jsonRule) {
        this(level, jsonRule, null, null, null, null, null, null, null, null, null);
    }

    /**
     * Reads the protocol's form, as PUT takes it or GET gives it.
     *
     * @param unsupported is told the key of each member that is set, and that a config cannot hold
     * @throws IllegalArgumentException if a value has the wrong type
     * @throws RegistryException if there is no such level
     */
    public static SubjectConfig read(JsonCursor json, Consumer<String> unsupported) {
        return ConfigReader.read(json, unsupported);
    }

    /** Returns the protocol's form, in which the level has one key in a request and another in an answer. */
    public JsonObject toJson(String levelKey) {
        return new JsonObject()
                .text(levelKey, level == null ? null : level.name())
                .text("jsonRule", jsonRule == null ? null : jsonRule.name().toLowerCase(Locale.ROOT))
                .put("alias", alias)
                .put("normalize", normalize)
                .put("validateFields", validateFields)
                .put("validateRules", validateRules)
                .put("compatibilityGroup", compatibilityGroup)
                .put("defaultMetadata", defaultMetadata == null ? null : defaultMetadata.toJson())
                .put("overrideMetadata", overrideMetadata == null ? null : overrideMetadata.toJson())
                .put("defaultRuleSet", defaultRuleSet == null ? null : defaultRuleSet.toJson())
                .put("overrideRuleSet", overrideRuleSet == null ? null : overrideRuleSet.toJson());
    }

    /** Returns this, with what it does not set taken from another. */
    public SubjectConfig over(SubjectConfig other) {
        return new SubjectConfig(
                either(level, other.level),
                either(jsonRule, other.jsonRule),
                either(alias, other.alias),
                either(normalize, other.normalize),
                either(validateFields, other.validateFields),
                either(validateRules, other.validateRules),
                either(compatibilityGroup, other.compatibilityGroup),
                either(defaultMetadata, other.defaultMetadata),
                either(overrideMetadata, other.overrideMetadata),
                either(defaultRuleSet, other.defaultRuleSet),
                either(overrideRuleSet, other.overrideRuleSet));
    }

    SubjectConfig withoutAlias() {
        return new SubjectConfig(
                level,
                jsonRule,
                null,
                normalize,
                validateFields,
                validateRules,
                compatibilityGroup,
                defaultMetadata,
                overrideMetadata,
                defaultRuleSet,
                overrideRuleSet);
    }

    private static <T> @Nullable T either(@Nullable T first, @Nullable T second) {
        return first == null ? second : first;
    }
}
