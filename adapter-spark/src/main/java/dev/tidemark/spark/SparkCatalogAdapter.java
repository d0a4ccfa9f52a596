package dev.tidemark.spark;

import dev.tidemark.column.SparkDialect;
import dev.tidemark.column.TypeText;
import dev.tidemark.table.CatalogAdapter;
import dev.tidemark.table.CommentPlan;
import dev.tidemark.table.Folders;
import dev.tidemark.table.PartitionKey;
import dev.tidemark.table.StorageFormat;
import dev.tidemark.table.TableAdapter;
import dev.tidemark.table.TableDialect;
import dev.tidemark.table.TableName;
import dev.tidemark.table.TablePlan;
import dev.tidemark.table.TableState;
import dev.tidemark.table.TableStep.CreateTable;
import dev.tidemark.table.spark.CatalogOptions;
import dev.tidemark.table.spark.ReaderOptions;
import dev.tidemark.table.spark.SparkTableDialect;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.AnalysisException;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.analysis.NoSuchTableException;
import org.apache.spark.sql.connector.catalog.CatalogV2Util;
import org.apache.spark.sql.connector.catalog.Identifier;
import org.apache.spark.sql.connector.catalog.SupportsNamespaces;
import org.apache.spark.sql.connector.catalog.Table;
import org.apache.spark.sql.connector.catalog.TableCatalog;
import org.apache.spark.sql.connector.catalog.V1Table;
import org.apache.spark.sql.connector.expressions.Expressions;
import org.apache.spark.sql.connector.expressions.Transform;
import org.apache.spark.sql.execution.datasources.DataSource;
import org.apache.spark.sql.execution.datasources.FileFormat;
import org.apache.spark.sql.execution.datasources.v2.FileDataSourceV2;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.util.Utils;

/** Reads and creates the tables of one catalog of a session. No statement is built from text, so any key can be a name. */
final class SparkCatalogAdapter implements CatalogAdapter<Exception> {
    private final SparkSession spark;
    private final CatalogOptions options;
    private final TableCatalog catalog;

    SparkCatalogAdapter(SparkSession spark, CatalogOptions options) {
        this.spark = spark;
        this.options = options;
        catalog = (TableCatalog) spark.sessionState().catalogManager().catalog(options.catalog);
    }

    @Override
    public TableDialect dialect() {
        return dialect(options.isBuiltIn() && !"json".equalsIgnoreCase(options.format));
    }

    /** Spark keeps the columns of a built-in JSON table in its properties, but gives those of others to the metastore. */
    private TableDialect dialect(boolean inMetastore) {
        return new SparkTableDialect(
                new SparkDialect(true, spark.sessionState().conf().caseSensitiveAnalysis()),
                options.isBuiltIn(),
                inMetastore ? CommentPlan.LONGEST_IN_A_METASTORE : Integer.MAX_VALUE);
    }

    /** The session caches a table's columns and its list of files, which may have changed even if the table has not. */
    @Override
    public List<String> apply(TablePlan plan) throws Exception {
        List<String> refusals = CatalogAdapter.super.apply(plan);
        Identifier name = identifier(plan.name());
        if (plan.status() == TablePlan.Status.HAS_TABLE && catalog.tableExists(name)) {
            spark.catalog()
                    .refreshTable(Stream.of(List.of(options.catalog), List.of(name.namespace()), List.of(name.name()))
                            .flatMap(List::stream)
                            .map(TypeText::quote)
                            .collect(Collectors.joining(".")));
        }
        return refusals;
    }

    @Override
    public boolean hasDatabase(String database) {
        return !(catalog instanceof SupportsNamespaces spaces) || spaces.namespaceExists(namespace(database));
    }

    @Override
    public Optional<TableAdapter<Exception>> load(TableName name) {
        return hasDatabase(name.database()) ? load(identifier(name)) : Optional.empty();
    }

    private Optional<TableAdapter<Exception>> load(Identifier name) {
        try {
            Table table = catalog.loadTable(name);
            return Optional.of(
                    table instanceof V1Table builtIn
                            ? new BuiltInTable(
                                    spark, catalog, name, builtIn, dialect(!BuiltInTable.isText(builtIn.v1Table())))
                            : new PluginTable(catalog, name, table, dialect(false)));
        } catch (NoSuchTableException e) {
            return Optional.empty();
        }
    }

