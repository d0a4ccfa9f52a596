package dev.tidemark.monitor;

import static dev.tidemark.monitor.VersionRebuilder.ifSound;

import dev.tidemark.json.JsonDocument;
import dev.tidemark.lake.TableDocument;
import dev.tidemark.monitor.internal.state.AlertLog;
import dev.tidemark.monitor.internal.state.Cursor;
import dev.tidemark.monitor.internal.state.StoredCounts;
import dev.tidemark.monitor.internal.state.VersionCounts;
import dev.tidemark.note.TopicNotes;
import dev.tidemark.store.Document;
import dev.tidemark.store.Documents;
import dev.tidemark.store.SchemaStore;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Knows, for each kind of document, how to tell that it is damaged, and what can take its place. */
final class DocumentRemedies {
    /**
     * How a damaged document is replaced, after it has been moved out of the way.
     *
     * @param dependants other documents that are useless without the damaged document, and are set aside too
     */
    record Remedy(String words, List<String> dependants, Runnable rebuild) {
        Remedy(String words, Runnable rebuild) {
            this(words, List.of(), rebuild);
        }

        static Remedy lost(String words) {
            return new Remedy(words, () -> {});
        }
    }

    private final MonitorContext context;
    private final SchemaStore store;

    DocumentRemedies(MonitorContext context) {
        this.context = context;
        this.store = context.store();
    }

    private static String kindOf(String name) {
        return name.split("/", 2)[0];
    }

    /** Returns a name without its first {@code parts} segments. The rest is a topic, which may contain slashes. */
    private static String after(int parts, String name) {
        String[] split = name.split("/", parts + 1);
        return split[split.length - 1];
    }

    /** Throws a {@link dev.tidemark.store.StoreDamagedException} for content that its reader would refuse. */
    void check(String name, Document document) {
        switch (kindOf(name)) {
            case "counts" -> StoredCounts.total(store, after(1, name));
            case "commits" -> StreamFeed.storedPositions(store, after(1, name));
            case "cursors", "alert-cursors" -> Cursor.TYPE.decode(name, document);
            case "alerts" -> AlertState.of(after(1, name), Optional.of(document), context.alerts(), context.rules());
            case "notes" -> TopicNotes.of(store, after(1, name)).read();
            case "registry" -> checkLines(name, document);
            default -> checkJson(name, document);
        }
    }

    private static void checkJson(String name, Document document) {
        JsonDocument.parse(name, document.content(), json -> json);
    }

    private static void checkLines(String name, Document document) {
        byte[] content = document.content();
        for (int start = 0, end = 0; end <= content.length && start < content.length; end++) {
            if (end == content.length || content[end] == '\n') {
                JsonDocument.parse(name, Arrays.copyOfRange(content, start, end), json -> json);
                start = end + 1;
            }
        }
    }

    /**
     * Returns the remedy for a damaged document. There is none if the store would give wrong answers without the
     * document, or if it belongs to a plug-in.
     */
    Optional<Remedy> of(String name) {
        return Optional.ofNullable(
                switch (kindOf(name)) {
                    case "counts" -> counts(after(1, name));
                    case "cursors", "alert-cursors" ->
                        new Remedy(
                                "the publisher gets all of this topic's again, from the first",
                                () -> Cursor.TYPE.createIfAbsent(store, name, new Cursor(0, null, null, null)));
                    case "alerts" ->
                        new Remedy(
                                "open incidents, and what the alerts had learned of the topic, are lost",
                                () -> restartAlerts(after(1, name)));
                    case "alert-log" -> new Remedy("this alert is lost", () -> create(name, AlertLog.lost()));
                    case "version-counts" -> versionCounts(after(2, name), Integer.parseInt(name.split("/", 3)[1]));
                    case "witnesses" -> Remedy.lost("blame no longer names the records that made this version");
                    case "pending" -> Remedy.lost("changes that were held back must be seen again");
                    case "replay" -> Remedy.lost("a record that is read again can bring a reverted change back");
                    case "notes" -> Remedy.lost("the topic's notes are lost");
                    case "landed" -> Remedy.lost("the catalog counts the table's rows and rescued values from nothing");
                    case "commits" -> positions(name, after(1, name));
                    case "positions" -> positions(name, after(2, name));
                    case "files" -> Remedy.lost("the files whose places it held are read and counted again");
                    case "derived-topics" -> Remedy.lost("each topic of the split is listed again at its next record");
                    case "spark-warm-up" ->
                        Remedy.lost("what a Spark job had read of this topic, and not yet stored, is lost");
                    case "id" ->
                        Remedy.lost("the store gets a new id, and with it a new consumer group and Spark checkpoint");
                    case "crawl" -> name.equals(TableDocument.NAME) ? null : crawlState(name);
                    default -> null;
                });
    }

