package dev.tidemark.registry;

import static dev.tidemark.registry.Schemas.assertRefused;
import static dev.tidemark.registry.Schemas.avro;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidemark.json.JsonCursor;
import dev.tidemark.registry.RegistryException.Reason;
import dev.tidemark.registry.SchemaDefinition.Reference;
import dev.tidemark.store.Document;
import dev.tidemark.store.Documents;
import dev.tidemark.store.SchemaStore;
import dev.tidemark.store.StoreCopy;
import dev.tidemark.store.StoreDamagedException;
import dev.tidemark.store.StoreException;
import dev.tidemark.store.StoreOutcomeUnknownException;
import dev.tidemark.store.memory.MemoryStore;
import dev.tidemark.testkit.internal.DyingStore;
import dev.tidemark.upcast.Chain;
import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

/** Compactions and erasures, with a kill or a rival at each of their steps. */
class CompactionTest {
    /** {@code -Dtidemark.crash.rounds} raises it. */
    private static final int SEEDS = Integer.getInteger("tidemark.crash.rounds", 2);

    private final MemoryStore disk = new MemoryStore();
    private final SchemaRegistry registry = SchemaRegistry.on(disk);

    /** Returns a schema whose text and metadata both have a word that no other's has. */
    private static SchemaDefinition secret(int n, int padding) {
        return avro("{'type':'fixed','name':'F','size':1,'doc':'" + word(n) + "x".repeat(padding) + "'}")
                .withMetadata(Metadata.of(Map.of("owner", word(n))));
    }

    private static String word(int n) {
        return "secret-" + n + "-";
    }

    private static void compact(SchemaRegistry registry) {
        registry.session().compactor().compact("test");
    }

    private static void destroy(SchemaRegistry registry, String subject) {
        registry.deleteSubject(subject, false);
        registry.deleteSubject(subject, true);
    }

    private static Map<String, String> documents(SchemaStore store) {
        Map<String, String> documents = new TreeMap<>();
        Documents.names(store, "")
                .forEach(name -> documents.put(
                        name, new String(store.read(name).orElseThrow().content(), UTF_8)));
        return documents;
    }

    private static List<String> holding(SchemaStore store, String word) {
        Map<String, String> documents = documents(store);
        documents.values().removeIf(content -> !content.contains(word));
        return List.copyOf(documents.keySet());
    }

    private static MemoryStore copyOf(SchemaStore store) {
        MemoryStore copy = new MemoryStore();
        StoreCopy.copy(store, copy);
        return copy;
    }

    /** Returns all that a caller can learn of a registry. */
    private static List<Object> contents(SchemaRegistry registry) {
        List<Object> all = new ArrayList<>(registry.allVersions("", Scope.ALL));
        all.addAll(registry.history());
        all.addAll(List.of(
                registry.ownConfig(null), registry.mode(null), registry.highestId("."), registry.highestId(".c")));
        registry.configured()
                .forEach(name -> all.addAll(List.of(name, registry.ownConfig(name), registry.ownMode(name))));
        registry.subjects("", Scope.ALL)
                .forEach(name -> all.add(registry.chains().versions(name)));
        return all;
    }

    /** Two servers run a seeded workload. One is killed before and after each of its writes, and the other carries on. */
    @Test
    void aKillAtAnyWriteLosesNothingReusesNoIdAndLeavesNoText() {
        for (int seed = 0; seed < SEEDS; seed++) {
            int steps = 0;
            while (new Workload(seed, steps).diesAndRecovers()) {
                steps++;
            }
            assertThat(steps).isGreaterThan(80);
        }
    }

    private static final class Workload {
        private final MemoryStore disk = new MemoryStore();
        private final DyingStore dying;
        private final SchemaRegistry victim;
        private final SchemaRegistry survivor = SchemaRegistry.on(disk);
        /** Reads the store only at the start and at the end. */
        private final SchemaRegistry sleeper = SchemaRegistry.on(disk);

        private final Random random;
        private final String place;
        private final Set<ContextId> ids = new HashSet<>();
        private final Map<Integer, SubjectVersion> live = new TreeMap<>();
        private final List<Integer> erased = new ArrayList<>();
        private int next;
        private @Nullable Runnable retry;

        Workload(int seed, int steps) {
            dying = new DyingStore(disk, steps);
            victim = SchemaRegistry.on(dying);
            random = new Random(seed);
            place = "seed " + seed + ", step " + steps;
        }

