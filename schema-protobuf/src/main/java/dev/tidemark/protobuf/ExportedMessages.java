package dev.tidemark.protobuf;

import dev.tidemark.column.Comment;
import dev.tidemark.column.SchemaComments;
import dev.tidemark.export.Export;
import dev.tidemark.export.Warning;
import dev.tidemark.note.Note;
import dev.tidemark.schema.Field;
import dev.tidemark.schema.Kind;
import dev.tidemark.schema.Schema;
import dev.tidemark.schema.SchemaPath;
import dev.tidemark.text.JsonText;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/**
 * Maps an inferred schema to messages.
 *
 * <p>No Protobuf type can be widened to one of another encoding, not even an integer to a double. So a key has one field
 * for each shape of value seen there, and a schema that grows only gains fields. Messages are not nested, since protoc
 * stops at 32 levels, and each is named by its path, since a registry takes a new name for a new type.
 */
final class ExportedMessages {
    /** Protobuf's parsers refuse a record that is deeper than 100 messages. */
    private static final int MAX_DEPTH = 100;

    private static final int LONGEST_STEM = 40;
    private static final String LIST = "_list";
    private static final String MAP = "_map";

    /** The key of the one field of a message that stands for an array or a map, where Protobuf allows neither. */
    private static final String WRAPPED = "values";

    /** @param name tells it from the others at its key, and goes into its field's number, so it must never change */
    private record Shape(String name, String type) {}

    /** @param hash of the path, by steps, so that it does not depend on how paths are printed */
    private record Place(SchemaPath path, String key, long hash, int depth) {
        Place field(String name) {
            return new Place(path.field(name), name, ExportedFields.hash(hash + "." + name), depth + 1);
        }

        Place element() {
            return new Place(path.element(), key, ExportedFields.hash(hash + "["), depth + 1);
        }

        Place mapValue() {
            return new Place(path.mapValue(), key, ExportedFields.hash(hash + "{"), depth + 1);
        }

        String messageName(String role) {
            String stem = ProtoNames.json("_" + ExportedFields.spell(key));
            return stem.substring(0, Math.min(stem.length(), LONGEST_STEM)) + role + "_"
                    + HexFormat.of().toHexDigits(hash).substring(0, 12);
        }
    }

    private final Map<SchemaPath, Comment> comments;
    private final List<StringBuilder> messages = new ArrayList<>();
    private final Set<String> imports = new TreeSet<>();
    private final List<Warning> warnings = new ArrayList<>();

    private ExportedMessages(Map<SchemaPath, Comment> comments) {
        this.comments = comments;
    }

    static Export of(Schema schema, Map<SchemaPath, Note> notes, String fullName) {
        ExportedMessages export = new ExportedMessages(SchemaComments.onFields(schema, notes));
        int dot = fullName.lastIndexOf('.');
        Place root = new Place(SchemaPath.root(), WRAPPED, 0, 0);
        if (schema.has(Kind.MAP) || schema.has(Kind.ARRAY)) {
            export.wrapper(fullName.substring(dot + 1), schema, root);
        } else {
            export.struct(fullName.substring(dot + 1), schema, root);
        }
        StringBuilder text = new StringBuilder("syntax = \"proto3\";\n");
        if (dot >= 0) {
            text.append("\npackage ").append(fullName, 0, dot).append(";\n");
        }
        text.append(export.imports.isEmpty() ? "" : "\n");
        export.imports.forEach(
                file -> text.append("import \"google/protobuf/").append(file).append("\";\n"));
        export.messages.forEach(message -> text.append('\n').append(message).append("}\n"));
        return new Export(text.toString(), export.warnings);
    }

    private String struct(String name, Schema schema, Place place) {
        StringBuilder message = open(name, place);
        ExportedFields fields = new ExportedFields();
        for (Field field : schema.fields()) {
            Place child = place.field(field.name());
            List<Shape> shapes = new ArrayList<>();
            for (Shape single : singles(field.schema(), child)) {
                shapes.add(new Shape(single.name(), "optional " + single.type()));
            }
            shapes.addAll(collections(field.schema(), child));
            if (!shapes.isEmpty()) {
                comment(message, "  ", child);
            }
            write(message, fields, field.name(), shapes, child);
        }
        return name;
    }

    private String wrapper(String name, Schema schema, Place place) {
        write(open(name, place), new ExportedFields(), WRAPPED, collections(schema, place), place);
        return name;
    }

    private StringBuilder open(String name, Place place) {
        StringBuilder message = new StringBuilder();
        if (place.depth() == 0) {
            comment(message, "", place);
        }
        messages.add(message.append("message ").append(name).append(" {\n"));
        return message;
    }

