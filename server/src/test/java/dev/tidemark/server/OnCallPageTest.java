package dev.tidemark.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.alert.AlertKind;
import dev.tidemark.history.AlertHistory;
import dev.tidemark.history.Incident;
import dev.tidemark.lake.KnownTable;
import dev.tidemark.lake.Layout;
import dev.tidemark.lake.TableDocument;
import dev.tidemark.note.Note;
import dev.tidemark.note.TopicNotes;
import dev.tidemark.registry.CompatibilityLevel;
import dev.tidemark.registry.SchemaDefinition;
import dev.tidemark.registry.SubjectConfig;
import dev.tidemark.schema.SchemaPath;
import dev.tidemark.store.Document;
import dev.tidemark.text.JsonText;
import dev.tidemark.upcast.Chain;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.Keys;

/**
 * Uses the page as somebody on call does, always with a password and behind a proxy's prefix. The tests share one server
 * and one load of the page, so each that writes has a topic or a subject of its own.
 */
class OnCallPageTest {
    private static Served served;
    private static PrefixProxy proxy;
    private static boolean isOpen;

    private final Browser browser = Browser.shared();

    @BeforeAll
    static void serve() throws IOException {
        served = new Served("server.write.credentials", "ann:secret", "server.read.credentials", "bob:look");
        proxy = new PrefixProxy(served.server.uri());
        served.server.registry().configure(null, new SubjectConfig(CompatibilityLevel.NONE, null));
        KafkaStreams.payments(served.store, "payments");
    }

    @BeforeEach
    void signIn() {
        if (!isOpen) {
            browser.open(proxy.url("ann:secret"));
            isOpen = true;
        }
    }

    @AfterAll
    static void stop() {
        try {
            if (isOpen) {
                Browser.shared().leave();
            }
        } finally {
            proxy.close();
            served.close();
        }
    }

    private static Incident incident(String topic, AlertKind kind) {
        return AlertHistory.read(served.store, topic).before(Integer.MAX_VALUE, 100).stream()
                .filter(incident -> incident.raised().kind() == kind)
                .findFirst()
                .orElseThrow();
    }

    private static String addressOf(String topic, AlertKind kind) {
        return "#/incident/" + topic + "/" + incident(topic, kind).number();
    }

    private static void register(String subject, String... fields) {
        for (String each : fields) {
            String record = "{'type':'record','name':'R','fields':[" + each + "]}";
            served.server.registry().register(subject, SchemaDefinition.avro(record.replace('\'', '"')));
        }
    }

    private void confirm(String verb) {
        browser.click("dialog .primary", verb);
    }

    @Test
    void theHomePageAndATopicLeadWithTheWorstIncident() {
        browser.go("#/");
        assertThat(browser.texts("h1").get(0)).endsWith("open incidents");
        assertThat(browser.texts(".incident .badge:first-of-type"))
                .startsWith("breaking")
                .endsWith("warning")
                .isSorted();
        browser.awaitText(".part", "Recent changes", "payments", "$.amount integer → string");

        browser.go("#/topic/payments");
        assertThat(incident("payments", AlertKind.CONFLICT).number()).isGreaterThan(2);
        browser.awaitText("main > .incidents .incident:first-child", "Conflict", "breaking", "from ios");
        browser.awaitText("summary", "1 more incident");
    }

    @Test
    void aTopicShowsWhenItWasLastSeenItsRateAndItsProducers() {
        browser.go("#/topic/payments/activity");
        browser.awaitText(".pulse", "2026-01-06 15:59:30", "an hour", "100% of the usual", "ios, web");
        assertThat(Integer.parseInt(browser.texts(".figure").get(1).replace(" an hour", "")))
                .isBetween(114, 126);
        browser.awaitCount(".column", 29);
        browser.awaitCount(".column:first-child .usual", 0);
        browser.awaitCount(".column:last-child .usual", 1);
        browser.awaitText(".producers tbody tr:first-child", "ios", "1,800 records", "no schema");
        browser.awaitTexts(".producers tbody tr:last-child :is(.path, code)", "web", "7");
    }

