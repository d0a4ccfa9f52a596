package dev.tidemark.land.internal.parquet;

import dev.tidemark.land.internal.page.Bytes;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import org.jspecify.annotations.Nullable;

/**
 * Gathers the text of a record that is being rejected, which comes in parts and before its reason. It can be of any
 * size, such as a whole file that is not JSON, so all but the start goes to a temporary file.
 */
public final class RejectedText implements Closeable {
    /** Takes the text in parts of a bounded size, numbered from 0. There is at least one. */
    public interface Parts {
        void take(byte[] bytes, int length, int part);
    }

    static final int PART_BYTES = 4 << 20;

    private final Bytes start = new Bytes();
    private @Nullable FileChannel rest;

    public void add(byte[] bytes, int from, int to) {
        int kept = Math.min(to - from, PART_BYTES - start.size);
        start.add(bytes, from, kept);
        try {
            for (int at = from + kept; at < to; ) {
                if (rest == null) {
                    rest = TemporaryFiles.open();
                }
                // A channel copies through a native buffer as large as the request.
                at += rest.write(ByteBuffer.wrap(bytes, at, Math.min(to - at, PART_BYTES)));
            }
        } catch (IOException e) {
            throw TemporaryFiles.failure(e);
        }
    }

    /** Hands over the text, and forgets it. */
    public void drainTo(Parts parts) {
        parts.take(start.array, start.size, 0);
        start.size = 0;
        if (rest != null) {
            try (InputStream more = Channels.newInputStream(rest.position(0))) {
                rest = null;
                for (int part = 1, read; (read = more.readNBytes(start.array, 0, PART_BYTES)) > 0; part++) {
                    parts.take(start.array, read, part);
                }
            } catch (IOException e) {
                throw TemporaryFiles.failure(e);
            }
        }
    }

    @Override
    public void close() throws IOException {
        if (rest != null) {
            rest.close();
        }
    }
}
