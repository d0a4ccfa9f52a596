package dev.tidemark.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.CodedOutputStream;
import com.google.protobuf.Timestamp;
import dev.tidemark.history.ProducerHistory;
import dev.tidemark.kafka.KafkaSource;
import dev.tidemark.kafka.registry.RegistryDecoder;
import dev.tidemark.monitor.RecordSource;
import dev.tidemark.monitor.SchemaMonitor;
import dev.tidemark.registry.client.MessageFrame;
import dev.tidemark.registry.client.RegistryClient;
import dev.tidemark.registry.client.RemoteSchema;
import dev.tidemark.registry.client.SchemaId;
import dev.tidemark.server.TidemarkServer;
import dev.tidemark.settings.Settings;
import dev.tidemark.store.SchemaStore;
import dev.tidemark.testkit.KafkaBroker;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.apache.avro.io.BinaryEncoder;
import org.apache.avro.io.EncoderFactory;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.internals.RecordHeader;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Topics whose messages name a registry's schemas, on a real broker and a real registry. */
@Timeout(120)
class SchemaTopicsTest {
    private static final String PLACE = """
            {"type":"record","name":"Place","fields":[{"name":"city","type":"string"}]}""";
    private static final String ORDER = """
            {"type":"record","name":"Order","fields":[{"name":"id","type":"long"},{"name":"app","type":"string"},
             {"name":"at","type":{"type":"long","logicalType":"timestamp-millis"}},
             {"name":"total","type":["null","int"]},{"name":"place","type":"Place"}]}""";
    private static final String PROTO = """
            syntax = "proto3";
            import "google/protobuf/timestamp.proto";
            message Other { bool unused = 1; }
            message Order { int64 id = 1; string app = 2; optional int32 total = 3; google.protobuf.Timestamp at = 4; }
            """;
    private static final long START = Instant.parse("2026-01-05T10:00:00Z").toEpochMilli();

    private static KafkaBroker broker;
    private static Admin admin;
    private static KafkaProducer<byte[], byte[]> producer;
    private static TidemarkServer registry;
    private static RegistryClient client;
    private static SchemaId avro;
    private static SchemaId proto;
    private static SchemaId protoGuid;
    private static SchemaId json;

    @TempDir
    Path folder;

    private RegistryProxy proxy;

    @BeforeAll
    static void start() {
        broker = KafkaBroker.builder().setting("log.retention.ms", "-1").start();
        admin = Admin.create(Map.of("bootstrap.servers", broker.bootstrapServers()));
        producer = new KafkaProducer<>(
                Map.of("bootstrap.servers", broker.bootstrapServers(), "max.in.flight.requests.per.connection", 1),
                new ByteArraySerializer(),
                new ByteArraySerializer());
        Settings settings = Settings.of(Map.of("store.type", "HASH", "server.port", "0"));
        registry = TidemarkServer.builder(SchemaStore.open(settings))
                .settings(settings)
                .start();
        client = RegistryClient.of(
                Settings.of(Map.of("schema.registry.url", registry.uri().toString())));
        register("place", RemoteSchema.avro(PLACE));
        avro = register(
                "avro", new RemoteSchema("AVRO", ORDER, List.of(new RemoteSchema.Reference("Place", "place", 1))));
        proto = register("proto", new RemoteSchema("PROTOBUF", PROTO, List.of()));
        protoGuid = SchemaId.of(client.latest("proto").schema().guid());
        json = register("json", RemoteSchema.json("{\"type\":\"object\"}"));
    }

    @AfterAll
    static void stop() {
        producer.close();
        admin.close();
        registry.close();
        broker.close();
    }

    @BeforeEach
    void startProxy() throws IOException {
        proxy = new RegistryProxy(registry.uri());
    }

    @AfterEach
    void stopProxy() {
        proxy.close();
    }

