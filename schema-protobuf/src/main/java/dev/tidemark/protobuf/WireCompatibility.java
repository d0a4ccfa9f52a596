package dev.tidemark.protobuf;

import com.google.protobuf.DescriptorProtos.FieldDescriptorProto;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Descriptors.FileDescriptor;
import com.google.protobuf.Descriptors.OneofDescriptor;
import dev.tidemark.language.Incompatibility;
import dev.tidemark.schema.SchemaPath;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Says why one file cannot read what another writes, with the verdicts and the names of rules that Confluent's registry
 * has. Messages are paired by their names within the package, and fields by their numbers. Each pair of messages is
 * compared once, from a queue, so neither a cycle nor a long chain of messages costs more than its size.
 */
final class WireCompatibility {
    private static final int MOST_REASONS = 100;

    /** A longer path is cut, since no parser follows it and the message names the place anyway. */
    private static final int MOST_STEPS = 100;

    /** The types of one family share an encoding. */
    private enum Family {
        VARINT,
        ZIGZAG,
        FIXED32,
        FIXED64,
        FLOAT,
        DOUBLE,
        BYTES,
        MESSAGE,
        GROUP,
        MAP;

        static Family of(FieldDescriptor field) {
            return switch (field.getType()) {
                case INT32, INT64, UINT32, UINT64, BOOL, ENUM -> VARINT;
                case SINT32, SINT64 -> ZIGZAG;
                case FIXED32, SFIXED32 -> FIXED32;
                case FIXED64, SFIXED64 -> FIXED64;
                case FLOAT -> FLOAT;
                case DOUBLE -> DOUBLE;
                case STRING, BYTES -> BYTES;
                case MESSAGE -> field.isMapField() ? MAP : MESSAGE;
                case GROUP -> GROUP;
            };
        }

        boolean isScalar() {
            return compareTo(BYTES) <= 0;
        }
    }

    /** @param path the shortest way to it from the main message; or the root, if it can only be a record itself */
    private record Pair(Descriptor reader, Descriptor writer, SchemaPath path) {}

    private final List<Incompatibility> reasons = new ArrayList<>();
    private final Set<List<Descriptor>> seen = new HashSet<>();
    private final Deque<Pair> reached = new ArrayDeque<>();
    private final Deque<Pair> declared = new ArrayDeque<>();

    private WireCompatibility() {}

    static List<Incompatibility> check(FileDescriptor reader, FileDescriptor writer) {
        WireCompatibility check = new WireCompatibility();
        check.pair(reader.getMessageTypes(), writer.getMessageTypes(), Set.of());
        ProtobufImport.mainMessage(writer)
                .flatMap(main -> check.declared.stream()
                        .filter(pair -> pair.writer().equals(main))
                        .findFirst())
                .ifPresent(check.reached::add);
        while (!(check.reached.isEmpty() && check.declared.isEmpty())) {
            check.compare((check.reached.isEmpty() ? check.declared : check.reached).remove());
        }
        return List.copyOf(check.reasons);
    }

    private void pair(List<Descriptor> readers, List<Descriptor> writers, Set<Descriptor> groups) {
        Map<String, Descriptor> byName = new HashMap<>();
        readers.forEach(reader -> byName.put(reader.getName(), reader));
        for (Descriptor writer : writers) {
            // The type of a map's entries or of a group comes and goes with its field, and is compared through that.
            if (!writer.getOptions().getMapEntry() && !groups.contains(writer)) {
                Descriptor reader = byName.get(writer.getName());
                if (reader == null) {
                    refuse(SchemaPath.root(), "MESSAGE_REMOVED", "the reader has no message " + writer.getFullName());
                } else {
                    declared.add(new Pair(reader, writer, SchemaPath.root()));
                }
            }
        }
    }

    private void compare(Pair pair) {
        if (pair.reader().equals(pair.writer()) || !seen.add(List.of(pair.reader(), pair.writer()))) {
            return;
        }
        Map<String, OneofDescriptor> oneofs = new HashMap<>();
        pair.reader().getRealOneofs().forEach(oneof -> oneofs.put(oneof.getName(), oneof));
        Set<Descriptor> groups = new HashSet<>();
        for (FieldDescriptor written : pair.writer().getFields()) {
            FieldDescriptor read = pair.reader().findFieldByNumber(written.getNumber());
            if (read != null) {
                compareTypes(pair, read, written);
            } else if (written.isRequired()) {
                refuse(pair, written, "REQUIRED_FIELD_REMOVED", "is required of the writer, and the reader lacks it");
            }
            OneofDescriptor oneof = written.getRealContainingOneof();
            OneofDescriptor namesake = oneof == null ? null : oneofs.get(oneof.getName());
            if (namesake != null && (read == null || !namesake.equals(read.getContainingOneof()))) {
                refuse(pair, written, "ONEOF_FIELD_REMOVED", "is not in the reader's oneof " + namesake.getName());
            }
            if (written.toProto().getType() == FieldDescriptorProto.Type.TYPE_GROUP) {
                groups.add(written.getMessageType());
            }
        }
        for (FieldDescriptor read : pair.reader().getFields()) {
            FieldDescriptor written = pair.writer().findFieldByNumber(read.getNumber());
            if (read.isRequired() && (written == null || written.getRealContainingOneof() != null)) {
                refuse(
                        pair,
                        read,
                        "REQUIRED_FIELD_ADDED",
                        "is required by the reader, and the writer may leave it out");
            }
        }
        pair.reader().getRealOneofs().forEach(oneof -> checkMoves(pair, oneof));
        pair(pair.reader().getNestedTypes(), pair.writer().getNestedTypes(), groups);
    }

