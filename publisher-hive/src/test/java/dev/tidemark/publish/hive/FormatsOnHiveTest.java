package dev.tidemark.publish.hive;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.crawler.CrawlReport;
import dev.tidemark.crawler.Crawler;
import dev.tidemark.settings.Settings;
import dev.tidemark.store.SchemaStore;
import dev.tidemark.testkit.Python;
import dev.tidemark.testkit.SeaweedFs;
import dev.tidemark.testkit.internal.Lake;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Crawled tables of each file format, as a real Hive reads them. */
class FormatsOnHiveTest {
    /** Writes a lake into {@code first}, and what is added to it later into {@code second}. */
    private static final String WRITERS = """
            import csv, datetime as dt, gzip, os, sys
            from decimal import Decimal
            import fastavro, pyarrow as pa, pyarrow.parquet as pq

            def at(path):
                path = os.path.join(sys.argv[1], path)
                os.makedirs(os.path.dirname(path), exist_ok=True)
                return path

            def avro(path, fields, rows):
                with open(at(path), "wb") as out:
                    fastavro.writer(out, {"type": "record", "name": "Visit", "fields": fields}, rows, codec="deflate")

            def field(name, kind):
                return {"name": name, "type": kind}

            def orders(ids, width, **more):
                return pa.table({
                    "Id": pa.array(ids, width),
                    "total": pa.array([Decimal("19.90")] * len(ids), pa.decimal128(10, 2)),
                    "placed": pa.array([dt.datetime(2026, 1, 5, 10, 30)] * len(ids), pa.timestamp("us", "UTC")),
                    "due": [dt.date(2026, 2, 1)] * len(ids),
                    "buyer": [{"Name": "ann", "tags": ["a", "b"]}] * len(ids),
                    **more})

            pq.write_table(orders([1, 2], pa.int32()), at("first/orders/day=1/part-0.parquet"))
            pq.write_table(orders([5000000000], pa.int64(), gift=[True]), at("second/orders/day=2/000000_0"))
            pq.write_table(pa.table({"n": [1], "code": [7]}), at("first/codes/a.parquet"))
            pq.write_table(pa.table({"n": [2], "code": [{"a": 1}]}), at("first/codes/b.parquet"))
            pq.write_table(orders([9], pa.int32()), at("first/ledger/part-0.parquet"))
            open(at("first/ledger/_delta_log/00000000000000000000.json"), "w").write('{"commitInfo":{}}')

            def state(*symbols):
                return field("state", {"type": "enum", "name": "State", "symbols": list(symbols)})

            seen = field("seenOn", {"type": "int", "logicalType": "date"})
            day = dt.date(2026, 1, 5)
            avro("first/visits/site=a/0.avro", [field("userId", "int"), state("NEW"), seen, field("site", "string"), field("old", "string")],
                 [{"userId": n, "state": "NEW", "seenOn": day, "site": "a", "old": "x"} for n in (1, 2)])
            avro("second/visits/site=b/0.avro", [field("pageUrl", "string"), field("userId", "long"), state("NEW", "GONE"), seen],
                 [{"userId": 5000000000, "state": "GONE", "seenOn": day, "pageUrl": "/b"}])

            with gzip.open(at("first/towns/all.csv.gz"), "wt", newline="") as out:
                csv.writer(out).writerows([["zip", "town", "people"], ["00501", "Holtsville", ""], ["10001", "New York", 21102]])
            with open(at("first/stock/all.tsv"), "w", newline="") as out:
                csv.writer(out, "excel-tab").writerows([["sku", "price", "sold"], ["a,1", 2.5, True], ["b", 3, False]])
            open(at("first/clicks/0.json"), "w").write('{"url":"/a","ms":3}\\n{"url":"/b"}\\n')
            """;

    @TempDir
    Path folder;

    private final SchemaStore store = SchemaStore.open(Settings.of(Map.of("store.type", "HASH")));

    private CrawlReport crawl(List<String> roots, String database) throws InterruptedException {
        Settings settings = Hive.settings().with("publisher.type", "HIVE").with("publisher.hive.db", database);
        return Crawler.of(roots, settings).crawl(store);
    }

