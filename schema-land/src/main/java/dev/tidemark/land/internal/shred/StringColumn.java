package dev.tidemark.land.internal.shred;

import dev.tidemark.land.internal.page.Bytes;

/** Strings, which are unescaped as they are copied. One with half of a surrogate pair has no form in UTF-8. */
final class StringColumn extends BytesColumn {
    private static final long EACH = 0x0101010101010101L;

    private final boolean anyAsText;

    StringColumn(Place place, boolean required, boolean anyAsText) {
        super(place, required);
        this.anyAsText = anyAsText;
    }

    /** Marks the quotes and backslashes of a word. A borrow can only spoil the marks after the first. */
    static long quotesAndEscapes(long word) {
        return (((word ^ ('"' * EACH)) - EACH) | ((word ^ ('\\' * EACH)) - EACH)) & ~word & (EACH << 7);
    }

    @Override
    int read(byte[] json, int from, int slot) {
        if (json[from] != '"') {
            return anyAsText ? readAsText(json, from, slot) : MISFIT;
        }
        Bytes bytes = batch.bytes;
        byte[] out = bytes.array;
        int start = bytes.size;
        int end = start + Integer.BYTES;
        int at = from + 1;
        while (true) {
            if (end > out.length - Bytes.SLACK - Long.BYTES) {
                out = reserve(end - start);
            }
            long word = Bytes.word(json, at);
            Bytes.setWord(out, end, word);
            long stops = quotesAndEscapes(word);
            if (stops == 0) {
                at += Long.BYTES;
                end += Long.BYTES;
                continue;
            }
            int plain = Long.numberOfTrailingZeros(stops) >>> 3;
            at += plain;
            end += plain;
            if (json[at] == '"') {
                break;
            }
            if (json[at + 1] != 'u') {
                out[end++] = unescape(json[at + 1]);
                at += 2;
                continue;
            }
            int point = codePoint(json, at);
            if (point < 0) {
                return MISFIT;
            }
            at += 6 * Character.charCount(point);
            end = encode(point, out, end);
        }
        Bytes.setInt(out, start, end - start - Integer.BYTES);
        bytes.size = end;
        added(slot, start);
        return at + 1;
    }

    private byte[] reserve(int written) {
        return batch.bytes.reserve(written + 2 * Long.BYTES);
    }

    private int readAsText(byte[] json, int from, int slot) {
        int end = place.keepText(json, from);
        put(slot, json, from, end);
        return end;
    }

    private static byte unescape(byte letter) {
        return switch (letter) {
            case 'b' -> '\b';
            case 'f' -> '\f';
            case 'n' -> '\n';
            case 'r' -> '\r';
            case 't' -> '\t';
            default -> letter;
        };
    }

    /** Returns the character of the escape, or the pair of them, at an index; or -1 for half a pair. */
    private static int codePoint(byte[] json, int at) {
        char first = hex(json, at + 2);
        if (!Character.isSurrogate(first)) {
            return first;
        }
        char second = json[at + 6] == '\\' && json[at + 7] == 'u' ? hex(json, at + 8) : 0;
        return Character.isSurrogatePair(first, second) ? Character.toCodePoint(first, second) : -1;
    }

    private static char hex(byte[] json, int from) {
        int value = 0;
        for (int at = from; at < from + 4; at++) {
            value = value << 4 | ((json[at] & 0xF) + 9 * (json[at] >> 6));
        }
        return (char) value;
    }

    private static int encode(int point, byte[] out, int at) {
        if (point < 0x80) {
            out[at] = (byte) point;
            return at + 1;
        }
        int more = point < 0x800 ? 1 : point < 0x10000 ? 2 : 3;
        out[at] = (byte) (0xFF80 >> more | point >> (6 * more));
        for (int i = 1; i <= more; i++) {
            out[at + i] = (byte) (0x80 | (point >> (6 * (more - i)) & 0x3F));
        }
        return at + 1 + more;
    }
}
