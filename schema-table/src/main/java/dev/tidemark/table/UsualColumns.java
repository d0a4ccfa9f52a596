package dev.tidemark.table;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.tidemark.column.Column;
import dev.tidemark.column.ColumnType;
import dev.tidemark.column.ColumnType.ArrayOf;
import dev.tidemark.column.ColumnType.MapOf;
import dev.tidemark.column.ColumnType.Scalar;
import dev.tidemark.column.ColumnType.Struct;
import dev.tidemark.column.Conflicts;
import dev.tidemark.counts.Hints;
import dev.tidemark.counts.MapRule;
import dev.tidemark.counts.PathStats;
import dev.tidemark.counts.Rules;
import dev.tidemark.export.Warning;
import dev.tidemark.schema.Kind;
import dev.tidemark.schema.Schema;
import dev.tidemark.schema.SchemaPath;
import dev.tidemark.text.JsonText;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Grows the columns of a table that stores typed values, such as an Iceberg table, for a batch of records.
 *
 * <p>A table over JSON files can turn a column into text. This one cannot change a type, and sets aside the values that
 * do not fit. So the counts decide: this class makes a schema with the {@linkplain UsualType usual type} of each key, and
 * {@link ColumnEvolution} grows the columns to that. When another type has become a key's usual one, the key gets a
 * second column, such as {@code price_double}. If the first has hardly any values, the second takes its name instead.
 */
public final class UsualColumns {
    /** By how many values another type must outnumber a settled column's before it gets a column. */
    private static final int ENOUGH_MISFITS = 10;

    /** Engines recurse over a type, and some run out of stack well before the depth that a record may have. */
    private static final int MOST_DEPTH = 30;

    /** More than {@code map<string,>}, any scalar, or the suffix of a renamed column takes in a type's spelling. */
    private static final int BYTES_PER_LEVEL = 16;
    // A struct with this many fields takes only keys that recur, and then only those in a tenth of its objects.
    private static final int WIDE = 200;
    private static final int VERY_WIDE = 1000;

    /**
     * A table's columns.
     *
     * @param uses by the names that lead to a column, lists and maps aside; a column that has none has the usual one
     */
    public record State(List<Column> columns, Map<List<String>, ColumnUse> uses) {}

    /** What the table should become. Its columns keep their places, though not always their names. */
    public record Plan(State state, List<Warning> warnings) {}

    /**
     * Where a value is in the records, in the table by names, and in the table's full names.
     *
     * @param elements how many elements the lists and maps on the way to it have in this batch
     */
    private record Place(SchemaPath path, List<String> names, String prefix, int depth, long elements) {
        Place field(String key, String name) {
            return new Place(path.field(key), namesOf(name), prefix + name + ".", depth + 1, elements);
        }

        List<String> namesOf(String name) {
            return Stream.concat(names.stream(), Stream.of(name)).toList();
        }

        Place element(@Nullable PathStats counts) {
            return inner(path.element(), ColumnNames.ELEMENT, counts);
        }

        Place mapValue(@Nullable PathStats counts) {
            return inner(path.mapValue(), ColumnNames.VALUE, counts);
        }

        private Place inner(SchemaPath inner, String name, @Nullable PathStats counts) {
            return new Place(inner, names, prefix + name, depth + 1, elements + (counts == null ? 0 : counts.values()));
        }
    }

    /** A type with any new names within it, and the schema that it should grow to. */
    private record Growth(ColumnType type, Schema schema) {}

    private final PathStats records;
    private final BatchValues values;
    private final Rules rules;
    private final TableDialect dialect;
    private final int mostColumns;
    private final ColumnNames names;
    private final Map<List<String>, ColumnUse> uses;
    private final List<Warning> warnings = new ArrayList<>();
    /** By top-level column, at most how many bytes its type takes when it is spelled out. */
    private final Map<String, Long> typeBytes = new HashMap<>();

    /** By top-level column, how many fields it has at any depth. */
    private final Map<String, Integer> widths = new HashMap<>();

    private final Map<String, SparseFields> sparseByKey = new HashMap<>();

