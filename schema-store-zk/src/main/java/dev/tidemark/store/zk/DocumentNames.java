package dev.tidemark.store.zk;

import dev.tidemark.storage.StoreRules;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeSet;
import org.apache.zookeeper.data.Stat;

/**
 * Lists document names in order. ZooKeeper cannot page through children, so the names are cached, and a bucket (one of
 * the parent nodes that documents are spread over) is read again only if it has changed.
 */
final class DocumentNames {
    /** A bucket's cached names. {@code longNames} maps hashed node names to the document names read from the nodes. */
    private record Bucket(long changedAt, List<String> sorted, Map<String, String> longNames) {}

    private final Connection zk;
    private final Layout layout;
    private final List<Bucket> buckets =
            new ArrayList<>(Collections.nCopies(Layout.BUCKETS, new Bucket(-1, List.of(), Map.of())));
    private long changedAt = -1;

    DocumentNames(Connection zk, Layout layout) {
        this.zk = zk;
        this.layout = layout;
    }

    synchronized List<String> list(String prefix, String after, int limit) {
        refresh();
        String from = StoreRules.startOfPage(prefix, after);
        TreeSet<String> page = new TreeSet<>();
        for (Bucket bucket : buckets) {
            int found = Collections.binarySearch(bucket.sorted(), from);
            for (String name : bucket.sorted()
                    .subList(found < 0 ? -found - 1 : found, bucket.sorted().size())) {
                if (!name.startsWith(prefix)) {
                    break;
                }
                page.add(name);
                if (page.size() > limit && name.equals(page.pollLast())) {
                    break;
                }
            }
        }
        return List.copyOf(page);
    }

    private void refresh() {
        // Read each zxid before the data that it covers, so a change in between causes only an extra read later.
        long now = stat(layout.documents).getMzxid();
        for (int i = 0; now != changedAt && i < Layout.BUCKETS; i++) {
            long bucketNow = stat(layout.bucket(i)).getPzxid();
            if (bucketNow != buckets.get(i).changedAt()) {
                buckets.set(i, read(layout.bucket(i), bucketNow, buckets.get(i)));
            }
        }
        changedAt = now;
    }

    private Bucket read(String path, long stamp, Bucket before) {
        List<String> names = new ArrayList<>();
        Map<String, String> longNames = new HashMap<>();
        for (String child : zk.children(path).orElseThrow(() -> Node.missing(path))) {
            Optional<String> name = NodeNames.decode(child);
            if (name.isEmpty()) {
                name = Optional.ofNullable(before.longNames().get(child))
                        .or(() -> zk.find(path + "/" + child)
                                .map(node ->
                                        node.header(keys -> keys.get("name").text())));
                name.ifPresent(text -> longNames.put(child, text));
            }
            name.ifPresent(names::add);
        }
        Collections.sort(names);
        return new Bucket(stamp, names, longNames);
    }

    private Stat stat(String path) {
        return zk.stat(path).orElseThrow(() -> Node.missing(path));
    }
}
