package dev.tidemark.serde;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidemark.avro.AvroCompatibility;
import dev.tidemark.language.Incompatibility;
import dev.tidemark.registry.client.RemoteSchema;
import dev.tidemark.registry.client.SchemaId;
import dev.tidemark.settings.SettingException;
import java.io.IOException;
import java.util.List;
import java.util.Objects;
import org.apache.avro.AvroTypeException;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericData;
import org.apache.avro.io.BinaryDecoder;
import org.apache.avro.io.DatumReader;
import org.apache.avro.io.DecoderFactory;
import org.apache.avro.specific.SpecificData;
import org.apache.avro.specific.SpecificRecord;
import org.apache.avro.util.Utf8;
import org.apache.kafka.common.errors.SerializationException;
import org.jspecify.annotations.Nullable;

/** The state and read logic of an {@link AvroDeserializer}, created when it is configured. */
final class AvroReading {
    private final SchemaCache<Schema> schemas;
    private final WireFormat wire;
    private final GenericData genericModel;
    private final boolean specific;
    private final boolean useLatest;
    private final @Nullable Target fixed;
    private final Memo<Route, Plan> plans = new Memo<>();

    /**
     * The last plan used, since consecutive messages tend to share a schema. Immutable, so a race costs only a look-up.
     */
    private @Nullable Recent last;

    private record Recent(String topic, SchemaId id, Plan plan) {}

    private record Target(GenericData model, Schema schema) {}

    private record Route(FetchedSchema writer, @Nullable FetchedSchema latest) {}

    private record Plan(Route route, Schema writer, Schema reader, DatumReader<Object> resolver) {}

    AvroReading(SerdeConfig config, @Nullable Schema readerSchema, @Nullable Class<?> type) {
        schemas = new SchemaCache<>(config, RemoteSchema.AVRO, AvroSchemas::parse, System::nanoTime);
        wire = new WireFormat(config);
        genericModel = config.flag("avro.use.logical.type.converters", false) ? AvroModels.LOGICAL : AvroModels.PLAIN;
        specific = config.flag("specific.avro.reader", false);
        Schema schema = readerSchema;
        Class<?> generated = type;
        if (schema == null && generated == null) {
            schema = config.parsed("avro.SIDE.reader.schema", text -> new Schema.Parser().parse(text))
                    .orElse(null);
            generated = config.type("specific.avro.SIDE.type").orElse(null);
        }
        if (schema != null && generated != null) {
            throw new SettingException("Set either " + config.key("avro.SIDE.reader.schema") + " or "
                    + config.key("specific.avro.SIDE.type") + ", not both");
        }
        if (generated != null) {
            fixed = target(generated);
        } else {
            fixed = schema == null ? null : new Target(genericModel, schema);
        }
        useLatest = fixed == null && !specific && schemas.usesLatest();
    }

    WireFormat wire() {
        return wire;
    }

    @Nullable
    Object read(String topic, Payload payload) throws IOException {
        Plan plan = plan(topic, payload.schemaId());
        if (plan.writer().getType() == Schema.Type.BYTES) {
            return rawBytes(plan, payload.copy());
        }
        BinaryDecoder decoder =
                DecoderFactory.get().binaryDecoder(payload.bytes(), payload.start(), payload.length(), null);
        Object value;
        try {
            value = plan.resolver().read(null, decoder);
        } catch (AvroTypeException e) {
            throw explained(plan.route(), plan.reader(), plan.writer(), e);
        }
        return value instanceof Utf8 text ? text.toString() : value;
    }

    /** In Confluent's wire format, a payload whose whole schema is {@code bytes} has no length prefix. */
    private static Object rawBytes(Plan plan, byte[] payload) {
        return switch (plan.reader().getType()) {
            case BYTES -> payload;
            case STRING -> new String(payload, UTF_8);
            default ->
                throw new IllegalArgumentException(
                        "it holds bytes, not " + plan.reader().getType());
        };
    }

    private Plan plan(String topic, SchemaId id) {
        Recent recent = last;
        if (recent != null && !useLatest && recent.id().equals(id) && Objects.equals(recent.topic(), topic)) {
            return recent.plan();
        }
        FetchedSchema writer = schemas.writerOf(topic, id);
        FetchedSchema latest = useLatest
                ? schemas.latestReader(schemas.subject(topic, AvroSchemas.recordName(schemas.parsed(writer))), writer)
                : null;
        Plan plan = plans.get(new Route(writer, latest), this::newPlan);
        last = new Recent(topic, id, plan);
        return plan;
    }

    private Plan newPlan(Route route) {
        Schema writer = schemas.parsed(route.writer());
        Target target = fixed;
        if (target == null && specific) {
            target = generatedFor(writer);
        } else if (target == null) {
            FetchedSchema latest = route.latest();
            target = new Target(genericModel, latest == null ? writer : schemas.parsed(latest));
        }
        List<Incompatibility> misreadings = AvroCompatibility.misreadings(target.schema(), writer);
        if (!misreadings.isEmpty()) {
            throw cannotRead(route, misreadings, null);
        }
        try {
            return new Plan(route, writer, target.schema(), AvroModels.reader(target.model(), writer, target.schema()));
        } catch (AvroTypeException e) {
            throw explained(route, target.schema(), writer, e);
        }
    }

    /** Adds the paths of the incompatible fields to a failure. Avro's own message names only the two types. */
    private static RuntimeException explained(Route route, Schema reader, Schema writer, RuntimeException failure) {
        List<Incompatibility> obstacles = AvroCompatibility.check(reader, writer);
        return obstacles.isEmpty() ? failure : cannotRead(route, obstacles, failure);
    }

    private static SerializationException cannotRead(
            Route route, List<Incompatibility> obstacles, @Nullable Throwable cause) {
        return new SerializationException(
                "The reader's schema cannot read a message of schema "
                        + route.writer().id() + ": " + AvroSchemas.describe(obstacles),
                cause);
    }

    /** Returns the generated class's own schema in place of a record, or of each record in a union. */
    private Target generatedFor(Schema writer) {
        if (writer.isUnion()) {
            List<Target> branches =
                    writer.getTypes().stream().map(this::generatedFor).toList();
            SpecificData model = new SpecificData(Thread.currentThread().getContextClassLoader());
            branches.stream()
                    .filter(branch -> branch.model() instanceof SpecificData)
                    .forEach(branch -> branch.model().getConversions().forEach(model::addLogicalTypeConversion));
            return new Target(
                    model,
                    Schema.createUnion(branches.stream().map(Target::schema).toList()));
        }
        if (writer.getType() != Schema.Type.RECORD) {
            return new Target(genericModel, writer);
        }
        return target(SerdeConfig.load(SpecificData.getClassName(writer)));
    }

    private static Target target(Class<?> generated) {
        if (!SpecificRecord.class.isAssignableFrom(generated)) {
            throw new SettingException(generated.getName() + " is not a record class that Avro generated");
        }
        SpecificData model = SpecificData.getForClass(generated);
        return new Target(model, model.getSchema(generated));
    }
}
