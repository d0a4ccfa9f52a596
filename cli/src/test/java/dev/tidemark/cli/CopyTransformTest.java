package dev.tidemark.cli;

import static dev.tidemark.cli.UpcastCommandsTest.CHAIN;
import static dev.tidemark.cli.UpcastCommandsTest.json;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.registry.SchemaDefinition;
import dev.tidemark.server.TidemarkServer;
import dev.tidemark.settings.Settings;
import dev.tidemark.store.memory.MemoryStore;
import dev.tidemark.testkit.KafkaBroker;
import dev.tidemark.testkit.internal.Ports;
import dev.tidemark.upcast.Chain;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.ConsumerInterceptor;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** {@code copy-transform}, and {@code upcast} from Kafka, against a real broker. */
@Timeout(300)
class CopyTransformTest {
    private static final long LONG_AGO = 1_000_000_000_000L;

    private static KafkaBroker broker;
    private static Admin admin;
    private static KafkaProducer<String, String> producer;

    @TempDir
    Path folder;

    @BeforeAll
    static void startBroker() {
        broker = KafkaBroker.builder().setting("log.retention.ms", "-1").start();
        admin = Admin.create(Map.of("bootstrap.servers", broker.bootstrapServers()));
        producer = DriftingStream.producer(broker);
    }

    @AfterAll
    static void stopBroker() {
        producer.close();
        admin.close();
        broker.close();
    }

    private static void create(String topic, int partitions, Map<String, String> config) throws Exception {
        admin.createTopics(List.of(new NewTopic(topic, partitions, (short) 1).configs(config)))
                .all()
                .get();
        // The broker can answer before it serves the topic itself.
        producer.partitionsFor(topic);
    }

    private static void fill(String topic, String... values) throws Exception {
        create(topic, 1, Map.of());
        for (String value : values) {
            producer.send(new ProducerRecord<>(topic, "key", json(value))).get();
        }
    }

    private static Object[] copy(String source, Object... more) {
        Stream<Object> usual = Stream.of(
                "copy-transform",
                "--bootstrap-servers",
                broker.bootstrapServers(),
                "--set",
                "broker.timeout.sec=120",
                "--topic",
                source,
                "--target",
                source + "-new");
        return Stream.concat(usual, Stream.of(more)).toArray();
    }

    private static KafkaConsumer<String, String> consumer(String isolation) {
        return new KafkaConsumer<>(
                Map.of(
                        "bootstrap.servers",
                        broker.bootstrapServers(),
                        "isolation.level",
                        isolation,
                        "allow.auto.create.topics",
                        false,
                        "fetch.max.wait.ms",
                        20,
                        "auto.offset.reset",
                        "earliest"),
                new StringDeserializer(),
                new StringDeserializer());
    }

    private static List<TopicPartition> partitions(String topic, int count) {
        return IntStream.range(0, count)
                .mapToObj(partition -> new TopicPartition(topic, partition))
                .toList();
    }

    /** Returns the committed messages by partition, once every transaction has ended. */
    private static List<ConsumerRecord<String, String>> read(String topic, int count) {
        List<ConsumerRecord<String, String>> messages = new ArrayList<>();
        try (KafkaConsumer<String, String> committed = consumer("read_committed");
                KafkaConsumer<String, String> all = consumer("read_uncommitted")) {
            Map<TopicPartition, Long> ends = all.endOffsets(partitions(topic, count));
            committed.assign(ends.keySet());
            while (ends.keySet().stream().anyMatch(partition -> committed.position(partition) < ends.get(partition))) {
                committed.poll(Duration.ofMillis(20)).forEach(messages::add);
            }
        }
        messages.sort(Comparator.comparingInt(ConsumerRecord::partition));
        return messages;
    }

    private static List<String> values(String topic) {
        return read(topic, 1).stream()
                .map(message -> message.value().replace('"', '\''))
                .toList();
    }

    private static String header(ConsumerRecord<String, String> message, String name) {
        return new String(message.headers().lastHeader(name).value(), UTF_8);
    }

