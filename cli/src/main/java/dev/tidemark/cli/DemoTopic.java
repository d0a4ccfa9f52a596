package dev.tidemark.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidemark.activity.ActivityRecorder;
import dev.tidemark.counts.Source;
import dev.tidemark.json.JsonObject;
import dev.tidemark.json.Timestamps;
import dev.tidemark.monitor.ReadBatch;
import dev.tidemark.monitor.Slice;
import dev.tidemark.monitor.StreamFeed;
import dev.tidemark.profile.MessageReader;
import dev.tidemark.profile.ReadOptions;
import dev.tidemark.profile.RecordRouter;
import dev.tidemark.settings.Settings;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.Function;

/** Makes the records of one of the demo's topics, and scans them as those of a Kafka partition are scanned. */
final class DemoTopic {
    private static final double DAY_MILLIS = (double) Duration.ofDays(1).toMillis();

    private final DemoShop.Topic topic;
    private final Instant start;
    private final Random random;
    private final Source source;
    private final RecordRouter router;
    private final MessageReader reader;
    private final ActivityRecorder recorder;
    private Duration next;
    private long offset;

    DemoTopic(DemoShop.Topic topic, Instant start, Settings settings) {
        this.topic = topic;
        this.start = start;
        this.random = new Random(topic.name().hashCode());
        this.source = Source.partition(topic.name(), 0);
        this.router = new RecordRouter(ReadOptions.of(settings));
        this.reader = new MessageReader(router);
        this.recorder = ActivityRecorder.on(router, settings, null);
        this.next = topic.from();
    }

    /** Adds to the topic's feed, as one batch, the records that are due by a time. */
    void playUntil(Duration time, Function<String, StreamFeed> feeds) {
        long first = offset;
        for (; next.compareTo(time) <= 0 && next.compareTo(topic.until()) < 0; next = next.plus(gap())) {
            byte[] record = record();
            reader.read(topic.name(), source, offset++, 0, record, 0, record.length);
        }
        StreamFeed feed = feeds.apply(topic.name());
        if (offset > first) {
            Slice slice = Slice.of(router, router.takeTally(), recorder);
            feed.add(
                    List.of(new ReadBatch(slice.profiles(), slice.tally().summary(), List.of(), slice.activity())),
                    Map.of(),
                    Map.of());
        }
        feed.setBacklog(Set.of());
    }

    private byte[] record() {
        String producer = topic.producers().get(random.nextInt(topic.producers().size()));
        JsonObject json =
                new JsonObject().text("at", Timestamps.format(start.plus(next))).text("app", producer);
        topic.fields().accept(new DemoShop.Event(json, offset, producer, next, random));
        return json.toString().getBytes(UTF_8);
    }

    /** The day is busiest at the hour at which the demo starts, so that every run tells the same story. */
    private Duration gap() {
        double pace = 1 + 0.5 * Math.cos(2 * Math.PI * (double) next.toMillis() / DAY_MILLIS);
        return Duration.ofMillis(Math.round((double) topic.gap().toMillis() * random.nextDouble(0.2, 1.8) / pace));
    }
}