        boolean diesAndRecovers() {
            register(sleeper);
            try {
                for (int i = 0; i < 24 && !dying.isDead(); i++) {
                    SchemaRegistry server = random.nextInt(4) == 0 ? survivor : victim;
                    retry = null;
                    if (i % 8 == 7) {
                        compact(victim);
                    } else if (live.size() > 2 && random.nextBoolean()) {
                        delete(server);
                    } else {
                        register(server);
                    }
                }
            } catch (StoreException killed) {
                assertThat(dying.isDead()).as(place + ": " + killed).isTrue();
                Optional.ofNullable(retry).ifPresent(Runnable::run);
            }
            check();
            register(sleeper);
            compact(survivor);
            register(SchemaRegistry.on(disk));
            check();
            assertThat(Documents.names(disk, Snapshot.PARTS))
                    .as(place)
                    .containsExactlyElementsOf(Snapshot.read(disk).parts());
            return dying.isDead();
        }

        private void register(SchemaRegistry server) {
            int n = next++;
            String subject = (random.nextInt(4) == 0 ? ":.c:s" : "s") + n;
            SchemaDefinition schema = secret(n, random.nextInt(3) == 0 ? 17_000 : 0);
            Consumer<SchemaRegistry> call = to -> {
                SubjectVersion version = to.register(subject, schema);
                assertThat(ids.add(version.contextId()))
                        .as(place + ": a new id")
                        .isTrue();
                live.put(n, version);
            };
            retry = () -> call.accept(survivor);
            call.accept(server);
        }

        private void delete(SchemaRegistry server) {
            int n = List.copyOf(live.keySet()).get(random.nextInt(live.size()));
            String subject = live.remove(n).subject();
            survivor.deleteSubject(subject, false);
            erased.add(n);
            retry = () -> {
                try {
                    survivor.deleteSubject(subject, true);
                } catch (RegistryException e) {
                    assertThat(e.reason()).isEqualTo(Reason.SUBJECT_NOT_FOUND);
                }
            };
            server.deleteSubject(subject, true);
            assertThat(holding(disk, word(n))).as(place).isEmpty();
        }

        private void check() {
            String stored = String.join("", documents(disk).values());
            assertThat(erased).as(place).noneMatch(n -> stored.contains(word(n)));
            SchemaRegistry reopened = SchemaRegistry.on(disk);
            assertThat(reopened.allVersions("", Scope.ALL))
                    .as(place)
                    .containsExactlyInAnyOrderElementsOf(live.values());
            assertThat(reopened.history())
                    .as(place)
                    .hasSize(live.size() + 3 * erased.size())
                    .isEqualTo(survivor.history());
        }
    }

    /** The text must stay out from the moment of the acknowledgement, wherever the other server is killed after it. */
    @Test
    void aCompactionNeverBringsBackWhatIsDeletedAtAnyOfItsCalls() {
        fillTwoParts();
        for (int victim : List.of(1, 7)) {
            int calls = atEveryCall(
                    (store, rival) -> compact(SchemaRegistry.on(store)),
                    rival -> destroy(rival, "s" + victim),
                    store -> assertThat(holding(store, word(victim))).isEmpty(),
                    reopened -> assertThat(reopened.subjects("", Scope.ALL))
                            .hasSize(7)
                            .doesNotContain("s" + victim));
            assertThat(calls).isGreaterThan(20);
        }
    }

    @Test
    void anErasureFindsTheTextWhereverACompactionMovesIt() {
        fillTwoParts();
        for (int victim : List.of(1, 7)) {
            atEveryCall(
                    (store, rival) -> {
                        destroy(SchemaRegistry.on(store), "s" + victim);
                        assertThat(holding(rival, word(victim))).isEmpty();
                    },
                    CompactionTest::compact,
                    store -> {},
                    reopened -> assertThat(reopened.subjects("", Scope.ALL)).hasSize(7));
        }
    }

    /** It reads the snapshot and the log, and creates the next segment, while another server replaces them all. */
    @Test
    void aServerThatIsOvertakenAtAnyCallGivesANewId() {
        fillTwoParts();
        registry.register("fills-its-segment", secret(8, Segment.FULL_BYTES));
        atEveryCall(
                (store, rival) -> SchemaRegistry.on(store).register("late", secret(9, 0)),
                rival -> {
                    rival.register("early", secret(10, 0));
                    destroy(rival, "s0");
                    compact(rival);
                },
                store -> {},
                reopened -> assertThat(reopened.allVersions("", Scope.ALL))
                        .extracting(SubjectVersion::id)
                        .containsExactlyInAnyOrder(2, 3, 4, 5, 6, 7, 8, 9, 10, 11));
    }