    @Test
    @SuppressWarnings("FutureReturnValueIgnored") // The count of what is read back checks them.
    void killedAtRandomMomentsItLeavesEachMessageExactlyOnce() throws Exception {
        int total = 3_000;
        int kills = Integer.getInteger("tidemark.kills", 4);
        create("killed", 3, Map.of());
        create("killed-new", 3, Map.of());
        List<String> expected = new ArrayList<>();
        List<String> dead = new ArrayList<>();
        for (int n = 0; n < total; n++) {
            int partition = n * 3 / total;
            boolean bad = n % 101 == 0;
            String old = n % 2 == 0 ? "{'v':1,'n':" + n + ",'fax':1,'city':'A'}" : "{'v':2,'n':" + n + ",'city':'A'}";
            String value = bad ? "not JSON" : n % 17 == 0 ? null : json(old);
            producer.send(new ProducerRecord<>(
                    "killed",
                    partition,
                    LONG_AGO - n,
                    "k" + n,
                    value,
                    new RecordHeaders().add("trace", ("t" + n).getBytes(UTF_8))));
            String current = value == null ? null : json("{'v':3,'n':" + n + ",'address':{'city':'A'},'gift':false}");
            if (bad) {
                dead.add("k" + n);
            } else {
                expected.add(partition + " k" + n + " " + (LONG_AGO - n) + " t" + n + " " + current);
            }
        }
        producer.flush();
        Object[] arguments = copy("killed", "--chain", CHAIN, "--to", 3, "--dead-letter-topic", "killed-bad");

        Random random = new Random(10);
        try (KafkaConsumer<String, String> watcher = consumer("read_uncommitted")) {
            List<TopicPartition> target = partitions("killed-new", 3);
            for (int kill = 0; kill < kills; kill++) {
                long goal = Math.min(total / 2, size(watcher, target)) + 1 + random.nextInt(total / (3 * kills));
                // A run that waited for the dead one's transaction, and did not fence it, would outlast the test.
                Object[] slowly = Stream.concat(
                                Stream.of(arguments),
                                Stream.of(
                                        "--follow",
                                        "--set",
                                        "kafka.transaction.timeout.ms=900000",
                                        "--set",
                                        "kafka.max.poll.records=" + (5 + random.nextInt(40))))
                        .toArray();
                try (Launched running = Launched.in(folder, slowly)) {
                    while (size(watcher, target) < goal) {
                        assertThat(running.isAlive()).as(running.errors()).isTrue();
                        Thread.sleep(5);
                    }
                }
            }
        }
        // However far the killed runs got, the last one has a message to refuse.
        producer.send(new ProducerRecord<>("killed", 0, "last", "not JSON")).get();
        dead.add("last");
        Run last = Run.of(arguments);
        assertThat(last.exit()).as(last.err()).isEqualTo(1);

        assertThat(read("killed-new", 3))
                .map(message -> message.partition() + " " + message.key() + " " + message.timestamp() + " "
                        + header(message, "trace") + " " + message.value())
                .isEqualTo(expected);
        assertThat(read("killed-bad", 1)).map(ConsumerRecord::key).containsExactlyInAnyOrderElementsOf(dead);
        assertThat(read("killed", 3)).hasSize(total + 1);
    }

    private static long size(KafkaConsumer<String, String> consumer, List<TopicPartition> partitions) {
        return consumer.endOffsets(partitions).values().stream()
                .mapToLong(Long::longValue)
                .sum();
    }

    @Test
    void aBadMessageStopsTheCopyUntilThereIsADeadLetterTopic() throws Exception {
        fill("stops", "{'v':1,'fax':1}", "{'v':9}", "{'v':2}");

        Run dry = Run.of(copy("stops", "--chain", CHAIN, "--to", 2, "--dry-run", "--dead-letter-topic", "stops-bad"));
        assertThat(dry.exit()).as(dry.err()).isEqualTo(1);
        assertThat(dry.err()).contains("stops, partition 0, offset 1: it is version 9", "Would copy 2 messages");
        assertThat(admin.listTopics().names().get()).doesNotContain("stops-new", "stops-bad");

        Run stopped = Run.of(copy("stops", "--chain", CHAIN, "--to", 2));
        assertThat(stopped.exit()).as(stopped.err()).isEqualTo(1);
        assertThat(values("stops-new")).containsExactly("{'v':2}");
        assertThat(Run.of(copy("stops", "--chain", CHAIN, "--to", 3)).err())
                .contains("holds a copy as version 2, which cannot go on as version 3");

        Run.of(copy("stops", "--chain", CHAIN, "--to", 2, "--dead-letter-topic", "stops-bad"));
        assertThat(values("stops-new")).hasSize(2);
        assertThat(read("stops-bad", 1)).singleElement().satisfies(message -> {
            assertThat(message.value()).isEqualTo(json("{'v':9}"));
            assertThat(header(message, "tidemark.offset")).isEqualTo("1");
            assertThat(header(message, "tidemark.error")).startsWith("it is version 9");
        });

        // This is how offsets look once they have expired.
        admin.deleteConsumerGroups(List.of("tidemark-copy-stops-new")).all().get();
        assertThat(Run.of(copy("stops", "--chain", CHAIN, "--to", 2)).err()).contains("already has messages");
        assertThat(values("stops-new")).hasSize(2);
    }

