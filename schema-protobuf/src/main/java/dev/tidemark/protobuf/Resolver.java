package dev.tidemark.protobuf;

import com.google.protobuf.ByteString;
import com.google.protobuf.DescriptorProtos.DescriptorProto;
import com.google.protobuf.DescriptorProtos.EnumDescriptorProto;
import com.google.protobuf.DescriptorProtos.FieldDescriptorProto;
import com.google.protobuf.DescriptorProtos.FileDescriptorProto;
import com.google.protobuf.DescriptorProtos.MethodDescriptorProto;
import com.google.protobuf.DescriptorProtos.ServiceDescriptorProto;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.EnumDescriptor;
import com.google.protobuf.Descriptors.EnumValueDescriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Descriptors.FileDescriptor;
import com.google.protobuf.Descriptors.MethodDescriptor;
import com.google.protobuf.Descriptors.OneofDescriptor;
import com.google.protobuf.Descriptors.ServiceDescriptor;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.Message;
import com.google.protobuf.TextFormat;
import com.google.protobuf.UnknownFieldSet;
import dev.tidemark.text.Failures;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/**
 * Rewrites a file as protoc would have written it: with full type names, each field's type and JSON name, a oneof for
 * each {@code optional} field of proto3, and interpreted options. Text and clients' descriptors each lack some of these.
 */
final class Resolver {
    private final OptionReader options;
    private final Map<String, String> typeNames = new HashMap<>();
    private final List<UnreadOption> unread = new ArrayList<>();

    Resolver(OptionReader options) {
        this.options = options;
    }

    /** Returns the options that were left out. */
    List<UnreadOption> unreadOptions() {
        return unread;
    }

    FileDescriptorProto resolve(FileDescriptor draft) {
        FileDescriptorProto.Builder file = draft.toProto().toBuilder()
                .clearSourceCodeInfo()
                .clearOptionDependency()
                .clearMessageType()
                .clearEnumType()
                .clearExtension()
                .clearService()
                .setUnknownFields(UnknownFieldSet.getDefaultInstance());
        if (file.getPackage().isEmpty()) {
            file.clearPackage();
        }
        if (!file.getSyntax().equals("editions")) {
            file.clearEdition();
            if (!file.getSyntax().equals("proto3")) {
                file.clearSyntax();
            }
        }
        draft.getMessageTypes().forEach(message -> file.addMessageType(message(message)));
        draft.getEnumTypes().forEach(type -> file.addEnumType(enumeration(type)));
        draft.getExtensions().forEach(extension -> file.addExtension(field(extension)));
        draft.getServices().forEach(service -> file.addService(service(service)));
        return withOptions(file, draft.getPackage()).build();
    }

    private DescriptorProto.Builder message(Descriptor draft) {
        DescriptorProto.Builder message = draft.toProto().toBuilder()
                .clearField()
                .clearOneofDecl()
                .clearNestedType()
                .clearEnumType()
                .clearExtension();
        Map<OneofDescriptor, Integer> oneofs = new HashMap<>();
        Set<String> names = new HashSet<>();
        for (OneofDescriptor oneof : draft.getOneofs()) {
            if (oneof.getFieldCount() != 1 || !oneof.getField(0).toProto().getProto3Optional()) {
                oneofs.put(oneof, oneofs.size());
                names.add(oneof.getName());
                message.addOneofDecl(withOptions(oneof.toProto().toBuilder(), oneof.getFullName()));
            }
        }
        draft.getFields().forEach(field -> names.add(field.getName()));
        for (FieldDescriptor member : draft.getFields()) {
            FieldDescriptorProto.Builder field = field(member);
            Integer oneof = oneofs.get(member.getContainingOneof());
            if (oneof != null) {
                field.setOneofIndex(oneof).clearProto3Optional();
            } else if (field.getProto3Optional()) {
                String name = field.getName().startsWith("_") ? field.getName() : "_" + field.getName();
                while (!names.add(name)) {
                    name = "X" + name;
                }
                field.setOneofIndex(message.getOneofDeclCount());
                message.addOneofDeclBuilder().setName(name);
            }
            message.addField(field);
        }
        draft.getNestedTypes().forEach(nested -> message.addNestedType(message(nested)));
        draft.getEnumTypes().forEach(type -> message.addEnumType(enumeration(type)));
        draft.getExtensions().forEach(extension -> message.addExtension(field(extension)));
        message.getExtensionRangeBuilderList().forEach(range -> withOptions(range, draft.getFullName()));
        return withOptions(message, draft.getFullName());
    }

