package dev.tidemark.server;

import static dev.tidemark.server.Served.schema;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tidemark.history.AlertHistory;
import dev.tidemark.json.JsonCursor;
import dev.tidemark.lake.LandedTable;
import dev.tidemark.note.Note;
import dev.tidemark.note.TopicNotes;
import dev.tidemark.registry.CompatibilityLevel;
import dev.tidemark.registry.Contexts;
import dev.tidemark.registry.Mode;
import dev.tidemark.registry.SchemaDefinition;
import dev.tidemark.registry.SchemaRegistry;
import dev.tidemark.registry.Scope;
import dev.tidemark.registry.SubjectConfig;
import dev.tidemark.schema.SchemaPath;
import dev.tidemark.server.internal.Answer;
import dev.tidemark.server.internal.Listener;
import dev.tidemark.server.internal.Route;
import dev.tidemark.server.internal.RouteGroup;
import dev.tidemark.settings.Settings;
import dev.tidemark.store.Document;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/**
 * Walks every route that the server has, so one that is added later is tested too. The store has a topic and a subject
 * named {@code team.a}, and two named {@code zebra.a}. That word is in all that a caller with a grant for {@code team.}
 * must not see: names, fields, notes and authors.
 */
class RouteAccessTest {
    private static final String OWN = "team.a";
    private static final String HIDDEN = "zebra.a";
    private static final String READS_OWN = "tidemark:read:team.";
    private static final String WRITES_OWN = "tidemark:write:team.";

    /** What a route is sent, for each kind of body. */
    private static final Map<String, String> BODIES = Map.of(
            "SchemaRequest",
            schema(record("R", "{'name':'id','type':'int'}")),
            "ConfigChange",
            "{'compatibility':'FULL'}",
            "Mode",
            "{'mode':'READONLY'}",
            "Chain",
            "{'subject':'NAME','versionHeader':'v','steps':[{'from':1,'to':2,'ops':[]}]}",
            "MuteRequest",
            "{'until':'SOON'}",
            "RevertRequest",
            "{'to':1}",
            "NoteText",
            "{'description':'new'}",
            "Any",
            "{'id':1}");

    @AutoClose
    private final Issuer issuer = new Issuer();

    @AutoClose
    private final Served served = issuer.serve();

    private final SchemaRegistry registry = served.server.registry();

    private final Map<Integer, String> guids = new HashMap<>();

    private static String record(String name, String fields) {
        return ("{'type':'record','name':'" + name + "','fields':[" + fields + "]}").replace('\'', '"');
    }

    /** The hidden subject has the ids 1 and 3, and its version 2 refers to the other subject's version 1. */
    @BeforeEach
    void fill() throws IOException {
        registry.configure(null, new SubjectConfig(CompatibilityLevel.NONE, null));
        SchemaRegistry zebra = registry.as("zebra");
        zebra.register(HIDDEN, SchemaDefinition.avro(record("Z", "{'name':'zebra_id','type':'int'}")));
        registry.register(OWN, SchemaDefinition.avro(record("R", "{'name':'id','type':'int'}")));
        zebra.register(
                HIDDEN,
                SchemaDefinition.avro(
                        record("Z", "{'name':'zebra_id','type':'R'}"), new SchemaDefinition.Reference("R", OWN, 1)));
        zebra.register("zebra.same", registry.schema(2));
        zebra.register(":.zebra:team.a", registry.schema(1));
        zebra.configure("zebra.alias", SubjectConfig.read(JsonCursor.on("{\"alias\":\"team.a\"}"), key -> {}));
        registry.allVersions("", Scope.ALL).stream()
                .filter(version -> !Contexts.isQualified(version.subject()))
                .forEach(version -> guids.put(version.id(), version.guid()));
        Examples.watch(served.store, OWN, "a.json", "{\"id\":1}");
        Examples.watch(served.store, HIDDEN, "zebra.json", "{\"id\":1,\"zebra_id\":1}");
        for (String topic : List.of(OWN, HIDDEN)) {
            // Each gets an incident about a field that is named after it.
            String field = ",\"" + topic.replace(".a", "_gone") + "\":1";
            Examples.watch(
                    served.store,
                    topic,
                    "b.json",
                    ("{\"id\":1" + field + "}\n").repeat(500) + "{\"id\":1}\n".repeat(250));
            assertThat(AlertHistory.read(served.store, topic).incident(1)).isPresent();
        }
        new LandedTable("both", Set.of(OWN, HIDDEN), Instant.EPOCH, null, 1, 0, Map.of()).addTo(served.store);
        TopicNotes.of(served.store, HIDDEN)
                .as("zebra")
                .put(SchemaPath.root(), new Note("zebra id", List.of(), List.of()));
    }

