package dev.tidemark.kafka;

import dev.tidemark.config.KafkaSettings;
import dev.tidemark.monitor.ReadLog;
import dev.tidemark.monitor.RecordSink;
import dev.tidemark.monitor.RecordSource;
import dev.tidemark.monitor.RunLoop;
import dev.tidemark.monitor.SchemaMonitor;
import dev.tidemark.monitor.SourceException;
import dev.tidemark.monitor.TopicSums;
import dev.tidemark.profile.Profile;
import dev.tidemark.profile.ReadOptions;
import dev.tidemark.profile.ReadSummary;
import dev.tidemark.profile.RecordTap;
import dev.tidemark.schema.Witness;
import dev.tidemark.settings.Setting;
import dev.tidemark.settings.SettingException;
import dev.tidemark.settings.Settings;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * Reads JSON from the Kafka topics that {@code topics} or {@code topic.pattern} names. Reading never creates a topic, and
 * sees only committed messages.
 *
 * <p>{@link #infer} joins no group and commits nothing. {@link #watch} joins a group, so instances that share a store
 * share the partitions. Its offsets are kept in the store with the counts, and the group's only show lag.
 */
public final class KafkaSource implements RecordSource, RecordTap.Feed, RecordSink.Feed {
    /** It is not {@code schema.registry.url}, which would also make a {@code REGISTRY} publisher write to that registry. */
    public static final Setting<String> REGISTRY = Setting.text(
            "topic.registry.url",
            "The registry that has the schemas of [Avro, Protobuf and JSON Schema messages](schema-topics.md), which are then"
                    + " read too. Credentials are those for [reaching a registry](#reaching-a-registry).");

    private final Settings settings;
    private final @Nullable MessageDecoder decoder;
    private final ReadOptions options;
    private final TopicSelection selection;
    private final ReadLog log = new ReadLog();

    private KafkaSource(Settings settings, @Nullable MessageDecoder decoder) {
        if (decoder == null && settings.find(REGISTRY).isPresent()) {
            throw new SettingException("This reader decodes no messages, so it cannot honour "
                    + settings.place(REGISTRY.key()) + "; give it the RegistryDecoder of adapter-kafka-registry");
        }
        this.decoder = decoder;
        settings.get(KafkaSettings.BOOTSTRAP_SERVERS);
        this.settings = settings;
        this.options = ReadOptions.of(settings);
        this.selection =
                TopicSelection.of(settings, "give --topic or --topic-pattern (the settings topics and topic.pattern)");
    }

    /**
     * Returns a source, without connecting yet.
     *
     * @throws SettingException if a setting is wrong or missing
     */
    public static KafkaSource of(Settings settings) {
        return new KafkaSource(settings, null);
    }

    /** Returns a source that also reads the messages that name a schema, as the JSON that the decoder makes of them. */
    public static KafkaSource of(Settings settings, MessageDecoder decoder) {
        return new KafkaSource(settings, decoder);
    }

    /** Returns a warning for each {@code kafka.*} key that Kafka's clients do not know. */
    public static List<String> warnings(Settings settings) {
        return ClientKeys.warnings(settings);
    }

    /** Returns settings with which a watch does not read its own changelog, where each version could cause another. */
    public static Settings withoutChangelog(Settings settings) {
        return TopicSelection.withoutChangelog(settings);
    }

    /** Returns the message that a witness names, or throws {@link SourceException} if Kafka no longer has it. */
    public static byte[] fetch(Witness witness, Settings settings) {
        return KafkaRecords.fetch(witness, settings, null);
    }

    /** Returns the message that a witness names, as JSON if the decoder can make that of it, and else as it was sent. */
    public static byte[] fetch(Witness witness, Settings settings, MessageDecoder decoder) {
        return KafkaRecords.fetch(witness, settings, decoder);
    }

    /** Returns the settings that are particular to Kafka. */
    public static List<Setting<?>> settings() {
        return List.of(
                KafkaSettings.BOOTSTRAP_SERVERS,
                KafkaSettings.CLIENT,
                TopicSelection.TOPICS,
                TopicSelection.PATTERN,
                TopicSelection.BLACKLIST,
                REGISTRY,
                ReadSettings.START,
                ReadSettings.TIMEOUT,
                ReadOptions.THREADS);
    }

    @Override
    public Map<String, Profile> infer() {
        TopicSums sums = new TopicSums(options.rules());
        readToEnd(null, sums);
        return sums.take();
    }

    @Override
    public Map<String, Profile> readInto(RecordTap tap) {
        TopicSums sums = new TopicSums(options.rules());
        readToEnd(tap, sums);
        return sums.take();
    }

    private void readToEnd(@Nullable RecordTap tap, TopicSums sums) {
        Brokers.use(settings, null, brokers -> {
            PartitionReader messages = new PartitionReader(brokers, log);
            MessageScanner scanner = new MessageScanner(options, settings, log);
            messages.waitForSchemas(decoder);
            scanner.useDecoder(decoder);
            if (tap != null) {
                scanner.useTap(tap);
            }
            List<TopicPartition> partitions = brokers.partitions(selection, true);
            brokers.consumer().assign(partitions);
            messages.stopAtEnd(partitions);
            messages.startAt(PartitionReader.at(brokers.consumer().beginningOffsets(partitions)));
            while (!log.isStopped() && !messages.isAtEnd()) {
                messages.poll(scanner::scan);
            }
            scanner.drain((topic, slice) -> sums.add(slice.profiles()));
        });
    }

    @Override
    public void watch(SchemaMonitor monitor, Until until) {
        watch(monitor, null, until, () -> "tidemark-" + monitor.storeId());
    }

    /** The instances that share a sink share the partitions, whatever their stores. */
    @Override
    public void watch(SchemaMonitor monitor, RecordSink sink, Until until) {
        watch(monitor, sink, until, () -> "tidemark-land-" + sink.id());
    }

    private void watch(SchemaMonitor monitor, @Nullable RecordSink sink, Until until, Supplier<String> usualGroup) {
        RunLoop loop = new RunLoop(monitor, log, sink, until);
        String group = settings.family(KafkaSettings.CLIENT).get("group.id");
        Brokers.use(
                settings,
                group != null ? group : usualGroup.get(),
                brokers -> GroupWatch.run(
                        monitor, loop, sink, brokers, selection, settings, decoder, log, until == Until.STOPPED));
    }

    @Override
    public void stop() {
        log.stop();
    }

    @Override
    public ReadSummary summary() {
        return log.summary();
    }

    @Override
    public Progress progress() {
        return log.progress();
    }
}
