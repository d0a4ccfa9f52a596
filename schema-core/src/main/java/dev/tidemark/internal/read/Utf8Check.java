package dev.tidemark.internal.read;

import dev.tidemark.bytes.InputWindow;
import dev.tidemark.internal.json.Lexer;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Tells by its first bytes that a stream is not UTF-8 text, so that it gets one error and not one for each line. */
public final class Utf8Check {
    /** Precedes each record in a JSON text sequence (RFC 7464). */
    public static final int RECORD_SEPARATOR = 0x1E;

    public static final int BYTES_TO_JUDGE = 64;

    /** Starts an ANSI colour code, which is common in log lines and so is no sign of binary data. */
    private static final int ESCAPE = 0x1B;

    private Utf8Check() {}

    /** Throws if the stream starts like UTF-16, UTF-32 or binary data. Consumes no input. */
    public static void require(InputWindow window) throws IOException {
        String charset = wideCharset(window);
        if (charset != null) {
            throw new IOException("it is " + charset.substring(0, "UTF-16".length())
                    + ", not UTF-8; read it with --encoding " + charset);
        }
        int first = window.peek(0);
        boolean likeJson =
                first == '{' || first == '[' || first == 0xEF || first == RECORD_SEPARATOR || Lexer.isWhitespace(first);
        // A log that was truncated under its writer starts with NULs, and has records after them.
        if (likeJson || first == 0) {
            return;
        }
        // A run of NULs may follow the first line too.
        int judged = 1;
        while (judged < BYTES_TO_JUDGE
                && window.peek(judged) != InputWindow.END
                && (window.peek(judged) != 0 || window.peek(judged - 1) != '\n')) {
            judged++;
        }
        if (looksBinary(window.bytes, window.position, Math.min(window.position + judged, window.limit))) {
            throw new IOException(
                    "it is binary data, not JSON; if it is an archive, such as zip or tar, unpack it first");
        }
    }

    /**
     * Returns the name of the UTF-16 or UTF-32 charset that the first bytes show, or null. It checks for a byte-order
     * mark too: files have been decoded by now, but a stream given to a {@code Profiler} has not.
     */
    private static @Nullable String wideCharset(InputWindow window) throws IOException {
        int first = window.peek(0);
        int second = window.peek(1);
        if ((first == 0xFF && second == 0xFE) || (first == 0xFE && second == 0xFF)) {
            return "UTF-16";
        }
        if (first != 0 && second != 0) {
            return null;
        }
        // Two characters must fit the pattern, since one character among NULs may be UTF-8 next to a run of NULs.
        StringBuilder pattern = new StringBuilder();
        for (int i = 0; i < 8; i++) {
            int c = window.peek(i);
            pattern.append(c == 0 ? '0' : (c >= ' ' && c <= '~') || Lexer.isWhitespace(c) ? 'x' : '?');
        }
        return switch (pattern.toString()) {
            case "x000x000" -> "UTF-32LE";
            case "000x000x" -> "UTF-32BE";
            default -> pattern.indexOf("x0x0") == 0 ? "UTF-16LE" : pattern.indexOf("0x0x") == 0 ? "UTF-16BE" : null;
        };
    }

    public static boolean looksBinary(byte[] bytes, int start, int limit) {
        for (int at = start; at < Math.min(limit, start + BYTES_TO_JUDGE); at++) {
            if (bytes[at] >= 0 && bytes[at] < ' ' && bytes[at] != ESCAPE && !Lexer.isWhitespace(bytes[at])) {
                return true;
            }
        }
        return false;
    }
}
