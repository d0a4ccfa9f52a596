package dev.tidemark.kafka;

import static java.util.Objects.requireNonNull;

import dev.tidemark.activity.ActivityRecorder;
import dev.tidemark.counts.Source;
import dev.tidemark.monitor.RecordCollector;
import dev.tidemark.monitor.Slice;
import dev.tidemark.profile.MessageReader;
import dev.tidemark.profile.ReadOptions;
import dev.tidemark.profile.ReadTally;
import dev.tidemark.profile.RecordRouter;
import dev.tidemark.profile.RecordTap;
import dev.tidemark.profile.SplitTopics;
import dev.tidemark.settings.Settings;
import java.nio.ByteBuffer;
import java.nio.charset.Charset;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** The scanners that one thread at a time reads messages with. */
final class ScannerSlot {
    private record Topic(
            RecordRouter router,
            MessageReader reader,
            @Nullable DecodingReader decoding,
            @Nullable ActivityRecorder recorder,
            @Nullable RecordCollector collector,
            Map<TopicPartition, Long> bytesLeft) {}

    /** A Kafka topic's messages that the monitor is to count, or else those that it has counted before. */
    record Stream(String topic, boolean counted) {}

    private final ReadOptions options;
    private final Charset charset;
    private final SplitTopics splits;
    private final @Nullable RecordTap tap;
    private final @Nullable MessageDecoder decoder;
    private final @Nullable Settings alerts;
    private final @Nullable Map<TopicPartition, CatchUp> catchUps;
    private final Map<Stream, Topic> topics = new HashMap<>();
    private final Map<Stream, ReadTally> uncut = new LinkedHashMap<>();
    private final SchemaHeaderNotice undecoded = new SchemaHeaderNotice();
    private final MessageEnvelope envelope = new MessageEnvelope();

    /** Makes a slot, which collects records for a sink unless {@code catchUps} is null. */
    ScannerSlot(
            ReadOptions options,
            Charset charset,
            SplitTopics splits,
            @Nullable RecordTap tap,
            @Nullable MessageDecoder decoder,
            @Nullable Settings alerts,
            @Nullable Map<TopicPartition, CatchUp> catchUps) {
        this.catchUps = catchUps;
        this.alerts = alerts;
        this.options = options;
        this.charset = charset;
        this.splits = splits;
        this.tap = tap;
        this.decoder = decoder;
    }

    /**
     * Reads a {@linkplain PolledMessages#forShare share} of the messages, and returns the counts of read and rejected
     * records.
     */
    ReadTally read(PolledMessages polled, long from, long to) {
        ReadTally all = new ReadTally();
        polled.forShare(from, to, (partition, records) -> {
            CatchUp catchUp = catchUps == null ? CatchUp.NONE : catchUps.getOrDefault(partition, CatchUp.NONE);
            int start = 0;
            while (start < records.size()) {
                long offset = records.get(start).offset();
                int end = catchUp.isOverAt(offset) ? records.size() : start + 1;
                while (end < records.size()
                        && !catchUp.isOverAt(records.get(end).offset())) {
                    end++;
                }
                Stream stream = new Stream(partition.topic(), offset >= catchUp.countedTo());
                Topic topic = topics.computeIfAbsent(stream, this::newTopic);
                expect(topic, partition, polled.bytesLeft(partition, offset));
                ReadTally tally = read(topic, offset >= catchUp.keptTo(), partition, records.subList(start, end));
                uncut.computeIfAbsent(stream, unused -> new ReadTally()).add(tally);
                all.add(tally);
                start = end;
            }
        });
        return all;
    }

    /** Spreads a topic's samples over its backlog. */
    private static void expect(Topic topic, TopicPartition partition, long bytes) {
        if (topic.recorder() != null && bytes > 0) {
            topic.bytesLeft().put(partition, bytes);
            topic.recorder()
                    .expect(topic.bytesLeft().values().stream()
                            .mapToLong(Long::longValue)
                            .sum());
        }
    }

    private ReadTally read(
            Topic topic, boolean kept, TopicPartition partition, List<ConsumerRecord<ByteBuffer, ByteBuffer>> records) {
        if (topic.collector() != null) {
            topic.collector().restart(kept);
        }
        Source source = Source.partition(partition.topic(), partition.partition());
        for (ConsumerRecord<ByteBuffer, ByteBuffer> record : records) {
            ByteBuffer value = record.value();
            envelope.moveTo(record);
            if (value == null) {
                topic.reader().tombstone(source);
            } else if (topic.decoding() == null || !topic.decoding().read(record, source)) {
                if (tap != null && !tap.message(value, envelope, source.place(record.offset(), 0))) {
                    continue;
                }
                topic.reader()
                        .read(
                                partition.topic(),
                                source,
                                record.offset(),
                                0,
                                value.array(),
                                value.arrayOffset() + value.position(),
                                value.remaining());
            }
        }
        envelope.moveTo(null);
        ReadTally tally = topic.router().takeTally();
        if (decoder == null) {
            undecoded.explain(partition.topic(), records, tally);
        }
        return tally;
    }

    private Topic newTopic(Stream stream) {
        RecordRouter router = new RecordRouter(options);
        router.useSplitTopics(splits);
        router.useEnvelope(envelope);
        if (tap != null) {
            router.useTap(tap);
        }
        ActivityRecorder recorder =
                alerts == null || !stream.counted() ? null : ActivityRecorder.on(router, alerts, envelope);
        return new Topic(
                router,
                new MessageReader(router, charset),
                decoder == null ? null : new DecodingReader(decoder, router, recorder),
                recorder,
                catchUps == null ? null : RecordCollector.on(router, envelope),
                new HashMap<>());
    }

    /** Returns what has been read of each Kafka topic since the last call. */
    Map<Stream, Slice> cut() {
        Map<Stream, Slice> slices = new LinkedHashMap<>();
        uncut.forEach((name, tally) -> {
            Topic topic = requireNonNull(topics.get(name));
            slices.put(name, Slice.of(topic.router(), tally, topic.recorder()).with(topic.collector()));
        });
        uncut.clear();
        return slices;
    }
}
