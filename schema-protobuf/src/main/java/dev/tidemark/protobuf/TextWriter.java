package dev.tidemark.protobuf;

import com.google.protobuf.ByteString;
import com.google.protobuf.DescriptorProtos.DescriptorProto;
import com.google.protobuf.DescriptorProtos.FieldDescriptorProto;
import com.google.protobuf.DescriptorProtos.FileDescriptorProto;
import com.google.protobuf.DescriptorProtos.SymbolVisibility;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.EnumDescriptor;
import com.google.protobuf.Descriptors.EnumValueDescriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Descriptors.FileDescriptor;
import com.google.protobuf.Descriptors.MethodDescriptor;
import com.google.protobuf.Descriptors.OneofDescriptor;
import com.google.protobuf.Descriptors.ServiceDescriptor;
import com.google.protobuf.Message;
import com.google.protobuf.TextFormat;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** Writes a resolved file as {@code .proto} text. An option whose definition is not at hand is left out. */
final class TextWriter {
    private final FileDescriptorProto header;
    private final OptionReader options;
    private final StringBuilder text = new StringBuilder();
    private int depth;

    private TextWriter(LinkedFile file) {
        header = file.descriptor().toProto();
        options = file.options();
    }

    static String write(LinkedFile file) {
        return new TextWriter(file).file(file.descriptor());
    }

    private String file(FileDescriptor file) {
        line(
                header.hasEdition()
                        ? "edition = \"" + header.getEdition().name().substring("EDITION_".length()) + "\";"
                        : "syntax = \"" + (header.hasSyntax() ? "proto3" : "proto2") + "\";");
        if (header.hasPackage()) {
            line("package " + header.getPackage() + ";");
        }
        Set<Integer> exported = new HashSet<>(header.getPublicDependencyList());
        for (int i = 0; i < header.getDependencyCount(); i++) {
            line("import " + (exported.contains(i) ? "public " : "") + ProtoNames.quote(header.getDependency(i)) + ";");
        }
        statements(header.getOptions());
        file.getMessageTypes().forEach(this::message);
        file.getEnumTypes().forEach(this::enumeration);
        file.getExtensions().forEach(this::extension);
        file.getServices().forEach(this::service);
        return text.toString();
    }

    private void message(Descriptor message) {
        open(visibility(message.toProto().getVisibility()) + "message " + message.getName());
        members(message);
        close();
    }

    private void members(Descriptor message) {
        DescriptorProto proto = message.toProto();
        statements(proto.getOptions());
        proto.getReservedRangeList()
                .forEach(range -> line("reserved " + range(range.getStart(), range.getEnd() - 1) + ";"));
        reservedNames(proto.getReservedNameList());
        proto.getExtensionRangeList()
                .forEach(range -> line("extensions " + range(range.getStart(), range.getEnd() - 1)
                        + brackets(assignments(range.getOptions())) + ";"));
        message.getEnumTypes().forEach(this::enumeration);
        Deque<Descriptor> unwritten = new ArrayDeque<>(message.getNestedTypes());
        boolean shortMaps = entriesComeLast(message);
        for (FieldDescriptor field : message.getFields()) {
            OneofDescriptor oneof = field.getRealContainingOneof();
            List<FieldDescriptor> fields = oneof == null ? List.of(field) : oneof.getFields();
            if (fields.get(0).equals(field)) {
                // A map or a group declares a nested type where it stands, so the types before that one must come
                // first.
                fields.stream()
                        .filter(each -> isGroup(each) || (shortMaps && each.isMapField()))
                        .forEach(each -> writeUpTo(each.getMessageType(), unwritten));
                if (oneof == null) {
                    field(field, shortMaps);
                } else {
                    open("oneof " + oneof.getName());
                    statements(oneof.toProto().getOptions());
                    fields.forEach(each -> field(each, shortMaps));
                    close();
                }
            }
        }
        unwritten.forEach(this::message);
        message.getExtensions().forEach(this::extension);
    }

    /**
     * Tells whether maps can be written as {@code map<K, V>}. Confluent's Java client does not count the entries of such
     * maps among a message's nested types, where descriptors do. So if a declared type follows an entry, the entries are
     * spelled out, as Confluent's registry does, or that client would take its index for another's.
     */
    private static boolean entriesComeLast(Descriptor message) {
        List<Descriptor> nested = message.getNestedTypes();
        List<FieldDescriptor> maps =
                message.getFields().stream().filter(FieldDescriptor::isMapField).toList();
        return maps.size() <= nested.size()
                && maps.stream().allMatch(map -> map.getMessageType().getName().equals(ProtoNames.entry(map.getName())))
                && maps.stream()
                        .map(FieldDescriptor::getMessageType)
                        .toList()
                        .equals(nested.subList(nested.size() - maps.size(), nested.size()));
    }

    private void writeUpTo(Descriptor implied, Deque<Descriptor> unwritten) {
        for (Descriptor next = unwritten.poll(); next != null && !next.equals(implied); next = unwritten.poll()) {
            message(next);
        }
    }

    /** A descriptor can give a group any type, even that which holds it. Text can declare only a type of its own. */
    private static boolean isGroup(FieldDescriptor field) {
        return field.toProto().getType() == FieldDescriptorProto.Type.TYPE_GROUP
                && !field.isExtension()
                && field.getContainingType().equals(field.getMessageType().getContainingType())
                && field.getName().equals(field.getMessageType().getName().toLowerCase(Locale.ROOT));
    }

