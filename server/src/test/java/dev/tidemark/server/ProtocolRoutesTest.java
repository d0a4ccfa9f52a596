package dev.tidemark.server;

import static dev.tidemark.server.Served.schema;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** GUIDs, contexts, aliases, normalizing, metadata and rules. */
class ProtocolRoutesTest {
    private static final String INT = schema("'int'");
    private static final String LONG = schema("'long'");
    private static final String FIXED = "{'type':'fixed','name':'F','size':%d}";
    private static final String USES_F = schema("['F']", "'references':[{'name':'F','subject':'f','version':1}]");
    private static final String ENCRYPT =
            "{'name':'e','kind':'TRANSFORM','mode':'WRITEREAD','type':'ENCRYPT','tags':['PII'],'params':{'k':'v'},'disabled':false}";
    private static final String RULES = "'ruleSet':{'domainRules':[" + ENCRYPT + "]}";

    @AutoClose
    private final Served served = new Served();

    private JsonNode register(String subject, String body) {
        Served.Reply reply = served.call("POST /subjects/" + subject + "/versions", body);
        assertThat(reply.status()).as(reply.body()).isEqualTo(200);
        return reply.json();
    }

    private int id(String subject, String body) {
        return register(subject, body).get("id").asInt();
    }

    private JsonNode get(String path) {
        return served.call("GET " + path).json();
    }

    private static JsonNode json(String text) {
        return Served.parse(text.replace('\'', '"'));
    }

    private static String properties(String members) {
        return "'metadata':{'properties':{" + members + "}}";
    }

    private static String md5(String bytes) throws NoSuchAlgorithmException {
        ByteBuffer hash = ByteBuffer.wrap(
                MessageDigest.getInstance("MD5").digest(bytes.replace('\'', '"').getBytes(UTF_8)));
        return new UUID(hash.getLong(), hash.getLong()).toString();
    }

    @Test
    void aGuidIsConfluentsHashOfThePrintedSchema() throws NoSuchAlgorithmException {
        String guid = md5(FIXED.formatted(1));
        served.call("POST /subjects/f/versions", schema("{ 'size': 1, 'name': 'F', 'type': 'fixed' }"))
                .is("{'id':1,'guid':'" + guid + "'}");

        assertThat(List.of(
                        "/schemas/ids/1", "/subjects/f/versions/1", "/schemas/guids/" + guid.toUpperCase(Locale.ROOT)))
                .allMatch(path -> get(path).get("guid").asText().equals(guid));
        String contract = "'metadata':{'tags':{'p':['b','a']},'properties':{'k':'v'},'sensitive':['k']}," + RULES + ",";
        assertThat(register("s", "{" + contract + USES_F.substring(1))
                        .get("guid")
                        .asText())
                .isEqualTo(md5("['F']Ff\0\0\0\1" + "\1pabkvk" + "\1eTRANSFORMWRITEREADENCRYPTPIIkv"));
        assertThat(register("j", schema("{ 'type': 'string', 'a': 1 }", "'schemaType':'JSON'"))
                        .get("guid")
                        .asText())
                .isEqualTo(md5("{'type':'string','a':1}"));
        served.call("GET /schemas/guids/" + UUID.nameUUIDFromBytes(new byte[0])).fails(40403);
        served.call("GET /schemas/guids/nonsense").fails(40403);
    }

    @Test
    void aGuidNamesOneSchemaInEveryContext() {
        register("f", schema(FIXED.formatted(1)));
        register(":.a:f", schema(FIXED.formatted(2)));
        String here = register("s", USES_F).get("guid").asText();
        String there = register(":.a:s", USES_F).get("guid").asText();
        String shared = register(":.a:i", INT).get("guid").asText();
        register(":.b:i", INT);

        assertThat(there).isNotEqualTo(here);
        assertThat(get("/schemas/guids/" + there).at("/references/0/subject").asText())
                .isEqualTo(":.a:f");
        assertThat(get("/contexts/.a/schemas/guids/" + there)
                        .at("/references/0/subject")
                        .asText())
                .isEqualTo("f");
        assertThat(get("/contexts/.a/schemas/guids/" + here)
                        .at("/references/0/subject")
                        .asText())
                .isEqualTo(":.:f");
        served.call("GET /schemas/guids/" + shared + "/ids").is("[{'context':'.a','id':3},{'context':'.b','id':1}]");
    }

