package dev.tidemark.cli;

import dev.tidemark.alert.Alert;
import dev.tidemark.history.AlertHistory;
import dev.tidemark.monitor.Interventions;
import dev.tidemark.settings.Settings;
import dev.tidemark.store.SchemaStore;
import dev.tidemark.text.JsonText;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

final class AlertsCommand extends BaseCommand {
    private @Nullable String topic;
    private final FormatFlag format = new FormatFlag();
    private boolean all;
    private @Nullable Integer dismissed;
    private final AuthorFlag author = new AuthorFlag();

    @Override
    void declare(Syntax syntax) {
        syntax.describe(
                "Print the alerts that are open, or dismiss one.",
                "  tidemark alerts",
                "  tidemark alerts orders --all --format json",
                "  tidemark alerts orders --dismiss 3");
        syntax.optionalOperand("TOPIC", "Only this topic.", value -> topic = value);
        format.declare(syntax);
        syntax.toggle("--all", "Every alert that was ever raised or cleared, oldest first.", value -> all = value);
        syntax.flag(
                "--dismiss",
                "N",
                Integer.class,
                "Clear an incident whose cause is here to stay.",
                value -> dismissed = value);
        author.declare(syntax);
        StoreFlag.declare(syntax);
    }

    @Override
    void addFlags(Flags flags) {
        if (dismissed != null && (topic == null || all)) {
            throw new WrongCallException("--dismiss needs a TOPIC, and does not go with --all");
        }
    }

    @Override
    int run(Settings settings) {
        try (SchemaStore store = SchemaStore.open(settings)) {
            if (topic != null && !AlertHistory.read(store, topic).isWatched()) {
                StoreFlag.current(store, topic);
            }
            if (topic != null && dismissed != null) {
                print(dismiss(store, topic, dismissed));
            } else {
                list(store, topic == null ? AlertHistory.topics(store) : List.of(topic));
            }
        }
        return ExitCode.DONE;
    }

    private void list(SchemaStore store, List<String> topics) {
        boolean none = true;
        for (String name : topics) {
            AlertHistory alerts = AlertHistory.read(store, name);
            none &= all ? alerts.last() == 0 : alerts.open().isEmpty();
            (all ? alerts.all() : alerts.open().stream()).forEach(this::print);
            Instant now = Instant.now();
            alerts.current(now)
                    .forEach(incident -> incident.mute(now)
                            .ifPresent(mute -> terminal()
                                    .note(JsonText.printable(name + " incident " + mute.incident() + " is muted by "
                                                    + mute.by().author())
                                            + " until " + Words.time(mute.until()) + ".")));
        }
        if (none) {
            terminal()
                    .note(
                            store.topics().isEmpty()
                                    ? "The store has no topics; is --store right?"
                                    : all ? "No alert has been raised." : "No alert is open.");
        }
    }

    private Alert dismiss(SchemaStore store, String topic, int incident) {
        return new Interventions(store, Clock.systemUTC())
                .dismiss(topic, incident, author.name())
                .orElseThrow(() -> {
                    String open = AlertHistory.read(store, topic).open().stream()
                            .map(alert -> Integer.toString(alert.incident()))
                            .collect(Collectors.joining(", "));
                    return new WrongCallException("Topic " + JsonText.quote(topic) + " has no open incident " + incident
                            + (open.isEmpty() ? ", nor any other" : "; it has " + open));
                });
    }

    private void print(Alert alert) {
        terminal().print(VersionFormat.of(alert, format));
    }
}
