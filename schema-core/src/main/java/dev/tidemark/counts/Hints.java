package dev.tidemark.counts;

import dev.tidemark.schema.Field;
import dev.tidemark.schema.Kind;
import dev.tidemark.schema.Schema;
import dev.tidemark.schema.SchemaPath;
import dev.tidemark.schema.TypeDetail;
import dev.tidemark.settings.SettingException;
import dev.tidemark.settings.Settings;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The types that {@code hint.*} settings fix ("pin") at one path and below it. Not changed once built. */
public final class Hints {
    private static final Hints NONE = new Hints();

    private final Map<String, Hints> fields = new HashMap<>();
    private final List<SchemaPath> paths = new ArrayList<>();
    private @Nullable Kind type;
    private @Nullable Hints mapValue;
    private @Nullable Hints element;
    private boolean timesBelow;

    private Hints() {}

    static Hints of(Settings settings) {
        Hints root = new Hints();
        settings.family(Rules.HINT).forEach((path, type) -> {
            try {
                root.add(SchemaPath.parse(path), type);
            } catch (IllegalArgumentException e) {
                throw new SettingException("Wrong hint " + settings.place("hint." + path) + ": " + e.getMessage());
            }
        });
        return root;
    }

    private void add(SchemaPath path, Kind pinned) {
        if (pinned == Kind.NULL) {
            throw new IllegalArgumentException("null never decides a type");
        }
        if (pinned.isLogical() && !pinned.isDateOrTimestamp()) {
            throw new IllegalArgumentException("only a file that declares its types can hold " + pinned);
        }
        if (path.parent().isEmpty() && pinned != Kind.MAP && pinned != Kind.STRUCT) {
            throw new IllegalArgumentException("a record is an object, so $ can only be a struct or a map");
        }
        Hints hints = this;
        for (SchemaPath step : path.steps()) {
            hints.timesBelow |= pinned.isDateOrTimestamp();
            hints = hints.create(step);
        }
        hints.type = pinned;
        paths.add(path);
    }

    /** Returns the paths that are pinned. Only the root knows them. */
    public List<SchemaPath> paths() {
        return Collections.unmodifiableList(paths);
    }

    private Hints create(SchemaPath step) {
        if (step.step() == SchemaPath.Step.MAP_VALUE) {
            mapValue = Objects.requireNonNullElseGet(mapValue, Hints::new);
            return mapValue;
        }
        if (step.step() == SchemaPath.Step.ELEMENT) {
            element = Objects.requireNonNullElseGet(element, Hints::new);
            return element;
        }
        return fields.computeIfAbsent(step.name(), name -> new Hints());
    }

    public @Nullable Kind type() {
        return type;
    }

    /** A type that a file declares is how its values are stored, so it yields only to a hint that is checked against it. */
    @Nullable
    Kind typeFor(TypeDetail seen) {
        return type != null && seen.declared() && !type.isDateOrTimestamp() ? null : type;
    }

    public Hints field(String name) {
        return fields.getOrDefault(name, NONE);
    }

    public Hints mapValue() {
        return Objects.requireNonNullElse(mapValue, NONE);
    }

    public Hints element() {
        return Objects.requireNonNullElse(element, NONE);
    }

    /** Returns whether this path, or one below it, is hinted as a date or a timestamp. */
    public boolean hasTimes() {
        return timesBelow || (type != null && type.isDateOrTimestamp());
    }

    boolean isEmpty() {
        return type == null && fields.isEmpty() && mapValue == null && element == null;
    }

    /** Returns the schema with these hinted types, which replace any that it has at the same paths. */
    Schema pin(Schema schema) {
        if (isEmpty()) {
            return schema;
        }
        Schema.Builder pinned = Schema.builder().detail(schema.detail());
        schema.kinds().forEach(pinned::kind);
        if (typeFor(schema.detail()) != null || schema.isPinned()) {
            pinned.pin(Objects.requireNonNullElse(type, schema.type()));
        }
        for (Field field : schema.fields()) {
            pinned.field(field.name(), field(field.name()).pin(field.schema()), field.required());
        }
        schema.mapValue().ifPresent(value -> pinned.mapValue(mapValue().pin(value)));
        schema.element().ifPresent(value -> pinned.element(element().pin(value)));
        return pinned.build();
    }
}
