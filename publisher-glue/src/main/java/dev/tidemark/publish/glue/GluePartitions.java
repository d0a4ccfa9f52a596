package dev.tidemark.publish.glue;

import dev.tidemark.publish.PublishException;
import dev.tidemark.table.Batches;
import dev.tidemark.table.LakeTable;
import dev.tidemark.table.SerDe;
import dev.tidemark.table.TableName;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.awscore.exception.AwsServiceException;
import software.amazon.awssdk.services.glue.GlueClient;
import software.amazon.awssdk.services.glue.model.BatchUpdatePartitionRequestEntry;
import software.amazon.awssdk.services.glue.model.Column;
import software.amazon.awssdk.services.glue.model.ErrorDetail;
import software.amazon.awssdk.services.glue.model.GetPartitionsRequest;
import software.amazon.awssdk.services.glue.model.GetPartitionsResponse;
import software.amazon.awssdk.services.glue.model.Partition;
import software.amazon.awssdk.services.glue.model.PartitionError;
import software.amazon.awssdk.services.glue.model.PartitionInput;
import software.amazon.awssdk.services.glue.model.PartitionValueList;
import software.amazon.awssdk.services.glue.model.StorageDescriptor;

/** The partitions of one table, which Glue lists in pages and changes in batches. Any part of a batch can fail alone. */
final class GluePartitions {
    private static final int MOST_LISTED = 1_000;
    private static final int MOST_WRITTEN = 100;
    private static final int MOST_DELETED = 25;

    /** Each partition carries the columns, so a batch of a wide table is kept to about this size. */
    private static final int CHARS_A_CALL = 1_000_000;

    private static final int CHARS_AROUND_A_COLUMN = 25;
    private static final int TRIES = 5;

    /** When so many calls are refused whole, the fault lies in what all partitions share. */
    private static final int MOST_REFUSED_CALLS = 200;

    private final GlueApi api;
    private final TableName name;
    private final StorageDescriptor storage;
    private final Map<String, String> formatProperties;
    private int refusedCalls;

    /** Sends a batch, and returns the failures in it. */
    private interface Batch {
        List<PartitionError> send(GlueClient glue, List<PartitionInput> partitions);
    }

    /** Takes the table's descriptor and properties. */
    GluePartitions(GlueApi api, TableName name, StorageDescriptor storage, Map<String, String> properties) {
        this.api = api;
        this.name = name;
        // Nobody reads the comments of a partition's columns.
        this.storage = storage.toBuilder()
                .columns(storage.columns().stream().map(GluePartitions::bare).toList())
                .build();
        formatProperties = new TreeMap<>(properties);
        formatProperties.keySet().retainAll(SerDe.TABLE_KEYS);
    }

    List<LakeTable.Partition> list() throws PublishException {
        List<LakeTable.Partition> all = new ArrayList<>();
        String token = null;
        do {
            GetPartitionsResponse page = page(token, false);
            for (Partition partition : page.partitions()) {
                String location =
                        Descriptors.orEmpty(partition.storageDescriptor()).location();
                all.add(new LakeTable.Partition(
                        partition.values(), location == null ? "" : location.replaceFirst("/+$", "")));
            }
            token = page.nextToken();
        } while (token != null && !token.isEmpty());
        return all;
    }

    void add(List<LakeTable.Partition> folders) throws PublishException {
        List<PartitionInput> partitions = folders.stream()
                .map(folder -> PartitionInput.builder()
                        .values(folder.values())
                        .parameters(formatProperties)
                        .storageDescriptor(storage.toBuilder()
                                .location(AthenaStorage.location(folder.location()))
                                .build())
                        .build())
                .toList();
        send(
                "BatchCreatePartition",
                Batches.of(partitions, batchSize()),
                "AlreadyExistsException",
                (glue, batch) -> glue.batchCreatePartition(create -> create.catalogId(api.catalogId)
                                .databaseName(name.database())
                                .tableName(name.table())
                                .partitionInputList(batch))
                        .errors());
    }

