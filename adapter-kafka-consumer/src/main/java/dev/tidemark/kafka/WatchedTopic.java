package dev.tidemark.kafka;

import static java.util.Objects.requireNonNull;

import dev.tidemark.monitor.RecordSink;
import dev.tidemark.monitor.StreamFeed;
import dev.tidemark.store.SchemaStore;
import dev.tidemark.store.StoreDamagedException;
import java.nio.ByteBuffer;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * One member's partitions of one Kafka topic: where each starts, and how far it has been handed to the topic's feed. The
 * store says where to start. The group's offsets show lag, and serve only for a partition that the store does not know.
 */
final class WatchedTopic {
    /** The positions that some records reach, for each side that lacked them. */
    record Moves(Map<String, String> ofMonitor, Map<String, String> ofSink) {
        boolean isEmpty() {
            return ofMonitor.isEmpty() && ofSink.isEmpty();
        }
    }

    /** Notes in a sink that a topic of this name has been read, so that one which is created again is read whole. */
    private static final String STARTED = "kafka-started/";

    private final String name;
    private final StreamFeed feed;
    private final @Nullable RecordSink sink;
    private final Map<TopicPartition, CatchUp> catchUps;
    private final KafkaConsumer<ByteBuffer, ByteBuffer> consumer;
    private final PartitionReader messages;
    /** The partitions that are being read, each with where its last batch ended. */
    private final Map<TopicPartition, OffsetAndMetadata> handed = new HashMap<>();

    private final Map<TopicPartition, Long> shown = new HashMap<>();

    /** Where counting began beside a sink, in case the first counts are dropped before the store has a position. */
    private final Map<String, OffsetAndMetadata> firstStarts = new HashMap<>();

    private KafkaPositions keys;

    WatchedTopic(
            String name,
            StreamFeed feed,
            @Nullable RecordSink sink,
            Map<TopicPartition, CatchUp> catchUps,
            boolean derived,
            Brokers brokers,
            PartitionReader messages) {
        this.sink = sink;
        this.catchUps = catchUps;
        this.name = name;
        this.feed = feed;
        this.consumer = brokers.consumer();
        this.messages = messages;
        this.keys = new KafkaPositions("", derived);
    }

    StreamFeed feed() {
        return feed;
    }

    String id() {
        return keys.topicId();
    }

    Set<TopicPartition> partitions() {
        return Set.copyOf(handed.keySet());
    }

    /**
     * Starts reading partitions, which must be all that this member has of the topic.
     *
     * @param start where to start if the topic has never been read
     */
    void place(Set<TopicPartition> partitions, String id, ReadSettings.Start start, SchemaStore store) {
        boolean createdAgain = !id().isEmpty() && !id().equals(id);
        keys = new KafkaPositions(id, keys.derived());
        feed.refresh();
        Map<String, String> positions = feed.positions();
        Map<TopicPartition, OffsetAndMetadata> starts = stored(keys, positions, partitions);
        if (sink != null) {
            starts = startsWith(sink, starts, partitions, start);
        }
        Set<TopicPartition> unknown = new HashSet<>(partitions);
        unknown.removeAll(starts.keySet());
        if (!unknown.isEmpty()) {
            boolean wasRead = createdAgain || keys.anyIn(positions);
            Map<TopicPartition, OffsetAndMetadata> ofGroup = wasRead || hasVersion(store) ? groupOffsets() : Map.of();
            // A partition that is new to a topic that was being read is read whole, whatever the setting.
            boolean whole = wasRead || !ofGroup.isEmpty() || start == ReadSettings.Start.EARLIEST;
            Map<TopicPartition, OffsetAndMetadata> adopted = new HashMap<>(ofGroup);
            adopted.keySet().retainAll(unknown);
            unknown.removeAll(adopted.keySet());
            starts.putAll(adopted);
            starts.putAll(begin(unknown, whole));
            feed.add(List.of(), asPositions(keys, adopted), Map.of());
        }
        messages.startAt(starts);
        handed.putAll(starts);
    }

