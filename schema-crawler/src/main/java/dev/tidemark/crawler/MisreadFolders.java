package dev.tidemark.crawler;

import dev.tidemark.fs.Locations;
import dev.tidemark.profile.ExtractorFactory;
import dev.tidemark.profile.Misreading;
import dev.tidemark.profile.ReadOptions;
import dev.tidemark.settings.Settings;
import dev.tidemark.text.JsonText;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Knows which folders of a root a query engine would misread, from the listing and from the verdicts on the files. */
final class MisreadFolders {
    private static final int NAMED = 5;

    private final String root;
    private final Map<String, MisreadFile> byFolder;

    /** In CSV a blank line fails no query and changes no value, so it keeps no folder out of a catalog. */
    private final boolean takesBlankLines;

    private final Map<String, String> blankByFolder = new HashMap<>();

    /** @param inDoubt the folders with a file that could not be read */
    MisreadFolders(
            String root, String format, Listing listing, CrawlJournal journal, Set<String> inDoubt, Settings settings) {
        this.root = root;
        this.takesBlankLines = format.equals("csv");
        this.byFolder = new HashMap<>(listing.obstacles);
        // A records path of "$" extracts nothing, so a query engine sees the same records as the crawl.
        boolean extracts = settings.find(ExtractorFactory.TYPE).isPresent()
                || settings.find(ReadOptions.RECORDS)
                        .filter(path -> !path.steps().isEmpty())
                        .isPresent();
        journal.folders().all().forEach((path, folder) -> addFiles(path, folder, extracts));
        Stream.concat(inDoubt.stream(), listing.failures.keySet().stream())
                .forEach(path -> add(path, path, Misreading.UNCHECKED));
        Stream.of(
                        journal.folders().all().keySet(),
                        listing.obstacles.keySet(),
                        listing.excludedFolders,
                        listing.tableFolders.keySet())
                .flatMap(Collection::stream)
                .forEach(this::addToFoldersAbove);
        listing.formats().stream()
                .filter(other -> !other.equals(format))
                .flatMap(other -> listing.folders(other).stream())
                .forEach(folder -> addOtherFormat(folder, journal.folders().get(folder.path()) != null));
    }

    private void addOtherFormat(Listing.Folder folder, boolean isShared) {
        addToFoldersAbove(folder.path());
        if (isShared) {
            FileStamps.parse(folder.stamps()).forEach((name, stamp) -> {
                if (stamp.size() > 0) {
                    add(folder.path(), Locations.child(folder.path(), name), Misreading.OTHER_FORMAT);
                }
            });
        }
    }

    private void addFiles(String path, KnownFolder folder, boolean extracts) {
        if (extracts) {
            add(path, Locations.child(path, FileStamps.parse(folder.stamps()).firstKey()), Misreading.EXTRACTED);
        }
        folder.unsound().forEach((name, verdict) -> {
            Misreading cause = verdict.misreading();
            if (cause == Misreading.BLANK_LINE && takesBlankLines) {
                blankByFolder.putIfAbsent(path, Locations.child(path, name));
            } else if (cause != null) {
                add(path, Locations.child(path, name), cause);
            }
        });
    }

    private void addToFoldersAbove(String path) {
        for (String child = path; !child.isEmpty(); ) {
            int slash = child.lastIndexOf('/');
            String parent = child.substring(0, Math.max(0, slash));
            add(parent, child, child.indexOf('=', slash) < 0 ? Misreading.FOLDER_BELOW : Misreading.PARTITIONS_BELOW);
            child = parent;
        }
    }

    void add(String folder, String path, Misreading cause) {
        MisreadFile known = byFolder.get(folder);
        if (known == null || cause.compareTo(known.cause()) < 0) {
            byFolder.put(folder, new MisreadFile(Locations.child(root, path), cause));
        }
    }

    /** Returns the offending file of each given folder that would be misread, in the order of the folders. */
    Map<String, MisreadFile> in(List<String> folders) {
        Map<String, MisreadFile> found = new LinkedHashMap<>();
        folders.stream().filter(byFolder::containsKey).forEach(folder -> found.put(folder, byFolder.get(folder)));
        return found;
    }

    /** Returns a warning if any of some folders has a CSV file with an empty row. */
    Optional<String> emptyRowsIn(List<String> folders) {
        List<String> files = folders.stream()
                .map(blankByFolder::get)
                .filter(Objects::nonNull)
                .toList();
        return files.stream()
                .findFirst()
                .map(file -> JsonText.printable(Locations.child(root, file))
                        + " has an empty row, which a query engine may count as a row of nulls"
                        + (files.size() > 1
                                ? ". And so in " + (files.size() - 1) + " more of its table's folders"
                                : ""));
    }

    /** Describes the first few offending files, and counts the rest. */
    static String describe(Collection<MisreadFile> obstacles) {
        int more = obstacles.size() - NAMED;
        return obstacles.stream().limit(NAMED).map(MisreadFile::toString).collect(Collectors.joining(". "))
                + (more > 0 ? ". And so in " + more + " more of its folders" : "");
    }
}
