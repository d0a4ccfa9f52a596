package dev.tidemark.spark;

import dev.tidemark.table.Batches;
import dev.tidemark.table.CommentPlan;
import dev.tidemark.table.LakeTable.Partition;
import dev.tidemark.table.PartitionKey;
import dev.tidemark.table.SerDe;
import dev.tidemark.table.StorageFormat;
import dev.tidemark.table.TableAdapter;
import dev.tidemark.table.TableDialect;
import dev.tidemark.table.TableState;
import dev.tidemark.table.TableStep.ChangeColumns;
import dev.tidemark.table.TableStep.FieldChange;
import dev.tidemark.table.spark.ReaderOptions;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.spark.sql.AnalysisException;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.catalog.CatalogStorageFormat;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;
import org.apache.spark.sql.catalyst.catalog.CatalogTablePartition;
import org.apache.spark.sql.catalyst.catalog.CatalogTableType;
import org.apache.spark.sql.catalyst.catalog.CatalogUtils;
import org.apache.spark.sql.catalyst.catalog.SessionCatalog;
import org.apache.spark.sql.connector.catalog.Identifier;
import org.apache.spark.sql.connector.catalog.TableCatalog;
import org.apache.spark.sql.connector.catalog.TableChange;
import org.apache.spark.sql.connector.catalog.V1Table;
import org.apache.spark.sql.execution.command.AlterTableAddColumnsCommand;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;
import scala.Option;
import scala.Tuple2;
import scala.collection.JavaConverters;
import scala.collection.Seq;
import scala.collection.immutable.Map$;

/** A table of Spark's own catalog, which would accept changes that make its files unreadable, and reads only the partitions that it is told of. */
final class BuiltInTable implements TableAdapter.OverFolder<Exception> {
    private static final int PARTITIONS_A_CALL = 200;

    private final SparkSession spark;
    private final SessionCatalog session;
    private final TableCatalog catalog;
    private final Identifier name;
    private final CatalogTable table;
    private final TableState state;

    BuiltInTable(SparkSession spark, TableCatalog catalog, Identifier name, V1Table loaded, TableDialect dialect) {
        this.spark = spark;
        this.catalog = catalog;
        this.name = name;
        session = spark.sessionState().catalog();
        table = loaded.v1Table();
        state = new TableState(
                ColumnTypes.columnsOf(table.dataSchema()),
                Arrays.stream(table.partitionSchema().fields())
                        .map(key -> new PartitionKey(key.name(), key.dataType().catalogString()))
                        .toList(),
                table.storage().locationUri().isDefined() ? CatalogUtils.URIToString(table.location()) : null,
                loaded.properties(),
                ColumnTypes.commentsOf(table.dataSchema()),
                false,
                dialect);
    }

    static boolean isText(CatalogTable table) {
        return table.provider().isDefined() && table.provider().get().matches("(?i)json|csv");
    }

    @Override
    public TableState state() {
        return state;
    }

    @Override
    public Optional<String> obstacle(@Nullable StorageFormat crawled) {
        if (table.tableType().equals(CatalogTableType.VIEW())) {
            return Optional.of("it is a view");
        }
        String provider = table.provider().getOrElse(() -> "hive");
        Optional<String> reads =
                provider.equalsIgnoreCase("hive") && table.storage().serde().isDefined()
                        ? SerDe.formatOf(table.storage().serde().get())
                        : Optional.of(provider);
        return crawled == null || reads.filter(crawled.name()::equalsIgnoreCase).isPresent()
                ? Optional.empty()
                : Optional.of("it does not read " + crawled.name().toUpperCase(Locale.ROOT));
    }

    /** The catalog drops a table's comment with any change that does not state it again. */
    @Override
    public void setProperties(Map<String, String> properties) throws AnalysisException {
        Map<String, String> all = new HashMap<>(properties);
        table.comment().foreach(comment -> all.putIfAbsent(TableCatalog.PROP_COMMENT, comment));
        catalog.alterTable(name, TableChanges.ofProperties(all).toArray(TableChange[]::new));
    }

