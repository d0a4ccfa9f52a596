package dev.tidemark.fs;

import java.io.IOException;
import java.io.OutputStream;
import java.util.concurrent.ThreadLocalRandom;

/**
 * A new file that nobody sees until it is published, so that a run that fails leaves no file cut short. It is written,
 * closed, and then published or discarded, by one thread at a time.
 */
public abstract class Draft extends OutputStream {
    protected Draft() {}

    /**
     * Gives the closed file its name, durably.
     *
     * @throws java.nio.file.FileAlreadyExistsException if another file has it, which stays as it is
     */
    public abstract void publish() throws IOException;

    /** Removes what was written, whether or not it has been closed or published. */
    public abstract void discard() throws IOException;

    /** Returns a hidden name to write a file under, which no other writer takes and no pattern for data matches. */
    protected static String hiddenName(String name) {
        return "." + name + "." + Long.toHexString(ThreadLocalRandom.current().nextLong()) + ".tmp";
    }

    @Override
    public final void write(int oneByte) throws IOException {
        write(new byte[] {(byte) oneByte}, 0, 1);
    }

    @Override
    public abstract void write(byte[] bytes, int from, int length) throws IOException;
}
