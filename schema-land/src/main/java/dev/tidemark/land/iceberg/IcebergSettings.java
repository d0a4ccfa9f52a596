package dev.tidemark.land.iceberg;

import dev.tidemark.fs.Locations;
import dev.tidemark.settings.Setting;
import dev.tidemark.settings.SettingException;
import dev.tidemark.settings.Settings;
import dev.tidemark.text.JsonText;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** The settings of landing in a table. */
public final class IcebergSettings {
    /** How a new table is partitioned on {@code _time}. */
    public enum Partition {
        NONE,
        HOUR,
        DAY,
        MONTH,
        YEAR;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    private static final Pattern NAME = Pattern.compile("[\\p{L}\\p{N}_-]+(\\.[\\p{L}\\p{N}_-]+)+");

    private static final Pattern NUMERIC_PROPERTY =
            Pattern.compile("(write|commit|history|read)\\..*(-bytes|-ms|-max|-to-keep|-to-merge|num-retries)");

    public static final Setting<String> TABLE =
            Setting.of("land.table", "DB.NAME", IcebergSettings::checkName, "The Iceberg table to land in.");

    public static final Setting<String> CATALOG = Setting.text(
            "iceberg.*",
            "A property of the [Iceberg catalog](land.md#catalogs), as in `iceberg.type=rest`. `iceberg.name` is its name.");

    public static final Setting<Partition> PARTITION = Setting.choice(
            "land.partition",
            Partition.class,
            "How a new table is partitioned on `_time`. By default `day`, or `none` for files with `--once`.");

    static final Setting<Duration> COMMIT_INTERVAL = Setting.seconds(
                    "land.commit.sec", "How often rows are committed to a table.")
            .withDefault("60");

    static final Setting<Integer> MOST_COLUMNS = Setting.integer(
                    "land.table.columns",
                    1,
                    1_000_000,
                    "The most columns and nested fields that landing gives a table.")
            .withDefault("5000");

    static final Setting<String> PROPERTY =
            Setting.text("land.property.*", "A property for a new table, as in `land.property.format-version=3`.");

    private IcebergSettings() {}

    public static List<Setting<?>> all() {
        return List.of(TABLE, COMMIT_INTERVAL, PARTITION, MOST_COLUMNS, PROPERTY, CATALOG);
    }

    /** Returns the folder or URI under which new tables are made, unless the catalog chooses that. */
    public static Optional<String> warehouse(Settings settings) {
        Map<String, String> given = settings.family(CATALOG);
        return Optional.ofNullable(given.get("warehouse"))
                .or(() -> Optional.of("warehouse").filter(unused -> isJdbc(given)));
    }

    /** Returns the folder that holds both the default catalog and its tables, if that catalog is used. */
    static Optional<Path> ownWarehouse(Settings settings) {
        Map<String, String> given = settings.family(CATALOG);
        return warehouse(settings)
                .filter(folder -> isJdbc(given) && !given.containsKey("uri") && !Locations.isRemote(folder))
                .map(Locations::localPath);
    }

    /** Returns the properties for a new table. Iceberg would store a wrong number, and then fail at each use of it. */
    static Map<String, String> tableProperties(Settings settings) {
        Map<String, String> given = settings.family(PROPERTY);
        given.forEach((key, value) -> {
            if (NUMERIC_PROPERTY.matcher(key).matches() && !value.matches("\\d{1,18}")) {
                throw new SettingException(settings.place("land.property." + key) + " must be a whole number, not "
                        + JsonText.quote(value));
            }
        });
        return given;
    }

    static boolean isJdbc(Map<String, String> properties) {
        return typeOf(properties).equals("jdbc");
    }

    /** Returns the kind of catalog in lower case, which is {@code glue} for a class named {@code GlueCatalog} too. */
    static String typeOf(Map<String, String> properties) {
        String implementation = properties.get("catalog-impl");
        String type = implementation != null
                ? implementation.replaceFirst(".*\\.(\\w+)Catalog$", "$1")
                : properties.getOrDefault("type", "jdbc");
        return type.toLowerCase(Locale.ROOT);
    }

    /** Glue and S3 Tables have REST endpoints, whose requests are signed for them. Glue's also leads to S3 Tables. */
    static IcebergDialect dialect(Settings settings) {
        Map<String, String> given = settings.family(CATALOG);
        if ("s3tables".equals(given.get("rest.signing-name"))
                || given.getOrDefault("warehouse", "").matches("arn:[^:]+:s3tables:.*|(\\d+:)?s3tablescatalog/.*")) {
            return IcebergDialect.S3_TABLES;
        }
        return typeOf(given).equals("glue") || "glue".equals(given.get("rest.signing-name"))
                ? IcebergDialect.GLUE
                : IcebergDialect.USUAL;
    }

    /** A name becomes a folder's, so it must not hold a slash. */
    private static String checkName(String text) {
        if (!NAME.matcher(text).matches()) {
            throw new IllegalArgumentException(
                    "it is a database and a name, of letters, digits, _ and -, as in shop.orders");
        }
        return text;
    }
}
