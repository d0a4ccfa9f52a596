package dev.tidemark.serde;

import dev.tidemark.registry.client.RegistryClient;
import dev.tidemark.registry.client.RegistryClientException;
import dev.tidemark.registry.client.RemoteSchema;
import dev.tidemark.registry.client.RemoteVersion;
import dev.tidemark.registry.client.SchemaId;
import dev.tidemark.text.JsonText;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.AuthenticationException;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.errors.NetworkException;
import org.apache.kafka.common.errors.SerializationException;
import org.jspecify.annotations.Nullable;

/**
 * One serializer's or deserializer's cache of the registry. An id never changes its meaning, so schemas are cached
 * forever, and stay usable while the registry is down. No lock is held during a request, so fetching an unknown id
 * never blocks a thread that needs a cached one.
 *
 * @param <S> a parsed schema
 */
final class SchemaCache<S> {
    private static final System.Logger LOG = System.getLogger(SchemaCache.class.getName());

    private final RegistryClient client;
    private final String type;
    private final SubjectStrategy strategy;
    private final String side;
    private final boolean autoRegister;
    private final boolean normalize;
    private final boolean useLatest;
    private final Map<String, String> latestMetadata;
    private final long latestNanos;
    private final LongSupplier ticker;
    private final DataRules rules;
    private final Function<FetchedSchema, S> parser;
    private final Memo<FetchedSchema, S> parsed = new Memo<>();
    private final Memo<Content, FetchedSchema> distinct = new Memo<>();
    private final Memo<Named, FetchedSchema> byId = new Memo<>();
    private final Memo<Entry, FetchedSchema> own = new Memo<>();
    private final Map<String, Latest> latest = new ConcurrentHashMap<>();
    private final Set<Route> unmigrated = ConcurrentHashMap.newKeySet();

    private record Content(SchemaId id, RemoteSchema schema) {}

    /** The topic is part of an id's meaning, since two topics' subjects may be in different contexts. */
    private record Named(String topic, SchemaId id) {}

    private record Entry(String subject, RemoteSchema schema) {}

    private record Latest(FetchedSchema schema, long asked) {}

    private record Route(String subject, FetchedSchema writer, FetchedSchema reader) {}

    /** Creates a cache of schemas of one type. The ticker gives nanoseconds. */
    SchemaCache(SerdeConfig config, String type, Function<FetchedSchema, S> parser, LongSupplier ticker) {
        this.type = type;
        this.parser = parser;
        this.ticker = ticker;
        client = RegistryClient.of(config.clientSettings());
        rules = new DataRules(config);
        strategy = config.strategy();
        side = config.side();
        autoRegister = config.flag("auto.register.schemas", true);
        normalize = config.flag("normalize.schemas", false);
        latestMetadata = config.pairs("use.latest.with.metadata");
        useLatest = config.flag("use.latest.version", false) || !latestMetadata.isEmpty();
        int seconds = config.number("latest.cache.ttl.sec");
        latestNanos = seconds < 0 ? Long.MAX_VALUE : TimeUnit.SECONDS.toNanos(seconds);
    }

    String subject(String topic, @Nullable String recordName) {
        return strategy.subject(topic, side, recordName);
    }

    FetchedSchema byId(String topic, SchemaId id) {
        return byId.get(new Named(topic, id), named -> fetch(strategy.subjectOfTopic(named.topic(), side), named.id()));
    }

    /** Returns the schema that a message names, unless it has a rule for readers. */
    FetchedSchema writerOf(String topic, SchemaId id) {
        return rules.check(byId(topic, id), DataRules.Use.READ);
    }

    /** Returns the schema, unless it has a rule for writers. */
    FetchedSchema writable(FetchedSchema schema) {
        return rules.check(schema, DataRules.Use.WRITE);
    }

    S parsed(FetchedSchema schema) {
        return parsed.get(schema, parser);
    }

    /**
     * Returns a value's own schema as the subject has it, having registered it if that is allowed. It is fetched back,
     * since the registry may have given it the rules of the subject's config or of the version before.
     */
    FetchedSchema own(String subject, String text, List<RemoteSchema.Reference> references) {
        return own.get(new Entry(subject, new RemoteSchema(type, text, references)), entry -> {
            int id = autoRegister ? register(entry) : lookUp(entry).id();
            return writable(fetch(subject, SchemaId.of(id)));
        });
    }

    /** Returns the version that a subject has a referenced schema as, having registered it if that is allowed. */
    int versionOf(String subject, String text, List<RemoteSchema.Reference> references) {
        Entry entry = new Entry(subject, new RemoteSchema(type, text, references));
        if (autoRegister) {
            register(entry);
        }
        return lookUp(entry).version();
    }

    private int register(Entry entry) {
        return ask(
                "Cannot register the schema under " + JsonText.printable(entry.subject()),
                () -> client.register(entry.subject(), entry.schema(), normalize));
    }

