package dev.tidemark.registry;

import dev.tidemark.language.ParsedSchema;
import dev.tidemark.registry.StepVerdict.Status;
import dev.tidemark.upcast.Step;
import java.util.List;

/**
 * Decides which earlier versions a subject's upcaster chain exempts from the compatibility check of a new version. An
 * earlier version is exempt if verified steps lead from it to the new version, or to a version that the new one is
 * compared with. At a forward level, the steps must also be verified going down.
 */
final class ChainCoverage {
    private static final String RULE = "UPCAST_STEP";

    private final CompatibilityBasis basis;
    private final CompatibilityChecker judge;
    private List<RuleViolation> violations = List.of();
    private boolean refused;
    /** Verified steps lead from this version to the chain's last. */
    private int reach = Integer.MAX_VALUE;

    private ChainCoverage(CompatibilityBasis basis, CompatibilityChecker judge) {
        this.basis = basis;
        this.judge = judge;
    }

    static ChainCoverage of(CompatibilityBasis basis, Candidate candidate, CompatibilityChecker judge) {
        ChainCoverage coverage = new ChainCoverage(basis, judge);
        if (basis.chain() != null) {
            coverage.walkDown(basis.chain(), candidate);
        }
        return coverage;
    }

    private void walkDown(ChainBasis chain, Candidate candidate) {
        int last = chain.chain().lastVersion();
        if (last != chain.next() && basis.earlier().stream().noneMatch(version -> version.number() == last)) {
            return;
        }
        int oldest =
                basis.earlier().stream().mapToInt(StoredVersion::number).min().orElse(last);
        List<Step> steps = chain.chain().steps();
        for (int i = steps.size() - 1; i >= 0; i--) {
            Step step = steps.get(i);
            if (step.to() <= oldest && step.to() != chain.next()) {
                return;
            }
            StepVerdict verdict = chain.verdict(step, judge, candidate);
            if (verdict.status() != Status.VERIFIED) {
                refused = verdict.status() == Status.WRONG && step.to() == chain.next();
                stop(step, refused ? "does not give this schema" : "is not verified", verdict.reasons());
                return;
            }
            if (basis.policy().level().isForward() && !verdict.reasonsDown().isEmpty()) {
                stop(step, "is not verified on the way down", verdict.reasonsDown());
                return;
            }
            reach = step.from();
        }
    }

    private void stop(Step step, String fault, List<String> reasons) {
        violations = reasons.stream()
                .map(reason ->
                        new RuleViolation("$", RULE, step.from(), "the chain's " + step + " " + fault + ": " + reason))
                .toList();
    }

    /**
     * Returns why the chain does not cover an incompatible version. If the step that leads to the new version does not
     * produce its schema, the version is refused at every level, since consumers would apply that step.
     */
    List<RuleViolation> violations(boolean incompatible) {
        return incompatible || refused ? violations : List.of();
    }

    boolean covers(StoredVersion earlier) {
        ChainBasis chain = basis.chain();
        if (chain == null || earlier.number() >= chain.chain().lastVersion()) {
            return false;
        }
        if (earlier.number() >= reach) {
            return true;
        }
        // A version from before the chain is read as the chain's first.
        RegisteredSchema first = chain.schemas().get(reach);
        if (reach != chain.chain().firstVersion()
                || first == null
                || !first.source().type().equals(earlier.schema().source().type())) {
            return false;
        }
        ParsedSchema old = judge.parsed(earlier.schema());
        Policy policy = basis.policy();
        return (!policy.level().isBackward()
                        || judge.parsed(first)
                                .cannotRead(old, policy.strictness(), null)
                                .isEmpty())
                && (!policy.level().isForward()
                        || old.cannotRead(judge.parsed(first), policy.strictness(), null)
                                .isEmpty());
    }
}
