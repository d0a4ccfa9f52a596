package dev.tidemark.store.zk;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidemark.json.JsonDocument;
import dev.tidemark.json.JsonObject;
import dev.tidemark.json.JsonValue;
import dev.tidemark.storage.StoreRules;
import dev.tidemark.store.StoreDamagedException;
import dev.tidemark.store.StoreException;
import dev.tidemark.text.JsonText;
import java.util.Arrays;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.zookeeper.data.Stat;

/** A znode as it was read. Tidemark's own begin with a header, one line of JSON, and some have bytes after it. */
@SuppressWarnings("ArrayRecordComponent") // It is never compared.
record Node(String path, byte[] bytes, Stat stat) {

    /** Returns a node's data: a header, which {@link JsonDocument#create} has started, then a body. */
    static byte[] data(JsonObject json, byte... body) {
        byte[] header = JsonDocument.bytes(json);
        byte[] data = Arrays.copyOf(header, header.length + body.length);
        System.arraycopy(body, 0, data, header.length, body.length);
        return data;
    }

    static StoreException missing(String path) {
        return new StoreDamagedException(
                "The store is damaged: the ZooKeeper node " + JsonText.printable(path) + " is missing");
    }

    <T> T header(Function<JsonValue, T> reader) {
        return parse(() -> reader.apply(JsonValue.parseStored(new String(bytes, 0, bodyStart(), UTF_8))));
    }

    byte[] body() {
        return Arrays.copyOfRange(bytes, bodyStart(), bytes.length);
    }

    /** Runs a parser of this node's content, and names the node if it throws {@link IllegalArgumentException}. */
    <T> T parse(Supplier<T> parser) {
        try {
            return parser.get();
        } catch (IllegalArgumentException e) {
            throw StoreRules.unreadable(
                    "Cannot read the ZooKeeper node " + JsonText.printable(path) + ": " + e.getMessage(), e);
        }
    }

    private int bodyStart() {
        for (int i = 0; i < bytes.length; i++) {
            if (bytes[i] == '\n') {
                return i + 1;
            }
        }
        return bytes.length;
    }
}
