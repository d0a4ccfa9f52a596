package dev.tidemark.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import dev.tidemark.json.JsonCursor;
import dev.tidemark.registry.CompatibilityLevel;
import dev.tidemark.registry.JsonRule;
import dev.tidemark.registry.Mode;
import dev.tidemark.registry.Policy;
import dev.tidemark.registry.RuleSet;
import dev.tidemark.registry.SchemaDefinition;
import dev.tidemark.registry.SchemaRegistry;
import dev.tidemark.registry.Scope;
import dev.tidemark.registry.SubjectConfig;
import dev.tidemark.server.TidemarkServer;
import dev.tidemark.settings.Settings;
import dev.tidemark.store.SchemaStore;
import dev.tidemark.store.file.FileStore;
import dev.tidemark.upcast.Chain;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(300)
class RegistryCommandsTest {
    private static final SchemaDefinition INT = SchemaDefinition.avro("\"int\"");
    private static final SchemaDefinition LONG = SchemaDefinition.avro("\"long\"");

    @TempDir
    Path folder;

    @AutoClose
    private final TidemarkServer server = TidemarkServer.builder(
                    SchemaStore.open(Settings.of(Map.of("store.type", "HASH"))))
            .settings(Settings.of(Map.of("server.port", "0", "server.read.credentials", "reader:sesame")))
            .start();

    private final SchemaRegistry source = server.registry();

    @Test
    void serveAnswersAsShowPrintsAndStopsCleanly() throws Exception {
        Path store = folder.resolve("store");
        Run.of("watch", "--once", "--store", store, "--topic", "shop", Run.ROOT.resolve("examples/shop"))
                .result();
        Run.of("crawl", "--store", store, Run.ROOT.resolve("examples/lake")).result();

        try (Serving serving = new Serving(folder, store.toString())) {
            assertThat(get(serving.url() + "/api/v1/catalog?type=table"))
                    .contains("\"total\":3", "lake/orders/day=*\"", "lake/clicks/*/*/*\"");
            assertThat(get(serving.url() + "/api/v1/topics/clicks/schema?format=hive"))
                    .contains("LOCATION", "PARTITIONED BY");
            for (SchemaFormat format : SchemaFormat.values()) {
                assertThat(get(serving.url() + "/api/v1/topics/shop/schema?format=" + format))
                        .isEqualTo(Run.of("show", "shop", "--store", store, "--format", format)
                                .result()
                                .strip());
            }
            assertThat(serving.process.terminate()).isEqualTo(new Run(0, "", "Listening on " + serving.url() + "\n"));
        }
    }

    private static String get(String url) throws IOException {
        try (InputStream served = URI.create(url).toURL().openStream()) {
            return new String(served.readAllBytes(), UTF_8).strip();
        }
    }

    @Test
    void serveRefusesAnOpenAddressAndNamesAPortThatIsTaken() {
        int taken = server.uri().getPort();
        Run open = Run.of("serve", "--store", "memory", "--host", "0.0.0.0", "--port", taken);
        Run clash = Run.of("serve", "--store", "memory", "--port", taken);

        assertThat(open.exit()).isEqualTo(2);
        assertThat(open.err()).contains("server.allow.anonymous");
        assertThat(clash.exit()).isEqualTo(3);
        assertThat(clash.err()).contains("port " + taken);
    }

    @Test
    void importCopiesIdsVersionsReferencesDeletesAndLevelsAndCanBeRunAgain() {
        source.configure(null, new SubjectConfig(CompatibilityLevel.FORWARD, null));
        source.setMode("z/inner", Mode.IMPORT, false);
        source.importVersion("z/inner", 4, 90, SchemaDefinition.avro("{\"type\":\"fixed\",\"name\":\"F\",\"size\":1}"));
        source.register("outer", SchemaDefinition.avro("[\"F\"]", new SchemaDefinition.Reference("F", "z/inner", 4)));
        source.register("gone", INT);
        source.deleteSubject("gone", false);
        source.configure("json", new SubjectConfig(CompatibilityLevel.NONE, JsonRule.TOLERANT));
        source.register("json", SchemaDefinition.json("{ \"type\": \"string\" }"));
        source.register("json", SchemaDefinition.json("true"));

        assertThat(importFromSource().err()).contains("4 subjects", "5 versions copied, 0 already here");
        source.deleteVersion("json", 1, false);
        source.register("later", INT);
        Run again = importFromSource();

        assertThat(again.exit()).isZero();
        assertThat(again.err()).contains("1 version copied, 5 already here").doesNotContain("sesame");
        SchemaRegistry target = target();
        assertThat(target.allVersions("", Scope.ALL)).isEqualTo(source.allVersions("", Scope.ALL));
        assertThat(target.policy("json")).isEqualTo(new Policy(CompatibilityLevel.NONE, JsonRule.TOLERANT));
        assertThat(target.policy(null).level()).isEqualTo(CompatibilityLevel.FORWARD);
        assertThat(target.register("new", LONG).id()).isEqualTo(95);
    }

