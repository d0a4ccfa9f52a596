package dev.tidemark.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;

/** Reads the text of a file that is in no file system, such as an upload, as that of any other file is read. */
public final class FileText {
    private FileText() {}

    /**
     * Returns the text in UTF-8, without any compression. Reading it throws after the last byte that can be unpacked
     * of a file that is damaged or cut short.
     *
     * @param name the file's, by which Hadoop's formats are told apart
     */
    public static InputStream open(InputStream stored, String name) throws IOException {
        return Decoding.toUtf8OrClose(stored, name, UTF_8);
    }
}
