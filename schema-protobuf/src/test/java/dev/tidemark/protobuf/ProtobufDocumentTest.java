package dev.tidemark.protobuf;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import com.google.protobuf.DescriptorProtos.DescriptorProto;
import com.google.protobuf.DescriptorProtos.FileDescriptorProto;
import com.google.protobuf.DescriptorProtos.FileDescriptorSet;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Message;
import com.google.protobuf.TextFormat;
import com.google.protobuf.Timestamp;
import com.google.protobuf.TypeProto;
import dev.tidemark.language.ParsedSchema.Role;
import dev.tidemark.language.ParsedSchema.Strictness;
import dev.tidemark.language.ParsedSchema.Structure;
import dev.tidemark.schema.SchemaPath;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.FieldSource;

class ProtobufDocumentTest {
    private static final String PROTO3 = "syntax = \"proto3\"; ";
    private static final List<String> NAMES =
            List.of("options.proto", "proto2.proto", "proto3.proto", "edition2023.proto", "edition2024.proto");
    private static final Map<String, String> FILES =
            NAMES.stream().collect(Collectors.toMap(name -> name, ProtobufDocumentTest::resource));

    @ParameterizedTest
    @FieldSource("NAMES")
    void aSchemaIsTheSameAsTextAsADescriptorAndAsThatDescriptorsText(String name) {
        ProtobufDocument text = ProtobufDocument.parse(FILES.get(name), FILES);
        ProtobufDocument descriptor =
                ProtobufDocument.parse(text.inFormat("serialized").orElseThrow(), FILES);
        ProtobufDocument again =
                ProtobufDocument.parse(descriptor.readableText().orElseThrow(), FILES);

        assertThat(text.flaw()).isEmpty();
        assertThat(text.readableText()).isEmpty();
        assertThat(List.of(descriptor.normalizedText(), again.normalizedText())).containsOnly(text.normalizedText());
    }

    @Test
    void textIsReadAsProtocReadsIt(@TempDir Path folder) throws Exception {
        for (String name : NAMES) {
            Files.writeString(folder.resolve(name), FILES.get(name));
        }
        Programs.run(
                "protoc",
                folder,
                0,
                Stream.concat(Stream.of("--include_source_info", "-oall.pb"), NAMES.stream())
                        .toList());
        Map<String, String> sent = new HashMap<>();
        for (FileDescriptorProto file : FileDescriptorSet.parseFrom(Files.readAllBytes(folder.resolve("all.pb")))
                .getFileList()) {
            sent.put(file.getName(), base64(file));
        }
        for (String name : NAMES) {
            assertThat(ProtobufDocument.parse(FILES.get(name), FILES)
                            .descriptor()
                            .toProto())
                    .isEqualTo(ProtobufDocument.parse(sent.get(name), sent)
                            .descriptor()
                            .toProto());
        }
    }

