package dev.tidemark.publish.glue;

import static dev.tidemark.publish.glue.Glue.version;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tidemark.note.Note;
import dev.tidemark.publish.PublishException;
import dev.tidemark.publish.glue.StrictGlue.Answer;
import dev.tidemark.schema.Kind;
import dev.tidemark.schema.Schema;
import dev.tidemark.schema.SchemaPath;
import dev.tidemark.settings.SettingException;
import dev.tidemark.settings.Settings;
import dev.tidemark.store.SchemaVersion;
import dev.tidemark.table.TablePublisher;
import dev.tidemark.testkit.GlueServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import software.amazon.awssdk.core.SdkField;
import software.amazon.awssdk.services.glue.model.Column;
import software.amazon.awssdk.services.glue.model.Partition;
import software.amazon.awssdk.services.glue.model.StorageDescriptor;
import software.amazon.awssdk.services.glue.model.Table;
import software.amazon.awssdk.services.glue.model.TableInput;

class GluePublisherTest {
    private static final String DB = "published";
    private static final String ONE = "{\"id\":1}";
    private static final String TWO = "{\"id\":1.5,\"New-Key\":true}";

    private final StrictGlue glue = new StrictGlue();

    @TempDir
    Path folder;

    @AfterEach
    void stop() {
        glue.close();
    }

    private TablePublisher<?> publisher(Object... more) {
        return Glue.publisher(
                DB, Stream.concat(Stream.of("url", glue.url()), Stream.of(more)).toArray());
    }

    private TablePublisher<?> partitioned(String topic, int days) throws IOException {
        for (int day = 0; day < days; day++) {
            Files.createDirectories(folder.resolve(topic + "/day=" + day));
        }
        return publisher("location", "file:" + folder + "/{topic}", "partitions", "day:int", "prune.partitions", true);
    }

    /** Has the first calls of an action fail. */
    private void failFirst(int times, String action, StrictGlue.Fault fault) {
        AtomicInteger left = new AtomicInteger(times);
        glue.fault = call -> call.action().equals(action) && left.getAndDecrement() > 0 ? fault.on(call) : null;
    }

    /** Fails the partition of one value within a batch, and lets the rest through. */
    private StrictGlue.Fault failing(String value, String code) {
        return call -> {
            boolean creates = call.request().has("PartitionInputList");
            String list = creates ? "PartitionInputList" : "Entries";
            ObjectNode rest = call.request().deepCopy();
            ArrayNode kept = rest.putArray(list);
            ObjectNode answer = StrictGlue.JSON.createObjectNode();
            for (JsonNode item : call.request().get(list)) {
                if (item.findValue("Values").get(0).asText().equals(value)) {
                    ObjectNode error = answer.withArray("Errors").addObject();
                    error.putArray(creates ? "PartitionValues" : "PartitionValueList")
                            .add(value);
                    error.putObject("ErrorDetail").put("ErrorCode", code).put("ErrorMessage", "made up");
                } else {
                    kept.add(item);
                }
            }
            glue.answer(new StrictGlue.Call(call.action(), rest, call.authorization()));
            return new Answer(200, answer);
        };
    }

    private static void assertFails(boolean refusal, ThrowingCallable work, String... words) {
        assertThatExceptionOfType(PublishException.class)
                .isThrownBy(work)
                .withMessageContainingAll(words)
                .matches(failure -> failure.isRefusal() == refusal);
    }

