package dev.tidemark.publish.glue;

import dev.tidemark.publish.PublishException;
import dev.tidemark.schema.SchemaPath;
import dev.tidemark.table.CommentPlan;
import dev.tidemark.table.GlueLimits;
import dev.tidemark.table.LakeTable.Partition;
import dev.tidemark.table.PartitionKey;
import dev.tidemark.table.SerDe;
import dev.tidemark.table.StorageFormat;
import dev.tidemark.table.StoredTypes;
import dev.tidemark.table.TableAdapter;
import dev.tidemark.table.TableName;
import dev.tidemark.table.TableState;
import dev.tidemark.table.TableStep.ChangeColumns;
import dev.tidemark.text.JsonText;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.glue.model.Column;
import software.amazon.awssdk.services.glue.model.ResourceNumberLimitExceededException;
import software.amazon.awssdk.services.glue.model.StorageDescriptor;
import software.amazon.awssdk.services.glue.model.Table;
import software.amazon.awssdk.services.glue.model.TableInput;
import software.amazon.awssdk.services.glue.model.UpdateTableRequest;

/**
 * A table as Glue returned it. Glue replaces a table whole, so each change sends it all back, with the id of the version
 * that was read: an edit made since then fails the change, and is not undone.
 *
 * <p>Each partition has its own copy of the columns and the SerDe, and Athena fails where they differ from the table's.
 * Glue cannot change them with the table. So the table changes first and gets {@link #STALE_PROPERTY}, which goes once
 * every partition has followed. Whoever finds it there finishes the work.
 */
final class GlueTable implements TableAdapter.OverFolder<PublishException> {
    /** Its value says what the partitions have yet to get. */
    static final String STALE_PROPERTY = "tidemark.stale.partitions";

    private static final String COLUMNS = "columns";
    private static final String COLUMNS_AND_FORMAT = "columns,format";
    private static final String COMMENT_PROPERTY = "comment";
    private static final Pattern TABLE_FORMAT = Pattern.compile("(?i)iceberg|delta|hudi");

    private final GlueApi api;
    private final TableName name;
    private final Table table;
    private final StorageDescriptor storage;
    private final TableState state;
    private final GluePartitions partitions;
    private List<Partition> listed = List.of();

    GlueTable(GlueApi api, TableName name, Table table) {
        this.api = api;
        this.name = name;
        this.table = table;
        storage = Descriptors.orEmpty(table.storageDescriptor());
        partitions = new GluePartitions(api, name, storage, table.parameters());
        List<dev.tidemark.column.Column> columns = storage.columns().stream()
                .map(field -> new dev.tidemark.column.Column(field.name(), StoredTypes.parse(typeOf(field))))
                .toList();
        Map<SchemaPath, String> comments = new LinkedHashMap<>();
        Stream.concat(storage.columns().stream(), table.partitionKeys().stream())
                .filter(field -> field.comment() != null)
                .forEach(field -> comments.put(place(field), field.comment()));
        // A SerDe is given the table's properties over its own.
        Map<String, String> parameters = new HashMap<>(Descriptors.serdeParametersOf(storage));
        parameters.putAll(table.parameters());
        String library = Descriptors.libraryOf(storage);
        state = new TableState(
                columns,
                table.partitionKeys().stream()
                        .map(key -> new PartitionKey(key.name(), typeOf(key).toLowerCase(Locale.ROOT)))
                        .toList(),
                storage.location() == null || storage.location().isEmpty() ? null : storage.location(),
                table.parameters(),
                comments,
                library.equals(SerDe.DELIMITED)
                        && columns.contains(TableState.WHOLE_RECORD)
                        && !parameters.containsKey("field.delim"),
                library.equals(OpenXMappings.SERDE)
                        ? new AthenaDialect(OpenXMappings.of(parameters))
                        : AthenaDialect.BY_NAME);
    }

    static Optional<GlueTable> load(GlueApi api, TableName name) throws PublishException {
        return api.find(
                "GetTable",
                glue -> new GlueTable(
                        api,
                        name,
                        glue.getTable(get -> get.catalogId(api.catalogId)
                                        .databaseName(name.database())
                                        .name(name.table()))
                                .table()));
    }

    static Column field(dev.tidemark.column.Column column) {
        return Column.builder()
                .name(column.name())
                .type(StoredTypes.format(column.type()))
                .build();
    }