    @Test
    void importWritesNothingIfAnIdMeansAnotherSchemaHere() {
        source.register("b", INT);
        source.register("a", SchemaDefinition.avro("\"string\""));
        target().register("mine", LONG);

        Run run = importFromSource();

        assertThat(run.exit()).isEqualTo(3);
        assertThat(run.err()).contains("id 1", "Nothing was written").doesNotContain("Unexpected");
        assertThat(target().subjects("", Scope.ALL)).containsExactly("mine");
    }

    @Test
    void importLeavesTheLevelOfTheStoresOwnSubjectsAlone() {
        source.configure(null, new SubjectConfig(CompatibilityLevel.NONE, null));
        source.register("theirs", INT);
        target().register("mine", INT);

        importFromSource().result();

        assertThat(target().policy("mine").level()).isEqualTo(CompatibilityLevel.BACKWARD);
        assertThat(target().policy("theirs").level()).isEqualTo(CompatibilityLevel.NONE);
    }

    @Test
    void importNamesARefusalOfItsCredentials() {
        Run run = Run.of("registry", "import", server.uri(), "--store", folder);

        assertThat(run.exit()).isEqualTo(3);
        assertThat(run.err()).contains("credentials").doesNotContain("Unexpected");
    }

    @Test
    void importSkipsAnUnknownLanguageAndKeepsItsIdFree() throws Exception {
        Run run = importFrom(Map.of(
                "/config", "{'compatibilityLevel':'BACKWARD'}",
                "/subjects", "['p']",
                "/subjects/p/versions", "[1]",
                "/subjects/p/versions/1", "{'subject':'p','version':1,'id':7,'schemaType':'THRIFT','schema':'x'}"));

        assertThat(run.exit()).isEqualTo(1);
        assertThat(run.err())
                .contains("version 1 of subject \"p\"", "is not supported; available: AVRO, JSON", "1 skipped");
        assertThat(target().register("s", INT).id()).isEqualTo(8);
    }

    @Test
    void importCopiesContextsRulesAliasesChainsAndModes() {
        source.configure(null, config("{'compatibility':'NONE','defaultMetadata':{'properties':{'owner':'ops'}}}"));
        source.configure(":.a:", config("{'compatibilityGroup':'major','normalize':true}"));
        source.register(":.a:z", SchemaDefinition.avro("{ \"type\":\"fixed\", \"name\":\"F\", \"size\":1 }"));
        source.register(
                ":.a:outer",
                SchemaDefinition.avro("[\"F\"]", new SchemaDefinition.Reference("F", "z", 1))
                        .withRuleSet(
                                RuleSet.parse("{\"encodingRules\":[{\"name\":\"r\",\"type\":\"ENCRYPT_PAYLOAD\"}]}")));
        source.register("new", SchemaDefinition.json("{ \"type\": \"object\" }"));
        source.chains()
                .register(Chain.parse("{'subject':'new','versionHeader':'v','steps':[{'from':1,'to':2,'ops':[]}]}"
                        .replace('\'', '"')));
        source.setMode("new", Mode.READONLY, false);
        source.register("renamed", new SchemaDefinition("PROTOBUF", "syntax = \"proto3\"; message M {}", List.of()));
        source.configure("renamed", config("{'alias':'new'}"));
        source.configure("empty", new SubjectConfig(null, JsonRule.TOLERANT));
        source.register("erased", LONG);
        source.deleteSubject("erased", false);
        source.deleteSubject("erased", true);
        source.setMode(null, Mode.READONLY, false);

        assertThat(importFromSource().exit()).isZero();
        int writes = target().history().size();
        assertThat(importFromSource().exit()).isZero();

        SchemaRegistry target = target();
        assertThat(target.history()).hasSize(writes);
        assertThat(target.allVersions("", Scope.ALL)).hasSize(4).isEqualTo(source.allVersions("", Scope.ALL));
        assertThat(target.configured()).isEqualTo(source.configured()).allSatisfy(name -> {
            assertThat(target.config(name)).isEqualTo(source.config(name));
            assertThat(target.ownMode(name)).isEqualTo(source.ownMode(name));
        });
        assertThat(target.chains().version("new", 1)).isEqualTo(source.chains().version("new", 1));
        assertThat(target.register("next", LONG).id()).isEqualTo(4);
    }

    private static SubjectConfig config(String json) {
        return SubjectConfig.read(JsonCursor.on(json.replace('\'', '"')), key -> {});
    }

