package dev.tidemark.benchmarks;

import com.google.protobuf.Api;
import com.google.protobuf.Method;
import dev.tidemark.serde.ProtobufDeserializer;
import dev.tidemark.serde.ProtobufSerializer;
import java.io.IOException;
import java.util.Random;
import org.openjdk.jmh.annotations.Benchmark;

/**
 * The Protobuf serializer and deserializer against a generated class alone. The class is one that comes with Protobuf,
 * so that the build needs no {@code protoc}.
 */
public class ProtobufSerdeBenchmark extends SerdeFixture<Api> {
    private static final int FRAME = 6;

    public ProtobufSerdeBenchmark() {
        super("apis", new ProtobufSerializer<>(), new ProtobufDeserializer<>(Api.class), Api[]::new);
    }

    @Benchmark
    public byte[] bareWrite() {
        return records[next()].toByteArray();
    }

    @Benchmark
    @Override
    public Api bareRead() throws IOException {
        byte[] message = messages[next()];
        return Api.parser().parseFrom(message, FRAME, message.length - FRAME);
    }

    @Override
    Api newRecord(Random random) {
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
