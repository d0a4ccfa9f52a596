package dev.tidemark.publish.glue;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.crawler.Crawler;
import dev.tidemark.settings.Settings;
import dev.tidemark.store.SchemaStore;
import dev.tidemark.table.LakeTable;
import dev.tidemark.table.SerDe;
import dev.tidemark.testkit.Python;
import dev.tidemark.testkit.SeaweedFs;
import dev.tidemark.testkit.internal.Lake;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import software.amazon.awssdk.services.glue.model.StorageDescriptor;
import software.amazon.awssdk.services.glue.model.Table;

class CrawlOnGlueTest {
    @TempDir
    Path folder;

    private final SchemaStore store = SchemaStore.open(Settings.of(Map.of("store.type", "HASH")));

    private void crawl(List<String> roots, String database, String... pairs) throws InterruptedException {
        Settings settings = Glue.settings(database).with("publisher.type", "GLUE");
        for (int i = 0; i < pairs.length; i += 2) {
            settings = settings.with(pairs[i], pairs[i + 1]);
        }
        assertThat(Crawler.of(roots, settings).crawl(store).failures()).isEmpty();
    }

    private static List<String> tables(String database) {
        return Glue.client().getTables(get -> get.databaseName(database)).tableList().stream()
                .map(Table::name)
                .toList();
    }

    private static List<String> partitions(String database, String table) {
        return Glue.partitions(database, table).stream()
                .map(partition -> String.join("|", partition.values()))
                .toList();
    }

    @Test
    void aLakeIsRegisteredAndEvolvesAndAThirdCrawlChangesNothing() throws Exception {
        Lake lake = Lake.sample(folder);
        crawl(lake.roots(), "lake");
        crawl(lake.evolve().roots(), "lake");

        assertThat(tables("lake")).containsExactlyInAnyOrder("clicks", "countries", "orders", "products", "sensors");
        assertThat(partitions("lake", "orders"))
                .containsExactlyInAnyOrder("2026-01-05", "2026-01-06", "2026-01-07", "a/b: c");
        assertThat(Glue.partitions("lake", "orders"))
                .allSatisfy(partition -> assertThat(Glue.columns(partition.storageDescriptor()))
                        .containsExactly("id double", "buyer struct<name:string,vip:boolean>", "gift boolean"));
        try (StrictGlue glue = new StrictGlue()) {
            crawl(lake.roots(), "lake", "publisher.glue.url", glue.url());
            assertThat(glue.calls).isNotEmpty().allMatch(call -> call.action().startsWith("Get"));
        }
    }

