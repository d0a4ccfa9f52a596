package dev.tidemark.fs;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;

/** A local file under a hidden name in its folder. */
final class LocalDraft extends Draft {
    private final Path file;
    private final Path hidden;
    private final OutputStream out;
    private boolean published;

    LocalDraft(Path file) throws IOException {
        this.file = file;
        this.hidden = file.resolveSibling(hiddenName(String.valueOf(file.getFileName())));
        Syncing.createFolder(file.resolveSibling(""));
        this.out = Files.newOutputStream(hidden, StandardOpenOption.CREATE_NEW);
    }

    @Override
    public void write(byte[] bytes, int from, int length) throws IOException {
        out.write(bytes, from, length);
    }

    @Override
    public void close() throws IOException {
        out.close();
        // Not when it is published, or a folder would show its first files for seconds before its last.
        Syncing.file(hidden);
    }

    @Override
    public void publish() throws IOException {
        try {
            // A link fails if the name is taken, where a move only looks first.
            Files.createLink(file, hidden);
        } catch (FileAlreadyExistsException e) {
            throw e;
        } catch (UnsupportedOperationException | FileSystemException hasNoLinks) {
            Files.move(hidden, file);
        }
        published = true;
        Files.deleteIfExists(hidden);
        Syncing.folder(file.resolveSibling(""));
    }

    @Override
    public void discard() throws IOException {
        out.close();
        Files.deleteIfExists(hidden);
        if (published) {
            Files.deleteIfExists(file);
        }
    }
}
