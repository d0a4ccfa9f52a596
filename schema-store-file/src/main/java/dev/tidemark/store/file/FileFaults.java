package dev.tidemark.store.file;

import dev.tidemark.storage.StoreRules;
import dev.tidemark.store.StoreDamagedException;
import dev.tidemark.store.StoreException;
import dev.tidemark.store.StoreUnavailableException;
import dev.tidemark.text.Failures;
import dev.tidemark.text.JsonText;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;

/** The store's errors, each of which names a file. */
final class FileFaults {
    private FileFaults() {}

    static StoreException missing(Path file) {
        return new StoreDamagedException("The store is damaged: " + show(file) + " is missing");
    }

    static StoreException unreadable(Path file, String cause) {
        return unreadable(file, new IllegalArgumentException(cause));
    }

    static StoreException unreadable(Path file, IllegalArgumentException refusal) {
        return StoreRules.unreadable(
                "Cannot read the store's file " + show(file) + ": " + refusal.getMessage(), refusal);
    }

    /**
     * Classifies a failure. A full disk or a lack of file handles is temporary; a wrong permission or file type is not.
     */
    static StoreException failed(String action, Path file, IOException cause) {
        boolean lasting = cause instanceof AccessDeniedException
                || cause instanceof FileAlreadyExistsException
                || Files.isDirectory(file)
                || (file.getParent() != null && Files.isRegularFile(file.getParent()));
        String message = message(action, file, cause);
        return lasting ? new StoreException(message, cause) : new StoreUnavailableException(message, cause);
    }

    static String message(String action, Path file, IOException cause) {
        return "Cannot " + action + " " + show(file) + ": " + Failures.describe(cause);
    }

    static String show(Path file) {
        return JsonText.printable(file.toString());
    }
}
