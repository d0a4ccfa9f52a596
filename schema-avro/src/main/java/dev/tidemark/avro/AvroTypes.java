package dev.tidemark.avro;

import static org.apache.avro.Schema.Type.BOOLEAN;
import static org.apache.avro.Schema.Type.BYTES;
import static org.apache.avro.Schema.Type.DOUBLE;
import static org.apache.avro.Schema.Type.FLOAT;
import static org.apache.avro.Schema.Type.INT;
import static org.apache.avro.Schema.Type.LONG;
import static org.apache.avro.Schema.Type.NULL;
import static org.apache.avro.Schema.Type.STRING;

import dev.tidemark.column.Comment;
import dev.tidemark.column.SchemaComments;
import dev.tidemark.export.Warning;
import dev.tidemark.note.Note;
import dev.tidemark.schema.Field;
import dev.tidemark.schema.Kind;
import dev.tidemark.schema.Schema;
import dev.tidemark.schema.SchemaPath;
import dev.tidemark.schema.TypeDetail;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.avro.JsonProperties;
import org.apache.avro.LogicalType;
import org.apache.avro.LogicalTypes;
import org.jspecify.annotations.Nullable;

/** Maps each path's kinds to the branches of an Avro union. */
final class AvroTypes {
    /** One level of data takes up to four levels of JSON in an Avro schema, and Avro's parser stops at 1,000. */
    private static final int MAX_DEPTH = 100;

    private final String rootName;
    private final @Nullable String namespace;
    private final Map<SchemaPath, Comment> docs;
    private final List<Warning> warnings;
    private final AvroNames recordNames = new AvroNames();

    private AvroTypes(String fullName, Map<SchemaPath, Comment> docs, List<Warning> warnings) {
        int dot = fullName.lastIndexOf('.');
        this.rootName = recordNames.claim(fullName.substring(dot + 1));
        this.namespace = dot < 0 ? null : fullName.substring(0, dot);
        this.docs = docs;
        this.warnings = warnings;
    }

    static org.apache.avro.Schema of(
            Schema schema, Map<SchemaPath, Note> notes, String fullName, List<Warning> warnings) {
        Schema records = schema.kinds().isEmpty() ? Schema.of(Kind.STRUCT) : schema;
        Map<SchemaPath, Comment> docs = SchemaComments.onFields(schema, notes);
        if (schema.has(Kind.MAP) && docs.containsKey(SchemaPath.root())) {
            warnings.add(new Warning(SchemaPath.root(), "its note is left out, since an Avro map has no doc"));
        }
        return new AvroTypes(fullName, docs, warnings).type(records, RecordNamePath.ROOT, false);
    }

    private org.apache.avro.Schema type(Schema schema, RecordNamePath place, boolean optional) {
        Set<Kind> kinds = branches(schema);
        boolean unseen = schema.kinds().isEmpty() && !schema.isPinned();
        if (optional || unseen) {
            kinds.add(Kind.NULL);
        }
        if (place.depth() >= MAX_DEPTH && kinds.removeAll(EnumSet.range(Kind.ARRAY, Kind.MAP))) {
            warn(place, "objects and arrays here are JSON text: they lie too deep for Avro's parser");
            kinds.add(Kind.STRING);
        }
        if (unseen) {
            warn(place, "no value has been seen, so its type is null");
        }
        if (schema.isPinned() && schema.type().isDateOrTimestamp() && kinds.contains(Kind.STRING)) {
            warn(
                    place,
                    "is hinted as " + schema.type() + ", but not every string there is one, so string stays beside it");
        }
        // A union may hold each stored type once, so a date and an int cannot both be in it. The higher kind stays.
        Map<org.apache.avro.Schema.Type, org.apache.avro.Schema> byStoredType = new LinkedHashMap<>();
        for (Kind kind : kinds) {
            org.apache.avro.Schema branch = branch(kind, schema, place);
            if (byStoredType.put(branch.getType(), branch) != null) {
                warn(
                        place,
                        "holds " + kind + " and another kind that Avro stores as "
                                + branch.getType().getName() + "; a union can have only one, so it has " + kind);
            }
        }
        List<org.apache.avro.Schema> union = List.copyOf(byStoredType.values());
        return union.size() == 1 ? union.get(0) : org.apache.avro.Schema.createUnion(union);
    }

