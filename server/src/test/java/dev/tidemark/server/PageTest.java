package dev.tidemark.server;

import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.tidemark.alert.Alert;
import dev.tidemark.alert.AlertKind;
import dev.tidemark.json.AlertJson;
import dev.tidemark.json.JsonDocument;
import dev.tidemark.json.JsonObject;
import dev.tidemark.note.Note;
import dev.tidemark.note.TopicNotes;
import dev.tidemark.profile.Profiler;
import dev.tidemark.schema.Schema;
import dev.tidemark.schema.SchemaPath;
import dev.tidemark.store.Documents;
import dev.tidemark.store.SchemaVersion;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.Keys;

/** Uses the page in Chromium. After each test, no other host has been asked for anything and the console has no error. */
class PageTest {
    private static final String MARKUP = "<img src=x onerror=alert(1)>";
    private static final String SELECTED = "[role=treeitem][aria-selected=true] .text";

    // Not static, so that without Chromium each test is reported as skipped.
    private final Browser browser = Browser.shared();

    @AutoClose
    private final Served served = new Served();

    private boolean isOpen;

    @AfterEach
    void leave() {
        browser.leave();
    }

    private void open(String address) {
        if (isOpen) {
            browser.go(address);
        } else {
            browser.open(served.server.uri() + "/" + address);
        }
        isOpen = true;
    }

    @Test
    void anEmptyCatalogSaysWhatToRun() {
        open("#/catalog");
        browser.awaitText(".empty", "tidemark watch", "tidemark crawl");
        open("#/topic/gone");
        browser.awaitText("[role=alert]", "Topic \"gone\" not found");
        browser.awaitRefusal(404);
    }

    @Test
    void anAlertShowsItsProducerItsStartAndItsOwners() throws IOException {
        Examples.watch(served.store, "orders", "1.json", "{\"total\":1}");
        Instant since = Instant.parse("2026-01-05T08:15:00Z");
        Alert alert = new Alert(
                "orders",
                1,
                1,
                since.plusSeconds(600),
                AlertKind.PRODUCER_SILENT,
                null,
                null,
                "silent",
                null,
                MARKUP,
                since,
                List.of("billing", "checkout"),
                null,
                null);
        JsonObject log = JsonDocument.create()
                .number("last", 1)
                .put("open", List.of(new JsonObject().put("alert", AlertJson.write(alert))))
                .put("latest", List.of());
        served.store.write(
                "alerts/orders",
                JsonDocument.bytes(log),
                served.store.read("alerts/orders").orElseThrow().revision());

        open("#/topic/orders");
        browser.awaitText(".incident", "from " + MARKUP, "billing", "checkout");
        browser.click(".incident a", "Producer silent");
        browser.awaitText(".timeline", "Began2026-01-05 09:15:00");
        browser.awaitCount("main img", 0);
    }

    @Test
    void browsesFromTheCatalogToAFieldAndBack() throws IOException {
        Examples.fill(served);
        open("#/catalog");
        browser.awaitTexts("td .name", "orders", "shop", "stock", "people");
        browser.awaitText("tbody tr:first-child", "likely rename", "$.total", "2026-01-05 11:00:00");
        browser.click(".segments a", "Tables");
        browser.awaitTexts("td .name", "stock");
        browser.awaitText("tbody", "/lake/stock/*");
        browser.driver.navigate().back();

        browser.click("td a", "orders");
        browser.awaitText(".incident", "$.total seems to be $.order_total");
        browser.click("[role=treeitem]", "order_total");
        browser.awaitText(".panel", "$.order_total", "Optional", "version 2", "2-release.ndjson, line 17");
        browser.awaitAddress("#/topic/orders?path=%24.order_total");
        Object present = browser.run(
                "return Math.round(document.querySelector('[aria-selected=true] .present').style.flexGrow / 2)");
        assertThat(served.call("GET /api/v1/topics/orders/schema?format=paths").body())
                .as("the bar's share of 500 records")
                .contains("$.order_total\tinteger\toptional\tinteger=" + present + "\n");

        browser.driver.navigate().refresh();
        browser.awaitTexts(SELECTED, "order_total");
        browser.driver.navigate().back();
        browser.awaitTexts("h1", "Catalog");
    }

