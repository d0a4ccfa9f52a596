package dev.tidemark.cli;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import picocli.AutoComplete;
import picocli.CommandLine;

/** Writes the completion script for bash and zsh to the file that is named. The build runs it for the archive. */
final class CompletionScript {
    private CompletionScript() {}

    public static void main(String[] args) throws IOException {
        Terminal unused = new Terminal(OutputStream.nullOutputStream(), OutputStream.nullOutputStream());
        TidemarkCommand root = new TidemarkCommand(unused, new Signals(), Map.of());
        CommandLine line = new CommandLine(root);
        TidemarkCommand.COMMANDS.forEach(name -> line.addSubcommand(name, root.command(name)));
        String script = AutoComplete.bash("tidemark", line)
                // Sources and stores are text, since they may be URLs, so picocli would have bash offer no file names.
                .replace("  type compopt &>/dev/null && compopt +o default\n", "")
                // In zsh, COMPLETE_ALIASES would turn off completion for all of the user's aliases.
                .replaceAll("  # Make alias a distinct command.*\n  setopt COMPLETE_ALIASES\n", "");
        Files.writeString(Path.of(args[0]), script);
    }
}