    void drop(List<LakeTable.Partition> folders) throws PublishException {
        List<PartitionInput> partitions = folders.stream()
                .map(folder -> PartitionInput.builder().values(folder.values()).build())
                .toList();
        send(
                "BatchDeletePartition",
                Batches.of(partitions, MOST_DELETED),
                "EntityNotFoundException",
                (glue, batch) -> glue.batchDeletePartition(delete -> delete.catalogId(api.catalogId)
                                .databaseName(name.database())
                                .tableName(name.table())
                                .partitionsToDelete(batch.stream()
                                        .map(gone -> PartitionValueList.builder()
                                                .values(gone.values())
                                                .build())
                                        .toList()))
                        .errors());
    }

    /** Gives each partition the table's columns and their mappings, and if asked its whole SerDe. A page at a time. */
    void follow(boolean withFormat) throws PublishException {
        String token = null;
        do {
            GetPartitionsResponse page = page(token, true);
            List<PartitionInput> changed = page.partitions().stream()
                    .flatMap(partition -> following(partition, withFormat).stream())
                    .toList();
            send("BatchUpdatePartition", Batches.of(changed, batchSize()), "EntityNotFoundException", this::update);
            token = page.nextToken();
        } while (token != null && !token.isEmpty());
    }

    /** Returns nothing for one that is like the table already, or that someone has converted to another format. */
    private Optional<PartitionInput> following(Partition partition, boolean withFormat) {
        StorageDescriptor own = Descriptors.orEmpty(partition.storageDescriptor());
        String library = Descriptors.libraryOf(storage);
        if (!SerDe.formatOf(Descriptors.libraryOf(own)).equals(SerDe.formatOf(library))) {
            return Optional.empty();
        }
        Map<String, String> serdeParameters = new TreeMap<>(Descriptors.serdeParametersOf(storage));
        StorageDescriptor wanted = own.toBuilder().columns(storage.columns()).build();
        Map<String, String> parameters = partition.parameters();
        if (withFormat) {
            wanted = Descriptors.withSerDe(
                    wanted,
                    new SerDe(library, storage.inputFormat(), storage.outputFormat(), serdeParameters, Map.of()));
            parameters = Descriptors.withFormatKeys(parameters, formatProperties);
        } else {
            serdeParameters.keySet().removeIf(key -> !key.startsWith(OpenXMappings.PREFIX));
            wanted = Descriptors.withSerDeParameters(wanted, serdeParameters);
        }
        return wanted.equals(own) && parameters.equals(partition.parameters())
                ? Optional.empty()
                : Optional.of(PartitionInput.builder()
                        .values(partition.values())
                        .lastAccessTime(partition.lastAccessTime())
                        .lastAnalyzedTime(partition.lastAnalyzedTime())
                        .parameters(parameters)
                        .storageDescriptor(wanted)
                        .build());
    }

    private List<PartitionError> update(GlueClient glue, List<PartitionInput> batch) {
        List<BatchUpdatePartitionRequestEntry> entries = batch.stream()
                .map(partition -> BatchUpdatePartitionRequestEntry.builder()
                        .partitionValueList(partition.values())
                        .partitionInput(partition)
                        .build())
                .toList();
        return glue
                .batchUpdatePartition(update -> update.catalogId(api.catalogId)
                        .databaseName(name.database())
                        .tableName(name.table())
                        .entries(entries))
                .errors()
                .stream()
                .map(failure -> PartitionError.builder()
                        .partitionValues(failure.partitionValueList())
                        .errorDetail(failure.errorDetail())
                        .build())
                .toList();
    }

    private GetPartitionsResponse page(@Nullable String token, boolean withColumns) throws PublishException {
        GetPartitionsRequest request = GetPartitionsRequest.builder()
                .catalogId(api.catalogId)
                .databaseName(name.database())
                .tableName(name.table())
                .excludeColumnSchema(!withColumns)
                .maxResults(withColumns ? batchSize() : MOST_LISTED)
                .nextToken(token)
                .build();
        return api.call("GetPartitions", glue -> glue.getPartitions(request));
    }