    private UsualColumns(
            PathStats records,
            BatchValues values,
            State table,
            Collection<String> reserved,
            Rules rules,
            TableDialect dialect,
            int mostColumns) {
        this.records = records;
        this.values = values;
        this.rules = rules;
        this.dialect = dialect;
        this.mostColumns = mostColumns + reserved.size();
        this.names = new ColumnNames(table.columns(), reserved, dialect);
        this.uses = new HashMap<>(table.uses());
        table.columns().forEach(column -> typeBytes.put(column.name(), bytesOf(StoredTypes.format(column.type()))));
        table.columns().forEach(column -> widths.put(column.name(), widthOf(column.type())));
    }

    private static int widthOf(ColumnType type) {
        if (type instanceof Struct struct) {
            return struct.fields().stream()
                    .mapToInt(field -> 1 + widthOf(field.type()))
                    .sum();
        }
        return type instanceof Scalar ? 0 : widthOf(UsualType.innerOf(type));
    }

    /**
     * Plans for records with these counts.
     *
     * @param reserved the names that no top-level column of a key may have
     * @param mostColumns how many columns and nested fields the table may come to have
     */
    public static Plan plan(
            PathStats records,
            BatchValues values,
            State table,
            Collection<String> reserved,
            Rules rules,
            TableDialect dialect,
            int mostColumns) {
        UsualColumns planner = new UsualColumns(records, values, table, reserved, rules, dialect, mostColumns);
        Place root = new Place(SchemaPath.root(), List.of(), "", 0, 0);
        Growth growth = planner.new Fields(root, records, rules.hints(), table.columns()).grow();
        List<Column> columns = ((Struct) growth.type()).fields();
        if (!growth.schema().fields().isEmpty()) {
            ColumnPlan plan = ColumnEvolution.plan(growth.schema(), columns, List.of(), dialect, Conflicts.PRECEDENCE);
            planner.warnings.addAll(plan.warnings());
            columns = plan.columns();
        }
        return new Plan(new State(columns, planner.uses), planner.warnings);
    }

    /** Returns the schema of a new column, or an empty one if there is nothing to declare. */
    private Schema create(Place place, UsualType usual) {
        if (place.depth() > MOST_DEPTH) {
            warn(place.path(), "gets no column: it lies more than " + MOST_DEPTH + " levels deep");
            return Schema.empty();
        }
        if (usual.kind() == Kind.STRUCT) {
            return new Fields(place, usual.counts(), usual.hints(), List.of())
                    .grow()
                    .schema();
        }
        UsualType inner = usual.inner();
        if (inner == null) {
            return Schema.builder().kind(usual.kind()).pin(usual.kind()).build();
        }
        boolean array = usual.kind() == Kind.ARRAY;
        names.addBelow(place.prefix(), array ? new ArrayOf(Scalar.STRING) : new MapOf(Scalar.STRING, Scalar.STRING));
        return around(create(array ? place.element(inner.counts()) : place.mapValue(inner.counts()), inner), array);
    }

    private static Schema around(Schema inner, boolean array) {
        if (inner.kinds().isEmpty()) {
            return inner;
        }
        return (array ? Schema.builder().element(inner) : Schema.builder().mapValue(inner)).build();
    }

    private Growth grow(Place place, @Nullable PathStats counts, Hints hints, ColumnType type) {
        if (counts == null) {
            return new Growth(type, Schema.empty());
        }
        if (type instanceof Struct struct) {
            return new Fields(place, counts, hints, struct.fields()).grow();
        }
        if (type instanceof ArrayOf array) {
            Growth element = grow(place.element(counts.element()), counts.element(), hints.element(), array.element());
            return new Growth(new ArrayOf(element.type()), around(element.schema(), true));
        }
        if (type instanceof MapOf map) {
            PathStats inside = UsualType.mapValues(counts, rules);
            Growth value = grow(place.mapValue(inside), inside, hints.mapValue(), map.value());
            return new Growth(new MapOf(map.key(), value.type()), around(value.schema(), false));
        }
        // This is the one promotion that keeps every stored value as it was. A float would gain digits as a double.
        boolean overflows = type.equals(Scalar.INT) && hints.type() != Kind.INTEGER && counts.count(Kind.LONG) > 0;
        return new Growth(type, overflows ? Schema.of(Kind.LONG) : Schema.empty());
    }

