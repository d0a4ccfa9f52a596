package dev.tidemark.table;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.HexFormat;
import java.util.Locale;
import java.util.UUID;
import java.util.stream.Collectors;

/** How a topic's table is named and marked. Hive and Spark may share a metastore, so they must agree on it. */
public final class TopicTables {
    /** The table property that names the topic which owns the table. Its value is the topic's {@link #mark}. */
    public static final String OWNER_PROPERTY = "tidemark.topic";

    private static final int LONGEST_NAME = 100;
    private static final int DIGEST_LENGTH = 8;

    private TopicTables() {}

    /** Escapes a topic's name into characters that every catalog preserves and every file system allows in a name. */
    public static String mark(String topic) {
        return topic.chars()
                .mapToObj(unit -> unit < 128 && (Character.isLetterOrDigit(unit) || "._-".indexOf(unit) >= 0)
                        ? Character.toString(unit)
                        : "%u" + HexFormat.of().toHexDigits((char) unit))
                .collect(Collectors.joining());
    }

    /** Returns the topic's part of its table's name: {@code Web.Clicks} becomes {@code web_clicks}. */
    public static String usualName(String topic) {
        String name = topic.toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9_]", "_");
        return name.substring(0, Math.min(name.length(), LONGEST_NAME));
    }

    /** Returns the usual name with a hash added, for a topic whose usual name is taken by another topic. */
    static String spareName(String topic) {
        String digest = UUID.nameUUIDFromBytes(mark(topic).getBytes(UTF_8)).toString();
        return usualName(topic) + "_" + digest.substring(0, DIGEST_LENGTH);
    }
}