    @Test
    void whatCannotBeReadIsNamedAndTheRestIsShown() throws IOException {
        Examples.fill(served);
        for (String name : List.of("notes/shop", "alerts/shop")) {
            served.store.write(name, "oops".getBytes(UTF_8), Documents.revision(served.store.read(name)));
        }
        open("#/?sort=name");
        browser.awaitTexts("td .name", "orders", "people", "shop", "stock");
        browser.awaitText("tbody tr:nth-child(3)", "\"notes/shop\" is damaged", "\"alerts/shop\" is damaged");

        browser.click("td a", "shop");
        browser.click("[role=treeitem]", "coupon");
        browser.awaitText(".panel", "$.coupon");
        browser.awaitText("main", "\"notes/shop\" is damaged", "\"alerts/shop\" is damaged");
        assertThat(browser.texts("button")).doesNotContain("Add notes");
        browser.awaitRefusal(500);
    }

    @Test
    void marksConflictsAndShowsTheSchemaAsOfADate() throws IOException {
        Examples.fill(served);
        open("#/topic/shop");
        browser.click("label", "Conflicts only");
        browser.awaitTexts("[role=treeitem] .text", "root", "placed", "customer", "id");
        browser.awaitText("[role=treeitem]:last-child", "conflict", "string | integer");

        open("#/topic/shop");
        browser.run("document.getElementById('at').value = '2026-01-05T11:00:00'");
        browser.click("button", "Show");
        browser.awaitAddress("?at=2026-01-05T10%3A00%3A00.999Z");
        browser.awaitTexts("#version :checked", "2");

        open("#/topic/shop?at=2025-01-01T00:00:00Z");
        browser.awaitText("[role=alert]", "its first is from 2026-01-05T09:00:00.000Z");
        browser.awaitRefusal(404);
    }

    @Test
    void searchesEverythingAndWalksATreeByKeyboard() throws IOException {
        Examples.fill(served);
        open("#/catalog");
        browser.press("/", "country");
        browser.awaitText("[role=status]", "for “country”");
        browser.awaitTexts("td .name", "people", "shop");
        browser.awaitAddress("#/search?q=country");
        browser.press(Keys.ARROW_DOWN, Keys.TAB, Keys.ENTER);
        browser.awaitTexts(".panel h2", "$.customer.country");

        browser.type("#tree", Keys.ARROW_LEFT);
        browser.awaitTexts(SELECTED, "customer");
        browser.press(Keys.ARROW_LEFT, Keys.ARROW_DOWN);
        browser.awaitTexts(SELECTED, "items");
        browser.awaitTexts("[aria-expanded=false] .text", "customer");
        browser.press(Keys.ARROW_UP, Keys.ARROW_RIGHT, Keys.ARROW_RIGHT);
        browser.awaitTexts("[aria-level='3'][aria-posinset='1'][aria-selected=true] .text", "id");
        browser.press(Keys.HOME, "p");
        browser.awaitTexts(".panel h2", "$.placed");
        assertThat(
                        browser.run(
                                "return document.getElementById(document.activeElement.getAttribute('aria-activedescendant')).textContent"))
                .asString()
                .startsWith("placed");
    }

    @Test
    void showsTheHistoryAndTheDiffOfAnyTwoVersions() throws IOException {
        Examples.fill(served);
        open("#/topic/shop/history");
        browser.awaitTexts(".timeline h2", "Version 3", "Version 2", "Version 1");
        browser.awaitText(".timeline > li:first-child", "$.customer.id integer → string", "3-mobile-app.ndjson, line");
        browser.click(".timeline a", "Diff");
        browser.awaitTexts("#from :checked, #to :checked", "2", "3 (latest)");
        browser.click("#from option", "1");
        browser.awaitText(".changes", "2-spring-sale.ndjson, line", "3-mobile-app.ndjson, line");
        browser.awaitAddress("/diff?to=3&from=1");
        browser.awaitText(".row.changed", "id~integerstring | integer");
        List<String> added = browser.texts(".row.added .text");
        assertThat(added).isNotEmpty();

        open("#/topic/shop/diff?from=3&to=1");
        assertThat(browser.texts(".row.removed .text")).containsExactlyInAnyOrderElementsOf(added);
    }

