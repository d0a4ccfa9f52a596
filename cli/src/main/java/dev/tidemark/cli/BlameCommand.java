package dev.tidemark.cli;

import static java.util.Objects.requireNonNull;

import dev.tidemark.alert.Alert;
import dev.tidemark.config.KafkaSettings;
import dev.tidemark.history.AlertHistory;
import dev.tidemark.history.Arrival;
import dev.tidemark.history.Blame;
import dev.tidemark.history.TopicHistory;
import dev.tidemark.json.AlertJson;
import dev.tidemark.json.JsonObject;
import dev.tidemark.json.WitnessJson;
import dev.tidemark.kafka.KafkaSource;
import dev.tidemark.monitor.SourceException;
import dev.tidemark.schema.SchemaPath;
import dev.tidemark.schema.Witness;
import dev.tidemark.settings.Settings;
import dev.tidemark.status.PendingChange;
import dev.tidemark.store.SchemaStore;
import dev.tidemark.store.SchemaVersion;
import dev.tidemark.text.JsonText;
import dev.tidemark.text.Suggestions;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

final class BlameCommand extends BaseCommand {
    private static final int WIDEST_ALIGNED_PATH = 60;

    private String topic = "";
    private @Nullable String pathText;
    private final FormatFlag format = new FormatFlag();
    private boolean fetch;
    private @Nullable Integer incident;
    private @Nullable String file;
    private @Nullable String brokers;
    private @Nullable String registry;

    @Override
    void declare(Syntax syntax) {
        syntax.describe(
                "Show when each path and type of a topic arrived, and from which record.",
                "  tidemark blame orders",
                "  tidemark blame orders '$.total' --fetch",
                "  tidemark blame orders '$.total' --fetch --bootstrap-servers localhost:9092");
        syntax.operand("TOPIC", "A topic that 'tidemark topics' lists.", value -> topic = value);
        syntax.optionalOperand("PATH", "Only this path and those below it.", value -> pathText = value);
        format.declare(syntax);
        syntax.toggle(
                "--fetch",
                "Print the record behind the latest change or alert at PATH, from its file or from Kafka.",
                value -> fetch = value);
        syntax.flag(
                "--incident",
                "N",
                Integer.class,
                "For --fetch: the record behind this incident.",
                value -> incident = value);
        syntax.flag("--file", "FILE", String.class, "For --fetch: where the file is now.", value -> file = value);
        syntax.flag(
                "--bootstrap-servers",
                "HOST:PORT",
                String.class,
                "For --fetch: the brokers.",
                value -> brokers = value);
        syntax.flag(
                "--registry",
                "URL",
                String.class,
                "For --fetch: the registry, to show an Avro or Protobuf message as JSON.",
                value -> registry = value);
        StoreFlag.declare(syntax);
    }

    @Override
    void addFlags(Flags flags) {
        if (!fetch && (file != null || brokers != null || registry != null || incident != null)) {
            throw new WrongCallException("--incident, --file, --bootstrap-servers and --registry are for --fetch");
        }
        flags.set(KafkaSettings.BOOTSTRAP_SERVERS.key(), "--bootstrap-servers", brokers);
        flags.set(KafkaSource.REGISTRY.key(), "--registry", registry);
    }

