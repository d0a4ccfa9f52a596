package dev.tidemark.protobuf;

import com.google.protobuf.ByteString;
import com.google.protobuf.DescriptorProtos.DescriptorProto;
import com.google.protobuf.DescriptorProtos.EnumDescriptorProto;
import com.google.protobuf.DescriptorProtos.FieldDescriptorProto;
import com.google.protobuf.DescriptorProtos.FieldDescriptorProto.Label;
import com.google.protobuf.DescriptorProtos.FileDescriptorProto;
import com.google.protobuf.DescriptorProtos.ServiceDescriptorProto;
import com.google.protobuf.DescriptorProtos.SymbolVisibility;
import com.google.protobuf.DescriptorProtos.UninterpretedOption;
import com.google.protobuf.TextFormat;
import com.squareup.wire.schema.Field;
import com.squareup.wire.schema.Location;
import com.squareup.wire.schema.internal.parser.EnumConstantElement;
import com.squareup.wire.schema.internal.parser.EnumElement;
import com.squareup.wire.schema.internal.parser.ExtendElement;
import com.squareup.wire.schema.internal.parser.ExtensionsElement;
import com.squareup.wire.schema.internal.parser.FieldElement;
import com.squareup.wire.schema.internal.parser.GroupElement;
import com.squareup.wire.schema.internal.parser.MessageElement;
import com.squareup.wire.schema.internal.parser.OneOfElement;
import com.squareup.wire.schema.internal.parser.OptionElement;
import com.squareup.wire.schema.internal.parser.ProtoFileElement;
import com.squareup.wire.schema.internal.parser.ProtoParser;
import com.squareup.wire.schema.internal.parser.ReservedElement;
import com.squareup.wire.schema.internal.parser.RpcElement;
import com.squareup.wire.schema.internal.parser.ServiceElement;
import com.squareup.wire.schema.internal.parser.TypeElement;
import dev.tidemark.text.Failures;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import kotlin.ranges.IntRange;
import org.jspecify.annotations.Nullable;

/** Reads {@code .proto} text as a descriptor whose type names are not resolved and whose options are not interpreted. */
final class TextReader {
    private static final Pattern WIRE_ERROR = Pattern.compile("Syntax error in :(\\d+):\\d+: (.*)", Pattern.DOTALL);
    private static final Pattern MAP = Pattern.compile("map<([^,<>]+), ?([^,<>]+)>");
    private static final Map<String, FieldDescriptorProto.Type> SCALARS = Arrays.stream(
                    FieldDescriptorProto.Type.values())
            .filter(type -> type != FieldDescriptorProto.Type.TYPE_GROUP
                    && type != FieldDescriptorProto.Type.TYPE_MESSAGE
                    && type != FieldDescriptorProto.Type.TYPE_ENUM)
            .collect(Collectors.toMap(DescriptorNames::of, type -> type));
    private static final Comparator<Location> IN_TEXT =
            Comparator.comparingInt(Location::getLine).thenComparingInt(Location::getColumn);

    /** Each range gets a copy of its statement's options. */
    private static final int MOST_RANGES_WITH_OPTIONS = 8;

    private final Outline outline;
    private final FileDescriptorProto.Builder file;
    private int linesBefore;

    private TextReader(Outline outline) {
        this.outline = outline;
        this.file = outline.header();
    }

    static FileDescriptorProto read(String text) {
        TextReader reader = new TextReader(new Outline(text));
        for (Outline.Part part : reader.outline.parts()) {
            reader.linesBefore = part.linesBefore();
            reader.add(reader.parse(part.text()));
        }
        return reader.file.build();
    }

    private ProtoFileElement parse(String declaration) {
        try {
            return new ProtoParser(new Location("", "", -1, -1), declaration.toCharArray()).readProtoFile();
        } catch (RuntimeException e) {
            // Its columns are those of the outline, and not of the user's text.
            Matcher error = WIRE_ERROR.matcher(Failures.describe(e));
            throw error.matches()
                    ? error(
                            Integer.parseInt(error.group(1)),
                            error.group(2).replace("in proto3 field", "in proto3 and edition field"))
                    : error(1, Failures.describe(e));
        }
    }

    private IllegalArgumentException error(int lineInPart, String cause) {
        return Tokens.error(linesBefore + lineInPart, cause);
    }

    private void add(ProtoFileElement element) {
        if (element.getPackageName() != null) {
            if (file.hasPackage()) {
                throw error(1, "the file already has a package");
            }
            file.setPackage(element.getPackageName());
        }
        file.getOptionsBuilder().addAllUninterpretedOption(options(element.getOptions()));
        for (TypeElement type : element.getTypes()) {
            if (type instanceof MessageElement message) {
                file.addMessageType(message(message));
            } else {
                file.addEnumType(enumeration((EnumElement) type));
            }
        }
        file.addAllExtension(extensions(element.getExtendDeclarations()));
        element.getServices().forEach(service -> file.addService(service(service)));
    }

