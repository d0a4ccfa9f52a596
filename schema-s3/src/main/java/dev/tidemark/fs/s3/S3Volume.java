package dev.tidemark.fs.s3;

import dev.tidemark.fs.Draft;
import dev.tidemark.fs.FileChangedException;
import dev.tidemark.fs.Locations;
import dev.tidemark.fs.ObjectStore;
import dev.tidemark.fs.Volume;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.NoSuchFileException;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import software.amazon.awssdk.services.s3.model.HeadObjectResponse;
import software.amazon.awssdk.services.s3.model.ListObjectsV2Response;

/** Buckets as folders, whose keys are split at their slashes. */
final class S3Volume implements ObjectStore {
    /** Other tools take the start of a name, or a pattern, and no shell expands one here. */
    private static final String NOT_WHOLE = "no such file or folder; name a whole key or folder, with no wildcard";

    private final S3Requests requests;

    private S3Volume(S3Requests requests) {
        this.requests = requests;
    }

    /** Returns a volume that has not yet made a client. */
    static Volume with(S3Requests.Options options) {
        return new S3Volume(new S3Requests(options));
    }

    /**
     * Looks for a folder first. Some writers mark one with an empty object of its name, and only a listing says why it
     * is refused, since the answer to HEAD has no body.
     */
    @Override
    public Entry status(String location) throws IOException {
        S3Location place = S3Location.parse(location);
        IOException denied = null;
        try {
            if (hasKeys(place) || place.key().isEmpty()) {
                return Entries.folder(place.name());
            }
        } catch (IOException e) {
            // One may be allowed to read an object, and not to list.
            if (S3Failures.status(e) != S3Failures.FORBIDDEN || place.key().isEmpty()) {
                throw e;
            }
            denied = e;
        }
        try {
            HeadObjectResponse head = requests.head(place);
            return Entries.file(place.name(), head.contentLength(), head.lastModified(), head.eTag());
        } catch (NoSuchFileException e) {
            throw denied == null ? new NoSuchFileException(location, null, NOT_WHOLE) : denied;
        } catch (IOException e) {
            throw denied == null ? e : denied;
        }
    }

    private boolean hasKeys(S3Location folder) throws IOException {
        ListObjectsV2Response page =
                requests.list(folder, request -> request.delimiter("/").maxKeys(1));
        // A page can be empty and yet not the last, as among the delete markers of a versioned bucket.
        while (page.contents().isEmpty() && page.commonPrefixes().isEmpty()) {
            String next = Entries.nextPage(page);
            if (next == null) {
                return false;
            }
            page = requests.list(folder, request -> request.delimiter("/").continuationToken(next));
        }
        return true;
    }

    @Override
    public List<Entry> list(String folder) throws IOException {
        List<Entry> entries = walk().list(folder);
        if (entries.isEmpty() && !status(folder).isFolder()) {
            throw new NoSuchFileException(folder);
        }
        return entries;
    }

    @Override
    public Walk walk() {
        return new PrefixWalk(requests);
    }

    @Override
    public List<Entry> filesAfter(String folder, String path) throws IOException {
        S3Location place = S3Location.parse(folder);
        String prefix = place.prefix();
        // A directory bucket keeps its keys in no order, and refuses to start after one.
        boolean fromStart = path.isEmpty() || place.isInDirectoryBucket();
        return requests.list(place, request -> request.startAfter(fromStart ? null : prefix + path)).contents().stream()
                .filter(object -> !Entries.isMarker(object))
                .map(object -> Entries.file(object, prefix))
                .filter(file -> Stream.of(file.name().split("/")).noneMatch(Locations::isHidden))
                .toList();
    }

    @Override
    public SeekableByteChannel open(String file) throws IOException {
        return pin(file, FileChangedException::new).open();
    }

    @Override
    public Pin pin(String file, Supplier<IOException> changed) {
        ObjectVersion version = new ObjectVersion(requests, file, changed);
        return () -> RangeChannel.open(version);
    }

    @Override
    public OutputStream append(String file) throws IOException {
        return ObjectAppender.open(requests, S3Location.parse(file));
    }

    @Override
    public Draft draft(String file) throws IOException {
        return new ObjectDraft(requests, S3Location.parse(file));
    }
}
