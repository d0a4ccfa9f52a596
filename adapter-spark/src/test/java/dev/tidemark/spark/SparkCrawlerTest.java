package dev.tidemark.spark;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.crawler.CrawlReport;
import dev.tidemark.crawler.Crawler;
import dev.tidemark.settings.Settings;
import dev.tidemark.store.SchemaStore;
import dev.tidemark.testkit.internal.FileShape;
import dev.tidemark.testkit.internal.Lake;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Crawls on executors, into Spark's catalog. Each test has a database of its own. */
class SparkCrawlerTest {
    private final SparkSession spark = Cluster.session();
    private final SchemaStore store = memory();

    @TempDir
    Path folder;

    private static SchemaStore memory() {
        return SchemaStore.open(Settings.of(Map.of("store.type", "HASH")));
    }

    private CrawlReport crawl(Lake lake, String database, String... pairs) throws InterruptedException {
        Settings settings =
                Settings.defaults().with("publisher.type", "lake:SPARK").with("publisher.lake.db", database);
        for (int i = 0; i < pairs.length; i += 2) {
            settings = settings.with(pairs[i], pairs[i + 1]);
        }
        return SparkCrawler.of(spark, lake.roots(), settings).crawl(store);
    }

    private List<String> query(String sql) {
        return spark.sql(sql).collectAsList().stream()
                .map(row -> row.mkString("|"))
                .toList();
    }

    @Test
    void sparkQueriesEveryTableAfterASecondCrawlAndHandEditsSurvive() throws Exception {
        Lake lake = Lake.sample(folder);
        SchemaStore alone = memory();
        assertThat(crawl(lake, "crawled"))
                .isEqualTo(Crawler.of(lake.roots(), Settings.defaults()).crawl(alone));
        spark.sql("ALTER TABLE crawled.orders ADD COLUMNS (note STRING COMMENT 'by hand')");
        spark.sql("ALTER TABLE crawled.orders ALTER COLUMN id COMMENT 'the number'");

        assertThat(crawl(lake.evolve(), "crawled"))
                .isEqualTo(Crawler.of(lake.roots(), Settings.defaults()).crawl(alone));

        assertThat(query("SELECT day, id, buyer.name, buyer.vip, gift, note FROM crawled.orders"))
                .containsExactlyInAnyOrder(
                        "2026-01-05|1.0|ann|null|null|null",
                        "2026-01-06|2.0|bo|null|null|null",
                        "a/b: c|3.0|cy|null|null|null",
                        "2026-01-07|4.5|di|true|true|null");
        assertThat(query("SELECT * FROM crawled.clicks WHERE partition_1 = '02'"))
                .containsExactlyInAnyOrder("/b|9|null|2026|02|01", "/c|1|curl|2026|02|02");
        assertThat(query("SELECT * FROM crawled.sensors")).containsExactlyInAnyOrder("n|1.5|north", "s|21.5|south");
        assertThat(query("SELECT * FROM crawled.countries, crawled.products")).containsExactly("se|Stockholm|x|2");
        assertThat(query("DESCRIBE crawled.orders")).contains("id|double|the number", "note|string|by hand");
    }

    @Test
    void sparkQueriesCrawledTablesOfParquetAndCsv() throws Exception {
        spark.sql("SELECT 1 AS day, 1.50 AS price, date'2026-01-05' AS due")
                .write()
                .partitionBy("day")
                .parquet(folder.resolve("sales").toString());
        Lake lake = new Lake(folder).write("towns/d=1/a.csv", "zip;name;people", "00501;Holtsville;");
        assertThat(crawl(lake, "formats").failures()).isEmpty();
        assertThat(query("SELECT * FROM formats.sales")).containsExactly("1.50|2026-01-05|1");
        assertThat(query("SELECT zip, people FROM formats.towns")).containsExactly("00501|null");

        lake.write("towns/d=2/a.csv", "zip;name;people;area", "10001;\"a;\"\"b\"\"\";7;2.5");
        assertThat(crawl(lake, "formats").failures()).isEmpty();

        assertThat(query("SELECT zip, name, people, area FROM formats.towns"))
                .containsExactlyInAnyOrder("00501|Holtsville|null|null", "10001|a;\"b\"|7|2.5");
    }

