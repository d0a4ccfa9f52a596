package dev.tidemark.registry.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidemark.json.JsonCursor;
import dev.tidemark.json.JsonObject;
import dev.tidemark.settings.Settings;
import dev.tidemark.text.JsonText;
import java.net.URLEncoder;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Talks to a schema registry over HTTP. It caches nothing, and is safe for any number of threads. Every call throws
 * {@link RegistryClientException} if the registry refuses it or cannot be reached.
 *
 * <p>It works in the context that its address ends with, as in {@code /contexts/.sales}, and otherwise in the default
 * one. A qualified subject, such as {@code :.sales:orders-value}, reaches into another.
 */
public final class RegistryClient {
    /** Some registries return long lists in pages. A response shorter than this is taken to be the last page. */
    private static final int SHORTEST_PAGE = 1_000;

    private static final int MOST_REFERENCES = 10_000;

    private final Transport transport;

    RegistryClient(Transport transport) {
        this.transport = transport;
    }

    /**
     * Creates a client from the {@link RegistryClientSettings}. It connects on first use.
     *
     * @throws dev.tidemark.settings.SettingException if they are wrong
     */
    public static RegistryClient of(Settings settings) {
        return new RegistryClient(new Transport(settings, System::nanoTime));
    }

    public List<Integer> versions(String subject, boolean deleted) {
        return list("/subjects/" + encodeSubject(subject) + "/versions?deleted=" + deleted, JsonCursor::intValue);
    }

    public RemoteVersion version(String subject, int version, boolean deleted) {
        return transport.get(
                "/subjects/" + encodeSubject(subject) + "/versions/" + version + (deleted ? "?deleted=true" : ""),
                Messages::version);
    }

    public RemoteVersion latest(String subject) {
        return transport.get("/subjects/" + encodeSubject(subject) + "/versions/latest", Messages::version);
    }

    public RemoteSchema schema(int id) {
        return schema(SchemaId.of(id), null);
    }

    /**
     * Returns the schema that a message names.
     *
     * @param subject the message's subject, if it is known. Each context has its own numeric ids, and the registry
     *     picks the context in which this subject has the id.
     */
    public RemoteSchema schema(SchemaId id, @Nullable String subject) {
        String path = id instanceof SchemaId.Guid
                ? "/schemas/guids/" + id
                : "/schemas/ids/" + id + (subject == null ? "" : "?subject=" + encode(subject));
        return transport.get(path, json -> Messages.schema(json, subject == null ? "" : subject));
    }

    /** Returns the subject's latest version whose metadata has all these properties, even a soft-deleted one. */
    public RemoteVersion latestWithMetadata(String subject, Map<String, String> properties) {
        StringBuilder path = new StringBuilder("/subjects/" + encodeSubject(subject) + "/metadata?deleted=true");
        properties.forEach((key, value) -> path.append("&key=" + encode(key) + "&value=" + encode(value)));
        return transport.get(path.toString(), Messages::version);
    }

    /** Returns the id and the GUID of each schema in any context, even a soft-deleted one. It reads all their texts. */
    public Set<SchemaId> schemaIds() {
        Set<SchemaId> ids = new HashSet<>();
        // To a registry without contexts, their wildcard is a prefix that no subject has.
        for (String query : List.of("", "&subjectPrefix=" + encode(":*:"))) {
            for (RemoteVersion version : list("/schemas?deleted=true" + query, Messages::version)) {
                ids.add(SchemaId.of(version.id()));
                Optional.ofNullable(version.schema().guid()).map(SchemaId::of).ifPresent(ids::add);
            }
        }
        return ids;
    }

    /** Returns the numbers of the subject's versions that have this schema id, soft-deleted ones included. */
    public List<Integer> versionsOf(String subject, SchemaId id) {
        if (id instanceof SchemaId.Guid) {
            // The registry lists versions by numeric id only, which a look-up of the schema gives.
            JsonObject body = Messages.of(schema(id, subject));
            String path = "/subjects/" + encodeSubject(subject) + "?deleted=true";
            return ifFound(() -> transport.send("POST", path, body, Messages::id))
                    .map(number -> versionsOf(subject, SchemaId.of(number)))
                    .orElse(List.of());
        }
        // The answer qualifies a subject that the client's address has put in a context.
        return list("/schemas/ids/" + id + "/versions?deleted=true&subject=" + encode(subject), Messages::use).stream()
                .filter(use ->
                        use.getKey().equals(subject) || use.getKey().equals(Messages.contextOf(use.getKey()) + subject))
                .map(Map.Entry::getValue)
                .toList();
    }

    /** Returns the text of a subject's latest upcaster chain. Only Tidemark's registry has them. */
    public String latestChain(String subject) {
        return needed("/subjects/" + encodeSubject(subject) + "/chains/latest", "chain");
    }

