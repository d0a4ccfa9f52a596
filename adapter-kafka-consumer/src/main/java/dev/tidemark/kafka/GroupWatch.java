package dev.tidemark.kafka;

import static java.util.Objects.requireNonNull;

import dev.tidemark.activity.Traffic;
import dev.tidemark.concurrent.BackOff;
import dev.tidemark.concurrent.Interval;
import dev.tidemark.monitor.ReadBatch;
import dev.tidemark.monitor.ReadLog;
import dev.tidemark.monitor.RecordSink;
import dev.tidemark.monitor.RecordSource;
import dev.tidemark.monitor.RunLoop;
import dev.tidemark.monitor.SchemaMonitor;
import dev.tidemark.monitor.Slice;
import dev.tidemark.monitor.SourceException;
import dev.tidemark.monitor.StreamFeed;
import dev.tidemark.monitor.StreamSource;
import dev.tidemark.profile.ReadOptions;
import dev.tidemark.profile.SplitTopics;
import dev.tidemark.settings.Settings;
import dev.tidemark.store.StoreDamagedException;
import dev.tidemark.store.StoreUnavailableException;
import dev.tidemark.text.Failures;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.DescribeTopicsOptions;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.clients.consumer.CommitFailedException;
import org.apache.kafka.clients.consumer.ConsumerRebalanceListener;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.RebalanceInProgressException;
import org.apache.kafka.common.errors.RetriableException;
import org.jspecify.annotations.Nullable;

/** A member of a consumer group, as the source of a run loop. */
final class GroupWatch implements StreamSource, ConsumerRebalanceListener {
    private static final System.Logger LOG = System.getLogger(GroupWatch.class.getName());
    private static final Duration BATCH_TIME = Duration.ofMillis(200);
    private static final Duration COMMIT_TIMEOUT = Duration.ofSeconds(3);
    /** Long enough for a dead member's session to run out, even at Kafka's default. */
    private static final Duration JOIN_TIMEOUT = Duration.ofMinutes(2);

    /**
     * Batches of a topic, and the positions that they reach.
     *
     * @param id the topic's id, asked for after they were read. The consumer does not notice a topic that was created
     *     again, and that one's records must not be counted at the old one's offsets.
     */
    private record Read(
            List<ReadBatch> batches, List<Slice> slices, WatchedTopic.Moves moves, KafkaFuture<TopicDescription> id) {}

    private final SchemaMonitor monitor;
    private final @Nullable RecordSink sink;
    private final RunLoop loop;
    private final Brokers brokers;
    private final KafkaConsumer<ByteBuffer, ByteBuffer> consumer;
    private final Admin admin;
    private final PartitionReader messages;
    private final MessageScanner scanner;
    private final ReadOptions options;
    private final Settings settings;
    private final LagProbe lag;
    private final EndOffsets ends;
    private final AssignmentCompletion share;
    private final boolean follow;
    private final Map<String, WatchedTopic> topics = new HashMap<>();
    /** Assigned, and paused until it is known where to start. That needs the store, which may be down. */
    private final Set<TopicPartition> unplaced = new HashSet<>();
    /** The topics whose positions are damaged in the store. Their partitions stay unplaced. */
    private final Set<String> damaged = new HashSet<>();

    private final Map<TopicPartition, CatchUp> catchUps = new HashMap<>();
    private final Map<String, Read> unverified = new LinkedHashMap<>();
    private final BackOff placing = new BackOff(Duration.ofSeconds(5));
    private final Interval batches = new Interval(BATCH_TIME);
    private final Interval joining = new Interval(JOIN_TIMEOUT);
    private boolean joined;
    private boolean finished;

    private GroupWatch(
            SchemaMonitor monitor,
            RunLoop loop,
            @Nullable RecordSink sink,
            Brokers brokers,
            Admin admin,
            List<TopicPartition> partitions,
            Settings settings,
            ReadLog log,
            boolean follow) {
        this.monitor = monitor;
        this.loop = loop;
        this.sink = sink;
        this.brokers = brokers;
        this.consumer = brokers.consumer();
        this.admin = admin;
        this.options = ReadOptions.of(settings);
        this.settings = settings;
        this.follow = follow;
        this.messages = new PartitionReader(brokers, log);
        this.scanner = new MessageScanner(options, settings, log);
        this.share = new AssignmentCompletion(brokers, admin, messages, partitions);
        this.lag =
                new LagProbe(monitor.status(), brokers, consumer.groupMetadata().groupId(), settings);
        this.ends = new EndOffsets(admin, consumer.groupMetadata().groupId(), lag.isolation());
    }

    static void run(
            SchemaMonitor monitor,
            RunLoop loop,
            @Nullable RecordSink sink,
            Brokers brokers,
            TopicSelection selection,
            Settings settings,
            @Nullable MessageDecoder decoder,
            ReadLog log,
            boolean follow) {
        List<TopicPartition> partitions = brokers.partitions(selection, !follow);
        Admin admin = Admins.create(settings, brokers.timeout());
        try {
            new GroupWatch(monitor, loop, sink, brokers, admin, partitions, settings, log, follow)
                    .run(selection, partitions, decoder);
        } finally {
            admin.close(Duration.ZERO);
        }
    }

