package dev.tidemark.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidemark.monitor.Interventions;
import dev.tidemark.monitor.RecordSource;
import dev.tidemark.monitor.SchemaMonitor;
import dev.tidemark.monitor.SourceException;
import dev.tidemark.monitor.internal.state.AlertLog;
import dev.tidemark.monitor.internal.state.StoredCounts;
import dev.tidemark.profile.Profile;
import dev.tidemark.profile.Profiler;
import dev.tidemark.profile.ReadSummary;
import dev.tidemark.profile.RejectReason;
import dev.tidemark.schema.Change;
import dev.tidemark.schema.ChangeKind;
import dev.tidemark.schema.Field;
import dev.tidemark.schema.Kind;
import dev.tidemark.schema.SchemaPath;
import dev.tidemark.schema.Witness;
import dev.tidemark.settings.Settings;
import dev.tidemark.store.Document;
import dev.tidemark.store.SchemaStore;
import dev.tidemark.store.SchemaVersion;
import dev.tidemark.store.StoreDamagedException;
import dev.tidemark.store.memory.MemoryStore;
import dev.tidemark.testkit.KafkaBroker;
import dev.tidemark.testkit.SourceContract;
import dev.tidemark.testkit.internal.Corpus;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.consumer.ConsumerInterceptor;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(120)
class KafkaSourceTest {
    @TempDir
    static Path logs;

    private static KafkaBroker broker;
    private static Admin admin;
    private static KafkaProducer<String, String> producer;

    private final SchemaStore store = new MemoryStore();
    private final BlockingQueue<SchemaVersion> versions = new ArrayBlockingQueue<>(100);
    private final String topic = "t" + UUID.randomUUID();

    @BeforeAll
    static void startBroker() {
        broker = KafkaBroker.builder()
                .setting("log.dirs", logs.toString())
                .setting("group.consumer.min.heartbeat.interval.ms", "200")
                .setting("group.consumer.heartbeat.interval.ms", "200")
                .start();
        admin = Admin.create(Map.of("bootstrap.servers", broker.bootstrapServers()));
        producer = producer(Map.of());
    }

    @AfterAll
    static void stopBroker() {
        producer.close();
        admin.close();
        broker.close();
    }

    private static KafkaProducer<String, String> producer(Map<String, Object> extra) {
        Map<String, Object> config = new HashMap<>(extra);
        config.put("bootstrap.servers", broker.bootstrapServers());
        // On a topic that has only just been made, a later batch could overtake a refused one, which then never gets
        // in.
        config.put("max.in.flight.requests.per.connection", 1);
        return new KafkaProducer<>(config, new StringSerializer(), new StringSerializer());
    }

    private static void create(String name, int partitions) throws Exception {
        admin.createTopics(List.of(new NewTopic(name, partitions, (short) 1)))
                .all()
                .get();
    }

    private static void send(String name, int partition, String value) throws Exception {
        producer.send(new ProducerRecord<>(name, partition, null, value == null ? null : value.replace('\'', '"')))
                .get();
    }

    private Settings settings(String... keysAndValues) {
        Settings settings = Settings.of(Map.of(
                "kafka.bootstrap.servers",
                broker.bootstrapServers(),
                "topics",
                topic,
                "topic.warmup.time.sec",
                "0",
                "version.window.sec",
                "0.1",
                "checkpoint.interval.sec",
                "0.2",
                "broker.timeout.sec",
                "30"));
        for (int i = 0; i < keysAndValues.length; i += 2) {
            settings = settings.with(keysAndValues[i], keysAndValues[i + 1]);
        }
        return settings;
    }

    private ReadSummary watch(KafkaSource source, Settings settings, RecordSource.Until until) {
        try (SchemaMonitor monitor = SchemaMonitor.builder(store)
                .settings(settings)
                .onVersion(versions::add)
                .build()) {
            source.watch(monitor, until);
        }
        return source.summary();
    }

    private long once(Settings settings) {
        return watch(KafkaSource.of(settings), settings, RecordSource.Until.END).records();
    }

    private final class Follower implements AutoCloseable {
        final KafkaSource source;
        private final CompletableFuture<ReadSummary> watching;

