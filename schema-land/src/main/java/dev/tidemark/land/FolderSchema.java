package dev.tidemark.land;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidemark.counts.PathStats;
import dev.tidemark.land.internal.parquet.LandedColumns;
import dev.tidemark.land.internal.shred.Target;
import dev.tidemark.profile.Profile;
import dev.tidemark.profile.Profiles;
import dev.tidemark.schema.Field;
import dev.tidemark.schema.Kind;
import dev.tidemark.schema.Schema;
import dev.tidemark.schema.SchemaPath;
import dev.tidemark.table.SparseFields;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.iceberg.types.Types.StructType;

/**
 * Chooses the columns for records that have all been profiled. Where a path holds several families of kinds, the
 * commonest gets the column, so that the fewest values are rescued.
 */
final class FolderSchema {
    /** A double rounds large ids, so one stray fraction among this many of them does not make their column one. */
    private static final int LARGE_WHOLES_TO_OUTWEIGH_A_FRACTION = 100;

    /** Each column takes heap and a place in every row group, however empty it is, in every reader too. */
    static final int MOST_COLUMNS = 10_000;

    /** The columns, and how many of the rarest paths have none because there are too many, or they are too sparse. */
    record Plan(Target target, int leftOut) {}

    private record Leaf(SchemaPath path, long values, boolean hinted) {}

    private final Profile profile;
    private final Predicate<SchemaPath> hasRoom;
    private final Set<Integer> anyAsText = new HashSet<>();
    private final List<Leaf> leaves = new ArrayList<>();
    private final Map<SchemaPath, Long> values = new HashMap<>();
    private int lastId;

    private FolderSchema(Profile profile, Predicate<SchemaPath> hasRoom) {
        this.profile = profile;
        this.hasRoom = hasRoom;
    }

    static Plan of(Profile profile) {
        FolderSchema all = new FolderSchema(profile, path -> true);
        Target target = all.target();
        List<Leaf> kept = all.commonestLeaves();
        if (kept.size() == all.leaves.size()) {
            return new Plan(target, 0);
        }
        Set<SchemaPath> paths =
                kept.stream().flatMap(leaf -> leaf.path.steps().stream()).collect(Collectors.toSet());
        return new Plan(new FolderSchema(profile, paths::contains).target(), all.leaves.size() - kept.size());
    }

    private Target target() {
        List<NestedField> columns = fields(SchemaPath.root(), profile.schema());
        columns.addAll(LandedColumns.fields(() -> ++lastId));
        return new Target(StructType.of(columns), Map.of(), anyAsText);
    }

    /** Returns the leaves that get a column. Those with the most values have the first claim. */
    private List<Leaf> commonestLeaves() {
        Map<String, PathStats> topLevel = Profiles.counts(profile).fields();
        Map<String, SparseFields> sparse = new HashMap<>();
        Map<String, Integer> widths = new HashMap<>();
        List<Leaf> kept = new ArrayList<>();
        leaves.sort(Comparator.comparingLong(Leaf::values).reversed());
        for (Leaf leaf : leaves) {
            String key = leaf.path.steps().get(0).name();
            SparseFields rule = sparse.computeIfAbsent(
                    key, unused -> new SparseFields(topLevel.getOrDefault(key, new PathStats())));
            if (kept.size() < MOST_COLUMNS && (leaf.hinted || !isSparse(leaf, rule, widths.getOrDefault(key, 0)))) {
                kept.add(leaf);
                widths.merge(key, 1, Integer::sum);
            }
        }
        return kept;
    }

    /** Goes by the leaf's nearest field, since a list that is common and always empty should keep its column. */
    private boolean isSparse(Leaf leaf, SparseFields rule, int width) {
        long present = 0;
        long elements = 0;
        for (SchemaPath step : leaf.path.steps()) {
            if (step.step() == SchemaPath.Step.FIELD) {
                present = valuesAt(step);
            } else {
                elements += valuesAt(step);
            }
        }
        return rule.excludes(Math.max(present, leaf.values), elements, width);
    }

    /** Counts all but nulls. */
    private long valuesAt(SchemaPath path) {
        return values.getOrDefault(path, 0L);
    }

    static Plan ofNoRecords() {
        return new Plan(new Target(StructType.of(LandedColumns.fields(new AtomicInteger()::incrementAndGet))), 0);
    }