    private void create(String name, byte[] content) {
        Documents.tryWrite(store, name, content, Document.ABSENT);
    }

    private Remedy versionCounts(String topic, int version) {
        return ifSound(() -> VersionCounts.findCopy(store, topic, version))
                .map(copy -> new Remedy(
                        "they are restored from a second copy, and nothing is lost", () -> copy.write(store, topic)))
                .orElse(Remedy.lost("this version is shown without counts"));
    }

    private Remedy counts(String topic) {
        int latest = ifSound(() -> store.current(topic))
                .map(version -> version.number())
                .orElse(0);
        return IntStream.iterate(latest, number -> number > 0, number -> number - 1)
                .mapToObj(number -> ifSound(() -> VersionCounts.find(store, topic, number)))
                .flatMap(Optional::stream)
                .findFirst()
                .map(copy -> new Remedy(
                        "the counts go back to those of version " + copy.version() + ", and later ones are lost",
                        () -> StoredCounts.firstTotal(copy).tryWriteTotal(store, topic)))
                .orElse(Remedy.lost("the counts start from nothing"));
    }

    /** A stream's positions are of one moment, so none of their documents can stay without the others. */
    private Remedy positions(String name, String stream) {
        List<String> others = Stream.concat(
                        Stream.of(StoredCommitLog.name(stream)), StoredCommitLog.shardNames(stream).stream())
                .filter(other -> !other.equals(name) && isPresent(other))
                .toList();
        return new Remedy(
                "Kafka is read on from the group's offsets, and files are read and counted again; records that were not in a version yet are lost",
                others,
                () -> {});
    }

    private boolean isPresent(String name) {
        return store.list(name, "", 1).contains(name);
    }

    /** The crawl state of a root folder is a log that must be complete, so one damaged entry discards all entries. */
    private Remedy crawlState(String name) {
        List<String> others = Documents.names(store, name.substring(0, name.lastIndexOf('/') + 1)).stream()
                .filter(other -> !other.equals(name))
                .toList();
        return new Remedy("the next crawl of this root reads and counts every file again", others, () -> {});
    }

    /**
     * Resets a topic's alert state. Receivers identify an alert by its number, so numbering continues after the highest
     * number found in an archived alert or a cursor.
     */
    private void restartAlerts(String topic) {
        int last = 0;
        for (String name : Documents.names(store, "alert-")) {
            if (after(2, name).equals(topic)) {
                last = Math.max(
                        last,
                        kindOf(name).equals("alert-log")
                                ? Integer.parseInt(name.split("/", 3)[1])
                                : ifSound(() -> Cursor.TYPE.find(store, name))
                                        .map(Cursor::delivered)
                                        .orElse(0));
            }
        }
        List<String> archived = Documents.names(store, "alert-log/");
        IntStream.rangeClosed(1, last)
                .mapToObj(sequence -> AlertLog.name(topic, sequence))
                .filter(name -> Collections.binarySearch(archived, name) < 0)
                .forEach(name -> create(name, AlertLog.lost()));
        AlertState.restart(topic, last, context);
    }
}
