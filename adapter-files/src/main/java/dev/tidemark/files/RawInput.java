package dev.tidemark.files;

import dev.tidemark.format.FileFormat;
import dev.tidemark.format.FileFormats;
import dev.tidemark.monitor.ReadLog;
import dev.tidemark.profile.Misreading;
import dev.tidemark.settings.Settings;
import java.io.FileInputStream;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PushbackInputStream;
import java.nio.channels.Channels;
import java.nio.channels.SeekableByteChannel;
import java.nio.charset.Charset;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A file's bytes as they are stored. It reports progress, and can give notice before it waits on a pipe. */
final class RawInput extends FilterInputStream {
    private final @Nullable SeekableByteChannel channel;
    private final ReadLog log;
    private final Runnable beforeWaiting;
    private final InputFile file;
    private boolean ended;
    /** True during a call to the file system. It stays true if that call throws, which marks an I/O failure. */
    private boolean inCall;

    private RawInput(
            InputStream stream,
            @Nullable SeekableByteChannel channel,
            InputFile file,
            ReadLog log,
            Runnable beforeWaiting) {
        super(stream);
        this.channel = channel;
        this.log = log;
        this.beforeWaiting = beforeWaiting;
        this.file = file;
    }

    static RawInput open(InputFile file, ReadLog log, Runnable beforeWaiting) throws IOException {
        if (file.pipe()) {
            InputStream pipe = file.isStandardInput() ? System.in : new FileInputStream(file.location());
            return new RawInput(new PushbackInputStream(pipe, FileFormats.START_BYTES), null, file, log, beforeWaiting);
        }
        SeekableByteChannel channel = file.address().open();
        return new RawInput(Channels.newInputStream(channel), channel, file, log, beforeWaiting);
    }

    /** Opens a file without counting its bytes toward the reported progress. */
    static RawInput unobserved(InputFile file) throws IOException {
        return open(file, new ReadLog(), () -> {});
    }

    /** Returns the file's text in UTF-8, which is this stream itself if that is how it is stored. */
    InputStream text(Charset named) throws IOException {
        return text(named, cause -> {});
    }

    /** Returns the text in UTF-8, and tells {@code notes} of any reason why a query engine would misread it. */
    InputStream text(Charset named, Consumer<Misreading> notes) throws IOException {
        if (!Decoding.isPlain(peek(Decoding.SIGNATURE_BYTES), file.name(), named)) {
            return Decoding.toUtf8(this, file.name(), named, notes);
        }
        HadoopEndings.objection(file.name(), List.of()).ifPresent(notes);
        return this;
    }

    /** Returns the format that the file's name or its first bytes show. Call it before reading. */
    FileFormat format(Settings settings) throws IOException {
        return DataFileNames.format(
                file.name(),
                (offset, most) -> {
                    byte[] signature = peek(Decoding.SIGNATURE_BYTES);
                    // A pipe that has sent one short record may send no more for a long time.
                    return signature.length == 0 || signature[0] == '{' || signature[0] == '[' ? signature : peek(most);
                },
                settings);
    }

    /** Returns the size that the file has now, which may not be the one that was listed. */
    long size() throws IOException {
        SeekableByteChannel seekable = seekable();
        inCall = true;
        long size = seekable.size();
        inCall = false;
        return size;
    }

    /** Returns bytes at an offset, and fewer than {@code most} only at the end. It moves this stream, and reports no progress. */
    byte[] at(long offset, int most) throws IOException {
        SeekableByteChannel seekable = seekable();
        byte[] bytes = new byte[most];
        inCall = true;
        seekable.position(offset);
        int read = in.readNBytes(bytes, 0, most);
        inCall = false;
        log.pulse().move();
        return read == most ? bytes : Arrays.copyOf(bytes, read);
    }

    private SeekableByteChannel seekable() throws IOException {
        if (channel == null) {
            throw new IOException("its format cannot be read from a pipe; name the file instead");
        }
        return channel;
    }

    /** Returns the first bytes without consuming them. */
    private byte[] peek(int count) throws IOException {
        inCall = true;
        byte[] signature = in.readNBytes(count);
        if (channel != null) {
            channel.position(0);
        } else {
            ((PushbackInputStream) in).unread(signature);
        }
        inCall = false;
        return signature;
    }

    @Override
    public long skip(long count) throws IOException {
        if (channel == null) {
            return super.skip(count);
        }
        inCall = true;
        long from = channel.position();
        long to = Math.max(from, Math.min(from + count, channel.size()));
        channel.position(to);
        inCall = false;
        return to - from;
    }

    /** Returns whether a read has met the end, which tells a file that is cut short from one that is damaged. */
    boolean hasEnded() {
        return ended;
    }

    /** Returns whether the file system failed, as opposed to the file's content. */
    boolean hasFailed() {
        return inCall;
    }

    @Override
    public int read(byte[] into, int offset, int length) throws IOException {
        int available = channel == null ? in.available() : length;
        if (available == 0) {
            beforeWaiting.run();
        }
        // Asking a pipe for more than it has would wait for the rest.
        inCall = true;
        int read = in.read(into, offset, available == 0 ? length : Math.min(length, available));
        inCall = false;
        ended |= read < 0;
        log.advance(Math.max(read, 0));
        log.pulse().move();
        return read;
    }

    @Override
    public void close() throws IOException {
        if (!file.isStandardInput()) {
            super.close();
        }
    }
}
