package dev.tidemark.protobuf;

import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.EnumDescriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Descriptors.FileDescriptor;
import com.google.protobuf.Descriptors.OneofDescriptor;
import dev.tidemark.language.ParsedSchema.Structure;
import dev.tidemark.schema.Kind;
import dev.tidemark.schema.Schema;
import dev.tidemark.schema.SchemaPath;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Reads a file's main message as the kinds, fields and presence of its records written as plain JSON. Enums and bytes are
 * strings, and the well-known types are what they are in JSON. A message that holds itself has no kinds below that place.
 */
final class ProtobufImport {
    /** Limits the expansion of messages, which can grow exponentially when they are reused. */
    private static final int MOST_PATHS = 250_000;

    private static final int DEEPEST = 200;
    private static final int LONGEST_ENUM = 300;

    private static final Map<String, Schema> WELL_KNOWN = Map.of(
            "google.protobuf.Timestamp", Schema.of(Kind.TIMESTAMP),
            "google.protobuf.Duration", Schema.of(Kind.STRING),
            "google.protobuf.FieldMask", Schema.of(Kind.STRING),
            "google.protobuf.Value", Schema.empty(),
            "google.protobuf.ListValue",
                    Schema.builder().element(Schema.empty()).build(),
            "google.protobuf.Struct", Schema.builder().mapValue(Schema.empty()).build());

    private final Set<Descriptor> open = new HashSet<>();
    private final List<SchemaPath> recursions = new ArrayList<>();
    private final Map<SchemaPath, String> declaredTypes = new LinkedHashMap<>();
    private final Map<FieldDescriptor, String> declarations = new HashMap<>();
    private final Map<EnumDescriptor, String> enums = new HashMap<>();
    private Schema schema = Schema.empty();
    private int paths;

    private ProtobufImport() {}

    /** @throws IllegalArgumentException if it has too many paths, or too deep ones */
    static ProtobufImport of(FileDescriptor file) {
        ProtobufImport result = new ProtobufImport();
        mainMessage(file).ifPresent(message -> result.schema = result.message(message, SchemaPath.root()));
        return result;
    }

    /** Returns the first message that is not a part of another. Each record names its own, so this is only the likeliest. */
    static Optional<Descriptor> mainMessage(FileDescriptor file) {
        Set<Descriptor> parts = new HashSet<>();
        file.getMessageTypes().forEach(message -> collectParts(message, message, parts));
        return file.getMessageTypes().stream()
                .filter(message -> !parts.contains(message))
                .findFirst()
                .or(() -> file.getMessageTypes().stream().findFirst());
    }

    Structure structure() {
        return new Structure(schema, List.copyOf(recursions));
    }

    /** Returns each field's type and number, as in {@code repeated sint32 = 4}. */
    Map<SchemaPath, String> declaredTypes() {
        return declaredTypes;
    }

    private static void collectParts(Descriptor message, Descriptor outermost, Set<Descriptor> parts) {
        for (FieldDescriptor field : message.getFields()) {
            if (field.getJavaType() == FieldDescriptor.JavaType.MESSAGE
                    && !field.getMessageType().equals(outermost)) {
                parts.add(field.getMessageType());
            }
        }
        message.getNestedTypes().forEach(nested -> collectParts(nested, outermost, parts));
    }

    private Schema message(Descriptor message, SchemaPath path) {
        if (!open.add(message)) {
            recursions.add(path);
            return Schema.empty();
        }
        Schema.Builder struct = Schema.builder().kind(Kind.STRUCT);
        for (FieldDescriptor field : message.getFields()) {
            if (++paths > MOST_PATHS || open.size() > DEEPEST) {
                throw new IllegalArgumentException(
                        "the schema has more than " + MOST_PATHS + " paths or " + DEEPEST + " levels");
            }
            // A field without presence always has a value, if only its default.
            struct.field(
                    field.getName(),
                    field(field, path.field(field.getName())),
                    field.isRequired() || !field.hasPresence());
        }
        open.remove(message);
        return struct.build();
    }

    private String declaration(FieldDescriptor field) {
        OneofDescriptor oneof = field.getRealContainingOneof();
        return DescriptorNames.declared(field)
                + (field.getType() == FieldDescriptor.Type.ENUM
                        ? enums.computeIfAbsent(field.getEnumType(), ProtobufImport::values)
                        : "")
                + " = " + field.getNumber()
                + (oneof == null ? "" : ", in oneof " + oneof.getName());
    }

    /** A long list ends in a hash of all of it, so that it stays short and any change still shows. */
    private static String values(EnumDescriptor type) {
        String all = type.getValues().stream()
                .map(value -> value.getName() + " = " + value.getNumber())
                .collect(Collectors.joining(", "));
        return " {"
                + (all.length() > LONGEST_ENUM
                        ? all.substring(0, LONGEST_ENUM) + "... #" + Integer.toHexString(all.hashCode())
                        : all)
                + "}";
    }

    private Schema field(FieldDescriptor field, SchemaPath path) {
        declaredTypes.put(path, declarations.computeIfAbsent(field, this::declaration));
        if (field.isMapField()) {
            return Schema.builder()
                    .mapValue(value(field.getMessageType().getFields().get(1), path.mapValue()))
                    .build();
        }
        return field.isRepeated()
                ? Schema.builder().element(value(field, path.element())).build()
                : value(field, path);
    }

    private Schema value(FieldDescriptor field, SchemaPath path) {
        return switch (field.getType()) {
            case BOOL -> Schema.of(Kind.BOOLEAN);
            case INT32, SINT32, SFIXED32 -> Schema.of(Kind.INTEGER);
            case UINT32, FIXED32, INT64, SINT64, SFIXED64 -> Schema.of(Kind.LONG);
            case UINT64, FIXED64 -> Schema.of(Kind.DECIMAL);
            case FLOAT -> Schema.of(Kind.FLOAT);
            case DOUBLE -> Schema.of(Kind.DOUBLE);
            case STRING, BYTES, ENUM -> Schema.of(Kind.STRING);
            case MESSAGE, GROUP -> {
                Descriptor type = field.getMessageType();
                Schema known = WELL_KNOWN.get(type.getFullName());
                if (type.getFile().getName().equals("google/protobuf/wrappers.proto")) {
                    yield value(type.getFields().get(0), path);
                }
                yield known == null ? message(type, path) : known;
            }
        };
    }
}
