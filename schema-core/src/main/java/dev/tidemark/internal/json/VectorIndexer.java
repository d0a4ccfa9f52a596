package dev.tidemark.internal.json;

import jdk.incubator.vector.ByteVector;
import jdk.incubator.vector.VectorOperators;
import jdk.incubator.vector.VectorSpecies;

/**
 * Sets the stops of a {@code StringIndex}, 64 bytes a step. Each comparison gives a mask with a bit for each byte, and
 * the rest is arithmetic on masks. It is compiled apart, and only {@link VectorSupport} names it.
 */
final class VectorIndexer implements VectorSupport.Indexer {
    /** Whether a step fits one vector. Otherwise it takes two of half the size. */
    private static final boolean WIDE = ByteVector.SPECIES_PREFERRED.length() >= Long.SIZE;

    private static final VectorSpecies<Byte> SPECIES = WIDE ? ByteVector.SPECIES_512 : ByteVector.SPECIES_256;
    private static final int HALF = 32;

    VectorIndexer() {
        if (ByteVector.SPECIES_PREFERRED.length() < HALF) {
            throw new UnsupportedOperationException("This processor's vectors are too short");
        }
    }

    @Override
    public void mark(byte[] bytes, int from, int to, long[] stops) {
        long firstIsEscaped = 0;
        long firstAreDue = 0;
        for (int at = from & -Long.SIZE; at <= to; at += Long.SIZE) {
            long marks = quotesAndControls(bytes, at);
            if ((escapesAndNonAscii(bytes, at) | firstIsEscaped | firstAreDue) != 0) {
                marks &= ~firstIsEscaped;
                long backslashes = equal(bytes, at, '\\') & ~firstIsEscaped;
                firstIsEscaped = 0;
                while (backslashes != 0) {
                    long first = Long.lowestOneBit(backslashes);
                    boolean valid = StringAutomaton.isEscape(bytes, at + Long.numberOfTrailingZeros(first) + 1);
                    marks = (marks & ~(first << 1)) | (valid ? 0 : first);
                    backslashes &= ~(first | first << 1);
                    firstIsEscaped = first >>> 63;
                }
                long high = below(bytes, at, 0);
                if ((high | firstAreDue) != 0) {
                    long continuations = below(bytes, at, 0xC0);
                    long ofTwo = high & ~continuations;
                    long ofThree = high & ~below(bytes, at, 0xE0);
                    long ofFour = high & ~below(bytes, at, 0xF0);
                    long misplaced = (ofTwo << 1 | ofThree << 2 | ofFour << 3 | firstAreDue) ^ continuations;
                    // A character that is cut short shows at the byte after it, which may be the closing quote.
                    marks |= ((misplaced | misplaced >>> 1) & high) | outOfRange(bytes, at);
                    if ((misplaced & firstAreDue & 1) != 0) {
                        stops[(at >>> 6) - 1] |= Long.MIN_VALUE;
                    }
                    if (ofFour != 0) {
                        marks |= beyondUnicode(bytes, at);
                    }
                    firstAreDue = ofTwo >>> 63 | ofThree >>> 62 | ofFour >>> 61;
                }
            }
            stops[at >>> 6] = marks;
        }
    }

    private static long quotesAndControls(byte[] bytes, int at) {
        return quotesIn(load(bytes, at)) | (WIDE ? 0 : quotesIn(load(bytes, at + HALF)) << HALF);
    }

    /** As in {@link Lexer#specials}, flipping bit 1 moves the quote next to the control characters. */
    private static long quotesIn(ByteVector bytes) {
        return bytes.lanewise(VectorOperators.XOR, (byte) 0x82).lt((byte) 0xA1).toLong();
    }

    /** Is zero unless a byte is a backslash or outside ASCII. */
    private static long escapesAndNonAscii(byte[] bytes, int at) {
        ByteVector first = load(bytes, at).lanewise(VectorOperators.XOR, (byte) '\\');
        ByteVector least = WIDE ? first : first.min(load(bytes, at + HALF).lanewise(VectorOperators.XOR, (byte) '\\'));
        return least.lt((byte) 1).toLong();
    }

    private static long equal(byte[] bytes, int at, int value) {
        return load(bytes, at).eq((byte) value).toLong()
                | (WIDE ? 0 : load(bytes, at + HALF).eq((byte) value).toLong() << HALF);
    }

    /** Compares as signed bytes, so those outside ASCII come first, in their usual order. */
    private static long below(byte[] bytes, int at, int value) {
        return load(bytes, at).lt((byte) value).toLong()
                | (WIDE ? 0 : load(bytes, at + HALF).lt((byte) value).toLong() << HALF);
    }

    private static long outOfRange(byte[] bytes, int at) {
        return overlongOrSurrogate(bytes, at) | (WIDE ? 0 : overlongOrSurrogate(bytes, at + HALF) << HALF);
    }

    private static long overlongOrSurrogate(byte[] bytes, int at) {
        ByteVector lead = load(bytes, at);
        // E0 needs a second byte from A0 on, and ED one below it. So this is the lead that may not come before each.
        ByteVector barred = ByteVector.broadcast(SPECIES, (byte) 0xED)
                .blend((byte) 0xE0, load(bytes, at + 1).lt((byte) 0xA0));
        return lead.eq(barred).or(lead.and((byte) 0xFE).eq((byte) 0xC0)).toLong();
    }

    /** Marks the leads of four bytes that spell an overlong form, or more than U+10FFFF. */
    private static long beyondUnicode(byte[] bytes, int at) {
        long lowSecond = below(bytes, at + 1, 0x90);
        return (equal(bytes, at, 0xF0) & lowSecond)
                | (equal(bytes, at, 0xF4) & ~lowSecond)
                | (below(bytes, at, 0) & ~below(bytes, at, 0xF5));
    }

    private static ByteVector load(byte[] bytes, int at) {
        return ByteVector.fromArray(SPECIES, bytes, at);
    }
}
