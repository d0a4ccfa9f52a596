package dev.tidemark.files.internal;

import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.List;
import java.util.Objects;

/**
 * A file as it was when it was listed.
 *
 * @param name what a witness calls it
 * @param rank its place in the order of reading
 * @param identity what stays the same when it is renamed, or the empty string if the file system has no such thing
 * @param pipe whether it can be read only once, from start to end
 */
record InputFile(
        Address address, String name, long rank, long size, long modifiedMillis, String identity, boolean pipe) {
    static final String STANDARD_INPUT_NAME = "stdin";

    static InputFile of(Path path, String name, long rank, BasicFileAttributes attributes) {
        return new InputFile(
                new Address.Local(path),
                name,
                rank,
                attributes.size(),
                attributes.lastModifiedTime().toMillis(),
                Objects.toString(attributes.fileKey(), ""),
                !attributes.isRegularFile());
    }

    /** Returns the bytes in all the files, or 0 if a pipe makes that unknown. */
    static long totalSize(List<InputFile> files) {
        return files.stream().anyMatch(InputFile::pipe)
                ? 0
                : files.stream().mapToLong(InputFile::size).sum();
    }

    boolean isStandardInput() {
        return address.isStandardInput();
    }

    /** Returns what a warning calls it. */
    String location() {
        return isStandardInput() ? name : address.toString();
    }

    /** Returns what it is known by from one run to the next. */
    String key() {
        return address.key();
    }
}
