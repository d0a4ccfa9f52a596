package dev.tidemark.land.iceberg;

import static java.util.Objects.requireNonNull;

import dev.tidemark.note.Note;
import dev.tidemark.schema.SchemaPath;
import java.security.SecureRandom;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.iceberg.ContentFileParser;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.ValidationException;
import org.apache.iceberg.io.FileIO;
import org.jspecify.annotations.Nullable;

/**
 * Commits rows together with their positions, only if those follow on from the table's.
 *
 * <p>The check and the commit are atomic, because the catalog refuses a commit whose base is no longer current. A REST
 * catalog compares snapshots and not properties, so a commit that moves a position always adds a snapshot. No catalog
 * can be relied on to commit two tables at once. So the files of rejected records are named in the main commit, and
 * whoever sees them there next adds them to their own table, which notes that it has them. Not thread-safe.
 */
final class TableCommitter {
    private static final String APPLIED = "tidemark.applied";

    enum Outcome {
        COMMITTED,
        /** A rival has committed some of the same records. */
        OVERTAKEN,
        /** The new columns were planned for a schema that has changed since, so their ids may be taken. */
        SCHEMA_MOVED
    }

    /**
     * What to commit.
     *
     * @param planned the layout that the table had when {@code layout} was planned
     */
    record Request(
            List<DataFile> files,
            Ledger.Owed rejects,
            Moves moves,
            TableLayout planned,
            TableLayout layout,
            Map<SchemaPath, Note> notes) {}

    private final Tables tables;
    private final IcebergDialect dialect;
    private final Retries retries;
    private final SnapshotExpiry expiry;
    private final String writer = Long.toUnsignedString(new SecureRandom().nextLong(), Character.MAX_RADIX);
    private @Nullable TableOperations table;
    private Map<String, String> positions = Map.of();
    private long commits;
    private long rejectsApplied;
    private boolean inDoubt;
    private boolean unanswered;

    /** The snapshot of a try that the catalog said it refused. Its answer can be wrong if the request was sent twice. */
    private @Nullable Snapshot refused;

    TableCommitter(Tables tables, IcebergDialect dialect, Retries retries, SnapshotExpiry expiry) {
        this.dialect = dialect;
        this.expiry = expiry;
        this.tables = tables;
        this.retries = retries;
    }

    /** Returns the table, which is created if need be. */
    TableOperations table() {
        if (table == null) {
            table = retries.call(tables::findOrCreate);
        }
        return table;
    }

    boolean hasTable() {
        return table != null;
    }

    TableOperations rejectsTable() {
        return retries.call(tables::findOrCreateRejects);
    }

    /** Returns the positions as they were last seen. */
    Map<String, String> positions() {
        return positions;
    }

    /** Reads the table anew, if there is one, and finishes what its last commit left to do. */
    Optional<TableMetadata> refresh() {
        return retries.call(() -> {
            table = table == null ? tables.find().orElse(null) : tables.reload(table);
            Optional<TableMetadata> metadata = Optional.ofNullable(table).map(TableOperations::current);
            metadata.ifPresent(found -> {
                settle(Ledger.of(found));
                VersionHint.update(requireNonNull(table));
            });
            return metadata;
        });
    }

    /** Returns whether the last request may be in the table though that was not confirmed. Its files must then stay. */
    boolean wasInDoubt() {
        return inDoubt || unanswered;
    }

    Outcome commit(Request request) {
        commits++;
        inDoubt = false;
        refused = null;
        TableOperations operations = table();
        unanswered = true;
        Outcome outcome = retries.call(() -> {
            Outcome tried = tryCommit(operations, request);
            if (tried == Outcome.COMMITTED) {
                VersionHint.update(operations);
                expiry.consider(tables.name(), operations.current());
            }
            return tried;
        });
        unanswered = false;
        inDoubt &= outcome != Outcome.COMMITTED;
        return outcome;
    }