    /** Counts a field toward its top-level column's type, unless the catalog would then refuse that. */
    private boolean reserve(Place field, String name, UsualType usual) {
        String column = field.names().get(0);
        long bytes = typeBytes.getOrDefault(column, 0L) + bytesOf(name) + (long) BYTES_PER_LEVEL * (usual.depth() + 1);
        if (bytes > dialect.maxTypeBytes()) {
            warn(
                    field.path().steps().get(0),
                    "is as large a type as the catalog takes, so new keys in it get no column");
            return false;
        }
        typeBytes.put(column, bytes);
        return true;
    }

    private boolean isSparse(Place field, UsualType usual) {
        SchemaPath top = field.path().steps().get(0);
        boolean sparse = field.elements() > 0
                && !usual.isPinned()
                && sparseByKey
                        .computeIfAbsent(
                                top.name(),
                                key -> new SparseFields(
                                        requireNonNull(records.fields().get(key))))
                        .excludes(
                                usual.counts().values(),
                                field.elements(),
                                widths.getOrDefault(field.names().get(0), 0));
        if (sparse) {
            warn(top, "has many rare keys within lists or maps, which get no columns until they are commoner");
        }
        return sparse;
    }

    private static long bytesOf(String text) {
        return text.getBytes(UTF_8).length;
    }

    private void warn(SchemaPath path, String message) {
        warnings.add(new Warning(path, message));
    }

    /** The work on one struct. */
    private final class Fields {
        private final Place place;
        private final PathStats objects;
        private final Hints hints;
        private final List<Column> columns;
        private final Schema.Builder wanted = Schema.builder();

        /** For each key, the places of its columns, the highest rank first. */
        private final Map<String, List<Integer>> readers = new HashMap<>();

        Fields(Place place, PathStats objects, Hints hints, List<Column> existing) {
            this.place = place;
            this.objects = objects;
            this.hints = hints;
            this.columns = new ArrayList<>(existing);
            for (int i = 0; i < columns.size(); i++) {
                readers.computeIfAbsent(use(i).key(), unused -> new ArrayList<>(1))
                        .add(i);
            }
            readers.values().forEach(places -> places.sort(Comparator.comparing(i -> -use(i).rank())));
        }

        private String free(String key) {
            return names.free(place.prefix(), dialect.nameOf(key));
        }

        private ColumnUse use(int column) {
            String name = columns.get(column).name();
            return uses.getOrDefault(place.namesOf(name), ColumnUse.usual(name));
        }

        private void setUse(int column, ColumnUse use) {
            uses.put(place.namesOf(columns.get(column).name()), use);
        }

        Growth grow() {
            Set<String> admitted = admit();
            for (Map.Entry<String, PathStats> field : objects.fieldsInOrder()) {
                String key = field.getKey();
                List<Integer> own = readers.getOrDefault(key, List.of());
                if (own.isEmpty() && !admitted.contains(key)) {
                    continue;
                }
                List<ColumnType> types =
                        own.stream().map(i -> columns.get(i).type()).toList();
                UsualType usual = UsualType.of(field.getValue(), hints.field(key), types, rules);
                if (usual != null && own.isEmpty()) {
                    String name = free(key);
                    if (add(key, name, usual, 0) && !name.equals(dialect.nameOf(key))) {
                        warn(
                                place.path().field(key),
                                "goes to the column " + JsonText.quote(name) + ", since its own name is taken");
                    }
                } else if (usual != null) {
                    judge(key, own, usual);
                    own.stream().filter(i -> isFilled(i, usual)).forEach(i -> growColumn(i, key, field.getValue()));
                }
            }
            return new Growth(new Struct(columns), wanted.build());
        }

        /** A struct must not take the keys of what has turned out to be a map. */
        private boolean isFilled(int column, UsualType usual) {
            ColumnType type = columns.get(column).type();
            return usual.fits(type) || !usual.isCaughtBy(type);
        }