    private void run(TopicSelection selection, List<TopicPartition> partitions, @Nullable MessageDecoder decoder) {
        try (lag) {
            Set<String> names =
                    partitions.stream().map(TopicPartition::topic).collect(Collectors.toCollection(TreeSet::new));
            names.forEach(name -> unlessDamaged(name, () -> topic(name)));
            messages.waitForSchemas(decoder);
            scanner.useDecoder(decoder);
            scanner.sliceBacklogs();
            if (sink != null) {
                scanner.collectRecords(catchUps);
            }
            if (monitor.raisesAlerts()) {
                scanner.noteActivity(settings);
            }
            if (!follow) {
                messages.stopAtEnd(partitions);
            }
            if (follow && selection.pattern() != null) {
                consumer.subscribe(selection.wanted(), this);
            } else {
                consumer.subscribe(names, this);
            }
            loop.run(this, follow ? RecordSource.Until.STOPPED : RecordSource.Until.END);
            showLag(brokers.timeout());
        } catch (StoreDamagedException e) {
            showLag(brokers.timeout());
            throw e;
        } finally {
            finished = true;
        }
    }

    private WatchedTopic topic(String name) {
        return topics.computeIfAbsent(name, unused -> {
            StreamFeed feed = loop.feed(name);
            scanner.splits().resume(name, feed.derivedTopics());
            // Until the brokers have said where it ends, nothing is known to have been read.
            feed.setBacklog(Set.of(Traffic.FILES));
            return new WatchedTopic(name, feed, sink, catchUps, options.derivesTopics(), brokers, messages);
        });
    }

    private void unlessDamaged(String name, Runnable work) {
        try {
            work.run();
            damaged.remove(name);
        } catch (StoreDamagedException e) {
            damaged.add(name);
        }
    }

    @Override
    public boolean poll(Function<String, StreamFeed> feeds) {
        topics.keySet().stream().filter(loop::isOvertaken).toList().forEach(this::restart);
        if (monitor.raisesAlerts()) {
            ends.refresh(topics.keySet());
        }
        messages.poll(scanner::scan);
        if (!unplaced.isEmpty()) {
            tryToPlace();
        }
        if (joined && !isIdle()) {
            joining.restart();
        } else if (!follow && joining.isOver()) {
            throw new SourceException(
                    "Kafka at " + brokers.name() + " did not give this instance its share of its consumer group in "
                            + JOIN_TIMEOUT.toSeconds() + " s");
        }
        if (scanner.isFull()
                || unverified.values().stream().allMatch(read -> read.id().isDone())) {
            handOver();
            if (batches.isOver() || scanner.isFull()) {
                showBacklogs(topics.keySet(), ends.recent());
                cut();
                showLag(COMMIT_TIMEOUT);
            }
        }
        if (joined && isIdle() && share.isComplete()) {
            drain();
            showBacklogs(topics.keySet(), ends.await());
            return !isIdle();
        }
        return true;
    }

    private boolean isIdle() {
        return messages.isAtEnd() && unplaced.stream().allMatch(partition -> damaged.contains(partition.topic()));
    }

    @Override
    public void drain() {
        handOver();
        cut();
        handOver();
    }

    /** Ends the current batch of each topic, and asks for the topics' ids. */
    private void cut() {
        SplitTopics splits = scanner.splits();
        Map<String, List<ReadBatch>> read = new HashMap<>();
        Map<String, List<Slice>> slices = new HashMap<>();
        scanner.drain((stream, slice) -> {
            slices.computeIfAbsent(stream.topic(), unused -> new ArrayList<>()).add(slice);
            if (stream.counted()) {
                read.computeIfAbsent(stream.topic(), unused -> new ArrayList<>())
                        .add(ReadBatch.of(stream.topic(), slice, splits));
            }
        });
        Map<String, WatchedTopic.Moves> moves = new TreeMap<>();
        topics.forEach((name, topic) -> moves.put(name, topic.takeMoves()));
        // Records that move no position are of partitions that have since been set back, and will be read again.
        moves.values().removeIf(WatchedTopic.Moves::isEmpty);
        Map<String, KafkaFuture<TopicDescription>> ids = describe(moves.keySet(), COMMIT_TIMEOUT);
        moves.forEach((name, moved) -> unverified.put(
                name,
                new Read(
                        read.getOrDefault(name, List.of()),
                        slices.getOrDefault(name, List.of()),
                        moved,
                        requireNonNull(ids.get(name)))));
        lag.follow(this::positions);
    }

    private Map<String, KafkaFuture<TopicDescription>> describe(Set<String> names, Duration timeout) {
        return names.isEmpty()
                ? Map.of()
                : admin.describeTopics(names, new DescribeTopicsOptions().timeoutMs((int)
                                        Math.min(timeout.toMillis(), Integer.MAX_VALUE)))
                        .topicNameValues();
    }

