package dev.tidemark.counts;

import static java.util.Objects.requireNonNull;

import dev.tidemark.counts.MapRule.Evidence;
import dev.tidemark.schema.Change;
import dev.tidemark.schema.ChangeKind;
import dev.tidemark.schema.Field;
import dev.tidemark.schema.Kind;
import dev.tidemark.schema.Schema;
import dev.tidemark.schema.SchemaPath;
import dev.tidemark.schema.TypeDetail;
import dev.tidemark.schema.Witness;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** Infers a schema from counts, deciding which objects are maps and which are structs. */
public final class Inference {
    /** Where maps are looked for. */
    private enum Detection {
        NOWHERE,
        /** What is a struct in the known schema becomes a map only on certain evidence. */
        IN_NEW_OBJECTS,
        EVERYWHERE
    }

    private final Rules rules;
    private final Detection detection;
    private final PathStats root;
    private final Schema schema;

    private Inference(PathStats counts, Rules rules, Detection detection, Schema known) {
        this.rules = rules;
        this.detection = rules.detectMaps() ? detection : Detection.NOWHERE;
        this.root = counts.copy();
        this.schema = root.firstObject() == null ? Schema.empty() : resolve(root, rules.hints(), known, true);
    }

    /** Decides maps from the top down. What is a map in the known schema stays one. */
    public static Inference of(PathStats counts, Rules rules, Schema known) {
        return new Inference(counts, rules, Detection.EVERYWHERE, known);
    }

    /** Like {@code of}, but a struct in the known schema stays a struct unless it is certainly a map. */
    static Inference keepingStructs(PathStats counts, Rules rules, Schema known) {
        return new Inference(counts, rules, Detection.IN_NEW_OBJECTS, known);
    }

    /** Takes the maps of the known schema, and looks for no others. */
    public static Inference following(PathStats counts, Rules rules, Schema known) {
        return new Inference(counts, rules, Detection.NOWHERE, known);
    }

    private Inference(Inference counted, Schema shown) {
        this.rules = counted.rules;
        this.detection = Detection.NOWHERE;
        this.root = counted.root;
        this.schema = shown;
    }

    /** Pairs counts with a given schema, instead of the one that would be inferred from them. */
    public static Inference shownWith(PathStats counts, Rules rules, Schema schema) {
        return new Inference(following(counts, rules, schema), schema);
    }

    public Schema schema() {
        return schema;
    }

    /** Returns the counts, with the keys of each map merged into its value. The caller must not change them. */
    public PathStats counts() {
        return root;
    }

    private Schema resolve(PathStats stats, Hints hints, Schema known, boolean isRoot) {
        TypeDetail detail = stats.detail();
        Kind pin = hints.typeFor(detail);
        boolean open = detection != Detection.NOWHERE
                && !isRoot
                && !detail.declared()
                && pin != Kind.STRUCT
                && pin != Kind.STRING;
        boolean kept = detection == Detection.IN_NEW_OBJECTS && known.has(Kind.STRUCT);
        boolean detected = open && MapRule.weigh(stats).isAtLeast(kept ? Evidence.CERTAIN : Evidence.LIKELY);
        if (detected || pin == Kind.MAP || known.has(Kind.MAP)) {
            stats.collapse(rules.maxObjectKeys());
        }
        Schema.Builder resolved = Schema.builder().detail(detail);
        stats.kinds().forEach(resolved::kind);
        if (pin != null) {
            resolved.pin(pin);
        }
        if (pin == Kind.STRING) {
            return resolved.build();
        }
        for (Map.Entry<String, PathStats> field : stats.fieldsInOrder()) {
            String name = field.getKey();
            Schema knownField = known.field(name).map(Field::schema).orElse(Schema.empty());
            Schema child = resolve(field.getValue(), hints.field(name), knownField, false);
            resolved.field(name, child, field.getValue().firstMissing() == null);
        }
        PathStats mapValue = stats.mapValue();
        if (mapValue != null) {
            resolved.mapValue(
                    resolve(mapValue, hints.mapValue(), known.mapValue().orElse(Schema.empty()), false));
        }
        PathStats element = stats.element();
        if (element != null) {
            resolved.element(resolve(element, hints.element(), known.element().orElse(Schema.empty()), false));
        }
        return resolved.build();
    }

