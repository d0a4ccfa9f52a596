package dev.tidemark.land.iceberg;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.NotFoundException;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.LocationProvider;

/**
 * Builds the metadata of an append without committing it. Iceberg's own commit would retry on top of a rival's, with no
 * chance to check that the rival has not added the same rows.
 */
final class StagedAppend implements TableOperations {
    private final TableOperations table;
    private TableMetadata staged;

    private StagedAppend(TableOperations table, TableMetadata base) {
        this.table = table;
        this.staged = base;
    }

    /** Writes the manifests, and returns the metadata with one more snapshot. */
    static TableMetadata of(
            TableOperations table, TableMetadata base, List<DataFile> files, Map<String, String> summary) {
        String baseLocation = table.current().metadataFileLocation();
        StagedAppend staging = new StagedAppend(table, base);
        AppendFiles append = new BaseTable(staging, base.location(), report -> {}).newAppend();
        files.forEach(append::appendFile);
        summary.forEach(append::set);
        try {
            append.commit();
        } catch (NotFoundException e) {
            if (table.refresh().metadataFileLocation().equals(baseLocation)) {
                throw e;
            }
            throw new CommitFailedException(e, "the snapshot to append to has been expired meanwhile");
        }
        return staging.staged;
    }

    /** Deletes the manifests of a snapshot that is sure never to be committed. */
    static void discard(Snapshot snapshot, FileIO io) {
        snapshot.allManifests(io).stream()
                .filter(manifest -> Objects.equals(manifest.snapshotId(), snapshot.snapshotId()))
                .forEach(manifest -> io.deleteFile(manifest.path()));
        io.deleteFile(snapshot.manifestListLocation());
    }

    @Override
    public TableMetadata current() {
        return staged;
    }

    @Override
    public TableMetadata refresh() {
        return staged;
    }

    @Override
    public void commit(TableMetadata base, TableMetadata next) {
        staged = next;
    }

    @Override
    public FileIO io() {
        return table.io();
    }

    @Override
    public String metadataFileLocation(String fileName) {
        return table.metadataFileLocation(fileName);
    }

    @Override
    public LocationProvider locationProvider() {
        return table.locationProvider();
    }
}
