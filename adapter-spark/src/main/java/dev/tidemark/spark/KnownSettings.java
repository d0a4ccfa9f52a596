package dev.tidemark.spark;

import dev.tidemark.config.UnknownKeys;
import dev.tidemark.contract.Contracts;
import dev.tidemark.crawler.Crawler;
import dev.tidemark.export.SparkExport;
import dev.tidemark.files.FileSource;
import dev.tidemark.format.FileFormats;
import dev.tidemark.kafka.KafkaSource;
import dev.tidemark.monitor.MonitorSettings;
import dev.tidemark.monitor.PluginSettings;
import dev.tidemark.monitor.PublisherInstance;
import dev.tidemark.profile.ExtractorFactory;
import dev.tidemark.profile.ReadOptions;
import dev.tidemark.publish.PublisherFactory;
import dev.tidemark.settings.Setting;
import dev.tidemark.settings.SettingException;
import dev.tidemark.settings.Settings;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Checks what the user has set against the settings that have a meaning here. */
final class KnownSettings {
    /** A config file may be shared with the command line, which has these too. */
    private static final List<Setting<?>> OF_COMMAND_LINE = List.of(
            Setting.text("consumer.type", "Has no effect on Spark."),
            Setting.text("export.avro.*", "Has no effect on Spark."));

    private KnownSettings() {}

    /**
     * Returns a warning for each key that has no effect.
     *
     * @throws SettingException for a wrong value or an unknown key
     */
    static List<String> check(Settings settings, Settings fromFile) {
        refuseWhatTheBundleLacks(settings);
        List<Setting<?>> known = ofReading();
        Stream.of(
                        OF_COMMAND_LINE,
                        SparkSettings.ALL,
                        Crawler.settings(),
                        FileSource.settings(),
                        FileFormats.settings(),
                        KafkaSource.settings(),
                        MonitorSettings.all(),
                        PluginSettings.all(),
                        PluginSettings.ofNamedPublishers(settings, fromFile))
                .forEach(known::addAll);
        List<String> warnings = new ArrayList<>(UnknownKeys.check(settings, fromFile, known));
        warnings.addAll(KafkaSource.warnings(settings));
        return warnings;
    }

    private static void refuseWhatTheBundleLacks(Settings settings) {
        if (!PublisherInstance.ofType("REGISTRY", settings).isEmpty()) {
            throw new SettingException("The Spark bundle has no REGISTRY publisher, which "
                    + settings.place(PublisherFactory.TYPES.key()) + " names; use it with 'tidemark watch'");
        }
        if (settings.find(KafkaSource.REGISTRY).isPresent()) {
            throw new SettingException("The Spark bundle decodes no Avro or Protobuf, so it cannot honour "
                    + settings.place(KafkaSource.REGISTRY.key()) + "; use it with 'tidemark watch'");
        }
        if (settings.get(Contracts.VALIDATE)) {
            throw new SettingException("The Spark bundle has no validator, so it cannot honour "
                    + settings.place(Contracts.VALIDATE.key()) + "; without that, it checks each contract's structure");
        }
    }

    static void checkForSql(Settings settings) {
        UnknownKeys.refuse(settings, ofReading());
        for (Setting<?> unused : List.of(ReadOptions.SPLIT_BY, ReadOptions.ENCODING)) {
            if (settings.keys().contains(unused.key())) {
                throw new SettingException("A SQL function reads UTF-8 and returns one schema, so it cannot honour "
                        + settings.place(unused.key()) + "; use decode() or GROUP BY");
            }
        }
    }

    private static List<Setting<?>> ofReading() {
        List<Setting<?>> known = new ArrayList<>(ReadOptions.settings());
        known.addAll(SparkExport.settings());
        known.addAll(PluginSettings.of(ExtractorFactory.class));
        return known;
    }
}