    private CrawlReport uploadAndCrawl(String part) throws Exception {
        Path local = folder.resolve(part);
        try (Stream<Path> files = Files.walk(local)) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                Hive.s3().upload(file, "formats/" + local.relativize(file));
            }
        }
        return crawl(List.of("s3a://" + SeaweedFs.BUCKET + "/formats"), "formats");
    }

    @Test
    void aLakeOfFourFormatsOnS3GivesItsRowsBeforeAndAfterItEvolves() throws Exception {
        Hive.s3();
        Python.run(WRITERS, folder.toString());

        CrawlReport first = uploadAndCrawl("first");

        assertThat(first.failures()).isEmpty();
        assertThat(first.warnings())
                .anyMatch(line -> line.contains("formats/ledger is a Delta Lake table"))
                .anyMatch(line -> line.contains("$.code") && line.contains("is left out"));
        assertThat(Hive.query("SHOW TABLES IN formats"))
                .containsExactly("clicks", "codes", "orders", "stock", "towns", "visits");
        assertThat(Hive.query("SELECT * FROM formats.clicks")).containsExactly("/a|3", "/b|null");
        assertThat(Hive.query("SELECT * FROM formats.codes")).containsExactlyInAnyOrder("1", "2");
        assertThat(Hive.query("SELECT zip, town, people + 1 FROM formats.towns"))
                .containsExactly("00501|Holtsville|null", "10001|New York|21103");
        assertThat(Hive.query("SELECT * FROM formats.stock")).containsExactly("a,1|2.5|true", "b|3.0|false");
        assertThat(Hive.query("SELECT * FROM formats.visits"))
                .containsExactly("1|NEW|2026-01-05|x|a", "2|NEW|2026-01-05|x|a");

        assertThat(uploadAndCrawl("second").failures()).isEmpty();

        assertThat(
                        Hive.query(
                                "SELECT id, total, unix_timestamp(placed), due, buyer.name, buyer.tags[1], gift, day FROM formats.orders"))
                .containsExactlyInAnyOrder(
                        "1|19.90|1767609000|2026-02-01|ann|b|null|1",
                        "2|19.90|1767609000|2026-02-01|ann|b|null|1",
                        "5000000000|19.90|1767609000|2026-02-01|ann|b|true|2");
        assertThat(Hive.query("SELECT userid, state, seenon, old, pageurl, site FROM formats.visits"))
                .containsExactlyInAnyOrder(
                        "1|NEW|2026-01-05|x|null|a",
                        "2|NEW|2026-01-05|x|null|a",
                        "5000000000|GONE|2026-01-05|null|/b|b");
    }

    @Test
    void csvColumnsKeepTheirPlacesAsFilesGainColumnsAndQuotes() throws Exception {
        Lake lake = new Lake(folder).write("t/d=1/a.csv", "Report", "id;unit.price;d;unused", "1;2.5;x;");
        assertThat(crawl(lake.roots(), "places").failures()).isEmpty();
        assertThat(Hive.query("SELECT id, unit_price * 2, d_2, unused, d FROM places.t"))
                .containsExactly("1|5.0|x|null|1");

        lake.write("t/d=2/a.csv", "Report", "id;unit.price;d;unused;path", "2;3;\"a;\"\"b\"\"\";;C:\\dir")
                .write("t/d=3/a.csv", "Report", "unit.price;id;d;unused", "9.5;3;z;");

        assertThat(crawl(lake.roots(), "places").failures())
                .singleElement()
                .asString()
                .contains("t/d=3/a.csv has another separator, header or schema");
        assertThat(Hive.query("SELECT id, unit_price, d_2, path, d FROM places.t"))
                .containsExactlyInAnyOrder("1|2.5|x|null|1", "2|3|a;\"b\"|C:\\dir|2");
    }

    @Test
    void aBlankLineAtTheEndOfCsvAddsOnlyARowOfNulls() throws Exception {
        Lake lake = new Lake(folder)
                .write("plain/a.csv", "id,name", "1,ann", "", "")
                .write("quoted/a.csv", "n,town", "2,\"a,b\"", "", "");

        CrawlReport report = crawl(lake.roots(), "blank");

        assertThat(report.failures()).isEmpty();
        assertThat(report.warnings())
                .filteredOn(warning -> warning.contains("has an empty row"))
                .hasSize(2);
        assertThat(Hive.query("SELECT id, name FROM blank.plain")).containsOnly("1|ann", "null|null");
        assertThat(Hive.query("SELECT n, town FROM blank.quoted")).containsOnly("2|a,b", "null|null");
    }

    @Test
    void nullIsReadAsTheFilesSpellIt() throws Exception {
        Lake lake = new Lake(folder).write("t/d=1/a.csv", "id,name", "1,ann");
        crawl(lake.roots(), "nulls");
        crawl(lake.write("t/d=2/a.csv", "id,name", "2,\\N").roots(), "nulls");

        assertThat(Hive.query("SELECT id FROM nulls.t WHERE name IS NULL")).containsExactly("2");
    }

    @Test
    void aCsvTableIsLeftAloneOnceAllItsFilesHaveAnotherOrder() throws Exception {
        Lake lake = new Lake(folder).write("t/a.csv", "id,name", "1,ann");
        crawl(lake.roots(), "reordered");

        assertThat(crawl(lake.write("t/a.csv", "name,id", "bo,22").roots(), "reordered")
                        .failures())
                .singleElement()
                .asString()
                .contains("its column 1 is \"id\", and that of the files is \"name\"");
    }
}
