package dev.tidemark.registry.client;

import dev.tidemark.settings.Setting;
import dev.tidemark.settings.Settings;
import java.util.List;

/** How to reach a registry. The keys are those of Confluent's clients. */
public final class RegistryClientSettings {
    public static final Setting<String> URL = Setting.text(
            "schema.registry.url",
            "The registry's address, as in `https://registry.example:8081`. Several servers of one registry are"
                    + " separated by commas, and tried in turn. To work in a context, end it with `/contexts/.NAME`.");

    static final Setting<String> USER_INFO = Setting.text(
                    "basic.auth.user.info", "`USER:PASSWORD` for the registry. It may stand in the address instead.")
            .withAlias("schema.registry.basic.auth.user.info");
    static final Setting<String> TOKEN = Setting.text("bearer.auth.token", "A bearer token for the registry.")
            .withAlias("schema.registry.bearer.auth.token");

    /** Where a bearer token comes from. */
    enum TokenSource {
        STATIC_TOKEN,
        OAUTHBEARER
    }

    static final Setting<TokenSource> TOKEN_SOURCE = prefixed(Setting.choice(
            "bearer.auth.credentials.source",
            TokenSource.class,
            "`OAUTHBEARER` gets tokens with OAuth client credentials. It is the default if an issuer is set."));
    static final Setting<String> ISSUER =
            prefixed(Setting.text("bearer.auth.issuer.endpoint.url", "The address of the OAuth token endpoint."));
    static final Setting<String> CLIENT_ID = prefixed(Setting.text("bearer.auth.client.id", "The OAuth client's id."));
    static final Setting<String> CLIENT_SECRET =
            prefixed(Setting.text("bearer.auth.client.secret", "The OAuth client's secret."));
    static final Setting<String> SCOPE =
            prefixed(Setting.text("bearer.auth.scope", "The OAuth scopes to ask for, separated by spaces."));
    static final Setting<Integer> EXPIRY_BUFFER = prefixed(Setting.integer(
                    "bearer.auth.cache.expiry.buffer.seconds",
                    0,
                    Integer.MAX_VALUE,
                    "How long before it expires a token is renewed. It is kept for at least half of its life.")
            .withDefault("300"));
    static final Setting<String> LOGICAL_CLUSTER = prefixed(
            Setting.text("bearer.auth.logical.cluster", "The registry's id in Confluent Cloud, as in `lsrc-a1b2c3`."));
    static final Setting<String> IDENTITY_POOL = prefixed(
            Setting.text("bearer.auth.identity.pool.id", "The identity pool in Confluent Cloud, as in `pool-a1b2`."));

    static final Setting<Integer> CONNECT_TIMEOUT = Setting.integer(
                    "http.connect.timeout.ms", 1, Integer.MAX_VALUE, "How long the registry may take to connect.")
            .withDefault("10000");
    static final Setting<Integer> READ_TIMEOUT = Setting.integer(
                    "http.read.timeout.ms", 1, Integer.MAX_VALUE, "How long the registry may take over a whole answer.")
            .withDefault("30000");
    static final Setting<Integer> RETRIES = Setting.integer(
                    "max.retries", 0, 100, "How often a request is repeated when no server of the registry answers it.")
            .withAlias("schema.registry.max.retries")
            .withDefault("2");
    static final Setting<Integer> RETRY_WAIT = Setting.integer(
                    "retries.wait.ms",
                    0,
                    20_000,
                    "The wait before a request to the registry is first repeated. It doubles, up to 20 seconds.")
            .withAlias("schema.registry.retries.wait.ms")
            .withDefault("250");

    static final Setting<String> TRUST_STORE = Setting.text(
            "schema.registry.ssl.truststore.location",
            "The certificates that the registry is trusted by, in place of the JDK's.");
    static final Setting<String> TRUST_STORE_TYPE = Setting.text(
                    "schema.registry.ssl.truststore.type", "`PKCS12`, `JKS` or `PEM`.")
            .withDefault("PKCS12");
    static final Setting<String> TRUST_STORE_PASSWORD =
            Setting.text("schema.registry.ssl.truststore.password", "The trust store's password.");
    static final Setting<String> KEY_STORE = Setting.text(
            "schema.registry.ssl.keystore.location",
            "A PKCS12 or JKS file with the key and certificate to show to the registry.");
    static final Setting<String> KEY_STORE_PASSWORD =
            Setting.text("schema.registry.ssl.keystore.password", "The key store's password.");
    static final Setting<String> KEY_PASSWORD =
            Setting.text("schema.registry.ssl.key.password", "The key's password, if it is not the key store's.");

    private RegistryClientSettings() {}

    public static List<Setting<?>> all() {
        return List.of(
                URL,
                USER_INFO,
                TOKEN,
                TOKEN_SOURCE,
                ISSUER,
                CLIENT_ID,
                CLIENT_SECRET,
                SCOPE,
                EXPIRY_BUFFER,
                LOGICAL_CLUSTER,
                IDENTITY_POOL,
                CONNECT_TIMEOUT,
                READ_TIMEOUT,
                RETRIES,
                RETRY_WAIT,
                TRUST_STORE,
                TRUST_STORE_TYPE,
                TRUST_STORE_PASSWORD,
                KEY_STORE,
                KEY_STORE_PASSWORD,
                KEY_PASSWORD);
    }

    static boolean usesOAuth(Settings settings) {
        return settings.find(TOKEN_SOURCE)
                .map(TokenSource.OAUTHBEARER::equals)
                .orElseGet(() -> settings.find(ISSUER).isPresent());
    }

    private static <T> Setting<T> prefixed(Setting<T> setting) {
        return setting.withAlias("schema.registry." + setting.key());
    }
}
