package dev.tidemark.kafka;

import dev.tidemark.concurrent.Threads;
import dev.tidemark.monitor.ReadLog;
import dev.tidemark.monitor.RecordCollector;
import dev.tidemark.monitor.RecordSource;
import dev.tidemark.monitor.Slice;
import dev.tidemark.profile.ReadOptions;
import dev.tidemark.profile.ReadTally;
import dev.tidemark.profile.RecordTap;
import dev.tidemark.profile.SplitTopics;
import dev.tidemark.settings.Settings;
import java.nio.charset.Charset;
import java.util.ArrayList;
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
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * Scans messages on threads of its own while the consumer fetches more. Polls that arrive during a scan are merged and
 * scanned as one, because going back to an earlier partition can make a scanner collect its witnesses (example records)
 * again. A larger backlog is divided among more {@link ScannerSlot}s, so a stream that one thread keeps up with needs
 * only one slot. Every other call first waits for the scan, so a drain holds all that was polled before it.
 */
final class MessageScanner {
    private static final long MOST_WAITING_BYTES = 16 << 20;
    private static final long LEAST_BYTES_FOR_A_LANE = 2 << 20;

    /** A poll, how far the reading had come before it, and the scan that it waits for. */
    private record Waiting(PolledMessages polled, RecordSource.Progress progress, CompletableFuture<?> ahead) {}

    private final ReadOptions options;
    private final Charset charset;
    private final int threads;
    private final ReadLog log;
    private final SplitTopics splits;
    private final List<ScannerSlot> slots = new ArrayList<>();
    /** The slices that have been cut and not yet drained, each with its Kafka topic. */
    private final List<Map.Entry<ScannerSlot.Stream, Slice>> slices = new ArrayList<>();

    private final Queue<Waiting> waiting = new ConcurrentLinkedQueue<>();
    private final Executor firstThread = pool(1);
    private final Executor otherThreads;

    private CompletableFuture<?> underWay = CompletableFuture.completedFuture(null);
    private @Nullable RecordTap tap;
    private @Nullable MessageDecoder decoder;
    private @Nullable Settings alerts;
    private @Nullable Map<TopicPartition, CatchUp> catchUps;
    private long undrainedBytes;
    private boolean slicing;
    private long messagesInSlice;

    MessageScanner(ReadOptions options, Settings settings, ReadLog log) {
        this.options = options;
        this.charset = settings.get(ReadOptions.ENCODING);
        this.threads = ReadOptions.threads(settings);
        this.log = log;
        this.splits = new SplitTopics(options.maxSplitTopics());
        this.otherThreads = pool(Math.max(1, threads - 1));
    }

    /** Its threads end when they are idle, so it needs no closing. */
    private static Executor pool(int size) {
        ThreadPoolExecutor pool = new ThreadPoolExecutor(
                size, size, 5, TimeUnit.SECONDS, new LinkedBlockingQueue<>(), Threads.daemons("tidemark-scan"));
        pool.allowCoreThreadTimeOut(true);
        return pool;
    }

    SplitTopics splits() {
        await(underWay);
        return splits;
    }

    /** Hands the records to a tap, in order, and profiles none. It must come before the first scan. */
    void useTap(RecordTap taker) {
        tap = taker;
    }

    /** Decodes the messages that name a schema, if there is a decoder. It must come before the first scan. */
    void useDecoder(@Nullable MessageDecoder chosen) {
        decoder = chosen;
    }

    /** Turns on slicing, so that a monitor sees a backlog as a series of profiles and not as one. */
    void sliceBacklogs() {
        await(underWay);
        slicing = true;
    }

    /** Notes the records' times and producers, and samples them, for alerts. It must come before the first scan. */
    void noteActivity(Settings settings) {
        alerts = settings;
    }

