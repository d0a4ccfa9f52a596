package dev.tidemark.land.internal.shred;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidemark.bytes.JsonBytes;
import dev.tidemark.land.internal.page.Bytes;
import dev.tidemark.text.JsonText;

/** A key that a struct has a column for. */
final class Member {
    final Column column;

    /** The key that came after this one last time, and the one that came before that. */
    Member next = this;

    Member otherNext = this;

    /** The last object that had this key, to notice a repeat. */
    long seenIn;

    /** The length of the key with its quotes and colon. */
    final int length;

    // That text in words. Two are always compared, so that for most keys no branch depends on the length.
    private final long first;
    private final long firstMask;
    private final long second;
    private final long secondMask;
    private final byte[] text;

    /** Returns a member that matches no key, to stand before an object's first. */
    static Member beforeFirst(Column struct) {
        return new Member(new byte[] {'{'}, struct);
    }

    Member(String key, Column column) {
        this((JsonText.quote(key) + ":").getBytes(UTF_8), column);
    }

    private Member(byte[] spelled, Column column) {
        this.column = column;
        this.length = spelled.length;
        this.text = JsonBytes.padded(spelled);
        this.first = Bytes.word(text, 0);
        this.second = Bytes.word(text, Long.BYTES);
        this.firstMask = Bytes.firstBytes(Math.min(16, length));
        this.secondMask = Bytes.secondBytes(Math.min(16, length));
    }

    /** Returns whether the key stands at an index in its usual spelling, with the colon right after it. */
    boolean isAt(byte[] json, int at) {
        long others = ((Bytes.word(json, at) & firstMask) ^ first)
                | ((Bytes.word(json, at + Long.BYTES) & secondMask) ^ second);
        return others == 0 && (length <= 16 || Bytes.same(json, at + 16, text, 16, length - 16));
    }

    long hash() {
        return Bytes.hash(text, 1, length - 3);
    }
}
