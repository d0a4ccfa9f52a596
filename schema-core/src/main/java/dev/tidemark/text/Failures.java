package dev.tidemark.text;

import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;

/** Words for exceptions whose own messages say too little. */
public final class Failures {
    private Failures() {}

    /** Returns the cause in a few words, without the file's name, which the caller gives. */
    public static String describe(Throwable failure) {
        if (failure instanceof NoSuchFileException missing && missing.getReason() == null) {
            return "no such file or folder";
        }
        if (failure instanceof AccessDeniedException) {
            return "permission denied";
        }
        String message = failure instanceof FileSystemException e ? e.getReason() : failure.getMessage();
        return message == null || message.isBlank() ? failure.getClass().getSimpleName() : message;
    }
}
