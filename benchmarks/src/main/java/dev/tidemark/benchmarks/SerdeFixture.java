package dev.tidemark.benchmarks;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.function.IntFunction;
import org.apache.kafka.common.serialization.Deserializer;
import org.apache.kafka.common.serialization.Serializer;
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

/** Times a serializer and a deserializer. A subclass gives the records, and times the format's own library on them. */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@Warmup(iterations = 6, time = 400, timeUnit = TimeUnit.MILLISECONDS)
@Measurement(iterations = 8, time = 150, timeUnit = TimeUnit.MILLISECONDS)
@Fork(value = 2, jvmArgs = "-XX:+UseSerialGC")
public abstract class SerdeFixture<T> {
    static final int RECORDS = 1_024;

    final T[] records;
    final byte[][] messages = new byte[RECORDS][];
    int turn;

    private final String topic;
    private final Serializer<T> serializer;
    private final Deserializer<T> deserializer;

    SerdeFixture(String topic, Serializer<T> serializer, Deserializer<T> deserializer, IntFunction<T[]> newArray) {
        this.topic = topic;
        this.serializer = serializer;
        this.deserializer = deserializer;
        this.records = newArray.apply(RECORDS);
    }

    @Setup
    public void prepare() throws IOException {
        MemoryRegistry.runDuring(url -> {
            Map<String, String> config = Map.of("schema.registry.url", url);
            serializer.configure(config, false);
            deserializer.configure(config, false);
            Random random = new Random(1);
            for (int i = 0; i < RECORDS; i++) {
                records[i] = newRecord(random);
                messages[i] = requireNonNull(serializer.serialize(topic, records[i]));
            }
            if (!contendersAgree()) {
                throw new IllegalStateException("The contenders disagree");
            }
        });
    }

    abstract T newRecord(Random random);

    abstract T bareRead() throws IOException;

    boolean contendersAgree() throws IOException {
        return bareRead().equals(deserializer.deserialize(topic, messages[turn]));
    }

    @Benchmark
    public byte @Nullable [] serdeWrite() {
        return serializer.serialize(topic, records[next()]);
    }

    @Benchmark
    public @Nullable T serdeRead() {
        return deserializer.deserialize(topic, messages[next()]);
    }

    final int next() {
        turn = (turn + 1) % RECORDS;
        return turn;
    }
}