    private DescriptorProto message(MessageElement element) {
        DescriptorProto.Builder message = DescriptorProto.newBuilder().setName(element.getName());
        message.getOptionsBuilder().addAllUninterpretedOption(options(element.getOptions(), message::setVisibility));
        // Wire lists each kind of member apart. A message index counts nested types, map entries too, as they are
        // written.
        Map<Location, Runnable> members = new TreeMap<>(IN_TEXT);
        for (TypeElement type : element.getNestedTypes()) {
            if (type instanceof MessageElement nested) {
                members.put(nested.getLocation(), () -> message.addNestedType(message(nested)));
            } else {
                message.addEnumType(enumeration((EnumElement) type));
            }
        }
        addFields(members, message, element.getFields(), element.getGroups(), null);
        for (OneOfElement oneof : element.getOneOfs()) {
            addFields(members, message, oneof.getFields(), oneof.getGroups(), message.getOneofDeclCount());
            message.addOneofDeclBuilder()
                    .setName(oneof.getName())
                    .getOptionsBuilder()
                    .addAllUninterpretedOption(options(oneof.getOptions()));
        }
        members.values().forEach(Runnable::run);
        message.addAllExtension(extensions(element.getExtendDeclarations()));
        for (ExtensionsElement extensions : element.getExtensions()) {
            if (!extensions.getOptions().isEmpty() && extensions.getValues().size() > MOST_RANGES_WITH_OPTIONS) {
                throw error(
                        extensions.getLocation().getLine(),
                        "options are given to more than " + MOST_RANGES_WITH_OPTIONS
                                + " ranges at once; use several statements");
            }
            for (Object range : extensions.getValues()) {
                message.addExtensionRangeBuilder()
                        .setStart(first(range))
                        .setEnd(last(range) + 1)
                        .getOptionsBuilder()
                        .addAllUninterpretedOption(options(extensions.getOptions()));
            }
        }
        for (Object reserved : values(element.getReserveds())) {
            if (reserved instanceof String name) {
                message.addReservedName(name);
            } else {
                message.addReservedRangeBuilder().setStart(first(reserved)).setEnd(last(reserved) + 1);
            }
        }
        return message.build();
    }

    private void addFields(
            Map<Location, Runnable> members,
            DescriptorProto.Builder message,
            List<FieldElement> fields,
            List<GroupElement> groups,
            @Nullable Integer oneof) {
        Consumer<FieldDescriptorProto.Builder> add =
                field -> message.addField(oneof == null ? field : field.setOneofIndex(oneof));
        fields.forEach(field -> members.put(field.getLocation(), () -> add.accept(member(field, message))));
        groups.forEach(group -> members.put(group.getLocation(), () -> add.accept(group(group, message))));
    }

    private FieldDescriptorProto.Builder member(FieldElement element, DescriptorProto.Builder message) {
        FieldDescriptorProto.Builder field = field(element);
        Matcher map = MAP.matcher(element.getType());
        if (map.matches()) {
            DescriptorProto.Builder entry = message.addNestedTypeBuilder().setName(ProtoNames.entry(field.getName()));
            entry.getOptionsBuilder().setMapEntry(true);
            setType(entry.addFieldBuilder().setName("key").setNumber(1), map.group(1));
            setType(entry.addFieldBuilder().setName("value").setNumber(2), map.group(2));
            for (UninterpretedOption option : field.getOptions().getUninterpretedOptionList()) {
                // As protoc does, since a map's features are meant for its keys and values.
                if (option.getName(0).getNamePart().equals("features")) {
                    entry.getFieldBuilderList()
                            .forEach(part -> part.getOptionsBuilder().addUninterpretedOption(option));
                }
            }
            field.setLabel(Label.LABEL_REPEATED).setTypeName(entry.getName());
        }
        return field;
    }

    private FieldDescriptorProto.Builder group(GroupElement element, DescriptorProto.Builder message) {
        if (file.hasSyntax()) {
            throw error(element.getLocation().getLine(), "only proto2 has groups");
        }
        DescriptorProto.Builder type = DescriptorProto.newBuilder().setName(element.getName());
        element.getFields().forEach(field -> type.addField(member(field, type)));
        message.addNestedType(type);
        return FieldDescriptorProto.newBuilder()
                .setName(element.getName().toLowerCase(Locale.ROOT))
                .setNumber(element.getTag())
                .setLabel(label(element.getLabel()))
                .setType(FieldDescriptorProto.Type.TYPE_GROUP)
                .setTypeName(element.getName());
    }