    @Test
    void aNewTableIsOneThatAthenaReads() throws Exception {
        Glue.publisher(
                        "fresh",
                        "url",
                        glue.url(),
                        "location",
                        "s3a://lake/raw/{topic}",
                        "catalog.id",
                        GlueServer.ACCOUNT)
                .publish(version("Web.Clicks", "{\"id\":1,\"page\":{\"tags\":[\"a\"]}}"));

        Table table = Glue.table("fresh", "web_clicks");
        assertThat(table.tableType()).isEqualTo("EXTERNAL_TABLE");
        assertThat(table.parameters())
                .isEqualTo(Map.of("EXTERNAL", "TRUE", "classification", "json", "tidemark.topic", "Web.Clicks"));
        assertThat(table.storageDescriptor().location()).isEqualTo("s3://lake/raw/Web.Clicks/");
        assertThat(table.storageDescriptor().inputFormat()).isEqualTo("org.apache.hadoop.mapred.TextInputFormat");
        assertThat(Glue.columns(table.storageDescriptor()))
                .containsExactly("id bigint", "page struct<tags:array<string>>");
    }

    @Test
    void withoutALocationItIsInTheDatabasesOrIsRefused() throws Exception {
        assertFails(true, () -> publisher("location", "").publish(version("homeless", ONE)), "publisher.glue.location");
        Glue.client()
                .createDatabase(create ->
                        create.databaseInput(input -> input.name("homed").locationUri("s3://lake/db/")));
        Glue.publisher("homed", "location", "").publish(version("t", ONE));
        assertThat(Glue.table("homed", "t").storageDescriptor().location()).isEqualTo("s3://lake/db/t/");
    }

    @Test
    void everyFieldThatAPersonSetSurvivesAChange() throws Exception {
        publisher().publish(version("edited", ONE));
        StorageDescriptor storage = Glue.table(DB, "edited").storageDescriptor().toBuilder()
                .columns(Column.builder()
                        .name("id")
                        .type("bigint")
                        .comment("mine")
                        .parameters(Map.of("pii", "no"))
                        .build())
                .parameters(Map.of("own", "1"))
                .bucketColumns("id")
                .compressed(true)
                .serdeInfo(serde -> serde.serializationLibrary(OpenXMappings.SERDE)
                        .parameters(Map.of("ignore.malformed.json", "true")))
                .build();
        Glue.edit(
                DB,
                "edited",
                table -> table.description("d")
                        .owner("o")
                        .retention(3)
                        .lastAccessTime(Instant.ofEpochSecond(5))
                        .lastAnalyzedTime(Instant.ofEpochSecond(6))
                        .viewOriginalText("v")
                        .viewExpandedText("w")
                        .parameters(Map.of("tidemark.topic", "edited", "team", "x"))
                        .storageDescriptor(storage));
        Table before = Glue.table(DB, "edited");

        publisher().publish(version("edited", ONE, TWO));

        Table after = Glue.table(DB, "edited");
        // A table with one of these is left alone.
        Set<String> others = Set.of("TargetTable", "FederatedTable", "ViewDefinition", "StorageDescriptor");
        assertThat(TableInput.builder().sdkFields().stream()
                        .map(SdkField::memberName)
                        .filter(name -> !others.contains(name)))
                .allSatisfy(name -> assertThat(after.getValueForField(name, Object.class))
                        .as(name)
                        .isPresent()
                        .isEqualTo(before.getValueForField(name, Object.class)));
        assertThat(after.storageDescriptor())
                .isEqualTo(storage.toBuilder()
                        .columns(
                                storage.columns().get(0).toBuilder()
                                        .type("double")
                                        .build(),
                                Column.builder().name("new_key").type("boolean").build())
                        .serdeInfo(storage.serdeInfo().toBuilder()
                                .parameters(Map.of("ignore.malformed.json", "true", "mapping.new_key", "new-key"))
                                .build())
                        .build());
    }

    @Test
    void anEditJustBeforeTheWriteIsKept() throws Exception {
        publisher().publish(version("raced", ONE));
        failFirst(1, "UpdateTable", call -> {
            Glue.edit(DB, "raced", table -> table.description("just now"));
            return null;
        });
        publisher().publish(version("raced", ONE, TWO));

        assertThat(Glue.table(DB, "raced").description()).isEqualTo("just now");
        assertThat(Glue.columns(DB, "raced")).containsExactly("id double", "new_key boolean");
    }

