package dev.tidemark.crawler;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.profile.Misreading;
import dev.tidemark.testkit.internal.FileShape;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The causes that a report names. The catalogs' tests hold the same shapes against Hive and Spark themselves. */
class MisreadingTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource({
        "GZIP_WITHOUT_ENDING, a, WRONG_ENDING",
        "PLAIN_NAMED_GZIP, a.json.gz, WRONG_ENDING",
        "GZIP_TWICE, a.json.gz, PACKED_TWICE",
        "XZ, a.json.xz, UNKNOWN_CODEC",
        "UTF_16, a.json, NOT_UTF8",
        "JOINED_AND_BLANK, a.json, JOINED_RECORDS",
        "PRETTY, a.json, SPREAD_RECORD",
        "ONE_LINE_ARRAY, a.json, ARRAY",
        "TEXT_SEQUENCE, a.json, STRAY_BYTES",
        "BROKEN_LINE, a.json, BROKEN",
        "BESIDE_BLANK_FILE, b.json, BLANK_LINE",
        "BESIDE_XML, b.xml, OTHER_FORMAT",
        "BESIDE_TEXT, README, OTHER_FORMAT",
        "ABOVE_A_FOLDER, old, FOLDER_BELOW"
    })
    void eachCrawlNamesTheFileAndTheCause(FileShape shape, String file, Misreading cause) throws IOException {
        Crawls crawls = new Crawls(folder);
        Path data = shape.writeIn(crawls.lake.root());

        CrawlReport first = crawls.crawl();

        assertThat(crawls.recordsCounted(shape.table())).isEqualTo(2);
        assertThat(first.isComplete()).as("with no catalog").isTrue();
        assertThat(first.warnings())
                .isEqualTo(crawls.crawl().warnings())
                .singleElement()
                .asString()
                .endsWith(data.resolve(file) + " " + cause.explanation());
    }

    @Test
    void enginesReadAFileThatIsExcluded() {
        Crawls crawls = new Crawls(folder);
        crawls.lake.write("t/a.json", "{\"a\":1}").write("t/a.bak", "{\"a\":1}");
        assertThat(crawls.crawl("crawl.exclude.old=*.bak").warnings())
                .singleElement()
                .asString()
                .contains("t/a.bak is excluded");
    }

    @Test
    void thePathOfTheWholeRecordExtractsNothing() {
        Crawls crawls = new Crawls(folder);
        crawls.lake.write("t/a.json", "{\"a\":{\"b\":1}}");
        assertThat(crawls.crawl("records=$").warnings()).isEmpty();
        assertThat(crawls.crawl("records=$.a").warnings()).hasSize(1);
    }

    @Test
    void threadsFindOneJoinedLineAndInventNone() {
        Crawls crawls = new Crawls(folder);
        String[] records = new String[100_000];
        Arrays.setAll(records, i -> "{\"id\":" + i + ",\"pad\":\"some text\"}");
        crawls.lake.write("t/d=0/a.json", records);
        records[new Random(1).nextInt(records.length)] += records[0];
        crawls.lake.write("t/d=1/a.json", records);
        assertThat(crawls.crawl("threads=3").warnings())
                .singleElement()
                .asString()
                .contains("d=1/a.json has several records")
                .doesNotContain("d=0");
    }

    @Test
    void anEmptyRowOfCsvIsNoObstacleButASecondHeaderIs() {
        Crawls crawls = new Crawls(folder);
        crawls.append("t/d=1/a.csv", "id,name\n1,ann\n\n").append("t/d=2/a.csv", "id,name\r\n2,bo\r\n,\r\n");

        assertThat(crawls.crawl().warnings())
                .singleElement()
                .asString()
                .contains("d=1/a.csv has an empty row", "1 more")
                .doesNotContain("would misread");

        crawls.append("t/d=2/a.csv", "id,name\r\n3,cy\r\n");
        assertThat(crawls.crawl().warnings()).anyMatch(warning -> warning.contains("would misread"));
    }
}
