package dev.tidemark.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.concurrent.Threads;
import dev.tidemark.testkit.KafkaBroker;
import dev.tidemark.testkit.Python;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Lands Kafka topics, and has pyiceberg check each message. {@code -Dtidemark.crash.rounds} sets the number of kills. */
@SuppressWarnings("FutureReturnValueIgnored") // A message that was not sent would be missed among the rows.
class LandTableKafkaTest {
    private static final int KILLS = Integer.getInteger("tidemark.crash.rounds", 3);
    private static final long SEED = Long.getLong("tidemark.crash.seed", 1);
    private static final int PARTITIONS = 4;

    private static final String READ = """
            import sys
            from pyiceberg.catalog.sql import SqlCatalog
            catalog = SqlCatalog("tidemark", uri=f"sqlite:///{sys.argv[1]}/catalog.db")
            for name, column in ("db.t", "id"), ("db.t_rejected", "bytes"):
                if catalog.table_exists(name):
                    for row in catalog.load_table(name).scan(selected_fields=(column, "_source")).to_arrow().to_pylist():
                        place, value = row["_source"], row[column]
                        print(place["name"], place["partition"], place["offset"], value if column == "id" else value.decode())
            """;

    private static KafkaBroker broker;

    @TempDir
    Path folder;

    @BeforeAll
    static void startBroker() {
        Python.require();
        broker = KafkaBroker.start();
    }

    @AfterAll
    static void stopBroker() {
        if (broker != null) {
            broker.close();
        }
    }

    private Object[] call(String command, String store, Object... more) {
        List<Object> call = new ArrayList<>(List.of(
                command,
                "--bootstrap-servers=" + broker.bootstrapServers(),
                "--store=" + folder.resolve(store),
                "--set=kafka.session.timeout.ms=2000",
                "--set=kafka.heartbeat.interval.ms=200",
                "--set=kafka.fetch.max.wait.ms=50",
                "--set=broker.timeout.sec=300"));
        if (command.equals("land")) {
            call.addAll(List.of("--table=db.t", "--warehouse=" + folder.resolve("warehouse")));
        }
        call.addAll(List.of(more));
        return call.toArray();
    }

    private String landOnce(String store, Object... more) {
        Run run = Run.of(call(
                "land",
                store,
                Stream.concat(Stream.of("--once"), Stream.of(more)).toArray()));
        run.result();
        return run.err();
    }

    private static void send(String topic, int from, int to) {
        try (KafkaProducer<String, String> producer = DriftingStream.producer(broker)) {
            IntStream.range(from, to)
                    .forEach(id ->
                            producer.send(new ProducerRecord<>(topic, id % PARTITIONS, null, "{\"id\":" + id + "}")));
        }
    }

    private List<String> landed() {
        return Python.run(READ, folder.resolve("warehouse").toString())
                .lines()
                .sorted()
                .toList();
    }

    /** Returns each message's place, with its id or else its text. */
    private static List<String> messages(String topic) {
        List<String> messages = new ArrayList<>();
        try (KafkaConsumer<String, String> consumer = new KafkaConsumer<>(
                Map.of(
                        "bootstrap.servers",
                        broker.bootstrapServers(),
                        "auto.offset.reset",
                        "earliest",
                        "fetch.max.wait.ms",
                        10),
                new StringDeserializer(),
                new StringDeserializer())) {
            consumer.assign(IntStream.range(0, PARTITIONS)
                    .mapToObj(i -> new TopicPartition(topic, i))
                    .toList());
            Map<TopicPartition, Long> ends = consumer.endOffsets(consumer.assignment());
            while (ends.keySet().stream().anyMatch(partition -> consumer.position(partition) < ends.get(partition))) {
                consumer.poll(Duration.ofSeconds(1)).forEach(message -> {
                    if (message.value() != null) {
                        messages.add(topic + " " + message.partition() + " " + message.offset() + " "
                                + message.value().replaceFirst("^\\{\"id\":(\\d+).*", "$1"));
                    }
                });
            }
        }
        return messages.stream().sorted().toList();
    }

    private void assertCounted(String topic, String store, long records) {
        assertThat(Run.of("show", topic, "--format=paths", "--store", folder.resolve(store))
                        .result())
                .startsWith("$\tstruct\t-\tstruct=" + records + "\n");
    }

    @Test
    @Timeout(300)
    void theTableAndTheHistoryEachGetWhatTheyLack() throws Exception {
        DriftingStream.createTopic(broker, "both", PARTITIONS);
        send("both", 0, 10);
        Run.of(call("watch", "store", "--once", "--topic=both")).result();
        send("both", 10, 15);
        assertThat(landOnce("store", "--topic=both")).contains("Added 15 rows");
        assertCounted("both", "store", 15);

        send("both", 15, 22);
        assertThat(landOnce("other", "--topic=both")).contains("Added 7 rows");
        assertCounted("both", "other", 7);
        send("both", 22, 25);
        assertThat(landOnce("store", "--topic=both")).contains("Added 3 rows");
        assertCounted("both", "store", 25);

        assertThat(landed()).isEqualTo(messages("both"));
        try (Stream<Path> days = Files.list(folder.resolve("warehouse/db/t/data"))) {
            assertThat(days)
                    .isNotEmpty()
                    .allMatch(day -> day.getFileName().toString().startsWith("_time_day="));
        }
    }

