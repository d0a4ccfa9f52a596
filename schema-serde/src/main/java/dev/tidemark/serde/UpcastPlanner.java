package dev.tidemark.serde;

import dev.tidemark.jsonschema.JsonSchemaDocument;
import dev.tidemark.jsonschema.JsonSchemaImport;
import dev.tidemark.registry.client.RegistryClient;
import dev.tidemark.registry.client.RegistryClientException;
import dev.tidemark.registry.client.RemoteSchema;
import dev.tidemark.registry.client.RemoteVersion;
import dev.tidemark.registry.client.SchemaId;
import dev.tidemark.schema.Schema;
import dev.tidemark.text.JsonText;
import dev.tidemark.upcast.Chain;
import dev.tidemark.upcast.ChainException;
import dev.tidemark.upcast.Upcaster;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Supplier;
import org.apache.kafka.common.KafkaException;
import org.jspecify.annotations.Nullable;

/**
 * Fetches and caches the schemas and chains that are needed to upcast a subject's messages. The chain is fetched again
 * for each new schema id, so that the step for a version registered later is found. Thread-safe, with no lock held
 * during a request.
 */
final class UpcastPlanner {
    private record Key(@Nullable String subject, SchemaId id) {}

    private final RegistryClient client;
    private final @Nullable Chain ownChain;
    private final int version;
    private final Memo<Key, PayloadCodec> codecs = new Memo<>();
    private final Memo<Key, List<Integer>> versions = new Memo<>();
    private final Memo<Key, UpcastPlan> plans = new Memo<>();
    private final Memo<String, Upcaster> untagged = new Memo<>();

    UpcastPlanner(RegistryClient client, @Nullable Chain ownChain, int version) {
        this.client = client;
        this.ownChain = ownChain;
        this.version = version;
    }

    /** Returns the codec of a message's schema. The subject, if it is known, picks the context. */
    PayloadCodec codec(@Nullable String subject, SchemaId id) {
        return codecs.get(
                new Key(subject, id),
                unused -> SchemaCache.ask("Cannot get schema " + id, () -> codec(id, client.schema(id, subject))));
    }

    private PayloadCodec codec(SchemaId id, RemoteSchema schema) {
        return PayloadCodec.of(new FetchedSchema(id, schema, client));
    }

    /** Returns the numbers of the subject's versions that have this schema. */
    List<Integer> versionsOf(String subject, SchemaId id) {
        return versions.get(
                new Key(subject, id),
                unused -> SchemaCache.ask(
                        "Cannot get the versions of schema " + id, () -> client.versionsOf(subject, id)));
    }

    UpcastPlan plan(String subject, SchemaId id) {
        return plans.get(new Key(subject, id), unused -> newPlan(subject, id));
    }

    private UpcastPlan newPlan(String subject, SchemaId id) {
        List<Integer> having = versionsOf(subject, id);
        // A plan tells its schemas apart by id, so one that was named by its GUID is fetched by its version.
        PayloadCodec writer =
                id instanceof SchemaId.Guid && !having.isEmpty() ? codecOf(subject, having.get(0)) : codec(subject, id);
        Chain chain = chain(subject);
        int exit = nearest(chain, version);
        OptionalInt from = having.size() == 1 ? OptionalInt.of(nearest(chain, having.get(0))) : OptionalInt.empty();
        boolean entersAsItIs = from.isEmpty() || having.contains(from.getAsInt());
        return new UpcastPlan(
                upcaster(chain, exit),
                from,
                writer,
                entersAsItIs ? writer : codecOf(subject, from.getAsInt()),
                codecOf(subject, exit),
                codecOf(subject, version));
    }

    private static int nearest(Chain chain, int version) {
        return Math.max(chain.firstVersion(), Math.min(chain.lastVersion(), version));
    }

    /** Returns the upcaster for records without a schema id. It knows their versions by the subject's JSON Schemas. */
    Upcaster forUntagged(String subject) {
        return untagged.get(subject, unused -> {
            Chain chain = chain(subject);
            Map<Integer, Schema> schemas = new HashMap<>();
            for (int number : setUp("the versions", subject, () -> client.versions(subject, true))) {
                if (number == nearest(chain, number)) {
                    RemoteSchema remote = remote(subject, number).schema();
                    setUp("version " + number, subject, () -> structure(remote))
                            .ifPresent(schema -> schemas.put(number, schema));
                }
            }
            return upcaster(chain, version).withSchemas(schemas);
        });
    }

    /** Checks that the wanted version exists, and returns the upcaster to the chain's version that is nearest to it. */
    Upcaster check(String subject) {
        codecOf(subject, version);
        Chain chain = chain(subject);
        return upcaster(chain, nearest(chain, version));
    }

    private Optional<Schema> structure(RemoteSchema schema) {
        return schema.type().equals(RemoteSchema.JSON)
                ? Optional.of(JsonSchemaImport.read(
                                JsonSchemaDocument.standalone(schema.text(), client.referencedTexts(schema)))
                        .schema())
                : Optional.empty();
    }

    private PayloadCodec codecOf(String subject, int number) {
        RemoteVersion remote = remote(subject, number);
        return codecs.get(
                new Key(subject, SchemaId.of(remote.id())),
                key -> setUp("version " + number, subject, () -> codec(key.id(), remote.schema())));
    }

    private RemoteVersion remote(String subject, int number) {
        return setUp("version " + number, subject, () -> client.version(subject, number, true));
    }

    private Chain chain(String subject) {
        return ownChain != null
                ? ownChain
                : setUp("the chain", subject, () -> Chain.parse(client.latestChain(subject)));
    }

    private static Upcaster upcaster(Chain chain, int version) {
        try {
            return chain.to(version);
        } catch (ChainException e) {
            throw new KafkaException(e.getMessage(), e);
        }
    }

    /**
     * Runs a registry request for a chain or a version. If that is missing or invalid, the configuration is at fault,
     * so the failure is not a {@code SerializationException}, on which handlers would skip the message.
     */
    private static <T> T setUp(String what, String subject, Supplier<T> request) {
        String failure = "Cannot get " + what + " of the subject " + JsonText.printable(subject);
        return SchemaCache.ask(failure, () -> {
            try {
                return request.get();
            } catch (RegistryClientException e) {
                if (e.status() == 404 || e.status() == 422) {
                    throw new KafkaException(failure + ". " + e.getMessage(), e);
                }
                throw e;
            } catch (ChainException e) {
                throw new KafkaException(failure + ": " + e.getMessage(), e);
            }
        });
    }
}
