package dev.tidemark.protobuf;

import static java.util.Comparator.comparing;

import com.google.protobuf.DescriptorProtos.DescriptorProto;
import com.google.protobuf.DescriptorProtos.DescriptorProto.ExtensionRange;
import com.google.protobuf.DescriptorProtos.DescriptorProto.ReservedRange;
import com.google.protobuf.DescriptorProtos.EnumDescriptorProto;
import com.google.protobuf.DescriptorProtos.EnumDescriptorProto.EnumReservedRange;
import com.google.protobuf.DescriptorProtos.FieldDescriptorProto;
import com.google.protobuf.DescriptorProtos.FileDescriptorProto;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * The text by which two resolved files are the same schema: the descriptor in Base64, without its name, and with
 * everything sorted whose order means nothing. Messages keep their order, since a record names its message by index, and
 * so do an enum's values, since the first is its default. Registries store digests of this, so it must never change.
 */
final class NormalForm {
    private static final Comparator<FieldDescriptorProto> FIELDS =
            comparing(FieldDescriptorProto::getExtendee).thenComparing(FieldDescriptorProto::getNumber);

    private NormalForm() {}

    /** The options that the descriptor lacks follow it, so that files which differ only in those are two schemas. */
    static String of(LinkedFile file) {
        return file.unreadOptions().stream()
                .map(option -> "\n" + option.scope() + " " + option.name() + " = " + option.value())
                .sorted()
                .collect(Collectors.joining("", of(file.descriptor().toProto()), ""));
    }

    private static String of(FileDescriptorProto file) {
        FileDescriptorProto.Builder normal = file.toBuilder()
                .clearName()
                .clearDependency()
                .clearPublicDependency()
                .clearWeakDependency()
                .clearEnumType()
                .addAllEnumType(enums(file.getEnumTypeList()))
                .clearExtension()
                .addAllExtension(sorted(file.getExtensionList(), FIELDS))
                .clearMessageType();
        Set<String> exported = new HashSet<>();
        file.getPublicDependencyList().forEach(index -> exported.add(file.getDependency(index)));
        for (String name : sorted(file.getDependencyList(), Comparator.naturalOrder())) {
            if (exported.contains(name)) {
                normal.addPublicDependency(normal.getDependencyCount());
            }
            normal.addDependency(name);
        }
        file.getMessageTypeList().forEach(message -> normal.addMessageType(message(message)));
        return Base64.getEncoder().encodeToString(normal.build().toByteArray());
    }

    private static DescriptorProto message(DescriptorProto message) {
        DescriptorProto.Builder normal = message.toBuilder()
                .clearEnumType()
                .addAllEnumType(enums(message.getEnumTypeList()))
                .clearExtension()
                .addAllExtension(sorted(message.getExtensionList(), FIELDS))
                .clearExtensionRange()
                .addAllExtensionRange(sorted(message.getExtensionRangeList(), comparing(ExtensionRange::getStart)))
                .clearReservedRange()
                .addAllReservedRange(sorted(message.getReservedRangeList(), comparing(ReservedRange::getStart)))
                .clearReservedName()
                .addAllReservedName(sorted(message.getReservedNameList(), Comparator.naturalOrder()))
                .clearField()
                .clearOneofDecl()
                .clearNestedType();
        Map<Integer, Integer> oneofs = new HashMap<>();
        for (FieldDescriptorProto field : sorted(message.getFieldList(), FIELDS)) {
            FieldDescriptorProto.Builder copy = field.toBuilder().clearOneofIndex();
            if (field.hasOneofIndex() && !field.getProto3Optional()) {
                if (oneofs.putIfAbsent(field.getOneofIndex(), oneofs.size()) == null) {
                    normal.addOneofDecl(message.getOneofDecl(field.getOneofIndex()));
                }
                copy.setOneofIndex(oneofs.getOrDefault(field.getOneofIndex(), 0));
            }
            normal.addField(copy);
        }
        // No record is a map's entry, so entries that follow the last declared message shift no index that is in use.
        List<DescriptorProto> nested = new ArrayList<>(message.getNestedTypeList());
        int declared = nested.size();
        while (declared > 0 && nested.get(declared - 1).getOptions().getMapEntry()) {
            declared--;
        }
        nested.subList(declared, nested.size()).sort(comparing(DescriptorProto::getName));
        nested.forEach(type -> normal.addNestedType(message(type)));
        return normal.build();
    }

    private static List<EnumDescriptorProto> enums(List<EnumDescriptorProto> types) {
        return sorted(types, comparing(EnumDescriptorProto::getName)).stream()
                .map(type -> type.toBuilder()
                        .clearReservedRange()
                        .addAllReservedRange(
                                sorted(type.getReservedRangeList(), comparing(EnumReservedRange::getStart)))
                        .clearReservedName()
                        .addAllReservedName(sorted(type.getReservedNameList(), Comparator.naturalOrder()))
                        .build())
                .toList();
    }

    private static <T> List<T> sorted(List<T> items, Comparator<? super T> order) {
        return items.stream().sorted(order).toList();
    }
}
