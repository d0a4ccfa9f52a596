package dev.tidemark.land.iceberg;

import static java.util.Objects.requireNonNull;

import dev.tidemark.concurrent.Interval;
import dev.tidemark.concurrent.Threads;
import dev.tidemark.export.Warning;
import dev.tidemark.lake.LandedTable;
import dev.tidemark.monitor.RecordSink;
import dev.tidemark.monitor.Slice;
import dev.tidemark.note.Note;
import dev.tidemark.note.TopicNotes;
import dev.tidemark.profile.ReadOptions;
import dev.tidemark.schema.SchemaPath;
import dev.tidemark.settings.SettingException;
import dev.tidemark.settings.Settings;
import dev.tidemark.store.SchemaStore;
import dev.tidemark.store.StoreDamagedException;
import dev.tidemark.store.StoreException;
import dev.tidemark.store.StoreOutcomeUnknownException;
import dev.tidemark.store.StoreUnavailableException;
import dev.tidemark.text.Failures;
import dev.tidemark.text.JsonText;
import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.apache.iceberg.catalog.Catalog;
import org.jspecify.annotations.Nullable;

/**
 * An Iceberg table that takes each record of a source exactly once, and grows its schema for them.
 *
 * <pre>{@code
 * try (IcebergSink table = IcebergSink.open(settings.with("land.table", "shop.orders"), store, listener)) {
 *     source.watch(monitor, table, RecordSource.Until.END);
 * }
 * }</pre>
 *
 * <p>A call waits for the rows before it to be written, so a slow table slows the reading. Every method may throw {@link
 * IcebergException}, and after one has, so do all others.
 */
public final class IcebergSink implements RecordSink, AutoCloseable {
    /** Records with ever new keys must not give warnings without end. */
    private static final int MOST_WARNINGS = 200;

    /** Is told what happens, on any thread. */
    public interface Listener {
        void committed(Landed landed);

        /** Takes a sentence that is safe to print. */
        void warn(String sentence);
    }

    private final Settings settings;
    private final Catalog catalog;
    private final SchemaStore store;
    private final Listener listener;
    private final SnapshotExpiry expiry;
    private final TableCommitter committer;
    private final TableWriter writer;
    private final Interval commits;

    /** For each stream, the positions as its source knows them. Only these tell where its next batch starts. */
    private final Map<String, Map<String, String>> known = new HashMap<>();

    private final Set<String> overtaken = new HashSet<>();
    private final Set<String> topics = new TreeSet<>();
    private final Set<String> warned = new HashSet<>();
    private Map<SchemaPath, Note> notes = Map.of();
    private @Nullable Map<SchemaPath, Note> documented;
    private Runnable beforeCommit = () -> {};
    private BooleanSupplier patient = () -> false;
    private @Nullable Throwable failure;

    /** What has landed that the store has not been told of. */
    private @Nullable LandedTable unreported;

    IcebergSink(Settings settings, Catalog catalog, SchemaStore store, Listener listener) {
        this.settings = settings;
        this.catalog = catalog;
        this.store = store;
        this.listener = listener;
        Retries retries = new Retries(
                () -> patient.getAsBoolean(), outage -> listener.warn(describe(outage, settings) + "; trying again"));
        this.expiry = new SnapshotExpiry(
                catalog,
                (table, refusal) ->
                        listener.warn("Old snapshots of " + table + " stay for now: " + causeOf(refusal, settings)));
        this.committer =
                new TableCommitter(new Tables(catalog, settings), IcebergSettings.dialect(settings), retries, expiry);
        this.writer = new TableWriter(
                committer, settings, () -> beforeCommit.run(), this::readNotes, this::warn, this::report);
        this.commits = new Interval(settings.get(IcebergSettings.COMMIT_INTERVAL));
    }

    /**
     * Connects to the catalog of the table that {@code land.table} names. The table is created when it is first needed.
     *
     * @param store where the notes are, and where the web catalog learns what has landed; it stays the caller's to close
     * @throws SettingException if a setting is wrong
     */
    public static IcebergSink open(Settings settings, SchemaStore store, Listener listener) {
        settings.get(IcebergSettings.TABLE);
        IcebergSettings.tableProperties(settings);
        if (settings.get(ReadOptions.SAMPLE_RATIO) < 1) {
            throw new SettingException("A table takes every record, so it cannot honour "
                    + settings.place(ReadOptions.SAMPLE_RATIO.key()));
        }
        try {
            return new IcebergSink(settings, IcebergCatalogs.open(settings), store, listener);
        } catch (SettingException e) {
            throw e;
        } catch (RuntimeException e) {
            throw new IcebergException(describe(e, settings), e);
        }
    }

    private static String describe(RuntimeException failure, Settings settings) {
        return "Cannot land in " + settings.get(IcebergSettings.TABLE) + ": " + causeOf(failure, settings);
    }

