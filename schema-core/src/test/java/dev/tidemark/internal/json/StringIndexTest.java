package dev.tidemark.internal.json;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.ByteArrayOutputStream;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Holds the index against the scalar code. The build runs it with the scanner's other tests, with the index forced on. */
class StringIndexTest {
    private static final List<byte[]> VALID = Stream.of(
                    "a",
                    " ",
                    "\u007f",
                    "\\\"",
                    "\\\\",
                    "\\n",
                    "\\/",
                    "\\u00e9",
                    "\\uD83d",
                    "é",
                    "語",
                    "क",
                    "한",
                    "😀",
                    "\u0080",
                    "\u0800",
                    "\ud7ff",
                    "\uffff",
                    "\ud800\udc00",
                    "\udbff\udfff")
            .map(text -> text.getBytes(UTF_8))
            .toList();

    private static final List<byte[]> WRONG = Stream.of(
                    "00",
                    "0a",
                    "1f",
                    "5c",
                    "5c78",
                    "5c00",
                    "5cc3a9",
                    "5c75",
                    "5c75303030",
                    "5c7567303030",
                    "80",
                    "bf",
                    "c080",
                    "c1bf",
                    "c3",
                    "c3c3a9",
                    "c3a9a9",
                    "e8",
                    "e8aa",
                    "e09fbf",
                    "eda080",
                    "f0",
                    "f09f",
                    "f09f98",
                    "f08fbfbf",
                    "f4908080",
                    "f5808080",
                    "f8888080",
                    "ff")
            .map(HexFormat.of()::parseHex)
            .toList();

    private final StringIndex index = new StringIndex();

    @BeforeEach
    void needsTheIndex() {
        assumeTrue(Boolean.getBoolean("tidemark.index.always"));
        // Other processors' vectors are too short.
        assumeTrue("amd64".equals(System.getProperty("os.arch")));
    }

    @Test
    void eachPieceIsJudgedAtEachPlaceAroundABoundary() {
        for (byte[] piece : Stream.concat(VALID.stream(), WRONG.stream()).toList()) {
            for (int before = 0; before < 2 * Long.SIZE + 4; before++) {
                for (String after : List.of("\"", "\\\"\"", "z\"", "é\"", "")) {
                    ByteArrayOutputStream text = new ByteArrayOutputStream();
                    text.writeBytes(("\"" + "a".repeat(before)).getBytes(UTF_8));
                    text.writeBytes(piece);
                    text.writeBytes(after.getBytes(UTF_8));
                    assertAgrees(text.toByteArray());
                }
            }
        }
    }

    @Test
    void runsOfRandomStringsAreJudgedAlike() {
        Random random = new Random(21);
        for (int round = 0; round < 3000; round++) {
            ByteArrayOutputStream text = new ByteArrayOutputStream();
            text.write('"');
            for (int pieces = random.nextInt(150); pieces > 0; pieces--) {
                List<byte[]> from = random.nextInt(200) == 0 ? WRONG : VALID;
                text.writeBytes(
                        random.nextInt(15) == 0 ? new byte[] {'"', ',', '"'} : from.get(random.nextInt(from.size())));
            }
            text.write('"');
            assertAgrees(text.toByteArray());
        }
    }

    private void assertAgrees(byte[] text) {
        byte[] bytes = Arrays.copyOf(text, text.length + Lexer.PADDING);
        // The padding holds what an earlier record left there.
        Arrays.fill(bytes, text.length + 1, bytes.length, (byte) '"');
        long[] stops = requireNonNull(index.of(bytes, 0, text.length));
        for (int at = 0; at >= 0 && at < text.length && bytes[at] == '"'; ) {
            int end = Lexer.skipString(bytes, at + 1);
            assertThat(StringIndex.skipString(bytes, stops, at + 1))
                    .as(() -> HexFormat.of().formatHex(text))
                    .isEqualTo(end);
            // A stop inside a valid string would give the right answer too, but slowly.
            for (int inside = at + 1; inside < end - 1; inside++) {
                if ((stops[inside / Long.SIZE] >>> inside & 1) != 0) {
                    throw new AssertionError(
                            "A stop at " + inside + " of " + HexFormat.of().formatHex(text));
                }
            }
            at = end < 0 ? end : end + 1;
        }
    }
}
