package dev.tidemark.kafka.internal;

import dev.tidemark.internal.BackOff;
import dev.tidemark.internal.Failures;
import dev.tidemark.internal.Interval;
import dev.tidemark.internal.MonitorSettings;
import dev.tidemark.internal.read.ReadLog;
import dev.tidemark.internal.read.ReadOptions;
import dev.tidemark.internal.state.Feed;
import dev.tidemark.internal.state.MonitorAccess;
import dev.tidemark.kafka.KafkaSource;
import dev.tidemark.monitor.SchemaMonitor;
import dev.tidemark.monitor.SourceException;
import dev.tidemark.settings.Settings;
import dev.tidemark.store.StoreUnavailableException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.apache.kafka.clients.consumer.CommitFailedException;
import org.apache.kafka.clients.consumer.ConsumerRebalanceListener;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.RebalanceInProgressException;
import org.apache.kafka.common.errors.RetriableException;

/** Feeds a monitor as a member of a consumer group, and commits offsets once what came before them is stored. */
final class GroupWatch implements ConsumerRebalanceListener {
    private static final System.Logger LOG = System.getLogger(KafkaSource.class.getName());
    private static final Duration BATCH_TIME = Duration.ofMillis(200);
    private static final Duration COMMIT_TIMEOUT = Duration.ofSeconds(3);
    /** Long enough for a dead member's session to run out, even at Kafka's default. */
    private static final Duration JOIN_TIMEOUT = Duration.ofMinutes(2);

    private final SchemaMonitor monitor;
    private final Brokers brokers;
    private final KafkaConsumer<ByteBuffer, ByteBuffer> consumer;
    private final Messages messages;
    private final MessageScanner scanner;
    private final ReadLog log;
    private final ReadOptions options;
    private final Settings settings;
    private final Interval checkpoints;
    private final LagProbe lag;
    private final Map<String, Feed> feeds = new HashMap<>();
    /** Assigned, and paused until it is known where to start. That needs the store, which may be down. */
    private final Set<TopicPartition> unplaced = new HashSet<>();
    /** The partitions that are assigned and placed, with what the group has committed for each. */
    private final Map<TopicPartition, Long> committed = new HashMap<>();

    private final BackOff placing = new BackOff(Duration.ofSeconds(5));
    private boolean joined;
    private boolean finished;

    GroupWatch(SchemaMonitor monitor, Brokers brokers, ReadOptions options, Settings settings, ReadLog log) {
        this.monitor = monitor;
        this.brokers = brokers;
        this.consumer = brokers.consumer();
        this.messages = new Messages(brokers, log);
        this.scanner = new MessageScanner(options, settings.get(ReadOptions.ENCODING), log);
        this.log = log;
        this.options = options;
        this.settings = settings;
        this.checkpoints = new Interval(settings.get(MonitorSettings.CHECKPOINT_INTERVAL));
        this.lag = new LagProbe(
                MonitorAccess.get().vitals(monitor),
                brokers,
                consumer.groupMetadata().groupId(),
                settings);
    }

    void run(TopicSelection selection, boolean follow) {
        List<TopicPartition> partitions = brokers.partitions(selection, !follow);
        Set<String> topics =
                partitions.stream().map(TopicPartition::topic).collect(Collectors.toCollection(TreeSet::new));
        topics.forEach(topic -> feed(topic).open(scanner.splits()));
        scanner.sliceBacklogs();
        if (!follow) {
            messages.stopAtEnd(partitions);
        }
        if (follow && selection.pattern() != null) {
            consumer.subscribe(selection.wanted(), this);
        } else {
            consumer.subscribe(topics, this);
        }
        try (lag) {
            read(follow);
            drain();
            monitor.flush();
            if (!commit(Set.of(), brokers.timeout())) {
                LOG.log(
                        System.Logger.Level.WARNING,
                        "The last offsets could not be committed, so the next run will read some records again");
            }
        } finally {
            finished = true;
        }
    }

    private void read(boolean follow) {
        Interval batches = new Interval(BATCH_TIME);
        Interval joining = new Interval(JOIN_TIMEOUT);
        while (!log.isStopped() && !(joined && unplaced.isEmpty() && messages.isAtEnd())) {
            messages.poll(scanner::scan);
            if (!unplaced.isEmpty()) {
                tryToPlace(follow);
            }
            if (joined) {
                joining.restart();
            } else if (!follow && joining.isOver()) {
                throw new SourceException("Kafka at " + brokers.name()
                        + " did not admit this instance to its consumer group in " + JOIN_TIMEOUT.toSeconds() + " s");
            }
            if (batches.isOver()) {
                drain();
                monitor.tick();
            }
            checkpoints.runIfOver(this::checkpoint);
        }
    }

    private Feed feed(String topic) {
        return feeds.computeIfAbsent(topic, unused -> new Feed(monitor, topic, options, settings));
    }

    private void drain() {
        scanner.drain((topic, slice) -> feed(topic).observe(slice, scanner.splits()));
        lag.follow(this::positions);
    }

    private Map<TopicPartition, OptionalLong> positions() {
        Map<TopicPartition, OptionalLong> positions = new HashMap<>();
        committed.keySet().forEach(partition -> positions.put(partition, OptionalLong.of(messages.next(partition))));
        unplaced.forEach(partition -> positions.put(partition, OptionalLong.empty()));
        return positions;
    }

