package dev.tidemark.cli;

import dev.tidemark.history.TopicHistory;
import dev.tidemark.json.Timestamps;
import dev.tidemark.note.TopicNotes;
import dev.tidemark.profile.Profile;
import dev.tidemark.settings.Settings;
import dev.tidemark.store.SchemaStore;
import dev.tidemark.store.SchemaVersion;
import dev.tidemark.text.JsonText;
import java.time.Instant;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

final class ShowCommand extends BaseCommand {
    private String topic = "";
    private final SchemaPrinter printer = new SchemaPrinter();
    private @Nullable Integer number;
    private @Nullable String at;

    @Override
    void declare(Syntax syntax) {
        syntax.describe(
                "Print a stored schema: the current one, or an earlier one.",
                "  tidemark show orders",
                "  tidemark show orders --version 1 --format paths",
                "  tidemark show orders --at 2026-01-05T10:00:00Z");
        syntax.operand("TOPIC", "A topic that 'tidemark topics' lists.", value -> topic = value);
        printer.declare(syntax);
        syntax.flag("--version", "N", Integer.class, "This version.", value -> number = value);
        syntax.flag("--at", "INSTANT", String.class, "The version that was current at this time.", value -> at = value);
        StoreFlag.declare(syntax);
    }

    @Override
    void addFlags(Flags flags) {
        if (number != null && at != null) {
            throw new WrongCallException("Give --version or --at, but not both");
        }
    }

    @Override
    int run(Settings settings) {
        try (SchemaStore store = SchemaStore.open(settings)) {
            SchemaVersion current = StoreFlag.current(store, topic);
            SchemaVersion shown = number != null
                    ? StoreFlag.numbered(store, current, number)
                    : at != null ? asOf(store, at) : current;
            Supplier<Profile> counts = () -> new TopicHistory(store, current).profile(shown, Settings.defaults());
            if (printer.format == SchemaFormat.HIVE) {
                TableFlags.objectionToCrawled(settings, store, topic, SqlEngine.HIVE)
                        .ifPresent(terminal()::warn);
            }
            printer.print(
                    terminal(),
                    printer.format == SchemaFormat.HIVE
                            ? TableFlags.withCrawled(settings, store, topic, SqlEngine.HIVE)
                            : settings,
                    topic,
                    shown.schema(),
                    TopicNotes.of(store, topic).read(),
                    counts,
                    () -> TableFlags.storageOf(store, shown),
                    false);
        }
        return ExitCode.DONE;
    }

    private SchemaVersion asOf(SchemaStore store, String text) {
        Instant instant = Timestamps.parse("--at", text, WrongCallException::new);
        return store.versionAt(topic, instant)
                .orElseThrow(() -> new WrongCallException("Topic " + JsonText.quote(topic) + " had no version at "
                        + Words.time(instant) + "; its first is from "
                        + Words.time(store.versions(topic).get(0).time())));
    }
}