    @Test
    void importReadsConfluentsRoutesAndCompletesAnEarlierImport() throws Exception {
        String version = "{'schemaType':'JSON','schema':'{}','id':7,";
        String guid = "00000000-0000-0000-0000-00000000000a";
        Map<String, String> answers = new HashMap<>(Map.of(
                "/config", "{'compatibilityLevel':'BACKWARD'}",
                "/subjects", "['s']",
                "/subjects/s/versions", "[1]",
                "/subjects/s/versions/1", version + "'version':1}"));
        importFrom(answers).result();
        String computed = target().version("s", 1, Scope.LIVE).guid();
        answers.putAll(Map.of(
                "/config", "{'defaultRuleSet':{'domainRules':[{'name':'r'}]},'compatibilityLevel':'BACKWARD'}",
                "/config/:.a:", "{'compatibilityLevel':'FULL'}",
                "/config/old", "{'alias':'s','aliasForDeks':'s'}",
                "/mode/s", "{'mode':'READONLY'}",
                "/schemas", "[" + version + "'subject':'s','version':1,'aliases':['old']}]",
                "/subjects", "[':.a:t','s']",
                "/subjects/:.a:t/versions", "[1]",
                "/subjects/:.a:t/versions/1", "{'version':1,'id':7,'schemaType':'JSON','schema':'true'}",
                "/subjects/s/versions/1",
                        version + "'version':1,'guid':'" + guid + "','ts':1,'metadata':{'tags':{'a':['PII']}}}",
                "/dek-registry/v1/keks", "['k']"));

        Run run = importFrom(answers);

        assertThat(run.exit()).isEqualTo(1);
        assertThat(run.err().lines().filter(line -> line.startsWith("warning")))
                .containsExactly(
                        "warning: did not copy the aliasForDeks of subject \"old\"",
                        "warning: did not copy the keys of its DEK registry, which clients need in order to encrypt and decrypt");
        SchemaRegistry target = target();
        assertThat(target.schema(computed, ".", any -> true).guid()).isEqualTo(guid);
        assertThat(target.schema(7).metadata().tags()).isEqualTo(Map.of("a", Set.of("PII")));
        assertThat(target.schema(7, ":.a:", any -> true).schema().text()).isEqualTo("true");
        assertThat(target.resolve("old")).isEqualTo("s");
        assertThat(target.mode("s")).isEqualTo(Mode.READONLY);
        assertThat(target.config("s").defaultRuleSet()).asString().contains("\"name\":\"r\"");
        // The source does not apply those rules in the context.
        assertThat(target.config(":.a:t").defaultRuleSet()).isEqualTo(RuleSet.EMPTY);

        target.resetMode("s");
        target.deleteSubject("s", false);
        target.deleteSubject("s", true);
        assertThat(FileStore.open(folder)
                        .read("registry/log/0000000001")
                        .orElseThrow()
                        .content())
                .asString(UTF_8)
                .contains("erased-schema")
                .doesNotContain("PII");
    }

    @Test
    void importTurnsALenientPolicyIntoTheTolerantRule() throws Exception {
        Map<String, String> answers = new HashMap<>(Map.of(
                "/config", "{'compatibilityLevel':'BACKWARD','compatibilityPolicy':'LENIENT','validateFields':false}",
                "/config/b", "{'compatibilityPolicy':'STRICT','normalize':true}",
                "/config/c", "{'compatibilityLevel':'FULL','validateFields':true}",
                "/config/d", "{'compatibilityPolicy':'LENIENT'}",
                "/config/e", "{'compatibilityPolicy':'OTHER'}",
                "/subjects", "['a','b','c','d','e']"));
        for (String subject : List.of("a", "b", "c", "d", "e")) {
            answers.put("/subjects/" + subject + "/versions", "[1]");
            answers.put(
                    "/subjects/" + subject + "/versions/1",
                    "{'subject':'" + subject + "','version':1,'id':7,'schemaType':'JSON','schema':'{}'}");
        }

        Run run = importFrom(answers);

        assertThat(List.of("a", "b", "c", "d", "later"))
                .map(subject -> target().policy(subject).jsonRule())
                .containsExactly(
                        JsonRule.TOLERANT, JsonRule.STRICT, JsonRule.TOLERANT, JsonRule.TOLERANT, JsonRule.TOLERANT);
        assertThat(run.err().lines().filter(line -> line.startsWith("warning")))
                .containsExactly("warning: did not copy the compatibilityPolicy of subject \"e\"");
    }

    /** Another maker's registry, as a table of answers. */
    private Run importFrom(Map<String, String> answers) throws IOException {
        HttpServer other = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        other.createContext("/", exchange -> {
            String path = exchange.getRequestURI().getPath();
            byte[] body = answers.getOrDefault(path, "{'error_code':40401,'message':'none'}")
                    .replace('\'', '"')
                    .getBytes(UTF_8);
            exchange.sendResponseHeaders(answers.containsKey(path) ? 200 : 404, body.length);
            exchange.getResponseBody().write(body);
            exchange.close();
        });
        other.start();
        try {
            return Run.of(
                    "registry",
                    "import",
                    "http://127.0.0.1:" + other.getAddress().getPort(),
                    "--store",
                    folder);
        } finally {
            other.stop(0);
        }
    }

    private Run importFromSource() {
        return Run.of(
                "registry", "import", "http://reader:sesame@" + server.uri().getAuthority(), "--store", folder);
    }

    private SchemaRegistry target() {
        return SchemaRegistry.on(FileStore.open(folder));
    }
}
