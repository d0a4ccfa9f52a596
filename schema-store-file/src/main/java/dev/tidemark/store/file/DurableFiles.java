package dev.tidemark.store.file;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.util.Objects.requireNonNull;

import dev.tidemark.fs.Syncing;
import dev.tidemark.store.StoreOutcomeUnknownException;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.System.Logger.Level;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Replaces files atomically and syncs them to disk. An interrupt does not stop a write. */
final class DurableFiles {
    private static final System.Logger LOG = System.getLogger(FileStore.class.getName());

    /** The temporary file, which belongs to one lock. The next write replaces what a crash leaves of it. */
    private final Path staging;

    DurableFiles(Path staging) {
        this.staging = staging;
    }

    /** Writes a file that does not yet change what readers see. */
    void prepare(Path file, byte[]... parts) {
        replace(file, parts);
        syncFolder(requireNonNull(file.getParent()));
    }

    /** Writes the file that makes a change visible. */
    void commit(Path file, byte[]... parts) {
        replace(file, parts);
        commitFolder(requireNonNull(file.getParent()));
    }

    /** Syncs a folder whose files have been {@linkplain #replace replaced} by ones that readers see. */
    static void commitFolder(Path folder) {
        try {
            Syncing.folder(folder);
        } catch (IOException e) {
            throw new StoreOutcomeUnknownException(FileFaults.message("sync", folder, e), e);
        }
    }

    /** Removes a file that nothing refers to. A failure is only logged, since the file merely wastes space. */
    void discard(Path file) {
        try {
            Files.deleteIfExists(file);
        } catch (IOException e) {
            LOG.log(Level.WARNING, FileFaults.message("remove", file, e));
        }
    }

    /** Removes some of a folder's files, and makes that and every earlier removal there outlive a power cut. */
    static void removeAll(Path folder, Predicate<Path> unwanted) {
        for (Path file : children(folder)) {
            try {
                if (unwanted.test(file)) {
                    Files.deleteIfExists(file);
                }
            } catch (IOException e) {
                throw FileFaults.failed("remove", file, e);
            }
        }
        if (Files.isDirectory(folder)) {
            syncFolder(folder);
        }
    }

    /** Creates folders in a parent, which is synced even if another process has created them. */
    static void createFolders(Path parent, Path... folders) {
        Arrays.stream(folders).forEach(DurableFiles::createFolder);
        syncFolder(parent);
    }

    private static void syncFolder(Path folder) {
        try {
            Syncing.folder(folder);
        } catch (IOException e) {
            throw FileFaults.failed("sync", folder, e);
        }
    }

    private static void createFolder(Path folder) {
        try {
            Syncing.createFolder(folder);
        } catch (IOException e) {
            throw FileFaults.failed("create", folder, e);
        }
    }

    /** Returns what a folder holds, which is nothing if it is missing. */
    static List<Path> children(Path folder) {
        try (Stream<Path> entries = Files.list(folder)) {
            return entries.sorted().toList();
        } catch (NoSuchFileException e) {
            return List.of();
        } catch (IOException e) {
            throw FileFaults.failed("list", folder, e);
        }
    }

    /** Replaces a file. After a power cut it may have its old content again, until its folder is synced. */
    void replace(Path file, byte[]... parts) {
        createFolder(requireNonNull(file.getParent()));
        try {
            try (OutputStream out = createStaging()) {
                for (byte[] part : parts) {
                    out.write(part);
                }
            }
            Syncing.file(staging);
            Files.move(staging, file, ATOMIC_MOVE);
        } catch (IOException e) {
            discard(staging);
            throw FileFaults.failed("write", file, e);
        }
    }

    private OutputStream createStaging() throws IOException {
        try {
            return Files.newOutputStream(staging, CREATE_NEW);
        } catch (FileAlreadyExistsException e) {
            // What another user's process has left may be removable but not writable.
            Files.delete(staging);
            return Files.newOutputStream(staging, CREATE_NEW);
        }
    }
}
