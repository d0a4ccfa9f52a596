package dev.tidemark.serde;

import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FileDescriptor;
import com.google.protobuf.GeneratorNames;
import com.google.protobuf.Message;
import dev.tidemark.protobuf.ProtobufDocument;
import dev.tidemark.registry.client.RemoteSchema;
import dev.tidemark.settings.SettingException;
import dev.tidemark.text.JsonText;
import java.util.List;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.SerializationException;
import org.jspecify.annotations.Nullable;

/** Parses Protobuf schemas, and finds their types and generated classes. */
final class ProtobufSchemas {
    private ProtobufSchemas() {}

    static SchemaCache<ProtobufDocument> cache(SerdeConfig config) {
        return new SchemaCache<>(
                config,
                RemoteSchema.PROTOBUF,
                schema -> ProtobufDocument.parse(schema.text(), schema.references()),
                System::nanoTime);
    }

    /** Returns the type of a registered schema that has the same full name as one from elsewhere. */
    static Descriptor namesake(Descriptor type, FetchedSchema schema, FileDescriptor file) {
        Descriptor found = find(file.getMessageTypes(), type.getFullName());
        if (found == null) {
            throw new SerializationException("Schema " + schema.id() + " does not declare the message type "
                    + type.getFullName() + "; it declares "
                    + file.getMessageTypes().stream()
                            .map(Descriptor::getFullName)
                            .toList());
        }
        return found;
    }

    private static @Nullable Descriptor find(List<Descriptor> types, String fullName) {
        for (Descriptor type : types) {
            if (type.getFullName().equals(fullName)) {
                return type;
            } else if (fullName.startsWith(type.getFullName() + ".")) {
                return find(type.getNestedTypes(), fullName);
            }
        }
        return null;
    }

    /** Returns the empty message of a generated class. No code of any other class is run. */
    static Message prototype(Class<?> generated) {
        try {
            if (Message.class.isAssignableFrom(generated)) {
                return (Message) generated.getMethod("getDefaultInstance").invoke(null);
            }
        } catch (ReflectiveOperationException e) {
            throw notGenerated(generated);
        }
        throw notGenerated(generated);
    }

    /** Returns the empty message of the class that {@code protoc} generates for a registered type. */
    static Message derivedPrototype(Descriptor type) {
        String name = GeneratorNames.getBytecodeClassName(type);
        try {
            return prototype(SerdeConfig.load(name));
        } catch (IllegalArgumentException e) {
            // Not a SerializationException, on which handlers skip the message: the application lacks the class.
            throw new KafkaException(
                    "derive.type found no generated class " + JsonText.printable(name) + " for " + type.getFullName()
                            + ". A registry keeps no file names, so the schema must set java_multiple_files or"
                            + " java_outer_classname",
                    e);
        }
    }

    private static SettingException notGenerated(Class<?> type) {
        return new SettingException(type.getName() + " is not a message class that protoc generated");
    }
}
