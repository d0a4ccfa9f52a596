package dev.tidemark.kafka;

import dev.tidemark.profile.ReadTally;
import java.nio.ByteBuffer;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/**
 * Says, once for each topic, why messages whose schema's id is in a header are rejected without a registry. The scanner sees
 * only the value, so it can say that only of an id in front of the payload.
 */
final class SchemaHeaderNotice {
    private static final String HEADER = "__value_schema_id";

    private final Set<String> told = new HashSet<>();

    /** Adds a warning to the tally of some messages, if it calls for one. */
    void explain(String topic, List<ConsumerRecord<ByteBuffer, ByteBuffer>> messages, ReadTally tally) {
        if (!told.contains(topic)
                && tally.summary().rejectedRecords() > 0
                && messages.stream().anyMatch(message -> message.headers().lastHeader(HEADER) != null)) {
            told.add(topic);
            tally.warn(() -> topic + ": messages name a schema in the header " + HEADER
                    + "; to read Avro or Protobuf, give infer, watch or land --registry URL");
        }
    }
}
