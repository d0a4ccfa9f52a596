package dev.tidemark.server;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tidemark.profile.Profiler;
import dev.tidemark.schema.Schema;
import dev.tidemark.store.SchemaVersion;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class NoteRoutesTest {
    private static final String NOTES = " /api/v1/topics/a%2Fb/notes";
    private static final String ID = NOTES + "?path=$.id";

    @AutoClose
    private final Served served = new Served();

    @BeforeEach
    void store() {
        append(served, 1, "{\"id\":1,\"x y\":[1]}");
    }

    private static void append(Served to, int number, String record) {
        Schema schema = new Profiler().add(record).schema();
        to.store.append(new SchemaVersion("a/b", number, Instant.ofEpochSecond(number), 0, schema, List.of()));
    }

    private static String ifMatch(Served.Reply reply) {
        assertThat(reply.status()).as(reply.body()).isEqualTo(200);
        String etag = reply.json().get("etag").asText();
        assertThat(reply.head()).contains("ETag: " + etag);
        return "If-Match: " + etag;
    }

    @Test
    void writesListsAndRemovesNotes() {
        served.call("GET" + NOTES).is("[]");
        served.call("PUT" + NOTES + "?path=$", "{'description':'Orders','owners':['shop'],'tags':null}");
        served.call("PUT" + NOTES + "?path=%24%5B%22x%20y%22%5D%5B*%5D", "{'tags':['pii']}");
        served.call("PUT" + ID, "{'description':'Key'}");
        served.call("DELETE" + ID);
        append(served, 2, "{\"id\":1}");

        JsonNode notes = served.call("GET" + NOTES).json();
        assertThat(notes.findValuesAsText("path")).containsExactly("$", "$[\"x y\"][*]");
        assertThat(notes.findValuesAsText("description")).containsExactly("Orders", "");
        assertThat(notes.findValuesAsText("inSchema")).containsExactly("true", "false");
        assertThat(notes.at("/0/owners/0").asText()).isEqualTo("shop");
        assertThat(notes.at("/1/tags/0").asText()).isEqualTo("pii");
        assertThat(served.call("PUT" + NOTES + "?path=$", notes.get(0).toString())
                        .json())
                .isEqualTo(notes.get(0));
    }

    @Test
    void exportsCarryTheNotes() {
        served.call("PUT" + ID, "{'description':'The key'}");
        for (String format : List.of("json-schema", "avro", "protobuf", "spark")) {
            assertThat(served.call("GET /api/v1/topics/a%2Fb/schema?format=" + format)
                            .body())
                    .contains("The key");
        }
    }

    @Test
    void refusesAnEditOfANoteThatHasChanged() {
        String first = ifMatch(served.call("PUT" + ID, "{'description':'1'}", "If-None-Match: *"));
        served.call("PUT" + ID, "{'description':'rival'}", "If-None-Match: *").fails(412);
        served.call("PUT" + NOTES + "?path=$", "{'description':'another path'}");
        String second = ifMatch(served.call("PUT" + ID, "{'description':'2'}", first));

        assertThat(ifMatch(served.call("PUT" + ID, "{'description':'2'}", first)))
                .as("a repeated request")
                .isEqualTo(second);
        served.call("PUT" + ID, "{'description':'stale'}", first).fails(412);
        served.call("DELETE" + ID, "", first).fails(412);
        String none = ifMatch(served.call("DELETE" + ID, "", second));
        served.call("PUT" + ID, "{'description':'stale'}", "If-Match: *").fails(412);
        ifMatch(served.call("PUT" + ID, "{'description':'3'}", none));
    }

    @Test
    void saysWhatIsWrongWithARequest() {
        served.call("GET /api/v1/topics/c/notes").fails(40401);
        served.call("PUT /api/v1/topics/c/notes?path=$", "{}").fails(40401);
        assertThat(served.call("PUT" + NOTES + "?path=$.di", "{'tags':['a']}").fails(40403))
                .isEqualTo("Topic \"a/b\" has never had the path $.di");
        served.call("DELETE" + NOTES + "?path=$.di").fails(40403);
        assertThat(served.call("DELETE" + NOTES).fails(400)).contains("Give a path");
        assertThat(served.call("DELETE" + NOTES + "?path=id").fails(400)).contains("a path is $");
        assertThat(served.call("PUT" + ID, "{'owner':'me'}").fails(400)).contains("not \"owner\"");
        served.call("PUT" + ID, "{'tags':'pii'}").fails(400);
        assertThat(served.call("PUT" + ID, "{'description':'" + "x".repeat(4_001) + "'}")
                        .fails(400))
                .contains("4000 characters");
        served.call("GET" + NOTES).is("[]");
    }

    @Test
    void writingNeedsWriteCredentials() {
        try (Served guarded = new Served("server.read.tokens", "r", "server.write.tokens", "w")) {
            append(guarded, 1, "{\"id\":1}");
            guarded.call("PUT" + ID, "{'tags':['a']}", "Authorization: Bearer r")
                    .fails(40301);
            guarded.call("DELETE" + ID, "", "Authorization: Bearer r").fails(40301);
            guarded.call("PUT" + ID, "{'tags':['a']}", "Authorization: Bearer w");
            assertThat(guarded.call("GET" + NOTES, "", "Authorization: Bearer r")
                            .json())
                    .hasSize(1);
        }
    }
}
