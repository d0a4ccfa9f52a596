package dev.tidemark.internal.scan;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The byte layouts that the objects at one path have had, as a prefix tree of {@link Step}s. A layout is an object's
 * exact keys, punctuation and whitespace, without the values. An object that matches a layout to its end is counted
 * once, as a whole, and {@code settle} later works out the counts of its fields.
 */
final class Layouts {
    // Past these limits, the objects vary too much for layouts to save time.
    private static final int STEPS_PER_FIELD = 32;
    private static final int MOST_STEPS = 4096;
    private static final int MOST_ALTERNATIVES = 48;

    final Shape object;
    final Step start = new Step(this, null, Shape.NOTHING);
    /**
     * The step of the enclosing object at which the scanner resumes after this object. A path is never nested in
     * itself, so no stack is needed.
     */
    Step enteredFrom = Step.NONE;

    private final List<Step> awake = new ArrayList<>();
    int steps;

    Layouts(Shape object) {
        this.object = object;
    }

    @SuppressWarnings("ReferenceEquality")
    Step enterFrom(Step outer) {
        if (enteredFrom != outer) {
            enteredFrom = outer;
        }
        return start;
    }

    /** Adds a step after another, or returns null if there are too many. */
    @Nullable
    Step add(Step before, Shape field) {
        int fieldsOfObject = object.fields == null ? 0 : object.fields.byName.size();
        int alternatives = 0;
        for (Step step = before.next; !step.equals(Step.NONE); step = step.alternative) {
            alternatives++;
        }
        if (alternatives >= MOST_ALTERNATIVES
                || steps >= Math.min(MOST_STEPS, STEPS_PER_FIELD * (fieldsOfObject + 1))) {
            return null;
        }
        steps++;
        Step step = new Step(this, before, field);
        step.alternative = before.next;
        before.next = step;
        return step;
    }

    /** Wakes a step. A kind is counted in bulk only once its first place is known. */
    void wake(Step step, int[] counts) {
        int action = step.actionWhenAwake;
        if (!step.awake) {
            step.awake = true;
            awake.add(step);
            boolean singly = action >= 0 && counts[step.field.counters + action] == 0;
            boolean watched = action >= 0 && (step.field.watched >>> action & 1) != 0;
            step.action = singly ? Step.ANY : watched ? action + Step.WATCHED : action;
        } else if (action == Step.ANY) {
            step.action = Step.ANY;
        }
    }

    /** Wakes the layout that ends at a step, once an object of it has been counted field by field. */
    void wakeLayout(Step last, int[] counts) {
        int first = awake.size();
        for (Step step = last; step.before != null && !step.awake; step = step.before) {
            wake(step, counts);
        }
        Collections.reverse(awake.subList(first, awake.size()));
    }

    /** Adds the objects that were counted as wholes to the counters of the object and its fields. */
    void settle(int[] counts) {
        // A step is woken after its predecessor, so one backward pass carries every count up to the start.
        for (int i = awake.size() - 1; i >= 0; i--) {
            Step step = awake.get(i);
            Step before = requireNonNull(step.before);
            if (step.action >= 0) {
                counts[step.field.counters + step.action % Step.WATCHED] += step.objects;
            } else if (step.action == Step.END && before.equals(start)) {
                counts[object.counters + Shape.EMPTY_OBJECT] += step.objects;
            }
            before.objects += step.objects;
            step.objects = 0;
        }
        counts[object.counters + Shape.OBJECT] += start.objects;
        start.objects = 0;
    }

    /** Has the next object of each layout count its values singly, which records where each kind was first seen. */
    void sleep() {
        for (Step step : awake) {
            step.awake = false;
            step.action = step.actionWhenAwake == Step.END ? Step.ASLEEP : Step.ANY;
        }
        awake.clear();
    }
}