    private void write(StringBuilder message, ExportedFields fields, String key, List<Shape> shapes, Place place) {
        int hashed = ExportedFields.blockOf(key);
        int block = fields.claimBlock(hashed);
        if (block != hashed) {
            warn(place, "shares its hash with an earlier key, so its number depends on which was seen first");
        }
        List<String> names = new ArrayList<>();
        for (Shape shape : shapes) {
            String wanted = ExportedFields.spell(key) + (shapes.size() == 1 ? "" : "_" + shape.name());
            String name = fields.claimName(wanted, shape.name().endsWith(MAP));
            names.add(name);
            message.append("  " + shape.type() + " " + name + " = " + ExportedFields.number(block, shape.name()));
            if (shapes.size() == 1 && !ProtoNames.json(name).equals(key)) {
                if (fields.claimJsonName(key)) {
                    message.append(" [json_name = ")
                            .append(ProtoNames.quote(key))
                            .append(']');
                } else {
                    warn(place, "is named " + name + ", and its key cannot be that field's json_name");
                }
            }
            message.append(";\n");
        }
        if (shapes.isEmpty()) {
            warn(place, "is left out, since no value has been seen that would give it a type");
        } else if (shapes.size() > 1) {
            warn(place, "has values of several types, and a field for each: " + String.join(", ", names));
        }
    }

    /** Returns the shapes that are one value on the wire. */
    private List<Shape> singles(Schema schema, Place place) {
        Set<Shape> shapes = new LinkedHashSet<>();
        for (Kind kind : kinds(schema)) {
            if (kind.compareTo(Kind.ARRAY) < 0) {
                shapes.add(scalar(kind));
            } else if (place.depth() >= MAX_DEPTH) {
                shapes.add(scalar(Kind.STRING));
                warn(place, "its " + kind + " is JSON text: it lies too deep for Protobuf's parsers");
            } else if (kind == Kind.STRUCT) {
                shapes.add(new Shape("object", struct(place.messageName(""), schema, place)));
            }
        }
        return new ArrayList<>(shapes);
    }

    private List<Shape> collections(Schema schema, Place place) {
        List<Shape> shapes = new ArrayList<>();
        if (hasCollection(schema, Kind.ARRAY, place)) {
            List<Shape> items = items(schema.element().orElse(Schema.empty()), place.element());
            items.forEach(item -> shapes.add(new Shape(item.name() + LIST, "repeated " + item.type())));
            // Spread over several fields, an array would lose its order. One of integers and doubles is one of doubles.
            if (items.size() > 1 && !items.equals(List.of(scalar(Kind.LONG), scalar(Kind.DOUBLE)))) {
                imports.add("struct.proto");
                shapes.add(new Shape("mixed" + LIST, "repeated .google.protobuf.Value"));
            }
        }
        if (hasCollection(schema, Kind.MAP, place)) {
            items(schema.mapValue().orElse(Schema.empty()), place.mapValue())
                    .forEach(item -> shapes.add(new Shape(item.name() + MAP, "map<string, " + item.type() + ">")));
        }
        return shapes;
    }

    /** Returns the shapes of an array's elements or a map's values. */
    private List<Shape> items(Schema schema, Place place) {
        List<Shape> shapes = singles(schema, place);
        if (hasCollection(schema, Kind.ARRAY, place) || hasCollection(schema, Kind.MAP, place)) {
            shapes.add(new Shape("nested", wrapper(place.messageName("Values"), schema, place)));
        }
        if (schema.isNullable()) {
            warnings.add(new Warning(
                    place.path(), "can be null, which no list or map of Protobuf's holds", Set.of(Kind.NULL)));
        }
        return shapes;
    }

    private static boolean hasCollection(Schema schema, Kind kind, Place place) {
        return place.depth() < MAX_DEPTH && kinds(schema).contains(kind);
    }

    /** Returns the kinds other than null, with the hinted one in place of those that fit it. */
    private static Set<Kind> kinds(Schema schema) {
        Set<Kind> kinds = new TreeSet<>(schema.kinds());
        if (schema.isPinned()) {
            kinds.removeIf(schema::fits);
            kinds.add(schema.type());
        }
        kinds.remove(Kind.NULL);
        return kinds;
    }

    private Shape scalar(Kind kind) {
        return switch (kind) {
            case BOOLEAN -> new Shape("bool", "bool");
            case BYTE, SHORT, INTEGER, LONG -> new Shape("int64", "int64");
            case DECIMAL -> new Shape("decimal", "string");
            case FLOAT, DOUBLE -> new Shape("double", "double");
            case BINARY -> new Shape("bytes", "bytes");
            case TIMESTAMP -> {
                imports.add("timestamp.proto");
                yield new Shape("timestamp", ".google.protobuf.Timestamp");
            }
            default -> new Shape("string", "string");
        };
    }

    private void comment(StringBuilder message, String indent, Place place) {
        Comment comment = comments.get(place.path());
        if (comment != null) {
            comment.text().lines().forEach(line -> message.append(indent + "// " + JsonText.printable(line) + "\n"));
        }
    }

    private void warn(Place place, String message) {
        warnings.add(new Warning(place.path(), message));
    }
}
