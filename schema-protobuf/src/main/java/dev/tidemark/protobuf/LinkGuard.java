package dev.tidemark.protobuf;

import com.google.protobuf.DescriptorProtos.DescriptorProto;
import com.google.protobuf.DescriptorProtos.Edition;
import com.google.protobuf.DescriptorProtos.EnumDescriptorProto;
import com.google.protobuf.DescriptorProtos.FieldDescriptorProto;
import com.google.protobuf.DescriptorProtos.FileDescriptorProto;
import dev.tidemark.text.JsonText;
import java.util.List;
import java.util.Set;

/**
 * Refuses a file that protobuf-java, which trusts its input, cannot link safely. Linking gives every member its full
 * name, so without these limits a small file with a long package could take memory as the square of its size.
 */
final class LinkGuard {
    /** Twice what protoc allows for messages. It bounds the recursion of everything that reads a file. */
    static final int DEEPEST = 64;

    static final int LONGEST_NAME = 1024;
    static final String TOO_DEEP = "declarations are nested more than " + DEEPEST + " deep";
    static final String TOO_LONG = "a name or a number is longer than " + LONGEST_NAME + " characters";

    private static final int MOST_DECLARATIONS = 100_000;
    private static final int MOST_NAME_CHARACTERS = 16_000_000;

    private int declarations;
    private long nameCharacters;

    private LinkGuard() {}

    static String unknownSyntax(String syntax) {
        return syntax + " is not supported; available: syntax proto2 and proto3, edition 2023 and 2024";
    }

    /** @throws IllegalArgumentException with the cause */
    static void check(FileDescriptorProto file) {
        if (file.getSyntax().equals("editions")) {
            if (file.getEdition() != Edition.EDITION_2023 && file.getEdition() != Edition.EDITION_2024) {
                throw new IllegalArgumentException(
                        unknownSyntax(file.getEdition().name()));
            }
        } else if (!Set.of("", "proto2", "proto3").contains(file.getSyntax())) {
            throw new IllegalArgumentException(unknownSyntax("syntax " + JsonText.quote(file.getSyntax())));
        }
        // A type is looked for in each enclosing scope in turn.
        if (file.getPackage().chars().filter(next -> next == '.').count() >= DEEPEST) {
            throw new IllegalArgumentException("the package has more than " + DEEPEST + " parts");
        }
        LinkGuard guard = new LinkGuard();
        int scope = guard.declare(0, file.getPackage());
        file.getMessageTypeList().forEach(message -> guard.message(message, scope, 1));
        guard.members(file.getEnumTypeList(), file.getExtensionList(), scope);
        file.getServiceList().forEach(service -> {
            int inner = guard.declare(scope, service.getName());
            service.getMethodList().forEach(method -> guard.declare(inner, method.getName()));
        });
    }

    private void message(DescriptorProto message, int outer, int depth) {
        // A map in the deepest message adds a level, that of its entry.
        if (depth > DEEPEST + 1) {
            throw new IllegalArgumentException(TOO_DEEP);
        }
        int scope = declare(outer, message.getName());
        message.getNestedTypeList().forEach(nested -> message(nested, scope, depth + 1));
        message.getOneofDeclList().forEach(oneof -> declare(scope, oneof.getName()));
        message.getFieldList().forEach(field -> field(field, scope));
        members(message.getEnumTypeList(), message.getExtensionList(), scope);
        if (message.getOptions().getMapEntry() && !isEntry(message.getFieldList())) {
            throw new IllegalArgumentException(
                    "the map entry " + message.getName() + " must have one key, as field 1, and one value, as field 2");
        }
    }

    private static boolean isEntry(List<FieldDescriptorProto> fields) {
        return fields.stream().map(FieldDescriptorProto::getNumber).toList().equals(List.of(1, 2))
                && fields.stream().noneMatch(field -> field.getLabel() == FieldDescriptorProto.Label.LABEL_REPEATED);
    }

    private void members(List<EnumDescriptorProto> enums, List<FieldDescriptorProto> extensions, int scope) {
        extensions.forEach(field -> field(field, scope));
        for (EnumDescriptorProto type : enums) {
            int inner = declare(scope, type.getName());
            type.getValueList().forEach(value -> declare(inner, value.getName()));
        }
    }

    private void field(FieldDescriptorProto field, int scope) {
        nameCharacters += field.getTypeName().length() + field.getExtendee().length();
        declare(scope, field.getName());
        boolean text = field.getType() == FieldDescriptorProto.Type.TYPE_STRING
                || field.getType() == FieldDescriptorProto.Type.TYPE_BYTES;
        // Parsing a number takes time as the square of its length.
        if (!text && field.getDefaultValue().length() > LONGEST_NAME) {
            throw new IllegalArgumentException(TOO_LONG);
        }
    }

    /** Returns the length of the scope within it. */
    private int declare(int scope, String name) {
        int length = scope + name.length();
        if (length > LONGEST_NAME) {
            throw new IllegalArgumentException(TOO_LONG);
        }
        nameCharacters += length;
        if (++declarations > MOST_DECLARATIONS || nameCharacters > MOST_NAME_CHARACTERS) {
            throw new IllegalArgumentException("it has more than " + MOST_DECLARATIONS + " declarations, or "
                    + MOST_NAME_CHARACTERS + " characters in their full names; split it into several files");
        }
        return length + 1;
    }
}
