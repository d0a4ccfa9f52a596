package dev.tidemark.serde;

import static dev.tidemark.serde.LiveRegistry.SHARED;
import static dev.tidemark.serde.LiveRegistry.json;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.Duration;
import dev.tidemark.protobuf.ProtobufDocument;
import dev.tidemark.registry.client.RemoteSchema;
import dev.tidemark.upcast.Chain;
import java.util.List;
import java.util.UUID;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.apache.kafka.common.serialization.Deserializer;
import org.apache.kafka.common.serialization.Serializer;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(120)
class DataRulesTest {
    private static final String STRING = json("{'type':'string'}");
    private static final String ENCRYPT = "'name':'pii','kind':'TRANSFORM','type':'ENCRYPT','mode':'WRITEREAD'";

    private final String topic = "t" + UUID.randomUUID();

    private int register(RemoteSchema schema, String ruleSet) {
        return SHARED.client().register(topic + "-value", schema.withRuleSet(json(ruleSet)), false);
    }

    private static String domain(String rule) {
        return "{'domainRules':[{" + rule + "}]}";
    }

    private static void assertRefused(int id, ThrowingCallable use) {
        assertThatThrownBy(use)
                .isExactlyInstanceOf(KafkaException.class)
                .hasMessageContaining("schema " + id + ": it has a ruleSet with the rule \"pii\"")
                .hasMessageEndingWith("rule.executors.pii.disabled=true");
    }

    @ParameterizedTest
    @CsvSource({
        "auto.register.schemas, true",
        "auto.register.schemas, false",
        "use.latest.version, true",
        "use.latest.with.metadata, major=1",
        "use.schema.id, ID"
    })
    void noSerializerWritesUnderRulesThatItWouldNotApply(String key, String value) {
        String proto = ProtobufDocument.of(Duration.getDescriptor().getFile()).text();
        assertWritingRefused(RemoteSchema.avro(STRING), new AvroSerializer<>(), "secret", key, value);
        assertWritingRefused(RemoteSchema.json(STRING), new JsonSchemaSerializer<>(), "secret", key, value);
        assertWritingRefused(
                new RemoteSchema(RemoteSchema.PROTOBUF, proto, List.of()),
                new ProtobufSerializer<>(),
                Duration.getDefaultInstance(),
                key,
                value);
    }

    private <T> void assertWritingRefused(RemoteSchema schema, Serializer<T> out, T secret, String key, String value) {
        String own = topic + schema.type();
        RemoteSchema ruled =
                schema.withMetadata(json("{'properties':{'major':'1'}}")).withRuleSet(json(domain(ENCRYPT)));
        int id = SHARED.client().register(own + "-value", ruled, false);
        SHARED.writer(out, key, value.replace("ID", String.valueOf(id)), "json.value.schema", STRING);

        assertRefused(id, () -> out.serialize(own, secret));
        assertRefused(id, () -> out.serialize(own, secret));
    }

