package dev.tidemark.logline.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidemark.bytes.JsonBytes;
import dev.tidemark.bytes.JsonSyntax;
import org.jspecify.annotations.Nullable;

/**
 * A line of Docker's {@code json-file} log: {@code {"log":"…\n","stream":"stdout","time":"…"}}.
 *
 * @param partial whether the container's line goes on in the next one of the same stream, as it does after 16 KiB
 */
record DockerLine(boolean stderr, boolean partial, String text) {
    /** Returns null for any other line. The bytes are padded as {@link Lexer} requires. */
    static @Nullable DockerLine parse(JsonSyntax validator, byte[] bytes, int from, int to) {
        if (!JsonBytes.startsWith(bytes, from, "{\"log\":") || validator.skipValue(bytes, from, 0) != to) {
            return null;
        }
        String log = member(bytes, from, "log");
        String stream = member(bytes, from, "stream");
        if (log == null || !("stdout".equals(stream) || "stderr".equals(stream))) {
            return null;
        }
        boolean ended = log.endsWith("\n");
        return new DockerLine("stderr".equals(stream), !ended, ended ? log.stripTrailing() : log);
    }

    private static @Nullable String member(byte[] bytes, int object, String name) {
        int value = JsonBytes.member(bytes, object, name);
        return value == JsonBytes.NONE || bytes[value] != '"' ? null : JsonBytes.text(bytes, value);
    }

    byte[] bytes() {
        return text.getBytes(UTF_8);
    }
}
