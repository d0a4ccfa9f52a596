package dev.tidemark.registry.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidemark.settings.Settings;
import dev.tidemark.text.Failures;
import dev.tidemark.text.JsonText;
import java.io.ByteArrayOutputStream;
import java.net.ConnectException;
import java.net.http.HttpClient;
import java.net.http.HttpConnectTimeoutException;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.channels.UnresolvedAddressException;
import java.time.Duration;
import java.util.Collection;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import javax.net.ssl.SSLException;

/** Makes one HTTP exchange, in bounded time and memory. Redirects are not followed, as credentials would go along. */
final class Http {
    private static final int MOST_BYTES = 64 << 20;
    private static final int LONGEST_MESSAGE = 4_000;
    private static final int SHORTEST_SECRET = 4;

    private final HttpClient client;
    private final int timeoutMillis;

    record Answer(int status, String body) {}

    Http(Settings settings) {
        timeoutMillis = settings.get(RegistryClientSettings.READ_TIMEOUT);
        HttpClient.Builder builder = HttpClient.newBuilder()
                .version(HttpClient.Version.HTTP_1_1)
                .followRedirects(HttpClient.Redirect.NEVER)
                .connectTimeout(Duration.ofMillis(settings.get(RegistryClientSettings.CONNECT_TIMEOUT)));
        Tls.of(settings).ifPresent(builder::sslContext);
        client = builder.build();
    }

    /**
     * Sends a request with a timeout on the whole response. The JDK's own timeout covers only the headers.
     *
     * @param peer what starts the message of a failure, as in "The registry at http://host"
     */
    Answer send(String peer, HttpRequest.Builder request) throws InterruptedException {
        ByteArrayOutputStream body = new ByteArrayOutputStream();
        CompletableFuture<Integer> status = new CompletableFuture<>();
        CompletableFuture<HttpResponse<Void>> pending = client.sendAsync(
                request.header("User-Agent", "Tidemark").build(),
                HttpResponse.BodyHandlers.ofByteArrayConsumer(chunk -> chunk.ifPresent(bytes -> {
                    if (body.size() + bytes.length <= MOST_BYTES) {
                        body.writeBytes(bytes);
                    } else {
                        status.completeExceptionally(noAnswer(peer, "gave an answer of more than 64 MiB"));
                    }
                })));
        try {
            int code = status.applyToEither(pending.thenApply(HttpResponse::statusCode), first -> first)
                    .get(timeoutMillis, TimeUnit.MILLISECONDS);
            return new Answer(code, body.toString(UTF_8));
        } catch (TimeoutException e) {
            throw noAnswer(peer, "did not answer in " + timeoutMillis + " ms");
        } catch (ExecutionException e) {
            throw e.getCause() instanceof RegistryClientException known ? known : noAnswer(peer, describe(e));
        } finally {
            pending.cancel(true);
        }
    }

    static RegistryClientException noAnswer(String peer, String what) {
        return new RegistryClientException(peer + " " + what, 0, 0);
    }

    /** Makes what a server said safe to print. It may have echoed the credentials. */
    static String shown(String said, Collection<String> secrets) {
        String text = said;
        for (String secret : secrets) {
            text = secret.length() < SHORTEST_SECRET ? text : text.replace(secret, "[hidden]");
        }
        return JsonText.printable(text.length() > LONGEST_MESSAGE ? text.substring(0, LONGEST_MESSAGE) + "…" : text);
    }

    /**
     * Describes a network failure. The JDK's message can quote a malformed response that echoes the credentials, so it
     * is passed on only for TLS errors.
     */
    private static String describe(Throwable failure) {
        String description = "hung up without a valid answer; is it http or https?";
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (cause instanceof HttpConnectTimeoutException) {
                return "took no connection in time";
            } else if (cause instanceof UnresolvedAddressException) {
                return "has a host name that does not resolve";
            } else if (cause instanceof SSLException) {
                return "failed in TLS: " + JsonText.printable(Failures.describe(cause));
            } else if (cause instanceof ConnectException) {
                description = "cannot be reached";
            }
        }
        return description;
    }
}
