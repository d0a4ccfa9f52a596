package dev.tidemark.cli;

import dev.tidemark.history.AlertHistory;
import dev.tidemark.history.PublisherProgress;
import dev.tidemark.history.TopicHistory;
import dev.tidemark.monitor.StreamFeed;
import dev.tidemark.settings.Settings;
import dev.tidemark.store.SchemaStore;
import dev.tidemark.store.SchemaVersion;
import dev.tidemark.store.StoreDamagedException;
import dev.tidemark.text.Failures;
import dev.tidemark.text.JsonText;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;

final class TopicsCommand extends BaseCommand {

    private static final int WIDEST_ALIGNED_NAME = 60;

    private final FormatFlag format = new FormatFlag();

    @Override
    void declare(Syntax syntax) {
        syntax.describe(
                "List the stored topics, with their open alerts and pending changes, and how far behind each publisher is.",
                "  tidemark topics",
                "  tidemark topics --store zk://localhost:2181/schemas --format json");
        format.declare(syntax);
        StoreFlag.declare(syntax);
    }

    @Override
    int run(Settings settings) {
        List<StoreDamagedException> damage = new ArrayList<>();
        try (SchemaStore store = SchemaStore.open(settings)) {
            List<String> topics = store.topics();
            Map<String, Map<String, PublisherProgress>> inVersions = PublisherProgress.inVersions(store, damage::add);
            Map<String, Map<String, PublisherProgress>> inAlerts = PublisherProgress.inAlerts(store, damage::add);
            int width = topics.stream()
                    .mapToInt(topic -> JsonText.printable(topic).length())
                    .max()
                    .orElse(0);
            width = Math.max("TOPIC".length(), Math.min(width, WIDEST_ALIGNED_NAME));
            if (topics.isEmpty()) {
                terminal().note("The store has no topics. 'tidemark watch' adds them.");
            } else if (!format.isJson()) {
                terminal()
                        .print(row(
                                width,
                                "TOPIC",
                                "VERSION",
                                "PATHS",
                                "CHANGED",
                                inVersions.isEmpty() ? "" : "PUBLISHERS"));
            }
            for (String topic : topics) {
                try {
                    SchemaVersion current = StoreFlag.current(store, topic);
                    TopicHistory history = new TopicHistory(store, current);
                    TopicState state = new TopicState(
                            current,
                            AlertHistory.read(store, topic),
                            history.pending(),
                            inVersions.getOrDefault(topic, Map.of()),
                            inAlerts.getOrDefault(topic, Map.of()));
                    terminal().print(format.isJson() ? state.toJson() : text(width, state));
                    history.checkCounts();
                } catch (StoreDamagedException e) {
                    damage.add(new StoreDamagedException(
                            "Topic " + JsonText.quote(topic) + " is damaged. " + Failures.describe(e), e));
                }
            }
            checkPositions(store, damage);
        }
        damage.forEach(each -> terminal().error(Failures.describe(each) + RepairCommand.ADVICE));
        return damage.isEmpty() ? ExitCode.DONE : ExitCode.FAILED;
    }

    private static void checkPositions(SchemaStore store, List<StoreDamagedException> damage) {
        for (String stream : StreamFeed.storedStreams(store)) {
            try {
                StreamFeed.storedPositions(store, stream);
            } catch (StoreDamagedException e) {
                damage.add(new StoreDamagedException(
                        "The positions of " + JsonText.quote(stream) + " are damaged. " + Failures.describe(e), e));
            }
        }
    }

    private static String row(
            int width, String topic, Object version, Object paths, String changed, String publishers) {
        return String.format(
                        Locale.ROOT,
                        "%s  %7s  %7s  %-24s  %s",
                        topic + " ".repeat(Math.max(0, width - topic.length())),
                        version,
                        paths,
                        changed,
                        publishers)
                .stripTrailing();
    }

    private static String text(int width, TopicState state) {
        SchemaVersion current = state.current();
        StringBuilder text = new StringBuilder(row(
                width,
                JsonText.printable(current.topic()),
                current.number(),
                state.paths(),
                Words.time(current.time()),
                state.publishers()));
        state.details().forEach(line -> text.append("\n  ").append(line));
        return text.toString();
    }
}
