package dev.tidemark.cli;

import static java.util.Objects.requireNonNull;

import dev.tidemark.config.Environment;
import dev.tidemark.settings.Settings;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;

/** What every command shares: its settings come from a config file, the environment, {@code --set}, then its flags. */
abstract class BaseCommand implements Callable<Integer> {
    @Nullable
    TidemarkCommand root;

    private final List<String> assignments = new ArrayList<>();
    private @Nullable Syntax syntax;
    private @Nullable Path config;
    private boolean debug;

    abstract void declare(Syntax syntax);

    /** Checks the command's own flags, and adds them to the settings. */
    void addFlags(Flags flags) {}

    /** Returns false if only the command's own flags count. */
    boolean takesSettings() {
        return true;
    }

    abstract int run(Settings settings) throws Exception;

    /** Returns the command as picocli takes it. */
    final CommandSpec under(TidemarkCommand parent, String name) {
        root = parent;
        syntax = new Syntax(name, this);
        declare(syntax);
        if (takesSettings()) {
            syntax.flag(
                    "--config",
                    "FILE",
                    Path.class,
                    "Settings, as Java properties (docs/settings.md).",
                    value -> config = value);
            syntax.repeatedFlag("--set", "KEY=VALUE", "One setting. Repeatable.", assignments);
        }
        syntax.toggle("--debug", "Show stack traces and the clients' logs.", value -> debug = value);
        syntax.help();
        return syntax.spec();
    }

    final Syntax syntax() {
        return requireNonNull(syntax);
    }

    final Terminal terminal() {
        return requireNonNull(root).terminal();
    }

    @Override
    public final Integer call() throws Exception {
        syntax().deliver();
        if (debug) {
            requireNonNull(root).debug();
        }
        Settings fromFile = config == null ? Settings.defaults() : Settings.load(config);
        Flags flags = new Flags(
                takesSettings()
                        ? Environment.apply(fromFile, requireNonNull(root).environment())
                        : fromFile);
        assignments.forEach(flags::assign);
        addFlags(flags);
        syntax().addSettingsTo(flags);
        Settings settings = flags.settings();
        terminal().maskSecretsOf(settings);
        KnownSettings.check(settings, fromFile).forEach(terminal()::warn);
        return run(settings);
    }
}