    /**
     * Sends each batch, and then again whatever failed in it. A partition that Glue rejects holds up no other.
     *
     * @param done the code of the error which says that there was nothing to do
     */
    private void send(String action, List<List<PartitionInput>> batches, String done, Batch call)
            throws PublishException {
        List<PartitionError> rejected = new ArrayList<>();
        for (List<PartitionInput> batch : batches) {
            List<PartitionInput> left = batch;
            for (int tried = 1; ; tried++) {
                List<PartitionInput> sent = left;
                List<PartitionError> failed = new ArrayList<>();
                for (PartitionError error : errorsOf(action, sent, call)) {
                    if (!codeOf(error).equals(done)) {
                        (GlueFailures.isInvalidInput(codeOf(error)) ? rejected : failed).add(error);
                    }
                }
                if (failed.isEmpty()) {
                    break;
                }
                Set<List<String>> values =
                        failed.stream().map(PartitionError::partitionValues).collect(Collectors.toSet());
                left = sent.stream()
                        .filter(partition -> values.contains(partition.values()))
                        .toList();
                if (tried == TRIES || left.isEmpty()) {
                    throw PublishException.retry(describe("Glue's " + action + " failed for", failed), null);
                }
                GlueApi.backOff(tried);
            }
        }
        if (!rejected.isEmpty()) {
            throw PublishException.refused(describe("Glue refused " + action + " for", rejected), null);
        }
    }

    /**
     * Sends a batch. Glue checks the lengths and characters of a whole request first, and refuses it for one bad
     * partition, so a refused batch is halved until that one stands alone.
     */
    private List<PartitionError> errorsOf(String action, List<PartitionInput> batch, Batch call)
            throws PublishException {
        try {
            return api.call(action, glue -> call.send(glue, batch));
        } catch (PublishException e) {
            if (!e.isRefusal()
                    || !(e.getCause() instanceof AwsServiceException answer)
                    || ++refusedCalls > MOST_REFUSED_CALLS) {
                throw e;
            }
            if (batch.size() == 1) {
                return List.of(PartitionError.builder()
                        .partitionValues(batch.get(0).values())
                        .errorDetail(detail -> detail.errorCode(
                                        answer.awsErrorDetails().errorCode())
                                .errorMessage(answer.awsErrorDetails().errorMessage()))
                        .build());
            }
            List<PartitionError> errors = new ArrayList<>();
            for (List<PartitionInput> half : Batches.of(batch, (batch.size() + 1) / 2)) {
                errors.addAll(errorsOf(action, half, call));
            }
            return errors;
        }
    }

    private String describe(String lead, List<PartitionError> errors) {
        PartitionError first = errors.get(0);
        String said = Optional.ofNullable(first.errorDetail())
                .map(ErrorDetail::errorMessage)
                .orElse("");
        return api.shown(lead + " the partition "
                + GlueFailures.shortened(first.partitionValues().toString()) + " of " + name
                + (errors.size() > 1 ? " and " + (errors.size() - 1) + " more" : "") + ": " + codeOf(first) + " "
                + GlueFailures.shortened(api.shown(said)));
    }

    private int batchSize() {
        long chars = Descriptors.serdeParametersOf(storage).toString().length()
                + formatProperties.toString().length()
                + storage.columns().stream()
                        .mapToLong(column -> (column.name() + column.type()).length() + CHARS_AROUND_A_COLUMN)
                        .sum();
        return (int) Math.max(1, Math.min(MOST_WRITTEN, CHARS_A_CALL / chars));
    }

    private static String codeOf(PartitionError error) {
        return Optional.ofNullable(error.errorDetail())
                .map(ErrorDetail::errorCode)
                .orElse("");
    }

    private static Column bare(Column column) {
        return Column.builder().name(column.name()).type(column.type()).build();
    }
}
