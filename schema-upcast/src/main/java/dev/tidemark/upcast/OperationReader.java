package dev.tidemark.upcast;

import dev.tidemark.schema.Kind;
import dev.tidemark.schema.SchemaPath;
import dev.tidemark.text.JsonText;
import dev.tidemark.text.Suggestions;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Makes operations of their declarations. */
final class OperationReader {
    private static final Map<String, Function<Declaration, Operation>> READERS = Map.of(
            "add",
            op -> new Add(op.field("path"), Declaration.literal(op.get("default"))),
            "remove",
            op -> new Remove(op.field("path"), optionalDefault(op)),
            "move",
            OperationReader::move,
            "cast",
            op -> new Cast(op.path("path"), op.has("from") ? type(op, "from") : null, type(op, "to")),
            "map",
            OperationReader::map,
            "wrap",
            op -> new Wrap(op.path("path")),
            "unwrap",
            op -> new Unwrap(op.path("path"), op.flag("first")),
            "split",
            OperationReader::split,
            "join",
            OperationReader::join,
            "java",
            OperationReader::java);

    private OperationReader() {}

    static Operation read(Declaration op) {
        String name = op.text("op");
        Function<Declaration, Operation> reader = READERS.get(name);
        if (reader == null) {
            throw op.error("unknown operation " + JsonText.quote(name) + "; available: "
                    + Suggestions.some(name, READERS.keySet()));
        }
        return reader.apply(op);
    }

    private static @Nullable Node optionalDefault(Declaration op) {
        return op.has("default") ? Declaration.literal(op.get("default")) : null;
    }

    private static Operation move(Declaration op) {
        CompiledPath from = op.field("path");
        CompiledPath to = op.field("to");
        return op.checked(() -> new Move(from, to));
    }

    private static Kind type(Declaration op, String key) {
        String name = op.text(key);
        List<String> names = Cast.TYPES.stream().map(Kind::toString).toList();
        if (!names.contains(name)) {
            throw op.error("unknown type " + JsonText.quote(name) + "; available: " + String.join(", ", names));
        }
        return Kind.parse(name);
    }

    private static Operation map(Declaration op) {
        CompiledPath path = op.path("path");
        Node values = op.get("values");
        List<MapValues.Row> rows = new ArrayList<>();
        for (Node row : values.isObject() || values.isArray() ? values.children() : List.<Node>of()) {
            if (values.isObject()) {
                rows.add(new MapValues.Row(Node.ofText(row.key()), scalar(op, row)));
            } else if (row.isArray() && row.children().size() == 2) {
                rows.add(new MapValues.Row(
                        scalar(op, row.children().get(0)),
                        scalar(op, row.children().get(1))));
            } else {
                throw op.error("each row of \"values\" must be a pair, as in [1,\"new\"]");
            }
        }
        if (rows.isEmpty()) {
            throw op.error("\"values\" must be a table, as {\"N\":\"new\"} or [[1,\"new\"]]");
        }
        boolean keepsOthers = op.flag("keepOthers");
        Node fallback = op.has("default") ? scalar(op, op.get("default")) : null;
        if (keepsOthers && fallback != null) {
            throw op.error("give \"keepOthers\" or \"default\", but not both");
        }
        return op.checked(() -> new MapValues(path, rows, keepsOthers, fallback));
    }

    private static Node scalar(Declaration op, Node value) {
        if (value.isObject() || value.isArray()) {
            throw op.error("a table holds strings, numbers, booleans and null, and this has " + value.describe());
        }
        return Declaration.literal(value);
    }

    private static Operation split(Declaration op) {
        return op.has("into")
                ? new Split(parts(op, "path", "into"))
                : new SplitToArray(op.path("path"), op.text("separator"));
    }

    private static Operation join(Declaration op) {
        return op.has("paths")
                ? new Join(parts(op, "to", "paths"))
                : new JoinArray(op.path("path"), op.text("separator"));
    }

    private static Parts parts(Declaration op, String wholeKey, String partsKey) {
        CompiledPath whole = op.field(wholeKey);
        List<CompiledPath> parts = op.fields(partsKey);
        String separator = op.text("separator");
        boolean partial = op.flag("partial");
        return op.checked(() -> Parts.of(whole, parts, separator, partial));
    }

    private static Operation java(Declaration op) {
        CompiledPath path = op.has("path") ? op.anyPath("path") : new CompiledPath(SchemaPath.root());
        return new JavaOperation(path, op.text("class"), op.flag("lossless"), null);
    }
}
