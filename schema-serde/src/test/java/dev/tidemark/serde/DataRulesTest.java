package dev.tidemark.serde;

import static dev.tidemark.serde.LiveRegistry.SHARED;
import static dev.tidemark.serde.LiveRegistry.json;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.tidemark.registry.SchemaDefinition;
import dev.tidemark.registry.SchemaRegistry;
import dev.tidemark.upcast.Chain;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Map;
import java.util.UUID;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.apache.kafka.common.serialization.Deserializer;
import org.apache.kafka.common.serialization.Serializer;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Our own server holds no rules, so a proxy in front of it adds a {@code ruleSet} to the schemas that are marked. */
@Timeout(120)
class DataRulesTest {
    private static final String MARK = "ruled";
    private static final String STRING = json("{'type':'string'}");

    private final SchemaRegistry registry = SHARED.server.registry();
    private final String topic = "t" + UUID.randomUUID();
    private final HttpServer proxy;
    private volatile String mark = "string";
    private volatile String ruleSet = "{'domainRules':[{'kind':'TRANSFORM','type':'ENCRYPT'}]}";

    DataRulesTest() throws IOException {
        proxy = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        proxy.createContext("/", this::forward);
        proxy.start();
    }

    @AfterEach
    void stopProxy() {
        proxy.stop(0);
    }

    private void forward(HttpExchange exchange) throws IOException {
        HttpURLConnection call = (HttpURLConnection)
                SHARED.server.uri().resolve(exchange.getRequestURI()).toURL().openConnection();
        if (exchange.getRequestMethod().equals("POST")) {
            call.setDoOutput(true);
            call.setRequestProperty("Content-Type", "application/json");
            exchange.getRequestBody().transferTo(call.getOutputStream());
        }
        int status = call.getResponseCode();
        String answer =
                new String((status < 400 ? call.getInputStream() : call.getErrorStream()).readAllBytes(), UTF_8);
        if (answer.contains("\"schema\":") && answer.contains(mark)) {
            answer = json("{'ruleSet':" + ruleSet + ",") + answer.substring(1);
        }
        byte[] body = answer.getBytes(UTF_8);
        exchange.sendResponseHeaders(status, body.length);
        exchange.getResponseBody().write(body);
        exchange.close();
    }

    private Map<String, Object> config(Object... keysAndValues) {
        Map<String, Object> config = SHARED.config(keysAndValues);
        config.put(
                "schema.registry.url", "http://127.0.0.1:" + proxy.getAddress().getPort());
        return config;
    }

    private static void assertRefused(int id, ThrowingCallable writing) {
        assertThatThrownBy(writing)
                .isExactlyInstanceOf(KafkaException.class)
                .hasMessageContaining("schema " + id + ": it has a ruleSet");
    }

    @ParameterizedTest
    @CsvSource({
        "auto.register.schemas, true",
        "auto.register.schemas, false",
        "use.latest.version, true",
        "use.schema.id, ID"
    })
    void noSerializerWritesUnderRulesThatItWouldNotApply(String key, String value) {
        for (boolean avro : new boolean[] {true, false}) {
            int id = registry.register(
                            topic + avro + "-value",
                            avro ? SchemaDefinition.avro(STRING) : SchemaDefinition.json(STRING))
                    .id();
            Serializer<Object> out = avro ? new AvroSerializer<>() : new JsonSchemaSerializer<>();
            out.configure(config(key, value.replace("ID", String.valueOf(id)), "json.value.schema", STRING), false);

            assertRefused(id, () -> out.serialize(topic + avro, "secret"));
            assertRefused(id, () -> out.serialize(topic + avro, "secret again"));
        }
    }

    @Test
    void ofTheKindsOfRuleOnlyMigrationsLeaveWritingAlone() {
        int id = registry.register(topic + "-value", SchemaDefinition.avro(STRING))
                .id();
        Serializer<Object> out = new AvroSerializer<>();
        out.configure(config(), false);
        ruleSet = "{'migrationRules':[{'mode':'UPGRADE'}],'domainRules':[]}";
        assertThat(Prefixes.id(out.serialize(topic, "plain"))).isEqualTo(id);

        out.configure(config(), false);
        ruleSet = "{'migrationRules':[{'mode':'UPGRADE'}],'encodingRules':[{'type':'ENCRYPT_PAYLOAD'}]}";
        assertRefused(id, () -> out.serialize(topic, "secret"));
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1})
    void aMessageIsConvertedNeitherIntoNorOutOfRulesButCanBeRead(int ruled) {
        mark = MARK;
        int[] ids = new int[2];
        for (int i = 0; i < 2; i++) {
            String text = json("{'title':'" + (i == ruled ? MARK : "free") + i + "','properties':{'a':{},'v':{}}}");
            ids[i] = registry.register(topic + "-value", SchemaDefinition.json(text))
                    .id();
        }
        registry.chains().register(Chain.parse(json("""
                {'subject':'%s-value','versionField':'$.v',
                 'steps':[{'from':1,'to':2,'ops':[{'op':'wrap','path':'$.a'}]}]}""".formatted(topic))));
        Map<String, Object> config = config("upcast.value.version", 2);
        MessageUpcaster upcaster = MessageUpcaster.of(config, false);
        byte[] payload = json("{'v':1,'a':'secret'}").getBytes(UTF_8);
        byte[] old = Prefixes.around(ids[0], payload, payload.length);
        byte[] current = Prefixes.around(ids[1], payload, payload.length);

        assertRefused(ids[ruled], () -> upcaster.convert(topic, new RecordHeaders(), old));
        assertThat(upcaster.convert(topic, new RecordHeaders(), current)).isSameAs(current);
        if (ruled == 1) {
            Headers naming = new RecordHeaders().add("__value_schema_id", new byte[17]);
            assertRefused(ids[1], () -> upcaster.convert(topic, naming, payload));
        }

        Deserializer<Object> in = new JsonSchemaDeserializer<>();
        in.configure(config, false);
        assertThat(in.deserialize(topic, old)).asString().contains(json("['secret']"));
    }
}
