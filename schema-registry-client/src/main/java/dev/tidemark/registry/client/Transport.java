package dev.tidemark.registry.client;

import dev.tidemark.json.JsonCursor;
import dev.tidemark.json.JsonObject;
import dev.tidemark.settings.Settings;
import dev.tidemark.text.Failures;
import java.net.http.HttpRequest;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.LongSupplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Sends requests to a registry's servers, and repeats those that fail for a passing reason. Every request of the client
 * can be repeated safely: registering a schema again gives the same id.
 */
final class Transport {
    private static final String MEDIA_TYPE = "application/vnd.schemaregistry.v1+json";
    private static final long LONGEST_WAIT_MILLIS = 20_000;

    private final List<Endpoint> endpoints;
    private final int retries;
    private final int firstWaitMillis;
    private final Http http;
    private final @Nullable AccessTokens tokens;

    /** The index of the server that last answered successfully, which is tried first. */
    private volatile int preferred;

    /** Creates a transport. The ticker gives nanoseconds. */
    Transport(Settings settings, LongSupplier ticker) {
        endpoints = Endpoint.of(settings);
        retries = settings.get(RegistryClientSettings.RETRIES);
        firstWaitMillis = settings.get(RegistryClientSettings.RETRY_WAIT);
        http = new Http(settings);
        tokens = RegistryClientSettings.usesOAuth(settings) ? new AccessTokens(settings, http, ticker) : null;
    }

    <T> T get(String path, Function<JsonCursor, T> reader) {
        return send("GET", path, null, reader);
    }

    <T> T send(String method, String path, @Nullable JsonObject body, Function<JsonCursor, T> reader) {
        int first = preferred;
        long wait = firstWaitMillis;
        try {
            for (int tried = 1; ; tried++) {
                int index = (first + tried - 1) % endpoints.size();
                try {
                    T answer = exchange(endpoints.get(index), method, path, body, reader);
                    preferred = index;
                    return answer;
                } catch (RegistryClientException e) {
                    if (!e.isPassing() || tried == endpoints.size() * (retries + 1)) {
                        throw e;
                    }
                }
                if (tried % endpoints.size() == 0) {
                    Thread.sleep(wait);
                    wait = Math.min(2 * wait, LONGEST_WAIT_MILLIS);
                }
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw Http.noAnswer(peer(endpoints.get(first)), "had not answered when the wait was interrupted");
        }
    }

    @Override
    public String toString() {
        return endpoints.stream().map(Endpoint::toString).collect(Collectors.joining(","));
    }

    private <T> T exchange(
            Endpoint endpoint, String method, String path, @Nullable JsonObject body, Function<JsonCursor, T> reader)
            throws InterruptedException {
        HttpRequest.Builder request = endpoint.request(path)
                .header("Accept", MEDIA_TYPE + ", application/json")
                // Confluent's registry may keep newer members from a client that does not say this.
                .header("Confluent-Accept-Unknown-Properties", "true");
        if (body != null) {
            request.header("Content-Type", MEDIA_TYPE)
                    .method(method, HttpRequest.BodyPublishers.ofString(body.toString()));
        }
        List<String> secrets = new ArrayList<>(endpoint.secrets());
        Http.Answer answer =
                tokens == null ? http.send(peer(endpoint), request) : sendWithToken(tokens, endpoint, request, secrets);
        if (answer.status() / 100 != 2) {
            throw refusal(endpoint, method + " " + path, answer, secrets);
        }
        try {
            return reader.apply(JsonCursor.on(answer.body()));
        } catch (IllegalArgumentException e) {
            throw Http.noAnswer(
                    peer(endpoint),
                    "gave an answer to " + method + " " + path + " that is not a schema registry's: "
                            + Http.shown(Failures.describe(e), secrets));
        }
    }

    /** A token can be revoked before it expires, so a refused one is replaced once. Each is added to the secrets. */
    private Http.Answer sendWithToken(
            AccessTokens source, Endpoint endpoint, HttpRequest.Builder request, List<String> secrets)
            throws InterruptedException {
        for (boolean last = false; ; last = true) {
            String token = source.current();
            secrets.add(token);
            Http.Answer answer = http.send(peer(endpoint), request.copy().header("Authorization", "Bearer " + token));
            if (answer.status() != 401 || last) {
                return answer;
            }
            source.discard(token);
        }
    }

    private static RegistryClientException refusal(
            Endpoint endpoint, String request, Http.Answer answer, List<String> secrets) {
        Messages.Refusal refusal = Messages.refusal(answer.body());
        String advice = "";
        if (answer.status() == 401 && secrets.isEmpty()) {
            advice = " (set " + RegistryClientSettings.USER_INFO.key() + " or " + RegistryClientSettings.TOKEN.key()
                    + ")";
        } else if (answer.status() / 100 == 3) {
            advice = " (redirects are not followed; give the address that it leads to)";
        }
        return new RegistryClientException(
                peer(endpoint) + " answered " + answer.status() + " to " + request
                        + (refusal.message().isEmpty() ? "" : ": " + Http.shown(refusal.message(), secrets)) + advice,
                answer.status(),
                refusal.code());
    }

    private static String peer(Endpoint endpoint) {
        return "The registry at " + endpoint;
    }
}