    @Test
    void aFieldShowsItsKindsOverTimeAndByProducerAndBlamesTheOddKind() {
        browser.go("#/topic/payments?path=$.amount");
        browser.awaitTexts(".panel .line:has(> .badge) .kind", "string");
        browser.awaitText(".marks", "conflict", "Version 3");
        browser.awaitCount(".column:first-child:not(.marked) .kind-number, .column:first-child .kind-string", 1);
        browser.awaitCount(".column.breaking:last-child .kind-string", 1);
        browser.awaitCount(".column[data-version=v3]", 1);
        browser.awaitText(".senders li:first-child", "ios", "string 100%");
        browser.awaitText(".senders li:last-child", "web", "number 100%");

        browser.awaitTexts(".dimmed .text", "coupon");
        browser.click("[role=treeitem]", "coupon");
        browser.awaitText(".panel", "It has stopped", "missing 100%");
        browser.click("[role=treeitem]", "note");
        browser.awaitCount(".column.warning:last-child .kind-null", 1);
    }

    @Test
    void aLandedTableShowsItsLagAndItsRescuedValues() throws IOException {
        served.store.write(
                "landed/shop.payments",
                Files.readAllBytes(Path.of("src/test/resources/format-1/landed.json")),
                Document.ABSENT);
        browser.go("#/topic/payments/activity");
        browser.awaitText("main > .pulse", "Table shop.payments", "5 minutes of lag", "200 rescued");
        browser.awaitTexts(".rescued td", "$.amount", "200 values");
    }

    @Test
    void anAlertLinksToItsEvidenceWhereItIsMutedRevertedAndDismissed() {
        String topic = "acted on";
        String base = proxy.url("").replace("//@", "//");
        KafkaStreams.payments(served.store, topic, "alert.link.url", base);
        String link = incident(topic, AlertKind.CONFLICT).raised().link();
        assertThat(link).startsWith(base + "#/incident/");
        String address = link.substring(base.length());
        browser.go(address);
        browser.awaitTexts("h1", "Conflict in acted on");
        browser.awaitText(
                "main", "acted on, partition 2, offset 3201, $.app \"ios\"", "tidemark blame 'acted on' --incident 3");
        browser.awaitTexts(".blamed .path", "ios");
        browser.awaitText(".timeline", "Began", "Alert raised", "Version 3");

        browser.click("#mute", "Mute");
        browser.run("document.getElementById('until').value = '2001-01-01T00:00'");
        confirm("Mute");
        browser.awaitText("dialog [role=alert]", "within a year from now");
        browser.awaitRefusal(422);
        browser.click("#hours option", "1 day");
        confirm("Mute");
        browser.awaitText(".timeline", "Muted by ann");
        assertThat(incident(topic, AlertKind.CONFLICT)
                        .mute(Instant.now())
                        .orElseThrow()
                        .until())
                .isBetween(
                        Instant.now().plus(Duration.ofHours(22)), Instant.now().plus(Duration.ofHours(26)));
        browser.go("#/");
        browser.awaitTexts(".part .incident .name", "Conflict in acted on");
        browser.click(".part .incident a", "Conflict");
        browser.click("#mute", "Unmute");
        confirm("Unmute");
        browser.awaitText(".timeline", "Unmuted by ann");

        browser.click("button", "Revert to version 2");
        browser.awaitTexts("dialog :focus", "Cancel");
        browser.awaitText("dialog", "This undoes 1 change", "$.amount integer → string", "offset 3201");
        confirm("Revert");
        browser.awaitText(".timeline", "Version 4, a revert by ann");
        assertThat(served.store.current(topic).orElseThrow().schema())
                .isEqualTo(served.store.version(topic, 2).orElseThrow().schema());

        browser.click("#dismiss", "Dismiss");
        browser.press(Keys.ESCAPE);
        browser.awaitCount("dialog", 0);
        assertThat(incident(topic, AlertKind.CONFLICT).cleared()).isNull();
        // The focus is back on the button, and then on the question's answer.
        browser.press(Keys.ENTER, Keys.ENTER);
        browser.awaitText(".timeline", "Dismissed by ann");
        browser.awaitCount(".actions button", 0);
        browser.click("main a", "Incidents");
        browser.awaitText(".tabs ~ .incidents .incident:first-child", "Conflict", "dismissed");
    }

