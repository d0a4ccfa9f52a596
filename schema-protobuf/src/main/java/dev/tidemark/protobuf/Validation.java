package dev.tidemark.protobuf;

import com.google.protobuf.DescriptorProtos.DescriptorProto;
import com.google.protobuf.DescriptorProtos.Edition;
import com.google.protobuf.DescriptorProtos.FieldDescriptorProto;
import com.google.protobuf.DescriptorProtos.FileDescriptorProto;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.EnumDescriptor;
import com.google.protobuf.Descriptors.EnumValueDescriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Descriptors.FileDescriptor;
import com.google.protobuf.Descriptors.GenericDescriptor;
import com.google.protobuf.Descriptors.OneofDescriptor;
import dev.tidemark.text.JsonText;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;

/** The checks that protoc makes and protobuf-java, which trusts protoc, leaves out. */
final class Validation {
    /** Every member holds its full name, so a longer one would take memory as the square of the text's size. */
    static final int LONGEST_NAME = 1024;

    static final String TOO_DEEP = "messages are nested more than " + Tokens.DEEPEST + " deep";

    private static final Set<FieldDescriptor.JavaType> MAP_KEYS = EnumSet.of(
            FieldDescriptor.JavaType.INT,
            FieldDescriptor.JavaType.LONG,
            FieldDescriptor.JavaType.BOOLEAN,
            FieldDescriptor.JavaType.STRING);

    private final boolean proto3;
    private final List<String> flaws = new ArrayList<>();

    private Validation(FileDescriptor file) {
        proto3 = file.toProto().getSyntax().equals("proto3");
    }

    static String unknownSyntax(String syntax) {
        return syntax + " is not supported; available: syntax proto2 and proto3, edition 2023 and 2024";
    }

    /** Throws an {@link IllegalArgumentException} if a file cannot safely be linked. */
    static void requireLinkable(FileDescriptorProto file) {
        if (file.getSyntax().equals("editions")) {
            if (file.getEdition() != Edition.EDITION_2023 && file.getEdition() != Edition.EDITION_2024) {
                throw new IllegalArgumentException(
                        unknownSyntax(file.getEdition().name()));
            }
        } else if (!Set.of("", "proto2", "proto3").contains(file.getSyntax())) {
            throw new IllegalArgumentException(unknownSyntax("syntax " + JsonText.quote(file.getSyntax())));
        }
        int length = extend(0, file.getPackage());
        file.getMessageTypeList().forEach(message -> requireLinkable(message, length, 1));
        file.getEnumTypeList().forEach(type -> extend(length, type.getName()));
        file.getServiceList().forEach(service -> extend(length, service.getName()));
    }

    private static void requireLinkable(DescriptorProto message, int scopeLength, int depth) {
        // A map in the deepest message adds a level, that of its entry.
        if (depth > Tokens.DEEPEST + 1) {
            throw new IllegalArgumentException(TOO_DEEP);
        }
        int length = extend(scopeLength, message.getName());
        message.getNestedTypeList().forEach(nested -> requireLinkable(nested, length, depth + 1));
        message.getEnumTypeList().forEach(type -> extend(length, type.getName()));
        List<Integer> numbers = message.getFieldList().stream()
                .filter(field -> field.getLabel() != FieldDescriptorProto.Label.LABEL_REPEATED)
                .map(FieldDescriptorProto::getNumber)
                .toList();
        if (message.getOptions().getMapEntry() && (message.getFieldCount() != 2 || !numbers.equals(List.of(1, 2)))) {
            throw new IllegalArgumentException(
                    "the map entry " + message.getName() + " must have one key, as field 1, and one value, as field 2");
        }
    }

    private static int extend(int scopeLength, String name) {
        if (scopeLength + name.length() > LONGEST_NAME) {
            throw new IllegalArgumentException("a full name is longer than " + LONGEST_NAME + " characters");
        }
        return scopeLength + name.length() + 1;
    }

    /** Returns what protoc would refuse in a file with which data can be read and written all the same. */
    static List<String> flaws(FileDescriptor file) {
        Validation validation = new Validation(file);
        file.getMessageTypes().forEach(validation::check);
        validation.check(file.getEnumTypes());
        return validation.flaws;
    }