    private Outcome tryCommit(TableOperations operations, Request request) {
        TableMetadata base = operations.refresh();
        Ledger ledger = Ledger.of(base);
        settle(ledger);
        if (ledger.hasTaken(writer, commits)) {
            return Outcome.COMMITTED;
        }
        Snapshot lost = refused;
        refused = null;
        if (lost != null) {
            StagedAppend.discard(lost, operations.io());
        }
        if (!request.moves().follow(ledger.positions())) {
            return Outcome.OVERTAKEN;
        }
        boolean current = TableLayout.of(base).hasSchemaOf(request.planned());
        if (!current && !request.layout().hasSchemaOf(request.planned())) {
            return Outcome.SCHEMA_MOVED;
        }
        requireFiles(request.files().stream().map(DataFile::location), operations.io());
        if (!request.rejects().files().isEmpty()) {
            tables.findRejects()
                    .ifPresent(rejects -> requireFiles(request.rejects().locations(), rejects.io()));
        }
        TableMetadata.Builder evolved = TableMetadata.buildFrom(base);
        if (current) {
            evolved.setCurrentSchema(request.layout().schema(), request.layout().lastColumnId())
                    .setProperties(Map.of(TableLayout.PROPERTY, request.layout().property()));
        }
        TableMetadata appended = StagedAppend.of(
                operations,
                ColumnDocs.apply(evolved.build(), request.notes(), dialect),
                request.files(),
                ledger.summaryOf(request.moves().to()));
        Ledger next = ledger.next(request.moves().to(), writer, commits, request.rejects());
        Snapshot snapshot = appended.currentSnapshot();
        try {
            operations.commit(
                    base,
                    TableMetadata.buildFrom(appended)
                            .setProperties(next.toProperties(snapshot.snapshotId()))
                            .build());
        } catch (CommitFailedException e) {
            refused = snapshot;
            throw e;
        } catch (RuntimeException e) {
            inDoubt = true;
            throw e;
        }
        settle(Ledger.of(operations.current()));
        return Outcome.COMMITTED;
    }

    /** To a removal of orphan files, those of an instance that has stalled for days look like any others. */
    private static void requireFiles(Stream<String> locations, FileIO io) {
        locations
                .filter(location -> !io.newInputFile(location).exists())
                .findAny()
                .ifPresent(location -> {
                    throw new ValidationException(
                            "%s was deleted before it was committed; run again, and its records are read again",
                            location);
                });
    }

    /** Brings the docs of an existing table in line with the notes. */
    void document(Map<SchemaPath, Note> notes) {
        TableOperations operations = table;
        if (operations != null) {
            retries.call(() -> {
                TableMetadata base = operations.refresh();
                TableMetadata documented = ColumnDocs.apply(base, notes, dialect);
                if (!documented.changes().isEmpty()) {
                    operations.commit(base, documented);
                    VersionHint.update(operations);
                }
                return documented;
            });
        }
    }

    private void settle(Ledger ledger) {
        positions = ledger.positions();
        if (!ledger.rejects().files().isEmpty() && ledger.number() != rejectsApplied) {
            tables.findRejects()
                    .filter(rejects ->
                            ledger.rejects().table().equals(rejects.current().uuid()))
                    .ifPresent(rejects -> addRejects(rejects, ledger));
            rejectsApplied = ledger.number();
        }
    }

    private void addRejects(TableOperations rejects, Ledger ledger) {
        TableMetadata base = rejects.current();
        if (base.propertyAsLong(APPLIED, 0) < ledger.number()) {
            List<DataFile> files = ledger.rejects().files().stream()
                    .map(json -> (DataFile) ContentFileParser.fromJson(json, base.specsById()))
                    .toList();
            rejects.commit(
                    base,
                    TableMetadata.buildFrom(StagedAppend.of(rejects, base, files, Map.of()))
                            .setProperties(Map.of(APPLIED, Long.toString(ledger.number())))
                            .build());
        }
        VersionHint.update(rejects);
        expiry.consider(tables.rejectsName(), rejects.current());
    }
}