    @Test
    void offersEveryExportToCopy() throws IOException {
        Examples.fill(served);
        open("#/topic/shop/export?version=2");
        for (String format : List.of("spark", "json-schema", "tree", "paths", "json", "avro")) {
            browser.click("#format-" + format, "");
            browser.awaitTexts(
                    "pre",
                    served.call("GET /api/v1/topics/shop/schema?version=2&format=" + format)
                            .body());
        }
        String avro = browser.texts("pre").get(0);
        browser.click("button", "Copy");
        browser.awaitText("[role=status]", "Copied");
        browser.click("#to-infer", "");
        browser.type(
                "#records",
                Keys.chord(System.getProperty("os.name").startsWith("Mac") ? Keys.COMMAND : Keys.CONTROL, "v"));
        browser.await(() -> assertThat(browser.run("return document.getElementById('records').value"))
                .isEqualTo(avro));
    }

    @Test
    void showsASubjectItsVersionsAndItsChain() throws IOException {
        Examples.fill(served);
        open("#/subject/people");
        browser.awaitTexts("[role=treeitem] .text", "root", "id", "country", "serial");
        browser.click(".tabs a", "History");
        browser.awaitText(".timeline", "$.fax removed", "$.country added as string");
        browser.click(".tabs a", "Diff");
        browser.awaitTexts(".row.removed .text", "fax");
        browser.click(".tabs a", "Source");
        browser.awaitText("pre", "\"name\": \"Person\"");
        browser.click(".tabs a", "Upcasters");
        browser.awaitText(".timeline", "Version 1 → 2", "verified", "remove", "$.fax", "9007199254740993");
    }

    @Test
    void annotatesAFieldAndFindsItByItsNote() throws IOException {
        Examples.fill(served);
        open("#/topic/shop?path=$.customer.id");
        browser.click(".panel button", "Add notes");
        browser.press("Who paid", Keys.TAB, "billing, risk", Keys.TAB, "pii", Keys.ENTER);
        browser.awaitTexts(".panel .label", "billing", "risk", "pii");
        assertThat(TopicNotes.of(served.store, "shop").read())
                .containsExactly(Map.entry(
                        SchemaPath.parse("$.customer.id"),
                        new Note("Who paid", List.of("billing", "risk"), List.of("pii"))));

        browser.click(".panel .label", "pii");
        browser.awaitText("tbody", "$.customer.id", "Who paid");
        browser.click("td a", "$.customer.id");
        browser.click(".tabs a", "Export");
        browser.awaitText("pre", "Who paid");
    }

    @Test
    void doesNotOverwriteAnotherPersonsNoteUnasked() throws IOException {
        Examples.watch(served.store, "t", "a.json", "{\"id\":1}");
        TopicNotes notes = TopicNotes.of(served.store, "t");
        open("#/topic/t");
        browser.click("button", "Add notes");
        notes.put(SchemaPath.root(), new Note("theirs", List.of(), List.of()));
        browser.press("mine");
        browser.click("button", "Save");
        browser.awaitText("[role=alert]", "Not saved", "theirs");
        browser.awaitRefusal(412);

        browser.type("textarea", Keys.chord(Keys.CONTROL, Keys.ENTER));
        browser.awaitRefusal(412);
        browser.run("document.querySelector('.problem button').dispatchEvent(new MouseEvent('click', {detail: 2}))");
        browser.await(() -> {
            browser.click("button", "Save");
            browser.awaitRefusal(412);
        });
        assertThat(notes.read().values()).map(Note::description).containsExactly("theirs");

        browser.await(() -> {
            browser.run("document.querySelector('.problem button')?.click()");
            assertThat(browser.texts(".description")).containsExactly("mine");
        });

        browser.click("button", "Edit notes");
        browser.run("document.activeElement.select()");
        browser.press(Keys.DELETE);
        browser.click("button", "Save");
        browser.awaitTexts(".note button", "Add notes");
        assertThat(notes.read()).isEmpty();
    }