    @Test
    void aLostAnswerDoesNoHarm() throws Exception {
        for (String action : List.of("CreateTable", "UpdateTable")) {
            failFirst(1, action, call -> {
                glue.answer(call);
                return Answer.error("OperationTimeoutException", "late");
            });
            publisher().publish(action.equals("CreateTable") ? version("lost", ONE) : version("lost", ONE, TWO));
        }
        assertThat(Glue.columns(DB, "lost")).containsExactly("id double", "new_key boolean");
    }

    @Test
    void onlyAChangeOfColumnsIsArchivedAndOnlyWithinTheQuota() throws Exception {
        publisher().publish(version("quota", ONE));
        Glue.edit(DB, "quota", table -> table.parameters(Map.of()));
        glue.fault = call -> call.action().equals("UpdateTable")
                        && !call.request().get("SkipArchive").asBoolean()
                ? Answer.error("ResourceNumberLimitExceededException", "Number of TABLE_VERSION resources exceeds")
                : null;
        publisher().publish(version("quota", ONE, TWO));

        assertThat(glue.requests("UpdateTable"))
                .extracting(request -> request.get("SkipArchive").asBoolean())
                .containsExactly(true, false, true);
        assertThat(Glue.columns(DB, "quota")).hasSize(2);
    }

    @Test
    void partitionsAreListedAddedChangedAndDroppedInPagesAndBatches() throws Exception {
        partitioned("many", 130);
        TablePublisher<?> publisher = publisher(
                "location",
                "file:" + folder + "/{topic}",
                "partitions",
                "day:int",
                "prune.partitions",
                true,
                "catalog.id",
                GlueServer.ACCOUNT);
        publisher.publish(version("many", ONE));
        publisher.publish(version("many", ONE, TWO));

        List<Partition> partitions = Glue.partitions(DB, "many");
        assertThat(partitions).hasSize(130);
        for (Partition partition : partitions) {
            assertThat(partition.storageDescriptor().location())
                    .endsWith("/many/day=" + partition.values().get(0) + "/");
            assertThat(OpenX.read(partition.storageDescriptor(), TWO)).isEqualTo("{\"id\":1.5,\"new_key\":true}");
        }
        assertThat(Glue.table(DB, "many").parameters()).doesNotContainKey(GlueTable.STALE_PROPERTY);

        for (int day = 20; day < 130; day++) {
            Files.delete(folder.resolve("many/day=" + day));
        }
        publisher.refresh(version("many", ONE, TWO));
        assertThat(Glue.partitions(DB, "many")).hasSize(20);
        assertThat(glue.calls)
                .allMatch(call -> call.request().path("CatalogId").asText().equals(GlueServer.ACCOUNT));

        glue.calls.clear();
        publisher.refresh(version("many", ONE, TWO));
        assertThat(glue.calls).extracting(StrictGlue.Call::action).containsOnly("GetTable", "GetPartitions");
    }

    @Test
    void whatFailsWithinABatchIsSentAgainAlone() throws Exception {
        failFirst(2, "BatchCreatePartition", failing("1", "InternalServiceException"));
        partitioned("flaky", 3).publish(version("flaky", ONE));

        assertThat(glue.requests("BatchCreatePartition"))
                .extracting(request -> request.get("PartitionInputList").size())
                .containsExactly(3, 1, 1);
        assertThat(Glue.partitions(DB, "flaky")).hasSize(3);
    }

    @Test
    void aRejectedPartitionIsNamedAndHoldsUpNoOther() throws Exception {
        failFirst(9, "BatchCreatePartition", failing("1", "InvalidInputException"));
        assertFails(
                true,
                () -> partitioned("rejected", 105).publish(version("rejected", ONE)),
                "[1] of published.rejected",
                "made up");
        assertThat(Glue.partitions(DB, "rejected")).hasSize(104);
    }

