package dev.tidemark.files;

import dev.tidemark.fs.FileChangedException;
import dev.tidemark.fs.Locations;
import dev.tidemark.fs.Volume;
import dev.tidemark.monitor.SourceException;
import dev.tidemark.text.Failures;
import dev.tidemark.text.JsonText;
import java.io.IOException;
import java.nio.channels.AsynchronousFileChannel;
import java.nio.channels.Channel;
import java.nio.channels.FileChannel;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import org.jspecify.annotations.Nullable;

/** Where a file or folder is. Its {@code toString} is what a message calls it. */
sealed interface FileLocation {
    Path STANDARD_INPUT = Path.of("-");

    static FileLocation of(String location) {
        try {
            return Locations.isRemote(location)
                    ? new OnVolume(Volume.of(location), Locations.normalize(location))
                    : new Local(Locations.localPath(location));
        } catch (IOException | InvalidPathException e) {
            throw unreadable(location, e);
        }
    }

    private static SourceException unreadable(String location, Exception cause) {
        return new SourceException(
                "Cannot read " + JsonText.printable(location) + ": " + Failures.describe(cause), cause);
    }

    SeekableByteChannel open() throws IOException;

    /** Checks for standard input without the record's {@code equals}, whose first call costs 5% of a short run. */
    default boolean isStandardInput() {
        return this instanceof Local local && local.path().equals(STANDARD_INPUT);
    }

    /** Returns whether each read costs a round trip, and may fail only for the moment. */
    default boolean isRemote() {
        return false;
    }

    /** Returns the absolute path or URI, which identifies this location from one run to the next. */
    String key();

    /** Throws {@link SourceException} if there is nothing here. */
    void requireExisting();

    /** A path, which unlike text can hold a name that is not in the locale's charset. */
    record Local(Path path) implements FileLocation {
        @Override
        public SeekableByteChannel open() throws IOException {
            return FileChannel.open(path);
        }

        @Override
        public String key() {
            return path.toAbsolutePath().normalize().toString();
        }

        @Override
        public void requireExisting() {
            if (!isStandardInput() && Files.notExists(path)) {
                throw unreadable(toString(), new NoSuchFileException(toString()));
            }
        }

        @Override
        public String toString() {
            return path.toString();
        }
    }

    /**
     * The one file that was at a path when it was listed. Opening or reading it throws {@link FileMovedException}
     * rather than give the bytes of another.
     *
     * @param handle an open channel that can still read the file after it is renamed or deleted
     */
    record Pinned(
            Local local,
            String identity,
            PinnedChannel.Start start,
            @Nullable AsynchronousFileChannel handle) implements FileLocation {
        Pinned startingWith(byte[] bytes) {
            return new Pinned(local, identity, PinnedChannel.Start.of(bytes), handle);
        }

        Pinned through(@Nullable AsynchronousFileChannel open) {
            return new Pinned(local, identity, start, open);
        }

        /**
         * Returns the attributes at the path, and throws if another file is there now. Java cannot get the identity of
         * an open file, so this check follows each open.
         */
        BasicFileAttributes attributes() throws IOException {
            BasicFileAttributes attributes = Files.readAttributes(local.path(), BasicFileAttributes.class);
            if (!identity.equals(InputFile.identity(attributes))) {
                throw new FileMovedException();
            }
            return attributes;
        }

        @Override
        public SeekableByteChannel open() throws IOException {
            try {
                return PinnedChannel.owning(confirm(FileChannel.open(local.path())), start);
            } catch (NoSuchFileException | FileMovedException e) {
                if (handle == null) {
                    throw new FileMovedException();
                }
                return PinnedChannel.borrowing(handle, start);
            }
        }

        AsynchronousFileChannel openHandle() throws IOException {
            return confirm(AsynchronousFileChannel.open(local.path()));
        }

        private <C extends Channel> C confirm(C opened) throws IOException {
            try {
                attributes();
                return opened;
            } catch (IOException e) {
                opened.close();
                throw e;
            }
        }

        @Override
        public String key() {
            return local.key();
        }

        @Override
        public void requireExisting() {
            local.requireExisting();
        }

        @Override
        public String toString() {
            return local.toString();
        }
    }

    /**
     * A location on any file system.
     *
     * @param pin opens it, as one and the same version where the file system can tell
     */
    record OnVolume(Volume volume, String location, Volume.Pin pin) implements FileLocation {
        OnVolume(Volume volume, String location) {
            this(volume, location, volume.pin(location, FileChangedException::new));
        }

        /** Returns the address of whichever version is there now, for a watch, which looks again if that changes. */
        OnVolume pinnedAnew() {
            return new OnVolume(volume, location, volume.pin(location, FileMovedException::new));
        }

        @Override
        public SeekableByteChannel open() throws IOException {
            return pin.open();
        }

        @Override
        public boolean isRemote() {
            return Locations.isRemote(location);
        }

        @Override
        public String key() {
            return Locations.identity(location);
        }

        @Override
        public void requireExisting() {
            try {
                volume.status(location);
            } catch (IOException e) {
                throw unreadable(location, e);
            }
        }

        @Override
        public String toString() {
            return location;
        }
    }
}
