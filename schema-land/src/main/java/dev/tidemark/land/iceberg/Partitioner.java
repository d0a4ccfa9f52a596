package dev.tidemark.land.iceberg;

import dev.tidemark.bytes.JsonBytes;
import dev.tidemark.land.internal.parquet.LandedColumns;
import dev.tidemark.land.internal.shred.StoredValue;
import dev.tidemark.monitor.RawRecord;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.PartitionKey;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.exceptions.ValidationException;
import org.apache.iceberg.transforms.Transform;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

/** Sorts records into a table's partitions. Not thread-safe. */
final class Partitioner {
    /** A record and its {@code _time}. */
    record Row(RawRecord record, long micros) {}

    private final PartitionKey key;
    private final List<Function<Row, @Nullable Object>> fields = new ArrayList<>();

    Partitioner(PartitionSpec spec, TableLayout layout, Set<Integer> anyAsText) {
        this.key = new PartitionKey(spec, spec.schema());
        for (PartitionField field : spec.fields()) {
            if (field.transform().isVoid()) {
                fields.add(row -> null);
            } else {
                Type type = spec.schema().findType(field.sourceId());
                Function<Row, @Nullable Object> source = source(field.sourceId(), layout, anyAsText);
                fields.add(source.andThen(bind(field.transform(), type)));
            }
        }
    }

    @SuppressWarnings("unchecked") // The source gives values of the type that the transform is bound to.
    private static Function<@Nullable Object, @Nullable Object> bind(Transform<?, ?> transform, Type type) {
        return (Function<Object, Object>) transform.bind(type);
    }

    private static Function<Row, @Nullable Object> source(int id, TableLayout layout, Set<Integer> anyAsText) {
        Schema schema = layout.schema();
        Map<Integer, Integer> parents = TypeUtil.indexParents(schema.asStruct());
        List<NestedField> way = new ArrayList<>();
        for (Integer step = id; step != null; step = parents.get(step)) {
            way.add(0, schema.findField(step));
        }
        if (!TableLayout.isOwn(way.get(0))) {
            List<String> keys = way.stream().map(layout::keyOf).toList();
            StoredValue value = new StoredValue(schema.findField(id), anyAsText.contains(id));
            return row -> {
                int at = find(row.record(), keys);
                return at == JsonBytes.NONE ? null : value.of(row.record().bytes(), at);
            };
        }
        return switch (schema.findColumnName(id)) {
            case LandedColumns.TIME -> Row::micros;
            case LandedColumns.SOURCE + ".name" -> row -> row.record().place().source();
            case LandedColumns.SOURCE + ".partition" ->
                row -> row.record().place().partition().stream()
                        .boxed()
                        .findAny()
                        .orElse(null);
            default -> throw new ValidationException("it cannot be partitioned by %s", schema.findColumnName(id));
        };
    }

    /** Returns where the value starts that some keys lead to. Of a repeated key the last counts, as in a column. */
    private static int find(RawRecord record, List<String> keys) {
        byte[] json = record.bytes();
        int value = record.from();
        for (String wanted : keys) {
            int key = value == JsonBytes.NONE || json[value] != '{' ? JsonBytes.NONE : JsonBytes.first(json, value);
            value = JsonBytes.NONE;
            for (; key != JsonBytes.NONE; key = JsonBytes.next(json, JsonBytes.valueOf(json, key))) {
                value = JsonBytes.text(json, key).equals(wanted) ? JsonBytes.valueOf(json, key) : value;
            }
        }
        return value;
    }

    Map<PartitionKey, List<Row>> group(List<Row> rows) {
        Map<PartitionKey, List<Row>> groups = new LinkedHashMap<>();
        List<Row> group = null;
        for (Row row : rows) {
            for (int i = 0; i < fields.size(); i++) {
                Object value = fields.get(i).apply(row);
                if (!Objects.equals(value, key.get(i, Object.class))) {
                    key.set(i, value);
                    group = null;
                }
            }
            group = group != null ? group : groups.computeIfAbsent(key.copy(), unused -> new ArrayList<>());
            group.add(row);
        }
        return groups;
    }
}
