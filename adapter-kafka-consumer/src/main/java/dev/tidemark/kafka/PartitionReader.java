package dev.tidemark.kafka;

import static java.util.Objects.requireNonNull;

import dev.tidemark.concurrent.Interval;
import dev.tidemark.monitor.ReadLog;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.LogTruncationException;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TimeoutException;
import org.jspecify.annotations.Nullable;

/** Polls the consumer's partitions, and knows how far each has been read. */
final class PartitionReader {
    private static final System.Logger LOG = System.getLogger(PartitionReader.class.getName());
    private static final Duration POLL_TIME = Duration.ofMillis(100);
    /**
     * A short poll for joining the group. The poll that assigns partitions blocks for its whole timeout, since they
     * stay paused until they have a start position.
     */
    private static final Duration JOINING_POLL_TIME = Duration.ofMillis(10);

    private final Brokers brokers;
    private final KafkaConsumer<ByteBuffer, ByteBuffer> consumer;
    private final ReadLog log;
    private final Interval silence;
    /** For each partition, the offset after what has been read. */
    private final Map<TopicPartition, Long> next = new HashMap<>();
    /**
     * The leader's epoch at the last message read. It lets the consumer detect a log that was truncated and has grown
     * again.
     */
    private final Map<TopicPartition, Integer> epochs = new HashMap<>();
    /** The partitions that are being read now. */
    private final Set<TopicPartition> active = new HashSet<>();

    private @Nullable Map<TopicPartition, Long> ends;
    private @Nullable SchemaGate gate;
    private boolean unreachable;

    PartitionReader(Brokers brokers, ReadLog log) {
        this.brokers = brokers;
        this.consumer = brokers.consumer();
        this.log = log;
        this.silence = new Interval(brokers.timeout());
    }

    /** Hands over a message only once the decoder, if there is one, has its schema. */
    void waitForSchemas(@Nullable MessageDecoder decoder) {
        gate = decoder == null ? null : new SchemaGate(consumer, decoder);
    }

    /** Reads no further than where these partitions end now, and nothing of any other. */
    void stopAtEnd(Collection<TopicPartition> partitions) {
        ends = new HashMap<>(consumer.endOffsets(partitions));
    }

    static Map<TopicPartition, OffsetAndMetadata> at(Map<TopicPartition, Long> offsets) {
        return offsets.entrySet().stream()
                .collect(Collectors.toMap(Map.Entry::getKey, entry -> new OffsetAndMetadata(entry.getValue())));
    }

    void startAt(Map<TopicPartition, OffsetAndMetadata> offsets) {
        offsets.forEach(this::seek);
        active.addAll(offsets.keySet());
        consumer.resume(offsets.keySet());
        if (ends != null) {
            log.expect(log.progress().done()
                    + active.stream()
                            .mapToLong(partition -> Math.max(0, end(partition) - next(partition)))
                            .sum());
        }
        List<TopicPartition> beyond = offsets.keySet().stream()
                .filter(partition -> next(partition) > end(partition))
                .toList();
        // Another member may have read on meanwhile. If not, the log was truncated, and a poll tells where.
        Map<TopicPartition, Long> endsNow = beyond.isEmpty() ? Map.of() : consumer.endOffsets(beyond);
        offsets.keySet().stream()
                .filter(partition -> next(partition) <= endsNow.getOrDefault(partition, Long.MAX_VALUE))
                .forEach(partition -> moveTo(partition, next(partition)));
    }

    private void seek(TopicPartition partition, OffsetAndMetadata place) {
        consumer.seek(partition, place);
        if (gate != null) {
            gate.restart(partition);
        }
        next.put(partition, place.offset());
        epochs.compute(partition, (key, old) -> place.leaderEpoch().orElse(null));
    }

    /** Returns how far a partition has been read, as the offset and leader epoch to commit. */
    OffsetAndMetadata place(TopicPartition partition) {
        return new OffsetAndMetadata(next(partition), Optional.ofNullable(epochs.get(partition)), "");
    }

