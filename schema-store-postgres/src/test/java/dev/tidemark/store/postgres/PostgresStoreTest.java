package dev.tidemark.store.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidemark.monitor.StoreRepair;
import dev.tidemark.schema.Kind;
import dev.tidemark.schema.Schema;
import dev.tidemark.settings.Settings;
import dev.tidemark.store.Document;
import dev.tidemark.store.SchemaStore;
import dev.tidemark.store.SchemaVersion;
import dev.tidemark.store.StoreDamagedException;
import dev.tidemark.store.StoreException;
import dev.tidemark.store.StoreOutcomeUnknownException;
import dev.tidemark.store.StoreUnavailableException;
import dev.tidemark.testkit.SchemaStoreContract;
import dev.tidemark.testkit.internal.PostgresServer;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.assertj.core.api.AbstractThrowableAssert;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PostgresStoreTest extends SchemaStoreContract {
    private static final byte[] CONTENT = "{}".getBytes(UTF_8);
    private static final Duration PATIENCE = Duration.ofSeconds(60);

    private final PostgresServer server = SharedServer.get();
    private final String schema = SharedServer.newSchema();

    @Override
    protected SchemaStore open() {
        return SharedServer.open(server.url(), schema);
    }

    private List<String> sql(String statements) {
        return server.sql("SET search_path = " + schema + "; " + statements);
    }

    /** Returns the URL of a new role, which is named after the schema. */
    private String role() {
        server.sql("CREATE ROLE " + schema + " LOGIN PASSWORD 'p@ss/w:rd+%'");
        return server.url(schema + ":p%40ss%2Fw:rd+%25");
    }

    private AbstractThrowableAssert<?, ?> assertRefused(String url, String... settings) {
        try (SchemaStore store = SharedServer.open(url, schema, settings)) {
            return assertThatThrownBy(store::topics).isExactlyInstanceOf(StoreException.class);
        }
    }

    private static SchemaVersion wide(int number, int fields) {
        Schema.Builder schema = Schema.builder();
        IntStream.range(0, fields).forEach(i -> schema.field("f" + i, Schema.of(Kind.INTEGER), true));
        return version("t", number, schema.build());
    }

    @Test
    void readingCreatesNothing() {
        assertThat(StoreRepair.apply(store(), Settings.defaults())).isEmpty();

        assertThat(server.sql("SELECT nspname FROM pg_namespace")).doesNotContain(schema);
    }

    @Test
    void instancesThatStartTogetherCreateTheTablesOnce() throws Exception {
        // Under this default, a transaction would not see what was committed while it waited.
        String url = server.url() + "?options=-c%20default_transaction_isolation%3Dserializable";
        CyclicBarrier together = new CyclicBarrier(8);
        ExecutorService threads = Executors.newFixedThreadPool(together.getParties());
        List<Future<Long>> writes = IntStream.range(0, together.getParties())
                .mapToObj(i -> threads.submit(() -> {
                    try (SchemaStore store = SharedServer.open(url, schema)) {
                        assertThat(store.topics()).isEmpty();
                        together.await();
                        return store.write("d" + i, CONTENT, Document.ABSENT);
                    }
                }))
                .toList();
        threads.shutdown();

        assertThat(writes).allSatisfy(write -> assertThat(write).succeedsWithin(PATIENCE));
        assertThat(store().list("", "", 100)).hasSize(8);
    }

    @Test
    void sixteenThreadsShareOneConnection() {
        ExecutorService threads = Executors.newFixedThreadPool(16);
        try (SchemaStore store = SharedServer.open(server.url(), schema, "pool.size", "1")) {
            assertThat(IntStream.range(0, 16)
                            .mapToObj(i -> threads.submit(() -> IntStream.rangeClosed(1, 3)
                                    .forEach(n -> store.append(
                                            version("t" + i, n, wide(n, 100 + n).schema())))))
                            .toList())
                    .allSatisfy(writes -> assertThat(writes).succeedsWithin(PATIENCE));
            assertThat(store.topics())
                    .hasSize(16)
                    .allMatch(topic -> store.versions(topic).size() == 3);
        } finally {
            threads.shutdown();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"public", "Mixed Case", "a\"; DROP SCHEMA public; --", "$schema?{'\\", "\u65e5"})
    void anySchemaCanBeChosen(String name) {
        try (SchemaStore store = SharedServer.open(server.url(), name)) {
            store.append(version("t", 1));
            assertThat(store.versions("t")).containsExactly(version("t", 1));
        }
        assertThat(server.sql("SELECT schemaname FROM pg_tables")).contains(name);
        assertThat(store().topics()).isEmpty();
    }

    @Test
    void listsLongAndOddNamesInTheOrderOfStrings() {
        Random random = new Random(1);
        String chars = "\0a\u007f\u0080\u07ff\u0800\ud800\udfff\uffff";
        TreeSet<String> names = new TreeSet<>();
        SchemaStore store = store();
        while (names.size() < 100) {
            // The index holds the first 512 bytes of a name.
            StringBuilder name = new StringBuilder("x".repeat(random.nextBoolean() ? 1 : 509 + random.nextInt(5)));
            random.ints(random.nextInt(4), 0, chars.length()).forEach(i -> name.append(chars.charAt(i)));
            if (names.add(name.toString())) {
                store.write(name.toString(), CONTENT, Document.ABSENT);
            }
        }

        for (String name : names) {
            assertThat(store.list("", name, 3))
                    .isEqualTo(names.tailSet(name, false).stream().limit(3).toList());
            assertThat(store.list(name, "", 100))
                    .isEqualTo(
                            names.stream().filter(each -> each.startsWith(name)).toList());
        }
    }

    @Test
    void tenTimesTheVersionsTakeAtMostFifteenTimesTheBytes() {
        SchemaStore store = store();
        List<Long> bytes = new ArrayList<>();
        for (int last : new int[] {40, 400}) {
            IntStream.rangeClosed(store.versions("t").size() + 1, last).forEach(n -> store.append(wide(n, n)));
            bytes.add(Long.parseLong(
                    sql("SELECT sum(length(content)) FROM tidemark_versions").get(0)));
        }

        assertThat(bytes.get(1)).isLessThanOrEqualTo(15 * bytes.get(0));
    }

    @Test
    void aRoleThatMayOnlyReadReads() {
        store().append(version("t", 1));
        store().write("d", CONTENT, Document.ABSENT);
        String url = role();
        assertRefused(url).hasMessageContainingAll("permission denied", "Grant");

        server.sql("GRANT USAGE ON SCHEMA %1$s TO %1$s; GRANT SELECT ON ALL TABLES IN SCHEMA %1$s TO %1$s"
                .formatted(schema));
        try (SchemaStore reader = SharedServer.open(url, schema)) {
            assertThat(reader.topics()).containsExactly("t");
            assertThat(reader.versions("t")).containsExactly(version("t", 1));
            assertThat(reader.list("", "", 9)).containsExactly("d");
            assertThat(StoreRepair.find(reader, Settings.defaults())).isEmpty();
            assertThatThrownBy(() -> reader.append(version("t", 2)))
                    .isExactlyInstanceOf(StoreException.class)
                    .hasMessageContaining("permission denied");
        }
    }

    @Test
    void theOwnerOfASchemaNeedsNoOtherRight() {
        try (SchemaStore store = SharedServer.open(role(), schema)) {
            assertThatThrownBy(() -> store.append(version("t", 1))).hasMessageContaining("permission denied");
            server.sql("CREATE SCHEMA AUTHORIZATION " + schema);

            store.append(version("t", 1));
        }
        assertThat(store().topics()).containsExactly("t");
    }

    @Test
    void aLoginThatCannotWorkSaysWhy() {
        role();
        assertRefused(server.url(schema), "password", "not this")
                .hasMessageContainingAll("password authentication failed", "PGPASSWORD")
                .hasMessageNotContaining("not this");
        assertRefused(server.url(schema)).hasMessageContainingAll("no password", "PGPASSWORD");
        assertRefused(server.url() + "_not").hasMessageContainingAll("does not exist", "Create the database");
        assertRefused(server.url() + "?sslmode=require").hasMessageContaining("does not support SSL");
    }

    @Test
    void aLoginByAnotherMethodThanTheRequiredOneIsRefused() {
        String url = role() + "?require_auth=";
        assertRefused(url + "md5").hasMessageContaining("method is not allowed");
        try (SchemaStore store = SharedServer.open(url + "scram-sha-256", schema)) {
            assertThat(store.topics()).isEmpty();
        }
    }

    @Test
    void tlsChecksWhatPsqlChecks() {
        Path own = server.certificate("server");
        Path client = server.certificate("certified");
        server.sql("CREATE ROLE certified LOGIN SUPERUSER");
        server.restartWith(
                "ssl=on",
                "ssl_cert_file=" + own,
                "ssl_key_file=" + own.resolveSibling("server.key"),
                "ssl_ca_file=" + client);
        try {
            String url = server.url() + "?application_name=tls&sslmode=";
            String byName = url.replace("127.0.0.1", "localhost");
            for (String accepted : List.of(
                    url + "require",
                    url + "verify-full&sslrootcert=" + own,
                    byName + "verify-ca&sslrootcert=" + own,
                    url + "require&user=certified&sslcert=" + client + "&sslkey="
                            + client.resolveSibling("certified.key"))) {
                try (SchemaStore store = SharedServer.open(accepted, schema)) {
                    assertThat(store.topics()).isEmpty();
                    assertThat(server.sql("SELECT ssl FROM pg_stat_ssl JOIN pg_stat_activity USING (pid)"
                                    + " WHERE application_name = 'tls'"))
                            .containsOnly("t");
                }
            }
            assertRefused(byName + "verify-full&sslrootcert=" + own).hasMessageContaining("hostname");
            assertRefused(url + "verify-ca&sslrootcert=" + client).hasMessageContaining("sslrootcert");
            assertRefused(url + "require&sslrootcert=" + client).hasMessageContaining("sslrootcert");
            assertRefused(url + "verify-full&sslrootcert=system").hasMessageContaining("sslrootcert");
            assertRefused(url + "verify-full&sslrootcert=missing.crt").hasMessageContaining("missing.crt");
        } finally {
            server.restart();
        }
    }

    @Test
    void aWriteOutlivesACrashEvenIfTheServerCommitsLazily() {
        server.restartWith("synchronous_commit=off", "wal_writer_delay=10s");
        SchemaStore store = store();
        store.append(version("t", 1));
        store.append(version("t", 2));
        server.kill();
        server.restart();

        store.append(version("t", 3));
        assertThat(store.versions("t")).hasSize(3);
    }

    @Test
    void aCallFailsWhileTheServerIsDownAndWorksAgainAfter() {
        try (SchemaStore store = SharedServer.open(server.url(), schema, "timeout.sec", "2")) {
            store.append(version("t", 1));
            server.stop();
            try {
                assertThatThrownBy(() -> store.write("d", CONTENT, Document.ABSENT))
                        .isExactlyInstanceOf(StoreUnavailableException.class)
                        .hasMessageContainingAll("postgres@127.0.0.1:", "refused");
            } finally {
                server.restart();
            }
            assertThat(store.topics()).containsExactly("t");
        }
    }

    @Test
    void aCommitWhoseAnswerIsLostIsReadBack() {
        SchemaStore store = store();
        long first = store.write("d", CONTENT, Document.ABSENT);
        // Each commit is made, and then waits for a standby that never comes, until its connection is ended.
        server.restartWith("synchronous_standby_names=absent");
        try {
            for (Runnable write : List.<Runnable>of(
                    () -> assertThat(store.write("d", CONTENT, first))
                            .isEqualTo(store.read("d").orElseThrow().revision()),
                    () -> store.append(version("t", 1)))) {
                CompletableFuture<Void> writing = CompletableFuture.runAsync(write);
                String end = "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE wait_event = 'SyncRep'";
                while (server.sql(end).isEmpty()) {
                    assertThat(writing).isNotDone();
                }
                assertThat(writing).succeedsWithin(PATIENCE);
            }
        } finally {
            server.restart();
        }
    }

    @Test
    void aCommitThatCannotBeReadBackHasAnUnknownOutcome() {
        SchemaStore store = store();
        long revision = store.write("d", CONTENT, Document.ABSENT);
        sql("""
                CREATE FUNCTION hang_up() RETURNS trigger LANGUAGE plpgsql
                    AS 'BEGIN PERFORM pg_terminate_backend(pg_backend_pid()), pg_sleep(9); RETURN NULL; END';
                CREATE CONSTRAINT TRIGGER at_commit AFTER UPDATE OR DELETE ON tidemark_documents
                    INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION hang_up()""");

        assertThatThrownBy(() -> store.write("d", CONTENT, revision)).isInstanceOf(StoreOutcomeUnknownException.class);
        assertThatThrownBy(() -> store.delete("d", revision)).isInstanceOf(StoreOutcomeUnknownException.class);
    }

    @Test
    void aWriteThatWaitsTooLongForALockIsNotMade() throws Exception {
        long revision = store().write("d", CONTENT, Document.ABSENT);
        try (SchemaStore store = SharedServer.open(server.url(), schema, "timeout.sec", "1");
                Connection holder = DriverManager.getConnection(
                        PostgresUrl.parse(server.url(), Map.of()).jdbcUrl(), "postgres", "");
                Statement statement = holder.createStatement()) {
            statement.execute("BEGIN; LOCK " + schema + ".tidemark_documents IN SHARE MODE");

            assertThatThrownBy(() -> store.write("d", CONTENT, revision))
                    .isExactlyInstanceOf(StoreUnavailableException.class);
        }
        store().delete("d", revision);
    }

    @Test
    void aNewerFormatIsRefusedEvenByARunningWriter() {
        SchemaStore running = store();
        running.append(version("t", 1));
        sql("UPDATE tidemark_format SET format = 2");

        assertRefused(server.url()).hasMessageContainingAll("has format 2", "upgrade Tidemark");
        assertThatThrownBy(() -> running.append(version("t", 2)))
                .isExactlyInstanceOf(StoreException.class)
                .hasMessageContaining("has format 2");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"DROP TABLE tidemark_format", "DELETE FROM tidemark_format", "DROP TABLE tidemark_topics CASCADE"
            })
    void aStoreThatLostATableIsNotEmpty(String loss) {
        store().append(version("t", 1));
        sql(loss);

        assertRefused(server.url()).hasMessageContaining("from a backup");
    }

    @Test
    void oneDamagedRowLosesNoOtherVersionAndIsRestoredAsItWas() {
        SchemaStore store = store();
        List<SchemaVersion> history =
                IntStream.rangeClosed(1, 12).mapToObj(n -> wide(n, 100 + n)).toList();
        history.forEach(store::append);
        sql(
                "UPDATE tidemark_versions SET content = 'cut' WHERE number = 1; DELETE FROM tidemark_versions WHERE number = 9");

        assertThatThrownBy(() -> store.version("t", 1)).isInstanceOf(StoreDamagedException.class);
        assertThatThrownBy(() -> store.version("t", 9)).isInstanceOf(StoreDamagedException.class);
        assertThat(store.current("t")).contains(history.get(11));
        assertThat(StoreRepair.apply(store, Settings.defaults())).hasSize(2);
        assertThat(store.versions("t")).isEqualTo(history);
        assertThat(sql("SELECT kind, number, encode(content, 'escape') FROM tidemark_damaged"))
                .containsExactly("version|1|cut");
    }

    @Test
    void aPurgeRemovesWhatARepairHasSetAsideOfSomeDocuments() {
        SchemaStore store = store();
        for (String name : List.of("r/a", "s/a")) {
            store.write(name, CONTENT, Document.ABSENT);
            store.repairs().orElseThrow().setAside(name);
        }

        store.purge("r/");

        assertThat(sql("SELECT convert_from(name, 'UTF8') FROM tidemark_damaged"))
                .containsExactly("s/a");
    }

    @Test
    void aWrongOrOldVersionCountIsRebuilt() {
        SchemaStore store = store();
        store.append(version("t", 1));
        sql("CREATE TABLE backup AS TABLE tidemark_topics");
        store.append(version("t", 2));

        for (String damage : List.of(
                "versions = 9",
                "(versions, time_millis, checksum) = (SELECT versions, time_millis, checksum FROM backup)")) {
            sql("UPDATE tidemark_topics SET " + damage);
            assertThatThrownBy(() -> store.current("t")).isInstanceOf(StoreDamagedException.class);
            assertThat(StoreRepair.apply(store, Settings.defaults())).hasSize(1);
            assertThat(store.current("t")).contains(version("t", 2));
        }
        assertThat(sql("SELECT kind, number FROM tidemark_damaged ORDER BY id")).containsExactly("topic|9", "topic|1");
        store.append(version("t", 3));
    }

    @Test
    void opensAStoreOfFormatOne() throws IOException {
        try (InputStream dump = getClass().getResourceAsStream("/format-1.sql")) {
            server.sql(new String(dump.readAllBytes(), UTF_8));
        }

        try (SchemaStore store = SharedServer.open(server.url(), "format_1")) {
            assertThat(store.topics()).containsExactly("\0\u00e9\ud800", "t");
            assertThat(store.current("\0\u00e9\ud800")).contains(version("\0\u00e9\ud800", 1));
            assertThat(store.versions("t")).containsExactly(wide(1, 101), wide(2, 102), wide(3, 103));
            assertThat(store.list("d/", "", 9)).containsExactly("d/\0\ud83d\ude00");
            Document document = store.read("d/\0\ud83d\ude00").orElseThrow();
            assertThat(document.content()).isEqualTo(CONTENT);
            store.delete("d/\0\ud83d\ude00", document.revision());
            store.append(wide(4, 104));
        }
    }
}
