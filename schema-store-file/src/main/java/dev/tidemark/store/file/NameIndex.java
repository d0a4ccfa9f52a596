package dev.tidemark.store.file;

import static java.util.Objects.requireNonNull;

import dev.tidemark.storage.StoreRules;
import dev.tidemark.store.StoreException;
import dev.tidemark.store.file.IndexFiles.Table;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Consumer;

/**
 * The names that exist, in order, each with a number: a B-tree of two levels, a root file and its pages.
 *
 * <p>A directory listing is unsorted, and cannot tell a lost file from a file that never existed; this index can. Each
 * change is committed by one rename, of a page or of the root, and changes that threads make at the same time share
 * it. The parts of a split page get page numbers that no root has used. So a reader with an old root either finds data
 * that was current during its call, or finds no file and starts again.
 */
final class NameIndex {
    private static final int PAGE_NAMES = 256;

    /** The page that covers a name, with the root that led to it. */
    private record Page(Table root, String start, long number, NavigableMap<String, Long> names) {}

    /** Adds a name, or removes it if there is no number. */
    private record Change(String name, OptionalLong number) {}

    private final IndexFiles index;
    private final WriteLock lock;
    private final GroupCommit<Change> changes = new GroupCommit<>(this::commit);

    NameIndex(Path folder, WriteLock lock) {
        this.index = new IndexFiles(folder);
        this.lock = lock;
    }

    void create(DurableFiles files) {
        writeAnew(new TreeMap<>(), 1, files);
    }

    /** Replaces the whole index with these names. No other writer may be at work. */
    void rebuild(Map<String, Long> names, DurableFiles files, Consumer<Path> keepCopy) {
        List<Path> old = DurableFiles.children(index.folder);
        old.forEach(keepCopy);
        // The time gives page numbers that no old root refers to.
        writeAnew(new TreeMap<>(names), System.currentTimeMillis(), files);
        old.stream().filter(file -> !file.equals(index.root)).forEach(files::discard);
    }

    private void writeAnew(NavigableMap<String, Long> names, long firstPage, DurableFiles files) {
        writePages(new Table(new TreeMap<>(), firstPage), "", names, files);
    }

    OptionalLong find(String name) {
        Long number = pageOf(name).names().get(name);
        return number == null ? OptionalLong.empty() : OptionalLong.of(number);
    }

    /** Returns the file that has the name, or would have it. */
    Path fileOf(String name) {
        return index.page(pageOf(name).number());
    }

    List<String> list(String prefix, String after, int limit) {
        List<String> found = new ArrayList<>();
        String from = StoreRules.startOfPage(prefix, after);
        while (from != null && from.startsWith(prefix) && found.size() < limit) {
            Page page = pageOf(from);
            String end = page.root().entries().higherKey(page.start());
            // Since the root was read, this page may have taken over the next page's range. Leave that range to the
            // next iteration.
            Map<String, Long> names =
                    end == null ? page.names().tailMap(from) : page.names().subMap(from, end);
            for (String name : names.keySet()) {
                if (found.size() < limit && name.startsWith(prefix)) {
                    found.add(name);
                }
            }
            from = end;
        }
        return List.copyOf(found);
    }

    /** Commits a new name. The caller must hold that name's lock. */
    void add(String name, long number) {
        changes.commit(new Change(name, OptionalLong.of(number)));
    }

    /** Commits the removal of a name. The caller must hold that name's lock. */
    void remove(String name) {
        changes.commit(new Change(name, OptionalLong.empty()));
    }

    /** Writes each page that the changes touch once. A page that fails takes only its own changes with it. */
    private Map<Change, RuntimeException> commit(List<Change> group) {
        Map<Change, RuntimeException> failures = new HashMap<>();
        lock.hold(files -> {
            NavigableMap<String, Long> pages = index.read(index.root).entries();
            Map<String, List<Change>> byPage = new TreeMap<>();
            group.forEach(change -> byPage.computeIfAbsent(pages.floorKey(change.name()), start -> new ArrayList<>())
                    .add(change));
            byPage.forEach((start, ofPage) -> {
                try {
                    change(pageOf(start), ofPage, files);
                } catch (StoreException e) {
                    failures.putAll(GroupCommit.allFailed(ofPage, e));
                }
            });
            DurableFiles.commitFolder(index.folder);
        });
        return failures;
    }

    private void change(Page page, List<Change> ofPage, DurableFiles files) {
        NavigableMap<String, Long> names = new TreeMap<>(page.names());
        ofPage.forEach(change -> change.number()
                .ifPresentOrElse(number -> names.put(change.name(), number), () -> names.remove(change.name())));
        Path file = index.page(page.number());
        if (names.size() > PAGE_NAMES) {
            writePages(page.root(), page.start(), names, files);
            files.discard(file);
        } else if (names.isEmpty() && !page.start().isEmpty()) {
            NavigableMap<String, Long> pages = new TreeMap<>(page.root().entries());
            pages.remove(page.start());
            files.commit(index.root, index.encode(index.root, pages, page.root().nextPage()));
            files.discard(file);
        } else {
            files.replace(file, index.encode(file, names, 0));
        }
    }

    /** Spreads names evenly over new pages, and commits a root in which they take the place of the page at a bound. */
    private void writePages(Table root, String bound, NavigableMap<String, Long> names, DurableFiles files) {
        NavigableMap<String, Long> pages = new TreeMap<>(root.entries());
        List<String> inOrder = List.copyOf(names.keySet());
        int count = inOrder.size() / PAGE_NAMES + 1;
        int each = Math.max(1, (inOrder.size() + count - 1) / count);
        long next = root.nextPage();
        for (int from = 0; from == 0 || from < inOrder.size(); from += each) {
            String start = from == 0 ? bound : inOrder.get(from);
            SortedMap<String, Long> part =
                    from + each < inOrder.size() ? names.subMap(start, inOrder.get(from + each)) : names.tailMap(start);
            files.prepare(index.page(next), index.encode(index.page(next), new TreeMap<>(part), 0));
            pages.put(start, next++);
        }
        files.commit(index.root, index.encode(index.root, pages, next));
    }

    private Page pageOf(String name) {
        long missed = 0;
        while (true) {
            Table root = index.read(index.root);
            Map.Entry<String, Long> entry = requireNonNull(root.entries().floorEntry(name));
            long number = entry.getValue();
            Optional<Table> page = index.find(index.page(number));
            if (page.isPresent()) {
                return new Page(root, entry.getKey(), number, page.get().entries());
            }
            if (number == missed) {
                throw FileFaults.missing(index.page(number));
            }
            missed = number;
        }
    }
}
