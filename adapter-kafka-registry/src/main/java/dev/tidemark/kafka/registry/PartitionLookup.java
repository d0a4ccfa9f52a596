package dev.tidemark.kafka.registry;

import dev.tidemark.kafka.MessageDecoder;
import dev.tidemark.monitor.SourceException;
import dev.tidemark.registry.client.RegistryClientException;
import dev.tidemark.registry.client.SchemaId;
import java.nio.ByteBuffer;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.errors.NetworkException;
import org.jspecify.annotations.Nullable;

/**
 * Fetches the schemas of one partition's messages, and remembers the ids that the registry does not have.
 *
 * <p>Such an id may be registered a moment later, so no timer can say how long that answer holds. But a schema is registered
 * before it is written with, so the answer holds for every message that existed when it was asked for. A backlog thus costs
 * one request for an id, and a live stream one each second. Bytes that merely look like a frame have a new id each time;
 * they are judged by one list of all ids.
 */
final class PartitionLookup implements MessageDecoder.Lookup {
    private static final long PAUSE_NANOS = TimeUnit.SECONDS.toNanos(1);
    private static final int UNKNOWN_BEFORE_LISTING = 10;

    private final WriterSchemas schemas;

    /** The ids that the messages before {@link #answersEnd} cannot have been written with. */
    private Set<SchemaId> unknown = Set.of();

    private Predicate<SchemaId> unlisted = id -> false;
    private long answersEnd;
    private long nextAsk = System.nanoTime();

    PartitionLookup(WriterSchemas schemas) {
        this.schemas = schemas;
    }

    @Override
    public int countReady(List<ConsumerRecord<ByteBuffer, ByteBuffer>> messages) {
        int ready = 0;
        while (ready < messages.size() && missingFor(messages.get(ready)) == null) {
            ready++;
        }
        return ready;
    }

    private @Nullable SchemaId missingFor(ConsumerRecord<ByteBuffer, ByteBuffer> message) {
        SchemaId id = Frames.schemaIdOf(message);
        boolean settled = id == null
                || schemas.find(message.topic(), id) != null
                || (message.offset() < answersEnd && (unknown.contains(id) || unlisted.test(id)));
        return settled ? null : id;
    }

    @Override
    public CompletableFuture<Void> fetch(List<ConsumerRecord<ByteBuffer, ByteBuffer>> messages, long end) {
        Set<SchemaId> missing = new LinkedHashSet<>();
        messages.stream().map(this::missingFor).filter(Objects::nonNull).forEach(missing::add);
        String topic = messages.get(0).topic();
        // Within the messages that earlier answers cover, new answers are added to those.
        boolean isCovered = messages.get(messages.size() - 1).offset() < answersEnd;
        long wait = isCovered ? 0 : nextAsk - System.nanoTime();
        return CompletableFuture.runAsync(
                () -> ask(topic, missing, isCovered, end),
                CompletableFuture.delayedExecutor(wait, TimeUnit.NANOSECONDS, schemas.fetcher()));
    }

    private void ask(String topic, Set<SchemaId> missing, boolean isCovered, long end) {
        Set<SchemaId> absent = new HashSet<>(isCovered ? unknown : Set.of());
        Predicate<SchemaId> absentFromList = isCovered ? unlisted : id -> false;
        for (SchemaId id : missing) {
            if (!absentFromList.test(id)
                    && !fetch(topic, id)
                    && absent.add(id)
                    && absent.size() == UNKNOWN_BEFORE_LISTING) {
                absentFromList = schemas.listAbsent();
            }
        }
        unknown = absent;
        unlisted = absentFromList;
        answersEnd = isCovered ? answersEnd : end;
        nextAsk = System.nanoTime() + (absent.isEmpty() ? 0 : PAUSE_NANOS);
    }

    private boolean fetch(String topic, SchemaId id) {
        try {
            return schemas.fetch(topic, id);
        } catch (RegistryClientException e) {
            String message = "Cannot get schema " + id + " for " + topic + ". " + e.getMessage();
            throw e.isPassing() ? new NetworkException(message, e) : new SourceException(message, e);
        }
    }
}
