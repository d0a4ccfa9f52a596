package dev.tidemark.files;

import dev.tidemark.format.FileFormat;
import dev.tidemark.format.FileFormats;
import dev.tidemark.settings.Settings;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;

/** What the names of files say. */
public final class DataFileNames {
    private static final Set<String> COMPRESSED = Set.of(Codec.ENDINGS.split("\\|"));
    private static final Pattern EXTENSIONS = Pattern.compile(
            "(?i)(?<=.)(\\.(nd|geo)?jsonl?|\\.log|\\.txt|\\.[ct]sv|\\.avro|\\.parquet)?(\\.(" + Codec.ENDINGS + "))*$");

    private static final Pattern ROTATED = Pattern.compile("(\\w+[-_])?\\d[-\\d_t:]*");

    private static final Pattern PROSE = Pattern.compile("(?i)(^|/)(readme|license)[^/]*$|\\.md$");

    private DataFileNames() {}

    /** Returns a name in lower case, without the endings of compression: {@code a.json} for {@code A.json.gz}. */
    public static String unpacked(String name) {
        String lower = name.toLowerCase(Locale.ROOT);
        for (int dot = lower.lastIndexOf('.');
                dot > 0 && COMPRESSED.contains(lower.substring(dot + 1));
                dot = lower.lastIndexOf('.')) {
            lower = lower.substring(0, dot);
        }
        return lower;
    }

    /** Returns the ending of the {@link #unpacked} name without its dot, or the empty string. */
    public static String ending(String name) {
        String unpacked = unpacked(name);
        int dot = unpacked.lastIndexOf('.');
        return dot > unpacked.lastIndexOf('/') ? unpacked.substring(dot + 1) : "";
    }

    /** Returns the format that a file's name shows, which is JSON if it shows none. */
    public static FileFormat format(String name) {
        return FileFormats.of(formatEnding(name));
    }

    /** Returns whether a file's name shows its format, so that its first bytes need not. */
    static boolean showsFormat(String name) {
        return format(name).endings().contains(formatEnding(name));
    }

    /** Returns the ending by which a format is chosen. A rotated file, such as {@code a.csv.1}, keeps the one that it had. */
    private static String formatEnding(String name) {
        String ending = ending(name);
        return ROTATED.matcher(ending).matches() ? ending(RotatedName.originOf(name)) : ending;
    }

    /**
     * As {@link #format(String)}, but the first bytes decide where no format claims the name, as with Hive's {@code
     * 000000_0}. If they show neither a binary format nor JSON, {@link FileFormats#CHOSEN} does.
     */
    static FileFormat format(String name, FileFormat.Bytes file, Settings settings) throws IOException {
        if (showsFormat(name)) {
            return format(name);
        }
        byte[] start = file.at(0, FileFormats.START_BYTES);
        FileFormat found = FileFormats.ofContent(start);
        boolean looksLikeJson = start.length > 0 && (start[0] == '{' || start[0] == '[');
        return found.equals(FileFormats.JSON)
                        && !looksLikeJson
                        && !PROSE.matcher(name).find()
                ? settings.find(FileFormats.CHOSEN)
                        .filter(chosen -> chosen.signatures().isEmpty())
                        .orElse(found)
                : found;
    }

    /**
     * Returns the name of one file without its endings, or of the folder that holds several.
     *
     * @param paths absolute, each as the root of its file system followed by its names
     */
    public static String common(List<List<String>> paths) {
        List<String> first = paths.get(0);
        int common = first.size();
        for (List<String> path : paths) {
            int shared = 0;
            while (shared < Math.min(common, path.size()) && first.get(shared).equals(path.get(shared))) {
                shared++;
            }
            common = shared;
        }
        return common <= 1 ? "files" : EXTENSIONS.matcher(first.get(common - 1)).replaceFirst("");
    }
}
