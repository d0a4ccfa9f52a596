package dev.tidemark.kafka;

import dev.tidemark.activity.SchemaLabel;
import dev.tidemark.profile.RejectReason;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.jspecify.annotations.Nullable;

/**
 * Turns the messages that name a registered schema into JSON, for a {@link KafkaSource}.
 *
 * <p>Schemas are fetched before their messages count as read, and never while they are scanned. So a registry that is out
 * of reach can only delay a message, and decoding is a matter of its bytes alone. Implementations are thread-safe.
 */
public interface MessageDecoder {
    /** Fetches the schemas for one run of a partition's messages. Its methods are called by one thread, and never block. */
    interface Lookup {
        /** Returns how many of the messages, from the first on, can be decoded without a {@link #fetch}. */
        int countReady(List<ConsumerRecord<ByteBuffer, ByteBuffer>> messages);

        /**
         * Starts to fetch what the messages need. Nothing else is called until that ends.
         *
         * @param end the messages before this offset exist already, so a schema that is unknown now is none of theirs
         * @return fails with Kafka's {@code RetriableException} if another try may succeed, and else with a {@link
         *     dev.tidemark.monitor.SourceException}
         */
        CompletableFuture<Void> fetch(List<ConsumerRecord<ByteBuffer, ByteBuffer>> messages, long end);
    }

    /** What has become of a message. */
    sealed interface Result {}

    /** A message as UTF-8 JSON, in a buffer that has an array. It is yet to be checked. */
    record Decoded(ByteBuffer json, SchemaLabel schema) implements Result {}

    /** A message that is at fault. The detail quotes none of its values. */
    record Undecodable(RejectReason reason, String detail) implements Result {}

    Lookup newLookup();

    /** Decodes a message that is {@linkplain Lookup#countReady ready} and has a value. Returns null if it names no schema. */
    @Nullable
    Result decode(ConsumerRecord<ByteBuffer, ByteBuffer> message);
}
