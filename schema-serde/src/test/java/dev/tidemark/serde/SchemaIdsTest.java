package dev.tidemark.serde;

import static dev.tidemark.serde.LiveRegistry.SHARED;
import static dev.tidemark.serde.LiveRegistry.json;
import static dev.tidemark.serde.LiveRegistry.order;
import static dev.tidemark.serde.LiveRegistry.record;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidemark.registry.SchemaDefinition;
import dev.tidemark.registry.client.MessageFrame;
import dev.tidemark.registry.client.RegistryClient;
import dev.tidemark.registry.client.RemoteSchema;
import dev.tidemark.registry.client.SchemaId;
import dev.tidemark.settings.SettingException;
import dev.tidemark.settings.Settings;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.avro.Schema;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.SerializationException;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.apache.kafka.common.serialization.Deserializer;
import org.apache.kafka.common.serialization.Serializer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Which schema a message names, and where: headers, contexts, metadata and normalizing. */
@Timeout(120)
class SchemaIdsTest {
    private static final String HEADER = "__value_schema_id";
    private static final String PLACE = "value.schema.id.serializer";
    private static final String URL = "schema.registry.url";

    private final String topic = "t" + UUID.randomUUID();
    private final String subject = topic + "-value";
    private final RecordHeaders headers = new RecordHeaders();

    private byte[] guidOf(int version) {
        UUID guid = SHARED.client().version(subject, version, false).schema().guid();
        return ByteBuffer.allocate(17)
                .put((byte) 1)
                .putLong(guid.getMostSignificantBits())
                .putLong(guid.getLeastSignificantBits())
                .array();
    }

    @Test
    void aGuidGoesInTheHeaderAndThePayloadIsBare() {
        Serializer<Object> out = SHARED.writer(
                new AvroSerializer<>(), PLACE, "io.confluent.kafka.serializers.schema.id.HeaderSchemaIdSerializer");
        // The payload looks like a prefix.
        byte[] value = {0, 0, 0, 0, 1, 9};
        byte[] message = out.serialize(topic, headers.add(HEADER, new byte[] {7}), value);

        assertThat(message).isEqualTo(value);
        assertThat(headers.headers(HEADER))
                .singleElement()
                .satisfies(header -> assertThat(header.value()).isEqualTo(guidOf(1)));
        assertThat(SHARED.reader(new AvroDeserializer<>()).deserialize(topic, headers, message))
                .isEqualTo(value);

        headers.setReadOnly();
        assertThat(out.serialize(topic, headers, value))
                .as("a record that is sent again")
                .isEqualTo(value);
        assertThatThrownBy(() -> out.serialize(topic, value))
                .isExactlyInstanceOf(KafkaException.class)
                .hasMessageContaining("call serialize(topic, headers, value)");
    }

    @Test
    void aForwardedHeaderDoesNotOutliveItsPayload() {
        SHARED.writer(new AvroSerializer<>(), PLACE, "header").serialize(topic + "-in", headers, 1L);
        Headers stale = new RecordHeaders(headers.toArray());
        byte[] message = SHARED.writer(new AvroSerializer<>()).serialize(topic, headers, "text");

        assertThat(headers).isEmpty();
        assertThat(SHARED.reader(new AvroDeserializer<>(), "value.schema.id.deserializer", "prefix")
                        .deserialize(topic, stale, message))
                .isEqualTo("text");
    }

    @Test
    void aStateStoreIsNotMisledByTheHeadersOfTheRecordInProcess() {
        Serializer<Object> out = SHARED.writer(new AvroSerializer<>(), PLACE, "header");
        out.serialize(topic, headers, 1L);
        String store = topic + "-counts-changelog";
        byte[] stored = out.serialize(store, headers, "text");

        assertThat(headers.lastHeader(HEADER).value()).isEqualTo(guidOf(1));
        assertThat(SHARED.reader(new AvroDeserializer<>()).deserialize(store, headers, stored))
                .isEqualTo("text");
    }

    @Test
    void aBrokenOrUnknownHeaderIsAFaultOfTheMessage() {
        Deserializer<Object> in = SHARED.reader(new JsonSchemaDeserializer<>());
        byte[] unknown = new byte[17];
        unknown[0] = 1;
        Map.of("holds neither", new byte[] {1, 7}, "Cannot get schema 00000000-0000-", unknown)
                .forEach((cause, header) -> assertThatThrownBy(
                                () -> in.deserialize(topic, new RecordHeaders().add(HEADER, header), new byte[] {'1'}))
                        .isInstanceOf(SerializationException.class)
                        .hasMessageContaining(cause));
    }

    @Test
    void aMessageWithAGuidIsUpcastAndKeepsItsForm() {
        List<byte[]> bare = OrderVersions.register(topic, SchemaDefinition.AVRO).stream()
                .map(message -> Arrays.copyOfRange(message, Prefixes.SIZE, message.length))
                .toList();
        Deserializer<OrderVersions.Three> in =
                SHARED.reader(AvroDeserializer.javaRecord(OrderVersions.Three.class), "upcast.value.version", 3);
        Deserializer<OrderVersions.Three> plain = SHARED.reader(AvroDeserializer.javaRecord(OrderVersions.Three.class));
        MessageUpcaster upcaster = MessageUpcaster.of(SHARED.config("upcast.value.version", 3), false);

        for (int i = 0; i < 3; i++) {
            Headers named = new RecordHeaders().add(HEADER, guidOf(i + 1));
            assertThat(in.deserialize(topic, named, bare.get(i))).isEqualTo(OrderVersions.AS_THREE.get(i));
            byte[] converted = upcaster.convert(topic, named, bare.get(i));
            assertThat(named.lastHeader(HEADER).value()).isEqualTo(guidOf(3));
            assertThat(plain.deserialize(topic, named, converted)).isEqualTo(OrderVersions.AS_THREE.get(i));
        }
    }

