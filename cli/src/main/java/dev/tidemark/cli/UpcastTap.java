package dev.tidemark.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidemark.concurrent.Threads;
import dev.tidemark.json.JsonObject;
import dev.tidemark.json.JsonWhitespace;
import dev.tidemark.monitor.SourceException;
import dev.tidemark.profile.Envelope;
import dev.tidemark.profile.RecordTap;
import dev.tidemark.profile.Rejection;
import dev.tidemark.registry.client.MessageFrame;
import dev.tidemark.schema.Witness;
import dev.tidemark.serde.MessageUpcaster;
import dev.tidemark.text.Failures;
import dev.tidemark.upcast.UpcastException;
import dev.tidemark.upcast.Upcaster;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Base64;
import java.util.HashMap;
import java.util.Map;
import java.util.OptionalInt;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.jspecify.annotations.Nullable;

/** Converts each record that a source finds, and prints it or reports it. */
final class UpcastTap implements RecordTap, AutoCloseable {
    private static final int BUFFER = 1 << 16;
    /** A live pipe's records should not wait for the buffer to fill. */
    private static final int FLUSH_MILLIS = 250;

    /**
     * What converts one topic's records.
     *
     * @param versionHeader the Kafka header that holds a record's version, if the topic's chain names one
     * @param plain supplies the upcaster for records without a schema id; not called until such a record arrives
     */
    record Converter(@Nullable String versionHeader, Supplier<Upcaster> plain) {}

    private final Function<String, Converter> converters;
    private final @Nullable MessageUpcaster byIds;
    private final RejectsFile rejects;
    private final Terminal terminal;
    private final OutputStream out;
    private final Map<String, Converter> byTopic = new HashMap<>();
    private final ScheduledExecutorService flusher =
            Executors.newSingleThreadScheduledExecutor(Threads.daemons("tidemark-flush"));
    private byte @Nullable [] header;
    private long written;
    private long rejected;

    /** Creates a tap. Messages that name their schema are converted by {@code byIds}, unless it is null. */
    @SuppressWarnings("FutureReturnValueIgnored") // If a flush fails, a later write fails too.
    UpcastTap(
            Function<String, Converter> converters,
            @Nullable MessageUpcaster byIds,
            RejectsFile rejects,
            Terminal terminal) {
        this.converters = converters;
        this.byIds = byIds;
        this.rejects = rejects;
        this.terminal = terminal;
        this.out = new BufferedOutputStream(terminal.outputBytes(), BUFFER);
        flusher.scheduleWithFixedDelay(this::flush, FLUSH_MILLIS, FLUSH_MILLIS, TimeUnit.MILLISECONDS);
    }

    @Override
    public boolean message(ByteBuffer value, Envelope envelope, Witness place) {
        try {
            return see(value, envelope, place);
        } catch (KafkaException e) {
            // This failure comes from the registry. As a KafkaException it would be blamed on the brokers.
            throw new SourceException(Failures.describe(e), e);
        }
    }

    private boolean see(ByteBuffer value, Envelope envelope, Witness place) {
        String name = byTopic.computeIfAbsent(place.source(), converters).versionHeader();
        header = name == null ? null : envelope.header(name);
        if (byIds == null) {
            return true;
        }
        byte[] message = new byte[value.remaining()];
        value.duplicate().get(message);
        Headers headers = name == null ? new RecordHeaders() : new RecordHeaders().add(name, header);
        headers.add(MessageFrame.VALUE_HEADER, envelope.header(MessageFrame.VALUE_HEADER));
        try {
            if (!byIds.isTagged(place.source(), headers, message)) {
                return true;
            }
            print(byIds.toJson(place.source(), headers, message));
        } catch (UpcastException e) {
            String line = new JsonObject()
                    .text("base64", Base64.getEncoder().encodeToString(message))
                    .toString();
            reject(line.getBytes(UTF_8), place, e);
        }
        return false;
    }

    @Override
    public void record(byte[] bytes, int from, int to, Witness place) {
        Upcaster upcaster =
                byTopic.computeIfAbsent(place.source(), converters).plain().get();
        byte[] record = Arrays.copyOfRange(bytes, from, to);
        try {
            OptionalInt version = upcaster.versionInHeader(header);
            print(version.isPresent() ? upcaster.convert(record, version.getAsInt()) : upcaster.convert(record));
        } catch (UpcastException e) {
            reject(record, place, e);
        }
    }

    private void reject(byte[] json, Witness place, UpcastException cause) {
        byte[] line = onOneLine(json);
        rejects.write(line, 0, line.length);
        rejects.endLine();
        rejected++;
        terminal.warn(place + ": " + cause.getMessage());
    }

    @Override
    public void skipped(byte[] bytes, int from, int to) {
        rejects.write(bytes, from, to);
    }

    @Override
    public void rejected(Rejection rejection) {
        rejects.endLine();
        rejected++;
        terminal.warn(rejection);
    }

    private static byte[] onOneLine(byte[] json) {
        for (byte c : json) {
            if (c == '\n' || c == '\r') {
                return JsonWhitespace.strip(json);
            }
        }
        return json;
    }

    private void print(byte[] json) {
        try {
            out.write(onOneLine(json));
            out.write('\n');
            written++;
        } catch (IOException e) {
            throw cannotWrite(e);
        }
    }

    void flush() {
        try {
            out.flush();
        } catch (IOException e) {
            throw cannotWrite(e);
        }
    }

    /** Ends a run that has reached the end of its input. */
    void finish() {
        flush();
        rejects.finish();
    }

    private static UncheckedIOException cannotWrite(IOException e) {
        return new UncheckedIOException("Cannot write to standard output: " + Failures.describe(e), e);
    }

    boolean hasRejected() {
        return rejected > 0;
    }

    String summary(int version) {
        return Words.count(written, "record") + " at version " + version + ", " + Words.number(rejected) + " rejected";
    }

    @Override
    public void close() {
        flusher.shutdown();
        try (rejects) {
            flush();
        }
    }
}
