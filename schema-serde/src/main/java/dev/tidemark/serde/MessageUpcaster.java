package dev.tidemark.serde;

import static java.util.Objects.requireNonNull;

import dev.tidemark.registry.client.MessageFrame;
import dev.tidemark.registry.client.RegistryClient;
import dev.tidemark.registry.client.RegistryClientSettings;
import dev.tidemark.registry.client.SchemaId;
import dev.tidemark.settings.SettingException;
import dev.tidemark.text.JsonText;
import dev.tidemark.upcast.Chain;
import dev.tidemark.upcast.ChainException;
import dev.tidemark.upcast.UpcastException;
import dev.tidemark.upcast.Upcaster;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Supplier;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.SerializationException;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.jspecify.annotations.Nullable;

/**
 * Converts Kafka messages of any version to one target version. It takes plain JSON, and JSON or Avro with a schema id.
 * The deserializers use it when {@code upcast.value.version} is set, and it takes the same settings. Thread-safe.
 *
 * <p>A message's version comes from its schema id, else from the Kafka header that the chain names, else from the
 * record. A message that can never be converted causes an {@link UpcastException}; a configuration or registry failure
 * causes a {@link KafkaException}.
 */
public final class MessageUpcaster {
    private static final String VERSION = "upcast.SIDE.version";
    private static final String SUBJECT = "upcast.SIDE.subject";
    private static final String CHAIN_FILE = "upcast.SIDE.chain.file";

    private final int version;
    private final String side;
    private final SubjectStrategy strategy;
    private final WireFormat wire;
    private final DataRules rules;
    private final @Nullable String subject;
    private final @Nullable Upcaster own;
    private final @Nullable UpcastPlanner planner;

    private MessageUpcaster(SerdeConfig config) {
        version = config.number(VERSION);
        side = config.side();
        strategy = config.strategy();
        wire = new WireFormat(config);
        rules = new DataRules(config);
        boolean hasRegistry =
                config.clientSettings().find(RegistryClientSettings.URL).isPresent();
        try {
            Chain chain = config.text(CHAIN_FILE).map(Path::of).map(Chain::read).orElse(null);
            if (chain == null && !hasRegistry) {
                throw new SettingException(config.key(VERSION) + " needs a chain: set " + config.key(CHAIN_FILE)
                        + " or " + RegistryClientSettings.URL.key());
            }
            subject = config.text(SUBJECT).orElse(chain == null ? null : chain.subject());
            planner =
                    hasRegistry ? new UpcastPlanner(RegistryClient.of(config.clientSettings()), chain, version) : null;
            own = hasRegistry ? null : requireNonNull(chain).to(version);
        } catch (ChainException e) {
            throw new SettingException(String.valueOf(e.getMessage()));
        }
    }

    /**
     * Creates an upcaster from a Kafka client's configuration. It connects to the registry on first use.
     *
     * @throws SettingException if the settings are wrong, or name no version
     */
    public static MessageUpcaster of(Map<String, ?> configs, boolean isKey) {
        SerdeConfig config = new SerdeConfig(configs, isKey);
        if (config.number(VERSION) < 0) {
            throw new SettingException("The setting " + config.key(VERSION) + " is needed");
        }
        return new MessageUpcaster(config);
    }

    static @Nullable MessageUpcaster ifWanted(SerdeConfig config) {
        if (config.number(VERSION) >= 0) {
            return new MessageUpcaster(config);
        }
        if (config.text(SUBJECT).isPresent() || config.text(CHAIN_FILE).isPresent()) {
            throw new SettingException("Upcasting needs the wanted version, in " + config.key(VERSION));
        }
        return null;
    }

    /**
     * Returns whether a message names a schema, in its first bytes or in a header.
     *
     * @throws UpcastException if that header is broken
     */
    public boolean isTagged(String topic, Headers headers, byte[] message) {
        return frame(topic, headers, message) != null;
    }

    boolean hasRegistry() {
        return planner != null;
    }

    /** Returns the upcaster for a topic's messages that have no schema id. */
    public Upcaster forPlainJson(String topic) {
        return planner == null ? requireNonNull(own) : planner.forUntagged(subjectOf(topic, null));
    }

    /** Checks that the topic's chain and the wanted version exist, and returns the upcaster. */
    public Upcaster forTopic(String topic) {
        return planner == null ? requireNonNull(own) : planner.check(subjectOf(topic, null));
    }

    /**
     * Converts a message to the wanted version, keeping its format and giving it that version's schema id if it had
     * one, in the same place. A message already at that version is returned as the same array. Otherwise its version and
     * schema id headers are updated too.
     *
     * @throws KafkaException if the message needs converting and its schema or the wanted one has data rules
     */
    @SuppressWarnings("ReferenceEquality")
    public byte[] convert(String topic, Headers headers, byte[] message) {
        MessageFrame frame = frame(topic, headers, message);
        if (frame == null) {
            byte[] converted = convertPlain(topic, headers, message);
            if (converted != message) {
                // Without a registry the new schema is unknown, and the header must not go on naming the old one.
                removeIdHeader(headers);
            }
            return converted;
        }
        UpcastPlan plan = plan(topic, frame.schemaId());
        if (!plan.keepsSchema()) {
            // A chain could move an encrypted field to where no rule decrypts it.
            rules.check(plan.writer().source(), DataRules.Use.WRITE);
            rules.check(plan.wanted().source(), DataRules.Use.WRITE);
        } else if (plan.from().isPresent()) {
            return message;
        }
        byte[] payload = upcast(plan, headers, Payload.of(frame, message));
        UUID guid = plan.wanted().source().remote().guid();
        SchemaId id = frame.schemaId() instanceof SchemaId.Guid && guid != null
                ? SchemaId.of(guid)
                : plan.wanted().id();
        byte[] name = MessageFrame.write(id, List.of());
        removeIdHeader(headers);
        if (frame.isInHeader()) {
            headers.add(wire.headerName(), name);
            return payload;
        }
        return ByteBuffer.allocate(name.length + payload.length)
                .put(name)
                .put(payload)
                .array();
    }

