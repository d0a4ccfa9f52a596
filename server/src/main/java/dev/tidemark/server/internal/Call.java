package dev.tidemark.server.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidemark.json.JsonCursor;
import dev.tidemark.registry.Contexts;
import dev.tidemark.text.JsonText;
import io.javalin.http.Context;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/** A request that has passed the browser and credential checks. Reading a malformed part throws {@link HttpError}. */
public final class Call {
    /** The accepted content types. No HTML form can send them, and a cross-origin script needs a CORS preflight. */
    private static final Pattern BODY_TYPE =
            Pattern.compile("(?i)application/(json|[\\w.-]+\\+json|octet-stream)\\s*(;.*)?");

    private final Context context;
    private final byte[] body;
    private final int mostBodyBytes;

    private final Caller caller;
    private boolean filtered;

    Call(Context context, Caller caller, byte[] body, int mostBodyBytes) {
        this.caller = caller;
        this.body = body;
        this.context = context;
        this.mostBodyBytes = mostBodyBytes;
    }

    public Caller caller() {
        return caller;
    }

    /** Returns the test of whether the caller may read a subject or topic. */
    public Predicate<String> readable() {
        filtered = true;
        return caller::mayRead;
    }

    /** Returns the items whose subject or topic the caller may read. Call it before counting or paging them. */
    public <T> List<T> readable(List<T> items, Function<T, String> name) {
        Predicate<String> readable = readable();
        return items.stream().filter(item -> readable.test(name.apply(item))).toList();
    }

    boolean wasFiltered() {
        return filtered;
    }

    /** Returns a parameter of the path, decoded. */
    public String path(String name) {
        return context.pathParam(name);
    }

    public boolean isInContext() {
        return context.pathParamMap().containsKey("context");
    }

    /** Returns the registry's context that the path is under, or else the default one. */
    public String context() {
        return isInContext() ? Contexts.parse(path("context")) : Contexts.DEFAULT;
    }

    /** Returns the path's subject with its context, in the one spelling that grants are checked against. */
    public String subject() {
        return Contexts.qualify(context(), path("subject"));
    }

    /** Returns every value of a parameter of the query. */
    public List<String> texts(Parameter parameter) {
        return context.queryParams(parameter.name());
    }

    /** Returns a parameter of the query. An empty one counts as absent. */
    public Optional<String> text(Parameter parameter) {
        return Optional.ofNullable(context.queryParam(parameter.name())).filter(value -> !value.isEmpty());
    }

    public String required(Parameter parameter) {
        return text(parameter).orElseThrow(() -> new HttpError(400, "Give a " + parameter.name()));
    }

    public Optional<String> header(String name) {
        return Optional.ofNullable(context.header(name));
    }

    /** Returns a flag, which is false if absent. Python's clients spell it {@code True}. */
    public boolean flag(Parameter parameter) {
        String value = text(parameter).orElse("false");
        if (!value.equalsIgnoreCase("true") && !value.equalsIgnoreCase("false")) {
            throw wrong(parameter, "true or false", value);
        }
        return value.equalsIgnoreCase("true");
    }

    public Optional<Integer> integer(Parameter parameter) {
        return text(parameter)
                .map(value -> parseInteger(value).orElseThrow(() -> wrong(parameter, "a whole number", value)));
    }

    /** Returns the part of a list that {@link Parameter#OFFSET} and {@link Parameter#LIMIT} ask for. */
    public <T> List<T> page(List<T> items) {
        int from = Math.min(Math.max(0, integer(Parameter.OFFSET).orElse(0)), items.size());
        int limit = integer(Parameter.LIMIT).orElse(-1);
        return items.subList(from, limit < 0 ? items.size() : (int) Math.min((long) from + limit, items.size()));
    }

    /** Parses the JSON body with {@code reader}, whose {@link IllegalArgumentException} becomes a 400 response. */
    public <T> T body(Function<JsonCursor, T> reader) {
        String text = bodyText();
        try {
            JsonCursor cursor = JsonCursor.on(text);
            T value = reader.apply(cursor);
            cursor.finish();
            return value;
        } catch (IllegalArgumentException e) {
            throw new HttpError(400, "Cannot read the request's body: " + e.getMessage());
        }
    }

    /** Returns the body, which must be in UTF-8. */
    public String bodyText() {
        try {
            return UTF_8.newDecoder().decode(ByteBuffer.wrap(bodyBytes())).toString();
        } catch (CharacterCodingException e) {
            throw new HttpError(400, "Cannot read the request's body: it is not UTF-8");
        }
    }

    /** Returns the body, which is empty unless the route {@linkplain Route.Builder#takes takes} one. */
    public byte[] bodyBytes() {
        return body;
    }

    static void requireJsonBody(Context context) {
        String type = context.contentType();
        if (type == null || !BODY_TYPE.matcher(type).matches()) {
            throw new HttpError(
                    415, "Send the body with Content-Type: " + Responses.REGISTRY_JSON + ", or application/json");
        }
    }

    public int mostBodyBytes() {
        return mostBodyBytes;
    }

    public static OptionalInt parseInteger(String text) {
        try {
            return OptionalInt.of(Integer.parseInt(text));
        } catch (NumberFormatException e) {
            return OptionalInt.empty();
        }
    }

    private static HttpError wrong(Parameter parameter, String expected, String value) {
        return new HttpError(400, parameter.name() + " must be " + expected + ", not " + JsonText.quote(value));
    }
}