    public long count(SchemaPath path, Kind kind) {
        PathStats stats = root.at(path);
        return stats == null ? 0 : stats.count(kind);
    }

    public Optional<Witness> witness(SchemaPath path, Kind kind) {
        return Optional.ofNullable(root.at(path))
                .map(stats -> stats.first(kind))
                .map(Position::witness);
    }

    /** Returns the change with the first of these records that showed it. */
    Change withWitness(Change change, Schema before) {
        Position first = firstToShow(change, before);
        return change.withWitness(first == null ? null : first.witness());
    }

    private @Nullable Position firstToShow(Change change, Schema before) {
        PathStats stats = root.at(change.path());
        if (stats == null) {
            PathStats parent = change.path().parent().map(root::at).orElse(null);
            return parent != null && change.kind() == ChangeKind.BECAME_OPTIONAL ? parent.firstObject() : null;
        }
        if (change.detail() != null) {
            TypeDetail known = before.at(change.path()).orElse(Schema.empty()).detail();
            return stats.details().entrySet().stream()
                    .filter(seen -> !known.holds(seen.getKey()))
                    .map(Map.Entry::getValue)
                    .min(Position::compareTo)
                    .orElse(stats.first());
        }
        return switch (change.kind()) {
            case BECAME_OPTIONAL -> stats.firstMissing();
            case BECAME_NULLABLE -> stats.first(Kind.NULL);
            case FIELD_ADDED, DETAIL_CHANGED -> stats.first();
            case REVERTED -> null;
            case TYPE_RESOLVED, TYPE_CHANGED, CONFLICT, KIND_ADDED, BECAME_MAP -> {
                // A pinned type need not have been seen at all.
                Position first = stats.first(requireNonNull(change.to()));
                yield first != null ? first : stats.first();
            }
        };
    }

    public String toPaths() {
        if (schema.kinds().isEmpty()) {
            return "";
        }
        StringBuilder text = new StringBuilder();
        schema.walk((path, at, field) -> {
            PathStats stats = root.at(path);
            StringJoiner counts = new StringJoiner(",");
            at.kinds().forEach(kind -> counts.add(kind + "=" + (stats == null ? 0 : stats.count(kind))));
            String presence = field == null ? "-" : field.required() ? "required" : "optional";
            text.append(path)
                    .append('\t')
                    .append(at.typeName())
                    .append('\t')
                    .append(presence)
                    .append('\t')
                    .append(counts)
                    .append(stats == null || stats.format() == null ? "" : "\t" + stats.format())
                    .append('\n');
        });
        return text.toString();
    }

    /** Returns, for each struct whose keys may be data, a sentence that names the hints which would settle it. */
    public Map<SchemaPath, String> possibleMaps() {
        Map<SchemaPath, String> notices = new LinkedHashMap<>();
        schema.walk((path, at, field) -> {
            boolean open = rules.detectMaps() && !path.steps().isEmpty() && at.has(Kind.STRUCT) && !at.isPinned();
            PathStats stats = open ? root.at(path) : null;
            if (stats != null && !at.detail().declared() && MapRule.weigh(stats) != Evidence.NONE) {
                notices.put(
                        path,
                        path + " has " + stats.fields().size() + " keys that come and go; if they are data, --hint '"
                                + path.toString().replace("'", "'\\''")
                                + "=map' makes it a map, and =struct ends this notice");
            }
        });
        return notices;
    }

    /** Returns a sentence for each object that a limit turned into a map, unless it was one in the earlier schema. */
    public List<String> limitsReachedSince(Schema earlier) {
        List<String> notices = new ArrayList<>();
        schema.walk((path, at, field) -> {
            boolean newMap = at.has(Kind.MAP)
                    && earlier.at(path).filter(was -> was.has(Kind.MAP)).isEmpty();
            PathStats stats = newMap ? root.at(path) : null;
            Limit limit = stats == null ? null : stats.mapBecauseOf();
            if (limit == Limit.OBJECT_KEYS) {
                notices.add(path + " became a map: it has too many distinct keys ("
                        + limit.describe(rules.maxObjectKeys()) + ")");
            } else if (limit != null) {
                notices.add(path + " became a map: the topic has too many paths (" + limit.describe(rules.maxPaths())
                        + ")");
            }
        });
        return notices;
    }
}
