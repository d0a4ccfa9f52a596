package dev.tidemark.cli;

import dev.tidemark.files.FileSource;
import dev.tidemark.monitor.RecordSource;
import dev.tidemark.monitor.SourceException;
import dev.tidemark.profile.Profile;
import dev.tidemark.profile.ReadOptions;
import dev.tidemark.profile.Violations;
import dev.tidemark.schema.Schema;
import dev.tidemark.settings.Settings;
import dev.tidemark.table.StorageFormat;
import dev.tidemark.text.JsonText;
import java.util.Map;

final class InferCommand extends BaseCommand {
    private final SchemaPrinter printer = new SchemaPrinter();
    private final SourceFlags sourceFlags = new SourceFlags();
    private final ReadFlags readFlags = new ReadFlags();

    @Override
    void declare(Syntax syntax) {
        syntax.describe(
                "Print the schema of files or Kafka topics.",
                "  tidemark infer events.ndjson.gz",
                "  tidemark infer --stats --detect formats events.ndjson.gz",
                "  tidemark infer --format paths --split-by '$.type' logs/",
                "  tidemark infer --format hive --table clicks --partitioned-by day /data/clicks",
                "  tidemark infer --bootstrap-servers localhost:9092 --topic orders");
        printer.declare(syntax);
        sourceFlags.declare(syntax);
        sourceFlags.declareRegistry(syntax);
        readFlags.declare(syntax);
    }

    @Override
    int run(Settings settings) {
        RecordSource source = sourceFlags.open(settings);
        InferenceResult inferred = InferenceResult.from(source, terminal());
        Map<String, Profile> profiles = inferred.profiles();
        boolean several =
                profiles.size() > 1 || settings.find(ReadOptions.SPLIT_BY).isPresent();
        profiles.forEach((topic, profile) -> printer.print(
                terminal(),
                settings,
                topic,
                profile.schema(),
                Map.of(),
                () -> profile,
                () -> storageOf(source, profile.schema()),
                several));
        profiles.forEach((topic, profile) -> warnOfViolations(topic, profile.violations()));
        profiles.forEach((topic, profile) -> SchemaNotices.report(topic, profile, settings, terminal()));
        HintCheck hints = new HintCheck(settings, terminal());
        profiles.forEach((topic, profile) -> hints.warnOfConflicts(topic, profile.schema()));
        hints.warnOfUnused(profiles.values());
        terminal().note(inferred.summaryLine());
        if (profiles.isEmpty()) {
            throw new SourceException("No record was found");
        }
        return readFlags.exitCode(source.summary());
    }

    private static StorageFormat storageOf(RecordSource source, Schema schema) {
        StorageFormat declared = StorageFormat.of(schema);
        if (declared.equals(StorageFormat.JSON) || !(source instanceof FileSource files)) {
            return declared;
        }
        return files.storage()
                .map(facts -> StorageFormat.of(declared.name(), facts))
                .orElseThrow(
                        () -> new SourceException(
                                "No one table reads these files, since their formats, separators,"
                                        + " headers or Avro schemas differ; 'tidemark crawl --dry-run' on their folder names them"));
    }

    private void warnOfViolations(String topic, Violations violations) {
        if (!violations.isEmpty()) {
            terminal()
                    .warn(JsonText.printable(topic) + ": the contract is violated by "
                            + Words.count(violations.records(), "record")
                            + (violations.keptOut() > 0 ? ", left out of this schema" : "")
                            + "; 'tidemark check' says how");
        }
    }
}
