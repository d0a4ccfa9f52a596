package dev.tidemark.protobuf;

import dev.tidemark.text.JsonText;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Set;

/** A cursor over the words, strings and signs of a {@code .proto} text, without its comments. */
final class Tokens {
    /** Enough for the most declarations that can be linked, and few enough to hold in memory. */
    private static final int MOST_TOKENS = 1_000_000;

    /** The words after which a dot starts a full name, and does not continue one that was broken over two lines. */
    private static final Set<String> BEFORE_TYPES = Set.of("optional", "required", "repeated", "stream", "extend");

    private record Token(String text, int line) {}

    private final List<Token> tokens = new ArrayList<>();
    private final Deque<Token> open = new ArrayDeque<>();
    private int next;

    /** @throws IllegalArgumentException if a string, a comment or a brace is left open, or the text is past a limit */
    Tokens(String text) {
        int line = 1;
        int at = text.startsWith("\uFEFF") ? 1 : 0;
        while (at < text.length()) {
            char first = text.charAt(at);
            int end = endOfToken(text, at, line);
            if (first > ' ' && !(first == '/' && end > at + 1)) {
                add(text.substring(at, end), line);
            }
            for (; at < end; at++) {
                line += text.charAt(at) == '\n' ? 1 : 0;
            }
        }
        if (!open.isEmpty()) {
            throw error(open.peek().line(), "this '" + open.peek().text() + "' is never closed");
        }
    }

    /** Throws as the constructor does. */
    static void check(String text) {
        Tokens unused = new Tokens(text);
    }

    static IllegalArgumentException error(int line, String cause) {
        return new IllegalArgumentException("line " + line + ": " + cause);
    }

    static boolean isString(String token) {
        return token.startsWith("\"") || token.startsWith("'");
    }

    static boolean isWord(String token) {
        return !token.isEmpty() && isInWord(token.charAt(0));
    }

    boolean hasNext() {
        return next < tokens.size();
    }

    /** Returns a token that lies ahead, or an empty text past the end. */
    String peek(int ahead) {
        return next + ahead < tokens.size() ? tokens.get(next + ahead).text() : "";
    }

    /** Returns the line of the next token. */
    int line() {
        return tokens.isEmpty()
                ? 1
                : tokens.get(Math.min(next, tokens.size() - 1)).line();
    }

    String take() {
        if (!hasNext()) {
            throw error(line(), "the text ends within a declaration");
        }
        return tokens.get(next++).text();
    }

    boolean skip(String token) {
        boolean found = peek(0).equals(token);
        next += found ? 1 : 0;
        return found;
    }

    void expect(String token) {
        if (!skip(token)) {
            throw expected("'" + token + "'");
        }
    }

    IllegalArgumentException expected(String what) {
        String found = peek(0).length() > 40 ? peek(0).substring(0, 40) + "..." : peek(0);
        return error(line(), "expected " + what + ", found " + (hasNext() ? JsonText.quote(found) : "the end"));
    }

    private void add(String text, int line) {
        String last = tokens.isEmpty() ? "" : tokens.get(tokens.size() - 1).text();
        boolean continues = last.equals("-")
                || last.endsWith(".")
                || (text.startsWith(".") && isWord(last) && !BEFORE_TYPES.contains(last));
        Token token = continues && isWord(text)
                ? new Token(last + text, tokens.remove(tokens.size() - 1).line())
                : new Token(text, line);
        if (token.text().length() > LinkGuard.LONGEST_NAME && !isString(text)) {
            throw error(line, LinkGuard.TOO_LONG);
        }
        if (tokens.size() == MOST_TOKENS) {
            throw error(
                    line, "the text has more than " + MOST_TOKENS + " words and signs; split it into several files");
        }
        tokens.add(token);
        checkDepth(token);
    }

    private void checkDepth(Token token) {
        if (token.text().equals("{") || token.text().equals("<")) {
            open.push(token);
        } else if ((token.text().equals("}") || token.text().equals(">")) && !open.isEmpty()) {
            Token opener = open.pop();
            if (opener.text().equals("{") != token.text().equals("}")) {
                throw error(
                        token.line(),
                        "'" + token.text() + "' does not close the '" + opener.text() + "' of line " + opener.line());
            }
        }
        if (open.size() > LinkGuard.DEEPEST) {
            throw error(token.line(), LinkGuard.TOO_DEEP);
        }
    }

    private static int endOfToken(String text, int start, int line) {
        char first = text.charAt(start);
        if (text.startsWith("//", start)) {
            int end = text.indexOf('\n', start);
            return end < 0 ? text.length() : end;
        }
        if (text.startsWith("/*", start)) {
            int end = text.indexOf("*/", start + 2);
            if (end < 0) {
                throw error(line, "this comment is never closed");
            }
            return end + 2;
        }
        int at = start + 1;
        if (first == '"' || first == '\'') {
            for (; at < text.length() && text.charAt(at) != '\n'; at += text.charAt(at) == '\\' ? 2 : 1) {
                if (text.charAt(at) == first) {
                    return at + 1;
                }
            }
            throw error(line, "this string is never closed");
        }
        if (first > '~') {
            throw error(
                    line,
                    String.format(
                            "the character U+%04X may stand only in a string or a comment", text.codePointAt(start)));
        }
        boolean number = first == '.' || Character.isDigit(first);
        while (isInWord(first)
                && at < text.length()
                && (isInWord(text.charAt(at)) || (number && isExponentSign(text, at)))) {
            at++;
        }
        return at;
    }

    private static boolean isExponentSign(String text, int at) {
        return "+-".indexOf(text.charAt(at)) >= 0 && "eE".indexOf(text.charAt(at - 1)) >= 0;
    }

    private static boolean isInWord(char next) {
        return next == '_' || next == '.' || (next < 0x80 && Character.isLetterOrDigit(next));
    }
}