    @Test
    void aMessageThatTheTargetFindsTooLargeIsADeadLetter() throws Exception {
        String noise = new Random(1)
                .ints(4_000, 'a', 'z')
                .mapToObj(Character::toString)
                .reduce("", String::concat);
        // Many small messages still wait in the producer when the large one fails.
        List<String> small = Stream.iterate(0, n -> n + 1)
                .limit(200)
                .map(n -> "{'v':2,'n':" + n + ",'s':'" + noise.substring(n, n + 200) + "'}")
                .toList();
        List<String> all = new ArrayList<>(small);
        all.add(1, "{'v':2,'s':'" + noise + "'}");
        fill("large", all.toArray(String[]::new));
        create("large-new", 1, Map.of("max.message.bytes", "1000"));

        Run run = Run.of(copy("large", "--chain", CHAIN, "--to", 2, "--dead-letter-topic", "large-bad"));

        assertThat(run.err()).contains("offset 1: it is too large", "Copied 200 messages");
        assertThat(values("large-new")).isEqualTo(small);
        assertThat(values("large-bad")).hasSize(1);
    }

    @Test
    void aTargetThatCannotTakeAnExactCopyIsRefused() throws Exception {
        fill("wider", "{'v':2}");
        create("wider-new", 2, Map.of());
        fill("stamped", "{'v':2}");
        create("stamped-new", 1, Map.of("message.timestamp.type", "LogAppendTime"));

        assertThat(Run.of(copy("wider", "--chain", CHAIN, "--to", 2)).err()).contains("has 1 partitions");
        assertThat(Run.of(copy("stamped", "--chain", CHAIN, "--to", 2)).err()).contains("LogAppendTime");
        assertThat(Run.of(copy("wider", "--chain", CHAIN, "--to", 2, "--dead-letter-topic", "wider"))
                        .exit())
                .isEqualTo(2);
        assertThat(Run.of(copy("absent", "--chain", CHAIN, "--to", 2)).err()).contains("has no topic absent");
    }

    @Test
    void aCopyGoesOnFromOffsetsOfFormatOne() throws Exception {
        fill("marked", "{'v':2,'n':1}", "{'v':2,'n':2}");
        create("marked-new", 1, Map.of());
        String id = admin.describeTopics(List.of("marked-new"))
                .allTopicNames()
                .get()
                .get("marked-new")
                .topicId()
                .toString();
        String mark = json("{'format':1,'targetId':'" + id + "','purpose':'version 2'}");
        admin.alterConsumerGroupOffsets(
                        "tidemark-copy-marked-new",
                        Map.of(new TopicPartition("marked", 0), new OffsetAndMetadata(1, mark)))
                .all()
                .get();

        Run.of(copy("marked", "--chain", CHAIN, "--to", 2)).result();
        assertThat(values("marked-new")).containsExactly("{'v':2,'n':2}");
    }

    @Test
    void aHeaderGivesTheVersionAndIsUpdated() throws Exception {
        Path chain = Files.writeString(folder.resolve("chain.json"), json("""
                {'subject':'s','versionHeader':'v','steps':[{'from':1,'to':2,'ops':[{'op':'wrap','path':'$.a'}]}]}"""));
        create("headed", 1, Map.of());
        for (String version : List.of("1", "2")) {
            producer.send(new ProducerRecord<>(
                            "headed", 0, "k", json("{'a':[1]}"), new RecordHeaders().add("v", version.getBytes(UTF_8))))
                    .get();
        }
        assertThat(Run.of(
                                "upcast",
                                "--chain",
                                chain,
                                "--to",
                                2,
                                "--bootstrap-servers",
                                broker.bootstrapServers(),
                                "--set",
                                "broker.timeout.sec=120",
                                "--topic",
                                "headed")
                        .result())
                .isEqualTo(json("{'a':[[1]]}\n{'a':[1]}\n"));
        Run.of(copy("headed", "--chain", chain, "--to", 2)).result();
        assertThat(read("headed-new", 1)).map(message -> header(message, "v")).containsExactly("2", "2");
    }

