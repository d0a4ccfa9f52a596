package dev.tidemark.jsonschema.internal.contract;

import dev.tidemark.bytes.JsonBytes;
import dev.tidemark.jsonschema.internal.JsonForm;
import dev.tidemark.jsonschema.internal.JsonNode;
import dev.tidemark.jsonschema.internal.JsonType;
import dev.tidemark.jsonschema.internal.ValueKind;
import java.math.BigDecimal;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * A keyword that one value's bytes decide: {@code enum}, {@code const}, a bound or a length. Thread-safe.
 *
 * @param argument the keyword's value, as JSON
 * @param kinds the values that it applies to; all others pass
 */
public record ValueRule(String keyword, String argument, Set<ValueKind> kinds, Test test) {
    /** Tests the valid value at an index. */
    public interface Test {
        boolean passes(byte[] bytes, int at);

        /** Returns some numbers that all pass. */
        default WholeRange sureRange() {
            return WholeRange.EMPTY;
        }
    }

    static final Set<String> KEYWORDS = Set.of(
            "enum",
            "const",
            "minimum",
            "exclusiveMinimum",
            "maximum",
            "exclusiveMaximum",
            "minLength",
            "maxLength",
            "minItems",
            "maxItems");

    private static final Set<ValueKind> NUMBERS = Set.of(ValueKind.INTEGER, ValueKind.FRACTION);

    /**
     * Returns a keyword's rule, or nothing if it is none of these, or takes a validator.
     *
     * @param exclusive whether draft 4's flag beside a {@code minimum} or {@code maximum} is set
     */
    public static Optional<ValueRule> of(String keyword, JsonNode value, boolean exclusive) {
        String argument = JsonForm.COMPACT.of(value);
        if (keyword.equals("const") || (keyword.equals("enum") && value.type == JsonType.ARRAY)) {
            return ScalarSet.of(keyword.equals("const") ? List.of(value) : value.items)
                    .map(set -> new ValueRule(keyword, argument, ValueKind.ALL, set::has));
        }
        Optional<BigDecimal> number = value.type == JsonType.INTEGER || value.type == JsonType.NUMBER
                ? NumberBound.parse(value.text)
                : Optional.empty();
        return number.map(limit -> {
            long count = (long) limit.doubleValue();
            return switch (keyword) {
                case "minimum", "exclusiveMinimum", "maximum", "exclusiveMaximum" ->
                    new ValueRule(
                            keyword,
                            exclusive && !keyword.startsWith("exclusive") ? argument + " (exclusive)" : argument,
                            NUMBERS,
                            new NumberBound(
                                    limit, keyword.endsWith("inimum"), exclusive || keyword.startsWith("exclusive")));
                case "minLength" ->
                    new ValueRule(
                            keyword, argument, Set.of(ValueKind.STRING), (bytes, at) -> !isShorter(bytes, at, count));
                case "maxLength" ->
                    new ValueRule(
                            keyword,
                            argument,
                            Set.of(ValueKind.STRING),
                            (bytes, at) -> isShorter(bytes, at, next(count)));
                case "minItems" ->
                    new ValueRule(
                            keyword, argument, Set.of(ValueKind.ARRAY), (bytes, at) -> !hasFewer(bytes, at, count));
                case "maxItems" ->
                    new ValueRule(
                            keyword,
                            argument,
                            Set.of(ValueKind.ARRAY),
                            (bytes, at) -> hasFewer(bytes, at, next(count)));
                default -> null;
            };
        });
    }

    private static long next(long count) {
        return Math.min(count, Integer.MAX_VALUE) + 1;
    }

    /** Counts code points, each of which takes from one to twelve bytes. */
    private static boolean isShorter(byte[] bytes, int quote, long count) {
        if (count <= 1) {
            return count == 1 && bytes[quote + 1] == '"';
        }
        int end = JsonBytes.skipScalar(bytes, quote) - 1;
        if (end - quote - 1 < count) {
            return true;
        }
        int seen = 0;
        for (int at = quote + 1; at < end && seen < count; at++) {
            if (bytes[at] == '\\') {
                String text = JsonBytes.text(bytes, quote);
                return text.codePointCount(0, text.length()) < count;
            }
            seen += (bytes[at] & 0xC0) == 0x80 ? 0 : 1;
        }
        return seen < count;
    }

    private static boolean hasFewer(byte[] bytes, int bracket, long count) {
        int at = JsonBytes.skipWhitespace(bytes, bracket + 1);
        for (long seen = 0; seen < count; seen++) {
            if (bytes[at] == ']') {
                return true;
            }
            at = seen + 1 < count ? JsonBytes.afterComma(bytes, JsonBytes.end(bytes, at)) : at;
        }
        return false;
    }
}
