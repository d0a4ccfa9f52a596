package dev.tidemark.benchmarks;

import dev.tidemark.kafka.KafkaSource;
import dev.tidemark.monitor.RecordSource;
import dev.tidemark.monitor.SchemaMonitor;
import dev.tidemark.profile.Profiler;
import dev.tidemark.settings.Settings;
import dev.tidemark.store.memory.MemoryStore;
import dev.tidemark.testkit.KafkaBroker;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.ByteBufferDeserializer;

/** A watch of a topic to its end, against a consumer that only polls, with a real broker on this machine. */
final class KafkaTable {
    /** Enough that joining and leaving the group does not decide the ratio. */
    private static final long BYTES = 1_000_000_000;

    private static final int PARTITIONS = 4;
    /** Closing a consumer waits for its last, empty fetch. At Kafka's 500 ms that would pull every ratio toward 1. */
    private static final String FETCH_WAIT_MILLIS = "10";
    /** In the first two the compiler takes most of a core, which a watch that runs for days does not pay for. */
    private static final int ROUNDS = 4;

    private KafkaTable() {}

    static void run(List<String> inputs) throws Exception {
        Table table = new Table(
                "input", "watch MB/s", "polling MB/s", "ratio", "ceiling", "cores busy in watch", "in polling");
        try (KafkaBroker broker = KafkaBroker.builder()
                        .setting("log.segment.delete.delay.ms", "0")
                        .start();
                Admin admin = Admin.create(Map.of("bootstrap.servers", broker.bootstrapServers()))) {
            String servers = broker.bootstrapServers();
            for (String input : inputs) {
                byte[] records = Inputs.load(input);
                String topic = "topic-" + UUID.randomUUID();
                long times = BYTES / records.length + 1;
                admin.createTopics(List.of(new NewTopic(topic, PARTITIONS, (short) 1)))
                        .all()
                        .get();
                List<byte[]> messages = Inputs.split(records);
                long count = produce(servers, topic, messages, times);
                double[] cores = new double[2];
                double[] seconds = Race.best(
                        ROUNDS,
                        () -> cores[0] = Race.coresBusy(() -> watch(servers, topic, count)),
                        () -> cores[1] = Race.coresBusy(() -> poll(servers, topic, count)),
                        () -> scan(messages, times));
                // The ratio if the work of polling and that of scanning filled every core, and nothing else ran.
                double work = cores[1] * seconds[1] + seconds[2];
                double ceiling = Math.min(1, seconds[1] * Runtime.getRuntime().availableProcessors() / work);
                double megabytes = times * records.length / 1e6;
                table.row(
                        Inputs.label(input),
                        megabytes / seconds[0],
                        megabytes / seconds[1],
                        seconds[1] / seconds[0],
                        ceiling,
                        cores[0],
                        cores[1]);
                admin.deleteTopics(List.of(topic)).all().get();
            }
        }
    }

    static long produce(String servers, String topic, List<byte[]> messages, long times)
            throws ExecutionException, InterruptedException {
        // An idempotent producer can get stuck on a partition that was not yet ready for its first batch.
        Map<String, Object> config =
                Map.of("bootstrap.servers", servers, "batch.size", 256 << 10, "enable.idempotence", false);
        try (KafkaProducer<byte[], byte[]> producer =
                new KafkaProducer<>(config, new ByteArraySerializer(), new ByteArraySerializer())) {
            for (long i = 0; i < times; i++) {
                List<Future<RecordMetadata>> sent = messages.stream()
                        .map(message -> producer.send(new ProducerRecord<>(topic, message)))
                        .toList();
                for (Future<RecordMetadata> each : sent) {
                    each.get();
                }
            }
        }
        return times * messages.size();
    }

    private static long watch(String servers, String topic, long count) {
        Settings settings = Settings.of(Map.of(
                "kafka.bootstrap.servers",
                servers,
                "topics",
                topic,
                "topic.start.offset",
                "earliest",
                "kafka.fetch.max.wait.ms",
                FETCH_WAIT_MILLIS));
        RecordSource source = KafkaSource.of(settings);
        try (SchemaMonitor monitor =
                SchemaMonitor.builder(new MemoryStore()).settings(settings).build()) {
            source.watch(monitor, RecordSource.Until.END);
        }
        if (source.summary().records() != count) {
            throw new IllegalStateException(
                    "The watch read " + source.summary().records() + " of " + count + " records");
        }
        return count;
    }

    private static Profiler scan(List<byte[]> messages, long times) {
        Profiler profiler = new Profiler();
        for (long i = 0; i < times; i++) {
            messages.forEach(profiler::add);
        }
        return profiler;
    }

    /** Has the watch's own tuning, and its deserializer that copies nothing. */
    private static long poll(String servers, String topic, long count) {
        Map<String, Object> config = Map.of(
                "bootstrap.servers",
                servers,
                "group.id",
                UUID.randomUUID().toString(),
                "auto.offset.reset",
                "earliest",
                "isolation.level",
                "read_committed",
                "max.poll.records",
                20_000,
                "receive.buffer.bytes",
                -1,
                "fetch.max.wait.ms",
                FETCH_WAIT_MILLIS);
        try (KafkaConsumer<ByteBuffer, ByteBuffer> consumer =
                new KafkaConsumer<>(config, new ByteBufferDeserializer(), new ByteBufferDeserializer())) {
            consumer.subscribe(List.of(topic));
            long polled = 0;
            while (polled < count) {
                polled += consumer.poll(Duration.ofMillis(100)).count();
            }
            return polled;
        }
    }
}
