package dev.tidemark.registry;

import java.util.List;
import java.util.Map;

/**
 * A rule of your own for new versions. Name the class in {@code META-INF/services/dev.tidemark.registry.RegistryRule}.
 *
 * <p>Every rule is asked about every new version of every subject, at any level, except in an import. It is called from
 * several threads, and may be asked about one schema more than once. If it throws, nothing is registered.
 */
public interface RegistryRule {
    /**
     * A schema that would become a subject's next version.
     *
     * @param referenced the texts of the schemas that it refers to, directly or not, by name, dependencies first
     * @param earlier newest first: all live versions at a transitive level, else the latest, if there is one
     */
    record Proposal(
            String subject,
            Policy policy,
            SchemaDefinition schema,
            Map<String, String> referenced,
            List<SubjectVersion> earlier) {}

    /** Returns the reasons to refuse the schema, or none to let it in. */
    List<RuleViolation> check(Proposal proposal);
}