    @Test
    void anImportKeepsItsGuid() {
        String guid = "'guid':'00000000-0000-0000-0000-00000000000a'";
        served.call("PUT /mode", "{'mode':'IMPORT'}");

        served.call("POST /subjects/s/versions", schema("'int'", "'id':7", guid))
                .is("{'id':7," + guid + "}");
        served.call("GET /schemas/guids/00000000-0000-0000-0000-00000000000a")
                .is("{'schema':'\\'int\\''," + guid + "}");
        served.call("POST /subjects/t/versions", schema("'long'", "'id':8", guid))
                .fails(42205);
        served.call("POST /subjects/t/versions", schema("'int'", "'id':7", RULES))
                .fails(42205);
        served.call("POST /subjects/t/versions", schema("'long'", "'id':8", "'guid':'x'"))
                .fails(42201);
    }

    @Test
    void eachContextHasItsOwnSubjectsAndIds() {
        served.call("POST /subjects/s/versions", INT).is("{'id':1}");
        served.call("POST /contexts/.a/subjects/s/versions", schema("'string'")).is("{'id':1}");
        served.call("POST /subjects/:.a:only/versions", LONG).is("{'id':2}");
        served.call("POST /contexts/b/subjects/t/versions", LONG).is("{'id':1}");

        served.call("GET /contexts").is("['.','.a','.b']");
        served.call("GET /subjects").is("[':.a:only',':.a:s',':.b:t','s']");
        served.call("GET /subjects?subjectPrefix=:*:s").is("[':.a:s','s']");
        served.call("GET /subjects?subjectPrefix=:.:").is("['s']");
        served.call("GET /contexts/.a/subjects").is("[':.a:only',':.a:s']");
        served.call("GET /contexts/:.:/subjects").is("['s']");
        assertThat(get("/schemas").findValuesAsText("subject")).containsExactly("s");
        served.call("GET /contexts/.a/subjects/:.:s/versions/1/schema").is("'int'");
        Map.of(
                        "/schemas/ids/1/schema", "'int'",
                        "/schemas/ids/1/schema?subject=s", "'int'",
                        "/schemas/ids/1/schema?subject=none", "'int'",
                        "/schemas/ids/1/schema?subject=t", "'long'",
                        "/schemas/ids/1/schema?subject=:.a:", "'string'",
                        "/contexts/.a/schemas/ids/1/schema?subject=s", "'string'",
                        "/schemas/ids/2/subjects?subject=only", "[':.a:only']")
                .forEach((path, answer) -> served.call("GET " + path).is(answer));
        served.call("GET /schemas/ids/2").fails(40403);
        served.call("GET /contexts/.b/schemas/ids/2?subject=only").fails(40403);
        assertThat(get("/contexts/.a/schemas/ids/1?fetchMaxId=true")
                        .get("maxId")
                        .asInt())
                .isEqualTo(2);
        for (String path : List.of(
                "/subjects/:.a:", "/subjects/:.a", "/subjects/:*:s", "/subjects/:.:", "/contexts/a:b/subjects/s")) {
            served.call("POST " + path + "/versions", INT).fails(42208);
        }
    }

    @Test
    void aReferenceIsInItsSchemasContext() {
        register("f", schema(FIXED.formatted(1)));
        served.call("POST /subjects/:.a:s/versions", USES_F).fails(42201);
        register(":.a:f", schema(FIXED.formatted(2)));

        assertThat(id(":.a:s", USES_F)).isEqualTo(id(":.a:s", USES_F.replace("'f'", "':.a:f'")));
        assertThat(get("/subjects/:.a:s/versions/1?referenceFormat=qualified")
                        .at("/references/0/subject")
                        .asText())
                .isEqualTo(":.a:f");
        served.call("DELETE /subjects/:.a:f").fails(42206);
        served.call("DELETE /subjects/f").is("[1]");
    }

