package dev.tidemark.logline.internal;

import dev.tidemark.bytes.JsonBytes;
import org.jspecify.annotations.Nullable;

/**
 * What a container runtime writes before each line of a container's output: {@code 2026-01-05T10:00:00.1Z stdout F }.
 *
 * @param partial whether the tag is {@code P}, so that the next line of the same stream goes on with this one
 * @param end the index of the container's own text
 */
record CriPrefix(boolean stderr, boolean partial, int end) {
    private static final int STREAM_LENGTH = " stdout ".length();

    /** Parses a line's prefix, or returns null if it has none. The line must end in a line break, or in padding. */
    static @Nullable CriPrefix parse(byte[] bytes, int from, int to) {
        if (bytes[from] < '0' || bytes[from] > '9') {
            return null;
        }
        int stream = nextSpace(bytes, from, to);
        boolean stderr = JsonBytes.startsWith(bytes, stream, " stderr ");
        if (!stderr && !JsonBytes.startsWith(bytes, stream, " stdout ")) {
            return null;
        }
        int tag = stream + STREAM_LENGTH;
        int space = nextSpace(bytes, tag, to);
        // Further tags may follow the first, after a colon.
        if ((bytes[tag] != 'P' && bytes[tag] != 'F') || (space > tag + 1 && bytes[tag + 1] != ':')) {
            return null;
        }
        return new CriPrefix(stderr, bytes[tag] == 'P', Math.min(space + 1, to));
    }

    private static int nextSpace(byte[] bytes, int from, int to) {
        int at = from;
        while (at < to && bytes[at] != ' ') {
            at++;
        }
        return at;
    }
}
