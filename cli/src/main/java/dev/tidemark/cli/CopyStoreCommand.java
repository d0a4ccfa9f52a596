package dev.tidemark.cli;

import dev.tidemark.monitor.SourceException;
import dev.tidemark.settings.Settings;
import dev.tidemark.store.SchemaStore;
import dev.tidemark.store.StoreCopy;
import dev.tidemark.text.JsonText;

final class CopyStoreCommand extends BaseCommand {
    private String from = "";
    private String to = "";

    @Override
    void declare(Syntax syntax) {
        syntax.describe(
                "Copy every version and document to another store. Stop the watchers of FROM first.",
                "  tidemark copy-store .tidemark postgresql://tidemark@localhost/schemas",
                "  tidemark copy-store zk://localhost:2181/schemas backup/");
        syntax.operand(
                "FROM",
                "A folder, postgresql://USER@HOST:PORT/DB or zk://HOST:PORT/ROOT. It is only read.",
                value -> from = value);
        syntax.operand("TO", "Another, which is empty or holds part of FROM.", value -> to = value);
    }

    @Override
    void addFlags(Flags flags) {
        if (to.equals("memory")) {
            throw new WrongCallException(
                    "A copy in memory would be gone when the command ends; give a folder or a server's URL");
        }
    }

    @Override
    int run(Settings settings) {
        try (SchemaStore source = open(settings, "FROM", from);
                SchemaStore target = open(settings, "TO", to)) {
            if (source.topics().isEmpty() && source.list("", "", 1).isEmpty()) {
                throw new SourceException("There is nothing to copy in " + JsonText.printable(from));
            }
            StoreCopy.Result copied = StoreCopy.copy(source, target);
            terminal()
                    .note("Copied " + Words.count(copied.versions(), "version") + " and "
                            + Words.count(copied.documents(), "document"));
        }
        return ExitCode.DONE;
    }

    private static SchemaStore open(Settings settings, String label, String address) {
        Flags flags = new Flags(settings);
        flags.store(label, address);
        return SchemaStore.open(flags.settings());
    }
}
