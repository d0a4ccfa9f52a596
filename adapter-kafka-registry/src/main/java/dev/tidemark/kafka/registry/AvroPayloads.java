package dev.tidemark.kafka.registry;

import dev.tidemark.avro.AvroDocument;
import dev.tidemark.avro.AvroToJson;
import dev.tidemark.registry.client.MessageFrame;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Map;
import org.apache.avro.Schema;

/** The payloads of one Avro schema. */
final class AvroPayloads implements PayloadFormat {
    private final Schema schema;

    private AvroPayloads(Schema schema) {
        this.schema = schema;
    }

    static PayloadFormat of(String text, Map<String, String> references) {
        return new AvroPayloads(AvroDocument.parse(text, references).schema());
    }

    @Override
    public ByteBuffer toJson(MessageFrame frame, byte[] message, int end, JsonOutput output) throws IOException {
        int from = frame.payloadStart();
        return output.write(end - from, json -> {
            if (schema.getType() == Schema.Type.BYTES) {
                // Serializers write bare bytes without their length.
                json.writeBinary(message, from, end - from);
            } else if (AvroToJson.convert(schema, message, from, end, AvroToJson.Form.READABLE, json) < end) {
                throw new IOException("bytes are left after its last field");
            }
        });
    }
}
