package dev.tidemark.kafka.registry;

import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import dev.tidemark.kafka.KafkaSource;
import dev.tidemark.kafka.MessageDecoder;
import dev.tidemark.profile.ReadOptions;
import dev.tidemark.profile.RejectReason;
import dev.tidemark.registry.client.MessageFrame;
import dev.tidemark.registry.client.RegistryClient;
import dev.tidemark.registry.client.RegistryClientSettings;
import dev.tidemark.settings.SettingException;
import dev.tidemark.settings.Settings;
import dev.tidemark.text.Failures;
import dev.tidemark.text.JsonText;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.jspecify.annotations.Nullable;

/**
 * Decodes Avro, Protobuf and JSON Schema messages in Confluent's wire format, each with the schema that it was written
 * with. Give it to {@link KafkaSource#of(Settings, MessageDecoder)}. Thread-safe, and it needs no closing.
 */
public final class RegistryDecoder implements MessageDecoder {
    private final WriterSchemas schemas;
    private final JsonOutput output;

    private RegistryDecoder(Settings settings) {
        ReadOptions options = ReadOptions.ofPlainRecords(settings);
        this.schemas = new WriterSchemas(RegistryClient.of(settings));
        this.output = new JsonOutput(options.maxDepth(), options.maxRecordBytes());
    }

    /**
     * Returns a decoder for the registry at {@link KafkaSource#REGISTRY}, with the client's other settings. It connects
     * when a message first names a schema.
     *
     * @throws SettingException if a setting is wrong or missing
     */
    public static RegistryDecoder of(Settings settings) {
        if ("{".getBytes(settings.get(ReadOptions.ENCODING)).length > 1) {
            throw new SettingException("In " + settings.get(ReadOptions.ENCODING)
                    + " a zero byte is text, so it cannot also mark a schema's id; leave out "
                    + settings.place(KafkaSource.REGISTRY.key()));
        }
        return new RegistryDecoder(settings.with(
                RegistryClientSettings.URL.key(),
                settings.get(KafkaSource.REGISTRY),
                settings.place(KafkaSource.REGISTRY.key())));
    }

    @Override
    public Lookup newLookup() {
        return new PartitionLookup(schemas);
    }

    @Override
    public @Nullable Result decode(ConsumerRecord<ByteBuffer, ByteBuffer> message) {
        MessageFrame frame;
        try {
            frame = Frames.of(message);
        } catch (IllegalArgumentException e) {
            return new Undecodable(RejectReason.MALFORMED, Failures.describe(e));
        }
        if (frame == null) {
            return null;
        }
        WriterSchemas.Known schema = schemas.find(message.topic(), frame.schemaId());
        if (schema == null) {
            return new Undecodable(
                    RejectReason.MALFORMED,
                    "it names schema " + frame.schemaId() + ", which the registry does not have");
        }
        ByteBuffer value = message.value();
        try {
            return new Decoded(
                    schema.format().toJson(frame, value.array(), value.arrayOffset() + value.limit(), output),
                    schema.label());
        } catch (JsonOutput.TooLargeException e) {
            return fault(RejectReason.TOO_LARGE, schema, Failures.describe(e));
        } catch (StreamConstraintsException | StackOverflowError e) {
            return fault(RejectReason.TOO_DEEP, schema, "it is nested deeper than limit.depth");
        } catch (EOFException e) {
            return fault(RejectReason.MALFORMED, schema, "it ends too soon");
        } catch (IOException | IllegalArgumentException e) {
            return fault(RejectReason.MALFORMED, schema, Failures.describe(e));
        }
    }

    private static Undecodable fault(RejectReason reason, WriterSchemas.Known schema, String why) {
        return new Undecodable(
                reason,
                JsonText.printable("it cannot be read with schema "
                        + schema.label().id() + " (" + schema.label().type() + "): " + why));
    }
}
