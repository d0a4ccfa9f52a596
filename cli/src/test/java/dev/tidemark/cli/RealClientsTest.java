package dev.tidemark.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.DynamicMessage;
import com.google.protobuf.TextFormat;
import dev.tidemark.protobuf.ProtobufDocument;
import dev.tidemark.serde.AvroDeserializer;
import dev.tidemark.serde.AvroSerializer;
import dev.tidemark.serde.JsonSchemaDeserializer;
import dev.tidemark.serde.JsonSchemaSerializer;
import dev.tidemark.serde.ProtobufDeserializer;
import dev.tidemark.serde.ProtobufSerializer;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.avro.Schema;
import org.apache.avro.SchemaBuilder;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.generic.GenericRecordBuilder;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.apache.kafka.common.serialization.Deserializer;
import org.apache.kafka.common.serialization.Serializer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/**
 * Three clients from other makers, and our own serializers, each write messages through {@code tidemark serve}, and then
 * each reads them all. Confluent's two write Avro, JSON and Protobuf, with the id in the payload and in a header, and
 * one message by a rule in a context. The clients' scripts are in {@code src/test/clients}.
 */
@Timeout(value = 600, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class RealClientsTest {
    private static final Path SCRIPTS = Run.ROOT.resolve("cli/src/test/clients");
    private static final String RECORD = "{\"writer\":\"%s\",\"count\":%s,\"note\":\"%s\"}";
    private static final String NOTE = "é€";

    private static final String HEADER = "__value_schema_id";
    private static final String NO_HEADER = "-";

    private record Message(String writer, String format, String topic, String hex, String header) {
        /** Returns whether it needs none of Protobuf, headers and contexts, which kafkajs lacks. */
        boolean isBasic() {
            return !format.equals("PROTOBUF") && header.equals(NO_HEADER) && !topic.endsWith("-ruled");
        }

        String expected() {
            return RECORD.formatted(writer, 7, NOTE);
        }

        @Override
        public String toString() {
            return format + " " + topic + " " + hex + " " + header;
        }
    }

    private record Client(String name, Process process, BufferedReader out, Path err) {
        String errors() throws IOException {
            return name + ": " + Files.readString(err);
        }
    }

    @TempDir
    Path folder;

    private final List<Client> clients = new ArrayList<>();

    @AfterEach
    void stopClients() {
        clients.forEach(client -> client.process().destroyForcibly().onExit().join());
    }

    private static Path home() {
        String installed = System.getProperty("tidemark.clients", "");
        if (installed.isEmpty()) {
            System.err.println("RealClientsTest is skipped: run cli/src/test/clients/install FOLDER,"
                    + " and then Maven with -Dtidemark.clients=FOLDER");
        }
        assumeTrue(!installed.isEmpty(), "tidemark.clients is not set");
        return Run.ROOT.resolve(installed);
    }

    @Test
    void otherAvroLibrariesTakeAnArrayThatWasAlwaysEmptyAndReadItWithItsSuccessor() throws Exception {
        Path home = home();
        Path empty = Files.writeString(folder.resolve("1.json"), "{\"labels\":[]}");
        Path filled = Files.writeString(folder.resolve("2.json"), "{\"labels\":[\"a\"]}");
        String first = Run.of("infer", "--format=avro", empty).result();
        String second = Run.of("infer", "--format=avro", empty, filled).result();

        start(home, "avsc", "node", "-e", """
                const [w, r] = process.argv.slice(1).map((text) => require("avsc").Type.forSchema(JSON.parse(text)));
                console.log(JSON.stringify(r.fromBuffer(w.toBuffer({labels: []}), r.createResolver(w))));""", first, second);
        start(home, "fastavro", home.resolve("python/bin/python"), "-c", """
                import fastavro, io, json, sys
                w, r = map(json.loads, sys.argv[1:])
                data = io.BytesIO()
                fastavro.schemaless_writer(data, w, {"labels": []})
                data.seek(0)
                print(json.dumps(fastavro.schemaless_reader(data, w, r), separators=(",", ":")))""", first, second);

        for (Client client : clients) {
            assertThat(client.out().readLine()).as(client.errors()).isEqualTo("{\"labels\":[]}");
        }
    }

    @Test
    void everyClientReadsEveryOthersMessages() throws Exception {
        Path home = home();
        try (Serving serving = new Serving(folder, "store")) {
            generate(home);
            String url = serving.url();
            start(home, "confluent-js", "node", SCRIPTS.resolve("client.js"), "confluent-js", url, folder);
            start(home, "kafkajs", "node", SCRIPTS.resolve("client.js"), "kafkajs", url, folder);
            start(home, "python", home.resolve("python/bin/python"), SCRIPTS.resolve("client.py"), url, folder);
            List<Message> messages = new ArrayList<>(writeOurs(url));
            for (Client client : clients) {
                messages.addAll(messagesOf(client));
            }

            assertThat(messages).hasSize(6 + 7 + 2 + 7);
            assertThat(messages.stream()
                            .filter(Message::isBasic)
                            .map(message -> message.hex().substring(0, 10)))
                    .as("each writer's schemas have ids of their own")
                    .doesNotHaveDuplicates();
            assertThat(messages.stream()
                            .filter(message -> message.format().equals("PROTOBUF"))
                            .map(message -> message.header().equals(NO_HEADER)
                                    ? message.hex().substring(0, 16)
                                    : message.header())
                            .distinct())
                    .as("one Protobuf schema has one id and one GUID, whoever sends it, and the indexes are [1, 1]")
                    .satisfiesExactly(
                            prefix -> assertThat(prefix).matches("00.{8}040202"),
                            header -> assertThat(header).matches("01.{32}040202"));
            for (Client client : clients) {
                try (Writer in = client.process().outputWriter(UTF_8)) {
                    for (Message message : readableBy(client, messages)) {
                        in.write(message + "\n");
                    }
                }
            }
            assertThat(readOurs(url, messages))
                    .isEqualTo(messages.stream().map(Message::expected).toList());
            for (Client client : clients) {
                List<String> read = client.out().lines().toList();
                assertThat(client.process().waitFor()).as(client.errors()).isZero();
                assertThat(read)
                        .as(client.name())
                        .isEqualTo(readableBy(client, messages).stream()
                                .map(Message::expected)
                                .toList());
            }
            try (Serializer<Object> out = new AvroSerializer<>()) {
                out.configure(
                        Map.of("schema.registry.url", url + "/contexts/.python", "use.latest.version", true), false);
                assertThatThrownBy(() -> out.serialize("python-ruled", avroNote()))
                        .hasMessageContaining("schema 2: it has a ruleSet with the rule \"sign\" of type SIGN");
            }
        }
    }

    private static List<Message> readableBy(Client client, List<Message> messages) {
        return messages.stream()
                .filter(message -> message.isBasic() || !client.name().equals("kafkajs"))
                .toList();
    }

    /** Has {@code protoc} make Python's classes, and the descriptors for JavaScript. */
    private void generate(Path home) throws IOException, InterruptedException {
        Process protoc = new ProcessBuilder(
                        home.resolve("python/bin/protoc").toString(),
                        "--proto_path=" + SCRIPTS.resolve("proto"),
                        "--python_out=" + folder,
                        "--descriptor_set_out=" + folder.resolve("note.binpb"),
                        "--include_imports",
                        "note.proto",
                        "shop/money.proto")
                .redirectErrorStream(true)
                .start();
        String said = new String(protoc.getInputStream().readAllBytes(), UTF_8);
        assertThat(protoc.waitFor()).as(said).isZero();
    }

    private void start(Path home, String name, Object... command) throws IOException {
        Path err = folder.resolve(name + ".err");
        ProcessBuilder builder =
                new ProcessBuilder(Stream.of(command).map(Object::toString).toList()).redirectError(err.toFile());
        builder.environment().put("NODE_PATH", home.resolve("node_modules").toString());
        builder.environment().putAll(Map.of("no_proxy", "127.0.0.1", "NO_PROXY", "127.0.0.1"));
        Process process = builder.start();
        clients.add(new Client(name, process, process.inputReader(UTF_8), err));
    }

    private static List<Message> messagesOf(Client client) throws IOException {
        List<Message> messages = new ArrayList<>();
        for (String line = client.out().readLine();
                !"end".equals(line);
                line = client.out().readLine()) {
            assertThat(line).as(client.errors()).isNotNull();
            String[] words = line.split(" ", -1);
            messages.add(new Message(client.name(), words[0], words[1], words[2], words[3]));
        }
        return messages;
    }

    private static GenericRecord avroNote() {
        Schema avro = SchemaBuilder.record("test.Note")
                .fields()
                .requiredString("writer")
                .requiredInt("count")
                .requiredString("note")
                .endRecord();
        return new GenericRecordBuilder(avro)
                .set("writer", "tidemark")
                .set("count", 7)
                .set("note", NOTE)
                .build();
    }

    private static DynamicMessage protobufNote() throws IOException {
        String money = "shop/money.proto";
        Descriptor type = ProtobufDocument.parse(
                        Files.readString(SCRIPTS.resolve("proto/note.proto")),
                        Map.of(money, Files.readString(SCRIPTS.resolve("proto").resolve(money))))
                .descriptor()
                .findMessageTypeByName("Notes")
                .findNestedTypeByName("Note");
        DynamicMessage.Builder note = DynamicMessage.newBuilder(type);
        TextFormat.merge("writer: 'tidemark' count { cents: 7 } texts { key: 'note' value: '" + NOTE + "' }", note);
        return note.build();
    }

    private static List<Message> writeOurs(String url) throws IOException {
        String json = "{\"type\":\"object\",\"title\":\"Note\",\"required\":[\"writer\"]}";
        Map<String, Object> members = Map.of("writer", "tidemark", "count", 7, "note", NOTE);
        List<Message> messages = new ArrayList<>();
        for (String place : List.of("prefix", "header")) {
            Map<String, String> config =
                    Map.of("schema.registry.url", url, "json.value.schema", json, "value.schema.id.serializer", place);
            messages.add(write("AVRO", new AvroSerializer<>(), config, avroNote()));
            messages.add(write("JSON", new JsonSchemaSerializer<>(), config, members));
            messages.add(write("PROTOBUF", new ProtobufSerializer<>(), config, protobufNote()));
        }
        return messages;
    }

    private static <T> Message write(String format, Serializer<T> out, Map<String, String> config, T value) {
        out.configure(config, false);
        Headers headers = new RecordHeaders();
        String hex = HexFormat.of().formatHex(out.serialize("ours-" + format, headers, value));
        Header header = headers.lastHeader(HEADER);
        return new Message(
                "tidemark",
                format,
                "ours-" + format,
                hex,
                header == null ? NO_HEADER : HexFormat.of().formatHex(header.value()));
    }

    private static List<String> readOurs(String url, List<Message> messages) {
        Map<String, Deserializer<?>> readers = Map.of(
                "AVRO", new AvroDeserializer<>(),
                "JSON", new JsonSchemaDeserializer<>(),
                "PROTOBUF", new ProtobufDeserializer<>());
        readers.values().forEach(reader -> reader.configure(Map.of("schema.registry.url", url), false));
        List<String> read = new ArrayList<>();
        for (Message message : messages) {
            Headers headers = new RecordHeaders();
            if (!message.header().equals(NO_HEADER)) {
                headers.add(HEADER, HexFormat.of().parseHex(message.header()));
            }
            byte[] bytes = HexFormat.of().parseHex(message.hex());
            read.add(asJson(readers.get(message.format()).deserialize(message.topic(), headers, bytes)));
        }
        return read;
    }

    private static String asJson(Object value) {
        if (value instanceof GenericRecord record) {
            return RECORD.formatted(record.get("writer"), record.get("count"), record.get("note"));
        } else if (value instanceof JsonNode record) {
            return RECORD.formatted(
                    record.get("writer").asText(),
                    record.get("count"),
                    record.get("note").asText());
        }
        Object entry = ((List<?>) field(value, "texts")).get(0);
        return RECORD.formatted(field(value, "writer"), field(field(value, "count"), "cents"), field(entry, "value"));
    }

    private static Object field(Object value, String name) {
        DynamicMessage message = (DynamicMessage) value;
        return message.getField(message.getDescriptorForType().findFieldByName(name));
    }
}
