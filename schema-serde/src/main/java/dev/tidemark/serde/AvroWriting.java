package dev.tidemark.serde;

import dev.tidemark.avro.AvroCompatibility;
import dev.tidemark.language.Incompatibility;
import dev.tidemark.registry.client.RemoteSchema;
import dev.tidemark.registry.client.SchemaId;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericData;
import org.apache.avro.io.BinaryDecoder;
import org.apache.avro.io.DatumReader;
import org.apache.avro.io.DatumWriter;
import org.apache.avro.io.DecoderFactory;
import org.apache.avro.specific.SpecificData;
import org.apache.avro.specific.SpecificRecord;
import org.apache.kafka.common.errors.SerializationException;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.utils.Utils;
import org.jspecify.annotations.Nullable;

/** The state and write logic of an {@link AvroSerializer}, created when it is configured. */
final class AvroWriting {
    private final SchemaCache<Schema> schemas;
    private final PinnedSchema pinning;
    private final WireFormat wire;
    private final boolean removeJavaProperties;
    private final Memo<Shape, Plan> plans = new Memo<>();
    private final AtomicReference<@Nullable AvroBuffer> spare = new AtomicReference<>();

    /**
     * The last plan used, since consecutive values tend to share a schema. Immutable, so a race costs only a look-up.
     */
    private @Nullable Plan last;

    private record Shape(
            String topic,
            Schema schema,
            Class<?> type,
            @Nullable FetchedSchema pinned) {}

    @SuppressWarnings("ArrayRecordComponent")
    private record Plan(
            Shape shape,
            byte[] frame,
            DatumWriter<Object> writer,
            @Nullable Recoding recoding) {}

    /**
     * Re-encodes a value in the pinned schema (such as that of {@code use.schema.id}). Avro writes fields
     * by position, so a record of another schema must first be resolved to the pinned one.
     */
    private record Recoding(DatumReader<Object> reader, DatumWriter<Object> writer) {}

    AvroWriting(SerdeConfig config) {
        schemas = new SchemaCache<>(config, RemoteSchema.AVRO, AvroSchemas::parse, System::nanoTime);
        pinning = new PinnedSchema(config, schemas);
        wire = new WireFormat(config);
        removeJavaProperties = config.flag("avro.remove.java.properties", false);
    }

    byte[] write(String topic, @Nullable Headers headers, Object value) throws IOException {
        Schema schema = AvroSchemas.of(value);
        Plan plan = plan(topic, schema, value.getClass());
        if (schema.getType() == Schema.Type.BYTES) {
            // In Confluent's wire format, a payload whose whole schema is bytes has no length prefix.
            byte[] bytes = value instanceof ByteBuffer raw ? Utils.toArray(raw.duplicate()) : (byte[]) value;
            return wire.write(topic, headers, plan.frame(), bytes, bytes.length);
        }
        AvroBuffer buffer = spare.getAndSet(null);
        buffer = buffer == null ? new AvroBuffer() : buffer;
        buffer.encode(plan.writer(), value);
        Recoding recoding = plan.recoding();
        if (recoding != null) {
            BinaryDecoder own = DecoderFactory.get().binaryDecoder(buffer.bytes(), 0, buffer.length(), null);
            buffer.encode(recoding.writer(), recoding.reader().read(null, own));
        }
        byte[] message = wire.write(topic, headers, plan.frame(), buffer.bytes(), buffer.length());
        if (buffer.isWorthKeeping()) {
            spare.lazySet(buffer);
        }
        return message;
    }

    private Plan plan(String topic, Schema schema, Class<?> type) {
        Shape shape = new Shape(topic, schema, type, pinning.find(topic, AvroSchemas.recordName(schema)));
        Plan plan = last;
        if (plan == null || !plan.shape().equals(shape)) {
            plan = plans.get(shape, this::newPlan);
            last = plan;
        }
        return plan;
    }

    private Plan newPlan(Shape shape) {
        Schema own = shape.schema();
        GenericData model = SpecificRecord.class.isAssignableFrom(shape.type())
                        || shape.type().isEnum()
                ? SpecificData.getForClass(shape.type())
                : AvroModels.LOGICAL;
        DatumWriter<Object> writer = AvroModels.writer(model, own);
        FetchedSchema target = shape.pinned();
        if (target == null) {
            String subject = schemas.subject(shape.topic(), AvroSchemas.recordName(own));
            String text = removeJavaProperties ? AvroSchemas.withoutJavaStrings(own) : own.toString();
            FetchedSchema registered = schemas.own(subject, text, List.of());
            return new Plan(shape, wire.frame(shape.topic(), registered, List.of()), writer, null);
        }
        SchemaId id = target.id();
        byte[] frame = wire.frame(shape.topic(), target, List.of());
        Schema pinned = schemas.parsed(target);
        if (pinned.equals(own)
                || (pinned.isUnion()
                        && own.getType() != Schema.Type.BYTES
                        && pinned.getTypes().contains(own))) {
            return new Plan(shape, frame, AvroModels.writer(model, pinned), null);
        }
        if ((own.getType() == Schema.Type.BYTES) != (pinned.getType() == Schema.Type.BYTES)) {
            throw new SerializationException("Schema " + id + " is for " + pinned.getType() + ", not " + own.getType());
        }
        List<Incompatibility> obstacles =
                pinning.isStrict() ? AvroCompatibility.check(pinned, own) : AvroCompatibility.misreadings(pinned, own);
        if (!obstacles.isEmpty()) {
            throw new SerializationException("Schema " + id + " cannot read what " + own.getFullName() + " allows: "
                    + AvroSchemas.describe(obstacles));
        }
        return new Plan(
                shape,
                frame,
                writer,
                new Recoding(
                        AvroModels.reader(AvroModels.PLAIN, own, pinned), AvroModels.writer(AvroModels.PLAIN, pinned)));
    }
}