    private String request(Route route, String name, int id) {
        String path = route.path()
                .replace("{context}", ":.:")
                .replace("{guid}", guids.getOrDefault(id, "none"))
                .replaceAll("\\{(subject|topic)}", name)
                .replace("{id}", Integer.toString(id))
                .replace("{version}", "1")
                .replace("{incident}", "1")
                .replace("{file}", "main.js");
        assertThat(path).as("a new path parameter needs a value here").doesNotContain("{");
        String query = route.method().equals("GET") && route.path().endsWith("/catalog") ? "" : "&q=id";
        return route.method() + " " + path + "?name=" + name
                + "&path=$&incident=1&from=1&to=1&format=json&deleted=true&verbose=true" + query;
    }

    private Served.Reply call(Route route, String name, int id, String authorization) {
        String body = route.request() == null
                ? ""
                : requireNonNull(BODIES.get(route.request()), "a new kind of body needs an example");
        return served.call(
                request(route, name, id),
                body.replace("NAME", name)
                        .replace("SOON", Instant.now().plusSeconds(3600).toString()),
                authorization);
    }

    private static String timeless(Served.Reply reply) {
        return reply.body().replaceFirst("\"asOf\":\"[^\"]*\"", "");
    }

    private List<Object> stored() {
        List<Object> all = new ArrayList<>();
        served.store
                .list("", "", 10_000)
                .forEach(name -> all.add(
                        name + " " + served.store.read(name).orElseThrow().revision()));
        served.store.topics().forEach(topic -> all.add(List.copyOf(served.store.versions(topic))));
        return all;
    }

    @Test
    void noRouteAnswersWithoutAValidTokenAndAGrant() {
        String expired =
                Issuer.bearerOf(issuer.sign(issuer.claims("tidemark:write").expirationTime(Issuer.inSeconds(-1))));
        String noGrant = issuer.bearer();
        for (Route route : served.server.routes()) {
            call(route, OWN, 2, "Authorization:").fails(401);
            call(route, OWN, 2, expired).fails(401);
            call(route, OWN, 2, noGrant).fails(40301);
        }
    }

    @Test
    void noRouteShowsOrChangesWhatIsOutsideAPrefix() {
        List<Object> before = stored();
        String limited = issuer.bearer(WRITES_OWN);
        String reader = issuer.bearer("tidemark:read");
        int wouldShow = 0;
        for (Route route : served.server.routes()) {
            Served.Reply reply = call(route, HIDDEN, 1, limited);
            // A refusal may repeat the name that was asked for, but must not tell whether that exists.
            assertThat(timeless(reply).replace(reply.status() == 403 ? HIDDEN : "zebra.none", "zebra.none"))
                    .as(request(route, HIDDEN, 1))
                    .isEqualTo(timeless(call(route, "zebra.none", 99, limited))
                            .replace("Schema 99", "Schema 1")
                            .replace("\\\"none\\\"", "\\\"" + guids.get(1) + "\\\""));
            if (reply.status() != 403) {
                assertThat(reply.body()).as(request(route, HIDDEN, 1)).doesNotContain("zebra");
            }
            if (!route.writes()) {
                assertThat(call(route, OWN, 2, limited).body())
                        .as(request(route, OWN, 2))
                        .doesNotContain("zebra");
                wouldShow += call(route, HIDDEN, 1, reader).body().contains("zebra") ? 1 : 0;
            }
        }
        assertThat(stored()).isNotEmpty().isEqualTo(before);
        assertThat(wouldShow)
                .as("routes that show the word to a caller who may read it")
                .isGreaterThan(20);
    }

