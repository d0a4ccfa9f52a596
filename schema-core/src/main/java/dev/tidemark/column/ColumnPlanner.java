package dev.tidemark.column;

import dev.tidemark.column.ColumnType.ArrayOf;
import dev.tidemark.column.ColumnType.MapOf;
import dev.tidemark.column.ColumnType.Scalar;
import dev.tidemark.column.ColumnType.Struct;
import dev.tidemark.schema.Field;
import dev.tidemark.schema.Kind;
import dev.tidemark.schema.Schema;
import dev.tidemark.schema.SchemaPath;
import dev.tidemark.schema.SchemaPath.Step;
import dev.tidemark.text.JsonText;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Chooses the columns and types with which an engine reads a schema's records.
 *
 * <p>{@link #columns} plans from nothing. The other methods are its parts, for a caller that starts from a table's
 * columns, so that what it adds to them follows the same rules.
 */
public final class ColumnPlanner {
    /** Hive cannot return a row nested deeper than 153, where a map counts twice. */
    private static final int MAX_DEPTH = 100;

    private final Dialect dialect;
    private final Conflicts conflicts;
    private final Listener listener;

    /** Is told what the columns do not express, with the kinds at that path, if any, whose values will not read. */
    public interface Listener {
        void warn(SchemaPath path, String message, Set<Kind> unreadable);
    }

    /** Chooses a field's type, given the one that it has, if any. Null means that there is no type to give it yet. */
    public interface Typing {
        @Nullable
        ColumnType of(SchemaPath path, Schema schema, @Nullable ColumnType existing);
    }

    public ColumnPlanner(Dialect dialect, Conflicts conflicts, Listener listener) {
        this.dialect = dialect;
        this.conflicts = conflicts;
        this.listener = listener;
    }

    public Conflicts conflicts() {
        return conflicts;
    }

    public List<Column> columns(Schema records) {
        return newFields(SchemaPath.root(), topFields(records));
    }

    /** Returns the fields of the records that can be columns, and warns if there are none. */
    public List<Field> topFields(Schema records) {
        if (records.has(Kind.MAP)) {
            warn(SchemaPath.root(), "the records are maps, whose keys are data and cannot be columns");
            return List.of();
        }
        if (records.fields().isEmpty()) {
            warn(SchemaPath.root(), "the records have no fields to make columns of");
        }
        return records.fields();
    }

    /** Returns the existing columns, in their places and under their names, then one for each other field that can have one. */
    public List<Column> fields(SchemaPath parent, List<Field> fields, List<Column> existing, Typing typing) {
        List<Column> columns = new ArrayList<>(existing);
        Map<String, Integer> places = new HashMap<>();
        Map<String, String> names = new HashMap<>();
        for (int i = 0; i < existing.size(); i++) {
            String name = dialect.nameOfColumn(existing.get(i).name());
            places.put(name, i);
            names.put(dialect.identityOf(name), name);
        }
        for (Map.Entry<String, List<Field>> group : byName(fields).entrySet()) {
            String name = group.getKey();
            SchemaPath path = parent.field(group.getValue().get(0).name());
            Integer place = places.get(name);
            Optional<String> objection =
                    place == null ? objection(name, names, parent.step() != Step.ROOT) : Optional.empty();
            if (objection.isPresent()) {
                group.getValue().forEach(field -> warn(parent.field(field.name()), "left out: " + objection.get()));
                continue;
            }
            Schema schema = shared(parent, name, group.getValue());
            ColumnType after = typing.of(
                    path, schema, place == null ? null : existing.get(place).type());
            if (after == null) {
                warn(path, "left out until it has a type: nothing but null or empty values has been seen");
            } else if (place == null) {
                names.put(dialect.identityOf(name), name);
                columns.add(new Column(name, after));
                dialect.caution(name).ifPresent(caution -> warn(path, caution));
            } else {
                columns.set(place, new Column(existing.get(place).name(), after));
            }
        }
        return columns;
    }

    private List<Column> newFields(SchemaPath parent, List<Field> fields) {
        return fields(parent, fields, List.of(), (path, schema, none) -> type(path, schema));
    }

    private Map<String, List<Field>> byName(List<Field> fields) {
        Map<String, List<Field>> groups = new LinkedHashMap<>();
        for (Field field : fields) {
            groups.computeIfAbsent(dialect.nameOf(field.name()), name -> new ArrayList<>(1))
                    .add(field);
        }
        return groups;
    }

    private Optional<String> objection(String name, Map<String, String> names, boolean nested) {
        String twin = names.get(dialect.identityOf(name));
        return twin == null
                ? dialect.objection(name, nested)
                : Optional.of("its name cannot be told from " + JsonText.quote(twin));
    }

    private Schema shared(SchemaPath parent, String name, List<Field> keys) {
        for (Field key : keys.subList(1, keys.size())) {
            warn(
                    parent.field(key.name()),
                    "differs only in case from " + parent.field(keys.get(0).name()) + ", so they share the name "
                            + JsonText.quote(name) + "; in a record with both, the last one wins");
        }
        return keys.size() == 1 ? keys.get(0).schema() : MergedSchema.of(keys);
    }

    /** Returns the type of a path that has no column yet, or null if there is none to give it. */
    public @Nullable ColumnType type(SchemaPath path, Schema hinted) {
        Schema schema = readable(path, hinted);
        if (schema.type() == Kind.NULL) {
            return untyped(path);
        }
        if (isText(schema)) {
            if (!schema.isPinned() && Family.isMixed(schema)) {
                String limit = schema.detail().declared() ? ", which fails on files that declare another type" : "";
                warn(path, "holds " + list(kinds(schema)) + ", so it is text" + limit);
            }
            return Scalar.STRING;
        }
        warnOfUnreadable(path, schema);
        if (!Family.of(schema.type()).isContainer()) {
            return ScalarTypes.of(schema, dialect, message -> warn(path, message));
        }
        if (path.steps().stream()
                        .mapToInt(step -> step.step() == Step.MAP_VALUE ? 2 : 1)
                        .sum()
                > MAX_DEPTH) {
            warn(path, "is JSON text: it lies too deep for a table's type");
            return Scalar.STRING;
        }
        if (schema.type() != Kind.ARRAY) {
            return object(path, schema);
        }
        ColumnType element = type(path.element(), schema.element().orElse(Schema.empty()));
        return element == null ? null : new ArrayOf(element);
    }

    private @Nullable ColumnType untyped(SchemaPath path) {
        if (!dialect.guessesText()) {
            return null;
        }
        warn(path, "is text for now: nothing but null or empty values has been seen");
        return Scalar.STRING;
    }

    /** Returns whether a path needs a column of text, which reads any value. */
    public boolean isText(Schema schema) {
        return schema.type() == Kind.STRING
                || (conflicts == Conflicts.STRING && !schema.isPinned() && Family.isMixed(schema));
    }

    /** Returns the schema, but without a date or timestamp hint that the engine cannot follow, and then warns why. */
    public Schema readable(SchemaPath path, Schema schema) {
        if (!schema.isPinned() || !schema.type().isDateOrTimestamp()) {
            return schema;
        }
        Optional<String> objection = ScalarTypes.objectionToTime(schema, dialect);
        objection.ifPresent(reason -> warn(path, "is hinted as " + schema.type() + ", but " + reason));
        // A table waits for the first string, since a column's type cannot be taken back.
        boolean waits = kinds(schema).isEmpty() && !dialect.guessesText();
        return objection.isPresent() || waits ? MergedSchema.unpinned(schema) : schema;
    }

    /** Returns the schema of the values of an object that is read as a map. */
    public static Schema valuesOf(Schema object) {
        return object.mapValue().orElseGet(() -> MergedSchema.of(object.fields()));
    }

    /** Returns the planner for those values. A struct's fields may rightly differ in type, so mixed ones always become text. */
    public ColumnPlanner forValuesOf(Schema object) {
        return object.has(Kind.MAP) ? this : new ColumnPlanner(dialect, Conflicts.STRING, listener);
    }

    private @Nullable ColumnType map(SchemaPath path, Schema schema) {
        ColumnType value = forValuesOf(schema).type(path.mapValue(), valuesOf(schema));
        Kind key = schema.detail().mapKey();
        Schema keys = Schema.builder().pin(key == Kind.NULL ? Kind.STRING : key).build();
        return value == null ? null : new MapOf(ScalarTypes.of(keys, dialect, message -> warn(path, message)), value);
    }

    private @Nullable ColumnType object(SchemaPath path, Schema schema) {
        if (schema.has(Kind.MAP) || schema.type() == Kind.MAP) {
            return map(path, schema);
        }
        // Only a map keeps every key within reach. Values of different types are then text, which a query can parse.
        List<Field> awkward = schema.fields().stream()
                .filter(field ->
                        dialect.objection(dialect.nameOf(field.name()), true).isPresent())
                .toList();
        // A reader of JSON can take an object for a map, but a declared struct is stored as one.
        if (!awkward.isEmpty() && !schema.detail().declared()) {
            ColumnType map = map(path, schema);
            if (map != null) {
                for (Field field : awkward) {
                    warn(path.field(field.name()), "cannot be the name of a struct's field, so " + path + " is a map");
                }
            }
            return map;
        }
        List<Column> fields = newFields(path, schema.fields());
        return fields.isEmpty() ? untyped(path) : new Struct(fields);
    }

    /** Warns of the kinds seen at a path that its highest kind, or its hint, does not read. */
    public void warnOfUnreadable(SchemaPath path, Schema schema) {
        Set<Kind> lost = kinds(schema).stream()
                .filter(kind -> !Family.reads(schema.type(), kind) && !schema.fits(kind))
                .collect(Collectors.toSet());
        if (!lost.isEmpty()) {
            String message = "is " + schema.type() + ", so records with " + list(lost) + " there will not read rightly";
            listener.warn(path, message, lost);
        }
    }

    private void warn(SchemaPath path, String message) {
        listener.warn(path, message, Set.of());
    }

    private static List<Kind> kinds(Schema schema) {
        return schema.kinds().stream().filter(kind -> kind != Kind.NULL).toList();
    }

    private static String list(Collection<Kind> kinds) {
        return kinds.stream().sorted().map(Kind::toString).collect(Collectors.joining(" and "));
    }
}