    private FieldDescriptorProto.Builder field(FieldElement element) {
        FieldDescriptorProto.Builder field = FieldDescriptorProto.newBuilder()
                .setName(element.getName())
                .setNumber(element.getTag())
                .setLabel(label(element.getLabel()));
        setType(field, element.getType());
        int line = element.getLocation().getLine();
        if (element.getLabel() == Field.Label.OPTIONAL && file.hasEdition()) {
            throw error(line, "an edition has no label optional; use features.field_presence");
        }
        if (element.getLabel() == Field.Label.OPTIONAL && file.hasSyntax()) {
            field.setProto3Optional(true);
        }
        for (UninterpretedOption option : options(element.getOptions())) {
            String value = option.getAggregateValue();
            switch (DescriptorNames.of(option)) {
                case "json_name" -> field.setJsonName(string(value, line).toStringUtf8());
                case "default" ->
                    field.setDefaultValue(
                            switch (element.getType()) {
                                case "string" -> string(value, line).toStringUtf8();
                                case "bytes" -> TextFormat.escapeBytes(string(value, line));
                                default -> value;
                            });
                default -> field.getOptionsBuilder().addUninterpretedOption(option);
            }
        }
        return field;
    }

    private List<FieldDescriptorProto> extensions(List<ExtendElement> blocks) {
        return blocks.stream()
                .flatMap(block -> block.getFields().stream()
                        .map(element ->
                                field(element).setExtendee(block.getName()).build()))
                .toList();
    }

    private EnumDescriptorProto enumeration(EnumElement element) {
        EnumDescriptorProto.Builder type = EnumDescriptorProto.newBuilder().setName(element.getName());
        type.getOptionsBuilder().addAllUninterpretedOption(options(element.getOptions(), type::setVisibility));
        for (EnumConstantElement constant : element.getConstants()) {
            type.addValueBuilder()
                    .setName(constant.getName())
                    .setNumber(constant.getTag())
                    .getOptionsBuilder()
                    .addAllUninterpretedOption(options(constant.getOptions()));
        }
        for (Object reserved : values(element.getReserveds())) {
            if (reserved instanceof String name) {
                type.addReservedName(name);
            } else {
                // Wire reads max as the greatest field number, in an enum too.
                boolean toMax = reserved instanceof IntRange && last(reserved) == ProtoNames.GREATEST_NUMBER;
                type.addReservedRangeBuilder()
                        .setStart(first(reserved))
                        .setEnd(toMax ? Integer.MAX_VALUE : last(reserved));
            }
        }
        return type.build();
    }

    private ServiceDescriptorProto service(ServiceElement element) {
        ServiceDescriptorProto.Builder service =
                ServiceDescriptorProto.newBuilder().setName(element.getName());
        service.getOptionsBuilder().addAllUninterpretedOption(options(element.getOptions()));
        for (RpcElement rpc : element.getRpcs()) {
            service.addMethodBuilder()
                    .setName(rpc.getName())
                    .setInputType(rpc.getRequestType())
                    .setOutputType(rpc.getResponseType())
                    .setClientStreaming(rpc.getRequestStreaming())
                    .setServerStreaming(rpc.getResponseStreaming())
                    .getOptionsBuilder()
                    .addAllUninterpretedOption(options(rpc.getOptions()));
        }
        return service.build();
    }

    private List<UninterpretedOption> options(List<OptionElement> indexes) {
        return indexes.stream()
                .flatMap(index ->
                        outline.options(Integer.parseInt(index.getValue().toString())).stream())
                .toList();
    }

    private List<UninterpretedOption> options(List<OptionElement> indexes, Consumer<SymbolVisibility> visibility) {
        List<UninterpretedOption> options = new ArrayList<>(options(indexes));
        if (!options.isEmpty() && DescriptorNames.of(options.get(0)).equals(Outline.VISIBILITY)) {
            visibility.accept(
                    options.remove(0).getAggregateValue().equals("export")
                            ? SymbolVisibility.VISIBILITY_EXPORT
                            : SymbolVisibility.VISIBILITY_LOCAL);
        }
        return options;
    }

    private static void setType(FieldDescriptorProto.Builder field, String name) {
        FieldDescriptorProto.Type scalar = SCALARS.get(name);
        if (scalar == null) {
            field.setTypeName(name);
        } else {
            field.setType(scalar);
        }
    }

    private static Label label(Field.@Nullable Label label) {
        return label == Field.Label.REPEATED
                ? Label.LABEL_REPEATED
                : label == Field.Label.REQUIRED ? Label.LABEL_REQUIRED : Label.LABEL_OPTIONAL;
    }

    private ByteString string(String value, int line) {
        if (!Tokens.isString(value)) {
            throw error(line, "expected a string in quotes as the value of the option");
        }
        return Outline.string(new Tokens(value));
    }

    private static List<Object> values(List<ReservedElement> statements) {
        return statements.stream()
                .flatMap(reserved -> reserved.getValues().stream())
                .toList();
    }

    private static int first(Object range) {
        return range instanceof IntRange several ? several.getFirst() : (Integer) range;
    }

    private static int last(Object range) {
        return range instanceof IntRange several ? several.getLast() : (Integer) range;
    }
}
