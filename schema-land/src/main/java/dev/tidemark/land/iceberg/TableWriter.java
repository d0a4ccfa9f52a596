package dev.tidemark.land.iceberg;

import static java.util.Objects.requireNonNull;

import dev.tidemark.concurrent.Threads;
import dev.tidemark.counts.PathStats;
import dev.tidemark.counts.Rules;
import dev.tidemark.export.Warning;
import dev.tidemark.land.FolderLanding;
import dev.tidemark.land.iceberg.TableCommitter.Outcome;
import dev.tidemark.land.internal.parquet.RecordClock;
import dev.tidemark.land.internal.shred.Rescues;
import dev.tidemark.monitor.RawRecord;
import dev.tidemark.monitor.Slice;
import dev.tidemark.note.Note;
import dev.tidemark.profile.Profiler;
import dev.tidemark.profile.Profiles;
import dev.tidemark.schema.SchemaPath;
import dev.tidemark.settings.Settings;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.exceptions.ValidationException;
import org.jspecify.annotations.Nullable;

/**
 * Turns batches of records into a table's commits, and grows its schema on the way. Not thread-safe.
 *
 * <p>Records wait in memory until there are enough to plan columns from. If the table has those columns, the records go
 * into its open files. Otherwise they are written with the new columns and committed at once, while they are still at
 * hand: a rival may give the same field ids to other columns first, and then they are planned and written again.
 *
 * <p>One batch at a time is written to the open files on another thread, while the next is read. Whatever touches the
 * files waits for that first.
 */
final class TableWriter {
    /** The first types are the hardest to take back, so they rest on more records. */
    private static final long FIRST_BATCH_BYTES =
            Math.min(32 << 20, Runtime.getRuntime().maxMemory() / 10);

    private static final long LEAST_BATCH_BYTES = 4 << 20;
    /** Each batch is planned against every column, so a wide table takes longer ones. */
    private static final long BATCH_BYTES_A_COLUMN = 8 << 10;

    /** Rows of ever new partitions must not pile up files, whose statistics are in memory. */
    private static final int MOST_FILES = 1000;

    private static final int ROOT_SAMPLE = 50;

    private final TableCommitter committer;
    private final Settings settings;
    private final Rules rules;
    private final RecordClock clock;
    private final Runnable beforeCommit;
    private final Supplier<Map<SchemaPath, Note>> notes;
    private final Consumer<Warning> warnings;
    private final Consumer<Landed> onCommit;
    private final List<LandedFiles> files = new ArrayList<>();
    private final ExecutorService thread = Executors.newSingleThreadExecutor(Threads.daemons("tidemark-land"));
    private CompletableFuture<?> writing = CompletableFuture.completedFuture(null);
    private List<RawRecord> waiting = new ArrayList<>();
    private PathStats counts = new PathStats();
    private long waitingBytes;
    private Moves moves = new Moves();
    private boolean hasUnplaced;
    private @Nullable Loaded loaded;

    /** The table as it was last read, with what has been learned of its columns since. */
    private record Loaded(TableMetadata metadata, TableLayout layout) {}

    TableWriter(
            TableCommitter committer,
            Settings settings,
            Runnable beforeCommit,
            Supplier<Map<SchemaPath, Note>> notes,
            Consumer<Warning> warnings,
            Consumer<Landed> onCommit) {
        this.committer = committer;
        this.settings = settings;
        this.rules = Rules.of(settings);
        this.clock = new RecordClock(settings);
        this.beforeCommit = beforeCommit;
        this.notes = notes;
        this.warnings = warnings;
        this.onCommit = onCommit;
    }

    Moves moves() {
        return moves;
    }

    boolean isEmpty() {
        return waiting.isEmpty() && files.isEmpty() && moves.to().isEmpty();
    }

    /**
     * Adds records whose {@link #moves} have been noted. Returns false if a commit was due, and was overtaken.
     *
     * @param placed whether they came with positions, so that they can be read again
     */
    boolean add(List<Slice> slices, boolean placed) {
        for (Slice slice : slices) {
            slice.profiles()
                    .values()
                    .forEach(profile -> counts.absorb(Profiles.counts(profile), rules.maxObjectKeys()));
            for (RawRecord record : slice.records()) {
                waiting.add(record);
                waitingBytes += record.heapBytes();
                hasUnplaced |= !placed;
            }
        }
        return waitingBytes < LEAST_BATCH_BYTES || waitingBytes < batchBytes() || write(false);
    }

    private long batchBytes() {
        TableLayout layout = loaded().layout();
        return layout.dataColumns().isEmpty()
                ? FIRST_BATCH_BYTES
                : Math.min(FIRST_BATCH_BYTES, BATCH_BYTES_A_COLUMN * layout.lastColumnId());
    }

    /** Commits everything, and returns false if it was overtaken and has been dropped. */
    boolean commit() {
        return write(true);
    }

