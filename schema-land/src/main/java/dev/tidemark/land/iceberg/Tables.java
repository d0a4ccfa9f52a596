package dev.tidemark.land.iceberg;

import dev.tidemark.fs.Locations;
import dev.tidemark.land.iceberg.IcebergSettings.Partition;
import dev.tidemark.land.internal.parquet.LandedColumns;
import dev.tidemark.land.internal.parquet.RejectWriter;
import dev.tidemark.settings.Settings;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.iceberg.BaseMetastoreTableOperations;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.catalog.SupportsNamespaces;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.NoSuchNamespaceException;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.apache.iceberg.exceptions.NotFoundException;
import org.apache.iceberg.exceptions.ValidationException;
import org.apache.iceberg.jdbc.UncheckedSQLException;
import org.jspecify.annotations.Nullable;

/** Finds and creates a table and the table of its rejected records. */
final class Tables {
    private static final String REJECTS = "_rejected";
    private static final Map<String, String> DEFAULTS = Map.of(
            TableProperties.PARQUET_COMPRESSION,
            "zstd",
            // Otherwise a commit a minute leaves half a million ever larger files a year.
            TableProperties.METADATA_DELETE_AFTER_COMMIT_ENABLED,
            "true",
            SnapshotExpiry.ENABLED,
            "true",
            // Only a table's first hundred columns have statistics by default, and this one comes last.
            TableProperties.METRICS_MODE_COLUMN_CONF_PREFIX + LandedColumns.TIME,
            "full");

    private final Catalog catalog;
    private final TableIdentifier name;
    private final Partition partition;
    private final @Nullable Path ownWarehouse;
    private final Map<String, String> properties = new HashMap<>(DEFAULTS);

    Tables(Catalog catalog, Settings settings) {
        this.catalog = catalog;
        this.name = TableIdentifier.parse(settings.get(IcebergSettings.TABLE));
        this.partition = settings.find(IcebergSettings.PARTITION).orElse(Partition.DAY);
        properties.putAll(IcebergSettings.tableProperties(settings));
        this.ownWarehouse = IcebergSettings.ownWarehouse(settings).orElse(null);
    }

    TableIdentifier name() {
        return name;
    }

    Optional<TableOperations> find() {
        return find(name);
    }

    /**
     * Returns a table as it is now. A REST catalog may hand out keys to the files with a table, which expire within hours,
     * and a refresh does not renew them. So there the table is loaded again.
     */
    TableOperations reload(TableOperations table) {
        if (table instanceof BaseMetastoreTableOperations) {
            table.refresh();
            return table;
        }
        TableOperations again = ((HasTableOperations) catalog.loadTable(name)).operations();
        ValidationException.check(
                Objects.equals(again.current().uuid(), table.current().uuid()),
                "it has been dropped and created again; run again to land in the new one");
        return again;
    }

    /** A new table has only our own columns. The others come with the rows that they are for. */
    TableOperations findOrCreate() {
        return find().orElseGet(() -> {
            Schema schema = new Schema(LandedColumns.fields(new AtomicInteger()::incrementAndGet));
            PartitionSpec.Builder spec = PartitionSpec.builderFor(schema);
            return create(
                    name,
                    schema,
                    switch (partition) {
                        case NONE -> spec.build();
                        case HOUR -> spec.hour(LandedColumns.TIME).build();
                        case DAY -> spec.day(LandedColumns.TIME).build();
                        case MONTH -> spec.month(LandedColumns.TIME).build();
                        case YEAR -> spec.year(LandedColumns.TIME).build();
                    });
        });
    }

    TableIdentifier rejectsName() {
        return TableIdentifier.of(name.namespace(), name.name() + REJECTS);
    }

    Optional<TableOperations> findRejects() {
        return find(rejectsName());
    }

    TableOperations findOrCreateRejects() {
        TableOperations table = findRejects()
                .orElseGet(() -> create(rejectsName(), RejectWriter.SCHEMA, PartitionSpec.unpartitioned()));
        TableMetadata metadata = table.current();
        if (!IcebergTypes.columns(metadata.schema().columns())
                .equals(IcebergTypes.columns(RejectWriter.SCHEMA.columns()))) {
            throw new ValidationException(
                    "its rejected records belong in %s, which has other columns; rename that table", rejectsName());
        }
        return table;
    }

    private Optional<TableOperations> find(TableIdentifier table) {
        try {
            TableOperations found = ((HasTableOperations) catalog.loadTable(table)).operations();
            refuseCopy(table, found.current().location());
            return Optional.of(found);
        } catch (NoSuchTableException | NoSuchNamespaceException e) {
            return Optional.empty();
        } catch (NotFoundException e) {
            throw ownWarehouse == null
                    ? e
                    : new ValidationException(
                            e,
                            "a file is gone; if the warehouse was moved, move it back, since Iceberg stores whole paths");
        }
    }

    /** The catalog of a copied warehouse still names the original's files, which landing would add to and expire. */
    private void refuseCopy(TableIdentifier table, String location) {
        if (ownWarehouse == null || Locations.isRemote(location)) {
            return;
        }
        Path expected = ownWarehouse.resolve(table.toString().replace('.', '/'));
        try {
            if (Files.isDirectory(expected.resolve("metadata"))
                    && !Files.isSameFile(expected, LocalFileIO.pathOf(location))) {
                throw new ValidationException(
                        "its files are at %s, and this warehouse is a copy; use the original, since Iceberg stores whole paths",
                        location);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private TableOperations create(TableIdentifier table, Schema schema, PartitionSpec spec) {
        try {
            if (catalog instanceof SupportsNamespaces namespaces && !namespaces.namespaceExists(table.namespace())) {
                namespaces.createNamespace(table.namespace());
            }
            return ((HasTableOperations) catalog.createTable(table, schema, spec, properties)).operations();
        } catch (UncheckedSQLException e) {
            // This is how a database says that a rival was first.
            return find(table).orElseThrow(() -> e);
        }
    }
}
