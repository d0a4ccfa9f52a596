package dev.tidemark.files;

import dev.tidemark.format.FileFormats;
import dev.tidemark.format.StorageKeys;
import dev.tidemark.fs.Locations;
import dev.tidemark.monitor.ReadLog;
import dev.tidemark.monitor.RecordSink;
import dev.tidemark.monitor.RecordSource;
import dev.tidemark.monitor.SchemaMonitor;
import dev.tidemark.monitor.SourceException;
import dev.tidemark.monitor.TopicSums;
import dev.tidemark.profile.Misreading;
import dev.tidemark.profile.Profile;
import dev.tidemark.profile.ReadOptions;
import dev.tidemark.profile.ReadSummary;
import dev.tidemark.profile.ReadTally;
import dev.tidemark.profile.RecordTap;
import dev.tidemark.settings.Setting;
import dev.tidemark.settings.SettingException;
import dev.tidemark.settings.Settings;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Reads records from files and folders. The result does not depend on the number of threads.
 *
 * <pre>{@code
 * Map<String, Profile> profiles = FileSource.of(List.of(Path.of("events")), Settings.defaults()).infer();
 * }</pre>
 *
 * <p>A file that cannot be read to its end does not stop the others. It is named among the {@linkplain ReadSummary#gaps
 * gaps}.
 */
public final class FileSource implements RecordSource, RecordTap.Feed, RecordSink.Feed {
    /** The path that stands for standard input. */
    public static final Path STANDARD_INPUT = FileLocation.STANDARD_INPUT;

    private static final Setting<String> TOPIC = Setting.text(
            "files.topic", "The topic of the records in files. By default, the name of the file or folder.");
    private final List<FileLocation> roots;
    private final Settings settings;
    private final ReadOptions options;
    private final Set<Path> excluded = new HashSet<>();
    private final Set<String> excludedUris = new HashSet<>();
    private final ReadLog log = new ReadLog();

    /** The files as {@link #infer} listed them, if it found one record on each of their lines. */
    private @Nullable List<String> checked;

    private final StorageSum storage = new StorageSum();

    private FileSource(List<FileLocation> roots, Settings settings) {
        if (roots.isEmpty()) {
            throw new IllegalArgumentException("a source needs at least one file or folder");
        }
        this.roots = List.copyOf(roots);
        this.settings = settings;
        this.options = ReadOptions.of(settings);
    }

    /**
     * Returns a source over files and folders, which are read in the order given.
     *
     * @throws SettingException if a setting is wrong
     */
    public static FileSource of(List<Path> paths, Settings settings) {
        return new FileSource(
                paths.stream().<FileLocation>map(FileLocation.Local::new).toList(), settings);
    }

    /**
     * Returns a source over local paths and URIs. {@code s3://bucket/events} takes {@code schema-s3}, and {@code
     * hdfs://host/events} takes {@code schema-crawler}, which brings Hadoop's client.
     *
     * @throws SettingException if a setting is wrong
     * @throws SourceException if there is no client for a URI
     */
    public static FileSource ofLocations(List<String> locations, Settings settings) {
        return new FileSource(locations.stream().map(FileLocation::of).toList(), settings);
    }

    /** Returns the settings that are particular to files. */
    public static List<Setting<?>> settings() {
        return List.of(
                ReadOptions.THREADS, TOPIC, FileFormats.CHOSEN, FileWatch.POLL_INTERVAL, RemoteListing.FULL_INTERVAL);
    }

    /** Leaves a file or folder out of the folders that are read, such as a store or a changelog that lies among them. */
    public FileSource excluding(Path path) {
        excluded.add(path.toAbsolutePath().normalize());
        return this;
    }

    /** Leaves out a local path or a URI, as {@link #excluding(Path)} does. */
    public FileSource excluding(String location) {
        if (!Locations.isRemote(location)) {
            return excluding(Locations.localPath(location));
        }
        excludedUris.add(Locations.identity(Locations.normalize(location)));
        return this;
    }

    @Override
    public Map<String, Profile> infer() {
        TopicSums sums = new TopicSums(options.rules());
        List<FileRange> files = wholeFiles();
        ReadTally tally = new ReadTally();
        reader(job(false, null, false)).read(files, batch -> {
            sums.add(batch.profiles());
            tally.add(batch.tally());
            storage.add(batch);
        });
        checked = isOneRecordALine(tally)
                ? files.stream().map(range -> stamp(range.file())).toList()
                : null;
        return sums.take();
    }

    /**
     * Returns how the files that {@link #infer} found records in are stored, by {@link StorageKeys}, or nothing if no one
     * table reads them all.
     */
    public Optional<Map<String, String>> storage() {
        return storage.shared();
    }

    @Override
    public Map<String, Profile> readInto(RecordTap tap) {
        TopicSums sums = new TopicSums(options.rules());
        OrderedReader.into(tap, job(false, null, false)).read(wholeFiles(), batch -> sums.add(batch.profiles()));
        return sums.take();
    }

    private boolean isOneRecordALine(ReadTally tally) {
        ReadSummary read = tally.summary();
        return (tally.misreading() == null || tally.misreading() == Misreading.BLANK_LINE)
                && read.rejectedRecords() == 0
                && read.gaps().isEmpty()
                && read.warnings().isEmpty()
                && !log.isStopped()
                && options.sampleRatio() == 1
                && options.records() == null
                && options.extractors() == null
                && options.contracts().byTopic().isEmpty();
    }

    @Override
    public boolean hasCheckedLines() {
        return checked != null
                && checked.equals(
                        listing().now().stream().map(FileSource::stamp).toList());
    }

    private static String stamp(InputFile file) {
        return file.size() + " " + file.modifiedMillis() + " " + file.location();
    }

    private List<FileRange> wholeFiles() {
        List<InputFile> files = listing().atStart(root -> false, false);
        log.expect(InputFile.totalSize(files));
        return files.stream().map(FileRange::whole).toList();
    }

    @Override
    public void watch(SchemaMonitor monitor, Until until) {
        OrderedReader reader = reader(job(until == Until.STOPPED, monitor, false));
        FileWatch.run(monitor, null, listing(), new RotationListing(roots, excluded), reader, settings);
    }

    /** Reads on one thread, since a thread that reads ahead would hold the records of a whole compressed file. */
    @Override
    public void watch(SchemaMonitor monitor, RecordSink sink, Until until) {
        OrderedReader reader = new OrderedReader(job(until == Until.STOPPED, monitor, true), 1);
        FileWatch.run(monitor, sink, listing(), new RotationListing(roots, excluded), reader, settings);
    }

    private FileListing listing() {
        return new FileListing(roots, excluded, excludedUris, settings, log);
    }

    private OrderedReader reader(ReadJob job) {
        return new OrderedReader(job, listing().threads().count());
    }

    private ReadJob job(boolean growing, @Nullable SchemaMonitor monitor, boolean kept) {
        String topic = settings.find(TOPIC).orElseGet(() -> DefaultTopic.of(roots));
        return new ReadJob(
                topic,
                options,
                settings.get(ReadOptions.ENCODING),
                growing,
                monitor != null,
                kept,
                monitor != null && monitor.raisesAlerts() ? settings : null,
                log);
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
