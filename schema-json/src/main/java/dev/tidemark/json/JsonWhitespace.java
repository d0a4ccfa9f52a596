package dev.tidemark.json;

import java.util.Arrays;

/** Puts JSON on one line without parsing it, so that its numbers and escapes stay as they were written. */
public final class JsonWhitespace {
    private JsonWhitespace() {}

    /** Returns valid JSON without the whitespace between its tokens. */
    public static byte[] strip(byte[] json) {
        byte[] out = new byte[json.length];
        int length = 0;
        boolean inString = false;
        boolean escaped = false;
        for (byte c : json) {
            if (inString || c > ' ') {
                out[length++] = c;
                inString ^= c == '"' && !escaped;
                escaped = c == '\\' && !escaped;
            }
        }
        return Arrays.copyOf(out, length);
    }
}