    /**
     * Returns the kinds that become the union's branches. A kind is dropped only in favour of one that Avro promotes it
     * to without loss, or that a type hint asks for. So long stays beside decimal, which is bytes to Avro, and both
     * stay beside double.
     */
    private static Set<Kind> branches(Schema schema) {
        Set<Kind> kinds = EnumSet.noneOf(Kind.class);
        kinds.addAll(schema.kinds());
        if (schema.isPinned()) {
            Kind pin = schema.type();
            Kind widest = pin == Kind.FLOAT ? Kind.DOUBLE : pin;
            kinds.removeIf(kind -> pin == Kind.STRING
                    ? kind != Kind.NULL
                    : pin.isNumber() && kind.isNumber() && kind.compareTo(widest) <= 0);
            kinds.removeIf(kind -> pin.isDateOrTimestamp() && kind != Kind.NULL && schema.fits(kind));
            kinds.add(pin);
        }
        if (kinds.removeAll(EnumSet.of(Kind.BYTE, Kind.SHORT))) {
            kinds.add(Kind.INTEGER);
        }
        if (kinds.contains(Kind.LONG) || kinds.contains(Kind.DOUBLE)) {
            kinds.remove(Kind.INTEGER);
        }
        if (kinds.contains(Kind.DOUBLE)) {
            kinds.remove(Kind.FLOAT);
        }
        if (kinds.contains(Kind.MAP) && kinds.remove(Kind.STRUCT) && !schema.has(Kind.MAP)) {
            // A hint says map, but the fields have not been merged into one value type, so keep the struct.
            kinds.remove(Kind.MAP);
            kinds.add(Kind.STRUCT);
        }
        return kinds;
    }

    /**
     * Returns the Avro type for one kind. An array or map that has only been seen empty gets the element type null,
     * since the JavaScript library avsc refuses an empty union. Later versions must be able to read that, and a schema
     * does not record whether it began so. Therefore every array's elements are nullable, and so are the values of a
     * map declared by a hint, which is the only kind of map that can have been empty.
     */
    private org.apache.avro.Schema branch(Kind kind, Schema schema, RecordNamePath place) {
        TypeDetail size = schema.has(Kind.DECIMAL) ? schema.detail() : TypeDetail.WHOLE_DECIMAL;
        int seconds = schema.detail().secondDigits() == 0 ? 6 : schema.detail().secondDigits();
        String unit = seconds <= 3 ? "millis" : seconds <= 6 ? "micros" : "nanos";
        return switch (kind) {
            case NULL -> org.apache.avro.Schema.create(NULL);
            case BOOLEAN -> org.apache.avro.Schema.create(BOOLEAN);
            case BYTE, SHORT, INTEGER -> org.apache.avro.Schema.create(INT);
            case LONG -> org.apache.avro.Schema.create(LONG);
            case DECIMAL -> on(BYTES, LogicalTypes.decimal(size.precision(), size.scale()));
            case FLOAT -> org.apache.avro.Schema.create(FLOAT);
            case DOUBLE -> org.apache.avro.Schema.create(DOUBLE);
            case STRING -> org.apache.avro.Schema.create(STRING);
            case TIME -> seconds <= 3 ? on(INT, LogicalTypes.timeMillis()) : on(LONG, LogicalTypes.timeMicros());
            case DATE -> on(INT, LogicalTypes.date());
            // These go by name, since the Avro on Spark's class path lacks the types of nanoseconds.
            case TIMESTAMP_NTZ -> on(LONG, new LogicalType("local-timestamp-" + unit));
            case TIMESTAMP -> on(LONG, new LogicalType("timestamp-" + unit));
            case UUID -> on(STRING, LogicalTypes.uuid());
            case BINARY -> org.apache.avro.Schema.create(BYTES);
            case ARRAY ->
                org.apache.avro.Schema.createArray(
                        type(schema.element().orElse(Schema.empty()), place.element(), true));
            case MAP ->
                org.apache.avro.Schema.createMap(
                        type(schema.mapValue().orElse(Schema.empty()), place.mapValue(), schema.isPinned()));
            case STRUCT -> record(schema, place);
        };
    }

    private static org.apache.avro.Schema on(org.apache.avro.Schema.Type stored, LogicalType meaning) {
        return meaning.addToSchema(org.apache.avro.Schema.create(stored));
    }

    private org.apache.avro.Schema record(Schema schema, RecordNamePath place) {
        String recordName = place.depth() == 0 ? rootName : recordNames.claim(place.recordName());
        AvroNames names = new AvroNames();
        List<org.apache.avro.Schema.Field> fields = new ArrayList<>();
        for (Field field : schema.fields()) {
            String name = names.claim(AvroNames.spell(field.name()));
            RecordNamePath child = place.field(field.name());
            if (!name.equals(field.name())) {
                warn(child, "is named " + name + ", with the key in the property " + AvroExport.KEY_PROPERTY);
            }
            boolean nullable = !field.required() || field.schema().isNullable();
            org.apache.avro.Schema.Field avro = new org.apache.avro.Schema.Field(
                    name,
                    type(field.schema(), child, nullable),
                    doc(child),
                    nullable ? JsonProperties.NULL_VALUE : null);
            if (!name.equals(field.name())) {
                avro.addProp(AvroExport.KEY_PROPERTY, field.name());
            }
            fields.add(avro);
        }
        return org.apache.avro.Schema.createRecord(
                recordName, place.depth() == 0 ? doc(place) : null, namespace, false, fields);
    }

    private @Nullable String doc(RecordNamePath place) {
        Comment comment = docs.get(place.path());
        return comment == null ? null : comment.text();
    }

    private void warn(RecordNamePath place, String message) {
        warnings.add(new Warning(place.path(), message));
    }
}