    private void check(Descriptor message) {
        NavigableMap<Integer, Integer> taken = new TreeMap<>();
        DescriptorProto proto = message.toProto();
        proto.getReservedRangeList().forEach(range -> taken.merge(range.getStart(), range.getEnd() - 1, Math::max));
        proto.getExtensionRangeList().forEach(range -> taken.merge(range.getStart(), range.getEnd() - 1, Math::max));
        checkRanges(message, taken);
        Set<String> reservedNames = new HashSet<>(proto.getReservedNameList());
        Map<String, String> byJsonName = new HashMap<>();
        for (FieldDescriptor field : message.getFields()) {
            int number = field.getNumber();
            if (number > ProtoNames.GREATEST_NUMBER || (number >= 19_000 && number <= 19_999)) {
                flaw(
                        field,
                        "has the number " + number + "; use 1 to " + ProtoNames.GREATEST_NUMBER
                                + ", but not 19000 to 19999");
            }
            if (covers(taken, number)) {
                flaw(field, "has the number " + number + ", which is reserved or kept for extensions");
            }
            if (reservedNames.contains(field.getName())) {
                flaw(field, "has a reserved name");
            }
            if (proto3 && (field.isRequired() || field.hasDefaultValue())) {
                flaw(field, "is required or has a default, which proto3 does not allow");
            }
            if (field.isMapField()
                    && !MAP_KEYS.contains(
                            field.getMessageType().getFields().get(0).getJavaType())) {
                flaw(field, "is a map whose key is not a whole number, a bool or a string");
            }
            if (field.getContainingOneof() != null && field.isRepeated()) {
                flaw(field, "is in a oneof, so it cannot be repeated or a map");
            }
            String namesake = byJsonName.put(field.getJsonName(), field.getName());
            if (proto3 && namesake != null) {
                flaw(field, "has the same name in JSON as " + namesake);
            }
        }
        for (OneofDescriptor oneof : message.getOneofs()) {
            if (oneof.getFieldCount() == 0) {
                flaw(oneof, "is a oneof without fields");
            }
        }
        message.getNestedTypes().forEach(this::check);
        check(message.getEnumTypes());
    }

    private void check(List<EnumDescriptor> siblings) {
        Set<String> names = new HashSet<>();
        for (EnumDescriptor type : siblings) {
            NavigableMap<Integer, Integer> taken = new TreeMap<>();
            type.toProto()
                    .getReservedRangeList()
                    .forEach(range -> taken.merge(range.getStart(), range.getEnd(), Math::max));
            checkRanges(type, taken);
            if (!type.isClosed() && type.getValues().get(0).getNumber() != 0) {
                flaw(type, "is an open enum, so its first value must be 0");
            }
            Set<String> reservedNames = new HashSet<>(type.toProto().getReservedNameList());
            Set<Integer> numbers = new HashSet<>();
            for (EnumValueDescriptor value : type.getValues()) {
                if (!numbers.add(value.getNumber())
                        && !type.toProto().getOptions().getAllowAlias()) {
                    flaw(value, "repeats the number " + value.getNumber() + "; change it, or set allow_alias");
                }
                if (covers(taken, value.getNumber()) || reservedNames.contains(value.getName())) {
                    flaw(value, "has a reserved name or number");
                }
                if (!names.add(value.getName())) {
                    flaw(value, "is also a value of another enum in the same scope");
                }
            }
        }
    }

    private void checkRanges(GenericDescriptor type, NavigableMap<Integer, Integer> ranges) {
        ranges.forEach((first, last) -> {
            Map.Entry<Integer, Integer> before = ranges.lowerEntry(first);
            if (last < first || (before != null && before.getValue() >= first)) {
                flaw(type, "has a range from " + first + " that is empty or overlaps another");
            }
        });
    }

    private static boolean covers(NavigableMap<Integer, Integer> ranges, int number) {
        Map.Entry<Integer, Integer> range = ranges.floorEntry(number);
        return range != null && range.getValue() >= number;
    }

    private void flaw(GenericDescriptor place, String cause) {
        flaws.add(place.getFullName() + " " + cause);
    }
}
