package dev.tidemark.land.iceberg;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.Base64;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import org.apache.iceberg.exceptions.ValidationException;
import org.apache.iceberg.util.JsonUtil;

/** JSON in a table's properties and snapshot summaries. Much of it, as for a folder of many files, is compressed. */
final class StoredJson {
    private static final String GZIP = "gzip:";
    private static final int LONGEST_PLAIN = 4096;

    private StoredJson() {}

    static ObjectNode object() {
        return JsonUtil.mapper().createObjectNode();
    }

    static String pack(Map<String, String> strings) {
        ObjectNode json = object();
        new TreeMap<>(strings).forEach(json::put);
        String text = json.toString();
        if (text.length() <= LONGEST_PLAIN) {
            return text;
        }
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        try (OutputStream out = new GZIPOutputStream(packed)) {
            JsonUtil.mapper().writeValue(out, json);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return GZIP + Base64.getEncoder().encodeToString(packed.toByteArray());
    }

    static Map<String, String> unpack(String text, String key) {
        Map<String, String> strings = new HashMap<>();
        parse(text, key)
                .properties()
                .forEach(
                        member -> strings.put(member.getKey(), member.getValue().asText()));
        return strings;
    }

    /** Reads the object that is stored under a key. */
    static JsonNode parse(String text, String key) {
        try {
            JsonNode json = text.startsWith(GZIP)
                    ? JsonUtil.mapper()
                            .readTree(new GZIPInputStream(new ByteArrayInputStream(
                                    Base64.getDecoder().decode(text.substring(GZIP.length())))))
                    : JsonUtil.mapper().readTree(text);
            if (!json.isObject()) {
                throw new IOException("not an object");
            }
            return json;
        } catch (IOException | IllegalArgumentException e) {
            throw new ValidationException(
                    "its property %s is damaged; set it to its value in an earlier metadata file", key);
        }
    }
}
