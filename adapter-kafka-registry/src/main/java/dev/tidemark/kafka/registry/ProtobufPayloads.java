package dev.tidemark.kafka.registry;

import com.google.protobuf.CodedInputStream;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.DynamicMessage;
import dev.tidemark.protobuf.MessageIndexes;
import dev.tidemark.protobuf.ProtobufDocument;
import dev.tidemark.registry.client.MessageFrame;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** The payloads of one Protobuf schema, of any of its message types. */
final class ProtobufPayloads implements PayloadFormat {
    private final ProtobufDocument schema;
    private final Map<List<Integer>, Descriptor> types = new ConcurrentHashMap<>();

    private ProtobufPayloads(ProtobufDocument schema) {
        this.schema = schema;
    }

    static PayloadFormat of(String text, Map<String, String> references) {
        return new ProtobufPayloads(ProtobufDocument.parse(text, references));
    }

    @Override
    public ByteBuffer toJson(MessageFrame frame, byte[] message, int end, JsonOutput output) throws IOException {
        MessageFrame whole = frame.withIndexes();
        Descriptor type =
                types.computeIfAbsent(whole.indexes(), indexes -> MessageIndexes.find(schema.descriptor(), indexes));
        int length = end - whole.payloadStart();
        CodedInputStream in = CodedInputStream.newInstance(message, whole.payloadStart(), length);
        // A required field that is missing is for the alerts to report, and the rest of the record still counts.
        DynamicMessage parsed = DynamicMessage.newBuilder(type).mergeFrom(in).buildPartial();
        in.checkLastTagWas(0);
        return output.write(length, json -> new ProtobufToJson(json).message(parsed));
    }
}
