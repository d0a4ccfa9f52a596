package dev.tidemark.profile;

import dev.tidemark.contract.Contracts;
import dev.tidemark.counts.Limit;
import dev.tidemark.counts.Rules;
import dev.tidemark.schema.SchemaPath;
import dev.tidemark.settings.Plugins;
import dev.tidemark.settings.Setting;
import dev.tidemark.settings.Settings;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The settings that every reader of data shares. A file format finds its own among those {@code given}. */
public record ReadOptions(
        Rules rules,
        int maxDepth,
        int maxRecordBytes,
        int maxKeyBytes,
        int maxSplitTopics,
        @Nullable SchemaPath records,
        @Nullable SchemaPath splitBy,
        double sampleRatio,
        WitnessOptions witness,
        Contracts contracts,
        boolean detectFormats,
        @Nullable Supplier<Extractor> extractors,
        Settings given) {

    public static final Setting<SchemaPath> RECORDS = Setting.of(
            "records",
            "a JSON path",
            SchemaPath::parse,
            "Where the records are in each message, as in `$.payload` or `$.features[*]`. A string on the way that holds JSON is decoded.");
    public static final Setting<SchemaPath> SPLIT_BY = Setting.of(
            "split.by",
            "a JSON path",
            ReadOptions::parseFieldPath,
            "A field of the record. Each of its values gets a topic, `<topic>.<value>`, and the rest go to `<topic>._other`.");
    public static final Setting<SchemaPath> TIME_FIELD = Setting.of(
            "time.field",
            "a JSON path",
            ReadOptions::parseFieldPath,
            "The field with a record's [time](alerts.md#time), as RFC 3339 or an epoch number. By default, Kafka's timestamp, or else when it is read.");
    public static final Setting<Double> SAMPLE_RATIO = Setting.ratio(
                    "sample.ratio", "The share of records to read. A sample misses rare fields.")
            .withDefault("1.0")
            .withAlias("rdd.sampling.ratio");
    public static final Setting<Boolean> DETECT = Setting.of(
                    "detect",
                    "formats or off",
                    ReadOptions::parseDetect,
                    "With `formats`, the scan also finds the paths where every string is a timestamp, date, UUID,"
                            + " number or JSON. It changes no type.")
            .withDefault("off");

    public static final Setting<Charset> ENCODING = Setting.of(
                    "encoding",
                    "the name of a charset",
                    ReadOptions::parseCharset,
                    "The charset of messages, and of files that have no byte-order mark.")
            .withDefault("UTF-8");

    /** Is not in {@code settings()}: only the sources that read with several threads declare it. */
    public static final Setting<Integer> THREADS = Setting.integer(
            "threads",
            1,
            1024,
            "How many threads scan files or Kafka messages. By default, one for each core, or 16 for remote files.");

    /** A buffer that grows is copied, so a larger record would run the heap out and end the whole run. */
    static final int HEAP_BYTES_FOR_A_RECORD =
            (int) Math.min(Runtime.getRuntime().maxMemory() / 3, Integer.MAX_VALUE);

    public static List<Setting<?>> settings() {
        List<Setting<?>> settings = new ArrayList<>(List.of(
                Rules.MAPS,
                Rules.HINT,
                RECORDS,
                SPLIT_BY,
                TIME_FIELD,
                SAMPLE_RATIO,
                ENCODING,
                DETECT,
                ExtractorFactory.TYPE));
        settings.addAll(WitnessOptions.settings());
        settings.addAll(Contracts.settings());
        for (Limit limit : Limit.values()) {
            settings.add(limit.setting());
        }
        return settings;
    }

    public static ReadOptions of(Settings settings) {
        ExtractorFactory factory = settings.find(ExtractorFactory.TYPE)
                .map(name -> Plugins.named(ExtractorFactory.class, name, ExtractorFactory.TYPE, settings))
                .orElse(null);
        return new ReadOptions(
                Rules.of(settings),
                settings.get(Limit.DEPTH.setting()),
                Math.min(settings.get(Limit.RECORD_BYTES.setting()), HEAP_BYTES_FOR_A_RECORD),
                settings.get(Limit.KEY_BYTES.setting()),
                settings.get(Limit.SPLIT_TOPICS.setting()),
                settings.find(RECORDS).orElse(null),
                settings.find(SPLIT_BY).orElse(null),
                settings.get(SAMPLE_RATIO),
                WitnessOptions.of(settings),
                Contracts.of(settings),
                settings.get(DETECT),
                factory == null ? null : new Extractors(factory, settings),
                settings);
    }

    private record Extractors(ExtractorFactory factory, Settings settings) implements Supplier<Extractor> {
        @Override
        public Extractor get() {
            return factory.create(settings);
        }
    }

    public static int threads(Settings settings) {
        return settings.find(THREADS).orElse(Runtime.getRuntime().availableProcessors());
    }

    /** Returns whether records can end up in other topics than the one they were read from. */
    public boolean derivesTopics() {
        return splitBy != null || (extractors instanceof Extractors chosen && !chosen.factory.keepsTopics());
    }

    /** Returns the extractor, if it cuts a file into lines. */
    public LineReader.@Nullable Factory lines() {
        return extractors instanceof Extractors chosen && chosen.factory instanceof LineReader.Factory lines
                ? lines
                : null;
    }

    /** Returns these options for reading that only looks for where records start. */
    public ReadOptions withoutExtraction() {
        return plain(rules, maxDepth, maxRecordBytes, maxKeyBytes);
    }

    /** Returns the options for records that have been extracted and checked already. */
    public static ReadOptions ofPlainRecords(Settings settings) {
        return plain(
                Rules.of(settings),
                settings.get(Limit.DEPTH.setting()),
                HEAP_BYTES_FOR_A_RECORD,
                settings.get(Limit.KEY_BYTES.setting()));
    }

    private static ReadOptions plain(Rules rules, int depth, int recordBytes, int keyBytes) {
        return new ReadOptions(
                rules,
                depth,
                recordBytes,
                keyBytes,
                1,
                null,
                null,
                1,
                WitnessOptions.NONE,
                Contracts.NONE,
                false,
                null,
                Settings.defaults());
    }

    static SchemaPath parseFieldPath(String text) {
        SchemaPath path = SchemaPath.parse(text);
        if (path.parent().isEmpty() || path.steps().stream().anyMatch(step -> step.step() != SchemaPath.Step.FIELD)) {
            throw new IllegalArgumentException("it must name one field, as in $.type or $.meta.kind");
        }
        return path;
    }

    private static boolean parseDetect(String text) {
        if (!text.equalsIgnoreCase("formats") && !text.equalsIgnoreCase("off")) {
            throw new IllegalArgumentException();
        }
        return text.equalsIgnoreCase("formats");
    }

    private static Charset parseCharset(String name) {
        try {
            return Charset.forName(name);
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException(
                    "no such charset; common ones are UTF-16, windows-1252 and ISO-8859-1", e);
        }
    }
}