    private FieldDescriptorProto.Builder field(FieldDescriptor draft) {
        FieldDescriptorProto.Builder field = draft.toProto().toBuilder().clearOneofIndex();
        if (!field.hasLabel()) {
            field.setLabel(FieldDescriptorProto.Label.LABEL_OPTIONAL);
        }
        if (!field.hasType()) {
            field.setType(
                    draft.getJavaType() == FieldDescriptor.JavaType.ENUM
                            ? FieldDescriptorProto.Type.TYPE_ENUM
                            : FieldDescriptorProto.Type.TYPE_MESSAGE);
        }
        if (field.hasTypeName()) {
            field.setTypeName(shared(DescriptorNames.type(draft, ".")));
        }
        if (draft.isExtension()) {
            field.setExtendee(shared("." + draft.getContainingType().getFullName()));
        }
        if (!field.hasJsonName()) {
            field.setJsonName(ProtoNames.json(field.getName()));
        }
        if (!field.getProto3Optional()) {
            field.clearProto3Optional();
        }
        if (field.hasDefaultValue()) {
            field.setDefaultValue(defaultValue(draft));
        }
        return withOptions(field, draft.getFullName());
    }

    private EnumDescriptorProto.Builder enumeration(EnumDescriptor draft) {
        EnumDescriptorProto.Builder type = draft.toProto().toBuilder().clearValue();
        for (EnumValueDescriptor value : draft.getValues()) {
            type.addValue(withOptions(value.toProto().toBuilder().setNumber(value.getNumber()), value.getFullName()));
        }
        return withOptions(type, draft.getFullName());
    }

    private ServiceDescriptorProto.Builder service(ServiceDescriptor draft) {
        ServiceDescriptorProto.Builder service = draft.toProto().toBuilder().clearMethod();
        for (MethodDescriptor rpc : draft.getMethods()) {
            MethodDescriptorProto.Builder method = rpc.toProto().toBuilder()
                    .setInputType("." + rpc.getInputType().getFullName())
                    .setOutputType("." + rpc.getOutputType().getFullName());
            if (!rpc.isClientStreaming()) {
                method.clearClientStreaming();
            }
            if (!rpc.isServerStreaming()) {
                method.clearServerStreaming();
            }
            service.addMethod(withOptions(method, rpc.getFullName()));
        }
        return withOptions(service, draft.getFullName());
    }

    /** Many fields can name one type of a long name, and the limit on names is checked only after this. */
    private String shared(String typeName) {
        return typeNames.computeIfAbsent(typeName, same -> same);
    }

    /** Each kind of element has its options in a field of the same name. */
    private <B extends Message.Builder> B withOptions(B element, String scope) {
        FieldDescriptor field = element.getDescriptorForType().findFieldByName("options");
        Message given = (Message) element.getField(field);
        ByteString bytes =
                given.getSerializedSize() == 0 ? ByteString.EMPTY : options.normalize(given, scope, unread::add);
        element.clearField(field);
        try {
            if (!bytes.isEmpty()) {
                element.setField(field, given.getParserForType().parseFrom(bytes));
            }
        } catch (InvalidProtocolBufferException e) {
            throw new IllegalArgumentException(
                    "the options of " + scope + " cannot be read: " + Failures.describe(e), e);
        }
        return element;
    }

    private static String defaultValue(FieldDescriptor field) {
        Object value = field.getDefaultValue();
        return switch (field.getType()) {
            case UINT32, FIXED32 -> Integer.toUnsignedString((Integer) value);
            case UINT64, FIXED64 -> Long.toUnsignedString((Long) value);
            case FLOAT -> decimal((Float) value, digits -> value.equals(digits.floatValue()));
            case DOUBLE -> decimal((Double) value, digits -> value.equals(digits.doubleValue()));
            case BYTES -> TextFormat.escapeBytes((ByteString) value);
            case ENUM -> ((EnumValueDescriptor) value).getName();
            default -> value.toString();
        };
    }

    /** Returns the fewest digits that read back as the number. Double.toString gives others from Java 19 on. */
    private static String decimal(double number, Predicate<BigDecimal> readsBack) {
        if (!Double.isFinite(number)) {
            return Double.isNaN(number) ? "nan" : number > 0 ? "inf" : "-inf";
        }
        if (number == 0) {
            return 1 / number > 0 ? "0" : "-0";
        }
        int digits = 1;
        while (!readsBack.test(new BigDecimal(number, new MathContext(digits)))) {
            digits++;
        }
        BigDecimal shortest = new BigDecimal(number, new MathContext(digits));
        return shortest.scale() < 0 && Math.abs(number) < 1e15 ? shortest.toPlainString() : shortest.toString();
    }
}
