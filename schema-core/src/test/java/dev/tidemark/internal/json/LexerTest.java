package dev.tidemark.internal.json;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import org.junit.jupiter.api.Test;

class LexerTest {
    private static final int LONGEST = 70;

    @Test
    void judgesEveryByteAtEveryPlaceInAString() {
        for (int place = 0; place < LONGEST; place++) {
            for (int c = 0; c < 256; c++) {
                byte[] bytes = letters(LONGEST + 2);
                bytes[place] = (byte) c;
                bytes[LONGEST + 1] = '"';
                int end = Lexer.skipString(bytes, 0);
                if (c < ' ' || c == '\\' || c > 0x7F) {
                    assertThat(~end).as("byte %d at %d", c, place).isBetween(place, place + 1);
                } else {
                    assertThat(end).as("byte %d at %d", c, place).isEqualTo(c == '"' ? place + 1 : LONGEST + 2);
                }
            }
        }
    }

    @Test
    void stopsWithinThePaddingOfAStringThatIsNotClosed() {
        for (int length = 0; length < LONGEST; length++) {
            assertThat(Lexer.skipString(letters(length), 0)).isEqualTo(~length);
        }
    }

    private static byte[] letters(int length) {
        byte[] bytes = new byte[length + Lexer.PADDING];
        Arrays.fill(bytes, 0, length, (byte) 'x');
        return bytes;
    }
}