    @Test
    void aLakeOfFourFormatsOnS3GetsTheTablesThatAthenaReads() throws Exception {
        Python.run("""
                import sys, os, datetime, decimal, fastavro, pyarrow as pa, pyarrow.parquet as pq
                def path(name):
                    os.makedirs(os.path.dirname(os.path.join(sys.argv[1], name)), exist_ok=True)
                    return os.path.join(sys.argv[1], name)
                pq.write_table(pa.table({
                    'Id': pa.array([1], pa.int32()), 'on': [datetime.date(2026, 1, 5)], 'at': pa.array([1], pa.timestamp('us')),
                    'price': pa.array([decimal.Decimal('1.50')], pa.decimal128(10, 2)), 'raw': [b'x'], 'in': [{'a': 1.5}]}),
                    path('sales/day=1/a.parquet'))
                logical = lambda stored, name, **more: dict(type=stored, logicalType=name, **more)
                fields = {
                    'userId': 'long', 'millis': logical('long', 'timestamp-millis'),
                    'micros': {'type': 'array', 'items': ['null', logical('long', 'timestamp-micros')]},
                    'exact': logical('bytes', 'decimal', precision=5, scale=2),
                    'packed': logical('fixed', 'decimal', precision=5, scale=2) | {'name': 'f', 'size': 4}}
                row = dict(userId=1, millis=1, micros=[1], exact=decimal.Decimal('1.50'), packed=decimal.Decimal('1.50'))
                for day, more in (1, {}), (2, {'note': 'string'}):
                    schema = dict(type='record', name='r', fields=[dict(name=n, type=t) for n, t in (fields | more).items()])
                    with open(path(f'users/day={day}/a.avro'), 'wb') as out:
                        fastavro.writer(out, schema, [row | {'note': 'n'}])
                """, folder.toString());
        new Lake(folder)
                .write("events/day=1/a.json", "{\"detail-type\":\"a\"}")
                .write("zips/day=1/a.csv", "zip;people;since", "00501;12;2026-01-05")
                .write("zips/day=2/a.csv", "zip;people;since", "\"00;502\";13;2026-01-06");
        try (SeaweedFs s3 = SeaweedFs.start()) {
            s3.setSystemProperties();
            List<String> root = List.of("s3a://" + SeaweedFs.BUCKET + "/raw");
            for (String file :
                    List.of("sales/day=1/a.parquet", "users/day=1/a.avro", "events/day=1/a.json", "zips/day=1/a.csv")) {
                s3.upload(folder.resolve(file), "raw/" + file);
            }
            crawl(root, "formats");
            assertThat(described("zips")).isEqualTo("csv LazySimpleSerDe [zip string, people bigint, since string]");

            for (String file : List.of("users/day=2/a.avro", "zips/day=2/a.csv")) {
                s3.upload(folder.resolve(file), "raw/" + file);
            }
            crawl(root, "formats");

            Glue.publisher("listed", "location", root.get(0) + "/{topic}", "partitions", "day:int")
                    .publish(Glue.version("events", "{\"a\":1}"));
            assertThat(partitions("listed", "events")).containsExactly("1");
        }

        assertThat(described("events")).isEqualTo("json JsonSerDe [detail_type string]");
        assertThat(described("sales"))
                .isEqualTo("parquet ParquetHiveSerDe [id int, on date, at timestamp, price decimal(10,2), raw binary,"
                        + " in struct<a:double>]");
        assertThat(described("users"))
                .isEqualTo("avro AvroSerDe [userid bigint, millis timestamp, micros array<bigint>, exact decimal(5,2),"
                        + " packed binary, note string]");
        assertThat(described("zips")).isEqualTo("csv OpenCSVSerde [zip string, people string, since string]");
        assertThat(Glue.table("formats", "users").parameters().get("avro.schema.literal"))
                .contains("userId", "note");
        assertThat(Glue.table("formats", "zips").storageDescriptor().serdeInfo().parameters())
                .containsEntry("separatorChar", ";")
                .containsEntry("skip.header.line.count", "1");
        assertThat(partitions("formats", "zips")).containsExactlyInAnyOrder("1", "2");
    }

    /** Also checks that each partition is in its folder, and is read as its table is. */
    private static String described(String name) {
        Table table = Glue.table("formats", name);
        StorageDescriptor storage = table.storageDescriptor();
        assertThat(storage.location()).isEqualTo("s3://lake/raw/" + name + "/");
        assertThat(Glue.partitions("formats", name)).isNotEmpty().allSatisfy(partition -> {
            assertThat(partition.storageDescriptor())
                    .isEqualTo(storage.toBuilder()
                            .location(storage.location() + "day="
                                    + partition.values().get(0) + "/")
                            .build());
            SerDe.TABLE_KEYS.forEach(key -> assertThat(partition.parameters().get(key))
                    .isEqualTo(table.parameters().get(key)));
        });
        return table.parameters().get("classification") + " "
                + storage.serdeInfo().serializationLibrary().replaceFirst(".*\\.", "") + " " + Glue.columns(storage);
    }

    @Test
    void deletePoliciesMarkOrDropTablesAndPartitions() throws Exception {
        Lake lake = new Lake(folder)
                .write("t/d=1/a.json", "{\"id\":1}")
                .write("t/d=2/a.json", "{\"id\":2}")
                .write("kept/a.json", "{\"other\":true}");
        crawl(lake.roots(), "deletes");

        crawl(lake.delete("t/d=1").roots(), "deletes", "crawl.delete.behavior", "DELETE_FROM_DATABASE");
        assertThat(partitions("deletes", "t")).containsExactly("2");
        crawl(lake.delete("t").roots(), "deletes");
        assertThat(Glue.table("deletes", "t").parameters()).containsKey(LakeTable.DEPRECATED_PROPERTY);
        crawl(lake.roots(), "deletes", "crawl.delete.behavior", "DELETE_FROM_DATABASE");
        assertThat(tables("deletes")).containsExactly("kept");
    }
}
