package dev.tidemark.cli;

import dev.tidemark.crawler.CrawledTable;
import dev.tidemark.note.Note;
import dev.tidemark.note.TopicNotes;
import dev.tidemark.publish.PublishException;
import dev.tidemark.publish.glue.GluePlan;
import dev.tidemark.publish.hive.HivePlan;
import dev.tidemark.schema.SchemaPath;
import dev.tidemark.settings.Settings;
import dev.tidemark.store.SchemaStore;
import dev.tidemark.store.SchemaVersion;
import dev.tidemark.table.CatalogPlan;
import dev.tidemark.table.StorageFormat;
import dev.tidemark.table.TableScript;
import dev.tidemark.table.spark.SparkPlan;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "plan",
        description =
                "Print the statements that bring a topic's table up to its current version, or from one version to"
                        + " another. Exits with 1 if part is refused.",
        footer = {
            "  tidemark plan orders --set publisher.hive.url=thrift://localhost:9083",
            "  tidemark plan orders --config watch.properties --apply",
            "  tidemark plan orders --from 3 --engine athena"
        })
final class PlanCommand extends BaseCommand {
    @Parameters(paramLabel = "TOPIC", description = "A topic that 'tidemark topics' lists.")
    String topic = "";

    @Option(names = "--apply", order = 0, description = "Make the change, through the metastore or Glue.")
    boolean apply;

    @Option(
            names = "--from",
            paramLabel = "N",
            order = 1,
            description = "Ask no catalog, and take the table to fit this version. With 0 there is no table yet.")
    @Nullable
    Integer from;

    @Option(names = "--to", paramLabel = "N", order = 1, description = "The version to reach (default: the current).")
    @Nullable
    Integer to;

    @Option(
            names = "--engine",
            paramLabel = "ENGINE",
            order = 1,
            description =
                    "Whose SQL: ${COMPLETION-CANDIDATES} (default: athena if publisher.type has GLUE and not HIVE,"
                            + " else hive). Athena's catalog is Glue, and spark needs --from.")
    @Nullable
    SqlEngine chosen;

    @Mixin
    TableFlags tableFlags = new TableFlags();

    @Mixin
    StoreFlag storeFlag = new StoreFlag();

    @Override
    void addFlags(Flags flags) {
        if (from != null && apply) {
            throw new WrongCallException("--apply plans from the table as it is, so it does not go with --from");
        }
        if (from == null && chosen == SqlEngine.SPARK) {
            throw new WrongCallException("--engine spark needs --from, since only a Spark job can read its catalog");
        }
        tableFlags.addTo(flags, engine(flags.settings()));
        storeFlag.addTo(flags);
    }

    private SqlEngine engine(Settings settings) {
        return chosen == null ? SqlEngine.of(settings) : chosen;
    }

    @Override
    int run(Settings given) throws PublishException {
        SqlEngine engine = engine(given);
        CatalogPlan plan;
        try (SchemaStore store = SchemaStore.open(given)) {
            Optional<String> objection = TableFlags.objectionToCrawled(given, store, topic, engine);
            if (objection.isPresent()) {
                terminal().error(objection.get());
                return ExitCode.FAILED;
            }
            Settings settings = TableFlags.withCrawled(given, store, topic, engine);
            SchemaVersion current = StoreFlag.current(store, topic);
            SchemaVersion target = to == null ? current : StoreFlag.numbered(store, current, to);
            StorageFormat format = TableFlags.storageOf(store, target);
            if (from != null) {
                TableScript script = between(engine, earlier(store, current, from, target), target, format, settings);
                print(script);
                return finish(script, script.statements().isEmpty() ? nothingToChange(script) : null);
            }
            Map<SchemaPath, Note> notes = TopicNotes.of(store, topic).read();
            plan = engine == SqlEngine.ATHENA
                    ? GluePlan.of(target, notes, format, settings)
                    : HivePlan.of(target, notes, format, settings);
        }
        print(plan);
        if (plan.isEmpty()) {
            return finish(plan, nothingToChange(plan));
        }
        return apply ? apply(plan) : finish(plan, "Nothing was changed; --apply makes this change");
    }

    private static List<SchemaVersion> earlier(
            SchemaStore store, SchemaVersion current, int from, SchemaVersion target) {
        if (from != 0 && StoreFlag.numbered(store, current, from).number() > target.number()) {
            throw new WrongCallException(
                    "--from " + from + " comes after --to " + target.number() + ", and a table never loses a column");
        }
        return store.versions(current.topic()).subList(0, from);
    }

    private static TableScript between(
            SqlEngine engine,
            List<SchemaVersion> earlier,
            SchemaVersion later,
            StorageFormat format,
            Settings settings) {
        return switch (engine) {
            case HIVE -> HivePlan.between(earlier, later, format, settings);
            case ATHENA -> GluePlan.between(earlier, later, format, settings);
            case SPARK -> SparkPlan.between(earlier, later, format, settings);
        };
    }

    private static String nothingToChange(TableScript script) {
        return "Nothing to change in " + script.table();
    }

    private void print(TableScript script) {
        terminal().print(script.script());
        script.warnings().forEach(terminal()::warn);
    }

    private int finish(TableScript script, @Nullable String note) {
        script.refusals().forEach(refusal -> terminal().note("refused: " + refusal));
        if (note != null) {
            terminal().note(note);
        }
        return script.refusals().isEmpty() ? ExitCode.DONE : ExitCode.FINDING;
    }

    private int apply(CatalogPlan plan) throws PublishException {
        try {
            plan.apply();
            terminal().note("Applied to " + plan.table());
            return ExitCode.DONE;
        } catch (PublishException e) {
            if (!e.isRefusal()) {
                throw e;
            }
            terminal().note("Applied in part. " + e.getMessage());
            return ExitCode.FINDING;
        }
    }
}
