package dev.tidemark.protobuf;

import com.google.protobuf.DescriptorProtos.FieldDescriptorProto;
import com.google.protobuf.DescriptorProtos.UninterpretedOption;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Descriptors.GenericDescriptor;
import java.util.Locale;
import java.util.stream.Collectors;

/** How the types and options of descriptors are written in text. */
final class DescriptorNames {
    private DescriptorNames() {}

    /** Returns a message's or an enum's name without its package. */
    static String local(GenericDescriptor type) {
        String scope = type.getFile().getPackage();
        return type.getFullName().substring(scope.isEmpty() ? 0 : scope.length() + 1);
    }

    static String of(FieldDescriptorProto.Type type) {
        return type.name().substring("TYPE_".length()).toLowerCase(Locale.ROOT);
    }

    static String of(UninterpretedOption option) {
        return option.getNameList().stream()
                .map(part -> part.getIsExtension() ? "(" + part.getNamePart() + ")" : part.getNamePart())
                .collect(Collectors.joining("."));
    }

    /** Returns a field's type, with a prefix before each full name. */
    static String type(FieldDescriptor field, String prefix) {
        return switch (field.getJavaType()) {
            case MESSAGE -> prefix + field.getMessageType().getFullName();
            case ENUM -> prefix + field.getEnumType().getFullName();
            default -> of(field.getType().toProto());
        };
    }

    /** As {@link #type}, for a map field. */
    static String mapType(FieldDescriptor field, String prefix) {
        return field.getMessageType().getFields().stream()
                .map(part -> type(part, prefix))
                .collect(Collectors.joining(", ", "map<", ">"));
    }

    /** Returns a field's type as people write it, with {@code repeated} if it is. */
    static String declared(FieldDescriptor field) {
        return field.isMapField() ? mapType(field, "") : (field.isRepeated() ? "repeated " : "") + type(field, "");
    }
}
