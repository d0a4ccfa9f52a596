package dev.tidemark.json;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.io.JsonEOFException;
import dev.tidemark.language.JacksonMessages;
import dev.tidemark.schema.Kind;
import dev.tidemark.store.NewerFormatException;
import dev.tidemark.text.Failures;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Steps through one JSON value without building a tree. It always stands on a value, or on the end of a container.
 * Every failure is an {@link IllegalArgumentException} that names the place and is safe to print.
 */
public final class JsonCursor {
    /** The format number of a schema, of an event, and of whatever else has only had one format. */
    public static final int FORMAT = 1;

    /** Whatever was written must be readable, so Jackson's limits are lifted. */
    private static final JsonFactory JSON = JsonFactory.builder()
            .disable(JsonFactory.Feature.CANONICALIZE_FIELD_NAMES)
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxNestingDepth(Integer.MAX_VALUE)
                    .maxStringLength(Integer.MAX_VALUE)
                    .maxNameLength(Integer.MAX_VALUE)
                    .build())
            .build();

    private final JsonParser parser;

    private JsonCursor(JsonParser parser) {
        this.parser = parser;
    }

    /** Returns a cursor on the value in the text. */
    public static JsonCursor on(String json) {
        JsonCursor cursor = new JsonCursor(attempt(() -> JSON.createParser(json)));
        if (!cursor.advance()) {
            throw new IllegalArgumentException("it is empty");
        }
        return cursor;
    }

    /**
     * Returns a cursor on a stored object, after checking that this release can read its {@code format} number. The
     * number is checked first, so that a newer format is reported as such and not as damage.
     */
    public static JsonCursor onStored(String json) {
        formatOf(json, FORMAT);
        return on(json);
    }

    /** Returns a stored object's {@code format} number, and refuses one that is later than the newest given. */
    public static int formatOf(String json, int newest) {
        return onMember(json, "format")
                .orElseThrow(() -> new IllegalArgumentException("it has no \"format\" number"))
                .format(newest);
    }

    /** Returns a cursor on the value of an object's member, without reading what follows it. */
    public static Optional<JsonCursor> onMember(String json, String name) {
        JsonCursor cursor = on(json);
        cursor.expectObject();
        for (String key = cursor.nextKey(); key != null; key = cursor.nextKey()) {
            if (key.equals(name)) {
                return Optional.of(cursor);
            }
            cursor.skip();
        }
        return Optional.empty();
    }

    /** Returns the value here, and refuses it unless it is a format number from 1 to the newest given. */
    int format(int newest) {
        long format = longValue();
        if (format > newest) {
            throw new NewerFormatException("it has format " + format
                    + ", and this release of Tidemark reads up to format " + newest + "; use a newer release");
        }
        if (format < 1) {
            throw error("there is no format " + format);
        }
        return (int) format;
    }

    public boolean isObject() {
        return parser.hasToken(JsonToken.START_OBJECT);
    }

    public boolean isArray() {
        return parser.hasToken(JsonToken.START_ARRAY);
    }

    public boolean isNull() {
        return parser.hasToken(JsonToken.VALUE_NULL);
    }

    public boolean isText() {
        return parser.hasToken(JsonToken.VALUE_STRING);
    }

    public boolean isWholeNumber() {
        return parser.hasToken(JsonToken.VALUE_NUMBER_INT);
    }

    public boolean isFlag() {
        return parser.currentToken().isBoolean();
    }

    public void expectObject() {
        expect(isObject(), "an object");
    }

    public void expectArray() {
        expect(isArray(), "an array");
    }

    /** Moves to the value of the object's next key and returns the key, or null at the object's end. */
    public @Nullable String nextKey() {
        advance();
        if (!parser.hasToken(JsonToken.FIELD_NAME)) {
            return null;
        }
        String key = attempt(parser::currentName);
        advance();
        return key;
    }

    /**
     * Reads an object whose writer may spell an absent member as null. For each other member, the reader gets the key,
     * and must consume the value.
     */
    public void forEachMember(Consumer<String> reader) {
        expectObject();
        for (String key = nextKey(); key != null; key = nextKey()) {
            if (!isNull()) {
                reader.accept(key);
            }
        }
    }

    /** Reads an array. The reader must consume each item. */
    public <T> List<T> list(Function<JsonCursor, T> reader) {
        expectArray();
        List<T> items = new ArrayList<>();
        while (nextItem()) {
            items.add(reader.apply(this));
        }
        return items;
    }

    /** Moves to the array's next item, unless it has ended. */
    public boolean nextItem() {
        return advance() && !parser.hasToken(JsonToken.END_ARRAY);
    }

    public String text() {
        expect(isText(), "a string");
        return attempt(parser::getText);
    }

    public long longValue() {
        expect(isWholeNumber(), "a whole number");
        return attempt(parser::getLongValue);
    }

    public Kind kind() {
        String name = text();
        try {
            return Kind.parse(name);
        } catch (IllegalArgumentException e) {
            throw error(e.getMessage() + ";");
        }
    }

    public int intValue() {
        expect(isWholeNumber(), "a whole number");
        return attempt(parser::getIntValue);
    }

    public boolean flag() {
        expect(isFlag(), "true or false");
        return parser.hasToken(JsonToken.VALUE_TRUE);
    }

    /** Passes over the value here, however deep. */
    public void skip() {
        attempt(parser::skipChildren);
    }

    /** Passes over the value here, and tells whether it held an array's item, or any scalar but null and "". */
    public boolean skipFilled() {
        boolean filled = false;
        int depth = 0;
        do {
            JsonToken token = parser.currentToken();
            if (token == JsonToken.START_ARRAY) {
                while (nextItem()) {
                    filled = true;
                    skip();
                }
            } else if (token == JsonToken.START_OBJECT) {
                depth++;
            } else if (token == JsonToken.END_OBJECT) {
                depth--;
            } else if (token.isScalarValue() && !isNull()) {
                filled |= !isText() || !text().isEmpty();
            }
        } while (depth > 0 && advance());
        return filled;
    }

    /** Checks that nothing follows the value that was read. */
    public void finish() {
        expect(!advance(), "the end of the text");
    }

    /** Returns the value read for a required key of the object that just ended, or throws if it is null. */
    public <T> T needed(@Nullable T value, String key) {
        if (value == null) {
            throw error("\"" + key + "\" is missing from the object that ends");
        }
        return value;
    }

    /** Returns a failure at this place. */
    public IllegalArgumentException error(String cause) {
        return new IllegalArgumentException(cause + place(parser.currentTokenLocation()));
    }

    private void expect(boolean met, String what) {
        if (!met) {
            throw error("expected " + what);
        }
    }

    private boolean advance() {
        return attempt(() -> parser.nextToken() != null);
    }

    private static <T> T attempt(Step<T> step) {
        try {
            return step.run();
        } catch (JsonProcessingException e) {
            String cause = e instanceof JsonEOFException
                    ? "the JSON ends too soon"
                    : "bad JSON: " + JacksonMessages.tidy(e.getOriginalMessage());
            throw new IllegalArgumentException(cause + place(e.getLocation()), e);
        } catch (IOException e) {
            throw new IllegalArgumentException(Failures.describe(e), e);
        }
    }

    private static String place(@Nullable JsonLocation location) {
        return location == null ? "" : " at line " + location.getLineNr() + ", column " + location.getColumnNr();
    }

    private interface Step<T> {
        T run() throws IOException;
    }
}
