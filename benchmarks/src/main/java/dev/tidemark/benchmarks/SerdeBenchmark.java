package dev.tidemark.benchmarks;

import dev.tidemark.serde.AvroDeserializer;
import dev.tidemark.serde.AvroSerializer;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.generic.GenericRecordBuilder;
import org.apache.avro.io.BinaryDecoder;
import org.apache.avro.io.BinaryEncoder;
import org.apache.avro.io.DatumReader;
import org.apache.avro.io.DatumWriter;
import org.apache.avro.io.DecoderFactory;
import org.apache.avro.io.EncoderFactory;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;

/**
 * The Avro serializer and deserializer against Avro alone, used as well as it can be: one writer, reader, encoder,
 * decoder and buffer for all messages.
 */
public class SerdeBenchmark extends SerdeFixture<GenericRecord> {
    private static final int FRAME = 5;
    private static final String SCHEMA = """
            {"type":"record","name":"Order","fields":[
              {"name":"id","type":"long"},{"name":"customer","type":"string"},{"name":"at","type":"long"},
              {"name":"paid","type":"boolean"},%s,
              {"name":"lines","type":{"type":"array","items":{"type":"record","name":"Line","fields":[
                {"name":"sku","type":"string"},{"name":"count","type":"int"},{"name":"price","type":"double"}]}}}]}""";
    private static final Schema WANTED = schema("{\"name\":\"currency\",\"type\":\"string\",\"default\":\"EUR\"}");

    /** The lines of each order. With none, the fixed cost of a call shows most. */
    @Param({"0", "4"})
    public int lines;

    private final Schema written = schema("{\"name\":\"note\",\"type\":[\"null\",\"string\"]}");
    private final DatumWriter<GenericRecord> writer = new GenericDatumWriter<>(written);
    private final DatumReader<GenericRecord> reader = new GenericDatumReader<>(written, WANTED);
    private final ByteArrayOutputStream buffer = new ByteArrayOutputStream();
    private final BinaryEncoder encoder = EncoderFactory.get().binaryEncoder(buffer, null);
    private final BinaryDecoder decoder = DecoderFactory.get().binaryDecoder(new byte[0], null);

    public SerdeBenchmark() {
        super("orders", new AvroSerializer<>(), AvroDeserializer.generic(WANTED), GenericRecord[]::new);
    }

    @Override
    boolean contendersAgree() throws IOException {
        return super.contendersAgree()
                && Arrays.equals(bareWrite(), Arrays.copyOfRange(messages[turn], FRAME, messages[turn].length));
    }

    @Benchmark
    public byte[] bareWrite() throws IOException {
        buffer.reset();
        writer.write(records[next()], encoder);
        encoder.flush();
        return buffer.toByteArray();
    }

    @Benchmark
    @Override
    public GenericRecord bareRead() throws IOException {
        byte[] message = messages[next()];
        return reader.read(null, DecoderFactory.get().binaryDecoder(message, FRAME, message.length - FRAME, decoder));
    }

    @Override
    GenericRecord newRecord(Random random) {
        Schema line = written.getField("lines").schema().getElementType();
        List<GenericData.Record> items = Stream.generate(() -> new GenericRecordBuilder(line)
                        .set("sku", "sku-" + random.nextInt(100_000))
                        .set("count", random.nextInt(10))
                        .set("price", random.nextInt(10_000) / 100.0)
                        .build())
                .limit(lines)
                .toList();
        return new GenericRecordBuilder(written)
                .set("id", random.nextLong(1L << 40))
                .set("customer", "customer-" + random.nextInt(1_000_000))
                .set("at", 1_767_225_600_000L + random.nextInt(1_000_000_000))
                .set("paid", random.nextBoolean())
                .set("note", random.nextBoolean() ? null : "leave it at the door")
                .set("lines", items)
                .build();
    }

    private static Schema schema(String field) {
        return new Schema.Parser().parse(SCHEMA.formatted(field));
    }
}
