package dev.tidemark.cli;

import dev.tidemark.monitor.Interventions;
import dev.tidemark.settings.Settings;
import dev.tidemark.store.SchemaStore;
import dev.tidemark.store.SchemaVersion;
import java.time.Clock;
import java.util.Optional;

final class RevertCommand extends BaseCommand {
    private String topic = "";
    private int target;
    private final FormatFlag format = new FormatFlag();
    private final AuthorFlag author = new AuthorFlag();

    @Override
    void declare(Syntax syntax) {
        syntax.describe(
                "Append a version equal to an earlier one, and forget what came since. A running watch follows.",
                "  tidemark revert orders --to 3");
        syntax.operand("TOPIC", "A topic that 'tidemark topics' lists.", value -> topic = value);
        syntax.requiredFlag("--to", "V", Integer.class, "The version to go back to.", value -> target = value);
        format.declare(syntax);
        author.declare(syntax);
        StoreFlag.declare(syntax);
    }

    @Override
    int run(Settings settings) {
        try (SchemaStore store = SchemaStore.open(settings)) {
            StoreFlag.numbered(store, StoreFlag.current(store, topic), target);
            Optional<SchemaVersion> reverted =
                    new Interventions(store, Clock.systemUTC()).revert(topic, target, author.name());
            // Whoever reads the text is the author, and need not be told.
            reverted.map(version -> format.isJson() ? version : version.withAuthor(null))
                    .ifPresent(version -> terminal().print(VersionFormat.of(version, format)));
            terminal()
                    .note(
                            reverted.isEmpty()
                                    ? "The schema is that of version " + target + " already; nothing was changed."
                                    : "A watch tells the publishers. Records that it has not read yet can change the schema again.");
        }
        return ExitCode.DONE;
    }
}
