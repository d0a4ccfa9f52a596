package dev.tidemark.cli;

import static dev.tidemark.cli.Shop.DAY;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tidemark.alert.Alert;
import dev.tidemark.alert.AlertKind;
import dev.tidemark.kafka.KafkaSource;
import dev.tidemark.monitor.RecordSource;
import dev.tidemark.monitor.SchemaMonitor;
import dev.tidemark.settings.Settings;
import dev.tidemark.store.SchemaStore;
import dev.tidemark.testkit.KafkaBroker;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.RangeAssignor;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.Cluster;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.header.internals.RecordHeader;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Alerts that go by Kafka's timestamps and headers. */
@Timeout(240)
class KafkaAlertsTest {
    private static KafkaBroker broker;
    private static Admin admin;
    private static KafkaProducer<String, String> producer;

    @BeforeAll
    static void start() {
        broker = KafkaBroker.builder().setting("log.retention.hours", "-1").start();
        Map<String, Object> config = Map.of("bootstrap.servers", broker.bootstrapServers());
        admin = Admin.create(config);
        // With several requests in flight, a producer can stall on a partition that was not ready for the first.
        producer = new KafkaProducer<>(
                Map.of("bootstrap.servers", broker.bootstrapServers(), "max.in.flight.requests.per.connection", 1),
                new StringSerializer(),
                new StringSerializer());
    }

    @AfterAll
    static void stop() {
        producer.close();
        admin.close();
        broker.close();
    }

    private static void send(String topic, int partition, long time, String app, String json) {
        var unused = producer.send(new ProducerRecord<>(
                topic, partition, time, null, json, List.of(new RecordHeader("app", app.getBytes(UTF_8)))));
    }

    private static Settings settings(String topics) {
        return Settings.of(Map.of(
                "store.type",
                "HASH",
                "kafka.bootstrap.servers",
                broker.bootstrapServers(),
                "topics",
                topics,
                "producer.header",
                "app"));
    }

    private static CompletableFuture<Void> watch(
            RecordSource source, SchemaStore store, Settings settings, RecordSource.Until until, List<Alert> alerts) {
        return CompletableFuture.runAsync(
                () -> {
                    try (SchemaMonitor monitor = SchemaMonitor.builder(store)
                            .settings(settings)
                            .onAlert(alerts::add)
                            .build()) {
                        source.watch(monitor, until);
                    }
                },
                work -> new Thread(work).start());
    }

    @Test
    void twoInstancesThatReadABacklogUnevenlyRaiseEachAlertOnce() throws Exception {
        admin.createTopics(List.of(new NewTopic("month", 3, (short) 1))).all().get();
        EventLog log = Shop.edit(Shop.of(21, 1), "web", 15 * DAY, 16 * DAY, record -> null);
        log = Shop.edit(log, "till", 17 * DAY, 18 * DAY, record -> record.without("total"));
        for (int i = 0; i < log.records().size(); i++) {
            ObjectNode record = log.records().get(i);
            send("month", i % 3, log.timeOf(record), log.producerOf(record), record.toString());
        }
        producer.flush();
        Settings settings = settings("month")
                .with("kafka.max.partition.fetch.bytes", "20000")
                .with("topic.warmup.time.sec", "0")
                .with("checkpoint.interval.sec", "0.1");
        List<Alert> alerts = new CopyOnWriteArrayList<>();
        try (SchemaStore store = SchemaStore.open(settings)) {
            CompletableFuture.allOf(
                            watch(KafkaSource.of(settings), store, settings, RecordSource.Until.END, alerts),
                            watch(KafkaSource.of(settings), store, settings, RecordSource.Until.END, alerts))
                    .get();
            watch(KafkaSource.of(settings), store, settings, RecordSource.Until.END, alerts)
                    .get();
        }
        assertThat(Shop.told(alerts))
                .containsExactlyInAnyOrder(
                        "raised PRODUCER_SILENT web", "cleared PRODUCER_SILENT web",
                        "raised FIELD_ABSENT $.total till", "cleared FIELD_ABSENT $.total till");
    }

    /** The first minute is sent at once, with its timestamps, so only the silence takes real time. */
    @Test
    void aBusyTopicThatStopsIsSilentAndOneThatWeLagOnIsNot() throws Exception {
        admin.createTopics(List.of(new NewTopic("stops", 2, (short) 1), new NewTopic("lags", 2, (short) 1)))
                .all()
                .get();
        long now = System.currentTimeMillis();
        for (int i = 0; i < 6000; i++) {
            for (String topic : List.of("stops", "lags")) {
                send(topic, i % 2, now - 60_000 + 10L * i, "app-" + i % 5, "{\"id\":" + i + "}");
            }
        }
        producer.flush();
        Settings settings = settings("stops,lags")
                .with("topic.warmup.time.sec", "0")
                .with("kafka.partition.assignment.strategy", Starving.class.getName());
        List<Alert> alerts = new CopyOnWriteArrayList<>();
        RecordSource source = KafkaSource.of(settings);
        try (SchemaStore store = SchemaStore.open(settings)) {
            CompletableFuture<Void> watching = watch(source, store, settings, RecordSource.Until.STOPPED, alerts);
            while (alerts.isEmpty() && !watching.isDone()) {
                Thread.sleep(100);
            }
            source.stop();
            watching.get();
        }
        assertThat(alerts)
                .extracting(Alert::topic, Alert::kind)
                .containsExactly(tuple("stops", AlertKind.TOPIC_SILENT));
    }

    /** Gives nobody one partition of the topic "lags", as if its reader had hung. */
    public static final class Starving extends RangeAssignor {
        @Override
        public GroupAssignment assign(Cluster cluster, GroupSubscription group) {
            Map<String, Assignment> shares = new HashMap<>();
            super.assign(cluster, group)
                    .groupAssignment()
                    .forEach((member, share) -> shares.put(
                            member,
                            new Assignment(share.partitions().stream()
                                    .filter(each -> !each.equals(new TopicPartition("lags", 1)))
                                    .toList())));
            return new GroupAssignment(shares);
        }
    }
}
