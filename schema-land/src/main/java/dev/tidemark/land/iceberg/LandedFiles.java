package dev.tidemark.land.iceberg;

import dev.tidemark.counts.Hints;
import dev.tidemark.land.iceberg.Partitioner.Row;
import dev.tidemark.land.internal.parquet.RecordClock;
import dev.tidemark.land.internal.parquet.RecordWriter;
import dev.tidemark.land.internal.parquet.RejectWriter;
import dev.tidemark.land.internal.parquet.RejectedText;
import dev.tidemark.land.internal.shred.RecordHeap;
import dev.tidemark.land.internal.shred.Rescues;
import dev.tidemark.land.internal.shred.Target;
import dev.tidemark.monitor.RawRecord;
import dev.tidemark.monitor.RawRecord.Refusal;
import dev.tidemark.profile.RejectReason;
import dev.tidemark.profile.Rejection;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.iceberg.ContentFileParser;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.exceptions.ValidationException;
import org.jspecify.annotations.Nullable;

/** The uncommitted files of one layout of a table, and those of the records that are not rows. Not thread-safe. */
final class LandedFiles {
    private static final String LACKS_VALUE = "lacks a required column";

    private final TableCommitter committer;
    private final long fileBytes;
    private final Partitioner partitioner;
    private final PartitionedFiles<RecordWriter> rows;
    private final List<Rescues.Count> rescued = new ArrayList<>();
    private @Nullable Rejects rejects;
    private long refusedRecords;
    private long newestMicros = Long.MIN_VALUE;

    private record Rejects(TableMetadata table, PartitionedFiles<RejectWriter> files, Partitioner partitioner) {}

    LandedFiles(TableCommitter committer, TableMetadata metadata, TableLayout layout, Hints hints, long fileBytes) {
        this.fileBytes = fileBytes;
        this.committer = committer;
        Target target = layout.target(hints);
        this.partitioner = new Partitioner(metadata.spec(), layout, target.anyAsText());
        this.rows = new PartitionedFiles<>(
                committer.table(),
                metadata,
                layout.schema(),
                fileBytes,
                (file, rowGroupBytes) -> new RecordWriter(target, file, rowGroupBytes),
                writer -> rescued.addAll(writer.rescued()));
    }

    void write(List<RawRecord> records, RecordClock clock) {
        List<Row> valid = new ArrayList<>(records.size());
        List<Row> refused = new ArrayList<>();
        for (RawRecord read : records) {
            RawRecord record = refusedIfOutsized(read);
            long micros = record.timeMillis() * 1000;
            if (record.refusal() == null) {
                valid.add(new Row(record, clock.micros(record.bytes(), record.from(), micros)));
            } else {
                refused.add(new Row(record, micros));
            }
        }
        IdentityHashMap<Row, String> lacking = new IdentityHashMap<>();
        partitioner
                .group(valid)
                .forEach((partition, ofPartition) -> rows.write(partition, ofPartition, (writer, row) -> {
                    RawRecord record = row.record();
                    String refusal =
                            writer.write(record.bytes(), record.from(), record.to(), record.place(), row.micros());
                    if (refusal != null) {
                        refused.add(row);
                        lacking.put(row, refusal);
                    } else {
                        newestMicros = Math.max(newestMicros, row.micros());
                    }
                    return record.heapBytes();
                }));
        if (!refused.isEmpty()) {
            refusedRecords += refused.size();
            Rejects own = rejects();
            own.partitioner()
                    .group(refused)
                    .forEach((partition, ofPartition) -> own.files()
                            .write(
                                    partition,
                                    ofPartition,
                                    (writer, row) -> reject(writer, row, lacking.getOrDefault(row, ""))));
        }
    }

    /** Such a record would otherwise end every run at the same place. */
    private static RawRecord refusedIfOutsized(RawRecord record) {
        String detail =
                record.refusal() == null ? RecordHeap.refusal(record.bytes(), record.from(), record.to()) : null;
        return detail == null
                ? record
                : new RawRecord(
                        record.bytes(),
                        record.from(),
                        record.to(),
                        record.place(),
                        record.timeMillis(),
                        new Refusal(RejectReason.TOO_LARGE, detail, null));
    }

    private static int reject(RejectWriter writer, Row row, String lacking) {
        RawRecord record = row.record();
        Refusal refusal = record.refusal();
        if (refusal == null || refusal.reason() == null) {
            writer.write(
                    record.bytes(),
                    record.from(),
                    record.to(),
                    refusal == null ? LACKS_VALUE : RejectWriter.BREAKS_CONTRACT,
                    refusal == null ? lacking : refusal.detail(),
                    record.place(),
                    row.micros());
            return record.heapBytes();
        }
        try (RejectedText text = new RejectedText()) {
            text.add(record.bytes(), record.from(), record.to());
            if (refusal.rest() != null) {
                ByteBuffer part = ByteBuffer.allocate(1 << 20);
                for (long at = 0; refusal.rest().read(part.clear(), at) > 0; at += part.position()) {
                    text.add(part.array(), 0, part.position());
                }
            }
            writer.write(text, new Rejection(refusal.reason(), record.place(), refusal.detail(), 0), row.micros());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return record.heapBytes();
    }

    private Rejects rejects() {
        if (rejects == null) {
            TableOperations table = committer.rejectsTable();
            TableMetadata metadata = table.current();
            TableLayout layout = TableLayout.of(metadata);
            if (layout.isPartitionedByData()) {
                throw new ValidationException(
                        "the table of its rejected records can be partitioned only by _time or _source");
            }
            rejects = new Rejects(
                    metadata,
                    new PartitionedFiles<>(
                            table,
                            metadata,
                            metadata.schema(),
                            fileBytes,
                            (file, rowGroupBytes) -> new RejectWriter(metadata.schema(), file, rowGroupBytes / 4),
                            writer -> {}),
                    new Partitioner(metadata.spec(), layout, Set.of()));
        }
        return rejects;
    }

    /** Returns the latest time of a row. */
    Optional<Instant> newest() {
        return newestMicros == Long.MIN_VALUE
                ? Optional.empty()
                : Optional.of(Instant.ofEpochMilli(Math.floorDiv(newestMicros, 1000)));
    }

    long refused() {
        return refusedRecords;
    }

    int count() {
        return rows.count() + (rejects == null ? 0 : rejects.files().count());
    }

    /** Closes the files of rows, and returns them. */
    List<DataFile> finishRows() {
        return rows.finish();
    }

    /** Closes the files of rejected records, and returns them. */
    Ledger.Owed finishRejects() {
        if (rejects == null) {
            return Ledger.Owed.NOTHING;
        }
        TableMetadata table = rejects.table();
        return new Ledger.Owed(
                table.uuid(),
                rejects.files().finish().stream()
                        .map(file -> StoredJson.parse(
                                ContentFileParser.toJson(file.copyWithoutStats(), table.spec()), Ledger.COMMIT))
                        .toList());
    }

    /** Returns the rescued values of the closed files. */
    List<Rescues.Count> rescued() {
        return rescued;
    }

    void delete() {
        rows.delete();
        if (rejects != null) {
            rejects.files().delete();
        }
    }
}