    @Test
    void everyFormatInOneTopicIsWatchedAndBlamedAndLanded() throws Exception {
        create("mixed");
        for (int i = 0; i < 3000; i += 5) {
            send("mixed", i, framed(avro, avroOrder(i, "till")));
            send("mixed", i + 1, framed(proto, protoOrder(i + 1, "web", true), 1));
            send("mixed", i + 2, protoOrder(i + 2, "phone", i < 1500), header(protoGuid, 1));
            send("mixed", i + 3, framed(json, jsonOrder(i + 3, "till")));
            send("mixed", i + 4, jsonOrder(i + 4, "web"));
        }
        send("mixed", 3000, null);
        producer.flush();

        Run landed = run(
                "land",
                "mixed",
                "--once",
                "--store",
                folder.resolve("store"),
                "--set=producer.field=$.app",
                "--table=db.t",
                "--warehouse",
                folder.resolve("warehouse"),
                "--hint=$.at=timestamp");

        assertThat(landed.result())
                .contains("id: integer", "city: string", "at: timestamp")
                .contains("FIELD_ABSENT producer \"phone\": $.total", "mixed, partition 0, offset 1502")
                .containsOnlyOnce("raised");
        assertThat(landed.err())
                .contains("3,000 records, 0 rejected, 1 tombstone", "Added 3,000 rows")
                .doesNotContain("_rescued");
        assertThat(proxy.requests).as("four ids and one reference").hasSize(5);
        assertThat(Run.of("producers", "mixed", "--store", folder.resolve("store"))
                        .result()
                        .lines())
                .filteredOn(line -> !line.contains("$."))
                .map(line -> line.replaceFirst(", last at.*", ""))
                .containsExactly(
                        "phone  600 records",
                        "  schema " + protoGuid + " (PROTOBUF)  600 records",
                        "till  1,200 records",
                        "  schema " + json + " (JSON)  600 records",
                        "  schema " + avro + " (AVRO)  600 records",
                        "web  1,200 records",
                        "  no schema  600 records",
                        "  schema " + proto + " (PROTOBUF)  600 records");
        assertThat(Run.of(
                                "blame",
                                "mixed",
                                "--incident=1",
                                "--fetch",
                                "--store",
                                folder.resolve("store"),
                                "--bootstrap-servers",
                                broker.bootstrapServers(),
                                "--registry",
                                proxy.url())
                        .result())
                .contains("{\"id\":1502,\"app\":\"phone\",\"at\":\"2026-01-05T10:25:02.000000000Z\"}");

        send("mixed", 3001, framed(avro, avroOrder(3001, "till")));
        producer.flush();
        run("watch", "mixed", "--once", "--store", folder.resolve("store"), "--set=producer.field=$.app")
                .result();
        assertThat(Run.of("producers", "mixed", "--format=json", "--store", folder.resolve("store"))
                        .result())
                .contains("\"schemas\":[{\"id\":\"" + avro
                        + "\",\"type\":\"AVRO\",\"records\":601,\"lastSeen\":\"2026-01-05T10:50:01.000Z\"},");
    }

    @Test
    void checkHoldsDecodedMessagesAgainstAContract() throws Exception {
        create("checked");
        send("checked", 0, framed(avro, avroOrder(0, "till")));
        send("checked", 1, protoOrder(1, "web", true), header(proto, 1));
        producer.flush();
        Path contract =
                Files.writeString(folder.resolve("contract.json"), "{\"properties\":{\"app\":{\"enum\":[\"till\"]}}}");

        Run check = Run.of(
                "check",
                "--contract=" + contract,
                "--bootstrap-servers=" + broker.bootstrapServers(),
                "--topic=checked",
                "--set=topic.registry.url=" + proxy.url());

        assertThat(check.exit()).isEqualTo(ExitCode.FINDING);
        assertThat(check.out()).contains("$.app", "offset 1");
        assertThat(check.err()).contains("2 records, 0 rejected");
    }

    @Test
    void withoutARegistryTheFlagIsNamedAndNoDecoderIsLoaded() throws Exception {
        create("bare");
        send("bare", 0, framed(avro, avroOrder(0, "till")));
        send("bare", 1, protoOrder(1, "web", true), header(proto, 1));
        send("bare", 2, framed(json, jsonOrder(2, "web")));
        producer.flush();

        try (Launched infer = new Launched(
                folder,
                "256m",
                Map.of("JDK_JAVA_OPTIONS", "-verbose:class"),
                "infer",
                "--bootstrap-servers",
                broker.bootstrapServers(),
                "--topic",
                "bare")) {
            Run run = infer.finish();

            assertThat(run.err())
                    .contains(
                            "1 record, 2 rejected",
                            "which infer, watch and land read with --registry URL",
                            "give infer, watch or land --registry URL");
            assertThat(run.result()
                            .lines()
                            .filter(line -> line.matches(
                                    ".*] (org.apache.avro|com.google.protobuf|dev.tidemark.kafka.registry)\\..*")))
                    .isEmpty();
            assertThat(run.out()).contains("dev.tidemark.kafka.KafkaSource source");
        }
    }

