package dev.tidemark.kafka;

import static java.util.Objects.requireNonNull;

import dev.tidemark.concurrent.Interval;
import dev.tidemark.monitor.SourceException;
import dev.tidemark.schema.Witness;
import dev.tidemark.settings.Settings;
import dev.tidemark.text.Failures;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletionException;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * Reads back the message that a witness (a stored reference to an example record) points to. It joins no group and
 * commits nothing.
 */
final class KafkaRecords {
    private static final Duration POLL_TIME = Duration.ofMillis(100);

    private KafkaRecords() {}

    /**
     * Returns the message's value as it was sent, unless a decoder makes JSON of it.
     *
     * @throws SourceException if Kafka cannot be reached or no longer has it
     */
    static byte[] fetch(Witness witness, Settings settings, @Nullable MessageDecoder decoder) {
        TopicPartition partition =
                new TopicPartition(witness.source(), witness.partition().orElseThrow());
        long offset = witness.offset().orElseThrow();
        List<ConsumerRecord<ByteBuffer, ByteBuffer>> found = new ArrayList<>();
        Brokers.use(settings, null, brokers -> {
            if (brokers.consumer().partitionsFor(partition.topic()).size() <= partition.partition()) {
                throw gone(witness, brokers, "there is no such partition");
            }
            List<TopicPartition> only = List.of(partition);
            long first =
                    requireNonNull(brokers.consumer().beginningOffsets(only).get(partition));
            long end = requireNonNull(brokers.consumer().endOffsets(only).get(partition));
            if (offset < first || offset >= end) {
                throw gone(witness, brokers, offset < first ? "it has been deleted" : "the partition ends before it");
            }
            brokers.consumer().assign(only);
            brokers.consumer().seek(partition, offset);
            found.add(read(witness, brokers, partition, offset));
        });
        ByteBuffer value = decoder == null ? found.get(0).value() : decode(found.get(0), decoder);
        byte[] bytes = new byte[value.remaining()];
        value.get(bytes);
        return bytes;
    }

    private static ByteBuffer decode(ConsumerRecord<ByteBuffer, ByteBuffer> message, MessageDecoder decoder) {
        try {
            decoder.newLookup().fetch(List.of(message), message.offset() + 1).join();
        } catch (CompletionException e) {
            throw new SourceException(Failures.describe(requireNonNull(e.getCause())), e);
        }
        return decoder.decode(message) instanceof MessageDecoder.Decoded decoded ? decoded.json() : message.value();
    }

    private static ConsumerRecord<ByteBuffer, ByteBuffer> read(
            Witness witness, Brokers brokers, TopicPartition partition, long offset) {
        Interval patience = new Interval(brokers.timeout());
        while (brokers.consumer().position(partition) <= offset) {
            for (ConsumerRecord<ByteBuffer, ByteBuffer> record :
                    brokers.consumer().poll(POLL_TIME)) {
                if (record.offset() == offset && record.value() != null) {
                    return record;
                }
            }
            if (patience.isOver()) {
                throw gone(witness, brokers, "it was not sent in time");
            }
        }
        throw gone(witness, brokers, "compaction has removed it");
    }

    private static SourceException gone(Witness witness, Brokers brokers, String why) {
        return new SourceException("Cannot fetch " + witness + " from Kafka at " + brokers.name() + ": " + why);
    }
}
