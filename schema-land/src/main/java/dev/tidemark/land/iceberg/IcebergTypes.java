package dev.tidemark.land.iceberg;

import dev.tidemark.column.Column;
import dev.tidemark.column.ColumnType;
import dev.tidemark.column.ColumnType.ArrayOf;
import dev.tidemark.column.ColumnType.MapOf;
import dev.tidemark.column.ColumnType.Scalar;
import dev.tidemark.column.ColumnType.Struct;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.TypeUtil.NextID;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;

/** Converts between Iceberg's types and those of the table policy. */
final class IcebergTypes {
    private static final Map<Scalar, Type> SCALARS = Map.of(
            Scalar.BOOLEAN, Types.BooleanType.get(),
            Scalar.INT, Types.IntegerType.get(),
            Scalar.BIGINT, Types.LongType.get(),
            Scalar.DECIMAL, Types.DecimalType.of(38, 0),
            Scalar.FLOAT, Types.FloatType.get(),
            Scalar.DOUBLE, Types.DoubleType.get(),
            Scalar.STRING, Types.StringType.get(),
            Scalar.DATE, Types.DateType.get(),
            Scalar.TIMESTAMP, Types.TimestampType.withZone(),
            Scalar.TIMESTAMP_NTZ, Types.TimestampType.withoutZone());

    private IcebergTypes() {}

    static List<Column> columns(List<NestedField> fields) {
        return fields.stream()
                .map(field -> new Column(field.name(), columnType(field.type())))
                .toList();
    }

    private static ColumnType columnType(Type type) {
        if (type.isStructType()) {
            return new Struct(columns(type.asStructType().fields()));
        }
        if (type.isListType()) {
            return new ArrayOf(columnType(type.asListType().elementType()));
        }
        if (type.isMapType()) {
            return new MapOf(
                    columnType(type.asMapType().keyType()),
                    columnType(type.asMapType().valueType()));
        }
        for (Map.Entry<Scalar, Type> known : SCALARS.entrySet()) {
            if (known.getValue().equals(type)) {
                return known.getKey();
            }
        }
        return new Scalar(type.toString().replace(" ", ""));
    }

    /**
     * Returns the fields for planned columns, of which the first stand for the old fields, in their order.
     *
     * @param fixed the ids of fields whose type must stay
     */
    static List<NestedField> grow(List<NestedField> old, List<Column> planned, Set<Integer> fixed, NextID ids) {
        List<NestedField> fields = new ArrayList<>();
        for (Column column : planned) {
            if (fields.size() < old.size()) {
                NestedField field = old.get(fields.size());
                boolean stays = field.type().isPrimitiveType() && fixed.contains(field.fieldId());
                fields.add(NestedField.from(field)
                        .withName(column.name())
                        .ofType(stays ? field.type() : grow(field.type(), column.type(), fixed, ids))
                        .build());
            } else {
                fields.add(NestedField.optional(ids.get(), column.name(), create(column.type(), ids)));
            }
        }
        return fields;
    }

    private static Type grow(Type old, ColumnType planned, Set<Integer> fixed, NextID ids) {
        if (planned instanceof Struct struct) {
            return Types.StructType.of(grow(old.asStructType().fields(), struct.fields(), fixed, ids));
        }
        if (planned instanceof Scalar) {
            return planned.equals(columnType(old)) ? old : create(planned, ids);
        }
        ColumnType inner = planned instanceof ArrayOf array ? array.element() : ((MapOf) planned).value();
        return withInner(old, type -> grow(type, inner, fixed, ids));
    }

    /** Returns a list or a map with another type of element or value. */
    static Type withInner(Type container, UnaryOperator<Type> change) {
        if (container.isListType()) {
            Types.ListType list = container.asListType();
            Type element = change.apply(list.elementType());
            return list.isElementOptional()
                    ? Types.ListType.ofOptional(list.elementId(), element)
                    : Types.ListType.ofRequired(list.elementId(), element);
        }
        Types.MapType map = container.asMapType();
        Type value = change.apply(map.valueType());
        return map.isValueOptional()
                ? Types.MapType.ofOptional(map.keyId(), map.valueId(), map.keyType(), value)
                : Types.MapType.ofRequired(map.keyId(), map.valueId(), map.keyType(), value);
    }

    private static Type create(ColumnType planned, NextID ids) {
        if (planned instanceof Struct struct) {
            return Types.StructType.of(grow(List.of(), struct.fields(), Set.of(), ids));
        }
        if (planned instanceof ArrayOf array) {
            return Types.ListType.ofOptional(ids.get(), create(array.element(), ids));
        }
        if (planned instanceof MapOf map) {
            return Types.MapType.ofOptional(ids.get(), ids.get(), Types.StringType.get(), create(map.value(), ids));
        }
        return typeOf((Scalar) planned);
    }

    static Type typeOf(Scalar scalar) {
        return SCALARS.containsKey(scalar) ? SCALARS.get(scalar) : Types.fromPrimitiveString(scalar.name());
    }

    /** Visits each field of a struct and below, with the names that lead to it. Lists and maps add no name. */
    static void forFields(Type type, List<String> names, BiConsumer<List<String>, NestedField> action) {
        if (type.isStructType()) {
            for (NestedField field : type.asStructType().fields()) {
                List<String> own =
                        Stream.concat(names.stream(), Stream.of(field.name())).toList();
                action.accept(own, field);
                forFields(field.type(), own, action);
            }
        } else if (type.isListType()) {
            forFields(type.asListType().elementType(), names, action);
        } else if (type.isMapType()) {
            forFields(type.asMapType().valueType(), names, action);
        }
    }
}
