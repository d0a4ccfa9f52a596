package dev.tidemark.cli;

import dev.tidemark.json.JsonObject;
import dev.tidemark.monitor.Damage;
import dev.tidemark.monitor.StoreRepair;
import dev.tidemark.settings.Settings;
import dev.tidemark.store.SchemaStore;
import java.util.List;
import java.util.Objects;

final class RepairCommand extends BaseCommand {
    /** Appended to each error message about a damaged store. */
    static final String ADVICE = ". 'tidemark repair' shows what can be rebuilt";

    private final FormatFlag format = new FormatFlag();
    private boolean apply;

    @Override
    void declare(Syntax syntax) {
        syntax.describe(
                "List what is damaged in a store, and what a repair would rebuild or lose.",
                "  tidemark repair",
                "  tidemark repair --apply --store zk://localhost:2181/schemas");
        format.declare(syntax);
        StoreFlag.declare(syntax);
        syntax.toggle("--apply", "Repair it. The damaged bytes are kept.", value -> apply = value);
    }

    @Override
    int run(Settings settings) {
        try (SchemaStore store = SchemaStore.open(settings)) {
            List<Damage> found = apply ? StoreRepair.apply(store, settings) : StoreRepair.find(store, settings);
            found.forEach(damage -> terminal().print(settings.redact(format.isJson() ? json(damage) : text(damage))));
            long mendable =
                    found.stream().filter(damage -> damage.remedy() != null).count();
            if (found.isEmpty()) {
                terminal()
                        .note(
                                store.topics().isEmpty()
                                        ? "The store has no topics; is --store right?"
                                        : "Nothing is damaged.");
            } else if (!apply) {
                terminal().note(Words.count(found.size(), "damaged part") + "; --apply repairs " + mendable);
            } else {
                terminal()
                        .note("Repaired " + mendable + " of " + Words.count(found.size(), "damaged part")
                                + (mendable == 0
                                        ? ""
                                        : "; the damaged bytes are in "
                                                + store.repairs().orElseThrow().location()));
            }
            return found.size() == (apply ? mendable : 0) ? ExitCode.DONE : apply ? ExitCode.FAILED : ExitCode.FINDING;
        }
    }

    private static String text(Damage damage) {
        return damage.part() + "\n  " + damage.cause() + "\n  repair: "
                + Objects.requireNonNullElse(
                        damage.remedy(), "none, since it cannot be derived; restore it from a backup");
    }

    private String json(Damage damage) {
        return new JsonObject()
                .text("part", damage.part())
                .text("cause", damage.cause())
                .text("remedy", damage.remedy())
                .put("repaired", apply && damage.remedy() != null)
                .toString();
    }
}
