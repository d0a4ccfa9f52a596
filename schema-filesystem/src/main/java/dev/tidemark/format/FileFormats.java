package dev.tidemark.format;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.tidemark.settings.Setting;
import dev.tidemark.settings.SettingException;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.ServiceLoader;
import org.jspecify.annotations.Nullable;

/** Chooses a file's format by its ending, or else by its first bytes. */
public final class FileFormats {
    /** The format of every file whose ending no plug-in claims. */
    public static final FileFormat JSON = new JsonFormat();

    /** How many of a file's first bytes can show its format. */
    public static final int START_BYTES = 8;

    public static final Setting<FileFormat> CHOSEN = Setting.of(
            "files.format",
            "the name of a file format",
            name -> named(name.toLowerCase(Locale.ROOT))
                    .orElseThrow(() -> new IllegalArgumentException("no plug-in on the class path has that name")),
            "`json`, `csv`, `parquet` or `avro`: the only format that is read in a folder, unless it is crawled."
                    + " By default, its JSON if it has any, and otherwise the rest."
                    + " With `csv`, text whose name shows no format, such as `a.txt` or standard input, is CSV too.");

    private static final int SIGNATURE_BYTES = 4;

    private static volatile @Nullable Map<String, FileFormat> plugins;

    private FileFormats() {}

    /**
     * Returns the format of files with an ending, which is in lower case and may be empty.
     *
     * @throws SettingException if two plug-ins claim one ending
     */
    public static FileFormat of(String ending) {
        // The search for plug-ins opens every jar on the class path, which most runs can do without.
        if (ending.isEmpty() || JSON.endings().contains(ending)) {
            return JSON;
        }
        return plugins().getOrDefault(ending, JSON);
    }

    /** Returns the format of a {@linkplain FileFormat#name name}, if it is installed. */
    public static Optional<FileFormat> named(String name) {
        return name.equals(JSON.name())
                ? Optional.of(JSON)
                : plugins().values().stream()
                        .filter(format -> format.name().equals(name))
                        .findFirst();
    }

    /** Returns the settings of every plug-in. */
    public static List<Setting<?>> settings() {
        return plugins().values().stream()
                .distinct()
                .sorted(Comparator.comparing(FileFormat::name))
                .flatMap(format -> format.settings().stream())
                .toList();
    }

    /**
     * Returns the format that a file's first bytes show. A log may begin with the same letters as a binary file, but not
     * with a control character too.
     */
    public static FileFormat ofContent(byte[] start) {
        for (byte next : start) {
            if (next >= 0 && next < ' ' && !Character.isWhitespace(next)) {
                return Objects.requireNonNullElse(signedBy(start), JSON);
            }
        }
        return JSON;
    }

    /** Returns the binary format whose files start with these bytes, if there is one. */
    public static @Nullable FileFormat signedBy(byte[] start) {
        String signature = new String(start, 0, Math.min(start.length, SIGNATURE_BYTES), ISO_8859_1);
        for (FileFormat format : plugins().values()) {
            if (format.signatures().contains(signature)) {
                return format;
            }
        }
        return null;
    }

    private static Map<String, FileFormat> plugins() {
        Map<String, FileFormat> found = plugins;
        if (found == null) {
            found = load();
            plugins = found;
        }
        return found;
    }

    private static Map<String, FileFormat> load() {
        Map<String, FileFormat> byEnding = new HashMap<>();
        for (FileFormat format : ServiceLoader.load(FileFormat.class)) {
            for (String ending : format.endings()) {
                FileFormat rival = byEnding.put(ending, format);
                if (rival != null) {
                    throw new SettingException("Two plug-ins claim the files that end in ." + ending + "; keep one of "
                            + rival.getClass().getName() + ", "
                            + format.getClass().getName());
                }
            }
        }
        return byEnding;
    }
}
