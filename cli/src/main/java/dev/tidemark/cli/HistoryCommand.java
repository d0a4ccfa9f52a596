package dev.tidemark.cli;

import dev.tidemark.history.TopicHistory;
import dev.tidemark.settings.Settings;
import dev.tidemark.status.PendingChange;
import dev.tidemark.store.SchemaStore;
import dev.tidemark.store.SchemaVersion;
import dev.tidemark.text.JsonText;
import java.util.List;

final class HistoryCommand extends BaseCommand {
    private String topic = "";
    private final FormatFlag format = new FormatFlag();

    @Override
    void declare(Syntax syntax) {
        syntax.describe(
                "Print a topic's versions, oldest first, each change with the record that caused it.",
                "  tidemark history orders",
                "  tidemark history orders --format json | jq .changes");
        syntax.operand("TOPIC", "A topic that 'tidemark topics' lists.", value -> topic = value);
        format.declare(syntax);
        StoreFlag.declare(syntax);
    }

    @Override
    int run(Settings settings) {
        try (SchemaStore store = SchemaStore.open(settings)) {
            SchemaVersion current = StoreFlag.current(store, topic);
            store.versions(topic).forEach(version -> terminal().print(VersionFormat.of(version, format)));
            List<PendingChange> pending = format.isJson() ? List.of() : new TopicHistory(store, current).pending();
            if (!pending.isEmpty()) {
                terminal().print(JsonText.printable(topic) + " pending");
                pending.forEach(change -> terminal().print("  " + change));
            }
        }
        return ExitCode.DONE;
    }
}
