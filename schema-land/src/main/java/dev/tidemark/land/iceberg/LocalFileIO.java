package dev.tidemark.land.iceberg;

import static java.util.Objects.requireNonNull;

import dev.tidemark.fs.Locations;
import dev.tidemark.fs.Syncing;
import java.io.BufferedOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Map;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.io.PositionOutputStream;
import org.apache.iceberg.io.SeekableInputStream;

/**
 * Iceberg's access to local files, without Hadoop. A file is on the disk once it is closed, so that after a power cut
 * the catalog never names one that is not. Only Iceberg should create this.
 */
public final class LocalFileIO implements FileIO {
    private static final long serialVersionUID = 1L;
    private static final String SCHEME = "file:";

    /** Iceberg's locations are not URIs: nothing in them is escaped. */
    static String locationOf(Path path) {
        String slashed = path.toString().replace(File.separatorChar, '/');
        return SCHEME + (slashed.startsWith("/") ? "//" : "///") + slashed;
    }

    static Path pathOf(String location) {
        if (Locations.isRemote(location)) {
            throw new IllegalArgumentException("its files are at " + location
                    + ", and not in the local warehouse; give --warehouse or iceberg.io-impl to match");
        }
        return new File(location.replaceFirst("^file:(//)?", "")).toPath();
    }

    @Override
    public InputFile newInputFile(String location) {
        return new Input(
                location, org.apache.iceberg.Files.localInput(pathOf(location).toFile()));
    }

    @Override
    public OutputFile newOutputFile(String location) {
        return new Output(location);
    }

    @Override
    public void deleteFile(String location) {
        try {
            Files.deleteIfExists(pathOf(location));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public Map<String, String> properties() {
        return Map.of();
    }

    /** Keeps the location as it was spelled, since Iceberg stores and compares it. */
    private record Input(@Override String location, InputFile file) implements InputFile {
        @Override
        public long getLength() {
            return file.getLength();
        }

        @Override
        public SeekableInputStream newStream() {
            return file.newStream();
        }

        @Override
        public boolean exists() {
            return file.exists();
        }
    }

    private record Output(@Override String location) implements OutputFile {
        @Override
        public PositionOutputStream create() {
            return open(StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE);
        }

        @Override
        public PositionOutputStream createOrOverwrite() {
            return open(StandardOpenOption.CREATE, StandardOpenOption.TRUNCATE_EXISTING, StandardOpenOption.WRITE);
        }

        private PositionOutputStream open(OpenOption... options) {
            Path file = pathOf(location).toAbsolutePath();
            try {
                Syncing.createFolder(requireNonNull(file.getParent()));
                return new SyncedStream(file, FileChannel.open(file, options));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }

        @Override
        public InputFile toInputFile() {
            return new LocalFileIO().newInputFile(location);
        }
    }

    private static final class SyncedStream extends PositionOutputStream {
        private final Path file;
        private final FileChannel channel;
        private final OutputStream out;
        private long position;

        SyncedStream(Path file, FileChannel channel) {
            this.file = file;
            this.channel = channel;
            this.out = new BufferedOutputStream(Channels.newOutputStream(channel), 64 << 10);
        }

        @Override
        public long getPos() {
            return position;
        }

        @Override
        public void write(int value) throws IOException {
            out.write(value);
            position++;
        }

        @Override
        public void write(byte[] bytes, int from, int length) throws IOException {
            out.write(bytes, from, length);
            position += length;
        }

        @Override
        public void close() throws IOException {
            if (channel.isOpen()) {
                try (channel) {
                    out.flush();
                    channel.force(true);
                }
                Syncing.folder(requireNonNull(file.getParent()));
            }
        }
    }
}
