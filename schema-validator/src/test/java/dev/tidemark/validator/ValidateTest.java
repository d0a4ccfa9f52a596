package dev.tidemark.validator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpServer;
import dev.tidemark.jsonschema.JsonSchemaExport;
import dev.tidemark.profile.Profile;
import dev.tidemark.profile.Profiler;
import dev.tidemark.settings.SettingException;
import dev.tidemark.settings.Settings;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ValidateTest {
    private static Profiler validating(String contract) {
        return new Profiler(Settings.defaults()
                .with("contract.*", contract.replace('\'', '"'))
                .with("contracts.validate", "true"));
    }

    private static String faults(Profiler profiler, String record) {
        return profiler.add(record.replace('\'', '"')).drain().violations().list().stream()
                .map(violation -> violation.path() + ": " + violation.detail().replace('"', '\''))
                .collect(Collectors.joining("; "));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {'items':{'minimum':5}}                      | [7,1,2]         | $.v[*]: breaks minimum 5
            {'enum':['a','b']}                           | 'secret'        | $.v: breaks enum ['a','b']
            {'format':'uuid'}                            | 'secret'        | $.v: breaks format 'uuid'
            {'additionalProperties':{'maxLength':1}}     | {'k':'xx','l':'yy'} | $.v.*: breaks maxLength 1
            {'type':'string'}                            | 1               | $.v: expected string, found integer
            {'required':['a'],'additionalProperties':false} | {'b':1}      | $.v.a: required, but missing; $.v.b: not allowed
            {'if':{'required':['a']},'then':{'required':['b']}} | {'a':1}  | $.v.b: required, but missing
            {'anyOf':[{'type':'null'},{'properties':{'oneOf':{'minimum':1}}}]} | {'oneOf':0} | $.v.oneOf: breaks minimum 1
            {'oneOf':[{'properties':{'t':{'const':1},'n':{'minimum':1}}},{'properties':{'t':{'const':2}}}]} | {'t':1,'n':0} | $.v.n: breaks minimum 1
            {'oneOf':[{'minimum':1},{'maximum':9}]}      | 5               | $.v: fits several of the alternatives of oneOf
            {'anyOf':[{'minimum':7},{'maximum':3}]}      | 5               | $.v: fits none of the alternatives of anyOf
            {'uniqueItems':true}                         | [1,1.0]         | $.v: breaks uniqueItems true
            {'uniqueItems':true}                         | {'a':1,'b':1}   | ``
            {'not':{'uniqueItems':true}}                 | {'a':1,'b':1}   | $.v: breaks not {'uniqueItems':true}
            {'dependencies':{'a':['b']}}                 | {'a':1}         | $.v: breaks dependencies {'a':['b']}
            {'items':[{'minimum':1}]}                    | [0,0]           | $.v[*]: breaks minimum 1
            {'additionalProperties':{'type':'number'}}   | {'\\ud800':NaN,'b':1e99999} | ``
            {'type':'integer'}                           | 1e400           | ``
            {'maxLength':4294967295}                     | 'abc'           | ``
            {'contains':true,'maxContains':4294967296,'maxItems':9007199254740991} | [1] | ``
            {'minProperties':4294967296}                 | {'a':1}         | $.v: breaks minProperties 4294967296
            {'minimum':1.0e1}                            | 1               | $.v: breaks minimum 1.0e1
            {'additionalProperties':{'minimum':0}}       | {'n':-1,'n':1}  | $.v.*: breaks minimum 0
            """)
    void namesEachFaultOnceWithoutItsValue(String schema, String value, String expected) {
        assertThat(faults(validating("{'properties':{'v':" + schema + "}}"), "{'v':" + value + "}"))
                .isEqualTo(expected);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "http://json-schema.org/draft-04/schema#",
                "http://json-schema.org/draft-06/schema#",
                "http://json-schema.org/draft-07/schema#",
                "https://json-schema.org/draft/2019-09/schema",
                "https://json-schema.org/draft/2020-12/schema"
            })
    void uniqueItemsIsForArraysInEveryDraft(String draft) {
        String unique = "{'$schema':'" + draft + "','uniqueItems':true,'format':'email'}";
        Profiler profiler = validating("{'$schema':'" + draft + "','properties':{'v':" + unique + "}}");

        assertThat(faults(profiler, "{'v':{'a':1,'b':1}}")).isEmpty();
        assertThat(faults(profiler, "{'v':[1,1]}")).isEqualTo("$.v: breaks uniqueItems true");
        assertThat(faults(profiler, "{'v':'x'}")).isEqualTo("$.v: breaks format 'email'");
    }

    @Test
    void everyDetectedFormatPassesTheValidator() {
        for (String text : List.of(
                "2024-02-29T23:59:59.123456789-17:59",
                "0000-01-01T00:00:00Z",
                "2026-01-05T10:00:00-00:00",
                "2026-01-05T10:00:60Z",
                "2026-01-05T10:00:00.1234567890123Z",
                "2026-01-05 10:00",
                "0000-02-29",
                "00000000-0000-0000-0000-00000000000A",
                "1e5",
                "[]")) {
            String record = "{\"v\":\"" + text + "\"}";
            Profile profile = new Profiler(Settings.defaults().with("detect", "formats"))
                    .add(record)
                    .profile();
            String contract = JsonSchemaExport.export(profile.schema(), Map.of(), profile::format)
                    .text();

            assertThat(contract).contains("\"format\"");
            assertThat(faults(validating(contract), record)).as(text).isEmpty();
        }
    }

    @Test
    void nothingIsFetched(@TempDir Path folder) throws IOException {
        AtomicInteger requests = new AtomicInteger();
        HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/", exchange -> {
            requests.incrementAndGet();
            exchange.close();
        });
        server.start();
        try {
            String url = "http://127.0.0.1:" + server.getAddress().getPort() + "/a.json";
            String file =
                    Files.writeString(folder.resolve("a.json"), "{}").toUri().toString();
            for (String address : List.of(url, file)) {
                assertThatThrownBy(() -> validating("{'not':{'$ref':'" + address + "'}}"))
                        .isInstanceOf(SettingException.class)
                        .hasMessageContaining("a.json");
            }
            assertThat(faults(validating("{'$schema':'" + url + "','$id':'" + url + "','minProperties':1}"), "{}"))
                    .isEqualTo("$: breaks minProperties 1");
        } finally {
            server.stop(0);
        }
        assertThat(requests).hasValue(0);
    }
}
