package dev.tidemark.serde;

import static dev.tidemark.serde.LiveRegistry.SHARED;
import static dev.tidemark.serde.LiveRegistry.json;
import static dev.tidemark.serde.LiveRegistry.record;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpServer;
import dev.tidemark.registry.client.RegistryClient;
import dev.tidemark.registry.client.RemoteSchema;
import dev.tidemark.registry.client.RemoteVersion;
import dev.tidemark.registry.client.SchemaId;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.avro.generic.GenericRecord;
import org.apache.kafka.common.config.types.Password;
import org.apache.kafka.common.errors.AuthenticationException;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.RetriableException;
import org.apache.kafka.common.serialization.Deserializer;
import org.apache.kafka.common.serialization.Serializer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(120)
class RegistryAccessTest {
    private static final GenericRecord ORDER = record(Order.SCHEMA$, 1L, "EUR");

    @Test
    void knownIdsWorkWhileTheRegistryIsDown() {
        Serializer<Object> avroOut = new AvroSerializer<>();
        Deserializer<Object> avroIn = new AvroDeserializer<>();
        Serializer<Object> jsonOut = new JsonSchemaSerializer<>();
        Deserializer<Object> jsonIn = new JsonSchemaDeserializer<>();
        Runnable trips = () -> {
            assertThat(avroIn.deserialize("a", avroOut.serialize("a", ORDER))).isEqualTo(ORDER);
            assertThat(jsonIn.deserialize("j", jsonOut.serialize("j", List.of(1))))
                    .hasToString("[1]");
        };
        try (LiveRegistry registry = new LiveRegistry(Map.of())) {
            registry.writer(avroOut);
            registry.reader(avroIn, "use.latest.version", true, "latest.cache.ttl.sec", 0);
            registry.writer(jsonOut, "json.value.schema", "{}");
            registry.reader(jsonIn, "json.fail.invalid.schema", true);
            trips.run();
        }
        trips.run();
        assertThatThrownBy(() -> avroIn.deserialize("a", Prefixes.around(99, new byte[0], 0)))
                .isInstanceOf(RetriableException.class)
                .hasMessageStartingWith("Cannot get schema 99. The registry at");
    }

    @Test
    void theLatestVersionIsAskedForAgainWhenItsTimeIsUp() {
        AtomicLong nanos = new AtomicLong();
        SchemaCache<?> cache = new SchemaCache<>(
                new SerdeConfig(SHARED.config("latest.cache.ttl.sec", 60), false),
                "AVRO",
                AvroSchemas::parse,
                nanos::get);
        int first = SHARED.client().register("aging", RemoteSchema.avro("\"int\""), false);
        assertThat(cache.latest("aging").id()).isEqualTo(SchemaId.of(first));
        int second = SHARED.client().register("aging", RemoteSchema.avro("\"long\""), false);
        nanos.addAndGet(TimeUnit.SECONDS.toNanos(59));
        assertThat(cache.latest("aging").id()).isEqualTo(SchemaId.of(first));
        nanos.addAndGet(TimeUnit.SECONDS.toNanos(1));
        assertThat(cache.latest("aging").id()).isEqualTo(SchemaId.of(second));
    }