    /** A sink takes the same records however they are split, so its keys do not depend on that. */
    private KafkaPositions sinkKeys() {
        return new KafkaPositions(id(), false);
    }

    /**
     * Returns the earlier of the monitor's and the sink's offset, for every partition. A monitor that does not know a
     * partition starts where the sink does, so that a new store never holds the sink up.
     */
    private Map<TopicPartition, OffsetAndMetadata> startsWith(
            RecordSink taker,
            Map<TopicPartition, OffsetAndMetadata> counted,
            Set<TopicPartition> partitions,
            ReadSettings.Start start) {
        Map<TopicPartition, OffsetAndMetadata> starts = stored(sinkKeys(), sinkPositions(taker, start), partitions);
        PartitionReader.at(consumer.beginningOffsets(partitions)).forEach(starts::putIfAbsent);
        Map<TopicPartition, Long> ends = consumer.endOffsets(partitions);
        partitions.forEach(catchUps::remove);
        starts.forEach((partition, first) ->
                counted.putIfAbsent(partition, firstStarts.computeIfAbsent(id() + partition, unused -> first)));
        counted.forEach((partition, ofMonitor) -> {
            OffsetAndMetadata ofSink = requireNonNull(starts.get(partition));
            long end = requireNonNull(ends.get(partition));
            // An offset past the end is of messages that Kafka has lost, and says nothing of those that follow.
            if (ofMonitor.offset() != ofSink.offset() && Math.max(ofMonitor.offset(), ofSink.offset()) <= end) {
                catchUps.put(partition, new CatchUp(ofMonitor.offset(), ofSink.offset()));
                starts.put(partition, ofMonitor.offset() < ofSink.offset() ? ofMonitor : ofSink);
            }
        });
        return starts;
    }

    /** Under {@code latest}, first commits every partition's end, or a restart would skip what has come since. */
    private Map<String, String> sinkPositions(RecordSink taker, ReadSettings.Start start) {
        Map<String, String> positions = taker.resume(name);
        if (start == ReadSettings.Start.EARLIEST
                || positions.containsKey(STARTED + name)
                || !sinkKeys().offsets(positions).isEmpty()) {
            return positions;
        }
        Map<String, String> ends = asPositions(sinkKeys(), PartitionReader.at(consumer.endOffsets(allPartitions())));
        taker.add(name, List.of(), ends, Map.of(STARTED + name, "true"));
        return taker.resume(name);
    }

    private Set<TopicPartition> allPartitions() {
        return consumer.partitionsFor(name).stream()
                .map(partition -> new TopicPartition(name, partition.partition()))
                .collect(Collectors.toSet());
    }

    private Map<TopicPartition, OffsetAndMetadata> stored(
            KafkaPositions under, Map<String, String> positions, Set<TopicPartition> partitions) {
        Map<TopicPartition, OffsetAndMetadata> stored = new HashMap<>();
        under.offsets(positions)
                .forEach((partition, next) -> stored.put(
                        new TopicPartition(name, partition),
                        new OffsetAndMetadata(next, under.epoch(positions, partition), id())));
        stored.keySet().retainAll(partitions);
        return stored;
    }

    private boolean hasVersion(SchemaStore store) {
        try {
            return (keys.derived() ? feed.derivedTopics() : Set.of(name))
                    .stream().anyMatch(topic -> store.current(topic).isPresent());
        } catch (StoreDamagedException e) {
            return true;
        }
    }

    /** Returns the group's offsets, but for any that were committed for an earlier topic of this name. */
    private Map<TopicPartition, OffsetAndMetadata> groupOffsets() {
        Map<TopicPartition, OffsetAndMetadata> offsets = new HashMap<>(consumer.committed(allPartitions()));
        offsets.values()
                .removeIf(offset -> offset == null
                        || !(offset.metadata().isEmpty() || offset.metadata().equals(id())));
        return offsets;
    }