        Follower(Settings settings) {
            source = KafkaSource.of(settings);
            watching = CompletableFuture.supplyAsync(
                    () -> watch(source, settings, RecordSource.Until.STOPPED), work -> new Thread(work).start());
        }

        @Override
        public void close() {
            source.stop();
            watching.join();
        }
    }

    @Test
    void aWitnessNamesItsSenderAndCanBeFetchedAndANewGroupDoesNotUndoARevert() throws Exception {
        create(topic, 1);
        Settings settings = settings("witness.key", "true", "witness.headers", "app,raw,absent");
        send(topic, 0, "{'id':1}");
        once(settings);
        ProducerRecord<String, String> stray = new ProducerRecord<>(topic, "k-7", "{\"id\":\"x\"}");
        stray.headers()
                .add("app", "till".getBytes(UTF_8))
                .add("raw", new byte[] {-1, 2})
                .add("auth", new byte[] {65});
        producer.send(stray).get();
        once(settings);

        Witness witness = store.current(topic).orElseThrow().changes().get(0).witness();
        assertThat(witness.sender()).isEqualTo(Map.of("key", "k-7", "header.app", "till", "header.raw", "0xff02"));
        assertThat(KafkaSource.fetch(witness, settings)).asString(UTF_8).isEqualTo(stray.value());
        assertThatThrownBy(() -> KafkaSource.fetch(Witness.atOffset(topic, 0, 2), settings))
                .hasMessageContaining("ends before it");

        new Interventions(store, Clock.systemUTC()).revert(topic, 1);
        assertThat(once(settings.with("kafka.group.id", topic))).isZero();
        assertThat(store.versions(topic)).hasSize(3);
    }

    @Test
    void anIncidentInsideABacklogOfSeveralPartitionsIsRaisedOnce() throws Exception {
        create(topic, 3);
        List<Future<?>> sent = new ArrayList<>();
        for (int i = 0; i < 3_000; i++) {
            String record = i < 1_800 ? "{\"id\":1,\"price\":2}" : "{\"id\":1}";
            sent.add(producer.send(new ProducerRecord<>(topic, i % 3, null, record)));
        }
        for (Future<?> confirmation : sent) {
            confirmation.get();
        }
        once(settings());

        assertThat(AlertLog.of(store, topic).open()).singleElement().asString().contains("FIELD_ABSENT $.price");
        assertThat(AlertLog.of(store, topic).last()).isEqualTo(1);
    }

    private static long committed(String group) throws Exception {
        return admin.listConsumerGroupOffsets(group).partitionsToOffsetAndMetadata().get().values().stream()
                .mapToLong(OffsetAndMetadata::offset)
                .sum();
    }

    private static void await(Callable<Boolean> condition) throws Exception {
        while (!condition.call()) {
            Thread.sleep(50);
        }
    }

    @Test
    @SuppressWarnings("FutureReturnValueIgnored") // The count of records shows that all arrived.
    void aCorpusFileOverThreePartitionsInfersTheSchemaOfTheFile() throws Exception {
        byte[] file = Corpus.MDN_COMPAT.bytes();
        create(topic, 3);
        List<String> lines = new String(file, UTF_8).lines().toList();
        IntStream.range(0, lines.size())
                .forEach(i -> producer.send(new ProducerRecord<>(topic, i % 3, null, lines.get(i))));
        producer.flush();
        Profile expected = new Profiler().add(new ByteArrayInputStream(file)).profile();

        Profile inferred =
                KafkaSource.of(settings("kafka.group.id", topic)).infer().get(topic);
        assertThat(inferred.schema()).isEqualTo(expected.schema());
        assertThat(inferred.toPaths().lines().sorted().toList())
                .isEqualTo(expected.toPaths().lines().sorted().toList());
        assertThat(admin.listGroups().all().get())
                .noneMatch(group -> group.groupId().equals(topic));

        assertThat(once(settings())).isEqualTo(lines.size());
        assertThat(store.current(topic).orElseThrow().schema()).isEqualTo(expected.schema());
    }

