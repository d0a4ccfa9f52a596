package dev.tidemark.registry.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.tidemark.settings.SettingException;
import dev.tidemark.settings.Settings;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** OAuth client credentials, against an issuer that numbers its tokens and a registry that echoes what it refuses. */
@Timeout(120)
class AccessTokensTest {
    private static final String SECRET = "s3+cr:et";

    private final AtomicLong seconds = new AtomicLong();
    private final List<String> grants = new CopyOnWriteArrayList<>();
    private final List<Headers> calls = new CopyOnWriteArrayList<>();
    private HttpServer server;
    private volatile int issuerStatus = 200;
    private volatile String life = ",\"expires_in\":3600";
    private volatile Predicate<String> accepts = token -> true;

    @BeforeEach
    void start() throws IOException {
        server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/token", exchange -> {
            String login = exchange.getRequestHeaders().getFirst("Authorization");
            grants.add(new String(Base64.getDecoder().decode(login.substring("Basic ".length())), UTF_8) + " "
                    + new String(exchange.getRequestBody().readAllBytes(), UTF_8));
            answer(
                    exchange,
                    issuerStatus,
                    issuerStatus == 200
                            ? "{\"access_token\":\"token-" + grants.size() + "\"" + life + "}"
                            : "{\"error\":\"invalid_client\",\"error_description\":\"" + SECRET + " " + login + "\"}");
        });
        server.createContext("/subjects", exchange -> {
            calls.add(exchange.getRequestHeaders());
            String token = exchange.getRequestHeaders().getFirst("Authorization");
            boolean accepted = accepts.test(token);
            answer(exchange, accepted ? 200 : 401, accepted ? "[1]" : "{\"message\":\"bad " + token + "\"}");
        });
        server.start();
    }

    @AfterEach
    void stop() {
        server.stop(0);
    }

    @Test
    void oneTokenServesAllThreadsAndTheCloudsHeadersGoWithIt() {
        RegistryClient client = client(settings()
                .with("bearer.auth.scope", "read write")
                .with("bearer.auth.logical.cluster", "lsrc-1")
                .with("schema.registry.bearer.auth.identity.pool.id", "pool-2"));
        IntStream.range(0, 8).parallel().forEach(i -> client.versions("s", false));

        assertThat(grants).containsExactly("app:s3%2Bcr%3Aet grant_type=client_credentials&scope=read+write");
        assertThat(calls)
                .hasSize(8)
                .allSatisfy(headers -> assertThat(
                                List.of("Authorization", "target-sr-cluster", "Confluent-Identity-Pool-Id"))
                        .map(headers::getFirst)
                        .containsExactly("Bearer token-1", "lsrc-1", "pool-2"));
    }

    @ParameterizedTest
    @CsvSource({"3600, 3300", "'\"3600\"', 3300", "60, 30"})
    void aTokenIsRenewedShortlyBeforeItExpires(String lasts, int due) {
        life = ",\"expires_in\":" + lasts;
        RegistryClient client = client(settings());
        assertThat(List.of(tokenAt(0, client), tokenAt(due - 1, client), tokenAt(due, client)))
                .containsExactly("Bearer token-1", "Bearer token-1", "Bearer token-2");
    }

    @Test
    void whileTheIssuerIsDownATokenIsUsedToItsEnd() {
        RegistryClient client = client(settings());
        tokenAt(0, client);
        issuerStatus = 503;

        assertThat(tokenAt(3599, client)).isEqualTo("Bearer token-1");
        assertThatThrownBy(() -> tokenAt(3600, client))
                .isInstanceOfSatisfying(
                        RegistryClientException.class,
                        e -> assertThat(e.isPassing()).isTrue());
    }

    @Test
    void aRefusedTokenIsReplacedOnceAndNeverShown() {
        life = "";
        RegistryClient client = client(settings());
        tokenAt(0, client);
        assertThat(tokenAt(1_000_000, client)).isEqualTo("Bearer token-1");
        accepts = token -> !token.endsWith("-1");
        assertThat(tokenAt(1_000_000, client)).isEqualTo("Bearer token-2");

        accepts = token -> false;
        assertThatThrownBy(() -> client.versions("s", false)).hasMessageEndingWith(": bad Bearer [hidden]");
        assertThat(grants).hasSize(3);
    }

    @ParameterizedTest
    @CsvSource({"400", "401", "404", "302"})
    void anIssuersRefusalIsOneOfCredentialsAndShowsNoSecret(int status) {
        issuerStatus = status;
        assertThatThrownBy(() -> client(settings()).versions("s", false))
                .hasMessageStartingWith("The token endpoint at " + url() + "/token answered " + status
                        + " without an access token: invalid_client [hidden] Basic [hidden] (check ")
                .isInstanceOfSatisfying(
                        RegistryClientException.class,
                        e -> assertThat(e.status()).isEqualTo(401));
        assertThat(grants).hasSize(1);
        assertThat(calls).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({
        "bearer.auth.client.secret, '', bearer.auth.client.secret is needed",
        "bearer.auth.issuer.endpoint.url, file:/token, it must be an address",
        "bearer.auth.token, abcdef, not both",
        "basic.auth.user.info, ann:abcdef, not both",
        "bearer.auth.credentials.source, CUSTOM, STATIC_TOKEN or OAUTHBEARER",
        "bearer.auth.logical.cluster, a b, without spaces"
    })
    void wrongSettingsAreRefusedAtOnce(String key, String value, String cause) {
        assertThatThrownBy(() -> client(settings().with(key, value)))
                .isInstanceOf(SettingException.class)
                .hasMessageContaining(cause);
    }

    private String tokenAt(int second, RegistryClient client) {
        seconds.set(second);
        client.versions("s", false);
        return calls.get(calls.size() - 1).getFirst("Authorization");
    }

    private String url() {
        return "http://127.0.0.1:" + server.getAddress().getPort();
    }

    private Settings settings() {
        return Settings.of(Map.of(
                "schema.registry.url",
                url(),
                "retries.wait.ms",
                "0",
                "bearer.auth.credentials.source",
                "OAUTHBEARER",
                "bearer.auth.issuer.endpoint.url",
                url() + "/token?tenant=7",
                "bearer.auth.client.id",
                "app",
                "bearer.auth.client.secret",
                SECRET));
    }

    private RegistryClient client(Settings settings) {
        return new RegistryClient(new Transport(settings, () -> TimeUnit.SECONDS.toNanos(seconds.get())));
    }

    private static void answer(HttpExchange exchange, int status, String body) throws IOException {
        exchange.sendResponseHeaders(status, 0);
        exchange.getResponseBody().write(body.getBytes(UTF_8));
        exchange.close();
    }
}