    /** A reader keeps one field of a oneof, so it must not hold two that a writer can set together. */
    private void checkMoves(Pair pair, OneofDescriptor oneof) {
        List<FieldDescriptor> moved = new ArrayList<>();
        List<FieldDescriptor> stayed = new ArrayList<>();
        for (FieldDescriptor read : oneof.getFields()) {
            FieldDescriptor written = pair.writer().findFieldByNumber(read.getNumber());
            if (written != null) {
                (written.getRealContainingOneof() == null ? moved : stayed).add(read);
            }
        }
        if (!moved.isEmpty() && moved.size() + stayed.size() > 1) {
            boolean several = moved.size() > 1;
            refuse(
                    pair,
                    moved.get(0),
                    several ? "MULTIPLE_FIELDS_MOVED_TO_ONEOF" : "FIELD_MOVED_TO_EXISTING_ONEOF",
                    "shares the reader's oneof " + oneof.getName() + " with field "
                            + (several ? moved.get(1) : stayed.get(0)).getNumber() + ", and the writer may set both");
        }
    }

    private void compareTypes(Pair pair, FieldDescriptor read, FieldDescriptor written) {
        SchemaPath path = pair.path().field(read.getName());
        String rule = brokenRule(read, written, read.isRepeated() && !read.isMapField() ? path.element() : path);
        String readLabel = writtenLabel(read);
        String writtenLabel = writtenLabel(written);
        if (rule != null) {
            refuse(pair, read, rule, "is written as " + describe(written) + " and read as " + describe(read));
        } else if (Family.of(read).compareTo(Family.BYTES) < 0
                && readLabel != null
                && writtenLabel != null
                && !readLabel.equals(writtenLabel)) {
            refuse(
                    pair,
                    read,
                    "FIELD_NUMERIC_LABEL_CHANGED",
                    "is a number that is written as " + writtenLabel + " and read as " + readLabel);
        }
    }

    /** Also queues the messages that the two fields hold. */
    private @Nullable String brokenRule(FieldDescriptor read, FieldDescriptor written, SchemaPath path) {
        Family family = Family.of(read);
        if (family != Family.of(written)) {
            return family.isScalar() && Family.of(written).isScalar()
                    ? "FIELD_SCALAR_KIND_CHANGED"
                    : "FIELD_KIND_CHANGED";
        }
        if (family.isScalar()) {
            return null;
        }
        Descriptor reader = read.getMessageType();
        Descriptor writer = written.getMessageType();
        if (family == Family.MAP) {
            String ofKey =
                    brokenRule(reader.getFields().get(0), writer.getFields().get(0), path);
            return ofKey != null
                    ? ofKey
                    : brokenRule(reader.getFields().get(1), writer.getFields().get(1), path.mapValue());
        }
        if (!DescriptorNames.local(reader).equals(DescriptorNames.local(writer))) {
            return "FIELD_NAMED_TYPE_CHANGED";
        }
        reached.add(new Pair(reader, writer, path));
        return null;
    }

    /** Returns the label that a field has in text. Confluent's registry compares labels only where both fields have one. */
    private static @Nullable String writtenLabel(FieldDescriptor field) {
        if (field.isRepeated() || field.isRequired()) {
            return field.isRepeated() ? "repeated" : "required";
        }
        boolean proto2 = !field.getFile().toProto().hasSyntax();
        return field.toProto().getProto3Optional() || (proto2 && field.getContainingOneof() == null)
                ? "optional"
                : null;
    }

    private static String describe(FieldDescriptor field) {
        return DescriptorNames.declared(field) + (Family.of(field) == Family.GROUP ? " (delimited)" : "");
    }

    private void refuse(Pair pair, FieldDescriptor field, String rule, String cause) {
        refuse(
                pair.path().field(field.getName()),
                rule,
                "field " + field.getNumber() + " of message "
                        + field.getContainingType().getFullName() + " " + cause);
    }

    private void refuse(SchemaPath path, String rule, String message) {
        if (reasons.size() < MOST_REASONS) {
            List<SchemaPath> steps = path.steps();
            SchemaPath shown = steps.size() > MOST_STEPS ? steps.get(MOST_STEPS - 1) : path;
            reasons.add(new Incompatibility(shown.toString(), rule, message));
        }
    }
}
