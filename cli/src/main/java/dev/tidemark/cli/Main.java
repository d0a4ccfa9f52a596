package dev.tidemark.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidemark.internal.Failures;
import dev.tidemark.internal.json.JsonText;
import dev.tidemark.monitor.SourceException;
import dev.tidemark.publish.PublishException;
import dev.tidemark.registry.RegistryException;
import dev.tidemark.registry.internal.client.RegistryClientException;
import dev.tidemark.settings.SettingException;
import dev.tidemark.store.StoreException;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import picocli.CommandLine;
import picocli.CommandLine.ParameterException;

/** The entry point of the {@code tidemark} command. */
public final class Main {
    private Main() {}

    public static void main(String[] args) {
        Terminal terminal =
                new Terminal(new FileOutputStream(FileDescriptor.out), new FileOutputStream(FileDescriptor.err));
        // Libraries log to System.err, and their lines must be free of secrets too.
        System.setErr(terminal.errorStream());
        Signals signals = new Signals();
        signals.exit(run(terminal, signals, args));
    }

    /** Runs a command, and returns its exit code. */
    static int run(Terminal terminal, Signals signals, String... args) {
        // Picocli would open every jar in search of Groovy, and load JDBC for converters that no flag has.
        System.setProperty("picocli.disable.closures", "true");
        System.setProperty("picocli.converters.excludes", "java\\.sql\\..*");
        TidemarkCommand root = new TidemarkCommand(terminal, signals);
        CommandLine line = new CommandLine(root);
        // Building a command's model takes reflection, so only the one that is called is built.
        Supplier<Object> called = args.length == 0 ? null : TidemarkCommand.COMMANDS.get(args[0]);
        (called == null ? TidemarkCommand.COMMANDS.values() : List.of(called))
                .forEach(command -> line.addSubcommand(command.get()));
        line.setExpandAtFiles(false)
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setOut(new PrintWriter(terminal.output()))
                .setErr(new PrintWriter(terminal.errorStream(), true, UTF_8))
                .setParameterExceptionHandler((e, unused) -> wrongCall(e, terminal))
                .setExecutionExceptionHandler((e, unused, result) -> failed(e, root));
        try {
            return line.execute(args);
        } catch (OutOfMemoryError | StackOverflowError | LinkageError e) {
            return failed(e, root);
        }
    }

    private static int wrongCall(ParameterException e, Terminal terminal) {
        terminal.error(JsonText.printable(Failures.describe(e)));
        CommandLine.UnmatchedArgumentException.printSuggestions(
                e, e.getCommandLine().getErr());
        terminal.note("See '" + e.getCommandLine().getCommandSpec().qualifiedName() + " --help'.");
        return ExitCode.WRONG_CALL;
    }

    private static int failed(Throwable thrown, TidemarkCommand root) {
        Throwable failure = thrown instanceof CommandLine.ExecutionException
                ? Objects.requireNonNullElse(thrown.getCause(), thrown)
                : thrown;
        if (root.isDebugging()) {
            failure.printStackTrace(root.terminal().errorStream());
        }
        // A reader such as head that has seen enough is not worth a message.
        if (!(failure instanceof UncheckedIOException
                && Failures.describe(failure).endsWith("Broken pipe"))) {
            root.terminal().error(words(failure));
        }
        return failure instanceof SettingException || failure instanceof WrongCallException
                ? ExitCode.WRONG_CALL
                : ExitCode.FAILED;
    }

    private static String words(Throwable failure) {
        if (failure instanceof OutOfMemoryError) {
            return "Out of memory. Give Java more, as in JAVA_OPTS=-Xmx2g, or lower --threads, limit.record.bytes or limit.paths";
        }
        boolean expected = failure instanceof SettingException
                || failure instanceof WrongCallException
                || failure instanceof SourceException
                || failure instanceof StoreException
                || failure instanceof PublishException
                || failure instanceof RegistryException
                || failure instanceof RegistryClientException
                || failure instanceof UncheckedIOException;
        return expected ? Failures.describe(failure) : "Unexpected failure: " + failure + " (--debug shows where)";
    }
}
