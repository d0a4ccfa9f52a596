package dev.tidemark.kafka.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidemark.internal.KafkaSettings;
import dev.tidemark.monitor.SourceException;
import dev.tidemark.settings.SettingException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.kafka.clients.consumer.ConsumerGroupMetadata;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.common.errors.InvalidProducerEpochException;
import org.apache.kafka.common.errors.ProducerFencedException;
import org.apache.kafka.common.errors.RecordTooLargeException;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.utils.Utils;
import org.jspecify.annotations.Nullable;

/** The transactional producer of a copy. It writes to the target and the dead-letter topic, and nowhere else. */
final class CopyWriter implements AutoCloseable {
    private static final int USUAL_BATCH = 128 << 10;
    /** The producer judges a message before it is compressed, so the broker's limit is the one that should decide. */
    private static final int LARGEST_REQUEST = 32 << 20;

    private static final Duration CLOSE_TIMEOUT = Duration.ofSeconds(5);

    /** A message of the source. */
    record Spot(int partition, long offset) {}

    private final TopicCopy copy;
    private final KafkaProducer<byte[], byte[]> producer;
    /** The messages that the target has found too large. The producer's thread adds them. */
    private final Set<Spot> tooLarge = ConcurrentHashMap.newKeySet();

    private final AtomicBoolean transactionHasFailed = new AtomicBoolean();
    private int tooLargeAtBegin;
    private boolean open;

    CopyWriter(TopicCopy copy, CopyTopics topics) {
        this.copy = copy;
        Map<String, Object> config = KafkaSettings.clientConfig(copy.settings);
        config.putIfAbsent(ProducerConfig.CLIENT_ID_CONFIG, "tidemark");
        config.putIfAbsent(ProducerConfig.COMPRESSION_TYPE_CONFIG, "lz4");
        config.putIfAbsent(ProducerConfig.BATCH_SIZE_CONFIG, Math.min(USUAL_BATCH, topics.largestMessage() / 2));
        config.putIfAbsent(ProducerConfig.MAX_REQUEST_SIZE_CONFIG, LARGEST_REQUEST);
        // The guarantees rest on these, so they are not the user's to set.
        config.put(ProducerConfig.TRANSACTIONAL_ID_CONFIG, copy.id());
        config.put(ProducerConfig.ENABLE_IDEMPOTENCE_CONFIG, true);
        config.put(ProducerConfig.ACKS_CONFIG, "all");
        try {
            producer = new KafkaProducer<>(config, new ByteArraySerializer(), new ByteArraySerializer());
        } catch (ConfigException e) {
            throw new SettingException(copy.settings.redact("The kafka.* settings are wrong: " + e.getMessage()));
        }
    }

    /** Fences every earlier run, and waits until its last transaction is committed or aborted. */
    void takeOver() {
        producer.initTransactions();
    }

    boolean isTooLarge(ConsumerRecord<?, ?> message) {
        return !tooLarge.isEmpty() && tooLarge.contains(new Spot(message.partition(), message.offset()));
    }

    @SuppressWarnings("FutureReturnValueIgnored") // A failed send fails the commit.
    void send(ConsumerRecord<ByteBuffer, ByteBuffer> message, byte @Nullable [] value, Headers headers) {
        begin();
        Spot spot = new Spot(message.partition(), message.offset());
        // Only the oldest message format has no timestamp.
        Long timestamp = message.timestamp() < 0 ? null : message.timestamp();
        producer.send(
                new ProducerRecord<>(copy.target, spot.partition(), timestamp, bytes(message.key()), value, headers),
                (written, failure) -> {
                    if (isFirst(failure) && failure instanceof RecordTooLargeException) {
                        tooLarge.add(spot);
                    }
                });
    }

    /** Sends a message as it was. It gets the present time, so that retention does not take it at once. */
    @SuppressWarnings("FutureReturnValueIgnored")
    void sendDeadLetter(String topic, ConsumerRecord<ByteBuffer, ByteBuffer> message, String reason) {
        begin();
        Headers headers = new RecordHeaders(message.headers().toArray())
                .add("tidemark.error", reason.getBytes(UTF_8))
                .add("tidemark.topic", message.topic().getBytes(UTF_8))
                .add("tidemark.partition", digits(message.partition()))
                .add("tidemark.offset", digits(message.offset()))
                .add("tidemark.timestamp", digits(message.timestamp()));
        producer.send(
                new ProducerRecord<>(topic, null, bytes(message.key()), bytes(message.value()), headers),
                (written, failure) -> isFirst(failure));
    }

    /** The producer fails the innocent messages that still wait with the first one's exception, so only that one is to blame. */
    private boolean isFirst(@Nullable Exception failure) {
        return failure != null && !transactionHasFailed.getAndSet(true);
    }

    void commit(Map<TopicPartition, OffsetAndMetadata> offsets, ConsumerGroupMetadata group) {
        begin();
        producer.sendOffsetsToTransaction(offsets, group);
        producer.commitTransaction();
        open = false;
    }

    private void begin() {
        if (!open) {
            tooLargeAtBegin = tooLarge.size();
            transactionHasFailed.set(false);
            producer.beginTransaction();
            open = true;
        }
    }

    /** Aborts, if the failure came of a message that is now known to be too large. Any other is thrown on. */
    void recoverFrom(KafkaException failure) {
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (cause instanceof ProducerFencedException || cause instanceof InvalidProducerEpochException) {
                throw new SourceException(
                        "Another copy to " + copy.target + " has taken over, or a transaction took longer than"
                                + " kafka.transaction.timeout.ms; what was committed stands",
                        failure);
            }
            if (open && cause instanceof RecordTooLargeException) {
                // The abort waits for the sends, and so for their callbacks.
                producer.abortTransaction();
                open = false;
                if (tooLarge.size() > tooLargeAtBegin) {
                    return;
                }
            }
        }
        throw failure;
    }

    static byte @Nullable [] bytes(@Nullable ByteBuffer buffer) {
        return buffer == null ? null : Utils.toArray(buffer);
    }

    private static byte[] digits(long number) {
        return Long.toString(number).getBytes(UTF_8);
    }

    /** The producer aborts a transaction that is still open, so that readers of the target do not wait for it. */
    @Override
    public void close() {
        producer.close(CLOSE_TIMEOUT);
    }
}