    @Test
    void aNameThatTheDefaultContextLacksIsSoughtInTheOthers() {
        register(":.a:s", INT);
        register(":.b:f", schema(FIXED.formatted(1)));
        register(":.b:s", USES_F);

        served.call("GET /subjects/s/versions/latest/schema").is("'int'");
        JsonNode found = served.call("POST /subjects/s", USES_F).json();
        assertThat(found.get("subject").asText()).isEqualTo(":.b:s");
        assertThat(found.at("/references/0/subject").asText()).isEqualTo(":.b:f");
        for (String path : List.of(
                "/subjects/s/versions",
                "/subjects/s/versions/2",
                "/subjects/:.:s/versions/1",
                "/contexts/:.:/subjects/s/versions/1",
                "/contexts/.c/subjects/s/versions/1")) {
            served.call("GET " + path).fails(40401);
        }
        served.call("DELETE /subjects/s/versions/1").fails(40401);
        register("s", LONG);
        served.call("POST /subjects/s", INT).fails(40403);
    }

    @Test
    void aContextHasAConfigAndAMode() {
        served.call("PUT /config/:.__GLOBAL:", "{'compatibility':'FULL'}");
        served.call("PUT /contexts/.a/config", "{'compatibility':'NONE'}");
        served.call("PUT /mode/:.b:", "{'mode':'READONLY'}");

        served.call("GET /config").is("{'compatibilityLevel':'FULL'}");
        served.call("GET /config/:.a:").is("{'compatibilityLevel':'NONE'}");
        served.call("GET /contexts/.b/config").is("{'compatibilityLevel':'FULL'}");
        served.call("GET /contexts/.b/mode").is("{'mode':'READONLY'}");
        register(":.a:s", LONG);
        register(":.a:s", INT);
        register("s", LONG);
        served.call("POST /subjects/s/versions", INT).fails(409);
        served.call("POST /subjects/:.b:s/versions", INT).fails(42205);
        served.call("PUT /contexts/.a/mode", "{'mode':'IMPORT'}").fails(42205);
        served.call("PUT /contexts/.c/mode", "{'mode':'IMPORT'}").is("{'mode':'IMPORT'}");
        served.call("DELETE /contexts/.b/mode").is("{'mode':'READONLY'}");
        register(":.b:s", INT);
    }

    @Test
    void anAliasStandsForItsSubject() {
        register(":.a:new", INT);
        register("other", schema("'string'"));
        served.call("PUT /config/old", "{'alias':':.a:new'}").is("{'alias':':.a:new'}");
        served.call("PUT /config/:.a:near", "{'alias':'new'}");
        served.call("PUT /config/loop", "{'alias':'loop'}");

        register("old", LONG);
        served.call("GET /subjects/:.a:near/versions").is("[1,2]");
        served.call("GET /schemas/ids/1/schema?subject=old").is("'int'");
        served.call("POST /compatibility/subjects/old/versions", schema("'string'"))
                .is("{'is_compatible':false}");
        served.call("GET /config/old").is("{'compatibilityLevel':'BACKWARD','alias':':.a:new'}");
        assertThat(get("/contexts/.a/schemas?aliases=true").at("/0/aliases")).isEqualTo(json("[':.a:near','old']"));
        served.call("GET /subjects/loop/versions").fails(40401);
        served.call("PUT /config", "{'alias':'s'}").fails(42208);
        served.call("PUT /config/old", "{'alias':':.a:'}").fails(42208);
        served.call("PUT /config/old", "{'alias':''}");
        served.call("GET /subjects/old/versions").fails(40401);
    }

