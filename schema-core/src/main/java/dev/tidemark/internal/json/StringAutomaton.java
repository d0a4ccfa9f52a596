package dev.tidemark.internal.json;

import java.util.HexFormat;

/**
 * Checks the part of a string that has escapes or is not ASCII, without a branch for each character.
 *
 * <p>Two automata run side by side, one for escapes and one for UTF-8. A state is a multiple of six, and a byte's row
 * holds the next state for each state at that bit position, so a step is one shift. Only the low six bits of a result
 * matter, and they are all that the next shift uses.
 */
final class StringAutomaton {
    private static final int STATE_MASK = 63;

    // States of both. An unset transition leads to WRONG, and stays there.
    private static final int WRONG = 0;
    private static final int TEXT = 6;

    private static final int CLOSED = 12;
    private static final int BACKSLASH = 18;
    private static final int[] HEX_DIGITS_DUE = {TEXT, 24, 30, 36, 42};

    private static final int[] CONTINUATIONS_DUE = {TEXT, 12, 18, 24};
    // After these lead bytes the next byte's range is narrower, to rule out overlong forms, surrogates and code points
    // above U+10FFFF.
    private static final int AFTER_E0 = 30;
    private static final int AFTER_ED = 36;
    private static final int AFTER_F0 = 42;
    private static final int AFTER_F4 = 48;

    private static final long[] ESCAPES = escapeRows();
    private static final long[] ENCODING = encodingRows();

    private StringAutomaton() {}

    /** Skips from between two characters to just after the closing quote, with results as the {@link Lexer}'s. */
    static int skipRest(byte[] bytes, int from) {
        long escapes = TEXT;
        long encoding = TEXT;
        for (int at = from; ; at += Long.BYTES) {
            long word = Lexer.word(bytes, at);
            if ((Lexer.specials(word) | (escapes ^ TEXT) | (encoding ^ TEXT)) == 0) {
                continue;
            }
            long nextEscapes = run(ESCAPES, escapes, word);
            long nextEncoding = run(ENCODING, encoding, word);
            if (nextEscapes == CLOSED || nextEscapes == WRONG || nextEncoding == WRONG) {
                return findEnd(bytes, at, escapes, encoding);
            }
            escapes = nextEscapes;
            encoding = nextEncoding;
        }
    }

    /** Returns whether what follows a backslash makes an escape. */
    static boolean isEscape(byte[] bytes, int from) {
        long state = ESCAPES[bytes[from] & 0xFF] >>> BACKSLASH;
        if (bytes[from] == 'u') {
            for (int at = from + 1; at < from + HEX_DIGITS_DUE.length; at++) {
                state = ESCAPES[bytes[at] & 0xFF] >>> state;
            }
        }
        return (state & STATE_MASK) == TEXT;
    }

    private static long run(long[] rows, long from, long word) {
        long state = from;
        for (int shift = 0; shift < Long.SIZE; shift += Byte.SIZE) {
            state = rows[(int) (word >>> shift) & 0xFF] >>> state;
        }
        return state & STATE_MASK;
    }

    /** Goes through the last word again, byte by byte. */
    private static int findEnd(byte[] bytes, int from, long escapesBefore, long encodingBefore) {
        long escapes = escapesBefore;
        long encoding = encodingBefore;
        for (int at = from; ; at++) {
            escapes = (ESCAPES[bytes[at] & 0xFF] >>> escapes) & STATE_MASK;
            encoding = (ENCODING[bytes[at] & 0xFF] >>> encoding) & STATE_MASK;
            if (escapes == WRONG || encoding == WRONG) {
                return ~at;
            }
            if (escapes == CLOSED) {
                return at + 1;
            }
        }
    }

    private static long[] escapeRows() {
        long[] rows = new long[256];
        for (int c = 0; c < rows.length; c++) {
            allow(rows, CLOSED, c, c, CLOSED);
            allow(rows, TEXT, c, c, c < ' ' ? WRONG : c == '"' ? CLOSED : c == '\\' ? BACKSLASH : TEXT);
            allow(rows, BACKSLASH, c, c, c == 'u' ? HEX_DIGITS_DUE[4] : "\"\\/bfnrt".indexOf(c) >= 0 ? TEXT : WRONG);
            for (int due = 1; due < HEX_DIGITS_DUE.length && HexFormat.isHexDigit(c); due++) {
                allow(rows, HEX_DIGITS_DUE[due], c, c, HEX_DIGITS_DUE[due - 1]);
            }
        }
        return rows;
    }

    private static long[] encodingRows() {
        long[] rows = new long[256];
        allow(rows, TEXT, 0x00, 0x7F, TEXT);
        allow(rows, TEXT, 0xC2, 0xDF, CONTINUATIONS_DUE[1]);
        allow(rows, TEXT, 0xE0, 0xE0, AFTER_E0);
        allow(rows, TEXT, 0xE1, 0xEC, CONTINUATIONS_DUE[2]);
        allow(rows, TEXT, 0xED, 0xED, AFTER_ED);
        allow(rows, TEXT, 0xEE, 0xEF, CONTINUATIONS_DUE[2]);
        allow(rows, TEXT, 0xF0, 0xF0, AFTER_F0);
        allow(rows, TEXT, 0xF1, 0xF3, CONTINUATIONS_DUE[3]);
        allow(rows, TEXT, 0xF4, 0xF4, AFTER_F4);
        allow(rows, AFTER_E0, 0xA0, 0xBF, CONTINUATIONS_DUE[1]);
        allow(rows, AFTER_ED, 0x80, 0x9F, CONTINUATIONS_DUE[1]);
        allow(rows, AFTER_F0, 0x90, 0xBF, CONTINUATIONS_DUE[2]);
        allow(rows, AFTER_F4, 0x80, 0x8F, CONTINUATIONS_DUE[2]);
        for (int due = 1; due < CONTINUATIONS_DUE.length; due++) {
            allow(rows, CONTINUATIONS_DUE[due], 0x80, 0xBF, CONTINUATIONS_DUE[due - 1]);
        }
        return rows;
    }

    private static void allow(long[] rows, int state, int firstByte, int lastByte, int next) {
        for (int c = firstByte; c <= lastByte; c++) {
            rows[c] |= (long) next << state;
        }
    }
}
