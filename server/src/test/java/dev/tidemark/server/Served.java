package dev.tidemark.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tidemark.settings.Settings;
import dev.tidemark.store.SchemaStore;
import dev.tidemark.store.memory.MemoryStore;
import dev.tidemark.text.JsonText;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.Socket;
import java.net.URI;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.Map;

/** A server on a free port of loopback, and a client that can send it any header. */
final class Served implements AutoCloseable {
    record Reply(int status, String head, String body) {
        JsonNode json() {
            return parse(body);
        }

        /** Expects success, and this JSON with single quotes. GUIDs are compared only if it has any. */
        void is(String expected) {
            assertThat(status).as(body).isEqualTo(200);
            JsonNode actual = json();
            if (!expected.contains("'guid'")) {
                actual.findParents("guid").forEach(parent -> ((ObjectNode) parent).remove("guid"));
            }
            assertThat(actual).isEqualTo(parse(expected.replace('\'', '"')));
        }

        /** Expects this error, and returns its message. */
        String fails(int errorCode) {
            assertThat(json().path("error_code").asInt()).as(body).isEqualTo(errorCode);
            assertThat(Integer.toString(errorCode)).startsWith(Integer.toString(status));
            return json().get("message").asText();
        }
    }

    final SchemaStore store;
    final TidemarkServer server;

    Served(String... keysAndValues) {
        store = new MemoryStore();
        server = TidemarkServer.builder(store).settings(settings(keysAndValues)).start();
    }

    Served(SchemaStore store, TidemarkServer.Builder builder) {
        this.store = store;
        server = builder.start();
    }

    static Settings settings(String... keysAndValues) {
        Settings settings = Settings.defaults().with("server.port", "0");
        for (int i = 0; i < keysAndValues.length; i += 2) {
            settings = settings.with(keysAndValues[i], keysAndValues[i + 1]);
        }
        return settings;
    }

    /** Returns a request's body from a schema and further members, both with single quotes. */
    static String schema(String text, String... members) {
        return "{\"schema\":" + JsonText.quote(text.replace('\'', '"'))
                + (members.length == 0 ? "" : "," + String.join(",", members)) + "}";
    }

    static String basic(String userAndPassword) {
        return "Authorization: Basic " + Base64.getEncoder().encodeToString(userAndPassword.getBytes(UTF_8));
    }

    static JsonNode parse(String json) {
        try {
            return new ObjectMapper().readTree(json);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    Reply call(String request) {
        return call(request, "");
    }

    /**
     * Sends a request such as {@code GET /subjects}.
     *
     * @param body with single quotes
     * @param headers as {@code Name: value}; one with no value is left out
     */
    Reply call(String request, String body, String... headers) {
        return call(server.uri(), request, body, headers);
    }

    static Reply call(URI uri, String request, String body, String... headers) {
        byte[] bytes = body.replace('\'', '"').getBytes(UTF_8);
        Map<String, String> fields = new LinkedHashMap<>();
        fields.put("Host", uri.getAuthority());
        fields.put("Connection", "close");
        fields.put("Content-Type", "application/vnd.schemaregistry.v1+json");
        fields.put("Content-Length", Integer.toString(bytes.length));
        for (String header : headers) {
            int colon = header.indexOf(':');
            fields.put(header.substring(0, colon), header.substring(colon + 1).strip());
        }
        fields.values().removeIf(String::isEmpty);
        StringBuilder text = new StringBuilder(request).append(" HTTP/1.1\r\n");
        fields.forEach((name, value) -> text.append(name + ": " + value + "\r\n"));
        try (Socket socket = new Socket(uri.getHost(), uri.getPort())) {
            socket.setSoTimeout(60_000);
            socket.getOutputStream().write((text + "\r\n" + new String(bytes, UTF_8)).getBytes(UTF_8));
            String[] reply = new String(socket.getInputStream().readAllBytes(), UTF_8).split("\r\n\r\n", 2);
            return new Reply(Integer.parseInt(reply[0].substring(9, 12)), reply[0], reply[1]);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void close() {
        server.close();
    }
}
