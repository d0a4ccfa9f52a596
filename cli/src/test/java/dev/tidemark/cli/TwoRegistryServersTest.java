package dev.tidemark.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.json.JsonObject;
import dev.tidemark.json.JsonValue;
import dev.tidemark.registry.CompatibilityLevel;
import dev.tidemark.registry.Contexts;
import dev.tidemark.registry.SchemaDefinition;
import dev.tidemark.registry.SchemaRegistry;
import dev.tidemark.registry.Scope;
import dev.tidemark.registry.SubjectConfig;
import dev.tidemark.registry.SubjectVersion;
import dev.tidemark.registry.client.RegistryClient;
import dev.tidemark.registry.client.RemoteSchema;
import dev.tidemark.settings.Settings;
import dev.tidemark.store.SchemaStore;
import dev.tidemark.testkit.ZooKeeperServer;
import dev.tidemark.testkit.internal.PostgresServer;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Random;
import java.util.TreeSet;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.avro.Schema;
import org.apache.avro.SchemaCompatibility;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/**
 * Clients race to register, through two servers, schemas that exclude each other, while the servers are killed in turn.
 */
@Timeout(600)
class TwoRegistryServersTest {
    private static final int CLIENTS = 6;
    private static final int ACCEPTED_BETWEEN_KILLS = 15;

    private static final int IDS = Integer.getInteger("tidemark.registry.ids", 400);

    private record Accepted(String subject, int id, String schema) {}

    @TempDir
    Path folder;

    private final HttpClient http =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private final List<Serving> started = new ArrayList<>();
    /** Where the servers 0 and 1 listen, while they do. */
    private final Map<Integer, String> urls = new ConcurrentHashMap<>();

    private final AtomicInteger requests = new AtomicInteger();
    private final AtomicInteger refused = new AtomicInteger();
    private final Queue<Accepted> accepted = new ConcurrentLinkedQueue<>();
    private final Semaphore progress = new Semaphore(0);
    private volatile boolean racing;

    @Test
    void onAFolder() throws Exception {
        race(folder.resolve("store").toString(), 2);
    }

    @Test
    void onZooKeeper() throws Exception {
        try (ZooKeeperServer zooKeeper = ZooKeeperServer.start()) {
            race("zk://" + zooKeeper.connectString() + "/registry", 1);
        }
    }

    /** Clients register through both servers, and the database crashes halfway. {@code -Dtidemark.registry.ids} sets how many. */
    @Test
    void onPostgresEachIdIsGivenOnce() throws Exception {
        try (PostgresServer postgres = PostgresServer.start();
                Serving one = new Serving(folder, postgres.url());
                Serving other = new Serving(folder, postgres.url())) {
            List<RegistryClient> servers = List.of(one.client(), other.client());
            Map<Integer, Accepted> byId = new ConcurrentHashMap<>();
            Callable<Void> client = () -> {
                for (int n = requests.getAndIncrement(); n < IDS; n = requests.getAndIncrement()) {
                    if (n == IDS / 2) {
                        postgres.kill();
                        postgres.restart();
                    }
                    String subject = "s" + n;
                    String schema = "{\"type\":\"fixed\",\"name\":\"F\",\"size\":" + (n + 1) + "}";
                    int id = servers.get(n % 2).register(subject, RemoteSchema.avro(schema), false);
                    assertThat(byId.put(id, new Accepted(subject, id, schema))).isNull();
                }
                return null;
            };
            ExecutorService threads = Executors.newFixedThreadPool(CLIENTS);
            try {
                for (Future<Void> done : threads.invokeAll(Collections.nCopies(CLIENTS, client))) {
                    done.get();
                }
            } finally {
                threads.shutdownNow();
            }

            assertThat(new TreeSet<>(byId.keySet())).hasSize(IDS).startsWith(1).endsWith(IDS);
            Flags flags = new Flags(Settings.defaults());
            flags.store("--store", postgres.url());
            try (SchemaStore store = SchemaStore.open(flags.settings())) {
                assertThat(SchemaRegistry.on(store).allVersions("", Scope.ALL))
                        .hasSize(IDS)
                        .allMatch(found -> new Accepted(
                                        found.subject(),
                                        found.id(),
                                        found.schema().text())
                                .equals(byId.get(found.id())));
                eraseAndCompact(store, one);
            }
        }
    }

    private void race(String address, int kills) throws Exception {
        Flags flags = new Flags(Settings.defaults().with("store.zk.timeout.sec", "120"));
        flags.store("--store", address);
        try (SchemaStore store = SchemaStore.open(flags.settings())) {
            SchemaRegistry.on(store).configure(null, new SubjectConfig(CompatibilityLevel.FULL_TRANSITIVE, null));
            started.add(new Serving(folder, address));
            for (int kill = 0; kill < kills; kill++) {
                started.add(new Serving(folder, address));
                urls.put(kill % 2, started.get(kill).url());
                urls.put((kill + 1) % 2, started.get(kill + 1).url());
                raceAndKill(kill);
            }
            verify(SchemaRegistry.on(store).allVersions("", Scope.ALL), started.get(kills));
            eraseAndCompact(store, started.get(kills));
        } finally {
            started.forEach(Serving::close);
        }
    }

