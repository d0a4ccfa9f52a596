package dev.tidemark.store.file;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import dev.tidemark.settings.Settings;
import dev.tidemark.store.Document;
import dev.tidemark.store.SchemaStore;
import dev.tidemark.store.SchemaVersion;
import dev.tidemark.store.StoreDamagedException;
import dev.tidemark.store.StoreException;
import dev.tidemark.testkit.SchemaStoreContract;
import dev.tidemark.testkit.internal.FormatOneStore;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

class FileStoreTest extends SchemaStoreContract {
    private static final byte[] CONTENT = "{\"version\":2}".getBytes(UTF_8);

    @TempDir
    Path temp;

    private Path folder;

    @BeforeEach
    void chooseAMissingFolder() {
        folder = temp.resolve("new").resolve("store");
    }

    @Override
    protected SchemaStore open() {
        return SchemaStore.open(Settings.defaults().with("store.file.dir", folder.toString()));
    }

    @Test
    void aPurgeRemovesWhatCrashesAndRepairsHaveLeftOfSomeDocuments() throws IOException {
        SchemaStore store = store();
        byte[] secret = "secret".getBytes(UTF_8);
        long revision = store.write("r/deleted", secret, Document.ABSENT);
        Path file = folder.resolve("documents").resolve(FileNames.of("r/deleted") + ".json");
        byte[] bytes = Files.readAllBytes(file);
        store.delete("r/deleted", revision);
        for (String name : List.of("r/damaged", "r_/damaged")) {
            store.write(name, name.startsWith("r/") ? secret : CONTENT, Document.ABSENT);
            store.repairs().orElseThrow().setAside(name);
        }
        store.write("r/kept", CONTENT, Document.ABSENT);
        store.write("r_/kept", CONTENT, Document.ABSENT);
        // What a kill leaves within a delete, and within a write.
        Files.write(file, bytes);
        Files.write(folder.resolve("locks/7.tmp"), bytes);
        assertThat(filesWith("secret")).hasSize(3);

        store.purge("r/");

        assertThat(filesWith("secret")).isEmpty();
        assertThat(filesWith("\"version\":2")).hasSize(3);
    }

