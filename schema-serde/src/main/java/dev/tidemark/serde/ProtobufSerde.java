package dev.tidemark.serde;

import com.google.protobuf.Message;
import org.apache.kafka.common.serialization.Serdes;

/** A {@link ProtobufSerializer} and a {@link ProtobufDeserializer}, for Kafka Streams. */
public final class ProtobufSerde<T extends Message> extends Serdes.WrapperSerde<T> {
    public ProtobufSerde() {
        super(new ProtobufSerializer<>(), new ProtobufDeserializer<>());
    }

    /** Creates a serde that reads into this generated class. */
    public ProtobufSerde(Class<T> type) {
        super(new ProtobufSerializer<>(), new ProtobufDeserializer<>(type));
    }
}
