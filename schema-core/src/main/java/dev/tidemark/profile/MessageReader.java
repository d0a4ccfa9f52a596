package dev.tidemark.profile;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.tidemark.bytes.Preamble;
import dev.tidemark.counts.Source;
import dev.tidemark.internal.json.Lexer;
import dev.tidemark.internal.json.StringIndex;
import dev.tidemark.internal.read.Utf8Check;
import dev.tidemark.internal.scan.TopicScanner;
import dev.tidemark.text.JsonText;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Reads messages, each of which is one record or one array of records. Not thread-safe. */
public final class MessageReader {
    /** One outsized message should not hold its memory for good. */
    private static final int LARGEST_KEPT_BUFFER = 4 << 20;

    private final RecordRouter router;
    private final StringIndex index = new StringIndex();
    private final Charset charset;
    private final @Nullable Extractor extractor;
    private byte[] padded = new byte[1024];

    public MessageReader(RecordRouter router) {
        this(router, UTF_8);
    }

    public MessageReader(RecordRouter router, Charset charset) {
        this.router = router;
        this.charset = charset;
        Supplier<Extractor> extractors = router.options.extractors();
        this.extractor = extractors == null ? null : extractors.get();
    }

    public void tombstone(Source source) {
        router.tally.tombstones++;
        router.showSkipped(source);
    }

    /** Reads the message at an offset of a source. The bytes need no padding, and are not kept. */
    public void read(String topic, Source source, long offset, long line, byte[] bytes, int from, int length) {
        router.tally.bytes += length;
        router.reach(source, offset);
        if (!router.isSampled(source, offset)) {
            return;
        }
        if (extractor != null) {
            extract(topic, source, offset, line, bytes, from, length);
        } else if (charset.equals(UTF_8)) {
            readJson(topic, source, offset, line, bytes, from, length);
        } else {
            decode(topic, source, offset, line, bytes, from, length);
        }
    }

    private void decode(String topic, Source source, long offset, long line, byte[] bytes, int from, int length) {
        ByteBuffer message = ByteBuffer.wrap(bytes, from, length);
        // In UTF-16 and UTF-32 a leading zero byte is text.
        if (length > Preamble.REGISTRY_PREFIX
                && message.get(message.position()) == 0
                && "{".getBytes(charset).length == 1) {
            message.position(message.position() + Preamble.REGISTRY_PREFIX);
        }
        try {
            byte[] json = charset.newDecoder().decode(message).toString().getBytes(UTF_8);
            readJson(topic, source, offset, line, json, 0, json.length);
        } catch (CharacterCodingException e) {
            router.skipped(bytes, from, from + length);
            router.reject(RejectReason.MALFORMED, source, offset, line, "the message is not " + charset, length);
        }
    }

    /** Passes a message through the user's extractor. */
    public void extract(String topic, Source source, long offset, long line, byte[] bytes, int from, int length) {
        class Events implements Extractor.Events {
            /** A failure in taking an event, such as a tap's closed output, is not the message's fault. */
            @Nullable
            RuntimeException ownFailure;

            @Override
            public void emit(String eventTopic, byte[] event, int eventFrom, int eventLength) {
                Objects.checkFromIndexSize(eventFrom, eventLength, event.length);
                if (eventTopic.isEmpty()) {
                    reject("the extractor named no topic");
                    return;
                }
                try {
                    readJson(eventTopic, source, offset, line, event, eventFrom, eventLength);
                } catch (RuntimeException e) {
                    ownFailure = e;
                }
            }

            @Override
            public void reject(String reason) {
                router.skipped(bytes, from, from + length);
                router.reject(RejectReason.NOT_EXTRACTED, source, offset, line, JsonText.printable(reason), length);
            }

            @Override
            public void tombstone() {
                MessageReader.this.tombstone(source);
            }
        }
        Events events = new Events();
        try {
            requireNonNull(extractor).extract(topic, bytes, from, length, events);
        } catch (RuntimeException e) {
            // Only the class is named, since the exception's message could quote the payload.
            events.reject("the extractor threw " + e.getClass().getName());
        }
        if (events.ownFailure != null) {
            throw events.ownFailure;
        }
    }

    private void readJson(String topic, Source source, long offset, long line, byte[] bytes, int from, int length) {
        RejectionText.Verdict verdict;
        if (length > router.options.maxRecordBytes()) {
            verdict = RejectionText.tooLarge(router.options);
        } else {
            byte[] buffer = pad(bytes, from, length);
            int start = Preamble.startOfJson(buffer, length);
            if (scanKnownShape(topic, source, offset, line, buffer, start, length)) {
                return;
            }
            verdict = check(buffer, start, length, Preamble.hasRegistryPrefix(buffer, length));
            if (verdict == null) {
                router.accept(topic, source, offset, line, buffer, start);
                return;
            }
            if (extractor == null && verdict.reason() == RejectReason.MALFORMED) {
                verdict = verdict.plus(RejectionText.adviceOnPrefix(buffer, start, length));
            }
        }
        router.skipped(bytes, from, from + length);
        router.reject(verdict.reason(), source, offset, line, verdict.detail(), length);
    }

    private byte[] pad(byte[] bytes, int from, int length) {
        byte[] buffer = padded;
        if (length + Lexer.PADDING > buffer.length) {
            boolean kept = length < LARGEST_KEPT_BUFFER;
            buffer = new byte[(kept ? length * 2 : length) + Lexer.PADDING];
            padded = kept ? buffer : padded;
        }
        System.arraycopy(bytes, from, buffer, 0, length);
        buffer[length] = 0;
        return buffer;
    }

    private boolean scanKnownShape(
            String topic, Source source, long offset, long line, byte[] buffer, int start, int length) {
        if (buffer[start] != '{' || !router.takesRecordsAsTheyAre()) {
            return false;
        }
        TopicScanner scanner = router.scanner(topic);
        router.current.moveTo(buffer, start);
        scanner.moveTo(source, offset, line);
        int end = scanner.scan(buffer, start, index.of(buffer, start, length));
        if (end < 0 || Lexer.skipWhitespace(buffer, end) != length) {
            return false;
        }
        scanner.commit(buffer, start, end);
        router.taken(scanner, buffer, start, end, source, offset, line);
        return true;
    }

    /** Returns what is wrong with a message, or null if it is one valid value. */
    private RejectionText.@Nullable Verdict check(byte[] buffer, int start, int length, boolean prefixed) {
        // An array around the records does not count toward their depth limit.
        int end = router.validator.skipValue(buffer, start, buffer[start] == '[' ? -1 : 0);
        if (end >= 0 && Lexer.skipWhitespace(buffer, end) == length) {
            return null;
        }
        if (buffer[start] != '{' && prefixed) {
            return new RejectionText.Verdict(
                    RejectReason.BINARY,
                    "the message has a registry prefix, and seems to be Avro or Protobuf, which infer, watch and land read with --registry URL");
        }
        if (end < 0) {
            return RejectionText.of(router, buffer, start, ~end, length);
        }
        return buffer[start] != '{' && Utf8Check.looksBinary(buffer, start, length)
                ? new RejectionText.Verdict(RejectReason.BINARY, "these bytes are not text")
                : new RejectionText.Verdict(
                        RejectReason.MALFORMED,
                        "more follows byte " + (end - start) + ", but a message holds one record or one array");
    }
}