    @Test
    void aChangeIsReportedWithItsPlaceAndARestartRepeatsNothing() throws Exception {
        create(topic, 3);
        send(topic, 2, "{'id':1}");
        try (Follower follower = new Follower(settings())) {
            assertThat(versions.take().number()).isEqualTo(1);
            send(topic, 2, "{'id':'x'}");
            assertThat(versions.take().changes())
                    .containsExactly(new Change(
                            ChangeKind.TYPE_CHANGED,
                            SchemaPath.parse("$.id"),
                            Kind.INTEGER,
                            Kind.STRING,
                            Witness.atOffset(topic, 2, 1)));
        }
        assertThat(once(settings())).isZero();

        send(topic, 0, "{'id':2,'new':true}");
        assertThat(once(settings())).isEqualTo(1);
        assertThat(versions).singleElement().extracting(SchemaVersion::number).isEqualTo(3);
    }

    @Test
    void onlyCommittedJsonCounts() throws Exception {
        create(topic, 2);
        send(topic, 0, null);
        send(topic, 0, "\0\0\0\0\1{'prefixed':1}");
        send(topic, 0, "\0\0\0\0\1\6avro");
        send(topic, 0, "[{'listed':1},{'listed':2}]");
        try (KafkaProducer<String, String> transactional = producer(Map.of("transactional.id", topic))) {
            transactional.initTransactions();
            transactional.beginTransaction();
            transactional
                    .send(new ProducerRecord<>(topic, 0, null, "{\"committed\":1}"))
                    .get();
            transactional.commitTransaction();
            transactional.beginTransaction();
            transactional
                    .send(new ProducerRecord<>(topic, 0, null, "{\"aborted\":1}"))
                    .get();
            transactional
                    .send(new ProducerRecord<>(topic, 1, null, "{\"aborted\":1}"))
                    .get();
            transactional.abortTransaction();
            // A new transaction starts only once the markers of the last are written.
            transactional.beginTransaction();
            transactional
                    .send(new ProducerRecord<>(topic, 0, null, "{\"open\":1}"))
                    .get();

            KafkaSource source = KafkaSource.of(settings());
            assertThat(source.infer().get(topic).schema().fields())
                    .map(Field::name)
                    .containsExactly("prefixed", "listed", "committed");
            assertThat(source.summary().tombstones()).isEqualTo(1);
            assertThat(source.summary().rejected()).isEqualTo(Map.of(RejectReason.BINARY, 1L));
            assertThat(once(settings())).isEqualTo(4);
        }
    }

    @Test
    void recordsInWarmUpAreCommittedAndMakeOneVersion() throws Exception {
        create(topic, 1);
        send(topic, 0, "{'a':1}");
        try (Follower follower = new Follower(
                settings("kafka.group.id", topic, "topic.warmup.policy", "COUNT", "topic.warmup.records", "2"))) {
            await(() -> committed(topic) == 1);
            assertThat(store.topics()).isEmpty();
            send(topic, 0, "{'b':1}");
            assertThat(versions.take().schema().fields()).hasSize(2);
        }
    }

    @Test
    void aTopicWithNoVersionIgnoresWhatTheGroupHasCommitted() throws Exception {
        create(topic, 1);
        send(topic, 0, "{'old':1}");
        Settings sharedGroup = settings("kafka.group.id", topic);
        try (SchemaMonitor other = SchemaMonitor.builder(new MemoryStore()).build()) {
            KafkaSource.of(sharedGroup).watch(other, RecordSource.Until.END);
        }
        assertThat(committed(topic)).isEqualTo(1);
        assertThat(once(sharedGroup.with("topic.start.offset", "-1"))).isZero();
        assertThat(once(sharedGroup)).isEqualTo(1);
    }

    @Test
    void aNewPartitionOfAStoredTopicIsReadWholeEvenFromLatest() throws Exception {
        create(topic, 1);
        send(topic, 0, "{'a':1}");
        once(settings());
        admin.createPartitions(Map.of(topic, NewPartitions.increaseTo(2))).all().get();
        send(topic, 1, "{'a':'x'}");
        assertThat(once(settings("topic.start.offset", "latest"))).isEqualTo(1);
    }

