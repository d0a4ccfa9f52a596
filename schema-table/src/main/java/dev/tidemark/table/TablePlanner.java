package dev.tidemark.table;

import dev.tidemark.column.Column;
import dev.tidemark.schema.Kind;
import dev.tidemark.schema.Schema;
import dev.tidemark.table.LakeTable.Columns;
import dev.tidemark.table.StorageFormat.Avro;
import dev.tidemark.table.StorageFormat.Csv;
import dev.tidemark.table.TableAdapter.OverFolder;
import dev.tidemark.table.TablePlan.Status;
import dev.tidemark.table.TableStep.ChangeColumns;
import dev.tidemark.table.TableStep.ChangeComments;
import dev.tidemark.table.TableStep.ChangeFormat;
import dev.tidemark.table.TableStep.CreateTable;
import dev.tidemark.table.TableStep.SetProperties;
import dev.tidemark.table.TableStep.UpdatePartitions;
import dev.tidemark.text.JsonText;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Finds a topic's table, reads it as it is, and plans the least change. It changes nothing itself. */
public final class TablePlanner<E extends Exception> {
    /** Holds the {@linkplain StorageFormat#mark mark} of the format that a table was last given, so that an edit by hand lasts. */
    private static final String FORMAT_PROPERTY = "tidemark.format";

    private final CatalogAdapter<E> catalog;
    private final TableRequest request;
    private final TablePolicy policy;
    private final String topic;
    private final Schema schema;
    private final @Nullable LakeTable crawled;
    private final List<TableStep> steps = new ArrayList<>();
    private final List<String> warnings = new ArrayList<>();
    private final List<String> refusals = new ArrayList<>();
    private @Nullable String listingFailure;

    /** A topic's name in a catalog, and the table that has that name. */
    record Found<E extends Exception>(TableName name, Optional<TableAdapter<E>> table) {}

    private TablePlanner(TableRequest request, CatalogAdapter<E> catalog) {
        this.catalog = catalog;
        this.request = request;
        policy = request.policy();
        topic = request.version().topic();
        schema = catalog.dialect()
                .asRead(request.version().schema(), request.format(), warning -> warnings.add(warning.toString()));
        crawled = request.crawled();
    }

    public static <E extends Exception> TablePlan plan(TableRequest request, CatalogAdapter<E> catalog) throws E {
        return new TablePlanner<>(request, catalog).plan();
    }

    private TablePlan plan() throws E {
        if (policy.blacklist().contains(topic)) {
            warnings.add("The topic is in " + policy.prefix() + "blacklist, so it gets no table");
            return done(policy.names(topic).get(0), Status.HAS_NO_TABLE);
        }
        Found<E> found = find(policy, topic, catalog);
        return done(
                found.name(),
                found.table().isEmpty()
                        ? create(found.name())
                        : update(found.name(), found.table().get()));
    }

    private TablePlan done(TableName name, Status status) {
        return new TablePlan(
                request,
                name,
                status,
                List.copyOf(steps),
                List.copyOf(warnings),
                List.copyOf(refusals),
                listingFailure);
    }

    /** The first topic to claim a name gets it. Another gets its spare name, and keeps that if the usual one becomes free. */
    static <E extends Exception> Found<E> find(TablePolicy policy, String topic, CatalogAdapter<E> catalog) throws E {
        List<Found<E>> candidates = new ArrayList<>();
        for (TableName name : policy.names(topic)) {
            Found<E> found = new Found<>(name, catalog.load(name));
            if (found.table().filter(table -> table.state().belongsTo(topic)).isPresent()) {
                return found;
            }
            candidates.add(found);
        }
        boolean taken = candidates
                .get(0)
                .table()
                .flatMap(table -> table.state().owner())
                .isPresent();
        return candidates.get(taken ? candidates.size() - 1 : 0);
    }

    /** Says why a topic must not change a table. */
    static Optional<String> obstacle(TableAdapter<?> table, String topic, @Nullable LakeTable crawled) {
        return obstacle(table, topic, crawled, crawled == null ? null : crawled.format());
    }

    private static Optional<String> obstacle(
            TableAdapter<?> table, String topic, @Nullable LakeTable crawled, @Nullable StorageFormat format) {
        TableState state = table.state();
        if (state.belongsToOtherThan(topic)) {
            return Optional.of("by its property " + TopicTables.OWNER_PROPERTY + " it belongs to the topic "
                    + JsonText.quote(state.owner().orElseThrow()));
        }
        if (Boolean.parseBoolean(state.properties().get("transactional"))) {
            return Optional.of("it is transactional, and so only Hive may write its files");
        }
        Optional<String> ofKind = table.obstacle(format);
        if (crawled == null || ofKind.isPresent()) {
            return ofKind;
        }
        return state.location() == null
                ? Optional.of("it is not a table over a folder")
                : crawled.mismatch(
                        state.location(),
                        state.keys().stream().map(PartitionKey::name).toList());
    }

