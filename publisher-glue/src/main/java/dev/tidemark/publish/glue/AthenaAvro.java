package dev.tidemark.publish.glue;

import static org.apache.avro.Schema.Type.ARRAY;
import static org.apache.avro.Schema.Type.FIXED;
import static org.apache.avro.Schema.Type.MAP;
import static org.apache.avro.Schema.Type.RECORD;

import dev.tidemark.export.Warning;
import dev.tidemark.schema.Field;
import dev.tidemark.schema.Kind;
import dev.tidemark.schema.Schema;
import dev.tidemark.schema.SchemaPath;
import dev.tidemark.schema.TypeDetail;
import java.util.List;
import java.util.function.Consumer;

/**
 * What Athena makes of Avro's logical types. It knows dates, {@code timestamp-millis} and decimals in {@code bytes}, and
 * gives any other as the type that stores it. A column that was declared otherwise would fail or be misread.
 */
final class AthenaAvro {
    private final Consumer<Warning> warnings;

    private AthenaAvro(Consumer<Warning> warnings) {
        this.warnings = warnings;
    }

    /** Returns the schema with the stored type in place of each logical one that Athena passes over. */
    @SuppressWarnings("deprecation") // No other call that leaves names unchecked is in both Avro 1.11 and 1.12.
    static Schema asRead(Schema schema, String avroSchema, Consumer<Warning> warnings) {
        return new AthenaAvro(warnings)
                .read(SchemaPath.root(), schema, org.apache.avro.Schema.parse(avroSchema, false));
    }

    private Schema read(SchemaPath path, Schema schema, org.apache.avro.Schema declared) {
        List<org.apache.avro.Schema> branches = declared.isUnion()
                ? declared.getTypes().stream()
                        .filter(branch -> !branch.isNullable())
                        .toList()
                : List.of(declared);
        if (branches.size() != 1) {
            return schema;
        }
        org.apache.avro.Schema avro = branches.get(0);
        Schema.Builder read = Schema.builder();
        if (schema.isPinned()) {
            read.pin(schema.type());
        }
        if (avro.getType() == RECORD || avro.getType() == ARRAY || avro.getType() == MAP) {
            schema.kinds().forEach(read::kind);
            addParts(path, schema, avro, read);
            return read.detail(schema.detail()).build();
        }
        String logical = String.valueOf(avro.getProp("logicalType"));
        boolean isNumber = logical.contains("timestamp") && !logical.equals("timestamp-millis");
        boolean isBytes = logical.equals("decimal") && avro.getType() == FIXED;
        if (!isNumber && !isBytes) {
            return schema;
        }
        warnings.accept(new Warning(
                path,
                isNumber
                        ? "is a bigint, since Athena reads Avro's " + logical + " as the number that stores it"
                        : "is binary, since Athena reads a decimal in Avro's fixed as the bytes that store it"));
        return Schema.builder()
                .kind(isNumber ? Kind.LONG : Kind.BINARY)
                .detail(TypeDetail.DECLARED)
                .build();
    }

    private void addParts(SchemaPath path, Schema schema, org.apache.avro.Schema avro, Schema.Builder read) {
        for (Field field : schema.fields()) {
            org.apache.avro.Schema.Field own = avro.getType() == RECORD ? avro.getField(field.name()) : null;
            read.field(
                    field.name(),
                    own == null ? field.schema() : read(path.field(field.name()), field.schema(), own.schema()),
                    field.required());
        }
        schema.element()
                .map(element ->
                        avro.getType() == ARRAY ? read(path.element(), element, avro.getElementType()) : element)
                .ifPresent(read::element);
        schema.mapValue()
                .map(value -> avro.getType() == MAP ? read(path.mapValue(), value, avro.getValueType()) : value)
                .ifPresent(read::mapValue);
    }
}
