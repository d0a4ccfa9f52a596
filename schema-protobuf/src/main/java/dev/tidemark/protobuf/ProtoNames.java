package dev.tidemark.protobuf;

import com.google.protobuf.DescriptorProtos.FieldDescriptorProto;
import com.google.protobuf.DescriptorProtos.UninterpretedOption;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Descriptors.GenericDescriptor;
import java.util.Locale;
import java.util.stream.Collectors;

/** The names that protoc derives, and those by which the language calls things. */
final class ProtoNames {
    static final int GREATEST_NUMBER = (1 << 29) - 1;

    private ProtoNames() {}

    /** Returns a field's name in JSON, where no option gives it one. */
    static String json(String field) {
        StringBuilder name = new StringBuilder();
        for (int i = 0; i < field.length(); i++) {
            char next = field.charAt(i);
            if (next != '_') {
                name.append(i > 0 && field.charAt(i - 1) == '_' ? Character.toUpperCase(next) : next);
            }
        }
        return name.toString();
    }

    /** Returns the name of the message that holds one entry of a map field. */
    static String entry(String field) {
        return json("_" + field) + "Entry";
    }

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

    /** Returns a string as the language spells it. Letters beyond ASCII stay, since Wire misreads their escapes. */
    static String quote(String text) {
        StringBuilder quoted = new StringBuilder("\"");
        text.codePoints().forEach(next -> {
            if (next == '"' || next == '\\') {
                quoted.append('\\').append((char) next);
            } else if (next < ' ' || next == 0x7F) {
                quoted.append(String.format("\\%03o", next));
            } else {
                quoted.appendCodePoint(next);
            }
        });
        return quoted.append('"').toString();
    }
}
