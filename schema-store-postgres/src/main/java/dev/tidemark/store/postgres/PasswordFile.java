package dev.tidemark.store.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A file such as {@code ~/.pgpass}, whose lines are {@code HOST:PORT:DB:USER:PASSWORD}. The driver's own reader cannot
 * be given a file, and finds no line for a URL with several hosts.
 */
final class PasswordFile {
    private static final String FIELD = "((?:[^:\\\\]|\\\\.)*+)";
    private static final Pattern LINE = Pattern.compile("(?!#)" + (FIELD + ":").repeat(4) + FIELD);

    private PasswordFile() {}

    /**
     * Returns the password of the first server that has one. A server and its standbys share their roles.
     *
     * @param servers each as {@code HOST:PORT}, with an IPv6 address in brackets
     */
    static Optional<String> find(Path file, List<String> servers, String database, String user) {
        List<String> lines;
        try {
            lines = new String(Files.readAllBytes(file), UTF_8).lines().toList();
        } catch (IOException absent) {
            // As in psql: the server may need no password, and says so if it does.
            return Optional.empty();
        }
        for (String server : servers) {
            int colon = server.lastIndexOf(':');
            String host = server.substring(0, colon).replaceAll("[\\[\\]]", "");
            for (String text : lines) {
                Matcher line = LINE.matcher(text);
                if (line.lookingAt()
                        && covers(line.group(1), host)
                        && covers(line.group(2), server.substring(colon + 1))
                        && covers(line.group(3), database)
                        && covers(line.group(4), user)) {
                    return Optional.of(unescaped(line.group(5)));
                }
            }
        }
        return Optional.empty();
    }

    private static boolean covers(String field, String value) {
        return field.equals("*") || unescaped(field).equals(value);
    }

    private static String unescaped(String field) {
        return field.replaceAll("\\\\(.)", "$1");
    }
}