    /** Adds a version to the subject unless it has this schema already, and returns the schema's id. */
    public int register(String subject, RemoteSchema schema, boolean normalize) {
        String path = "/subjects/" + encodeSubject(subject) + "/versions" + (normalize ? "?normalize=true" : "");
        return transport.send("POST", path, Messages.of(schema), Messages::id);
    }

    /** Returns the subject's version that has this schema. */
    public Optional<RemoteVersion> lookUp(String subject, RemoteSchema schema, boolean normalize) {
        String path = "/subjects/" + encodeSubject(subject) + (normalize ? "?normalize=true" : "");
        return ifFound(() -> transport.send("POST", path, Messages.of(schema), Messages::version));
    }

    /** Returns the JSON Schema compatibility rule in force for a subject, or empty if none was set explicitly. */
    public Optional<String> jsonRule(String subject) {
        return member("/config/" + encodeSubject(subject) + "?defaultToGlobal=true", "jsonRule");
    }

    /** Sets a subject's rule for JSON Schemas, {@code strict} or {@code tolerant}. Only Tidemark's registry has them. */
    public void setJsonRule(String subject, String rule) {
        transport.send(
                "PUT", "/config/" + encodeSubject(subject), new JsonObject().text("jsonRule", rule), Messages::texts);
    }

    /**
     * Returns the texts of all the schemas that a schema refers to, directly or not, keyed by reference name and in
     * dependency order. If two references share a name, the first one found is kept.
     */
    public Map<String, String> referencedTexts(RemoteSchema schema) {
        record Open(String name, RemoteSchema schema, Iterator<RemoteSchema.Reference> rest) {}
        Map<String, String> texts = new LinkedHashMap<>();
        Set<String> met = new HashSet<>();
        Deque<Open> open = new ArrayDeque<>();
        open.push(new Open("", schema, schema.references().iterator()));
        while (open.size() > 1 || open.element().rest().hasNext()) {
            if (!open.element().rest().hasNext()) {
                Open done = open.pop();
                texts.put(done.name(), done.schema().text());
                continue;
            }
            RemoteSchema.Reference reference = open.element().rest().next();
            if (met.size() > MOST_REFERENCES) {
                throw new RegistryClientException(
                        "A schema at " + this + " refers to more than " + MOST_REFERENCES + " others", 422, 0);
            }
            if (met.add(reference.name())) {
                String context = Messages.contextOf(reference.subject()).isEmpty()
                        ? open.element().schema().context()
                        : "";
                RemoteSchema found = version(context + reference.subject(), reference.version(), true)
                        .schema();
                open.push(new Open(reference.name(), found, found.references().iterator()));
            }
        }
        return texts;
    }

    /** Returns the registry's address, without credentials. */
    @Override
    public String toString() {
        return transport.toString();
    }

    private Optional<String> member(String path, String key) {
        return ifFound(() -> transport.get(path, Messages::texts)).map(texts -> texts.get(key));
    }

    private String needed(String path, String key) {
        return transport.get(path, json -> json.needed(Messages.texts(json).get(key), key));
    }

    /** Reads the answer of a route that has no method here. */
    public <T> T get(String pathAndQuery, Function<JsonCursor, T> reader) {
        return transport.get(pathAndQuery, reader);
    }

    /** Reads all pages of a list. */
    public <T> List<T> list(String path, Function<JsonCursor, T> item) {
        List<T> page = transport.get(path, json -> json.list(item));
        Set<T> items = new LinkedHashSet<>();
        while (items.addAll(page) && page.size() >= SHORTEST_PAGE) {
            page = transport.get(
                    path + (path.contains("?") ? "&" : "?") + "offset=" + items.size(), json -> json.list(item));
        }
        return List.copyOf(items);
    }

    /** Returns empty for the registry's own "not found" codes. A bare 404 means a wrong address, and is thrown. */
    private static <T> Optional<T> ifFound(Supplier<T> request) {
        try {
            return Optional.of(request.get());
        } catch (RegistryClientException e) {
            if (e.errorCode() / 100 == 404) {
                return Optional.empty();
            }
            throw e;
        }
    }

    /** Returns a subject's name as a part of a path or a query. */
    public static String encodeSubject(String subject) {
        if (subject.matches("\\.{0,2}") || !UTF_8.newEncoder().canEncode(subject)) {
            throw new RegistryClientException(
                    "The subject " + JsonText.quote(subject) + " cannot be written in an address", 422, 0);
        }
        return encode(subject);
    }

    private static String encode(String text) {
        return URLEncoder.encode(text, UTF_8).replace("+", "%20");
    }
}