    @Test
    void aPartitionForWhichGlueRefusesTheWholeCallHoldsUpNoOther() throws Exception {
        glue.fault = call -> call.action().equals("BatchCreatePartition")
                        && call.request().findValuesAsText("Location").stream()
                                .anyMatch(folder -> folder.endsWith("=3/"))
                ? Answer.error("ValidationException", "made up")
                : null;
        assertFails(
                true,
                () -> partitioned("halved", 9).publish(version("halved", ONE)),
                "[3] of published.halved: ",
                "made up");
        assertThat(Glue.partitions(DB, "halved")).hasSize(8);
    }

    @Test
    void aChangeThatDidNotReachEveryPartitionIsFinishedLater() throws Exception {
        TablePublisher<?> publisher = partitioned("cut", 3);
        publisher.publish(version("cut", ONE));
        StorageDescriptor parquet = StorageDescriptor.builder()
                .location("s3://lake/compacted/")
                .columns(Column.builder().name("id").type("bigint").build())
                .serdeInfo(serde ->
                        serde.serializationLibrary("org.apache.hadoop.hive.ql.io.parquet.serde.ParquetHiveSerDe"))
                .build();
        Glue.client()
                .createPartition(create -> create.databaseName(DB)
                        .tableName("cut")
                        .partitionInput(input -> input.values("9").storageDescriptor(parquet)));
        failFirst(99, "BatchUpdatePartition", failing("1", "ThrottlingException"));
        assertFails(false, () -> publisher.publish(version("cut", ONE, TWO)), "BatchUpdatePartition", "[1]");
        assertThat(GluePlan.of(version("cut", ONE, TWO), Map.of(), Glue.settings(DB))
                        .isEmpty())
                .isFalse();

        glue.fault = call -> null;
        publisher.refresh(version("cut", ONE, TWO));
        assertThat(Glue.partitions(DB, "cut"))
                .extracting(partition -> partition.values().get(0) + Glue.columns(partition.storageDescriptor()))
                .containsExactlyInAnyOrder(
                        "0[id double, new_key boolean]",
                        "1[id double, new_key boolean]",
                        "2[id double, new_key boolean]",
                        "9[id bigint]");
        assertThat(Glue.table(DB, "cut").parameters()).doesNotContainKey(GlueTable.STALE_PROPERTY);
    }

    @Test
    void aSlowWriterLeavesNoPartitionBehindAFasterOne() throws Exception {
        partitioned("rivals", 2).publish(version("rivals", ONE));
        failFirst(1, "BatchUpdatePartition", call -> {
            Glue.publisher(DB).publish(version("rivals", ONE, TWO, "{\"third\":1}"));
            return null;
        });
        publisher().publish(version("rivals", ONE, TWO));

        assertThat(Glue.partitions(DB, "rivals"))
                .hasSize(2)
                .allSatisfy(partition -> assertThat(Glue.columns(partition.storageDescriptor()))
                        .containsExactly("id double", "new_key boolean", "third bigint"));
    }

    @Test
    void aNeighbourOnALaterPageKeepsItsFolder() throws Exception {
        for (int i = 0; i < 9; i++) {
            Glue.publisher("paged").publish(version("t" + i, ONE));
        }
        assertFails(
                true,
                () -> Glue.publisher("paged", "url", glue.url(), "location", "s3://lake/t8")
                        .publish(version("other", ONE)),
                "files of t8");
    }

