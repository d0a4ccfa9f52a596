package dev.tidemark.protobuf;

import com.google.protobuf.ByteString;
import com.google.protobuf.DescriptorProtos.Edition;
import com.google.protobuf.DescriptorProtos.FileDescriptorProto;
import com.google.protobuf.DescriptorProtos.UninterpretedOption;
import com.google.protobuf.TextFormat;
import dev.tidemark.text.JsonText;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * A {@code .proto} text, divided into the declarations, which Wire's parser reads, and what that parser refuses or does
 * not keep exactly.
 *
 * <p>Wire refuses editions. Their declarations are those of proto3, but for reserved names without quotes and the words
 * {@code export} and {@code local}, so they are respelled as proto3 here. All else that an edition means is in its
 * features, which are options, and protobuf-java resolves those.
 *
 * <p>Options are in Protobuf's text format, of which Wire reads only a part. Each is set aside for protobuf-java to
 * read, and its index stands in its place. Line breaks are kept, so that Wire's errors can name the right line.
 */
final class Outline {
    /** The name of the option that stands for {@code export} or {@code local}. No text can spell it. */
    static final String VISIBILITY = "<visibility>";

    private static final Pattern INTEGER = Pattern.compile("-?(0[xX][0-9a-fA-F]+|[0-9]+)");
    private static final Set<String> BOUNDARIES = Set.of(";", "{", "}");

    /**
     * One outermost declaration, as a file of its own. Given them all, Wire compares each with every one before it.
     *
     * @param linesBefore how many lines of the text lie before it
     */
    record Part(String text, int linesBefore) {}

    private final Tokens tokens;
    private final List<Part> parts = new ArrayList<>();
    private final FileDescriptorProto.Builder header = FileDescriptorProto.newBuilder();
    private final List<List<UninterpretedOption>> options = new ArrayList<>();
    private final Map<String, Integer> imports = new HashMap<>();
    private final StringBuilder declarations = new StringBuilder();
    private int line;
    private int depth;

    Outline(String text) {
        tokens = new Tokens(text);
        readSyntax();
        while (tokens.hasNext()) {
            line = tokens.line();
            int first = line;
            declarations.setLength(0);
            declarations.append(header.hasSyntax() ? "syntax = \"proto3\";" : "syntax = \"proto2\";");
            do {
                readStatement();
            } while (depth > 0);
            parts.add(new Part(declarations.toString(), first - 1));
        }
    }

    /** Returns a file that has only its syntax, edition and imports. */
    FileDescriptorProto.Builder header() {
        return header.clone();
    }

    List<Part> parts() {
        return parts;
    }

    /** Returns the options that an index in the declarations stands for. Each has its text as its aggregate value. */
    List<UninterpretedOption> options(int index) {
        return options.get(index);
    }

    /** Returns the bytes that one string, or several in a row, spell. */
    static ByteString string(Tokens tokens) {
        if (!Tokens.isString(tokens.peek(0))) {
            throw tokens.expected("a string in quotes");
        }
        ByteString bytes = ByteString.EMPTY;
        while (Tokens.isString(tokens.peek(0))) {
            int line = tokens.line();
            String quoted = tokens.take();
            try {
                bytes = bytes.concat(TextFormat.unescapeBytes(quoted.substring(1, quoted.length() - 1)));
            } catch (TextFormat.InvalidEscapeSequenceException e) {
                throw Tokens.error(line, String.valueOf(e.getMessage()));
            }
        }
        return bytes;
    }

    private void readSyntax() {
        if (!tokens.peek(0).equals("syntax") && !tokens.peek(0).equals("edition")) {
            return;
        }
        int at = tokens.line();
        String keyword = tokens.take();
        tokens.expect("=");
        String value = string(tokens).toStringUtf8();
        tokens.expect(";");
        switch (keyword + " " + value) {
            case "syntax proto2" -> header.clearSyntax();
            case "syntax proto3" -> header.setSyntax("proto3");
            case "edition 2023" -> header.setSyntax("editions").setEdition(Edition.EDITION_2023);
            case "edition 2024" -> header.setSyntax("editions").setEdition(Edition.EDITION_2024);
            default -> throw Tokens.error(at, LinkGuard.unknownSyntax(keyword + " " + JsonText.quote(value)));
        }
    }

