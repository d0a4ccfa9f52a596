package dev.tidemark.store.zk;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidemark.schema.Kind;
import dev.tidemark.schema.Schema;
import dev.tidemark.settings.SettingException;
import dev.tidemark.settings.Settings;
import dev.tidemark.store.Document;
import dev.tidemark.store.SchemaStore;
import dev.tidemark.store.SchemaVersion;
import dev.tidemark.store.StoreDamagedException;
import dev.tidemark.store.StoreException;
import dev.tidemark.testkit.SchemaStoreContract;
import dev.tidemark.testkit.internal.FormatOneStore;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Random;
import java.util.logging.Logger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ZooKeeperStoreTest extends SchemaStoreContract {
    @RegisterExtension
    static final TestServer zk = new TestServer();

    @Override
    protected SchemaStore open() {
        return SchemaStore.open(zk.settings());
    }

    @Test
    void theCacheKeepsOnlyWhatFitsOfAThousandTopics() {
        Schema.Builder wide = Schema.builder();
        IntStream.range(0, 100).forEach(i -> wide.field("f" + i, Schema.empty(), true));
        Schema schema = wide.build();
        VersionCache cache = new VersionCache(1 << 20);
        IntStream.range(0, 1_000).forEach(i -> cache.put(7, version("t" + i, 1, schema)));

        assertThat(IntStream.range(0, 1_000)
                        .filter(i -> cache.get(7, "t" + i, 1).isPresent())
                        .count())
                .isBetween(10L, 100L);
        assertThat(cache.get(7, "t999", 1)).contains(version("t999", 1, schema));
        assertThat(cache.get(8, "t999", 1)).isEmpty();
    }

    @Test
    void opensAStoreOfFormatOne() throws Exception {
        // Each line is a node's path and, in base 64, its data.
        for (String line : Files.readAllLines(
                Path.of(getClass().getResource("/format-1.nodes").toURI()))) {
            String[] node = (line + " ").split(" ", -1);
            zk.put(node[0], Base64.getDecoder().decode(node[1]));
        }
        SchemaStore store = store();

        assertThat(store.topics()).containsExactly("Pages/\u00e9", "pages", "wide/t");
        assertThat(store.current("wide/t").orElseThrow().schema().fields()).hasSize(2_400);
        FormatOneStore.assertIsIn(store);
    }

    @Test
    void openingAndReadingCreateNothing() throws Exception {
        SchemaStore store = store();
        assertThat(store.topics()).isEmpty();
        assertThat(store.current("t")).isEmpty();
        assertThat(store.list("", "", 1)).isEmpty();
        assertThat(zk.client.checkExists().forPath(zk.root.replace("/schemas", "")))
                .isNull();
    }

    @Test
    void writesTheOriginalsLayoutAndBytes() throws Exception {
        Schema item = Schema.builder()
                .field("sku", Schema.of(Kind.INTEGER, Kind.STRING), true)
                .build();
        Schema schema = Schema.builder()
                .field("id", Schema.of(Kind.LONG), true)
                .field("items", Schema.builder().element(item).build(), true)
                .field("none", Schema.of(Kind.NULL), true)
                .field("tags", Schema.of(Kind.ARRAY), true)
                .field("big", Schema.of(Kind.DECIMAL), true)
                .field("by \"id\"", Schema.builder().mapValue(item).build(), true)
                .field("\ud800", Schema.of(Kind.INTEGER), true)
                .field("\ud801", Schema.of(Kind.INTEGER), true)
                .build();
        SchemaStore store = store();
        store.append(version("pages", 1));
        store.append(version("pages", 2, schema));
        store.append(version("a/b", 1));
        store.append(version("_tidemark", 1));

        String bare = """
                {"id":"long","items":[{"sku":"string"}],"none":"string","tags":["string"],\
                "big":"decimal(38,0)","by \\"id\\"":{},"?":"integer"}""";
        assertThat(zk.children("")).containsExactly("_tidemark", "pages");
        assertThat(zk.children("/pages"))
                .containsExactly("current", "pages_2026-01-05-10:00:01.000", "pages_2026-01-05-10:00:02.000");
        assertThat(zk.text("/pages/pages_2026-01-05-10:00:01.000")).isEqualTo("{\"f1\":\"long\"}");
        assertThat(zk.text("/pages/pages_2026-01-05-10:00:02.000")).isEqualTo(bare);
        assertThat(zk.text("/pages/current")).isEqualTo(bare);
        assertThat(zk.client.checkExists().forPath(zk.root + "/pages/current").getMzxid())
                .isEqualTo(zk.client
                        .checkExists()
                        .forPath(zk.root + "/_tidemark/topics/pages")
                        .getMzxid());
    }

    @Test
    void aSchemaPastTheNodeLimitIsKeptWholeAndItsBareCopyIsCut() throws Exception {
        Schema.Builder builder = Schema.builder();
        Random random = new Random(1);
        for (int i = 0; i < 60_000; i++) {
            builder.field(
                    Long.toHexString(random.nextLong()) + Long.toHexString(random.nextLong()),
                    Schema.of(Kind.LONG),
                    true);
        }
        Schema wide = builder.build();
        Schema inner = Schema.builder()
                .field("wide", Schema.builder().element(wide).build(), true)
                .build();
        SchemaVersion nested =
                version("t", 2, Schema.builder().field("a", inner, true).build());
        List<String> warnings = new ArrayList<>();
        Logger log = Logger.getLogger(ZooKeeperStore.class.getName());
        log.setFilter(entry -> !warnings.add(entry.getMessage()));
        SchemaStore store = store();
        try {
            store.append(version("t", 1, wide));
            assertThat(zk.text("/t/current"))
                    .hasSizeBetween(480_000, 490_000)
                    .startsWith("{\"" + wide.fields().get(0).name())
                    .endsWith("\"long\"}");
            store.append(nested);
        } finally {
            log.setFilter(null);
        }

        assertThat(zk.text("/t/current")).isEqualTo("{\"a\":{\"wide\":[{}]}}");
        assertThat(store().current("t").orElseThrow().equals(nested)).isTrue();
        assertThat(zk.children(
                        "/_tidemark/chunks/" + zk.children("/_tidemark/chunks").get(0)))
                .hasSizeGreaterThan(2);
        assertThat(warnings).hasSize(2).last().asString().contains("Version 2 of topic \"t\"", "top 2 levels");
    }

    @Test
    void replacedChunksAreRemovedAndAMissingOneIsNamed() throws Exception {
        byte[] large = new byte[600_000];
        new Random(1).nextBytes(large);
        SchemaStore store = store();
        long revision = store.write("d", large, store.write("d", large, Document.ABSENT));
        assertThat(zk.children("/_tidemark/chunks")).containsExactly(Long.toString(revision));

        zk.delete("/_tidemark/chunks/" + revision + "/1");
        assertThatThrownBy(() -> store.read("d"))
                .isExactlyInstanceOf(StoreDamagedException.class)
                .hasMessageEndingWith(revision + "/1 is missing");

        store.delete("d", revision);
        assertThat(zk.children("/_tidemark/chunks")).isEmpty();
        assertThat(zk.children("/_tidemark/pending")).isEmpty();
    }

    @Test
    void aPurgeRemovesWhatCrashesAndRepairsHaveLeftOfSomeDocuments() throws Exception {
        byte[] large = new byte[300_000];
        new Random(1).nextBytes(large);
        SchemaStore store = store();
        store.write("r/damaged", large, Document.ABSENT);
        store.repairs().orElseThrow().setAside("r/damaged");
        store.write("s/damaged", new byte[1], Document.ABSENT);
        store.repairs().orElseThrow().setAside("s/damaged");
        // Killed processes have left replaced content, and two uploads whose sessions have yet to expire.
        for (String entry : List.of("1", "2", "3")) {
            zk.put("/_tidemark/chunks/" + entry + "/0", "text");
        }
        zk.put("/_tidemark/pending/1", "");
        zk.put("/_tidemark/pending/2", zk.root + "/_tidemark/documents/5/r:new");
        zk.put("/_tidemark/pending/2/uploader", "");
        zk.put("/_tidemark/pending/3", zk.root + "/_tidemark/documents/5/s:new");
        zk.put("/_tidemark/pending/3/uploader", "");

        store.purge("r/");

        assertThat(zk.children("/_tidemark/chunks")).containsExactly("3");
        assertThat(zk.children("/_tidemark/damaged")).singleElement().asString().endsWith("s:damaged");
    }

    @ParameterizedTest
    @CsvSource({"/_tidemark", "/_tidemark/topics/t", "/_tidemark/topics/t/1", "/_tidemark/documents/36/d"})
    void damageAndANewerFormatAreErrorsThatNameTheNode(String path) throws Exception {
        store().append(version("t", 1));
        store().write("d", new byte[1], Document.ABSENT);
        for (String[] fault : new String[][] {{"{\"format\":2}", "has format 2"}, {"", "it is empty"}}) {
            zk.put(path, fault[0]);
            SchemaStore store = store();
            assertThatThrownBy(() -> {
                        store.current("t");
                        store.read("d");
                    })
                    .isExactlyInstanceOf(
                            fault[1].contains("format 2") ? StoreException.class : StoreDamagedException.class)
                    .hasMessageContainingAll(zk.root + path + ":", fault[1]);
        }
    }

    @Test
    void aStoreThatVanishesIsNotEmpty() throws Exception {
        SchemaStore store = store();
        store.append(version("t", 1));
        zk.delete("");

        assertThatThrownBy(() -> store.current("t")).hasMessageEndingWith("/_tidemark is missing");
    }

    @Test
    void aDigestKeepsOthersOut() {
        Settings owner = zk.settings().with("store.zk.digest", "tidemark:open-sesame");
        try (SchemaStore store = SchemaStore.open(owner);
                SchemaStore wrong = SchemaStore.open(owner.with("store.zk.digest", "tidemark:mistyped"))) {
            store.append(version("t", 1));
            assertThat(store.current("t")).contains(version("t", 1));

            for (SchemaStore other : List.of(store(), wrong)) {
                assertThatThrownBy(() -> other.current("t"))
                        .isExactlyInstanceOf(StoreException.class)
                        .hasMessageContaining("store.zk.digest")
                        .hasMessageNotContaining("mistyped");
            }
            assertThatThrownBy(() -> zk.text("/t/current")).hasMessageContaining("NoAuth");
        }
        assertThat(owner.redact("as tidemark:open-sesame")).isEqualTo("as [hidden]");
    }

    @Test
    void aWorldReadableStoreCanBeReadButNotWrittenByOthers() throws Exception {
        try (SchemaStore store = SchemaStore.open(
                zk.settings().with("store.zk.digest", "a:b").with("store.zk.world.readable", "true"))) {
            store.append(version("t", 1));
        }

        assertThat(zk.text("/t/current")).isEqualTo("{\"f1\":\"long\"}");
        assertThat(store().current("t")).contains(version("t", 1));
        assertThatThrownBy(() -> store().append(version("t", 2))).hasMessageContaining("refused to write");
    }

    @Test
    void aChrootIsPartOfTheRoot() {
        String connect = zk.server.getConnectString() + zk.root.replace("/schemas", "");
        try (SchemaStore store =
                SchemaStore.open(zk.settings().with("store.zk.connect", connect).with("store.zk.root", "schemas/"))) {
            store.write("d", "1".getBytes(UTF_8), Document.ABSENT);
        }
        assertThat(store().list("", "", 5)).containsExactly("d");
    }

    @ParameterizedTest
    @CsvSource({
        "store.zk.connect, ''",
        "store.zk.connect, '127.0.0.1:port'",
        "store.zk.connect, /path",
        "store.zk.root, ''",
        "store.zk.root, /a//b",
        "store.zk.timezone, Mars/Olympus",
        "store.zk.digest, open-sesame"
    })
    void aWrongSettingIsNamed(String key, String value) {
        assertThatThrownBy(() -> SchemaStore.open(zk.settings().with(key, value)))
                .isInstanceOf(SettingException.class)
                .hasMessageContaining(key)
                .hasMessageNotContaining("sesame");
    }
}
