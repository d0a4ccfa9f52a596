package dev.tidemark.table;

import dev.tidemark.column.ColumnType;
import dev.tidemark.column.ColumnType.ArrayOf;
import dev.tidemark.column.ColumnType.MapOf;
import dev.tidemark.column.ColumnType.Scalar;
import dev.tidemark.column.ColumnType.Struct;
import dev.tidemark.column.Family;
import dev.tidemark.counts.Hints;
import dev.tidemark.counts.MapRule;
import dev.tidemark.counts.MapRule.Evidence;
import dev.tidemark.counts.PathStats;
import dev.tidemark.counts.Rules;
import dev.tidemark.schema.Kind;
import dev.tidemark.schema.SchemaPath;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The type that most values at a path have, down to the first scalar or struct, as in a list of maps of longs.
 *
 * @param inner the type of an array's elements or a map's values
 * @param values how many values speak for it
 */
record UsualType(Kind kind, @Nullable UsualType inner, PathStats counts, Hints hints, long values) {
    /** A struct with this many fields, whose objects still bring mostly new keys, is keyed by data. */
    private static final int MANY_FIELDS = 100;

    /**
     * Returns null if there has been nothing but null and empty values.
     *
     * @param columns the types that the table has for the path. A map stays one, and a struct unless it is surely a map.
     */
    static @Nullable UsualType of(PathStats counts, Hints hints, List<ColumnType> columns, Rules rules) {
        Kind kind = hints.type() != null ? pinned(hints.type()) : commonest(counts, columns, rules);
        if (kind == null) {
            return null;
        }
        if (kind != Kind.ARRAY && kind != Kind.MAP) {
            boolean empty = kind == Kind.STRUCT && counts.fields().isEmpty();
            return empty ? null : new UsualType(kind, null, counts, hints, valuesOf(kind, counts, hints));
        }
        PathStats inside = kind == Kind.ARRAY ? counts.element() : mapValues(counts, rules);
        List<ColumnType> innerColumns = columns.stream()
                .filter(type -> kind == Kind.ARRAY ? type instanceof ArrayOf : type instanceof MapOf)
                .map(UsualType::innerOf)
                .toList();
        UsualType inner = inside == null
                ? null
                : of(inside, kind == Kind.ARRAY ? hints.element() : hints.mapValue(), innerColumns, rules);
        // The many elements of one stray record are one vote.
        return inner == null
                ? null
                : new UsualType(kind, inner, counts, hints, Math.min(inner.values, valuesOf(kind, counts, hints)));
    }

    private static Kind pinned(Kind hint) {
        return hint == Kind.BYTE || hint == Kind.SHORT ? Kind.INTEGER : hint;
    }

    private static @Nullable Kind commonest(PathStats counts, List<ColumnType> columns, Rules rules) {
        Map<Family, Long> families = new EnumMap<>(Family.class);
        counts.kinds().stream()
                .filter(kind -> kind != Kind.NULL)
                .forEach(kind -> families.merge(Family.of(kind), counts.count(kind), Long::sum));
        // Some writers send {} or [] for "nothing", whatever the field's type.
        families.computeIfPresent(Family.OBJECT, (family, objects) -> objects - counts.emptyObjects());
        if (counts.element() == null) {
            families.remove(Family.ARRAY);
        }
        // In a tie the value that came last wins, so that a stray first record does not.
        Optional<Kind> commonest = counts.kinds().stream()
                .filter(kind -> kind != Kind.NULL && families.getOrDefault(Family.of(kind), 0L) > 0)
                .max(Comparator.comparing((Kind kind) -> families.getOrDefault(Family.of(kind), 0L))
                        .thenComparing(kind -> Objects.requireNonNull(counts.first(kind))));
        return commonest
                .map(kind -> kind.isNumber()
                        ? number(counts)
                        : Family.of(kind) != Family.OBJECT
                                ? kind
                                : isMap(counts, columns, rules) ? Kind.MAP : Kind.STRUCT)
                .orElse(null);
    }

    /** A double holds whole numbers too, so a modest share of fractions decides, unless the others may be rounded. */
    private static Kind number(PathStats counts) {
        long fractions = counts.count(Kind.DOUBLE);
        long huge = counts.count(Kind.DECIMAL);
        long large = counts.count(Kind.LONG) + huge;
        long all = fractions + large + counts.count(Kind.INTEGER);
        if (fractions >= large && isMoreThanStray(fractions, all)) {
            return Kind.DOUBLE;
        }
        return isMoreThanStray(huge, all) ? Kind.DECIMAL : Kind.LONG;
    }

    private static boolean isMoreThanStray(long some, long all) {
        return some * (some > 1 ? 100 : 4) >= all;
    }

