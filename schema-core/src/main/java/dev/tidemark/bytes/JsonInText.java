package dev.tidemark.bytes;

import dev.tidemark.internal.json.Lexer;
import java.util.ArrayList;
import java.util.List;

/**
 * Finds the JSON in a log line, by its brackets alone. Whether it is valid is left to the caller, which can report the
 * error.
 *
 * <p>An object opens with a brace, a quoted key and a colon, which {@code [INFO]} and {@code {main}} do not. A prefix
 * may hold JSON too, so the last object of a line is the record, with those that stand directly before it. An object
 * that is a member of something broken is never a record.
 */
public final class JsonInText {
    /** An object, or an array of objects. If its brackets do not close, it runs to the end of the text. */
    public record Span(int from, int to, boolean closed) {}

    private final byte[] bytes;
    private final int from;
    private final int to;

    private JsonInText(byte[] bytes, int from, int to) {
        this.bytes = bytes;
        this.from = from;
        this.to = to;
    }

    /** Returns the records of each line of a text, which needs no padding. */
    public static List<Span> find(byte[] bytes, int from, int to) {
        return new JsonInText(bytes, from, to).find();
    }

    /** Returns whether a text holds JSON, but starts with something else. */
    public static boolean hasPrefix(byte[] bytes, int from, int to) {
        List<Span> spans = find(bytes, from, to);
        return !spans.isEmpty() && spans.get(0).from() > from;
    }

    private List<Span> find() {
        List<Span> found = new ArrayList<>(1);
        int ofEarlierLines = 0;
        int at = from;
        while (at < to) {
            if (opensObject(at) || (bytes[at] == '[' && opensObject(skipBlanks(at + 1)))) {
                List<Span> run = runAt(at);
                int end = run.get(run.size() - 1).to();
                if (!followsKey(at) && !isEnclosed(end)) {
                    found.subList(ofEarlierLines, found.size()).clear();
                    found.addAll(run);
                }
                at = end;
            } else if (found.size() == ofEarlierLines && isEmptyRecord(at)) {
                found.add(new Span(at, at + 2, true));
                at += 2;
            } else {
                ofEarlierLines = bytes[at++] == '\n' ? found.size() : ofEarlierLines;
            }
        }
        return found;
    }

    private List<Span> runAt(int start) {
        List<Span> run = new ArrayList<>(1);
        int at = start;
        do {
            Span span = spanAt(at);
            run.add(span);
            at = skipBlanks(span.to());
            at = is(at, ',') ? skipBlanks(at + 1) : at;
        } while (bytes[start] == '{' && opensObject(at));
        return run;
    }

    private Span spanAt(int start) {
        Nesting nesting = new Nesting();
        for (int at = start + 1; at < to; at++) {
            if (nesting.take(bytes[at])) {
                return new Span(start, at + 1, true);
            }
        }
        return new Span(start, to, false);
    }

    private boolean opensObject(int brace) {
        if (!is(brace, '{')) {
            return false;
        }
        int at = skipBlanks(brace + 1);
        if (!is(at++, '"')) {
            return false;
        }
        while (at < to && bytes[at] != '"') {
            at += bytes[at] == '\\' ? 2 : 1;
        }
        at = skipBlanks(at + 1);
        return at >= to || bytes[at] == ':';
    }

    /** Loggers print an empty context as a pair of braces, so such a pair is a record only at the end of its line. */
    private boolean isEmptyRecord(int at) {
        if (bytes[at] != '{' || !is(at + 1, '}')) {
            return false;
        }
        int next = at + 2;
        while (next < to && bytes[next] != '\n' && Lexer.isWhitespace(bytes[next])) {
            next++;
        }
        return (next == to || bytes[next] == '\n') && !followsKey(at);
    }

    private boolean isEnclosed(int end) {
        int next = skipBlanks(end);
        return is(next, '}') || is(next, ']') || (is(next, ',') && is(skipBlanks(next + 1), '"'));
    }

    /** Tells {@code ,"key":} from the quoted words that a message may end in. */
    private boolean followsKey(int value) {
        int colon = before(value);
        int at = is(colon, ':') ? before(colon) : -1;
        if (!is(at--, '"')) {
            return false;
        }
        while (at >= from && bytes[at] != '"') {
            at--;
        }
        int previous = before(at);
        return previous < from || bytes[previous] == ',' || bytes[previous] == '{';
    }

    private boolean is(int at, char expected) {
        return at >= from && at < to && bytes[at] == expected;
    }

    private int skipBlanks(int start) {
        int at = start;
        while (at < to && Lexer.isWhitespace(bytes[at])) {
            at++;
        }
        return at;
    }

    private int before(int end) {
        int at = end - 1;
        while (at >= from && Lexer.isWhitespace(bytes[at])) {
            at--;
        }
        return at;
    }
}