        private void growColumn(int index, String key, PathStats counts) {
            Column column = columns.get(index);
            Growth growth =
                    UsualColumns.this.grow(place.field(key, column.name()), counts, hints.field(key), column.type());
            columns.set(index, new Column(column.name(), growth.type()));
            if (!growth.schema().kinds().isEmpty()) {
                wanted.field(column.name(), growth.schema(), false);
            }
        }

        /** Returns the new keys that may have a column. Where they compete, the commonest come first. */
        private Set<String> admit() {
            Map<String, String> spellings = new HashMap<>();
            readers.keySet().forEach(key -> spellings.put(dialect.identityOf(key), key));
            Set<String> admitted = new HashSet<>();
            objects.fieldsInOrder().stream()
                    .filter(field -> !readers.containsKey(field.getKey()))
                    .filter(field ->
                            field.getValue().values() > field.getValue().count(Kind.NULL)
                                    || hints.field(field.getKey()).type() != null)
                    .sorted(Comparator.comparingLong(field -> -field.getValue().present()))
                    .forEach(field -> {
                        String key = field.getKey();
                        String twin = spellings.get(dialect.identityOf(key));
                        String objection = twin != null && !supplants(field.getValue(), twin)
                                ? "it differs only in case from " + JsonText.quote(twin)
                                : dialect.objection(key, place.depth() > 0).orElse(null);
                        if (objection != null) {
                            warn(place.path().field(key), "gets no column: " + objection);
                        } else if (looksLikeData(key, field.getValue(), columns.size() + admitted.size())) {
                            warn(
                                    place.path(),
                                    "has keys that look like data, which get no columns; --maps off gives them some");
                        } else {
                            spellings.put(dialect.identityOf(key), key);
                            admitted.add(key);
                        }
                    });
            return admitted;
        }

        /** Weighs a key against the spelling of it that has a column, and returns whether it has become the usual one. */
        private boolean supplants(PathStats key, String twin) {
            List<Integer> own = readers.get(twin);
            if (own == null) {
                return false;
            }
            PathStats ofTwin = objects.fields().get(twin);
            ColumnUse use = use(own.get(0));
            long misfits = use.misfits() + key.present();
            long lead = misfits - (ofTwin == null ? 0 : ofTwin.present());
            boolean won = lead >= ENOUGH_MISFITS || (use.held() < ColumnUse.SETTLED && lead > use.held());
            // The twin's own values are taken off when it is judged.
            setUse(own.get(0), use.withMisfits(won ? 0 : misfits));
            return won;
        }

        private boolean looksLikeData(String key, PathStats field, int width) {
            if (!rules.detectMaps()
                    || hints.type() == Kind.STRUCT
                    || hints.field(key).type() != null) {
                return false;
            }
            boolean recurs = field.present() > 1 || (columns.isEmpty() && objects.objects() == 1);
            if (width >= WIDE && (!recurs || (width >= VERY_WIDE && field.present() * 10 < objects.objects()))) {
                return true;
            }
            // One key is proof of a map only if it is an id, such as a UUID.
            PathStats alone = new PathStats();
            alone.add(Kind.STRUCT, 1, field.first());
            PathStats value = new PathStats();
            value.add(Kind.LONG, 1, field.first());
            alone.putField(key, value, 1, null);
            return MapRule.weigh(alone) == MapRule.Evidence.CERTAIN;
        }

        /** Returns false if there is nothing to declare, or no room. */
        private boolean add(String key, String name, UsualType usual, int rank) {
            if (names.size() >= mostColumns) {
                warn(SchemaPath.root(), "the table has as many columns as it may, so new keys get none");
                return false;
            }
            Place field = place.field(key, name);
            // A suffix may have made the name too long.
            if (dialect.objection(name, place.depth() > 0).isPresent()) {
                return false;
            }
            Schema schema =
                    !isSparse(field, usual) && reserve(field, name, usual) ? create(field, usual) : Schema.empty();
            if (schema.kinds().isEmpty()) {
                return false;
            }
            names.add(place.prefix() + name);
            widths.merge(field.names().get(0), 1, Integer::sum);
            wanted.field(name, schema, false);
            long held = usual.isPinned() ? ColumnUse.SETTLED : usual.values();
            uses.put(place.namesOf(name), new ColumnUse(key, rank, 0, 0).holding(held));
            return true;
        }

