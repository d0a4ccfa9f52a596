package dev.tidemark.internal.scan;

import static java.util.Objects.requireNonNull;

import dev.tidemark.contract.ContractTerms;
import dev.tidemark.counts.Hints;
import dev.tidemark.counts.Limit;
import dev.tidemark.counts.PathStats;
import dev.tidemark.counts.Position;
import dev.tidemark.counts.Rules;
import dev.tidemark.internal.json.Lexer;
import dev.tidemark.schema.Kind;
import dev.tidemark.schema.SchemaPath;
import dev.tidemark.schema.TimeSpelling;
import dev.tidemark.schema.TypeDetail;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The tree of one topic's paths, each a {@code Shape}, and their counters. The counters are one flat array, so that the
 * scanner can refer to a counter by an int. A "harvest" moves the counts out into {@code PathStats} and keeps the
 * shapes, which still predict the structure of later records.
 */
final class ShapeTree {
    private final Rules rules;
    private final List<@Nullable Shape> owners = new ArrayList<>();
    private final Deque<Integer> freeBlocks = new ArrayDeque<>();
    private final boolean detectsFormats;
    final boolean readsStrings;
    final Shape root;
    final FieldLocator[] locators;
    int[] counts = new int[8 * Shape.COUNTERS];

    /**
     * For each counter, whether the values that it counts are known to satisfy the contract. Empty if there is none.
     */
    boolean[] cleared = {};

    /** For each counter, the contract's test of the values that it counts. */
    ContractTerms.@Nullable ValueTest[] tests = {};

    ShapeTree(Rules rules, @Nullable ContractTerms contract, List<SchemaPath> located, boolean detectsFormats) {
        this.rules = rules;
        this.detectsFormats = detectsFormats;
        this.readsStrings = detectsFormats || rules.hints().hasTimes();
        this.root = create(null, rules.hints(), rules.hints(), contract);
        this.locators =
                located.stream().map(field -> new FieldLocator(field, root)).toArray(FieldLocator[]::new);
    }

    int size() {
        return owners.size() - freeBlocks.size();
    }

    private Shape create(@Nullable Shape parent, Hints hints, Hints timeHints, @Nullable ContractTerms terms) {
        Shape shape = new Shape();
        shape.parent = parent;
        shape.depth = parent == null ? 0 : parent.depth + 1;
        shape.hints = hints;
        shape.terms = terms;
        shape.map = hints.type() == Kind.MAP;
        shape.opaque = hints.type() == Kind.STRING;
        int block = freeBlocks.isEmpty() ? owners.size() : freeBlocks.pop();
        if (block == owners.size()) {
            owners.add(null);
        }
        owners.set(block, shape);
        shape.counters = block * Shape.COUNTERS;
        if (shape.counters + Shape.COUNTERS > counts.length) {
            counts = Arrays.copyOf(counts, counts.length + counts.length / 2);
        }
        forgetClearance(shape);
        shape.timeHints = timeHints;
        shape.spellings = timeHints.hasTimes() && timeHints.type() != null ? new EnumMap<>(TimeSpelling.class) : null;
        for (int kind = 0; terms != null && kind <= Shape.ARRAY; kind++) {
            tests[shape.counters + kind] = terms.testOf(Shape.KINDS.get(kind));
            shape.ruled |= tests[shape.counters + kind] != null ? 1 << kind : 0;
        }
        chooseWatched(shape);
        return shape;
    }

    /** Strings are watched only until one shows that they share no format. */
    void chooseWatched(Shape shape) {
        boolean strings = shape.spellings != null || (detectsFormats && (!shape.hadString || shape.format != null));
        shape.watched = shape.located ? -1 : shape.ruled | (strings ? 1 << Lexer.STRING : 0);
    }

    private void forgetClearance(Shape shape) {
        if (shape.terms != null) {
            tests = tests.length < counts.length ? Arrays.copyOf(tests, counts.length) : tests;
            cleared = cleared.length < counts.length ? Arrays.copyOf(cleared, counts.length) : cleared;
            Arrays.fill(cleared, shape.counters, shape.counters + Shape.COUNTERS, false);
        }
    }

    Shape ownerOf(int counter) {
        return requireNonNull(owners.get(counter / Shape.COUNTERS));
    }

