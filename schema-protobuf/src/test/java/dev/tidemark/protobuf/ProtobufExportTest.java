package dev.tidemark.protobuf;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.Descriptors.Descriptor;
import dev.tidemark.export.Export;
import dev.tidemark.export.Warning;
import dev.tidemark.language.ParsedSchema.Strictness;
import dev.tidemark.note.Note;
import dev.tidemark.profile.Profiler;
import dev.tidemark.schema.ChangeKind;
import dev.tidemark.schema.Schema;
import dev.tidemark.schema.SchemaPath;
import dev.tidemark.settings.Settings;
import dev.tidemark.testkit.internal.Sample;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ProtobufExportTest {
    /** Users' data is written with these numbers and names. */
    @Test
    void theNumbersAndNamesNeverChange() {
        Schema schema = infer("""
                {"id":1,"user-name":"a","at":{"ok":true},"xs":[1,"a"],"grid":[[1.5]],"gone":null}""", "{\"id\":1.5}");
        Export export = ProtobufExport.export(
                schema,
                Map.of(SchemaPath.root().field("at"), new Note("Where it\nhappened", List.of(), List.of())),
                Settings.defaults().with("export.protobuf.name", "shop.v1.Order"));

        assertThat(export.text()).isEqualTo("""
                syntax = "proto3";

                package shop.v1;

                import "google/protobuf/struct.proto";

                message Order {
                  optional int64 id_int64 = 273134049;
                  optional double id_double = 273134050;
                  optional string user_name = 2834820 [json_name = "user-name"];
                  // Where it
                  // happened
                  optional At_2bcba61149db at = 388227431;
                  repeated int64 xs_int64_list = 9369675;
                  repeated string xs_string_list = 9369678;
                  repeated .google.protobuf.Value xs_mixed_list = 9369683;
                  repeated GridValues_79a775fe29a3 grid = 122784082;
                }

                message At_2bcba61149db {
                  optional bool ok = 38043744;
                }

                message GridValues_79a775fe29a3 {
                  repeated double values = 301872908;
                }
                """);
        assertThat(export.warnings())
                .extracting(warning -> warning.path().toString())
                .containsExactly("$.id", "$.xs", "$.gone");
    }

    @Test
    void aNumberDoesNotDependOnTheOrderOfKeysOrOnTheOtherKeys() {
        assertThat(fields(parse(infer("{\"c\":1,\"b\":{\"y\":1,\"x\":1},\"a\":1}"))))
                .containsAllEntriesOf(fields(parse(infer("{\"a\":1,\"b\":{\"x\":1}}"))));
    }

    @Test
    void twoKeysWithOneHashKeepTheirNumbersAsTheSchemaGrows() {
        Map<Integer, String> byBlock = new HashMap<>();
        String later = IntStream.iterate(0, i -> i + 1)
                .mapToObj(i -> "k" + i)
                .filter(key -> byBlock.putIfAbsent(ExportedFields.blockOf(key), key) != null)
                .findFirst()
                .orElseThrow();
        String earlier = "{\"" + byBlock.get(ExportedFields.blockOf(later)) + "\":%s}";
        String second = "{\"" + later + "\":1}";
        Schema both = infer(earlier.formatted("null"), second, earlier.formatted("1"));

        assertThat(number(both, later)).isEqualTo(number(infer(earlier.formatted("null"), second), later));
        assertThat(fields(parse(both))).hasSize(2).containsAllEntriesOf(fields(parse(infer(earlier.formatted("1")))));
        assertThat(ProtobufExport.export(both, Settings.defaults()).warnings())
                .extracting(Warning::path)
                .containsExactly(SchemaPath.root().field(later));
    }

    @Test
    void eachVersionHasEveryFieldOfTheOneBeforeUnlessAnObjectBecameAMap() {
        int compared = 0;
        for (Sample sample : LongStream.range(0, 100).mapToObj(Sample::random).toList()) {
            List<Schema> versions = sample.versions();
            List<ProtobufDocument> files =
                    versions.stream().map(ProtobufExportTest::parse).toList();
            for (int i = 1; i < versions.size(); i++) {
                if (versions.get(i - 1).diff(versions.get(i)).changes().stream()
                        .noneMatch(change -> change.kind() == ChangeKind.BECAME_MAP)) {
                    compared++;
                    assertThat(fields(files.get(i))
                                    .entrySet()
                                    .containsAll(fields(files.get(i - 1)).entrySet()))
                            .as("%s", sample)
                            .isTrue();
                    assertThat(files.get(i).cannotRead(files.get(i - 1), Strictness.STRICT, null))
                            .as("%s", sample)
                            .isEmpty();
                }
            }
        }
        assertThat(compared).isGreaterThan(150);
    }

    @Test
    void protocAcceptsTheExportOfEverySample(@TempDir Path folder) throws Exception {
        assertAccepted(folder, Sample.known().map(Sample::schema));
    }

    @Test
    void protocAcceptsAwkwardKeysAndShapes(@TempDir Path folder) throws Exception {
        Schema clashes = new Profiler(
                        Settings.defaults().with("hint.$.m", "map").with("hint.$.t", "timestamp"))
                .add("""
                        {"m":{"k":[1]},"MEntry":1,"google":{},"t":"2020-01-01T00:00:00Z","p":1,"pDouble":1,"_p":1,"[x]":1,
                         "\\u0000":1,"\\u001b[2J":1,"a\\"\\\\b":1,"option":1,"message":[{}],"_1":1,"Event":{"Event":1}}""".replace("\n", ""))
                .add("{\"p\":1.5}")
                .schema();
        Schema deep = infer("{\"a\":[".repeat(70) + "1" + "]}".repeat(70));
        assertAccepted(
                folder,
                Stream.concat(
                        Stream.of(Schema.empty(), clashes, deep),
                        LongStream.range(0, 100)
                                .mapToObj(seed -> Sample.random(seed).schema())));
    }

    /** Spark, Hive and Hadoop bring older ones, and a command that only lists its settings must start quickly. */
    @Test
    void neitherTheExportNorTheLanguagesConstructorNeedsAProtobufLibrary() throws Exception {
        URL[] ours = Stream.of(ProtobufExport.class, Schema.class, Strictness.class)
                .map(type -> type.getProtectionDomain().getCodeSource().getLocation())
                .toArray(URL[]::new);
        try (URLClassLoader bare = new URLClassLoader(ours, ClassLoader.getPlatformClassLoader())) {
            assertThat(bare.loadClass(ProtobufLanguage.class.getName())
                            .getConstructor()
                            .newInstance())
                    .isNotNull();
            Class<?> settings = bare.loadClass(Settings.class.getName());
            Class<?> profiler = bare.loadClass(Profiler.class.getName());
            Object filled = profiler.getMethod("add", String.class)
                    .invoke(profiler.getConstructor().newInstance(), "{\"a-b\":{}}");
            Object schema = profiler.getMethod("schema").invoke(filled);
            assertThat(bare.loadClass(ProtobufExport.class.getName())
                            .getMethod("export", schema.getClass(), settings)
                            .invoke(null, schema, settings.getMethod("defaults").invoke(null)))
                    .asString()
                    .contains("json_name");
        }
    }

    private static void assertAccepted(Path folder, Stream<Schema> schemas) throws Exception {
        Programs.path("protoc");
        List<String> arguments = new ArrayList<>(List.of("--fatal_warnings", "-oall.pb"));
        for (Schema schema : schemas.toList()) {
            String name = "p" + arguments.size();
            String text = ProtobufExport.export(
                            schema, Settings.defaults().with("export.protobuf.name", name + ".Event"))
                    .text();
            assertThat(ProtobufDocument.parse(text, Map.of()).flaw()).isEmpty();
            Files.writeString(folder.resolve(name + ".proto"), text);
            arguments.add(name + ".proto");
        }
        assertThat(Programs.run("protoc", folder, 0, arguments)).isEmpty();
    }

    /** Returns the type of each field, by its message and number. */
    private static Map<String, String> fields(ProtobufDocument file) {
        Map<String, String> fields = new HashMap<>();
        for (Descriptor message : file.descriptor().getMessageTypes()) {
            message.getFields()
                    .forEach(field ->
                            fields.put(message.getName() + " " + field.getNumber(), DescriptorNames.declared(field)));
        }
        return fields;
    }

    private static int number(Schema schema, String field) {
        return parse(schema)
                .descriptor()
                .getMessageTypes()
                .get(0)
                .findFieldByName(field)
                .getNumber();
    }

    private static ProtobufDocument parse(Schema schema) {
        return ProtobufDocument.parse(
                ProtobufExport.export(schema, Settings.defaults()).text(), Map.of());
    }

    private static Schema infer(String... records) {
        Profiler profiler = new Profiler();
        Stream.of(records).forEach(profiler::add);
        return profiler.schema();
    }
}