    private void handOver() {
        unverified.forEach((name, read) -> {
            WatchedTopic topic = topic(name);
            if (isSame(topic, read.id())) {
                topic.feed().add(read.batches(), read.moves().ofMonitor(), Map.of());
                if (sink != null && !read.moves().ofSink().isEmpty()) {
                    sink.add(name, read.slices(), read.moves().ofSink(), Map.of());
                }
            } else {
                LOG.log(System.Logger.Level.WARNING, name + " was created again, so it is read from its start");
                pause(topic.partitions());
            }
        });
        showBacklogs(unverified.keySet(), ends.recent());
        unverified.clear();
    }

    /** Tells some topics' feeds what is left to read. All that has been cut of them must have been handed over. */
    private void showBacklogs(Set<String> names, Optional<EndOffsets.Answer> answer) {
        answer.ifPresent(known -> names.forEach(name -> topic(name).showBacklog(known)));
    }

    private static boolean isSame(WatchedTopic topic, KafkaFuture<TopicDescription> now) {
        try {
            return Admins.await(now).topicId().toString().equals(topic.id());
        } catch (RetriableException e) {
            // The topic is gone, or the brokers are. Neither has sent the records of a new one.
            return true;
        }
    }

    /** Goes back to the stored positions, once a rival has been found to have read the same records. */
    private void restart(String name) {
        drain();
        pause(topic(name).partitions());
        topic(name).feed().positions();
        if (sink != null) {
            sink.resume(name);
        }
    }

    private void pause(Collection<TopicPartition> partitions) {
        leave(partitions);
        consumer.pause(partitions);
        unplaced.addAll(partitions);
    }

    private void leave(Collection<TopicPartition> partitions) {
        partitions.forEach(unplaced::remove);
        topics.values().forEach(topic -> topic.leave(partitions));
        messages.leave(partitions);
    }

    private void tryToPlace() {
        try {
            if (placing.isReady(Instant.now())) {
                place();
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
            // The next poll completes the rebalance, and the partitions get their start positions after it.
        }
    }

    private void place() {
        drain();
        Set<String> names = unplaced.stream().map(TopicPartition::topic).collect(Collectors.toSet());
        describe(names, brokers.timeout())
                .forEach((name, description) -> unlessDamaged(name, () -> {
                    WatchedTopic topic = topic(name);
                    // Asking for a stream's positions speaks for all of its partitions, so those that are being read
                    // start again.
                    pause(topic.partitions());
                    Set<TopicPartition> partitions = unplaced.stream()
                            .filter(partition -> partition.topic().equals(name))
                            .collect(Collectors.toSet());
                    topic.place(
                            partitions,
                            Admins.await(description).topicId().toString(),
                            settings.get(ReadSettings.START),
                            monitor.store());
                    unplaced.removeAll(partitions);
                }));
        if (unplaced.isEmpty()) {
            placing.succeeded();
        } else {
            placing.failed(Instant.now());
        }
    }

    private Map<TopicPartition, OptionalLong> positions() {
        Map<TopicPartition, OptionalLong> positions = new HashMap<>();
        topics.values()
                .forEach(topic -> topic.partitions()
                        .forEach(partition -> positions.put(partition, OptionalLong.of(messages.next(partition)))));
        unplaced.forEach(partition -> positions.put(partition, OptionalLong.empty()));
        return positions;
    }

    /** Commits to the group what is safe in the store. Nothing depends on it but the lag that Kafka's tools show. */
    private void showLag(Duration timeout) {
        Map<TopicPartition, OffsetAndMetadata> offsets = new HashMap<>();
        topics.values().forEach(topic -> offsets.putAll(topic.unshown()));
        try {
            if (!offsets.isEmpty()) {
                consumer.commitSync(offsets, timeout);
                offsets.forEach((partition, offset) -> topic(partition.topic()).shown(partition, offset));
            }
        } catch (RetriableException | CommitFailedException | RebalanceInProgressException e) {
            LOG.log(System.Logger.Level.DEBUG, "The group's offsets were not committed", e);
        }
    }

    @Override
    public void onPartitionsAssigned(Collection<TopicPartition> partitions) {
        pause(partitions);
        // The consumer insists on some position, even for a partition that is paused.
        partitions.forEach(partition -> consumer.seek(partition, 0));
        joined = true;
        lag.follow(this::positions);
    }

    @Override
    public void onPartitionsRevoked(Collection<TopicPartition> partitions) {
        if (!finished) {
            drain();
            try {
                loop.commit();
                showLag(COMMIT_TIMEOUT);
            } catch (StoreUnavailableException | StoreDamagedException e) {
                // The next owner then reads these records too, and only the first of the two to commit them counts
                // them.
            }
        }
        onPartitionsLost(partitions);
    }

    @Override
    public void onPartitionsLost(Collection<TopicPartition> partitions) {
        if (!finished) {
            drain();
        }
        leave(partitions);
        joined = false;
        lag.follow(this::positions);
    }
}