    @Test
    @Timeout(300)
    void startingAtTheEndHoldsOnlyForTheFirstRunOfTheFirstTopicOfAName() throws Exception {
        Object[] latest = {"--topic=late", "--set=topic.start.offset=latest"};
        DriftingStream.createTopic(broker, "late", PARTITIONS);
        send("late", 0, 6);
        assertThat(landOnce("store", latest)).contains("Added 0 rows");
        send("late", 6, 9);
        assertThat(landOnce("store", latest)).contains("Added 3 rows");

        try (Admin admin = Admin.create(Map.of("bootstrap.servers", broker.bootstrapServers()))) {
            admin.deleteTopics(List.of("late")).all().get();
        }
        DriftingStream.createTopic(broker, "late", PARTITIONS);
        send("late", 9, 11);
        assertThat(landOnce("store", latest)).contains("Added 2 rows");
    }

    /** Two instances run. In each round one is killed and replaced, after the broker or the other has been disturbed. */
    @Test
    @Timeout(7200)
    void killsRepeatAndLoseNothing() throws Exception {
        DriftingStream.createTopic(broker, "killed", PARTITIONS);
        Random random = new Random(SEED);
        Object[] land = call(
                "land",
                "store",
                "--topic=killed",
                "--set=land.commit.sec=0.4",
                "--set=checkpoint.interval.sec=0.3",
                // Each new instance then expires snapshots under the other.
                "--set=land.property.history.expire.max-snapshot-age-ms=1",
                "--set=land.property.history.expire.min-snapshots-to-keep=1");
        AtomicBoolean flowing = new AtomicBoolean(true);
        CompletableFuture<Void> producing = CompletableFuture.runAsync(
                () -> produce(flowing),
                work -> Threads.daemons("producer").newThread(work).start());
        List<Launched> running = new ArrayList<>(List.of(Launched.in(folder, land), Launched.in(folder, land)));
        try {
            for (int round = 0; round < KILLS; round++) {
                Launched older = running.get(0);
                older.awaitAnotherNote("Committed");
                if (round % 50 == 1) {
                    broker.restart();
                    older.awaitAnotherNote("Committed");
                } else if (round % 10 == 2) {
                    stall(older, running.get(1), random);
                }
                // Mostly it is the one at work, and otherwise the one that may still be starting.
                Thread.sleep(random.nextInt(500));
                Launched killed = running.remove(round % 5 == 4 ? 1 : 0);
                assertThat(killed.isAlive()).as(killed.errors()).isTrue();
                killed.close();
                if (round + 1 < KILLS) {
                    running.add(Launched.in(folder, land));
                }
            }
            // The one that is left ends cleanly, with rows in hand.
            running.get(0).awaitAnotherNote("Committed");
            running.get(0).terminate().result();
            flowing.set(false);
            producing.join();
        } finally {
            flowing.set(false);
            running.forEach(Launched::close);
        }
        landOnce("store", "--topic=killed");

        List<String> messages = messages("killed");
        assertThat(landed()).isEqualTo(messages);
        assertCounted(
                "killed",
                "store",
                messages.stream().filter(message -> !message.contains("broken")).count());
        System.out.printf("%d kills, %d messages%n", KILLS, messages.size());
    }

    /** Freezes an instance with rows in hand until its session has run out, and lets it go on. */
    private static void stall(Launched stalled, Launched other, Random random) throws Exception {
        other.awaitAnotherNote("Committed");
        Thread.sleep(random.nextInt(300));
        stalled.signal("STOP");
        Thread.sleep(3500);
        stalled.signal("CONT");
        stalled.awaitAnotherNote("Committed");
    }

    /** New fields keep coming, so that instances change the schema at the same time. */
    private static void produce(AtomicBoolean flowing) {
        Random random = new Random(SEED);
        try (KafkaProducer<String, String> producer = DriftingStream.producer(broker)) {
            for (int id = 0; flowing.get(); id++) {
                String value = switch (random.nextInt(40)) {
                    case 0 -> "broken" + id;
                    case 1 -> null;
                    default -> "{\"id\":" + id + ",\"f" + id / 700 + "\":" + (id / 350 % 2 == 0 ? "1" : "\"x\"") + "}";
                };
                producer.send(new ProducerRecord<>("killed", random.nextInt(PARTITIONS), null, value));
                LockSupport.parkNanos(10_000_000);
            }
        }
    }
}
