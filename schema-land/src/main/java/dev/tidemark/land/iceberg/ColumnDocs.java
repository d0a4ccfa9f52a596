package dev.tidemark.land.iceberg;

import dev.tidemark.note.Note;
import dev.tidemark.schema.SchemaPath;
import dev.tidemark.schema.SchemaPath.Step;
import dev.tidemark.table.CommentPlan;
import dev.tidemark.table.TableState;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;

/** Makes notes the docs of a table's columns, by the rules that every catalog's comments follow. */
final class ColumnDocs {
    private ColumnDocs() {}

    /** Returns the table with its docs in line with the notes, which is the same table if they are. */
    static TableMetadata apply(TableMetadata table, Map<SchemaPath, Note> notes, IcebergDialect dialect) {
        if (notes.isEmpty() && !table.properties().containsKey(CommentPlan.MARKS_PROPERTY)) {
            return table;
        }
        Schema schema = table.schema();
        TableLayout layout = TableLayout.of(table);
        Map<SchemaPath, String> docs = new HashMap<>();
        withDocs(schema.asStruct(), SchemaPath.root(), (path, doc) -> {
            docs.put(path, doc);
            return doc;
        });
        CommentPlan plan = CommentPlan.of(
                byColumn(notes, layout),
                new TableState(
                        IcebergTypes.columns(layout.dataColumns()),
                        List.of(),
                        null,
                        table.properties(),
                        docs,
                        false,
                        dialect));
        if (plan.isEmpty()) {
            return table;
        }
        TableMetadata.Builder changed = TableMetadata.buildFrom(table);
        if (!plan.ofColumns().isEmpty()) {
            Type documented = withDocs(schema.asStruct(), SchemaPath.root(), plan.ofColumns()::getOrDefault);
            changed.setCurrentSchema(
                    new Schema(documented.asStructType().fields(), schema.identifierFieldIds()), table.lastColumnId());
        }
        plan.ofProperties().forEach((key, value) -> {
            if (value.isEmpty()) {
                changed.removeProperties(Set.of(key));
            } else {
                changed.setProperties(Map.of(key, value));
            }
        });
        return changed.build();
    }

    /** Puts each note on the path of every column that reads its key, since a column need not be named for that. */
    private static Map<SchemaPath, Note> byColumn(Map<SchemaPath, Note> notes, TableLayout layout) {
        Map<SchemaPath, Note> placed = new LinkedHashMap<>();
        Type root = Types.StructType.of(layout.dataColumns());
        notes.forEach((path, note) -> placesOf(path.steps(), root, SchemaPath.root(), layout)
                .forEach(place -> placed.putIfAbsent(place, note)));
        return placed;
    }

    private static Stream<SchemaPath> placesOf(
            List<SchemaPath> steps, Type type, SchemaPath reached, TableLayout layout) {
        if (steps.isEmpty()) {
            return Stream.of(reached);
        }
        SchemaPath step = steps.get(0);
        List<SchemaPath> rest = steps.subList(1, steps.size());
        if (step.step() == Step.ELEMENT && type.isListType()) {
            return placesOf(rest, type.asListType().elementType(), reached.element(), layout);
        }
        if (step.step() == Step.MAP_VALUE && type.isMapType()) {
            return placesOf(rest, type.asMapType().valueType(), reached.mapValue(), layout);
        }
        if (step.step() != Step.FIELD || !type.isStructType()) {
            // The rest of the path is inside the column, as in JSON text, and the plan decides where that note goes.
            SchemaPath inside = switch (step.step()) {
                case ELEMENT -> reached.element();
                case MAP_VALUE -> reached.mapValue();
                default -> reached.field(step.name());
            };
            return placesOf(rest, Types.StringType.get(), inside, layout);
        }
        return type.asStructType().fields().stream()
                .filter(field -> layout.keyOf(field).equals(step.name()))
                .flatMap(field -> placesOf(rest, field.type(), reached.field(field.name()), layout));
    }

    /** Gives each field the doc that a function makes of its path and its old doc. An empty one stands for none. */
    private static Type withDocs(Type type, SchemaPath path, BiFunction<SchemaPath, String, String> docs) {
        if (type.isListType() || type.isMapType()) {
            SchemaPath inner = type.isListType() ? path.element() : path.mapValue();
            return IcebergTypes.withInner(type, old -> withDocs(old, inner, docs));
        }
        if (!type.isStructType()) {
            return type;
        }
        List<NestedField> fields = new ArrayList<>();
        for (NestedField field : type.asStructType().fields()) {
            String doc = docs.apply(path.field(field.name()), Objects.requireNonNullElse(field.doc(), ""));
            fields.add(NestedField.from(field)
                    .withDoc(doc.isEmpty() ? null : doc)
                    .ofType(withDocs(field.type(), path.field(field.name()), docs))
                    .build());
        }
        return Types.StructType.of(fields);
    }
}
