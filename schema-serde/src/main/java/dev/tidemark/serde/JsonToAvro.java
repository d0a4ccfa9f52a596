package dev.tidemark.serde;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.tidemark.avro.AvroToJson;
import dev.tidemark.bytes.JsonBytes;
import dev.tidemark.schema.SchemaPath;
import dev.tidemark.upcast.UpcastException;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.io.Encoder;
import org.apache.avro.io.EncoderFactory;
import org.jspecify.annotations.Nullable;

/**
 * Converts valid JSON, in the form that {@link AvroToJson} writes, to binary Avro. It reads tolerantly: a member that
 * the schema lacks is dropped, and a missing field gets its default, or else null if it can be null.
 */
final class JsonToAvro {
    private static final int LONGEST_DECIMAL = 1_000;
    private static final Pattern WHOLE = Pattern.compile("-?[0-9]{1,19}");

    /** If several union branches fit a value, the earliest here is taken: double before float, to keep precision. */
    private static final List<Schema.Type> BY_PREFERENCE = List.of(
            Schema.Type.NULL,
            Schema.Type.BOOLEAN,
            Schema.Type.INT,
            Schema.Type.LONG,
            Schema.Type.DOUBLE,
            Schema.Type.STRING,
            Schema.Type.ENUM,
            Schema.Type.BYTES,
            Schema.Type.FIXED,
            Schema.Type.FLOAT,
            Schema.Type.ARRAY,
            Schema.Type.MAP,
            Schema.Type.RECORD);

    private final byte[] json;
    private final Encoder out;

    private JsonToAvro(byte[] json, Encoder out) {
        this.json = JsonBytes.padded(json);
        this.out = out;
    }

