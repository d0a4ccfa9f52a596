package dev.tidemark.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.PrintWriter;
import java.util.List;
import java.util.Map;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;

/** The entry point of the {@code tidemark} command. */
public final class Main {
    private Main() {}

    public static void main(String[] args) {
        runAndExit(System.getenv(), args);
    }

    static void runAndExit(Map<String, String> environment, String... args) {
        Terminal terminal =
                new Terminal(new FileOutputStream(FileDescriptor.out), new FileOutputStream(FileDescriptor.err));
        // Libraries log to System.err, and their lines must be free of secrets too.
        System.setErr(terminal.errorStream());
        Signals signals = new Signals();
        signals.exit(run(terminal, signals, environment, args));
    }

    /** Runs a command, and returns its exit code. */
    static int run(Terminal terminal, Signals signals, Map<String, String> environment, String... args) {
        // Picocli would open every jar in search of Groovy, and load JDBC and dates for converters that no flag has.
        System.setProperty("picocli.disable.closures", "true");
        System.setProperty("picocli.converters.excludes", "java\\.(sql|time|net)\\..*");
        TidemarkCommand root = new TidemarkCommand(terminal, signals, environment);
        // Only the command that is called is built.
        boolean called = args.length > 0 && TidemarkCommand.COMMANDS.contains(args[0]);
        CommandLine line = new CommandLine(called ? CommandSpec.create().name(TidemarkCommand.NAME) : root);
        for (String name : called ? List.of(args[0]) : TidemarkCommand.COMMANDS) {
            line.addSubcommand(name, root.command(name));
        }
        FailureReport complaints = new FailureReport(root);
        line.setExpandAtFiles(false)
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setOut(new PrintWriter(terminal.output()))
                .setErr(new PrintWriter(terminal.errorStream(), true, UTF_8))
                .setParameterExceptionHandler(complaints)
                .setExecutionExceptionHandler(complaints);
        try {
            return line.execute(args);
        } catch (Error e) {
            // An uncaught Error would print a stack trace and exit with 1, which is the exit code for a finding.
            return complaints.failed(e);
        }
    }
}