    Shape element(Shape array) {
        if (array.element == null) {
            ContractTerms terms = array.terms == null ? null : array.terms.everyElement();
            array.element = create(
                    array,
                    requireNonNull(array.hints).element(),
                    requireNonNull(array.timeHints).element(),
                    terms);
        }
        return array.element;
    }

    Shape mapValue(Shape map) {
        if (map.mapValue == null) {
            ContractTerms terms = map.terms == null ? null : map.terms.everyField();
            map.mapValue = create(
                    map,
                    requireNonNull(map.hints).mapValue(),
                    requireNonNull(map.timeHints).mapValue(),
                    terms);
        }
        return map.mapValue;
    }

    /**
     * Returns an object's field, creating it if need be, or null if a limit has turned the object into a map instead.
     * The counters must be up to date.
     */
    @Nullable
    Shape field(Shape object, String name) {
        if (object.fields == null) {
            object.fields = new FieldTable();
            object.opening = new Shape();
        }
        Map<String, Shape> byName = object.fields.byName;
        Shape field = byName.get(name);
        if (field != null) {
            return field;
        }
        if (byName.size() >= rules.maxObjectKeys()) {
            collapse(object, Limit.OBJECT_KEYS);
            return null;
        }
        // The path limit is enforced only between records. This check bounds what a single record can add.
        if (size() > 2L * Math.max(rules.maxPaths(), rules.maxObjectKeys()) && object.depth > 0) {
            collapse(object, Limit.PATHS);
            return null;
        }
        ContractTerms contract = object.terms;
        Hints times = requireNonNull(object.timeHints);
        field = create(
                object,
                requireNonNull(object.hints).field(name),
                times.field(name).hasTimes() ? times.field(name) : times.mapValue(),
                contract == null ? null : contract.field(name));
        field.demanded = contract != null && contract.required().contains(name);
        object.demandedFields += field.demanded ? 1 : 0;
        byName.put(name, field);
        for (FieldLocator locator : locators) {
            locator.created(field, name);
        }
        require(field, object);
        if (counts[object.counters + Shape.OBJECT] > 1) {
            counts[field.counters + Shape.MISSING] = 1;
            sight(field.counters + Shape.MISSING, requireNonNull(object.firstSighting(Shape.OBJECT)));
        }
        return field;
    }

    private static void require(Shape field, Shape object) {
        object.requiredFields += 1 - field.required;
        field.required = 1;
    }

    /**
     * Records where a counter was first incremented. A missing field turns optional, unless the contract requires it.
     */
    void sight(int index, Position position) {
        Shape shape = ownerOf(index);
        int counter = index - shape.counters;
        shape.sightings = new Shape.Sighting(counter, position, shape.sightings);
        if (counter == Shape.MISSING && !shape.demanded) {
            shape.required = 0;
            requireNonNull(shape.parent).requiredFields--;
        }
    }

    private void collapse(Shape object, @Nullable Limit limit) {
        settleLayouts(object);
        object.layouts = null;
        for (Shape field : fieldsOf(object).values()) {
            PathStats stats = harvest(field);
            if (stats != null) {
                object.pooledFields = Objects.requireNonNullElseGet(object.pooledFields, PathStats::new);
                object.pooledFields.absorb(stats, rules.maxObjectKeys());
            }
            release(field);
        }
        object.fields = null;
        object.opening = Shape.NOTHING;
        object.requiredFields = 0;
        object.demandedFields = 0;
        forgetClearance(object);
        object.map = true;
        object.mapBecauseOf = limit;
    }

    private void settleLayouts(Shape object) {
        if (object.layouts != null) {
            object.layouts.settle(counts);
            object.layouts.sleep();
        }
    }

    private void release(@Nullable Shape shape) {
        if (shape == null) {
            return;
        }
        for (Shape field : fieldsOf(shape).values()) {
            release(field);
        }
        release(shape.mapValue);
        release(shape.element);
        owners.set(shape.counters / Shape.COUNTERS, null);
        freeBlocks.push(shape.counters / Shape.COUNTERS);
    }

    private static Map<String, Shape> fieldsOf(Shape object) {
        return object.fields == null ? Map.of() : object.fields.byName;
    }

