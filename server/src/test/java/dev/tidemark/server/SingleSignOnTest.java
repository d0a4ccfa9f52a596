package dev.tidemark.server;

import static dev.tidemark.server.Issuer.bearerOf;
import static dev.tidemark.server.Issuer.inSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.jwk.Curve;
import com.nimbusds.jose.jwk.JWK;
import com.nimbusds.jose.jwk.OctetSequenceKey;
import com.nimbusds.jose.jwk.gen.ECKeyGenerator;
import com.nimbusds.jwt.JWTClaimsSet;
import com.nimbusds.jwt.PlainJWT;
import dev.tidemark.server.internal.Listener;
import dev.tidemark.settings.SettingException;
import dev.tidemark.settings.Settings;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class SingleSignOnTest {
    private static final String ME = "GET /api/v1/me";
    private static final String WRITE = "tidemark:write";
    private static final String REFRESH = "server.oidc.jwks.refresh.sec";

    @AutoClose
    private final Issuer issuer = new Issuer();

    private JWTClaimsSet.Builder valid() {
        return issuer.claims(WRITE);
    }

    @Test
    void acceptsTheIssuersTokenHoweverItIsPassed() {
        try (Served served = issuer.serve("server.oidc.audience", "other, tidemark")) {
            String token = issuer.sign(valid().audience(List.of("account", Issuer.AUDIENCE)));
            for (String header : List.of(
                    bearerOf(token),
                    "X-Forwarded-Access-Token: " + token,
                    Served.basic("token:" + token),
                    bearerOf(issuer.sign(valid().notBeforeTime(inSeconds(20)))),
                    bearerOf(Issuer.sign(valid(), issuer.keys.get(0), "at+jwt")))) {
                served.call(ME, "", header).is("{'name':'ann@example.com','grants':['write']}");
            }
            assertThat(issuer.keyFetches).hasValue(1);
            assertThat(served.call(ME, "", "X-Forwarded-Email: ann@example.com").head())
                    .contains(" 401 ", "WWW-Authenticate: Bearer")
                    .doesNotContain("Basic");
            served.call(ME, "", bearerOf("opaque")).fails(401);
        }
    }

    @Test
    void refusesEveryTokenThatTheIssuerHasNotSignedForThisServerAndThisTime() throws JOSEException {
        JWK own = issuer.keys.get(0);
        JWK publishedAsSecret = new OctetSequenceKey.Builder(
                        own.toRSAKey().toPublicKey().getEncoded())
                .keyID(own.getKeyID())
                .build();
        String[] reader = issuer.sign(issuer.claims("tidemark:read")).split("\\.", -1);
        String writerClaims = issuer.sign(valid()).split("\\.", -1)[1];
        Map<String, String> causes = new LinkedHashMap<>();
        causes.put(issuer.sign(valid().expirationTime(inSeconds(-1))), "expired");
        causes.put(issuer.sign(valid().expirationTime(inSeconds(-3_600))), "expired");
        causes.put(issuer.sign(valid().expirationTime(null)), "no expiry");
        causes.put(issuer.sign(valid().notBeforeTime(inSeconds(300))), "before use");
        causes.put(new PlainJWT(valid().build()).serialize(), "not a signed JWT");
        causes.put(reader[0] + "." + writerClaims + ".", "not a signed JWT");
        causes.put(reader[0] + "." + writerClaims + "." + reader[2], "issuer's keys");
        causes.put(Issuer.sign(valid(), Issuer.rsaKey(own.getKeyID()), "JWT"), "issuer's keys");
        causes.put(Issuer.sign(valid(), ecKey("foreign"), "JWT"), "issuer's keys");
        causes.put(Issuer.sign(valid(), publishedAsSecret, "JWT"), "issuer's keys");
        causes.put(Issuer.sign(valid(), own, "logout+jwt"), "not an ID or access token");
        causes.put(issuer.sign(valid().audience("another")), "its aud is [another]");
        causes.put(issuer.sign(valid().claim("events", Map.of("logout", Map.of()))), "events");
        causes.put(issuer.sign(valid().audience(List.of())), "server.oidc.audience");
        causes.put(issuer.sign(valid().issuer(issuer.url() + "/other")), "server.oidc.issuer must match");
        causes.put(issuer.sign(valid().subject(null).claim("email", null)), "no user");
        causes.put("eyJx.e30.AA", "not a signed JWT");

        try (Served served = issuer.serve()) {
            causes.forEach((token, cause) -> {
                for (String header : List.of(bearerOf(token), "X-Forwarded-Access-Token: " + token)) {
                    Served.Reply reply = served.call("POST /subjects/s/versions", Served.schema("'int'"), header);
                    assertThat(reply.fails(401)).contains(cause).doesNotContain(token);
                    assertThat(reply.head()).contains("error=\"invalid_token\"");
                }
            });
            served.call("GET /subjects", "", issuer.bearer(WRITE)).is("[]");
        }
    }

    @Test
    void aNewKeyIsFetchedAtOnceAndMadeUpKeysDoNotFloodTheIssuer() throws JOSEException {
        try (Served served = issuer.serve()) {
            issuer.keys = List.of(ecKey("second"), issuer.keys.get(0));
            assertThat(served.call(ME, "", issuer.bearer(WRITE)).status()).isEqualTo(200);

            for (int i = 0; i < 20; i++) {
                served.call(ME, "", bearerOf(Issuer.sign(valid(), ecKey("made-up-" + i), "JWT")))
                        .fails(401);
            }
            assertThat(issuer.keyFetches).hasValueLessThanOrEqualTo(4);
            assertThat(served.call(ME, "", issuer.bearer(WRITE)).status()).isEqualTo(200);
        }
    }

    @Test
    void keysOutlastAnOutageButNotTheirWithdrawal() throws Exception {
        try (Served served = issuer.serve(REFRESH, "1")) {
            String old = issuer.bearer(WRITE);
            issuer.down = true;
            // The library's cache follows the system's clock.
            Thread.sleep(1_100);
            assertThat(served.call(ME, "", old).status()).isEqualTo(200);

            issuer.keys = List.of(ecKey("second"));
            issuer.down = false;
            awaitStatus(served, old, 401);
            awaitStatus(served, issuer.bearer(WRITE), 200);
        }
    }

    @Test
    void startsWhileTheIssuerIsDownAndPasswordsStillWork() throws InterruptedException {
        issuer.down = true;
        try (Served served = issuer.serve(REFRESH, "1", "server.write.credentials", "deploy:secret")) {
            for (int i = 0; i < 4; i++) {
                served.call(ME, "", issuer.bearer(WRITE)).fails(503);
            }
            served.call(ME, "", Served.basic("deploy:secret")).is("{'name':'deploy','grants':['write']}");
            issuer.down = false;
            awaitStatus(served, issuer.bearer(WRITE), 200);
        }
    }

    @Test
    void discoveryMustNameTheSameIssuerUnlessTheKeysAreGiven() {
        String name = issuer.url() + "/";
        String header = bearerOf(issuer.sign(valid().issuer(name)));
        try (Served discovering = issuer.serve("server.oidc.issuer", name);
                Served told =
                        issuer.serve("server.oidc.issuer", name, "server.oidc.jwks.url", issuer.url() + "/keys")) {
            discovering.call(ME, "", header).fails(503);
            assertThat(told.call(ME, "", header).status()).isEqualTo(200);
        }
    }

    @Test
    void claimsNameTheUserAndGiveTheGrants() {
        try (Served served = issuer.serve(
                "server.oidc.role.claims", "groups, scope, realm_access.roles, https://example.com/roles",
                "server.oidc.grants", "*=read:public., Data Team=write:data=, cn=ops=write")) {
            JWTClaimsSet.Builder many = issuer.claims(WRITE)
                    .claim("email_verified", false)
                    .claim("groups", List.of("Data Team", 7, "tidemark:write:", "tidemark:admin", "write"))
                    .claim("scope", "openid tidemark:read:a.")
                    .claim("realm_access", Map.of("roles", List.of("tidemark:write:b:c")))
                    .claim("https://example.com/roles", "tidemark:read:d e");
            served.call(ME, "", bearerOf(issuer.sign(many)))
                    .is("{'name':'u-1','grants':['write:data=','read:a.','write:b:c','read:d e','read:public.']}");
            served.call(ME, "", bearerOf(issuer.sign(issuer.claims().claim("groups", "my tidemark:write"))))
                    .is("{'name':'ann@example.com','grants':['read:public.']}");
            served.call(ME, "", bearerOf(issuer.sign(issuer.claims().claim("groups", "cn=ops"))))
                    .is("{'name':'ann@example.com','grants':['write','read:public.']}");
        }
        try (Served served = issuer.serve()) {
            assertThat(served.call(
                                    ME,
                                    "",
                                    bearerOf(issuer.sign(issuer.claims("staff").claim("scope", WRITE))))
                            .fails(40301))
                    .contains("ann@example.com", "roles or groups", "tidemark:read");
        }
    }

    /** None of these listeners is started, so none fetches anything. */
    @Test
    void refusesSettingsThatWouldLeaveTheServerOpen() {
        assertRefused("server.oidc.audience", "", "needs server.oidc.audience");
        assertRefused("server.oidc.issuer", "", "set server.oidc.issuer");
        assertRefused("server.oidc.issuer", "http://issuer.test", "must use https");
        assertRefused("server.oidc.jwks.url", "http://127.0.0.1.issuer.test/keys", "must use https");
        assertRefused("server.oidc.issuer", "issuer.test", "starts with https://");
        assertRefused("server.oidc.grants", "team=admin", "ROLE=read");
        assertRefused("server.oidc.grants", "team=write:", "ROLE=read");
        assertRefused("server.oidc.grants", "team=write:orders.*", "leave out the *");
        assertRefused("server.allow.anonymous", "true", "contradicts");
        assertRefused("server.read.tokens", issuer.sign(valid()), "form of a JWT");
        assertRefused("server.trusted.proxies", "proxy.test", "IP addresses");
    }

    private void assertRefused(String key, String value, String cause) {
        Settings settings =
                Served.settings("server.oidc.issuer", issuer.url(), "server.oidc.audience", "a", key, value);
        assertThatThrownBy(() -> new Listener(settings, List.of()))
                .isInstanceOf(SettingException.class)
                .hasMessageContaining(cause);
    }

    private static JWK ecKey(String id) throws JOSEException {
        return new ECKeyGenerator(Curve.P_256).keyID(id).generate();
    }

    private static void awaitStatus(Served served, String header, int status) throws InterruptedException {
        for (int tries = 0; served.call(ME, "", header).status() != status; tries++) {
            assertThat(tries).as("tries for status " + status).isLessThan(200);
            Thread.sleep(50);
        }
    }
}
