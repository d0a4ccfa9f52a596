package dev.tidemark.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tidemark.note.Note;
import dev.tidemark.note.TopicNotes;
import dev.tidemark.profile.Profiler;
import dev.tidemark.registry.SchemaDefinition;
import dev.tidemark.registry.SchemaRegistry;
import dev.tidemark.schema.Schema;
import dev.tidemark.schema.SchemaPath;
import dev.tidemark.store.Document;
import dev.tidemark.store.Documents;
import dev.tidemark.store.SchemaStore;
import dev.tidemark.store.SchemaVersion;
import dev.tidemark.store.file.FileStore;
import dev.tidemark.store.memory.MemoryStore;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CatalogRoutesTest {
    @AutoClose
    private final Served served = new Served();

    @BeforeEach
    void fill() throws IOException {
        Examples.fill(served);
    }

    @Test
    void aNoteThatWasJustSavedIsFoundInALargeCatalog() {
        Schema schema = new Profiler().add("{}").schema();
        for (int i = 0; i < CatalogCache.MOST_ENTRIES_READ_ANEW; i++) {
            served.store.append(new SchemaVersion("t" + i, 1, Instant.EPOCH, 0, schema, List.of()));
        }
        assertThat(found("gold")).isEmpty();
        served.call("PUT /api/v1/topics/shop/notes?path=$", "{'tags':['gold']}");
        assertThat(found("gold")).containsExactly("shop $");
    }

    @ParameterizedTest
    @CsvSource({
        "notes/shop, shop, '{\"format\":2}', upgrade Tidemark",
        "notes/shop, shop, oops, is damaged",
        "alerts/shop, shop, oops, is damaged",
        "alerts/split, split, oops, is damaged",
        "crawl/tables, orders shop stock, oops, is damaged"
    })
    void anUnreadableDocumentCostsOnlyItsOwnPart(String document, String entries, String content, String cause) {
        served.store.write(document, content.getBytes(UTF_8), Documents.revision(served.store.read(document)));

        Map<String, String> problems = problems(served);
        assertThat(problems).containsOnlyKeys(entries.split(" ", -1));
        assertThat(problems.values()).allSatisfy(problem -> assertThat(problem).contains(document, cause));
        assertThat(found("sku")).containsExactly("shop $.items[*].sku", "stock $.sku");
        assertThat(served.call("GET /ui/data/topic/summary?name=shop").status()).isEqualTo(200);
    }

    @Test
    void noWriteReplacesNotesThatCannotBeRead() {
        byte[] torn = "{\"format\":1,\"notes\":[{\"path\":\"$\",\"description\":\"Kept".getBytes(UTF_8);
        served.store.write("notes/shop", torn, Document.ABSENT);

        for (String method : List.of("PUT", "DELETE")) {
            for (String condition : List.of("If-Match:", "If-Match: *", "If-None-Match: *")) {
                assertThat(served.call(method + " /api/v1/topics/shop/notes?path=$", "{'tags':['a']}", condition)
                                .fails(50001))
                        .contains("notes/shop");
            }
        }
        assertThat(served.store.read("notes/shop").orElseThrow().content()).isEqualTo(torn);
    }

    @Test
    void aTopicWhoseFilesAreDamagedIsListedBesideTheOthers(@TempDir Path folder) throws IOException {
        SchemaStore store = FileStore.open(folder);
        Examples.watch(store, "broken", "a.json", "{\"telltale\":1}");
        Examples.watch(store, "sound", "a.json", "{\"a\":1,\"b\":1}");
        try (Served onFiles = new Served(store, TidemarkServer.builder(store).settings(Served.settings()));
                Stream<Path> files = Files.walk(folder)) {
            assertThat(problems(onFiles)).isEmpty();
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                String text = Files.readString(file);
                if (text.contains("telltale")) {
                    Files.writeString(file, text.replace("telltale", "edited"));
                }
            }
            assertThat(problems(onFiles)).containsOnlyKeys("broken");
            assertThat(onFiles.call("GET /api/v1/catalog").json().get("entries").findValuesAsText("name"))
                    .containsExactly("broken", "sound");
        }
    }

    @Test
    void aDamagedRegistryCostsOnlyItsOwnRoutes() throws Exception {
        SchemaStore store = new MemoryStore();
        Examples.watch(store, "sound", "a.json", "{\"a\":1}");
        SchemaRegistry.on(store).register("s", SchemaDefinition.avro("\"int\""));
        String segment = store.list("registry/", "", 1).get(0);
        store.write(segment, new byte[] {'{'}, store.read(segment).orElseThrow().revision());

        try (Served damaged = new Served(store, TidemarkServer.builder(store).settings(Served.settings()))) {
            assertThat(problems(damaged)).containsOnlyKeys("(the registry)");
            assertThat(damaged.call("GET /api/v1/topics/sound/schema").status()).isEqualTo(200);
            assertThat(damaged.call("GET /subjects").status()).isEqualTo(500);
            for (int i = 0; i < 500 && !damaged.call("GET /health").body().contains("data"); i++) {
                Thread.sleep(20);
            }
            Served.Reply health = damaged.call("GET /health");
            assertThat(health.status()).isEqualTo(200);
            assertThat(health.body()).contains("Part of the store is damaged", segment);
        }
    }

    private static Map<String, String> problems(Served from) {
        Served.Reply reply = from.call("GET /api/v1/catalog");
        assertThat(reply.status()).as(reply.body()).isEqualTo(200);
        return reply.json().findParents("problems").stream()
                .collect(Collectors.toMap(
                        entry -> entry.get("name").asText(),
                        entry -> entry.at("/problems/0").asText()));
    }

    private List<String> names(String query) {
        return served.call("GET /api/v1/catalog" + query).json().get("entries").findValuesAsText("name");
    }

    private List<String> found(String query) {
        List<String> hits = new ArrayList<>();
        served.call("GET /api/v1/search?q=" + URLEncoder.encode(query, UTF_8))
                .json()
                .get("hits")
                .forEach(hit -> hits.add(
                        hit.get("name").asText() + " " + hit.get("path").asText()));
        return hits;
    }

    @Test
    void listsSortsFiltersAndPages() {
        assertThat(names("")).containsExactly("orders", "people", "shop", "stock");
        assertThat(names("?sort=changed")).containsExactly("shop", "orders", "stock", "people");
        assertThat(names("?sort=alerts&limit=2")).containsExactly("orders", "shop");
        assertThat(names("?q=S&type=topic&offset=1")).containsExactly("shop");
        served.call("GET /api/v1/catalog?type=table").is("""
                {'total':1,'types':{'topic':2,'table':1,'subject':1},'entries':[{'type':'table','name':'stock','version':1,
                 'changes':0,'paths':4,'time':'2026-01-05T09:00:00.000Z','location':'/lake/stock/*',
                 'description':'','owners':[],'tags':[],'alerts':[]}]}""");
        JsonNode shop = served.call("GET /api/v1/catalog?q=shop").json().at("/entries/0");
        assertThat(shop.at("/change/severity").asText()).isEqualTo("breaking");
        assertThat(served.call("GET /api/v1/catalog?sort=size").fails(400)).contains("changed");
        assertThat(served.call("GET /api/v1/catalog?type=queue").fails(400)).contains("subject");
    }

    @Test
    void findsNamesAndPathsBestFirst() {
        assertThat(found("TOTAL")).containsExactly("orders $.total", "orders $.order_total");
        assertThat(found("sku")).containsExactly("shop $.items[*].sku", "stock $.sku");
        for (String path : List.of("items.sku", "$.items[*].sku", "items[*].sk", "$[\"items\"][*].sku")) {
            assertThat(found(path)).as(path).containsExactly("shop $.items[*].sku");
        }
        assertThat(found("peop")).containsExactly("people $");
        assertThat(found("$")).isEmpty();
        assertThat(found("items" + ".".repeat(7_000) + "sku")).containsExactly("shop $.items[*].sku");
        served.call("GET /api/v1/search?q=+").fails(400);
    }

    @Test
    void followsNewVersionsNotesAndSubjects() throws IOException {
        assertThat(found("warehouse")).isEmpty();
        Examples.watch(served.store, "shop", "more.json", "{\"a.warehouse\":1}");
        TopicNotes.of(served.store, "shop")
                .put(SchemaPath.parse("$.order"), new Note("Printed at the warehouse", List.of("Ann"), List.of("key")));
        served.call(
                "POST /subjects/bins/versions",
                Served.schema("{'properties':{'warehouse':{}}}", "'schemaType':'JSON'"));

        assertThat(found("warehouse")).containsExactly("bins $.warehouse", "shop $[\"a.warehouse\"]", "shop $.order");
        assertThat(found("a.warehouse")).containsExactly("shop $[\"a.warehouse\"]");
        for (String words : List.of("ann", "@ann", "#key", "warehouse printed")) {
            assertThat(found(words)).as(words).containsExactly("shop $.order");
        }
        served.call("DELETE /subjects/bins");
        assertThat(names("")).doesNotContain("bins");
    }

    @Test
    void noticesAStoreThatWasEmptiedAndFilledAgain() {
        AtomicReference<SchemaStore> now = new AtomicReference<>(served.store);
        SchemaStore store = (SchemaStore) Proxy.newProxyInstance(
                getClass().getClassLoader(),
                new Class<?>[] {SchemaStore.class},
                (proxy, method, arguments) -> method.invoke(now.get(), arguments));
        TopicEntries reader = new TopicEntries(store, Served.settings());
        assertThat(new Search("coupon").in(reader.read())).hasSize(1);

        now.set(new MemoryStore());
        Schema other = new Profiler().add("{\"fresh\":1}").schema();
        store.append(new SchemaVersion("shop", 1, Instant.EPOCH, 0, other, List.of()));
        assertThat(new Search("fresh").in(reader.read())).hasSize(1);
    }

    @Test
    void onlyABrowserGetsThePageAtTheRoot() {
        served.call("GET /", "", "Accept: text/html, image/gif, image/jpeg, */*; q=.2")
                .is("{}");
        assertThat(served.call("GET /", "", "Accept: text/html,application/xhtml+xml")
                        .head())
                .contains("text/html", "default-src 'none'; script-src 'self'")
                .doesNotContain("unsafe");
        served.call("GET /ui/absent.js").fails(404);
        served.call("GET /ui/..%2Finternal%2Fcomponents.json").fails(404);
        assertThat(served.call("GET /api/v1/openapi.json").body()).doesNotContain("/ui/");
    }
}
