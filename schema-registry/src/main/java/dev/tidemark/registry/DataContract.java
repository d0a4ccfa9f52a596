package dev.tidemark.registry;

import static java.util.Objects.requireNonNullElse;

import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A schema's metadata and rules. They are part of what an id stands for. */
record DataContract(Metadata metadata, RuleSet ruleSet) {
    static final DataContract NONE = new DataContract(Metadata.EMPTY, RuleSet.EMPTY);

    /** The property in which the registry keeps a version's own number, once a client has asked for that. */
    private static final String VERSION = "confluent:version";

    static DataContract of(SchemaDefinition schema) {
        return of(schema.metadata(), schema.ruleSet());
    }

    private static DataContract of(@Nullable Metadata metadata, @Nullable RuleSet ruleSet) {
        return metadata == null && ruleSet == null
                ? NONE
                : new DataContract(
                        requireNonNullElse(metadata, Metadata.EMPTY), requireNonNullElse(ruleSet, RuleSet.EMPTY));
    }

    /**
     * Returns what a new version gets: the config's defaults, then what was sent or else what the previous version has,
     * and last the config's overrides.
     */
    static DataContract inherited(SchemaDefinition sent, DataContract previous, SubjectConfig config) {
        return of(config.overrideMetadata(), config.overrideRuleSet())
                .over(new DataContract(
                        requireNonNullElse(sent.metadata(), previous.metadata),
                        requireNonNullElse(sent.ruleSet(), previous.ruleSet)))
                .over(of(config.defaultMetadata(), config.defaultRuleSet()));
    }

    static boolean isImposedBy(SubjectConfig config) {
        return !of(config.defaultMetadata(), config.defaultRuleSet()).equals(NONE)
                || !of(config.overrideMetadata(), config.overrideRuleSet()).equals(NONE);
    }

    /** Tells whether a schema was sent with empty metadata or rules, in order to drop these. */
    boolean isClearedBy(SchemaDefinition sent) {
        return (Metadata.EMPTY.equals(sent.metadata()) && !unnumbered().metadata.equals(Metadata.EMPTY))
                || (RuleSet.EMPTY.equals(sent.ruleSet()) && !ruleSet.equals(RuleSet.EMPTY));
    }

    @Nullable
    String property(String name) {
        return metadata.properties().get(name);
    }

    /** Returns the number that {@code confluent:version} gives. Clients ask for the next one with 0 or -1. */
    Optional<String> number() {
        return Optional.ofNullable(property(VERSION)).filter(text -> !text.equals("0") && !text.equals("-1"));
    }

    /** Sets {@code confluent:version}, if it is there already or is asked for. */
    DataContract numbered(int version, boolean asked) {
        return asked || property(VERSION) != null
                ? new DataContract(metadata.with(VERSION, Integer.toString(version)), ruleSet)
                : this;
    }

    DataContract unnumbered() {
        return property(VERSION) == null ? this : new DataContract(metadata.with(VERSION, null), ruleSet);
    }

    /** Returns the schema with these metadata and rules. What is empty becomes absent, so that it makes no second id. */
    SchemaDefinition on(SchemaDefinition schema) {
        return schema.withMetadata(metadata.equals(Metadata.EMPTY) ? null : metadata)
                .withRuleSet(ruleSet.equals(RuleSet.EMPTY) ? null : ruleSet);
    }

    private DataContract over(DataContract other) {
        if (equals(NONE) || other.equals(NONE)) {
            return equals(NONE) ? other : this;
        }
        return new DataContract(metadata.over(other.metadata), ruleSet.over(other.ruleSet));
    }
}
