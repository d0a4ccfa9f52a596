package dev.tidemark.server;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.protobuf.ProtobufDocument;
import dev.tidemark.server.Served.Reply;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ProtobufRoutesTest {
    private static final String PROTO3 = "syntax = 'proto3'; ";
    private static final Served SERVED = new Served();

    @AfterAll
    static void stop() {
        SERVED.close();
    }

    @Test
    void aSchemaHasOneIdInEitherFormAndIsServedInBoth() {
        String line = PROTO3 + "package shop; message Line { optional int32 unit_price = 1; }";
        String order = PROTO3 + "import 'line.proto'; message Order { map<string, shop.Line> lines = 1; }";
        String reference = "'references':[{'name':'line.proto','subject':'line','version':1}]";
        ProtobufDocument document = ProtobufDocument.parse(order, Map.of("line.proto", line));
        assertThat(register("line", line).status()).isEqualTo(200);

        int id = register("sent-as-descriptor", document.serialized(), reference)
                .json()
                .get("id")
                .asInt();

        assertThat(register("sent-as-text", order, reference).json().get("id").asInt())
                .isEqualTo(id);
        assertThat(SERVED.call("GET /schemas/ids/" + id).json().get("schema").asText())
                .contains("map<string, .shop.Line> lines = 1;");
        assertThat(SERVED.call("GET /schemas/ids/" + id + "?format=serialized")
                        .json()
                        .get("schema")
                        .asText())
                .isEqualTo(document.serialized());
    }

    @Test
    void aChainExcusesNothingSinceNoConsumerCouldApplyIt() {
        SERVED.call("PUT /config/chained", "{'compatibility':'BACKWARD_TRANSITIVE'}");
        register("chained", PROTO3 + "message M { int32 a = 1; optional int32 b = 2; }");
        register("chained", PROTO3 + "message M { int32 a = 1; }");

        Served.Reply chain = SERVED.call(
                "POST /subjects/chained/chains",
                "{'subject':'chained','steps':[{'from':1,'to':2,'ops':[{'op':'remove','path':'$.b'}]}]}");

        assertThat(chain.json().at("/steps/0/status").asText()).isEqualTo("unverifiable");
        register("chained", PROTO3 + "message M { int32 a = 1; string c = 2; }").fails(409);
    }

    /** The first version has a field that the second has dropped. */
    @ParameterizedTest
    @CsvSource(textBlock = """
            NONE,                200, 200, 200, 200
            BACKWARD,            200, 409, 200, 409
            BACKWARD_TRANSITIVE, 200, 409, 409, 409
            FORWARD,             409, 200, 200, 409
            FORWARD_TRANSITIVE,  409, 200, 409, 409
            FULL,                409, 409, 200, 409
            FULL_TRANSITIVE,     409, 409, 409, 409
            """)
    void eachLevelHasItsVerdicts(
            String level, int messageAdded, int messageRemoved, int numberReused, int typeChanged) {
        List<String> candidates = List.of(
                "message M { int32 a = 1; } message Kept {} message Added {}",
                "message M { int32 a = 1; }",
                "message M { int32 a = 1; double b = 2; } message Kept {}",
                "message M { string a = 1; } message Kept {}");

        assertThat(candidates.stream().map(candidate -> {
                    String subject = level + candidates.indexOf(candidate);
                    SERVED.call("PUT /config/" + subject, "{'compatibility':'" + level + "'}");
                    register(subject, PROTO3 + "message M { int32 a = 1; string b = 2; } message Kept {}");
                    register(subject, PROTO3 + "message M { int32 a = 1; } message Kept {}");
                    return register(subject, PROTO3 + candidate).status();
                }))
                .containsExactly(messageAdded, messageRemoved, numberReused, typeChanged);
    }

    @Test
    void aRefusalNamesTheMessageTheNumberAndTheRule() {
        register("typed", PROTO3 + "package shop; message M { int32 a = 7; }");
        assertThat(register("typed", PROTO3 + "package shop; message M { string a = 7; }")
                        .fails(409))
                .contains("field 7 of message shop.M", "FIELD_SCALAR_KIND_CHANGED");
    }

    @Test
    void whatIsBrokenCyclicOrTooDeepIsA422() {
        assertThat(register("bad", PROTO3 + "\nmessage M { int32 a }").fails(42201))
                .contains("line 2");
        assertThat(register("bad", PROTO3 + "message M { int32 a = 1; reserved 1; }")
                        .fails(42201))
                .contains("is reserved");
        assertThat(register("bad", "CgNhYmMi/w==").fails(42201)).contains("cut short");
        assertThat(register("bad", "message M {".repeat(20_000)).fails(42201)).contains("more than 64 deep");

        // The next version of a.proto would import itself through b.proto.
        register("a", "message A {}");
        register("b", "import 'a.proto'; message B {}", "'references':[{'name':'a.proto','subject':'a','version':1}]");
        assertThat(register(
                                "a",
                                "import 'b.proto'; message A {}",
                                "'references':[{'name':'b.proto','subject':'b','version':1}]")
                        .fails(42201))
                .contains("a.proto", "cycle");
        assertThat(SERVED.call("GET /subjects").body()).doesNotContain("bad");
    }

    private static Reply register(String subject, String text, String... members) {
        String more = members.length == 0 ? "" : "," + String.join(",", members);
        return SERVED.call(
                "POST /subjects/" + subject + "/versions", Served.schema(text, "'schemaType':'PROTOBUF'" + more));
    }
}
