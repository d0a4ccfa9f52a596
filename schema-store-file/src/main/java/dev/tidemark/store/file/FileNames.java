package dev.tidemark.store.file;

import dev.tidemark.internal.Hashes;
import java.util.Locale;
import java.util.regex.Pattern;

/** Turns any text into a file name of its own on every file system, case-insensitive ones and Windows included. */
final class FileNames {
    private static final Pattern PLAIN = Pattern.compile("[a-z0-9_]([a-z0-9_.-]{0,78}[a-z0-9_-])?");
    private static final Pattern DEVICE = Pattern.compile("(con|prn|aux|nul|com\\d|lpt\\d)(\\..*)?");
    private static final Pattern NOT_IN_A_HINT = Pattern.compile("[^A-Za-z0-9-]");
    private static final int HINT_LENGTH = 48;
    private static final int HASH_DIGITS = 32;

    private FileNames() {}

    /** Returns a plain name as it is, and any other as a hint for people, a tilde and a hash. */
    static String of(String name) {
        if (PLAIN.matcher(name).matches() && !DEVICE.matcher(name).matches()) {
            return name;
        }
        String start = name.substring(0, Math.min(name.length(), HINT_LENGTH));
        return NOT_IN_A_HINT.matcher(start).replaceAll("_").toLowerCase(Locale.ROOT) + "~"
                + Hashes.ofChars(name).substring(0, HASH_DIGITS);
    }
}
