package dev.tidemark.land.iceberg;

import dev.tidemark.fs.Locations;
import dev.tidemark.fs.Syncing;
import dev.tidemark.settings.SettingException;
import dev.tidemark.settings.Settings;
import dev.tidemark.text.Failures;
import dev.tidemark.text.JsonText;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.apache.iceberg.CatalogProperties;
import org.apache.iceberg.CatalogUtil;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.jdbc.UncheckedSQLException;
import org.jspecify.annotations.Nullable;

/** Opens the catalog that the {@code iceberg.*} settings describe. */
final class IcebergCatalogs {
    private static final String S3_FILE_IO = "org.apache.iceberg.aws.s3.S3FileIO";
    private static final String SQLITE = "jdbc:sqlite:";
    private static final int ATTEMPTS = 3;

    private IcebergCatalogs() {}

    static Catalog open(Settings settings) {
        Map<String, String> properties = new HashMap<>(settings.family(IcebergSettings.CATALOG));
        String name = Objects.requireNonNullElse(properties.remove("name"), "tidemark");
        String type = IcebergSettings.typeOf(properties);
        if (!properties.containsKey(CatalogProperties.CATALOG_IMPL)) {
            if (!Set.of("jdbc", "rest", "glue").contains(type)) {
                throw new SettingException("Unknown catalog " + JsonText.quote(type) + " in "
                        + settings.place("iceberg.type") + "; available: jdbc, rest, glue");
            }
            properties.put("type", type);
        }
        if (type.equals("rest") && !properties.containsKey(CatalogProperties.URI)) {
            throw new SettingException("A REST catalog needs its address in iceberg.uri");
        }
        if (type.equals("glue") && !Boolean.parseBoolean(properties.get("glue.skip-name-validation"))) {
            checkNameInGlue(settings);
        }
        if (!type.equals("rest")) {
            placeFiles(properties, IcebergSettings.warehouse(settings).orElse(null));
        }
        if (properties.getOrDefault(CatalogProperties.URI, "").startsWith(SQLITE)) {
            // By default an instance fails at once while another one commits.
            properties.putIfAbsent("jdbc.busy_timeout", "10000");
        }
        if (IcebergSettings.isJdbc(properties) && !properties.containsKey("jdbc.schema-version")) {
            // Only a catalog of our own is upgraded, since older clients of a shared one cannot read the new form.
            if (!settings.family(IcebergSettings.CATALOG).containsKey(CatalogProperties.URI)) {
                properties.put("jdbc.schema-version", "V1");
            }
        }
        return connect(name, properties);
    }

    /** Iceberg takes another name for that of a missing table, and refuses it only once the database has been created. */
    private static void checkNameInGlue(Settings settings) {
        if (!settings.get(IcebergSettings.TABLE).matches("[a-z0-9_]+\\.[a-z0-9_]+")) {
            throw new SettingException("In Glue, " + settings.place(IcebergSettings.TABLE.key())
                    + " must be a database and a name of a to z, digits and _, as in shop.orders");
        }
    }

    private static void placeFiles(Map<String, String> properties, @Nullable String warehouse) {
        boolean needsDatabase = IcebergSettings.isJdbc(properties) && !properties.containsKey(CatalogProperties.URI);
        if (warehouse == null) {
            return;
        }
        if (!Locations.isRemote(warehouse)) {
            Path folder = Locations.localPath(warehouse).toAbsolutePath().normalize();
            properties.put(CatalogProperties.WAREHOUSE_LOCATION, LocalFileIO.locationOf(folder));
            properties.putIfAbsent(CatalogProperties.FILE_IO_IMPL, LocalFileIO.class.getName());
            if (needsDatabase) {
                createFolder(folder);
                properties.put(
                        CatalogProperties.URI,
                        SQLITE + folder.resolve("catalog.db").toUri());
            }
        } else if (needsDatabase) {
            throw new SettingException("The default catalog is a file in the warehouse, which must then be local; give"
                    + " iceberg.uri, as in jdbc:sqlite:catalog.db, or iceberg.type=rest or glue");
        } else if (warehouse.matches("s3[an]?://.*")) {
            properties.putIfAbsent(CatalogProperties.FILE_IO_IMPL, S3_FILE_IO);
        }
    }

    private static void createFolder(Path folder) {
        try {
            Syncing.createFolder(folder);
        } catch (IOException e) {
            throw new UncheckedIOException("it has no warehouse folder: " + Failures.describe(e), e);
        }
    }

    private static Catalog connect(String name, Map<String, String> properties) {
        for (int attempt = 1; ; attempt++) {
            try {
                return CatalogUtil.buildIcebergCatalog(name, properties, null);
            } catch (UncheckedSQLException e) {
                // Two instances that start at once both set up a new database's tables, and one of them fails.
                if (attempt == ATTEMPTS) {
                    throw e;
                }
            }
        }
    }
}
