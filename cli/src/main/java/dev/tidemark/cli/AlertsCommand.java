package dev.tidemark.cli;

import static java.util.Objects.requireNonNull;

import dev.tidemark.alert.Alert;
import dev.tidemark.history.AlertHistory;
import dev.tidemark.json.Timestamps;
import dev.tidemark.monitor.Interventions;
import dev.tidemark.settings.Settings;
import dev.tidemark.store.SchemaStore;
import dev.tidemark.text.Failures;
import dev.tidemark.text.JsonText;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

final class AlertsCommand extends BaseCommand {
    private @Nullable String topic;
    private final FormatFlag format = new FormatFlag();
    private boolean all;
    private @Nullable Integer dismissed;
    private @Nullable Integer muted;
    private @Nullable String until;
    private @Nullable Integer unmuted;
    private final AuthorFlag author = new AuthorFlag();

    @Override
    void declare(Syntax syntax) {
        syntax.describe(
                "Print the alerts that are open, or dismiss or mute one.",
                "  tidemark alerts",
                "  tidemark alerts orders --all --format json",
                "  tidemark alerts orders --dismiss 3",
                "  tidemark alerts orders --mute 3 --until 2026-01-05T18:00:00Z");
        syntax.optionalOperand("TOPIC", "Only this topic.", value -> topic = value);
        format.declare(syntax);
        syntax.toggle("--all", "Every alert that was ever raised or cleared, oldest first.", value -> all = value);
        syntax.flag(
                "--dismiss",
                "N",
                Integer.class,
                "Clear an incident whose cause is here to stay.",
                value -> dismissed = value);
        syntax.flag(
                "--mute",
                "N",
                Integer.class,
                "Hold back new alerts about an incident's cause.",
                value -> muted = value);
        syntax.flag("--until", "INSTANT", String.class, "When the mute ends.", value -> until = value);
        syntax.flag("--unmute", "N", Integer.class, "End an incident's mute now.", value -> unmuted = value);
        author.declare(syntax);
        StoreFlag.declare(syntax);
    }

    @Override
    void addFlags(Flags flags) {
        long actions =
                Stream.of(dismissed, muted, unmuted).filter(Objects::nonNull).count();
        if (actions > 1 || (actions == 1 && (topic == null || all))) {
            throw new WrongCallException(
                    "--dismiss, --mute and --unmute each need a TOPIC, and go neither together nor with --all");
        }
        if ((muted == null) != (until == null)) {
            throw new WrongCallException("--mute and --until go together, as in --mute 3 --until 2026-01-05T18:00:00Z");
        }
    }

    @Override
    int run(Settings settings) {
        try (SchemaStore store = SchemaStore.open(settings)) {
            if (topic != null && !AlertHistory.read(store, topic).isWatched()) {
                StoreFlag.current(store, topic);
            }
            if (topic == null) {
                list(store, AlertHistory.topics(store));
            } else if (dismissed != null) {
                dismiss(store, topic, dismissed);
            } else if (muted != null) {
                mute(store, topic, muted, Timestamps.parse("--until", requireNonNull(until), WrongCallException::new));
            } else if (unmuted != null) {
                unmute(store, topic, unmuted);
            } else {
                list(store, List.of(topic));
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
            noteMutes(name, alerts);
        }
        if (none) {
            terminal()
                    .note(
                            store.topics().isEmpty()
                                    ? "The store has no topics; is --store right?"
                                    : all ? "No alert has been raised." : "No alert is open.");
        }
    }

    private void noteMutes(String topic, AlertHistory alerts) {
        Instant now = Instant.now();
        alerts.current(now).stream()
                .flatMap(incident -> incident.mute(now).stream())
                .forEach(mute -> terminal()
                        .note(JsonText.printable(topic + " incident " + mute.incident() + " is muted by "
                                        + mute.by().author())
                                + " until " + Words.time(mute.until()) + "."));
    }

    private void dismiss(SchemaStore store, String topic, int incident) {
        print(interventions(store)
                .dismiss(topic, incident, author.name())
                .orElseThrow(() -> notOpen(store, topic, incident)));
    }

    private void mute(SchemaStore store, String topic, int incident, Instant end) {
        try {
            if (!interventions(store).mute(topic, incident, end, author.name())) {
                throw notOpen(store, topic, incident);
            }
        } catch (IllegalArgumentException e) {
            throw new WrongCallException(Failures.describe(e));
        }
        noteMutes(topic, AlertHistory.read(store, topic));
    }

    private void unmute(SchemaStore store, String topic, int incident) {
        if (!interventions(store).unmute(topic, incident, author.name())) {
            throw new WrongCallException("Topic " + JsonText.quote(topic) + " has no muted incident " + incident);
        }
        terminal().note(JsonText.printable(topic) + " incident " + incident + " is no longer muted.");
    }

    private static Interventions interventions(SchemaStore store) {
        return new Interventions(store, Clock.systemUTC());
    }

    private static WrongCallException notOpen(SchemaStore store, String topic, int incident) {
        String open = AlertHistory.read(store, topic).open().stream()
                .map(alert -> Integer.toString(alert.incident()))
                .collect(Collectors.joining(", "));
        return new WrongCallException("Topic " + JsonText.quote(topic) + " has no open incident " + incident
                + (open.isEmpty() ? ", nor any other" : "; it has " + open));
    }

    private void print(Alert alert) {
        terminal().print(VersionFormat.of(alert, format));
    }
}
