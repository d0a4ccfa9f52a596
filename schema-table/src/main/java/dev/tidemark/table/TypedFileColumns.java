package dev.tidemark.table;

import dev.tidemark.column.Column;
import dev.tidemark.column.ColumnType;
import dev.tidemark.column.ColumnType.ArrayOf;
import dev.tidemark.column.ColumnType.MapOf;
import dev.tidemark.column.ColumnType.Scalar;
import dev.tidemark.column.ColumnType.Struct;
import dev.tidemark.column.Family;
import dev.tidemark.export.Warning;
import dev.tidemark.schema.Field;
import dev.tidemark.schema.Kind;
import dev.tidemark.schema.Schema;
import dev.tidemark.schema.SchemaPath;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Takes out of a plan what only JSON allows. There, a column of text reads any value. Parquet and Avro store each value
 * as its type, so such a column would fail every query that names it.
 */
final class TypedFileColumns {
    private TypedFileColumns() {}

    static ColumnPlan restrict(ColumnPlan plan, Schema schema, List<Column> existing, TableDialect dialect) {
        Map<String, List<Field>> fields = byName(List.of(schema), dialect);
        List<Column> columns = new ArrayList<>();
        List<Warning> warnings = new ArrayList<>(plan.warnings());
        List<Warning> refusals = new ArrayList<>(plan.refusals());
        for (int place = 0; place < plan.columns().size(); place++) {
            Column column = plan.columns().get(place);
            List<Field> own = fields.getOrDefault(dialect.nameOfColumn(column.name()), List.of());
            Optional<String> fault = fault(column.type(), schemasOf(own), dialect);
            if (fault.isEmpty()) {
                columns.add(column);
                continue;
            }
            List<SchemaPath> paths = own.stream()
                    .map(field -> SchemaPath.root().field(field.name()))
                    .toList();
            warnings.removeIf(warning -> warning.path().steps().stream().anyMatch(paths::contains));
            boolean isNew = place >= existing.size();
            refusals.add(new Warning(paths.get(0), (isNew ? "is left out: " : "stays as it is: ") + fault.get()));
            if (!isNew) {
                columns.add(existing.get(place));
            }
        }
        return new ColumnPlan(columns, warnings, refusals);
    }

    /** Says why a type does not read some paths. They are several where names differ only in case. */
    private static Optional<String> fault(ColumnType type, List<Schema> paths, TableDialect dialect) {
        Set<Family> families = paths.stream()
                .flatMap(path -> path.kinds().stream())
                .filter(kind -> kind != Kind.NULL)
                .map(Family::of)
                .collect(Collectors.toSet());
        if (families.size() > 1) {
            return Optional.of("the files give it types that no one column reads; 'tidemark infer' names them");
        }
        if (type instanceof ArrayOf array) {
            return fault(
                    array.element(),
                    paths.stream().flatMap(path -> path.element().stream()).toList(),
                    dialect);
        }
        if (type instanceof MapOf map) {
            return fault(
                    map.value(),
                    paths.stream().flatMap(path -> path.mapValue().stream()).toList(),
                    dialect);
        }
        if (type instanceof Struct struct) {
            Map<String, List<Field>> fields = byName(paths, dialect);
            for (Column field : struct.fields()) {
                List<Field> own = fields.getOrDefault(dialect.nameOfColumn(field.name()), List.of());
                Optional<String> fault = fault(field.type(), schemasOf(own), dialect);
                if (fault.isPresent()) {
                    return fault;
                }
            }
        }
        return type.equals(Scalar.STRING) && families.stream().anyMatch(Family::isContainer)
                ? Optional.of("the catalog cannot declare its type")
                : Optional.empty();
    }

    private static Map<String, List<Field>> byName(List<Schema> structs, TableDialect dialect) {
        return structs.stream()
                .flatMap(struct -> struct.fields().stream())
                .collect(Collectors.groupingBy(field -> dialect.nameOf(field.name())));
    }

    private static List<Schema> schemasOf(List<Field> fields) {
        return fields.stream().map(Field::schema).toList();
    }
}
