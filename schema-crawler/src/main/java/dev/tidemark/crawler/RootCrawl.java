package dev.tidemark.crawler;

import static java.util.Objects.requireNonNull;

import dev.tidemark.concurrent.Threads;
import dev.tidemark.counts.Limit;
import dev.tidemark.counts.Rules;
import dev.tidemark.format.FileFormat;
import dev.tidemark.format.FileFormats;
import dev.tidemark.format.StorageKeys;
import dev.tidemark.fs.Locations;
import dev.tidemark.fs.Volume;
import dev.tidemark.lake.KnownTable;
import dev.tidemark.lake.Layout;
import dev.tidemark.profile.ExtractorFactory;
import dev.tidemark.profile.Misreading;
import dev.tidemark.profile.Profile;
import dev.tidemark.profile.ProfileSum;
import dev.tidemark.profile.ReadOptions;
import dev.tidemark.settings.Setting;
import dev.tidemark.settings.SettingException;
import dev.tidemark.settings.Settings;
import dev.tidemark.store.StoreException;
import dev.tidemark.text.JsonText;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiPredicate;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Reads the new files of one format under one root, and groups their folders into tables. Each format has its own
 * journal and grouping, so no table has two formats, and the files of one never change the tables of another. It changes
 * nothing in the store but that journal.
 */
final class RootCrawl {
    private static final int REMOTE_LIST_THREADS = 16;

    final List<FoundTable> tables = new ArrayList<>();
    final List<String> otherFiles = new ArrayList<>();
    final List<String> brokenFiles = new ArrayList<>();
    final List<String> warnings = new ArrayList<>();
    long filesRead;

    private final CrawlContext context;
    private final String location;
    private final FileFormat format;
    private final Listing listing;
    private final CrawlJournal journal;
    /** The folders whose files may hold records that this crawl could not read. */
    private final Set<String> inDoubt = new HashSet<>();

    private RootCrawl(CrawlContext context, String location, FileFormat format, Listing listing, CrawlJournal journal) {
        this.format = format;
        this.context = context;
        this.location = location;
        this.listing = listing;
        this.journal = journal;
    }

    /**
     * Lists a root, reads what is new and groups it, JSON first. After a stop, it has only saved its progress.
     *
     * @throws IOException if the root cannot be listed at all
     */
    static List<RootCrawl> run(
            CrawlContext context, String location, Collection<KnownTable> known, BiPredicate<String, String> excluded)
            throws IOException, InterruptedException {
        int namedLevels = namedLevels(location, context.settings());
        Volume volume = context.engine().volume(location);
        int threads = context.settings()
                .find(CrawlSettings.LIST_THREADS)
                .orElse(
                        Locations.isRemote(location)
                                ? REMOTE_LIST_THREADS
                                : Runtime.getRuntime().availableProcessors());
        // Load the journal while listing. When no file is new, these two steps are nearly all of the crawl's time.
        CompletableFuture<CrawlJournal> journal = CompletableFuture.supplyAsync(
                () -> new CrawlJournal(context.store(), location, FileFormats.JSON.name()),
                work -> Threads.daemons("tidemark-journal").newThread(work).start());
        Listing listing = Listing.of(volume, location, excluded, threads, context.control()::isStopped);
        listing.failures.forEach((path, reason) -> context.report()
                .gap(JsonText.printable(Locations.child(location, path)) + " cannot be listed: " + reason));
        RootCrawl json = new RootCrawl(context, location, FileFormats.JSON, listing, Tasks.result(journal));
        listing.otherFiles.forEach(path -> json.otherFiles.add(json.locate(path)));
        List<RootCrawl> crawls = new ArrayList<>(List.of(json));
        json.readAndGroup(volume, namedLevels);
        listing.leaveOutTableAround();
        json.warnings.addAll(listing.tableFolders.values());
        for (FileFormat format : otherFormats(known, location, listing)) {
            RootCrawl crawl = new RootCrawl(
                    context, location, format, listing, new CrawlJournal(context.store(), location, format.name()));
            crawl.readAndGroup(volume, namedLevels);
            crawls.add(crawl);
        }
        return crawls;
    }

