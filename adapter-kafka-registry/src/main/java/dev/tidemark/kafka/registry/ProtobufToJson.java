package dev.tidemark.kafka.registry;

import com.fasterxml.jackson.core.JsonGenerator;
import com.google.protobuf.ByteString;
import com.google.protobuf.Descriptors.EnumValueDescriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Message;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Writes a Protobuf message as JSON that has one type at each path, which Protobuf's own JSON has not: there a 64-bit number
 * is a string, and a zero is a missing field. Here only a field that can tell unset from zero is ever missing.
 */
final class ProtobufToJson {
    /** Holds the bytes of the fields that the schema lacks, so that a table loses nothing. It is no legal field name. */
    private static final String UNKNOWN_KEY = "@unknown";

    private final JsonGenerator out;

    ProtobufToJson(JsonGenerator out) {
        this.out = out;
    }

    void message(Message message) throws IOException {
        WellKnownType known = WellKnownType.of(message.getDescriptorForType());
        if (known == null || !message.getUnknownFields().asMap().isEmpty()) {
            fields(message);
            return;
        }
        List<FieldDescriptor> fields = message.getDescriptorForType().getFields();
        switch (known) {
            case WRAPPER -> field(message, fields.get(0));
            case VALUE -> anyValue(message);
            case TIMESTAMP, DATE, TIME_OF_DAY -> out.writeString(known.text(message));
            case DURATION, DECIMAL -> out.writeNumber(known.text(message));
        }
    }

    private void fields(Message message) throws IOException {
        out.writeStartObject();
        for (FieldDescriptor field : message.getDescriptorForType().getFields()) {
            if (!field.hasPresence() || message.hasField(field)) {
                out.writeFieldName(field.getName());
                field(message, field);
            }
        }
        if (!message.getUnknownFields().asMap().isEmpty()) {
            out.writeBinaryField(UNKNOWN_KEY, message.getUnknownFields().toByteArray());
        }
        out.writeEndObject();
    }

    private void field(Message message, FieldDescriptor field) throws IOException {
        Object value = message.getField(field);
        if (field.isMapField()) {
            map((List<?>) value, field.getMessageType().getFields());
        } else if (field.isRepeated()) {
            out.writeStartArray();
            for (Object element : (List<?>) value) {
                value(field, element);
            }
            out.writeEndArray();
        } else {
            value(field, value);
        }
    }

    private void map(List<?> entries, List<FieldDescriptor> keyAndValue) throws IOException {
        FieldDescriptor key = keyAndValue.get(0);
        // Of several entries with one key, the last counts.
        Map<Object, Message> byKey = new LinkedHashMap<>();
        entries.forEach(entry -> byKey.put(((Message) entry).getField(key), (Message) entry));
        out.writeStartObject();
        for (Map.Entry<Object, Message> entry : byKey.entrySet()) {
            out.writeFieldName(text(key, entry.getKey()));
            field(entry.getValue(), keyAndValue.get(1));
        }
        out.writeEndObject();
    }

    private void value(FieldDescriptor field, Object value) throws IOException {
        switch (field.getJavaType()) {
            case INT, LONG -> out.writeNumber(text(field, value));
            case FLOAT -> out.writeNumber((Float) value);
            case DOUBLE -> out.writeNumber((Double) value);
            case BOOLEAN -> out.writeBoolean((Boolean) value);
            case STRING -> out.writeString((String) value);
            case BYTE_STRING -> out.writeBinary(((ByteString) value).toByteArray());
            case ENUM -> symbol((EnumValueDescriptor) value);
            case MESSAGE -> message((Message) value);
        }
    }

    private static String text(FieldDescriptor field, Object value) {
        return switch (field.getType()) {
            case UINT32, FIXED32 -> Integer.toUnsignedString((Integer) value);
            case UINT64, FIXED64 -> Long.toUnsignedString((Long) value);
            default -> value.toString();
        };
    }

    /** A number that has no name is a string too, so that it is a new value and not a change of type. */
    private void symbol(EnumValueDescriptor value) throws IOException {
        if (value.getType().getFullName().equals("google.protobuf.NullValue")) {
            out.writeNull();
        } else {
            out.writeString(value.getIndex() < 0 ? Integer.toString(value.getNumber()) : value.getName());
        }
    }

    /** Writes a {@code google.protobuf.Value} as the JSON that it was made from, where a whole number had no fraction. */
    private void anyValue(Message value) throws IOException {
        FieldDescriptor kind = value.getOneofFieldDescriptor(
                value.getDescriptorForType().getOneofs().get(0));
        if (kind == null) {
            out.writeNull();
        } else if (value.getField(kind) instanceof Double number
                && Math.abs(number) < 0x1p53
                && number == Math.rint(number)) {
            out.writeNumber(number.longValue());
        } else {
            field(value, kind);
        }
    }
}
