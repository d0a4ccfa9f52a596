package dev.tidemark.monitor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidemark.history.ProducerHistory;
import dev.tidemark.monitor.internal.state.StoredCounts;
import dev.tidemark.profile.Profile;
import dev.tidemark.profile.Profiler;
import dev.tidemark.settings.Settings;
import dev.tidemark.store.Document;
import dev.tidemark.store.SchemaStore;
import dev.tidemark.store.SchemaVersion;
import dev.tidemark.store.StoreException;
import dev.tidemark.store.StoreOutcomeUnknownException;
import dev.tidemark.testkit.SourceContract;
import dev.tidemark.testkit.internal.DyingStore;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class RunLoopTest extends SourceContract {
    private final List<String> input = new CopyOnWriteArrayList<>();
    private final FaultyStore store = new FaultyStore();

    @Override
    protected SchemaStore newStore() {
        return store;
    }

    @Override
    protected String topic() {
        return "t";
    }

    @Override
    protected void append(List<String> records) {
        input.addAll(records);
    }

    @Override
    protected void watch(SchemaStore into, Settings settings) {
        run(into, settings, this::readOne);
    }

    private boolean readOne(Function<String, StreamFeed> feeds) {
        StreamFeed feed = feeds.apply("t");
        int next = Integer.parseInt(feed.positions().getOrDefault("next", "0"));
        if (next < input.size()) {
            feed.add(new Profiler().add(input.get(next)).drain(), Map.of("next", Integer.toString(next + 1)));
        }
        return next < input.size();
    }

    private static void run(SchemaStore into, Settings settings, StreamSource source) {
        try (SchemaMonitor monitor =
                SchemaMonitor.builder(into).settings(settings).build()) {
            new RunLoop(monitor).run(source, RecordSource.Until.END);
        }
    }

    private long counted(String topic) {
        return StoredCounts.total(store, topic).counts().objects();
    }

    private static Profile one() {
        return new Profiler().add("{\"a\":1}").drain();
    }

    /** Sends each record to two topics, and commits at random moments. */
    private void readSplit(SchemaStore into, int records, Random random) {
        Settings settings = Settings.of(Map.of("topic.warmup.policy", "COUNT", "topic.warmup.records", "7"));
        try (SchemaMonitor monitor =
                SchemaMonitor.builder(into).settings(settings).build()) {
            RunLoop loop = new RunLoop(monitor);
            loop.run(
                    feeds -> {
                        StreamFeed feed = feeds.apply("t");
                        int next = Integer.parseInt(feed.positions().getOrDefault("next", "0"));
                        if (next < records) {
                            Profile record = new Profiler()
                                    .add("{\"k" + next / 20 + "\":1}")
                                    .drain();
                            feed.add(
                                    List.of(ReadBatch.of("t.a", record), ReadBatch.of("t.b", record)),
                                    Map.of("next", Integer.toString(next + 1)),
                                    Map.of());
                        }
                        if (random.nextInt(3) == 0) {
                            loop.commit();
                        }
                        return next < records;
                    },
                    RecordSource.Until.END);
        }
    }

    @Test
    void threeRivalsThatKeepCrashingCountEachRecordOnceInEachTopic() {
        AtomicInteger crashes = new AtomicInteger();
        List<CompletableFuture<Void>> rivals = IntStream.range(0, 3)
                .mapToObj(seed -> CompletableFuture.runAsync(
                        () -> {
                            Random random = new Random(seed);
                            for (int round = 1; round <= 100; round++) {
                                DyingStore dying = new DyingStore(store, random.nextInt(30));
                                try {
                                    readSplit(dying, 6 * round, random);
                                } catch (StoreException e) {
                                    assertThat(dying.isDead()).isTrue();
                                    crashes.incrementAndGet();
                                }
                            }
                        },
                        work -> new Thread(work).start()))
                .toList();
        rivals.forEach(CompletableFuture::join);
        readSplit(store, 600, new Random(0));

        assertThat(crashes).hasValueGreaterThan(20);
        assertThat(List.of(counted("t.a"), counted("t.b"))).containsOnly(600L);
    }

    @Test
    void recordsWithoutPositionsSurviveALostRaceAndALostReply() {
        try (SchemaMonitor monitor = SchemaMonitor.builder(store).build()) {
            RunLoop loop = new RunLoop(monitor);
            StreamFeed feed = loop.feed("t");
            feed.positions();
            feed.add(one(), Map.of("next", "1"));
            feed.add(one(), Map.of());
            input.add("{}");
            watch(store, Settings.defaults());

            store.losingReplies = true;
            assertThatThrownBy(loop::commit).isInstanceOf(StoreOutcomeUnknownException.class);
            store.losingReplies = false;
            input.add("{}");
            watch(store, Settings.defaults());
            loop.commit();

            assertThat(feed.isOvertaken()).isTrue();
            assertThat(feed.positions()).containsEntry("next", "2");
        }
        assertThat(counted("t")).isEqualTo(3);
    }

    @Test
    void aCommitOfAFewPositionsDoesNotWriteThemAll() {
        Map<String, String> all = new HashMap<>();
        IntStream.range(0, 5_000).forEach(i -> all.put("file-" + i, "x".repeat(100)));
        for (Map<String, String> moved : List.of(Map.copyOf(all), Map.of("file-1", "y"), Map.of("file-2", ""))) {
            run(store, Settings.defaults(), feeds -> {
                feeds.apply("t").add(List.of(), Map.of(), moved);
                return false;
            });
        }
        all.put("file-1", "y");
        all.remove("file-2");

        assertThat(StreamFeed.storedPositions(store, "t")).isEqualTo(all);
        assertThat(store.read("commits/t").orElseThrow().content()).hasSizeLessThan(1_000);
    }

    private void restore(String name, String fixture) throws IOException {
        store.write(name, Files.readAllBytes(Path.of("src/test/resources/format-1", fixture)), Document.ABSENT);
    }

    @Test
    void aCommitOfTheFirstFormatOpensAndIsApplied() throws IOException {
        restore("commits/pages", "commit.json");
        restore("positions/30/pages", "positions.json");

        run(store, Settings.defaults(), feeds -> {
            assertThat(feeds.apply("pages").positions()).isEqualTo(Map.of("kept", "7", "next", "43"));
            return false;
        });

        assertThat(List.of(counted("pages"), counted("pages.rare"))).containsExactly(2L, 1L);
        assertThat(store.current("pages").orElseThrow().schema().field("id")).isPresent();
    }

    @Test
    void aCommitWithSchemaIdsOpensAndCountsThemOnce() throws IOException {
        store.write(
                "commits/pb", Files.readAllBytes(Path.of("src/test/resources/format-2/commit.json")), Document.ABSENT);

        for (int restart = 0; restart < 2; restart++) {
            run(
                    store,
                    Settings.defaults(),
                    feeds -> feeds.apply("pb").positions().isEmpty());
        }

        assertThat(counted("pb")).isEqualTo(3000);
        assertThat(ProducerHistory.read(store, "pb").producers())
                .flatMap(producer -> producer.schemas().stream()
                        .map(use -> producer.name() + " " + use.schema().id() + " " + use.records())
                        .toList())
                .containsExactly("new d4035acc-c674-8aa3-e2f2-884a9245100d 1500", "old 2 1500");
    }

    @Test
    void readingGoesOnWhileTheStoreHangs() {
        CountDownLatch hanging = new CountDownLatch(1);
        Semaphore released = new Semaphore(0);
        SchemaStore slow = new DyingStore(store, Integer.MAX_VALUE) {
            @Override
            protected void beforeWrite() {
                hanging.countDown();
                released.acquireUninterruptibly();
                released.release();
            }
        };
        AtomicInteger read = new AtomicInteger();
        AtomicInteger readWhileHanging = new AtomicInteger();
        run(slow, Settings.of(Map.of("topic.warmup.time.sec", "0")), feeds -> {
            feeds.apply("t").add(one(), Map.of("next", Integer.toString(read.incrementAndGet())));
            if (hanging.getCount() == 0 && readWhileHanging.incrementAndGet() == 1_000) {
                released.release();
                return false;
            }
            return true;
        });

        assertThat(counted("t")).isEqualTo(read.get());
    }

    @Test
    void aCheckpointLeavesMostIdleTopicsAlone() {
        AtomicInteger reloads = new AtomicInteger();
        SchemaStore counting = new DyingStore(store, Integer.MAX_VALUE) {
            @Override
            public Optional<SchemaVersion> current(String topic) {
                reloads.incrementAndGet();
                return super.current(topic);
            }
        };
        try (SchemaMonitor monitor = SchemaMonitor.builder(counting).build()) {
            IntStream.range(0, 1_000).forEach(i -> monitor.observe("t" + i, one()));
            monitor.flush();
            reloads.set(0);
            monitor.observe("t500", one());
            monitor.checkpoint();
        }

        assertThat(counted("t500")).isEqualTo(2);
        assertThat(reloads).hasValueLessThan(100);
    }
}
