package dev.tidemark.serde;

import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.DynamicMessage;
import com.google.protobuf.Message;
import com.google.protobuf.Parser;
import dev.tidemark.protobuf.MessageIndexes;
import dev.tidemark.protobuf.ProtobufDocument;
import dev.tidemark.registry.client.MessageFrame;
import dev.tidemark.settings.SettingException;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** The state and read logic of a {@link ProtobufDeserializer}, created when it is configured. */
final class ProtobufReading {
    private final SchemaCache<ProtobufDocument> schemas;
    private final WireFormat wire;
    private final boolean derive;
    private final @Nullable Message fixed;
    private final Memo<Route, Parser<? extends Message>> parsers = new Memo<>();

    private record Route(Descriptor written, @Nullable FetchedSchema latest) {}

    ProtobufReading(SerdeConfig config, @Nullable Class<?> type) {
        if (config.text("upcast.SIDE.version").isPresent()) {
            throw new SettingException(
                    config.key("upcast.SIDE.version") + " is set, but chains convert JSON and Avro only");
        }
        schemas = ProtobufSchemas.cache(config);
        wire = new WireFormat(config);
        derive = config.flag("derive.type", false);
        Class<?> generated =
                type != null ? type : config.type("specific.protobuf.SIDE.type").orElse(null);
        fixed = generated == null || generated == DynamicMessage.class || generated == Message.class
                ? null
                : ProtobufSchemas.prototype(generated);
    }

    WireFormat wire() {
        return wire;
    }

    Message read(String topic, MessageFrame named, byte[] message) throws IOException {
        FetchedSchema writer = schemas.writerOf(topic, named.schemaId());
        MessageFrame frame = named.withIndexes();
        Descriptor written = MessageIndexes.find(schemas.parsed(writer).descriptor(), frame.indexes());
        FetchedSchema latest = schemas.usesLatest()
                ? schemas.latestReader(schemas.subject(topic, written.getFullName()), writer)
                : null;
        int start = frame.payloadStart();
        return parsers.get(new Route(written, latest), this::parser).parseFrom(message, start, message.length - start);
    }

    private Parser<? extends Message> parser(Route route) {
        Descriptor written = route.written();
        if (fixed != null) {
            // Protobuf would parse almost any other type's bytes without complaint, into wrong values.
            Descriptor wanted = fixed.getDescriptorForType();
            if (!wanted.getName().equals(written.getName())) {
                throw new IllegalArgumentException(
                        "it is a " + written.getFullName() + ", not a " + wanted.getFullName());
            }
            return fixed.getParserForType();
        }
        FetchedSchema latest = route.latest();
        Descriptor type = latest == null
                ? written
                : ProtobufSchemas.namesake(
                        written, latest, schemas.parsed(latest).descriptor());
        return (derive ? ProtobufSchemas.derivedPrototype(type) : DynamicMessage.getDefaultInstance(type))
                .getParserForType();
    }
}
