package dev.tidemark.server;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.tidemark.registry.SchemaDefinition;
import dev.tidemark.registry.SchemaRegistry;
import dev.tidemark.server.internal.Answer;
import dev.tidemark.server.internal.Listener;
import dev.tidemark.server.internal.Route;
import dev.tidemark.server.internal.RouteGroup;
import dev.tidemark.settings.Settings;
import dev.tidemark.store.SchemaStore;
import dev.tidemark.store.StoreCopy;
import dev.tidemark.store.file.FileStore;
import dev.tidemark.store.memory.MemoryStore;
import java.io.IOException;
import java.io.InputStream;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Run by {@code server/benchmark}. docs/registry.md has the method and the figures. */
public final class RegistryBenchmark {
    private static final List<Integer> SIZES = List.of(1_000, 10_000, 100_000);
    private static final List<Integer> DELETED = List.of(0, 3_000, 30_000);
    private static final int WARM_UP_REGISTRATIONS = 300;
    private static final int REGISTRATIONS = 1_000;
    private static final int FIELDS = 8;
    private static final int VERSIONS_A_SUBJECT = 10;
    private static final int CONNECTIONS = 8;
    private static final int WARM_UP_ROUNDS = 6;
    private static final int ROUNDS = 11;
    private static final long ROUND_NANOS = 750_000_000L;

    private RegistryBenchmark() {}

    /** Takes an empty folder for the stores. */
    public static void main(String[] args) throws Exception {
        List<SchemaRegistry> registries = new ArrayList<>();
        // Filled in memory and copied, which gives the same documents without a sync for each schema.
        SchemaStore memory = new MemoryStore();
        SchemaRegistry filling = SchemaRegistry.on(memory);
        int filled = 0;
        for (int size : SIZES) {
            for (; filled < size; filled++) {
                register(filling, filled);
            }
            SchemaStore store = FileStore.open(Path.of(args[0], Integer.toString(size)));
            StoreCopy.copy(memory, store);
            long start = System.nanoTime();
            SchemaRegistry registry = SchemaRegistry.on(store);
            registry.mode(null);
            System.out.printf("Opening %,d schemas: %.2f s%n", size, (System.nanoTime() - start) / 1e9);
            registries.add(registry);
        }
        measureRegistration(registries);
        measureLookups(registries.get(registries.size() - 1), filled);
        measureHistory(Path.of(args[0]));
    }

    /** Times the opening of a registry that stays the same size, while ever more schemas come and go. */
    private static void measureHistory(Path folder) {
        SchemaStore memory = new MemoryStore();
        SchemaRegistry filling = SchemaRegistry.on(memory);
        int live = SIZES.get(0);
        IntStream.range(0, live).forEach(n -> register(filling, n));
        int deleted = 0;
        for (int history : DELETED) {
            for (; deleted < history; deleted++) {
                filling.register("gone", schema(live + deleted));
                filling.deleteSubject("gone", false);
                filling.deleteSubject("gone", true);
            }
            SchemaStore store = FileStore.open(folder.resolve("history-" + history));
            StoreCopy.copy(memory, store);
            double[] millis = new double[ROUNDS];
            for (int round = 0; round < ROUNDS; round++) {
                long start = System.nanoTime();
                SchemaRegistry.on(store).mode(null);
                millis[round] = (System.nanoTime() - start) / 1e6;
            }
            System.out.printf("Opening %,d schemas after %,d deletes: %.0f ms%n", live, history, median(millis));
        }
    }

    /** The registries take turns, so that the disk's moods fall on all alike. */
    private static void measureRegistration(List<SchemaRegistry> registries) {
        double[][] millis = new double[registries.size()][REGISTRATIONS];
        for (int n = 0; n < WARM_UP_REGISTRATIONS + REGISTRATIONS; n++) {
            for (int i = 0; i < registries.size(); i++) {
                millis[i][Math.max(0, n - WARM_UP_REGISTRATIONS)] = register(registries.get(i), SIZES.get(i) + n);
            }
        }
        for (int i = 0; i < registries.size(); i++) {
            System.out.printf(
                    "Registering after %,d: median %.2f ms, mean %.2f ms%n",
                    SIZES.get(i),
                    median(millis[i]),
                    Arrays.stream(millis[i]).average().orElseThrow());
        }
    }