    @Override
    int run(Settings settings) {
        SchemaPath path = path();
        try (SchemaStore store = SchemaStore.open(settings)) {
            if (incident != null) {
                fetch(
                        store,
                        settings,
                        raised(store)
                                .filter(alert -> alert.incident() == incident)
                                .findFirst()
                                .orElseThrow(() ->
                                        new WrongCallException("Topic " + JsonText.quote(topic) + " has no incident "
                                                + incident + " with a record; see 'tidemark alerts --all'")));
                return ExitCode.DONE;
            }
            SchemaVersion current = StoreFlag.current(store, topic);
            Blame blame = new TopicHistory(store, current).blame(path);
            if (blame.arrivals().isEmpty() && blame.pending().isEmpty()) {
                List<String> paths = new ArrayList<>();
                current.schema().walk((at, schema, field) -> paths.add(at.toString()));
                throw new WrongCallException("Topic " + JsonText.quote(topic) + " has no path " + path + "; it has "
                        + Suggestions.some(path.toString(), paths));
            }
            print(blame);
            if (fetch) {
                // A first version is no change, whenever it was stored.
                Instant changed = blame.latestWitnessed()
                        .filter(latest -> latest.version() > 1)
                        .map(Arrival::time)
                        .orElse(Instant.MIN);
                raised(store)
                        .filter(alert ->
                                path.equals(alert.path()) && alert.time().isAfter(changed))
                        .reduce((earlier, later) -> later)
                        .ifPresentOrElse(
                                alert -> fetch(store, settings, alert), () -> fetchLatest(store, settings, blame));
            }
        }
        return ExitCode.DONE;
    }

    private SchemaPath path() {
        try {
            return pathText == null ? SchemaPath.root() : SchemaPath.parse(pathText);
        } catch (IllegalArgumentException e) {
            throw new WrongCallException("PATH is wrong: " + e.getMessage());
        }
    }

    private void print(Blame blame) {
        List<Arrival> arrivals = blame.arrivals();
        int width = Math.min(
                WIDEST_ALIGNED_PATH,
                arrivals.stream()
                        .mapToInt(arrival -> arrival.path().toString().length())
                        .max()
                        .orElse(0));
        StringBuilder lines = new StringBuilder();
        arrivals.forEach(arrival -> lines.append(format.isJson() ? arrival.toJson() : text(arrival, width))
                .append('\n'));
        blame.pending()
                .forEach(held ->
                        lines.append(format.isJson() ? json(held, blame) : held).append('\n'));
        terminal().print(lines.toString());
    }

    private static String text(Arrival arrival, int width) {
        return padded(arrival.path().toString(), width) + "  "
                + padded(arrival.aspect(), 8)
                + "  version " + arrival.version() + "  " + Words.time(arrival.time()) + "  "
                + Objects.toString(arrival.witness(), "no record is known")
                + (arrival.revertedIn() == 0 ? "" : "; reverted in version " + arrival.revertedIn());
    }

    private static String padded(String text, int width) {
        return text + " ".repeat(Math.max(0, width - text.length()));
    }

    private static JsonObject json(Arrival arrival) {
        return new JsonObject().text("path", arrival.path().toString()).text("is", arrival.aspect());
    }

    private static JsonObject json(PendingChange held, Blame blame) {
        JsonObject json =
                json(blame.arrivalOf(held)).number("records", held.records()).number("needed", held.needed());
        return WitnessJson.addTo(json, held.change().witness());
    }

    private Stream<Alert> raised(SchemaStore store) {
        return AlertHistory.read(store, topic).all().filter(alert -> alert.witness() != null);
    }

    private void fetch(SchemaStore store, Settings settings, Alert alert) {
        String record =
                new RecordFetch(store, settings, terminal(), topic).fetch(requireNonNull(alert.witness()), file);
        terminal()
                .print(
                        format.isJson()
                                ? AlertJson.write(alert).text("record", record).toString()
                                : "\n" + VersionFormat.of(alert, format) + "\n" + record);
    }

    private void fetchLatest(SchemaStore store, Settings settings, Blame blame) {
        Arrival latest = blame.latestWitnessed()
                .orElseThrow(() ->
                        new SourceException("No record is known for this path, as in a history that was imported"));
        Witness witness = requireNonNull(latest.witness());
        String record = new RecordFetch(store, settings, terminal(), topic).fetch(witness, latest, file);
        terminal()
                .print(
                        format.isJson()
                                ? WitnessJson.addTo(json(latest), witness)
                                        .text("record", record)
                                        .toString()
                                : "\n" + witness + ":\n" + record);
    }
}