    @Test
    void normalizingIgnoresTheOrderOfAvrosPropertiesAndAliases() {
        String record = "{'type':'record','name':'R','fields':[{'name':'f','type':'F',%s}]}";
        String references = "'references':[{'name':'F','subject':'f','version':1}]";
        String one = schema(record.formatted("'b':{'y':1,'x':2},'a':[2,1],'aliases':['q','p']"), references);
        String other = schema(record.formatted("'aliases':['p','q'],'a':[2,1],'b':{'x':2,'y':1}"), references);
        register("f", schema(FIXED.formatted(1)));

        served.call("POST /subjects/s/versions", one).is("{'id':2}");
        served.call("POST /subjects/s", other).fails(40403);
        assertThat(served.call("POST /subjects/s?normalize=True", other)
                        .json()
                        .get("id")
                        .asInt())
                .isEqualTo(2);
        served.call("POST /subjects/s/versions?normalize=true", other).is("{'id':2}");
        served.call("PUT /config", "{'normalize':true}");
        assertThat(List.of(id("t", one), id("u", other), id("t", other), id("t", other.replace("2,1", "1,2"))))
                .containsExactly(3, 3, 3, 4);
        assertThat(served.call("GET /schemas/ids/3/schema").body())
                .isEqualTo(record.formatted("'a':[2,1],'aliases':['p','q'],'b':{'x':2,'y':1}")
                        .replace('\'', '"'));
    }

    @Test
    void aProducerThatSendsNoRulesIsToldThoseOfTheSubject() {
        assertThat(id("s", schema("'int'", RULES, properties("'owner':'a'")))).isEqualTo(1);

        JsonNode rules = json("{" + RULES + "}").get("ruleSet");
        assertThat(List.of(
                        register("s", INT),
                        served.call("POST /subjects/s", INT).json(),
                        get("/schemas/ids/1"),
                        register("s", LONG)))
                .allMatch(answer -> rules.equals(answer.get("ruleSet"))
                        && answer.at("/metadata/properties/owner").asText().equals("a"));
        assertThat(id("plain", LONG)).isEqualTo(3);
        assertThat(register("s", "{" + properties("'owner':'b'") + "}")
                        .get("schema")
                        .asText())
                .isEqualTo("\"long\"");
        served.call("POST /subjects/s/versions", schema("'long'", "'ruleSet':{}", "'metadata':{}"))
                .is("{'id':3}");
        served.call("GET /subjects/s/versions").is("[1,2,3,4]");
    }

    @Test
    void rulesAreDroppedByAnEmptySetEvenIfAnOlderVersionHadNone() {
        register("s", INT);
        register("s", "{" + RULES + "}");

        assertThat(id("s", INT)).isEqualTo(1);
        register("s", schema("'int'", "'ruleSet':{}"));
        served.call("GET /subjects/s/versions/latest").is("{'subject':'s','version':3,'id':1,'schema':'\\'int\\''}");
    }

    @Test
    void aConfigGivesDefaultsAndOverrides() {
        register("s", INT);
        served.call(
                "PUT /config",
                "{'defaultMetadata':{'properties':{'a':'default','b':'default'}},'overrideRuleSet':{'domainRules':["
                        + ENCRYPT + "]}}");
        served.call("PUT /config/s", "{'overrideMetadata':{'properties':{'c':'override'}}}");

        assertThat(register("s", INT).get("version").asInt()).isEqualTo(2);
        String body = schema(
                "'int'",
                properties("'b':'own','c':'own'"),
                "'ruleSet':{'domainRules':[{'name':'e','type':'CEL'},{'name':'mine','type':'CEL'}]}");
        JsonNode version = register("s", body);
        assertThat(version.get("metadata")).isEqualTo(json("{'properties':{'a':'default','b':'own','c':'override'}}"));
        assertThat(version.get("ruleSet").findValuesAsText("type")).containsExactly("CEL", "ENCRYPT");
        assertThat(served.call("GET /schemas?ruleType=ENCRYPT&latestOnly=true")
                        .json()
                        .findValues("ruleSet"))
                .containsExactly(version.get("ruleSet"));
        served.call("GET /schemas?ruleType=JSONATA").is("[]");
        assertThat(register("s", body)).isEqualTo(version);
        assertThat(get("/config/s").has("defaultMetadata")).isFalse();
        assertThat(get("/config/s?defaultToGlobal=true").has("defaultMetadata")).isTrue();
    }

