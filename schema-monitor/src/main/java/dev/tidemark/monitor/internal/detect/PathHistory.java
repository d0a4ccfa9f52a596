package dev.tidemark.monitor.internal.detect;

import dev.tidemark.alert.AlertKind;
import dev.tidemark.json.JsonValue;
import dev.tidemark.monitor.internal.pack.PackedValues;
import dev.tidemark.schema.SchemaPath;
import dev.tidemark.schema.Witness;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The detectors' state for one producer's path and the paths below it. It is stored as flat rows, parents first, so that a deep
 * schema needs no recursion.
 */
final class PathHistory {
    final SchemaPath path;
    final @Nullable PathHistory parent;
    final int depth;
    private Map<String, PathHistory> fields = Map.of();
    private @Nullable PathHistory mapValue;
    private @Nullable PathHistory element;

    /** Used only if the path is a field. */
    final FieldSilence presence = new FieldSilence();

    /** The share of objects that lack the field, but for long absences, which {@code presence} judges. */
    RateJump missing = new RateJump();

    RateJump nulls = new RateJump();
    KindHistory kinds = new KindHistory();
    private @Nullable FormHistory forms;
    private @Nullable ScaleHistory scale;

    /** How many objects were seen at this path, at most one per record. Each is a trial for this path's fields. */
    long objects;
    // The topic's count of records before and after the first window with this path, and after the last.
    long firstRecord;
    long arrivedBy;
    long lastRecord;
    boolean madeMapByLimit;

    /** The first record with this path, if it came late. It is the witness if this is another field's new name. */
    @Nullable
    Witness first;

    /** Where the field's present absence began. */
    @Nullable
    Onset lacking;

    PathHistory() {
        this(SchemaPath.root(), null);
    }

    private PathHistory(SchemaPath path, @Nullable PathHistory parent) {
        this.path = path;
        this.parent = parent;
        this.depth = parent == null ? 0 : parent.depth + 1;
    }

    boolean isNew() {
        return lastRecord == 0;
    }

    FormHistory forms() {
        forms = forms != null ? forms : new FormHistory();
        return forms;
    }

    ScaleHistory scale() {
        scale = scale != null ? scale : new ScaleHistory();
        return scale;
    }

    void forgetScale() {
        scale = null;
    }

    /** Returns whether a path seems to be getting a kind of problem, though too little has come to be sure. */
    boolean isLikely(AlertKind kind) {
        return switch (kind) {
            case FIELD_ABSENT, LIKELY_RENAME ->
                parent != null
                        && path.step() == SchemaPath.Step.FIELD
                        && !presence.isQuiet()
                        && (missing.isLikely() || presence.isLikely(parent.objects));
            case NULL_JUMP -> nulls.isLikely();
            case CONFLICT -> kinds.strangers.isLikely();
            case FORMAT_CHANGED ->
                forms != null && (forms.empties.isLikely() || (forms.hasOneForm() && forms.others.isLikely()));
            case VALUE_SHIFT ->
                scale != null && (scale.far.isLikely() || (scale.zeros.usual().hits() == 0 && scale.zeros.isLikely()));
            default -> false;
        };
    }

    /** Forgets whatever does not hold steadily both here and for another producer's path. */
    void keepShared(PathHistory other) {
        boolean neverNull = !nulls.isHigh()
                && !(nulls.usual().rate() > 0.01)
                && !(other.nulls.usual().rate() > 0.01);
        nulls = neverNull ? nulls : new RateJump();
        missing = missing.isSuspect() ? new RateJump() : missing;
        kinds = kinds.agrees(other.kinds) ? kinds : new KindHistory();
        Arrays.fill(kinds.recent, 0);
        forms = forms != null && other.forms != null && forms.agrees(other.forms) ? forms : null;
        if (scale == null || other.scale == null || scale.hasIncident()) {
            scale = null;
        } else {
            scale.include(other.scale);
        }
        for (PathHistory child : children()) {
            PathHistory theirs = other.find(child.path);
            if (theirs == null
                    || (child.path.step() == SchemaPath.Step.FIELD
                            && !(child.presence.isSteady() && theirs.presence.isSteady()))) {
                remove(child);
            } else {
                child.keepShared(theirs);
            }
        }
    }

    /** Returns the child that a path's last step leads to. */
    @Nullable
    PathHistory find(SchemaPath step) {
        return switch (step.step()) {
            case FIELD -> fields.get(step.name());
            case MAP_VALUE -> mapValue;
            case ELEMENT, ROOT -> element;
        };
    }

    Collection<PathHistory> fields() {
        return fields.values();
    }

    PathHistory field(String name) {
        PathHistory field = fields.get(name);
        if (field == null) {
            fields = fields.isEmpty() ? new LinkedHashMap<>() : fields;
            field = new PathHistory(path.field(name), this);
            fields.put(name, field);
        }
        return field;
    }

    PathHistory mapValue() {
        mapValue = mapValue != null ? mapValue : new PathHistory(path.mapValue(), this);
        return mapValue;
    }

    PathHistory element() {
        element = element != null ? element : new PathHistory(path.element(), this);
        return element;
    }