    /** Returns the formats besides JSON that a root has, or has had a table of. Without its plug-in, a table is left as it is. */
    private static List<FileFormat> otherFormats(Collection<KnownTable> known, String location, Listing listing) {
        Set<String> names = new TreeSet<>(listing.formats());
        known.stream().filter(table -> table.root().equals(location)).forEach(table -> names.add(table.format()));
        names.remove(FileFormats.JSON.name());
        return names.stream().flatMap(name -> FileFormats.named(name).stream()).toList();
    }

    /** Returns how many levels below a root its tables lie, or -1 if that is not set. */
    static int namedLevels(String root, Settings settings) {
        Integer level = settings.find(CrawlSettings.TABLE_LEVEL).orElse(null);
        if (level == null) {
            return -1;
        }
        // Glue counts from the bucket, so that its configuration means the same here.
        int ofRoot = root.matches("(?s)s3[an]?://.*") ? root.split("/+", -1).length - 1 : 1;
        if (level < ofRoot) {
            throw new SettingException(settings.place(CrawlSettings.TABLE_LEVEL.key()) + " is " + level + ", but "
                    + JsonText.printable(root) + " is at level " + ofRoot + ", counted from its bucket");
        }
        return level - ofRoot;
    }

    private void readAndGroup(Volume volume, int namedLevels) {
        if (context.control().isStopped()) {
            return;
        }
        journal.readWith(readOptions(context.settings()));
        IncrementalRead reading = new IncrementalRead(context, journal, location, format.name());
        reading.run(volume, listing, namedLevels);
        inDoubt.addAll(reading.inDoubt);
        filesRead =
                reading.filesRead.values().stream().mapToLong(Long::longValue).sum();
        if (!context.control().isStopped()) {
            journal.forgetUnusedStorages();
            noteUnsoundFiles();
            group(
                    namedLevels,
                    reading.filesRead,
                    new MisreadFolders(location, format.name(), listing, journal, reading.inDoubt, context.settings()));
        }
    }

    /** Encodes the non-default settings that affect a file's profile, so that a change to them can be detected. */
    private String readOptions(Settings settings) {
        Map<String, Object> chosen = new TreeMap<>();
        Stream.of(
                        format.settings().stream(),
                        Stream.<Setting<?>>of(
                                ReadOptions.RECORDS,
                                ReadOptions.ENCODING,
                                ReadOptions.SAMPLE_RATIO,
                                ExtractorFactory.TYPE),
                        Arrays.stream(Limit.values()).<Setting<?>>map(Limit::setting))
                .flatMap(Function.identity())
                .filter(setting ->
                        !settings.find(setting).equals(Settings.defaults().find(setting)))
                .forEach(setting -> chosen.put(setting.key(), settings.get(setting)));
        settings.find(FileFormats.CHOSEN).ifPresent(other -> chosen.put(FileFormats.CHOSEN.key(), other.name()));
        settings.family(Rules.HINT).forEach((path, type) -> chosen.put("hint." + path, type));
        return chosen.toString();
    }