    @Test
    void keepsWhatIsTypedDuringASave() throws IOException {
        Examples.watch(served.store, "t", "a.json", "{\"id\":1}");
        open("#/topic/t");
        browser.click("button", "Add notes");
        browser.run("""
                const real = fetch;
                const held = new Promise((resolve) => (window.release = resolve));
                window.fetch = (...request) => held.then(() => real(...request));""");
        browser.type("textarea", "first", Keys.chord(Keys.CONTROL, Keys.ENTER), Keys.chord(Keys.CONTROL, Keys.ENTER));
        browser.type("textarea", " and second");
        browser.run("release()");

        browser.awaitText("[role=status]", "except for what you have typed since");
        browser.click("button", "Save");
        browser.awaitTexts(".description", "first and second");
    }

    @Test
    void keepsInSightANoteWhoseFieldIsGone() throws IOException {
        Examples.watch(served.store, "t", "a.json", "{\"old\":1}");
        TopicNotes.of(served.store, "t").put(SchemaPath.parse("$.old"), new Note("Was here", List.of(), List.of()));
        Schema without = new Profiler().add("{\"id\":1}").schema();
        served.store.append(new SchemaVersion("t", 2, Instant.parse("2026-02-01T00:00:00Z"), 1, without, List.of()));
        open("#/topic/t");
        browser.awaitText("details", "1 note on paths that the latest version lacks", "$.old", "Was here");
        open("#/search?q=here");
        browser.click("td a", "$.old");
        browser.awaitText(".panel", "no such path", "Was here");
    }

    @Test
    void showsHostileKeysNamesAndNotesAsText() throws IOException {
        String topic = "a/../" + MARKUP + " 100% #é?;\\+";
        Examples.watch(served.store, topic, MARKUP, "{\"id\":1}");
        Examples.watch(
                served.store,
                topic,
                MARKUP,
                "{\"id\":1,\"" + MARKUP + "\":1,\"\\u202e\\ud800\":1,\"\":1,\"__proto__\":1}");
        open("#/catalog");
        browser.click("td a", topic);
        browser.awaitTexts("h1", topic);
        browser.awaitTexts("[role=treeitem] .text", "root", "id", MARKUP, "\"\\u202e\\ud800\"", "\"\"", "__proto__");
        browser.click("[role=treeitem]", MARKUP);
        browser.click(".panel button", "Add notes");
        browser.press(MARKUP, Keys.TAB, MARKUP, Keys.TAB, MARKUP, Keys.ENTER);
        browser.awaitTexts(".panel .description, .panel .label", MARKUP, MARKUP, MARKUP);
        browser.driver.navigate().refresh();
        browser.awaitTexts("h1, .panel .description, .panel .witness", topic, MARKUP, MARKUP + ", line 1");
        browser.awaitCount("main img", 0);

        for (Map.Entry<String, String> tab :
                Map.of("History", ".timeline", "Diff", ".diff", "Export", "pre").entrySet()) {
            browser.click(".tabs a", tab.getKey());
            browser.awaitText(tab.getValue(), MARKUP);
            browser.awaitCount("main img", 0);
        }
        browser.type("#search", "<img");
        browser.awaitText(".hits", topic, MARKUP);
        browser.awaitCount("main img", 0);
        assertThat(browser.run("try { document.body.innerHTML = 'x'; return 'markup'; } catch (e) { return e.name; }"))
                .as("the policy refuses markup even from the page's own scripts")
                .isEqualTo("TypeError");
        browser.awaitError("TrustedHTML");
    }

    @Test
    void showsATopicWhoseNameIsTwoDots() throws IOException {
        Examples.watch(served.store, "..", "a.json", "{\"id\":1}");
        open("#/catalog");
        browser.click("td a", "..");
        browser.awaitTexts("[role=treeitem] .text", "root", "id");
    }

