package dev.tidemark.benchmarks;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** Chromium, driven through the {@code chromedriver} on the {@code PATH}. Selenium's libraries would clash with Spark's. */
final class HeadlessChromium implements AutoCloseable {
    private static final ObjectMapper JSON = new ObjectMapper();

    private final HttpClient client =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private final Process driver;
    private final String session;

    HeadlessChromium() throws IOException, InterruptedException {
        int port = freePort();
        driver = new ProcessBuilder("chromedriver", "--port=" + port)
                .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                .start();
        List<String> flags = new ArrayList<>(List.of(
                "--headless",
                "--disable-gpu",
                "--no-first-run",
                "--no-proxy-server",
                "--disable-background-networking",
                "--disable-component-update",
                "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"));
        if (System.getProperty("user.name").equals("root")) {
            flags.add("--no-sandbox");
        }
        try {
            awaitPort(driver, port);
            String sessions = "http://127.0.0.1:" + port + "/session";
            Object wanted = Map.of("alwaysMatch", Map.of("goog:chromeOptions", Map.of("args", flags)));
            session = sessions + "/"
                    + post(sessions, Map.of("capabilities", wanted))
                            .get("sessionId")
                            .asText();
        } catch (IOException e) {
            close();
            throw e;
        }
    }

    static int freePort() throws IOException {
        try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return socket.getLocalPort();
        }
    }

    static void awaitPort(Process listener, int port) throws IOException, InterruptedException {
        while (true) {
            try {
                new Socket(InetAddress.getLoopbackAddress(), port).close();
                return;
            } catch (IOException notYet) {
                if (listener.waitFor(20, TimeUnit.MILLISECONDS)) {
                    throw new IOException("The program for port " + port + " ended before it listened", notYet);
                }
            }
        }
    }

    void open(String url) throws IOException, InterruptedException {
        post(session + "/url", Map.of("url", url));
    }

    /** Runs a script, and returns what that passes to its first argument. */
    JsonNode await(String script) throws IOException, InterruptedException {
        return post(session + "/execute/async", Map.of("script", script, "args", List.of()));
    }

    private JsonNode post(String url, Object body) throws IOException, InterruptedException {
        HttpRequest request = HttpRequest.newBuilder(URI.create(url))
                .POST(HttpRequest.BodyPublishers.ofString(JSON.writeValueAsString(body)))
                .build();
        HttpResponse<String> response = client.send(request, HttpResponse.BodyHandlers.ofString());
        if (response.statusCode() != 200) {
            throw new IOException("chromedriver refused " + url + ": " + response.body());
        }
        return JSON.readTree(response.body()).get("value");
    }

    @Override
    public void close() {
        driver.descendants().forEach(ProcessHandle::destroy);
        driver.destroy();
    }
}