    @Test
    void aRevertIsRefusedIfItWouldUndoAVersionThatWasNotShown() {
        KafkaStreams.play(served.store, "raced", 0, 1, i -> "'a':1");
        KafkaStreams.play(served.store, "raced", 1, 2, i -> "'a':1,'b':1");
        browser.go("#/topic/raced/history");
        browser.click("button", "Revert to version 1");
        KafkaStreams.play(served.store, "raced", 2, 3, i -> "'a':1,'c':1");
        confirm("Revert");
        browser.awaitText("dialog [role=alert]", "is at version 3, not 2");
        browser.awaitRefusal(409);
        browser.click("dialog button", "Cancel");
        browser.awaitTexts(".timeline h2", "Version 3", "Version 2", "Version 1");
    }

    @Test
    void aReaderSeesAnIncidentAndWhyTheyCannotActOnIt() throws IOException {
        isOpen = false;
        try (PrefixProxy other = new PrefixProxy(served.server.uri())) {
            browser.open(other.url("bob:look") + addressOf("payments", AlertKind.CONFLICT));
            browser.awaitTexts(".actions :disabled", "Mute", "Dismiss", "Revert to version 2");
            browser.awaitText("main", "may read this topic, but not change it", "offset 3201");
            browser.leave();
        }
    }

    @Test
    void aSubjectsHistoryNamesEachChangeOfATypeOnce() {
        String rest = "{'name':'at','type':%s},{'name':'color','type':{'type':'enum','name':'Color','symbols':[%s]}},"
                + "{'name':'hash','type':{'type':'fixed','name':'Hash','size':%d}},{'name':'n','type':'%s','default':%d}";
        String millis = "{'type':'long','logicalType':'timestamp-millis'}";
        register(
                "types",
                rest.formatted("'long'", "'RED'", 16, "int", 0),
                rest.formatted("'long'", "'RED'", 16, "long", 0),
                rest.formatted(millis, "'RED','BLUE'", 32, "long", 0),
                rest.formatted(millis, "'RED','BLUE'", 32, "long", 7),
                rest.formatted(millis, "'RED','BLUE'", 32, "int", 7));
        browser.go("#/subject/types/history");
        browser.awaitTexts(
                ".timeline .what",
                "$.n narrowed: long → integer",
                "$.at long → long as timestamp-millis",
                "$.color enum Color {RED} → enum Color {RED, BLUE}",
                "$.hash fixed Hash(16) → fixed Hash(32)",
                "$.n widened: integer → long");
        browser.awaitText(".source-diff .removed", "\"default\": 0");
        browser.awaitText(".source-diff .added", "\"default\": 7");

        browser.go("#/subject/types/diff?from=2&to=3");
        browser.awaitTexts(".row.changed .text", "at", "color", "hash");
    }

    @Test
    void aProtobufSubjectInAContextHasATreeADiffAndItsSource() {
        String proto = "syntax = \"proto3\";\nmessage Order {\n  int32 id = 1;\n%s}\n";
        for (String more : List.of("", "  string note = 2;\n")) {
            Served.Reply reply = served.call(
                    "POST /subjects/:.eu:orders/versions",
                    "{'schemaType':'PROTOBUF','schema':" + JsonText.quote(proto.formatted(more)) + "}",
                    Served.basic("ann:secret"));
            assertThat(reply.status()).as(reply.body()).isEqualTo(200);
        }
        browser.go("#/catalog?type=subject");
        browser.click("td a", ":.eu:orders");
        browser.awaitTexts("[role=treeitem] .text", "root", "id", "note");
        browser.click(".tabs a", "Diff");
        browser.awaitTexts(".row.added .text", "note");
        browser.awaitTexts(".source-diff .added", "+   string note = 2;");
        browser.click(".tabs a", "Source");
        browser.awaitText(".text-box", "orders.proto", "message Order {\n  int32 id = 1;");
    }

