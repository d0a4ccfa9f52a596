package dev.tidemark.kafka.internal;

import static java.util.Objects.requireNonNull;

import dev.tidemark.internal.Threads;
import dev.tidemark.internal.profile.Source;
import dev.tidemark.internal.read.Intake;
import dev.tidemark.internal.read.MessageReader;
import dev.tidemark.internal.read.ReadLog;
import dev.tidemark.internal.read.ReadOptions;
import dev.tidemark.internal.read.ReadTally;
import dev.tidemark.internal.read.RecordTap;
import dev.tidemark.internal.read.Slice;
import dev.tidemark.internal.read.SplitTopics;
import dev.tidemark.monitor.RecordSource;
import java.nio.ByteBuffer;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import java.util.function.ToLongFunction;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * Scans one poll's messages on a thread of its own while the consumer fetches the next. Every call first waits for the
 * scan under way, so a drain holds all that was polled before it, and nothing else needs a lock.
 */
final class MessageScanner {
    /** The scanner is fastest when positions rise. */
    private static final Comparator<TopicPartition> IN_ORDER =
            Comparator.comparing(TopicPartition::topic).thenComparingInt(TopicPartition::partition);

    private record Topic(Intake intake, MessageReader reader) {}

    private final ReadOptions options;
    private final Charset charset;
    private final ReadLog log;
    private final SplitTopics splits;
    private final Map<String, Topic> topics = new HashMap<>();
    private final Map<String, ReadTally> undrained = new LinkedHashMap<>();
    private final MessageEnvelope envelope = new MessageEnvelope();
    /** The slices that have been cut and not yet drained, each with its Kafka topic. */
    private final List<Map.Entry<String, Slice>> slices = new ArrayList<>();
    /** Its thread ends when it is idle, so it needs no closing. */
    private final Executor thread = new ThreadPoolExecutor(
            0, 1, 5, TimeUnit.SECONDS, new LinkedBlockingQueue<>(), Threads.daemons("tidemark-scan"));

    private CompletableFuture<?> underWay = CompletableFuture.completedFuture(null);
    private @Nullable RecordTap tap;
    private boolean slicing;
    private long messagesInSlice;

    MessageScanner(ReadOptions options, Charset charset, ReadLog log) {
        this.options = options;
        this.charset = charset;
        this.log = log;
        this.splits = new SplitTopics(options.maxSplitTopics());
    }

    SplitTopics splits() {
        await();
        return splits;
    }

    /** Hands the records to a tap, and profiles none. It must come before the first scan. */
    void useTap(RecordTap taker) {
        tap = taker;
    }

    /** Has a backlog cut into slices, as a monitor needs. */
    void sliceBacklogs() {
        await();
        slicing = true;
    }

    /** Starts on the messages that lie before their partition's end. */
    void scan(ConsumerRecords<ByteBuffer, ByteBuffer> records, ToLongFunction<TopicPartition> endOf) {
        await();
        if (!records.isEmpty()) {
            Map<TopicPartition, Long> ends = new TreeMap<>(IN_ORDER);
            records.partitions().forEach(partition -> ends.put(partition, endOf.applyAsLong(partition)));
            RecordSource.Progress progress = log.progress();
            underWay = CompletableFuture.runAsync(() -> read(records, ends, progress), thread);
        }
    }

    /** Hands over what has been read since the last call, slice by slice, each with its Kafka topic. */
    void drain(BiConsumer<String, Slice> sink) {
        await();
        cut();
        slices.forEach(slice -> sink.accept(slice.getKey(), slice.getValue()));
        slices.clear();
        log.warnOfLimits(splits);
    }

    /** A failed scan fails every later call too, so that no offset is committed past it. */
    private void await() {
        try {
            underWay.join();
        } catch (CompletionException e) {
            if (e.getCause() instanceof Error error) {
                throw error;
            }
            throw e.getCause() instanceof RuntimeException failure ? failure : e;
        }
    }

    /** Each slice takes its share of every partition, since one after the other they would run through time again. */
    private void read(
            ConsumerRecords<ByteBuffer, ByteBuffer> records,
            Map<TopicPartition, Long> ends,
            RecordSource.Progress progress) {
        long count = records.count();
        for (long from = 0; from < count; ) {
            long length = slicing
                    ? Slice.length(
                            Math.max(progress.total(), progress.done() + count),
                            progress.total() - progress.done() - from)
                    : Long.MAX_VALUE;
            long to = from + Math.min(count - from, Math.max(1, length - messagesInSlice));
            for (Map.Entry<TopicPartition, Long> end : ends.entrySet()) {
                List<ConsumerRecord<ByteBuffer, ByteBuffer>> all = records.records(end.getKey());
                read(
                        end.getKey(),
                        all.subList((int) (all.size() * from / count), (int) (all.size() * to / count)),
                        end.getValue());
            }
            messagesInSlice += to - from;
            from = to;
            if (messagesInSlice >= length) {
                cut();
            }
        }
    }

    private void read(TopicPartition partition, List<ConsumerRecord<ByteBuffer, ByteBuffer>> records, long end) {
        Topic topic = topics.computeIfAbsent(partition.topic(), unused -> newTopic());
        Source source = Source.partition(partition.topic(), partition.partition());
        for (ConsumerRecord<ByteBuffer, ByteBuffer> record : records) {
            ByteBuffer value = record.value();
            if (record.offset() >= end) {
                break;
            } else if (value == null) {
                topic.reader().tombstone();
            } else {
                envelope.moveTo(record);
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
        ReadTally tally = topic.intake().takeTally();
        undrained.computeIfAbsent(partition.topic(), unused -> new ReadTally()).add(tally);
        log.add(tally);
    }

    private Topic newTopic() {
        Intake intake = new Intake(options);
        intake.useSplitTopics(splits);
        intake.useEnvelope(envelope);
        if (tap != null) {
            intake.useTap(tap);
        }
        return new Topic(intake, new MessageReader(intake, charset));
    }

    private void cut() {
        undrained.forEach((name, tally) -> slices.add(
                Map.entry(name, Slice.of(requireNonNull(topics.get(name)).intake(), tally))));
        undrained.clear();
        messagesInSlice = 0;
    }
}
