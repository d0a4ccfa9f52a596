package dev.tidemark.cli;

import static java.util.Objects.requireNonNull;

import dev.tidemark.crawler.CrawlFlags;
import dev.tidemark.crawler.CrawlLoop;
import dev.tidemark.crawler.CrawlReport;
import dev.tidemark.crawler.CrawlText;
import dev.tidemark.crawler.Crawler;
import dev.tidemark.crawler.TableReport;
import dev.tidemark.settings.Settings;
import dev.tidemark.store.SchemaStore;
import java.time.Clock;
import picocli.CommandLine.Model.CommandSpec;

final class CrawlCommand extends BaseCommand {
    private final FormatFlag format = new FormatFlag();
    private final CrawlFlags crawlFlags = new CrawlFlags();
    private final ReadFlags readFlags = new ReadFlags();

    @Override
    void declare(Syntax syntax) {
        syntax.describe(
                "Find the tables and partitions under folders, keep their schemas, and register them in a catalog.",
                "  tidemark crawl --dry-run examples/lake",
                "  tidemark crawl /data/lake --exclude 'staging/**' --format json",
                "  tidemark crawl hdfs://namenode/lake --config hive.properties --schedule '15 * * * *'");
        format.declare(syntax);
        syntax.spec().addMixin("crawl", CommandSpec.forAnnotatedObject(crawlFlags));
        StoreFlag.declare(syntax);
        readFlags.declare(syntax);
    }

    @Override
    void addFlags(Flags flags) {
        crawlFlags.addTo(flags::set);
    }

    @Override
    int run(Settings settings) throws InterruptedException {
        CrawlLoop loop = new CrawlLoop(() -> OutputExclusions.leaveOut(crawlFlags.roots(), settings), terminal()::note);
        requireNonNull(root).signals().onStop(loop::stop);
        return loop.run(settings, Clock.systemUTC(), crawler -> crawl(crawler, settings));
    }

    private int crawl(Crawler crawler, Settings settings) throws InterruptedException {
        try (SchemaStore store = SchemaStore.open(settings);
                ReadReport reading = ReadReport.ofFiles(crawler::summary, crawler::progress, terminal())) {
            CrawlReport report = crawler.crawl(store);
            String read = reading.finish();
            for (TableReport table : report.tables()) {
                terminal().print(format.isJson() ? CrawlText.json(table) : CrawlText.text(table));
            }
            CrawlText.warnings(report).forEach(terminal()::warn);
            report.failures().forEach(terminal()::error);
            terminal().note(CrawlText.summary(report, settings) + "; " + read);
            return report.isComplete() ? readFlags.exitCode(report.summary()) : ExitCode.FAILED;
        }
    }
}