    private List<Path> filesWith(String text) throws IOException {
        List<Path> found = new ArrayList<>();
        try (Stream<Path> files = Files.walk(folder)) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                if (Files.readString(file).contains(text)) {
                    found.add(file);
                }
            }
        }
        return found;
    }

    @Test
    void opensAStoreOfFormatOne() throws URISyntaxException {
        SchemaStore store = FileStore.open(
                Path.of(FileStoreTest.class.getResource("/format-1").toURI()));

        assertThat(store.topics()).containsExactly("Pages/\u00e9", "pages");
        FormatOneStore.assertIsIn(store);
    }

    @Test
    void aStoreOfFormatOneGrowsAndThenRefusesEarlierReleases() throws IOException, URISyntaxException {
        Path fixture = Path.of(FileStoreTest.class.getResource("/format-1").toURI());
        Files.createDirectories(temp.resolve("new"));
        try (Stream<Path> files = Files.walk(fixture)) {
            for (Path file : files.toList()) {
                Files.copy(file, folder.resolve(fixture.relativize(file).toString()));
            }
        }
        SchemaStore store = store();
        List<SchemaVersion> history = new ArrayList<>(store.versions("pages"));
        assertThat(folder.resolve("store.json")).content().startsWith("{\"format\":1,");

        IntStream.rangeClosed(3, 12).forEach(n -> history.add(version("pages", n, VersionDeltaTest.wide(100 + n))));
        history.stream().skip(2).forEach(store::append);
        store.write("d", CONTENT, Document.ABSENT);

        assertThat(store().versions("pages")).isEqualTo(history);
        assertThat(store().list("", "", 5)).hasSize(3);
        assertThat(folder.resolve("store.json")).content().startsWith("{\"format\":2,");
    }

    @Test
    void aWriterThatHoldsOneNameDoesNotHoldUpAnother() {
        SchemaStore store = filled();

        StoreFolder.open(folder)
                .write(
                        folder.resolve("topics/pages"),
                        files -> assertThat(CompletableFuture.runAsync(() -> {
                                    store.append(version("other", 1));
                                    store.write("d", CONTENT, Document.ABSENT);
                                }))
                                .succeedsWithin(Duration.ofSeconds(60)));
    }

    @Test
    void openingAndReadingCreateNothing() {
        readAll(store());
        assertThat(temp).isEmptyDirectory();
    }

    @Test
    void aFileIsNotAStore() throws IOException {
        Path file = Files.writeString(temp.resolve("new"), "");
        for (Path path : List.of(file, folder)) {
            assertThatThrownBy(() -> FileStore.open(path))
                    .isExactlyInstanceOf(StoreException.class)
                    .hasMessageEndingWith(file + " is not a folder");
        }
    }

    @Test
    @DisabledOnOs(OS.WINDOWS)
    void readsAReadOnlyFolderAndRefusesAnUnreadableOne() throws IOException {
        List<Object> expected = readAll(filled());
        try {
            Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("r-x------"));
            assumeFalse(Files.isWritable(folder), "permissions do not bind this user");
            assertThat(readAll(store())).isEqualTo(expected);
            assertThatThrownBy(() -> store().append(version("pages", 4)))
                    .isExactlyInstanceOf(StoreException.class)
                    .hasMessageContaining("permission denied");

            Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("---------"));
            assertThatThrownBy(this::open).hasMessageContainingAll(folder.toString(), "permission denied");
        } finally {
            Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwx------"));
        }
    }

    @Test
    void anyDamageToAnyFileIsAnErrorThatNamesIt() throws IOException {
        List<Object> expected = readAll(filled());
        List<Path> files = dataFiles();
        assertThat(files).hasSize(10);
        for (Path file : files) {
            byte[] whole = Files.readAllBytes(file);
            for (int at = 0; at < whole.length; at += 7) {
                byte[] flipped = whole.clone();
                flipped[at] ^= 1;
                Files.write(file, flipped);
                assertDamaged(file);
                Files.write(file, Arrays.copyOf(whole, at));
                assertDamaged(file);
            }
            Files.delete(file);
            if (file.endsWith("store.json")) {
                // The whole store may be gone, as on a lost mount.
                assertThatThrownBy(() -> FileStore.open(folder)).hasMessageContaining(file + " is missing");
            } else {
                assertDamaged(file);
            }
            Files.write(file, whole);
        }
        assertThat(readAll(store())).isEqualTo(expected);
    }

    @Test
    void aNewerFormatInAnyFileIsRefusedByName() throws IOException {
        filled();
        for (Path file : dataFiles()) {
            String whole = Files.readString(file);
            Files.writeString(file, "{\"format\":3}");
            assertThatThrownBy(() -> readAll(store())).hasMessageContainingAll(file.toString(), "has format 3");
            Files.writeString(file, whole);
        }
    }

    @Test
    void anOldHeadOrAMisplacedVersionIsAnError() throws IOException {
        Path topic = folder.resolve("topics/pages");
        SchemaStore store = store();
        store.append(version("pages", 1));
        String old = Files.readString(topic.resolve("head.json"));
        store.append(version("pages", 2));
        store.append(version("pages", 3));

        Files.writeString(topic.resolve("000002.json"), Files.readString(topic.resolve("000001.json")));
        assertDamaged(topic.resolve("000002.json"));
        Files.writeString(topic.resolve("head.json"), old);
        assertDamaged(topic.resolve("head.json"));
    }

    @Test
    void aStoreThatVanishesIsNotEmpty() throws IOException {
        SchemaStore store = filled();
        Files.move(folder, temp.resolve("elsewhere"));

        assertThatThrownBy(store::topics).hasMessageContaining("store.json is missing");
        assertThatThrownBy(() -> store.append(version("t", 1))).hasMessageContaining("store.json is missing");
    }

    @Test
    void whatACrashLeavesIsIgnoredAndOverwritten() throws IOException {
        List<Object> expected = readAll(filled());
        Files.createDirectory(folder.resolve("topics/other"));
        for (String left : List.of(
                "locks/topics.tmp",
                "locks/documents.tmp",
                "topics/pages/000004.json",
                "topics/other/000001.json",
                "topics/other/head.json",
                "documents/id.json")) {
            Files.writeString(folder.resolve(left), "{\"format\":1,\"ty");
        }

        SchemaStore store = store();
        assertThat(readAll(store)).isEqualTo(expected);
        assertThat(store.read("id")).isEmpty();
        store.append(version("pages", 4));
        store.append(version("other", 1));
        store.write("id", CONTENT, Document.ABSENT);
        assertThat(store.current("pages")).contains(version("pages", 4));
        assertThat(store.current("other")).contains(version("other", 1));
        assertThat(Files.readAllLines(folder.resolve("documents/id.json")))
                .last()
                .isEqualTo("{\"version\":2}");
    }

    @Test
    void fileNamesDifferWhereCaseAndAccentsDoNotCount() {
        List<String> names = Stream.of(
                        "pages", "Pages", "con", "nul.x", "com1", "a.", "a", "..", "\u00e9", "e\u0301", "x".repeat(999))
                .map(FileNames::of)
                .toList();

        assertThat(names)
                .doesNotHaveDuplicates()
                .allMatch(name -> name.matches("pages|a|[a-z0-9_]{1,48}~[0-9a-f]{32}"));
    }

    @Test
    void listingHoldsWhilePagesSplitAndEmpty() {
        SchemaStore store = store();
        List<String> steady = List.of("a", "z");
        steady.forEach(name -> store.write(name, CONTENT, Document.ABSENT));
        CompletableFuture<Void> writer = CompletableFuture.runAsync(() -> {
            List<String> names = new ArrayList<>(
                    IntStream.range(0, 600).mapToObj(i -> "n" + i).toList());
            Collections.shuffle(names, new Random(1));
            TreeMap<String, Long> revisions = new TreeMap<>();
            names.forEach(name -> revisions.put(name, store.write(name, CONTENT, Document.ABSENT)));
            assertThat(store.list("n", "", 1_000)).containsExactlyElementsOf(revisions.keySet());
            assertThat(store.list("n", "n2", 300))
                    .isEqualTo(revisions.tailMap("n2", false).keySet().stream()
                            .limit(300)
                            .toList());
            assertThat(folder.resolve("index/documents").toFile().list()).hasSizeGreaterThan(3);
            revisions.forEach(store::delete);
        });
        while (!writer.isDone()) {
            assertThat(store.list("", "", 1_000))
                    .isSorted()
                    .doesNotHaveDuplicates()
                    .containsAll(steady);
            assertThat(store.read("z")).isPresent();
        }
        writer.join();

        assertThat(store.list("", "", 1_000)).isEqualTo(steady);
        assertThat(folder.resolve("index/documents").toFile().list()).hasSize(3);
        assertThat(folder.resolve("documents").toFile().list()).hasSize(2);
    }

    private SchemaStore filled() {
        SchemaStore store = store();
        IntStream.rangeClosed(1, 3).forEach(n -> store.append(version("pages", n)));
        store.write("cursors/FILE/pages", CONTENT, Document.ABSENT);
        return store;
    }

    private List<Path> dataFiles() throws IOException {
        try (Stream<Path> files = Files.walk(folder)) {
            return files.filter(file -> file.toString().endsWith(".json")).toList();
        }
    }

    private void assertDamaged(Path file) {
        assertThatThrownBy(() -> readAll(FileStore.open(folder)))
                .isExactlyInstanceOf(StoreDamagedException.class)
                .hasMessageContaining(file.toString());
    }

    private static List<Object> readAll(SchemaStore store) {
        List<Object> all = new ArrayList<>();
        store.topics().forEach(topic -> all.addAll(store.versions(topic)));
        store.list("", "", 100)
                .forEach(name -> all.add(store.read(name).orElseThrow().revision()));
        return all;
    }
}
