package dev.tidemark.benchmarks;

import static java.util.Objects.requireNonNull;

import com.google.protobuf.Api;
import com.google.protobuf.Method;
import dev.tidemark.serde.ProtobufDeserializer;
import dev.tidemark.serde.ProtobufSerializer;
import java.io.IOException;
import java.util.Map;
import java.util.Random;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.annotations.Benchmark;

/**
 * The Protobuf serializer and deserializer against a generated class alone. The class is one that comes with Protobuf,
 * so that the build needs no {@code protoc}.
 */
public class ProtobufSerdeBenchmark extends SerdeFixture {
    private static final String TOPIC = "apis";
    private static final int FRAME = 6;

    private final ProtobufSerializer<Api> serializer = new ProtobufSerializer<>();
    private final ProtobufDeserializer<Api> deserializer = new ProtobufDeserializer<>(Api.class);
    private final Api[] records = new Api[RECORDS];

    @Override
    void writeMessages(Map<String, String> config) {
        serializer.configure(config, false);
        deserializer.configure(config, false);
        Random random = new Random(1);
        for (int i = 0; i < RECORDS; i++) {
            records[i] = api(random);
            messages[i] = requireNonNull(serializer.serialize(TOPIC, records[i]));
        }
    }

    @Override
    boolean contendersAgree() throws IOException {
        return bareRead().equals(deserializer.deserialize(TOPIC, messages[turn]));
    }

    @Benchmark
    public byte[] bareWrite() {
        return records[next()].toByteArray();
    }

    @Benchmark
    public byte @Nullable [] serdeWrite() {
        return serializer.serialize(TOPIC, records[next()]);
    }

    @Benchmark
    public Api bareRead() throws IOException {
        byte[] message = messages[next()];
        return Api.parser().parseFrom(message, FRAME, message.length - FRAME);
    }

    @Benchmark
    public @Nullable Api serdeRead() {
        return deserializer.deserialize(TOPIC, messages[next()]);
    }

    private static Api api(Random random) {
        Api.Builder api =
                Api.newBuilder().setName("api-" + random.nextInt(100_000)).setVersion("1." + random.nextInt(10));
        for (int i = 0; i < 4; i++) {
            api.addMethods(Method.newBuilder()
                    .setName("method-" + random.nextInt(100_000))
                    .setRequestTypeUrl("request-" + random.nextInt(100_000))
                    .setRequestStreaming(random.nextBoolean()));
        }
        return api.build();
    }
}
