package dev.tidemark.upcast;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidemark.bytes.JsonBytes;
import dev.tidemark.text.JsonText;
import java.util.Arrays;

/** The name of a field, ready to be compared with a record's bytes and written among them. Immutable. */
final class Key {
    /** The tag (hash) of every key that contains an escape. Such a key may equal any other, so it must be decoded. */
    private static final int ESCAPED = 0;

    private static final long EACH = 0x0101010101010101L;

    final String name;
    /** The name in quotes, in UTF-8, padded so that it can be read eight bytes at a time. */
    final byte[] quoted;

    final int length;
    final int tag;

    Key(String name) {
        byte[] text = JsonText.quote(name).getBytes(UTF_8);
        this.name = name;
        this.quoted = Arrays.copyOf(text, text.length + Long.BYTES);
        this.length = text.length;
        this.tag = tag(quoted, 0, length);
    }

    /** Returns a hash of a quoted key, so that searching an object compares one int for each member. */
    static int tag(byte[] bytes, int from, int to) {
        long hash = 0;
        for (int at = from + 1; at < to; at += Long.BYTES) {
            long word = JsonBytes.word(bytes, at, to);
            long others = word ^ ('\\' * EACH);
            if (((others - EACH) & ~others & (EACH << 7)) != 0) {
                return ESCAPED;
            }
            hash = (hash + word) * 0x9E3779B97F4A7C15L;
        }
        return (int) (hash >>> 32) | 1;
    }

    boolean mayMatch(int otherTag) {
        return otherTag == tag || otherTag == ESCAPED || tag == ESCAPED;
    }

    /** Returns whether a member's key spells this name, with or without escapes. */
    boolean matches(byte[] bytes, int from, int to, int otherTag) {
        return (otherTag == tag && isSpelled(bytes, from, to))
                || ((tag == ESCAPED || otherTag == ESCAPED)
                        && JsonText.decode(bytes, from + 1, to - 1).equals(name));
    }

    private boolean isSpelled(byte[] bytes, int from, int to) {
        boolean same = to - from == length;
        for (int at = 1; same && at < length; at += Long.BYTES) {
            same = JsonBytes.word(bytes, from + at, to) == JsonBytes.word(quoted, at, length);
        }
        return same;
    }
}
