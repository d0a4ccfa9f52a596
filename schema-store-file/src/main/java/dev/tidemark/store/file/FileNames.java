package dev.tidemark.store.file;

import dev.tidemark.json.Hashes;
import java.util.Locale;
import java.util.regex.Pattern;

/** Maps any text to a distinct file name that is valid everywhere, including Windows and case-insensitive systems. */
final class FileNames {
    private static final Pattern PLAIN = Pattern.compile("[a-z0-9_]([a-z0-9_.-]{0,78}[a-z0-9_-])?");
    private static final Pattern DEVICE = Pattern.compile("(con|prn|aux|nul|com\\d|lpt\\d)(\\..*)?");
    private static final Pattern NOT_IN_A_HINT = Pattern.compile("[^A-Za-z0-9-]");
    private static final int HINT_LENGTH = 48;
    private static final int HASH_DIGITS = 32;

    private FileNames() {}

    /** Returns a safe name unchanged, and any other name as a readable prefix, a tilde and a hash. */
    static String of(String name) {
        if (PLAIN.matcher(name).matches() && !DEVICE.matcher(name).matches()) {
            return name;
        }
        return hint(name) + "~" + Hashes.ofChars(name).substring(0, HASH_DIGITS);
    }

    /** Returns the readable prefix of a name that is not safe. That of a longer name starts with it. */
    static String hint(String name) {
        String start = name.substring(0, Math.min(name.length(), HINT_LENGTH));
        return NOT_IN_A_HINT.matcher(start).replaceAll("_").toLowerCase(Locale.ROOT);
    }
}