    @Test
    void noRouteChangesAnythingForAReader() {
        List<Object> before = stored();
        String reader = issuer.bearer("tidemark:read", "tidemark:write:other.");
        for (Route route : served.server.routes()) {
            Served.Reply reply = call(route, OWN, 2, reader);
            assertThat(reply.status() == 403).as(request(route, OWN, 2)).isEqualTo(route.writes());
        }
        assertThat(stored()).isEqualTo(before);
    }

    @Test
    void aPrefixOpensEveryRouteButTheRegistrysOwnSettingsAndModes() {
        String reader = issuer.bearer(READS_OWN);
        String all = issuer.bearer("tidemark:read");
        for (Route route :
                served.server.routes().stream().filter(route -> !route.writes()).toList()) {
            assertThat(call(route, OWN, 2, reader).status())
                    .as(request(route, OWN, 2))
                    .isEqualTo(call(route, OWN, 2, all).status());
        }
        String writer = issuer.bearer(WRITES_OWN);
        assertThat(served.server.routes())
                .filteredOn(
                        route -> route.writes() && call(route, OWN, 2, writer).status() == 403)
                .extracting(route -> route.method() + " " + route.path().replace("/contexts/{context}", ""))
                .hasSize(12)
                .containsOnly(
                        "PUT /config",
                        "DELETE /config",
                        "PUT /mode",
                        "DELETE /mode",
                        "PUT /mode/{subject}",
                        "DELETE /mode/{subject}");
    }

    @Test
    void aRouteThatForgetsAboutGrantsShowsNothing() {
        RouteGroup careless = () -> List.of(
                Route.of("GET /silent", "").answers("Any", call -> Answer.json(HIDDEN)),
                Route.of("GET /unfiltered", "").filtered().answers("Any", call -> Answer.json(HIDDEN)),
                Route.of("DELETE /open", "").forAnyCaller().answers("Any", call -> Answer.json(HIDDEN)));
        Settings settings =
                Served.settings("server.oidc.issuer", issuer.url(), "server.oidc.audience", Issuer.AUDIENCE);
        try (Listener listener = new Listener(settings, List.of(careless)).start()) {
            String limited = issuer.bearer(WRITES_OWN);
            Served.call(listener.uri(), "GET /silent", "", limited).fails(40301);
            Served.call(listener.uri(), "GET /unfiltered", "", limited).fails(500);
            Served.call(listener.uri(), "DELETE /open", "", limited).fails(40301);
        }
    }

    @Test
    void listsAreFilteredBeforeTheyAreCountedAndPaged() {
        String limited = issuer.bearer("tidemark:read:zebra.a");
        served.call("GET /subjects?limit=1", "", limited).is("['zebra.a']");
        assertThat(served.call("GET /api/v1/topics?limit=1", "", limited).body())
                .contains(HIDDEN);
        JsonNode catalog =
                served.call("GET /api/v1/catalog?limit=1", "", limited).json();
        assertThat(catalog.get("total").asInt()).isEqualTo(2);
        assertThat(catalog.get("types")).isEqualTo(Served.parse("{\"topic\":1,\"table\":0,\"subject\":1}"));
        served.call("GET /schemas/ids/2/subjects", "", issuer.bearer(READS_OWN)).is("['team.a']");
        served.call("GET /subjects/team.a/versions/1/referencedby", "", issuer.bearer(READS_OWN))
                .is("[]");
        served.call("GET /subjects/team.a/versions/1/referencedby", "", issuer.bearer("tidemark:read"))
                .is("[3]");
        assertThat(served.call("DELETE /subjects/team.a", "", issuer.bearer(WRITES_OWN))
                        .fails(42206))
                .doesNotContain("zebra");
    }

