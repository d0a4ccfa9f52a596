package dev.tidemark.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.DynamicMessage;
import com.google.protobuf.util.JsonFormat;
import dev.tidemark.json.JsonObject;
import dev.tidemark.kafka.MessageDecoder;
import dev.tidemark.kafka.registry.RegistryDecoder;
import dev.tidemark.protobuf.ProtobufDocument;
import dev.tidemark.registry.client.MessageFrame;
import dev.tidemark.registry.client.RegistryClient;
import dev.tidemark.registry.client.RemoteSchema;
import dev.tidemark.registry.client.SchemaId;
import dev.tidemark.settings.Settings;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.io.BinaryDecoder;
import org.apache.avro.io.DatumReader;
import org.apache.avro.io.DecoderFactory;
import org.apache.avro.io.EncoderFactory;
import org.apache.kafka.clients.consumer.ConsumerRecord;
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
 * Turning a registered message into JSON, against the way that each format's own library has: parse it, then print it. The
 * registry is stopped before anything is timed.
 */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@Warmup(iterations = 6, time = 500, timeUnit = TimeUnit.MILLISECONDS)
@Measurement(iterations = 8, time = 150, timeUnit = TimeUnit.MILLISECONDS)
@Fork(value = 1, jvmArgs = "-XX:+UseSerialGC")
public class DecodeBenchmark {
    private static final int RECORDS = 1_024;
    private static final String AVRO = """
            {"type":"record","name":"Order","fields":[
              {"name":"id","type":"long"},{"name":"customer","type":"string"},{"name":"paid","type":"boolean"},
              {"name":"lines","type":{"type":"array","items":{"type":"record","name":"Line","fields":[
                {"name":"sku","type":"string"},{"name":"count","type":"int"},{"name":"price","type":"double"}]}}}]}""";
    private static final String PROTO = """
            syntax = "proto3";
            message Order { int64 id = 1; string customer = 2; bool paid = 3; repeated Line lines = 4; }
            message Line { string sku = 1; int32 count = 2; double price = 3; }""";

    private final Schema schema = new Schema.Parser().parse(AVRO);
    private final Descriptor type = ProtobufDocument.parse(PROTO, Map.of())
            .descriptor()
            .getMessageTypes()
            .get(0);
    private final DatumReader<Object> reader = new GenericDatumReader<>(schema);
    private final BinaryDecoder reused = DecoderFactory.get().binaryDecoder(new byte[0], null);
    private final JsonFormat.Printer printer = JsonFormat.printer().omittingInsignificantWhitespace();
    private final List<Message> avro = new ArrayList<>();
    private final List<Message> protobuf = new ArrayList<>();
    private @Nullable MessageDecoder decoder;
    private int turn;

    @SuppressWarnings("ArrayRecordComponent")
    private record Message(byte[] payload, ConsumerRecord<ByteBuffer, ByteBuffer> polled) {
        static Message of(int id, List<Integer> indexes, byte[] payload) {
            byte[] prefix = MessageFrame.write(SchemaId.of(id), indexes);
            ByteBuffer value = ByteBuffer.allocate(prefix.length + payload.length)
                    .put(prefix)
                    .put(payload);
            return new Message(payload, new ConsumerRecord<>("orders", 0, 0, null, value.flip()));
        }
    }

    @Setup
    public void prepare() throws IOException {
        MemoryRegistry.runDuring(this::register);
        if (!decode(avro.get(0)).equals(decode(protobuf.get(0)))) {
            throw new IllegalStateException("The formats disagree");
        }
    }

    private void register(String url) throws IOException {
        RegistryClient client = RegistryClient.of(Settings.of(Map.of("schema.registry.url", url)));
        int avroId = client.register("avro", RemoteSchema.avro(AVRO), false);
        int protobufId = client.register("protobuf", new RemoteSchema(RemoteSchema.PROTOBUF, PROTO, List.of()), false);
        Random random = new Random(1);
        for (int i = 0; i < RECORDS; i++) {
            String order = order(random);
            ByteArrayOutputStream bytes = new ByteArrayOutputStream();
            new GenericDatumWriter<>(schema)
                    .write(
                            reader.read(null, DecoderFactory.get().jsonDecoder(schema, order)),
                            EncoderFactory.get().directBinaryEncoder(bytes, null));
            avro.add(Message.of(avroId, List.of(), bytes.toByteArray()));
            DynamicMessage.Builder message = DynamicMessage.newBuilder(type);
            JsonFormat.parser().merge(order, message);
            protobuf.add(Message.of(protobufId, List.of(0), message.build().toByteArray()));
        }
        decoder = RegistryDecoder.of(Settings.of(Map.of("topic.registry.url", url)));
        decoder.newLookup()
                .fetch(List.of(avro.get(0).polled(), protobuf.get(0).polled()), 1)
                .join();
    }

    @Benchmark
    public ByteBuffer avro() {
        return decode(next(avro));
    }

    @Benchmark
    public byte[] avroPeer() throws IOException {
        Object datum =
                reader.read(null, DecoderFactory.get().binaryDecoder(next(avro).payload(), reused));
        return GenericData.get().toString(datum).getBytes(UTF_8);
    }

    @Benchmark
    public ByteBuffer protobuf() {
        return decode(next(protobuf));
    }

    @Benchmark
    public byte[] protobufPeer() throws IOException {
        return printer.print(DynamicMessage.parseFrom(type, next(protobuf).payload()))
                .getBytes(UTF_8);
    }

    private ByteBuffer decode(Message message) {
        return ((MessageDecoder.Decoded) requireNonNull(requireNonNull(decoder).decode(message.polled()))).json();
    }

    private Message next(List<Message> messages) {
        turn = (turn + 1) % RECORDS;
        return messages.get(turn);
    }

    private static String order(Random random) {
        List<JsonObject> lines = Stream.generate(() -> new JsonObject()
                        .text("sku", "sku-" + random.nextInt(100_000))
                        .number("count", random.nextInt(10))
                        .put("price", random.nextInt(10_000) / 100.0))
                .limit(4)
                .toList();
        return new JsonObject()
                .number("id", random.nextLong(1L << 40))
                .text("customer", "customer-" + random.nextInt(100_000))
                .put("paid", random.nextBoolean())
                .put("lines", lines)
                .toString();
    }
}