    private static boolean isMap(PathStats counts, List<ColumnType> columns, Rules rules) {
        if (counts.isMap() || columns.stream().anyMatch(MapOf.class::isInstance)) {
            return true;
        }
        if (!rules.detectMaps()) {
            return false;
        }
        Evidence evidence = MapRule.weigh(counts);
        return columns.stream()
                .filter(Struct.class::isInstance)
                .findFirst()
                .map(struct -> evidence == Evidence.CERTAIN || keepsGrowing((Struct) struct, counts))
                .orElse(evidence.isAtLeast(Evidence.LIKELY));
    }

    /** Finds the maps of a slow stream, where no one batch has keys enough to tell. */
    private static boolean keepsGrowing(Struct struct, PathStats counts) {
        if (struct.fields().size() < MANY_FIELDS) {
            return false;
        }
        Set<String> known = struct.fields().stream().map(field -> field.name()).collect(Collectors.toSet());
        return counts.fields().entrySet().stream()
                        .mapToLong(field -> {
                            long present = field.getValue().present();
                            return present <= 2 && !known.contains(field.getKey()) ? present : -present;
                        })
                        .sum()
                > 0;
    }

    private static long valuesOf(Kind kind, PathStats counts, Hints hints) {
        if (hints.type() != null) {
            return counts.values();
        }
        return switch (kind) {
            case LONG -> counts.count(Kind.INTEGER) + counts.count(Kind.LONG);
            case STRUCT, MAP -> counts.objects() - counts.emptyObjects();
            default -> counts.count(kind);
        };
    }

    /** Returns the counts of the values of objects that are read as maps. */
    static @Nullable PathStats mapValues(PathStats objects, Rules rules) {
        if (objects.fields().isEmpty()) {
            return objects.mapValue();
        }
        PathStats values = new PathStats();
        objects.fields().values().forEach(field -> values.absorb(field, rules.maxObjectKeys()));
        return values;
    }

    static ColumnType innerOf(ColumnType container) {
        return container instanceof ArrayOf array ? array.element() : ((MapOf) container).value();
    }

    boolean isPinned() {
        return hints.type() != null || (inner != null && inner.isPinned());
    }

    boolean fits(ColumnType type) {
        if (inner != null) {
            boolean same = kind == Kind.ARRAY
                    ? type instanceof ArrayOf
                    : type instanceof MapOf map && map.key().equals(Scalar.STRING);
            return same && inner.fits(innerOf(type));
        }
        return type instanceof Scalar scalar ? isHeldBy(scalar.name()) : type instanceof Struct && kind == Kind.STRUCT;
    }

    private boolean isHeldBy(String type) {
        boolean decimal = type.startsWith("decimal");
        boolean fractional = type.equals("float") || type.equals("double") || (decimal && !type.endsWith(",0)"));
        return switch (kind) {
            case INTEGER, LONG -> type.equals("int") || type.equals("bigint") || decimal || fractional;
            case DECIMAL -> decimal;
            case FLOAT, DOUBLE -> fractional;
            // JSON has no other way to write these, so a person who chose such a column means it for the strings.
            case STRING ->
                type.equals("string")
                        || (hints.type() == null
                                && (type.startsWith("time") || type.equals("date") || type.equals("uuid")));
            default -> type.startsWith(kind.toString());
        };
    }

    /** Returns whether a column that this {@link #fits} would still refuse most values. Pinned types stay as they are. */
    boolean overflows(ColumnType type, SchemaPath path, BatchValues batch) {
        // A list or a map takes its elements even if it cannot hold them, so a column behind it would get none.
        return hints.type() == null
                && type instanceof Scalar scalar
                && !isSurelyHeldBy(scalar)
                && !batch.mostlyFit(path, scalar);
    }

    private boolean isSurelyHeldBy(Scalar type) {
        return switch (kind) {
            case STRING -> type.equals(Scalar.STRING);
            case DOUBLE -> type.equals(Scalar.DOUBLE);
            case DECIMAL -> type.equals(Scalar.DECIMAL);
            // An int column is promoted when it must be.
            case LONG -> List.of(Scalar.INT, Scalar.BIGINT, Scalar.DECIMAL).contains(type);
            default -> true;
        };
    }

    /** Returns how many types it consists of. */
    int depth() {
        return inner == null ? 1 : inner.depth() + 1;
    }

    /** Returns whether a column takes these values away from a later one, though it cannot hold what is in them. */
    boolean isCaughtBy(ColumnType type) {
        return kind == Kind.ARRAY
                ? type instanceof ArrayOf
                : Family.of(kind) == Family.OBJECT && (type instanceof Struct || type instanceof MapOf);
    }

    /** Returns a word for it, to tell a key's columns apart. */
    String label() {
        return inner == null ? kind.toString() : (kind == Kind.ARRAY ? inner.label() + "_list" : "map");
    }

    /** Returns the {@link #label} of a column's type. */
    static String labelOf(ColumnType type) {
        if (type instanceof Scalar scalar) {
            return scalar.equals(Scalar.BIGINT) ? "long" : scalar.name().replaceFirst("\\(.*", "");
        }
        return type instanceof ArrayOf array
                ? labelOf(array.element()) + "_list"
                : type instanceof MapOf ? "map" : "struct";
    }
}
