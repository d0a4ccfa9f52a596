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

    private final byte[][] spellings;
    private final Set<String> strings = new HashSet<>();
    private final Set<BigDecimal> numbers = new TreeSet<>();

    private ScalarSet(List<JsonNode> values) {
        spellings = new byte[4 * Integer.highestOneBit(2 * values.size() + 1)][];
        Arrays.fill(spellings, FREE);
        for (JsonNode value : values) {
            String json = JsonForm.COMPACT.of(value);
            // A lone surrogate has no UTF-8, and would be found as a question mark.
            if (UTF_8.newEncoder().canEncode(json)) {
                byte[] spelling = json.getBytes(UTF_8);
                spellings[slot(spelling, 0, spelling.length)] = spelling;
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
        int hash = 0;
        for (int at = from; at < to; at++) {
            hash = 31 * hash + bytes[at];
        }
        int mask = spellings.length - 1;
        int slot = (hash * 0x9E3779B9) >>> Integer.numberOfLeadingZeros(mask);
        while (spellings[slot].length > 0
                && !Arrays.equals(spellings[slot], 0, spellings[slot].length, bytes, from, to)) {
            slot = (slot + 1) & mask;
        }
        return slot;
    }
}
