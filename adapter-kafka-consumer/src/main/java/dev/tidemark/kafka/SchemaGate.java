package dev.tidemark.kafka;

import static java.util.Objects.requireNonNull;

import dev.tidemark.concurrent.BackOff;
import dev.tidemark.concurrent.Threads;
import dev.tidemark.monitor.SourceException;
import dev.tidemark.text.Failures;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.RetriableException;

/**
 * Lets polled messages through once their schemas have been fetched. A partition that has to wait is set back to its first
 * such message and paused, so no offset passes it, while the other partitions are read and the consumer stays in its group.
 */
final class SchemaGate {
    private static final System.Logger LOG = System.getLogger(SchemaGate.class.getName());

    /** A registry mostly answers in this time, which saves fetching the messages again. */
    private static final long BRIEF_WAIT_MILLIS = 100;

    private final KafkaConsumer<ByteBuffer, ByteBuffer> consumer;
    private final MessageDecoder decoder;
    private final Map<TopicPartition, MessageDecoder.Lookup> lookups = new HashMap<>();
    private final Map<TopicPartition, CompletableFuture<Void>> held = new HashMap<>();
    private final BackOff outage = new BackOff(Duration.ofSeconds(5));

    SchemaGate(KafkaConsumer<ByteBuffer, ByteBuffer> consumer, MessageDecoder decoder) {
        this.consumer = consumer;
        this.decoder = decoder;
    }

    /** Returns those of a partition's messages that can be decoded now. Reading stops at {@code end}. */
    List<ConsumerRecord<ByteBuffer, ByteBuffer>> admit(
            TopicPartition partition, List<ConsumerRecord<ByteBuffer, ByteBuffer>> polled, long end) {
        int wanted = polled.size();
        while (wanted > 0 && polled.get(wanted - 1).offset() >= end) {
            wanted--;
        }
        List<ConsumerRecord<ByteBuffer, ByteBuffer>> messages = polled.subList(0, wanted);
        MessageDecoder.Lookup lookup = lookups.computeIfAbsent(partition, unused -> decoder.newLookup());
        int ready = lookup.countReady(messages);
        if (ready == wanted) {
            return messages;
        }
        long existing = polled.get(polled.size() - 1).offset()
                + 1
                + consumer.currentLag(partition).orElse(0);
        CompletableFuture<Void> fetch = lookup.fetch(messages.subList(ready, wanted), existing);
        if (held.isEmpty() && succeedsSoon(fetch)) {
            noteAnswer();
            return messages;
        }
        ConsumerRecord<ByteBuffer, ByteBuffer> first = messages.get(ready);
        consumer.seek(partition, new OffsetAndMetadata(first.offset(), first.leaderEpoch(), ""));
        consumer.pause(List.of(partition));
        held.put(partition, fetch);
        return messages.subList(0, ready);
    }

    private static boolean succeedsSoon(CompletableFuture<Void> fetch) {
        try {
            fetch.get(BRIEF_WAIT_MILLIS, TimeUnit.MILLISECONDS);
            return true;
        } catch (ExecutionException | TimeoutException e) {
            return false;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return false;
        }
    }

    /**
     * Resumes the partitions whose fetch has ended. After a failure their next poll tries again.
     *
     * @param patient whether to wait through an outage
     * @throws SourceException if a fetch has failed for good
     */
    void release(boolean patient) {
        Instant now = Instant.now();
        boolean mayRetry = outage.isReady(now);
        boolean failed = false;
        for (Map.Entry<TopicPartition, CompletableFuture<Void>> each :
                Map.copyOf(held).entrySet()) {
            if (each.getValue().isDone() && (mayRetry || !each.getValue().isCompletedExceptionally())) {
                try {
                    each.getValue().join();
                    noteAnswer();
                } catch (CompletionException e) {
                    noteFailure(requireNonNull(e.getCause()), patient, !failed && !outage.isFailing());
                    failed = true;
                }
                held.remove(each.getKey());
                consumer.resume(List.of(each.getKey()));
            }
        }
        if (failed) {
            outage.failed(now);
        }
    }

    private static void noteFailure(Throwable failure, boolean patient, boolean isFirst) {
        if (!(failure instanceof RetriableException)) {
            throw Threads.unchecked(failure);
        } else if (!patient) {
            throw new SourceException(Failures.describe(failure), failure);
        } else if (isFirst) {
            LOG.log(System.Logger.Level.WARNING, Failures.describe(failure) + "; its partition waits for the registry");
        }
    }

    private void noteAnswer() {
        if (outage.isFailing()) {
            LOG.log(System.Logger.Level.INFO, "The registry answers again");
            outage.succeeded();
        }
    }

    /** Forgets which ids were unknown, for a partition whose offsets may now hold other messages. */
    void restart(TopicPartition partition) {
        lookups.remove(partition);
    }

    void leave(TopicPartition partition) {
        restart(partition);
        held.remove(partition);
    }
}
