package dev.tidemark.avro;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.EOFException;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.time.DateTimeException;
import java.util.List;
import java.util.UUID;
import org.apache.avro.AvroRuntimeException;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;
import org.apache.avro.io.BinaryDecoder;
import org.apache.avro.io.DecoderFactory;

/**
 * Converts binary Avro to plain JSON. Unlike in Avro's JSON encoding, a union is written as its bare value. No length in
 * the payload is trusted with memory. An array of nulls takes no bytes however long it is, so the caller must limit the
 * size and depth of the output.
 */
public final class AvroToJson {
    /**
     * The key that holds a record's type name if its union has several object branches. It is no legal Avro field name.
     */
    public static final String TYPE_KEY = "@type";

    /** Printing a number takes time that grows faster than its length. */
    private static final int MOST_DIGITS = 1000;

    private static final int UUID_BYTES = 16;

    /** How the values that JSON lacks are written. A decimal is a number in both. */
    public enum Form {
        /** As Avro holds them: times are numbers, and bytes are a string with one character for each. */
        RAW,
        /** As a JSON producer would send them: times and UUIDs are text, and bytes are Base64. */
        READABLE
    }

    private final byte[] payload;
    private final int end;
    private final BinaryDecoder in;
    private final JsonGenerator out;
    private final boolean readable;

    private AvroToJson(byte[] payload, int from, int end, Form form, JsonGenerator out) {
        this.payload = payload;
        this.end = end;
        this.in = DecoderFactory.get().binaryDecoder(payload, from, end - from, null);
        this.out = out;
        this.readable = form == Form.READABLE;
    }

    /**
     * Writes the value that starts at {@code from}, and returns the index after it.
     *
     * @param out must write UTF-8 bytes. Strings are copied into it without a check of their encoding.
     * @throws EOFException if the payload ends too soon
     * @throws IOException if it does not fit the schema. The message quotes no value.
     */
    public static int convert(Schema schema, byte[] payload, int from, int to, Form form, JsonGenerator out)
            throws IOException {
        AvroToJson converter = new AvroToJson(payload, from, to, form, out);
        try {
            converter.value(schema, false);
        } catch (AvroRuntimeException | UnsupportedOperationException e) {
            throw new IOException("an array or a map has an impossible length", e);
        } catch (DateTimeException e) {
            throw new IOException("a time is out of range", e);
        } catch (CharacterCodingException e) {
            throw new IOException("a map's key is not UTF-8", e);
        }
        return converter.position();
    }

    private int position() throws IOException {
        return end - in.inputStream().available();
    }

    private void value(Schema schema, boolean named) throws IOException {
        switch (schema.getType()) {
            case NULL -> out.writeNull();
            case BOOLEAN -> out.writeBoolean(in.readBoolean());
            case INT -> whole(schema, in.readInt());
            case LONG -> whole(schema, in.readLong());
            case FLOAT -> out.writeNumber(in.readFloat());
            case DOUBLE -> out.writeNumber(in.readDouble());
            case STRING -> {
                ByteBuffer text = take(in.readLong());
                out.writeUTF8String(payload, text.position(), text.remaining());
            }
            case ENUM -> out.writeString(chosen(schema.getEnumSymbols(), "an enum has no such symbol"));
            case BYTES -> bytes(schema, take(in.readLong()));
            case FIXED -> bytes(schema, take(schema.getFixedSize()));
            case UNION -> value(chosen(schema.getTypes(), "a union has no such branch"), hasSeveralObjects(schema));
            case ARRAY -> array(schema);
            case MAP -> map(schema);
            case RECORD -> record(schema, named);
        }
    }

    /** Returns the next bytes, without copying them. */
    private ByteBuffer take(long length) throws IOException {
        int at = position();
        if (length < 0) {
            throw new IOException("a length is negative");
        } else if (length > end - at) {
            throw new EOFException();
        }
        in.skipFixed((int) length);
        return ByteBuffer.wrap(payload, at, (int) length);
    }

    private <T> T chosen(List<T> choices, String otherwise) throws IOException {
        int index = in.readInt();
        if (index < 0 || index >= choices.size()) {
            throw new IOException(otherwise);
        }
        return choices.get(index);
    }

    private static boolean hasSeveralObjects(Schema union) {
        int objects = 0;
        for (Schema branch : union.getTypes()) {
            objects += branch.getType() == Schema.Type.RECORD || branch.getType() == Schema.Type.MAP ? 1 : 0;
        }
        return objects > 1;
    }

    private void whole(Schema schema, long value) throws IOException {
        String time = readable && schema.getLogicalType() != null
                ? AvroTimes.text(schema.getLogicalType().getName(), value)
                : null;
        if (time == null) {
            out.writeNumber(value);
        } else {
            out.writeString(time);
        }
    }

    private void bytes(Schema schema, ByteBuffer bytes) throws IOException {
        int from = bytes.position();
        int length = bytes.remaining();
        if (schema.getLogicalType() instanceof LogicalTypes.Decimal decimal
                && (!readable || decimal.getPrecision() <= MOST_DIGITS)) {
            if (length == 0 || (readable && length > MOST_DIGITS)) {
                throw new IOException("a decimal has an impossible length");
            }
            out.writeNumber(new BigDecimal(new BigInteger(payload, from, length), decimal.getScale()).toPlainString());
        } else if (!readable) {
            out.writeString(new String(payload, from, length, ISO_8859_1));
        } else if (length == UUID_BYTES
                && schema.getType() == Schema.Type.FIXED
                && "uuid".equals(schema.getProp("logicalType"))) {
            out.writeString(new UUID(bytes.getLong(), bytes.getLong()).toString());
        } else {
            out.writeBinary(payload, from, length);
        }
    }

    private void array(Schema schema) throws IOException {
        out.writeStartArray();
        for (long count = in.readArrayStart(); count > 0; count = count > 1 ? count - 1 : in.arrayNext()) {
            value(schema.getElementType(), false);
        }
        out.writeEndArray();
    }

    private void map(Schema schema) throws IOException {
        out.writeStartObject();
        for (long count = in.readMapStart(); count > 0; count = count > 1 ? count - 1 : in.mapNext()) {
            member(UTF_8.newDecoder().decode(take(in.readLong())).toString(), schema.getValueType());
        }
        out.writeEndObject();
    }

    private void record(Schema schema, boolean named) throws IOException {
        out.writeStartObject();
        if (named) {
            out.writeStringField(TYPE_KEY, schema.getFullName());
        }
        for (Schema.Field field : schema.getFields()) {
            member(field.name(), field.schema());
        }
        out.writeEndObject();
    }

    private void member(String name, Schema schema) throws IOException {
        out.writeFieldName(name);
        value(schema, false);
    }
}
