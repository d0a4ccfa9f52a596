package dev.tidemark.cli;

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

final class PlanCommand extends BaseCommand {
    private String topic = "";
    private boolean apply;
    private @Nullable Integer from;
    private @Nullable Integer to;
    private @Nullable SqlEngine chosen;
    private final TableFlags tableFlags = new TableFlags();

    @Override
    void declare(Syntax syntax) {
        syntax.describe(
                "Print the statements that bring a topic's table up to its current version, or from one version to"
                        + " another. Exits with 1 if part is refused.",
                "  tidemark plan orders --set publisher.hive.url=thrift://localhost:9083",
                "  tidemark plan orders --config watch.properties --apply",
                "  tidemark plan orders --from 3 --engine athena");
        syntax.operand("TOPIC", "A topic that 'tidemark topics' lists.", value -> topic = value);
        syntax.toggle("--apply", "Make the change, through the metastore or Glue.", value -> apply = value);
        syntax.flag(
                "--from",
                "N",
                Integer.class,
                "Ask no catalog, and take the table to fit this version. With 0 there is no table yet.",
                value -> from = value);
        syntax.flag("--to", "N", Integer.class, "The version to reach (default: the current).", value -> to = value);
        syntax.flag(
                "--engine",
                "ENGINE",
                SqlEngine.class,
                "Whose SQL: ${COMPLETION-CANDIDATES} (default: athena if publisher.type has GLUE and not HIVE,"
                        + " else hive). Athena's catalog is Glue, and spark needs --from.",
                value -> chosen = value);
        tableFlags.declare(syntax);
        StoreFlag.declare(syntax);
    }

    @Override
    void addFlags(Flags flags) {
        if (from != null && apply) {
            throw new WrongCallException("--apply plans from the table as it is, so it does not go with --from");
        }
        if (from == null && chosen == SqlEngine.SPARK) {
            throw new WrongCallException("--engine spark needs --from, since only a Spark job can read its catalog");
        }
        tableFlags.addTo(flags, engine(flags.settings()));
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
