package dev.tidemark.server;

import static dev.tidemark.server.Served.schema;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.registry.Scope;
import java.net.URLEncoder;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class RegistryRoutesTest {
    private static final String INT = schema("'int'");
    private static final String LONG = schema("'long'");

    @AutoClose
    private final Served served = new Served();

    @Test
    void registersAndReads() {
        served.call("POST /subjects/s/versions", INT).is("{'id':1}");
        served.call("POST /subjects/s/versions?normalize=False", LONG).is("{'id':2}");
        served.call("POST /subjects/t/versions", schema("'long'", "'id':-1,'references':null,'metadata':{'tags':{}}"))
                .is("{'id':2}");
        served.call("POST /subjects/u/versions", schema("true", "'schemaType':'JSON'"))
                .is("{'id':3}");
        String second = "{'subject':'s','version':2,'id':2,'schema':'\\'long\\''}";

        served.call("GET /").is("{}");
        served.call("GET /subjects").is("['s','t','u']");
        served.call("GET /subjects?offset=1&limit=1&subjectPrefix=:*:").is("['t']");
        served.call("GET /subjects/s/versions").is("[1,2]");
        for (String version : List.of("2", "latest", "-1")) {
            served.call("GET /subjects/s/versions/" + version).is(second);
        }
        served.call("GET /subjects/s/versions/1/schema").is("'int'");
        served.call("POST /subjects/s?deleted=False", LONG).is(second);
        served.call("GET /schemas/ids/3?subject=u").is("{'schemaType':'JSON','schema':'true'}");
        served.call("GET /schemas/ids/2/schema").is("'long'");
        served.call("GET /schemas/ids/2/subjects").is("['s','t']");
        served.call("GET /schemas/ids/2/versions").is("[{'subject':'s','version':2},{'subject':'t','version':1}]");
        served.call("GET /schemas/types").is("['AVRO','JSON','PROTOBUF']");
        served.call("GET /schemas?subjectPrefix=s&latestOnly=true").is("[" + second + "]");
    }

    @Test
    void refusesWithTheProtocolsCodes() {
        served.call("POST /subjects/s/versions", LONG);

        served.call("GET /subjects/t/versions").fails(40401);
        served.call("GET /subjects/s/versions/2").fails(40402);
        served.call("GET /schemas/ids/2").fails(40403);
        served.call("POST /subjects/s", INT).fails(40403);
        served.call("GET /subjects/s/versions/first").fails(42202);
        served.call("GET /associations/resources/-/topic").fails(404);
        served.call("PATCH /subjects").fails(405);
        served.call("GET /subjects?deleted=perhaps").fails(400);
        served.call("GET /subjects/%zz/versions").fails(400);
        assertThat(served.call("POST /subjects/s/versions", INT).fails(409))
                .contains("$: ", "rule TYPE_MISMATCH, version 1");
        assertThat(served.call("POST /subjects/s/versions", schema("struct M {}", "'schemaType':'THRIFT'"))
                        .fails(42201))
                .contains("is not supported; available: AVRO, JSON");
        for (String body : List.of(schema("{"), "{}", "{'schema':{}}", schema("'int'", "'schemaTagsToAdd':[{}]"))) {
            served.call("POST /subjects/t/versions", body).fails(42201);
        }
        for (String body : List.of("", "[]", "{'schema':", INT + INT, schema("'int'", "'references':[{'name':'n'}]"))) {
            served.call("POST /subjects/t/versions", body).fails(400);
        }
    }

    @Test
    void testsCompatibilityWithoutRegistering() {
        served.call("POST /compatibility/subjects/s/versions/latest", INT).is("{'is_compatible':true}");
        served.call("POST /subjects/s/versions", LONG);

        served.call("POST /compatibility/subjects/s/versions", INT).is("{'is_compatible':false}");
        served.call("POST /compatibility/subjects/s/versions/1?verbose=True", schema("'double'"))
                .is("{'is_compatible':true,'messages':[]}");
        assertThat(served.call("POST /compatibility/subjects/s/versions/latest?verbose=true", INT)
                        .json()
                        .at("/messages/0")
                        .asText())
                .contains("long cannot be read as int");
        served.call("POST /compatibility/subjects/s/versions/2", INT).fails(40402);
        served.call("GET /subjects/s/versions").is("[1]");
    }

    @Test
    void deletesSoftlyThenForGood() {
        served.call("POST /subjects/s/versions", INT);
        served.call("POST /subjects/s/versions", LONG);

        served.call("DELETE /subjects/s/versions/1?permanent=true").fails(40407);
        served.call("DELETE /subjects/s/versions/1").is("1");
        served.call("DELETE /subjects/s/versions/1").fails(40406);
        served.call("GET /subjects/s/versions/1").fails(40402);
        served.call("GET /subjects/s/versions?deleted=true").is("[1,2]");
        served.call("GET /subjects/s/versions?deletedOnly=true").is("[1]");
        served.call("DELETE /subjects/s?permanent=true").fails(40405);
        served.call("DELETE /subjects/s").is("[2]");
        served.call("DELETE /subjects/s").fails(40404);
        served.call("GET /subjects?deleted=true").is("['s']");
        served.call("GET /schemas/ids/1/schema").is("'int'");
        served.call("DELETE /subjects/s?permanent=true").is("[1,2]");
        served.call("GET /schemas/ids/1").fails(40403);
    }

    @Test
    void servesReferences() {
        String references = "'references':[{'name':'F','subject':'f','version':1}]";
        served.call("POST /subjects/f/versions", schema("{'type':'fixed','name':'F','size':1}"));
        served.call("POST /subjects/s/versions", schema("['F']", references)).is("{'id':2}");

        served.call("GET /schemas/ids/2").is("{'schema':'[\\'F\\']'," + references + "}");
        served.call("GET /subjects/f/versions/1/referencedby").is("[2]");
        served.call("DELETE /subjects/f").fails(42206);
    }

    @Test
    void keepsLevelsAndRules() {
        served.call("GET /config").is("{'compatibilityLevel':'BACKWARD'}");
        served.call("PUT /config", "{'compatibility':'full'}").is("{'compatibility':'FULL'}");
        served.call("PUT /config/s", "{'jsonRule':'tolerant'}").is("{'jsonRule':'tolerant'}");
        served.call("GET /config/s").fails(40408);
        served.call("GET /config/s?defaultToGlobal=true").is("{'compatibilityLevel':'FULL','jsonRule':'tolerant'}");
        served.call("PUT /config/s", "{'compatibility':'NONE','alias':null}");
        served.call("GET /config/s").is("{'compatibilityLevel':'NONE','jsonRule':'tolerant'}");
        for (String body : List.of("{'compatibility':'SOME'}", "{}", "{'compatibility':'FULL','aliasForDeks':'t'}")) {
            served.call("PUT /config/s", body).fails(42203);
        }
        served.call("DELETE /config/s").is("{'compatibilityLevel':'NONE','jsonRule':'tolerant'}");
        served.call("DELETE /config/s").fails(40401);
        served.call("DELETE /config").is("{'compatibilityLevel':'FULL'}");
        served.call("GET /config").is("{'compatibilityLevel':'BACKWARD'}");
    }

    @Test
    void keepsModes() {
        String imported = schema("'int'", "'id':70,'version':7");
        served.call("GET /mode").is("{'mode':'READWRITE'}");
        served.call("GET /mode/s").fails(40409);
        served.call("PUT /mode/s", "{'mode':'SLOW'}").fails(42204);
        served.call("POST /subjects/s/versions", imported).fails(42205);
        served.call("PUT /mode/s", "{'mode':'IMPORT'}").is("{'mode':'IMPORT'}");
        served.call("POST /subjects/s/versions", imported).is("{'id':70}");
        served.call("GET /subjects/s/versions").is("[7]");
        served.call("PUT /mode", "{'mode':'READONLY'}");
        served.call("DELETE /mode/s").is("{'mode':'IMPORT'}");
        served.call("GET /mode/s?defaultToGlobal=true").is("{'mode':'READONLY'}");
        served.call("POST /subjects/s/versions", LONG).fails(42205);
        served.call("DELETE /mode").is("{'mode':'READONLY'}");
        served.call("POST /subjects/s/versions", LONG).is("{'id':71}");
    }

    @Test
    void aSubjectsNameStaysText() {
        List<String> names = List.of(
                "a/b.json",
                "https://x/../y",
                "100%",
                "%2F",
                "a b+c",
                "a;b?c#d",
                "c:\\d",
                "...",
                "<é😀>",
                "€".repeat(1_024));
        for (String name : names) {
            String path = "/subjects/" + URLEncoder.encode(name, UTF_8).replace("+", "%20") + "/versions";

            served.call("POST " + path, INT).is("{'id':1}");
            assertThat(served.call("GET " + path + "/1").json().get("subject").asText())
                    .isEqualTo(name);
        }
        served.call("GET /subjects/a%20b+c/versions").is("[1]");
        assertThat(served.server.registry().subjects("", Scope.ALL)).containsExactlyInAnyOrderElementsOf(names);
    }

    @Test
    void answersInTheMediaTypeThatIsAccepted() {
        assertThat(served.call("GET /subjects").head())
                .contains("Content-Type: application/vnd.schemaregistry.v1+json");
        assertThat(served.call("GET /subjects", "", "Accept: application/json").head())
                .contains("Content-Type: application/json");
    }
}