    @Test
    void avroIsConvertedByTheRegistrysChain() throws Exception {
        Settings port = Settings.defaults().with("server.port", String.valueOf(Ports.free()));
        try (TidemarkServer server =
                TidemarkServer.builder(new MemoryStore()).settings(port).start()) {
            String schema = json("{'type':'record','name':'R','fields':[{'name':'n','type':'%s'}]}");
            server.registry().register("tagged-value", SchemaDefinition.avro(schema.formatted("int")));
            server.registry().chains().register(Chain.parse(json("""
                    {'subject':'tagged-value','steps':[
                      {'from':1,'to':2,'ops':[{'op':'cast','path':'$.n','from':'integer','to':'string'}]}]}""")));
            server.registry().register("tagged-value", SchemaDefinition.avro(schema.formatted("string")));
            // The int 3 with schema 1, and the string "x" with schema 2.
            fill("tagged", "\0\0\0\0\1\6", "\0\0\0\0\2\2x");

            assertThat(Run.of(
                                    "upcast",
                                    "--registry",
                                    server.uri(),
                                    "--to",
                                    2,
                                    "--bootstrap-servers",
                                    broker.bootstrapServers(),
                                    "--set",
                                    "broker.timeout.sec=120",
                                    "--topic",
                                    "tagged")
                            .result())
                    .isEqualTo(json("{'n':'3'}\n{'n':'x'}\n"));
            Run.of(copy("tagged", "--registry", server.uri(), "--to", 2)).result();
            assertThat(values("tagged-new")).containsExactly("\0\0\0\0\2\2" + "3", "\0\0\0\0\2\2x");
        }
    }

    /** Builds its answer as interceptors did before Kafka 4, without the next offsets. */
    public static final class Rebuilding implements ConsumerInterceptor<Object, Object> {
        @Override
        @SuppressWarnings("removal")
        public ConsumerRecords<Object, Object> onConsume(ConsumerRecords<Object, Object> records) {
            Map<TopicPartition, List<ConsumerRecord<Object, Object>>> same = new HashMap<>();
            records.partitions().forEach(partition -> same.put(partition, records.records(partition)));
            return new ConsumerRecords<>(same);
        }

        @Override
        public void onCommit(Map<TopicPartition, OffsetAndMetadata> offsets) {}

        @Override
        public void configure(Map<String, ?> configs) {}

        @Override
        public void close() {}
    }

    @Test
    void settingsThatSuitAConsumerSuitACopy() throws Exception {
        List<String> settings = List.of(
                "kafka.request.timeout.ms=130000",
                "kafka.default.api.timeout.ms=100000",
                "kafka.group.protocol=consumer",
                "kafka.interceptor.classes=" + Rebuilding.class.getName());
        assertThat(settings).allSatisfy(setting -> {
            String topic = "set" + settings.indexOf(setting);
            fill(topic, "{'v':1,'fax':1}");

            Run.of(copy(topic, "--chain", CHAIN, "--to", 2, "--set", setting)).result();

            assertThat(values(topic + "-new")).containsExactly("{'v':2}");
        });
    }