    private RemoteVersion lookUp(Entry entry) {
        String name = JsonText.printable(entry.subject());
        return ask(
                        "Cannot look up the schema under " + name,
                        () -> client.lookUp(entry.subject(), entry.schema(), normalize))
                .orElseThrow(() -> new SerializationException("The schema is not registered under " + name
                        + (autoRegister ? "" : ", and auto.register.schemas is false")));
    }

    /** Returns whether {@code use.latest.version} or {@code use.latest.with.metadata} is set. */
    boolean usesLatest() {
        return useLatest;
    }

    /**
     * Returns a subject's latest version, among those with the configured metadata. If the registry is down, an expired
     * cached one is used.
     */
    FetchedSchema latest(String subject) {
        Latest known = latest.get(subject);
        if (known != null && (latestNanos == Long.MAX_VALUE || ticker.getAsLong() - known.asked() < latestNanos)) {
            return known.schema();
        }
        String failure = "Cannot get the latest version of " + JsonText.printable(subject)
                + (latestMetadata.isEmpty()
                        ? ""
                        : " with the metadata " + JsonText.printable(latestMetadata.toString()));
        FetchedSchema schema;
        try {
            schema = ask(
                    failure,
                    () -> keep(
                            latestMetadata.isEmpty()
                                    ? client.latest(subject)
                                    : client.latestWithMetadata(subject, latestMetadata)));
        } catch (NetworkException e) {
            if (known == null) {
                throw e;
            }
            schema = known.schema();
            LOG.log(System.Logger.Level.WARNING, e.getMessage() + "; going on with schema " + schema.id());
        } catch (SerializationException e) {
            // Metadata that no version has is a fault of the settings, for which no handler should skip messages.
            throw latestMetadata.isEmpty() ? e : new KafkaException(e.getMessage(), e.getCause());
        }
        latest.put(subject, new Latest(schema, ticker.getAsLong()));
        return schema;
    }

    /** Returns the {@link #latest} version to read a writer's messages as, unless that would take a rule. */
    FetchedSchema latestReader(String subject, FetchedSchema writer) {
        FetchedSchema reader = rules.check(latest(subject), DataRules.Use.READ);
        Route route = new Route(subject, writer, reader);
        if (!reader.equals(writer) && !unmigrated.contains(route)) {
            unmigrated.add(
                    ask("Cannot get the versions of " + JsonText.printable(subject), () -> withoutMigrations(route)));
        }
        return reader;
    }

    /** A version's migration rules lead to it from the version before, and back. */
    private Route withoutMigrations(Route route) {
        String subject = route.subject();
        List<Integer> writer = client.versionsOf(subject, route.writer().id());
        List<Integer> reader = client.versionsOf(subject, route.reader().id());
        if (!writer.isEmpty() && !reader.isEmpty()) {
            int from = Collections.max(writer);
            int to = Collections.max(reader);
            for (int number : client.versions(subject, true)) {
                if (number > Math.min(from, to) && number <= Math.max(from, to)) {
                    RemoteVersion step = client.version(subject, number, true);
                    if (step.schema().ruleSet() != null) {
                        rules.check(keep(step), from < to ? DataRules.Use.UPGRADE : DataRules.Use.DOWNGRADE);
                    }
                }
            }
        }
        return route;
    }

    private FetchedSchema fetch(@Nullable String subject, SchemaId id) {
        return ask("Cannot get schema " + id, () -> keep(id, client.schema(id, subject)));
    }

    private FetchedSchema keep(RemoteVersion version) {
        return keep(SchemaId.of(version.id()), version.schema());
    }

    private FetchedSchema keep(SchemaId id, RemoteSchema schema) {
        if (!schema.type().equals(type)) {
            throw new SerializationException(
                    "Schema " + id + " is of type " + JsonText.printable(schema.type()) + ", not " + type);
        }
        return distinct.get(new Content(id, schema), unused -> new FetchedSchema(id, schema, client));
    }

    /**
     * Runs a registry request, and translates its failure to a Kafka exception. Only a fault of the message becomes a
     * {@link SerializationException}, since error handlers skip the messages that cause one.
     */
    static <T> T ask(String what, Supplier<T> request) {
        try {
            return request.get();
        } catch (RegistryClientException e) {
            String message = what + ". " + e.getMessage();
            if (Thread.currentThread().isInterrupted()) {
                throw new InterruptException(message);
            } else if (e.isPassing()) {
                throw new NetworkException(message, e);
            } else if (e.status() == 401) {
                throw new AuthenticationException(message, e);
            } else if (e.status() == 403) {
                throw new AuthorizationException(message, e);
            }
            throw e.errorCode() == 0 && e.status() != 422
                    ? new KafkaException(message, e)
                    : new SerializationException(message, e);
        }
    }
}