    @Test
    void oneIdMeansAnotherSchemaInEachContext() {
        byte[] text = SHARED.writer(new AvroSerializer<>(), URL, context("a")).serialize(topic + "a", "text");
        byte[] number = SHARED.writer(new AvroSerializer<>(), URL, context("b")).serialize(topic + "b", 5L);
        Deserializer<Object> anywhere = SHARED.reader(new AvroDeserializer<>());

        assertThat(List.of(Prefixes.id(text), Prefixes.id(number))).containsOnly(1);
        assertThat(anywhere.deserialize(topic + "a", text)).isEqualTo("text");
        assertThat(anywhere.deserialize(topic + "b", number)).isEqualTo(5L);
        assertThat(SHARED.reader(new AvroDeserializer<>(), URL, context("b")).deserialize("renamed", number))
                .isEqualTo(5L);
        assertThatThrownBy(() -> SHARED.writer(new AvroSerializer<>(), "context.name.strategy", "com.shop.ByTeam"))
                .isInstanceOf(SettingException.class)
                .hasMessageContaining("/contexts/.NAME");
    }

    @Test
    void aReferenceStaysInItsSchemasContext() {
        String part = topic + "-part";
        String size = "{'type':'enum','name':'Size','symbols':['%s']}";
        SHARED.client().register(part, RemoteSchema.avro(json(size.formatted("OUTSIDE"))), false);
        RegistryClient inside = RegistryClient.of(Settings.of(Map.of(URL, context("a"))));
        inside.register(part, RemoteSchema.avro(json(size.formatted("INSIDE"))), false);
        RemoteSchema sizes = new RemoteSchema(
                RemoteSchema.AVRO,
                json("{'type':'array','items':'Size'}"),
                List.of(new RemoteSchema.Reference("Size", part, 1)));
        byte[] payload = {2, 0, 0};
        byte[] message = Prefixes.around(inside.register(subject, sizes, false), payload, payload.length);
        byte[] guid =
                MessageFrame.write(SchemaId.of(inside.latest(subject).schema().guid()), List.of());

        for (String url : List.of(context("a"), SHARED.server.uri().toString())) {
            Deserializer<Object> in = SHARED.reader(new AvroDeserializer<>(), URL, url);
            assertThat(in.deserialize(topic, message)).hasToString("[INSIDE]");
            assertThat(in.deserialize(topic, new RecordHeaders().add(HEADER, guid), payload))
                    .hasToString("[INSIDE]");
        }
    }

    private String context(String name) {
        return SHARED.server.uri().resolve("/contexts/." + topic + name).toString();
    }

    @Test
    void theLatestVersionWithTheMetadataIsWrittenAndRead() {
        List<Schema> versions = List.of(
                order("{'name':'id','type':'int'}"),
                order("{'name':'id','type':'long'}"),
                order("{'name':'id','type':'double'}"));
        int[] ids = new int[3];
        for (int i = 0; i < 3; i++) {
            String metadata = json("{'properties':{'major':'" + (i < 2 ? 1 : 2) + "','team':'a&b c'}}");
            ids[i] = SHARED.client()
                    .register(
                            subject,
                            RemoteSchema.avro(versions.get(i).toString()).withMetadata(metadata),
                            false);
        }
        String key = "use.latest.with.metadata";
        byte[] message = SHARED.writer(new AvroSerializer<>(), key, "major=1, team=a&b c", "use.latest.version", true)
                .serialize(topic, record(versions.get(0), 7));

        assertThat(Prefixes.id(message)).isEqualTo(ids[1]);
        assertThat(SHARED.reader(new AvroDeserializer<>(), key, Map.of("major", 2))
                        .deserialize(topic, message))
                .isEqualTo(record(versions.get(2), 7.0));
        assertThatThrownBy(() ->
                        SHARED.writer(new AvroSerializer<>(), key, "major=3").serialize(topic, 1))
                .isExactlyInstanceOf(KafkaException.class)
                .hasMessageContaining("with the metadata {major=3}");
        assertThatThrownBy(() -> SHARED.writer(new AvroSerializer<>(), key, "major"))
                .hasMessageContaining("KEY=VALUE");
    }

    @Test
    void normalizingGivesOneIdToTwoOrdersOfAProperty() {
        Serializer<Object> out = SHARED.writer(new AvroSerializer<>(), "normalize.schemas", true);
        Serializer<Object> finder =
                SHARED.writer(new AvroSerializer<>(), "normalize.schemas", true, "auto.register.schemas", false);
        byte[] first = out.serialize(topic, record(order("{'name':'n','type':'int','x':{'b':1,'a':2}}"), 1));

        assertThat(finder.serialize(topic, record(order("{'name':'n','type':'int','x':{'a':2,'b':1}}"), 1)))
                .isEqualTo(first);
    }
}