    @Test
    void aReferenceShowsNothingOfASubjectThatTheCallerCannotRead() {
        String limited = issuer.bearer(WRITES_OWN);
        registry.register(
                "team.b",
                SchemaDefinition.avro(
                        record("B", "{'name':'z','type':'Z'}"), new SchemaDefinition.Reference("Z", HIDDEN, 1)));
        registry.register(
                "team.c",
                SchemaDefinition.avro(
                        record("C", "{'name':'b','type':'B'}"), new SchemaDefinition.Reference("B", "team.b", 1)));
        int id = registry.register(
                        "team.c",
                        SchemaDefinition.avro(
                                record(
                                        "C",
                                        "{'name':'b','type':{'type':'record','name':'B','fields':[{'name':'z','type':{'type':'record','name':'Z','fields':[]}}]}}")))
                .id();
        registry.configure("team.c", new SubjectConfig(CompatibilityLevel.FULL_TRANSITIVE, null));
        assertThat(served.call("GET /ui/data/subject/versions?name=team.c", "", issuer.bearer("tidemark:read"))
                        .body())
                .contains("zebra_id");

        for (Route route : served.server.routes()) {
            for (String subject : route.method().equals("DELETE") ? List.<String>of() : List.of("team.b", "team.c")) {
                assertThat(call(route, subject, id, limited).body())
                        .as(request(route, subject, id))
                        .doesNotContain("zebra_id");
            }
        }
        for (String target : List.of(
                "'zebra.a','version':1", "'zebra.none','version':1", "'team.b','version':1", "'team.b','version':-1")) {
            String body = schema(record("N", ""), "'references':[{'name':'B','subject':" + target + "}]");
            for (String route : List.of(
                    "/subjects/team.n/versions",
                    "/subjects/team.a",
                    "/compatibility/subjects/team.a/versions",
                    "/compatibility/subjects/team.a/versions/1")) {
                assertThat(served.call("POST " + route, body, limited).fails(40301))
                        .contains("refers to");
            }
        }
        String body = schema(
                record("N", "{'name':'z','type':'Z'}"), "'references':[{'name':'Z','subject':'zebra.a','version':1}]");
        assertThat(served.call(
                                "POST /subjects/team.n/versions",
                                body,
                                issuer.bearer(WRITES_OWN, "tidemark:read:zebra."))
                        .status())
                .isEqualTo(200);
    }

    @Test
    void aGrantHoldsHoweverASubjectIsSpelled() {
        String own = issuer.bearer(WRITES_OWN);
        String inContext = issuer.bearer("tidemark:write::.zebra:");
        String everyContext = issuer.bearer("tidemark:write::.");
        for (String path : List.of(
                "/subjects/:.zebra:team.a",
                "/contexts/.zebra/subjects/team.a",
                "/contexts/team./subjects/:.zebra:team.a")) {
            served.call("GET " + path + "/versions", "", own).fails(40301);
            served.call("GET " + path + "/versions", "", inContext).is("[1]");
        }
        for (String path :
                List.of("/subjects/:.:team.a", "/subjects/:.::.:team.a", "/contexts/.zebra/subjects/:.:team.a")) {
            served.call("GET " + path + "/versions", "", own).is("[1]");
            served.call("GET " + path + "/versions", "", everyContext).fails(40301);
        }
        for (String path : List.of(
                "/config/:.:",
                "/config/:.",
                "/config/:.__GLOBAL:",
                "/contexts/.__GLOBAL/config",
                "/contexts/:.:/config")) {
            served.call("PUT " + path, "{'compatibility':'FULL'}", everyContext).fails(40301);
        }
        served.call("PUT /contexts/.zebra/config", "{'compatibility':'FULL'}", inContext)
                .is("{'compatibility':'FULL'}");
        served.call("GET /contexts/.zebra/config", "", own).fails(40301);
        served.call("GET /contexts", "", own).is("['.']");
        served.call("POST /subjects/:.zebra:team.far/versions", schema("'int'"), inContext);
        served.call("GET /subjects/team.far/versions/1", "", own).fails(40401);
        served.call("GET /subjects/team.far/versions/1/schema", "", issuer.bearer("tidemark:read"))
                .is("'int'");
        served.call("GET /schemas/ids/1?subject=team.a", "", own).fails(40403);
        String refersHome = schema("['R']", "'references':[{'name':'R','subject':':.:team.a','version':1}]");
        served.call("POST /contexts/.zebra/subjects/n/versions", refersHome, everyContext)
                .fails(40301);
        String refersNear = schema("['Z']", "'references':[{'name':'Z','subject':'team.a','version':1}]");
        served.call(
                        "POST /subjects/:.zebra:n/versions",
                        refersNear,
                        issuer.bearer(READS_OWN, "tidemark:write::.zebra:n"))
                .fails(40301);
        served.call("POST /subjects/:.zebra:n/versions", refersNear, inContext).is("{'id':3}");
    }