    @Test
    void onlyVersionsOfOneGroupAreComparedAndTheLatestOfEachIsFound() {
        served.call("PUT /config/s", "{'compatibilityGroup':'major'}");
        register("s", schema("'int'", properties("'major':'1'")));
        register("s", schema("'string'", properties("'major':2")));

        served.call("POST /subjects/s/versions", LONG).fails(409);
        served.call("POST /subjects/s/versions", schema("'bytes'", properties("'major':'1'")))
                .fails(409);
        register("s", schema("'long'", properties("'major':'1','x':'y'")));
        assertThat(get("/subjects/s/metadata?key=major&value=2").get("version").asInt())
                .isEqualTo(2);
        served.call("DELETE /subjects/s/versions/3");
        assertThat(get("/subjects/s/metadata?key=major&value=1").get("version").asInt())
                .isEqualTo(1);
        assertThat(get("/subjects/s/metadata?key=major&value=1&key=x&value=y&deleted=true")
                        .get("version")
                        .asInt())
                .isEqualTo(3);
        served.call("GET /subjects/s/metadata?key=major&value=3").fails(40403);
        served.call("GET /subjects/s/metadata?key=major").fails(400);
    }

    @Test
    void aVersionCanBeAskedForAndThenKeepsItsNumber() {
        String number = "/metadata/properties/confluent:version";
        assertThat(register("s", schema("'int'", "'version':1")).at(number).asText())
                .isEqualTo("1");
        assertThat(register("s", LONG).at(number).asText()).isEqualTo("2");

        assertThat(List.of(
                        id("s", INT),
                        id("s", LONG),
                        id("s", schema("'long'", "'version':2")),
                        id("s", schema("'long'", "'version':-1"))))
                .containsExactly(1, 2, 2, 2);
        served.call("POST /subjects/s/versions", schema("'double'", "'version':2"))
                .fails(42201);
        assertThat(id("s", schema("'long'", properties("'confluent:version':'3'"))))
                .isEqualTo(3);
        served.call("GET /subjects/s/versions").is("[1,2,3]");
    }

    @Test
    void reservedFieldsStayUnused() {
        String record = "{'type':'record','name':'R','fields':[{'name':'%s','type':'int','default':0}]}";
        served.call("PUT /config", "{'validateFields':true}");
        register("s", schema(record.formatted("a"), properties("'confluent:reserved':'x, y'")));

        assertThat(served.call("POST /subjects/s/versions", schema(record.formatted("y")))
                        .fails(409))
                .contains("\"y\" is reserved");
        assertThat(served.call("POST /subjects/s/versions", schema(record.formatted("b"), "'metadata':{}"))
                        .fails(409))
                .contains("no longer lists");
        assertThat(id("s", schema(record.formatted("b")))).isEqualTo(2);
    }

    @Test
    void aRuleThatNoClientCouldRunIsRefused() {
        for (String rules : List.of(
                "'domainRules':[{}]",
                "'domainRules':[{'name':'r'}]",
                "'domainRules':[{'name':'r','type':'T','kind':'x'}]",
                "'migrationRules':[{'name':'r','type':'T'}]",
                "'domainRules':[" + ENCRYPT + "],'encodingRules':[" + ENCRYPT + "]")) {
            served.call("POST /subjects/s/versions", schema("'int'", "'ruleSet':{" + rules + "}"))
                    .fails(42210);
            served.call("PUT /config", "{'defaultRuleSet':{" + rules + "}}").fails(42210);
        }
        for (String member :
                List.of("'ruleSet':{'otherRules':[{}]}", "'ruleSet':[]", "'metadata':{'properties':{'a':{}}}")) {
            served.call("POST /subjects/s/versions", schema("'int'", member)).fails(400);
        }
        served.call("POST /subjects/s/versions", "{" + RULES + "}").fails(42201);
        served.call("GET /subjects").is("[]");
    }
}
