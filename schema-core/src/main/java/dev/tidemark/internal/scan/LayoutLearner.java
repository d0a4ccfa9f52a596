package dev.tidemark.internal.scan;

import static java.util.Objects.requireNonNull;

import dev.tidemark.bytes.JsonBytes;
import dev.tidemark.internal.json.Lexer;
import org.jspecify.annotations.Nullable;

/**
 * Learns the {@code Layouts} of a record that has just been counted, and enables ("wakes") their steps for the
 * scanner's fast path. It takes a bounded share of the time, so input whose layouts never repeat is not slowed much.
 */
final class LayoutLearner {
    // The time budget: each scanned byte earns one credit. Learning from a record spends credits for each of its bytes,
    // and more for the bytes of keys that must be looked up.
    private static final int COST_OF_A_BYTE = 3;
    private static final int COST_OF_A_KEY_BYTE = 16;

    private static final int MOST_STEPS = 32_768;
    private static final int LONGEST_STEP = 1024;

    private final ShapeTree tree;
    private long credit;
    private int steps;
    /** Numbers objects downward from zero, so that the numbers never collide with the scanner's, which go upward. */
    private long objectSerial;

    LayoutLearner(ShapeTree tree) {
        this.tree = tree;
    }

    /**
     * Earns credit for a counted record, and learns from it if the budget allows and an object in it did not match a
     * known layout.
     */
    void counted(byte[] bytes, int from, int to, boolean leftLayouts) {
        credit += to - from;
        if (leftLayouts && credit >= (long) COST_OF_A_BYTE * (to - from)) {
            credit -= (long) COST_OF_A_BYTE * (to - from);
            value(bytes, from, tree.root);
        }
    }

    /** Returns the index after the value. */
    private int value(byte[] bytes, int at, @Nullable Shape shape) {
        boolean object = bytes[at] == '{';
        if (shape == null || shape.opaque || !(object || bytes[at] == '[')) {
            return JsonBytes.end(bytes, at);
        }
        return object ? object(bytes, at, shape) : array(bytes, at, shape);
    }

    private int array(byte[] bytes, int from, Shape array) {
        int at = Lexer.skipWhitespace(bytes, from + 1);
        while (bytes[at] != ']') {
            at = JsonBytes.afterComma(bytes, value(bytes, at, array.element));
        }
        return at + 1;
    }

    /** Wakes the known steps that an object matches, which needs no key lookups, and then adds steps for the rest. */
    private int object(byte[] bytes, int from, Shape object) {
        if (object.layouts == null && !object.map && !object.varied) {
            object.layouts = new Layouts(object);
        }
        Layouts layouts = object.layouts;
        long serial = --objectSerial;
        if (layouts == null) {
            return rest(bytes, from, object, null, serial);
        }
        Step taken = layouts.start;
        int at = from;
        for (Step step = taken.findNext(bytes, at); !step.equals(Step.NONE); step = taken.findNext(bytes, at)) {
            at += step.length;
            if (step.actionWhenAwake == Step.END) {
                layouts.wake(step, tree.counts);
                return at;
            }
            if (step.actionWhenAwake != Step.ANY
                    && (bytes[at] <= ' ' || step.actionWhenAwake != actionFor(bytes, at))) {
                // A value of another kind, or extra whitespace, does not start a new layout. The step accepts any value
                // from now on, and each is counted separately.
                layouts.settle(tree.counts);
                step.actionWhenAwake = Step.ANY;
            }
            layouts.wake(step, tree.counts);
            step.field.lastObject = serial;
            at = value(bytes, Lexer.skipWhitespace(bytes, at), step.field);
            taken = step;
        }
        return rest(bytes, at, object, taken, serial);
    }

    /** Goes on from an object's brace or the end of a value, adding steps after {@code taken} unless that is null. */
    private int rest(byte[] bytes, int from, Shape object, @Nullable Step taken, long serial) {
        Step step = taken;
        int stepStart = from;
        int at = bytes[from] == '{' ? Lexer.skipWhitespace(bytes, from + 1) : JsonBytes.afterComma(bytes, from);
        while (bytes[at] != '}') {
            int value = JsonBytes.valueOf(bytes, at);
            credit -= (long) COST_OF_A_KEY_BYTE * (value - at);
            Shape field = object.map ? object.mapValue : field(bytes, at, object);
            if (step != null) {
                step = field == null || field.lastObject == serial
                        ? giveUp(object)
                        : add(step, bytes, stepStart, value, object, field);
            }
            if (field != null) {
                field.lastObject = serial;
            }
            stepStart = value(bytes, value, field);
            at = JsonBytes.afterComma(bytes, stepStart);
        }
        if (step != null) {
            add(step, bytes, stepStart, at + 1, object, Shape.NOTHING);
        }
        return at + 1;
    }

    private static @Nullable Shape field(byte[] bytes, int key, Shape object) {
        return object.fields == null ? null : object.fields.find(bytes, key + 1, JsonBytes.end(bytes, key) - 1);
    }

    /** Adds and wakes a step for the given bytes. At a limit, drops all the object's layouts and returns null. */
    private @Nullable Step add(Step before, byte[] bytes, int from, int to, Shape object, Shape field) {
        Layouts layouts = requireNonNull(object.layouts);
        Step step = steps < MOST_STEPS && to - from <= LONGEST_STEP ? layouts.add(before, field) : null;
        if (step == null) {
            return giveUp(object);
        }
        steps++;
        step.spell(bytes, from, to);
        step.newlines = before.newlines + Lexer.countNewlines(bytes, from, to);
        step.actionWhenAwake = field.equals(Shape.NOTHING) ? Step.END : actionFor(bytes, to);
        layouts.wake(step, tree.counts);
        return step;
    }

    private static int actionFor(byte[] bytes, int value) {
        return bytes[value] == '{' || bytes[value] == '[' ? Step.ANY : Lexer.classOf(Lexer.skipScalar(bytes, value));
    }

    private @Nullable Step giveUp(Shape object) {
        Layouts layouts = requireNonNull(object.layouts);
        layouts.settle(tree.counts);
        steps -= layouts.steps;
        object.layouts = null;
        object.varied = true;
        return null;
    }
}