    @Test
    void unknownIdsAndCorruptPayloadsAreMalformedAndCostFewRequests() throws Exception {
        create("broken");
        Random random = new Random(1);
        send("broken", 0, framed(SchemaId.of(999), avroOrder(0, "till")));
        send("broken", 1, framed(avro, Arrays.copyOf(avroOrder(1, "till"), 4)));
        send("broken", 2, jsonOrder(2, "web"), new RecordHeader(MessageFrame.VALUE_HEADER, new byte[] {7}));
        for (int i = 0; i < 1000; i++) {
            send("broken", 3, framed(SchemaId.of(999), avroOrder(0, "till")));
            send("broken", 3, framed(SchemaId.of(random.nextInt()), avroOrder(0, "till")));
            send("broken", 3, framed(SchemaId.of(new UUID(random.nextLong(), 0)), avroOrder(0, "till")));
            send("broken", 3, framed(proto, protoOrder(3, "web", true), 9));
        }
        send("broken", 4, framed(json, jsonOrder(4, "web")));
        producer.flush();

        Run run = run("infer", "broken", "--strict");

        assertThat(run.exit()).isEqualTo(1);
        assertThat(run.err())
                .contains("1 record, 4,003 rejected (4,003 malformed)")
                .containsPattern("partition 0, offset 0.*schema 999, which the registry does not have")
                .containsPattern("partition 0, offset 1.*schema " + avro + " \\(AVRO\\): it ends too soon")
                .containsPattern("partition 0, offset 2.*its schema id header");
        assertThat(proxy.requests).hasSizeLessThan(30).containsOnlyOnce("/schemas/ids/999");
    }

    @Test
    void aRunThatCannotGetASchemaFailsAndTheNextReadsEverything() throws Exception {
        create("refused");
        send("refused", 0, framed(avro, avroOrder(0, "till")));
        send("refused", 1, jsonOrder(1, "web"));
        producer.flush();
        Object[] flags = {"--once", "--store", folder.resolve("store")};

        for (int status : new int[] {503, 401, 404}) {
            proxy.refusal = status;
            Run run = run("watch", "refused", flags);

            assertThat(run.exit()).isEqualTo(3);
            assertThat(run.err())
                    .contains("error: Cannot get schema " + avro + " for refused", "answered " + status)
                    .doesNotContain("malformed", "Unexpected");
        }
        proxy.refusal = 0;
        assertThat(run("watch", "refused", flags).err()).contains("2 records, 0 rejected");
    }

    @Test
    void aWatchWaitsOutAnOutageWhileOtherTopicsGoOnAndAsksAgainForAnIdThatWasUnknown() throws Exception {
        create("live-avro");
        create("live-plain");
        Settings settings = Settings.of(Map.of(
                "store.type", "HASH",
                "kafka.bootstrap.servers", broker.bootstrapServers(),
                "kafka.fetch.max.wait.ms", "20",
                "topic.pattern", "live-.*",
                "topic.registry.url", proxy.url(),
                "max.retries", "0"));
        proxy.refusal = 503;
        send("live-avro", 0, jsonOrder(0, "web"));
        send("live-avro", 1, framed(avro, avroOrder(1, "till")));
        send("live-avro", 2, jsonOrder(2, "web"));
        KafkaSource source = KafkaSource.of(settings, RegistryDecoder.of(settings));
        try (SchemaStore store = SchemaStore.open(settings);
                SchemaMonitor monitor =
                        SchemaMonitor.builder(store).settings(settings).build()) {
            CompletableFuture<Void> watch = CompletableFuture.runAsync(
                    () -> source.watch(monitor, RecordSource.Until.STOPPED), work -> new Thread(work).start());
            try {
                await(watch, () -> proxy.requests.size() >= 2);
                send("live-plain", 0, jsonOrder(0, "web"));
                await(watch, () -> source.summary().records() >= 2);
                assertThat(source.summary().records()).isEqualTo(2);

                proxy.refusal = 0;
                await(watch, () -> source.summary().records() == 4);
                assertThat(source.summary().rejectedRecords()).isZero();

                SchemaId next = SchemaId.of(((SchemaId.Numeric) json).number() + 1);
                send("live-avro", 3, framed(next, jsonOrder(3, "web")));
                await(watch, () -> source.summary().rejectedRecords() == 1);
                assertThat(register("late", RemoteSchema.json("{}"))).isEqualTo(next);
                send("live-avro", 4, framed(next, jsonOrder(4, "web")));
                await(watch, () -> source.summary().records() + source.summary().rejectedRecords() == 6);
            } finally {
                source.stop();
                watch.join();
            }
            assertThat(ProducerHistory.read(store, "live-avro")
                            .producers()
                            .get(0)
                            .schemas())
                    .extracting(use -> use.schema().type() + use.records())
                    .containsExactly("JSON1", "2", "AVRO1");
        }
    }