    @Override
    public TableState state() {
        return state;
    }

    @Override
    public Optional<String> obstacle(@Nullable StorageFormat crawled) {
        String type = Objects.requireNonNullElse(table.tableType(), "");
        if (type.contains("VIEW") || table.viewDefinition() != null) {
            return Optional.of("it is a view");
        }
        if (table.targetTable() != null || table.federatedTable() != null) {
            return Optional.of("it is a link to another catalog's table");
        }
        Matcher tableFormat = TABLE_FORMAT.matcher(table.parameters().get("table_type") + " "
                + table.parameters().get("spark.sql.sources.provider") + " " + storage.inputFormat());
        if (tableFormat.find()) {
            return Optional.of("its columns are kept by " + tableFormat.group().toLowerCase(Locale.ROOT));
        }
        if (type.equals("GOVERNED")) {
            return Optional.of("it is governed by Lake Formation, which keeps its files");
        }
        if (storage.schemaReference() != null) {
            return Optional.of("its columns come from the Glue Schema Registry");
        }
        // Files of another format keep types or positions, which a change of columns could make unreadable.
        String wanted = Objects.requireNonNullElse(crawled, StorageFormat.JSON).name();
        String library = Descriptors.libraryOf(storage);
        Optional<String> format =
                state.wholeRecords() ? Optional.of(StorageFormat.JSON.name()) : SerDe.formatOf(library);
        return format.equals(Optional.of(wanted))
                ? Optional.empty()
                : Optional.of(
                        "its SerDe " + JsonText.quote(library) + " does not read " + wanted.toUpperCase(Locale.ROOT));
    }

    @Override
    public void setProperties(Map<String, String> properties) throws PublishException {
        update(input().parameters(parametersWith(properties)), false);
    }

    @Override
    public Optional<String> changeComments(CommentPlan plan) throws PublishException {
        Function<List<Column>, List<Column>> commented = fields -> fields.stream()
                .map(field -> Optional.ofNullable(plan.changes().get(place(field)))
                        .map(text -> field.toBuilder()
                                .comment(text.isEmpty() ? null : text)
                                .build())
                        .orElse(field))
                .toList();
        TableInput.Builder input = input().parameters(parametersWith(plan.ofProperties()))
                .partitionKeys(commented.apply(table.partitionKeys()))
                .storageDescriptor(storage.toBuilder()
                        .columns(commented.apply(storage.columns()))
                        .build());
        // Athena shows the comment, and Glue's console the description, which is left alone if a person wrote it.
        String comment = plan.changes().get(SchemaPath.root());
        String description = Objects.requireNonNullElse(table.description(), "");
        if (comment != null
                && (description.isEmpty()
                        || description.equals(description(table.parameters().getOrDefault(COMMENT_PROPERTY, ""))))) {
            input.description(comment.isEmpty() ? null : description(comment));
        }
        try {
            update(input, false);
            return Optional.empty();
        } catch (PublishException e) {
            if (!e.isRefusal()) {
                throw e;
            }
            return Optional.of(String.valueOf(e.getMessage()));
        }
    }

    @Override
    public List<String> changeColumns(ChangeColumns change) throws PublishException {
        List<Column> columns = new ArrayList<>(storage.columns());
        for (int place : change.retyped()) {
            String type = StoredTypes.format(change.after().get(place).type());
            columns.set(place, columns.get(place).toBuilder().type(type).build());
        }
        change.added().forEach(column -> columns.add(field(column)));
        StorageDescriptor changed = Descriptors.withSerDeParameters(
                storage.toBuilder().columns(columns).build(),
                change.table().dialect().mappingsOf(change.after()));
        cascade(changed, table.parameters(), table.parameters().getOrDefault(STALE_PROPERTY, COLUMNS));
        return List.of();
    }

    @Override
    public Optional<String> changeFormat(StorageFormat format) throws PublishException {
        SerDe serde = SerDe.of(format, SerDe.ofLines(Descriptors.libraryOf(storage), Map.of()))
                .orElseThrow();
        cascade(
                Descriptors.withSerDe(storage, serde),
                Descriptors.withFormatKeys(table.parameters(), serde.tableProperties()),
                COLUMNS_AND_FORMAT);
        return Optional.empty();
    }

