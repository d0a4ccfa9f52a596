package dev.tidemark.cli;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;

@Command(
        name = TidemarkCommand.NAME,
        subcommands = CommandLine.HelpCommand.class,
        description = "Learns the schema of JSON event streams, keeps its history, and acts when it changes.",
        synopsisSubcommandLabel = "COMMAND",
        versionProvider = TidemarkCommand.Release.class,
        footer = {
            "%nExamples:",
            "  tidemark demo",
            "  tidemark infer events.ndjson.gz",
            "  tidemark watch --bootstrap-servers localhost:9092 --topic orders",
            "  tidemark history orders",
            "%nExit codes: 0 done, 1 a finding, 2 a wrong call, 3 input or a service failed."
        })
final class TidemarkCommand implements Callable<Integer> {
    static final String NAME = "tidemark";
    static final List<String> COMMANDS = List.of(
            "demo",
            "infer",
            "diff",
            "check",
            "watch",
            "crawl",
            "land",
            "topics",
            "history",
            "show",
            "alerts",
            "producers",
            "blame",
            "revert",
            "plan",
            "serve",
            "registry",
            "upcast",
            "draft-chain",
            "copy-transform",
            "copy-store",
            "repair");

    private final Terminal terminal;
    private final Signals signals;
    private final Map<String, String> environment;
    private boolean debugging;

    @CommandLine.Spec
    @Nullable
    CommandSpec spec;

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Show this help.")
    boolean help;

    @Option(
            names = {"-V", "--version"},
            versionHelp = true,
            description = "Show Tidemark's version.")
    boolean version;

    TidemarkCommand(Terminal terminal, Signals signals, Map<String, String> environment) {
        this.environment = environment;
        this.terminal = terminal;
        this.signals = signals;
    }

    /** Builds one of the {@link #COMMANDS}, and loads the classes of no other. */
    CommandSpec command(String name) {
        return switch (name) {
            case "demo" -> new DemoCommand().under(this, name);
            case "infer" -> new InferCommand().under(this, name);
            case "diff" -> new DiffCommand().under(this, name);
            case "check" -> new CheckCommand().under(this, name);
            case "watch" -> new WatchCommand().under(this, name);
            case "crawl" -> new CrawlCommand().under(this, name);
            case "land" -> new LandCommand().under(this, name);
            case "topics" -> new TopicsCommand().under(this, name);
            case "history" -> new HistoryCommand().under(this, name);
            case "show" -> new ShowCommand().under(this, name);
            case "alerts" -> new AlertsCommand().under(this, name);
            case "producers" -> new ProducersCommand().under(this, name);
            case "blame" -> new BlameCommand().under(this, name);
            case "revert" -> new RevertCommand().under(this, name);
            case "plan" -> new PlanCommand().under(this, name);
            case "serve" -> new ServeCommand().under(this, name);
            case "registry" -> new RegistryCommand().under(this, name);
            case "upcast" -> new UpcastCommand().under(this, name);
            case "draft-chain" -> new DraftChainCommand().under(this, name);
            case "copy-transform" -> new CopyTransformCommand().under(this, name);
            case "copy-store" -> new CopyStoreCommand().under(this, name);
            case "repair" -> new RepairCommand().under(this, name);
            default -> throw new IllegalArgumentException(name);
        };
    }

    Terminal terminal() {
        return terminal;
    }

    Signals signals() {
        return signals;
    }

    Map<String, String> environment() {
        return environment;
    }

    boolean isDebugging() {
        return debugging;
    }

    void debug() {
        debugging = true;
        System.setProperty("org.slf4j.simpleLogger.defaultLogLevel", "info");
        System.setProperty("org.slf4j.simpleLogger.showLogName", "true");
    }

    @Override
    public Integer call() {
        terminal.note(requireNonNull(spec).commandLine().getUsageMessage().stripTrailing());
        return ExitCode.WRONG_CALL;
    }

    static final class Release implements CommandLine.IVersionProvider {
        @Override
        public String[] getVersion() {
            return new String[] {
                "tidemark " + Objects.toString(Main.class.getPackage().getImplementationVersion(), "(not packaged)")
            };
        }
    }
}