        /** Weighs a batch's usual type against a key's columns, and gives it the first rank once it has won. */
        private void judge(String key, List<Integer> own, UsualType usual) {
            int first = own.get(0);
            int taker = own.stream()
                    .filter(i -> usual.fits(columns.get(i).type())
                            || usual.isCaughtBy(columns.get(i).type()))
                    .findFirst()
                    .orElse(first);
            boolean fits = usual.fits(columns.get(taker).type());
            boolean overflows = fits && overflows(key, own, usual);
            if (fits && !overflows) {
                setUse(taker, use(taker).holding(usual.counts().values()));
                setUse(first, use(first).withMisfits(use(first).misfits() - usual.values()));
                return;
            }
            ColumnUse use = use(first).withMisfits(use(first).misfits() + usual.values());
            boolean stray =
                    !overflows && own.size() == 1 && use.held() < ColumnUse.SETTLED && use.misfits() > use.held();
            if (!stray && !usual.isPinned() && use.misfits() < ENOUGH_MISFITS) {
                setUse(first, use);
                return;
            }
            setUse(first, use.withMisfits(0));
            String name = free(key + "_" + usual.label());
            if (overflows) {
                // The old columns go on getting what they can hold.
                if (add(key, name, usual, 0)) {
                    own.forEach(column ->
                            setUse(column, use(column).withRank(use(column).rank() + 1)));
                    warn(
                            place.path().field(key),
                            "has many values that its column cannot hold, which now go to the column "
                                    + JsonText.quote(name));
                }
                return;
            }
            int rank = use.rank() + 1;
            for (int column : own) {
                if (usual.fits(columns.get(column).type())) {
                    setUse(column, use(column).withRank(rank));
                    return;
                }
            }
            String formerly =
                    free(key + "_" + UsualType.labelOf(columns.get(first).type()));
            if (stray && dialect.objection(formerly, place.depth() > 0).isEmpty()) {
                replace(first, formerly, usual, rank);
            } else if (add(key, name, usual, rank)) {
                warn(
                        place.path().field(key),
                        "is now " + usual.kind() + ", so its new values go to the column " + JsonText.quote(name));
            }
        }

        /** Returns whether each column of the right kind is too narrow for most values, as a date is for other text. */
        private boolean overflows(String key, List<Integer> own, UsualType usual) {
            return own.stream()
                    .map(column -> columns.get(column).type())
                    .filter(usual::fits)
                    .allMatch(type -> usual.overflows(type, place.path().field(key), values));
        }

        /** Gives a column's name to a new one. Its few values stay in the table, under a name that shows their type. */
        private void replace(int index, String newName, UsualType usual, int rank) {
            Column old = columns.get(index);
            String key = use(index).key();
            Column moved = new Column(newName, old.type());
            moveUses(place.namesOf(old.name()), place.namesOf(moved.name()));
            names.removeBelow(place.prefix() + old.name() + ".", old.type());
            if (!add(key, old.name(), usual, rank)) {
                moveUses(place.namesOf(moved.name()), place.namesOf(old.name()));
                names.addBelow(place.prefix() + old.name() + ".", old.type());
                return;
            }
            columns.set(index, moved);
            names.addBelow(place.prefix(), new Struct(List.of(moved)));
            warn(
                    place.path().field(key),
                    "is now " + usual.kind() + "; its first few values were not, and are in the column "
                            + JsonText.quote(moved.name()));
        }

        private void moveUses(List<String> from, List<String> to) {
            for (List<String> below : List.copyOf(uses.keySet())) {
                if (below.size() >= from.size() && below.subList(0, from.size()).equals(from)) {
                    uses.put(
                            Stream.concat(to.stream(), below.stream().skip(from.size()))
                                    .toList(),
                            requireNonNull(uses.remove(below)));
                }
            }
        }
    }
}