    @Test
    void theWorstOfManyChangesComesFirstAndAllCanBeSeen() {
        String many = IntStream.range(0, 14).mapToObj(i -> "'new" + i + "':1").collect(Collectors.joining(","));
        KafkaStreams.play(served.store, "many", 0, 1, i -> "'first':{'kept':1},'last':1");
        KafkaStreams.play(served.store, "many", 1, 2, i -> "'first':{'kept':1," + many + "},'last':'x'", "maps", "off");
        browser.go("#/topic/many/history");
        browser.awaitCount(".changes li", 12);
        browser.awaitText(".changes li:first-child", "breaking", "$.last");
        browser.click("a", "See all 15 changes");
        browser.awaitCount(".changes li", 15);
        browser.awaitText(".changes li:first-child", "breaking", "$.last");
    }

    @Test
    void aDiffAcrossVersionsGivesEachChangeItsOwnWitnessAndKeepsAChosenDate() {
        List<String> records =
                List.of("'a':1", "'a':1,'b':1,'c':1", "'a':'x','b':'x','c':1", "'a':1,'b':1,'c':1,'d':1");
        for (int i = 0; i < records.size(); i++) {
            KafkaStreams.play(served.store, "steps", i, i + 1, records::get);
        }
        browser.go("#/topic/steps/diff?from=1&to=4");
        assertThat(browser.texts(".changes li").stream()
                        .map(text -> text.replaceAll("steps, partition 2|, \\$.app.*", "")))
                .containsExactly(
                        "breaking$.a integer → string, offset 2",
                        "info$.b added as string, offset 2",
                        "info$.c added as integer, offset 1",
                        "info$.d added as integer, offset 3");

        browser.go("#/topic/steps");
        browser.run("document.getElementById('at').value = '2026-01-05T10:01:10'");
        browser.click("button", "Show");
        browser.awaitTexts("#version :checked", "2");
        browser.click(".tabs a", "Diff");
        browser.awaitTexts("#from :checked, #to :checked", "1", "2");
        browser.awaitText(".toolbar", "as of 2026-01-05 10:01:10");
        browser.click(".tabs a", "Schema");
        browser.awaitTexts("#version :checked", "2");
    }

    @Test
    void eachStepOfAChainHasItsOwnOperations() {
        register("chained", "{'name':'a','type':'int'}", "{'name':'b','type':'int'}", "{'name':'c','type':'int'}");
        served.server.registry().chains().register(Chain.parse("""
                {"subject":"chained","versionHeader":"v","steps":[
                  {"from":2,"to":3,"ops":[{"op":"move","path":"$.b","to":"$.c"}]},
                  {"from":1,"to":2,"ops":[{"op":"move","path":"$.a","to":"$.b"}]}]}"""));
        browser.go("#/subject/chained/chain");
        browser.awaitText(".timeline > li:first-child", "Version 1 → 2", "$.a");
        browser.awaitText(".timeline > li:last-child", "Version 2 → 3", "$.c");
    }