    private void readStatement() {
        String first = tokens.peek(0);
        if (depth == 0 && (first.equals("syntax") || first.equals("edition"))) {
            throw Tokens.error(tokens.line(), first + " must be the first statement of the file");
        } else if (depth == 0 && tokens.skip("import")) {
            readImport();
        } else if (first.equals("option")) {
            copy();
            declarations.append(' ').append(setAside(List.of(readOption())));
            tokens.expect(";");
            declarations.append(';');
        } else if ((first.equals("export") || first.equals("local"))
                && tokens.peek(3).equals("{")) {
            readVisibility();
        } else {
            readDeclaration();
        }
    }

    private void readImport() {
        if (tokens.skip("option")) {
            header.addOptionDependency(string(tokens).toStringUtf8());
        } else {
            boolean exported = tokens.skip("public");
            boolean weak = !exported && tokens.skip("weak");
            String name = string(tokens).toStringUtf8();
            // protoc refuses an import that is repeated, but registries that only parse the text hold such schemas.
            int index = imports.computeIfAbsent(
                    name, first -> header.addDependency(first).getDependencyCount() - 1);
            if (exported) {
                header.addPublicDependency(index);
            } else if (weak) {
                header.addWeakDependency(index);
            }
        }
        tokens.expect(";");
    }

    private void readVisibility() {
        if (header.getEdition() != Edition.EDITION_2024) {
            throw Tokens.error(tokens.line(), tokens.peek(0) + " needs edition 2024");
        }
        UninterpretedOption.Builder option = UninterpretedOption.newBuilder().setAggregateValue(tokens.take());
        option.addNameBuilder().setNamePart(VISIBILITY).setIsExtension(false);
        readDeclaration();
        declarations
                .append(" option ")
                .append(setAside(List.of(option.build())))
                .append(';');
    }

    private void readDeclaration() {
        boolean bareNames = header.hasEdition()
                && tokens.peek(0).equals("reserved")
                && Tokens.isWord(tokens.peek(1))
                && !INTEGER.matcher(tokens.peek(1)).matches();
        String last = copy();
        while (!BOUNDARIES.contains(last)) {
            if (tokens.skip("[")) {
                List<UninterpretedOption> list = new ArrayList<>();
                do {
                    list.add(readOption());
                } while (tokens.skip(","));
                tokens.expect("]");
                declarations.append(" [").append(setAside(list)).append(']');
            } else if (bareNames && Tokens.isWord(tokens.peek(0))) {
                declarations.append(" \"").append(tokens.take()).append('"');
            } else {
                last = copy();
            }
        }
        depth += last.equals("{") ? 1 : last.equals("}") ? -1 : 0;
    }

    private String copy() {
        for (; line < tokens.line(); line++) {
            declarations.append('\n');
        }
        String token = tokens.take();
        declarations.append(' ');
        try {
            // Wire would read the octal 010 as ten.
            declarations.append(INTEGER.matcher(token).matches() ? Integer.decode(token) : token);
        } catch (NumberFormatException e) {
            throw Tokens.error(line, "a number must be a whole one of 32 bits");
        }
        return token;
    }

    private String setAside(List<UninterpretedOption> list) {
        options.add(list);
        return "index = " + (options.size() - 1);
    }

    private UninterpretedOption readOption() {
        UninterpretedOption.Builder option = UninterpretedOption.newBuilder();
        do {
            boolean extension = tokens.skip("(");
            if (!Tokens.isWord(tokens.peek(0))) {
                throw tokens.expected("the name of an option");
            }
            String name = tokens.take();
            for (String part : extension ? new String[] {name} : name.split("\\.", -1)) {
                if (!part.isEmpty()) {
                    option.addNameBuilder().setNamePart(part).setIsExtension(extension);
                }
            }
            if (extension) {
                tokens.expect(")");
            }
        } while (option.getNameCount() == 0
                || tokens.peek(0).equals("(")
                || tokens.peek(0).startsWith("."));
        tokens.expect("=");
        return option.setAggregateValue(readValue()).build();
    }

    private String readValue() {
        if (Tokens.isString(tokens.peek(0))) {
            return '"' + TextFormat.escapeBytes(string(tokens)) + '"';
        }
        tokens.skip("+");
        if (Tokens.isWord(tokens.peek(0)) || tokens.peek(0).startsWith("-")) {
            return tokens.take();
        }
        if (!tokens.peek(0).equals("{") && !tokens.peek(0).equals("[")) {
            throw tokens.expected("the value of an option");
        }
        StringBuilder value = new StringBuilder();
        int open = 0;
        do {
            String token = tokens.take();
            open += token.equals("{") || token.equals("[") ? 1 : token.equals("}") || token.equals("]") ? -1 : 0;
            value.append(token).append(' ');
        } while (open > 0);
        return value.toString();
    }
}
