package dev.tidemark.serde;

import com.google.protobuf.CodedOutputStream;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FileDescriptor;
import com.google.protobuf.Message;
import dev.tidemark.language.Incompatibility;
import dev.tidemark.language.ParsedSchema.Strictness;
import dev.tidemark.protobuf.MessageIndexes;
import dev.tidemark.protobuf.ProtobufDocument;
import dev.tidemark.registry.client.RemoteSchema.Reference;
import java.io.IOException;
import java.util.List;
import org.apache.kafka.common.errors.SerializationException;
import org.apache.kafka.common.header.Headers;
import org.jspecify.annotations.Nullable;

/** The state and write logic of a {@link ProtobufSerializer}, created when it is configured. */
final class ProtobufWriting {
    private final SchemaCache<ProtobufDocument> schemas;
    private final PinnedSchema pinning;
    private final WireFormat wire;
    private final boolean skipKnownTypes;
    private final boolean qualifyReferences;
    private final Memo<Shape, Plan> plans = new Memo<>();
    private final Memo<FileDescriptor, Reference> imports = new Memo<>();

    /** The last plan used, since consecutive values tend to share a type. Immutable, so a race costs only a look-up. */
    private @Nullable Plan last;

    @SuppressWarnings("ArrayRecordComponent")
    private record Plan(Shape shape, byte[] frame) {}

    private record Shape(
            String topic, Descriptor type, @Nullable FetchedSchema pinned) {}

    ProtobufWriting(SerdeConfig config) {
        schemas = ProtobufSchemas.cache(config);
        pinning = new PinnedSchema(config, schemas);
        wire = new WireFormat(config);
        skipKnownTypes = config.flag("skip.known.types", true);
        qualifyReferences = config.choice(
                        "reference.subject.name.strategy",
                        "io.confluent.kafka.serializers.subject.",
                        "ReferenceSubjectNameStrategy",
                        "default",
                        "qualified")
                .equals("qualified");
    }

    byte[] write(String topic, @Nullable Headers headers, Message value) throws IOException {
        if (!value.isInitialized()) {
            throw new IllegalArgumentException("it lacks the required fields " + value.getInitializationErrorString());
        }
        Descriptor type = value.getDescriptorForType();
        Shape shape = new Shape(topic, type, pinning.find(topic, type.getFullName()));
        Plan plan = last;
        if (plan == null || !plan.shape().equals(shape)) {
            plan = plans.get(shape, this::newPlan);
            last = plan;
        }
        int length = value.getSerializedSize();
        byte[] message = wire.allocate(topic, headers, plan.frame(), length);
        CodedOutputStream payload = CodedOutputStream.newInstance(message, message.length - length, length);
        value.writeTo(payload);
        payload.checkNoSpaceLeft();
        return message;
    }

    private Plan newPlan(Shape shape) {
        FileDescriptor own = shape.type().getFile();
        FetchedSchema schema = shape.pinned();
        if (schema == null) {
            String subject = schemas.subject(shape.topic(), shape.type().getFullName());
            schema = schemas.own(subject, ProtobufDocument.of(own).text(), references(own));
        }
        // Readers count in the registered schema, whose types may stand in another order than those of the value's own.
        ProtobufDocument registered = schemas.parsed(schema);
        Descriptor type = ProtobufSchemas.namesake(shape.type(), schema, registered.descriptor());
        if (shape.pinned() != null && pinning.isStrict()) {
            List<Incompatibility> obstacles = registered.cannotRead(ProtobufDocument.of(own), Strictness.STRICT, null);
            if (!obstacles.isEmpty()) {
                throw new SerializationException(
                        "Schema " + schema.id() + " cannot read what " + own.getName() + " allows: " + obstacles);
            }
        }
        return new Plan(shape, wire.frame(shape.topic(), schema, MessageIndexes.of(type)));
    }

    private List<Reference> references(FileDescriptor file) {
        return file.getDependencies().stream()
                .filter(imported -> !(skipKnownTypes && ProtobufDocument.isBuiltIn(imported.getName())))
                .map(imported -> imports.get(imported, this::reference))
                .toList();
    }

    private Reference reference(FileDescriptor imported) {
        String name = imported.getName();
        String subject = qualifyReferences ? name.replaceFirst("\\.proto$", "").replace('/', '.') : name;
        return new Reference(
                name,
                subject,
                schemas.versionOf(subject, ProtobufDocument.of(imported).text(), references(imported)));
    }
}
