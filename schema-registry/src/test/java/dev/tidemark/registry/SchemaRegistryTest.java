package dev.tidemark.registry;

import static dev.tidemark.registry.SchemaRegistry.LATEST;
import static dev.tidemark.registry.Schemas.assertRefused;
import static dev.tidemark.registry.Schemas.avro;
import static dev.tidemark.registry.Schemas.json;
import static dev.tidemark.registry.Schemas.record;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.jsonschema.JsonSchemaImport;
import dev.tidemark.language.ParsedSchema.Role;
import dev.tidemark.registry.RegistryException.Reason;
import dev.tidemark.registry.SchemaDefinition.Reference;
import dev.tidemark.store.memory.MemoryStore;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class SchemaRegistryTest {
    private static final SchemaDefinition A = record("a:int");
    private static final SchemaDefinition B = record("a:int b?:int");
    private static final SchemaDefinition C = record("a:int c?:int");
    private static final String USES_R = "{'type':'record','name':'Outer','fields':[{'name':'r','type':'R'}]}";

    private final MemoryStore store = new MemoryStore();
    private final SchemaRegistry registry = SchemaRegistry.on(store);

    @AfterEach
    void theLogReplaysToTheSameState() {
        SchemaRegistry reopened = SchemaRegistry.on(store);

        assertThat(reopened.allVersions("", Scope.ALL)).isEqualTo(registry.allVersions("", Scope.ALL));
        assertThat(reopened.policy("s")).isEqualTo(registry.policy("s"));
        assertThat(reopened.mode("s")).isEqualTo(registry.mode("s"));
    }

    @Test
    void aSchemaHasOneIdHoweverItIsSpelledAndWhereverItIsRegistered() {
        SubjectVersion first = registry.register("s", A);
        registry.register("s", B);

        assertThat(registry.register("s", avro("{'fields':[{'type':'int','name':'a'}], 'name':'R', 'type':'record'}")))
                .isEqualTo(first);
        assertThat(registry.register("t", B)).isEqualTo(new SubjectVersion("t", 1, 2, Guids.of(B), B, false));
        assertThat(registry.register("j", json("{'type':'string','title':'T'}")).id())
                .isEqualTo(registry.register("k", json("{ 'title':'T', 'type':'string' }"))
                        .id());
        assertThat(registry.register("x", avro("{'type':'string'}")).id())
                .isNotEqualTo(registry.register("y", json("{'type':'string'}")).id());
        assertThat(registry.versionsWith(2, Scope.LIVE))
                .extracting(SubjectVersion::subject)
                .containsExactly("s", "t");
    }

    @Test
    void whatIsMissingIsNamed() {
        registry.register("s", A);

        assertRefused(Reason.SUBJECT_NOT_FOUND, () -> registry.lookUp("t", A, Scope.LIVE));
        assertRefused(Reason.SCHEMA_NOT_FOUND, () -> registry.lookUp("s", B, Scope.LIVE));
        assertRefused(Reason.SCHEMA_NOT_FOUND, () -> registry.schema(2));
        assertRefused(Reason.INVALID_VERSION, () -> registry.version("s", 0, Scope.LIVE));
        assertThat(assertRefused(Reason.VERSION_NOT_FOUND, () -> registry.version("s", 7, Scope.LIVE)))
                .hasMessageContaining("its latest is 1");
    }

    @Test
    void badSchemasAndNamesAreRefused() {
        assertRefused(Reason.INVALID_SCHEMA, () -> registry.register("s", avro("{'type':'nope'}")));
        assertRefused(Reason.INVALID_SCHEMA, () -> registry.register("s", json("{'type':7}")));
        assertThat(assertRefused(
                        Reason.INVALID_SCHEMA,
                        () -> registry.register("s", new SchemaDefinition("PROTOBUF", "message M {}", List.of()))))
                .hasMessageStartingWith("The schema type \"PROTOBUF\" is not supported; available: AVRO, ");
        for (String name : List.of("", "..", "a\nb", "\ud800", "x".repeat(1_025))) {
            assertRefused(Reason.INVALID_SUBJECT, () -> registry.register(name, A));
        }
    }

    @Test
    void afterASoftDeleteIdsResolveAndNumbersCarryOn() {
        registry.register("s", A);
        registry.register("s", B);
        registry.configure("s", new SubjectConfig(CompatibilityLevel.FULL, null));

        assertRefused(Reason.SUBJECT_NOT_SOFT_DELETED, () -> registry.deleteSubject("s", true));
        assertThat(registry.deleteSubject("s", false)).containsExactly(1, 2);
        assertRefused(Reason.SUBJECT_SOFT_DELETED, () -> registry.deleteSubject("s", false));
        assertRefused(Reason.SUBJECT_NOT_FOUND, () -> registry.versions("s", Scope.LIVE));
        assertThat(registry.subjects("", Scope.LIVE)).isEmpty();
        assertThat(registry.subjects("", Scope.DELETED)).containsExactly("s");
        assertThat(registry.schema(2)).isEqualTo(B);
        assertThat(registry.lookUp("s", B, Scope.ALL).deleted()).isTrue();
        assertThat(registry.policy("s").level()).isEqualTo(CompatibilityLevel.BACKWARD);
        assertThat(registry.register("s", A)).isEqualTo(new SubjectVersion("s", 3, 1, Guids.of(A), A, false));
    }

    @Test
    void aPermanentDeleteFollowsASoftOneAndNeverFreesAnId() {
        registry.register("s", A);
        registry.register("t", A);
        registry.register("s", B);

        assertRefused(Reason.VERSION_NOT_SOFT_DELETED, () -> registry.deleteVersion("s", 2, true));
        assertThat(registry.deleteVersion("s", LATEST, false)).isEqualTo(2);
        assertRefused(Reason.VERSION_SOFT_DELETED, () -> registry.deleteVersion("s", 2, false));
        assertThat(registry.deleteVersion("s", 2, true)).isEqualTo(2);
        assertRefused(Reason.SCHEMA_NOT_FOUND, () -> registry.schema(2));
        assertThat(registry.register("s", C)).isEqualTo(new SubjectVersion("s", 3, 3, Guids.of(C), C, false));

        registry.deleteSubject("s", false);
        assertThat(registry.deleteSubject("s", true)).containsExactly(1, 3);
        assertThat(registry.schema(1)).as("still used by t").isEqualTo(A);
        assertThat(registry.register("s", B)).isEqualTo(new SubjectVersion("s", 1, 4, Guids.of(B), B, false));
        registry.setMode("u", Mode.IMPORT, false);
        assertRefused(Reason.NOT_PERMITTED, () -> registry.importVersion("u", 1, 3, A));
    }

    @Test
    void referencesArePinnedAndComparedThrough() {
        registry.configure("inner", new SubjectConfig(CompatibilityLevel.NONE, null));
        registry.register("inner", A);
        SubjectVersion outer = registry.register("s", avro(USES_R, new Reference("R", "inner", LATEST)));
        registry.register("inner", record("a:string"));

        assertThat(outer.schema().references()).containsExactly(new Reference("R", "inner", 1));
        assertThat(registry.referencedBy("inner", 1)).containsExactly(outer.id());
        assertThat(registry.parsed(outer.contextId()).normalizedText()).contains("\"int\"");
        assertThat(registry.check("s", avro(USES_R, new Reference("R", "inner", 2))))
                .extracting(RuleViolation::path)
                .containsExactly("$.r.a");
        assertRefused(Reason.INVALID_SCHEMA, () -> registry.register("t", avro(USES_R)));
        assertRefused(
                Reason.INVALID_SCHEMA, () -> registry.register("t", avro(USES_R, new Reference("R", "inner", 9))));
        assertRefused(Reason.INVALID_SCHEMA, () -> registry.register("t", json("{}", new Reference("R", "inner", 1))));
    }

    @Test
    void referencesAreFollowedThroughADiamond() {
        registry.register("id", json("{'type':'integer'}"));
        registry.register("text", json("{'type':'string'}"));
        registry.register("user", json("{'properties':{'id':{'$ref':'id.json'}}}", new Reference("id.json", "id", 1)));
        String order = "{'properties':{'id':{'$ref':'id.json'},'user':{'$ref':'user.json'}}}";
        Reference user = new Reference("user.json", "user", 1);

        int id = registry.register("s", json(order, user, new Reference("id.json", "id", 1)))
                .id();

        assertThat(registry.parsed(new ContextId(Contexts.DEFAULT, id))
                        .structure(Role.READER)
                        .schema())
                .isEqualTo(JsonSchemaImport.read("""
                        {"properties":{"id":{"type":"integer"},"user":{"properties":{"id":{"type":"integer"}}}}}""").schema());
        assertThat(assertRefused(
                        Reason.INVALID_SCHEMA,
                        () -> registry.register("t", json(order, user, new Reference("id.json", "text", 1)))))
                .hasMessageContaining("two schemas");
    }

    @Test
    void anImportKeepsANameThatStandsForTwoSchemasAndTheFirstCounts() {
        registry.register("id", json("{'type':'integer'}"));
        registry.register("text", json("{'type':'string'}"));
        registry.register("user", json("{'properties':{'id':{'$ref':'id.json'}}}", new Reference("id.json", "id", 1)));
        SchemaDefinition order = json(
                "{'properties':{'id':{'$ref':'id.json'}}}",
                new Reference("user.json", "user", 1),
                new Reference("id.json", "text", 1));

        registry.setMode("s", Mode.IMPORT, false);
        registry.importVersion("s", 1, 9, order);
        registry.resetMode("s");

        assertThat(registry.register("s", order).id()).isEqualTo(9);
        assertThat(registry.parsed(new ContextId(Contexts.DEFAULT, 9))
                        .structure(Role.READER)
                        .schema())
                .isEqualTo(JsonSchemaImport.read("{\"properties\":{\"id\":{\"type\":\"integer\"}}}")
                        .schema());
    }

    @Test
    void aReferencedVersionStaysAsLongAsItsReferrerResolves() {
        registry.register("inner", A);
        SchemaDefinition outer = avro(USES_R, new Reference("R", "inner", 1));
        registry.register("s", outer);

        assertRefused(Reason.STILL_REFERENCED, () -> registry.deleteVersion("inner", 1, false));
        assertRefused(Reason.STILL_REFERENCED, () -> registry.deleteSubject("inner", false));
        registry.deleteSubject("s", false);
        registry.deleteSubject("inner", false);
        assertRefused(Reason.INVALID_SCHEMA, () -> registry.register("t", outer));
        assertRefused(Reason.STILL_REFERENCED, () -> registry.deleteSubject("inner", true));
        registry.deleteSubject("s", true);
        assertThat(registry.deleteSubject("inner", true)).containsExactly(1);
    }

    @Test
    void aSubjectsOwnConfigComesBeforeTheRegistrys() {
        registry.configure(null, new SubjectConfig(CompatibilityLevel.FULL, null));
        registry.configure("s", new SubjectConfig(null, JsonRule.TOLERANT));
        assertThat(registry.policy("s")).isEqualTo(new Policy(CompatibilityLevel.FULL, JsonRule.TOLERANT));

        registry.configure("s", new SubjectConfig(CompatibilityLevel.NONE, null));
        assertThat(registry.resetConfig("s")).isEqualTo(new SubjectConfig(CompatibilityLevel.NONE, JsonRule.TOLERANT));
        assertThat(registry.policy("s")).isEqualTo(new Policy(CompatibilityLevel.FULL, JsonRule.STRICT));
    }

    @Test
    void readOnlyModeRefusesEveryChangeButStillAnswersARegistration() {
        registry.register("s", A);
        registry.setMode(null, Mode.READONLY, false);

        assertThat(registry.register("s", A).id()).isEqualTo(1);
        assertRefused(Reason.NOT_PERMITTED, () -> registry.register("s", B));
        assertRefused(Reason.NOT_PERMITTED, () -> registry.deleteSubject("s", false));
        assertRefused(Reason.NOT_PERMITTED, () -> registry.deleteVersion("s", 1, false));
        assertRefused(
                Reason.NOT_PERMITTED, () -> registry.configure("s", new SubjectConfig(CompatibilityLevel.NONE, null)));
        registry.setMode("s", Mode.READWRITE, false);
        assertThat(registry.register("s", B).version()).isEqualTo(2);
    }

    @Test
    void importModeTakesIdsAndVersionsUnjudged() {
        SchemaDefinition flawed =
                avro("{'type':'record','name':'R','fields':[{'name':'a','type':'int','default':'x'}]}");
        registry.register("s", A);
        assertRefused(Reason.INVALID_SCHEMA, () -> registry.register("s", flawed));
        assertRefused(Reason.NOT_PERMITTED, () -> registry.importVersion("s", 5, 50, B));
        assertRefused(Reason.NOT_PERMITTED, () -> registry.setMode("s", Mode.IMPORT, false));
        registry.setMode("s", Mode.IMPORT, true);

        assertThat(registry.importVersion("s", 5, 50, record("z:string")))
                .isEqualTo(registry.importVersion("s", 5, 50, record("z:string")));
        assertThat(registry.importVersion("s", LATEST, 40, flawed).version()).isEqualTo(6);
        assertRefused(Reason.NOT_PERMITTED, () -> registry.register("s", B));
        assertRefused(Reason.NOT_PERMITTED, () -> registry.importVersion("s", 7, 50, B));
        assertRefused(Reason.NOT_PERMITTED, () -> registry.importVersion("s", 5, 51, B));
        registry.resetMode("s");
        assertThat(registry.register("s", flawed).id()).isEqualTo(40);
        assertThat(registry.register("s", B)).isEqualTo(new SubjectVersion("s", 7, 51, Guids.of(B), B, false));
    }

    @Test
    void idsDoNotWrapAround() {
        registry.setMode("t", Mode.IMPORT, false);
        registry.importVersion("t", 1, Integer.MAX_VALUE, A);

        assertThat(assertRefused(Reason.NOT_PERMITTED, () -> registry.register("s", B)))
                .hasMessageContaining("No id is left");
    }

    @Test
    void theSpellingOfANumberDoesNotTellJsonSchemasApart() {
        List<List<String>> numbers = List.of(
                List.of("100", "100.0", "1e2", "1.00E+2", "1000e-1"),
                List.of("0.50", "0.5", "5e-1"),
                List.of("-0", "0", "0.0", "-0e7"),
                List.of("1" + "0".repeat(30), "1e30"),
                List.of("1e20", "1" + "0".repeat(20)),
                List.of("1" + "0".repeat(21), "1e21"),
                List.of("1e999999999", "10e999999998"),
                List.of("1e99999999999"),
                List.of("9007199254740993"),
                List.of("9007199254740992"),
                List.of("'100'"),
                List.of("'100.0'"));
        Set<Integer> ids = new HashSet<>();
        for (List<String> spellings : numbers) {
            String subject = "n" + ids.size();
            SubjectVersion first = registry.register(subject, json("{'default':[" + spellings.get(0) + "]}"));
            assertThat(ids.add(first.id())).as(spellings.get(0)).isTrue();
            for (String spelling : spellings) {
                SchemaDefinition same = json("{'default':[ " + spelling + " ]}");
                assertThat(registry.register(subject, same)).as(spelling).isEqualTo(first);
                assertThat(SchemaRegistry.on(store).lookUp(subject, same, Scope.LIVE))
                        .isEqualTo(first);
                assertThat(registry.register("other" + subject, same).id()).isEqualTo(first.id());
            }
        }
    }
}