    @Test
    void aGzipOfSeveralMembersIsReadWholeAndReplacesTheLastResultAtOnce(@TempDir Path folder) throws IOException {
        ByteArrayOutputStream members = new ByteArrayOutputStream();
        for (String record : List.of("{\"first\":1}\n", "{\"second\":1}\n")) {
            try (OutputStream member = new GZIPOutputStream(members)) {
                member.write(record.getBytes(UTF_8));
            }
        }
        browser.go("#/infer");
        browser.type(
                "#file",
                Files.writeString(folder.resolve("old.json"), "{\"old\":1}").toString());
        browser.awaitTexts("[role=treeitem] .text", "root", "old");
        browser.run("""
                const real = fetch;
                window.fetch = (...request) => new Promise((resolve) => (window.release = resolve))
                    .then(() => (window.fetch = real)(...request));""");
        browser.type(
                "#file",
                Files.write(folder.resolve("two.gz"), members.toByteArray()).toString());
        browser.awaitTexts(".result :has(> progress), [role=treeitem]", "Reading two.gz");
        browser.run("release()");
        browser.awaitTexts("[role=treeitem] .text, .result .notice", "root", "first", "second");
    }

    @Test
    void anAlertAboutASplitStreamLeadsToTheSourceAndItsTopics() {
        KafkaStreams.play(
                served.store,
                "events",
                0,
                1400,
                i -> i >= 1000 && i % 3 == 0 ? "broken" : "'type':'" + (i % 2 == 0 ? "view" : "buy") + "'",
                "split.by",
                "$.type");
        browser.go("#/");
        browser.click(".incident a", "Reject jump in events");
        browser.awaitText("main", "events, partition 2, offset 1002");
        browser.awaitTexts(".splits a", "events.buy", "events.view");
        browser.click("main a", "events");
        browser.awaitTexts(".tabs a", "Activity", "Incidents");
        browser.click(".splits a", "events.buy");
        browser.awaitTexts("[role=treeitem] .text", "root", "at", "app", "type");
        browser.awaitTexts(".splits a", "events");
    }

    @Test
    void aRefusedDraftKeepsItsWarning() {
        KafkaStreams.play(served.store, "noted", 0, 1, i -> "'a':1");
        browser.go("#/topic/noted?path=$.a");
        browser.click(".panel button", "Add notes");
        TopicNotes.of(served.store, "noted")
                .as("carl")
                .put(SchemaPath.parse("$.a"), new Note("theirs", List.of(), List.of()));
        browser.press("mine");
        browser.click(".panel button", "Save");
        browser.awaitRefusal(412);
        browser.awaitText(".panel [role=alert]", "carl", "theirs");

        browser.go("#/");
        browser.go("#/topic/noted?path=$.a");
        browser.awaitText(".panel [role=alert]", "carl", "theirs");
        browser.click(".panel button", "Replace their note");
        browser.awaitTexts(".panel .description", "mine");
    }

    @Test
    void searchTakesSeveralWordsATagAndAnOwner() {
        KafkaStreams.play(
                served.store, "people", 0, 1, i -> "'customer':{'email':'','phone':''},'shop':{'email':''},'pii':1");
        TopicNotes notes = TopicNotes.of(served.store, "people");
        notes.put(SchemaPath.root(), new Note("", List.of("checkout"), List.of()));
        notes.put(SchemaPath.parse("$.customer.phone"), new Note("", List.of(), List.of("pii")));
        notes.put(SchemaPath.parse("$.shop"), new Note("", List.of(), List.of("checkout")));
        browser.go("#/");
        browser.type("#search", "customer email");
        browser.awaitTexts(".hits a.path", "$.customer.email");
        Map.of("%23pii", "$.customer.phone", "@checkout", "people", "@checkout phone", "$.customer.phone")
                .forEach((query, hit) -> {
                    browser.go("#/search?q=" + query);
                    browser.awaitTexts(".hits a.path", hit);
                });
    }

    @Test
    void aCrawledTablesPartitionColumnIsInItsTreeAndInSearch() throws IOException {
        Examples.watch(served.store, "stock", "items.json", "{\"sku\":1}");
        KnownTable stock = new KnownTable(
                "stock",
                "/lake",
                Layout.parse("stock/_region"),
                "json",
                "",
                KnownTable.State.LIVE,
                KafkaStreams.START,
                "",
                "");
        TableDocument.TYPE.overwrite(served.store, TableDocument.NAME, Map.of(stock.id(), stock));
        browser.go("#/search?q=region");
        browser.click(".hits a", "$.region");
        browser.awaitText("[aria-selected=true]", "region", "partition");
        browser.awaitText(".panel", "A partition column");
        browser.go("#/catalog?q=stock");
        browser.awaitTexts("table.catalog td:nth-child(3)", "3");
    }

