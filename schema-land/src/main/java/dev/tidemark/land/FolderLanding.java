package dev.tidemark.land;

import static java.util.Objects.requireNonNull;

import dev.tidemark.fs.Locations;
import dev.tidemark.monitor.RecordSource;
import dev.tidemark.monitor.SourceException;
import dev.tidemark.profile.Profile;
import dev.tidemark.profile.ReadOptions;
import dev.tidemark.profile.RecordTap;
import dev.tidemark.profile.Rejection;
import dev.tidemark.schema.SchemaPath;
import dev.tidemark.settings.Setting;
import dev.tidemark.settings.SettingException;
import dev.tidemark.settings.Settings;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Turns finite input into Parquet files with one schema, which is learned from every record.
 *
 * <p>It takes two steps: {@link #learn} and {@link #write} for files, which are read twice, or {@link #learnAndKeep} and
 * {@link #writeKept} for what can be read only once. No file appears until all are written, and closing removes those of
 * a run that has not got that far. A failure to read is a {@link SourceException}, and one to write is an {@link
 * java.io.UncheckedIOException}. One thread takes the steps, and any may call {@link #stop}.
 */
public final class FolderLanding implements AutoCloseable {
    public static final Setting<Integer> FILE_MB = Setting.integer(
                    "land.file.mb",
                    1,
                    50_000,
                    "The size in MiB at which `land` starts another Parquet file, unless the table states one.")
            .withDefault("512");

    public static final int MOST_COLUMNS = FolderSchema.MOST_COLUMNS;

    /**
     * What was written.
     *
     * @param rescuedRows the rows that have something in {@code _rescued}
     * @param rescued how many values no column holds at each path, most first; beyond a thousand paths some are left out
     * @param doubled the paths with values that a column shows, and that {@code _rescued} has too, as they were written
     * @param pathsLeftOut how many of the rarest paths have no column: those beyond {@link #MOST_COLUMNS}, and sparse ones
     *     within lists and maps
     * @param rejected the records in the folder of rejects
     * @param outsized the first of those that were valid, but whose columns would not fit the heap
     */
    public record Result(
            long rows,
            int files,
            long bytes,
            long rescuedRows,
            Map<SchemaPath, Long> rescued,
            List<SchemaPath> doubled,
            int pathsLeftOut,
            long rejected,
            List<Rejection> outsized) {}

    private final Settings settings;
    private final OutputFolder folder;
    private final OutputFolder rejects;
    private final long fileBytes;
    private final long startMicros;
    private Optional<Profile> profile = Optional.empty();
    private @Nullable RecordSource learned;
    private @Nullable Spool spool;
    private long rejected;
    private List<Rejection> outsized = List.of();
    private boolean published;
    private volatile boolean stopped;
    private volatile @Nullable RecordSource reading;

    /**
     * Checks both folders, which may be local paths or URIs, and writes nothing yet.
     *
     * @param rejectsFolder where rejected records go; by default, beside the folder with {@code _rejected} after its name
     * @throws SettingException if either is not empty, or a setting is wrong
     */
    public FolderLanding(String folder, @Nullable String rejectsFolder, Settings settings, Clock clock) {
        if (settings.find(ReadOptions.SPLIT_BY).isPresent()) {
            throw new SettingException("A folder has one schema, so land --to takes no --split-by");
        }
        String location = Locations.normalize(folder);
        String rejectsLocation = rejectsFolder == null ? besides(location) : Locations.normalize(rejectsFolder);
        if (rejectsLocation.equals(location)) {
            throw new SettingException("Rejected records have other columns, so they need a folder of their own");
        }
        this.settings = settings;
        this.fileBytes = (long) settings.get(FILE_MB) << 20;
        this.startMicros = clock.millis() * 1000;
        this.folder = new OutputFolder(location);
        this.rejects = new OutputFolder(rejectsLocation);
    }

    /** Nothing is beside a bucket or the root, but engines pass over a folder in it whose name starts that way. */
    private static String besides(String location) {
        return location.matches("([^/]+://[^/]*)?/?") ? Locations.child(location, "_rejected") : location + "_rejected";
    }

    public String rejectsFolder() {
        return rejects.location;
    }

    /** Reads a source for its schema, and returns each topic's profile. */
    public Map<String, Profile> learn(RecordSource source) {
        return learned(source, read(source, source::infer));
    }

    /** Reads a source for its schema, and keeps its records in a temporary file. It must be a {@link RecordTap.Feed}. */
    public Map<String, Profile> learnAndKeep(RecordSource source) {
        spool = new Spool();
        return learned(source, readInto(source, spool, null));
    }

    private Map<String, Profile> learned(RecordSource source, Map<String, Profile> profiles) {
        profile = profiles.values().stream().reduce(Profile::merge);
        learned = source;
        return profiles;
    }

    /** Writes the records that have been learned, from fresh sources over that input. Each must be a {@link RecordTap.Feed}. */
    public Result write(Supplier<RecordSource> again) {
        RecordTap.Feed first = (RecordTap.Feed) requireNonNull(learned);
        if (first.hasCheckedLines()) {
            try {
                return writeFrom(writer -> {
                    reread(
                            again.get(),
                            writer,
                            (json, from, to, place, count) -> writer.accept(json, from, to, place, startMicros, count));
                    if (!first.hasCheckedLines()) {
                        throw new SourceException("The input changed while it was read");
                    }
                });
            } catch (RuntimeException e) {
                if (stopped || first.hasCheckedLines()) {
                    throw e;
                }
                // What was trusted may not have been JSON. This time each record is checked again.
                discard();
            }
        }
        return writeFrom(writer -> reread(again.get(), writer, null));
    }

    private void reread(RecordSource source, RecordConsumer records, RecordTap.@Nullable Lines checkedLines) {
        readInto(source, records, checkedLines);
        // Checked lines are not counted by the record, but any change to their files shows.
        if (checkedLines == null
                && source.summary().records()
                        < requireNonNull(learned).summary().records()) {
            throw new SourceException(
                    "Nothing was landed: the input had fewer records when it was read again. If it is being changed, land a copy, or pipe it in");
        }
    }

    /** Writes the records that {@link #learnAndKeep} has kept. */
    public Result writeKept() {
        return writeFrom(writer -> requireNonNull(spool).replay(writer, () -> stopped));
    }

    private Result writeFrom(Consumer<FolderWriter> feed) {
        FolderSchema.Plan plan = profile.map(FolderSchema::of).orElseGet(FolderSchema::ofNoRecords);
        try (FolderWriter writer = new FolderWriter(plan.target(), folder, fileBytes, settings)) {
            feed.accept(writer);
            writer.finish();
            requireNotStopped();
            Result result = new Result(
                    writer.rows(),
                    folder.files(),
                    writer.bytes(),
                    writer.rescuedRows(),
                    writer.rescued(),
                    writer.doubled(),
                    plan.leftOut(),
                    rejected,
                    outsized);
            rejects.publish();
            folder.publish();
            published = true;
            return result;
        }
    }

    private Map<String, Profile> readInto(
            RecordSource source, RecordConsumer records, RecordTap.@Nullable Lines checkedLines) {
        try (LandingTap tap = new LandingTap(records, rejects, fileBytes, startMicros, checkedLines)) {
            Map<String, Profile> profiles = read(source, () -> ((RecordTap.Feed) source).readInto(tap));
            tap.finish();
            rejected = tap.rejected();
            outsized = tap.outsized();
            return profiles;
        }
    }

    private Map<String, Profile> read(RecordSource source, Supplier<Map<String, Profile>> reader) {
        reading = source;
        requireNotStopped();
        Map<String, Profile> profiles = reader.get();
        requireNotStopped();
        if (!source.summary().gaps().isEmpty()) {
            throw new SourceException(
                    "Nothing was landed, since some of the input could not be read. Mend it or leave it out, and run again");
        }
        return profiles;
    }

    private void requireNotStopped() {
        if (stopped) {
            throw new SourceException("Stopped before the end of the input, so nothing was landed");
        }
    }

    /** Makes the running or next step fail, soon. */
    public void stop() {
        stopped = true;
        RecordSource source = reading;
        if (source != null) {
            source.stop();
        }
    }

    @Override
    public void close() {
        try (Spool kept = spool) {
            if (!published) {
                discard();
            }
        }
    }

    private void discard() {
        try {
            folder.discard();
        } finally {
            rejects.discard();
        }
    }
}