    private Status create(TableName name) throws E {
        if (lacksLayout()) {
            refusals.add("The table is not created, since one over "
                    + request.format().name() + " files needs their own layout; crawl their folder instead");
            return Status.HAS_NO_TABLE;
        }
        TableDialect dialect = catalog.dialect().forTable(List.of(), schema, request.format());
        List<PartitionKey> keys = crawled == null
                ? policy.keys()
                : crawled.partitionKeys().stream()
                        .map(key -> new PartitionKey(catalog.dialect().nameOf(key), "string"))
                        .toList();
        ColumnPlan plan = columns(List.of(), keys, dialect, false);
        report(plan);
        if (plan.columns().isEmpty() && !schema.has(Kind.MAP)) {
            warnings.add("The table " + name + " will be created once there is a column for it");
            return Status.HAS_NO_TABLE;
        }
        if (plan.columns().isEmpty()
                && !(dialect.holdsWholeRecords() && request.format().equals(StorageFormat.JSON))) {
            refusals.add("$: the records are maps, whose keys cannot be columns");
            return Status.HAS_NO_TABLE;
        }
        String location = crawled == null ? policy.locationOf(topic) : crawled.location();
        boolean hasDatabase = catalog.hasDatabase(name.database());
        Optional<String> neighbour =
                hasDatabase && crawled == null && location != null && location.equals(policy.location())
                        ? catalog.findTable(
                                name.database(), other -> other.belongsToOtherThan(topic) && isAt(other, location))
                        : Optional.empty();
        if (neighbour.isPresent()) {
            refusals.add("The table is not created, since it would read the files of " + neighbour.get()
                    + ", which is another topic's; put " + TablePolicy.TOPIC + " in " + policy.prefix() + "location");
            return Status.HAS_NO_TABLE;
        }
        TableState table = TableState.planned(plan.columns(), keys, location, claim(), dialect);
        if (table.wholeRecords()) {
            warnings.add(TableState.AS_TEXT.toString());
        }
        steps.add(new CreateTable(table, request.format(), !hasDatabase));
        comment(table);
        Optional<String> folder = location == null || keys.isEmpty() ? Optional.empty() : catalog.qualify(location);
        if (folder.isPresent()) {
            partition(name, folder.get(), keys, null);
        }
        return Status.HAS_TABLE;
    }

    private Status update(TableName name, TableAdapter<E> table) throws E {
        TableState state = table.state();
        StorageFormat known = crawled == null && request.format().equals(StorageFormat.JSON) ? null : request.format();
        Optional<String> obstacle = obstacle(table, topic, crawled, known)
                .or(() -> Optional.of("it holds each record as text, and does not read JSON")
                        .filter(reason -> state.wholeRecords() && !schema.has(Kind.MAP)))
                .or(() -> request.format() instanceof Csv csv
                        ? new CsvColumns(
                                        csv,
                                        schema,
                                        state.plannedFor(schema, csv).dialect())
                                .mismatch(state.columns())
                        : Optional.empty());
        if (obstacle.isPresent()) {
            refusals.add("The table " + name + " is left alone: " + obstacle.get() + "; " + policy.prefix()
                    + "table and " + policy.prefix() + "db can name another");
            return Status.LEFT_ALONE;
        }
        boolean adopts = state.owner().isEmpty();
        if (adopts) {
            steps.add(new SetProperties(claim()));
        }
        comment(request.refresh() && !adopts ? state : evolve(state.plannedFor(schema, request.format())));
        if (state.location() == null || !(table instanceof OverFolder<E> overFolder)) {
            return Status.HAS_TABLE;
        }
        if (crawled == null) {
            warnOfUnusedSettings(state, state.location());
        } else if (changesFormat(state)) {
            steps.add(new ChangeFormat(crawled.format()));
            steps.add(new SetProperties(Map.of(FORMAT_PROPERTY, crawled.format().mark())));
        }
        if (overFolder.hasStalePartitions()) {
            steps.add(new UpdatePartitions());
        }
        if (!state.keys().isEmpty()) {
            partition(name, crawled == null ? state.location() : crawled.location(), state.keys(), overFolder);
        }
        if (crawled != null && state.properties().containsKey(LakeTable.DEPRECATED_PROPERTY)) {
            steps.add(new SetProperties(Map.of(LakeTable.DEPRECATED_PROPERTY, "")));
        }
        return Status.HAS_TABLE;
    }

