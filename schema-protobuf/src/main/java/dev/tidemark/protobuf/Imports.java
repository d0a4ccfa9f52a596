package dev.tidemark.protobuf;

import com.google.protobuf.Descriptors.FileDescriptor;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Follows the imports of linked files. */
final class Imports {
    private Imports() {}

    /** Returns each file followed by those that it imports, directly or not, and none twice. */
    static Set<FileDescriptor> withAllImports(List<FileDescriptor> files) {
        Set<FileDescriptor> all = new LinkedHashSet<>();
        for (FileDescriptor root : files) {
            Deque<FileDescriptor> pending = new ArrayDeque<>(List.of(root));
            while (!pending.isEmpty()) {
                FileDescriptor file = pending.remove();
                if (all.add(file)) {
                    pending.addAll(file.getDependencies());
                }
            }
        }
        return all;
    }
}
