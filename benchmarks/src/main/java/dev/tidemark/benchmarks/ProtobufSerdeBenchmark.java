package dev.tidemark.benchmarks;

import static java.util.Objects.requireNonNull;

import com.google.protobuf.Api;
import com.google.protobuf.Method;
import dev.tidemark.serde.ProtobufDeserializer;
import dev.tidemark.serde.ProtobufSerializer;
import dev.tidemark.server.TidemarkServer;
import dev.tidemark.settings.Settings;
import dev.tidemark.store.SchemaStore;
import java.io.IOException;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;

/**
 * The Protobuf serializer and deserializer against a generated class alone. The class is one that comes with Protobuf,
 * so that the build needs no {@code protoc}. The registry is stopped before anything is timed.
 */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@Warmup(iterations = 6, time = 400, timeUnit = TimeUnit.MILLISECONDS)
@Measurement(iterations = 8, time = 150, timeUnit = TimeUnit.MILLISECONDS)
@Fork(value = 2, jvmArgs = "-XX:+UseSerialGC")
public class ProtobufSerdeBenchmark {
    private static final String TOPIC = "apis";
    private static final int RECORDS = 1_024;
    private static final int FRAME = 6;

    private final ProtobufSerializer<Api> serializer = new ProtobufSerializer<>();
    private final ProtobufDeserializer<Api> deserializer = new ProtobufDeserializer<>(Api.class);
    private final Api[] records = new Api[RECORDS];
    private final byte[][] messages = new byte[RECORDS][];
    private int turn;

    @Setup
    public void prepare() throws IOException {
        Settings settings = Settings.of(Map.of("store.type", "HASH", "server.port", "0"));
        try (SchemaStore store = SchemaStore.open(settings);
                TidemarkServer server =
                        TidemarkServer.builder(store).settings(settings).start()) {
            Map<String, String> config =
                    Map.of("schema.registry.url", server.uri().toString());
            serializer.configure(config, false);
            deserializer.configure(config, false);
            Random random = new Random(1);
            for (int i = 0; i < RECORDS; i++) {
                records[i] = api(random);
                messages[i] = requireNonNull(serializer.serialize(TOPIC, records[i]));
            }
            if (!bareRead().equals(deserializer.deserialize(TOPIC, messages[turn]))) {
                throw new IllegalStateException("The contenders disagree");
            }
        }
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

    private int next() {
        turn = (turn + 1) % RECORDS;
        return turn;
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
