package dev.tidemark.registry;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidemark.json.JsonDocument;
import dev.tidemark.json.JsonObject;
import dev.tidemark.json.JsonValue;
import dev.tidemark.store.Documents;
import dev.tidemark.store.StoreDamagedException;
import dev.tidemark.store.StoreException;
import dev.tidemark.text.JsonText;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;

/** The form of the log's segments and of a snapshot's parts: a line with the format number, then a JSON object a line. */
final class LogLines {
    static final int FORMAT = 2;

    private static final byte[] HEADER = JsonDocument.bytes(new JsonObject().number("format", FORMAT));

    private LogLines() {}

    /** Returns a document's lines from an offset on, without their line breaks. From 0, it checks and omits the header. */
    static List<byte[]> split(String name, byte[] content, int from) {
        List<byte[]> lines = new ArrayList<>();
        int start = from;
        for (int end = from; end < content.length; end++) {
            if (content[end] == '\n') {
                byte[] line = Arrays.copyOfRange(content, start, end);
                if (start == 0) {
                    long format = JsonDocument.parse(
                            name, line, header -> header.get("format").number());
                    Documents.requireFormat(name, format, FORMAT);
                } else {
                    lines.add(line);
                }
                start = end + 1;
            }
        }
        if (start != content.length) {
            throw fault(name, "its last line is cut short");
        }
        return lines;
    }

    static byte[] join(List<byte[]> lines) {
        ByteArrayOutputStream content = new ByteArrayOutputStream();
        content.writeBytes(HEADER);
        for (byte[] line : lines) {
            content.writeBytes(line);
            content.write('\n');
        }
        return content.toByteArray();
    }

    /** Returns a document with one more line, and with today's format number, so that no earlier release writes to it. */
    static byte[] append(String name, byte[] content, byte[] line) {
        byte[] start = startsWith(content, HEADER) ? content : join(split(name, content, 0));
        byte[] joined = Arrays.copyOf(start, start.length + line.length + 1);
        System.arraycopy(line, 0, joined, start.length, line.length);
        joined[joined.length - 1] = '\n';
        return joined;
    }

    static byte[] line(JsonObject start, List<Entry> entries) {
        return start.array("entries", entries, EntryJson::write).toString().getBytes(UTF_8);
    }

    static <T> T parse(String name, byte[] line, BiFunction<JsonValue, List<Entry>, T> reader) {
        try {
            JsonValue json = JsonValue.parse(line);
            return reader.apply(json, EntryJson.list(json.get("entries"), EntryJson::read));
        } catch (IllegalArgumentException e) {
            throw fault(name, String.valueOf(e.getMessage()));
        }
    }

    /** Returns a line without the text, metadata and rules of the one schema that it adds or completes. */
    static byte[] erase(String name, byte[] line, Optional<Entry.SchemaErased> standIn) {
        return parse(name, line, (json, entries) -> {
            List<Entry> kept = entries.stream()
                    .filter(entry -> !(entry instanceof Entry.SchemaCompleted))
                    .map(entry -> entry instanceof Entry.SchemaAdded && standIn.isPresent() ? standIn.get() : entry)
                    .toList();
            return kept.equals(entries) ? line : line(new JsonObject().putAll(json), kept);
        });
    }

    static boolean startsWith(byte[] bytes, byte[] start) {
        return bytes.length >= start.length && Arrays.equals(bytes, 0, start.length, start, 0, start.length);
    }

    static StoreException fault(String name, String cause) {
        return new StoreDamagedException("Cannot read the store's document " + JsonText.quote(name) + ": " + cause);
    }
}
