package dev.tidemark.protobuf;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A random file, before and after some edits.
 *
 * @param disputed whether its one edit is of a kind on which Confluent's rules and buf's wire rules differ
 */
record GeneratedPair(String before, String after, boolean disputed) {
    private static final List<String> TYPES = List.of(
            "int32",
            "int64",
            "uint32",
            "uint64",
            "bool",
            "sint32",
            "sint64",
            "fixed32",
            "sfixed32",
            "fixed64",
            "sfixed64",
            "float",
            "double",
            "string",
            "bytes",
            "Color",
            "M0",
            "M1");
    private static final Set<String> VARINTS = Set.of("int32", "int64", "uint32", "uint64", "bool");
    private static final List<String> HEADERS =
            List.of("syntax = \"proto2\";", "syntax = \"proto3\";", "edition = \"2023\";");
    private static final String MAP = "map";

    private static final class Field {
        final int number;
        String name;
        String type;
        String label = "";
        String oneof = "";

        Field(int number, String type) {
            this.number = number;
            this.name = "f" + number;
            this.type = type;
        }

        @Override
        public String toString() {
            return (label.equals(MAP) ? "map<string, " + type + ">" : label + " " + type) + " " + name + " = " + number
                    + ";";
        }
    }

    /** One message. Fields 1 to 4 stand alone, and 5 and 6 are in a oneof. */
    private static final class Message {
        final Random random;
        final List<String> labels;
        final List<Field> fields = new ArrayList<>();
        String more = "message Spare {}";

        Message(Random random, List<String> labels) {
            this.random = random;
            this.labels = labels;
            for (int number = 1; number <= 6; number++) {
                add(number, number > 4 ? "choice" : "");
            }
        }

        void add(int number, String oneof) {
            Field field = new Field(number, pick(TYPES, random));
            field.oneof = oneof;
            field.label = oneof.isEmpty() ? pick(labels, random) : "";
            fields.add(random.nextInt(fields.size() + 1), field);
        }

        /** Makes one edit, and tells whether the two sets of rules differ on it. */
        boolean edit() {
            Field field = pick(fields, random);
            boolean alone = field.oneof.isEmpty();
            boolean required = field.label.equals("required");
            List<Field> movable = fields.stream()
                    .filter(each ->
                            each.oneof.isEmpty() && Set.of("", "optional").contains(each.label))
                    .toList();
            switch (random.nextInt(14)) {
                case 0 -> add(7, "");
                case 1 -> add(7, "choice");
                case 2 -> {
                    // Only buf's take a map's entry for a new type when its field is renamed.
                    field.name = "renamed";
                    return field.label.equals(MAP);
                }
                case 3 -> more += " message Added { enum Kind { NONE = 0; } }";
                case 4 -> {
                    // Only Confluent's rules keep a field in its oneof.
                    fields.remove(field);
                    more += " reserved " + field.number + ";";
                    return !alone;
                }
                case 5 -> {
                    // Only buf's want the number reserved.
                    fields.remove(field);
                    return alone && !required;
                }
                case 6 -> {
                    // Only Confluent's keep a message that no field uses.
                    more = "";
                    return true;
                }
                case 7 -> {
                    // Only buf's refuse one field in a new oneof.
                    List<Field> moved = movable.subList(0, Math.min(movable.size(), 1 + random.nextInt(2)));
                    String oneof = random.nextBoolean() ? "choice" : "fresh";
                    moved.forEach(each -> {
                        each.oneof = oneof;
                        each.label = "";
                    });
                    return moved.size() == 1 && oneof.equals("fresh");
                }
                case 8 -> {
                    field.label = alone ? field.label : labels.get(0);
                    field.oneof = "";
                }
                case 9, 10 -> {
                    return alone && relabel(field, pick(labels, random));
                }
                default -> {
                    // Only buf's refuse bytes as a string, and an enum as a number or the reverse.
                    String old = field.type;
                    field.type = pick(TYPES, random);
                    return (old.equals("bytes") && field.type.equals("string"))
                            || (old.equals("Color") && VARINTS.contains(field.type))
                            || (VARINTS.contains(old) && field.type.equals("Color"));
                }
            }
            return false;
        }

        /** buf refuses every change of cardinality. Confluent refuses that of a number whose labels are both written. */
        private static boolean relabel(Field field, String label) {
            Set<String> both = Stream.of(field.label, label).collect(Collectors.toSet());
            field.label = label;
            boolean number = !Set.of("string", "bytes", "M0", "M1").contains(field.type);
            return both.size() == 2
                    && !both.contains(MAP)
                    && !both.equals(Set.of("", "optional"))
                    && (!number || both.contains(""));
        }

        String body() {
            StringBuilder text = new StringBuilder();
            for (String oneof : List.of("", "choice", "fresh")) {
                String members = fields.stream()
                        .filter(field -> field.oneof.equals(oneof))
                        .map(Field::toString)
                        .collect(Collectors.joining("\n"));
                text.append(
                        oneof.isEmpty() || members.isEmpty() ? members : "\noneof " + oneof + " {\n" + members + "\n}");
            }
            return text + "\n" + more + "\n";
        }
    }

    static GeneratedPair of(int seed) {
        Random random = new Random(seed * 0x9E3779B97F4A7C15L);
        while (true) {
            int syntax = random.nextInt(HEADERS.size());
            List<String> labels = switch (syntax) {
                case 0 -> List.of("optional", "required", "repeated", MAP);
                case 1 -> List.of("", "optional", "repeated", MAP);
                default -> List.of("", "repeated", MAP);
            };
            List<Message> messages =
                    Stream.generate(() -> new Message(random, labels)).limit(3).toList();
            String header = HEADERS.get(syntax) + "\npackage p" + seed + ";\n";
            String before = header + text(messages);
            List<Message> edited = new ArrayList<>(messages);
            Collections.shuffle(edited, random);
            List<Boolean> disputes = edited.subList(0, 1 + random.nextInt(3)).stream()
                    .map(Message::edit)
                    .toList();
            String after = header + text(messages);
            if (!after.equals(before) && (disputes.size() == 1 || !disputes.contains(true))) {
                return new GeneratedPair(before, after, disputes.contains(true));
            }
        }
    }

    private static String text(List<Message> messages) {
        return "enum Color { RED = 0; BLUE = 1; }\nmessage M0 {\n"
                + messages.get(0).body() + "}\nmessage M1 {\n" + messages.get(1).body() + "message Inner {\n"
                + messages.get(2).body() + "}\n}\n";
    }

    private static <T> T pick(List<T> choices, Random random) {
        return choices.get(random.nextInt(choices.size()));
    }
}