    private void field(FieldDescriptor field, boolean shortMaps) {
        FieldDescriptorProto proto = field.toProto();
        List<String> settings = new ArrayList<>();
        if (proto.hasDefaultValue()) {
            settings.add("default = "
                    + switch (field.getType()) {
                        case STRING -> ProtoNames.quote(proto.getDefaultValue());
                        case BYTES -> '"' + proto.getDefaultValue() + '"';
                        default -> proto.getDefaultValue();
                    });
        }
        if (!proto.getJsonName().equals(ProtoNames.json(field.getName()))) {
            settings.add("json_name = " + ProtoNames.quote(proto.getJsonName()));
        }
        settings.addAll(assignments(proto.getOptions()));
        String number = " = " + field.getNumber() + brackets(settings);
        if (isGroup(field)) {
            open(label(field) + "group " + field.getMessageType().getName() + number);
            members(field.getMessageType());
            close();
        } else {
            String type = shortMaps && field.isMapField()
                    ? DescriptorNames.mapType(field, ".")
                    : label(field) + DescriptorNames.type(field, ".");
            line(type + " " + field.getName() + number + ";");
        }
    }

    private String label(FieldDescriptor field) {
        return switch (field.toProto().getLabel()) {
            case LABEL_REPEATED -> "repeated ";
            case LABEL_REQUIRED -> "required ";
            case LABEL_OPTIONAL ->
                field.toProto().getProto3Optional() || (!header.hasSyntax() && field.getContainingOneof() == null)
                        ? "optional "
                        : "";
        };
    }

    private void extension(FieldDescriptor field) {
        open("extend ." + field.getContainingType().getFullName());
        field(field, false);
        close();
    }

    private void enumeration(EnumDescriptor type) {
        open(visibility(type.toProto().getVisibility()) + "enum " + type.getName());
        statements(type.toProto().getOptions());
        type.toProto()
                .getReservedRangeList()
                .forEach(range -> line("reserved " + range(range.getStart(), range.getEnd()) + ";"));
        reservedNames(type.toProto().getReservedNameList());
        for (EnumValueDescriptor value : type.getValues()) {
            line(value.getName() + " = " + value.getNumber()
                    + brackets(assignments(value.toProto().getOptions())) + ";");
        }
        close();
    }

    private void service(ServiceDescriptor service) {
        open("service " + service.getName());
        statements(service.toProto().getOptions());
        for (MethodDescriptor rpc : service.getMethods()) {
            open("rpc " + rpc.getName() + "(" + (rpc.isClientStreaming() ? "stream " : "")
                    + rpc.toProto().getInputType() + ") returns (" + (rpc.isServerStreaming() ? "stream " : "")
                    + rpc.toProto().getOutputType() + ")");
            statements(rpc.toProto().getOptions());
            close();
        }
        close();
    }

    private void reservedNames(List<String> names) {
        names.forEach(name -> line("reserved " + (header.hasEdition() ? name : ProtoNames.quote(name)) + ";"));
    }

    private void statements(Message given) {
        assignments(given).forEach(assignment -> line("option " + assignment + ";"));
    }

    private List<String> assignments(Message given) {
        return given.getSerializedSize() == 0 ? List.of() : pairs(options.read(given), "(", ")", " = ");
    }

    private static List<String> pairs(Message message, String before, String after, String sign) {
        List<String> pairs = new ArrayList<>();
        message.getAllFields().forEach((field, value) -> {
            String name = field.isExtension() ? before + field.getFullName() + after : field.getName();
            for (Object item : field.isRepeated() ? (List<?>) value : List.of(value)) {
                pairs.add(name + sign + value(field, item));
            }
        });
        return pairs;
    }

    private static String value(FieldDescriptor field, Object value) {
        return switch (field.getType()) {
            case MESSAGE, GROUP -> "{ " + String.join(", ", pairs((Message) value, "[", "]", ": ")) + " }";
            case STRING -> ProtoNames.quote((String) value);
            case BYTES -> '"' + TextFormat.escapeBytes((ByteString) value) + '"';
            case UINT32, FIXED32 -> Integer.toUnsignedString((Integer) value);
            case UINT64, FIXED64 -> Long.toUnsignedString((Long) value);
            case FLOAT, DOUBLE -> value.toString().replace("Infinity", "inf").replace("NaN", "nan");
            default -> value.toString();
        };
    }

    private static String brackets(List<String> assignments) {
        return assignments.isEmpty() ? "" : " [" + String.join(", ", assignments) + "]";
    }

    private static String range(int first, int last) {
        return first == last
                ? Integer.toString(first)
                : first + " to " + (last == ProtoNames.GREATEST_NUMBER || last == Integer.MAX_VALUE ? "max" : last);
    }

    private static String visibility(SymbolVisibility visibility) {
        return switch (visibility) {
            case VISIBILITY_EXPORT -> "export ";
            case VISIBILITY_LOCAL -> "local ";
            case VISIBILITY_UNSET -> "";
        };
    }

    private void open(String declaration) {
        if (depth == 0) {
            text.append('\n');
        }
        line(declaration + " {");
        depth++;
    }

    private void close() {
        depth--;
        line("}");
    }

    private void line(String content) {
        text.append("  ".repeat(depth)).append(content).append('\n');
    }
}
