package dev.tidemark.upcast;

import dev.tidemark.bytes.JsonBytes;
import dev.tidemark.json.JsonWhitespace;
import dev.tidemark.schema.Kind;
import dev.tidemark.schema.SchemaPath;
import dev.tidemark.text.JsonText;
import dev.tidemark.text.Suggestions;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One object of a chain's text: the chain, a step or an operation. Its errors say where it is. */
final class Declaration {
    private static final int LONGEST_PATH = 1_000;

    private final Node node;
    private final String place;
    private final Map<String, Node> members = new LinkedHashMap<>();
    private final List<String> known = new ArrayList<>();

    /** Reads an object; {@code place} is how a message names it. */
    Declaration(Node node, String place) {
        this.node = node;
        this.place = place;
        if (!node.isObject()) {
            throw error("it must be an object, and is " + node.describe());
        }
        for (Node member : node.children()) {
            if (members.put(member.key(), member) != null) {
                throw error(JsonText.quote(member.key()) + " is given twice");
            }
        }
    }

    String place() {
        return place;
    }

    ChainException error(@Nullable String cause) {
        return new ChainException(
                place + " (line " + (JsonBytes.countNewlines(node.bytes, 0, node.from) + 1) + "): " + cause);
    }

    /** Runs {@code maker}, and adds this object's place and line to any {@code IllegalArgumentException} from it. */
    <T> T checked(Supplier<T> maker) {
        try {
            return maker.get();
        } catch (IllegalArgumentException e) {
            throw error(e.getMessage());
        }
    }

    @Nullable
    Node find(String name) {
        if (!known.contains(name)) {
            known.add(name);
        }
        return members.get(name);
    }

    boolean has(String name) {
        return find(name) != null;
    }

    Node get(String name) {
        Node value = find(name);
        if (value == null) {
            throw error("\"" + name + "\" is missing");
        }
        return value;
    }

    private Node expect(String name, Node value, Kind kind, String words) {
        if (value.kind() != kind) {
            throw error("\"" + name + "\" must be " + words + ", and is " + value.describe());
        }
        return value;
    }

    String text(String name) {
        String text = expect(name, get(name), Kind.STRING, "a string").text();
        if (text.isEmpty()) {
            throw error("\"" + name + "\" cannot be empty");
        }
        return text;
    }

    int number(String name) {
        int number = Integer.parseInt(
                expect(name, get(name), Kind.INTEGER, "a whole number").text());
        if (number < 0) {
            throw error("\"" + name + "\" cannot be negative");
        }
        return number;
    }

    boolean flag(String name) {
        return has(name)
                && expect(name, get(name), Kind.BOOLEAN, "true or false").text().equals("true");
    }

    List<Node> list(String name) {
        return expect(name, get(name), Kind.ARRAY, "an array").children();
    }

    /** Returns a value on one line, to be put into records. */
    static Node literal(Node value) {
        byte[] json = JsonWhitespace.strip(NodeWriter.write(value));
        return NodeReader.read(new String(json, StandardCharsets.UTF_8));
    }

    /** Returns a path that may be {@code $} itself. */
    CompiledPath anyPath(String name) {
        return path(name, get(name));
    }

    CompiledPath path(String name) {
        CompiledPath path = anyPath(name);
        if (path.length() == 0) {
            throw error("\"" + name + "\" must lead into the record, and is $ itself");
        }
        return path;
    }

    CompiledPath field(String name) {
        return field(name, get(name));
    }

    List<CompiledPath> fields(String name) {
        return list(name).stream().map(value -> field(name, value)).toList();
    }

    private CompiledPath field(String name, Node value) {
        CompiledPath path = path(name, value);
        if (path.schemaPath.step() != SchemaPath.Step.FIELD) {
            throw error("\"" + name + "\" must end in the name of a field, and is " + path);
        }
        return path;
    }

    private CompiledPath path(String name, Node value) {
        String text = expect(name, value, Kind.STRING, "a path").text();
        CompiledPath path = new CompiledPath(checked(() -> SchemaPath.parse(text)));
        if (path.length() > LONGEST_PATH) {
            throw error("\"" + name + "\" has more than " + LONGEST_PATH + " steps");
        }
        return path;
    }

    /** Refuses any key that was never looked up, except {@code comment}, since it is most likely a misspelling. */
    void finish() {
        has("comment");
        for (String name : members.keySet()) {
            if (!known.contains(name)) {
                throw error("unknown key " + JsonText.quote(name) + "; available: " + Suggestions.some(name, known));
            }
        }
    }
}
