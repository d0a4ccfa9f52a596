package dev.tidemark.files;

import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.PushbackInputStream;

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
        PushbackInputStream text = new PushbackInputStream(Decoding.toUtf8OrClose(stored, name, UTF_8), 2);
        try {
            byte[] start = text.readNBytes(2);
            text.unread(start);
            // Nobody is there to name the charset. JSON starts with ASCII, so in UTF-16 one of its first two bytes is
            // zero.
            return start.length < 2 || (start[0] == 0) == (start[1] == 0)
                    ? text
                    : Decoding.toUtf8(text, "", start[0] == 0 ? UTF_16BE : UTF_16LE);
        } catch (IOException e) {
            text.close();
            throw e;
        }
    }
}