    /** Returns the milliseconds that it took. */
    private static double register(SchemaRegistry registry, int n) {
        SchemaDefinition schema = schema(n);
        long start = System.nanoTime();
        int id = registry.register("topic-" + n / VERSIONS_A_SUBJECT + "-value", schema)
                .id();
        if (id != n + 1) {
            throw new IllegalStateException("schema " + n + " got the id " + id);
        }
        return (System.nanoTime() - start) / 1e6;
    }

    /** Each drops one optional field of the one before, and adds another. */
    private static SchemaDefinition schema(int n) {
        return SchemaDefinition.avro(IntStream.range(n, n + FIELDS)
                .mapToObj(field -> "{\"name\":\"field_" + field + "\",\"type\":[\"null\",\"string\"],\"default\":null}")
                .collect(Collectors.joining(",", "{\"type\":\"record\",\"name\":\"Event\",\"fields\":[", "]}")));
    }

    private static void measureLookups(SchemaRegistry registry, int schemas) throws Exception {
        RouteGroup bare =
                () -> List.of(Route.of("GET /bare", "Do nothing.").answers("Any", call -> Answer.encoded("{}")));
        List<RouteGroup> groups = List.of(bare, new RegistryRoutes(registry));
        ExecutorService threads = Executors.newFixedThreadPool(CONNECTIONS);
        try (Listener listener = new Listener(Settings.defaults().with("server.port", "0"), groups).start()) {
            double[] bareRates = new double[ROUNDS];
            double[] lookupRates = new double[ROUNDS];
            double[] ratios = new double[ROUNDS];
            for (int round = -WARM_UP_ROUNDS; round < ROUNDS; round++) {
                int slot = Math.max(0, round);
                bareRates[slot] = rate(threads, listener.uri(), 0, round);
                lookupRates[slot] = rate(threads, listener.uri(), schemas, round);
                ratios[slot] = 100 * lookupRates[slot] / bareRates[slot];
            }
            Arrays.sort(ratios);
            System.out.printf(
                    "Bare route: %,.0f a second%nLookup by id: %,.0f a second%nRatio: %.0f%% (rounds from %.0f%% to %.0f%%)%n",
                    median(bareRates), median(lookupRates), median(ratios), ratios[0], ratios[ROUNDS - 1]);
        } finally {
            threads.shutdown();
        }
    }

    /** Returns the requests a second for random ids up to a highest one, or for the bare route if that is 0. */
    private static double rate(ExecutorService threads, URI server, int highestId, int round) throws Exception {
        long start = System.nanoTime();
        List<Callable<Integer>> clients = new ArrayList<>();
        for (int i = 0; i < CONNECTIONS; i++) {
            SplittableRandom random = new SplittableRandom((long) round * CONNECTIONS + i);
            clients.add(() -> requestUntil(start + ROUND_NANOS, server, highestId, random));
        }
        long answered = 0;
        for (Future<Integer> client : threads.invokeAll(clients)) {
            answered += client.get();
        }
        return answered * 1e9 / (System.nanoTime() - start);
    }

    /** A bare socket, since a full client's own cost would hide the difference between the routes. */
    private static int requestUntil(long end, URI server, int highestId, SplittableRandom random) throws IOException {
        try (Socket socket = new Socket(server.getHost(), server.getPort())) {
            socket.setTcpNoDelay(true);
            byte[] buffer = new byte[8_192];
            int answered = 0;
            for (; System.nanoTime() < end; answered++) {
                String path = highestId == 0 ? "/bare" : "/schemas/ids/" + (1 + random.nextInt(highestId));
                socket.getOutputStream()
                        .write(("GET " + path + " HTTP/1.1\r\nHost: localhost\r\n\r\n").getBytes(US_ASCII));
                readAnswer(socket.getInputStream(), buffer);
            }
            return answered;
        }
    }

    private static void readAnswer(InputStream in, byte[] buffer) throws IOException {
        String length = "Content-Length: ";
        String text = "";
        int whole = Integer.MAX_VALUE;
        while (text.length() < whole) {
            text += new String(buffer, 0, in.read(buffer), US_ASCII);
            int headEnd = text.indexOf("\r\n\r\n");
            if (headEnd >= 0) {
                int digits = text.indexOf(length) + length.length();
                whole = headEnd + 4 + Integer.parseInt(text, digits, text.indexOf('\r', digits), 10);
            }
        }
        if (!text.startsWith("HTTP/1.1 200")) {
            throw new IOException(text);
        }
    }

    private static double median(double[] values) {
        return Arrays.stream(values).sorted().toArray()[values.length / 2];
    }
}
