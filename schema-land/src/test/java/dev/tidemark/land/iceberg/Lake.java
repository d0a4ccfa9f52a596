package dev.tidemark.land.iceberg;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.files.FileSource;
import dev.tidemark.history.TopicHistory;
import dev.tidemark.land.testing.Rebuilder;
import dev.tidemark.monitor.RecordSource;
import dev.tidemark.monitor.SchemaMonitor;
import dev.tidemark.settings.Settings;
import dev.tidemark.store.SchemaStore;
import dev.tidemark.store.SchemaVersion;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.StreamSupport;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.data.IcebergGenerics;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.util.JsonUtil;

/** A folder of input, a warehouse and a store, with the steps that tests take on them. */
final class Lake implements AutoCloseable, IcebergSink.Listener {
    final Path input;
    final List<String> warnings = new CopyOnWriteArrayList<>();
    final List<Landed> commits = new CopyOnWriteArrayList<>();
    final Catalog catalog;
    SchemaStore store = newStore();
    Settings settings;

    Lake(Path folder) throws IOException {
        this(folder, Map.of("iceberg.warehouse", folder.resolve("a warehouse").toString()));
    }

    Lake(Path folder, Map<String, String> more) throws IOException {
        input = Files.createDirectories(folder.resolve("events"));
        settings = Settings.of(more).with("land.table", "db.t");
        catalog = IcebergCatalogs.open(settings);
    }

    static SchemaStore newStore() {
        return SchemaStore.open(Settings.defaults().with("store.type", "HASH"));
    }

    Lake set(String key, String value) {
        settings = settings.with(key, value);
        return this;
    }

    Lake append(String file, List<String> lines) throws IOException {
        Files.write(input.resolve(file), lines, StandardOpenOption.CREATE, StandardOpenOption.APPEND);
        return this;
    }

    /** Adds lines to the input, and lands them in a run of their own. */
    void land(String... lines) throws IOException {
        land(List.of(lines));
    }

    void land(List<String> lines) throws IOException {
        append("a.json", lines).run();
    }

    void run() {
        run(IcebergCatalogs.open(settings));
    }

    void run(Catalog through) {
        try (SchemaMonitor monitor =
                        SchemaMonitor.builder(store).settings(settings).build();
                IcebergSink sink = new IcebergSink(settings, through, store, this)) {
            FileSource.of(List.of(input), settings).watch(monitor, sink, RecordSource.Until.END);
        }
    }

    Table table() {
        return catalog.loadTable(TableIdentifier.parse(settings.get(IcebergSettings.TABLE)));
    }

    Table rejects() {
        return catalog.loadTable(TableIdentifier.parse(settings.get(IcebergSettings.TABLE) + "_rejected"));
    }

    /** Returns the data columns, as in {@code id long, tags list<string>}. */
    String columns() {
        return table().schema().columns().stream()
                .filter(column -> !TableLayout.isOwn(column))
                .map(column ->
                        column.name() + " " + column.type().toString().replaceAll("(?<=[< ])\\d+: |: optional", ""))
                .collect(Collectors.joining(", "));
    }

    /** Returns the rows in the order of the input. */
    static List<Record> rows(Table table) throws IOException {
        try (CloseableIterable<Record> rows = IcebergGenerics.read(table).build()) {
            return StreamSupport.stream(rows.spliterator(), false)
                    .sorted(Comparator.comparing((Record row) -> (String) source(row, "name"))
                            .thenComparing(row -> (Long) source(row, "line")))
                    .toList();
        }
    }

    private static Object source(Record row, String field) {
        return ((Record) row.getField("_source")).getField(field);
    }

    List<Object> values(String column) throws IOException {
        return rows(table()).stream().map(row -> row.getField(column)).toList();
    }

    List<String> rejectedTexts() throws IOException {
        return rows(rejects()).stream()
                .map(row -> UTF_8.decode((ByteBuffer) row.getField("bytes"))
                        .toString()
                        .strip())
                .toList();
    }

    /** Checks that the rows give back exactly these records, by what the table's property says of its columns' keys. */
    void assertHolds(List<String> records) throws IOException {
        Table table = table();
        Map<Integer, String> keys = new HashMap<>();
        JsonUtil.mapper()
                .readTree(table.properties().get("tidemark.columns"))
                .properties()
                .forEach(column -> keys.put(
                        Integer.valueOf(column.getKey()),
                        column.getValue().get("key").asText()));
        List<Record> rows = rows(table);
        assertThat(rows).hasSameSizeAs(records);
        for (int i = 0; i < rows.size(); i++) {
            assertThat(Rebuilder.rebuild(rows.get(i), keys))
                    .as(records.get(i))
                    .isEqualTo(Rebuilder.expected(records.get(i)));
        }
    }

    void assertHoldsInput() throws IOException {
        assertHolds(Files.readAllLines(input.resolve("a.json")));
    }

    /** Returns how many records the monitor has counted. */
    long counted() {
        SchemaVersion current = store.current("events").orElseThrow();
        return new TopicHistory(store, current).profile(current, settings).records();
    }

    static List<String> lines(int from, int to, IntFunction<String> line) {
        return IntStream.range(from, to).mapToObj(line).toList();
    }

    @Override
    public void committed(Landed landed) {
        commits.add(landed);
    }

    @Override
    public void warn(String sentence) {
        warnings.add(sentence);
    }

    @Override
    public void close() throws IOException {
        ((Closeable) catalog).close();
    }
}
