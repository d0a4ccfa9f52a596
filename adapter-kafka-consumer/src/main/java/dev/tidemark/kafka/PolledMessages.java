package dev.tidemark.kafka;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;

/** The messages of one or more polls, tombstones too, partition by partition. */
final class PolledMessages {
    /** The scanner is fastest when positions rise. */
    private static final Comparator<TopicPartition> IN_ORDER =
            Comparator.comparing(TopicPartition::topic).thenComparingInt(TopicPartition::partition);

    /** The approximate memory overhead of the Kafka client's objects for one message. */
    private static final int BYTES_AROUND_A_MESSAGE = 200;

    private final Map<TopicPartition, List<ConsumerRecord<ByteBuffer, ByteBuffer>>> partitions =
            new TreeMap<>(IN_ORDER);
    private final Map<TopicPartition, Long> ends = new HashMap<>();
    private long count;
    private long bytes;

    /** Adds those of a partition's next messages that lie before an offset. */
    void add(TopicPartition partition, List<ConsumerRecord<ByteBuffer, ByteBuffer>> messages, long end) {
        int wanted = 0;
        for (; wanted < messages.size() && messages.get(wanted).offset() < end; wanted++) {
            bytes += BYTES_AROUND_A_MESSAGE
                    + messages.get(wanted).serializedKeySize()
                    + messages.get(wanted).serializedValueSize();
        }
        count += wanted;
        ends.put(partition, end);
        append(partition, messages.subList(0, wanted));
    }

    void add(PolledMessages later) {
        later.partitions.forEach(this::append);
        ends.putAll(later.ends);
        count += later.count;
        bytes += later.bytes;
    }

    private void append(TopicPartition partition, List<ConsumerRecord<ByteBuffer, ByteBuffer>> messages) {
        partitions.computeIfAbsent(partition, unused -> new ArrayList<>()).addAll(messages);
    }

    long count() {
        return count;
    }

    /** Returns about how many bytes a partition holds from an offset to where reading stops, or 0 if it does not stop. */
    long bytesLeft(TopicPartition partition, long offset) {
        long end = ends.getOrDefault(partition, Long.MAX_VALUE);
        return end == Long.MAX_VALUE ? 0 : (end - offset) * Math.max(0, bytes / count - BYTES_AROUND_A_MESSAGE);
    }

    /** Returns about how much memory they hold. */
    long bytes() {
        return bytes;
    }

    void forEach(Consumer<ConsumerRecord<ByteBuffer, ByteBuffer>> action) {
        partitions.values().forEach(messages -> messages.forEach(action));
    }

    /** Passes on the last message of each partition that has one. */
    void forLast(BiConsumer<TopicPartition, ConsumerRecord<ByteBuffer, ByteBuffer>> action) {
        partitions.forEach((partition, all) -> {
            if (!all.isEmpty()) {
                action.accept(partition, all.get(all.size() - 1));
            }
        });
    }

    /**
     * Passes on the same fraction of every partition: the one that {@code from} to {@code to} is of {@link #count}. For
     * example, 0 to half the count gives the first half of each partition.
     */
    void forShare(long from, long to, BiConsumer<TopicPartition, List<ConsumerRecord<ByteBuffer, ByteBuffer>>> action) {
        partitions.forEach((partition, all) -> action.accept(
                partition, all.subList((int) (all.size() * from / count), (int) (all.size() * to / count))));
    }
}
