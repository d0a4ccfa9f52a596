package dev.tidemark.cli;

import dev.tidemark.config.KafkaSettings;
import dev.tidemark.files.FileSource;
import dev.tidemark.fs.Locations;
import dev.tidemark.kafka.KafkaSource;
import dev.tidemark.monitor.RecordSource;
import dev.tidemark.settings.Settings;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Where records come from: files, or Kafka topics. */
final class SourceFlags {
    final List<String> paths = new ArrayList<>();
    private @Nullable String brokers;
    final List<String> topics = new ArrayList<>();
    private @Nullable String pattern;
    private @Nullable String registry;

    void declare(Syntax syntax) {
        syntax.operands(
                "SOURCE",
                "Files and folders, also on HDFS or S3, or - for standard input. Leave it out to read Kafka.",
                paths);
        syntax.flag(
                "--bootstrap-servers",
                "HOST:PORT",
                String.class,
                "The Kafka brokers to read from.",
                value -> brokers = value);
        syntax.repeatedFlag(
                "--topic", "TOPIC", "A Kafka topic (repeatable), or the name of the files' stream.", topics);
        syntax.flag(
                "--topic-pattern",
                "REGEX",
                String.class,
                "Every Kafka topic whose name matches.",
                value -> pattern = value);
        syntax.settings(this::addTo);
    }

    /** Adds the flag for reading Avro and Protobuf. To some other commands, {@code --registry} means something else. */
    void declareRegistry(Syntax syntax) {
        syntax.flag(
                "--registry",
                "URL",
                String.class,
                "A schema registry, to read Avro and Protobuf messages too (docs/schema-topics.md).",
                value -> registry = value);
    }

    private void addTo(Flags flags) {
        if (paths.isEmpty()) {
            addKafka(flags);
        } else if (brokers != null || pattern != null) {
            throw new WrongCallException("Give files, or Kafka topics, but not both");
        } else if (registry != null) {
            throw new WrongCallException("--registry is for Kafka's messages; an Avro file has its own schema");
        } else if (topics.size() > 1) {
            throw new WrongCallException("Files make one stream, so they take one --topic");
        } else if (paths.contains("")) {
            throw new WrongCallException("An empty argument names no file");
        } else {
            flags.set("files.topic", "--topic", topics.isEmpty() ? null : topics.get(0));
        }
    }

    private void addKafka(Flags flags) {
        if (topics.stream().anyMatch(topic -> topic.contains(","))) {
            throw new WrongCallException("--topic takes one name; repeat it for each topic");
        }
        flags.set(KafkaSettings.BOOTSTRAP_SERVERS.key(), "--bootstrap-servers", brokers);
        flags.set(KafkaSource.REGISTRY.key(), "--registry", registry);
        if (!topics.isEmpty() || pattern != null) {
            // The flags replace the config file's choice of topics as a whole.
            flags.assign("topics=");
            flags.assign("topic.pattern=");
        }
        flags.set("topics", "--topic", topics.isEmpty() ? null : String.join(",", topics));
        flags.set("topic.pattern", "--topic-pattern", pattern);
    }

    boolean readsFiles() {
        return !paths.isEmpty();
    }

    /** Returns whether a second read would give the same records, as that of a pipe or a topic would not. */
    boolean canBeReadTwice() {
        return readsFiles() && paths.stream().noneMatch(SourceFlags::isStream);
    }

    private static boolean isStream(String location) {
        if (Locations.isRemote(location)) {
            return false;
        }
        Path path = Locations.localPath(location);
        return location.equals("-")
                || path.startsWith("/dev/fd")
                || path.startsWith("/dev/stdin")
                || (Files.exists(path) && !Files.isRegularFile(path) && !Files.isDirectory(path));
    }

    RecordSource open(Settings settings) {
        if (readsFiles()) {
            return FileSource.ofLocations(paths, settings);
        }
        if (settings.find(KafkaSettings.BOOTSTRAP_SERVERS).isEmpty()) {
            throw new WrongCallException(
                    "Nothing to read: give files or folders (- is standard input), or --bootstrap-servers with --topic");
        }
        return Decoders.decoder(settings)
                .map(decoder -> KafkaSource.of(settings, decoder))
                .orElseGet(() -> KafkaSource.of(settings));
    }
}