    private void removeIdHeader(Headers headers) {
        if (headers.lastHeader(wire.headerName()) != null) {
            headers.remove(wire.headerName());
        }
    }

    private byte[] upcast(UpcastPlan plan, Headers headers, Payload payload) {
        byte[] converted = guarded(plan, () -> plan.convert(payload.copy(), headers));
        VersionHeader.update(plan.upcaster().chain(), version, headers);
        return converted;
    }

    /** Returns a message at the wanted version as plain JSON, whatever form it came in. */
    public byte[] toJson(String topic, Headers headers, byte[] message) {
        MessageFrame frame = frame(topic, headers, message);
        if (frame == null) {
            return convertPlain(topic, headers, message);
        }
        byte[] payload = Payload.of(frame, message).copy();
        if (planner == null) {
            return convertPlain(topic, headers, payload);
        }
        UpcastPlan plan = plan(topic, frame.schemaId());
        return guarded(plan, () -> plan.wanted().toJson(plan.convert(payload, headers)));
    }

    /** Converts a message with a schema id for a deserializer. */
    Payload forReading(String topic, @Nullable Headers headers, Payload payload) {
        return skippable(topic, () -> {
            if (isStreamsOwn(topic, payload.schemaId())) {
                return payload;
            }
            UpcastPlan plan = plan(topic, payload.schemaId());
            rules.check(plan.writer().source(), DataRules.Use.READ);
            return plan.from().isPresent() && plan.keepsSchema()
                    ? payload
                    : new Payload(plan.wanted().id(), upcast(plan, orNone(headers), payload), 0);
        });
    }

    /** Converts a message to plain JSON for a deserializer. */
    byte[] plainForReading(String topic, @Nullable Headers headers, byte[] message) {
        return skippable(topic, () -> toJson(topic, orNone(headers), message));
    }

    private static Headers orNone(@Nullable Headers headers) {
        return headers == null ? new RecordHeaders() : headers;
    }

    /** A consumer's handlers skip a message on a {@link SerializationException}. */
    private <T> T skippable(String topic, Supplier<T> conversion) {
        try {
            return conversion.get();
        } catch (UpcastException e) {
            throw new SerializationException(
                    "Cannot read a message on " + JsonText.printable(String.valueOf(topic)) + " as version " + version
                            + ": " + e.getMessage(),
                    e);
        }
    }

    /** Without a registry an id in a header means nothing, and the message is taken for plain JSON. */
    private @Nullable MessageFrame frame(String topic, Headers headers, byte[] message) {
        try {
            return wire.find(topic, planner == null ? null : headers, message);
        } catch (SerializationException e) {
            throw new UpcastException(String.valueOf(e.getMessage()), e);
        }
    }

    /**
     * Returns whether this is a value of another subject in an internal topic of Kafka Streams. Streams writes all
     * kinds of values there with the one default serde, so such a value must be passed through unconverted.
     */
    private boolean isStreamsOwn(@Nullable String topic, SchemaId id) {
        return topic != null
                && (topic.endsWith("-changelog") || topic.endsWith("-repartition"))
                && planner != null
                && (subject == null || planner.versionsOf(subject, id).isEmpty());
    }

    @SuppressWarnings("ReferenceEquality")
    private byte[] convertPlain(String topic, Headers headers, byte[] json) {
        Upcaster upcaster = forPlainJson(topic);
        byte[] converted = VersionHeader.convert(upcaster, json, headers);
        if (converted != json) {
            VersionHeader.update(upcaster.chain(), version, headers);
        }
        return converted;
    }

    private UpcastPlan plan(String topic, SchemaId id) {
        if (planner == null) {
            throw new KafkaException("A message carries a schema's id, and to give it that of version " + version
                    + " takes a registry; set " + RegistryClientSettings.URL.key());
        }
        try {
            String known = subject != null ? subject : strategy.subjectOfTopic(topic, side);
            return planner.plan(subjectOf(topic, planner.codec(known, id).recordName()), id);
        } catch (SerializationException e) {
            throw new UpcastException(String.valueOf(e.getMessage()), e);
        }
    }

    private String subjectOf(String topic, @Nullable String recordName) {
        return subject != null ? subject : strategy.subject(topic, side, recordName);
    }

    private interface Conversion {
        byte[] run() throws IOException;
    }

    private static byte[] guarded(UpcastPlan plan, Conversion conversion) {
        try {
            return conversion.run();
        } catch (UpcastException e) {
            throw e;
        } catch (IOException | RuntimeException | StackOverflowError e) {
            // Leave the cause's message out, since a parser's message could quote the payload.
            throw new UpcastException(
                    "it cannot be read with its schema " + plan.writer().id() + " as schema "
                            + plan.wanted().id() + " (" + e.getClass().getSimpleName() + ")",
                    e);
        }
    }
}
