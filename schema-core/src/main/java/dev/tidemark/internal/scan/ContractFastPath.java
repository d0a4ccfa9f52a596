package dev.tidemark.internal.scan;

import static java.util.Objects.requireNonNull;

import dev.tidemark.contract.ContractTerms;

/**
 * Decides from the scanner's {@code Tape} alone that a record satisfies its contract, so that the scanner needs no
 * contract logic.
 *
 * <p>A tape entry stands for one fact, such as "a string at this path" or "an object of this layout". Once an entry is
 * known to satisfy the contract, it is cached as "cleared". A record passes if all of its entries are cleared. Any
 * other record may still be valid, and gets the exact check: a double where an integer belongs may be {@code 1.0}.
 *
 * <p>A missing field is also on the tape, because the scanner never makes a field optional if the contract
 * {@linkplain Shape#demanded requires} it. So is the place of each value that the contract has rules for.
 */
final class ContractFastPath {
    private ContractFastPath() {}

    static boolean clears(Tape tape, ShapeTree tree) {
        boolean[] cleared = tree.cleared;
        int[] counters = tape.counters;
        for (int i = 0, length = tape.length; i < length; i++) {
            if (!cleared[counters[i]] && !judgeCounter(counters[i], tree)) {
                return false;
            }
        }
        for (int i = 0; i < tape.wholesLength; i++) {
            Step last = tape.wholes[i];
            if (!last.cleared && !judgeLayout(last)) {
                return false;
            }
        }
        for (int i = 0; i < tape.watchedLength; i += 2) {
            ContractTerms.ValueTest test = tree.tests[tape.watched[i]];
            if (test != null && !test.passes(tape.bytes, tape.watched[i + 1])) {
                return false;
            }
        }
        return true;
    }

    private static boolean judgeCounter(int index, ShapeTree tree) {
        Shape shape = tree.ownerOf(index);
        int counter = index - shape.counters;
        tree.cleared[index] =
                counter <= Shape.OBJECT ? isSure(shape, counter) : counter != Shape.MISSING || !shape.demanded;
        return tree.cleared[index];
    }

    private static boolean isSure(Shape shape, int kind) {
        ContractTerms terms = requireNonNull(shape.terms);
        if (!terms.admits(Shape.KINDS.get(kind))) {
            return false;
        }
        if (kind < Shape.ARRAY) {
            return true;
        }
        if (shape.opaque) {
            return terms.isFree(Shape.KINDS.get(kind));
        }
        // The scanner cannot notice the absence of a map's key, or of a field that it has never seen. So every required
        // name must already be a known field.
        return !terms.hasChoices(Shape.KINDS.get(kind))
                && (kind == Shape.ARRAY
                        || shape.demandedFields == terms.required().size());
    }

    /**
     * Checks the layout that ends at a step, and caches a pass. The pass stays valid if a step later becomes
     * {@code Step.ANY}, because that step's value then gets a tape entry of its own.
     */
    private static boolean judgeLayout(Step last) {
        Shape object = requireNonNull(last.layouts).object;
        int demanded = 0;
        for (Step step = last; step.before != null; step = step.before) {
            if (step.actionWhenAwake >= 0 && !isSure(step.field, step.actionWhenAwake)) {
                return false;
            }
            demanded += step.field.demanded ? 1 : 0;
        }
        last.cleared = demanded == object.demandedFields && isSure(object, Shape.OBJECT);
        return last.cleared;
    }
}
