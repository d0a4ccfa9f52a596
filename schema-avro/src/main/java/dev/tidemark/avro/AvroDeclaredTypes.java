package dev.tidemark.avro;

import static java.util.Objects.requireNonNull;

import dev.tidemark.schema.SchemaPath;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;

/** Spells out the Avro types that plain JSON does not tell apart: logical types, enums, fixed and bytes. */
final class AvroDeclaredTypes {
    private AvroDeclaredTypes() {}

    /** {@code structure} is the same schema as {@link AvroImport} reads it, which bounds the paths. */
    static Map<SchemaPath, String> of(Schema root, dev.tidemark.schema.Schema structure) {
        Map<SchemaPath, List<Schema>> types = new HashMap<>();
        Map<SchemaPath, String> words = new LinkedHashMap<>();
        structure.walk((path, at, field) -> {
            List<Schema> branches = path.parent()
                    .map(parent -> requireNonNull(types.get(parent)).stream().flatMap(type -> child(type, path)))
                    .orElseGet(() -> Stream.of(root))
                    .flatMap(type -> type.isUnion() ? type.getTypes().stream() : Stream.of(type))
                    .distinct()
                    .toList();
            types.put(path, branches);
            if (branches.stream()
                    .anyMatch(type ->
                            !describe(type).equals(type.getType().getName()) || type.getType() == Schema.Type.BYTES)) {
                words.put(
                        path,
                        branches.stream()
                                .map(AvroDeclaredTypes::describe)
                                .distinct()
                                .collect(Collectors.joining(" | ")));
            }
        });
        return words;
    }

    private static Stream<Schema> child(Schema type, SchemaPath path) {
        return switch (type.getType()) {
            case RECORD ->
                path.step() == SchemaPath.Step.FIELD
                        ? Stream.ofNullable(type.getField(path.name())).map(Schema.Field::schema)
                        : Stream.empty();
            case ARRAY -> path.step() == SchemaPath.Step.ELEMENT ? Stream.of(type.getElementType()) : Stream.empty();
            case MAP -> path.step() == SchemaPath.Step.MAP_VALUE ? Stream.of(type.getValueType()) : Stream.empty();
            default -> Stream.empty();
        };
    }

    private static String describe(Schema type) {
        String plain = switch (type.getType()) {
            case ENUM -> "enum " + type.getName() + " {" + String.join(", ", type.getEnumSymbols()) + "}";
            case FIXED -> "fixed " + type.getName() + "(" + type.getFixedSize() + ")";
            default -> type.getType().getName();
        };
        String logical = type.getLogicalType() instanceof LogicalTypes.Decimal decimal
                ? "decimal(" + decimal.getPrecision() + "," + decimal.getScale() + ")"
                : type.getProp("logicalType");
        return logical == null ? plain : plain + " as " + logical;
    }
}