    private void raceAndKill(int victim) throws Exception {
        ExecutorService threads = Executors.newFixedThreadPool(CLIENTS);
        List<Future<?>> clients = new ArrayList<>();
        racing = true;
        try {
            for (int i = 0; i < CLIENTS; i++) {
                clients.add(threads.submit(() -> {
                    while (racing) {
                        register(requests.getAndIncrement());
                    }
                    return null;
                }));
            }
            awaitProgress(clients);
            urls.remove(victim % 2);
            started.get(victim).close();
            awaitProgress(clients);
        } finally {
            racing = false;
            threads.shutdown();
        }
        for (Future<?> client : clients) {
            client.get();
        }
    }

    private void awaitProgress(List<Future<?>> clients) throws Exception {
        progress.drainPermits();
        while (!progress.tryAcquire(ACCEPTED_BETWEEN_KILLS, 100, TimeUnit.MILLISECONDS)) {
            for (Future<?> client : clients) {
                if (client.isDone()) {
                    client.get();
                }
            }
        }
    }

    /** Four requests in a row give one field two types under two subjects. Each pair of rivals goes to both servers. */
    private void register(int request) throws IOException, InterruptedException {
        int field = request / 4;
        int server = request % 2;
        String subject = (request % 4 < 2 ? "a" : "b") + field / 10;
        String schema = "{'type':'record','name':'R','fields':[{'name':'f%d','type':['null','%s'],'default':null}]}"
                .formatted(field, request % 4 == 0 || request % 4 == 3 ? "int" : "string")
                .replace('\'', '"');
        int target = urls.containsKey(server) ? server : 1 - server;
        String url = urls.get(target);
        if (url == null) {
            return;
        }
        HttpResponse<byte[]> response;
        try {
            response = http.send(
                    HttpRequest.newBuilder(URI.create(url + "/subjects/" + subject + "/versions"))
                            .header("Content-Type", "application/json")
                            .POST(HttpRequest.BodyPublishers.ofString(
                                    new JsonObject().text("schema", schema).toString()))
                            .build(),
                    HttpResponse.BodyHandlers.ofByteArray());
        } catch (IOException e) {
            // The server was killed. The schema may be stored or not, as nothing was acknowledged.
            return;
        }
        if (response.statusCode() == 409) {
            refused.incrementAndGet();
        } else if (response.statusCode() != 503) {
            assertThat(response.statusCode()).isEqualTo(200);
            accepted.add(new Accepted(
                    subject, (int) JsonValue.parse(response.body()).get("id").number(), schema));
            progress.release();
        }
    }

    private void verify(List<SubjectVersion> stored, Serving survivor) throws Exception {
        assertThat(refused).as("rivals that were refused").hasPositiveValue();
        assertThat(stored.stream()
                        .map(found -> new Accepted(
                                found.subject(), found.id(), found.schema().text())))
                .as("nothing acknowledged is lost")
                .containsAll(accepted);
        Map<Integer, String> byId = new HashMap<>();
        Map<String, Integer> bySchema = new HashMap<>();
        Map<String, List<Schema>> histories = new HashMap<>();
        for (SubjectVersion version : stored) {
            String text = version.schema().text();
            assertThat(byId.computeIfAbsent(version.id(), unused -> text)).isEqualTo(text);
            assertThat(bySchema.computeIfAbsent(text, unused -> version.id())).isEqualTo(version.id());
            List<Schema> history = histories.computeIfAbsent(version.subject(), unused -> new ArrayList<>());
            Schema schema = new Schema.Parser().parse(text);
            assertThat(history).allMatch(old -> reads(schema, old) && reads(old, schema));
            history.add(schema);
            assertThat(version.version()).isEqualTo(history.size());
        }
        Accepted first = accepted.element();
        assertThat(survivor.client().schema(first.id()).text()).isEqualTo(first.schema());
    }

    /** Deletes schemas, some too large for a ZooKeeper node, until the log is compacted behind a server's back. */
    private static void eraseAndCompact(SchemaStore store, Serving server) throws Exception {
        SchemaRegistry registry = SchemaRegistry.on(store);
        Random random = new Random(1);
        int highest = registry.highestId(Contexts.DEFAULT);
        for (int n = 0; store.read("registry/snapshot").isEmpty(); n++) {
            assertThat(n).isLessThan(40);
            byte[] noise = new byte[n == 0 ? 1_200_000 : 30_000];
            random.nextBytes(noise);
            String text = "{\"title\":\"secret" + Base64.getEncoder().encodeToString(noise) + "\"}";
            assertThat(registry.register("doomed", SchemaDefinition.json(text)).id())
                    .isEqualTo(++highest);
            registry.deleteSubject("doomed", false);
            registry.deleteSubject("doomed", true);
        }

        assertThat(store.list("", "", 100))
                .noneMatch(name -> new String(store.read(name).orElseThrow().content(), UTF_8).contains("secret"));
        assertThat(server.client().register("next", RemoteSchema.json("true"), false))
                .isEqualTo(highest + 1);
    }

    private static boolean reads(Schema reader, Schema writer) {
        return SchemaCompatibility.checkReaderWriterCompatibility(reader, writer)
                        .getType()
                == SchemaCompatibility.SchemaCompatibilityType.COMPATIBLE;
    }
}
