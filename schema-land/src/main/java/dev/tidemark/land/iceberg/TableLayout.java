package dev.tidemark.land.iceberg;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tidemark.counts.Hints;
import dev.tidemark.counts.PathStats;
import dev.tidemark.counts.Rules;
import dev.tidemark.export.Warning;
import dev.tidemark.land.internal.parquet.LandedColumns;
import dev.tidemark.land.internal.shred.Target;
import dev.tidemark.schema.Kind;
import dev.tidemark.table.BatchValues;
import dev.tidemark.table.ColumnUse;
import dev.tidemark.table.UsualColumns;
import dev.tidemark.text.JsonText;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.exceptions.ValidationException;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;

/**
 * A table's schema, and which JSON key each column reads.
 *
 * @param uses by field id, for the columns whose use is not the usual one
 * @param partitionSources the ids of the fields that the table is or was partitioned by, and of the structs around them
 * @param partitionNames the names of partition fields that are not columns, such as {@code _time_day}
 */
record TableLayout(
        Schema schema,
        int lastColumnId,
        Map<Integer, ColumnUse> uses,
        Set<Integer> partitionSources,
        Set<String> partitionNames) {
    static final String PROPERTY = "tidemark.columns";

    /** Ours, and those that engines add to every Iceberg table. */
    private static final List<String> RESERVED = Stream.concat(
                    Stream.of(LandedColumns.RESCUED, LandedColumns.SOURCE, LandedColumns.TIME),
                    Stream.of(
                            "_file",
                            "_pos",
                            "_deleted",
                            "_spec_id",
                            "_partition",
                            "_row_id",
                            "_last_updated_sequence_number"))
            .toList();

    static TableLayout of(TableMetadata table) {
        Map<Integer, ColumnUse> uses = new HashMap<>();
        StoredJson.parse(table.property(PROPERTY, "{}"), PROPERTY)
                .properties()
                .forEach(column -> uses.put(
                        Integer.valueOf(column.getKey()),
                        new ColumnUse(
                                column.getValue().path("key").asText(),
                                column.getValue().path("rank").asInt(0),
                                column.getValue().path("held").asLong(ColumnUse.SETTLED),
                                column.getValue().path("misfits").asLong(0))));
        Map<Integer, Integer> parents = TypeUtil.indexParents(table.schema().asStruct());
        Set<Integer> sources = new HashSet<>();
        Set<String> names = new HashSet<>();
        table.specs().stream().flatMap(spec -> spec.fields().stream()).forEach(field -> {
            if (table.schema().findField(field.name()) == null) {
                names.add(field.name());
            }
            for (Integer id = field.sourceId(); id != null; id = parents.get(id)) {
                sources.add(id);
            }
        });
        return new TableLayout(table.schema(), table.lastColumnId(), uses, sources, names);
    }

    /** Returns the value of {@link #PROPERTY}. */
    String property() {
        ObjectNode json = StoredJson.object();
        new TreeMap<>(uses).forEach((id, use) -> {
            ObjectNode column = json.putObject(id.toString()).put("key", use.key());
            if (use.rank() > 0) {
                column.put("rank", use.rank());
            }
            if (use.held() < ColumnUse.SETTLED) {
                column.put("held", use.held());
            }
            if (use.misfits() > 0) {
                column.put("misfits", use.misfits());
            }
        });
        return json.toString();
    }

    /** Returns the columns as the writer takes them. */
    Target target(Hints hints) {
        Set<Integer> anyAsText = new HashSet<>();
        findHintedText(schema.asStruct(), hints, anyAsText);
        return new Target(schema.asStruct(), keys(), anyAsText);
    }

    private void findHintedText(Type type, Hints hints, Set<Integer> ids) {
        for (NestedField field : type.isNestedType() ? type.asNestedType().fields() : List.<NestedField>of()) {
            Hints own = type.isStructType()
                    ? hints.field(keyOf(field))
                    : type.isListType() ? hints.element() : hints.mapValue();
            if (own.type() == Kind.STRING) {
                ids.add(field.fieldId());
            }
            findHintedText(field.type(), own, ids);
        }
    }

    /** Returns the key of each field that has a use of its own, in the order in which they are offered a value. */
    private Map<Integer, String> keys() {
        Map<Integer, String> keys = new LinkedHashMap<>();
        // A row's partition is worked out from its record, so the value must be in that column if it fits there.
        partitionSources.stream()
                .filter(id -> schema.findField(id) != null && !isOwn(id))
                .sorted()
                .forEach(id -> keys.put(id, keyOf(schema.findField(id))));
        uses.entrySet().stream()
                .filter(use -> schema.findField(use.getKey()) != null)
                .filter(use -> use.getValue().rank() > 0
                        || !use.getValue()
                                .key()
                                .equals(schema.findField(use.getKey()).name()))
                .sorted(Comparator.comparingInt((Map.Entry<Integer, ColumnUse> use) ->
                                -use.getValue().rank())
                        .thenComparing(Map.Entry::getKey))
                .forEach(use -> keys.putIfAbsent(use.getKey(), use.getValue().key()));
        return keys;
    }

    String keyOf(NestedField field) {
        ColumnUse use = uses.get(field.fieldId());
        return use == null ? field.name() : use.key();
    }

    private boolean isOwn(int id) {
        return schema.columns().stream().anyMatch(column -> column.fieldId() == id && isOwn(column));
    }

    static boolean isOwn(NestedField column) {
        return RESERVED.subList(0, 3).contains(column.name());
    }

    boolean isPartitionedByData() {
        return schema.columns().stream()
                .anyMatch(column -> !isOwn(column) && partitionSources.contains(column.fieldId()));
    }

    List<NestedField> dataColumns() {
        return schema.columns().stream().filter(column -> !isOwn(column)).toList();
    }

    /** Returns whether files that were written for the other have the same ids for the same columns. */
    boolean hasSchemaOf(TableLayout other) {
        return lastColumnId == other.lastColumnId && schema.sameSchema(other.schema);
    }

    /**
     * Returns the layout of a table that is about to be written.
     *
     * @throws ValidationException if records cannot land in it, as it was made by others
     */
    static TableLayout toWrite(TableMetadata table) {
        if (table.properties().containsKey(TableProperties.ENCRYPTION_TABLE_KEY)) {
            throw new ValidationException("it is encrypted, and landing writes only plain files");
        }
        TableLayout layout = of(table);
        layout.checkOwnColumns();
        return layout;
    }

    private void checkOwnColumns() {
        for (NestedField own : LandedColumns.fields(new AtomicInteger()::incrementAndGet)) {
            for (NestedField column : schema.columns()) {
                boolean same = column.name().equals(own.name())
                        && IcebergTypes.columns(List.of(column)).equals(IcebergTypes.columns(List.of(own)))
                        && (column.isOptional() || own.name().equals(LandedColumns.TIME));
                if (column.name().equalsIgnoreCase(own.name()) && !same) {
                    throw new ValidationException(
                            "its column %s is in the way of the optional %s that landing fills; rename it",
                            JsonText.quote(column.name()),
                            own.type().typeId().toString().toLowerCase(Locale.ROOT));
                }
            }
        }
    }

    /** Returns the layout for records with these counts. */
    TableLayout grow(
            PathStats records,
            BatchValues values,
            Rules rules,
            IcebergDialect dialect,
            int mostColumns,
            Consumer<Warning> warnings) {
        List<NestedField> data = dataColumns();
        Map<List<String>, ColumnUse> byNames = new HashMap<>();
        IcebergTypes.forFields(Types.StructType.of(data), List.of(), (names, field) -> {
            ColumnUse use = uses.get(field.fieldId());
            if (use != null) {
                byNames.put(names, use);
            }
        });
        UsualColumns.Plan plan = UsualColumns.plan(
                records,
                values,
                new UsualColumns.State(IcebergTypes.columns(data), byNames),
                Stream.concat(RESERVED.stream(), partitionNames.stream()).toList(),
                rules,
                dialect,
                mostColumns);
        plan.warnings().forEach(warnings);

        AtomicInteger lastId = new AtomicInteger(lastColumnId);
        List<NestedField> grown =
                IcebergTypes.grow(data, plan.state().columns(), partitionSources, lastId::incrementAndGet);
        Map<Integer, ColumnUse> byId = new HashMap<>();
        IcebergTypes.forFields(Types.StructType.of(grown), List.of(), (names, field) -> {
            ColumnUse use = plan.state().uses().get(names);
            if (use != null && !use.equals(ColumnUse.usual(field.name()))) {
                byId.put(field.fieldId(), use);
            }
        });
        List<NestedField> columns = withOwnColumns(grown, data.size(), lastId);
        return new TableLayout(
                new Schema(columns, schema.identifierFieldIds()), lastId.get(), byId, partitionSources, partitionNames);
    }

    /** Keeps the old columns in their order, and puts the new ones before ours where those come last. */
    private List<NestedField> withOwnColumns(List<NestedField> data, int old, AtomicInteger lastId) {
        List<NestedField> columns = new ArrayList<>();
        Iterator<NestedField> grown = data.iterator();
        schema.columns().forEach(column -> columns.add(isOwn(column) ? column : grown.next()));
        int end = columns.size();
        while (end > 0 && isOwn(columns.get(end - 1))) {
            end--;
        }
        columns.addAll(end, data.subList(old, data.size()));
        for (NestedField own : LandedColumns.fields(new AtomicInteger()::incrementAndGet)) {
            if (schema.asStruct().field(own.name()) == null) {
                columns.add(NestedField.from(own)
                        .withId(lastId.incrementAndGet())
                        .ofType(TypeUtil.assignFreshIds(own.type(), lastId::incrementAndGet))
                        .build());
            }
        }
        return columns;
    }
}