    private static String causeOf(RuntimeException failure, Settings settings) {
        Throwable root = failure;
        while (root.getCause() != null) {
            root = root.getCause();
        }
        String words = Failures.describe(failure);
        String cause = Failures.describe(root);
        return JsonText.printable(settings.redact(
                failure instanceof UncheckedIOException && words.endsWith(String.valueOf(root.getMessage()))
                        ? cause
                        : words.contains(cause) ? words : words + ": " + cause));
    }

    private synchronized <T> T guarded(Supplier<T> work) {
        if (failure == null) {
            try {
                return work.get();
            } catch (StoreException | SettingException | Error e) {
                // A full heap, too, leaves the files and the positions out of step.
                failure = e;
            } catch (RuntimeException e) {
                failure = new IcebergException(describe(e, settings), e);
            }
        }
        throw Threads.unchecked(failure);
    }

    @Override
    public synchronized void start(Runnable beforeEachCommit, BooleanSupplier waits) {
        beforeCommit = beforeEachCommit;
        patient = waits;
    }

    @Override
    public String id() {
        // A table of the first format may have no UUID.
        return guarded(() -> Objects.requireNonNullElse(
                committer.table().current().uuid(), committer.table().current().location()));
    }

    @Override
    public Map<String, String> resume(String stream) {
        return guarded(() -> {
            topics.add(stream);
            commitAll();
            committer.refresh().ifPresent(TableLayout::toWrite);
            overtaken.remove(stream);
            known.put(stream, new HashMap<>(committer.positions()));
            return committer.positions();
        });
    }

    @Override
    public Map<String, String> committed() {
        return guarded(committer::positions);
    }

    @Override
    public boolean isOvertaken(String stream) {
        return guarded(() -> overtaken.contains(stream));
    }

    @Override
    public void add(String stream, List<Slice> slices, Map<String, String> positions, Map<String, String> noted) {
        guarded(() -> {
            if (overtaken.contains(stream) && !positions.isEmpty()) {
                return false;
            }
            if (!overtaken.contains(stream)) {
                writer.moves().add(positions, noted, requireNonNull(known.get(stream), "resume must come first"));
            }
            slices.forEach(slice -> topics.addAll(slice.profiles().keySet()));
            return noteOutcome(writer.add(slices, !positions.isEmpty()));
        });
    }

    @Override
    public void tick() {
        guarded(() -> commits.isOver() && commitAll());
    }

    @Override
    public void commit() {
        guarded(this::commitAll);
    }

    private boolean commitAll() {
        if (!writer.isEmpty()) {
            return noteOutcome(writer.commit());
        }
        if (!readNotes().equals(documented)) {
            committer.document(notes);
            documented = committer.hasTable() ? notes : null;
        }
        return true;
    }

    private boolean noteOutcome(boolean kept) {
        if (!kept) {
            // One file may hold the rows of several streams.
            overtaken.addAll(known.keySet());
        }
        return kept;
    }

    /** Where two topics have a note on one path, that of the first by name is taken. */
    private Map<SchemaPath, Note> readNotes() {
        try {
            Map<SchemaPath, Note> all = new LinkedHashMap<>();
            TopicNotes.topics(store).stream()
                    .filter(topics::contains)
                    .sorted()
                    .forEach(topic -> TopicNotes.of(store, topic).read().forEach(all::putIfAbsent));
            notes = all;
        } catch (StoreUnavailableException | StoreDamagedException e) {
            // Rows must not wait for their docs. The monitor reports the state of the store.
        }
        return notes;
    }

    private void report(Landed landed) {
        if (landed.rows() + landed.rejected() > 0) {
            LandedTable added = new LandedTable(
                    settings.get(IcebergSettings.TABLE),
                    Set.copyOf(topics),
                    Instant.now(),
                    landed.newest(),
                    landed.rows(),
                    landed.rejected(),
                    landed.rescued());
            LandedTable all = unreported == null ? added : unreported.plus(added);
            unreported = null;
            try {
                all.addTo(store);
            } catch (StoreOutcomeUnknownException e) {
                // Adding them again could count them twice.
            } catch (StoreUnavailableException | StoreDamagedException e) {
                // Rows must not wait for their numbers, which go with the next commit's.
                unreported = all;
            }
        }
        listener.committed(landed);
    }

    private void warn(Warning warning) {
        if (warned.size() < MOST_WARNINGS && warned.add(warning.toString())) {
            listener.warn(warning.toString());
        }
    }

    /** Drops what has not been committed. */
    @Override
    public synchronized void close() {
        failure = new IcebergException("The table has been closed");
        writer.close();
        expiry.close();
        try {
            if (catalog instanceof Closeable closeable) {
                closeable.close();
            }
        } catch (IOException e) {
            throw new IcebergException(describe(new UncheckedIOException(e), settings), e);
        }
    }
}
