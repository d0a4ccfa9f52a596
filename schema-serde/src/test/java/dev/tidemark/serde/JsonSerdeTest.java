package dev.tidemark.serde;

import static dev.tidemark.serde.LiveRegistry.SHARED;
import static dev.tidemark.serde.LiveRegistry.json;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tidemark.registry.client.RemoteSchema;
import java.util.List;
import org.apache.kafka.common.errors.SerializationException;
import org.apache.kafka.common.serialization.Deserializer;
import org.apache.kafka.common.serialization.Serializer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class JsonSerdeTest {
    private static final String SCHEMA =
            json("{'title':'Sale','type':'object','properties':{'id':{'type':'integer'},'note':{'type':'string'}}}");

    record Written(int id, String note) {}

    record Wanted(String currency, double id) {}

    @Test
    void aMessageIsByteZeroTheIdAndTheJson() {
        byte[] message = writer("json.value.schema", SCHEMA, "value.subject.name.strategy", "topic-record")
                .serialize("sales", new Written(1, "a"));
        assertThat(Prefixes.id(message))
                .isEqualTo(SHARED.client().latest("sales-Sale").id());
        assertThat(new String(message, 5, message.length - 5, UTF_8)).isEqualTo(json("{'id':1,'note':'a'}"));
        assertThat(reader().deserialize("sales", message)).isEqualTo(tree("{'id':1,'note':'a'}"));
    }

    @Test
    void aClassGetsDefaultsAndIgnoresTheUnknown() {
        byte[] message = writer("json.value.schema", SCHEMA).serialize("bound", new Written(1, "a"));
        String wanted =
                json("{'properties':{'currency':{'default':'EUR'},'id':{'type':'number'}},'required':['currency']}");
        assertThat(reader("json.value.type", Wanted.class, "json.value.reader.schema", wanted)
                        .deserialize("bound", message))
                .isEqualTo(new Wanted("EUR", 1.0));
        assertThat(SHARED.reader(new JsonSchemaDeserializer<>(Wanted.class)).deserialize("bound", message))
                .isEqualTo(new Wanted(null, 1.0));
        assertThatThrownBy(() -> reader("json.value.reader.schema", json("{'properties':{'id':{'type':'string'}}}"))
                        .deserialize("bound", message))
                .isInstanceOf(SerializationException.class)
                .hasMessageContaining("does not fit the reader's schema: $.id");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {'properties':{'a':{}},'additionalProperties':false} | {'a':{'x':1},'b':2} | {'a':{'x':1}}
            {'properties':{'a':{'default':1}}} | {'a':null} | {'a':null}
            {'type':'object'} | {'a':1.10,'b':123456789012345678901234567890} | {'a':1.10,'b':123456789012345678901234567890}
            {'additionalProperties':{'properties':{'a':{'default':1}}}} | {'k':{'b':2}} | {'k':{'a':1}}
            {'properties':{},'patternProperties':{'^x':{}},'required':['r']} | {'x1':1,'y':2,'r':3} | {'x1':1,'r':3}
            {'allOf':[{'properties':{'a':{}}},{'properties':{'b':{'default':0}}}]} | {'a':1,'c':3} | {'a':1,'b':0}
            {'properties':{'n':{'default':0},'kids':{'items':{'anyOf':[{'$ref':'#'},{'type':'null'}]}}}} | {'kids':[null,{'z':1}]} | {'kids':[null,{'n':0}],'n':0}
            {'oneOf':[{'properties':{'k':{'const':'a'},'x':{'default':1}}},{'properties':{'k':{'const':'b'},'y':{'default':2}}}]} | {'k':'b','x':5} | {'k':'b','y':2}
            {'anyOf':[{'properties':{'x':{'default':1}}},{'properties':{'y':{}}}]} | {'y':1,'z':2} | {'y':1}
            {'items':{'$ref':'urn:shop:a'},'definitions':{'a':{'$id':'urn:shop:a','properties':{'x':{'$ref':'#/definitions/x'}},'definitions':{'x':{'default':1}}}}} | [{'z':2}] | [{'x':1}]
            {'anyOf':[{'properties':{'x':{}}},{'type':'object'}]} | {'z':2} | {'z':2}
            """)
    void aValueTakesTheReadersShape(String schema, String written, String read) {
        byte[] message = writer("json.value.schema", "{}").serialize("shapes", tree(written));
        assertThat(reader("json.value.reader.schema", json(schema)).deserialize("shapes", message))
                .hasToString(json(read));
    }

    @Test
    void patternsAreThoseOfJavaScript() {
        String schema = json("{'properties':{'note':{'pattern':'^[^[]+$'}},'patternProperties':{'^[i[]d$':{}}}");
        Serializer<Object> writer = writer("json.value.schema", schema, "json.fail.invalid.schema", true);

        assertThat(reader("use.latest.version", true)
                        .deserialize("brackets", writer.serialize("brackets", new Written(1, "a"))))
                .isEqualTo(tree("{'id':1,'note':'a'}"));
        assertThatThrownBy(() -> writer.serialize("brackets", new Written(1, "a[0]")))
                .hasMessageContaining("$.note");
    }

    @Test
    void validationFollowsReferencesOnBothSides() {
        SHARED.client()
                .register(
                        "price", RemoteSchema.json(json("{'properties':{'cents':{'minimum':0,'default':0}}}")), false);
        RemoteSchema bill = new RemoteSchema(
                "JSON",
                json("{'properties':{'price':{'$ref':'price.json'}}}"),
                List.of(new RemoteSchema.Reference("price.json", "price", 1)));
        SHARED.client().register("bills-value", bill, false);
        JsonNode wrong = tree("{'price':{'cents':-1}}");
        assertThatThrownBy(() -> writer("use.latest.version", true, "json.fail.invalid.schema", true)
                        .serialize("bills", wrong))
                .hasMessageContaining("$.price.cents");
        Serializer<Object> lax = writer("use.latest.version", true);
        assertThatThrownBy(() ->
                        reader("json.fail.invalid.schema", true).deserialize("bills", lax.serialize("bills", wrong)))
                .hasMessageContaining("$.price.cents");
        assertThat(reader("use.latest.version", true)
                        .deserialize("bills", lax.serialize("bills", tree("{'price':{}}"))))
                .isEqualTo(tree("{'price':{'cents':0}}"));
    }

    @Test
    void aValueCanBringItsSchema() {
        byte[] message = writer().serialize("wrapped", tree("{'schema':" + SCHEMA + ",'payload':{'id':1}}"));
        assertThat(reader().deserialize("wrapped", message)).isEqualTo(tree("{'id':1}"));
        assertThatThrownBy(() -> writer().serialize("wrapped", tree("{'id':1}")))
                .hasMessageContaining("set json.value.schema");
        assertThatThrownBy(() -> writer(
                                "use.latest.version", true, "json.value.schema", SCHEMA.replace("integer", "string"))
                        .serialize("wrapped", tree("{}")))
                .hasMessageContaining("$.id");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", " ", "{", "{} {}", "[}", "\u0001"})
    void aPayloadThatIsNotOneJsonValueIsRefused(String payload) {
        int id = SHARED.client().register("broken-value", RemoteSchema.json("{}"), false);
        byte[] message = Prefixes.around(id, payload.getBytes(UTF_8), payload.length());
        assertThatThrownBy(() -> reader().deserialize("broken", message))
                .isInstanceOf(SerializationException.class)
                .hasMessageStartingWith("Cannot read a message on broken with schema " + id)
                .hasMessageNotContaining("Source");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "{}"})
    void aValueThatItsClassCannotHoldIsNamedWithoutJacksonsNotes(String readerSchema) {
        byte[] message = writer("json.value.schema", "{}").serialize("unbound", tree("{'id':[]}"));

        assertThatThrownBy(() -> reader("json.value.type", Wanted.class, "json.value.reader.schema", readerSchema)
                        .deserialize("unbound", message))
                .hasMessageContaining("Wanted[\"id\"]")
                .hasMessageNotContainingAny("Source", "No location", "\\n");
    }

    private static JsonNode tree(String singleQuoted) {
        return JsonMappers.tree(json(singleQuoted));
    }

    private static Serializer<Object> writer(Object... settings) {
        return SHARED.writer(new JsonSchemaSerializer<>(), settings);
    }

    private static Deserializer<Object> reader(Object... settings) {
        return SHARED.reader(new JsonSchemaDeserializer<>(), settings);
    }
}