    void leave(Collection<TopicPartition> partitions) {
        partitions.forEach(active::remove);
        if (gate != null) {
            partitions.forEach(gate::leave);
        }
    }

    long next(TopicPartition partition) {
        return requireNonNull(next.get(partition));
    }

    boolean isAtEnd() {
        return ends != null && active.isEmpty();
    }

    long end(TopicPartition partition) {
        return ends == null ? Long.MAX_VALUE : ends.getOrDefault(partition, 0L);
    }

    /** Hands any messages to the receiver, and only then counts them as read. */
    void poll(Consumer<PolledMessages> receiver) {
        if (gate != null) {
            gate.release(ends == null);
        }
        try {
            ConsumerRecords<ByteBuffer, ByteBuffer> records =
                    consumer.poll(next.isEmpty() ? JOINING_POLL_TIME : POLL_TIME);
            hand(records, receiver);
            if (followPositions() || !records.isEmpty()) {
                silence.restart();
                noteReachable(true);
            } else if (silence.isOver()) {
                checkBrokers();
            }
        } catch (OffsetOutOfRangeException e) {
            Map<TopicPartition, OffsetAndMetadata> cuts =
                    e instanceof LogTruncationException truncation ? truncation.divergentOffsets() : Map.of();
            e.offsetOutOfRangePartitions().forEach((partition, wanted) -> {
                OffsetAndMetadata cut = cuts.get(partition);
                if (cut == null) {
                    restart(partition, wanted);
                } else {
                    goOnFromCut(partition, wanted, cut);
                }
            });
        }
    }

    private void hand(ConsumerRecords<ByteBuffer, ByteBuffer> records, Consumer<PolledMessages> receiver) {
        PolledMessages polled = new PolledMessages();
        for (TopicPartition partition : records.partitions()) {
            List<ConsumerRecord<ByteBuffer, ByteBuffer>> messages = records.records(partition);
            long end = end(partition);
            polled.add(partition, gate == null ? messages : gate.admit(partition, messages, end), end);
        }
        if (polled.count() > 0) {
            receiver.accept(polled);
        }
        polled.forLast((partition, last) -> {
            last.leaderEpoch().ifPresent(epoch -> epochs.put(partition, epoch));
            moveTo(partition, last.offset() + 1);
        });
    }

    /**
     * Transaction markers, aborted messages and interceptors move a partition on without a record. A poll's own
     * {@code nextOffsets} would tell, but an interceptor can drop those. Returns whether any has moved.
     */
    private boolean followPositions() {
        boolean moved = false;
        for (TopicPartition partition : List.copyOf(active)) {
            try {
                long position = consumer.position(partition, Duration.ZERO);
                if (position != next(partition)) {
                    moveTo(partition, position);
                    moved = true;
                }
            } catch (TimeoutException e) {
                // The position is being checked with a new leader, so nothing has been fetched there.
            }
        }
        return moved;
    }

    private void goOnFromCut(TopicPartition partition, long wanted, OffsetAndMetadata cut) {
        LOG.log(
                System.Logger.Level.WARNING,
                name(partition) + "Kafka has lost offsets " + cut.offset() + " to " + (wanted - 1)
                        + " since they were read, as after an unclean leader election; reading goes on from there");
        seek(partition, cut);
        moveTo(partition, cut.offset());
    }

    private static String name(TopicPartition partition) {
        return partition.topic() + ", partition " + partition.partition() + ": ";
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
        String place = name(partition);
        if (first > wanted) {
            log.gap(place + "offsets " + wanted + " to " + (first - 1) + " were deleted before they were read");
        } else {
            LOG.log(
                    System.Logger.Level.WARNING,
                    place + "offset " + wanted + " is past its end, so it is read from its start");
        }
        seek(partition, new OffsetAndMetadata(first));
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

    /**
     * Tells a quiet topic from brokers that are gone. An outage fails a bounded read, while an endless one keeps
     * waiting.
     */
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
