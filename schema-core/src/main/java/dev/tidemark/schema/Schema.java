package dev.tidemark.schema;

import dev.tidemark.text.JsonText;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * Everything seen at one path and below it. The schema of a stream is the schema at {@code $}.
 *
 * <p>The highest kind seen is the {@linkplain #type() type}. The other kinds are kept with their own sub-paths, so one
 * schema can have both {@linkplain #fields() fields} and an {@linkplain #element() element}. Schemas are immutable and
 * safe to share between threads. Equality ignores the order of fields.
 */
public final class Schema {
    private static final Schema EMPTY = builder().build();

    final int kindBits;
    final @Nullable Kind pin;
    final TypeDetail detail;
    final List<Field> fields;
    final @Nullable Schema mapValue;
    final @Nullable Schema element;
    final int requiredFields;
    // The halves of its Fingerprint, kept in place so that comparing them follows no pointer.
    final long highPrint;
    final long lowPrint;
    final FieldPrints fieldPrints;
    private final Map<String, Field> fieldsByName;
    private final int hash;

    private Schema(Builder builder) {
        int mapBits = KindSet.bit(Kind.MAP) | (builder.pin == Kind.MAP ? KindSet.bit(Kind.STRUCT) : 0);
        boolean map = (builder.kindBits & mapBits) != 0;
        pin = map && builder.pin == Kind.STRUCT ? null : builder.pin;
        boolean opaque = pin == Kind.STRING;
        kindBits = map ? (builder.kindBits & ~KindSet.bit(Kind.STRUCT)) | KindSet.bit(Kind.MAP) : builder.kindBits;
        detail = builder.detail.code() == 0 && !has(Kind.DECIMAL) ? builder.detail : builder.detail.of(kinds());
        fieldsByName = opaque || map || builder.fields.isEmpty() ? Map.of() : new HashMap<>(builder.fields);
        fields = fieldsByName.isEmpty() ? List.of() : List.copyOf(builder.fields.values());
        requiredFields = (int) fields.stream().filter(Field::required).count();
        mapValue = opaque || !map ? null : SchemaMerge.pool(builder.mapValue, builder.fields.values());
        element = opaque ? null : builder.element;
        hash = Objects.hash(kindBits, KindSet.bit(type()), hashInAnyOrder(fields), mapValue, element);
        fieldPrints = fields.isEmpty() ? FieldPrints.NONE : new FieldPrints(fields.size());
        Fingerprint print = new Fingerprint(this);
        highPrint = print.high;
        lowPrint = print.low;
    }

    /**
     * Avoids {@code Field.hashCode}: the JVM links a record's generated method on the first call, which would take a
     * tenth of a short run.
     */
    private static int hashInAnyOrder(List<Field> fields) {
        int sum = 0;
        for (Field field : fields) {
            sum += field.name().hashCode() * (2 * field.schema().hash + 1) + (field.required() ? 1 : 0);
        }
        return sum;
    }

    /** Returns the schema of no records, which changes nothing in a merge. */
    public static Schema empty() {
        return EMPTY;
    }

    /** Returns a schema with these kinds and nothing known below them. */
    public static Schema of(Kind... kinds) {
        Builder builder = builder();
        for (Kind kind : kinds) {
            builder.kind(kind);
        }
        return builder.build();
    }

    public static Builder builder() {
        return new Builder();
    }

    /** Returns the pinned type if there is one, else the highest kind seen. */
    public Kind type() {
        return pin != null ? pin : KindSet.highest(kindBits);
    }

    /** Returns the type with its size, if one was declared: {@code decimal(10,2)}. */
    public String typeName() {
        return detail.nameOf(type());
    }

    public TypeDetail detail() {
        return detail;
    }

    /** Returns every kind seen, lowest first, {@link Kind#NULL} included. */
    public Set<Kind> kinds() {
        return new KindSet(kindBits);
    }

    public boolean has(Kind kind) {
        return (kindBits & KindSet.bit(kind)) != 0;
    }

    public boolean isNullable() {
        return has(Kind.NULL);
    }

    /** Returns whether values of a kind fit the type: null, the type itself, a narrower number, or anything hinted as text. */
    public boolean fits(Kind kind) {
        Kind type = type();
        if (kind == Kind.NULL || kind == type || pin == Kind.STRING) {
            return true;
        }
        if (pin != null && pin.isDateOrTimestamp()) {
            return kind == Kind.STRING
                    ? detail.spellings().stream().allMatch(spelling -> spelling.fits(type))
                    : kind == Kind.TIMESTAMP_NTZ && pin == Kind.TIMESTAMP;
        }
        // The scanner never reports a byte, a short or a float, so byte and short accept integers, and float accepts
        // doubles.
        Kind widest = switch (type) {
            case BYTE, SHORT -> Kind.INTEGER;
            case FLOAT -> Kind.DOUBLE;
            default -> type;
        };
        return kind.isNumber() && type.isNumber() && kind.compareTo(widest) <= 0;
    }

    /** Returns whether a hint fixed the type. A path pinned to {@code string} has no sub-paths. */
    public boolean isPinned() {
        return pin != null;
    }

    /** Returns the fields of the structs seen here, in first-seen order. A map has none. */
    public List<Field> fields() {
        return fields;
    }

    public Optional<Field> field(String name) {
        return Optional.ofNullable(fieldOrNull(name));
    }

    /** Returns the schema of the map's values, unless this is not a map or every map was empty. */
    public Optional<Schema> mapValue() {
        return Optional.ofNullable(mapValue);
    }

    /** Returns the schema of the array's elements, unless no array was seen or every array was empty. */
    public Optional<Schema> element() {
        return Optional.ofNullable(element);
    }

    /** Returns the schema at a path, counted from this one. */
    public Optional<Schema> at(SchemaPath path) {
        Optional<Schema> found = Optional.of(this);
        for (SchemaPath step : path.steps()) {
            found = switch (step.step()) {
                case ROOT -> found;
                case FIELD -> found.flatMap(parent -> parent.field(step.name())).map(Field::schema);
                case MAP_VALUE -> found.flatMap(Schema::mapValue);
                case ELEMENT -> found.flatMap(Schema::element);
            };
        }
        return found;
    }

    /** Visits this schema and every path below it: a path, then its fields, its map value and its element. */
    public void walk(Visitor visitor) {
        walk(SchemaPath.root(), null, visitor);
    }

    private void walk(SchemaPath path, @Nullable Field field, Visitor visitor) {
        visitor.visit(path, this, field);
        for (Field child : fields) {
            child.schema().walk(path.field(child.name()), child, visitor);
        }
        if (mapValue != null) {
            mapValue.walk(path.mapValue(), null, visitor);
        }
        if (element != null) {
            element.walk(path.element(), null, visitor);
        }
    }

    /**
     * Returns the least schema that holds the records of both. This schema's fields keep their order, and new ones
     * follow. When the other adds nothing, the result is this very object. The merge is associative, commutative and
     * idempotent.
     */
    public Schema merge(Schema other) {
        return SchemaMerge.merge(this, other);
    }

    /** Returns what changed from this schema to a later one. The diff is empty exactly when they are equal. */
    public SchemaDiff diff(Schema later) {
        return new SchemaDiff(this, later, ChangeFinder.between(this, later));
    }

    /** Returns the {@code tree} form. */
    public String toTree() {
        return TreeFormat.of(this);
    }

    /** Returns the {@code tree} form, with a remark of one line in a column beside each path that is given one. */
    public String toTree(BiFunction<SchemaPath, Schema, String> remarks) {
        return TreeFormat.of(this, remarks);
    }

    @Nullable
    Field fieldOrNull(String name) {
        return fieldsByName.get(name);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        if (this == other) {
            return true;
        }
        if (!(other instanceof Schema that)
                || hash != that.hash
                || kindBits != that.kindBits
                || type() != that.type()
                || detail.code() != that.detail.code()
                || fields.size() != that.fields.size()) {
            return false;
        }
        // A plain loop keeps the stack shallow on deep schemas.
        for (Field field : fields) {
            Field twin = that.fieldOrNull(field.name());
            if (twin == null
                    || twin.required() != field.required()
                    || !field.schema().equals(twin.schema())) {
                return false;
            }
        }
        return Objects.equals(mapValue, that.mapValue) && Objects.equals(element, that.element);
    }

    @Override
    public int hashCode() {
        return hash;
    }

    @Override
    public String toString() {
        return toTree();
    }

    /** Receives each path of a {@linkplain #walk walk}. */
    @FunctionalInterface
    public interface Visitor {
        /** Visits one path; {@code field} is null at the root, at a map's value and at an array's element. */
        void visit(SchemaPath path, Schema schema, @Nullable Field field);
    }

    /** Builds a schema by hand. If it is given both fields and a map, the fields are merged into the map's value. */
    public static final class Builder {
        private final Map<String, Field> fields = new LinkedHashMap<>();
        private int kindBits;
        private TypeDetail detail = TypeDetail.NONE;
        private @Nullable Kind pin;
        private @Nullable Schema mapValue;
        private @Nullable Schema element;

        private Builder() {}

        /** Adds a kind that was seen. */
        public Builder kind(Kind kind) {
            kindBits |= KindSet.bit(kind);
            return this;
        }

        /** Merges a detail into those given so far. Its parts that concern none of the kinds are dropped. */
        public Builder detail(TypeDetail more) {
            detail = detail.merge(more);
            return this;
        }

        /** Fixes the type, whatever kinds were seen. */
        public Builder pin(Kind type) {
            pin = type;
            return this;
        }

        /**
         * Adds a field, and with it the kind {@code struct}.
         *
         * @throws IllegalArgumentException if the name is taken
         */
        public Builder field(String name, Schema schema, boolean required) {
            if (fields.putIfAbsent(name, new Field(name, schema, required)) != null) {
                throw new IllegalArgumentException("the field " + JsonText.quote(name) + " is declared twice");
            }
            return kind(Kind.STRUCT);
        }

        /** Sets the schema of the map's values, and with it the kind {@code map}. */
        public Builder mapValue(Schema schema) {
            mapValue = schema;
            return kind(Kind.MAP);
        }

        /** Sets the schema of the array's elements, and with it the kind {@code array}. */
        public Builder element(Schema schema) {
            element = schema;
            return kind(Kind.ARRAY);
        }

        public Schema build() {
            return new Schema(this);
        }
    }
}