    /** Returns the history of a path below the root, starting it if need be. */
    PathHistory at(SchemaPath below) {
        PathHistory found = this;
        for (SchemaPath step : below.steps()) {
            found = found.below(step);
        }
        return found;
    }

    /** Returns the child that a path's last step leads to, starting it if need be. */
    private PathHistory below(SchemaPath step) {
        return switch (step.step()) {
            case FIELD -> field(step.name());
            case MAP_VALUE -> mapValue();
            case ELEMENT, ROOT -> element();
        };
    }

    void remove(PathHistory child) {
        switch (child.path.step()) {
            case FIELD -> fields.remove(child.path.name());
            case MAP_VALUE -> mapValue = null;
            case ELEMENT, ROOT -> element = null;
        }
    }

    List<PathHistory> children() {
        List<PathHistory> children = new ArrayList<>(fields.values());
        if (mapValue != null) {
            children.add(mapValue);
        }
        if (element != null) {
            children.add(element);
        }
        return children;
    }

    /** Returns this path and all below it, each before its children. */
    List<PathHistory> all() {
        List<PathHistory> all = new ArrayList<>();
        Deque<PathHistory> waiting = new ArrayDeque<>(List.of(this));
        while (!waiting.isEmpty()) {
            PathHistory next = waiting.pop();
            all.add(next);
            List<PathHistory> children = next.children();
            for (int i = children.size() - 1; i >= 0; i--) {
                waiting.push(children.get(i));
            }
        }
        return all;
    }

    void write(PackedValues out) {
        List<PathHistory> all = all();
        out.put(all.size());
        for (PathHistory at : all) {
            out.put(at.depth);
            if (at.depth > 0) {
                out.putText(lastStep(at.path));
            }
            at.writeOwn(out);
        }
    }

    /** Returns the stored form of a path's last step. */
    static String lastStep(SchemaPath path) {
        return path.step() == SchemaPath.Step.FIELD
                ? "." + path.name()
                : path.step() == SchemaPath.Step.MAP_VALUE ? "*" : "[";
    }

    /** Reads what {@link #lastStep} wrote. */
    static SchemaPath child(SchemaPath parent, String step) {
        return step.startsWith(".")
                ? parent.field(step.substring(1))
                : step.equals("*") ? parent.mapValue() : parent.element();
    }

    private void writeOwn(PackedValues out) {
        out.put(objects, firstRecord, arrivedBy, lastRecord)
                .putFlag(madeMapByLimit)
                .putWitness(first);
        presence.write(out);
        missing.write(out);
        nulls.write(out);
        kinds.write(out);
        out.putFlag(lacking != null).putFlag(forms != null).putFlag(scale != null);
        Optional.ofNullable(lacking).ifPresent(part -> part.write(out));
        Optional.ofNullable(forms).ifPresent(part -> part.write(out));
        Optional.ofNullable(scale).ifPresent(part -> part.write(out));
    }

    void read(PackedValues in) {
        List<PathHistory> ancestors = new ArrayList<>();
        for (int left = in.nextLength(); left > 0; left--) {
            rowAt(in.next(), ancestors, above -> above.below(child(above.path, in.nextText())))
                    .readOwn(in);
        }
    }

    private void readOwn(PackedValues in) {
        readCounters(in);
        first = in.nextWitness();
        presence.read(in);
        missing.read(in);
        nulls.read(in);
        kinds.read(in);
        boolean isLacking = in.nextFlag();
        boolean hasForms = in.nextFlag();
        boolean hasScale = in.nextFlag();
        lacking = isLacking ? Onset.read(in) : null;
        if (hasForms) {
            forms().read(in);
        }
        if (hasScale) {
            scale().read(in);
        }
    }

    private void readCounters(PackedValues in) {
        objects = in.next();
        firstRecord = in.next();
        arrivedBy = in.next();
        lastRecord = in.next();
        madeMapByLimit = in.nextFlag();
    }

    private PathHistory rowAt(long level, List<PathHistory> ancestors, UnaryOperator<PathHistory> child) {
        if (level < 0 || level > ancestors.size()) {
            throw new IllegalArgumentException("a row at depth " + level + " has no parent");
        }
        ancestors.subList((int) level, ancestors.size()).clear();
        PathHistory at = level == 0 ? this : child.apply(ancestors.get((int) level - 1));
        ancestors.add(at);
        return at;
    }

    /** Reads the rows of a document of format 1. */
    void read(JsonValue rows) {
        List<PathHistory> ancestors = new ArrayList<>();
        rows.forEachElement(row -> {
            PathHistory at = rowAt(row.get("depth").number(), ancestors, above -> above.child(row));
            row.find("presence").ifPresent(numbers -> at.presence.read(PackedValues.of(numbers)));
            at.nulls.read(PackedValues.of(row.get("nulls")));
            at.readCounters(PackedValues.of(row.get("seen")));
        });
    }

    private PathHistory child(JsonValue row) {
        return row.find("field")
                .map(name -> field(name.text()))
                .orElseGet(() -> row.get("step").text().equals("value") ? mapValue() : element());
    }
}
