package dev.tidemark.serde;

import static dev.tidemark.serde.LiveRegistry.SHARED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.Api;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FileDescriptor;
import com.google.protobuf.DynamicMessage;
import com.google.protobuf.Message;
import com.google.protobuf.Method;
import com.google.protobuf.Mixin;
import com.google.protobuf.SourceContext;
import com.google.protobuf.TextFormat;
import dev.tidemark.protobuf.MessageIndexes;
import dev.tidemark.protobuf.ProtobufDocument;
import dev.tidemark.registry.client.RemoteSchema;
import dev.tidemark.settings.SettingException;
import java.io.IOException;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.SerializationException;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.apache.kafka.common.serialization.Deserializer;
import org.apache.kafka.common.serialization.Serializer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The generated classes here are those that come with Protobuf. */
@Timeout(120)
class ProtobufSerdeTest {
    private static final String PROTO3 = "syntax = 'proto3'; package shop; ";
    private static final Api API = Api.newBuilder()
            .setName("orders")
            .addMethods(Method.newBuilder().setName("place"))
            .setSourceContext(SourceContext.newBuilder().setFileName("é.proto"))
            .build();

    private final String topic = "t" + UUID.randomUUID();

    private static FileDescriptor file(String text) {
        return ProtobufDocument.parse(text, Map.of()).descriptor();
    }

    private static DynamicMessage message(Descriptor type, String fields) throws IOException {
        DynamicMessage.Builder builder = DynamicMessage.newBuilder(type);
        TextFormat.merge(fields, builder);
        return builder.buildPartial();
    }

    private static String shown(Message message) {
        return message.getDescriptorForType().getFullName() + " "
                + TextFormat.printer()
                        .emittingSingleLine(true)
                        .printToString(message)
                        .strip();
    }

    private static Serializer<Message> writer(Object... settings) {
        return SHARED.writer(new ProtobufSerializer<>(), settings);
    }

    private static Deserializer<Message> reader(Object... settings) {
        return SHARED.reader(new ProtobufDeserializer<>(), settings);
    }

    private int register(String text) {
        return SHARED.client()
                .register(topic + "-value", new RemoteSchema(RemoteSchema.PROTOBUF, text, List.of()), false);
    }

    @ParameterizedTest
    @ValueSource(strings = {"prefix", "header"})
    void aGeneratedMessageIsReadAsItsClassOrDynamically(String place) {
        Headers headers = new RecordHeaders();
        Serializer<Message> out = writer("value.schema.id.serializer", place);
        byte[] message = out.serialize(topic, headers, API);

        assertThat(SHARED.reader(new ProtobufDeserializer<>(Api.class)).deserialize(topic, headers, message))
                .isEqualTo(API);
        assertThat(reader("specific.protobuf.value.type", Api.class.getName()).deserialize(topic, headers, message))
                .isEqualTo(API);
        assertThat(reader("derive.type", true).deserialize(topic, headers, message))
                .isInstanceOf(Api.class)
                .isEqualTo(API);
        Message dynamic = reader().deserialize(topic, headers, message);
        assertThat(dynamic).isInstanceOf(DynamicMessage.class);
        assertThat(shown(dynamic)).isEqualTo(shown(API));
        assertThat(out.serialize(topic, headers, dynamic)).as("forwarded").isEqualTo(message);

        // With the id in a header, this message has no bytes at all.
        byte[] empty = out.serialize(topic, headers, Mixin.getDefaultInstance());
        assertThat(reader("derive.type", true).deserialize(topic, headers, empty))
                .isEqualTo(Mixin.getDefaultInstance());
        assertThat(out.serialize(topic, headers, null)).isNull();
        assertThat(reader().deserialize(topic, headers, (byte[]) null)).isNull();
    }

    @Test
    void theFirstTypeTakesOneByteAndOthersTheirIndexes() throws IOException {
        FileDescriptor file = file(PROTO3 + "message A { int32 n = 1; } message B { message C { int32 n = 1; } }");
        byte[] first = writer().serialize(topic, message(file.getMessageTypes().get(0), "n: 5"));
        byte[] nested = writer().serialize(topic, message(MessageIndexes.find(file, List.of(1, 0)), "n: 5"));

        assertThat(Arrays.copyOfRange(first, Prefixes.SIZE, first.length)).containsExactly(0, 8, 5);
        assertThat(Arrays.copyOfRange(nested, Prefixes.SIZE, nested.length)).containsExactly(4, 2, 0, 8, 5);
        assertThat(shown(reader().deserialize(topic, nested))).isEqualTo("shop.B.C n: 5");
    }

