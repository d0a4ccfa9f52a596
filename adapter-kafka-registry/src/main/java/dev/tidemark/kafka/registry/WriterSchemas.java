package dev.tidemark.kafka.registry;

import dev.tidemark.activity.SchemaLabel;
import dev.tidemark.concurrent.Threads;
import dev.tidemark.registry.client.RegistryClient;
import dev.tidemark.registry.client.RegistryClientException;
import dev.tidemark.registry.client.RemoteSchema;
import dev.tidemark.registry.client.SchemaId;
import dev.tidemark.text.Failures;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The schemas that have been fetched. An id never changes its meaning, so they are kept for good, and stay usable while the
 * registry is down. Each context of a registry has its own ids, and the topic picks the context, so they are kept by topic.
 * Any thread may {@link #find}; all requests are made on the one thread of {@link #fetcher}.
 */
final class WriterSchemas {
    /** Confluent's code for a schema that does not exist. A bare 404 comes from a wrong address. */
    private static final int SCHEMA_NOT_FOUND = 40403;

    private static final int NOT_FOUND = 404;

    record Known(SchemaLabel label, PayloadFormat format) {}

    private final RegistryClient client;
    private final Map<String, Map<SchemaId, Known>> byTopic = new ConcurrentHashMap<>();
    private final Map<RemoteSchema, PayloadFormat> parsed = new HashMap<>();
    private final ThreadPoolExecutor fetcher = new ThreadPoolExecutor(
            0, 1, 5, TimeUnit.SECONDS, new LinkedBlockingQueue<>(), Threads.daemons("tidemark-schemas"));

    WriterSchemas(RegistryClient client) {
        this.client = client;
    }

    Executor fetcher() {
        return fetcher;
    }

    @Nullable
    Known find(String topic, SchemaId id) {
        return byTopic.getOrDefault(topic, Map.of()).get(id);
    }

    /**
     * Fetches a schema unless it is known, and returns false if the registry says that it has none of that id.
     *
     * @throws RegistryClientException for any other answer, or none
     */
    boolean fetch(String topic, SchemaId id) {
        if (find(topic, id) != null) {
            return true;
        }
        RemoteSchema schema = ask(topic, id);
        if (schema != null) {
            Known known = new Known(
                    new SchemaLabel(id.toString(), schema.type()), parsed.computeIfAbsent(schema, this::parse));
            byTopic.computeIfAbsent(topic, unused -> new ConcurrentHashMap<>()).put(id, known);
        }
        return schema != null;
    }

    private @Nullable RemoteSchema ask(String topic, SchemaId id) {
        try {
            return client.schema(id, topic + "-value");
        } catch (RegistryClientException e) {
            if (e.errorCode() == SCHEMA_NOT_FOUND) {
                return null;
            } else if (e.status() == NOT_FOUND && id instanceof SchemaId.Guid) {
                // A registry from before GUIDs has no such route. It does know this one, unless the address is wrong.
                ask(topic, SchemaId.of(Integer.MAX_VALUE));
                return null;
            }
            throw e;
        }
    }

    /** Returns a test that is true only of ids that the registry does not have now. It is never true if the registry lists none. */
    Predicate<SchemaId> listAbsent() {
        Set<SchemaId> listed;
        try {
            listed = client.schemaIds();
        } catch (RegistryClientException e) {
            return id -> false;
        }
        // A lower number may be of a schema that the list leaves out, so it is still asked for.
        int highest = listed.stream()
                .mapToInt(id -> id instanceof SchemaId.Numeric numeric ? numeric.number() : 0)
                .max()
                .orElse(Integer.MAX_VALUE);
        boolean hasGuids = listed.stream().anyMatch(SchemaId.Guid.class::isInstance);
        return id ->
                id instanceof SchemaId.Numeric numeric ? numeric.number() > highest : hasGuids && !listed.contains(id);
    }

    /** A schema that can never be used has its messages rejected, since waiting for it would hold its partitions for ever. */
    private PayloadFormat parse(RemoteSchema schema) {
        try {
            return switch (schema.type()) {
                case RemoteSchema.JSON ->
                    (frame, message, end, output) ->
                            ByteBuffer.wrap(message, frame.payloadStart(), end - frame.payloadStart());
                case RemoteSchema.AVRO -> AvroPayloads.of(schema.text(), client.referencedTexts(schema));
                case RemoteSchema.PROTOBUF -> ProtobufPayloads.of(schema.text(), client.referencedTexts(schema));
                default -> unusable("only Avro, Protobuf and JSON Schema are decoded");
            };
        } catch (IllegalArgumentException e) {
            return unusable(Failures.describe(e));
        } catch (RegistryClientException e) {
            if (e.errorCode() / 100 != NOT_FOUND) {
                throw e;
            }
            return unusable("a schema that it refers to is gone. " + Failures.describe(e));
        }
    }

    private static PayloadFormat unusable(String why) {
        return (frame, message, end, output) -> {
            throw new IOException(why);
        };
    }
}