    @Test
    void infersPastedAndDroppedRecordsAndStoresNothing(@TempDir Path folder) throws IOException {
        open("#/infer");
        browser.click("#records", "");
        browser.paste("{\"id\":7}\n{\"id\":}\n{\"id\":\"p-8\",\"new\":true}\n");
        browser.awaitText(".notice", "1 record rejected", "Line 2: ");
        browser.awaitText("[role=tree]", "conflict", "string | integer", "50%");

        browser.run("""
                const dataTransfer = new DataTransfer();
                dataTransfer.items.add(new File(['[{"dropped":1}]'], "a.json"));
                document.getElementById("records")
                    .dispatchEvent(new DragEvent("drop", {dataTransfer, bubbles: true, cancelable: true}));""");
        browser.awaitTexts("[role=treeitem] .text", "root", "dropped");
        browser.type(
                "#file", Files.writeString(folder.resolve("b.json"), "not JSON").toString());
        browser.awaitText(".result", "No record was found", "Line 1: ");
        assertThat(served.store.topics()).isEmpty();
        assertThat(served.store.list("", "", 1)).isEmpty();
    }

    @Test
    void infersFilesAsPeopleSaveThem(@TempDir Path folder) throws IOException {
        String records = "{\"é\":1}\r\n{\"é\":2}\r\n";
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        try (OutputStream out = new GZIPOutputStream(packed)) {
            out.write(records.repeat(1000).getBytes(UTF_8));
        }
        try (Served small = new Served("server.max.body.bytes", "105")) {
            browser.open(small.server.uri() + "/#/infer");
            for (Charset charset : List.of(UTF_8, UTF_16LE, UTF_16BE)) {
                for (String mark : List.of("", "\ufeff")) {
                    choose(folder.resolve(charset + "-" + mark.length()), (mark + records).getBytes(charset));
                    browser.awaitTexts("[role=treeitem] .text, .result .notice", "root", "é");
                    browser.awaitText("[role=status]", " 2 records");
                }
            }
            choose(folder.resolve("packed"), packed.toByteArray());
            browser.awaitText(".result", "Only the first 100 bytes", " 10 records");
            browser.awaitCount(".result .notice", 1);
            choose(folder.resolve("torn.gz"), Arrays.copyOf(packed.toByteArray(), 12));
            browser.awaitText(".result", "The rest cannot be unpacked", "No record was found");
            choose(folder.resolve("long"), records.repeat(1000).getBytes(UTF_8));
            browser.awaitText(".result", "Only the first 100 bytes", " 10 records");
            choose(folder.resolve("unpacked.bz2"), records.getBytes(UTF_8));
            browser.awaitText("[role=status]", " 2 records");
            browser.leave();
        }
    }

    private void choose(Path file, byte[] content) throws IOException {
        browser.type("#file", Files.write(file, content).toString());
        browser.awaitCount(".result progress", 0);
    }

    @Test
    void saysWhenAViewIsOutOfDateAndRefreshesItWhenAsked() throws IOException {
        String comeBack = "document.dispatchEvent(new Event('visibilitychange'))";
        open("#/catalog");
        Examples.watch(served.store, "t", "a.json", "{\"id\":1}");
        browser.run(comeBack);
        browser.click(".news button", "Refresh");
        browser.click("td a", "t");
        browser.awaitTexts("[role=treeitem] .text", "root", "id");

        Examples.watch(served.store, "t", "b.json", "{\"id\":1,\"more\":1}");
        browser.run(comeBack);
        browser.awaitText(".news", "The latest version is now 2");
        browser.awaitTexts("[role=treeitem] .text", "root", "id");
        browser.click(".news button", "Refresh");
        browser.awaitTexts("[role=treeitem] .text, .news *", "root", "id", "more");
    }

    @Test
    void filtersATreeByAPath() throws IOException {
        Examples.watch(served.store, "t", "a.json", "{\"id\":1,\"a\":[{\"id\":1}],\"b\":{\"id\":1},\"b.id\":1}");
        open("#/topic/t?find=$.a[*].id");
        browser.awaitTexts("[role=treeitem] .text", "root", "a", "element", "id");
        open("#/topic/t?find=B.i");
        browser.awaitTexts("[role=treeitem] .text", "root", "b", "id", "b.id");
    }

