package dev.tidemark.internal;

import dev.tidemark.schema.SchemaPath;
import java.util.List;

/** The paths that a step of a chain edits, for a check of compatibility that minds only what the step leaves alone. */
public final class EditedPaths {
    /** Where a place in the data lies. */
    public enum Relation {
        /** At an edited path, or below one. */
        WITHIN,
        /** On the way to one, where the step may make an object or empty it. */
        ABOVE,
        APART
    }

    private final List<List<SchemaPath>> paths;

    public EditedPaths(List<SchemaPath> paths) {
        this.paths = paths.stream().map(SchemaPath::steps).toList();
    }

    public Relation relationOf(SchemaPath place) {
        List<SchemaPath> steps = place.steps();
        Relation relation = Relation.APART;
        for (List<SchemaPath> edited : paths) {
            if (agree(edited, steps)) {
                if (edited.size() <= steps.size()) {
                    return Relation.WITHIN;
                }
                relation = Relation.ABOVE;
            }
        }
        return relation;
    }

    /** Returns whether one path leads through the other. */
    private static boolean agree(List<SchemaPath> edited, List<SchemaPath> place) {
        for (int i = 0; i < Math.min(edited.size(), place.size()); i++) {
            SchemaPath one = edited.get(i);
            SchemaPath other = place.get(i);
            boolean anyMember = one.step() == SchemaPath.Step.MAP_VALUE && other.step() == SchemaPath.Step.FIELD;
            if (!anyMember && (one.step() != other.step() || !one.name().equals(other.name()))) {
                return false;
            }
        }
        return true;
    }
}
