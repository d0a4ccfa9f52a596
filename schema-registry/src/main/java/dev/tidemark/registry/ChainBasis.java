package dev.tidemark.registry;

import dev.tidemark.registry.StepVerdict.Status;
import dev.tidemark.upcast.Chain;
import dev.tidemark.upcast.Step;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A snapshot of an upcaster chain and its versions' schemas, so that it can be verified outside the log's lock.
 *
 * @param schemas by version, soft-deleted ones included, since their records are still in the topics
 * @param next the number that the subject's next version gets
 */
record ChainBasis(Chain chain, Map<Integer, RegisteredSchema> schemas, long next) {
    static ChainBasis of(Subject subject, Chain chain) {
        Map<Integer, RegisteredSchema> schemas = new HashMap<>();
        subject.in(Scope.ALL)
                .subMap(chain.firstVersion(), true, chain.lastVersion(), true)
                .forEach((number, version) -> schemas.put(number, version.schema()));
        return new ChainBasis(chain, schemas, subject.highestNumber() + 1L);
    }

    static @Nullable ChainBasis ofLatest(@Nullable Subject subject) {
        return subject == null || subject.chains().isEmpty()
                ? null
                : of(subject, subject.chains().get(subject.chains().size() - 1));
    }

    List<StepVerdict> verdicts(CompatibilityChecker judge) {
        return chain.steps().stream().map(step -> verdict(step, judge, null)).toList();
    }

    /** Judges a step, with a candidate in place of the subject's next version if there is one. */
    StepVerdict verdict(Step step, CompatibilityChecker judge, @Nullable Candidate candidate) {
        RegisteredSchema before = schemas.get(step.from());
        RegisteredSchema after = schemas.get(step.to());
        if (step.to() > next) {
            return StepCheck.failed(
                    step, Status.WRONG, "the subject has no version " + step.from() + " yet; its next is " + next);
        }
        if (before == null || (after == null && step.to() < next)) {
            int missing = before == null ? step.from() : step.to();
            return StepCheck.failed(step, Status.UNVERIFIABLE, "the subject has no schema for version " + missing);
        }
        if (after != null) {
            return StepCheck.between(step, side(before, judge), side(after, judge));
        }
        return candidate == null
                ? StepCheck.pending(step, side(before, judge))
                : StepCheck.between(
                        step,
                        side(before, judge),
                        new StepCheck.Side(candidate.source().type(), candidate.parsed()));
    }

    private static StepCheck.Side side(RegisteredSchema schema, CompatibilityChecker judge) {
        return new StepCheck.Side(schema.source().type(), judge.parsed(schema));
    }
}