    @Test
    void theFlagIsForKafkaAndItsPasswordIsNeverShown() throws Exception {
        assertThat(Run.of("infer", "--registry", proxy.url(), Run.ROOT.resolve("examples/shop"))
                        .err())
                .contains("--registry is for Kafka");
        assertThat(Run.of(
                                "infer",
                                "--bootstrap-servers",
                                broker.bootstrapServers(),
                                "--topic=t",
                                "--registry=ftp://ops:hunter22@localhost")
                        .err())
                .contains("--registry")
                .doesNotContain("hunter22");
    }

    private static void await(CompletableFuture<Void> watch, BooleanSupplier condition) throws InterruptedException {
        while (!condition.getAsBoolean()) {
            assertThat(watch).isNotDone();
            Thread.sleep(10);
        }
    }

    private Run run(String command, String topic, Object... more) {
        return Run.of(Stream.concat(
                        Stream.of(
                                command,
                                "--bootstrap-servers",
                                broker.bootstrapServers(),
                                "--topic",
                                topic,
                                "--registry",
                                proxy.url(),
                                "--set=max.retries=0",
                                "--set=kafka.fetch.max.wait.ms=20"),
                        Stream.of(more))
                .toArray());
    }

    private static SchemaId register(String subject, RemoteSchema schema) {
        return SchemaId.of(client.register(subject, schema, false));
    }

    private static void create(String topic) throws Exception {
        admin.createTopics(List.of(new NewTopic(topic, 1, (short) 1))).all().get();
    }

    private static void send(String topic, int second, byte[] value, Header... headers) {
        var unused =
                producer.send(new ProducerRecord<>(topic, 0, START + 1000L * second, null, value, List.of(headers)));
    }

    private static Header header(SchemaId id, Integer... indexes) {
        return new RecordHeader(MessageFrame.VALUE_HEADER, MessageFrame.write(id, List.of(indexes)));
    }

    private static byte[] framed(SchemaId id, byte[] payload, Integer... indexes) {
        byte[] prefix = MessageFrame.write(id, List.of(indexes));
        return ByteBuffer.allocate(prefix.length + payload.length)
                .put(prefix)
                .put(payload)
                .array();
    }

    private static byte[] avroOrder(int id, String app) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        BinaryEncoder out = EncoderFactory.get().directBinaryEncoder(bytes, null);
        out.writeLong(id);
        out.writeString(app);
        out.writeLong(START + 1000L * id);
        out.writeIndex(1);
        out.writeInt(25);
        out.writeString("Oslo");
        return bytes.toByteArray();
    }

    private static byte[] protoOrder(int id, String app, boolean withTotal) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        CodedOutputStream out = CodedOutputStream.newInstance(bytes);
        out.writeInt64(1, id);
        out.writeString(2, app);
        if (withTotal) {
            out.writeInt32(3, 25);
        }
        out.writeMessage(4, Timestamp.newBuilder().setSeconds(START / 1000 + id).build());
        out.flush();
        return bytes.toByteArray();
    }

    private static byte[] jsonOrder(int id, String app) {
        return "{\"id\":%d,\"app\":\"%s\",\"total\":25}".formatted(id, app).getBytes(UTF_8);
    }
}
