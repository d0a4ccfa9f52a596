package dev.tidemark.server.internal;

import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JOSEObjectType;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.KeySourceException;
import com.nimbusds.jose.jwk.JWKMatcher;
import com.nimbusds.jose.jwk.JWKSelector;
import com.nimbusds.jose.jwk.source.JWKSource;
import com.nimbusds.jose.jwk.source.JWKSourceBuilder;
import com.nimbusds.jose.jwk.source.RateLimitReachedException;
import com.nimbusds.jose.proc.BadJOSEException;
import com.nimbusds.jose.proc.DefaultJOSEObjectTypeVerifier;
import com.nimbusds.jose.proc.JWSVerificationKeySelector;
import com.nimbusds.jose.proc.SecurityContext;
import com.nimbusds.jwt.JWTClaimsSet;
import com.nimbusds.jwt.SignedJWT;
import com.nimbusds.jwt.proc.BadJWTException;
import com.nimbusds.jwt.proc.DefaultJWTClaimsVerifier;
import com.nimbusds.jwt.proc.DefaultJWTProcessor;
import com.nimbusds.jwt.proc.ExpiredJWTException;
import com.nimbusds.jwt.proc.JWTClaimsSetVerifier;
import dev.tidemark.settings.Settings;
import dev.tidemark.text.Failures;
import dev.tidemark.text.JsonText;
import java.text.ParseException;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** Verifies an issuer's JWTs. No refusal quotes the token. Thread-safe, and starts no threads. */
final class TokenVerifier {
    /** How long the last keys are trusted while the issuer cannot be reached. */
    private static final Duration LONGEST_OUTAGE = Duration.ofDays(1);

    /** Only public-key signatures: with a shared secret, a published key could be used to sign. */
    private static final Set<JWSAlgorithm> ALGORITHMS = Set.of(
            JWSAlgorithm.RS256,
            JWSAlgorithm.RS384,
            JWSAlgorithm.RS512,
            JWSAlgorithm.PS256,
            JWSAlgorithm.PS384,
            JWSAlgorithm.PS512,
            JWSAlgorithm.ES256,
            JWSAlgorithm.ES384,
            JWSAlgorithm.ES512);

    private final IssuerKeys issuerKeys;
    private final JWKSource<SecurityContext> keys;
    private final DefaultJWTProcessor<SecurityContext> processor = new DefaultJWTProcessor<>();
    private final ClaimMapping mapping;
    private final String issuer;
    private final Set<String> audiences;

    TokenVerifier(Settings settings) {
        mapping = new ClaimMapping(settings);
        issuerKeys = new IssuerKeys(settings);
        issuer = settings.get(OidcSettings.ISSUER);
        audiences = new HashSet<>(settings.get(OidcSettings.AUDIENCE));
        long refreshMillis = settings.get(OidcSettings.KEYS_REFRESH).toMillis();
        keys = JWKSourceBuilder.create(issuerKeys)
                .cache(refreshMillis, 2L * IssuerKeys.TIMEOUT_MILLIS)
                .refreshAheadCache(false)
                .rateLimited(refreshMillis / 10)
                .outageTolerant(LONGEST_OUTAGE.toMillis())
                .build();
        processor.setJWSKeySelector(new JWSVerificationKeySelector<>(ALGORITHMS, keys));
        // ID tokens and access tokens, and not other kinds that the same keys sign, such as logout tokens.
        processor.setJWSTypeVerifier(new DefaultJOSEObjectTypeVerifier<>(
                JOSEObjectType.JWT, new JOSEObjectType("at+jwt"), new JOSEObjectType("application/at+jwt"), null));
        // A logout token need not have a type of its own, but it always has events.
        JWTClaimsSetVerifier<SecurityContext> claimsVerifier = new DefaultJWTClaimsVerifier<>(
                audiences, new JWTClaimsSet.Builder().issuer(issuer).build(), null, Set.of("events"));
        processor.setJWTClaimsSetVerifier((claims, context) -> {
            try {
                claimsVerifier.verify(claims, context);
            } catch (BadJWTException e) {
                throw explained(e, claims);
            }
        });
    }

    /** A wrong issuer or audience is the usual mistake in setting up, and the library names neither value nor setting. */
    private BadJWTException explained(BadJWTException refusal, JWTClaimsSet claims) {
        if (!issuer.equals(claims.getIssuer())) {
            return new BadJWTException("its iss is " + JsonText.quote(Objects.toString(claims.getIssuer(), ""))
                    + ", which " + OidcSettings.ISSUER.key() + " must match exactly");
        }
        if (Collections.disjoint(audiences, claims.getAudience())) {
            return new BadJWTException("its aud is "
                    + JsonText.printable(claims.getAudience().toString())
                    + "; ask the issuer for a token with an audience that " + OidcSettings.AUDIENCE.key() + " lists");
        }
        return refusal;
    }

    /** Fetches the keys ahead of the first token. */
    void loadKeys() {
        try {
            keys.get(new JWKSelector(new JWKMatcher.Builder().build()), null);
        } catch (KeySourceException e) {
            // IssuerKeys has logged it, and the next token tries again.
        }
    }

    /** Returns a token's owner, or throws an {@link HttpError}. */
    Caller verify(String token) {
        JWTClaimsSet claims = claims(token);
        // The library allows a minute for the issuer's clock, which suits the start of a token's life but not its end.
        if (claims.getExpirationTime() == null) {
            throw invalid("it has no expiry");
        }
        if (!claims.getExpirationTime().toInstant().isAfter(Instant.now())) {
            throw invalid("it has expired");
        }
        String user = mapping.user(claims.getClaims())
                .orElseThrow(() -> invalid("it names no user by " + OidcSettings.USER_CLAIMS.key()));
        return mapping.caller(user, claims.getClaims());
    }

    private JWTClaimsSet claims(String token) {
        try {
            return processor.process(SignedJWT.parse(token), null);
        } catch (ParseException | RuntimeException e) {
            throw invalid("it is not a signed JWT");
        } catch (ExpiredJWTException e) {
            throw invalid("it has expired");
        } catch (BadJWTException e) {
            throw invalid(Failures.describe(e));
        } catch (BadJOSEException | JOSEException e) {
            // A token with an unknown key can also meet the limit on fetches, which is no outage.
            if (e instanceof KeySourceException
                    && (issuerKeys.isFailing() || !(e instanceof RateLimitReachedException))) {
                throw new HttpError(503, "The issuer's keys cannot be fetched; the server's log has the cause");
            }
            throw invalid("it is not an ID or access token that one of the issuer's keys has signed");
        }
    }

    private static HttpError invalid(String cause) {
        return new HttpError(
                401,
                "The token is refused: " + cause,
                Map.of("WWW-Authenticate", "Bearer realm=\"Tidemark\", error=\"invalid_token\""));
    }
}
