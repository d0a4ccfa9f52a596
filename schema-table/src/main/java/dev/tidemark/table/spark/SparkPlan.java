package dev.tidemark.table.spark;

import dev.tidemark.column.SparkDialect;
import dev.tidemark.settings.Settings;
import dev.tidemark.store.SchemaVersion;
import dev.tidemark.table.StorageFormat;
import dev.tidemark.table.TablePolicy;
import dev.tidemark.table.TableScript;
import dev.tidemark.table.TopicTables;
import dev.tidemark.table.VersionPlanner;
import java.util.List;

/** The change between two versions in Spark SQL, for the table that the {@code publisher.spark.*} settings name. */
public final class SparkPlan {
    private SparkPlan() {}

    /** Plans with no catalog, as {@link VersionPlanner#plan} does. */
    public static TableScript between(
            List<SchemaVersion> earlier, SchemaVersion later, StorageFormat format, Settings settings) {
        // A plan is for one table, so its location need not differ by topic.
        String table =
                settings.get(CatalogOptions.TABLE).replace(TablePolicy.TOPIC, TopicTables.usualName(later.topic()));
        CatalogOptions options = new CatalogOptions(settings.with(CatalogOptions.TABLE.key(), table));
        SparkTableDialect dialect = new SparkTableDialect(
                new SparkDialect(true, settings.get(SparkDialect.CASE_SENSITIVE)),
                options.isBuiltIn(),
                Integer.MAX_VALUE);
        return new VersionPlanner(
                        options.policy,
                        dialect,
                        format,
                        plan -> new SparkSql(plan.name(), options).write(plan),
                        settings)
                .plan(earlier, later);
    }
}