    @Test
    void aDescriptorMayLeaveOutWhatProtocWouldDerive() throws IOException {
        FileDescriptorProto sparse = TextFormat.parse("""
                name: "any/name.proto" package: "p" syntax: "proto3" options {}
                message_type {
                  name: "M"
                  field { name: "next_one" number: 2 type_name: "M" proto3_optional: true oneof_index: 0 }
                  field { name: "n" number: 1 type: TYPE_INT32 json_name: "n" proto3_optional: false
                          options { uninterpreted_option { name { name_part: "deprecated" is_extension: false } identifier_value: "true" } } }
                  oneof_decl { name: "whatever" }
                }""", FileDescriptorProto.class);
        assertThat(identity(base64(sparse)))
                .isEqualTo(identity(PROTO3
                        + "package p; message M { int32 n = 1 [deprecated = true]; optional .p.M next_one = 2; }"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            true  | int32 a = 1; bool b = 2;                   | /* b */ bool b=0x2 ; int32 a = 01;
            true  | int32 a_b = 1;                             | int32 a_b = 1 [json_name = "aB"];
            true  | map<bool, M> a = 1; map<bool, M> b = 2;    | map<bool, .M> b = 2; map < bool , M > a = 1;
            true  | map<bool, M> a = 1; | repeated AEntry a = 1; message AEntry { option map_entry = true; bool key = 1; M value = 2; }
            true  | M a = 1 [(confluent.field_meta) = {doc: "d", tags: ["t"]}]; | M a = 1 [(confluent.field_meta).tags = 't', (confluent.field_meta).doc = "d"];
            false | M a = 1 [(confluent.field_meta).tags = "t"]; | M a = 1;
            false | int32 a_b = 1;                             | int32 a_b = 1 [json_name = "a_b"];
            false | int32 a = 1;                               | optional int32 a = 1;
            false | oneof _a { int32 a = 1; }                  | optional int32 a = 1;
            false | message A {} message B {}                  | message B {} message A {}
            false | message A {} map<bool, M> b = 1;           | map<bool, M> b = 1; message A {}
            """)
    void onlySpellingIsIgnored(boolean same, String one, String other) {
        assertThat(identity(PROTO3 + "message M {" + one + "}").equals(identity(PROTO3 + "message M {" + other + "}")))
                .isEqualTo(same);
    }

    /** Registries have stored digests of this. */
    @Test
    void theNormalFormNeverChanges() {
        assertThat(NAMES.stream()
                        .map(name -> ProtobufDocument.parse(FILES.get(name), FILES)
                                .normalizedText()
                                .hashCode()))
                .containsExactly(1516020140, 734254030, 491750282, 305879322, -1040219520);
    }

    @Test
    void aFileSavedOnWindowsIsTheSame() {
        assertThat(ProtobufDocument.parse("\uFEFF" + FILES.get("proto2.proto").replace("\n", "\r\n"), FILES)
                        .normalizedText())
                .isEqualTo(
                        ProtobufDocument.parse(FILES.get("proto2.proto"), FILES).normalizedText());
    }

    @Test
    void anEditionsFeaturesTakeEffect() {
        Descriptor event = ProtobufDocument.parse(FILES.get("edition2023.proto"), Map.of())
                .descriptor()
                .findMessageTypeByName("Event");
        assertThat(event.findFieldByName("id").isRequired()).isTrue();
        assertThat(event.findFieldByName("name").hasPresence()).isTrue();
        assertThat(event.findFieldByName("plain").hasPresence()).isFalse();
        assertThat(event.findFieldByName("cause").getType()).isEqualTo(FieldDescriptor.Type.GROUP);
        assertThat(event.findFieldByName("codes").isPacked()).isFalse();
    }

    @Test
    void builtInFilesNeedNoReference() {
        ProtobufDocument document = ProtobufDocument.parse(
                PROTO3 + """
                import "google/protobuf/timestamp.proto"; import "google/type/money.proto";
                import "confluent/type/decimal.proto"; import "google/protobuf/go_features.proto";
                message M { google.protobuf.Timestamp t = 1; google.type.Money m = 2; confluent.type.Decimal d = 3; }
                """, Map.of("google/protobuf/timestamp.proto", "an old copy that is not read"));
        assertThat(document.descriptor()
                        .getMessageTypes()
                        .get(0)
                        .findFieldByName("t")
                        .getMessageType())
                .isSameAs(Timestamp.getDescriptor());
    }

    @Test
    void aGeneratedClassHasTheSchemaOfItsSource() throws IOException {
        try (InputStream source = Message.class.getResourceAsStream("/google/protobuf/type.proto")) {
            assertThat(identity(ProtobufDocument.of(TypeProto.getDescriptor()).text()))
                    .isEqualTo(identity(new String(source.readAllBytes(), UTF_8)));
        }
    }

    @Test
    void aDescriptorThatTextCannotSayStaysADescriptor() {
        FileDescriptorProto withOption = ProtobufDocument.parse(
                        PROTO3 + "import 'options.proto'; message M { M a = 1 [(acme.opts.tags) = 'x']; }", FILES)
                .descriptor()
                .toProto();
        ProtobufDocument document = ProtobufDocument.parse(
                base64(withOption.toBuilder().clearDependency().build()), Map.of());

        assertThat(document.readableText()).isEmpty();
        assertThat(identity(document.text()))
                .isEqualTo(document.normalizedText())
                .isNotEqualTo(identity(PROTO3 + "message M { M a = 1; }"));
    }

    @Test
    void theDeclaredTypesShowNumbersEnumsAndOneofs() {
        assertThat(ProtobufDocument.parse(
                                PROTO3 + "enum E { A = 0; B = 3; } message M { oneof o { E e = 4; } }", Map.of())
                        .declaredTypes())
                .isEqualTo(Map.of(SchemaPath.parse("$.e"), "E {A = 0, B = 3} = 4, in oneof o"));
    }

    @Test
    void theStructureIsThatOfTheMessageWhichNoOtherHolds() {
        Structure structure = ProtobufDocument.parse(PROTO3 + """
                import "google/protobuf/wrappers.proto";
                message Line { uint32 count = 1; repeated Line parts = 2; }
                message Order { map<string, Line> lines = 1; optional bool gift = 2; google.protobuf.FloatValue tip = 3; }
                """, Map.of()).structure(Role.READER);
        List<String> paths = new ArrayList<>();
        structure
                .schema()
                .walk((path, schema, field) ->
                        paths.add(path + (field == null || field.required() ? " " : "? ") + schema.kinds()));

        assertThat(paths)
                .containsExactlyInAnyOrder(
                        "$ [struct]",
                        "$.lines [map]",
                        "$.lines.* [struct]",
                        "$.lines.*.count [long]",
                        "$.lines.*.parts [array]",
                        "$.lines.*.parts[*] []",
                        "$.gift? [boolean]",
                        "$.tip? [float]");
        assertThat(structure.recursions())
                .containsExactly(SchemaPath.root()
                        .field("lines")
                        .mapValue()
                        .field("parts")
                        .element());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            ` `                                        | it is empty
            nonsense                                   | neither .proto text nor a FileDescriptorProto
            {"type": "string"}                         | line 1:
            syntax = "proto4";                         | line 1: syntax "proto4" is not supported; available: syntax proto2
            edition = "2031";                          | edition "2031" is not supported
            ~~message M {                              | line 3: this '{' is never closed
            message M {} /* x                          | line 1: this comment is never closed
            ~option a = "x;                            | line 2: this string is never closed
            message M {~optional int32 a = 1~}         | line 3: expected ';'
            message M {~int32 a = 1; }                 | line 2: unexpected label: int32
            message M { optional Gone a = 1; }         | M.a: "Gone" is not defined
            message M { optional M a = 1; optional M b = 1; } | Field number 1 has already been used
            message M { optional M a = 99999999999; }  | a number must be a whole one of 32 bits
            message M {}~message M {}                  | "M" is already defined
            package a;~package b;                      | line 2: the file already has a package
            message A {}~~message M {~optional M a 1; } | line 4: expected '='
            syntax = “proto3”;                         | the character U+201C may stand only in a string
            import "gone.proto";                       | it imports "gone.proto", which is not built in
            edition = "2023"; message M { optional M a = 1; } | an edition has no label optional
            message M { option map_entry = true; }     | the map entry M must have one key
            """)
    void whatIsBrokenIsRefusedWithItsCause(String text, String cause) {
        assertRefused(text.replace('~', '\n'), Map.of(), cause);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            M a = 19000;                        | M.a has the number 19000
            M a = 2; reserved 1 to 3;           | M.a has the number 2, which is reserved
            M a = 2; reserved "a";              | M.a has a reserved name
            M a_b = 1; M aB = 2;                | M.aB has the same name in JSON as a_b
            int32 a = 1 [default = 2];          | which proto3 does not allow
            enum E { A = 1; }                   | M.E is an open enum, so its first value must be 0
            enum E { A = 0; B = 0; }            | set allow_alias
            M a = 1 [(my.option) = 1];          | the option (my.option) of M.a cannot be read: no imported file defines
            M a = 1 [deprecated = 7];           | the option deprecated of M.a cannot be read
            """)
    void whatOnlyProtocRefusesIsAFlaw(String body, String flaw) {
        assertThat(ProtobufDocument.parse(PROTO3 + "message M {" + body + "}", Map.of())
                        .flaw()
                        .orElseThrow())
                .contains(flaw);
    }

    @Test
    void anOptionThatCannotBeReadStillTellsSchemasApart() {
        String schema = PROTO3 + "message M { int32 a = 1 %s; }";

        assertThat(Stream.of("", "[(x.y) = 1]", "[(x.y) = 2]", "[(x.z) = 1]").map(o -> identity(schema.formatted(o))))
                .doesNotHaveDuplicates();
        assertThat(identity(schema.formatted("[(x) = {a:1}, (y) = 2]")))
                .isEqualTo(identity(schema.formatted("[(y)=2, (x) = {\n  a: 1 // One.\n}]")));
        assertThat(ProtobufDocument.parse(schema.formatted("[(x) = 1]"), Map.of())
                        .canonicalText())
                .isEmpty();
    }

    @Test
    void aRepeatedImportCountsOnce() {
        String line = "import 'google/protobuf/any.proto';";

        assertThat(identity(PROTO3 + line + line)).isEqualTo(identity(PROTO3 + line));
    }

    @Test
    void cyclesAndAbsurdDepthsAreRefused() {
        assertRefused(
                "import 'a';", Map.of("a", "import 'b';", "b", "import 'a';"), "its imports form a cycle: a -> b -> a");
        assertRefused("import 'a';", Map.of("a", "import 'b';", "b", "message {}"), "in its import \"b\", line 1");
        Map<String, String> chain = IntStream.range(0, 10_000)
                .boxed()
                .collect(Collectors.toMap(i -> "f" + i, i -> "import 'f" + (i + 1) + "';"));
        assertRefused("import 'f0';", chain, "more than 100 files deep");
        assertRefused("message M {".repeat(100_000) + "}".repeat(100_000), Map.of(), "nested more than 64 deep");
        assertRefused("option (a) = " + "{a:".repeat(100_000), Map.of(), "nested more than 64 deep");
        assertRefused("message M {" + "map<bool,".repeat(100_000), Map.of(), "nested more than 64 deep");
        assertRefused("package " + "a.".repeat(100_000) + "a;", Map.of(), "longer than 1024 characters");
        assertRefused(
                "message M { optional " + "a.".repeat(100_000) + "a a = 1; }", Map.of(), "longer than 1024 characters");
        assertRefused("package " + "a.".repeat(64) + "a;", Map.of(), "more than 64 parts");
        assertRefused(";".repeat(1_000_001), Map.of(), "more than 1000000 words and signs");
        String fields = IntStream.range(1, 18_000)
                .mapToObj(i -> "M f" + i + " = " + i + ";")
                .collect(Collectors.joining());
        assertRefused(
                PROTO3 + "package " + "p".repeat(1_000) + "; message M {" + fields + "}",
                Map.of(),
                "characters in their full names");
        for (int depth : new int[] {70, 300}) {
            DescriptorProto nested = DescriptorProto.newBuilder().setName("M").build();
            for (int i = 0; i < depth; i++) {
                nested = DescriptorProto.newBuilder()
                        .setName("M")
                        .addNestedType(nested)
                        .build();
            }
            assertRefused(
                    base64(FileDescriptorProto.newBuilder()
                            .addMessageType(nested)
                            .build()),
                    Map.of(),
                    "nested more than 64 deep");
        }
    }

    /** Whatever is read must also bear all that a registry then does with it. */
    @Test
    void aDamagedSchemaIsReadOrRefusedAndNothingElse() {
        Random random = new Random(1);
        int read = 0;
        int rounds = Integer.getInteger("tidemark.protobuf.damages", 300);
        Map<String, ProtobufDocument> wholes = new HashMap<>();
        for (int round = 0; round < rounds; round++) {
            String name = NAMES.get(random.nextInt(NAMES.size()));
            ProtobufDocument whole = wholes.computeIfAbsent(name, key -> ProtobufDocument.parse(FILES.get(key), FILES));
            boolean text = random.nextBoolean();
            byte[] bytes = text
                    ? FILES.get(name).getBytes(UTF_8)
                    : whole.descriptor().toProto().toByteArray();
            for (int i = random.nextInt(2); i >= 0; i--) {
                bytes[random.nextInt(bytes.length)] = bytes[random.nextInt(bytes.length)];
            }
            ProtobufDocument damaged;
            try {
                damaged = ProtobufDocument.parse(
                        text ? new String(bytes, UTF_8) : Base64.getEncoder().encodeToString(bytes), FILES);
            } catch (IllegalArgumentException e) {
                assertThat(e.getMessage())
                        .startsWith("Cannot read the Protobuf schema: ")
                        .doesNotContain("java.", "\n");
                continue;
            }
            read++;
            ProtobufDocument stored = ProtobufDocument.parse(damaged.text(), FILES);
            // Any further lines are the options that no descriptor holds.
            assertThat(stored.normalizedText())
                    .as("round %d", round)
                    .isEqualTo(damaged.normalizedText().split("\n", 2)[0]);
            assertThat(stored.cannotRead(damaged, Strictness.STRICT, null)).isEmpty();
            assertThat(stored.structure(Role.READER).schema())
                    .isEqualTo(damaged.structure(Role.READER).schema());
            assertThat(damaged.flaw().orElse("")).doesNotContain("\n");
        }
        assertThat(read).isBetween(rounds / 20, rounds / 2);
    }

    private static void assertRefused(String text, Map<String, String> references, String cause) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> ProtobufDocument.parse(text, references))
                .withMessageContaining(cause);
    }

    private static String identity(String text) {
        return ProtobufDocument.parse(text, Map.of()).normalizedText();
    }

    private static String base64(FileDescriptorProto file) {
        return Base64.getEncoder().encodeToString(file.toByteArray());
    }

    private static String resource(String name) {
        try (InputStream in = ProtobufDocumentTest.class.getResourceAsStream(name)) {
            return new String(in.readAllBytes(), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
