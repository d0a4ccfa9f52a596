package dev.tidemark.benchmarks;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tidemark.monitor.SchemaMonitor;
import dev.tidemark.profile.Profile;
import dev.tidemark.profile.Profiler;
import dev.tidemark.store.SchemaStore;
import dev.tidemark.store.file.FileStore;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** How long the web catalog's first page takes to open in Chromium, from a server that has just started on a large store. */
final class HomePageTable {
    private static final int TOPICS = 5_000;
    private static final int FIELDS = 49;
    private static final int TOPICS_AN_INCIDENT = 50;
    private static final int STARTS = 3;

    /** Long enough for the next visit to set off a new reading of the store. */
    private static final Duration PAUSE = Duration.ofSeconds(6);

    /** Answers with the heading, and the milliseconds from the start of the navigation until that has been painted. */
    private static final String AWAIT_PAGE = """
            const look = () => document.querySelector("main[aria-busy=false]")
                ? setTimeout(() => arguments[0]([document.querySelector("h1").textContent, performance.now()]))
                : requestAnimationFrame(look);
            requestAnimationFrame(look);""";

    private HomePageTable() {}

    static void run() throws IOException, InterruptedException {
        Path store = Checkout.file("home-page-store");
        Path filled = Checkout.file("home-page-store.filled");
        if (!Files.exists(filled)) {
            fill(store);
            Files.createFile(filled);
        }
        Table table = new Table(
                "5,000 topics, start", "s until it listens", "ms to open, the first time", "ms after a pause");
        try (HeadlessChromium browser = new HeadlessChromium()) {
            for (int start = 1; start <= STARTS; start++) {
                int port = HeadlessChromium.freePort();
                long launched = System.nanoTime();
                Process server = new ProcessBuilder(
                                Checkout.TIDEMARK,
                                "serve",
                                "--store",
                                store.toString(),
                                "--port",
                                Integer.toString(port))
                        .redirectErrorStream(true)
                        .redirectOutput(Checkout.file("home-page.log").toFile())
                        .start();
                try {
                    HeadlessChromium.awaitPort(server, port);
                    double listening = (double) (System.nanoTime() - launched) / 1e9;
                    double first = open(browser, port);
                    Thread.sleep(PAUSE.toMillis());
                    table.row(Integer.toString(start), listening, first, open(browser, port));
                } finally {
                    server.destroy();
                    server.waitFor();
                }
            }
        }
    }

    private static double open(HeadlessChromium browser, int port) throws IOException, InterruptedException {
        browser.open("about:blank");
        browser.open("http://127.0.0.1:" + port + "/");
        JsonNode shown = browser.await(AWAIT_PAGE);
        if (!shown.get(0).asText().equals(TOPICS / TOPICS_AN_INCIDENT + " open incidents")) {
            throw new IllegalStateException("The page says " + shown.get(0));
        }
        return shown.get(1).asDouble();
    }

    private static void fill(Path folder) {
        Profile whole = records(FIELDS);
        Profile lacking = records(FIELDS - 1);
        try (SchemaStore store = FileStore.open(folder);
                SchemaMonitor monitor = SchemaMonitor.builder(store)
                        .settings(ScanBenchmark.MAPS_OFF)
                        .build()) {
            for (int topic = 0; topic < TOPICS; topic++) {
                monitor.observe("topic-" + topic, whole);
            }
            monitor.flush();
            for (int topic = 0; topic < TOPICS; topic += TOPICS_AN_INCIDENT) {
                monitor.observe("topic-" + topic, lacking);
            }
            monitor.flush();
        }
    }

    private static Profile records(int fields) {
        String record = IntStream.range(0, fields)
                .mapToObj(i -> "\"field_" + i + "\":1")
                .collect(Collectors.joining(",", "{", "}"));
        Profiler profiler = new Profiler(ScanBenchmark.MAPS_OFF);
        for (int i = 0; i < 1000; i++) {
            profiler.add(record);
        }
        return profiler.drain();
    }
}