    /** Leaves four schemas in a snapshot of two parts, and four in the log after it. */
    private void fillTwoParts() {
        for (int n = 0; n < 8; n++) {
            registry.register("s" + n, secret(n, n == 0 ? 200_000 : 0));
            if (n == 3) {
                compact(registry);
            }
        }
        assertThat(Snapshot.read(disk).parts()).hasSize(2);
    }

    /**
     * Runs some work once for each call that it makes to the store, with a rival's work just before that call.
     *
     * @param work gets the store to work on, and the same store with no rival behind it
     * @param afterRival is checked before each later call, and at the end
     */
    private int atEveryCall(
            BiConsumer<SchemaStore, SchemaStore> work,
            Consumer<SchemaRegistry> rival,
            Consumer<SchemaStore> afterRival,
            Consumer<SchemaRegistry> outcome) {
        for (int at = 0; ; at++) {
            MemoryStore store = copyOf(disk);
            AtomicInteger callsLeft = new AtomicInteger(at);
            work.accept(
                    watched(store, (method, result) -> {}, () -> {
                        int left = callsLeft.getAndDecrement();
                        if (left == 0) {
                            rival.accept(SchemaRegistry.on(store));
                        }
                        if (left <= 0) {
                            afterRival.accept(store);
                        }
                    }),
                    store);
            if (callsLeft.get() >= 0) {
                return at;
            }
            afterRival.accept(store);
            outcome.accept(SchemaRegistry.on(store));
        }
    }

    private static SchemaStore watched(SchemaStore store, BiConsumer<String, @Nullable Object> after, Runnable before) {
        return (SchemaStore) Proxy.newProxyInstance(
                SchemaStore.class.getClassLoader(), new Class<?>[] {SchemaStore.class}, (proxy, method, arguments) -> {
                    before.run();
                    try {
                        Object result = method.invoke(store, arguments);
                        after.accept(method.getName(), result);
                        return result;
                    } catch (InvocationTargetException e) {
                        throw e.getCause();
                    }
                });
    }

    @Test
    void aLostAnswerThatACompactionHidesStaysUnknown() {
        registry.register("s", secret(1, 0));
        registry.register("s", secret(2, 0));
        AtomicBoolean once = new AtomicBoolean(true);
        SchemaStore lossy = watched(
                disk,
                (method, result) -> {
                    if (method.equals("write") && once.getAndSet(false)) {
                        compact(registry);
                        throw new StoreOutcomeUnknownException("lost", null);
                    }
                },
                () -> {});

        assertThatThrownBy(() -> SchemaRegistry.on(lossy).deleteVersion("s", SchemaRegistry.LATEST, false))
                .isInstanceOf(StoreOutcomeUnknownException.class);
        assertThat(registry.versions("s", Scope.LIVE)).hasSize(1);
    }

    @Test
    void openingReadsNoMoreHoweverLongTheHistoryIs() {
        registry.register("kept", secret(0, 0));
        for (int n = 1; n <= 1_500; n++) {
            assertThat(registry.register("s", secret(n, 0)).id()).isEqualTo(n + 1);
            destroy(registry, "s");
            if (n % 250 == 0) {
                AtomicLong bytes = new AtomicLong();
                SchemaStore counted = watched(
                        disk,
                        (method, result) -> {
                            if (result instanceof Optional<?> found
                                    && found.orElse(null) instanceof Document document) {
                                bytes.addAndGet(document.content().length);
                            }
                        },
                        () -> {});
                assertThat(SchemaRegistry.on(counted).subjects("", Scope.ALL)).containsExactly("kept");
                assertThat(bytes.get()).isLessThan(7L * Segment.FULL_BYTES);
            }
        }
        assertThat(Snapshot.read(disk).nextSegment()).isGreaterThan(30);
        assertThat(SchemaRegistry.on(disk).history()).hasSize(1 + 3 * 1_500);
    }

    @Test
    void aRegistryThatOnlyGrowsIsNotCopied() {
        IntStream.range(0, 600).forEach(n -> registry.register("s" + n, Schemas.record("f" + n + ":int")));

        assertThat(Documents.names(disk, "")).hasSizeGreaterThan(6).allMatch(name -> name.startsWith(Segment.PREFIX));
    }

    @Test
    void aSnapshotHoldsAllThatTheLogDid() {
        fillWithEveryKindOfEntry(registry);
        List<Object> before = contents(SchemaRegistry.on(disk));

        compact(registry);

        assertThat(Documents.names(disk, Segment.PREFIX)).hasSize(1);
        assertThat(contents(SchemaRegistry.on(disk))).isEqualTo(before);
        assertHasEveryKindOfEntry(SchemaRegistry.on(disk));
    }