    private boolean write(boolean commit) {
        TableLayout layout = plan();
        awaitWriting();
        if (!layout.hasSchemaOf(loaded().layout())) {
            return evolve();
        }
        loaded = new Loaded(loaded().metadata(), layout);
        boolean due = commit || (!files.isEmpty() && files.get(0).count() >= MOST_FILES);
        List<RawRecord> batch = takeWaiting();
        if (!batch.isEmpty()) {
            LandedFiles open = files.isEmpty() ? startFiles(layout) : files.get(0);
            writing = CompletableFuture.runAsync(
                    () -> {
                        open.write(batch, clock);
                        release(batch);
                    },
                    thread);
        }
        if (!due) {
            return true;
        }
        awaitWriting();
        return finish(commit(layout));
    }

    private void awaitWriting() {
        try {
            writing.join();
        } catch (CompletionException e) {
            throw Threads.unchecked(requireNonNull(e.getCause()));
        }
    }

    private boolean evolve() {
        files.forEach(LandedFiles::finishRows);
        while (true) {
            TableMetadata metadata = committer.refresh().orElseThrow();
            if (!TableLayout.of(metadata).hasSchemaOf(loaded().layout())) {
                loaded = load(metadata);
            }
            TableLayout layout = plan();
            LandedFiles last = startFiles(layout);
            last.write(waiting, clock);
            Outcome outcome = commit(layout);
            if (outcome != Outcome.SCHEMA_MOVED) {
                release(takeWaiting());
                return finish(outcome);
            }
            files.remove(last);
            delete(last);
        }
    }

    private Loaded loaded() {
        if (loaded == null) {
            committer.table();
            loaded = load(committer.refresh().orElseThrow());
        }
        return loaded;
    }

    private static Loaded load(TableMetadata metadata) {
        return new Loaded(metadata, TableLayout.toWrite(metadata));
    }

    private TableLayout plan() {
        return loaded().layout()
                .grow(
                        counts.isMap() ? countsOfFirst() : counts,
                        new SampledValues(waiting),
                        rules,
                        IcebergSettings.dialect(settings),
                        settings.get(IcebergSettings.MOST_COLUMNS),
                        warnings);
    }

    /** Records with ids as their own keys are counted as maps, which hides their fields. A few records still show them. */
    private PathStats countsOfFirst() {
        Profiler profiler = new Profiler();
        waiting.stream()
                .filter(record -> record.refusal() == null)
                .limit(ROOT_SAMPLE)
                .forEach(record -> profiler.add(record.bytes(), record.from(), record.to() - record.from()));
        return Profiles.counts(profiler.profile());
    }

    private LandedFiles startFiles(TableLayout layout) {
        LandedFiles started = new LandedFiles(
                committer,
                loaded().metadata(),
                layout,
                rules.hints(),
                (long) settings.get(FolderLanding.FILE_MB) << 20);
        files.add(started);
        return started;
    }

    private Outcome commit(TableLayout layout) {
        List<DataFile> rows =
                files.stream().flatMap(each -> each.finishRows().stream()).toList();
        Ledger.Owed rejects =
                files.stream().map(LandedFiles::finishRejects).reduce(Ledger.Owed.NOTHING, Ledger.Owed::plus);
        beforeCommit.run();
        Outcome outcome = committer.commit(
                new TableCommitter.Request(rows, rejects, moves, loaded().layout(), layout, notes.get()));
        if (outcome == Outcome.COMMITTED) {
            Landed landed = new Landed(
                    rows.stream().mapToLong(DataFile::recordCount).sum(),
                    files.stream().mapToLong(LandedFiles::refused).sum(),
                    rows.size(),
                    rows.stream().mapToLong(DataFile::fileSizeInBytes).sum(),
                    files.stream()
                            .flatMap(each -> each.rescued().stream())
                            .collect(Collectors.groupingBy(
                                    Rescues.Count::path,
                                    LinkedHashMap::new,
                                    Collectors.summingLong(Rescues.Count::values))),
                    files.stream()
                            .flatMap(each -> each.newest().stream())
                            .max(Comparator.naturalOrder())
                            .orElse(null));
            // They are the table's now, and must not be deleted if the listener fails.
            files.clear();
            onCommit.accept(landed);
        }
        return outcome;
    }

    private boolean finish(Outcome outcome) {
        if (outcome != Outcome.COMMITTED) {
            if (hasUnplaced) {
                throw new ValidationException("another instance lands the same files, and a pipe cannot be read again;"
                        + " land the pipe in a run of its own");
            }
            files.forEach(this::delete);
        }
        files.clear();
        moves = new Moves();
        hasUnplaced = false;
        loaded = null;
        return outcome == Outcome.COMMITTED;
    }

    private void delete(LandedFiles unwanted) {
        if (!committer.wasInDoubt()) {
            unwanted.delete();
        }
    }

    private List<RawRecord> takeWaiting() {
        List<RawRecord> taken = waiting;
        waiting = new ArrayList<>();
        waitingBytes = 0;
        counts = new PathStats();
        return taken;
    }

    private static void release(List<RawRecord> written) {
        try {
            for (RawRecord record : written) {
                if (record.refusal() != null && record.refusal().rest() != null) {
                    record.refusal().rest().close();
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Ends the writing, and deletes the files that no commit can have taken. */
    void close() {
        writing.exceptionally(reportedOrMoot -> null).join();
        thread.shutdown();
        files.forEach(this::delete);
        files.clear();
    }
}