    @Test
    void messagesThatBreakTheTargetsRulesAreDeadLetters() throws Exception {
        create("ruled", 1, Map.of("message.timestamp.after.max.ms", Long.toString(Long.MAX_VALUE)));
        create(
                "ruled-new",
                1,
                Map.of(
                        "cleanup.policy", "compact",
                        "message.timestamp.after.max.ms", "3600000",
                        "message.timestamp.before.max.ms", "86400000"));
        long now = System.currentTimeMillis();
        List<Long> times = List.of(now, now + Duration.ofDays(1).toMillis(), LONG_AGO, now, now);
        for (int n = 0; n < times.size(); n++) {
            producer.send(new ProducerRecord<>(
                            "ruled", 0, times.get(n), n == 3 ? null : "k" + n, json("{'v':2,'n':" + n + "}")))
                    .get();
        }

        Run stopped = Run.of(copy("ruled", "--chain", CHAIN, "--to", 2));
        assertThat(stopped.exit()).as(stopped.err()).isEqualTo(1);
        assertThat(values("ruled-new")).hasSize(1);
        assertThat(Run.of(copy("ruled", "--chain", CHAIN, "--to", 2, "--dry-run"))
                        .err())
                .contains("3 refused");
        Run run = Run.of(copy("ruled", "--chain", CHAIN, "--to", 2, "--dead-letter-topic", "ruled-bad"));

        assertThat(run.err())
                .contains("message.timestamp.after.max.ms", "message.timestamp.before.max.ms", "it has no key");
        assertThat(values("ruled-new")).containsExactly("{'v':2,'n':0}", "{'v':2,'n':4}");
        assertThat(read("ruled-bad", 1))
                .map(message -> header(message, "tidemark.offset"))
                .containsExactly("1", "2", "3");
    }

    @Test
    void aDeadLetterThatIsRefusedTooLeavesItsPlace() throws Exception {
        String noise = new Random(1)
                .ints(4_000, 'a', 'z')
                .mapToObj(Character::toString)
                .reduce("", String::concat);
        fill("huge", "{'v':2}", "{'v':2,'s':'" + noise + "'}", "{'v':9}", "{'v':2}");
        producer.send(new ProducerRecord<>("huge", null, json("{'v':8}"))).get();
        create("huge-new", 1, Map.of("max.message.bytes", "2000"));
        create("huge-bad", 1, Map.of("max.message.bytes", "2000", "cleanup.policy", "compact"));

        Run run = Run.of(copy("huge", "--chain", CHAIN, "--to", 2, "--dead-letter-topic", "huge-bad"));

        assertThat(run.exit()).as(run.err()).isEqualTo(1);
        assertThat(run.err()).contains("only its place", "3 refused");
        assertThat(values("huge-new")).hasSize(2);
        assertThat(read("huge-bad", 1))
                .map(message -> header(message, "tidemark.offset") + " " + message.value() + " "
                        + (message.headers().lastHeader("tidemark.omitted") != null))
                .containsExactly("1  true", json("2 {'v':9} false"), "4  true");
    }

    @Test
    void aSchemaIdInAHeaderNeverNamesTheOldSchema() throws Exception {
        Settings port = Settings.defaults().with("server.port", String.valueOf(Ports.free()));
        try (TidemarkServer server =
                TidemarkServer.builder(new MemoryStore()).settings(port).start()) {
            server.registry()
                    .register(
                            "named-value", SchemaDefinition.json(json("{'title':'one','properties':{'a':{},'v':{}}}")));
            server.registry()
                    .register(
                            "named-value", SchemaDefinition.json(json("{'title':'two','properties':{'a':{},'v':{}}}")));
            server.registry().chains().register(Chain.parse(json("""
                    {'subject':'named-value','versionField':'$.v',
                     'steps':[{'from':1,'to':2,'ops':[{'op':'wrap','path':'$.a'}]}]}""")));
            create("named", 1, Map.of());
            for (String value : List.of("\0\0\0\0\1{'v':1,'a':1}", "{'v':1,'a':1}", "{'v':2,'a':[1]}")) {
                ProducerRecord<String, String> message = new ProducerRecord<>("named", "k", json(value));
                message.headers().add("__key_schema_id", new byte[] {1, 8});
                if (value.startsWith("{")) {
                    byte id = (byte) (value.contains("'v':1") ? 1 : 2);
                    message.headers().add("__value_schema_id", new byte[] {0, 0, 0, 0, id});
                }
                producer.send(message).get();
            }

            Run.of(copy("named", "--registry", server.uri(), "--to", 2)).result();

            assertThat(read("named-new", 1))
                    .map(message -> Stream.of(message.headers().toArray())
                            .map(Header::value)
                            .map(Arrays::toString)
                            .toList())
                    .containsExactly(
                            List.of("[1, 8]"),
                            List.of("[1, 8]", "[0, 0, 0, 0, 2]"),
                            List.of("[1, 8]", "[0, 0, 0, 0, 2]"));
        }
    }
}
