package dev.tidemark.cli;

import dev.tidemark.history.TopicHistory;
import dev.tidemark.note.TopicNotes;
import dev.tidemark.profile.Profile;
import dev.tidemark.settings.Settings;
import dev.tidemark.store.SchemaStore;
import dev.tidemark.store.SchemaVersion;
import dev.tidemark.text.JsonText;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "show",
        description = "Print a stored schema: the current one, or an earlier one.",
        footer = {
            "  tidemark show orders",
            "  tidemark show orders --version 1 --format paths",
            "  tidemark show orders --at 2026-01-05T10:00:00Z"
        })
final class ShowCommand extends BaseCommand {
    @Parameters(paramLabel = "TOPIC", description = "A topic that 'tidemark topics' lists.")
    String topic = "";

    @Mixin
    SchemaPrinter printer = new SchemaPrinter();

    @Option(names = "--version", paramLabel = "N", order = 11, description = "This version.")
    @Nullable
    Integer number;

    @Option(
            names = "--at",
            paramLabel = "INSTANT",
            order = 12,
            description = "The version that was current at this time.")
    @Nullable
    String at;

    @Mixin
    StoreFlag storeFlag = new StoreFlag();

    @Override
    void addFlags(Flags flags) {
        if (number != null && at != null) {
            throw new WrongCallException("Give --version or --at, but not both");
        }
        printer.addTo(flags);
        storeFlag.addTo(flags);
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
        Instant instant;
        try {
            instant = OffsetDateTime.parse(text).toInstant();
        } catch (DateTimeParseException e) {
            throw new WrongCallException(
                    "--at takes a date, a time and a zone, as in 2026-01-05T10:00:00Z, not " + JsonText.quote(text));
        }
        return store.versionAt(topic, instant)
                .orElseThrow(() -> new WrongCallException("Topic " + JsonText.quote(topic) + " had no version at "
                        + Words.time(instant) + "; its first is from "
                        + Words.time(store.versions(topic).get(0).time())));
    }
}