    /**
     * Puts the records themselves into the slices. It must come before the first scan.
     *
     * @param behind the partitions of which a side lacks only some messages. It may change only just after a drain.
     */
    void collectRecords(Map<TopicPartition, CatchUp> behind) {
        catchUps = behind;
    }

    /** Returns whether the collected records should be drained before more are polled. */
    boolean isFull() {
        return catchUps != null && undrainedBytes >= RecordCollector.BATCH_BYTES;
    }

    void scan(PolledMessages polled) {
        undrainedBytes += polled.bytes();
        Waiting oldest = waiting.peek();
        if (oldest != null
                && waiting.stream()
                                .mapToLong(earlier -> earlier.polled().bytes())
                                .sum()
                        >= MOST_WAITING_BYTES) {
            // The scan ahead makes room as it ends, so the next poll can be fetched while these are scanned.
            await(oldest.ahead().isDone() ? underWay : oldest.ahead());
        }
        waiting.add(new Waiting(polled, log.progress(), underWay));
        underWay = underWay.thenRunAsync(this::readWaiting, firstThread);
    }

    /** Hands over what has been read since the last call, slice by slice, each with its Kafka topic. */
    void drain(BiConsumer<ScannerSlot.Stream, Slice> sink) {
        await(underWay);
        undrainedBytes = 0;
        cut();
        slices.forEach(slice -> sink.accept(slice.getKey(), slice.getValue()));
        slices.clear();
        log.warnOfLimits(splits);
    }

    /** A failed scan fails every later call too, so that no offset is committed past it. */
    private static void await(CompletableFuture<?> scan) {
        try {
            scan.join();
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
            PolledMessages joined = new PolledMessages();
            for (Waiting next = waiting.poll(); next != null; next = waiting.poll()) {
                joined.add(next.polled());
            }
            read(joined, first.progress());
        }
    }

    /**
     * Scans the messages in slices. Each slice takes a share of every partition, so that slices follow time order.
     * Reading whole partitions in turn would jump back in time at each new partition.
     */
    private void read(PolledMessages polled, RecordSource.Progress progress) {
        long count = polled.count();
        for (long from = 0; from < count; ) {
            long length = slicing
                    ? Slice.length(
                            Math.max(progress.total(), progress.done() + count),
                            progress.total() - progress.done() - from)
                    : Long.MAX_VALUE;
            long to = from + Math.min(count - from, Math.max(1, length - messagesInSlice));
            readInLanes(polled, from, to);
            messagesInSlice += to - from;
            from = to;
            if (messagesInSlice >= length) {
                cut();
            }
        }
    }

    private void readInLanes(PolledMessages polled, long from, long to) {
        long worthwhile = polled.bytes() / polled.count() * (to - from) / LEAST_BYTES_FOR_A_LANE;
        int used = tap != null ? 1 : (int) Math.max(1, Math.min(threads, worthwhile));
        while (slots.size() < used) {
            slots.add(new ScannerSlot(options, charset, splits, tap, decoder, alerts, catchUps));
        }
        List<CompletableFuture<ReadTally>> others = new ArrayList<>();
        for (int i = 1; i < used; i++) {
            ScannerSlot slot = slots.get(i);
            long start = from + (to - from) * i / used;
            long end = from + (to - from) * (i + 1) / used;
            others.add(CompletableFuture.supplyAsync(() -> slot.read(polled, start, end), otherThreads));
        }
        log.add(slots.get(0).read(polled, from, from + (to - from) / used));
        others.forEach(other -> log.add(other.join()));
    }

    private void cut() {
        Map<ScannerSlot.Stream, List<Slice>> parts = new LinkedHashMap<>();
        for (ScannerSlot slot : slots) {
            slot.cut()
                    .forEach((topic, part) -> parts.computeIfAbsent(topic, unused -> new ArrayList<>())
                            .add(part));
        }
        parts.forEach((topic, ofTopic) -> slices.add(Map.entry(topic, Slice.join(ofTopic, options.rules()))));
        messagesInSlice = 0;
    }
}
