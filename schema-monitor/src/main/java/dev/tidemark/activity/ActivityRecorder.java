package dev.tidemark.activity;

import dev.tidemark.bytes.JsonBytes;
import dev.tidemark.counts.Position;
import dev.tidemark.counts.RecordObserver;
import dev.tidemark.counts.Source;
import dev.tidemark.profile.Envelope;
import dev.tidemark.profile.ReadOptions;
import dev.tidemark.profile.RecordRouter;
import dev.tidemark.profile.WitnessOptions;
import dev.tidemark.schema.SchemaPath;
import dev.tidemark.settings.Settings;
import dev.tidemark.text.JsonText;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Notes the time and the producer of each record that one router scans, and keeps a sample of the records.
 *
 * <p>The detectors read a sample some forty times slower than the scan reads a record. So a stream is sampled whole up
 * to 256 KB a second, and 4 MB of that allowance can be saved up, and spread over a backlog. Beyond it, the sample has one
 * record in about 2,000, and at least one for every five seconds of the records' own time, and for each minute of a
 * producer's. Not thread-safe.
 */
public final class ActivityRecorder implements RecordObserver {
    private static final System.Logger LOG = System.getLogger(ActivityRecorder.class.getName());
    private static final long BYTES_A_MILLISECOND = 256;
    private static final long MOST_SAVED_BYTES = 4 << 20;
    private static final long LARGE_BACKLOG = 128 << 20;
    private static final int SPARSEST = 2048;

    /** Leaves room for a local time that is written without its offset. */
    private static final long FURTHEST_AHEAD = Duration.ofDays(1).toMillis();

    /** After this many records in a row without a time, the reader no longer knows what time it is. */
    private static final int LONGEST_UNTIMED_RUN = 20;

    private final @Nullable SchemaPath timeField;
    private final @Nullable SchemaPath producerField;
    private final @Nullable String producerHeader;
    private final @Nullable Envelope envelope;
    private final boolean derivesTopics;
    private final RecordTimes times = new RecordTimes();
    private final SampleQuota quota = new SampleQuota(Duration.ofSeconds(5), 1000);
    private final SplittableRandom skips = new SplittableRandom(0);
    private final Map<Integer, Clocks> clocks = new HashMap<>();
    private final List<SenderTally> touched = new ArrayList<>();
    private final List<Stray> strays = new ArrayList<>();
    private final Map<String, List<Sample>> samples = new HashMap<>();
    private SenderTable senders = new SenderTable();
    private Activity activity = new Activity();
    private Clocks current = clocksOf(Traffic.FILES);
    private long drainedAt = System.currentTimeMillis();
    private long credit = MOST_SAVED_BYTES;
    private long backlog;
    private int skip;
    private int untimedRun;
    private boolean warned;

    private final Map<String, SchemaUses> schemas = new HashMap<>();
    private @Nullable SchemaLabel schema;

    // The record that was observed last.
    private long time = RecordTimes.NONE;
    private SenderTally sender = senders.nobody;

    /** A record whose time is in doubt until its partition has a record that is not. */
    private static final class Stray {
        final PartitionClock clock;
        final SenderTally sender;
        final long time;

        @Nullable
        Sample sample;

        Stray(PartitionClock clock, SenderTally sender, long time) {
            this.clock = clock;
            this.sender = sender;
            this.time = time;
        }
    }

    /** One partition's clocks. Kafka's serves only while no record has had the time field. */
    private record Clocks(int partition, PartitionClock ofField, PartitionClock ofKafka) {}

    private ActivityRecorder(Settings settings, boolean derivesTopics, @Nullable Envelope envelope) {
        this.timeField = settings.find(ReadOptions.TIME_FIELD).orElse(null);
        this.producerField = settings.find(WitnessOptions.PRODUCER_FIELD).orElse(null);
        this.producerHeader = settings.find(WitnessOptions.PRODUCER_HEADER).orElse(null);
        this.derivesTopics = derivesTopics;
        this.envelope = envelope;
    }

