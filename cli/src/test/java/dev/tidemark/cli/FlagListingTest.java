package dev.tidemark.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** {@code flags.txt} is what the commands take, so that a change of the promise shows in a review. */
class FlagListingTest {
    private static final String REWRITE = "mvn test -pl cli -am -Dtest=FlagListingTest -Dtidemark.rewrite=true";

    @Test
    void theListingMatchesTheCommands() throws IOException {
        List<String> lines = new ArrayList<>(List.of("# What the command line promises: see docs/api.md."));
        Terminal unused = new Terminal(OutputStream.nullOutputStream(), OutputStream.nullOutputStream());
        TidemarkCommand.COMMANDS.forEach(name -> {
            CommandSpec spec = new TidemarkCommand(unused, new Signals(), Map.of()).command(name);
            lines.addAll(List.of("", name));
            spec.positionalParameters()
                    .forEach(operand -> lines.add("    " + operand.paramLabel() + " (" + operand.arity() + ")"));
            spec.options().stream()
                    .sorted(Comparator.comparing(OptionSpec::longestName))
                    .forEach(flag -> lines.add("    " + String.join(", ", flag.names()) + valueOf(flag)));
        });
        Path file = Run.ROOT.resolve("cli/flags.txt");
        if (Boolean.getBoolean("tidemark.rewrite")) {
            Files.write(file, lines);
        }
        assertThat(lines)
                .as("The flags differ from cli/flags.txt. If that is meant, run%n  %s%n", REWRITE)
                .containsExactlyElementsOf(Files.readAllLines(file));
    }

    private static String valueOf(ArgSpec flag) {
        Iterable<String> choices = flag.completionCandidates();
        String value = choices == null ? flag.paramLabel() : String.join("|", choices);
        return (flag.arity().max() == 0 ? "" : " " + value)
                + (flag.isMultiValue() ? " (repeatable)" : "")
                + (flag.required() ? " (required)" : "");
    }
}