    private static void fillWithEveryKindOfEntry(SchemaRegistry registry) {
        registry.configure(null, new SubjectConfig(CompatibilityLevel.NONE, null));
        registry.register("z", avro("{'type':'fixed','name':'F','size':1}"));
        registry.register("a", avro("['F']", new Reference("F", "z", 1)));
        registry.register("a", secret(1, 0));
        registry.deleteVersion("a", 2, false);
        registry.deleteVersion("a", 2, true);
        registry.register("gone", avro("'int'"));
        registry.deleteSubject("gone", false);
        registry.register(
                ":.c:s",
                avro("['F']", new Reference("F", ":.:z", 1))
                        .withRuleSet(RuleSet.parse(
                                "{\"domainRules\":[{\"name\":\"r\",\"type\":\"CEL\",\"expr\":\"true\"}]}")));
        registry.configure(
                "old",
                SubjectConfig.read(
                        JsonCursor.on("{\"alias\":\"a\",\"defaultMetadata\":{\"sensitive\":[\"k\"]}}"), key -> {}));
        registry.setMode(":.c:", Mode.READONLY, false);
        registry.register("chained", Schemas.record("a:int"));
        registry.chains()
                .register(
                        Chain.parse(
                                "{\"subject\":\"chained\",\"versionHeader\":\"v\",\"steps\":[{\"from\":1,\"to\":2,\"ops\":[]}]}"));
    }

    private static void assertHasEveryKindOfEntry(SchemaRegistry opened) {
        assertThat(opened.allVersions("", Scope.ALL))
                .extracting(found -> found.subject() + " " + found.version() + " " + found.id() + " " + found.deleted())
                .startsWith(":.c:s 1 1 false", "a 1 2 false", "chained 1 5 false", "gone 1 4 true");
        assertThat(opened.version(":.c:s", 1, Scope.LIVE).schema().ruleSet())
                .asString()
                .contains("\"expr\":\"true\"");
        assertThat(opened.resolve("old")).isEqualTo("a");
        assertThat(opened.mode(":.c:s")).isEqualTo(Mode.READONLY);
        assertThat(opened.chains().versions("chained")).containsExactly(1);
        assertRefused(Reason.STILL_REFERENCED, () -> opened.deleteSubject("z", false));
        assertThat(opened.register("a", avro("'long'")).version()).isEqualTo(3);
        opened.setMode("i", Mode.IMPORT, false);
        assertRefused(Reason.NOT_PERMITTED, () -> opened.importVersion("i", 1, 3, avro("'string'")));
        assertThat(opened.importVersion("i", 1, 3, secret(1, 0)).guid()).isEqualTo(Guids.of(secret(1, 0)));
    }

    /** The fixture has a snapshot, an archive, and a log with an erased schema. A line is a document's name or content. */
    @Test
    void opensFormatTwo() throws IOException {
        try (InputStream fixture = getClass().getResourceAsStream("/format-2/documents.txt")) {
            for (String document : new String(fixture.readAllBytes(), UTF_8).split("(?m)^(?=registry/)", -1)) {
                String[] nameAndContent = document.split("\n", 2);
                disk.write(nameAndContent[0], nameAndContent[1].getBytes(UTF_8), Document.ABSENT);
            }
        }

        assertThat(registry.history()).hasSize(16);
        assertThat(registry.highestId(Contexts.DEFAULT)).isEqualTo(6);
        assertHasEveryKindOfEntry(registry);
    }

    @Test
    void aSchemaThatIsImportedAgainSurvivesTheLateErasureOfItsFormerSelf() {
        registry.setMode(null, Mode.IMPORT, false);
        registry.importVersion("s", 1, 1, secret(1, 0));
        registry.deleteSubject("s", false);
        atEveryCall(
                (store, rival) -> SchemaRegistry.on(store).deleteSubject("s", true),
                rival -> {
                    rival.importVersion("t", 1, 1, secret(1, 0));
                    compact(rival);
                },
                store -> {},
                reopened -> assertThat(reopened.schema(1)).isEqualTo(secret(1, 0)));
    }

    @Test
    void aLostDocumentIsNamedAndNeverPassesForAnEmptyRegistry() {
        fillTwoParts();
        for (String name : Documents.names(disk, "")) {
            MemoryStore store = copyOf(disk);
            store.delete(name, store.read(name).orElseThrow().revision());
            assertThatThrownBy(() -> SchemaRegistry.on(store).history())
                    .isInstanceOf(StoreDamagedException.class)
                    .hasMessageContaining(name);
        }
    }
}
