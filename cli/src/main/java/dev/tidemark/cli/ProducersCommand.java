package dev.tidemark.cli;

import dev.tidemark.activity.SchemaLabel;
import dev.tidemark.activity.SchemaUses;
import dev.tidemark.history.AlertHistory;
import dev.tidemark.history.ProducerHistory;
import dev.tidemark.json.JsonObject;
import dev.tidemark.settings.Settings;
import dev.tidemark.status.ProducerSummary;
import dev.tidemark.store.SchemaStore;
import dev.tidemark.text.JsonText;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;

final class ProducersCommand extends BaseCommand {
    private String topic = "";
    private final FormatFlag format = new FormatFlag();

    @Override
    void declare(Syntax syntax) {
        syntax.describe(
                "Show who sends what to a topic: each producer's rate, last record and schema ids, and its fields' presence and kinds.",
                "  tidemark producers events",
                "  tidemark producers events --format json");
        syntax.operand("TOPIC", "The topic.", value -> topic = value);
        format.declare(syntax);
        StoreFlag.declare(syntax);
    }

    @Override
    int run(Settings settings) {
        try (SchemaStore store = SchemaStore.open(settings)) {
            if (!AlertHistory.read(store, topic).isWatched()) {
                StoreFlag.current(store, topic);
            }
            ProducerHistory history = ProducerHistory.read(store, topic);
            List<ProducerSummary> producers = history.producers();
            producers.forEach(producer -> terminal().print(format.isJson() ? json(producer) : text(producer)));
            if (producers.stream().allMatch(producer -> producer.name().isEmpty())) {
                terminal()
                        .note("No record has named its producer. "
                                + history.likelyFields().stream()
                                        .findFirst()
                                        .map(path -> path + " looks as if it does: watch with --set 'producer.field="
                                                + path + "'")
                                        .orElse("Watch with producer.field or producer.header to tell them apart."));
            }
        }
        return ExitCode.DONE;
    }

    private static String text(ProducerSummary producer) {
        StringBuilder text = new StringBuilder(
                        producer.name().isEmpty() ? "(unnamed)" : JsonText.printable(producer.name()))
                .append(String.format(Locale.ROOT, "  %,d records", producer.records()))
                .append(
                        Double.isNaN(producer.hourly())
                                ? ""
                                : String.format(Locale.ROOT, ", %,.1f an hour", producer.hourly()))
                .append(", last at " + Words.time(producer.lastSeen()));
        for (SchemaUses.Use use : producer.schemas()) {
            SchemaLabel schema = use.schema();
            text.append("\n  ")
                    .append(
                            schema.equals(SchemaLabel.NONE)
                                    ? "no schema"
                                    : JsonText.printable("schema " + schema.id() + " (" + schema.type() + ")"))
                    .append("  " + Words.count(use.records(), "record") + ", last at " + Words.time(use.lastSeen()));
        }
        int width = producer.paths().stream()
                .mapToInt(at -> at.path().toString().length())
                .max()
                .orElse(0);
        for (ProducerSummary.PathSummary at : producer.paths()) {
            String kinds = at.kinds().entrySet().stream()
                    .map(kind -> kind.getKey() + (at.kinds().size() == 1 ? "" : " " + percent(kind.getValue())))
                    .collect(Collectors.joining(", "));
            text.append(String.format(
                    Locale.ROOT, "\n  %-" + width + "s  %6s  %s", at.path(), percent(at.presence()), kinds));
        }
        return text.toString();
    }

    private static String percent(double share) {
        return String.format(Locale.ROOT, "%.1f%%", 100 * share).replace(".0%", "%");
    }

    private String json(ProducerSummary producer) {
        return producer.addTo(new JsonObject().text("topic", topic)).toString();
    }
}