    private void cascade(StorageDescriptor changed, Map<String, String> parameters, String stale)
            throws PublishException {
        Map<String, String> marked = new HashMap<>(parameters);
        if (!state.keys().isEmpty()) {
            marked.put(STALE_PROPERTY, stale);
        }
        update(input().storageDescriptor(changed).parameters(marked), true);
        if (!state.keys().isEmpty()) {
            Optional<GlueTable> updated = load(api, name);
            if (updated.isPresent()) {
                updated.get().updatePartitions();
            }
        }
    }

    @Override
    public boolean hasStalePartitions() {
        return table.parameters().containsKey(STALE_PROPERTY);
    }

    @Override
    public void updatePartitions() throws PublishException {
        String stale = table.parameters().get(STALE_PROPERTY);
        if (stale == null) {
            return;
        }
        partitions.follow(stale.equals(COLUMNS_AND_FORMAT));
        try {
            setProperties(Map.of(STALE_PROPERTY, ""));
        } catch (PublishException e) {
            // A rival may have made a later change, finished it, and then had its partitions overwritten from here.
            Optional<GlueTable> now = GlueFailures.isLostRace(e) ? load(api, name) : Optional.empty();
            if (now.isPresent() && !now.get().hasStalePartitions()) {
                now.get().setProperties(Map.of(STALE_PROPERTY, stale));
            }
            throw e;
        }
    }

    @Override
    public List<String> partitionNames() throws PublishException {
        listed = partitions.list();
        return listed.stream()
                .map(partition -> PartitionKey.nameOf(state.keys(), partition.values()))
                .toList();
    }

    /** Glue lists no names without their locations, so these came with the names. */
    @Override
    public List<Partition> partitions(List<String> names) {
        return listed;
    }

    @Override
    public void addPartitions(List<Partition> added) throws PublishException {
        partitions.add(added);
    }

    @Override
    public void dropPartitions(List<Partition> dropped) throws PublishException {
        partitions.drop(dropped);
    }

    /** Glue deletes no file, and removes the table's partitions and versions in its own time. */
    @Override
    public Optional<String> unregister() throws PublishException {
        api.find(
                "DeleteTable",
                glue -> glue.deleteTable(delete -> delete.catalogId(api.catalogId)
                        .databaseName(name.database())
                        .name(name.table())));
        return Optional.empty();
    }

    /** Has every field that a table without an {@link #obstacle} can have, since Glue clears those that are left out. */
    private TableInput.Builder input() {
        return TableInput.builder()
                .name(table.name())
                .description(table.description())
                .owner(table.owner())
                .lastAccessTime(table.lastAccessTime())
                .lastAnalyzedTime(table.lastAnalyzedTime())
                .retention(table.retention())
                .storageDescriptor(table.storageDescriptor())
                .partitionKeys(table.partitionKeys())
                .viewOriginalText(table.viewOriginalText())
                .viewExpandedText(table.viewExpandedText())
                .tableType(table.tableType())
                .parameters(table.parameters());
    }

    /** @param archives whether Glue should keep the old version, which counts against a quota */
    private void update(TableInput.Builder input, boolean archives) throws PublishException {
        UpdateTableRequest request = UpdateTableRequest.builder()
                .catalogId(api.catalogId)
                .databaseName(name.database())
                .tableInput(input.build())
                .versionId(table.versionId())
                .skipArchive(!archives)
                .build();
        try {
            api.call("UpdateTable", glue -> glue.updateTable(request));
        } catch (PublishException e) {
            if (!archives || !(e.getCause() instanceof ResourceNumberLimitExceededException)) {
                throw e;
            }
            update(input, false);
        }
    }

    private Map<String, String> parametersWith(Map<String, String> changes) {
        Map<String, String> parameters = new HashMap<>(table.parameters());
        changes.forEach((key, value) -> parameters.compute(key, (same, old) -> value.isEmpty() ? null : value));
        return parameters;
    }

    private static String description(String comment) {
        return comment.length() <= GlueLimits.DESCRIPTION_CHARS
                ? comment
                : comment.substring(0, comment.offsetByCodePoints(GlueLimits.DESCRIPTION_CHARS + 1, -1));
    }

    private static String typeOf(Column field) {
        return Objects.requireNonNullElse(field.type(), "");
    }

    private static SchemaPath place(Column field) {
        return SchemaPath.root().field(field.name());
    }
}