    private void tryToPlace(boolean follow) {
        try {
            if (placing.isReady(Instant.now())) {
                place();
                placing.succeeded();
            }
        } catch (StoreUnavailableException | RetriableException e) {
            if (!follow) {
                throw e;
            }
            if (!placing.isFailing()) {
                LOG.log(
                        System.Logger.Level.WARNING,
                        "Cannot start on new partitions yet, and will try again: " + Failures.describe(e));
            }
            placing.failed(Instant.now());
        } catch (CommitFailedException | RebalanceInProgressException e) {
            // The next poll completes the rebalance, and the partitions are placed after it.
        }
    }

    private void place() {
        Map<TopicPartition, Long> offsets = new HashMap<>();
        Map<TopicPartition, Long> starts = new HashMap<>();
        unplaced.stream().collect(Collectors.groupingBy(TopicPartition::topic)).forEach((topic, partitions) -> {
            boolean resumes =
                    feed(topic).open(scanner.splits()) || partitions.stream().anyMatch(messages::hasRead);
            Map<TopicPartition, Long> known = resumes ? committedOf(topic) : Map.of();
            List<TopicPartition> unknown = partitions.stream()
                    .filter(partition -> !known.containsKey(partition))
                    .toList();
            partitions.stream()
                    .filter(known::containsKey)
                    .forEach(partition -> offsets.put(partition, known.get(partition)));
            // A partition that is new to a topic that was being read is read whole, whatever the setting.
            boolean whole = !known.isEmpty()
                    || unknown.stream().anyMatch(messages::hasRead)
                    || settings.get(KafkaReading.START) == KafkaReading.Start.EARLIEST;
            if (!unknown.isEmpty()) {
                starts.putAll(whole ? consumer.beginningOffsets(unknown) : consumer.endOffsets(unknown));
            }
        });
        if (!starts.isEmpty()) {
            // Otherwise, once the topic has a version, a restart would go on from whatever the group had before.
            consumer.commitSync(asCommit(starts));
            messages.forget(starts.keySet());
            offsets.putAll(starts);
        }
        messages.startAt(offsets);
        committed.putAll(offsets);
        unplaced.clear();
    }

    private Map<TopicPartition, Long> committedOf(String topic) {
        Set<TopicPartition> partitions = consumer.partitionsFor(topic).stream()
                .map(partition -> new TopicPartition(topic, partition.partition()))
                .collect(Collectors.toSet());
        Map<TopicPartition, Long> offsets = new HashMap<>();
        consumer.committed(partitions)
                .forEach((partition, offset) ->
                        offsets.compute(partition, (key, none) -> offset == null ? null : offset.offset()));
        return offsets;
    }

    /**
     * Kafka drops a group's offsets with their topic. A topic that was created again can have grown past the old position
     * unnoticed, so such partitions are placed anew.
     */
    private void replaceRecreated(Duration timeout) {
        Map<TopicPartition, OffsetAndMetadata> stored = consumer.committed(Set.copyOf(committed.keySet()), timeout);
        List<TopicPartition> dropped = committed.keySet().stream()
                .filter(partition -> stored.get(partition) == null)
                .toList();
        dropped.stream()
                .map(TopicPartition::topic)
                .distinct()
                .forEach(topic -> LOG.log(
                        System.Logger.Level.WARNING,
                        "Kafka no longer has the offsets of " + topic
                                + ", as when a topic is deleted; it will be read from its start"));
        dropped.forEach(committed::remove);
        messages.leave(dropped);
        consumer.pause(dropped);
        unplaced.addAll(dropped);
    }

    private void checkpoint() {
        drain();
        try {
            commit(monitor.checkpoint(), COMMIT_TIMEOUT);
        } catch (StoreUnavailableException e) {
            // The next checkpoint commits them. Until then a crash would read more again, and lose nothing.
        }
    }

    /** Commits the partitions whose topics are saved, and returns false if Kafka did not take that. */
    private boolean commit(Set<String> unsaved, Duration timeout) {
        try {
            replaceRecreated(timeout);
            Map<String, Boolean> saved = new HashMap<>();
            Map<TopicPartition, Long> moved = new HashMap<>();
            committed.forEach((partition, offset) -> {
                if (messages.next(partition) != offset
                        && saved.computeIfAbsent(
                                partition.topic(), topic -> feed(topic).isSaved(unsaved))) {
                    moved.put(partition, messages.next(partition));
                }
            });
            if (!moved.isEmpty()) {
                consumer.commitSync(asCommit(moved), timeout);
                committed.putAll(moved);
            }
            return true;
        } catch (RetriableException | CommitFailedException | RebalanceInProgressException e) {
            return false;
        }
    }

    private static Map<TopicPartition, OffsetAndMetadata> asCommit(Map<TopicPartition, Long> offsets) {
        return offsets.entrySet().stream()
                .collect(Collectors.toMap(Map.Entry::getKey, entry -> new OffsetAndMetadata(entry.getValue())));
    }

    @Override
    public void onPartitionsAssigned(Collection<TopicPartition> partitions) {
        consumer.pause(partitions);
        // The consumer insists on some position, even for a partition that is paused.
        partitions.forEach(partition -> consumer.seek(partition, 0));
        unplaced.addAll(partitions);
        joined = true;
        lag.follow(this::positions);
    }

    @Override
    public void onPartitionsRevoked(Collection<TopicPartition> partitions) {
        if (!finished) {
            checkpoint();
        }
        onPartitionsLost(partitions);
    }

    @Override
    public void onPartitionsLost(Collection<TopicPartition> partitions) {
        partitions.forEach(unplaced::remove);
        partitions.forEach(committed::remove);
        messages.leave(partitions);
        joined = false;
        lag.follow(this::positions);
    }
}
