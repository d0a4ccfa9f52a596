package dev.tidemark.registry;

import dev.tidemark.language.ParsedSchema;
import dev.tidemark.schema.Change;
import dev.tidemark.schema.ChangeKind;
import dev.tidemark.schema.Schema;
import dev.tidemark.schema.SchemaPath;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * A registered schema in Tidemark's model, so that it is shown, searched and compared like an inferred one.
 *
 * @param types the {@linkplain ParsedSchema#declaredTypes language's own words} for some paths' types
 */
public record DeclaredSchema(Schema structure, Map<SchemaPath, String> types) {
    /** Converts a schema, or throws {@link IllegalArgumentException} if the model cannot represent it. */
    public static DeclaredSchema of(ParsedSchema parsed) {
        return new DeclaredSchema(parsed.structure(ParsedSchema.Role.READER).schema(), parsed.declaredTypes());
    }

    /**
     * Returns what a later version changes. An inferred schema lists every kind that it has seen, so to its diff,
     * {@code int} becoming {@code long} is one kind lost and another gained. Here a path's type changes once.
     */
    public List<Change> changesTo(DeclaredSchema later) {
        List<Change> changes = new ArrayList<>();
        Set<SchemaPath> retyped = new HashSet<>();
        for (Change change : structure.diff(later.structure).changes()) {
            if (!isOfType(change)) {
                changes.add(change);
            } else if (retyped.add(change.path())) {
                changes.add(typeChange(change.path(), later));
            }
        }
        later.structure.walk((path, at, field) -> {
            if (!Objects.equals(types.get(path), later.types.get(path))
                    && structure.at(path).isPresent()
                    && retyped.add(path)) {
                changes.add(typeChange(path, later));
            }
        });
        return changes;
    }

    private static boolean isOfType(Change change) {
        return switch (change.kind()) {
            case FIELD_ADDED, BECAME_OPTIONAL -> false;
            case REVERTED -> change.to() != null;
            case TYPE_RESOLVED -> change.from() != null;
            default -> true;
        };
    }

    private Change typeChange(SchemaPath path, DeclaredSchema later) {
        Schema before = structure.at(path).orElseThrow();
        Schema after = later.structure.at(path).orElseThrow();
        // Of the language's own types, only the language knows which holds which.
        boolean plain = !types.containsKey(path) && !later.types.containsKey(path);
        boolean widened = plain && holds(after, before);
        boolean narrowed = plain && holds(before, after);
        ChangeKind kind =
                widened || before.kinds().equals(after.kinds()) ? ChangeKind.DETAIL_CHANGED : ChangeKind.TYPE_CHANGED;
        String how = widened == narrowed ? "" : widened ? "widened: " : "narrowed: ";
        return new Change(
                kind, path, before.type(), after.type(), null, how + words(path) + " -> " + later.words(path));
    }

    /** A path with no kinds may hold anything. */
    private static boolean holds(Schema wide, Schema narrow) {
        return wide.kinds().isEmpty()
                || (!narrow.kinds().isEmpty()
                        && wide.detail().holds(narrow.detail())
                        && narrow.kinds().stream()
                                .allMatch(kind -> wide.kinds().stream()
                                        .anyMatch(own -> own == kind
                                                || (own.isNumber() && kind.isNumber() && own.compareTo(kind) > 0))));
    }

    private String words(SchemaPath path) {
        Schema at = structure.at(path).orElseThrow();
        String kinds = at.kinds().stream()
                .sorted(Comparator.reverseOrder())
                .map(at.detail()::nameOf)
                .collect(Collectors.joining(" | "));
        return types.getOrDefault(path, kinds.isEmpty() ? "anything" : kinds);
    }
}
