package dev.tidemark.jsonschema.internal.contract;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidemark.bytes.JsonBytes;
import dev.tidemark.jsonschema.internal.JsonForm;
import dev.tidemark.jsonschema.internal.JsonNode;
import dev.tidemark.jsonschema.internal.JsonType;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/** The scalars of an {@code enum}. A value is first sought by its bytes, and decoded only if it is spelled otherwise. */
final class ScalarSet {
    private static final byte[] FREE = {};
    private static final long SPREAD = 0x9E3779B97F4A7C15L;

    private final byte[][] spellings;
    /** The first eight bytes of each spelling, which are all that most have. */
    private final long[] starts;

    private final Set<String> strings = new HashSet<>();
    private final Set<BigDecimal> numbers = new TreeSet<>();

    private ScalarSet(List<JsonNode> values) {
        spellings = new byte[4 * Integer.highestOneBit(2 * values.size() + 1)][];
        starts = new long[spellings.length];
        Arrays.fill(spellings, FREE);
        for (JsonNode value : values) {
            String json = JsonForm.COMPACT.of(value);
            // A lone surrogate has no UTF-8, and would be found as a question mark.
            if (UTF_8.newEncoder().canEncode(json)) {
                byte[] spelling = json.getBytes(UTF_8);
                byte[] padded = JsonBytes.padded(spelling);
                int slot = slot(padded, 0, spelling.length);
                spellings[slot] = spelling;
                starts[slot] = JsonBytes.word(padded, 0, spelling.length);
            }
            if (value.type == JsonType.STRING) {
                strings.add(value.text);
            } else {
                NumberBound.parse(value.text).ifPresent(numbers::add);
            }
        }
    }

    /** Returns nothing if one of the values is an object or an array. */
    static Optional<ScalarSet> of(List<JsonNode> values) {
        return values.stream().anyMatch(value -> value.type == JsonType.OBJECT || value.type == JsonType.ARRAY)
                ? Optional.empty()
                : Optional.of(new ScalarSet(values));
    }

    boolean has(byte[] bytes, int at) {
        if (bytes[at] == '{' || bytes[at] == '[') {
            return false;
        }
        int end = JsonBytes.skipScalar(bytes, at);
        return spellings[slot(bytes, at, end)].length > 0
                || (bytes[at] == '"'
                        ? strings.contains(JsonBytes.text(bytes, at))
                        : NumberBound.parse(new String(bytes, at, end - at, UTF_8))
                                .filter(numbers::contains)
                                .isPresent());
    }

    /** Returns the slot that holds a spelling, or the free one where it belongs. */
    private int slot(byte[] bytes, int from, int to) {
        long start = JsonBytes.word(bytes, from, to);
        long hash = start * SPREAD;
        for (int at = from + Long.BYTES; at < to; at += Long.BYTES) {
            hash = (Long.rotateLeft(hash, 31) ^ JsonBytes.word(bytes, at, to)) * SPREAD;
        }
        int mask = spellings.length - 1;
        int slot = (int) (hash >>> Long.numberOfLeadingZeros(mask));
        while (spellings[slot].length > 0
                && (starts[slot] != start
                        || (to - from >= Long.BYTES
                                && !Arrays.equals(spellings[slot], 0, spellings[slot].length, bytes, from, to)))) {
            slot = (slot + 1) & mask;
        }
        return slot;
    }
}
