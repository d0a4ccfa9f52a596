package dev.tidemark.protobuf;

import com.google.protobuf.DescriptorProtos.DescriptorProto;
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
import java.util.stream.Stream;

/** The checks that protoc makes and protobuf-java, which trusts protoc, leaves out. */
final class Validation {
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

    /** Returns what protoc would refuse in a file with which data can be read and written all the same. */
    static List<String> flaws(FileDescriptor file) {
        Validation validation = new Validation(file);
        file.getMessageTypes().forEach(validation::check);
        validation.check(file.getEnumTypes());
        validation.checkImports(file);
        return validation.flaws;
    }

    /**
     * References name versions, so they form no cycle. But a file can reach an earlier version of itself through its
     * imports, and no client can load both. protobuf-java notices that only in a direct import.
     */
    private void checkImports(FileDescriptor file) {
        Set<String> own = new HashSet<>();
        typesOf(file).forEach(type -> own.add(type.getFullName()));
        for (FileDescriptor imported : Imports.withAllImports(file.getDependencies())) {
            typesOf(imported)
                    .filter(type -> own.contains(type.getFullName()))
                    .forEach(type -> flaw(
                            type,
                            "is also defined in the import " + JsonText.quote(imported.getName())
                                    + "; if that is an earlier version of this file, the imports form a cycle"));
        }
    }

    private static Stream<GenericDescriptor> typesOf(FileDescriptor file) {
        return Stream.concat(file.getMessageTypes().stream(), file.getEnumTypes().stream());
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
