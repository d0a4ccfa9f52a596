package dev.tidemark.schema;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The join of two schemas. The usual case, in which the second adds nothing, allocates nothing. */
final class SchemaMerge {
    private SchemaMerge() {}

    static Schema merge(Schema first, Schema second) {
        return holds(first, second) ? first : join(first, second);
    }

    /** Merges a struct's fields into a map's value. */
    static @Nullable Schema pool(@Nullable Schema value, Collection<Field> fields) {
        List<Schema> schemas = new ArrayList<>(fields.size() + 1);
        if (value != null) {
            schemas.add(value);
        }
        for (Field field : fields) {
            schemas.add(field.schema());
        }
        return schemas.isEmpty() ? null : mergeAll(schemas);
    }

    /** Merges by halves, so that merging many schemas with distinct fields does not take quadratic time. */
    private static Schema mergeAll(List<Schema> schemas) {
        int half = schemas.size() / 2;
        return half == 0
                ? schemas.get(0)
                : merge(mergeAll(schemas.subList(0, half)), mergeAll(schemas.subList(half, schemas.size())));
    }

    private static boolean isSame(Schema first, Schema second) {
        return first.highPrint == second.highPrint && first.lowPrint == second.lowPrint;
    }

    private static boolean holds(@Nullable Schema wide, @Nullable Schema narrow) {
        return narrow == null || (wide != null && (isSame(wide, narrow) || holdsOther(wide, narrow)));
    }

    @SuppressWarnings("ReferenceEquality") // A merge that adds nothing returns the same detail.
    private static boolean holdsOther(Schema wide, Schema narrow) {
        if (higherPin(wide, narrow) != wide.pin
                || (wide.detail != narrow.detail && wide.detail.merge(narrow.detail) != wide.detail)) {
            return false;
        }
        int allowed = wide.has(Kind.MAP) ? wide.kindBits | KindSet.bit(Kind.STRUCT) : wide.kindBits;
        if ((narrow.kindBits & ~allowed) != 0) {
            return false;
        }
        return wide.pin == Kind.STRING
                || (holds(wide.element, narrow.element)
                        && holds(wide.mapValue, narrow.mapValue)
                        && (!narrow.has(Kind.STRUCT) || holdsFields(wide, narrow)));
    }

    private static boolean holdsFields(Schema wide, Schema narrow) {
        if (wide.has(Kind.MAP)) {
            return holdsAsValues(wide.mapValue, narrow.fields);
        }
        long[] known = wide.fieldPrints.words;
        long[] met = narrow.fieldPrints.words;
        int required = 0;
        for (int at = 0; at < met.length; at += FieldPrints.WORDS) {
            int twin = at < known.length && known[at] == met[at] ? at : wide.fieldPrints.find(met[at]);
            if (twin < 0 || (known[twin + 1] ^ met[at + 1]) >>> 1 != 0) {
                return false;
            }
            required += (int) (known[twin + 1] & met[at + 1] & 1);
            if (((known[twin + 2] ^ met[at + 2]) | (known[twin + 3] ^ met[at + 3])) != 0
                    && !holdsOther(
                            wide.fieldPrints.schemas[twin / FieldPrints.WORDS],
                            narrow.fieldPrints.schemas[at / FieldPrints.WORDS])) {
                return false;
            }
        }
        return required == wide.requiredFields;
    }

    private static boolean holdsAsValues(@Nullable Schema mapValue, List<Field> fields) {
        for (int i = 0; i < fields.size(); i++) {
            if (!holds(mapValue, fields.get(i).schema())) {
                return false;
            }
        }
        return true;
    }

    private static Schema join(Schema first, Schema second) {
        Schema.Builder joined = Schema.builder().detail(first.detail).detail(second.detail);
        new KindSet(first.kindBits | second.kindBits).forEach(joined::kind);
        Kind pin = higherPin(first, second);
        if (pin != null) {
            joined.pin(pin);
        }
        for (Field field : first.fields) {
            Field twin = second.fieldOrNull(field.name());
            if (twin == null) {
                joined.field(field.name(), field.schema(), field.required() && !second.has(Kind.STRUCT));
            } else {
                joined.field(field.name(), merge(field.schema(), twin.schema()), field.required() && twin.required());
            }
        }
        for (Field field : second.fields) {
            if (first.fieldOrNull(field.name()) == null) {
                joined.field(field.name(), field.schema(), field.required() && !first.has(Kind.STRUCT));
            }
        }
        Schema mapValue = mergeOptional(first.mapValue, second.mapValue);
        if (mapValue != null) {
            joined.mapValue(mapValue);
        }
        Schema element = mergeOptional(first.element, second.element);
        if (element != null) {
            joined.element(element);
        }
        return joined.build();
    }

    private static @Nullable Schema mergeOptional(@Nullable Schema first, @Nullable Schema second) {
        if (first == null) {
            return second;
        }
        return second == null ? first : merge(first, second);
    }

    private static @Nullable Kind higherPin(Schema first, Schema second) {
        return second.pin == null || (first.pin != null && first.pin.compareTo(second.pin) >= 0)
                ? first.pin
                : second.pin;
    }
}
