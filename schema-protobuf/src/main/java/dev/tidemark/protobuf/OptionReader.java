package dev.tidemark.protobuf;

import com.google.protobuf.ByteString;
import com.google.protobuf.DescriptorProtos.FieldOptions.OptionRetention;
import com.google.protobuf.DescriptorProtos.UninterpretedOption;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Descriptors.FieldDescriptor.JavaType;
import com.google.protobuf.Descriptors.FileDescriptor;
import com.google.protobuf.DynamicMessage;
import com.google.protobuf.ExtensionRegistry;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.Message;
import com.google.protobuf.TextFormat;
import dev.tidemark.text.Failures;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** Reads options, from text or from bytes, with the custom ones that some files and their imports define. */
final class OptionReader {
    private static final int UNINTERPRETED = 999;

    private final Map<String, FieldDescriptor> byName = new HashMap<>();
    private final ExtensionRegistry registry = ExtensionRegistry.newInstance();

    /** Where two files define one option, the first wins. */
    OptionReader(List<FileDescriptor> files) {
        Imports.withAllImports(files).forEach(file -> register(file.getExtensions(), file.getMessageTypes()));
    }

    /** Tells whether a file has an {@code extend}, and so may define options of its own. */
    static boolean extendsAny(List<FieldDescriptor> extensions, List<Descriptor> messages) {
        return !extensions.isEmpty()
                || messages.stream().anyMatch(type -> extendsAny(type.getExtensions(), type.getNestedTypes()));
    }

    /** Returns options with the custom ones as fields. */
    DynamicMessage read(Message options) {
        return merge(DynamicMessage.newBuilder(options.getDescriptorForType()), options.toByteString());
    }

    /**
     * Returns options as generated code embeds them, which is without those kept only in source, and in bytes that do
     * not depend on how they were spelled.
     *
     * @param scope the full name of the element that has them
     * @param unreadable is told of each option that is left out since it is not defined or its value does not fit
     */
    ByteString normalize(Message options, String scope, Consumer<UnreadOption> unreadable) {
        Descriptor type = options.getDescriptorForType();
        FieldDescriptor texts = type.findFieldByNumber(UNINTERPRETED);
        ByteString bytes = options.toBuilder().clearField(texts).buildPartial().toByteString();
        for (Object text : (List<?>) options.getField(texts)) {
            UninterpretedOption option = (UninterpretedOption) text;
            try {
                bytes = bytes.concat(interpret(option, type, scope));
            } catch (TextFormat.ParseException | IllegalArgumentException e) {
                String cause = Failures.describe(e).replaceFirst("^\\d+:\\d+: ", "");
                unreadable.accept(new UnreadOption(scope, DescriptorNames.of(option), value(option), cause));
            }
        }
        return normalize(merge(DynamicMessage.newBuilder(type), bytes)).toByteString();
    }

    private ByteString interpret(UninterpretedOption option, Descriptor type, String scope)
            throws TextFormat.ParseException {
        if (option.getNameCount() == 0 || option.getNameCount() > LinkGuard.DEEPEST) {
            throw new IllegalArgumentException("its name must have 1 to " + LinkGuard.DEEPEST + " parts");
        }
        // A descriptor's value has not been through the limits on text yet.
        Tokens.check(option.getIdentifierValue() + option.getAggregateValue());
        List<String> names = new ArrayList<>();
        for (UninterpretedOption.NamePart part : option.getNameList()) {
            names.add(part.getIsExtension() ? "[" + resolve(part.getNamePart(), scope) + "]" : part.getNamePart());
        }
        DynamicMessage.Builder one = DynamicMessage.newBuilder(type);
        TextFormat.merge(
                String.join(" { ", names) + ": " + value(option) + " }".repeat(names.size() - 1), registry, one);
        return one.buildPartial().toByteString();
    }

    /** Finds a custom option in the innermost scope that has one of the name. */
    private String resolve(String name, String scope) {
        for (int end = name.startsWith(".") ? -1 : scope.length(); end > 0; end = scope.lastIndexOf('.', end - 1)) {
            String candidate = scope.substring(0, end) + "." + name;
            if (byName.containsKey(candidate)) {
                return candidate;
            }
        }
        String full = name.startsWith(".") ? name.substring(1) : name;
        if (!byName.containsKey(full)) {
            throw new IllegalArgumentException("no imported file defines " + name);
        }
        return full;
    }

    /** Text gives every value as an aggregate. The other forms come from descriptors that only a parser has seen. */
    private static String value(UninterpretedOption option) {
        if (option.hasStringValue()) {
            return '"' + TextFormat.escapeBytes(option.getStringValue()) + '"';
        }
        if (option.hasPositiveIntValue() || option.hasNegativeIntValue()) {
            return option.hasNegativeIntValue()
                    ? Long.toString(option.getNegativeIntValue())
                    : Long.toUnsignedString(option.getPositiveIntValue());
        }
        return option.hasDoubleValue()
                ? Double.toString(option.getDoubleValue())
                : option.getIdentifierValue() + option.getAggregateValue();
    }

    private DynamicMessage merge(DynamicMessage.Builder options, ByteString bytes) {
        try {
            return options.mergeFrom(bytes, registry).buildPartial();
        } catch (InvalidProtocolBufferException e) {
            throw new IllegalArgumentException(
                    "the bytes of an option do not fit its type: " + Failures.describe(e), e);
        }
    }

    private static Message normalize(Message message) {
        Message.Builder normal = message.toBuilder();
        message.getAllFields().forEach((field, value) -> {
            if (field.toProto().getOptions().getRetention() == OptionRetention.RETENTION_SOURCE) {
                normal.clearField(field);
            } else if (field.getJavaType() == JavaType.MESSAGE && field.isRepeated()) {
                List<Message> items = new ArrayList<>();
                ((List<?>) value).forEach(item -> items.add(normalize((Message) item)));
                if (field.isMapField()) {
                    items.sort(Comparator.comparing(
                            Message::toByteString, ByteString.unsignedLexicographicalComparator()));
                }
                normal.setField(field, items);
            } else if (field.getJavaType() == JavaType.MESSAGE) {
                Message inner = normalize((Message) value);
                if (inner.getSerializedSize() == 0 && field.getName().equals("features")) {
                    normal.clearField(field);
                } else {
                    normal.setField(field, inner);
                }
            }
        });
        return normal.buildPartial();
    }

    private void register(List<FieldDescriptor> extensions, List<Descriptor> messages) {
        for (FieldDescriptor extension : extensions) {
            if (registry.findImmutableExtensionByNumber(extension.getContainingType(), extension.getNumber()) == null
                    && byName.putIfAbsent(extension.getFullName(), extension) == null) {
                if (extension.getJavaType() == JavaType.MESSAGE) {
                    registry.add(extension, DynamicMessage.getDefaultInstance(extension.getMessageType()));
                } else {
                    registry.add(extension);
                }
            }
        }
        messages.forEach(message -> register(message.getExtensions(), message.getNestedTypes()));
    }
}