    @Override
    public List<String> changeColumns(ChangeColumns change) {
        // JSON and CSV hold no types, so they read under whatever the planner allows.
        CatalogCall call = isText(table)
                ? () -> session.alterTableDataSchema(
                        table.identifier(), ColumnTypes.toStruct(change.after(), table.dataSchema()))
                : () -> append(ColumnTypes.toStruct(change.added(), new StructType()));
        List<String> refusals = new ArrayList<>();
        call.refusal().ifPresent(reason -> refusals.add("Changing its columns was refused: " + reason));
        for (FieldChange field : isText(table) ? List.<FieldChange>of() : change.byField()) {
            if (!field.isNew() || field.path().steps().size() > 1) {
                String format = table.provider().getOrElse(() -> "unknown");
                refusals.add(TableChanges.refused(
                        field, "Spark's built-in catalog can only append columns to a " + format + " table"));
            }
        }
        return refusals;
    }

    private void append(StructType columns) {
        if (!columns.isEmpty()) {
            new AlterTableAddColumnsCommand(table.identifier(), columns.toList()).run(spark);
        }
    }

    @Override
    public Optional<String> changeComments(CommentPlan plan) {
        CatalogCall call = () -> {
            if (!plan.ofColumns().isEmpty()) {
                // The raw form still has char and varchar.
                StructType columns =
                        session.getTableRawMetadata(table.identifier()).dataSchema();
                session.alterTableDataSchema(table.identifier(), ColumnTypes.withComments(columns, plan.ofColumns()));
            }
            setProperties(plan.ofProperties());
        };
        return call.failure();
    }

    @Override
    public List<String> partitionNames() {
        return JavaConverters.seqAsJavaList(session.listPartitionNames(table.identifier(), Option.empty()));
    }

    @Override
    public List<Partition> partitions(List<String> names) {
        return JavaConverters.seqAsJavaList(session.listPartitions(table.identifier(), Option.empty())).stream()
                .map(partition -> new Partition(
                        state.keys().stream()
                                .map(key -> partition.spec().apply(key.name()))
                                .toList(),
                        CatalogUtils.URIToString(partition.location())))
                .toList();
    }

    @Override
    public void addPartitions(List<Partition> partitions) {
        for (List<Partition> batch : Batches.of(partitions, PARTITIONS_A_CALL)) {
            session.createPartitions(table.identifier(), seq(batch.stream().map(this::describe)), true);
        }
    }

    @Override
    public void dropPartitions(List<Partition> partitions) {
        session.dropPartitions(
                table.identifier(),
                seq(partitions.stream().map(this::spec)),
                /* ignoreIfNotExists= */ true,
                /* purge= */ false,
                /* retainData= */ true);
    }

    @Override
    public Optional<String> changeFormat(StorageFormat format) {
        if (table.provider().exists("hive"::equalsIgnoreCase)) {
            return Optional.of("Spark does not change the SerDe of a Hive table");
        }
        CatalogStorageFormat own = table.storage();
        scala.collection.immutable.Map<String, String> options = own.properties();
        for (Map.Entry<String, String> option : ReaderOptions.of(format).entrySet()) {
            options = options.$plus(new Tuple2<>(option.getKey(), option.getValue()));
        }
        CatalogTable changed = table.withNewStorage(
                own.locationUri(), own.inputFormat(), own.outputFormat(), own.compressed(), own.serde(), options);
        CatalogCall call = () -> session.alterTable(changed);
        return ReaderOptions.objection(format).or(call::refusal);
    }

    @Override
    public Optional<String> unregister() {
        if (!table.tableType().equals(CatalogTableType.EXTERNAL())
                || Boolean.parseBoolean(state.properties().get("external.table.purge"))) {
            return Optional.of("dropping it would delete its folder");
        }
        catalog.dropTable(name);
        return Optional.empty();
    }

    private CatalogTablePartition describe(Partition partition) {
        CatalogStorageFormat own = table.storage();
        CatalogStorageFormat storage = own.copy(
                Option.apply(CatalogUtils.stringToURI(partition.location())),
                own.inputFormat(),
                own.outputFormat(),
                own.serde(),
                own.compressed(),
                own.properties());
        return new CatalogTablePartition(
                spec(partition), storage, Map$.MODULE$.empty(), System.currentTimeMillis(), -1, Option.empty());
    }

    private scala.collection.immutable.Map<String, String> spec(Partition partition) {
        scala.collection.immutable.Map<String, String> spec = Map$.MODULE$.empty();
        for (int i = 0; i < state.keys().size(); i++) {
            spec = spec.$plus(
                    new Tuple2<>(state.keys().get(i).name(), partition.values().get(i)));
        }
        return spec;
    }

    private static <T> Seq<T> seq(Stream<T> items) {
        return JavaConverters.asScalaBuffer(items.toList()).toList();
    }
}