    /**
     * Reports damaged files on every crawl, even if they were not read again, so that a rerun does not hide them. Hands
     * each file that has turned out to be of another format to the crawl of that.
     */
    private void noteUnsoundFiles() {
        Set<String> reported = new HashSet<>(context.report().summary().gaps());
        Map<String, Map<String, String>> identified = new HashMap<>();
        for (Listing.Folder listed : listing.folders(format.name())) {
            KnownFolder folder = journal.folders().get(listed.path());
            if (folder == null || folder.unsound().isEmpty()) {
                continue;
            }
            Map<String, String> storages = folder.storagesByName();
            folder.unsound().forEach((name, verdict) -> {
                String file = locate(Locations.child(listed.path(), name));
                String itsFormat = Optional.ofNullable(journal.storages().get(storages.getOrDefault(name, "")))
                        .map(storage -> storage.facts().get(StorageKeys.FORMAT))
                        .orElse("");
                if (!itsFormat.isEmpty()) {
                    identified
                            .computeIfAbsent(listed.path(), unused -> new HashMap<>())
                            .put(name, itsFormat);
                } else if (verdict.content() == FileContent.OTHER_FORMAT) {
                    otherFiles.add(file);
                } else if (verdict.content() == FileContent.BROKEN) {
                    brokenFiles.add(file);
                    inDoubt.add(listed.path());
                }
                if (!verdict.gap().isEmpty() && !reported.contains(verdict.gap())) {
                    context.report().gap(verdict.gap());
                }
            });
        }
        listing.reassign(identified);
    }

    private void group(int namedLevels, Map<String, Long> filesReadByDataSet, MisreadFolders obstacles) {
        Map<String, List<String>> folders = new TreeMap<>();
        Map<String, Long> files = new HashMap<>();
        journal.folders().all().forEach((path, folder) -> {
            long count = folder.filesWithRecords();
            if (count > 0) {
                folders.computeIfAbsent(folder.dataSet(), unused -> new ArrayList<>())
                        .add(path);
                files.merge(folder.dataSet(), count, Long::sum);
            }
        });
        SchemaSimilarity similarity = SchemaSimilarity.of(context.settings());
        String options = "level " + namedLevels + ", " + similarity.leastPercent() + "%"
                + (similarity.compatibleIsEnough() ? ", compatible" : "");
        boolean anew = context.settings().get(CrawlSettings.REGROUP) || !journal.wasGroupedWith(options);
        List<Grouping.Candidate> candidates = folders.keySet().stream()
                .map(key -> new Grouping.Candidate(
                        key,
                        requireNonNull(files.get(key)),
                        anew ? null : dataSet(key).table()))
                .toList();
        Grouping grouping = new Grouping(
                similarity,
                namedLevels,
                key -> KnownDataSet.decode(dataSet(key).total(), context.rules())
                        .schema());
        Grouping.Result result = grouping.group(candidates);
        adviseRegrouping(grouping, candidates, result.tables());
        journal.groupedWith(options);
        for (Group group : result.tables()) {
            group.dataSets.forEach(
                    key -> journal.dataSets().put(key, dataSet(key).in(group.layout)));
            List<String> own = group.dataSets.stream()
                    .flatMap(key -> requireNonNull(folders.get(key)).stream())
                    .sorted()
                    .toList();
            TableStorage storage = TableStorage.of(format, journal, group.layout, own);
            storage.misfits().forEach((folder, file) -> obstacles.add(folder, file, Misreading.OTHER_LAYOUT));
            obstacles.emptyRowsIn(own).ifPresent(warnings::add);
            tables.add(new FoundTable(
                    this,
                    group,
                    storage.storage().forCatalog(format, group.layout),
                    own,
                    obstacles.in(own),
                    group.dataSets.stream()
                            .mapToLong(key -> filesReadByDataSet.getOrDefault(key, 0L))
                            .sum()));
        }
        for (Group stray : result.strays()) {
            stray.dataSets.forEach(
                    key -> journal.dataSets().put(key, dataSet(key).in(null)));
            warnings.add("The " + formatInWords() + " files in " + JsonText.printable(locate(stray.layout.text()))
                    + " lie beside partition folders, so no table holds them");
        }
        // A data set that has lost its files keeps its table, for when they come back, but only while that table lasts.
        Set<Layout> lasting = tables.stream().map(FoundTable::layout).collect(Collectors.toSet());
        journal.tableStorages()
                .removeIf((layout, storage) ->
                        !lasting.contains(Layout.parse(layout)) && !hidesPartOf(Layout.parse(layout)));
        Set<String> former = journal.formerDataSets();
        journal.dataSets()
                .removeIf((key, dataSet) -> !folders.containsKey(key)
                        && !former.contains(key)
                        && (dataSet.table() == null
                                || !(lasting.contains(dataSet.table()) || hidesPartOf(dataSet.table()))));
    }

