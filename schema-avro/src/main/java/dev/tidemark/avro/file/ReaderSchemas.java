package dev.tidemark.avro.file;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.avro.AvroRuntimeException;
import org.apache.avro.JsonProperties;
import org.apache.avro.Schema;
import org.apache.avro.Schema.Field;
import org.apache.avro.SchemaCompatibility;
import org.apache.avro.SchemaCompatibility.SchemaCompatibilityType;

/** Builds the one schema by which an engine reads a table's files. Avro's own rules have the last word on whether it does. */
final class ReaderSchemas {
    private static final List<Schema.Type> WIDENING =
            List.of(Schema.Type.INT, Schema.Type.LONG, Schema.Type.FLOAT, Schema.Type.DOUBLE);
    private static final int MOST_LEVELS = 200;

    /** A named type may be used in many places, and can be defined only once. */
    private final Map<String, Schema> merged = new HashMap<>();

    private ReaderSchemas() {}

    /** Returns a schema with every field of two, in which those that one lacks are optional. */
    static Optional<String> forBoth(String first, String second) {
        try {
            Schema one = parse(first);
            Schema other = parse(second);
            Schema both = new ReaderSchemas().merge(one, other, 0);
            String json = both.equals(one) && reads(one, other) ? first : both.toString();
            return reads(parse(json), one) && reads(parse(json), other) ? Optional.of(json) : Optional.empty();
        } catch (AvroRuntimeException conflict) {
            return Optional.empty();
        }
    }

    static String without(String json, List<String> names) {
        Schema schema = parse(json);
        if (schema.getType() != Schema.Type.RECORD) {
            return json;
        }
        List<Field> kept = schema.getFields().stream()
                .filter(field -> names.stream().noneMatch(field.name()::equalsIgnoreCase))
                .toList();
        if (kept.size() == schema.getFields().size()) {
            return json;
        }
        try {
            return record(
                            schema,
                            schema,
                            kept.stream()
                                    .map(field -> new Field(field, field.schema()))
                                    .toList())
                    .toString();
        } catch (AvroRuntimeException recursive) {
            return json;
        }
    }

    @SuppressWarnings("deprecation") // No other call that leaves names unchecked is in both 1.11 and 1.12.
    private static Schema parse(String json) {
        return Schema.parse(json, false);
    }

    private static boolean reads(Schema reader, Schema writer) {
        return SchemaCompatibility.checkReaderWriterCompatibility(reader, writer)
                        .getType()
                == SchemaCompatibilityType.COMPATIBLE;
    }

    private Schema merge(Schema one, Schema other, int depth) {
        if (one.equals(other)) {
            return one;
        }
        if (depth > MOST_LEVELS) {
            throw conflict();
        }
        if (one.isUnion() || other.isUnion() || one.isNullable() || other.isNullable()) {
            return mergeBranches(one, other, depth);
        }
        if (!Objects.equals(one.getLogicalType(), other.getLogicalType())) {
            throw conflict();
        }
        if (WIDENING.contains(one.getType()) && WIDENING.contains(other.getType())) {
            return WIDENING.indexOf(one.getType()) >= WIDENING.indexOf(other.getType()) ? one : other;
        }
        if (one.getType() != other.getType()) {
            throw conflict();
        }
        return switch (one.getType()) {
            case ARRAY -> Schema.createArray(merge(one.getElementType(), other.getElementType(), depth + 1));
            case MAP -> Schema.createMap(merge(one.getValueType(), other.getValueType(), depth + 1));
            case RECORD, ENUM -> mergeNamed(one, other, depth);
            default -> one;
        };
    }

    /** A second kind of value would make a column of Hive's {@code uniontype}, which most engines cannot read. */
    private Schema mergeBranches(Schema one, Schema other, int depth) {
        List<Schema> own = valueBranches(one);
        List<Schema> its = valueBranches(other);
        List<Schema> branches = new ArrayList<>(own.size() >= its.size() ? own : its);
        if (own.size() == 1 && its.size() == 1) {
            branches.set(0, merge(own.get(0), its.get(0), depth + 1));
        }
        if (one.isNullable() || other.isNullable()) {
            // A default must fit the first branch, so null goes where it was.
            boolean isLast =
                    one.isUnion() && one.isNullable() && !one.getTypes().get(0).isNullable();
            branches.add(isLast ? branches.size() : 0, Schema.create(Schema.Type.NULL));
        }
        return Schema.createUnion(branches);
    }

    private static List<Schema> valueBranches(Schema schema) {
        return (schema.isUnion() ? schema.getTypes().stream() : Stream.of(schema))
                .filter(branch -> !branch.isNullable())
                .toList();
    }

    private Schema mergeNamed(Schema one, Schema other, int depth) {
        Schema both = merged.get(one.getFullName());
        if (both == null) {
            both = one.getType() == Schema.Type.RECORD
                    ? record(one, other, fields(one, other, depth))
                    : Schema.createEnum(
                            one.getName(),
                            one.getDoc(),
                            one.getNamespace(),
                            Stream.concat(one.getEnumSymbols().stream(), other.getEnumSymbols().stream())
                                    .distinct()
                                    .toList());
            merged.put(one.getFullName(), both);
        }
        return both;
    }

    private List<Field> fields(Schema one, Schema other, int depth) {
        List<Field> fields = new ArrayList<>();
        for (Field field : one.getFields()) {
            Field twin = other.getField(field.name());
            if (twin == null) {
                fields.add(optional(field));
                continue;
            }
            Schema type = merge(field.schema(), twin.schema(), depth + 1);
            // Earlier files may lack the field, so it must keep a default.
            fields.add(
                    type.equals(field.schema())
                            ? new Field(field, field.schema())
                            : field.hasDefaultValue()
                                    ? nullByDefault(field, type)
                                    : new Field(field.name(), type, field.doc()));
        }
        other.getFields().stream()
                .filter(field -> one.getField(field.name()) == null)
                .forEach(field -> fields.add(optional(field)));
        return fields;
    }

    private static Field optional(Field field) {
        return field.hasDefaultValue() ? new Field(field, field.schema()) : nullByDefault(field, field.schema());
    }

    private static Field nullByDefault(Field field, Schema type) {
        List<Schema> branches = new ArrayList<>(List.of(Schema.create(Schema.Type.NULL)));
        branches.addAll(valueBranches(type));
        return new Field(field.name(), Schema.createUnion(branches), field.doc(), JsonProperties.NULL_VALUE);
    }

    private static Schema record(Schema one, Schema other, List<Field> fields) {
        Schema record = Schema.createRecord(one.getName(), one.getDoc(), one.getNamespace(), false, fields);
        one.getAliases().forEach(record::addAlias);
        if (!one.getFullName().equals(other.getFullName())) {
            record.addAlias(other.getName(), Objects.requireNonNullElse(other.getNamespace(), ""));
        }
        return record;
    }

    private static AvroRuntimeException conflict() {
        return new AvroRuntimeException("the schemas conflict");
    }
}