    @Test
    void otherKindsOfTableAreLeftAlone() throws Exception {
        publisher().publish(version("other", ONE));
        StorageDescriptor storage = Glue.table(DB, "other").storageDescriptor();
        Map<String, Consumer<TableInput.Builder>> kinds = Map.of(
                "a view", table -> table.tableType("VIRTUAL_VIEW").storageDescriptor((StorageDescriptor) null),
                "iceberg", table -> table.parameters(Map.of("table_type", "ICEBERG")),
                "delta", table -> table.parameters(Map.of("spark.sql.sources.provider", "delta")),
                "hudi",
                        table -> table.storageDescriptor(storage.toBuilder()
                                .inputFormat("org.apache.hudi.hadoop.HoodieParquetInputFormat")
                                .build()),
                "a link", table -> table.targetTable(target -> target.name("t")),
                "Lake Formation", table -> table.tableType("GOVERNED"),
                "Schema Registry",
                        table -> table.storageDescriptor(storage.toBuilder()
                                .schemaReference(schema -> schema.schemaVersionNumber(1L))
                                .build()),
                "does not read JSON",
                        table -> table.storageDescriptor(
                                StorageDescriptor.builder().build()));
        kinds.forEach((words, edit) -> {
            Glue.edit(
                    DB,
                    "other",
                    table -> table.tableType("EXTERNAL_TABLE")
                            .parameters(Map.of())
                            .storageDescriptor(storage)
                            .applyMutation(edit));
            assertFails(true, () -> publisher().publish(version("other", ONE, TWO)), "left alone", words);
        });
        assertThat(glue.requests("UpdateTable")).isEmpty();
    }

    @Test
    void notesAndTypesStayWithinGluesLimits() throws Exception {
        Schema.Builder wide = Schema.builder();
        IntStream.range(0, 800).forEach(i -> wide.field("k".repeat(170) + i, Schema.of(Kind.LONG), true));
        Schema schema = Schema.builder()
                .field("Id-1", Schema.of(Kind.LONG), true)
                .field("wide", wide.build(), true)
                .build();
        SchemaVersion version = new SchemaVersion("limits", 1, Instant.EPOCH, 0, schema, List.of());
        Settings settings = Glue.settings(DB, "url", glue.url());
        Note note = new Note("x".repeat(3_000), List.of(), List.of());
        GluePlan.of(version, Map.of(SchemaPath.root(), note, SchemaPath.root().field("Id-1"), note), settings)
                .apply();

        Table table = Glue.table(DB, "limits");
        assertThat(Glue.columns(table.storageDescriptor())).containsExactly("id_1 bigint", "wide string");
        assertThat(table.storageDescriptor().columns().get(0).comment()).isEqualTo("x".repeat(252) + "...");
        assertThat(table.parameters()).containsEntry("comment", note.description());
        assertThat(table.description()).hasSize(2_048);

        Glue.edit(DB, "limits", edited -> edited.description("by hand"));
        GluePlan.of(version, Map.of(), settings).apply();
        assertThat(Glue.table(DB, "limits").description()).isEqualTo("by hand");
        assertThat(Glue.table(DB, "limits").parameters()).doesNotContainKey("comment");
    }

    @Test
    void eachFailureNamesItsCause() {
        Map.of(
                        "AccessDeniedException", "need glue:GetTable",
                        "ExpiredTokenException", "have expired",
                        "UnrecognizedClientException", "does not know the access key",
                        "GlueEncryptionException", "kms:Decrypt",
                        "NewException", "400 NewException why")
                .forEach((code, words) -> {
                    glue.fault = call -> Answer.error(code, "why");
                    assertFails(false, () -> publisher().publish(version("failing", ONE)), words);
                });
        glue.fault = call -> Answer.error("InvalidInputException", "why\u001b");
        assertFails(true, () -> publisher().publish(version("failing", ONE)), "Glue refused GetTable: why");
    }

    @Test
    void throttlingIsWaitedOut() throws Exception {
        failFirst(1, "GetTable", call -> Answer.error("ThrottlingException", "Rate exceeded"));
        publisher().publish(version("throttled", ONE));
        assertThat(Glue.columns(DB, "throttled")).containsExactly("id bigint");
    }

    @Test
    void aWrongSettingIsRefusedAtOnce() {
        Map.of("db", "my db", "table", "a.b.c", "url", "glue.test", "partitions", "a.b", "region", "EU West")
                .forEach((key, value) -> assertThatExceptionOfType(SettingException.class)
                        .isThrownBy(() -> publisher(key, value))
                        .withMessageContaining("publisher.glue." + key));
    }
}
