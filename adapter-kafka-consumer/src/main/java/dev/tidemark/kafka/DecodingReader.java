package dev.tidemark.kafka;

import dev.tidemark.activity.ActivityRecorder;
import dev.tidemark.activity.SchemaLabel;
import dev.tidemark.counts.Source;
import dev.tidemark.profile.MessageReader;
import dev.tidemark.profile.RecordRouter;
import java.nio.ByteBuffer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.jspecify.annotations.Nullable;

/** Reads the messages of one topic that name a schema, as the JSON that a decoder makes of them. Not thread-safe. */
final class DecodingReader {
    private final MessageDecoder decoder;
    private final RecordRouter router;
    private final @Nullable ActivityRecorder recorder;

    /** Decoded JSON is UTF-8, whatever the encoding of the plain messages. */
    private final MessageReader reader;

    DecodingReader(MessageDecoder decoder, RecordRouter router, @Nullable ActivityRecorder recorder) {
        this.decoder = decoder;
        this.router = router;
        this.recorder = recorder;
        this.reader = new MessageReader(router);
    }

    /** Reads or rejects a message. Returns false if it names no schema, so that the caller must read it as it is. */
    boolean read(ConsumerRecord<ByteBuffer, ByteBuffer> message, Source source) {
        MessageDecoder.Result result = decoder.decode(message);
        if (recorder != null) {
            recorder.useSchema(result instanceof MessageDecoder.Decoded decoded ? decoded.schema() : SchemaLabel.NONE);
        }
        int length = message.value().remaining();
        if (result instanceof MessageDecoder.Decoded decoded) {
            ByteBuffer json = decoded.json();
            int from = json.arrayOffset() + json.position();
            reader.read(message.topic(), source, message.offset(), 0, json.array(), from, json.remaining());
            router.countBytes((long) length - json.remaining());
        } else if (result instanceof MessageDecoder.Undecodable fault) {
            router.countBytes(length);
            if (router.isSampled(source, message.offset())) {
                int from = message.value().arrayOffset() + message.value().position();
                router.skipped(message.value().array(), from, from + length);
                router.reject(fault.reason(), source, message.offset(), 0, fault.detail(), length);
            }
        }
        return result != null;
    }
}