    @Test
    void messagesThatWereDeletedUnreadAreAGap() throws Exception {
        create(topic, 1);
        send(topic, 0, "{}");
        once(settings());
        send(topic, 0, "{'lost':1}");
        send(topic, 0, "{'kept':1}");
        admin.deleteRecords(Map.of(new TopicPartition(topic, 0), RecordsToDelete.beforeOffset(2)))
                .all()
                .get();
        ReadSummary summary = watch(KafkaSource.of(settings()), settings(), RecordSource.Until.END);
        assertThat(summary.records()).isEqualTo(1);
        assertThat(summary.gaps())
                .containsExactly(topic + ", partition 0: offsets 1 to 1 were deleted before they were read");
    }

    @Test
    void aTopicThatIsCreatedAgainIsReadFromItsStart() throws Exception {
        create(topic, 1);
        send(topic, 0, "{'old':1}");
        try (Follower follower = new Follower(settings("kafka.group.id", topic, "kafka.metadata.max.age.ms", "500"))) {
            await(() -> committed(topic) == 1);
            admin.deleteTopics(List.of(topic)).all().get();
            await(() -> !admin.listTopics().names().get().contains(topic));
            create(topic, 1);
            try (KafkaProducer<String, String> fresh = producer(Map.of())) {
                fresh.send(new ProducerRecord<>(topic, "{\"first\":1}")).get();
                fresh.send(new ProducerRecord<>(topic, "{\"second\":1}")).get();
            }
            await(() -> store.current(topic).orElseThrow().schema().fields().size() == 3);
        }
        assertThat(store.current(topic).orElseThrow().schema().field("first")).isPresent();
        assertThat(StoredCounts.total(store, topic).counts().objects()).isEqualTo(3);
    }

    @Test
    void aSplitTopicResumesToo() throws Exception {
        create(topic, 1);
        send(topic, 0, "{'type':'a'}");
        send(topic, 0, "{'type':'b'}");
        assertThat(once(settings("split.by", "$.type"))).isEqualTo(2);
        assertThat(once(settings("split.by", "$.type"))).isZero();
        assertThat(store.topics()).containsExactly(topic + ".a", topic + ".b");
    }

    @Test
    void aPatternFindsNewTopicsOutsideTheBlacklist() throws Exception {
        create(topic + ".skipped", 1);
        send(topic + ".skipped", 0, "{}");
        try (Follower follower = new Follower(settings(
                "topics",
                "",
                "topic.pattern",
                topic + "\\..*",
                "topics.blacklist",
                topic + ".skipped",
                "kafka.metadata.max.age.ms",
                "200"))) {
            create(topic + ".new", 1);
            send(topic + ".new", 0, "{}");
            assertThat(versions.take().topic()).isEqualTo(topic + ".new");
        }
        assertThat(store.topics()).containsExactly(topic + ".new");
    }

    @Test
    void partitionsMoveBetweenInstancesWithNothingLostOrCountedTwice() throws Exception {
        create(topic, 2);
        send(topic, 0, "{'a':1}");
        send(topic, 1, "{'b':1}");
        try (Follower first = new Follower(settings("kafka.group.id", topic))) {
            await(() -> committed(topic) == 2);
            Follower second = new Follower(settings("kafka.group.id", topic));
            await(() -> admin.describeConsumerGroups(List.of(topic)).all().get().get(topic).members().stream()
                            .filter(member ->
                                    member.assignment().topicPartitions().size() == 1)
                            .count()
                    == 2);
            send(topic, 0, "{'c':1}");
            send(topic, 1, "{'d':1}");
            await(() -> first.source.summary().records() == 3
                    && second.source.summary().records() == 1);
            second.close();
            send(topic, 0, "{'e':1}");
            send(topic, 1, "{'f':1}");
            await(() -> committed(topic) == 6);
            assertThat(first.source.summary().records()).isEqualTo(5);
        }
        assertThat(store.current(topic).orElseThrow().schema().fields()).hasSize(6);
    }

    @Test
    void anUnknownTopicIsNamedAndNotCreated() throws Exception {
        create(topic + "s", 1);
        assertThatThrownBy(() -> KafkaSource.of(settings()).infer())
                .isInstanceOf(SourceException.class)
                .hasMessageContaining("has no topic \"" + topic + "\"; this client can see " + topic + "s");
        assertThatThrownBy(() -> watch(KafkaSource.of(settings()), settings(), RecordSource.Until.STOPPED))
                .isInstanceOf(SourceException.class);
        assertThatThrownBy(() -> once(settings("topics", "", "topic.pattern", "nothing.*")))
                .hasMessageContaining("matches \"nothing.*\"");
        assertThat(admin.listTopics().names().get()).doesNotContain(topic);
    }