    /** Most engines ignore case, so of keys that differ only in that, the commonest gets the column. */
    private List<NestedField> fields(SchemaPath parent, Schema struct) {
        Map<String, Field> byFoldedName = new LinkedHashMap<>();
        for (Field field : struct.fields()) {
            if (canBeAName(field.name())
                    && hasRoom.test(parent.field(field.name()))
                    && !(parent.step() == SchemaPath.Step.ROOT && LandedColumns.isReserved(field.name()))) {
                byFoldedName.merge(
                        field.name().toUpperCase(Locale.ROOT).toLowerCase(Locale.ROOT),
                        field,
                        (first, later) -> profile.presence(parent.field(later.name()))
                                        > profile.presence(parent.field(first.name()))
                                ? later
                                : first);
            }
        }
        List<NestedField> fields = new ArrayList<>();
        for (Field field : byFoldedName.values()) {
            int id = ++lastId;
            fields.add(NestedField.optional(id, field.name(), type(id, parent.field(field.name()), field.schema())));
        }
        return fields;
    }

    private static boolean canBeAName(String key) {
        return !key.isEmpty() && key.indexOf(0) < 0 && new String(key.getBytes(UTF_8), UTF_8).equals(key);
    }

    private Type type(int id, SchemaPath path, Schema schema) {
        Type type = choose(id, path, schema);
        for (Kind kind : schema.kinds()) {
            values.merge(path, kind == Kind.NULL ? 0 : profile.count(path, kind), Long::sum);
        }
        if (type.isPrimitiveType()) {
            leaves.add(new Leaf(path, valuesAt(path), schema.isPinned()));
        }
        return type;
    }

    private Type choose(int id, SchemaPath path, Schema schema) {
        boolean hinted = schema.isPinned();
        Kind kind = hinted ? schema.type() : commonest(path, schema);
        if (hinted && kind == Kind.STRING) {
            anyAsText.add(id);
        }
        return switch (kind) {
            case BOOLEAN -> Types.BooleanType.get();
            case BYTE, SHORT, INTEGER -> hinted ? Types.IntegerType.get() : Types.LongType.get();
            case LONG -> Types.LongType.get();
            case DECIMAL -> Types.DecimalType.of(38, 0);
            case FLOAT -> Types.FloatType.get();
            case DOUBLE -> Types.DoubleType.get();
            case TIME -> Types.TimeType.get();
            case DATE -> Types.DateType.get();
            case TIMESTAMP_NTZ -> Types.TimestampType.withoutZone();
            case TIMESTAMP -> Types.TimestampType.withZone();
            case UUID -> Types.UUIDType.get();
            case NULL, BINARY, STRING -> Types.StringType.get();
            case ARRAY, STRUCT, MAP ->
                path.steps().size() > Target.MAX_DEPTH ? Types.StringType.get() : nested(kind, path, schema);
        };
    }

    private Type nested(Kind kind, SchemaPath path, Schema schema) {
        List<NestedField> fields = kind == Kind.STRUCT ? fields(path, schema) : List.of();
        if (!fields.isEmpty()) {
            return StructType.of(fields);
        }
        int id = ++lastId;
        if (kind == Kind.ARRAY) {
            return Types.ListType.ofOptional(
                    id, type(id, path.element(), schema.element().orElse(Schema.empty())));
        }
        // Parquet has no empty struct, but a map can be empty.
        int valueId = ++lastId;
        Type values = type(valueId, path.mapValue(), schema.mapValue().orElse(Schema.empty()));
        return Types.MapType.ofOptional(id, valueId, Types.StringType.get(), values);
    }

    private Kind commonest(SchemaPath path, Schema schema) {
        Map<Kind, Long> counts = new EnumMap<>(Kind.class);
        Kind number = numberKind(path, schema);
        for (Kind kind : schema.kinds()) {
            counts.merge(kind.isNumber() ? number : kind, kind == Kind.NULL ? 0 : profile.count(path, kind), Long::sum);
        }
        return counts.entrySet().stream()
                .max(Map.Entry.<Kind, Long>comparingByValue().thenComparing(Map.Entry.comparingByKey()))
                .map(Map.Entry::getKey)
                .orElse(Kind.NULL);
    }

    private Kind numberKind(SchemaPath path, Schema schema) {
        if (schema.has(Kind.DOUBLE)
                && profile.count(path, Kind.LONG) + profile.count(path, Kind.DECIMAL)
                        < LARGE_WHOLES_TO_OUTWEIGH_A_FRACTION * profile.count(path, Kind.DOUBLE)) {
            return Kind.DOUBLE;
        }
        return schema.has(Kind.DECIMAL) ? Kind.DECIMAL : Kind.LONG;
    }
}
