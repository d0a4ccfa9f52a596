package dev.tidemark.cli;

import dev.tidemark.files.FileSource;
import dev.tidemark.kafka.KafkaSource;
import dev.tidemark.monitor.RecordSource;
import dev.tidemark.monitor.SourceException;
import dev.tidemark.profile.ReadOptions;
import dev.tidemark.profile.ReadSummary;
import dev.tidemark.profile.RecordTap;
import dev.tidemark.schema.Schema;
import dev.tidemark.serde.MessageUpcaster;
import dev.tidemark.settings.Settings;
import dev.tidemark.text.Failures;
import dev.tidemark.upcast.ChainException;
import dev.tidemark.upcast.Upcaster;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.KafkaException;
import org.jspecify.annotations.Nullable;

final class UpcastCommand extends BaseCommand {
    private final ChainFlags chainFlags = new ChainFlags();
    private @Nullable Path rejects;
    private final Map<Integer, String> schemaFiles = new LinkedHashMap<>();
    private final SourceFlags sourceFlags = new SourceFlags();
    private final ReadFlags readFlags = new ReadFlags();

    @Override
    void declare(Syntax syntax) {
        syntax.describe(
                "Print records of any version as one version, one a line. Exits with 1 if one cannot be converted.",
                "  tidemark upcast --chain orders.chain.json --to 3 orders.ndjson.gz",
                "  tidemark upcast --chain orders.chain.json --to 2 --rejects bad.ndjson archive/",
                "  tidemark upcast --registry http://localhost:8081 --to 3 \\",
                "      --bootstrap-servers localhost:9092 --topic orders");
        chainFlags.declare(syntax);
        syntax.flag(
                "--rejects",
                "FILE",
                Path.class,
                "Write what cannot be converted here, as it came.",
                value -> rejects = value);
        syntax.numberedFlag(
                "--schema",
                "N=FILE",
                "Version N's schema or sample, to know records by their shape. Repeatable.",
                schemaFiles);
        sourceFlags.declare(syntax);
        readFlags.declare(syntax);
    }

    @Override
    int run(Settings settings) throws IOException {
        if (settings.find(ReadOptions.SPLIT_BY).isPresent()) {
            throw new WrongCallException("upcast writes one stream, so it takes no --split-by");
        }
        // It decodes each message itself, since the message's schema says where in the chain to start.
        RecordSource source = sourceFlags.open(settings.with(KafkaSource.REGISTRY.key(), ""));
        if (rejects != null) {
            keepApart(rejects, source);
        }
        Map<Integer, Schema> schemas = new HashMap<>();
        schemaFiles.forEach((version, file) ->
                schemas.put(version, VersionSchemas.read(file, true, settings, readFlags, terminal())));
        try (UpcastTap tap = tap(settings, schemas)) {
            ((RecordTap.Feed) source).readInto(tap);
            tap.finish();
            ReadSummary summary = source.summary();
            summary.warnings().forEach(terminal()::warn);
            summary.gaps().forEach(terminal()::error);
            terminal()
                    .note(tap.summary(chainFlags.version)
                            + (summary.tombstones() > 0 ? ", " + Words.count(summary.tombstones(), "tombstone") : ""));
            return !summary.gaps().isEmpty() ? ExitCode.FAILED : tap.hasRejected() ? ExitCode.FINDING : ExitCode.DONE;
        } catch (KafkaException e) {
            throw new SourceException(Failures.describe(e), e);
        }
    }

    private UpcastTap tap(Settings settings, Map<Integer, Schema> schemas) {
        if (!sourceFlags.readsFiles()) {
            MessageUpcaster messages = chainFlags.forMessages(settings);
            boolean byIds = chainFlags.usesRegistry(settings);
            return new UpcastTap(
                    topic -> {
                        Upcaster checked = messages.forTopic(topic);
                        checked.warnings().forEach(terminal()::warn);
                        Map<Upcaster, Upcaster> shaped = new HashMap<>();
                        return new UpcastTap.Converter(
                                checked.chain().versionHeader().orElse(null),
                                () -> shaped.computeIfAbsent(
                                        messages.forPlainJson(topic), plain -> withSchemas(plain, schemas)));
                    },
                    byIds ? messages : null,
                    new RejectsFile(rejects, terminal()),
                    terminal());
        }
        Upcaster found = chainFlags.alone();
        if (found == null) {
            if (chainFlags.usesRegistry(settings)
                    && chainFlags.file == null
                    && chainFlags.subject == null
                    && sourceFlags.topics.isEmpty()) {
                throw new WrongCallException("Name the chain in the registry with --subject");
            }
            found = chainFlags.forMessages(settings).forPlainJson(String.join("", sourceFlags.topics));
        }
        Upcaster upcaster = withSchemas(found, schemas);
        upcaster.warnings().forEach(terminal()::warn);
        return new UpcastTap(
                topic -> new UpcastTap.Converter(null, () -> upcaster),
                null,
                new RejectsFile(rejects, terminal()),
                terminal());
    }

    private static Upcaster withSchemas(Upcaster upcaster, Map<Integer, Schema> schemas) {
        try {
            return schemas.isEmpty() ? upcaster : upcaster.withSchemas(schemas);
        } catch (ChainException e) {
            throw new WrongCallException(String.valueOf(e.getMessage()));
        }
    }

    /** Makes sure that the rejects file is not also an input, since the run overwrites it. */
    private void keepApart(Path file, RecordSource source) throws IOException {
        List<String> inputs = new ArrayList<>(sourceFlags.paths);
        inputs.replaceAll(input -> input.equals("-") ? "/dev/stdin" : input);
        inputs.addAll(schemaFiles.values());
        inputs.add(String.valueOf(chainFlags.file));
        RejectsFile.requireApart(file, inputs);
        if (source instanceof FileSource files) {
            files.excluding(file);
        }
    }
}
