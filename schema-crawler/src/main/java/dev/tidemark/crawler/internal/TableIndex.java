package dev.tidemark.crawler.internal;

import dev.tidemark.internal.fs.Locations;
import dev.tidemark.internal.json.JsonObject;
import dev.tidemark.internal.state.Documents;
import dev.tidemark.store.Document;
import dev.tidemark.store.SchemaStore;
import java.util.Collection;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;

/** Every table that a store's crawls have named, in one document, so that crawls of different roots never share a name. */
public final class TableIndex {
    private static final String DOCUMENT = "crawl/tables";

    private TableIndex() {}

    /**
     * Changes the tables, which are keyed by {@link KnownTable#id}, and returns them. The change may be asked for again.
     * Nothing is written if it changes nothing, or in a dry run.
     */
    static Map<String, KnownTable> update(CrawlContext context, Consumer<Map<String, KnownTable>> change) {
        while (true) {
            Optional<Document> stored = context.store().read(DOCUMENT);
            Map<String, KnownTable> before = stored.map(TableIndex::decode).orElseGet(TreeMap::new);
            Map<String, KnownTable> after = new TreeMap<>(before);
            change.accept(after);
            if (after.equals(before)
                    || context.isDryRun()
                    || Documents.tryWrite(context.store(), DOCUMENT, encode(after), Documents.revision(stored))) {
                return after;
            }
        }
    }

    public static Optional<CrawledTable> find(SchemaStore store, String topic) {
        return read(store).stream()
                .filter(table -> table.name().equals(topic))
                .findFirst()
                .map(table -> new CrawledTable(
                        Locations.withScheme(table.location()), table.layout().keys()));
    }

    static Collection<KnownTable> read(SchemaStore store) {
        return store.read(DOCUMENT)
                .map(TableIndex::decode)
                .orElseGet(TreeMap::new)
                .values();
    }

    private static Map<String, KnownTable> decode(Document document) {
        return Documents.decode(DOCUMENT, document, json -> {
            Map<String, KnownTable> tables = new TreeMap<>();
            json.get("tables").forEachMember((name, entry) -> {
                KnownTable table = KnownTable.fromJson(name, entry);
                tables.put(table.id(), table);
            });
            return tables;
        });
    }

    private static byte[] encode(Map<String, KnownTable> tables) {
        JsonObject json = new JsonObject();
        tables.values().forEach(table -> json.json(table.name(), table.toJson()));
        return Documents.bytes(Documents.create().json("tables", json));
    }
}
