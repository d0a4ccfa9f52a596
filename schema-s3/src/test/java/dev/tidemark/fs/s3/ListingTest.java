package dev.tidemark.fs.s3;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidemark.files.FileSource;
import dev.tidemark.fs.Volume;
import dev.tidemark.monitor.RecordSource;
import dev.tidemark.profile.ReadSummary;
import dev.tidemark.settings.Settings;
import dev.tidemark.store.SchemaStore;
import dev.tidemark.store.memory.MemoryStore;
import dev.tidemark.testkit.SeaweedFs;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import software.amazon.awssdk.services.s3.model.GetObjectRequest;
import software.amazon.awssdk.services.s3.model.ListObjectsV2Request;

@Timeout(60)
class ListingTest {
    private static final String RECORD = "{\"a\":1}\n";

    private final Prefix prefix = new Prefix();

    @Test
    void markersAndHiddenNamesAreLeftOutAndWhatIsMissingIsSaidToBe() throws IOException {
        prefix.put("d/", "")
                .put("d_$folder$", "")
                .put("d/a.json", RECORD)
                .put("_SUCCESS", "")
                .put("day.json", RECORD);
        Volume volume = prefix.volume();

        assertThat(volume.list(prefix.uri())).extracting(Volume.Entry::name).containsExactlyInAnyOrder("d", "day.json");
        assertThat(volume.list(prefix.uri("d"))).containsExactly(volume.status(prefix.uri("d/a.json")));
        assertThat(volume.status("s3://" + SeaweedFs.BUCKET).isFolder()).isTrue();
        assertThatThrownBy(() -> volume.status(prefix.uri("da"))).isInstanceOf(NoSuchFileException.class);
        assertThatThrownBy(() -> volume.list(prefix.uri("da"))).isInstanceOf(NoSuchFileException.class);
    }

    @Test
    void groupsOfFoldersAreListedAtTheSameTime() {
        IntStream.range(0, 40).forEach(i -> prefix.put("ab".charAt(i % 2) + "" + i + "/a.json", RECORD));
        CyclicBarrier both = new CyclicBarrier(2);
        AtomicInteger met = new AtomicInteger();
        Traffic.beforeEach = request -> {
            if (request instanceof ListObjectsV2Request list && list.delimiter() == null) {
                assertThatCode(() -> both.await(20, TimeUnit.SECONDS)).doesNotThrowAnyException();
                met.incrementAndGet();
            }
        };
        assertThat(Runs.infer(prefix.uri()).records()).isEqualTo(40);
        assertThat(met).hasValue(2);
    }

    @Test
    void aForbiddenFolderSpoilsNoOther() {
        prefix.put("open/a.json", RECORD).put("shut/a.json", RECORD);
        Traffic.refusal = new Traffic.Refusal(
                request -> request instanceof ListObjectsV2Request list
                        && (list.delimiter() == null || list.prefix().endsWith("shut/")),
                403,
                "AccessDenied");
        ReadSummary read = Runs.infer(prefix.uri());
        assertThat(read.records()).isOne();
        assertThat(read.gaps()).singleElement().asString().contains(prefix.uri("shut"), "s3:ListBucket");
    }

    @Test
    void keysWithTwoSlashesInARowAreReadAndACrawlNamesThem() throws InterruptedException {
        prefix.put("t/a.json", RECORD).put("t" + Traffic.NO_NAME + "2026/b.json", RECORD);
        prefix.put(Traffic.NO_NAME.substring(1) + "c.json", RECORD);

        assertThat(Runs.infer(prefix.uri()).records()).isEqualTo(3);
        assertThat(Runs.watchOnce(prefix.uri(), new MemoryStore()).records()).isEqualTo(3);
        ReadSummary crawled = Runs.crawl(prefix.uri(), new MemoryStore()).summary();
        assertThat(crawled.records()).isOne();
        assertThat(crawled.gaps()).hasSize(2).allMatch(gap -> gap.contains("two slashes in a row"));
        assertThat(Runs.crawl(prefix.uri("t//2026"), new MemoryStore())
                        .summary()
                        .records())
                .isOne();
    }

    private final class Following implements AutoCloseable {
        private final FileSource source;
        private final CompletableFuture<ReadSummary> run;

        Following(String relistSeconds) {
            Settings settings = Settings.of(Map.of("files.poll.sec", "0.02", "files.relist.sec", relistSeconds));
            source = FileSource.ofLocations(List.of(prefix.uri()), settings).excluding(prefix.uri("own.ndjson"));
            run = CompletableFuture.supplyAsync(
                    () -> Runs.watch(source, new MemoryStore(), RecordSource.Until.STOPPED),
                    work -> new Thread(work).start());
        }

