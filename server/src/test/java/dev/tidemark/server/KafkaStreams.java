package dev.tidemark.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidemark.activity.ActivityRecorder;
import dev.tidemark.activity.SchemaLabel;
import dev.tidemark.counts.Source;
import dev.tidemark.monitor.ReadBatch;
import dev.tidemark.monitor.RunLoop;
import dev.tidemark.monitor.SchemaMonitor;
import dev.tidemark.monitor.Slice;
import dev.tidemark.monitor.StreamFeed;
import dev.tidemark.profile.MessageReader;
import dev.tidemark.profile.ReadOptions;
import dev.tidemark.profile.RecordRouter;
import dev.tidemark.profile.SplitTopics;
import dev.tidemark.settings.Settings;
import dev.tidemark.store.SchemaStore;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntFunction;

/** Feeds a store as a watch of Kafka does, so that witnesses have partitions and offsets, and records have producers. */
final class KafkaStreams {
    static final Instant START = Instant.parse("2026-01-05T09:00:00Z");

    /** Between two records. */
    static final Duration GAP = Duration.ofSeconds(30);

    private static final int BATCH = 200;

    private KafkaStreams() {}

    /**
     * Plays 30 hours of payments from the producers web and ios. From record 3,000 on, nobody sends {@code coupon}, and
     * {@code note} is null. From 3,200 on, ios sends {@code amount} as a string. That makes two warnings, then a
     * breaking incident, and three versions.
     */
    static void payments(SchemaStore store, String topic, String... settings) {
        IntFunction<String> payment = i -> "'amount':" + (i >= 3200 && i % 2 == 1 ? "'12'" : "12")
                + (i < 3000 ? ",'coupon':true,'note':true" : ",'note':null");
        play(store, topic, 0, 3000, payment, settings);
        play(store, topic, 3000, 3200, payment, settings);
        play(store, topic, 3200, 3600, payment, settings);
    }

    /** Plays the records at some offsets of partition 2. Each has a time, a producer, and members with single quotes. Only web uses a schema. */
    static void play(SchemaStore store, String topic, int from, int to, IntFunction<String> members, String... more) {
        Settings settings = Served.settings(more).with("time.field", "$.at").with("producer.field", "$.app");
        try (SchemaMonitor monitor = SchemaMonitor.builder(store)
                .settings(settings)
                .clock(Clock.fixed(timeOf(to), ZoneOffset.UTC))
                .build()) {
            StreamFeed feed = new RunLoop(monitor).feed(topic);
            // Batches count only if they follow on from the positions that were asked for.
            feed.positions();
            RecordRouter router = new RecordRouter(ReadOptions.of(settings));
            ActivityRecorder recorder = ActivityRecorder.on(router, settings, null);
            MessageReader reader = new MessageReader(router);
            Source source = Source.partition(topic, 2);
            for (int i = from; i < to; i++) {
                byte[] record = ("{'at':'" + timeOf(i) + "','app':'" + (i % 2 == 0 ? "web" : "ios") + "',"
                                + members.apply(i) + "}")
                        .replace('\'', '"')
                        .getBytes(UTF_8);
                recorder.useSchema(i % 2 == 0 ? new SchemaLabel("7", "AVRO") : SchemaLabel.NONE);
                reader.read(topic, source, i, 0, record, 0, record.length);
                if ((i + 1) % BATCH == 0 || i + 1 == to) {
                    Slice slice = Slice.of(router, router.takeTally(), recorder);
                    feed.add(
                            List.of(ReadBatch.of(topic, slice, new SplitTopics(10))),
                            Map.of("2", Integer.toString(i + 1)),
                            Map.of());
                }
            }
            feed.setBacklog(Set.of());
            monitor.flush();
        }
    }

    static Instant timeOf(int offset) {
        return START.plus(GAP.multipliedBy(offset));
    }
}
