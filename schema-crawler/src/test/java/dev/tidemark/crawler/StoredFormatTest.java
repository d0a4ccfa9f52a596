package dev.tidemark.crawler;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidemark.counts.Rules;
import dev.tidemark.fs.Volume;
import dev.tidemark.lake.TableDocument;
import dev.tidemark.monitor.ReadLog;
import dev.tidemark.settings.Settings;
import dev.tidemark.store.Document;
import dev.tidemark.table.StorageFormat;
import dev.tidemark.testkit.internal.Lake;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Opens the journals that releases have written for the root {@code /lake}. */
class StoredFormatTest {
    @TempDir
    Path folder;

    private Crawls crawls;

    @BeforeEach
    void open() {
        crawls = new Crawls(folder);
    }

    /** Finds {@code /lake} in the test's folder. */
    private record Mounted(Path folder, Volume local, ReadEngine engine) implements Volume, ReadEngine {
        @Override
        public Volume volume(String root) {
            return this;
        }

        @Override
        public void read(Volume volume, List<LakeFile> files, ReadLog control, Consumer<ReadResults> sink) {
            engine.read(volume, files, control, sink);
        }

        @Override
        public Entry status(String location) throws IOException {
            return local.status(folder + location);
        }

        @Override
        public List<Entry> list(String location) throws IOException {
            return local.list(folder + location);
        }

        @Override
        public SeekableByteChannel open(String file) throws IOException {
            return local.open(folder + file);
        }

        @Override
        public OutputStream append(String file) throws IOException {
            return local.append(folder + file);
        }
    }

    private CrawlReport crawl(String... assignments) throws IOException {
        Settings settings = Crawls.settings(assignments);
        Mounted engine = new Mounted(folder, Volume.of("/"), ReadEngine.local(settings));
        return Crawls.run(Crawler.of(List.of("/lake"), settings, engine), crawls.store);
    }

    private void load(String fixture) throws IOException {
        try (Stream<Path> files = Files.list(Path.of("src/test/resources", fixture))) {
            for (Path file : files.toList()) {
                String name = file.getFileName().toString().replace(".json", "");
                String format = name.startsWith("csv-") ? "csv" : "json";
                String document = name.equals("tables")
                        ? "crawl/tables"
                        : CrawlJournal.prefixOf("/lake", format) + name.replace("csv-", "");
                crawls.store.write(document, Files.readAllBytes(file), Document.ABSENT);
            }
        }
    }

    @Test
    void aFileThatFormatOneKnowsOnlyBySizeCountsWhatIsAppended() throws IOException {
        load("format-1");
        Lake.sample(crawls.lake.root()).delete("reference/countries");
        for (Map.Entry<String, KnownFolder> known :
                new CrawlJournal(crawls.store, "/lake", "json").folders().all().entrySet()) {
            for (Map.Entry<String, FileStamps.Stamp> file :
                    FileStamps.parse(known.getValue().stamps()).entrySet()) {
                Files.setLastModifiedTime(
                        crawls.lake.root().resolve(known.getKey()).resolve(file.getKey()),
                        FileTime.fromMillis(file.getValue().modifiedMillis()));
            }
        }
        // The fixture has no topics, so only a dry run can go on from it.
        assertThat(crawl("crawl.dry.run=true").filesRead()).isZero();

        crawls.append("orders/day=2026-01-05/part-0.json", "{\"id\":5}\n")
                .append("orders/day=2026-01-06/part-0.json.gz", "{\"id\":6}\n")
                .append("broken/part-0.json", "7}\n");
        assertThat(crawl("crawl.dry.run=true").summary().records()).isEqualTo(3);

        crawls.lake.write("reference/products/all.json", "{\"sku\":\"a longer one\",\"price\":2}");
        assertThat(crawl("crawl.dry.run=true").summary().records()).isEqualTo(4);
    }

    /**
     * The crawls had table level 2, then 3 after a record was appended to {@code t/day=1/a.json}, then 2 again. The last
     * was killed with that record on its way to {@code t}.
     */
    @Test
    void theSecondStoredFormatGoesOnFromItsMarksAndDeliveries() throws IOException {
        load("format-2");
        crawls.append("t/day=1/a.json", "{\"n\":1}\n".repeat(4)).append("s/north/a.json", "{\"m\":1}\n{\"m\":2}\n");
        assertThat(crawl("crawl.table.level=2").summary().records()).isEqualTo(3);
        assertThat(crawls.recordsCounted("t")).isEqualTo(3);
        crawl("crawl.table.level=3");
        assertThat(crawls.recordsCounted("day=1")).isEqualTo(2);
        assertThat(crawls.recordsCounted("north")).isEqualTo(1);
    }

    @Test
    void theThirdStoredFormatKnowsEachTablesFormatAndLayout() throws IOException {
        load("format-3");
        assertThat(CrawledTable.of(crawls.store, "clicks").orElseThrow().format())
                .isEqualTo(StorageFormat.JSON);
        assertThat(CrawledTable.of(crawls.store, "towns").orElseThrow().format())
                .isEqualTo(new StorageFormat.Csv(';', true, 2, "NULL", List.of("zip", "town")));

        crawls.append("clicks/a.json", "{\"n\":1}\n{\"n\":2}\n")
                .append("towns/d=1/a.csv", "Report\nzip;town\n00501;\"a\"\n00502;NULL\n00503;c\n");

        // The last record of each file is new.
        assertThat(crawl("crawl.dry.run=true").summary().records()).isEqualTo(2);
    }

    @Test
    void theFirstStoredFormatOpens() throws IOException {
        load("format-1");
        CrawlJournal journal = new CrawlJournal(crawls.store, "/lake", "json");
        assertThat(journal.folders().all()).hasSize(11).doesNotContainKey("reference/countries");
        assertThat(journal.folders().get("broken").unsound())
                .containsEntry("part-0.json", new FileVerdict(FileContent.BROKEN, "", null));
        assertThat(FileStamps.parse(
                        journal.folders().get("orders/day=2026-01-06").stamps()))
                .containsOnlyKeys("part-0.json.gz", "part-1.json");
        KnownDataSet orders = journal.dataSets().get("orders/_day");
        assertThat(orders.table()).hasToString("orders/day=*");
        assertThat(KnownDataSet.decode(orders.total(), Rules.of(Settings.defaults()))
                        .records())
                .isEqualTo(3);

        assertThat(TableDocument.read(crawls.store))
                .extracting(table -> table.name() + " " + table.state())
                .contains("orders LIVE", "countries DEPRECATED");
    }

    @Test
    void aNewerFormatIsRefusedByName() {
        crawls.append("t/a.json", "{}");
        crawls.store.write(
                CrawlJournal.prefixOf("/lake", "json") + "0000000001",
                "{\"format\":99}".getBytes(UTF_8),
                Document.ABSENT);
        assertThatThrownBy(this::crawl).hasMessageContaining("has format 99");
    }
}