    @Test
    void showsAThousandLevels() throws IOException {
        Examples.watch(served.store, "deep", "a.json", "{\"a\":".repeat(999) + "{\"x\":1}" + "}".repeat(999));
        Examples.watch(
                served.store, "deep", "b.json", "{\"a\":".repeat(999) + "{\"x\":1,\"last\":1}" + "}".repeat(999));
        open("#/topic/deep");
        browser.click("button", "Expand all");
        browser.type("#tree", Keys.END);
        browser.awaitTexts("[aria-level='1001'][aria-selected=true] .text", "last");
        browser.awaitText(".panel", "b.json, line 1");
        browser.driver.navigate().refresh();
        browser.awaitTexts(SELECTED, "last");
        browser.click(".tabs a", "Diff");
        browser.awaitCount(".diff", 1);
        browser.type("#tree", Keys.END);
        browser.awaitTexts(".row.added .text", "last");
    }

    @Test
    void drawsOnlyWhatIsInSightOfTheCorpusSchema() throws IOException {
        Path corpus = Path.of(System.getProperty("tidemark.shared", "absent"), "corpus/webhooks.ndjson.gz");
        assumeTrue(Files.exists(corpus), "needs -Dtidemark.shared");
        try (InputStream records = new GZIPInputStream(Files.newInputStream(corpus))) {
            Examples.watch(served.store, "webhooks", "webhooks.ndjson", new String(records.readAllBytes(), UTF_8));
        }
        List<SchemaPath> paths = new ArrayList<>();
        served.store.current("webhooks").orElseThrow().schema().walk((path, schema, field) -> paths.add(path));
        open("#/topic/webhooks");
        browser.awaitText("[role=status]", String.format(Locale.ROOT, "%,d paths", paths.size()));
        browser.click("button", "Expand all");
        browser.type("#tree", Keys.END);
        browser.awaitTexts(".panel h2", paths.get(paths.size() - 1).toString());
        assertThat(browser.texts("[role=treeitem]")).hasSizeLessThan(100);
    }

    @Test
    void pagesAndFiltersALongCatalog() {
        Schema schema = new Profiler().add("{\"id\":1}").schema();
        for (int i = 1000; i < 3000; i++) {
            served.store.append(new SchemaVersion("t" + i, 1, Instant.EPOCH, 0, schema, List.of()));
        }
        open("#/?sort=name");
        browser.click(".pager a", "Next");
        browser.awaitText(".pager", "51–100 of 2,000");
        browser.awaitCount("tbody tr", 50);
        browser.click("td a", "t1090");
        browser.awaitTexts("h1", "t1090");
        browser.driver.navigate().back();
        browser.awaitTexts("td a:focus", "t1090");
        assertThat(browser.run("return scrollY > 0"))
                .as("the place in the list")
                .isEqualTo(true);
        browser.type("#filter", "2999");
        browser.awaitTexts("td .name", "t2999");
        browser.awaitAddress("#/catalog?sort=name&q=2999");
    }

    @Test
    void aReadOnlyUserBrowsesAndIsToldWhyANoteIsNotSaved() throws IOException {
        try (Served guarded = new Served("server.read.tokens", "look")) {
            Examples.watch(guarded.store, "t", "a.json", "{\"id\":1}");
            browser.open(guarded.server.uri().toString().replace("//", "//token:look@") + "/#/topic/t");
            browser.click("[role=treeitem]", "id");
            browser.awaitText(".panel", "a.json, line 1");
            browser.click(".panel button", "Add notes");
            browser.press("mine");
            browser.click("button", "Save");
            browser.awaitText("[role=alert]", "Not saved", "read-only");
            browser.awaitRefusal(403);
            assertThat(browser.run("return document.querySelector('textarea').value"))
                    .isEqualTo("mine");
            String mayLeave = "return dispatchEvent(new Event('beforeunload', {cancelable: true}))";
            assertThat(browser.run(mayLeave)).as("with text unsaved").isEqualTo(false);
            browser.click("button", "Cancel");
            assertThat(browser.run(mayLeave)).isEqualTo(true);
            browser.leave();
        }
    }
}
