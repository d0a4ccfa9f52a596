package dev.tidemark.protobuf;

/** The language's rules for names, numbers and strings. The export uses them too, so they need no library. */
final class ProtoNames {
    static final int GREATEST_NUMBER = (1 << 29) - 1;

    private ProtoNames() {}

    /** Returns a field's name in JSON, where no option gives it one. */
    static String json(String field) {
        StringBuilder name = new StringBuilder();
        for (int i = 0; i < field.length(); i++) {
            char next = field.charAt(i);
            if (next != '_') {
                name.append(i > 0 && field.charAt(i - 1) == '_' ? Character.toUpperCase(next) : next);
            }
        }
        return name.toString();
    }

    /** Returns the name of the message that holds one entry of a map field. */
    static String entry(String field) {
        return json("_" + field) + "Entry";
    }

    /** Returns a string as the language spells it. Letters beyond ASCII stay, since Wire misreads their escapes. */
    static String quote(String text) {
        StringBuilder quoted = new StringBuilder("\"");
        text.codePoints().forEach(next -> {
            if (next == '"' || next == '\\') {
                quoted.append('\\').append((char) next);
            } else if (next < ' ' || next == 0x7F) {
                quoted.append(String.format("\\%03o", next));
            } else {
                quoted.appendCodePoint(next);
            }
        });
        return quoted.append('"').toString();
    }
}
