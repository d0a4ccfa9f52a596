package dev.tidemark.bytes;

/** Follows the brackets and strings of text that may be broken, byte by byte. */
public final class Nesting {
    public int depth;
    public boolean inString;
    private boolean escaped;

    /**
     * Takes the next byte, and returns whether it closes a bracket that was opened before this tracker's first byte.
     */
    public boolean take(int c) {
        if (c == '\n') {
            inString = false;
            escaped = false;
        } else if (inString) {
            inString = escaped || c != '"';
            escaped = !escaped && c == '\\';
        } else if (c == '"') {
            inString = true;
        } else if (c == '{' || c == '[') {
            depth++;
        } else if (c == '}' || c == ']') {
            if (depth == 0) {
                return true;
            }
            depth--;
        }
        return false;
    }
}