    /** @throws UpcastException naming the path, if a value does not fit the schema */
    static byte[] convert(Schema schema, byte[] json) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream(json.length);
        JsonToAvro converter = new JsonToAvro(json, EncoderFactory.get().directBinaryEncoder(bytes, null));
        converter.value(schema, JsonBytes.skipWhitespace(converter.json, 0), SchemaPath.root());
        return bytes.toByteArray();
    }

    private void value(Schema schema, int at, SchemaPath path) throws IOException {
        if (!schema.isUnion() && !fits(schema, at)) {
            throw misfit(path, "does not fit the Avro type " + schema.getName());
        }
        switch (schema.getType()) {
            case NULL -> out.writeNull();
            case BOOLEAN -> out.writeBoolean(json[at] == 't');
            case INT -> out.writeInt(Integer.parseInt(token(at)));
            case LONG -> out.writeLong(Long.parseLong(token(at)));
            case FLOAT -> out.writeFloat(Float.parseFloat(token(at)));
            case DOUBLE -> out.writeDouble(Double.parseDouble(token(at)));
            case STRING -> out.writeString(JsonBytes.text(json, at));
            case ENUM -> {
                String symbol = JsonBytes.text(json, at);
                out.writeEnum(schema.getEnumOrdinal(schema.hasEnumSymbol(symbol) ? symbol : schema.getEnumDefault()));
            }
            case BYTES -> out.writeBytes(bytes(schema, at));
            case FIXED -> out.writeFixed(bytes(schema, at));
            case UNION -> {
                int branch = branch(schema, at, path);
                out.writeIndex(branch);
                value(schema.getTypes().get(branch), at, path);
            }
            case ARRAY -> array(schema, at, path);
            case MAP -> map(schema, at, path);
            case RECORD -> record(schema, at, path);
        }
    }

    /** Returns whether a value fits a type. For an array or an object, only the opening bracket is checked. */
    private boolean fits(Schema schema, int at) {
        byte first = json[at];
        return switch (schema.getType()) {
            case NULL -> first == 'n';
            case BOOLEAN -> first == 't' || first == 'f';
            case INT -> isWhole(at, Integer.SIZE);
            case LONG -> isWhole(at, Long.SIZE);
            case FLOAT, DOUBLE -> isNumber(at);
            case STRING -> first == '"';
            case ENUM ->
                first == '"' && (schema.getEnumDefault() != null || schema.hasEnumSymbol(JsonBytes.text(json, at)));
            case BYTES, FIXED -> bytes(schema, at) != null;
            case ARRAY -> first == '[';
            case MAP, RECORD -> first == '{';
            case UNION -> false;
        };
    }

    private boolean isNumber(int at) {
        return "\"{[ntf".indexOf(json[at]) < 0;
    }

    private boolean isWhole(int at, int bits) {
        return isNumber(at) && WHOLE.matcher(token(at)).matches() && new BigInteger(token(at)).bitLength() < bits;
    }

    private String token(int at) {
        return new String(json, at, JsonBytes.end(json, at) - at, US_ASCII);
    }

    /** Returns the encoded bytes, fixed or decimal value, or null if the type cannot hold the JSON value exactly. */
    private byte @Nullable [] bytes(Schema schema, int at) {
        if (schema.getLogicalType() instanceof LogicalTypes.Decimal decimal) {
            return isNumber(at) ? unscaled(schema, decimal, token(at)) : null;
        }
        String text = json[at] == '"' ? JsonBytes.text(json, at) : null;
        return text != null
                        && ISO_8859_1.newEncoder().canEncode(text)
                        && (schema.getType() == Schema.Type.BYTES || text.length() == schema.getFixedSize())
                ? text.getBytes(ISO_8859_1)
                : null;
    }

    private static byte @Nullable [] unscaled(Schema schema, LogicalTypes.Decimal type, String token) {
        BigDecimal number;
        try {
            number = token.length() > LONGEST_DECIMAL ? null : new BigDecimal(token).stripTrailingZeros();
        } catch (NumberFormatException | ArithmeticException e) {
            return null;
        }
        if (number == null
                || number.scale() > type.getScale()
                || (number.signum() != 0
                        && (long) number.precision() - number.scale() > type.getPrecision() - type.getScale())) {
            return null;
        }
        byte[] least = number.setScale(type.getScale()).unscaledValue().toByteArray();
        if (schema.getType() == Schema.Type.BYTES) {
            return least;
        }
        byte[] fixed = new byte[schema.getFixedSize()];
        Arrays.fill(fixed, (byte) (number.signum() < 0 ? -1 : 0));
        System.arraycopy(least, 0, fixed, fixed.length - least.length, least.length);
        return fixed;
    }

    private int branch(Schema union, int at, SchemaPath path) {
        List<Schema> fitting = new ArrayList<>(union.getTypes());
        fitting.removeIf(branch -> !fits(branch, at));
        if (fitting.size() > 1 && json[at] == '{') {
            narrow(fitting, members(at));
        }
        fitting.sort((one, other) -> BY_PREFERENCE.indexOf(one.getType()) - BY_PREFERENCE.indexOf(other.getType()));
        if (fitting.isEmpty()) {
            throw misfit(path, "fits no branch of its Avro union");
        }
        if (fitting.size() > 1 && fitting.get(0).getType() == Schema.Type.RECORD) {
            throw misfit(path, "fits several records of its Avro union");
        }
        return union.getIndexNamed(fitting.get(0).getFullName());
    }

    /**
     * Narrows a union's branches to the record named by the object's type key, if any, and drops the records whose
     * required fields the object lacks.
     */
    private void narrow(List<Schema> objects, Map<String, Integer> members) {
        Integer named = members.get(AvroToJson.TYPE_KEY);
        if (named != null && json[named] == '"') {
            String name = JsonBytes.text(json, named);
            List<Schema> same = objects.stream()
                    .filter(branch -> branch.getType() == Schema.Type.RECORD
                            && (branch.getFullName().equals(name)
                                    || branch.getAliases().contains(name)))
                    .toList();
            objects.removeIf(branch -> same.isEmpty() ? branch.getType() == Schema.Type.MAP : !same.contains(branch));
        }
        objects.removeIf(branch -> branch.getType() == Schema.Type.RECORD
                && !branch.getFields().stream()
                        .allMatch(field -> members.containsKey(field.name())
                                || field.hasDefaultValue()
                                || field.schema().isNullable()));
    }

    private void array(Schema schema, int at, SchemaPath path) throws IOException {
        List<Integer> elements = new ArrayList<>();
        for (int next = JsonBytes.first(json, at); next != JsonBytes.NONE; next = JsonBytes.next(json, next)) {
            elements.add(next);
        }
        out.writeArrayStart();
        out.setItemCount(elements.size());
        SchemaPath inner = path.element();
        for (int element : elements) {
            out.startItem();
            value(schema.getElementType(), element, inner);
        }
        out.writeArrayEnd();
    }

    private void map(Schema schema, int at, SchemaPath path) throws IOException {
        Map<String, Integer> members = members(at);
        out.writeMapStart();
        out.setItemCount(members.size());
        SchemaPath inner = path.mapValue();
        for (Map.Entry<String, Integer> member : members.entrySet()) {
            out.startItem();
            out.writeString(member.getKey());
            value(schema.getValueType(), member.getValue(), inner);
        }
        out.writeMapEnd();
    }

    private void record(Schema schema, int at, SchemaPath path) throws IOException {
        Map<String, Integer> members = members(at);
        for (Schema.Field field : schema.getFields()) {
            Integer member = members.get(field.name());
            if (member != null) {
                value(field.schema(), member, path.field(field.name()));
            } else if (field.hasDefaultValue() || field.schema().isNullable()) {
                Object value = field.hasDefaultValue() ? GenericData.get().getDefaultValue(field) : null;
                new GenericDatumWriter<>(field.schema()).write(value, out);
            } else {
                throw misfit(path.field(field.name()), "is missing, and has no default");
            }
        }
    }

    private Map<String, Integer> members(int at) {
        Map<String, Integer> members = new LinkedHashMap<>();
        int key = JsonBytes.first(json, at);
        while (key != JsonBytes.NONE) {
            int value = JsonBytes.valueOf(json, key);
            members.put(JsonBytes.text(json, key), value);
            key = JsonBytes.next(json, value);
        }
        return members;
    }

    private static UpcastException misfit(SchemaPath path, String words) {
        return new UpcastException("after the chain, " + path + " " + words);
    }
}