    @Test
    void aNewVersionThatInheritsARuleIsRefusedToo() {
        int ruled = register(RemoteSchema.avro("\"int\""), domain(ENCRYPT));
        assertThatThrownBy(() -> SHARED.writer(new AvroSerializer<>()).serialize(topic, 1L))
                .hasMessageContaining("it has a ruleSet")
                .hasMessageNotContaining("schema " + ruled + ":");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            domainRules    | TRANSFORM | WRITEREAD |                           |                       | false | false
            encodingRules  | TRANSFORM | WRITEREAD |                           |                       | false | false
            domainRules    | TRANSFORM | WRITE     |                           |                       | false | true
            domainRules    | TRANSFORM | READ      |                           |                       | true  | false
            domainRules    | CONDITION | WRITEREAD |                           |                       | false | true
            domainRules    | TRANSFORM | WRITEREAD | ,'onFailure':'ERROR,NONE' |                       | false | true
            domainRules    | TRANSFORM | WRITEREAD | ,'onFailure':'NONE,ERROR' |                       | false | false
            domainRules    | TRANSFORM | WRITEREAD | ,'disabled':true          |                       | true  | true
            domainRules    | TRANSFORM | WRITEREAD |                           | ,'enableAt':'GATEWAY' | true  | true
            domainRules    | TRANSFORM | WRITEREAD |                           | ,'enableAt':'CLIENT'  | false | false
            migrationRules | TRANSFORM | UPDOWN    |                           |                       | true  | true
            """)
    void aRuleStopsOnlyThoseWhoMustApplyIt(
            String list, String kind, String mode, String inRule, String inSet, boolean writes, boolean reads) {
        int id = register(
                RemoteSchema.avro(STRING),
                "{'%s':[{'name':'pii','type':'X','kind':'%s','mode':'%s'%s}]%s}"
                        .formatted(list, kind, mode, inRule == null ? "" : inRule, inSet == null ? "" : inSet));
        byte[] message = Prefixes.around(id, new byte[] {2, 'a'}, 2);
        Serializer<Object> out = SHARED.writer(new AvroSerializer<>(), "use.latest.version", true);
        Deserializer<Object> in = SHARED.reader(new AvroDeserializer<>());

        if (writes) {
            assertThat(out.serialize(topic, "a")).isEqualTo(message);
        } else {
            assertRefused(id, () -> out.serialize(topic, "a"));
        }
        if (reads) {
            assertThat(in.deserialize(topic, message)).isEqualTo("a");
        } else {
            assertRefused(id, () -> in.deserialize(topic, message));
        }
    }

    @Test
    void aRuleCanBeSwitchedOffByNameOrTypeAndTheNarrowerSettingWins() {
        int id = register(RemoteSchema.avro(STRING), domain(ENCRYPT));
        byte[] message = Prefixes.around(id, new byte[] {2, 'a'}, 2);
        for (String rules : List.of("pii", "_ENCRYPT_", "_default_")) {
            assertThat(SHARED.reader(new AvroDeserializer<>(), "rule.executors." + rules + ".disabled", true)
                            .deserialize(topic, message))
                    .isEqualTo("a");
        }
        Deserializer<Object> in = SHARED.reader(
                new AvroDeserializer<>(),
                "rule.executors._default_.disabled",
                true,
                "rule.executors.pii.disabled",
                false);
        assertRefused(id, () -> in.deserialize(topic, message));
    }

    @Test
    void aMessageIsNotReadAsALaterVersionPastAMigrationRule() {
        byte[] first = SHARED.writer(new AvroSerializer<>()).serialize(topic, 1);
        int second = register(
                RemoteSchema.avro("\"long\""),
                "{'migrationRules':[{'name':'pii','kind':'TRANSFORM','type':'JSONATA','mode':'UPGRADE'}]}");
        Deserializer<Object> latest = SHARED.reader(new AvroDeserializer<>(), "use.latest.version", true);

        assertRefused(second, () -> latest.deserialize(topic, first));
        assertThat(latest.deserialize(topic, Prefixes.around(second, new byte[] {2}, 1)))
                .isEqualTo(1L);
        assertThat(SHARED.reader(new AvroDeserializer<>()).deserialize(topic, first))
                .isEqualTo(1);
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1})
    void aMessageIsUpcastNeitherIntoNorOutOfRules(int ruled) {
        int[] ids = new int[2];
        for (int i = 0; i < 2; i++) {
            RemoteSchema schema = RemoteSchema.json(json("{'title':'v" + i + "','properties':{'a':{},'v':{}}}"));
            ids[i] = register(schema, domain(ENCRYPT + ",'disabled':" + (i != ruled)));
        }
        SHARED.server.registry().chains().register(Chain.parse(json("""
                {'subject':'%s-value','versionField':'$.v',
                 'steps':[{'from':1,'to':2,'ops':[{'op':'wrap','path':'$.a'}]}]}""".formatted(topic))));
        MessageUpcaster upcaster = MessageUpcaster.of(SHARED.config("upcast.value.version", 2), false);
        byte[] payload = json("{'v':1,'a':'secret'}").getBytes(UTF_8);
        byte[] old = Prefixes.around(ids[0], payload, payload.length);
        byte[] current = Prefixes.around(ids[1], payload, payload.length);
        Headers naming = new RecordHeaders().add("__value_schema_id", Prefixes.around(ids[0], payload, 0));

        assertRefused(ids[ruled], () -> upcaster.convert(topic, new RecordHeaders(), old));
        assertRefused(ids[ruled], () -> upcaster.convert(topic, naming, payload));
        assertThat(upcaster.convert(topic, new RecordHeaders(), current)).isSameAs(current);
        assertRefused(
                ids[ruled],
                () -> SHARED.reader(new JsonSchemaDeserializer<>(), "upcast.value.version", 2)
                        .deserialize(topic, old));
    }
}
