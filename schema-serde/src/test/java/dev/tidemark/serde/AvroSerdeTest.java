package dev.tidemark.serde;

import static dev.tidemark.serde.LiveRegistry.SHARED;
import static dev.tidemark.serde.LiveRegistry.json;
import static dev.tidemark.serde.LiveRegistry.order;
import static dev.tidemark.serde.LiveRegistry.record;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidemark.registry.client.RemoteSchema;
import dev.tidemark.registry.client.SchemaId;
import dev.tidemark.upcast.UpcastException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericRecord;
import org.apache.kafka.common.errors.SerializationException;
import org.apache.kafka.common.serialization.Deserializer;
import org.apache.kafka.common.serialization.Serializer;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AvroSerdeTest {
    private static final Schema WRITTEN = order("{'name':'note','type':'string'},{'name':'id','type':'int'}");

    @Test
    void aMessageIsByteZeroTheIdAndTheAvro() {
        byte[] message = writer().serialize("wire", record(WRITTEN, "a", 1));
        int id = SHARED.client().latest("wire-value").id();
        assertThat(message)
                .isEqualTo(ByteBuffer.allocate(8)
                        .put((byte) 0)
                        .putInt(id)
                        .put(new byte[] {2, 'a', 2})
                        .array());
        assertThat(reader().deserialize("wire", message)).isEqualTo(record(WRITTEN, "a", 1));
    }

    @Test
    void primitivesAndTombstonesComeBack() {
        for (Object value : List.of("é".repeat(5_000), 1, 2L, 1.5f, 2.5, true, new byte[] {7, 8})) {
            String topic = "plain" + value.getClass().getSimpleName().replace("[]", "s");
            assertThat(reader().deserialize(topic, writer().serialize(topic, value)))
                    .isEqualTo(value);
        }
        assertThat(writer().serialize("plainbytes", ByteBuffer.wrap(new byte[] {7, 8})))
                .hasSize(7)
                .endsWith(7, 8);
        assertThat(writer().serialize("t", null)).isNull();
        assertThat(reader().deserialize("t", (byte[]) null)).isNull();
    }

    @Test
    void aSpecificRecordIsWrittenAndResolved() {
        byte[] old = writer().serialize("old", record(WRITTEN, "a", 7));
        for (Deserializer<?> reader : List.of(
                reader("specific.avro.reader", true),
                reader("specific.avro.value.type", Order.class.getName()),
                SHARED.reader(AvroDeserializer.specific(Order.class)))) {
            Order order = (Order) reader.deserialize("old", old);
            assertThat(List.of(order.id, order.currency)).containsExactly(7L, "EUR");
            byte[] again = writer("avro.remove.java.properties", true).serialize("specific", order);
            assertThat(reader.deserialize("specific", again)).isEqualTo(order);
        }
        assertThat(SHARED.client().latest("specific-value").schema().text()).doesNotContain("avro.java");
    }

    @ParameterizedTest
    @CsvSource({
        "topic, named-key",
        "io.confluent.kafka.serializers.subject.RecordNameStrategy, dev.tidemark.serde.Order",
        "topic-record, named-dev.tidemark.serde.Order"
    })
    void theStrategyNamesTheSubject(String strategy, String subject) {
        Serializer<Object> keys = new AvroSerializer<>();
        keys.configure(SHARED.config("key.subject.name.strategy", strategy), true);
        byte[] message = keys.serialize("named", record(WRITTEN, "a", 1));
        assertThat(SHARED.client().latest(subject).id()).isEqualTo(Prefixes.id(message));
    }

    @Test
    void anUnregisteredOrIncompatibleSchemaIsRefused() {
        Serializer<Object> cautious = writer("auto.register.schemas", "false");
        assertThatThrownBy(() -> cautious.serialize("guarded", record(WRITTEN, "a", 1)))
                .hasMessage("The schema is not registered under guarded-value, and auto.register.schemas is false");
        byte[] message = writer().serialize("guarded", record(WRITTEN, "a", 1));
        assertThat(cautious.serialize("guarded", record(WRITTEN, "a", 1))).isEqualTo(message);
        assertThatThrownBy(() -> writer().serialize("guarded", record(order("{'name':'id','type':'string'}"), "x")))
                .isInstanceOf(SerializationException.class)
                .hasMessageContaining("answered 409");
    }

    @Test
    void aRecordIsWrittenByNameWithTheLatestSchema() {
        int id = SHARED.client().register("latest-value", RemoteSchema.avro(Order.SCHEMA$.toString()), false);
        for (Serializer<Object> writer : List.of(writer("use.latest.version", true), writer("use.schema.id", id))) {
            assertThat(reader().deserialize("latest", writer.serialize("latest", record(WRITTEN, "a", 7))))
                    .isEqualTo(record(Order.SCHEMA$, 7L, "EUR"));
            assertThatThrownBy(() -> writer.serialize("latest", record(order("{'name':'n','type':'int'}"), 1)))
                    .hasMessageContaining("READER_FIELD_MISSING_DEFAULT_VALUE");
        }
        byte[] old = writer().serialize("older", record(WRITTEN, "a", 7));
        assertThat(reader("use.latest.version", true).deserialize("latest", old))
                .isEqualTo(record(Order.SCHEMA$, 7L, "EUR"));
    }

    @Test
    void aUnionOfReferencesCarriesSeveralTypes() {
        SHARED.client().register("part", RemoteSchema.avro(WRITTEN.toString()), false);
        List<RemoteSchema.Reference> parts = List.of(new RemoteSchema.Reference(WRITTEN.getFullName(), "part", 1));
        SHARED.client()
                .register(
                        "union-value",
                        new RemoteSchema("AVRO", json("['long','dev.tidemark.serde.Order']"), parts),
                        false);
        byte[] message = writer("use.latest.version", true).serialize("union", record(WRITTEN, "a", 7));
        assertThat(reader().deserialize("union", message)).isEqualTo(record(WRITTEN, "a", 7));
        assertThat(((Order) reader("specific.avro.reader", true).deserialize("union", message)).id)
                .isEqualTo(7);
    }

    @Test
    void logicalTypesAreConvertedOnRequest() {
        Schema timed = order("{'name':'at','type':{'type':'long','logicalType':'timestamp-millis'}}");
        byte[] message = writer().serialize("timed", record(timed, Instant.ofEpochMilli(5)));
        assertThat(((GenericRecord) reader().deserialize("timed", message)).get(0))
                .isEqualTo(5L);
        assertThat(((GenericRecord)
                                reader("avro.use.logical.type.converters", true).deserialize("timed", message))
                        .get(0))
                .isEqualTo(Instant.ofEpochMilli(5));
    }

    @Test
    void aValueNeverChangesItsScaleInSilence() {
        String field = "{'name':'price','type':{'type':'bytes','logicalType':'decimal','precision':9,'scale':%d}}";
        Schema cents = order(field.formatted(2));
        Schema mills = order(field.formatted(3));
        GenericRecord price = record(cents, new BigDecimal("1.50"));
        byte[] message = writer().serialize("cents", price);
        int millsId = SHARED.client().register("mills-value", RemoteSchema.avro(mills.toString()), false);

        for (ThrowingCallable call : List.<ThrowingCallable>of(
                () -> reader("avro.value.reader.schema", mills).deserialize("cents", message),
                () -> writer("use.schema.id", millsId).serialize("mills", price),
                () -> writer("use.schema.id", millsId, "id.compatibility.strict", false)
                        .serialize("mills", price))) {
            assertThatThrownBy(call)
                    .isInstanceOf(SerializationException.class)
                    .hasMessageContaining("$.price: decimal(9,2) would be misread as decimal(9,3)");
        }

        // As when a version outside a chain is read as the chain's end.
        Function<Integer, PayloadCodec> form = id -> PayloadCodec.of(
                new FetchedSchema(SchemaId.of(id), SHARED.client().schema(id), SHARED.client()));
        byte[] payload = Arrays.copyOfRange(message, Prefixes.SIZE, message.length);
        assertThatThrownBy(() -> form.apply(millsId).adopt(form.apply(Prefixes.id(message)), payload))
                .isInstanceOf(UpcastException.class)
                .hasMessageContaining("$.price: ");
    }

    @Test
    void aFailedWriteLeavesNothingInTheNext() {
        Serializer<Object> writer = writer();
        byte[] good = writer.serialize("failed", record(WRITTEN, "a", 1));
        assertThatThrownBy(() -> writer.serialize("failed", record(WRITTEN, "a", null)))
                .isInstanceOf(SerializationException.class)
                .hasMessageContaining("Order.id");
        assertThat(writer.serialize("failed", record(WRITTEN, "a", 1))).isEqualTo(good);
    }

    @Test
    void aBadMessageGetsItsCause() {
        byte[] good = writer().serialize("bad", record(WRITTEN, "abc", 1));
        int id = Prefixes.id(good);
        int jsonId = SHARED.client().register("bad-json", RemoteSchema.json("{}"), false);
        byte[] hugeString = {-2, -1, -1, -1, 7};
        IdentityHashMap<byte[], String> causes = new IdentityHashMap<>();
        causes.put("{\"id\":1}".getBytes(UTF_8), "does not start with byte 0");
        causes.put(new byte[] {0, 0}, "does not start with byte 0");
        causes.put(Arrays.copyOf(good, 7), "ends too soon");
        causes.put(Prefixes.around(id, hugeString, 5), "ends too soon");
        causes.put(Prefixes.around(999_999, good, 1), "Cannot get schema 999999");
        causes.put(Prefixes.around(jsonId, good, 1), "is of type JSON, not AVRO");
        causes.forEach((message, cause) -> assertThatThrownBy(() -> reader().deserialize("bad", message))
                .isInstanceOf(SerializationException.class)
                .hasMessageContaining(cause));
        for (String name : List.of("total", "id")) {
            Schema wanted = order("{'name':'" + name + "','type':'boolean'}");
            assertThatThrownBy(() -> reader("avro.value.reader.schema", wanted).deserialize("bad", good))
                    .isInstanceOf(SerializationException.class)
                    .hasMessageContaining(": $." + name + ": ");
        }
    }

    @Test
    void aWrongSettingIsNamed() {
        assertThatThrownBy(() -> new AvroSerializer<>().configure(Map.of(), false))
                .hasMessageContaining("schema.registry.url is needed");
        assertThatThrownBy(() -> writer("value.subject.name.strategy", "mine"))
                .hasMessageContaining("topic, record or topic-record");
        assertThatThrownBy(() -> writer("basic.auth.credentials.source", "SASL_INHERIT"))
                .hasMessageContaining("URL or USER_INFO");
        assertThatThrownBy(() -> reader("avro.value.reader.schema", "{"))
                .hasMessageContaining("avro.value.reader.schema")
                .hasMessageNotContaining("Source");
    }

    @Test
    void threadsShareOneSerde() throws Exception {
        Serializer<Object> writer = writer();
        Deserializer<Object> reader = reader();
        List<Callable<Boolean>> trips = IntStream.range(0, 2_000)
                .<Callable<Boolean>>mapToObj(i -> () -> {
                    Object value = i % 2 == 0 ? record(WRITTEN, "n" + i, i) : record(Order.SCHEMA$, (long) i, "c" + i);
                    return value.equals(reader.deserialize("t", writer.serialize("threads" + i % 2, value)));
                })
                .toList();
        ExecutorService threads = Executors.newFixedThreadPool(4);
        try {
            for (Future<Boolean> trip : threads.invokeAll(trips)) {
                assertThat(trip.get()).isTrue();
            }
        } finally {
            threads.shutdown();
        }
    }

    private static Serializer<Object> writer(Object... settings) {
        return SHARED.writer(new AvroSerializer<>(), settings);
    }

    private static Deserializer<Object> reader(Object... settings) {
        return SHARED.reader(new AvroDeserializer<>(), settings);
    }

    @Test
    void anIdWinsOverTheLatestVersionAsInConfluentsSerializers() {
        int first = SHARED.client().register("both-value", RemoteSchema.avro("\"int\""), false);
        SHARED.client().register("both-value", RemoteSchema.avro("\"long\""), false);

        byte[] message =
                writer("use.latest.version", true, "use.schema.id", first).serialize("both", 1);

        assertThat(Prefixes.id(message)).isEqualTo(first);
    }

    @Test
    void aRecordFindsItsSchemaThoughThatWasRegisteredWithReferences() {
        String unit = json("{'type':'fixed','name':'shop.Unit','size':1}");
        String field = "{'name':'unit','type':['null',%s]}";
        SHARED.client().register("unit", RemoteSchema.avro(unit), false);
        Schema inlined = order(field.formatted(unit));
        String referring = json("{'type':'record','name':'dev.tidemark.serde.Order','fields':["
                + field.formatted("'shop.Unit'") + "]}");
        int id = SHARED.client()
                .register(
                        "inlined-value",
                        new RemoteSchema(
                                "AVRO", referring, List.of(new RemoteSchema.Reference("shop.Unit", "unit", 1))),
                        false);

        for (boolean registers : List.of(false, true)) {
            byte[] message = writer("auto.register.schemas", registers).serialize("inlined", record(inlined));
            assertThat(Prefixes.id(message)).isEqualTo(id);
        }
        assertThat(SHARED.client().versions("inlined-value", true)).containsExactly(1);
        assertThatThrownBy(() -> writer("auto.register.schemas", false)
                        .serialize("inlined", record(order(field.formatted(unit.replace("1", "2"))))))
                .hasMessageContaining("not registered");
    }
}