    @Test
    void anUnreachableBrokerIsNamed() throws IOException {
        // A socket that accepts and never answers.
        try (ServerSocket silent = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            String address = "127.0.0.1:" + silent.getLocalPort();
            assertThatThrownBy(() -> KafkaSource.of(
                                    settings("kafka.bootstrap.servers", address, "broker.timeout.sec", "0.5"))
                            .infer())
                    .isInstanceOf(SourceException.class)
                    .hasMessageStartingWith("Cannot reach Kafka at " + address + ": no answer in 0.5 s");
        }
    }

    @ParameterizedTest
    @CsvSource({
        "group.protocol, consumer, 2",
        "group.protocol, consumer, 1",
        "partition.assignment.strategy, org.apache.kafka.clients.consumer.CooperativeStickyAssignor, 2"
    })
    void onceWaitsForItsShareWhereAGroupHandsPartitionsOverInSteps(String key, String value, int partitions)
            throws Exception {
        create(topic, partitions);
        for (int partition = 0; partition < partitions; partition++) {
            send(topic, partition, "{'a':1}");
        }
        Map<String, Object> config = new HashMap<>(
                Map.of("bootstrap.servers", broker.bootstrapServers(), "group.id", topic, "enable.auto.commit", false));
        config.put(key, value);
        if (!value.equals("consumer")) {
            config.put("heartbeat.interval.ms", 200);
        }
        try (var other = new KafkaConsumer<>(config, new StringDeserializer(), new StringDeserializer())) {
            other.subscribe(List.of(topic));
            while (other.assignment().size() < partitions) {
                other.poll(Duration.ofMillis(20));
            }
            long readsAt = System.nanoTime() + Duration.ofSeconds(2).toNanos();
            CompletableFuture<Long> read = CompletableFuture.supplyAsync(
                    () -> once(settings("kafka.group.id", topic, "kafka." + key, value)),
                    work -> new Thread(work).start());
            while (!read.isDone()) {
                other.poll(Duration.ofMillis(20));
                if (System.nanoTime() > readsAt && value.equals("consumer")) {
                    other.assignment().forEach(own -> other.commitAsync(Map.of(own, new OffsetAndMetadata(1)), null));
                }
            }
            assertThat(read.get()).isEqualTo(partitions - 1);
        }
    }

    /** Drops the odd offsets, and builds its answer as interceptors did before Kafka 4, without the next offsets. */
    public static final class EvenOffsets implements ConsumerInterceptor<Object, Object> {
        @Override
        @SuppressWarnings("removal")
        public ConsumerRecords<Object, Object> onConsume(ConsumerRecords<Object, Object> records) {
            Map<TopicPartition, List<ConsumerRecord<Object, Object>>> kept = new HashMap<>();
            for (TopicPartition partition : records.partitions()) {
                kept.put(
                        partition,
                        records.records(partition).stream()
                                .filter(record -> record.offset() % 2 == 0)
                                .toList());
            }
            return new ConsumerRecords<>(kept);
        }

        @Override
        public void onCommit(Map<TopicPartition, OffsetAndMetadata> offsets) {}

        @Override
        public void configure(Map<String, ?> configs) {}

        @Override
        public void close() {}
    }

    @ParameterizedTest
    @ValueSource(strings = {"classic", "consumer"})
    @Timeout(40)
    void anInterceptorDoesNotStallReading(String protocol) throws Exception {
        create(topic, 1);
        for (int i = 0; i < 4; i++) {
            send(topic, 0, "{'a':1}");
        }

        assertThat(once(settings(
                        "kafka.group.id",
                        topic,
                        "kafka.group.protocol",
                        protocol,
                        "kafka.interceptor.classes",
                        EvenOffsets.class.getName())))
                .isEqualTo(2);
        assertThat(committed(topic)).isEqualTo(4);
    }