    /**
     * Warns if {@code --regroup} would give fewer tables. Existing tables are never merged, so if a folder became a
     * table while it had no siblings, each similar folder added later can become another table.
     */
    private void adviseRegrouping(Grouping grouping, List<Grouping.Candidate> candidates, List<Group> found) {
        if (found.stream().allMatch(table -> table.settled) || found.stream().noneMatch(table -> table.settled)) {
            return;
        }
        List<Grouping.Candidate> loose = candidates.stream()
                .map(candidate -> new Grouping.Candidate(candidate.dataSet(), candidate.files(), null))
                .toList();
        int fewer = grouping.group(loose).tables().size();
        if (fewer < found.size()) {
            warnings.add("Some of the " + found.size() + " tables under " + JsonText.printable(location)
                    + " are apart only because an earlier crawl made them; --regroup would leave " + fewer);
        }
    }

    private KnownDataSet dataSet(String key) {
        KnownDataSet known = journal.dataSets().get(key);
        if (known == null) {
            throw new StoreException(
                    "The store's crawl state of " + JsonText.printable(location) + " is damaged: it lacks "
                            + JsonText.quote(Layout.parse(key).toString()));
        }
        return known;
    }

    String location() {
        return location;
    }

    String format() {
        return format.name();
    }

    String formatInWords() {
        String name = format.name();
        return name.equals("json") || name.length() <= "csv".length()
                ? name.toUpperCase(Locale.ROOT)
                : Character.toUpperCase(name.charAt(0)) + name.substring(1);
    }

    String locate(String path) {
        return Locations.child(location, path);
    }

    /** Returns the profile of a table's records that its topic has not been given. */
    Profile unsent(FoundTable table) {
        ProfileSum sum = new ProfileSum(context.rules());
        table.group().dataSets.stream()
                .map(key -> dataSet(key).unsent())
                .filter(encoded -> !encoded.isEmpty())
                .forEach(encoded -> sum.add(KnownDataSet.decode(encoded, context.rules())));
        return sum.take();
    }

    void markSent(FoundTable table) {
        table.group()
                .dataSets
                .forEach(key -> journal.dataSets().put(key, dataSet(key).sent()));
    }

    CrawlJournal journal() {
        return journal;
    }

    /** Returns whether a table that was not found may yet have data that this crawl could not read. */
    boolean couldNotRead(Layout table) {
        return reaches(table, listing.failures.keySet(), inDoubt)
                || listing.failures.keySet().stream()
                        .anyMatch(path -> isOneOf(table, path.substring(0, Math.max(0, path.lastIndexOf('/')))));
    }

    /** Returns whether a table that was not found may have data that this crawl was told to leave out. */
    boolean excludes(Layout table) {
        return reaches(table, listing.excludedFolders, listing.foldersWithExcludedFiles(format.name()));
    }

    private boolean hidesPartOf(Layout table) {
        return couldNotRead(table) || excludes(table);
    }

    private static boolean reaches(Layout table, Collection<String> trees, Collection<String> folders) {
        return trees.stream().anyMatch(path -> table.passesThrough(Layout.split(path)))
                || folders.stream().anyMatch(path -> isOneOf(table, path));
    }

    private static boolean isOneOf(Layout table, String folder) {
        List<String> names = Layout.split(folder);
        return names.size() == table.depth() && table.passesThrough(names);
    }

    /** Returns whether a location, in the form that a catalog stores, is under this root and certainly not there. */
    boolean isGone(String catalogLocation) {
        return Locations.within(Locations.withScheme(location), catalogLocation)
                .filter(listing::isGone)
                .isPresent();
    }
}
