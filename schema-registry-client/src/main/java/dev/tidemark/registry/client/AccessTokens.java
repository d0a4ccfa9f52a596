package dev.tidemark.registry.client;

import static dev.tidemark.registry.client.RegistryClientSettings.CLIENT_ID;
import static dev.tidemark.registry.client.RegistryClientSettings.CLIENT_SECRET;
import static dev.tidemark.registry.client.RegistryClientSettings.EXPIRY_BUFFER;
import static dev.tidemark.registry.client.RegistryClientSettings.ISSUER;
import static dev.tidemark.registry.client.RegistryClientSettings.SCOPE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.tidemark.json.JsonCursor;
import dev.tidemark.settings.Settings;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpRequest;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Gets OAuth access tokens with the client credentials grant (RFC 6749, section 4.4), and keeps each until shortly
 * before it expires. One thread renews it, while the others go on with the old one.
 */
final class AccessTokens {
    private final Http http;
    private final LongSupplier ticker;
    private final URI issuer;
    private final String peer;
    private final String login;
    private final String form;
    private final List<String> secrets;
    private final long bufferNanos;
    private final ReentrantLock renewing = new ReentrantLock();
    private final AtomicReference<@Nullable Token> held = new AtomicReference<>();

    /** A token, the tick at which it was asked for, and the nanoseconds that it lasts. */
    private record Token(String text, long asked, long life) {}

    /** Creates a source of tokens. The ticker gives nanoseconds. */
    AccessTokens(Settings settings, Http http, LongSupplier ticker) {
        this.http = http;
        this.ticker = ticker;
        issuer = Endpoint.parse(settings.get(ISSUER), settings, ISSUER);
        peer = "The token endpoint at " + Endpoint.shown(issuer);
        String secret = settings.get(CLIENT_SECRET).strip();
        String pair = encode(settings.get(CLIENT_ID).strip()) + ":" + encode(secret);
        login = Base64.getEncoder().encodeToString(pair.getBytes(UTF_8));
        secrets = List.of(login, encode(secret), secret);
        form = "grant_type=client_credentials"
                + settings.find(SCOPE)
                        .map(scope -> "&scope=" + encode(scope.strip()))
                        .orElse("");
        bufferNanos = SECONDS.toNanos(settings.get(EXPIRY_BUFFER));
    }

    String current() throws InterruptedException {
        Token token = held.get();
        if (token == null || isExpired(token)) {
            renewing.lockInterruptibly();
        } else if (!isDue(token) || !renewing.tryLock()) {
            return token.text();
        }
        try {
            return renewed().text();
        } finally {
            renewing.unlock();
        }
    }

    /** Forgets a token that the registry refused, unless another thread has replaced it already. */
    void discard(String refused) {
        held.updateAndGet(token -> token != null && token.text().equals(refused) ? null : token);
    }

    private Token renewed() throws InterruptedException {
        Token old = held.get();
        if (old != null && !isDue(old)) {
            return old;
        }
        try {
            Token token = fetch();
            held.set(token);
            return token;
        } catch (RegistryClientException e) {
            if (old == null || isExpired(old) || !e.isPassing()) {
                throw e;
            }
            return old;
        }
    }

    private boolean isDue(Token token) {
        return ticker.getAsLong() - token.asked() >= Math.max(token.life() / 2, token.life() - bufferNanos);
    }

    private boolean isExpired(Token token) {
        return ticker.getAsLong() - token.asked() >= token.life();
    }

    private Token fetch() throws InterruptedException {
        long asked = ticker.getAsLong();
        Http.Answer answer = http.send(
                peer,
                HttpRequest.newBuilder(issuer)
                        .header("Authorization", "Basic " + login)
                        .header("Accept", "application/json")
                        .header("Content-Type", "application/x-www-form-urlencoded")
                        .POST(HttpRequest.BodyPublishers.ofString(form)));
        Map<String, String> members = members(answer.body());
        String token = members.getOrDefault("access_token", "");
        if (answer.status() / 100 != 2 || !token.matches("[!-~]+")) {
            throw refusal(answer.status(), members);
        }
        // Some issuers give the seconds as a string. A token without them is used until the registry refuses it.
        String seconds = members.getOrDefault("expires_in", "");
        return new Token(
                token, asked, seconds.matches("\\d{1,18}") ? SECONDS.toNanos(Long.parseLong(seconds)) : Long.MAX_VALUE);
    }

    /** A lasting failure becomes a 401, so that no caller takes the issuer's 404 for a missing schema. */
    private RegistryClientException refusal(int status, Map<String, String> members) {
        String said = (members.getOrDefault("error", "") + " " + members.getOrDefault("error_description", "")).strip();
        String message = peer + " answered " + status + " without an access token"
                + (said.isEmpty() ? "" : ": " + Http.shown(said, secrets));
        RegistryClientException failure = new RegistryClientException(message, status, 0);
        return failure.isPassing()
                ? failure
                : new RegistryClientException(
                        message + " (check " + ISSUER.key() + ", " + CLIENT_ID.key() + ", " + CLIENT_SECRET.key()
                                + " and " + SCOPE.key() + ")",
                        401,
                        0);
    }

    /** Returns nothing for a body that is not JSON. The parser's message is dropped, since it could quote a token. */
    private static Map<String, String> members(String body) {
        try {
            return Messages.texts(JsonCursor.on(body));
        } catch (IllegalArgumentException notJson) {
            return Map.of();
        }
    }

    private static String encode(String text) {
        return URLEncoder.encode(text, UTF_8);
    }
}
