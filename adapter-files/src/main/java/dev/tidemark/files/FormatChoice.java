package dev.tidemark.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidemark.format.FileFormat;
import dev.tidemark.format.FileFormats;
import dev.tidemark.profile.ExtractorFactory;
import dev.tidemark.profile.ReadOptions;
import dev.tidemark.settings.Settings;
import dev.tidemark.text.JsonText;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Chooses which files under one folder make its topic. A folder with JSON is read for that alone, so a spreadsheet or an
 * export that lies beside it does not change the schema. The first choice lasts, since a watched folder may be without
 * JSON for a while. Not thread-safe.
 */
public final class FormatChoice {
    private static final Set<String> JSON_ENDINGS = Set.of("json", "jsonl", "ndjson", "geojson");
    private static final Pattern RECORD_START = Pattern.compile("(?m)^[ \\t\\[\uFEFF\u001e]*+\\{\\s*+\"");
    private static final Pattern ID =
            Pattern.compile("(?<!\\p{Alnum})(?:\\p{Alpha}*+\\d\\p{Alnum}*+|\\p{XDigit}{4}+(?=-))");
    private static final int BYTES_JUDGED = 4 << 10;

    /** Opens a file's stored bytes. */
    @FunctionalInterface
    public interface Opener<F> {
        InputStream open(F file) throws IOException;
    }

    private final String folder;
    private final Settings settings;
    private final Consumer<String> warnings;
    private final Map<String, FileFormat> formatsByPattern = new HashMap<>();
    private @Nullable Boolean readsJson;
    private boolean warned;

    /** @param readsJson the choice of an earlier run, if there was one */
    public FormatChoice(String folder, Settings settings, @Nullable Boolean readsJson, Consumer<String> warnings) {
        this.folder = folder;
        this.settings = settings;
        this.readsJson = readsJson;
        this.warnings = warnings;
    }

    /** Returns the files to read, in their order. */
    public <F> List<F> among(List<F> files, Function<F, String> names, Opener<F> opener) {
        FileFormat wanted = settings.find(FileFormats.CHOSEN).orElse(null);
        if (wanted != null) {
            return files.stream()
                    .filter(file -> formatOf(file, names.apply(file), opener).equals(wanted))
                    .toList();
        }
        List<F> json = new ArrayList<>();
        List<F> others = new ArrayList<>();
        files.forEach(
                file -> (formatOf(file, names.apply(file), opener).equals(FileFormats.JSON) ? json : others).add(file));
        if (readsJson == null && json.stream().anyMatch(file -> isNamedAsJson(names.apply(file)))) {
            readsJson = true;
        } else if (readsJson == null && !others.isEmpty()) {
            readsJson = json.stream().anyMatch(file -> holdsJson(file, names.apply(file), opener));
        }
        boolean takesJson = readsJson == null || readsJson;
        List<F> left = takesJson ? others : json;
        if (!left.isEmpty() && !warned) {
            warned = true;
            warnings.accept(JsonText.printable(folder + " is read "
                    + (takesJson ? "for its JSON alone" : "for its other formats")
                    + ", without " + names.apply(left.get(0))
                    + (left.size() > 1 ? " and " + (left.size() - 1) + " more" : "") + "; " + FileFormats.CHOSEN.key()
                    + " chooses a format"));
        }
        return takesJson ? json : others;
    }

    /** Of the files whose names show no format and differ only in numbers and ids, one is opened: one writer made them. */
    private <F> FileFormat formatOf(F file, String name, Opener<F> opener) {
        if (DataFileNames.showsFormat(name)) {
            return DataFileNames.format(name);
        }
        String pattern = ID.matcher(name).replaceAll("0");
        FileFormat known = formatsByPattern.get(pattern);
        if (known != null) {
            return known;
        }
        try (InputStream raw = opener.open(file)) {
            byte[] start = raw.readNBytes(FileFormats.START_BYTES);
            FileFormat format = DataFileNames.format(name, (offset, most) -> start, settings);
            if (start.length == FileFormats.START_BYTES) {
                formatsByPattern.put(pattern, format);
            }
            return format;
        } catch (IOException e) {
            // Reading it will meet the same fault, and report it.
            return FileFormats.JSON;
        }
    }

    private static boolean isNamedAsJson(String name) {
        return JSON_ENDINGS.contains(DataFileNames.ending(name));
    }

    /** Tells a log or a file without an ending from a README. */
    private <F> boolean holdsJson(F file, String name, Opener<F> opener) {
        try (InputStream raw = opener.open(file);
                InputStream text = Decoding.toUtf8(raw, name, settings.get(ReadOptions.ENCODING))) {
            String start = new String(text.readNBytes(BYTES_JUDGED), UTF_8);
            return settings.find(ExtractorFactory.TYPE).isPresent()
                    || (!DataFileNames.ending(name).equals("md")
                            && RECORD_START.matcher(start).find());
        } catch (IOException e) {
            // It is then read as JSON, which reports the fault.
            return true;
        }
    }
}
