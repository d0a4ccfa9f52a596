package dev.tidemark.fs.s3;

import dev.tidemark.fs.Locations;
import dev.tidemark.fs.ObjectStore;
import dev.tidemark.fs.Volume;
import dev.tidemark.fs.Volume.Entry;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.stream.Collectors;
import software.amazon.awssdk.services.s3.model.CommonPrefix;
import software.amazon.awssdk.services.s3.model.ListObjectsV2Response;
import software.amazon.awssdk.services.s3.model.S3Object;

/**
 * Lists a tree of folders with few requests, on as many threads as the caller has.
 *
 * <p>Listing folder by folder runs in parallel, but costs a request for each small partition. Listing all keys under
 * the root costs a request for a thousand, but one after another. So sibling folders are put in groups by the start of
 * their names, such as {@code day=2026-01-}, and all keys under a group are asked for at once. If that takes more than
 * a few pages, or is refused, its folders are listed one by one. Nothing rests on the order of keys, in which servers
 * differ.
 */
final class PrefixWalk implements Volume.Walk {
    private static final int LARGEST_GROUP = 32;

    /** A group is given one page, and one more for each this many folders, which bounds what a failed try wastes. */
    private static final int FOLDERS_PER_PAGE = 8;

    private final S3Requests requests;

    /** By prefix, the entries of the folders that a group has fetched and nobody has asked for yet. */
    private final Map<String, List<Entry>> fetched = new ConcurrentHashMap<>();

    private final Map<String, FutureTask<Boolean>> groupOf = new ConcurrentHashMap<>();
    private final Queue<FutureTask<Boolean>> groups = new ConcurrentLinkedQueue<>();

    PrefixWalk(S3Requests requests) {
        this.requests = requests;
    }

    @Override
    public List<Entry> list(String folder) throws IOException {
        S3Location place = S3Location.parse(folder);
        FutureTask<Boolean> group = groupOf.remove(place.prefix());
        if (group != null) {
            await(group);
        }
        List<Entry> entries = fetched.remove(place.prefix());
        return entries == null ? listAlone(place) : entries;
    }

    private void await(FutureTask<Boolean> group) throws IOException {
        group.run();
        // Callers ask for neighbours at the same time. Were they all to wait, groups would be fetched one at a time.
        for (FutureTask<Boolean> other; !group.isDone() && (other = groups.poll()) != null; ) {
            other.run();
        }
        try {
            group.get();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("the listing was interrupted");
        } catch (ExecutionException e) {
            // A policy may allow only some prefixes. Any other failure recurs when the folder is listed alone.
        }
    }

    private List<Entry> listAlone(S3Location folder) throws IOException {
        String prefix = folder.prefix();
        List<Entry> entries = new ArrayList<>();
        Set<String> subfolders = new HashSet<>();
        String next = null;
        do {
            String token = next;
            ListObjectsV2Response page =
                    requests.list(folder, request -> request.delimiter("/").continuationToken(token));
            page.contents().forEach(object -> addFile(object, prefix, entries));
            for (CommonPrefix common : page.commonPrefixes()) {
                Entry subfolder = folderAt(common.prefix(), prefix);
                if (Locations.isListed(subfolder.name()) && subfolders.add(common.prefix())) {
                    entries.add(subfolder);
                }
            }
            next = Entries.nextPage(page);
        } while (next != null);
        if (!subfolders.isEmpty()) {
            group(folder, List.copyOf(subfolders), prefix);
        }
        return entries;
    }

    /** Groups folders whose prefixes all start with some text. Each ends in a slash, so none is the start of another. */
    private void group(S3Location parent, List<String> prefixes, String start) {
        Map<String, List<String>> byNextCharacter = prefixes.size() == 1
                ? Map.of()
                : prefixes.stream()
                        .collect(Collectors.groupingBy(
                                prefix -> prefix.substring(0, prefix.offsetByCodePoints(start.length(), 1)),
                                TreeMap::new,
                                Collectors.toList()));
        // A directory bucket lists only under a prefix that ends in a slash.
        int largest = parent.isInDirectoryBucket() ? 1 : LARGEST_GROUP;
        if (byNextCharacter.size() == 1 || prefixes.size() > largest) {
            byNextCharacter.forEach((longer, some) -> group(parent, some, longer));
            return;
        }
        String common = prefixes.size() == 1 ? prefixes.get(0) : start;
        FutureTask<Boolean> group = new FutureTask<>(() -> fetch(parent, prefixes, common));
        prefixes.forEach(prefix -> groupOf.put(prefix, group));
        groups.add(group);
    }

    /** Gets the entries of some folders and of all below them, and returns false if they are too many. */
    private boolean fetch(S3Location parent, List<String> prefixes, String common) throws IOException {
        Map<String, List<Entry>> tree = new HashMap<>();
        prefixes.forEach(prefix -> tree.put(prefix, new ArrayList<>()));
        String next = null;
        for (int pages = 0; pages <= prefixes.size() / FOLDERS_PER_PAGE; pages++) {
            String token = next;
            ListObjectsV2Response page =
                    requests.list(parent, request -> request.prefix(common).continuationToken(token));
            page.contents().forEach(object -> place(object, parent.prefix(), tree));
            next = Entries.nextPage(page);
            if (next == null) {
                fetched.putAll(tree);
                return true;
            }
        }
        return false;
    }

    /** Adds an object and the folders on its way to a tree, unless it lies beside the tree or in a hidden folder. */
    private static void place(S3Object object, String parent, Map<String, List<Entry>> tree) {
        String key = object.key();
        String folder = key.substring(0, key.indexOf('/', parent.length()) + 1);
        List<Entry> entries = tree.get(folder);
        for (int slash; entries != null && (slash = key.indexOf('/', folder.length())) >= 0; ) {
            String inner = key.substring(0, slash + 1);
            Entry subfolder = folderAt(inner, folder);
            if (Locations.isListed(subfolder.name()) && tree.putIfAbsent(inner, new ArrayList<>()) == null) {
                entries.add(subfolder);
            }
            folder = inner;
            entries = tree.get(folder);
        }
        if (entries != null) {
            addFile(object, folder, entries);
        }
    }

    private static Entry folderAt(String prefix, String parent) {
        String name = prefix.substring(parent.length(), prefix.length() - 1);
        return Entries.folder(name.isEmpty() ? ObjectStore.UNNAMED_FOLDER : name);
    }

    private static void addFile(S3Object object, String folder, List<Entry> entries) {
        Entry file = Entries.file(object, folder);
        if (!Entries.isMarker(object) && !Locations.isHidden(file.name())) {
            entries.add(file);
        }
    }
}
