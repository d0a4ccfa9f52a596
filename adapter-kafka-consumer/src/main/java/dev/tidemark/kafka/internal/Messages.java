package dev.tidemark.kafka.internal;

import static java.util.Objects.requireNonNull;

import dev.tidemark.internal.Interval;
import dev.tidemark.internal.read.ReadLog;
import dev.tidemark.kafka.KafkaSource;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TimeoutException;
import org.jspecify.annotations.Nullable;

/** Polls the consumer's partitions, and knows how far each has been read. */
final class Messages {
    private static final System.Logger LOG = System.getLogger(KafkaSource.class.getName());
    private static final Duration POLL_TIME = Duration.ofMillis(100);
    /** A poll in which partitions are assigned runs its full time, since they are paused until they are placed. */
    private static final Duration JOINING_POLL_TIME = Duration.ofMillis(10);

    private final Brokers brokers;
    private final KafkaConsumer<ByteBuffer, ByteBuffer> consumer;
    private final ReadLog log;
    private final Interval silence;
    /** For each partition, the offset after what has been read. It outlives a rebalance. */
    private final Map<TopicPartition, Long> next = new HashMap<>();
    /** The partitions that are being read now. */
    private final Set<TopicPartition> active = new HashSet<>();

    private @Nullable Map<TopicPartition, Long> ends;
    private boolean unreachable;

    Messages(Brokers brokers, ReadLog log) {
        this.brokers = brokers;
        this.consumer = brokers.consumer();
        this.log = log;
        this.silence = new Interval(brokers.timeout());
    }

    /** Reads no further than where these partitions end now, and nothing of any other. */
    void stopAtEnd(Collection<TopicPartition> partitions) {
        ends = new HashMap<>(consumer.endOffsets(partitions));
    }

    /** Starts on partitions. One that this instance has read further goes on from there, so nothing counts twice. */
    void startAt(Map<TopicPartition, Long> offsets) {
        offsets.forEach((partition, offset) -> consumer.seek(partition, next.merge(partition, offset, Math::max)));
        active.addAll(offsets.keySet());
        consumer.resume(offsets.keySet());
        if (ends != null) {
            log.expect(log.progress().done()
                    + active.stream()
                            .mapToLong(partition -> Math.max(0, end(partition) - next(partition)))
                            .sum());
        }
        offsets.keySet().forEach(partition -> moveTo(partition, next(partition)));
    }

    void leave(Collection<TopicPartition> partitions) {
        partitions.forEach(active::remove);
    }

    void forget(Collection<TopicPartition> partitions) {
        partitions.forEach(next::remove);
    }

    long next(TopicPartition partition) {
        return requireNonNull(next.get(partition));
    }

    boolean hasRead(TopicPartition partition) {
        return next.containsKey(partition);
    }

    boolean isAtEnd() {
        return ends != null && active.isEmpty();
    }

    private long end(TopicPartition partition) {
        return ends == null ? Long.MAX_VALUE : ends.getOrDefault(partition, 0L);
    }

    /** Hands any messages to the receiver, and only then counts them as read. */
    void poll(Consumer<Polled> receiver) {
        ConsumerRecords<ByteBuffer, ByteBuffer> records;
        try {
            records = consumer.poll(next.isEmpty() ? JOINING_POLL_TIME : POLL_TIME);
        } catch (OffsetOutOfRangeException e) {
            e.offsetOutOfRangePartitions().forEach(this::restart);
            return;
        }
        Polled polled = new Polled();
        records.partitions().forEach(partition -> polled.add(partition, records.records(partition), end(partition)));
        if (polled.count() > 0) {
            receiver.accept(polled);
        }
        // Transaction markers and aborted messages move a partition on without a record.
        records.nextOffsets().forEach((partition, offset) -> moveTo(partition, offset.offset()));
        if (!records.isEmpty() || !records.nextOffsets().isEmpty()) {
            silence.restart();
            noteReachable(true);
        } else if (silence.isOver()) {
            checkBrokers();
        }
    }

    /** Goes on from the start of a partition that no longer has the wanted offset. */
    private void restart(TopicPartition partition, long wanted) {
        long first;
        try {
            first = requireNonNull(consumer.beginningOffsets(List.of(partition)).get(partition));
        } catch (TimeoutException e) {
            // The next poll meets the same fault.
            return;
        }
        String place = partition.topic() + ", partition " + partition.partition() + ": ";
        if (first > wanted) {
            log.gap(place + "offsets " + wanted + " to " + (first - 1) + " were deleted before they were read");
        } else {
            LOG.log(
                    System.Logger.Level.WARNING,
                    place + "offset " + wanted + " is past its end, so it is read from its start");
        }
        consumer.seek(partition, first);
        next.put(partition, first);
        moveTo(partition, first);
    }

    private void moveTo(TopicPartition partition, long offset) {
        if (!active.contains(partition)) {
            return;
        }
        long end = end(partition);
        long reached = Math.min(offset, Math.max(end, next(partition)));
        log.advance(Math.max(0, reached - next(partition)));
        next.put(partition, reached);
        if (reached >= end) {
            active.remove(partition);
            consumer.pause(List.of(partition));
        }
    }

    /** Tells a quiet topic from brokers that are gone. Only a read that must end gives up. */
    private void checkBrokers() {
        try {
            consumer.listTopics(
                    ends != null
                            ? brokers.timeout()
                            : Collections.min(List.of(brokers.timeout(), Duration.ofSeconds(3))));
            noteReachable(true);
        } catch (TimeoutException e) {
            if (ends != null) {
                throw e;
            }
            noteReachable(false);
        }
        if (ends != null) {
            // This fails for a topic that has been deleted, which would be waited for in vain.
            consumer.endOffsets(active)
                    .forEach((partition, end) -> requireNonNull(ends).merge(partition, end, Math::min));
            List.copyOf(active).forEach(partition -> moveTo(partition, next(partition)));
        }
    }

    private void noteReachable(boolean reachable) {
        if (reachable == unreachable) {
            unreachable = !reachable;
            LOG.log(
                    reachable ? System.Logger.Level.INFO : System.Logger.Level.WARNING,
                    "Kafka at " + brokers.name() + (reachable ? " answers again" : " does not answer; waiting for it"));
        }
    }
}
