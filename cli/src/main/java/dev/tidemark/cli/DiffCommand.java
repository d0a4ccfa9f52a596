package dev.tidemark.cli;

import dev.tidemark.counts.Rules;
import dev.tidemark.files.FileSource;
import dev.tidemark.json.JsonObject;
import dev.tidemark.profile.Profile;
import dev.tidemark.profile.ProfileSum;
import dev.tidemark.profile.ReadOptions;
import dev.tidemark.schema.ChangeKind;
import dev.tidemark.schema.SchemaDiff;
import dev.tidemark.schema.Severity;
import dev.tidemark.settings.Settings;
import dev.tidemark.text.JsonText;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

final class DiffCommand extends BaseCommand {
    enum Format {
        TEXT,
        TREE,
        JSON;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    private String older = "";
    private String newer = "";
    private Format format = Format.TEXT;
    private Severity failOn = Severity.INFO;
    private final ReadFlags readFlags = new ReadFlags();

    @Override
    void declare(Syntax syntax) {
        syntax.describe(
                "Print what NEW changes in the schema of OLD, and what it lacks. Exits with 1 if anything.",
                "  tidemark diff yesterday/ today/",
                "  tidemark diff --format tree old.ndjson new.ndjson",
                "  tidemark diff --fail-on breaking orders.schema.json build/samples/",
                "  tidemark diff orders@3 orders@latest");
        syntax.operand(
                "OLD",
                "Data (a file, a folder, or - for standard input), a schema's file, or a stored version"
                        + " (TOPIC@N or TOPIC@latest). data:FILE and schema:FILE say which a file is.",
                value -> older = value);
        syntax.operand("NEW", "Another.", value -> newer = value);
        syntax.format(format, value -> format = value);
        syntax.flag(
                "--fail-on",
                "SEVERITY",
                Severity.class,
                "The least severity that exits with 1: ${COMPLETION-CANDIDATES} (default: info).",
                value -> failOn = value);
        StoreFlag.declare(syntax);
        readFlags.declare(syntax);
    }

    @Override
    void addFlags(Flags flags) {
        if (older.isEmpty() || newer.isEmpty()) {
            throw new WrongCallException("An empty argument names no file");
        }
        if (older.equals(FileSource.STANDARD_INPUT.toString()) && newer.equals(older)) {
            throw new WrongCallException("Only one of OLD and NEW can be standard input");
        }
        flags.set("files.topic", "diff", DiffSide.TOPIC);
    }

    @Override
    int run(Settings settings) {
        boolean split = ReadOptions.of(settings).derivesTopics();
        DiffSide before = read(older, settings, split);
        DiffSide after = read(newer, settings, split);
        Profile nothing = new ProfileSum(Rules.of(settings)).take();
        List<DiffLine> all = new ArrayList<>();
        for (Map.Entry<String, Profile> topic : after.profiles().entrySet()) {
            Profile old = before.profiles().getOrDefault(topic.getKey(), nothing);
            SchemaDiff diff = after.form() == DiffSide.Form.DATA
                    ? old.diff(topic.getValue())
                    : old.schema().diff(old.schema().merge(topic.getValue().schema()));
            // A JSON Schema's "integer" admits every width, so data with a narrower width is not a change.
            List<DiffLine> lines = diff.changes().stream()
                    .filter(change ->
                            before.form() != DiffSide.Form.JSON_SCHEMA || change.kind() != ChangeKind.KIND_ADDED)
                    .map(DiffLine::of)
                    .collect(Collectors.toCollection(ArrayList::new));
            lines.addAll(DiffLine.ofDrift(old, topic.getValue(), diff.after()));
            print(diff, lines, split ? topic.getKey() : null);
            all.addAll(lines);
        }
        before.profiles().keySet().stream()
                .filter(topic -> !after.profiles().containsKey(topic))
                .forEach(topic -> terminal().warn(JsonText.printable(topic) + " has no record in NEW"));

        long failing = all.stream()
                .filter(line -> line.severity().compareTo(failOn) >= 0)
                .count();
        String share = failOn == Severity.INFO ? "" : ", " + Words.number(failing) + " at or above " + failOn;
        terminal().note(all.isEmpty() ? "No changes" : Words.count(all.size(), "change") + share);
        return Math.max(Math.max(before.exitCode(), after.exitCode()), failing == 0 ? ExitCode.DONE : ExitCode.FINDING);
    }

    private DiffSide read(String argument, Settings settings, boolean split) {
        DiffSide side = DiffSide.read(argument, settings, readFlags, terminal());
        if (split && side.form() != DiffSide.Form.DATA) {
            throw new WrongCallException(JsonText.printable(argument)
                    + " is one schema, so it cannot be compared with the topics of a split or an extractor");
        }
        return side;
    }

    private void print(SchemaDiff diff, List<DiffLine> lines, @Nullable String topic) {
        if (format == Format.JSON) {
            terminal()
                    .print(new JsonObject()
                            .number("format", 1)
                            .text("type", "diff")
                            .text("topic", topic)
                            .array("changes", lines, DiffLine::json)
                            .toString());
        } else if (!lines.isEmpty()) {
            String heading = topic == null ? "" : "# " + JsonText.printable(topic) + "\n";
            String text = lines.stream().map(DiffLine::text).collect(Collectors.joining("\n"));
            terminal().print(heading + (format == Format.TREE ? diff.toTree() : text));
        }
    }
}
