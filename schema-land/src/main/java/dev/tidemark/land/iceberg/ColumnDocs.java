package dev.tidemark.land.iceberg;

import dev.tidemark.note.Note;
import dev.tidemark.schema.SchemaPath;
import dev.tidemark.table.CommentPlan;
import dev.tidemark.table.TableState;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiFunction;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;

/** Makes notes the docs of a table's columns, by the rules that every catalog's comments follow. */
final class ColumnDocs {
    private ColumnDocs() {}

    /** Returns the table with its docs in line with the notes, which is the same table if they are. */
    static TableMetadata apply(TableMetadata table, Map<SchemaPath, Note> notes) {
        if (notes.isEmpty() && !table.properties().containsKey(CommentPlan.MARKS_PROPERTY)) {
            return table;
        }
        Schema schema = table.schema();
        Map<SchemaPath, String> docs = new HashMap<>();
        withDocs(schema.asStruct(), SchemaPath.root(), (path, doc) -> {
            docs.put(path, doc);
            return doc;
        });
        CommentPlan plan = CommentPlan.of(
                notes,
                new TableState(
                        IcebergTypes.columns(schema.columns()),
                        List.of(),
                        null,
                        table.properties(),
                        docs,
                        false,
                        IcebergDialect.INSTANCE));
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
