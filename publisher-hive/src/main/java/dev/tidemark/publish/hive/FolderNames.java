package dev.tidemark.publish.hive;

import java.util.HexFormat;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Hive's way of putting any text into one folder's name. */
final class FolderNames {
    private static final Pattern ESCAPE = Pattern.compile("%(\\p{XDigit}{2})");
    private static final Pattern UNSAFE = Pattern.compile("[\\p{Cc}\\p{Cs}\"#%'*/:=?\\\\{\\[\\]^]|^\\.(?=\\.?\\z)");
    private static final HexFormat HEX = HexFormat.of().withUpperCase();

    private FolderNames() {}

    static String escape(String text) {
        return UNSAFE.matcher(text).replaceAll(found -> {
            char unsafe = found.group().charAt(0);
            return unsafe <= 0xFF ? "%" + HEX.toHexDigits((byte) unsafe) : "%u" + HEX.toHexDigits(unsafe);
        });
    }

    static String unescape(String name) {
        return ESCAPE.matcher(name)
                .replaceAll(
                        found -> Matcher.quoteReplacement(Character.toString(HexFormat.fromHexDigits(found.group(1)))));
    }
}
