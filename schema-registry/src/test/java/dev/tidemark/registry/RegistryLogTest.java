package dev.tidemark.registry;

import static dev.tidemark.registry.Schemas.record;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidemark.registry.SchemaDefinition.Reference;
import dev.tidemark.store.Authorship;
import dev.tidemark.store.Document;
import dev.tidemark.store.SchemaStore;
import dev.tidemark.store.SchemaVersion;
import dev.tidemark.store.StoreException;
import dev.tidemark.store.StoreOutcomeUnknownException;
import dev.tidemark.store.StoreUnavailableException;
import dev.tidemark.store.memory.MemoryStore;
import java.io.IOException;
import java.io.InputStream;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.LongSupplier;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class RegistryLogTest {
    private static final String FIRST = "registry/log/0000000001";
    private static final SchemaDefinition A = record("a:int");

    private final MemoryStore disk = new MemoryStore();
    private final FaultyStore store = new FaultyStore();
    private final SchemaRegistry registry = SchemaRegistry.on(store);
    private final SchemaRegistry other = SchemaRegistry.on(disk);

    @Test
    void aWriteThatLosesTheRaceIsDecidedAgain() {
        store.nextWrites.add(write -> {
            other.register("t", record("t:int"));
            return write.getAsLong();
        });

        assertThat(registry.register("s", A).id()).isEqualTo(2);
        assertThat(other.schema(2)).isEqualTo(A);
    }

    @Test
    void aWriteWhoseAnswerIsLostIsRecognised() {
        registry.register("s", A);
        store.nextWrites.add(write -> {
            assertThat(write.getAsLong()).isNotEqualTo(Document.ABSENT);
            other.register("t", A);
            throw new StoreOutcomeUnknownException("lost", null);
        });

        assertThat(registry.deleteSubject("s", false)).containsExactly(1);
    }

    @Test
    void aWriteThatArrivesLateIsMadeOnce() {
        registry.register("s", A);
        registry.register("s", record("a:long"));
        List<LongSupplier> inFlight = new ArrayList<>();
        store.nextWrites.add(write -> {
            inFlight.add(write);
            throw new StoreOutcomeUnknownException("lost", null);
        });
        store.nextWrites.add(write -> {
            assertThat(inFlight.get(0).getAsLong()).isNotEqualTo(Document.ABSENT);
            return write.getAsLong();
        });

        assertThat(registry.deleteVersion("s", SchemaRegistry.LATEST, false)).isEqualTo(2);
        assertThat(other.versions("s", Scope.LIVE)).hasSize(1);
    }

    @Test
    void anOutcomeThatCannotBeReadBackStaysUnknown() {
        store.nextWrites.add(write -> {
            assertThat(write.getAsLong()).isNotEqualTo(Document.ABSENT);
            store.down = true;
            throw new StoreOutcomeUnknownException("lost", null);
        });

        assertThatThrownBy(() -> registry.register("s", A)).isInstanceOf(StoreOutcomeUnknownException.class);
        store.down = false;
        assertThat(registry.register("s", A)).isEqualTo(new SubjectVersion("s", 1, 1, Guids.of(A), A, false));
    }

    @Test
    void whileTheStoreIsDownKnownIdsResolveAndNothingPassesForMissing() {
        registry.register("s", A);
        store.down = true;

        assertThat(registry.schema(1)).isEqualTo(A);
        assertThatThrownBy(() -> registry.schema(2)).isInstanceOf(StoreUnavailableException.class);
        assertThatThrownBy(() -> registry.subjects("", Scope.LIVE)).isInstanceOf(StoreUnavailableException.class);
    }

    @Test
    void instancesAndThreadsAgreeOnEveryId() throws Exception {
        List<Callable<SubjectVersion>> calls = IntStream.range(0, 1_200)
                .<Callable<SubjectVersion>>mapToObj(n ->
                        () -> (n % 2 == 0 ? registry : other).register("s" + n % 5, record("f" + n / 3 + "?:int")))
                .toList();
        ExecutorService threads = Executors.newFixedThreadPool(6);
        List<Future<SubjectVersion>> results = threads.invokeAll(calls);
        threads.shutdown();

        SchemaRegistry reopened = SchemaRegistry.on(disk);
        for (int n = 0; n < results.size(); n++) {
            SubjectVersion acknowledged = results.get(n).get();
            assertThat(acknowledged.schema()).isEqualTo(record("f" + n / 3 + "?:int"));
            assertThat(acknowledged.id()).isBetween(1, 400);
            assertThat(reopened.version(acknowledged.subject(), acknowledged.version(), Scope.LIVE))
                    .isEqualTo(acknowledged);
        }
    }

    @Test
    void aRegistrationMovesFewBytesHoweverLongTheLogIs() {
        fill(1_000);
        store.bytesMoved = 0;

        registry.register("s", A);

        assertThat(disk.list("", "", 100)).hasSizeGreaterThan(8);
        assertThat(store.bytesMoved).isBetween(1L, 4L * 33 * 1024);
    }

    @Test
    void aLostSegmentDoesNotPassForTheEnd() {
        fill(300);
        String second = "registry/log/0000000002";
        disk.delete(second, disk.read(second).orElseThrow().revision());

        assertThatThrownBy(() -> other.register("s", A)).hasMessageContainingAll(second, "missing");
    }

    @Test
    void aLogThatWentBackInTimeIsNoticed() {
        registry.register("s", A);
        byte[] backup = disk.read(FIRST).orElseThrow().content();
        registry.register("t", record("t:int"));
        replaceLog(new String(backup, UTF_8));

        assertThatThrownBy(() -> registry.register("u", A)).hasMessageContaining("lost entries");
    }

    @Test
    void aNewerOrDamagedLogIsRefusedByName() {
        String header = "{\"format\":1}\n{\"commit\":\"c\",\"entries\":";
        assertUnreadable("{\"format\":3}\n", "format 3");
        assertUnreadable(header + "[{\"kind\":\"future\"}]}\n", "upgrade Tidemark");
        assertUnreadable(header + "[", "cut short");
        assertUnreadable(header + "[{\"kind\":\"version\",\"subject\":\"s\",\"version\":1,\"id\":9}]}\n", "unknown id");
    }

    @Test
    void opensFormatOne() throws IOException {
        try (InputStream fixture = getClass().getResourceAsStream("/format-1/registry-log.ndjson")) {
            replaceLog(new String(fixture.readAllBytes(), UTF_8));
        }

        assertThat(registry.allVersions("", Scope.ALL))
                .extracting(found -> found.subject() + " " + found.version() + " " + found.id() + " " + found.deleted())
                .containsExactly("inner 1 1 false", "json 1 3 true", "outer 1 2 false");
        assertThat(registry.schema(2).references()).containsExactly(new Reference("R", "inner", 1));
        assertThat(registry.policy("inner")).isEqualTo(new Policy(CompatibilityLevel.FULL, JsonRule.TOLERANT));
        assertThat(registry.mode("outer")).isEqualTo(Mode.READONLY);
        // The digests are stored, so this fails if a library's upgrade changes how a schema is normalized.
        assertThat(registry.register("again", A).id()).isEqualTo(1);
        assertThat(registry.lookUp("json", registry.schema(3), Scope.ALL).id()).isEqualTo(3);
        assertThat(registry.register("new", record("n:int")).id()).isEqualTo(101);
    }

    @Test
    void formatOneGetsGuidsThatOutliveItsFirstWriteAndACompaction() throws IOException {
        try (InputStream fixture = getClass().getResourceAsStream("/format-1/registry-log.ndjson")) {
            replaceLog(new String(fixture.readAllBytes(), UTF_8));
        }
        List<SubjectVersion> before = other.allVersions("", Scope.ALL);

        assertThat(before)
                .hasSize(3)
                .allSatisfy(version -> assertThat(other.schema(version.guid(), ".", any -> true))
                        .isEqualTo(new IdentifiedSchema(
                                version.contextId(), Guids.of(version.schema()), version.subject(), version.schema())));
        assertThat(disk.read(FIRST).orElseThrow().content()).asString(UTF_8).startsWith("{\"format\":1}");
        assertThat(other.register("z", record("z:int")).id()).isEqualTo(101);
        // That delete came before texts were erased.
        assertThat(disk.read(FIRST).orElseThrow().content())
                .asString(UTF_8)
                .startsWith("{\"format\":2}")
                .contains("erased-schema");
        assertThat(SchemaRegistry.on(disk).allVersions("", Scope.ALL)).containsAll(before);
        other.session().compactor().compact("test");
        assertThat(SchemaRegistry.on(disk).allVersions("", Scope.ALL)).containsAll(before);
    }

    @Test
    void aSubjectOfFormatOneWhoseNameLooksQualifiedKeepsItsId() {
        other.register("a", A);
        other.register("b", record("b:int"));
        replaceLog(new String(disk.read(FIRST).orElseThrow().content(), UTF_8)
                .replace("\"format\":2", "\"format\":1")
                .replace("\"subject\":\"a\"", "\"subject\":\":.:a\"")
                .replace("\"subject\":\"b\"", "\"subject\":\":.c:b\""));
        SchemaRegistry.on(disk).session().compactor().compact("test");

        assertThat(registry.schema(2)).isEqualTo(record("b:int"));
        assertThat(registry.schema(2, ":.c:b", any -> true).schema()).isEqualTo(record("b:int"));
        assertThat(registry.register(":.c:b", record("b:int")).id()).isEqualTo(2);
        assertThat(registry.register(":.c:new", record("n:int")).id()).isEqualTo(3);
        assertThat(registry.register(registry.qualify(".", ":.:a"), A).subject())
                .isEqualTo(":.:a");
    }

    @Test
    void opensALogInWhichOnlyLaterCommitsHaveAuthors() throws IOException {
        try (InputStream fixture = getClass().getResourceAsStream("/format-1/registry-log-with-authors.ndjson")) {
            replaceLog(new String(fixture.readAllBytes(), UTF_8));
        }

        assertThat(registry.history())
                .extracting(change -> change.action() + " " + change.versions() + " " + change.by())
                .containsExactly(
                        "register [1] null",
                        "register [2] " + new Authorship("ann@example.com", Instant.parse("2026-12-31T04:52:58.257Z")),
                        "soft-delete [1] " + new Authorship("deploy", Instant.parse("2026-12-31T04:52:58.425Z")));
    }

    private void fill(int schemas) {
        IntStream.range(0, schemas).forEach(n -> registry.register("s" + n, record("f" + n + ":int")));
    }

    private void assertUnreadable(String log, String cause) {
        replaceLog(log);
        SchemaRegistry opened = SchemaRegistry.on(disk);
        for (int attempt = 0; attempt < 2; attempt++) {
            assertThatThrownBy(() -> opened.subjects("", Scope.ALL))
                    .isInstanceOf(StoreException.class)
                    .hasMessageContainingAll(FIRST, cause);
        }
    }

    private void replaceLog(String content) {
        disk.write(
                FIRST,
                content.getBytes(UTF_8),
                disk.read(FIRST).map(Document::revision).orElse(Document.ABSENT));
    }

    /** The documents of the test's store, behind a link that the test can cut. */
    private final class FaultyStore implements SchemaStore {
        /** Each stands in for one write, and is given the real one. */
        final Deque<ToLongFunction<LongSupplier>> nextWrites = new ArrayDeque<>();

        boolean down;
        long bytesMoved;

        @Override
        public Optional<Document> read(String name) {
            if (down) {
                throw new StoreUnavailableException("down", null);
            }
            Optional<Document> document = disk.read(name);
            bytesMoved += document.map(found -> found.content().length).orElse(0);
            return document;
        }

        @Override
        public long write(String name, byte[] content, long expectedRevision) {
            bytesMoved += content.length;
            LongSupplier write = () -> disk.write(name, content, expectedRevision);
            // A segment is created empty, by a write of its own.
            return nextWrites.isEmpty() || expectedRevision == Document.ABSENT
                    ? write.getAsLong()
                    : nextWrites.remove().applyAsLong(write);
        }

        @Override
        public List<String> list(String prefix, String after, int limit) {
            return disk.list(prefix, after, limit);
        }

        @Override
        public void delete(String name, long expectedRevision) {
            throw new AssertionError("no test here wastes enough for a compaction");
        }

        @Override
        public List<String> topics() {
            throw new AssertionError("the registry uses only documents");
        }

        @Override
        public Optional<SchemaVersion> current(String topic) {
            throw new AssertionError("the registry uses only documents");
        }

        @Override
        public Optional<SchemaVersion> version(String topic, int number) {
            throw new AssertionError("the registry uses only documents");
        }

        @Override
        public void append(SchemaVersion version) {
            throw new AssertionError("the registry uses only documents");
        }

        @Override
        public void close() {}
    }

    @Test
    void spellingsOfANumberThatWereGivenTwoIdsKeepThem() throws IOException {
        try (InputStream fixture = getClass().getResourceAsStream("/format-1/number-spellings.ndjson")) {
            replaceLog(new String(fixture.readAllBytes(), UTF_8));
        }

        assertThat(List.of("1.0", "1", "2.50", "2.5"))
                .map(number -> Schemas.json("{'maximum':" + number + "}"))
                .map(schema -> registry.register("s", schema).id())
                .containsExactly(1, 2, 3, 3);
        assertThat(registry.versions("s", Scope.ALL)).hasSize(3);
        assertThat(registry.register("u", Schemas.json("{'maximum':1}")).id()).isEqualTo(2);
    }
}