    @Test
    void anAliasOpensNothingOfItsSubject() {
        String limited = issuer.bearer(WRITES_OWN);
        served.call("PUT /config/team.alias", "{'alias':'zebra.a'}", limited).fails(40301);
        served.call("PUT /config/team.alias", "{'alias':'zebra.a'}", issuer.bearer("tidemark:write"))
                .is("{'alias':'zebra.a'}");
        List<Object> before = stored();

        for (Route route : served.server.routes()) {
            if (route.path().contains("/subjects/{subject}")) {
                call(route, "team.alias", 1, limited).fails(40301);
                assertThat(call(route, "team.alias", 1, issuer.bearer(WRITES_OWN, "tidemark:read:zebra."))
                                        .status()
                                == 403)
                        .isEqualTo(route.writes());
                call(route, "zebra.alias", 1, limited).fails(40301);
            }
        }
        assertThat(stored()).isEqualTo(before);
    }

    @Test
    void choosingAnIdAndReadingMetricsNeedAGrantForEverything() {
        registry.setMode("team.i", Mode.IMPORT, false);
        String body = schema("'int'", "'id':2147483647");
        served.call("POST /subjects/team.i/versions", body, issuer.bearer(WRITES_OWN))
                .fails(40301);
        served.call("POST /subjects/team.i/versions", body, issuer.bearer("tidemark:write"))
                .is("{'id':2147483647}");

        served.call("GET /metrics", "", issuer.bearer(WRITES_OWN)).fails(40301);
        assertThat(served.call("GET /metrics", "", issuer.bearer("tidemark:read"))
                        .status())
                .isEqualTo(200);
    }

    @Test
    void damageIsDescribedOnlyToThoseWhoMayReadEverything() throws InterruptedException {
        Document log = served.store.read("registry/log/0000000001").orElseThrow();
        String twice =
                "{\"commit\":\"c\",\"entries\":[{\"kind\":\"version\",\"subject\":\"zebra.a\",\"version\":1,\"id\":1}]}\n";
        served.store.write(
                "registry/log/0000000001", (new String(log.content(), UTF_8) + twice).getBytes(UTF_8), log.revision());

        String reader = issuer.bearer("tidemark:read");
        assertThat(served.call("GET /subjects", "", reader).fails(50001)).contains(HIDDEN);
        for (int tries = 0; !served.call("GET /health", "", reader).body().contains(HIDDEN); tries++) {
            assertThat(tries).isLessThan(200);
            Thread.sleep(50);
        }
        // A prefix can even cover the name under which the catalog lists a damaged registry.
        String limited = issuer.bearer(READS_OWN, "tidemark:read:(");
        assertThat(served.call("GET /health", "", limited).body())
                .contains("damaged")
                .doesNotContain("zebra");
        for (Route route : served.server.routes()) {
            assertThat(call(route, OWN, 2, limited).body())
                    .as(request(route, OWN, 2))
                    .doesNotContain("zebra");
        }
    }
}
