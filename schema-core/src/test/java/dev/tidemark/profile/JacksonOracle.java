package dev.tidemark.profile;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import dev.tidemark.schema.Kind;
import dev.tidemark.schema.SchemaPath;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.Collections;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** The type rules written as plainly as can be, on Jackson's parser and the JDK's UTF-8 decoder. */
final class JacksonOracle {
    private static final JsonFactory JSON = JsonFactory.builder()
            .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
            .build();
    private static final Set<String> NON_NUMBERS = Set.of("NaN", "Infinity", "-Infinity");
    /** Jackson takes some letters beyond ASCII for hexadecimal digits, such as U+0263 for "c". */
    private static final Pattern ESCAPE_WITHOUT_FOUR_DIGITS =
            Pattern.compile("(?<!\\\\)(?:\\\\{2})*+\\\\u(?!\\p{XDigit}{4})");

    private final Map<Kind, Long> counts = new EnumMap<>(Kind.class);
    private final Map<String, JacksonOracle> fields = new LinkedHashMap<>();
    private JacksonOracle element;
    private long present;

    /** Counts a message if it is one valid object, and returns whether it was. */
    boolean add(byte[] message) {
        try {
            String text = UTF_8.newDecoder().decode(ByteBuffer.wrap(message)).toString();
            if (ESCAPE_WITHOUT_FOUR_DIGITS.matcher(text).find()) {
                return false;
            }
            new JacksonOracle().read(text);
            read(text);
            return true;
        } catch (IOException e) {
            return false;
        }
    }

    private void read(String text) throws IOException {
        try (JsonParser parser = JSON.createParser(text)) {
            value(parser, parser.nextToken());
            if (parser.nextToken() != null) {
                throw new IOException("trailing content");
            }
        }
    }

    private void value(JsonParser parser, JsonToken token) throws IOException {
        counts.merge(kind(token, parser.getText()), 1L, Long::sum);
        Set<String> seen = new HashSet<>();
        while (token == JsonToken.START_OBJECT && parser.nextToken() != JsonToken.END_OBJECT) {
            JacksonOracle field = fields.computeIfAbsent(parser.currentName(), name -> new JacksonOracle());
            field.present += seen.add(parser.currentName()) ? 1 : 0;
            field.value(parser, parser.nextToken());
        }
        while (token == JsonToken.START_ARRAY && parser.nextToken() != JsonToken.END_ARRAY) {
            element = element == null ? new JacksonOracle() : element;
            element.value(parser, parser.currentToken());
        }
    }

    private static Kind kind(JsonToken token, String text) throws IOException {
        if (token == JsonToken.VALUE_NUMBER_FLOAT && text.matches(".*[NI].*") && !NON_NUMBERS.contains(text)) {
            throw new IOException("Jackson allows more spellings of infinity than we do");
        }
        return switch (token) {
            case VALUE_NULL -> Kind.NULL;
            case VALUE_TRUE, VALUE_FALSE -> Kind.BOOLEAN;
            case VALUE_STRING -> Kind.STRING;
            case START_ARRAY -> Kind.ARRAY;
            case START_OBJECT -> Kind.STRUCT;
            case VALUE_NUMBER_INT -> wholeKind(new BigInteger(text));
            default -> Kind.DOUBLE;
        };
    }

    private static Kind wholeKind(BigInteger number) {
        if (number.bitLength() < 64) {
            return number.bitLength() < 32 ? Kind.INTEGER : Kind.LONG;
        }
        return number.abs().toString().length() <= 38 ? Kind.DECIMAL : Kind.DOUBLE;
    }

    String toPaths() {
        return counts.isEmpty() ? "" : lines(SchemaPath.root(), "-");
    }

    private String lines(SchemaPath path, String presence) {
        String listed = counts.entrySet().stream().map(Object::toString).collect(Collectors.joining(","));
        StringBuilder text = new StringBuilder(
                path + "\t" + Collections.max(counts.keySet()) + "\t" + presence + "\t" + listed + "\n");
        fields.forEach((name, field) -> text.append(
                field.lines(path.field(name), field.present == counts.get(Kind.STRUCT) ? "required" : "optional")));
        return element == null ? text.toString() : text + element.lines(path.element(), "-");
    }
}