    /** Starts to record what a router reads. The envelope is that of its messages, if they come from Kafka. */
    public static ActivityRecorder on(RecordRouter router, Settings settings, @Nullable Envelope envelope) {
        ActivityRecorder recorder = new ActivityRecorder(settings, router.derivesTopics(), envelope);
        router.useObserver(recorder);
        return recorder;
    }

    /** Makes this one of so many recorders that live for one batch, and so share what one may sample at once. */
    public void shareAmong(int recorders) {
        credit = MOST_SAVED_BYTES / 2 / recorders;
    }

    /** Says how many bytes are about to be read at once, so that the sample is spread over all of them. */
    public void expect(long bytes) {
        backlog = bytes;
        // The larger a backlog is, the more its reader cares for speed.
        credit = Math.min(credit, MOST_SAVED_BYTES / Math.min(4, 1 + bytes / LARGE_BACKLOG));
    }

    /** Says which registered schema the next records were written with. Without any call, schemas are not counted. */
    public void useSchema(SchemaLabel next) {
        schema = next;
    }

    @Override
    public List<SchemaPath> fields() {
        return Stream.concat(Stream.ofNullable(timeField), Stream.ofNullable(producerField))
                .toList();
    }

    @Override
    public boolean observe(Source source, String topic, byte[] bytes, int length, int[] values) {
        int timeAt = timeField == null ? JsonBytes.NONE : values[0];
        long own = timeAt == JsonBytes.NONE ? RecordTimes.NONE : times.parse(bytes, timeAt);
        if (own == RecordTimes.NONE && timeAt != JsonBytes.NONE && bytes[timeAt] != 'n') {
            warnOfTime(source);
        }
        count(source, own, senderOf(topic, bytes, producerField == null ? JsonBytes.NONE : values[values.length - 1]));
        if (schema != null) {
            countSchema(topic, schema);
        }
        backlog -= length;
        if (--skip < 0) {
            long oneIn = credit <= 0 ? SPARSEST : Math.min(SPARSEST, 1 + Math.max(0, backlog - 1) / credit);
            // At random, or the sample could fall into step with a pattern in the records.
            skip = skips.nextInt(2 * (int) oneIn - 1);
            credit -= credit > 0 ? length : 0;
            return true;
        }
        return sender.quota.take(time) || quota.take(time);
    }

    private void countSchema(String topic, SchemaLabel used) {
        schemas.computeIfAbsent(topic, unused -> new SchemaUses())
                .add(
                        hasProducers() ? sender.name : Traffic.NOBODY,
                        used,
                        1,
                        time == RecordTimes.NONE ? drainedAt : time);
    }

    @Override
    public void skip(Source source) {
        count(source, RecordTimes.NONE, senderOf(Traffic.NOBODY, new byte[0], JsonBytes.NONE));
    }

    private SenderTally senderOf(String topic, byte[] bytes, int at) {
        byte[] header = producerHeader == null || envelope == null ? null : envelope.header(producerHeader);
        if (header != null) {
            return senders.find(header, 0, header.length, false);
        }
        if (at != JsonBytes.NONE) {
            return senders.find(bytes, at, JsonBytes.skipScalar(bytes, at), true);
        }
        return derivesTopics && !hasProducers() ? senders.named(topic) : senders.nobody;
    }

    private boolean hasProducers() {
        return producerField != null || producerHeader != null;
    }

