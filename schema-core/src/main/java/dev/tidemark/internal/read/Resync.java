package dev.tidemark.internal.read;

import dev.tidemark.bytes.InputWindow;
import dev.tidemark.bytes.Nesting;
import dev.tidemark.internal.json.Lexer;
import java.io.IOException;

/**
 * Skips one broken record, in bounded memory, to where the next one starts.
 *
 * <p>The danger is to resume at an object inside the broken record and count it as a record. So reading resumes only at
 * a line that is indented no deeper than the record; at an opening brace straight after a closing brace or a NUL,
 * unless a later bracket encloses it; or, in an array of records, at a comma outside all brackets.
 * {@code docs/input.md} gives the rules as users see them.
 */
public final class Resync {
    /** The most bytes of whitespace that a lookahead skips. */
    private static final int LOOKAHEAD = 256;

    private final InputWindow window;
    private final int recordIndent;
    private final boolean inArray;
    private final long faultOffset;
    private final boolean syntaxFault;

    private final Nesting nesting = new Nesting();
    private int previous;
    private int beforePrevious;
    private boolean closerStartedLine;
    private boolean passedSiblings;
    /**
     * Whether an object started where JSON allows none, so that it may be a separate record. If the broken record's
     * brackets all close, the fault was only a missing comma.
     */
    private boolean suspectInside;

    private long nestedUntil;
    private long laterLineBytes;

    public long newlines;
    /** How many NULs the skipped bytes end in, whitespace aside, and how many line breaks came before the last. */
    public long nuls;

    public long newlinesBeforeNuls;
    public boolean atLineStart;
    /** The indentation of the line on which the skip ended. */
    public int indent;
    /** Whether the skipped bytes hold something that looks like a good record. */
    public boolean mayHaveSwallowed;
    /** Whether the input ended where the rest of the broken record may yet be written. */
    public boolean unfinished;

    public Resync(InputWindow window, int recordIndent, boolean inArray, long faultOffset, boolean syntaxFault) {
        this.syntaxFault = syntaxFault;
        this.window = window;
        this.recordIndent = recordIndent;
        this.indent = recordIndent;
        this.inArray = inArray;
        this.faultOffset = faultOffset;
    }

    /** Moves the window from the broken record's first byte to where reading resumes. */
    public void skip() throws IOException {
        consume(window.peek(0));
        for (int c = window.peek(0); c != InputWindow.END; c = window.peek(0)) {
            if (!Lexer.isWhitespace(c) && resumesAt(c)) {
                mayHaveSwallowed |= suspectInside && nesting.depth > 0;
                return;
            }
            if (c == '{' && opensKeyedObject()) {
                boolean suspect = !canPrecedeValue(previous) || (syntaxFault && window.offset() == faultOffset);
                suspectInside |= suspect;
                mayHaveSwallowed |= suspect && nesting.depth == 0;
                passedSiblings |= previous == ',' && beforePrevious == '}';
            }
            consume(c);
        }
        mayHaveSwallowed |= (inArray && passedSiblings) || (suspectInside && nesting.depth > 0);
        unfinished = !atLineStart || laterLineBytes > 0 || faultOffset >= window.offset();
    }

    private boolean resumesAt(int c) throws IOException {
        if (inArray
                && nesting.depth == 0
                && !nesting.inString
                && ((c == ',' && nextAfter(0) == '{') || (c == ']' && endsArray()))) {
            return true;
        }
        if (atLineStart) {
            if (c == '{') {
                return indent <= recordIndent || (nesting.depth == 0 && !canPrecedeValue(previous));
            }
            // Another line of junk is a rejected record of its own.
            return inArray
                    ? c == ']' && indent < recordIndent
                    : indent <= recordIndent && c != '}' && c != ']' && c != ',';
        }
        if (c != '{') {
            return false;
        }
        if (nuls > 0) {
            // A crash cut the record short, and the writer started anew after the blocks that were never written.
            return (opensKeyedObject() || nextAfter(0) == '}') && !isClosedAround();
        }
        if (previous == ',') {
            return beforePrevious == '}' && closerStartedLine;
        }
        boolean joined =
                previous == '}' && (opensKeyedObject() || (nextAfter(0) == '}' && window.offset() >= faultOffset));
        if (joined
                && nesting.depth > 0
                && !nesting.inString
                && !closerStartedLine
                && (newlines > 0 || isClosedAround())) {
            return false;
        }
        // With brackets still open, the object that just closed may have been a whole record after a cut one.
        mayHaveSwallowed |= joined && nesting.depth > 0 && !nesting.inString;
        return joined;
    }

    /** Returns whether a bracket later on this line encloses the current position, which is then inside the record. */
    private boolean isClosedAround() throws IOException {
        Nesting rest = new Nesting();
        for (int ahead = 0; window.offset() > nestedUntil && ahead < InputWindow.USUAL_SIZE / 2; ahead++) {
            int c = window.peek(ahead);
            if (c == InputWindow.END || c == '\n') {
                return false;
            }
            nestedUntil = rest.take(c) ? window.offset() + ahead : nestedUntil;
        }
        return window.offset() <= nestedUntil;
    }

    private boolean endsArray() throws IOException {
        int next = nextAfter(0);
        return next == InputWindow.END || next == '[';
    }

    private static boolean canPrecedeValue(int c) {
        return c == ':' || c == '[' || c == ',';
    }

    /** Returns whether this brace opens an object with a key, rather than being the last character of a string. */
    private boolean opensKeyedObject() throws IOException {
        int quote = distanceToNext(0);
        return window.peek(quote) == '"' && ",:}]".indexOf(window.peek(quote + 1)) < 0;
    }

    private int nextAfter(int ahead) throws IOException {
        return window.peek(distanceToNext(ahead));
    }

    private int distanceToNext(int from) throws IOException {
        int ahead = from + 1;
        while (ahead < LOOKAHEAD && Lexer.isWhitespace(window.peek(ahead))) {
            ahead++;
        }
        return ahead;
    }

    private void consume(int c) {
        window.position++;
        nesting.take(c);
        if (c == '\n') {
            newlines++;
            indent = 0;
            atLineStart = true;

        } else if (Lexer.isWhitespace(c)) {
            indent += atLineStart && c != '\r' ? 1 : 0;

        } else {
            closerStartedLine = c == '}' ? atLineStart && indent <= recordIndent : closerStartedLine;
            laterLineBytes += newlines > 0 ? 1 : 0;
            nuls = c == 0 ? nuls + 1 : 0;
            newlinesBeforeNuls = newlines;
            atLineStart = false;
            beforePrevious = previous;
            previous = c;
        }
    }
}