    @Test
    void aPartitionThatLostItsTailIsReadOnFromWhereItWasCut() throws Exception {
        List<String> names = List.of(topic, topic + "-shorter", topic + "-regrown");
        long kept = 0;
        for (String name : names) {
            create(name, 1);
            for (int i = 0; i < 5; i++) {
                kept = i == 3 ? Files.size(segment(name)) : kept;
                send(name, 0, "{'a':1}");
            }
        }
        Settings shorter = settings("topics", names.get(1), "kafka.group.id", names.get(1));
        Settings regrown = settings("topics", names.get(2), "kafka.group.id", names.get(2));
        assertThat(once(shorter) + once(regrown)).isEqualTo(10);
        try (Follower follower = new Follower(settings("kafka.group.id", topic))) {
            await(() -> committed(topic) == 5);

            // This is what a leader that was not in sync leaves.
            broker.stop();
            for (String name : names) {
                try (FileChannel file = FileChannel.open(segment(name), StandardOpenOption.WRITE)) {
                    file.truncate(kept);
                }
            }
            broker.restart();
            try (KafkaProducer<String, String> fresh = producer(Map.of())) {
                for (String name : List.of(topic, names.get(1), names.get(2), names.get(2), names.get(2))) {
                    fresh.send(new ProducerRecord<>(name, "{\"b\":1}")).get();
                }
            }

            await(() -> committed(topic) == 4);
            assertThat(List.of(follower.source.summary().records() - 5, once(shorter), once(regrown)))
                    .containsExactly(1L, 1L, 3L);
        }
    }

    @Test
    void aDamagedTopicHoldsBackNoOtherAndGoesOnOnceItIsRepaired() throws Exception {
        String damaged = topic + "-damaged";
        Settings both = settings("topics", damaged + "," + topic, "kafka.group.id", topic);
        for (String name : List.of(damaged, topic)) {
            create(name, 1);
            send(name, 0, "{'a':1}");
        }
        once(both);
        Document sound = store.read("counts/" + damaged).orElseThrow();
        long revision = store.write("counts/" + damaged, "{\"form".getBytes(UTF_8), sound.revision());
        send(damaged, 0, "{'b':1}");
        send(topic, 0, "{'b':1}");

        assertThatThrownBy(() -> once(both)).isInstanceOf(StoreDamagedException.class);
        assertThat(List.of(store.versions(topic).size(), store.versions(damaged).size()))
                .containsExactly(2, 1);

        try (Follower follower = new Follower(both)) {
            send(damaged, 0, "{'b':2}");
            await(() -> committed(topic) == 5);
            store.write("counts/" + damaged, sound.content(), revision);
            await(() -> store.versions(damaged).size() == 2);
        }
        assertThat(StoredCounts.total(store, damaged).counts().objects()).isEqualTo(3);
    }

    /** Each run has a new group, so that none finds an offset in Kafka. */
    @Nested
    class WithoutTheGroupsOffsets extends SourceContract {
        private int sent;

        @Override
        protected SchemaStore newStore() throws Exception {
            create(topic, 2);
            return store;
        }

        @Override
        protected String topic() {
            return topic;
        }

        @Override
        protected void append(List<String> records) throws Exception {
            for (String record : records) {
                send(topic, sent++ % 2, record);
            }
        }

        @Override
        protected void watch(SchemaStore into, Settings settings) {
            Settings kafka = settings("kafka.group.id", UUID.randomUUID().toString());
            try (SchemaMonitor monitor =
                    SchemaMonitor.builder(into).settings(settings).build()) {
                KafkaSource.of(kafka).watch(monitor, RecordSource.Until.END);
            }
        }
    }

    @Test
    void aStoreWithoutOffsetsGoesOnFromTheGroupsAndKeepsThem() throws Exception {
        create(topic, 1);
        send(topic, 0, "{'a':1}");
        once(settings("kafka.group.id", topic));
        store.delete(
                "commits/" + topic, store.read("commits/" + topic).orElseThrow().revision());

        assertThat(once(settings("kafka.group.id", topic))).isZero();
        assertThat(once(settings("kafka.group.id", topic + "-new"))).isZero();
        assertThat(committed(topic + "-new")).isEqualTo(1);
    }

    private static Path segment(String topic) {
        return logs.resolve(topic + "-0").resolve("0".repeat(20) + ".log");
    }
}
