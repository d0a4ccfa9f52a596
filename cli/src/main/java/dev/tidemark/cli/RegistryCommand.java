package dev.tidemark.cli;

import dev.tidemark.registry.RegistryChange;
import dev.tidemark.registry.RegistryImport;
import dev.tidemark.registry.SchemaRegistry;
import dev.tidemark.registry.client.RegistryClientSettings;
import dev.tidemark.settings.Settings;
import dev.tidemark.store.Authorship;
import dev.tidemark.store.SchemaStore;
import dev.tidemark.text.JsonText;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

final class RegistryCommand extends BaseCommand {
    private String action = "";
    private @Nullable String operand;
    private final FormatFlag format = new FormatFlag();
    private final AuthorFlag author = new AuthorFlag();

    @Override
    void declare(Syntax syntax) {
        syntax.describe(
                "Copy another schema registry into the store, or print who changed this one.",
                "  tidemark registry import http://localhost:8081",
                "  tidemark registry import https://old.example.com --store history --config old.properties",
                "  tidemark registry history orders-value");
        syntax.operand(
                "import|history",
                "import copies what the store lacks, with ids and versions, and can be run again. history"
                        + " prints every write with its author, oldest first.",
                value -> action = value);
        syntax.optionalOperand(
                "URL|SUBJECT",
                "For import, the other registry, which is only read. For history, only this subject.",
                value -> operand = value);
        format.declare(syntax);
        author.declare(syntax);
        StoreFlag.declare(syntax);
    }

    @Override
    void addFlags(Flags flags) {
        if (action.equals("import") && operand != null && !format.isJson()) {
            flags.set(RegistryClientSettings.URL.key(), "URL", operand);
        } else if (!action.equals("history") || author.given != null) {
            throw new WrongCallException("The call is 'tidemark registry import URL [--author NAME]' or"
                    + " 'tidemark registry history [SUBJECT] [--format json]'");
        }
    }

    @Override
    int run(Settings settings) {
        return action.equals("import") ? copy(settings) : history(settings);
    }

    private int history(Settings settings) {
        try (SchemaStore store = SchemaStore.open(settings)) {
            List<RegistryChange> changes = SchemaRegistry.on(store).history().stream()
                    .filter(change -> operand == null || operand.equals(change.subject()))
                    .toList();
            changes.forEach(
                    change -> terminal().print(format.isJson() ? change.toJson().toString() : line(change)));
            if (changes.isEmpty()) {
                terminal()
                        .note("Nothing was written to "
                                + (operand == null ? "the registry" : "subject " + JsonText.quote(operand))
                                + "; is --store right?");
            }
        }
        return ExitCode.DONE;
    }

    private static String line(RegistryChange change) {
        String versions = (change.versions().size() == 1 ? "version " : "versions ")
                + change.versions().stream().map(String::valueOf).collect(Collectors.joining(", "));
        String what = switch (change.action()) {
            case REGISTER -> versions + " registered";
            case SOFT_DELETE -> versions + " soft-deleted";
            case PERMANENT_DELETE -> versions + " deleted permanently";
            case CONFIG, MODE -> change.action() + (change.value() == null ? " removed" : " set to " + change.value());
            case CHAIN -> "chain registered";
        };
        Authorship by = change.by();
        return (change.subject() == null ? "(the registry)" : JsonText.printable(change.subject())) + " " + what
                + (by == null ? "" : " at " + Words.time(by.time()) + " by " + JsonText.printable(by.author()));
    }

    private int copy(Settings settings) {
        try (SchemaStore store = SchemaStore.open(settings)) {
            RegistryImport.Result result =
                    RegistryImport.copy(settings, SchemaRegistry.on(store).as(author.name()));
            result.skipped().forEach(line -> terminal().warn("skipped " + JsonText.printable(line)));
            result.leftBehind().forEach(line -> terminal().warn("did not copy " + JsonText.printable(line)));
            terminal()
                    .note("Read " + Words.count(result.subjects(), "subject") + " from " + result.source() + ": "
                            + Words.count(result.copied(), "version") + " copied, " + Words.number(result.present())
                            + " already here, " + Words.number(result.skipped().size()) + " skipped");
            return result.skipped().isEmpty() && result.leftBehind().isEmpty() ? ExitCode.DONE : ExitCode.FINDING;
        }
    }
}