    @Override
    public Optional<String> findTable(String database, Predicate<TableState> test) throws AnalysisException {
        return Arrays.stream(catalog.listTables(namespace(database)))
                .filter(name -> load(name).map(TableAdapter::state).filter(test).isPresent())
                .map(Identifier::name)
                .findFirst();
    }

    /** Only the built-in catalog needs to be told of partitions. It resolves a relative location as it creates the table. */
    @Override
    public Optional<String> qualify(String location) throws IOException {
        Path folder = new Path(location);
        return options.isBuiltIn() && folder.isAbsolute()
                ? Optional.of(folder.getFileSystem(spark.sessionState().newHadoopConf())
                        .makeQualified(folder)
                        .toString())
                : Optional.empty();
    }

    @Override
    public Optional<Folders> folders(String location) {
        Configuration hadoop = spark.sessionState().newHadoopConf();
        return Optional.of(child -> {
            Path folder = new Path(child);
            try {
                return Optional.of(Arrays.stream(folder.getFileSystem(hadoop).listStatus(folder))
                        .filter(FileStatus::isDirectory)
                        .map(status -> status.getPath().getName())
                        .toList());
            } catch (FileNotFoundException e) {
                return Optional.empty();
            }
        });
    }

    @Override
    public Optional<String> create(TableName name, CreateTable step) throws AnalysisException {
        TableState table = step.table();
        StructType columns = ColumnTypes.toStruct(table.columns(), new StructType());
        String format = step.format().equals(StorageFormat.JSON)
                ? options.format
                : step.format().name();
        Optional<String> unreadable = ReaderOptions.objection(step.format());
        if (unreadable.isEmpty() && options.isBuiltIn() && format != null) {
            unreadable = objection(format, columns);
        }
        if (unreadable.isPresent()) {
            return unreadable;
        }
        if (step.withDatabase()) {
            ((SupportsNamespaces) catalog).createNamespace(namespace(name.database()), Map.of());
        }
        Map<String, String> properties = new HashMap<>(table.properties());
        if (format != null) {
            properties.put(TableCatalog.PROP_PROVIDER, format);
        }
        ReaderOptions.of(step.format())
                .forEach((key, value) -> properties.put(TableCatalog.OPTION_PREFIX + key, value));
        if (table.location() != null) {
            properties.put(TableCatalog.PROP_LOCATION, table.location());
            properties.put(TableCatalog.PROP_EXTERNAL, "true");
        }
        for (PartitionKey key : table.keys()) {
            columns = columns.add(key.name(), key.type());
        }
        StructType all = columns;
        Transform[] partitioning = table.keys().stream()
                .map(key -> Expressions.identity(TypeText.quote(key.name())))
                .toArray(Transform[]::new);
        CatalogCall creation = () -> catalog.createTable(
                identifier(name), CatalogV2Util.structTypeToV2Columns(all), partitioning, properties);
        return creation.refusal();
    }

    /**
     * Returns why a format cannot read these columns. The built-in catalog would accept them, and fail only when the
     * table is read. An unknown format throws, so that the version is retried once the setting is fixed.
     */
    private Optional<String> objection(String format, StructType columns) {
        if (format.equalsIgnoreCase("hive")) {
            return Optional.empty();
        }
        if (format.equals("avro") && !Utils.classIsLoadable("org.apache.spark.sql.avro.AvroFileFormat")) {
            return Optional.of("Spark reads Avro only with spark-avro; add that with --packages");
        }
        Class<?> source =
                DataSource.lookupDataSource(format, spark.sessionState().conf());
        CatalogCall emptyRead =
                () -> spark.read().format(format).schema(columns).load();
        return FileFormat.class.isAssignableFrom(source) || FileDataSourceV2.class.isAssignableFrom(source)
                ? emptyRead.refusal()
                : Optional.empty();
    }

    private static Identifier identifier(TableName name) {
        return Identifier.of(namespace(name.database()), name.table());
    }

    private static String[] namespace(String database) {
        return database.split("\\.", -1);
    }
}
