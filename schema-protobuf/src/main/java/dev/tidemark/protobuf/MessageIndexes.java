package dev.tidemark.protobuf;

import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FileDescriptor;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How a Kafka message picks its type from a schema: by the position among the file's messages, then among those nested
 * in that one, and so on.
 *
 * <p>Each map field has a hidden nested type for its entries. Confluent's Python client counts these, as a descriptor
 * does, and its JavaScript client does not. They are counted here, unless that leads to an entry or to nothing.
 */
public final class MessageIndexes {
    private MessageIndexes() {}

    public static List<Integer> of(Descriptor type) {
        Deque<Integer> indexes = new ArrayDeque<>();
        for (Descriptor step = type; step != null; step = step.getContainingType()) {
            indexes.push(step.getIndex());
        }
        return List.copyOf(indexes);
    }

    /**
     * Returns the type that the indexes pick.
     *
     * @throws IllegalArgumentException if the file has none there
     */
    public static Descriptor find(FileDescriptor file, List<Integer> indexes) {
        Descriptor found = follow(file, indexes, true);
        found = found != null ? found : follow(file, indexes, false);
        if (found == null) {
            throw new IllegalArgumentException("the schema has no message type at the indexes " + indexes);
        }
        return found;
    }

    private static @Nullable Descriptor follow(FileDescriptor file, List<Integer> indexes, boolean countEntries) {
        Descriptor type = null;
        for (int index : indexes) {
            List<Descriptor> types = type == null ? file.getMessageTypes() : type.getNestedTypes();
            if (!countEntries) {
                types = types.stream().filter(each -> !isEntry(each)).toList();
            }
            if (index >= types.size() || isEntry(types.get(index))) {
                return null;
            }
            type = types.get(index);
        }
        return type;
    }

    private static boolean isEntry(Descriptor type) {
        return type.getOptions().getMapEntry();
    }
}
