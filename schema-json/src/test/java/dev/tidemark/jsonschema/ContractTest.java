package dev.tidemark.jsonschema;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidemark.contract.Contract;
import dev.tidemark.profile.Profiler;
import dev.tidemark.profile.Violation;
import dev.tidemark.schema.Witness;
import dev.tidemark.settings.Settings;
import dev.tidemark.testkit.internal.Corpus;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class ContractTest {
    private static String json(String text) {
        return text.replace('\'', '"');
    }

    private static Settings with(String contract) {
        return Settings.defaults().with("contract.*", contract);
    }

    private static String faults(Profiler profiler) {
        return profiler.drain().violations().list().stream()
                .map(violation -> violation.path() + ": " + violation.detail())
                .collect(Collectors.joining("; "));
    }

    @Test
    void numbersNextToTheirBoundsAreComparedExactly() {
        Random random = new Random(1);
        List<String> keywords = List.of("minimum", "exclusiveMinimum", "maximum", "exclusiveMaximum");
        for (int round = 0; round < 400; round++) {
            BigDecimal whole = round % 5 == 0
                    ? BigDecimal.TEN.pow(round / 5 % 21)
                    : new BigDecimal(new BigInteger(random.nextInt(70), random));
            BigDecimal limit = (random.nextBoolean() ? whole : whole.negate()).add(someTenths(random));
            int keyword = random.nextInt(keywords.size());
            Profiler profiler = new Profiler(
                    with(json("{'properties':{'v':{'" + keywords.get(keyword) + "':" + limit.toPlainString() + "}}}")));
            for (int i = 0; i < 30; i++) {
                BigDecimal value = limit.add(someTenths(random)).stripTrailingZeros();
                String text = i % 10 == 9 ? value.scaleByPowerOfTen(-2).toPlainString() + "E2" : value.toPlainString();
                int order = keyword < 2 ? value.compareTo(limit) : limit.compareTo(value);
                assertThat(faults(profiler.add("{\"v\":" + text + "}")).isEmpty())
                        .as("%s against %s %s", text, keywords.get(keyword), limit)
                        .isEqualTo(order > 0 || (order == 0 && keyword % 2 == 0));
            }
        }
    }

    private static BigDecimal someTenths(Random random) {
        return BigDecimal.valueOf(random.nextBoolean() ? 10L * (random.nextInt(5) - 2) : random.nextInt(41) - 20, 1);
    }

    @Test
    void enumsTellApartValuesThatStartAlike() {
        String letters = "abcdefghijklmnopqrst";
        for (int length = 0; length < letters.length(); length++) {
            String listed = letters.substring(0, length);
            Profiler profiler = new Profiler(with(json("{'properties':{'v':{'enum':['" + listed + "',12345678]}}}")));
            for (int other = 0; other <= letters.length(); other++) {
                assertThat(faults(profiler.add(json("{'v':'" + letters.substring(0, other) + "'}")))
                                .isEmpty())
                        .isEqualTo(other == length);
            }
            assertThat(faults(profiler.add(json("{'v':123456789}")))).isNotEmpty();
            assertThat(faults(profiler.add(json("{'v':12345678}")))).isEmpty();
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {'items':{'type':'integer'}}     | [1.0,-0.0,1e2,1.50e1,100e-2,0e-9,1e400] | ``
            {'type':'integer'}               | 15e-1           | $.v: expected integer, found number
            {'type':'integer'}               | 1.01e+1         | $.v: expected integer, found number
            {'type':'integer'}               | -Infinity       | $.v: expected integer, found number
            {'type':['number','null']}       | '1'             | $.v: expected number or null, found string
            {'required':['é']}               | {'\\u00e9':null} | ``
            {'required':['a']}               | 7               | ``
            {'properties':{'a':{'type':'null'}}} | {'a':1,'a':null} | $.v.a: expected null, found integer
            {'additionalProperties':{'type':'null'}} | {'a':1,'b':2} | $.v.*: expected null, found integer
            {'patternProperties':{'^a$':{}},'additionalProperties':false} | {'a':1,'a\\n':1} | $.v["a\\n"]: not allowed
            {'patternProperties':{'[^]':{}},'additionalProperties':false} | {'a':1} | ``
            {'allOf':[{'properties':{'a':{}}}],'unevaluatedProperties':false} | {'a':1,'b':1} | $.v.b: not allowed
            {'anyOf':[{'type':'null'},{'$ref':'#'}]} | {'v':{}} | $.v.v.v: required, but missing
            {'oneOf':[{'required':['a']},{'required':['b']}]} | {} | $.v: fits none of the alternatives of oneOf
            {'prefixItems':[{'type':'null'}],'items':false} | [null,1] | $.v[*]: not allowed
            {'items':{'enum':['é/',1,null]}} | ['é/','\\u00e9\\/',1.0,10e-1,null] | ``
            {'enum':['a',1]}                 | '1'             | $.v: breaks enum ["a",1]
            {'const':'a'}                    | {'a':1}         | $.v: breaks const "a"
            {'const':'\\ud800'}               | '?'             | $.v: breaks const "\\ud800"
            {'items':{'minimum':0.1,'maximum':0.3}} | [0.1,0.30,1e-1,NaN,'7'] | ``
            {'maximum':0.3}                  | 0.30000000000000001 | $.v: breaks maximum 0.3
            {'maximum':9007199254740992}     | 9007199254740993 | $.v: breaks maximum 9007199254740992
            {'exclusiveMinimum':0}           | -0.0            | $.v: breaks exclusiveMinimum 0
            {'exclusiveMinimum':0}           | 1e-400          | ``
            {'exclusiveMinimum':0}           | 0e9999999999    | $.v: breaks exclusiveMinimum 0
            {'minimum':0}                    | -1e-9999999999  | $.v: breaks minimum 0
            {'maximum':1e400}                | Infinity        | $.v: breaks maximum 1e400
            {'minimum':-5}                   | -Infinity       | $.v: breaks minimum -5
            {'items':{'minLength':2,'maxLength':2}} | ['ab','é😀','\\n\\ud83d\\ude00'] | ``
            {'minLength':2}                  | '😀'            | $.v: breaks minLength 2
            {'minItems':2,'maxItems':0}      | [[1,2]]         | $.v: breaks maxItems 0; $.v: breaks minItems 2
            {'anyOf':[{'maximum':1},{'minimum':9}]} | 5        | $.v: fits none of the alternatives of anyOf
            {'anyOf':[{'properties':{'t':{'const':'a'}}},{'required':['b']}]} | {'t':'b'} | $.v: fits none of the alternatives of anyOf
            """)
    void saysWhatIsWrongAndWhere(String schema, String value, String expected) {
        Profiler profiler = new Profiler(with(json("{'required':['v'],'properties':{'v':" + schema + "}}")));

        assertThat(faults(profiler.add(json("{'v':" + value + "}")))).isEqualTo(expected);
    }

    @Test
    void draftFourMakesABoundExclusiveWithAFlag() {
        Profiler profiler = new Profiler(with(json("{'$schema':'http://json-schema.org/draft-04/schema#',"
                + "'properties':{'a':{'minimum':1,'exclusiveMinimum':true,'maximum':2}}}")));

        assertThat(faults(profiler.add(json("{'a':2}")))).isEmpty();
        assertThat(faults(profiler.add(json("{'a':1}")))).isEqualTo("$.a: breaks minimum 1 (exclusive)");
    }

    @Test
    void aNumberOfAnyLengthIsComparedExactly() {
        String zeros = "0".repeat(1100);
        Profiler profiler = new Profiler(with(json("{'properties':{'a':{'minimum':0,'maximum':1},'b':{'enum':[1]}}}")));

        assertThat(faults(profiler.add(json("{'a':1." + zeros + ",'b':1." + zeros + "}"))))
                .isEmpty();
        assertThat(faults(profiler.add(json("{'a':-0." + zeros + "1}")))).isEqualTo("$.a: breaks minimum 0");
        assertThat(faults(profiler.add(json("{'a':1." + zeros + "1}")))).isEqualTo("$.a: breaks maximum 1");
    }

    @Test
    void theArrayAroundTheRecordsIsNotCounted() {
        assertThat(Contract.compile(json("{'type':'array','minItems':2}")).unchecked())
                .containsExactly(new Contract.Unchecked("minItems", 1, true));
    }

    @Test
    void namesWhatItLeavesUnchecked() {
        Contract contract = Contract.compile(json("""
                {'$schema':'http://json-schema.org/draft-07/schema#', 'title':'t', 'x-owner':'me',
                 'requried':['a'],
                 'properties':{'minimum':{'pattern':'a'},
                   'b':{'$ref':'#/definitions/b','type':'null'},
                   'c':{'oneOf':[{'type':'string'},{'type':'null'}]},
                   'd':{'oneOf':[{'type':'integer'},{'type':'number'}]}},
                 'definitions':{'b':{},'unused':{'maximum':1}}}"""));

        assertThat(contract.unchecked())
                .containsExactly(
                        new Contract.Unchecked("requried", 2, false),
                        new Contract.Unchecked("pattern", 3, true),
                        new Contract.Unchecked("type", 4, false),
                        new Contract.Unchecked("oneOf", 6, true));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {'type':'text'}                      | unknown type "text"
            {'type':['string',null]}             | in quotes
            {'properties':{'a':'string'}}        | must be an object or a boolean
            {'properties':{'a':{'required':true}}} | required must be of type array
            {'$ref':'other.json'}                | never fetched
            {'$ref':'#/$defs/none'}              | points to nothing
            {'anyOf':[{'$ref':'#'},{'$ref':'#'}]} | refers to itself
            {'$schema':'https://json-schema.org/draft/2020-12/schema','items':[{}]} | prefixItems
            {'a':                                | not JSON
            """)
    void refusesWhatIsNotASchema(String schema, String cause) {
        assertThatThrownBy(() -> new Profiler(with(json(schema))))
                .hasMessageContainingAll("contract.*", "line 1", cause);
    }

    @Test
    void choicesAtEveryLevelOfTheDeepestRecordTakeLittleTimeAndStack() {
        String branch = "{'required':['%s'],'properties':{'a':{'$ref':'#'}}}";
        String contract = "{'anyOf':[" + branch.formatted("b") + "," + branch.formatted("a") + "]}";
        Profiler profiler = new Profiler(with(json(contract)));

        assertThat(faults(profiler.add(json("{'a':".repeat(1000) + "1" + "}".repeat(1000)))))
                .isEmpty();
        assertThat(faults(profiler.add(json("{'a':".repeat(999) + "{}" + "}".repeat(999)))))
                .isEqualTo("$: fits none of the alternatives of anyOf");
    }

    @ParameterizedTest
    @EnumSource
    void anExportedContractPassesOnItsDataAndNamesTheLineOfOneChangedRecord(Corpus corpus) throws IOException {
        byte[] data = corpus.bytes();
        Settings contract = with(JsonSchemaExport.export(
                        new Profiler().add(new ByteArrayInputStream(data)).schema())
                .text());
        assertThat(faults(new Profiler(contract).add(new ByteArrayInputStream(data))))
                .isEmpty();

        List<String> lines = new ArrayList<>(new String(data, UTF_8).lines().toList());
        int changed = lines.size() * 3 / 4;
        lines.set(changed, lines.get(changed).replaceFirst("\":\"[^\"\\\\]*\"", "\":[[0.5]]"));
        Profiler profiler = new Profiler(contract)
                .add(new ByteArrayInputStream(String.join("\n", lines).getBytes(UTF_8)), "data");

        assertThat(profiler.profile().violations().list())
                .map(Violation::witness)
                .containsExactly(Witness.atLine("data", changed + 1));
    }
}