    @Test
    void aTypeAfterAMapIsFoundWhetherOrNotTheWriterCountedTheMapsEntry() {
        int id = register(PROTO3 + "message B { map<string, int32> m = 1; message C { int32 n = 1; } }");
        for (byte index : new byte[] {0, 2}) {
            byte[] message = Prefixes.around(id, new byte[] {4, 0, index, 8, 5}, 5);
            assertThat(shown(reader().deserialize(topic, message))).isEqualTo("shop.B.C n: 5");
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void importsBecomeReferences(boolean qualified) throws IOException {
        String unit = topic + "/unit.proto";
        String money = topic + "/money.proto";
        Map<String, String> imports = new LinkedHashMap<>();
        imports.put(unit, PROTO3 + "enum Unit { EUR = 0; USD = 1; }");
        imports.put(money, PROTO3 + "import '" + unit + "'; message Money { Unit unit = 1; }");
        String text = PROTO3 + "import '" + money + "'; import '" + unit + "'; import 'google/protobuf/duration.proto';"
                + "message Order { Money total = 1; Unit unit = 2; google.protobuf.Duration wait = 3; }";
        DynamicMessage order = message(
                ProtobufDocument.parse(text, imports).descriptor().findMessageTypeByName("Order"),
                "total { unit: USD } wait { seconds: 3 }");
        String key = "reference.subject.name.strategy";
        String strategy =
                qualified ? "io.confluent.kafka.serializers.subject.QualifiedReferenceSubjectNameStrategy" : "";
        Serializer<Message> finder = writer(key, strategy, "auto.register.schemas", false);

        assertThatThrownBy(() -> finder.serialize(topic, order))
                .hasMessageContaining("is not registered under " + topic);
        byte[] message = writer(key, strategy).serialize(topic, order);
        assertThat(finder.serialize(topic, order)).isEqualTo(message);
        assertThat(shown(reader().deserialize(topic, message))).isEqualTo(shown(order));
        assertThat(SHARED.client().latest(topic + "-value").schema().references())
                .containsExactlyInAnyOrder(
                        new RemoteSchema.Reference(money, qualified ? topic + ".money" : money, 1),
                        new RemoteSchema.Reference(unit, qualified ? topic + ".unit" : unit, 1));
    }

    @Test
    void wellKnownImportsCanBeRegisteredToo() {
        byte[] message = writer("skip.known.types", false).serialize(topic, API);

        assertThat(SHARED.client().latest(topic + "-value").schema().references())
                .map(RemoteSchema.Reference::subject)
                .containsExactlyInAnyOrder("google/protobuf/source_context.proto", "google/protobuf/type.proto");
        assertThat(shown(reader().deserialize(topic, message))).isEqualTo(shown(API));
    }

    @Test
    void aPinnedSchemaGivesTheIndexesAndMustFit() throws IOException {
        int id = register(PROTO3 + "message Other { string s = 1; } message A { int32 n = 1; }");
        Serializer<Message> out = writer("use.latest.version", true);
        byte[] message = out.serialize(
                topic,
                message(
                        file(PROTO3 + "message A { int32 n = 1; }")
                                .getMessageTypes()
                                .get(0),
                        "n: 5"));
        DynamicMessage retyped = message(
                file(PROTO3 + "message A { string n = 1; }").getMessageTypes().get(0), "");

        assertThat(message).isEqualTo(Prefixes.around(id, new byte[] {2, 2, 8, 5}, 4));
        assertThatThrownBy(() -> out.serialize(topic, retyped))
                .isInstanceOf(SerializationException.class)
                .hasMessageContaining("Schema " + id + " cannot read");
        assertThatThrownBy(() -> writer("use.schema.id", id, "id.compatibility.strict", false)
                        .serialize(topic, API))
                .hasMessageEndingWith("type google.protobuf.Api; it declares [shop.Other, shop.A]");
    }

    @Test
    void theLatestVersionCanBeTheReaders() throws IOException {
        byte[] old = writer().serialize(
                        topic,
                        message(
                                file(PROTO3 + "message A { int32 n = 1; }")
                                        .getMessageTypes()
                                        .get(0),
                                "n: 5"));
        register(PROTO3 + "message First {} message A { int32 count = 1; }");

        assertThat(shown(reader("use.latest.version", true).deserialize(topic, old)))
                .isEqualTo("shop.A count: 5");
    }

    @Test
    void aBrokenMessageIsRefusedWithItsCause() throws IOException {
        String text = "syntax = 'proto2'; message A { required string s = 1; }";
        int id = register(text);
        Map<String, byte[]> causes = Map.of(
                "indexes, after the schema's id, are broken",
                new byte[] {},
                "no message type at the indexes [3]",
                new byte[] {2, 6},
                "ended unexpectedly",
                new byte[] {0, 10, 9, 'a'},
                "missing required fields: s",
                new byte[] {0});
        causes.forEach((cause, payload) -> assertThatThrownBy(
                        () -> reader().deserialize(topic, Prefixes.around(id, payload, payload.length)))
                .isInstanceOf(SerializationException.class)
                .hasMessageContaining(cause));
        DynamicMessage partial = message(file(text).getMessageTypes().get(0), "");
        assertThatThrownBy(() -> writer().serialize(topic, partial))
                .hasMessageEndingWith("lacks the required fields s");
    }

    @Test
    void aMessageIsNotReadIntoAnotherClass() {
        byte[] message =
                writer().serialize(topic, Mixin.newBuilder().setName("a").build());
        assertThatThrownBy(
                        () -> reader("specific.protobuf.value.type", Api.class).deserialize(topic, message))
                .isInstanceOf(SerializationException.class)
                .hasMessageEndingWith("it is a google.protobuf.Mixin, not a google.protobuf.Api");
        assertThatThrownBy(() -> reader("specific.protobuf.value.type", String.class))
                .isInstanceOf(SettingException.class);
    }

    @Test
    void aSchemaCannotNameAClassThatIsNoMessage() {
        int id = register(
                PROTO3 + "option java_package = 'java.lang'; option java_multiple_files = true; message Thread {}");
        assertThatThrownBy(() -> reader("derive.type", true).deserialize(topic, Prefixes.around(id, new byte[1], 1)))
                .isExactlyInstanceOf(KafkaException.class)
                .hasMessageContaining("no generated class java.lang.Thread for shop.Thread");
    }
}