    @Test
    void credentialsTravelOverTls(@TempDir Path folder) throws Exception {
        String keys = folder.resolve("keys.p12").toString();
        Process keytool = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "keytool")
                                .toString(),
                        "-genkeypair",
                        "-keyalg",
                        "EC",
                        "-dname",
                        "CN=localhost",
                        "-ext",
                        "san=ip:127.0.0.1,dns:localhost",
                        "-keystore",
                        keys,
                        "-storepass",
                        "store-secret")
                .redirectErrorStream(true)
                .redirectOutput(folder.resolve("log").toFile())
                .start();
        assertThat(keytool.waitFor()).isZero();
        Path pem = folder.resolve("trust.pem");
        KeyStore store = KeyStore.getInstance(Path.of(keys).toFile(), "store-secret".toCharArray());
        Files.writeString(
                pem,
                "-----BEGIN CERTIFICATE-----\n"
                        + Base64.getMimeEncoder()
                                .encodeToString(store.getCertificate("mykey").getEncoded())
                        + "\n-----END CERTIFICATE-----\n");
        try (LiveRegistry registry = new LiveRegistry(Map.of(
                "server.tls.keystore", keys,
                "server.tls.keystore.password", "store-secret",
                "server.write.credentials", "ann:write-secret-0123456789",
                "server.read.tokens", "read-secret-0123456789"))) {
            String trust = "schema.registry.ssl.truststore.";
            byte[] message = registry.writer(
                            new AvroSerializer<>(),
                            trust + "location",
                            keys,
                            trust + "password",
                            new Password("store-secret"),
                            "basic.auth.user.info",
                            "ann:write-secret-0123456789")
                    .serialize("t", ORDER);
            Object[] reading = {
                trust + "location", pem, trust + "type", "PEM", "bearer.auth.token", "read-secret-0123456789"
            };
            assertThat(registry.reader(new AvroDeserializer<>(), reading).deserialize("t", message))
                    .isEqualTo(ORDER);
            assertThatThrownBy(() ->
                            registry.writer(new AvroSerializer<>(), reading).serialize("other", ORDER))
                    .isInstanceOf(AuthorizationException.class);
            assertThatThrownBy(() -> registry.reader(new AvroDeserializer<>(), Arrays.copyOf(reading, 4))
                            .deserialize("t", message))
                    .isInstanceOf(AuthenticationException.class);
            assertThatThrownBy(() -> registry.client().schema(1)).hasMessageContaining("failed in TLS");
        }
    }

    @Test
    void aSerializerSignsInWithClientCredentials() throws IOException {
        String token = "issued-secret-0123456789";
        HttpServer issuer = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        issuer.createContext("/token", exchange -> {
            exchange.sendResponseHeaders(200, 0);
            exchange.getResponseBody().write(("{\"access_token\":\"" + token + "\"}").getBytes(UTF_8));
            exchange.close();
        });
        issuer.start();
        try (LiveRegistry registry = new LiveRegistry(Map.of("server.write.tokens", token))) {
            Object[] login = {
                "bearer.auth.credentials.source",
                "OAUTHBEARER",
                "bearer.auth.client.id",
                "orders",
                "bearer.auth.client.secret",
                new Password("client-secret"),
                "bearer.auth.issuer.endpoint.url",
                "http://127.0.0.1:" + issuer.getAddress().getPort() + "/token"
            };
            assertThatThrownBy(() -> registry.writer(new AvroSerializer<>()).serialize("t", ORDER))
                    .isInstanceOf(AuthenticationException.class);
            assertThat(Prefixes.id(
                            registry.writer(new AvroSerializer<>(), login).serialize("t", ORDER)))
                    .isEqualTo(1);
        } finally {
            issuer.stop(0);
        }
    }

    @Test
    void theClientSeesDeletedVersionsWithTheirMetadataAndRules() {
        RegistryClient client = SHARED.client();
        String subject = "a b/c+é";
        RemoteSchema sent = RemoteSchema.avro("\"int\"")
                .withMetadata(json("{'properties':{'owner':'é'}}"))
                .withRuleSet(json("{'domainRules':[{'name':'r','kind':'CONDITION','mode':'WRITE','type':'CEL'}]}"));
        int id = client.register(subject, sent, false);
        SHARED.server.registry().deleteSubject(subject, false);

        assertThat(client.versions(subject, true)).containsExactly(1);
        RemoteVersion found = client.version(subject, 1, true);
        assertThat(found).extracting(RemoteVersion::subject, RemoteVersion::id).containsExactly(subject, id);
        assertThat(found.schema().metadata()).isEqualTo(sent.metadata());
        assertThat(found.schema().ruleSet()).contains(json("'type':'CEL'"));
        SchemaId guid = SchemaId.of(found.schema().guid());
        assertThat(client.schema(guid, null)).isEqualTo(found.schema());
        assertThat(client.versionsOf(subject, guid)).containsExactly(1);
        assertThat(client.versionsOf("another", guid)).isEmpty();

        client.setJsonRule(subject, "tolerant");
        assertThat(client.jsonRule(subject)).contains("tolerant");
    }
}
