package dev.tidemark.table;

import dev.tidemark.settings.Settings;
import dev.tidemark.store.SchemaVersion;
import dev.tidemark.table.TableStep.ChangeColumns;
import dev.tidemark.table.TableStep.CreateTable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Plans the change between two stored versions with no catalog. The {@link TablePlanner} creates the earlier version's
 * table in memory, and then evolves it, so the rules are the publishers'. Notes and folders play no part.
 */
public final class VersionPlanner {
    private final TablePolicy policy;
    private final TableDialect dialect;
    private final StorageFormat format;
    private final Function<TablePlan, TableSql> writer;
    private final Settings settings;

    /** @param settings has the secrets to mask */
    public VersionPlanner(
            TablePolicy policy,
            TableDialect dialect,
            StorageFormat format,
            Function<TablePlan, TableSql> writer,
            Settings settings) {
        this.policy = policy;
        this.dialect = dialect;
        this.format = format;
        this.writer = writer;
        this.settings = settings;
    }

    /**
     * Plans for a table that was created for the last of the earlier versions.
     *
     * @param earlier the topic's versions up to the one that the table fits, oldest first; with none, the table is created
     */
    public TableScript plan(List<SchemaVersion> earlier, SchemaVersion later) {
        TablePlan plan = planAfter(earlier.subList(Math.max(0, earlier.size() - 1), earlier.size()), later);
        TableSql sql = writer.apply(plan);
        // A table never loses a column or a struct, so after a revert or a conflict its past matters.
        if (earlier.size() > 1
                && !writer.apply(planAfter(earlier, later)).statements().equals(sql.statements())) {
            List<String> warnings = new ArrayList<>(sql.warnings());
            warnings.add("These statements are for a table that was created for version "
                    + earlier.get(earlier.size() - 1).number() + ". One that has followed every version since "
                    + earlier.get(0).number() + " needs others, which a plan against its catalog gives");
            sql = new TableSql(sql.statements(), warnings, sql.refusals());
        }
        return new TableScript(plan, sql, settings);
    }

    private TablePlan planAfter(List<SchemaVersion> applied, SchemaVersion next) {
        OneTable catalog = new OneTable();
        for (SchemaVersion version : applied) {
            plan(version, catalog).steps().forEach(catalog::take);
        }
        return plan(next, catalog);
    }

    private TablePlan plan(SchemaVersion version, OneTable catalog) {
        return TablePlanner.plan(
                new TableRequest(policy, version, null, null, false, format.asOf(version.schema())), catalog);
    }

    /** A catalog that has at most one table, under whatever name is asked for. It is only read. */
    private final class OneTable implements CatalogAdapter<RuntimeException> {
        private @Nullable TableState table;

        void take(TableStep step) {
            if (step instanceof CreateTable create) {
                table = create.table();
            } else if (step instanceof ChangeColumns change) {
                table = change.table().withColumns(change.after());
            }
        }

        @Override
        public TableDialect dialect() {
            return dialect;
        }

        @Override
        public boolean hasDatabase(String database) {
            return true;
        }

        @Override
        public Optional<TableAdapter<RuntimeException>> load(TableName name) {
            return Optional.ofNullable(table).map(ReadOnly::new);
        }

        @Override
        public Optional<String> findTable(String database, Predicate<TableState> test) {
            return Optional.empty();
        }

        @Override
        public Optional<String> qualify(String location) {
            return Optional.empty();
        }

        @Override
        public Optional<Folders> folders(String location) {
            return Optional.empty();
        }

        @Override
        public Optional<String> create(TableName name, CreateTable step) {
            throw new UnsupportedOperationException();
        }
    }

    private record ReadOnly(TableState state) implements TableAdapter<RuntimeException> {
        @Override
        public void setProperties(Map<String, String> properties) {
            throw new UnsupportedOperationException();
        }

        @Override
        public List<String> changeColumns(ChangeColumns change) {
            throw new UnsupportedOperationException();
        }

        @Override
        public Optional<String> changeComments(CommentPlan plan) {
            throw new UnsupportedOperationException();
        }
    }
}
