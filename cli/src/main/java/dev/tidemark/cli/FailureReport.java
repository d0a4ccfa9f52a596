package dev.tidemark.cli;

import dev.tidemark.land.iceberg.IcebergException;
import dev.tidemark.monitor.SourceException;
import dev.tidemark.publish.PublishException;
import dev.tidemark.registry.RegistryException;
import dev.tidemark.registry.client.RegistryClientException;
import dev.tidemark.settings.SettingException;
import dev.tidemark.store.StoreDamagedException;
import dev.tidemark.store.StoreException;
import dev.tidemark.text.Failures;
import dev.tidemark.text.JsonText;
import java.io.UncheckedIOException;
import java.util.Objects;
import java.util.ServiceConfigurationError;
import picocli.CommandLine;
import picocli.CommandLine.ParameterException;

/** Says why a command failed, and picks its exit code. */
final class FailureReport implements CommandLine.IParameterExceptionHandler, CommandLine.IExecutionExceptionHandler {
    private final TidemarkCommand root;

    FailureReport(TidemarkCommand root) {
        this.root = root;
    }

    @Override
    public int handleParseException(ParameterException e, String[] args) {
        root.terminal().error(JsonText.printable(Failures.describe(e)));
        CommandLine.UnmatchedArgumentException.printSuggestions(
                e, e.getCommandLine().getErr());
        root.terminal().note("See '" + e.getCommandLine().getCommandSpec().qualifiedName() + " --help'.");
        return ExitCode.WRONG_CALL;
    }

    @Override
    public int handleExecutionException(Exception e, CommandLine line, CommandLine.ParseResult call) {
        return failed(e);
    }

    int failed(Throwable thrown) {
        Throwable failure = thrown instanceof CommandLine.ExecutionException
                ? Objects.requireNonNullElse(thrown.getCause(), thrown)
                : thrown;
        if (root.isDebugging()) {
            failure.printStackTrace(root.terminal().errorStream());
        }
        // A broken pipe only means that the reader, such as `head`, has stopped reading, so print nothing.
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
        if (failure instanceof ServiceConfigurationError) {
            return "A plug-in cannot be loaded: " + failure.getMessage()
                    + (failure.getCause() == null ? "" : ": " + failure.getCause());
        }
        if (failure instanceof StoreDamagedException) {
            return Failures.describe(failure) + RepairCommand.ADVICE;
        }
        boolean expected = failure instanceof SettingException
                || failure instanceof WrongCallException
                || failure instanceof SourceException
                || failure instanceof StoreException
                || failure instanceof IcebergException
                || failure instanceof PublishException
                || failure instanceof RegistryException
                || failure instanceof RegistryClientException
                || failure instanceof UncheckedIOException;
        return expected ? Failures.describe(failure) : "Unexpected failure: " + failure + " (--debug shows where)";
    }
}