    @Test
    void aLargeFileIsCutAndGivesTheSameWitnessAndThenOnlyItsNewRecords() throws Exception {
        Lake lake = new Lake(folder).write("t/a.json", "{\"n\":1}");
        crawl(lake, "large");
        String[] records = new String[400_000];
        Arrays.setAll(
                records, i -> i == 390_000 ? "{\"n\":1,\"rare\":true}" : "{\"n\":" + i + ",\"pad\":\"some text\"}");
        spark.conf().set("spark.sql.files.maxPartitionBytes", "4m");
        try {
            CrawlReport report = crawl(lake.write("t/b.json", records).write("t/c.json", "{\"n\":2}"), "large");
            assertThat(report.summary().records()).isEqualTo(400_001);
            assertThat(report.failures()).isEmpty();
            assertThat(report.tables().get(0).changes())
                    .extracting(Object::toString)
                    .contains("info     FIELD_ADDED $.rare: boolean (t/b.json, line 390001)");

            for (String file : List.of("t/b.json", "t/c.json")) {
                Files.writeString(folder.resolve(file), "{\"n\":1,\"late\":1}\n", StandardOpenOption.APPEND);
            }
            CrawlReport grown = crawl(lake, "large");
            assertThat(grown.summary().records()).isEqualTo(2);
            assertThat(grown.tables().get(0).changes())
                    .extracting(Object::toString)
                    .contains("info     FIELD_ADDED $.late: integer (t/b.json, line 400001)");
        } finally {
            spark.conf().unset("spark.sql.files.maxPartitionBytes");
        }
    }

    @Test
    void aFolderGetsATableExactlyIfSparkReadsItsRecords() throws Exception {
        List<String> readable = new ArrayList<>();
        for (FileShape shape : FileShape.values()) {
            spark.sql("CREATE TABLE by_hand (id BIGINT) USING json LOCATION '" + shape.writeIn(folder) + "'");
            if (idsOrFailure("by_hand").equals(List.of("1", "2"))) {
                readable.add(shape.table());
            }
            spark.sql("DROP TABLE by_hand");
        }

        CrawlReport report = crawl(new Lake(folder), "shapes", "crawl.table.level", "2");

        assertThat(spark.catalog().listTables("shapes").collectAsList())
                .filteredOn(table -> !table.isTemporary())
                .extracting(table -> table.name())
                .containsExactlyInAnyOrderElementsOf(readable);
        assertThat(report.tables()).hasSize(FileShape.values().length);
        assertThat(report.failures()).hasSize(FileShape.values().length - readable.size());
    }

    private List<String> idsOrFailure(String table) {
        try {
            return query("SELECT id FROM " + table);
        } catch (Exception e) {
            return List.of(e.toString());
        }
    }

    @Test
    void joinedRecordsAreFoundInAFileThatIsCut() throws Exception {
        String[] records = new String[400_000];
        Arrays.setAll(records, i -> i == 390_000 ? "{\"n\":1}{\"n\":2}" : "{\"n\":" + i + ",\"pad\":\"some text\"}");
        spark.conf().set("spark.sql.files.maxPartitionBytes", "4m");
        try {
            assertThat(crawl(new Lake(folder).write("t/a.json", records), "cut").failures())
                    .singleElement()
                    .asString()
                    .contains("t/a.json has several records on one line");
        } finally {
            spark.conf().unset("spark.sql.files.maxPartitionBytes");
        }
    }

    @Test
    void thePoliciesHoldInSparksCatalog() throws Exception {
        Lake lake = new Lake(folder).write("t/d=1/a.json", "{\"id\":1}");
        crawl(lake, "policies");
        lake.write("t/d=2/a.json", "{\"id\":2.5,\"more\":true}").write("t/d=2/_keep.csv", "a");

        crawl(lake, "policies", "crawl.update.behavior", "LOG");
        assertThat(spark.table("policies.t").schema().catalogString()).isEqualTo("struct<id:bigint,d:string>");
        crawl(lake, "policies", "crawl.merge.new.columns", "true");
        assertThat(spark.table("policies.t").schema().catalogString())
                .isEqualTo("struct<id:bigint,more:boolean,d:string>");

        crawl(lake.delete("t/d=1"), "policies");
        assertThat(query("SHOW PARTITIONS policies.t")).containsExactly("d=1", "d=2");
        crawl(lake, "policies", "crawl.delete.behavior", "DELETE_FROM_DATABASE");
        assertThat(query("SHOW PARTITIONS policies.t")).containsExactly("d=2");

        crawl(lake.delete("t/d=2/a.json"), "policies");
        assertThat(query("SHOW TBLPROPERTIES policies.t")).anyMatch(row -> row.startsWith("DEPRECATED_BY_CRAWLER|"));
        crawl(lake.write("t/d=2/b.json", "{\"id\":3}"), "policies");
        assertThat(query("SHOW TBLPROPERTIES policies.t")).containsExactly("tidemark.topic|t");

        crawl(lake.delete("t/d=2/b.json"), "policies", "crawl.delete.behavior", "DELETE_FROM_DATABASE");
        assertThat(spark.catalog().tableExists("policies.t")).isFalse();
        assertThat(folder.resolve("t/d=2/_keep.csv")).exists();
    }

    @Test
    void aTableOfTheSameNameOverOtherFilesIsLeftAlone() throws Exception {
        spark.sql("CREATE DATABASE taken");
        spark.sql("CREATE TABLE taken.t (y INT) USING json");
        assertThat(crawl(new Lake(folder).write("t/a.json", "{\"x\":1}"), "taken")
                        .failures())
                .singleElement()
                .asString()
                .contains("is left alone: it reads");
        assertThat(spark.table("taken.t").columns()).containsExactly("y");
    }
}