    private Map<TopicPartition, OffsetAndMetadata> begin(Set<TopicPartition> partitions, boolean whole) {
        Map<TopicPartition, OffsetAndMetadata> starts = new HashMap<>();
        if (!partitions.isEmpty()) {
            (whole ? consumer.beginningOffsets(partitions) : consumer.endOffsets(partitions))
                    .forEach((partition, offset) -> starts.put(partition, new OffsetAndMetadata(offset, id())));
            // Otherwise, once the topic has a version, a partition that has had no record would go on from whatever the
            // group had before.
            consumer.commitSync(starts);
        }
        return starts;
    }

    void leave(Collection<TopicPartition> partitions) {
        partitions.forEach(handed::remove);
        partitions.forEach(shown::remove);
    }

    /** Returns the positions that reading has moved since the last call. */
    Moves takeMoves() {
        Map<TopicPartition, OffsetAndMetadata> moved = new HashMap<>();
        handed.forEach((partition, last) -> {
            OffsetAndMetadata place = messages.place(partition);
            if (place.offset() != last.offset() || !place.leaderEpoch().equals(last.leaderEpoch())) {
                moved.put(partition, place);
            }
        });
        handed.putAll(moved);
        Map<TopicPartition, OffsetAndMetadata> counted = new HashMap<>(moved);
        Map<TopicPartition, OffsetAndMetadata> kept = new HashMap<>(moved);
        moved.forEach((partition, place) -> {
            CatchUp catchUp = catchUps.getOrDefault(partition, CatchUp.NONE);
            if (place.offset() <= catchUp.countedTo()) {
                counted.remove(partition);
            }
            if (place.offset() <= catchUp.keptTo()) {
                kept.remove(partition);
            }
            if (catchUp.isOverAt(place.offset())) {
                catchUps.remove(partition);
            }
        });
        return new Moves(asPositions(keys, counted), asPositions(sinkKeys(), kept));
    }

    private static Map<String, String> asPositions(
            KafkaPositions under, Map<TopicPartition, OffsetAndMetadata> offsets) {
        Map<String, String> positions = new HashMap<>();
        offsets.forEach((partition, place) -> positions.put(
                under.key(partition.partition()), KafkaPositions.value(place.offset(), place.leaderEpoch())));
        return positions;
    }

    /** Tells the feed which partitions, of any member, have records that have not been handed over. */
    void showBacklog(EndOffsets.Answer answer) {
        Map<Integer, Long> ends = answer.ends().get(name);
        if (ends == null || handed.isEmpty()) {
            return;
        }
        Map<Integer, Long> stored = keys.offsets(feed.committed());
        Set<Integer> behind = new HashSet<>();
        ends.forEach((number, end) -> {
            TopicPartition partition = new TopicPartition(name, number);
            // Where another member began, and has had no record since, only the group knows.
            OffsetAndMetadata read = handed.getOrDefault(
                    partition,
                    stored.containsKey(number) ? null : answer.ofGroup().get(partition));
            if ((read != null ? read.offset() : stored.getOrDefault(number, 0L)) < end) {
                behind.add(number);
            }
        });
        feed.setBacklog(behind);
    }

    /** Returns the offsets that are safe in the sink, or else the store, and that the group has not been {@linkplain #shown shown}. */
    Map<TopicPartition, OffsetAndMetadata> unshown() {
        Map<TopicPartition, OffsetAndMetadata> offsets = sink == null
                ? stored(keys, feed.committed(), handed.keySet())
                : stored(sinkKeys(), sink.committed(), handed.keySet());
        offsets.entrySet()
                .removeIf(offset -> shown.getOrDefault(offset.getKey(), -1L)
                        == offset.getValue().offset());
        return offsets;
    }

    void shown(TopicPartition partition, OffsetAndMetadata offset) {
        shown.put(partition, offset.offset());
    }
}
