package dev.tidemark.internal.scan;

import static java.util.Objects.requireNonNull;

import dev.tidemark.bytes.JsonSyntax;
import dev.tidemark.internal.json.Lexer;
import dev.tidemark.internal.json.StringIndex;
import dev.tidemark.text.JsonText;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Walks a record's bytes and the tree of known shapes together, with no tokens or strings in between.
 *
 * <p>A stream repeats itself, so the scanner guesses, at two levels. First it compares an object with the
 * {@link Layouts} that it has seen at that path: all the bytes between two values are compared a word at a time, and
 * the object is counted once, as a whole. Where an object leaves its layouts, the scanner goes on from that point field
 * by field: each field remembers the field that last followed it, and any other key is first looked up by its start.
 * Either way, values are checked in full but never converted.
 *
 * <p>Counts go to a {@link Tape}, which is applied only when the caller {@linkplain #commit commits}, so a record that
 * proves broken leaves no trace. {@link #scan} never adds a shape: on a key that it has not met it gives up, just as it
 * does on an error. The caller then has the {@link JsonSyntax} tell the two apart, and passes a valid record to
 * {@link #learn}, which runs the same code but may add shapes. So nothing is ever rolled back, the hot path needs no
 * error messages, and a record of known shape allocates nothing.
 *
 * <p>Missing fields are cheap to detect: the scanner counts how many of the fields that are still required an object
 * had, and searches for the missing ones only if that count is short. Input is padded as {@link Lexer} requires. Not
 * thread-safe.
 */
final class RecordScanner {
    /** The record is broken, or has something that must be learned. */
    static final int GAVE_UP = -1;

    final Tape tape;
    private final ShapeTree tree;
    private final LayoutLearner teacher;
    private final JsonSyntax validator;
    private final int maxDepth;
    private final int maxKeyBytes;

    private final List<Step> toWake = new ArrayList<>();

    private long @Nullable [] stops;
    private boolean learning;
    private boolean leftLayouts;
    private long objectSerial;
    private int newlines;
    /** Where the value starts, after {@link #findField}. */
    private int afterKey;

    RecordScanner(ShapeTree tree, int maxDepth, int maxKeyBytes) {
        this.tree = tree;
        this.tape = new Tape(tree);
        this.teacher = new LayoutLearner(tree);
        this.validator = new JsonSyntax(maxDepth, maxKeyBytes);
        this.maxDepth = maxDepth;
        this.maxKeyBytes = maxKeyBytes;
    }

    /** Scans the object at {@code at} onto the tape, and returns the index after it, or {@link #GAVE_UP}. */
    int scan(byte[] bytes, int at, long @Nullable [] indexed) {
        stops = indexed;
        tape.rewind(learning);
        newlines = 0;
        leftLayouts = false;
        toWake.clear();
        for (FieldLocator locator : tree.locators) {
            locator.forget();
        }
        int end = container(bytes, at, tree.root);
        return end < 0 || tape.overflowed ? GAVE_UP : end;
    }

    /** Counts the record that was just scanned, and returns how many line breaks it held. */
    int commit(byte[] bytes, int from, int to) {
        tape.apply();
        for (int i = 0; i < toWake.size(); i++) {
            requireNonNull(toWake.get(i).layouts).wakeLayout(toWake.get(i), tree.counts);
        }
        teacher.counted(bytes, from, to, leftLayouts);
        return newlines;
    }

    /** Counts the valid object at {@code at}, whatever its shape, and returns the index after it. */
    int learn(byte[] bytes, int at) {
        learning = true;
        int end = scan(bytes, at, null);
        learning = false;
        if (end == GAVE_UP) {
            throw new IllegalStateException("The scanner gave up on a record that the validator passed");
        }
        commit(bytes, at, end);
        return end;
    }

    private int value(byte[] bytes, int from, Shape shape) {
        int at = whitespace(bytes, from);
        byte first = bytes[at];
        if (first == '"') {
            tape.note(shape, Lexer.STRING, bytes, at);
            return skipString(bytes, at + 1);
        }
        if ((first | 0x20) == '{') {
            return container(bytes, at, shape);
        }
        long scalar = Lexer.skipBare(bytes, at);
        tape.note(shape, Lexer.classOf(scalar), bytes, at);
        return (int) scalar;
    }

    private int container(byte[] bytes, int at, Shape shape) {
        if (bytes[at] == '[') {
            return array(bytes, at, shape);
        }
        Layouts layouts = shape.layouts;
        return layouts == null ? followFields(bytes, at, shape, Step.NONE) : followLayouts(bytes, at, layouts);
    }

    /**
     * The hot loop, which enters nested objects itself. It, {@link #followFields} and {@link #array} are long on purpose:
     * the compiler then does not copy one into another, which would take it seconds and use up its budget before it
     * reached the small methods that matter.
     */
    @SuppressWarnings("ReferenceEquality")
    private int followLayouts(byte[] bytes, int from, Layouts outermost) {
        Step taken = outermost.start;
        int at = from;
        while (true) {
            Step step = taken.findNext(bytes, at);
            int end = at + step.length;
            int action = step.action;
            if (action >= Step.ANY) {
                byte first = bytes[end];
                int kind = Step.ANY;
                if (first == '"') {
                    kind = Lexer.STRING;
                    end = skipString(bytes, end + 1);
                } else if ((first | 0x20) != '{' && first > ' ') {
                    long scalar = Lexer.skipBare(bytes, end);
                    kind = Lexer.classOf(scalar);
                    end = (int) scalar;
                } else if (action == Step.ANY && first == '{' && step.field.layouts != null) {
                    taken = step.field.layouts.enterFrom(step);
                    at = end;
                    continue;
                } else if (action == Step.ANY) {
                    end = first > ' ' ? container(bytes, end, step.field) : value(bytes, end, step.field);
                }
                if (kind != action && action == Step.ANY) {
                    tape.note(step.field, kind, bytes, at + step.length);
                } else if (kind != action && kind >= 0 && kind + Step.WATCHED == action) {
                    tape.watch(step.field, kind, bytes, at + step.length);
                } else if (kind != action) {
                    action = Step.ASLEEP;
                }
            }
            if (action < Step.ANY) {
                Layouts left = requireNonNull(taken.layouts);
                if (action == Step.END) {
                    tape.noteWhole(step);
                    if (step.newlines > 0) {
                        newlines += step.newlines;
                    }
                } else {
                    end = leaveLayout(bytes, at, left, taken, step);
                }
                if (left == outermost) {
                    return end;
                }
                step = left.enteredFrom;
            }
            if (end < 0) {
                return GAVE_UP;
            }
            taken = step;
            at = end;
        }
    }

    /** Goes on field by field. If only the last step was asleep, there is no layout to learn, but one to wake. */
    private int leaveLayout(byte[] bytes, int at, Layouts layouts, Step taken, Step next) {
        boolean leftBefore = leftLayouts;
        int end = followFields(bytes, at, layouts.object, taken);
        if (next.actionWhenAwake == Step.END) {
            leftLayouts = leftBefore;
            toWake.add(next);
        }
        return end;
    }

    /** Scans an object field by field: from its brace, or from the end of the last step that it took of a layout. */
    private int followFields(byte[] bytes, int from, Shape object, Step taken) {
        tape.note(object.counters + Shape.OBJECT);
        if (object.opaque || object.depth >= maxDepth) {
            return opaque(bytes, from, object);
        }
        leftLayouts |= !object.varied && !object.map;
        long serial = ++objectSerial;
        boolean atBrace = taken.before == null;
        int required = atBrace ? 0 : noteSteps(taken, serial);
        Shape previous = atBrace ? object.opening : taken.field;
        int at = whitespace(bytes, atBrace ? from + 1 : from);
        boolean more = atBrace ? bytes[at] != '}' : bytes[at] == ',';
        if (atBrace && !more) {
            tape.note(object.counters + Shape.EMPTY_OBJECT);
        }
        for (int skip = atBrace ? 0 : 1; more; skip = 1) {
            at = whitespace(bytes, at + skip);
            Shape field = previous.next;
            if (field.isAt(bytes, at)) {
                at += field.length;
            } else {
                field = object.map ? null : findField(bytes, at, object, previous);
                if (field == null) {
                    return object.map ? mapEntries(bytes, at, object) : GAVE_UP;
                }
                at = afterKey;
            }
            if (field.lastObject == serial) {
                tape.note(field.counters + Shape.REPEATED);
            } else {
                field.lastObject = serial;
                required += field.required;
            }
            previous = field;
            at = value(bytes, at, field);
            if (at < 0) {
                return GAVE_UP;
            }
            at = whitespace(bytes, at);
            more = bytes[at] == ',';
        }
        if (bytes[at] != '}') {
            return GAVE_UP;
        }
        return required == object.requiredFields ? at + 1 : noteMissing(object, serial, at + 1);
    }

    /**
     * Counts the matched steps individually, for an object that left its layout partway. Returns how many of them were
     * required fields.
     */
    private int noteSteps(Step last, long serial) {
        newlines += last.newlines;
        int required = 0;
        for (Step step = last; step.before != null; step = step.before) {
            if (step.action >= 0) {
                tape.note(step.field.counters + step.action % Step.WATCHED);
            }
            step.field.lastObject = serial;
            required += step.field.required;
        }
        return required;
    }

    /** Finds the field after a first guess missed, and makes it the first guess. */
    private @Nullable Shape findField(byte[] bytes, int at, Shape object, Shape previous) {
        FieldTable fields = object.fields;
        Shape field = fields == null ? null : fields.recent(bytes, at);
        if (field != null) {
            afterKey = at + field.length;
        } else if ((field = lookUpField(bytes, at, object)) != null) {
            requireNonNull(object.fields).remember(bytes, at, field);
        }
        if (field != null) {
            // If the object has never had a field, previous is the shared Shape.NOTHING, which must not be changed.
            (previous.equals(Shape.NOTHING) ? object.opening : previous).next = field;
        }
        return field;
    }

    private @Nullable Shape lookUpField(byte[] bytes, int at, Shape object) {
        int end = bytes[at] == '"' ? skipString(bytes, at + 1) : GAVE_UP;
        if (end < 0) {
            return null;
        }
        Shape field = object.fields == null ? null : object.fields.find(bytes, at + 1, end - 1);
        if (field == null && learning) {
            field = learnField(bytes, at, end, object);
        }
        if (field == null) {
            return null;
        }
        int colon = bytes[end] == ':' ? end : whitespace(bytes, end);
        afterKey = colon + 1;
        return bytes[colon] == ':' ? field : null;
    }

    private @Nullable Shape learnField(byte[] bytes, int at, int end, Shape object) {
        tape.apply();
        Shape field = tree.field(object, JsonText.decode(bytes, at + 1, end - 1));
        if (field == null) {
            return null;
        }
        requireNonNull(object.fields).addSpelling(bytes, at + 1, end - 1, field);
        int colon = Lexer.skipSpaces(bytes, end);
        if (field.length == 0 && bytes[colon] == ':' && colon - end < Long.BYTES) {
            field.spell(bytes, at, colon + 1);
        }
        return field;
    }

    /** Notes the required fields that the object with this serial number lacked, and returns {@code end}. */
    private int noteMissing(Shape object, long serial, int end) {
        for (Shape field : requireNonNull(object.fields).byName.values()) {
            if (field.required == 1 && field.lastObject != serial) {
                tape.note(field.counters + Shape.MISSING);
            }
        }
        if (learning) {
            // Applying the tape makes these fields optional. If that happened later, in the middle of another object at
            // this path, it would spoil that object's count of required fields.
            tape.apply();
        }
        return tape.overflowed ? GAVE_UP : end;
    }

    /** Scans from a key to the end of its object, counting every value at one shape. */
    private int mapEntries(byte[] bytes, int from, Shape map) {
        Shape value = learning ? tree.mapValue(map) : map.mapValue;
        if (value == null) {
            return GAVE_UP;
        }
        int at = from;
        while (true) {
            int end = bytes[at] == '"' ? skipString(bytes, at + 1) : GAVE_UP;
            if (end < 0 || end - at - 2 > maxKeyBytes) {
                return GAVE_UP;
            }
            at = whitespace(bytes, end);
            at = bytes[at] == ':' ? value(bytes, at + 1, value) : GAVE_UP;
            if (at < 0) {
                return GAVE_UP;
            }
            at = whitespace(bytes, at);
            if (bytes[at] != ',') {
                return bytes[at] == '}' ? at + 1 : GAVE_UP;
            }
            at = whitespace(bytes, at + 1);
        }
    }

    private int array(byte[] bytes, int from, Shape shape) {
        tape.note(shape, Shape.ARRAY, bytes, from);
        if (shape.opaque || shape.depth >= maxDepth) {
            return opaque(bytes, from, shape);
        }
        int at = whitespace(bytes, from + 1);
        if (bytes[at] == ']') {
            return at + 1;
        }
        Shape element = learning ? tree.element(shape) : shape.element;
        if (element == null) {
            return GAVE_UP;
        }
        while (true) {
            byte first = bytes[at];
            if (first == '"') {
                tape.note(element, Lexer.STRING, bytes, at);
                at = skipString(bytes, at + 1);
            } else if (first == '{' && element.layouts != null) {
                at = followLayouts(bytes, at, element.layouts);
            } else if (first == '{') {
                at = followFields(bytes, at, element, Step.NONE);
            } else if (first == '[') {
                at = array(bytes, at, element);
            } else {
                long scalar = Lexer.skipBare(bytes, at);
                tape.note(element, Lexer.classOf(scalar), bytes, at);
                at = (int) scalar;
            }
            if (at < 0) {
                return GAVE_UP;
            }
            int next = bytes[at + 1] == ' ' ? at + 2 : at + 1;
            if (bytes[at] == ',' && bytes[next] > ' ') {
                at = next;
                continue;
            }
            at = whitespace(bytes, at);
            if (bytes[at] != ',') {
                return bytes[at] == ']' ? at + 1 : GAVE_UP;
            }
            at = whitespace(bytes, at + 1);
        }
    }

    /** Checks a value without counting what is in it. */
    private int opaque(byte[] bytes, int at, Shape shape) {
        int end = validator.skipValue(bytes, at, shape.depth);
        newlines += end < 0 ? 0 : Lexer.countNewlines(bytes, at, end);
        return end;
    }

    private int skipString(byte[] bytes, int from) {
        return StringIndex.POSSIBLE && stops != null
                ? StringIndex.skipString(bytes, stops, from)
                : Lexer.skipString(bytes, from);
    }

    private int whitespace(byte[] bytes, int at) {
        return bytes[at] > ' ' ? at : someWhitespace(bytes, at);
    }

    private int someWhitespace(byte[] bytes, int from) {
        int at = from;
        while (true) {
            byte c = bytes[at];
            if (c == '\n') {
                newlines++;
                at = Lexer.skipSpaces(bytes, at + 1);
            } else if (c == ' ' || c == '\t' || c == '\r') {
                at++;
            } else {
                return at;
            }
        }
    }
}
