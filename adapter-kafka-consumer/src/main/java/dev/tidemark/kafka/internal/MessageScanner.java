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
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * Scans messages on a thread of its own while the consumer fetches more. Polls that come meanwhile are joined and scanned as
 * one, because each return to an earlier partition makes the scanner find its witnesses anew: so the further the scan falls
 * behind, the cheaper it gets. Every other call first waits for the scan, so a drain holds all that was polled before it.
 */
final class MessageScanner {
    private static final long MOST_WAITING_BYTES = 16 << 20;

    /** A poll, and how far the reading had come before it. */
    private record Waiting(Polled polled, RecordSource.Progress progress) {}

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

    private final Queue<Waiting> waiting = new ConcurrentLinkedQueue<>();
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

    void scan(Polled polled) {
        if (waiting.stream().mapToLong(earlier -> earlier.polled().bytes()).sum() >= MOST_WAITING_BYTES) {
            await();
        }
        waiting.add(new Waiting(polled, log.progress()));
        underWay = underWay.thenRunAsync(this::readWaiting, thread);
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

    private void readWaiting() {
        Waiting first = waiting.peek();
        if (first != null) {
            Polled joined = new Polled();
            for (Waiting next = waiting.poll(); next != null; next = waiting.poll()) {
                joined.add(next.polled());
            }
            read(joined, first.progress());
        }
    }

    /** Each slice takes its share of every partition, since one after the other they would run through time again. */
    private void read(Polled polled, RecordSource.Progress progress) {
        long count = polled.count();
        for (long from = 0; from < count; ) {
            long length = slicing
                    ? Slice.length(
                            Math.max(progress.total(), progress.done() + count),
                            progress.total() - progress.done() - from)
                    : Long.MAX_VALUE;
            long to = from + Math.min(count - from, Math.max(1, length - messagesInSlice));
            polled.forShare(from, to, this::read);
            messagesInSlice += to - from;
            from = to;
            if (messagesInSlice >= length) {
                cut();
            }
        }
    }

    private void read(TopicPartition partition, List<ConsumerRecord<ByteBuffer, ByteBuffer>> records) {
        Topic topic = topics.computeIfAbsent(partition.topic(), unused -> newTopic());
        Source source = Source.partition(partition.topic(), partition.partition());
        for (ConsumerRecord<ByteBuffer, ByteBuffer> record : records) {
            ByteBuffer value = record.value();
            if (value == null) {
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
