package dev.tidemark.store.file;

import dev.tidemark.json.JsonDocument;
import dev.tidemark.json.JsonValue;
import dev.tidemark.storage.StoreRules;
import dev.tidemark.store.Document;
import dev.tidemark.store.Documents;
import dev.tidemark.store.StoreDamagedException;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * Stores each document as a file: a header line, then the content unchanged. The index says which documents exist, and
 * holds the revision that each was created with. The header repeats that revision, so a file left by a crash or by a
 * deleted document of the same name is recognized.
 */
final class DocumentFiles {
    /** Random revisions need no counter that outlives a delete. */
    private static final SecureRandom REVISIONS = new SecureRandom();

    private record Header(String name, long created, long revision, String checksum) {}

    private record Stored(long created, Document document) {}

    private final StoreFolder folder;
    private final NameIndex index;

    DocumentFiles(StoreFolder folder) {
        this.folder = folder;
        this.index = folder.documentIndex;
    }

    List<String> list(String prefix, String after, int limit) {
        return index.list(prefix, after, limit);
    }

    Optional<Document> read(String name) {
        return find(name, file(name)).map(Stored::document);
    }

    long write(String name, byte[] content, long expectedRevision) {
        long revision = REVISIONS.nextLong(1, Long.MAX_VALUE);
        Path file = file(name);
        folder.write(file, files -> {
            Optional<Stored> old = find(name, file);
            if (Documents.revision(old.map(Stored::document)) != expectedRevision) {
                throw StoreRules.otherRevision(name);
            }
            if (old.isPresent()) {
                files.commit(file, header(name, old.get().created(), revision, content), content);
            } else {
                files.prepare(file, header(name, revision, revision, content), content);
                index.add(name, revision);
            }
        });
        return revision;
    }

    void delete(String name, long expectedRevision) {
        Path file = file(name);
        folder.write(file, files -> {
            if (read(name).filter(old -> old.revision() == expectedRevision).isEmpty()) {
                throw StoreRules.otherRevision(name);
            }
            index.remove(name);
            files.discard(file);
        });
    }

    /** Removes the files that a crash has left outside the index, temporary files, and the copies that a repair made. */
    void purge(String prefix) {
        String hint = FileNames.hint(prefix);
        Predicate<Path> hinted = file -> String.valueOf(file.getFileName()).startsWith(hint);
        folder.writeAlone(files -> {
            Set<Path> indexed = index.list(prefix, "", Integer.MAX_VALUE).stream()
                    .map(this::file)
                    .collect(Collectors.toSet());
            Predicate<Path> unindexed = hinted.and(file -> !indexed.contains(file));
            DurableFiles.removeAll(
                    folder.documents,
                    unindexed.and(file -> isNamed(file, prefix).orElse(false)));
            DurableFiles.removeAll(
                    folder.damaged.resolve("documents"),
                    hinted.and(file -> isNamed(file, prefix).orElse(true)));
            folder.removeTemporaryFiles();
        });
    }

    /** Tells whether a file's document has a name with a prefix, or returns empty if its header does not say. */
    private static Optional<Boolean> isNamed(Path file, String prefix) {
        try {
            return SealedJson.bytes(file)
                    .map(bytes -> header(file, bytes).name().startsWith(prefix));
        } catch (StoreDamagedException e) {
            return Optional.empty();
        }
    }

    /** Moves a document to the folder for damaged files. */
    void setAside(String name) {
        Path file = file(name);
        folder.write(file, files -> {
            folder.keepCopy(file, files);
            index.remove(name);
            files.discard(file);
        });
    }

    /**
     * Returns each document's name and first revision, read from the files, for rebuilding the index. A file with a
     * damaged header is left out, and is copied to the folder for damaged files.
     */
    Map<String, Long> namesInFiles(DurableFiles files) {
        Map<String, Long> names = new HashMap<>();
        for (Path file : DurableFiles.children(folder.documents)) {
            try {
                SealedJson.bytes(file)
                        .map(bytes -> header(file, bytes))
                        .ifPresent(header -> names.put(header.name(), header.created()));
            } catch (StoreDamagedException e) {
                folder.keepCopy(file, files);
            }
        }
        return names;
    }

    private Optional<Stored> find(String name, Path file) {
        OptionalLong created = index.find(name);
        while (created.isPresent()) {
            Optional<Stored> stored = SealedJson.bytes(file).map(bytes -> parse(file, bytes));
            if (stored.isPresent() && stored.get().created() == created.getAsLong()) {
                return stored;
            }
            // Either a delete came between the two reads, or this is damage.
            OptionalLong again = index.find(name);
            if (again.equals(created)) {
                throw stored.isEmpty()
                        ? FileFaults.missing(file)
                        : FileFaults.unreadable(file, "it is not the document that the index names");
            }
            created = again;
        }
        return Optional.empty();
    }

    private static byte[] header(String name, long created, long revision, byte[] content) {
        return SealedJson.seal(JsonDocument.create()
                .text("name", name)
                .number("created", created)
                .number("revision", revision)
                .text("contentCrc32c", SealedJson.checksum(content, content.length)));
    }

    private static int contentStart(byte[] bytes) {
        int start = 0;
        while (start < bytes.length && (start == 0 || bytes[start - 1] != '\n')) {
            start++;
        }
        return start;
    }

    private static Header header(Path file, byte[] bytes) {
        return SealedJson.parse(file, bytes, contentStart(bytes), json -> {
            JsonValue keys = JsonValue.parseStored(json);
            return new Header(
                    keys.get("name").text(),
                    keys.get("created").number(),
                    keys.get("revision").number(),
                    keys.get("contentCrc32c").text());
        });
    }

    private static Stored parse(Path file, byte[] bytes) {
        Header header = header(file, bytes);
        byte[] content = Arrays.copyOfRange(bytes, contentStart(bytes), bytes.length);
        if (!SealedJson.checksum(content, content.length).equals(header.checksum())) {
            throw FileFaults.unreadable(file, "it is damaged or was edited, for its content's checksum does not match");
        }
        return new Stored(header.created(), new Document(content, header.revision()));
    }

    private Path file(String name) {
        return folder.documents.resolve(FileNames.of(name) + ".json");
    }
}