    /** Returns the table with the columns that it will have. */
    private TableState evolve(TableState table) {
        if (schema.has(Kind.MAP) && !table.wholeRecords() && !(request.format() instanceof Csv)) {
            refusals.add("$: the records have become maps, whose keys cannot be columns; the table keeps its own");
            return table;
        }
        List<Column> before = table.columns();
        ColumnPlan plan = columns(before, table.keys(), table.dialect(), changesFormat(table));
        List<Column> after = new ArrayList<>(before);
        if (crawled == null || crawled.columns() == Columns.EVOLVE || before.isEmpty()) {
            report(plan);
            after = plan.columns();
        } else if (crawled.columns() == Columns.APPEND) {
            plan.columns().stream().skip(before.size()).forEach(after::add);
        }
        if (!after.equals(before) && (lacksLayout() || (crawled == null && request.format() instanceof Avro))) {
            refusals.add("$: the columns of a table over " + request.format().name()
                    + " files change with their layout, which only a crawl of their folder reads");
            return table;
        }
        if (!after.equals(before)) {
            steps.add(new ChangeColumns(table, after));
        }
        return table.withColumns(after);
    }

    private ColumnPlan columns(
            List<Column> existing, List<PartitionKey> keys, TableDialect dialect, boolean changesFormat) {
        return TableColumns.plan(schema, request.format(), existing, keys, dialect, policy.conflicts(), changesFormat);
    }

    /** Engines need Avro's own schema, and the separator and order of CSV, none of which a version holds. */
    private boolean lacksLayout() {
        return request.format() instanceof StorageFormat.Plain plain
                && Set.of("avro", "csv").contains(plain.name());
    }

    /** A table that is being adopted keeps its SerDe. So does one that is to keep its columns, if Avro's schema names them. */
    private boolean changesFormat(TableState table) {
        String last = table.properties().get(FORMAT_PROPERTY);
        return crawled != null
                && last != null
                && !crawled.format().mark().isEmpty()
                && !last.equals(crawled.format().mark())
                && !(crawled.columns() == Columns.KEEP && crawled.format() instanceof Avro);
    }

    private void comment(TableState table) {
        if (request.notes() != null) {
            CommentPlan plan = CommentPlan.of(request.notes(), table);
            plan.warnings().forEach(warning -> warnings.add(warning.toString()));
            if (!plan.isEmpty()) {
                steps.add(new ChangeComments(table, plan));
            }
        }
    }

    private void partition(TableName name, String location, List<PartitionKey> keys, @Nullable OverFolder<E> table)
            throws E {
        PartitionPlanner<E> partitions = new PartitionPlanner<>(location, keys, table);
        if (crawled != null) {
            steps.addAll(partitions.plan(crawled));
            // A crawl shows warnings only when the table changes, and a new stray folder does not change it.
            partitions.strays().ifPresent(refusals::add);
            return;
        }
        Optional<Folders> folders = catalog.folders(location);
        if (folders.isEmpty()) {
            warnings.add(
                    "Partitions under " + JsonText.printable(location) + " are not registered, since listing it takes"
                            + " Hadoop's client on the class path. Add that, run MSCK REPAIR TABLE " + name
                            + ", or on Hive 4 set the table property discover.partitions=true");
            return;
        }
        try {
            steps.addAll(partitions.plan(folders.get(), policy.prunes(), warnings));
        } catch (UncheckedIOException e) {
            listingFailure = "Cannot list the partitions under " + JsonText.printable(location) + ": "
                    + JsonText.printable(String.valueOf(e.getMessage()));
            warnings.add(listingFailure);
        }
        partitions.strays().ifPresent(warnings::add);
    }

    private void warnOfUnusedSettings(TableState table, String location) {
        if (!policy.keys().isEmpty() && !policy.keys().equals(table.keys())) {
            warnings.add("The table keeps its own partition columns, not those of " + policy.prefix() + "partitions");
        }
        String wanted = policy.locationOf(topic);
        if (wanted != null && !isAt(table, wanted)) {
            warnings.add("The table keeps its location " + JsonText.printable(location) + ", not that of "
                    + policy.prefix() + "location");
        }
    }

    /** Compares only paths, since a catalog adds a scheme and a host to a location that lacks them. */
    private static boolean isAt(TableState table, String location) {
        return table.location() != null && pathOf(table.location()).equals(pathOf(location));
    }

    private static String pathOf(String location) {
        return location.replaceFirst("^[^:/]+:(//[^/]*)?", "").replaceFirst("/+$", "");
    }

    private Map<String, String> claim() {
        String format = request.format().mark();
        return format.isEmpty()
                ? Map.of(TopicTables.OWNER_PROPERTY, TopicTables.mark(topic))
                : Map.of(TopicTables.OWNER_PROPERTY, TopicTables.mark(topic), FORMAT_PROPERTY, format);
    }

    private void report(ColumnPlan plan) {
        plan.warnings().forEach(warning -> warnings.add(warning.toString()));
        plan.refusals().forEach(refusal -> refusals.add(refusal.toString()));
    }
}