    /** Moves out what was counted at a shape and below it since the last harvest, or returns null if nothing was. */
    @Nullable
    PathStats harvest(@Nullable Shape shape) {
        // Level by level, since the deepest records would overflow the stack.
        List<Harvested> found = new ArrayList<>();
        PathStats stats = harvestOwn(shape, found);
        for (int i = 0; i < found.size(); i++) {
            harvestChildren(found.get(i).shape, found.get(i).stats, found);
        }
        for (int i = found.size() - 1; i >= 0; i--) {
            addPooledFields(found.get(i).shape, found.get(i).stats);
        }
        return stats;
    }

    private record Harvested(Shape shape, PathStats stats) {}

    private @Nullable PathStats harvestOwn(@Nullable Shape shape, List<Harvested> found) {
        if (shape == null || shape.sightings == null) {
            return null;
        }
        settleLayouts(shape);
        PathStats stats = null;
        for (Shape.Sighting seen = shape.sightings; seen != null; seen = seen.next()) {
            if (seen.counter() <= Shape.OBJECT) {
                Kind kind = shape.map && seen.counter() == Shape.OBJECT ? Kind.MAP : Shape.KINDS.get(seen.counter());
                stats = Objects.requireNonNullElseGet(stats, PathStats::new);
                stats.add(kind, counts[shape.counters + seen.counter()], seen.position());
            }
        }
        if (stats != null) {
            harvestFormats(shape, stats);
            stats.addEmptyObjects(counts[shape.counters + Shape.EMPTY_OBJECT]);
            if (stats.objects() > 0 || shape.element != null) {
                found.add(new Harvested(shape, stats));
            }
        }
        shape.sightings = null;
        Arrays.fill(counts, shape.counters, shape.counters + Shape.COUNTERS, 0);
        return stats;
    }

    private void harvestFormats(Shape shape, PathStats stats) {
        stats.setFormat(detectsFormats ? shape.format : null);
        if (shape.spellings != null) {
            shape.spellings.forEach((spelling, first) -> stats.addDetail(TypeDetail.of(spelling), first));
            shape.spellings.clear();
        }
        shape.hadString = false;
        shape.format = null;
        chooseWatched(shape);
    }

    private void harvestChildren(Shape shape, PathStats stats, List<Harvested> found) {
        stats.setElement(harvestOwn(shape.element, found));
        if (stats.objects() == 0) {
            return;
        }
        for (Map.Entry<String, Shape> entry : fieldsOf(shape).entrySet()) {
            Shape field = entry.getValue();
            settleLayouts(field);
            long present = -counts[field.counters + Shape.REPEATED];
            for (int counter = 0; counter <= Shape.OBJECT; counter++) {
                present += counts[field.counters + counter];
            }
            Position missing = field.firstSighting(Shape.MISSING);
            PathStats fieldStats = harvestOwn(field, found);
            if (fieldStats != null) {
                stats.putField(entry.getKey(), fieldStats, present, missing);
            }
            require(field, shape);
        }
        stats.setMapValue(harvestOwn(shape.mapValue, found));
        stats.setMapBecauseOf(shape.mapBecauseOf);
    }

    private void addPooledFields(Shape map, PathStats stats) {
        if (map.pooledFields != null && stats.objects() > 0) {
            PathStats values = stats.mapValue();
            if (values != null) {
                map.pooledFields.absorb(values, rules.maxObjectKeys());
            }
            stats.setMapValue(map.pooledFields);
            map.pooledFields = null;
        }
    }

    /** Makes a new tree treat as maps the objects that are maps in the counts, so that it does not learn their keys. */
    void adoptMaps(PathStats counted) {
        adoptMaps(counted, () -> root);
    }

    /** Takes the shape as a supplier, so that shapes are created only for paths that lead to a map. */
    private void adoptMaps(@Nullable PathStats stats, Supplier<Shape> shape) {
        if (stats == null) {
            return;
        }
        if (stats.isMap()) {
            collapse(shape.get(), stats.mapBecauseOf());
        }
        for (Map.Entry<String, PathStats> field : stats.fields().entrySet()) {
            adoptMaps(field.getValue(), () -> requireNonNull(field(shape.get(), field.getKey())));
        }
        adoptMaps(stats.mapValue(), () -> mapValue(shape.get()));
        adoptMaps(stats.element(), () -> element(shape.get()));
    }
}
