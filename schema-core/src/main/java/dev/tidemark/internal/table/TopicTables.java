package dev.tidemark.internal.table;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.HexFormat;
import java.util.Locale;
import java.util.UUID;
import java.util.stream.Collectors;

/** How a topic's table is named and marked. Hive and Spark may share a metastore, so they must agree on it. */
public final class TopicTables {
    /** The table property that says whose table it is. Its value is the {@link #mark}. */
    public static final String OWNER_PROPERTY = "tidemark.topic";

    private static final int LONGEST_NAME = 100;
    private static final int DIGEST_LENGTH = 8;

    private TopicTables() {}

    /** Returns a topic in characters that any catalog gives back, and that any file system takes in a name. */
    public static String mark(String topic) {
        return topic.chars()
                .mapToObj(unit -> unit < 128 && (Character.isLetterOrDigit(unit) || "._-".indexOf(unit) >= 0)
                        ? Character.toString(unit)
                        : "%u" + HexFormat.of().toHexDigits((char) unit))
                .collect(Collectors.joining());
    }

    /** Returns what stands for a topic in its table's name. */
    public static String usualName(String topic) {
        String name = topic.toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9_]", "_");
        return name.substring(0, Math.min(name.length(), LONGEST_NAME));
    }

    /** Returns what stands for a topic whose usual name another topic has. */
    public static String spareName(String topic) {
        String digest = UUID.nameUUIDFromBytes(mark(topic).getBytes(UTF_8)).toString();
        return usualName(topic) + "_" + digest.substring(0, DIGEST_LENGTH);
    }
}
