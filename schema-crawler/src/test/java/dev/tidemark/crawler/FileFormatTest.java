package dev.tidemark.crawler;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.files.FileSource;
import dev.tidemark.settings.Settings;
import dev.tidemark.table.StorageFormat;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FileFormatTest {
    private Crawls crawls;

    @BeforeEach
    void open(@TempDir Path folder) {
        crawls = new Crawls(folder);
    }

    private StorageFormat formatOf(String table) {
        return CrawledTable.of(crawls.store, table).orElseThrow().format();
    }

    @Test
    void aFolderOfTwoFormatsGivesTwoTopicsAndNoCatalogReadsIt() {
        CrawlReport report =
                crawls.append("t/a.json", "{\"a\":1}").append("t/b.ORC", "123b").crawl();

        assertThat(crawls.fields("t")).containsExactly("a:integer");
        assertThat(crawls.fields("t_orc")).containsExactly("b:integer");
        assertThat(crawls.recordsCounted("t_orc")).isEqualTo(3);
        assertThat(report.otherFiles()).isEmpty();
        assertThat(report.warnings())
                .satisfiesExactly(
                        json -> assertThat(json).contains("b.ORC is of another format"),
                        other -> assertThat(other).contains("a.json is of another format"));
    }

    @Test
    void foldersOfOtherFormatsNeitherJoinNorPartTheTablesOfJson() {
        crawls.append("stock/berlin/a.json", "{\"sku\":1}\n")
                .append("stock/malmo/a.json", "{\"sku\":2}\n")
                .append("stock/oslo/a.csv", "sku\n3\n")
                .append("t/day=1/a.json", "{\"id\":1}\n")
                .append("t/day=2/a.csv", "id\n2\n");

        assertThat(crawls.tables()).containsExactly("oslo [] 0", "stock [partition_0] 2", "t [day] 1", "t_csv [day] 1");
        assertThat(crawls.crawl().warnings()).isEmpty();

        crawls.lake.delete("t/day=2").delete("stock/oslo");
        assertThat(crawls.actions())
                .containsExactly("oslo DEPRECATED 0", "stock UNCHANGED 0", "t UNCHANGED 0", "t_csv DEPRECATED 0");
    }

    @Test
    void rowsThatAreAppendedCountOnceAndEarlierQuotesAreRemembered() {
        crawls.append("t/a.csv", "id;name\n1;\"a\"\n2;b").crawl();
        crawls.append("t/a.csv", "c\n3;d\n").crawl();
        crawls.append("t/a.csv", "4;e\n").crawl();

        assertThat(crawls.recordsCounted("t")).isEqualTo(4);
        assertThat(formatOf("t")).isEqualTo(new StorageFormat.Csv(';', true, 1, "", List.of("id", "name")));
    }

    @Test
    void aTableKeepsItsLayoutWhenFilesOfAnotherOutnumberItsOwn() {
        crawls.append("t/d=1/a.csv", "id,n\n1,2\n").crawl();
        crawls.append("t/d=2/a.csv", "n,id\n1,2\n").append("t/d=3/a.csv", "n,id\n1,2\n");

        assertThat(crawls.append("t/d=4/a.csv", "ID,n,more\n1,2,3\n").crawl().warnings())
                .singleElement()
                .asString()
                .contains("d=2/a.csv has another separator", "d=3/a.csv")
                .doesNotContain("d=1", "d=4");
        assertThat(formatOf("t")).isEqualTo(new StorageFormat.Csv(',', false, 1, "", List.of("id", "n", "more")));
    }

    @Test
    void aChangedSettingOfCsvReadsOnlyCsvAgain() {
        crawls.append("words/a.csv", "ann,Oslo\nbo,Rome\n")
                .append("t/a.json", "{\"a\":1}")
                .crawl();

        assertThat(crawls.actions("csv.header=false")).containsExactly("t UNCHANGED 0", "words UPDATED 1");
    }

    @Test
    void textWhoseNameShowsNoFormatIsCsvOnceTheSettingSaysSo() {
        crawls.append("unload/000000_0", "1\u0001ann\n2\u0001\\N\n").append("log/part-0", "{\"a\":1}\n");
        assertThat(crawls.crawl().otherFiles()).hasSize(1);

        assertThat(crawls.crawl("files.format=csv").otherFiles()).isEmpty();

        assertThat(formatOf("unload"))
                .isEqualTo(new StorageFormat.Csv('\u0001', false, 0, "\\N", List.of("col0", "col1")));
        assertThat(formatOf("log")).isEqualTo(StorageFormat.JSON);
        assertThat(crawls.recordsCounted("unload")).isEqualTo(2);
        assertThat(FileSource.of(List.of(crawls.lake.root()), Crawls.settings("files.format=csv"))
                        .infer()
                        .get("lake")
                        .records())
                .isEqualTo(2);
    }

    @Test
    void aNumberInAColumnOfTextIsNoBreakingChangeButTextAmongNumbersIs() {
        crawls.append("t/a.csv", "code,n\nJFK,1\n").crawl();

        assertThat(crawls.append("t/b.csv", "code,n\n0E0,none\n")
                        .crawl()
                        .tables()
                        .get(0)
                        .changes())
                .extracting(change -> change.severity() + " " + change.path())
                .containsExactly("info $.code", "breaking $.n");
    }

    @Test
    void aBrokenFileIsNamedAndTheRestIsCrawled() {
        CrawlReport report = crawls.append("t/d=1/a.csv", "id\n1\n")
                .append("t/d=2/a.csv", "PK\3\4 a workbook")
                .crawl();

        assertThat(report.brokenFiles()).singleElement().asString().endsWith("t/d=2/a.csv");
        assertThat(report.summary().gaps()).singleElement().asString().contains("save it as CSV");
        assertThat(crawls.recordsCounted("t")).isEqualTo(1);
    }

    @Test
    void theFolderOfAnIcebergDeltaOrHudiTableIsReportedAndNotRead() {
        crawls.append("ice/metadata/v1.metadata.json", "{\"format-version\":2}")
                .append("ice/metadata/notes.json", "{\"a\":1}")
                .append("ice/data/d=1/a.orc", "1a")
                .append("tenant=a/_delta_log/0.json", "{\"add\":{}}")
                .append("tenant=a/a.orc", "1a")
                .append("hoodie/.hoodie/hoodie.properties", "a=b")
                .append("hoodie/2026/a.orc", "1a")
                .append("plain/metadata/a.json", "{\"b\":1}");
        Path root = crawls.lake.root();

        CrawlReport report = crawls.crawl();

        assertThat(Crawls.actions(report)).containsExactly("metadata CREATED 1");
        assertThat(report.warnings())
                .satisfiesExactly(
                        hudi -> assertThat(hudi).contains("hoodie is a Hudi table"),
                        iceberg -> assertThat(iceberg).contains("ice is an Iceberg table"),
                        delta -> assertThat(delta).contains("tenant=a is a Delta Lake table"));
        CrawlReport within = Crawls.run(
                Crawler.of(List.of(root.resolve("ice/data/d=1").toString()), Settings.defaults()), crawls.store);
        assertThat(within.tables()).isEmpty();
        assertThat(within.warnings()).singleElement().asString().contains("ice is an Iceberg table");

        FileSource source = FileSource.of(List.of(root), Settings.defaults());
        assertThat(source.infer().get("lake").records()).isEqualTo(1);
        assertThat(source.summary().warnings()).hasSize(3);
    }
}