    @Test
    void onAPhoneAFieldOpensOverTheTreeAndItsNoteIsWrittenByKeyboardAlone() {
        KafkaStreams.play(served.store, "small", 0, 1, i -> "'a_rather_long_name_for_a_field':{'b':1}");
        String inSight = "const box = document.querySelector(arguments[0]).getBoundingClientRect();"
                + " return box.top >= 0 && box.bottom <= innerHeight + 1 && box.right <= innerWidth";
        browser.actAsPhone(true);
        try {
            for (String address : List.of(
                    "#/", addressOf("payments", AlertKind.CONFLICT), "#/topic/payments/activity", "#/topic/small")) {
                browser.go(address);
                assertThat(browser.run("return document.documentElement.scrollWidth <= innerWidth"))
                        .as(address)
                        .isEqualTo(true);
            }
            browser.type("#tree", Keys.END, Keys.ENTER);
            browser.awaitTexts(".sheet:focus h2", "$.a_rather_long_name_for_a_field.b");
            assertThat(browser.run(inSight, ".sheet")).isEqualTo(true);
            browser.press(Keys.TAB, Keys.TAB, Keys.ENTER, "Typed", Keys.TAB, "me");
            assertThat(browser.run(inSight, ".sheet .primary")).isEqualTo(true);
            browser.press(Keys.ENTER);
            browser.awaitTexts(".sheet .description, .sheet :focus", "Typed", "Edit notes");
            browser.press(Keys.ESCAPE);
            browser.awaitCount("#tree:focus, .sheet", 1);

            browser.click("[role=treeitem]", "app");
            browser.awaitTexts(".sheet h2", "$.app");
            browser.click(".sheet button", "Close");
            browser.awaitCount(".sheet", 0);
        } finally {
            browser.actAsPhone(false);
        }
    }

    @Test
    void tabGoesFromAFieldStraightToItsNotes() {
        browser.go("#/topic/payments");
        browser.type("#tree", Keys.END, Keys.TAB);
        browser.awaitTexts(".panel h2, .panel button:focus", "$.note", "Add notes");
    }

    @Test
    void anAccessibilityCheckerFindsNothingSerious() throws IOException {
        register(
                "checked",
                "{'name':'a','type':'int'},{'name':'b','type':'int'}",
                "{'name':'a','type':'long'},{'name':'c','type':'int'}");
        List<String> faults = new ArrayList<>();
        String incident = addressOf("payments", AlertKind.CONFLICT);
        String field = "#/topic/payments?path=$.amount";
        for (String address : List.of(
                "#/",
                "#/catalog",
                "#/search?q=amount",
                "#/infer",
                "#/topic/payments/activity",
                "#/topic/payments/history",
                "#/topic/payments/export",
                "#/subject/checked/diff",
                incident)) {
            browser.go(address);
            faults.addAll(browser.accessibilityFaults());
        }
        browser.click("#mute", "Mute");
        faults.addAll(browser.accessibilityFaults());
        try {
            for (boolean darkPhone : List.of(false, true)) {
                browser.preferDark(darkPhone);
                browser.actAsPhone(darkPhone);
                browser.go(field);
                browser.awaitCount(".chart", 1);
                browser.click(".panel button", "Add notes");
                faults.addAll(browser.accessibilityFaults());
            }
            browser.go(incident);
            faults.addAll(browser.accessibilityFaults());
        } finally {
            browser.preferDark(false);
            browser.actAsPhone(false);
        }
        assertThat(String.join("\n", faults)).isEmpty();

        browser.run("document.querySelector('main').append(document.createElement('input'))");
        assertThat(browser.accessibilityFaults()).as("with a fault planted").isNotEmpty();
    }
}