        void await(Predicate<ReadSummary> done) throws InterruptedException {
            while (!done.test(source.summary())) {
                assertThat(run).isNotDone();
                Thread.sleep(10);
            }
        }

        /** Waits for some more listing requests, and returns them. */
        List<ListObjectsV2Request> awaitLooks() throws InterruptedException {
            int before = Traffic.sent(ListObjectsV2Request.class).size();
            await(unused -> Traffic.sent(ListObjectsV2Request.class).size() >= before + 8);
            return Traffic.sent(ListObjectsV2Request.class).subList(before, before + 8);
        }

        @Override
        public void close() {
            source.stop();
            run.join();
        }
    }

    @Test
    void betweenFullListingsAWatchAsksOnlyForLaterKeys() throws InterruptedException {
        prefix.put("day=1/hour=1/a.json", RECORD);
        try (Following watch = new Following("600")) {
            watch.await(read -> read.records() == 1);
            assertThat(watch.awaitLooks()).allMatch(look -> look.startAfter().endsWith("/day=1/hour=1/a.json"));

            prefix.put("day=1/hour=1/b.json", RECORD)
                    .put("day=2/_tmp/a.json", RECORD)
                    .put("own.ndjson", RECORD);
            prefix.put("day=1/hour=2/a.json", RECORD).put("day=2/hour=0/a.json", RECORD);
            watch.await(read -> read.records() >= 2);
            watch.awaitLooks();
            assertThat(watch.source.summary().records()).isEqualTo(4);
        }
    }

    @Test
    void aWatchWaitsForAFirstObjectFindsEarlierKeysAndOutlivesAnEmptyPrefix() throws InterruptedException {
        try (Following watch = new Following("0.05")) {
            watch.awaitLooks();
            prefix.put("m.json", RECORD);
            watch.await(read -> read.records() == 1);
            prefix.put("a.json", "{\"b\":1}\n");
            watch.await(read -> read.records() == 2);
            prefix.put("a.json", "{\"b\":1}\n{\"b\":2}\n");
            watch.await(read -> read.records() >= 3);
            prefix.delete("a.json");
            prefix.delete("m.json");
            watch.awaitLooks();
            assertThat(watch.source.summary().records()).isEqualTo(3);
            assertThat(watch.source.summary().gaps()).isEmpty();
        }
    }

    @Test
    void afterAnOutageAWatchReadsWhatItMissedAndNothingElse() throws InterruptedException {
        prefix.put("d/old.json", RECORD);
        try (Following watch = new Following("0.05")) {
            watch.await(read -> read.records() == 1);
            Traffic.reset();
            Traffic.refusal = new Traffic.Refusal(ListObjectsV2Request.class::isInstance, 400, "ExpiredToken");
            watch.awaitLooks();
            assertThat(watch.source.summary().gaps()).singleElement().asString().contains("have expired");

            // The first request for the new object fails, then the one after its probe, and then none.
            AtomicInteger gets = new AtomicInteger();
            prefix.put("d/new.json", "{\"b\":1}\n".repeat(50_000));
            Traffic.refusal = new Traffic.Refusal(
                    request -> request instanceof GetObjectRequest get
                            && (gets.get() == 0
                                    || (gets.get() == 1 && !get.range().startsWith("bytes=0-")))
                            && gets.incrementAndGet() > 0,
                    400,
                    "ExpiredToken");
            watch.await(read -> read.records() >= 50_001);
            watch.awaitLooks();
            assertThat(gets).hasValue(2);
            assertThat(watch.source.summary().records()).isEqualTo(50_001);
            assertThat(Traffic.sent(GetObjectRequest.class))
                    .allMatch(get -> get.key().endsWith("new.json"));
        }
    }

    @Test
    void anObjectCountsOnceHoweverItsSchemeIsSpelled() {
        prefix.put("a.json", "{\"a\":1}\n").put("changelog.json", "{\"b\":1}\n");
        String s3a = prefix.uri().replace("s3:", "s3a:");
        Settings settings = Settings.defaults();
        FileSource both =
                FileSource.ofLocations(List.of(prefix.uri(), s3a), settings).excluding(s3a + "/changelog.json");
        both.infer();
        assertThat(both.summary().records()).isOne();

        SchemaStore store = new MemoryStore();
        assertThat(Runs.watchOnce(s3a, store).records()).isEqualTo(2);
        assertThat(Runs.watchOnce(prefix.uri(), store).records()).isZero();
        assertThat(Runs.watchOnce(prefix.uri().replace("s3:", "S3:"), store).records())
                .isZero();
    }
}