    private void count(Source source, long own, SenderTally from) {
        int partition = Math.max(source.partition(), Traffic.FILES);
        if (partition != current.partition()) {
            current = clocksOf(partition);
            time = RecordTimes.NONE;
        }
        sender = from;
        if (!from.touched) {
            from.touched = true;
            touched.add(from);
        }
        PartitionClock clock = current.ofField();
        long claimed = own;
        if (!isPossible(own) && !clock.hasStarted()) {
            clock = current.ofKafka();
            claimed = envelope == null ? RecordTimes.NONE : envelope.timestamp();
        }
        if (!isPossible(claimed)) {
            time = clock.hasStarted() ? guess(clock) : RecordTimes.NONE;
        } else if (clock.accept(claimed)) {
            untimedRun = 0;
            time = claimed;
        } else {
            strays.add(new Stray(clock, from, claimed));
            return;
        }
        if (!strays.isEmpty()) {
            resolveStrays();
        }
        from.count(time, activity.traffic());
    }

    private void resolveStrays() {
        for (Stray stray : strays) {
            long resolved = stray.clock.resolve(stray.time);
            stray.sender.count(resolved, activity.traffic());
            if (stray.sample != null) {
                stray.sample.setTime(resolved);
            }
        }
        strays.clear();
    }

    private Clocks clocksOf(int partition) {
        return clocks.computeIfAbsent(
                partition, unused -> new Clocks(partition, new PartitionClock(), new PartitionClock()));
    }

    private boolean isPossible(long claimed) {
        return claimed > 0
                && (claimed <= drainedAt + FURTHEST_AHEAD || claimed <= System.currentTimeMillis() + FURTHEST_AHEAD);
    }

    /** Returns the time of a record that has none. A guess takes a sort, so the last record's time mostly serves. */
    private long guess(PartitionClock clock) {
        boolean blind = ++untimedRun % LONGEST_UNTIMED_RUN == 0;
        long guess = blind || time == RecordTimes.NONE ? Math.max(time, clock.guess()) : time;
        if (blind) {
            activity.traffic().add(new Traffic.Cell(guess / Traffic.BUCKET, Traffic.NOBODY, 0, 0));
        }
        return guess;
    }

    private void warnOfTime(Source source) {
        if (!warned && !current.ofField().hasStarted()) {
            warned = true;
            LOG.log(
                    System.Logger.Level.WARNING,
                    JsonText.printable(source.location()) + ": a record has no time at " + timeField
                            + ", so it is timed by its neighbours or its arrival; time.field takes RFC 3339 or an epoch number");
        }
    }

    @Override
    public void sample(String topic, byte[] bytes, int from, int to, Position position) {
        byte[] json = new byte[to - from + JsonBytes.PADDING];
        System.arraycopy(bytes, from, json, 0, to - from);
        Sample sample = new Sample(time, hasProducers() ? sender.name : Traffic.NOBODY, json, position::witness);
        samples.computeIfAbsent(topic, unused -> new ArrayList<>()).add(sample);
        if (!strays.isEmpty()) {
            strays.get(strays.size() - 1).sample = sample;
        } else if (untimedRun > 0 && time != RecordTimes.NONE) {
            sample.markGuessed();
        }
    }

    /** Returns what has been noted since the last call. */
    public Activity drain() {
        resolveStrays();
        Activity drained = activity;
        activity = new Activity();
        touched.forEach(tally -> tally.drainInto(drained.traffic()));
        touched.clear();
        for (Clocks each : clocks.values()) {
            long reached = (each.ofField().hasStarted() ? each.ofField() : each.ofKafka()).settle();
            if (reached != RecordTimes.NONE) {
                drained.traffic().reach(each.partition(), reached);
            }
        }
        samples.forEach((topic, ofTopic) -> drained.add(topic, ofTopic));
        samples.clear();
        schemas.forEach(drained::addSchemas);
        schemas.clear();
        drained.setHasProducers(hasProducers());
        senders = senders.isFull() ? new SenderTable() : senders;
        long now = System.currentTimeMillis();
        credit = Math.min(MOST_SAVED_BYTES, credit + Math.max(0, now - drainedAt) * BYTES_A_MILLISECOND);
        skip = credit > Math.max(0, backlog) ? 0 : skip;
        drainedAt = now;
        return drained;
    }
}
