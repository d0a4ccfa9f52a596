package dev.tidemark.internal.scan;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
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
    private int steps;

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

    int size() {
        return steps;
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

    void wake(Step step) {
        if (step.action == Step.ASLEEP) {
            awake.add(step);
            int action = step.actionWhenAwake;
            step.action = action >= 0 && (step.field.watched >>> action & 1) != 0 ? Step.ANY : action;
        } else if (step.actionWhenAwake == Step.ANY) {
            step.action = Step.ANY;
        }
    }

    /** Adds the objects that were counted as wholes to the counters of the object and its fields. */
    void settle(int[] counts) {
        // A step is woken after its predecessor, so one backward pass carries every count up to the start.
        for (int i = awake.size() - 1; i >= 0; i--) {
            Step step = awake.get(i);
            Step before = requireNonNull(step.before);
            if (step.action >= 0) {
                counts[step.field.counters + step.action] += step.objects;
            } else if (step.action == Step.END && before.equals(start)) {
                counts[object.counters + Shape.EMPTY_OBJECT] += step.objects;
            }
            before.objects += step.objects;
            step.objects = 0;
        }
        counts[object.counters + Shape.OBJECT] += start.objects;
        start.objects = 0;
    }

    /**
     * Disables every step, so that the next object of each layout is scanned field by field. Only that slower path
     * records where each kind of value was first seen.
     */
    void sleep() {
        awake.forEach(step -> step.action = Step.ASLEEP);
        awake.clear();
    }
}
