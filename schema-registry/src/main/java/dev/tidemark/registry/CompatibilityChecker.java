package dev.tidemark.registry;

import dev.tidemark.language.Incompatibility;
import dev.tidemark.language.ParsedSchema;
import dev.tidemark.registry.RegistryException.Reason;
import dev.tidemark.text.JsonText;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Says why a schema may not become a subject's next version: by its level, and by the users' rules. Thread-safe. */
final class CompatibilityChecker {
    /** Once there are this many, older versions are not compared. */
    private static final int ENOUGH_VIOLATIONS = 100;

    private static final int MOST_CACHED = 256;
    private static final int LONGEST_CACHED_TEXT = 128 * 1024;

    private final List<RegistryRule> rules;
    private final Map<RegisteredSchema, ParsedSchema> recentlyParsed =
            Collections.synchronizedMap(new LinkedHashMap<>(MOST_CACHED, 0.75f, true) {
                @Override
                protected boolean removeEldestEntry(Map.Entry<RegisteredSchema, ParsedSchema> eldest) {
                    return size() > MOST_CACHED;
                }
            });

    CompatibilityChecker(List<RegistryRule> rules) {
        this.rules = List.copyOf(rules);
    }

    List<RuleViolation> violations(CompatibilityBasis basis, Candidate candidate) {
        candidate.requireFlawless();
        ChainCoverage coverage = ChainCoverage.of(basis, candidate, this);
        List<RuleViolation> violations = new ArrayList<>();
        for (StoredVersion earlier : basis.earlier()) {
            if (basis.policy().level() != CompatibilityLevel.NONE
                    && violations.size() < ENOUGH_VIOLATIONS
                    && !coverage.covers(earlier)) {
                violations.addAll(compare(candidate, earlier, basis.policy()));
            }
        }
        violations.addAll(0, coverage.violations(!violations.isEmpty()));
        if (basis.reservedBefore() != null) {
            violations.addAll(ReservedFields.violations(basis.reservedBefore(), basis.contract(), candidate.parsed()));
        }
        if (!rules.isEmpty()) {
            RegistryRule.Proposal proposal = new RegistryRule.Proposal(
                    basis.subject(),
                    basis.policy(),
                    candidate.stored(basis.contract()),
                    candidate.references().texts(),
                    basis.earlier().stream().map(StoredVersion::view).toList());
            rules.forEach(rule -> violations.addAll(ask(rule, proposal)));
        }
        return List.copyOf(violations);
    }

    ParsedSchema parsed(RegisteredSchema schema) {
        ParsedSchema parsed = recentlyParsed.get(schema);
        if (parsed == null) {
            parsed = References.of(schema).parse();
            remember(schema, parsed);
        }
        return parsed;
    }

    void remember(RegisteredSchema schema, ParsedSchema parsed) {
        if (parsed.normalizedText().length() <= LONGEST_CACHED_TEXT) {
            recentlyParsed.put(schema, parsed);
        }
    }

    private List<RuleViolation> compare(Candidate candidate, StoredVersion earlier, Policy policy) {
        int version = earlier.number();
        String oldType = earlier.schema().source().type();
        if (!oldType.equals(candidate.source().type())) {
            return List.of(new RuleViolation(
                    "$",
                    "SCHEMA_TYPE_CHANGED",
                    version,
                    "the schema type changes from " + oldType + " to "
                            + candidate.source().type()));
        }
        ParsedSchema old = parsed(earlier.schema());
        List<RuleViolation> violations = new ArrayList<>();
        if (policy.level().isBackward()) {
            for (Incompatibility found : candidate.parsed().cannotRead(old, policy.strictness(), null)) {
                violations.add(against(version, "the new schema cannot read version " + version + "'s data", found));
            }
        }
        if (policy.level().isForward()) {
            for (Incompatibility found : old.cannotRead(candidate.parsed(), policy.strictness(), null)) {
                violations.add(against(version, "version " + version + " cannot read the new schema's data", found));
            }
        }
        return violations;
    }

    private static RuleViolation against(int version, String direction, Incompatibility found) {
        String claim = found.rule().equals(Incompatibility.CANNOT_JUDGE)
                ? direction.replace(" cannot ", " may not ")
                : direction;
        return new RuleViolation(found.path(), found.rule(), version, claim + ": " + found.message());
    }

    private static List<RuleViolation> ask(RegistryRule rule, RegistryRule.Proposal proposal) {
        try {
            return List.copyOf(rule.check(proposal));
        } catch (RuntimeException | LinkageError e) {
            RegistryException failure = new RegistryException(
                    Reason.RULE_FAILED,
                    "The rule " + rule.getClass().getName() + " failed, so the schema is not accepted: "
                            + JsonText.printable(e.toString()));
            failure.initCause(e);
            throw failure;
        }
    }
}
