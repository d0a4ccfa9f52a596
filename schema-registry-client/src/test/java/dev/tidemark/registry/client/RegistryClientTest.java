package dev.tidemark.registry.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import com.sun.net.httpserver.HttpServer;
import dev.tidemark.settings.SettingException;
import dev.tidemark.settings.Settings;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What the client makes of servers that misbehave. Its talk with a real registry is tested with the serializers. */
@Timeout(120)
class RegistryClientTest {
    private final List<String> requests = new CopyOnWriteArrayList<>();
    private HttpServer server;
    private volatile HttpHandler handler;

    @BeforeEach
    void start() throws IOException {
        server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/", exchange -> {
            requests.add(exchange.getRequestURI().toString());
            handler.handle(exchange);
        });
        server.start();
    }

    @AfterEach
    void stop() {
        server.stop(0);
    }

    @Test
    void aSubjectStaysOneStepOfThePath() {
        handler = exchange -> answer(exchange, 200, "[1]");
        assertThat(client(url() + "/base/").versions("a/b c+?é", true)).containsExactly(1);
        assertThat(requests).containsExactly("/base/subjects/a%2Fb%20c%2B%3F%C3%A9/versions?deleted=true");
        assertThatThrownBy(() -> client(url()).latest("..")).hasMessageContaining("cannot be written");
    }

    @Test
    void theNextServerIsTriedAndThenPreferred() {
        handler =
                exchange -> answer(exchange, exchange.getRequestURI().getPath().startsWith("/down") ? 503 : 200, "[]");
        RegistryClient client = client(url() + "/down, " + url() + "/up");
        client.versions("s", false);
        client.versions("s", false);
        assertThat(requests).extracting(path -> path.split("/", -1)[1]).containsExactly("down", "up", "up");
    }

    @ParameterizedTest
    @CsvSource({"503, 3, true", "429, 3, true", "409, 1, false", "302, 1, false"})
    void onlyPassingFaultsAreRetried(int status, int tries, boolean passing) {
        handler = exchange -> {
            exchange.getResponseHeaders().add("Location", url() + "/elsewhere");
            answer(exchange, status, "{\"error_code\":7,\"message\":\"no\"}");
        };
        assertThatThrownBy(() -> client(url()).register("s", RemoteSchema.avro("\"int\""), false))
                .hasMessageContaining("answered " + status + " to POST /subjects/s/versions: no")
                .isInstanceOfSatisfying(
                        RegistryClientException.class,
                        e -> assertThat(e.isPassing()).isEqualTo(passing));
        assertThat(requests).hasSize(tries);
    }

    @Test
    void credentialsAreSentAndNeverShown() {
        handler = exchange -> answer(
                exchange,
                401,
                "{\"message\":\"\\u001b[2J s3@cret "
                        + exchange.getRequestHeaders().getFirst("Authorization") + "\"}");
        assertThatThrownBy(() -> client(url().replace("//", "//ann:s3%40cret@")).schema(1))
                .hasMessage("The registry at " + url()
                        + " answered 401 to GET /schemas/ids/1: \"\\u001b[2J [hidden] Basic [hidden]\"");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"ann:s3cret@localhost", "http://ann:s3cret @localhost", "http://ann:1/s3cret@localhost", ","})
    void aWrongAddressIsNotQuoted(String address) {
        assertThatThrownBy(() -> client(address))
                .isInstanceOf(SettingException.class)
                .hasMessageContaining("schema.registry.url")
                .hasMessageNotContaining("s3cret");
    }

    @Test
    void anotherKindOfServerIsNotTakenForAnEmptyRegistry() {
        handler = exchange -> answer(exchange, 404, "<html>");
        assertThatThrownBy(() -> client(url()).jsonRule("s"))
                .hasMessageEndingWith("answered 404 to GET /config/s?defaultToGlobal=true");
        handler = exchange -> answer(exchange, 200, "<html>");
        assertThatThrownBy(() -> client(url()).schema(1)).hasMessageContaining("not a schema registry's");
    }

    @Test
    void aBodyThatStallsOrNeverEndsIsGivenUp() {
        Settings once = settings(url()).with("max.retries", "0");
        handler = exchange -> {
            exchange.sendResponseHeaders(200, 0);
            while (true) {
                exchange.getResponseBody().write(new byte[1 << 16]);
            }
        };
        assertThatThrownBy(() -> RegistryClient.of(once).schema(1)).hasMessageEndingWith("more than 64 MiB");
        handler = exchange -> exchange.sendResponseHeaders(200, 10);
        assertThatThrownBy(() -> RegistryClient.of(once.with("http.read.timeout.ms", "200"))
                        .schema(1))
                .hasMessageEndingWith("did not answer in 200 ms");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aLongListIsReadWholeWhetherOrNotItComesInPages(boolean paged) {
        List<Integer> versions = IntStream.range(0, 2_500).boxed().toList();
        handler = exchange -> {
            String[] query = exchange.getRequestURI().getQuery().split("offset=", -1);
            int offset = query.length == 1 ? 0 : Integer.parseInt(query[1]);
            answer(
                    exchange,
                    200,
                    (paged ? versions.subList(offset, Math.min(offset + 1_000, 2_500)) : versions).toString());
        };
        assertThat(client(url()).versions("s", false)).isEqualTo(versions);
    }

    @Test
    void aMissingTrustStoreIsNamed(@TempDir Path folder) {
        Settings settings = settings(url())
                .with(
                        "schema.registry.ssl.truststore.location",
                        folder.resolve("none").toString());
        assertThatThrownBy(() -> RegistryClient.of(settings))
                .hasMessageEndingWith("named by schema.registry.ssl.truststore.location: no such file or folder");
    }

    private String url() {
        return "http://127.0.0.1:" + server.getAddress().getPort();
    }

    private static Settings settings(String url) {
        return Settings.of(Map.of("schema.registry.url", url, "retries.wait.ms", "0"));
    }

    private static RegistryClient client(String url) {
        return RegistryClient.of(settings(url));
    }

    private static void answer(HttpExchange exchange, int status, String body) throws IOException {
        exchange.getRequestBody().readAllBytes();
        exchange.sendResponseHeaders(status, 0);
        try (OutputStream out = exchange.getResponseBody()) {
            out.write(body.getBytes(UTF_8));
        }
    }
}
