package dev.tidemark.internal.scan;

import dev.tidemark.internal.json.Lexer;
import org.jspecify.annotations.Nullable;

/**
 * One step of a {@link Layouts layout}: the bytes from the end of one value to the start of the next, and what kind of
 * value that is. The last step is the bytes up to the closing brace.
 */
final class Step extends ByteRun {
    // A step's action says what follows its bytes. An action of 0 or more is the counter index of the one scalar kind
    // that is expected there. The constants below are the other actions.
    /** The value is counted separately, since it is an object, an array, or not always of one kind. */
    static final int ANY = -1;

    static final int END = -2;
    /** The object goes on field by field, which notes the fields that it lacks. */
    static final int ASLEEP = -3;

    /** Is added to a kind whose values are counted in bulk, but read after the scan. */
    static final int WATCHED = 8;

    /** Ends every list of steps. It has no bytes, so it matches anywhere, and it never wakes. */
    static final Step NONE = new Step(null, null, Shape.NOTHING);

    static {
        NONE.spell(new byte[Lexer.PADDING], 0, 0);
    }

    final @Nullable Layouts layouts;
    final @Nullable Step before;
    final Shape field;
    /** The most recent of the steps that have followed this one. */
    Step next = NONE;
    /** Another step that has followed the one before. */
    Step alternative = NONE;

    int action = ASLEEP;
    int actionWhenAwake;
    /** Whether the step has been used since the counts were last collected. */
    boolean awake;
    /** The line breaks in this step and those before it. */
    int newlines;
    /** How many objects ended at this step and have not been added to the counters yet. */
    int objects;

    /** Whether the objects that end at this step are known to satisfy the contract. */
    boolean cleared;

    Step(@Nullable Layouts layouts, @Nullable Step before, Shape field) {
        this.layouts = layouts;
        this.before = before;
        this.field = field;
    }

    /**
     * Returns the next step that matches the input at an index, and moves it to the front of the alternatives. Returns
     * {@link #NONE} if no step matches.
     */
    @SuppressWarnings("ReferenceEquality")
    Step findNext(byte[] bytes, int at) {
        Step earlier = null;
        Step step = next;
        while (!step.isAt(bytes, at)) {
            earlier = step;
            step = step.alternative;
        }
        if (earlier != null && step != NONE) {
            earlier.alternative = step.alternative;
            step.alternative = next;
            next = step;
        }
        return step;
    }
}
