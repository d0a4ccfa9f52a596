package dev.tidemark.cli;

import dev.tidemark.crawler.CrawledTable;
import dev.tidemark.settings.Settings;
import dev.tidemark.store.SchemaStore;
import dev.tidemark.store.SchemaVersion;
import dev.tidemark.table.StorageFormat;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The flags that say how a schema becomes a table. */
final class TableFlags {
    private static final String LOCATION = "location";
    private static final String PARTITIONS = "partitions";
    private static final Pattern URI = Pattern.compile("[A-Za-z][A-Za-z0-9+.-]+:.*", Pattern.DOTALL);

    private @Nullable String table;
    private @Nullable String location;
    private final List<String> partitions = new ArrayList<>();

    void declare(Syntax syntax) {
        syntax.setting(
                "--conflicts",
                "string|precedence",
                "export.conflicts",
                "For Hive and Spark: a path of mixed kinds is a string (default), or the winning kind.");
        syntax.flag("--table", "[DB.]NAME", String.class, "The table (default: the topic).", value -> table = value);
        syntax.flag(
                "--location",
                "URI",
                String.class,
                "The folder that holds the table's files.",
                value -> location = value);
        syntax.repeatedFlag("--partitioned-by", "COLUMNS", "Its partition columns, as in day,hour:int.", partitions);
    }

    boolean describesTable() {
        return table != null || location != null || !partitions.isEmpty();
    }

    /** Returns why a table over the topic's crawled folder would give wrong answers, unless a location is set. */
    static Optional<String> objectionToCrawled(Settings settings, SchemaStore store, String topic, SqlEngine engine) {
        return CrawledTable.of(store, topic)
                .filter(table ->
                        !table.misreading().isEmpty() && !settings.keys().contains(engine.key(LOCATION)))
                .map(table -> "A table over the crawled folder would give wrong answers: " + table.misreading()
                        + ". Then crawl again, or name a folder with --location");
    }

    /**
     * Adds a crawled topic's folder and partition columns to the settings, unless they name a location already or Hive
     * would misread the folder.
     */
    static Settings withCrawled(Settings settings, SchemaStore store, String topic, SqlEngine engine) {
        CrawledTable table = CrawledTable.of(store, topic).orElse(null);
        if (table == null
                || settings.keys().contains(engine.key(LOCATION))
                || !table.misreading().isEmpty()) {
            return settings;
        }
        Settings located = settings.with(engine.key(LOCATION), table.location(), "the crawl");
        return settings.keys().contains(engine.key(PARTITIONS))
                ? located
                : located.with(engine.key(PARTITIONS), String.join(",", table.partitionKeys()), "the crawl");
    }

    /** Returns how the files of a version are stored, as far as a crawl or its schema tells. */
    static StorageFormat storageOf(SchemaStore store, SchemaVersion version) {
        return CrawledTable.of(store, version.topic())
                .map(table -> table.format().asOf(version.schema()))
                .orElseGet(() -> StorageFormat.of(version.schema()));
    }

    void addTo(Flags flags, SqlEngine engine) {
        // Spark's databases can have levels, so its setting for the table takes none.
        int dot = table != null && engine == SqlEngine.SPARK ? table.lastIndexOf('.') : -1;
        flags.set(engine.key("db"), "--table", table == null || dot < 0 ? null : table.substring(0, dot));
        flags.set(engine.key("table"), "--table", table == null ? null : table.substring(dot + 1));
        boolean relative = location != null
                && !location.isEmpty()
                && !location.startsWith("/")
                && !URI.matcher(location).matches();
        flags.set(
                engine.key(LOCATION),
                "--location",
                relative ? "file:" + Path.of(location).toAbsolutePath().normalize() : location);
        flags.set(
                engine.key(PARTITIONS), "--partitioned-by", partitions.isEmpty() ? null : String.join(",", partitions));
    }
}
